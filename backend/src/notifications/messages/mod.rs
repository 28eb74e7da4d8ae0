//! Messages to buyers. A job in the outbox holds only ids: its recipient and its words are read when
//! it is sent, so a deleted account is sent nothing and leaves nothing behind. Only a code goes to
//! a login that has not been proved, since it may be a stranger's.

pub mod api;
mod codes;
mod mail;
mod orders;
mod reminders;
mod settings;
mod texts;

use std::sync::Arc;

use anyhow::{Context, bail};
use serde_json::json;
use sqlx::PgPool;
use uuid::Uuid;

use self::mail::Mailer;
pub use self::reminders::{Reminders, forget_account};
pub use self::settings::Settings;
use self::texts::Content;
use crate::accounts::{Language, Login, LoginKind};
use crate::engine::ledger::Subscriber;
use crate::infra::outbox::Topic;
use crate::infra::tasks::Tasks;
use crate::infra::webhook::Sender;
use crate::types::Timestamp;

/// Twelve attempts span about half an hour, after which the news is stale.
const fn topic(name: &'static str) -> Topic {
    Topic { name, concurrency: 8, max_attempts: 12 }
}

struct Message {
    /// The same on every attempt.
    id: Uuid,
    to: Login,
    language: Language,
    nickname: Option<String>,
    content: Content,
}

pub struct Messenger {
    db: PgPool,
    mailer: Option<Mailer>,
    webhook: Option<Sender>,
    /// Print what there is no other way to send.
    demo: bool,
    settings: Settings,
    shop_name: String,
    origin: String,
}

impl Messenger {
    pub async fn new(
        db: &PgPool,
        settings: &Settings,
        shop_name: &str,
        origin: String,
        demo: bool,
    ) -> anyhow::Result<Arc<Self>> {
        let known =
            sqlx::query_scalar!("select now() at time zone $1 is not null", settings.time_zone);
        known.fetch_one(db).await.context("check FLASHSALE_TIME_ZONE")?;
        let smtp = settings.smtp_url.as_ref().zip(settings.mail_from.as_ref());
        let webhook = settings.sms_webhook_url.as_ref().zip(settings.sms_webhook_secret.as_ref());
        Ok(Arc::new(Self {
            db: db.clone(),
            mailer: smtp.map(|(url, from)| Mailer::new(url, from, shop_name)).transpose()?,
            webhook: webhook.map(|(url, secret)| Sender::new(url, secret)).transpose()?,
            demo,
            settings: settings.clone(),
            shop_name: shop_name.to_owned(),
            origin,
        }))
    }

    /// The kinds of login that can be sent messages.
    pub fn reaches(&self) -> Vec<LoginKind> {
        let ways =
            [(LoginKind::Email, self.mailer.is_some()), (LoginKind::Phone, self.webhook.is_some())];
        ways.into_iter().filter(|(_, set_up)| *set_up || self.demo).map(|(kind, _)| kind).collect()
    }

    /// A subscription costs the order path a row per event, so there is none without a way to send.
    pub fn subscriber(&self) -> Option<Subscriber> {
        (!self.reaches().is_empty()).then_some(orders::SUBSCRIBER)
    }

    pub fn start(self: &Arc<Self>, tasks: &Tasks) {
        if !self.reaches().is_empty() {
            codes::TOPIC.run(self.db.clone(), tasks, self.clone(), codes::send);
            orders::SUBSCRIBER.topic.run(self.db.clone(), tasks, self.clone(), orders::send);
            reminders::start(self, tasks);
        }
    }

    async fn deliver(&self, message: Message) -> anyhow::Result<()> {
        let (subject, text) = message.content.words(message.language, &self.shop_name);
        match (message.to.kind(), &self.mailer, &self.webhook) {
            (LoginKind::Email, Some(mailer), _) => mailer.send(&message, &subject, &text).await,
            (LoginKind::Phone, _, Some(webhook)) => {
                let mut data = serde_json::to_value(&message.content)?;
                data["to"] = json!(message.to.as_str());
                data["language"] = json!(message.language);
                data["text"] = json!(text);
                webhook
                    .send(
                        message.id,
                        &format!("message.{}", message.content),
                        Timestamp::now(),
                        data,
                    )
                    .await
            }
            _ if self.demo => {
                println!("Message to {}: {text}", message.to);
                Ok(())
            }
            _ => bail!("this node is not set up to send to this kind of login"),
        }
    }
}
