//! The shop in `shop-0.1.0/`, moved in time so that it was stored a moment ago.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use flashsale::infra::stack::Urls;
use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::harness::{Caller, text};

const DATABASE: &str = include_str!("shop-0.1.0/database.sql");
const SHOP: &str = include_str!("shop-0.1.0/shop.json");
/// How long the shop was down for its upgrade.
const DOWNTIME: TimeDelta = TimeDelta::seconds(10);

#[derive(Deserialize)]
pub struct Fixture {
    pub password: String,
    /// By the names that `make_fixture.py` gives to callers and to what they made.
    tokens: HashMap<String, Option<String>>,
    pub ids: HashMap<String, String>,
    /// The request that made the product, under the `Idempotency-Key` "first".
    pub product: Value,
    pub stripe_sessions: Value,
    /// The base64 of what was served at each URL.
    pub pictures: HashMap<String, String>,
    pub answers: Vec<Read>,
    stream: Value,
    consumer: Value,
    /// Each is the base64 of a queue message with one purchase.
    messages: Vec<String>,
    #[serde(skip)]
    shift: TimeDelta,
}

#[derive(Deserialize)]
pub struct Read {
    pub who: String,
    pub path: String,
    pub body: Value,
}

/// Moves every instant in SQL or JSON by a whole number of seconds.
fn shifted(text: &str, shift: TimeDelta) -> String {
    let instant = Regex::new(r"([0-9]{4}-[0-9]{2}-[0-9]{2})([ T])([0-9:]{8})").unwrap();
    let moved = instant.replace_all(text, |found: &Captures| {
        let instant: NaiveDateTime = format!("{}T{}", &found[1], &found[3]).parse().unwrap();
        (instant + shift).to_string().replace(' ', &found[2])
    });
    moved.into_owned()
}

impl Fixture {
    /// Fills an empty database and queue as release 0.1.0 left them.
    pub async fn load_into(urls: &Urls) -> Self {
        let stored_at = text(&serde_json::from_str::<Value>(SHOP).unwrap()["stored_at"]);
        let age = Utc::now() - stored_at.parse::<DateTime<Utc>>().unwrap();
        let shift = TimeDelta::seconds(age.num_seconds()) - DOWNTIME;
        let fixture = Self { shift, ..serde_json::from_str(&shifted(SHOP, shift)).unwrap() };

        let mut db = PgConnection::connect(&urls.database).await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(shifted(DATABASE, shift))).execute(&mut db).await.unwrap();
        fixture.fill_queue(&urls.nats.parse().unwrap()).await;
        fixture
    }

    async fn fill_queue(&self, url: &url::Url) {
        let (user, password) = (url.username().into(), url.password().unwrap().into());
        let options = async_nats::ConnectOptions::with_user_and_password(user, password);
        let jetstream = async_nats::jetstream::new(options.connect(url.as_str()).await.unwrap());
        let stream = text(&self.stream["name"]);
        let consumer = serde_json::json!({"stream_name": stream, "config": self.consumer});
        for (subject, request) in [
            (format!("STREAM.CREATE.{stream}"), &self.stream),
            (format!("CONSUMER.DURABLE.CREATE.{stream}.workers"), &consumer),
        ] {
            let answer: Value = jetstream.request(subject, request).await.unwrap();
            assert_eq!(answer["error"], Value::Null);
        }
        for message in &self.messages {
            let mut message = BASE64_STANDARD.decode(message).unwrap();
            // A message ends with the time of its purchase's admission, in milliseconds.
            let admitted_at = message.last_chunk_mut().unwrap();
            *admitted_at =
                (i64::from_be_bytes(*admitted_at) + self.shift.num_milliseconds()).to_be_bytes();
            let sent = jetstream.publish(text(&self.stream["subjects"][0]), message.into());
            sent.await.unwrap().await.unwrap();
        }
    }

    /// `visitor`, with the session or token that 0.1.0 gave to `who`.
    pub fn caller(&self, visitor: &Caller, who: &str) -> Caller {
        self.tokens[who].as_ref().map_or(visitor.clone(), |token| visitor.with_token(token))
    }
}
