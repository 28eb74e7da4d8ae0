//! Every page that a buyer opens reads their account, so that read is cached.

use std::collections::HashMap;
use std::time::Duration;

use sqlx::{PgPool, PgTransaction};

use super::{Account, Accounts, store};
use crate::access::Outdated;
use crate::infra::cache::{Cached, Policy};
use crate::types::AccountId;
use crate::web::{Code, Result};

pub const PROFILES: Policy = Policy {
    name: "account",
    capacity: 200_000,
    fresh: Duration::from_secs(300),
    max_age: Duration::from_secs(900),
};

impl Cached for Account {}

pub async fn load(db: PgPool, ids: Vec<AccountId>) -> sqlx::Result<HashMap<AccountId, Account>> {
    Ok(store::load(&db, &ids).await?.into_iter().map(|account| (account.id, account)).collect())
}

impl Accounts {
    pub async fn cached(&self, id: AccountId) -> Result<Account> {
        Ok(Account::clone(&*self.profiles.get(&id).await?.ok_or(Code::Unauthenticated)?))
    }

    /// Commits a change to these accounts, and to those of their sessions that are `outdated`.
    pub(super) async fn commit(
        &self,
        mut tx: PgTransaction<'_>,
        changed: &[AccountId],
        outdated: Outdated,
    ) -> sqlx::Result<()> {
        PROFILES.invalidate_in(&mut tx, changed).await?;
        self.access.commit(tx, outdated).await?;
        changed.iter().for_each(|id| self.profiles.forget(*id));
        Ok(())
    }

    /// The account after a change that is committed already and that no session holds.
    pub(super) async fn edited(&self, id: AccountId) -> Result<Account> {
        self.profiles.invalidate(&[id]).await?;
        self.get(id).await
    }
}
