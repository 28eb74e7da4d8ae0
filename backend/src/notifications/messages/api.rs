use std::sync::Arc;

use poem::Request;
use poem_openapi::payload::Json;
use poem_openapi::{ApiResponse, Object, OpenApi};

use super::{Messenger, Reminders, reminders, unsubscribe};
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::accounts::api::session_of;
use crate::accounts::codes::{NewCode, SentCode};
use crate::accounts::{Accounts, Allowed, Asker, Language, Login};
use crate::catalog::sales::SaleCache;
use crate::types::{AccountId, Country, SaleId, Timestamp};
use crate::web::{Body, ClientAddress, Code, Created, NoContent, Path, Reason, Result, Tag};

#[derive(Object)]
struct CodeRequest {
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read, such as `DE`. Default: the shop's.
    phone_country: Option<Country>,
    /// Default `en`.
    language: Option<Language>,
}

#[derive(Object)]
struct Reminder {
    requested: bool,
}

#[derive(ApiResponse)]
enum UnsubscribePage {
    /// The storefront's page for unsubscribing.
    #[oai(status = 303)]
    At(#[oai(header = "Location")] String),
}

pub struct Api {
    pub messenger: Arc<Messenger>,
    pub reminders: Reminders,
    pub accounts: Accounts,
    pub sale_cache: SaleCache,
    pub limiter: Limiter,
}

#[OpenApi(tag = "Tag::Accounts")]
impl Api {
    /// Send a code to a login
    ///
    /// For signing in, registering, resetting a password or changing a login. A throwaway address with
    /// no account is 400. It works once, within 10 minutes and
    /// 5 tries. The answer does not say whether the login has an account, unless registration is open
    /// and the day's SMS for new numbers are used up.
    ///
    /// 409 `cannot_deliver` if the shop is not set up for this kind of login, or, with the reason
    /// `sms_country`, for this number's country. 429 with the reason `sms_ceiling` lasts until the next day.
    #[oai(path = "/codes", method = "post", operation_id = "sendCode")]
    async fn send_code(
        &self,
        request: &Request,
        from: ClientAddress,
        body: Body<CodeRequest>,
    ) -> Result<Created<SentCode>> {
        let login = self.accounts.login(&body.0.login, body.0.phone_country)?;
        let asker = match session_of(request).await? {
            Some(id) if self.accounts.cached(id).await?.login.is_some() => Asker::SignedIn,
            _ => Asker::Anyone,
        };
        self.code(login, body.0.language.unwrap_or_default(), asker, from).await
    }

    /// Send a code to the signed-in account's login
    ///
    /// For `POST /me/verification`. 409 `cannot_deliver`.
    #[oai(path = "/me/codes", method = "post", operation_id = "sendMyCode")]
    async fn send_own_code(&self, buyer: Buyer, from: ClientAddress) -> Result<Created<SentCode>> {
        let account = self.accounts.get(buyer.account_id).await?;
        let login = Login::from_stored(account.login.ok_or(Code::CannotDeliver)?);

        self.code(login, account.language, Asker::Owner(account.id), from).await
    }

    /// Read whether the buyer asked to be reminded of a sale
    #[oai(path = "/sales/:id/reminder", method = "get", operation_id = "getReminder")]
    async fn reminder(&self, buyer: Buyer, id: Path<SaleId>) -> Result<Json<Reminder>> {
        self.sale_cache.listing(id.0).await?;
        Ok(Json(Reminder { requested: self.reminders.is_wanted(buyer.account_id, id.0).await? }))
    }

    /// Ask to be reminded shortly before a sale
    ///
    /// The buyer is also told if the sale is moved or called off.
    ///
    /// 403 `not_eligible` until the login is verified; 409 `cannot_deliver`, and `wrong_status` once
    /// the sale has started.
    #[oai(path = "/sales/:id/reminder", method = "put", operation_id = "requestReminder")]
    async fn request_reminder(&self, buyer: Buyer, id: Path<SaleId>) -> Result<Json<Reminder>> {
        let sale = &self.sale_cache.listing(id.0).await?.sale;
        if Timestamp::now() >= sale.terms.starts_at {
            return Err(Reason::SaleStarted.into());
        }
        if !buyer.verified {
            return Err(Reason::NotVerified.into());
        }
        if self.messenger.sms.is_some()
            && let Some(login) = self.accounts.cached(buyer.account_id).await?.login
        {
            self.messenger.check_reach(&Login::from_stored(login))?;
        }
        self.set_reminder(&buyer, id.0, true).await
    }

    /// Cancel a reminder
    #[oai(path = "/sales/:id/reminder", method = "delete", operation_id = "cancelReminder")]
    async fn cancel_reminder(&self, buyer: Buyer, id: Path<SaleId>) -> Result<Json<Reminder>> {
        self.sale_cache.listing(id.0).await?;
        self.set_reminder(&buyer, id.0, false).await
    }

    /// Cancel all of a buyer's reminders, with the token from a reminder's mail
    ///
    /// This is the one-click link of RFC 8058, so it needs no session and ignores any body. 404 for
    /// a token that the shop did not make.
    #[oai(path = "/unsubscribe/:token", method = "post", operation_id = "unsubscribe")]
    async fn unsubscribe(&self, token: Path<String>) -> Result<NoContent> {
        let account = self.unsubscriber(&token.0)?;
        self.limiter.check(Rule::BuyerQuery, account).await?;
        reminders::cancel_all(&self.messenger.db, account).await?;
        Ok(NoContent::Done)
    }

    /// Open the unsubscribe link in a browser
    ///
    /// It changes nothing, because mail scanners open every link.
    #[oai(path = "/unsubscribe/:token", method = "get", operation_id = "openUnsubscribeLink")]
    async fn open_unsubscribe_link(&self, token: Path<String>) -> Result<UnsubscribePage> {
        self.unsubscriber(&token.0)?;
        Ok(UnsubscribePage::At(unsubscribe::page(&token.0)))
    }
}

impl Api {
    fn unsubscriber(&self, token: &str) -> Result<AccountId> {
        Ok(unsubscribe::account_of(&self.messenger.signer, token).ok_or(Code::NotFound)?)
    }

    async fn code(
        &self,
        login: Login,
        language: Language,
        asker: Asker,
        from: ClientAddress,
    ) -> Result<Created<SentCode>> {
        self.messenger.check_reach(&login)?;
        let honours_key = matches!(asker, Asker::Owner(_));
        let Allowed { standing, length } = self.accounts.allow_code(&login, asker, from).await?;
        let (codes, code) = (&self.messenger.codes, NewCode { login, language, length });
        let sent = if honours_key {
            codes.make_alone(code, standing).await
        } else {
            codes.make(code, standing).await
        };
        sent.map(Created::new)
    }

    async fn set_reminder(
        &self,
        buyer: &Buyer,
        sale: SaleId,
        requested: bool,
    ) -> Result<Json<Reminder>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let written = self.reminders.set(buyer.account_id, sale, requested).await?;
        Ok(Json(written.then_some(Reminder { requested }).ok_or(Code::CannotDeliver)?))
    }
}
