use itertools::Itertools;
use sqlx::{PgConnection, PgPool};

use crate::types::{AccountId, SaleId};

/// A code that a buyer has given a sale.
pub struct Attempt {
    pub account: AccountId,
    pub sale: SaleId,
    pub code: String,
}

pub struct Outcome {
    pub invited: bool,
    pub code_exists: bool,
}

pub struct StoredCode {
    pub code: String,
    pub single_use: bool,
    pub uses: i64,
}

fn columns(attempts: &[Attempt]) -> (Vec<AccountId>, Vec<SaleId>, Vec<&str>) {
    attempts.iter().map(|attempt| (attempt.account, attempt.sale, &*attempt.code)).multiunzip()
}

pub async fn invitees(
    db: &PgPool,
    accounts: &[AccountId],
) -> sqlx::Result<Vec<(AccountId, SaleId)>> {
    let rows = sqlx::query!(
        "select account_id, sale_id from invitees where account_id = any($1)",
        accounts as &[AccountId]
    );
    Ok(rows.fetch_all(db).await?.into_iter().map(|row| (row.account_id, row.sale_id)).collect())
}

/// Makes invitees of those whose codes are good, and returns them. A unique index lets each
/// single-use code in once. The order keeps two nodes from deadlocking over those.
pub async fn admit(tx: &mut PgConnection, attempts: &[Attempt]) -> sqlx::Result<Vec<AccountId>> {
    let (accounts, sales, codes) = columns(attempts);
    sqlx::query_scalar!(
        "insert into invitees (account_id, sale_id, code, single_use)
         select given.account, given.sale, given.code, invitation.single_use
         from unnest($1::uuid[], $2::uuid[], $3::text[]) as given (account, sale, code), lateral (
             select single_use from invitations where sale_id = given.sale and code = given.code for key share
         ) as invitation
         order by given.sale, given.code, given.account
         on conflict do nothing returning account_id",
        &accounts as _,
        &sales as _,
        &codes as _,
    )
    .fetch_all(tx)
    .await
}

/// One for each attempt, in order.
pub async fn outcomes(tx: &mut PgConnection, attempts: &[Attempt]) -> sqlx::Result<Vec<Outcome>> {
    let (accounts, sales, codes) = columns(attempts);
    sqlx::query_as!(
        Outcome,
        r#"select exists (select from invitees where account_id = given.account and sale_id = given.sale offset 0) as "invited!",
                  exists (select from invitations where sale_id = given.sale and code = given.code offset 0) as "code_exists!"
           from unnest($1::uuid[], $2::uuid[], $3::text[]) with ordinality as given (account, sale, code, place)
           order by place"#,
        &accounts as _,
        &sales as _,
        &codes as _,
    )
    .fetch_all(tx)
    .await
}

/// Adds those of the codes that the sale lacks, and returns them.
pub async fn add(
    tx: &mut PgConnection,
    sale: SaleId,
    codes: &[String],
    single_use: bool,
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        "insert into invitations (sale_id, code, single_use) select $1, unnest($2::text[]), $3
         on conflict do nothing returning code",
        sale.0,
        codes,
        single_use,
    )
    .fetch_all(tx)
    .await
}

/// In the order of their codes.
pub async fn page(
    db: &PgPool,
    sale: SaleId,
    after: &str,
    most: i64,
) -> sqlx::Result<Vec<StoredCode>> {
    sqlx::query_as!(
        StoredCode,
        r#"select code, single_use,
                  (select count(*) from invitees where sale_id = $1 and code = invitations.code) as "uses!"
           from invitations where sale_id = $1 and code > $2 order by code limit $3"#,
        sale.0,
        after,
        most,
    )
    .fetch_all(db)
    .await
}

/// Deletes a code, and returns the accounts that had used it. `None` if there is no such code.
pub async fn revoke(
    tx: &mut PgConnection,
    sale: SaleId,
    code: &str,
) -> sqlx::Result<Option<Vec<AccountId>>> {
    // The lock waits for whoever is using the code just now, so the next statement sees them too.
    let lock = sqlx::query!(
        "select code from invitations where sale_id = $1 and code = $2 for update",
        sale.0,
        code
    );
    if lock.fetch_optional(&mut *tx).await?.is_none() {
        return Ok(None);
    }
    let accounts = sqlx::query_scalar!(
        "with revoked as (delete from invitations where sale_id = $1 and code = $2)
         delete from invitees where sale_id = $1 and code = $2 returning account_id",
        sale.0,
        code,
    );
    accounts.fetch_all(tx).await.map(Some)
}
