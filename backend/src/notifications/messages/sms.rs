//! Text messages, through the operator's gateway. Each costs money and anyone can ask for a code, so
//! they go only to chosen countries, and only so many in a day.

use std::str::FromStr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::json;
use sqlx::PgConnection;
use strum::VariantNames;
use uuid::Uuid;

use super::Message;
use super::kinds::Kind;
use crate::accounts::Login;
use crate::infra::outbox::Remedy;
use crate::infra::webhook::{Secrets, Sender};
use crate::shop::Shop;
use crate::types::{Country, Phone, Timestamp};
use crate::web::{Problem, Reason, parse_http_url};

const WARN_EVERY: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, clap::Args)]
#[group(id = "sms")]
pub struct Settings {
    /// Where messages for mobile numbers are posted, for an SMS gateway to send
    #[arg(long, env = "FLASHSALE_SMS_WEBHOOK_URL", value_name = "URL", hide_env_values = true)]
    #[arg(value_parser = parse_http_url, requires = "sms_webhook_secret")]
    pub sms_webhook_url: Option<url::Url>,
    /// Signs those posts: whsec_ and at least 24 random bytes in base64; commas separate several
    #[arg(long, env = "FLASHSALE_SMS_WEBHOOK_SECRET", value_name = "SECRET")]
    #[arg(hide_env_values = true, requires = "sms_webhook_url")]
    pub sms_webhook_secret: Option<Secrets>,
    /// Countries that are sent SMS besides the shop's own, such as CA,MX; or all
    #[arg(long, env = "FLASHSALE_SMS_COUNTRIES", value_name = "COUNTRIES", value_delimiter = ',')]
    pub sms_countries: Vec<Destination>,
    /// The most SMS that the shop sends in a day; half are kept for verified accounts
    #[arg(long, env = "FLASHSALE_SMS_PER_DAY", value_name = "N", default_value_t = 5000)]
    pub sms_per_day: u32,
    /// Messages that go by SMS besides those that call for action, such as paid,not_drawn; or all
    #[arg(long, env = "FLASHSALE_SMS_ALSO", value_name = "TYPES", value_delimiter = ',', value_parser = parse_extra)]
    pub sms_also: Vec<Extra>,
}

impl Settings {
    pub fn carries(&self, kind: Kind) -> bool {
        kind.calls_for_action()
            || self.sms_also.iter().any(|extra| [Extra::All, Extra::Kind(kind)].contains(extra))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    All,
    Kind(Kind),
}

fn parse_extra(text: &str) -> Result<Extra, String> {
    let name = text.trim().trim_start_matches("message.");
    if name.eq_ignore_ascii_case("all") {
        return Ok(Extra::All);
    }
    name.parse()
        .map(Extra::Kind)
        .map_err(|_| format!("the types are all, {}", Kind::VARIANTS.join(", ")))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    All,
    Country(Country),
}

impl FromStr for Destination {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().eq_ignore_ascii_case("all") {
            true => Ok(Self::All),
            false => text.parse().map(Self::Country),
        }
    }
}

/// How much of the day's ceiling a message may draw on.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    /// Codes for logins that nobody has proved may take half.
    Stranger,
    /// It leaves the last quarter for codes and winners.
    News,
    Account,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("the day's ceiling on SMS has been reached")]
pub struct CeilingReached {
    until_tomorrow: Duration,
}

impl From<CeilingReached> for Problem {
    fn from(reached: CeilingReached) -> Self {
        Self::from(Reason::SmsCeiling).retry_after(reached.until_tomorrow)
    }
}

pub struct Sms {
    gateway: Sender,
    shop: Shop,
    abroad: Vec<Destination>,
    per_day: i64,
    warned_at: Mutex<Option<Instant>>,
}

