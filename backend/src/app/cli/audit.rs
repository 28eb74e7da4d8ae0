use std::process::ExitCode;

use super::Database;
use crate::engine::audit::{self, Audit};

pub async fn run(database: Database) -> anyhow::Result<ExitCode> {
    Ok(report(&audit::run(&database.open().await?, None).await?))
}

pub fn report(audit: &Audit) -> ExitCode {
    for violation in &audit.violations {
        println!("{}: sale {}: {}", violation.rule, violation.sale_id, violation.detail);
    }
    if audit.ok {
        println!("The audit is clean.");
        return ExitCode::SUCCESS;
    }
    println!("The audit failed.");
    ExitCode::FAILURE
}
