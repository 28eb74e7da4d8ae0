//! Invitations. A buyer gives a sale a code once, at any time before it ends, and is from then on
//! one of its invitees. A pass checks that from the cache, so the rush never looks at a code.

pub mod admin_api;
pub mod api;
mod code;
mod store;

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sqlx::PgPool;

use crate::infra::batcher::Batcher;
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::infra::{Outage, Transaction};
use crate::types::{AccountId, SaleId};
use crate::web::{Reason, Result};

const INVITEES: Policy = Policy {
    name: "invitee",
    capacity: 200_000,
    fresh: Duration::from_secs(300),
    max_age: Duration::from_secs(900),
};

/// The sales to which one account is invited.
#[derive(Serialize, Deserialize)]
struct InvitedTo(Vec<SaleId>);

impl Cached for InvitedTo {}

#[derive(Clone)]
pub struct Invitations {
    cache: Cache<AccountId, InvitedTo>,
    /// A shared code may be posted to a crowd.
    redeemer: Batcher<store::Attempt, Result<(), Reason>>,
}

impl Invitations {
    pub fn new(db: &PgPool, caches: &Caches) -> Self {
        Self {
            cache: caches.stored(INVITEES, load),
            redeemer: Batcher::new("invitation", db.clone(), redeem),
        }
    }

    pub async fn has(&self, account: AccountId, sale: SaleId) -> Result<bool, Outage> {
        Ok(self.cache.get(&account).await?.is_some_and(|sales| sales.0.contains(&sale)))
    }

    async fn redeem(&self, account: AccountId, sale: SaleId, typed: &str) -> Result<()> {
        Ok(self.redeemer.call(store::Attempt { account, sale, code: code::clean(typed) }).await??)
    }
}

async fn load(db: PgPool, accounts: Vec<AccountId>) -> sqlx::Result<HashMap<AccountId, InvitedTo>> {
    let by_account = store::invitees(&db, &accounts).await?.into_iter().into_group_map();
    Ok(by_account.into_iter().map(|(account, sales)| (account, InvitedTo(sales))).collect())
}

async fn redeem(
    db: PgPool,
    attempts: Vec<store::Attempt>,
) -> Result<Vec<Result<(), Reason>>, Outage> {
    let mut tx = Transaction::begin(&db).await?;
    let admitted = store::admit(&mut tx, &attempts).await?;
    let outcomes = store::outcomes(&mut tx, &attempts).await?;
    INVITEES.invalidate(&mut tx, admitted);
    tx.commit().await?;
    let outcome = |outcome: store::Outcome| match (outcome.invited, outcome.code_exists) {
        (true, _) => Ok(()),
        (false, true) => Err(Reason::InvitationUsed),
        (false, false) => Err(Reason::UnknownInvitation),
    };
    Ok(outcomes.into_iter().map(outcome).collect())
}
