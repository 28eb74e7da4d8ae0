//! Deleting an account. Its row stays, emptied, for the orders that name it.

use sqlx::PgConnection;

use super::cache::PROFILES;
use super::{Accounts, inboxes, staff, store};
use crate::access::limits::Rule;
use crate::catalog::pictures;
use crate::engine::ledger;
use crate::infra::Transaction;
use crate::types::AccountId;
use crate::web::{FieldCode, Problem, Reason, Result};

impl Accounts {
    pub(super) async fn delete_own(&self, id: AccountId, password: Option<&str>) -> Result<()> {
        self.limiter.check(Rule::SignIn, id).await?;
        let tx = match (self.get(id).await?.has_password, password) {
            (true, Some(password)) => self.confirm(id, password).await?,
            (true, None) => {
                return Err(Problem::invalid("/password", FieldCode::Required, "is required"));
            }
            (false, _) => Transaction::begin(&self.db).await?,
        };
        self.delete(tx, id).await
    }

    pub(super) async fn delete(&self, mut tx: Transaction, id: AccountId) -> Result<()> {
        if store::lock(&mut *tx, id).await?.role.is_some() {
            staff::set_role(&mut tx, id, None).await?;
        }
        // The first check spares the ledger its pause for a deletion that is refused anyway.
        check_not_in_a_sale(&mut tx, id).await?;
        ledger::pause_awards(&mut tx).await?;
        check_not_in_a_sale(&mut tx, id).await?;
        pictures::delete_avatar(&mut tx, id).await?;
        inboxes::forget(&mut tx, id).await?;
        for erase in &self.hooks.erasers {
            erase(&mut tx, id).await?;
        }
        sqlx::query!(
            "with codes as (delete from codes where login = (select login collate \"default\" from accounts where id = $1))
             update accounts set login = null, external_id = null, password_hash = null, nickname = '',
                 email = null, time_zone = null, last_sign_in_at = null, deleted_at = now()
             where id = $1",
            id.0
        )
        .execute(&mut *tx)
        .await?;
        store::revoke_access(&mut tx, id, None).await?;
        PROFILES.invalidate(&mut tx, [id]);
        Ok(tx.commit().await?)
    }
}

/// A new account with the same login would start that sale with a new allowance.
async fn check_not_in_a_sale(tx: &mut PgConnection, id: AccountId) -> Result<()> {
    let in_a_sale =
        sqlx::query_scalar!(r#"select is_in_a_sale($1, 'infinity') as "exists!""#, id.0);
    if in_a_sale.fetch_one(tx).await? { Err(Reason::InRunningSale.into()) } else { Ok(()) }
}
