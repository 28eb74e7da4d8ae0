//! Every page that a buyer opens reads their account, so that read is cached.

use std::collections::HashMap;
use std::time::Duration;

use sqlx::PgPool;

use super::{Account, Accounts, store};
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
}
