//! Signs in the users of a merchant's own site.

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::{Object, OpenApi};
use sqlx::PgPool;

use crate::access::{Access, BuyerSessionsAdmin, Channel};
use crate::ids::AccountId;
use crate::web::{Body, Created, Result, Tag};

#[derive(Object)]
struct ExternalBuyers {
    #[oai(validator(min_items = 1, max_items = 1000))]
    buyers: Vec<ExternalBuyer>,
}

#[derive(Object)]
struct ExternalBuyer {
    #[oai(validator(min_length = 1, max_length = 200))]
    external_id: String,
}

#[derive(Object)]
struct BuyerSessions {
    items: Vec<BuyerSession>,
}

#[derive(Object)]
struct BuyerSession {
    external_id: String,
    buyer_id: AccountId,
    token: String,
}

pub struct Api {
    pub db: PgPool,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Sign in the users of your own site
    #[oai(path = "/admin/buyer-sessions", method = "post", operation_id = "createBuyerSessions")]
    async fn create(
        &self,
        _admin: BuyerSessionsAdmin,
        request: Body<ExternalBuyers>,
    ) -> Result<Created<BuyerSessions>> {
        let names: Vec<_> = request.0.buyers.into_iter().map(|buyer| buyer.external_id).collect();
        let distinct: Vec<_> = names.iter().unique().sorted().cloned().collect();
        let rows = sqlx::query!(
            r#"insert into accounts (id, external_id, nickname, verified)
               select id, name, name, true from unnest($1::uuid[], $2::text[]) as new (id, name)
               on conflict (external_id) do update set verified = true
               returning id, external_id as "external_id!""#,
            &distinct.iter().map(|_| AccountId::generate().0).collect::<Vec<_>>(),
            &distinct,
        )
        .fetch_all(&self.db)
        .await?;
        let ids: HashMap<_, _> = rows.into_iter().map(|row| (row.external_id, row.id)).collect();
        let accounts: Vec<_> = names.iter().map(|name| ids[name]).collect();
        let (tokens, _) = Access::open_sessions(&self.db, &accounts, Channel::Api).await?;
        let items = itertools::izip!(names, accounts, tokens)
            .map(|(external_id, buyer_id, token)| BuyerSession { external_id, buyer_id, token });
        Ok(Created::new(BuyerSessions { items: items.collect() }))
    }
}
