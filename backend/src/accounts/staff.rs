//! Who works in the shop, and in which role. A shop that has an owner always keeps one who can sign in.

use std::time::Duration;

use poem_openapi::Object;
use sqlx::{PgConnection, PgPool};

use super::cache::PROFILES;
use super::links::{Link, Purpose};
use super::{Account, Accounts, Login, second_factor, store};
use crate::access::{Access, Caller, StaffRole, account_actor, tokens};
use crate::infra::Transaction;
use crate::types::{AccountId, Country};
use crate::web::{Code, Reason, Result};

const INVITATION_LIFETIME: Duration = Duration::from_secs(7 * 86_400);

#[derive(Object)]
pub struct NewColleague {
    /// An e-mail address or a mobile number.
    #[oai(validator(min_length = 1, max_length = 254))]
    login: String,
    /// The country in which a number without `+` is read. Default: the shop's.
    phone_country: Option<Country>,
    /// The name that histories and the log show.
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: String,
    role: StaffRole,
}

#[derive(Object)]
pub struct InvitedColleague {
    #[oai(flatten)]
    account: Account,
    /// Send it to them. It sets their password and signs them in.
    link: Link,
}

#[derive(Object)]
pub struct StaffPolicy {
    /// Staff who have no second factor can then do nothing but add one.
    pub require_second_factor: bool,
}

/// The role that the command line gives this login unless it is told another.
pub async fn usual_role(db: &PgPool, login: &Login) -> sqlx::Result<StaffRole> {
    let role = sqlx::query_scalar!(
        r#"select coalesce((select role from accounts where login = $1),
               (select 'manager'::staff_role from accounts where role = 'owner' limit 1), 'owner') as "role!""#,
        login.as_str(),
    );
    role.fetch_one(db).await
}

/// An owner who was invited and has never set a password cannot stand in for this one.
pub(super) async fn check_not_last_owner(tx: &mut PgConnection, id: AccountId) -> Result<()> {
    // The locks keep two owners from removing each other at once.
    let owners = sqlx::query_scalar!(
        "select id from accounts where role = 'owner' and not blocked and password_hash is not null for update"
    );
    if owners.fetch_all(tx).await? == [id] { Err(Reason::LastOwner.into()) } else { Ok(()) }
}

/// With no role, the account is a buyer's like any other.
pub(super) async fn set_role(
    tx: &mut Transaction,
    id: AccountId,
    role: Option<StaffRole>,
) -> Result<()> {
    if role != Some(StaffRole::Owner) {
        check_not_last_owner(tx, id).await?;
    }
    sqlx::query!("update accounts set role = $2 where id = $1", id.0, role)
        .execute(&mut **tx)
        .await?;
    tokens::revoke_beyond(tx, id, role).await?;
    if role.is_none() {
        second_factor::erase(tx, id).await?;
        store::delete_links(tx, id).await?;
    }
    Access::invalidate_sessions(tx, &[id]).await?;
    PROFILES.invalidate(tx, [id]);
    Ok(())
}

async fn staff_ids(db: &mut PgConnection) -> sqlx::Result<Vec<AccountId>> {
    sqlx::query_scalar!("select id from accounts where role >= 'owner'").fetch_all(db).await
}

impl Accounts {
    pub(super) async fn staff(&self) -> sqlx::Result<Vec<Account>> {
        let db = &mut self.db.acquire().await?;
        let ids = staff_ids(db).await?;
        store::load(&mut **db, &ids).await
    }

    /// A stranger may have registered the login, so only the link opens the account afterwards.
    pub(super) async fn invite(&self, new: NewColleague) -> Result<InvitedColleague> {
        let login = self.login(&new.login, new.phone_country)?;
        let mut tx = Transaction::begin(&self.db).await?;
        let id = sqlx::query_scalar!(
            "insert into accounts (id, login, nickname) values ($1, $2, $3)
             on conflict (login) do update set nickname = $3, password_hash = null, blocked = false
             where accounts.role is null returning id",
            AccountId::generate().0,
            login.as_str(),
            new.nickname,
        );
        let id = id.fetch_optional(&mut *tx).await?.ok_or(Reason::AlreadyStaff)?;
        store::revoke_access(&mut tx, id, None).await?;
        set_role(&mut tx, id, Some(new.role)).await?;
        let link = self.link(&mut tx, id, Purpose::Reset, INVITATION_LIFETIME).await?;
        tx.commit().await?;
        Ok(InvitedColleague { account: self.get(id).await?, link })
    }

    pub(super) async fn change_role(&self, id: AccountId, role: Option<StaffRole>) -> Result<()> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut *tx, id).await?.role.ok_or(Code::NotFound)?;
        set_role(&mut tx, id, role).await?;
        Ok(tx.commit().await?)
    }

    pub(super) async fn staff_policy(&self) -> sqlx::Result<StaffPolicy> {
        sqlx::query_as!(StaffPolicy, "select require_second_factor from staff_policy")
            .fetch_one(&self.db)
            .await
    }

    pub(super) async fn set_staff_policy(
        &self,
        caller: &Caller,
        policy: &StaffPolicy,
    ) -> Result<()> {
        let signed_in = caller.person.filter(|id| caller.actor == account_actor(*id));
        if let Some(id) = signed_in.filter(|_| policy.require_second_factor)
            && !self.get(id).await?.has_second_factor
        {
            return Err(Reason::OwnSecondFactorFirst.into());
        }
        let mut tx = Transaction::begin(&self.db).await?;
        sqlx::query!(
            "update staff_policy set require_second_factor = $1",
            policy.require_second_factor
        )
        .execute(&mut *tx)
        .await?;
        let staff = staff_ids(&mut tx).await?;
        Access::invalidate_sessions(&mut tx, &staff).await?;
        Ok(tx.commit().await?)
    }
}
