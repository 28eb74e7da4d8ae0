use std::process::ExitCode;

use crate::payments::{CheckOutcome, Providers, Settings};

pub async fn run(settings: &Settings) -> anyhow::Result<ExitCode> {
    let (providers, mut all_work) = (Providers::new(settings, None)?, true);
    anyhow::ensure!(
        providers.iter().next().is_some(),
        "no payment provider is set up; see `flashsale check-payments --help`"
    );
    for provider in providers.iter() {
        let check = provider.check().await;
        let answer = match check.outcome {
            CheckOutcome::Works => "The settings work.",
            CheckOutcome::WorksInTestMode => {
                "The settings work, in test mode: payments bring no real money."
            }
            CheckOutcome::KeyRefused => "The provider does not accept your key or your ids.",
            CheckOutcome::AnswerNotGenuine => {
                "The provider's answer does not match the public key that you gave for it."
            }
            CheckOutcome::Refused => "The provider knows your key, but refused the request.",
            CheckOutcome::Unreachable => "The provider could not be reached.",
        };
        println!(
            "{}",
            format!("{}: {answer} {}", check.method, check.detail.unwrap_or_default()).trim_end()
        );
        all_work &= matches!(check.outcome, CheckOutcome::Works | CheckOutcome::WorksInTestMode);
    }
    Ok(if all_work { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
