//! Signs in the users of a merchant's own site, a thousand in a few statements.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use poem_openapi::Object;

use super::cache::PROFILES;
use super::{Accounts, Language};
use crate::access::Access;
use crate::infra::Transaction;
use crate::types::{AccountId, Channel};

#[derive(Object)]
pub struct ExternalBuyers {
    #[oai(validator(min_items = 1, max_items = 1000))]
    buyers: Vec<ExternalBuyer>,
}

/// Fields left out stay as they are.
#[derive(Object)]
struct ExternalBuyer {
    #[oai(validator(min_length = 1, max_length = 200))]
    external_id: String,
    /// A new account's default is its `external_id`.
    #[oai(validator(min_length = 1, max_length = 100))]
    nickname: Option<String>,
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000")))]
    level: Option<i32>,
    language: Option<Language>,
}

#[derive(Object)]
pub struct BuyerSessions {
    /// In the order of the request.
    items: Vec<BuyerSession>,
}

#[derive(Object)]
struct BuyerSession {
    external_id: String,
    buyer_id: AccountId,
    token: String,
}

impl Accounts {
    pub(super) async fn open_buyer_sessions(
        &self,
        request: ExternalBuyers,
    ) -> sqlx::Result<BuyerSessions> {
        // The last mention of a buyer counts. Sorting makes two calls lock their rows in one order.
        let latest = request.buyers.iter().rev().unique_by(|buyer| &buyer.external_id);
        let (names, nicknames, levels, languages): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = latest
            .sorted_by_key(|buyer| &buyer.external_id)
            .map(|buyer| {
                (buyer.external_id.as_str(), buyer.nickname.as_deref(), buyer.level, buyer.language)
            })
            .multiunzip();
        let mut tx = Transaction::begin(&self.db).await?;
        let rows = sqlx::query!(
            r#"insert into accounts (id, external_id, nickname, level, language, verified, last_sign_in_at, sign_in_count)
               select id, name, coalesce(nickname, left(name, 100)), coalesce(level, 0), coalesce(language, 'en'), true, now(), 1
               from unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::language[])
                   as new (id, name, nickname, level, language)
               on conflict (external_id) do update
                   set last_sign_in_at = now(), sign_in_count = accounts.sign_in_count + 1
               returning id, external_id as "external_id!", sign_in_count > 1 as "known!""#,
            &names.iter().map(|_| AccountId::generate().0).collect::<Vec<_>>(),
            &names as _,
            &nicknames as _,
            &levels as _,
            &languages as _,
        )
        .fetch_all(&mut *tx)
        .await?;

        // A new count of sign-ins is not worth an invalidation for each buyer of a crowd.

        if rows.iter().any(|row| row.known) {
            let update = sqlx::query_scalar!(
                "update accounts set nickname = coalesce(new.nickname, accounts.nickname),
                     level = coalesce(new.level, accounts.level),
                     language = coalesce(new.language, accounts.language)
                 from unnest($1::text[], $2::text[], $3::int[], $4::language[]) as new (name, nickname, level, language)
                 where external_id = new.name and external_id = any($1) and (new.nickname <> accounts.nickname
                     or new.level <> accounts.level or new.language <> accounts.language)
                 returning id",
                &names as _,
                &nicknames as _,
                &levels as _,
                &languages as _,
            );
            let changed = update.fetch_all(&mut *tx).await?;
            Access::invalidate_sessions(&mut tx, &changed).await?;
            PROFILES.invalidate(&mut tx, changed);
        }
        let ids: HashMap<_, _> = rows.into_iter().map(|row| (row.external_id, row.id)).collect();
        let accounts: Vec<_> = request.buyers.iter().map(|buyer| ids[&buyer.external_id]).collect();
        let (tokens, _) = Access::open_sessions(&mut *tx, &accounts, Channel::Api).await?;
        tx.commit().await?;
        let items = izip!(request.buyers, accounts, tokens).map(|(buyer, buyer_id, token)| {
            BuyerSession { external_id: buyer.external_id, buyer_id, token }
        });
        Ok(BuyerSessions { items: items.collect() })
    }
}
