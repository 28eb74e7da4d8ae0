//! Finding orders. Every way in but the buyer's name is an index, and each query is planned for the
//! filters it is given.

use sqlx::PgPool;
use unicode_normalization::UnicodeNormalization;
use uuid::Uuid;

use super::number::Numbering;
use super::{RefundStatus, words};
use crate::accounts::Login;
use crate::engine::ledger::OrderStatus;
use crate::types::{Country, OrderId, PurchaseId, SaleId};

#[derive(Clone)]
pub struct Filter {
    pub sale: Option<SaleId>,
    pub status: Option<OrderStatus>,
    pub refund_status: Option<RefundStatus>,
    pub text: Option<String>,
    /// For reading `text` as a login.
    pub country: Option<Country>,
}

impl Filter {
    /// The newest comes first.
    pub async fn find(
        &self,
        db: &PgPool,
        before: Option<OrderId>,
        most: i64,
    ) -> sqlx::Result<Vec<OrderId>> {
        let text = self.text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        let narrow = text.map(|text| text.nfkc().collect::<String>().to_lowercase());
        let id =
            narrow.as_deref().and_then(|text| Uuid::try_parse(text.trim_start_matches('#')).ok());
        let login = text.and_then(|text| Login::parse(text, self.country).ok());
        let purchase = narrow.as_deref().and_then(|text| text.parse::<PurchaseId>().ok());
        let serial = match text.and_then(|text| text.parse().ok()) {
            Some(number) => Some(Numbering::of_shop(db).await?.serial(number)),
            None => None,
        };

        // Names and logins are read whole, which an id or a single letter is not worth.
        let name = text.filter(|text| id.is_none() && purchase.is_none() && text.len() > 1);

        let mut tx =
            db.begin_with("begin read only; set local plan_cache_mode = force_custom_plan").await?;
        let ids = sqlx::query_scalar!(
            r#"with allowed as not materialized (
                   select id, sale_id from orders
                   where id < $1 and ($2::uuid is null or sale_id = $2) and ($3::order_status is null or status = $3)
                       and ($4::refund_status is null
                           or id = any(array(select order_id from refunds where status = $4)))
               ), named as (
                   select $7::uuid as id
                   union select id from orders where serial = $12
                   union select order_id from purchases where id = $8
                   union select order_id from purchases where buyer_id = any($7 || array(
                       select id from accounts where login = $11 or external_id = $5))
                   union select found.order_id from accounts, lateral (
                       select order_id from purchases where buyer_id = accounts.id offset 0) as found
                       where $13::text is not null and search_text like all (word_patterns($13))
                   union select order_id from charges where reference = $5
                   union select order_id from deliveries
                       where array_to_tsvector(address_words || tracking_words) @@ $9::text::tsquery
               ), named_sales as (
                   select sales.id from sales join products on products.id = product_id
                       where strpos(lower(products.name), $6) > 0
                   union select sale_id from variants where lower(sku) = $6
               )
               (select id as "id!: OrderId" from allowed where $5::text is null order by id desc limit $10)
               union
               (select found.id from (select id from named where id < $1 order by id desc offset 0) as named,
                    lateral (select id from allowed where id = named.id limit 1) as found
                where $5 is not null order by named.id desc limit $10)
               union
               (select found.id from named_sales, lateral (
                    select id from allowed where sale_id = named_sales.id order by id desc limit $10) as found
                where $5 is not null)
               order by 1 desc limit $10"#,
            before.map_or(Uuid::max(), |id| id.0),
            self.sale.map(|sale| sale.0),
            self.status,
            self.refund_status,
            text,
            narrow,
            id,
            purchase.map(|purchase| purchase.key.0),
            text.and_then(words::query),
            most,
            login.as_ref().map(|login| login.as_str()),
            serial, name) .fetch_all(&mut *tx)
        .await?;

        tx.commit().await?;
        Ok(ids)
    }
}
