use lettre::message::Mailbox;
use url::Url;

use crate::infra::webhook::Secret;
use crate::web::parse_http_url;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "messages")]
pub struct Settings {
    /// The mail server, such as smtps://user:password@host or smtp://user:password@host:587
    #[arg(
        long,
        env = "FLASHSALE_SMTP_URL",
        value_name = "URL",
        hide_env_values = true,
        requires = "mail_from"
    )]
    pub smtp_url: Option<Url>,
    /// The sender of mail, such as shop@example.com or "Shop <shop@example.com>"
    #[arg(long, env = "FLASHSALE_MAIL_FROM", value_name = "ADDRESS", requires = "smtp_url")]
    pub mail_from: Option<Mailbox>,
    /// Where messages for mobile numbers are posted, for an SMS gateway to send
    #[arg(long, env = "FLASHSALE_SMS_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = parse_http_url, requires = "sms_webhook_secret")]
    pub sms_webhook_url: Option<Url>,
    /// Signs those posts: whsec_ and at least 24 random bytes in base64
    #[arg(
        long,
        env = "FLASHSALE_SMS_WEBHOOK_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    #[arg(requires = "sms_webhook_url")]
    pub sms_webhook_secret: Option<Secret>,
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
