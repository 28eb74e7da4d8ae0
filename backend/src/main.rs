use std::process::ExitCode;

use itertools::Itertools;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn run() -> anyhow::Result<ExitCode> {
    // Only the threads that run tasks ever park. The one that starts the private servers does not,
    // so they inherit nothing.
    thread_local!(static ONCE: () = flashsale::infra::priority::use_batch_scheduling());
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    runtime.enable_all().on_thread_park(|| ONCE.with(|()| ()));
    runtime.build()?.block_on(flashsale::app::cli::run())
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        // Some libraries repeat an error's cause in its own text.
        let causes =
            error.chain().map(ToString::to_string).dedup_by(|outer, inner| outer.ends_with(inner));
        eprintln!("flashsale: {}", causes.format(": "));
        ExitCode::FAILURE
    })
}
