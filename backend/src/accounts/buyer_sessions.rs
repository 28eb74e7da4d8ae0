//! Signs in the users of a merchant's own site, a thousand in a few statements.

use std::collections::HashMap;

use itertools::{Itertools, izip};
use poem_openapi::Object;
use poem_openapi::types::MaybeUndefined;

use super::cache::PROFILES;
use super::{Accounts, Language, Login};
use crate::access::{Access, SessionOrigin};
use crate::infra::Transaction;
use crate::types::{AccountId, Channel, TimeZone};
use crate::web::Result;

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
    /// Where the buyer is sent messages. You vouch that it is theirs. Null or an empty string removes it.
    #[oai(validator(max_length = 254))]
    email: MaybeUndefined<String>,
    time_zone: Option<TimeZone>,
}

impl ExternalBuyers {
    /// Gives each address its stored form. One that is to be removed becomes an empty string.
    fn clean_addresses(&mut self) -> Result<()> {
        for (index, buyer) in self.buyers.iter_mut().enumerate() {
            buyer.email = MaybeUndefined::Value(match &buyer.email {
                MaybeUndefined::Undefined => continue,
                MaybeUndefined::Value(typed) if !typed.is_empty() => {
                    let address = Login::email(typed);
                    address.map_err(|error| error.at(format!("/buyers/{index}/email")))?.to_string()
                }
                _ => String::new(),
            });
        }
        Ok(())
    }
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
        mut request: ExternalBuyers,
    ) -> Result<BuyerSessions> {
        request.clean_addresses()?;
        // The last mention of a buyer counts. Sorting makes two calls lock their rows in one order.
        let latest = request.buyers.iter().rev().unique_by(|buyer| &buyer.external_id);
        let latest = latest.sorted_by_key(|buyer| &buyer.external_id).collect_vec();
        let names = latest.iter().map(|buyer| buyer.external_id.as_str()).collect_vec();
        let nicknames = latest.iter().map(|buyer| buyer.nickname.as_deref()).collect_vec();
        let levels = latest.iter().map(|buyer| buyer.level).collect_vec();
        let languages = latest.iter().map(|buyer| buyer.language).collect_vec();
        let emails =
            latest.iter().map(|buyer| buyer.email.value().map(String::as_str)).collect_vec();
        let zones = latest.iter().map(|buyer| buyer.time_zone.map(TimeZone::name)).collect_vec();
        let mut tx = Transaction::begin(&self.db).await?;
        let rows = sqlx::query!(
            r#"insert into accounts (id, external_id, nickname, level, language, email, time_zone,
                   verified, last_sign_in_at, sign_in_count)
               select id, name, coalesce(nickname, left(name, 100)), coalesce(level, 0), coalesce(language, 'en'),
                   nullif(email, ''), zone, true, now(), 1
               from unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::language[], $6::text[], $7::text[])
                   as new (id, name, nickname, level, language, email, zone)
               on conflict (external_id) do update
                   set last_sign_in_at = now(), sign_in_count = accounts.sign_in_count + 1
               returning id, external_id as "external_id!", sign_in_count > 1 as "known!""#,
            &names.iter().map(|_| AccountId::generate().0).collect::<Vec<_>>(),
            &names as _,
            &nicknames as _,
            &levels as _,
            &languages as _,
            &emails as _,
            &zones as _,
        )
        .fetch_all(&mut *tx)
        .await?;

        // A new count of sign-ins is not worth an invalidation for each buyer of a crowd.
        if rows.iter().any(|row| row.known) {
            let update = sqlx::query_scalar!(
                "update accounts set nickname = coalesce(new.nickname, accounts.nickname),
                     level = coalesce(new.level, accounts.level),
                     language = coalesce(new.language, accounts.language),
                     email = nullif(coalesce(new.email, accounts.email), ''),
                     time_zone = coalesce(new.zone, accounts.time_zone)
                 from unnest($1::text[], $2::text[], $3::int[], $4::language[], $5::text[], $6::text[])
                     as new (name, nickname, level, language, email, zone)
                 where external_id = new.name and external_id = any($1) and (new.nickname <> accounts.nickname
                     or new.level <> accounts.level or new.language <> accounts.language
                     or new.email <> coalesce(accounts.email, '') or new.zone <> coalesce(accounts.time_zone, ''))
                 returning id",
                &names as _,
                &nicknames as _,
                &levels as _,
                &languages as _,
                &emails as _,
                &zones as _,
            );
            let changed = update.fetch_all(&mut *tx).await?;
            Access::invalidate_sessions(&mut tx, &changed).await?;
            PROFILES.invalidate(&mut tx, changed);
        }
        let ids: HashMap<_, _> = rows.into_iter().map(|row| (row.external_id, row.id)).collect();
        let accounts: Vec<_> = request.buyers.iter().map(|buyer| ids[&buyer.external_id]).collect();
        let (tokens, _) =
            Access::open_sessions(&mut *tx, &accounts, Channel::Api, SessionOrigin::Delegation)
                .await?;
        tx.commit().await?;
        let items = izip!(request.buyers, accounts, tokens).map(|(buyer, buyer_id, token)| {
            BuyerSession { external_id: buyer.external_id, buyer_id, token }
        });
        Ok(BuyerSessions { items: items.collect() })
    }
}
