//! Messages to buyers. A job in the outbox holds only ids: its recipient and its words are read when
//! it is sent, so it never says what is no longer true, and a deleted account is sent nothing. Only
//! a code goes to a login that has not been proved, since it may be a stranger's.

pub mod admin_api;
pub mod api;
mod codes;
mod crowds;
mod jobs;
mod kinds;
mod lanes;
mod legacy;
mod line;
mod mail;
mod news;
mod orders;
mod recipients;
mod reminders;
mod settings;
mod sms;
mod texts;
mod unsubscribe;

use std::sync::Arc;

use sqlx::PgPool;

use self::codes::Codes;
use self::mail::{Mailer, Outcome, Verdict};
pub use self::reminders::{Reminders, forget_account};
pub use self::settings::Settings;
use self::sms::Sms;
use self::texts::Content;
use crate::accounts::{Language, Login, LoginKind};
use crate::infra::Services;
use crate::infra::outbox::Topic;
use crate::infra::signer::Signer;
use crate::orders::Order;
use crate::shop::Shop;
use crate::web::{Code, Problem, Reason};

struct Message {
    to: Login,
    language: Language,
    content: Content,
    nickname: Option<String>,
    product: Option<String>,
    url: Option<String>,
    /// The order that it is about, and when that was made, in the buyer's zone.
    order: Option<(Order, String)>,
    /// The token that stops messages like it.
    unsubscribe: Option<String>,
}

impl Message {
    /// It has no nickname, so a stranger cannot put words of their own into somebody's inbox.
    fn plain(to: Login, language: Language, content: Content) -> Self {
        Self {
            to,
            language,
            content,
            nickname: None,
            product: None,
            url: None,
            order: None,
            unsubscribe: None,
        }
    }
}

pub struct Messenger {
    db: PgPool,
    signer: Signer,
    mailer: Option<Mailer>,
    sms: Option<Arc<Sms>>,
    codes: Codes,
    /// Print what there is no other way to send.
    demo: bool,
    settings: Settings,
    shop: Shop,
}

impl Messenger {
    pub fn new(
        services: &Services,
        settings: &Settings,
        shop: &Shop,
        demo: bool,
    ) -> anyhow::Result<Arc<Self>> {
        let sms = Sms::new(&settings.sms, shop)?.map(Arc::new);
        Ok(Arc::new(Self {
            db: services.db.clone(),
            signer: services.signer.clone(),
            mailer: Mailer::new(&settings.mail, shop)?,
            codes: Codes::new(&services.db, sms.clone()),
            sms,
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

    /// Where the ledger is to put its news, if there is any way to pass that on.
    pub fn news_topic(&self) -> Option<Topic> {
        (!self.reaches().is_empty()).then_some(news::TOPIC)
    }

    /// The gateway, if messages to this login go through one.
    fn sms_for(&self, login: &Login) -> Option<&Sms> {
        self.sms.as_deref().filter(|_| login.kind() == LoginKind::Phone)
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
        mailer.test(&Message::plain(to, language, Content::Test)).await
    }
}
