//! Messages to buyers. A job in the outbox holds only ids: its recipient and its words are read when
//! it is sent, so a deleted account is sent nothing and leaves nothing behind. Only a code goes to
//! a login that has not been proved, since it may be a stranger's.

pub mod admin_api;
pub mod api;
mod codes;
mod jobs;
mod lanes;
mod mail;
mod orders;
mod reminders;
mod settings;
mod sms;
mod texts;

use std::sync::Arc;

use anyhow::bail;
use sqlx::PgPool;
use uuid::Uuid;

use self::lanes::Urgency;
use self::mail::{Mailer, Outcome, Verdict};
pub use self::reminders::{Reminders, forget_account};
pub use self::settings::Settings;
use self::sms::Sms;
use self::texts::Content;
use crate::accounts::{Language, Login, LoginKind};
use crate::engine::ledger::Subscriber;
use crate::shop::Shop;
use crate::web::{Code, Problem, Reason};

struct Message {
    to: Login,
    language: Language,
    nickname: Option<String>,
    content: Content,
}

pub struct Messenger {
    db: PgPool,
    mailer: Option<Mailer>,
    sms: Option<Sms>,
    /// Print what there is no other way to send.
    demo: bool,
    settings: Settings,
    shop: Shop,
}

impl Messenger {
    pub fn new(
        db: &PgPool,
        settings: &Settings,
        shop: &Shop,
        demo: bool,
    ) -> anyhow::Result<Arc<Self>> {
        Ok(Arc::new(Self {
            db: db.clone(),
            mailer: Mailer::new(&settings.mail, shop)?,
            sms: Sms::new(&settings.sms, shop)?,
            demo,
            settings: settings.clone(),
            shop: shop.clone(),
        }))
    }

    /// The kinds of login that can be sent messages.
    pub fn reaches(&self) -> Vec<LoginKind> {
        let ways =
            [(LoginKind::Email, self.mailer.is_some()), (LoginKind::Phone, self.sms.is_some())];
        ways.into_iter().filter(|(_, set_up)| *set_up || self.demo).map(|(kind, _)| kind).collect()
    }

    /// A subscription costs the order path a row per event, so there is none without a way to send.
    pub fn subscriber(&self) -> Option<Subscriber> {
        (!self.reaches().is_empty()).then_some(orders::SUBSCRIBER)
    }

    /// The gateway, if messages to this login go through one.
    fn sms_for(&self, login: &Login) -> Option<&Sms> {
        self.sms.as_ref().filter(|_| login.kind() == LoginKind::Phone)
    }

    fn check_reach(&self, login: &Login) -> Result<(), Problem> {
        match self.sms_for(login) {
            Some(sms) if !sms.reaches(login) => Err(Reason::SmsCountry.into()),
            _ if !self.reaches().contains(&login.kind()) => Err(Code::CannotDeliver.into()),
            _ => Ok(()),
        }
    }

    async fn send_test(&self, to: Login, language: Language) -> Verdict {
        let Some(mailer) = &self.mailer else { return Outcome::NotSetUp.into() };
        let message = Message { to, language, nickname: None, content: Content::Test };
        mailer.test(&message, message.content.words(language, &self.shop.identity().name)).await
    }

    /// `id` is the same on every attempt.
    async fn deliver(&self, id: Uuid, urgency: Urgency, message: &Message) -> anyhow::Result<()> {
        let (subject, text) = message.content.words(message.language, &self.shop.identity().name);
        match (message.to.kind(), &self.mailer, &self.sms) {
            (LoginKind::Email, Some(mailer), _) => {
                mailer.send(id, urgency, message, (subject, text)).await
            }
            (LoginKind::Phone, _, Some(sms)) => sms.send(id, message, &text).await,
            _ if self.demo => {
                println!("Message to {}: {text}", message.to);
                Ok(())
            }
            _ => bail!("this node is not set up to send to this kind of login"),
        }
    }
}
