//! Links that open an account once. The token is in the fragment, which a browser sends to no
//! server, and only its hash is stored.

use std::time::Duration;

use poem_openapi::Object;
use sqlx::PgConnection;

use super::{Accounts, store};
use crate::access::{Secret, SecretHash};
use crate::infra::Transaction;
use crate::types::{AccountId, Timestamp};
use crate::web::{Code, Result};

const HANDOFF_LIFETIME: Duration = Duration::from_secs(120);

/// Displays as the page that takes the link.
#[derive(Clone, Copy, sqlx::Type, strum::Display)]
#[sqlx(type_name = "link_purpose", rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    Reset,
    Handoff,
}

#[derive(Object)]
pub struct Link {
    url: String,
    expires_at: Timestamp,
}

impl Accounts {
    pub(super) async fn link(
        &self,
        tx: &mut PgConnection,
        account: AccountId,
        purpose: Purpose,
        lifetime: Duration,
    ) -> sqlx::Result<Link> {
        let (secret, expires_at) = (Secret::generate(Secret::LINK), Timestamp::now() + lifetime);
        sqlx::query!(
            "insert into links (token_hash, account_id, purpose, expires_at) values ($1, $2, $3, $4)",
            &secret.hash.0,
            account.0,
            purpose,
            expires_at,
        )
        .execute(tx)
        .await?;
        Ok(Link {
            url: format!("{}/{purpose}#token={}", self.shop.identity().origin, secret.text),
            expires_at,
        })
    }

    /// A session that has just ended may still be in this node's cache, so the ledger is asked.
    pub(super) async fn handoff(&self, account: AccountId, session: SecretHash) -> Result<Link> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut *tx, account).await?;
        let open =
            sqlx::query_scalar!("select true from sessions where token_hash = $1", &session.0);
        open.fetch_optional(&mut *tx).await?.ok_or(Code::Unauthenticated)?;
        let link = self.link(&mut tx, account, Purpose::Handoff, HANDOFF_LIFETIME).await?;
        tx.commit().await?;
        Ok(link)
    }
}

/// Uses a link up, and locks the account that it opens.
pub(super) async fn redeem(
    tx: &mut PgConnection,
    token: &str,
    purpose: Purpose,
) -> Result<AccountId> {
    let account = sqlx::query_scalar!(
        "with locked as (
             select id from accounts
             where id = (select account_id from links where token_hash = $1) for update
         )
         delete from links
         where token_hash = $1 and purpose = $2 and expires_at > now() and exists (select from locked)
         returning account_id",
        &SecretHash::of(token).0,
        purpose,
    );
    Ok(account.fetch_optional(tx).await?.ok_or(Code::LinkExpired)?)
}
