//! Who is sent messages, where, and how times and links are written for them.

use std::collections::HashMap;

use sqlx::PgExecutor;
use url::Url;

use super::texts::Content;
use super::{Message, Messenger};
use crate::accounts::{Language, Login};
use crate::types::{AccountId, TimeZone, Timestamp};

pub struct Recipient {
    pub address: Login,
    language: Language,
    nickname: Option<String>,
    time_zone: TimeZone,
    /// The page of the merchant's own site that signs this account in.
    entrance: Option<Url>,
}

impl Messenger {
    /// Those of these accounts that have a proved address which the shop can send to.
    pub(super) async fn recipients(
        &self,
        db: impl PgExecutor<'_>,
        accounts: &[AccountId],
    ) -> sqlx::Result<HashMap<AccountId, Recipient>> {
        // A nickname that is only the merchant's id for a user is no name to greet them by.
        let rows = sqlx::query!(
            r#"select id, coalesce(login, email) as "address!", language, time_zone,
                   nullif(nickname, left(external_id, 100)) as nickname, external_id is not null as "external!"
               from accounts
               where id = any($1) and (coalesce(login, email) is not null and verified and not blocked) is true"#,
            accounts as &[AccountId],
        );
        let rows = rows.fetch_all(db).await?;
        let shops_zone = self.shop.identity().time_zone.parse().unwrap_or_default();
        let recipients = rows.into_iter().map(|row| {
            let recipient = Recipient {
                address: Login::from_stored(row.address),
                language: row.language,
                nickname: row.nickname,
                time_zone: row.time_zone.and_then(|zone| zone.parse().ok()).unwrap_or(shops_zone),
                entrance: self.settings.external_sign_in_url.clone().filter(|_| row.external),
            };
            (row.id, recipient)
        });
        Ok(recipients.filter(|(_, one)| self.check_reach(&one.address).is_ok()).collect())
    }

    pub(super) async fn recipient(&self, account: AccountId) -> sqlx::Result<Option<Recipient>> {
        Ok(self.recipients(&self.db, &[account]).await?.remove(&account))
    }

    /// A message about `product` that leads to the storefront's page at `path`.
    pub(super) fn message(
        &self,
        to: Recipient,
        product: &str,
        path: &str,
        content: Content,
    ) -> Message {
        let url = match to.entrance {
            Some(mut entrance) => {
                entrance.query_pairs_mut().append_pair("next", path);
                entrance.into()
            }
            None => self.shop.identity().absolute_url(path),
        };
        Message {
            nickname: to.nickname,
            product: Some(product.trim().to_owned()),
            url: Some(url),
            ..Message::plain(to.address, to.language, content)
        }
    }
}

impl Recipient {
    pub fn time(&self, instant: Timestamp) -> String {
        self.time_zone.show(instant)
    }
}
