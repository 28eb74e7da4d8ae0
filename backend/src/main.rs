use std::process::ExitCode;

use itertools::Itertools;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> ExitCode {
    flashsale::cli::run().await.unwrap_or_else(|error| {
        // Some libraries repeat an error's cause in its own text.
        let causes =
            error.chain().map(ToString::to_string).dedup_by(|outer, inner| outer.ends_with(inner));
        eprintln!("flashsale: {}", causes.format(": "));
        ExitCode::FAILURE
    })
}
