use super::{mail, sms};
use crate::web::parse_http_url;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "messages")]
pub struct Settings {
    #[command(flatten)]
    pub mail: mail::Settings,
    #[command(flatten)]
    pub sms: sms::Settings,
    /// The page of your own site to which messages send its users, with the storefront's path as `next`
    #[arg(long, env = "FLASHSALE_EXTERNAL_SIGN_IN_URL", value_name = "URL", value_parser = parse_http_url)]
    pub external_sign_in_url: Option<url::Url>,
    /// How long before a sale its reminders start to go out
    #[arg(
        long,
        env = "FLASHSALE_REMINDER_LEAD_SECONDS",
        value_name = "SECONDS",
        default_value_t = 900
    )]
    pub reminder_lead_seconds: u32,
}
