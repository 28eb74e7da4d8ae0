//! Finding accounts. A search for words reads the accounts from the newest until its page is full.

use super::{Account, Accounts, Login, store};
use crate::types::AccountId;
use crate::web::Limit;

const MAX_MATCHES_PER_FIELD: i64 = 1000;

impl Accounts {
    pub(super) async fn search(
        &self,
        text: &str,
        before: Option<AccountId>,
        limit: Limit,
    ) -> sqlx::Result<Vec<Account>> {
        let (text, before) = (text.trim(), before.map_or(uuid::Uuid::max(), |id| id.0));
        let ids = if text.is_empty() {
            sqlx::query_scalar!(
                "select id from accounts where id < $1 and deleted_at is null order by id desc limit $2",
                before,
                limit.fetch(),
            )
            .fetch_all(&self.db)
            .await?
        } else {
            sqlx::query_scalar!(
                r#"select id as "id!: AccountId" from (
                       select id from accounts where id = $1
                       union
                       select id from unnest($2::text[]) as prefix, lateral (
                           select id from accounts where login between prefix and prefix || $4
                           order by login limit $5) as by_login
                       union
                       (select id from accounts where external_id between $3 and $3 || $4
                        order by external_id limit $5)
                       union
                       (select id from accounts where id < $6 and search_text like all ((select word_patterns($3))::text[])
                        order by id desc limit $7)
                   ) as found
                   where id < $6 order by id desc limit $7"#,
                text.parse().ok().map(|id: AccountId| id.0),
                &Login::prefixes(text, self.shop.identity().country),
                text,
                char::MAX.to_string(),
                MAX_MATCHES_PER_FIELD,
                before,
                limit.fetch(),
            )
            .fetch_all(&self.db)
            .await?
        };
        store::load(&self.db, &ids).await
    }
}
