//! Edits to an account, by its owner and by administrators.

use poem_openapi::Object;
use sqlx::PgConnection;

use super::cache::PROFILES;
use super::inboxes::Inbox;
use super::{Account, Accounts, Language, Login, staff, store};
use crate::access::{Access, Caller, account_actor, tokens};
use crate::catalog::pictures::{self, Avatar};
use crate::infra::Transaction;
use crate::types::{AccountId, TimeZone};
use crate::web::{FieldCode, Problem, Result};

/// Fields left out stay as they are.
#[derive(Object)]
pub struct ProfileChanges {
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: Option<String>,
    language: Option<Language>,
    time_zone: Option<TimeZone>,
}

/// Fields left out stay as they are.
#[derive(Object)]
pub struct AccountChanges {
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000")))]
    level: Option<i32>,
    /// Blocking ends the account's sessions. Its orders stand. A purchase that waits in line is lost
    /// as `not_eligible` if its turn comes while the account is blocked.
    blocked: Option<bool>,
    /// Vouches for the login. 409 `login_taken` if another verified account has its inbox.
    verified: Option<bool>,
}

/// Keeps the zone that a device reports. Devices report all sorts, and none may keep its owner out.
pub(super) async fn note_time_zone(
    tx: &mut PgConnection,
    id: AccountId,
    reported: Option<&str>,
) -> sqlx::Result<()> {
    let Some(zone) = reported.and_then(|name| name.parse::<TimeZone>().ok()) else { return Ok(()) };
    let update = sqlx::query!(
        "update accounts set time_zone = $2 where id = $1 and time_zone is distinct from $2",
        id.0,
        zone.name()
    );
    update.execute(tx).await.map(drop)
}

impl Accounts {
    pub(super) async fn edit_profile(
        &self,
        id: AccountId,
        changes: ProfileChanges,
    ) -> Result<Account> {
        let mut tx = Transaction::begin(&self.db).await?;
        sqlx::query!(
            "update accounts set nickname = coalesce($2, nickname), language = coalesce($3, language),
                 time_zone = coalesce($4, time_zone)
             where id = $1 and deleted_at is null",
            id.0,
            changes.nickname,
            changes.language,
            changes.time_zone.map(TimeZone::name),
        )
        .execute(&mut *tx).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        self.get(id).await
    }

    pub(super) async fn set_avatar(
        &self,
        id: AccountId,
        avatar: Option<Avatar>,
    ) -> Result<Account> {
        let mut tx = Transaction::begin(&self.db).await?;
        // A deletion takes the same lock, so it either removes this avatar or has it refused.
        store::lock(&mut *tx, id).await?;
        match avatar {
            Some(avatar) => pictures::save_avatar(&mut tx, &avatar).await?,
            None => pictures::delete_avatar(&mut tx, id).await?,
        }
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        self.get(id).await
    }

    pub(super) async fn edit(
        &self,
        caller: &Caller,
        id: AccountId,
        changes: AccountChanges,
    ) -> Result<Account> {
        if changes.blocked == Some(true) && caller.actor == account_actor(id) {
            return Err(Problem::invalid(
                "/blocked",
                FieldCode::NotAllowed,
                "cannot be set on your own account",
            ));
        }
        let mut tx = Transaction::begin(&self.db).await?;
        let account = store::load(&mut *tx, &[id]).await?.pop();
        let vouched = account.filter(|account| changes.verified == Some(true) && !account.verified);
        if let Some(login) = vouched.and_then(|account| account.login) {
            let inbox = Inbox::lock(&mut tx, &Login::from_stored(login)).await?;
            inbox.check_free(&mut tx, Some(id)).await?;
        }
        store::lock_to_manage(&mut tx, caller, id).await?;
        if changes.blocked == Some(true) {
            staff::check_not_last_owner(&mut tx, id).await?;
            tokens::revoke_beyond(&mut tx, id, None).await?;
        }
        sqlx::query!(
            "update accounts set level = coalesce($2, level), blocked = coalesce($3, blocked),
                 verified = coalesce($4, verified)
             where id = $1",
            id.0,
            changes.level,
            changes.blocked,
            changes.verified,
        )
        .execute(&mut *tx)
        .await?;
        match changes.blocked {
            Some(true) => store::revoke_access(&mut tx, id, None).await?,
            _ => Access::invalidate_sessions(&mut tx, &[id]).await?,
        };
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        self.get(id).await
    }
}
