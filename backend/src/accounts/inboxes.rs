//! One inbox is one verified account. The database's `inbox_of` says which spellings of a login reach
//! the same inbox. Whatever makes a login verified first takes its [`Inbox`], which is a lock.

use sqlx::PgConnection;

use super::Login;
use crate::types::AccountId;
use crate::web::{Reason, Result};

/// The class of the advisory locks, whose second key is a hash of the inbox.
const LOCKS: i32 = 1;

pub(super) struct Inbox(String);

/// The verified account that has an inbox.
pub(super) struct Holder {
    pub id: AccountId,
    pub admin: bool,
}

impl Inbox {
    /// Take it before any account's row. It is held until the transaction ends.
    pub async fn lock(tx: &mut PgConnection, login: &Login) -> sqlx::Result<Self> {
        let inbox = sqlx::query_scalar!(
            r#"select inbox_of($2) as "inbox!" from pg_advisory_xact_lock($1, hashtext(inbox_of($2)))"#,
            LOCKS,
            login.as_str()
        );
        inbox.fetch_one(tx).await.map(Self)
    }

    /// Takes the inboxes that no verified account has or ever had, without waiting for any. Returns
    /// one of the logins for each.
    pub async fn lock_unused(tx: &mut PgConnection, logins: &[&str]) -> sqlx::Result<Vec<String>> {
        let locked = sqlx::query!(
            r#"select login as "login!", inbox as "inbox!" from (
                   select distinct on (inbox) login, inbox_of(login) as inbox from unnest($2::text[]) as login offset 0
               ) as asked
               where pg_try_advisory_xact_lock($1, hashtext(inbox))"#,
            LOCKS,
            logins as &[&str],
        );
        let (logins, inboxes): (Vec<_>, Vec<_>) =
            locked.fetch_all(&mut *tx).await?.into_iter().map(|row| (row.login, row.inbox)).unzip();
        // Only a later statement sees what the last holder of a lock committed.
        let unused = sqlx::query_scalar!(
            r#"select login as "login!" from unnest($1::text[], $2::text[]) as locked (login, inbox)
               where (select true from accounts
                      where inbox_of(login) = locked.inbox and verified and login is not null limit 1) is null
                 and (select true from former_inboxes where inbox = locked.inbox limit 1) is null"#,
            &logins,
            &inboxes,
        );
        unused.fetch_all(tx).await
    }

    /// Gmail promises that every spelling reaches one person. Elsewhere `a+b@` may be someone else.
    pub fn is_one_person(inbox: &str) -> bool {
        inbox.ends_with("@gmail.com")
    }

    /// The account that a code to any spelling of this inbox opens.
    pub async fn sole_owner(&self, tx: &mut PgConnection) -> sqlx::Result<Option<Holder>> {
        if Self::is_one_person(&self.0) { self.holder(tx, None).await } else { Ok(None) }
    }

    /// Refuses unless `account`, or a new one, may hold this inbox.
    pub async fn check_free(
        &self,
        tx: &mut PgConnection,
        account: Option<AccountId>,
    ) -> Result<()> {
        if self.holder(tx, account).await?.is_some() {
            return Err(Reason::InboxTaken.into());
        }
        let still_in_a_sale = sqlx::query_scalar!(
            r#"select exists (
                   select from former_inboxes
                   where inbox = $1 and account_id is distinct from $2 and is_in_a_sale(account_id, left_at)
               ) as "exists!""#,
            self.0,
            account as _,
        );
        if still_in_a_sale.fetch_one(tx).await? { Err(Reason::InboxInSale.into()) } else { Ok(()) }
    }

    async fn holder(
        &self,
        tx: &mut PgConnection,
        except: Option<AccountId>,
    ) -> sqlx::Result<Option<Holder>> {
        let holders = sqlx::query_as!(
            Holder,
            "select id, admin from accounts
             where inbox_of(login) = $1 and verified and login is not null and id is distinct from $2
             for update",
            self.0,
            except as _,
        );
        // Of the several that an old release may have verified, the oldest counts.
        Ok(holders.fetch_all(tx).await?.into_iter().min_by_key(|holder| holder.id))
    }
}

/// Call it before an account's login changes.
pub(super) async fn leave(tx: &mut PgConnection, id: AccountId) -> sqlx::Result<()> {
    let insert = sqlx::query!(
        "insert into former_inboxes (inbox, account_id)
         select inbox_of(login), id from accounts where id = $1 and verified
         on conflict (inbox, account_id) do update set left_at = now()",
        id.0
    );
    insert.execute(tx).await.map(drop)
}

pub(super) async fn forget(tx: &mut PgConnection, id: AccountId) -> sqlx::Result<()> {
    sqlx::query!("delete from former_inboxes where account_id = $1", id.0)
        .execute(tx)
        .await
        .map(drop)
}
