use super::{mail, sms};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "messages")]
pub struct Settings {
    #[command(flatten)]
    pub mail: mail::Settings,
    #[command(flatten)]
    pub sms: sms::Settings,
    /// How long before a sale its reminders start to go out
    #[arg(
        long,
        env = "FLASHSALE_REMINDER_LEAD_SECONDS",
        value_name = "SECONDS",
        default_value_t = 900
    )]
    pub reminder_lead_seconds: u32,
}