impl Sms {
    /// Nothing if there is no gateway.
    pub fn new(settings: &Settings, shop: &Shop) -> anyhow::Result<Option<Self>> {
        let (Some(url), Some(secrets)) = (&settings.sms_webhook_url, &settings.sms_webhook_secret)
        else {
            return Ok(None);
        };
        if shop.identity().country.is_none() && settings.sms_countries.is_empty() {
            tracing::warn!(
                "no number can be sent SMS: give the shop a country, or set FLASHSALE_SMS_COUNTRIES"
            );
        }
        Ok(Some(Self {
            // A gateway's 410 may be about one number, which must not stop everybody's codes.
            gateway: Sender::new(url, secrets, Remedy::GiveUp)?,
            shop: shop.clone(),
            abroad: settings.sms_countries.clone(),
            per_day: settings.sms_per_day.into(),
            warned_at: Mutex::default(),
        }))
    }

    /// Countries are told apart even where they share a calling code, since their prices differ.
    pub fn reaches(&self, number: &Login) -> bool {
        let country = Phone::from_stored(number.as_str()).and_then(|phone| phone.country());
        self.abroad.contains(&Destination::All)
            || country.is_some_and(|country| {
                self.shop.identity().country == Some(country)
                    || self.abroad.contains(&Destination::Country(country))
            })
    }

    /// Counts as many of the messages that `tx` enqueues as their share of the day has room for, and
    /// says how many that is. It locks the shop's one count, so `tx` should end soon afterwards.
    pub async fn count(
        &self,
        tx: &mut PgConnection,
        share: Share,
        messages: usize,
    ) -> sqlx::Result<Result<usize, CeilingReached>> {
        let shop = self.shop.identity();
        let today = sqlx::query!(
            r#"select (now() at time zone $1)::date > day as "is_new!", sent, to_strangers,
                   extract(epoch from ((now() at time zone $1)::date + 1)::timestamp at time zone $1 - now())::bigint
                       as "seconds_left!"
               from sms_count for update"#,
            shop.time_zone,
        );
        let today = today.fetch_one(&mut *tx).await?;
        let (sent, to_strangers) =
            if today.is_new { (0, 0) } else { (today.sent, today.to_strangers) };
        let room = match share {
            Share::Stranger => (self.per_day - sent).min(self.per_day / 2 - to_strangers),
            Share::News => self.per_day * 3 / 4 - sent,
            Share::Account => self.per_day - sent,
        };
        if room < (messages as i64).max(1) {
            self.warn_of_ceiling(sent, to_strangers);
        }
        if room <= 0 {
            let until_tomorrow = Duration::from_secs(today.seconds_left.unsigned_abs());
            return Ok(Err(CeilingReached { until_tomorrow }));
        }
        let messages = room.min(messages as i64);
        let update = sqlx::query!(
            "update sms_count set day = greatest(day, (now() at time zone $1)::date), sent = $2, to_strangers = $3",
            shop.time_zone,
            sent + messages,
            to_strangers + if share == Share::Stranger { messages } else { 0 },
        );
        update.execute(tx).await.map(|_| Ok(messages as usize))
    }

    pub async fn send(&self, id: Uuid, message: &Message) -> anyhow::Result<()> {
        let mut data = serde_json::to_value(&message.content)?;
        data["to"] = json!(message.to.as_str());
        data["language"] = json!(message.language);
        data["text"] = json!(message.short_text(&self.shop.identity().name));
        let number = message.order.as_ref().map(|(order, _)| order.number.to_string());
        for (field, value) in
            [("product", &message.product), ("url", &message.url), ("order_number", &number)]
        {
            if let Some(value) = value {
                data[field] = json!(value);
            }
        }
        self.gateway.send(id, &format!("message.{}", message.content), Timestamp::now(), data).await
    }

    fn warn_of_ceiling(&self, sent: i64, to_strangers: i64) {
        let mut warned_at = self.warned_at.lock();
        if warned_at.is_none_or(|at| at.elapsed() > WARN_EVERY) {
            *warned_at = Some(Instant::now());
            tracing::warn!(sent, to_strangers, "refusing SMS because of FLASHSALE_SMS_PER_DAY");
        }
    }
}
