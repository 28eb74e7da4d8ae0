use super::{mail, sms};

#[derive(Clone, Debug, clap::Args)]
#[group(id = "messages")]
pub struct Settings {
    #[command(flatten)]
    pub mail: mail::Settings,
    #[command(flatten)]
    pub sms: sms::Settings,
    /// The zone in which messages give times, such as Asia/Shanghai
    #[arg(long, env = "FLASHSALE_TIME_ZONE", value_name = "ZONE", default_value = "UTC", value_parser = parse_zone)]
    pub time_zone: String,
    /// How long before a sale its reminders start to go out
    #[arg(
        long,
        env = "FLASHSALE_REMINDER_LEAD_SECONDS",
        value_name = "SECONDS",
        default_value_t = 900
    )]
    pub reminder_lead_seconds: u32,
}

/// PostgreSQL would read an offset such as UTC+8 the POSIX way, as eight hours west.
fn parse_zone(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let valid = !name.contains(|letter: char| letter.is_ascii_digit());
    valid.then(|| name.to_owned()).ok_or("must be a name such as Asia/Shanghai, not an offset")
}
