use sqlx::PgPool;

use super::Entrant;
use crate::engine::ledger::{Exclusion, LossReason, OrderStatus, PurchaseStatus};
use crate::types::{AccountId, OrderId, PurchaseId, PurchaseKey, SaleId, VariantId};

#[derive(Clone)]
pub struct Filter {
    pub sale: SaleId,
    pub variant: Option<VariantId>,
    pub status: Option<PurchaseStatus>,
    /// Part of a login, an external id or a nickname, or the id of a buyer or a purchase.
    pub text: Option<String>,
}

impl Filter {
    /// In the order of their passes. It reads the whole sale, because an index in that order would
    /// cost every purchase of a rush.
    pub async fn find(
        &self,
        db: &PgPool,
        after: Option<PurchaseKey>,
        most: Option<i64>,
    ) -> sqlx::Result<Vec<PurchaseKey>> {
        let text =
            self.text.as_deref().map(crate::types::typed::fold).filter(|text| !text.is_empty());
        // A phone number is stored without the spaces and the leading zero that it is typed with.
        let digits = text
            .as_deref()
            .and_then(|text| crate::types::typed::digits(text.trim_start_matches('+')));
        let digits = digits
            .as_deref()
            .map(|digits| digits.trim_start_matches('0'))
            .filter(|digits| !digits.is_empty());
        sqlx::query_scalar!(
            r#"select id as "id!: PurchaseKey" from (
                   select id, buyer_id, variant_id, status from purchases where sale_id = $1 and version > 0 offset 0
               ) as entered
               where id > $2 and ($3::uuid is null or variant_id = $3) and ($4::purchase_status is null or status = $4)
                 and ($5::text is null or $5 in (buyer_id::text, $1 || '_' || id) or (
                     select strpos(lower(normalize(concat_ws(' ', login, external_id, nickname), nfkc)), $5) > 0
                         or strpos(login, $6) > 0
                     from accounts where accounts.id = buyer_id))
               order by id limit $7"#,
            self.sale.0,
            after.map(|key| key.0).unwrap_or_default(),
            self.variant.map(|variant| variant.0),
            self.status,
            text,
            digits,
            most,
        )
        .fetch_all(db)
        .await
    }
}

/// Those of these purchases that are the sale's, in the order given.
pub async fn load(db: &PgPool, sale: SaleId, keys: &[PurchaseKey]) -> sqlx::Result<Vec<Entrant>> {
    let rows = sqlx::query!(
        r#"select p.id as "key: PurchaseKey", p.buyer_id as "buyer_id: AccountId", p.variant_id as "variant_id: VariantId",
                  p.quantity, p.status as "status: PurchaseStatus", p.reason as "reason: LossReason",
                  p.excluded as "excluded: Exclusion", p.order_id as "order_id: OrderId", p.admitted_at,
                  coalesce(p.ticket < '\x01', false) as "in_draw!",
                  buyer.login, buyer.external_id, buyer.nickname as "nickname?",
                  (select name from variants where id = p.variant_id) as variant_name,
                  (select status from orders where id = p.order_id) as "order_status: OrderStatus"
           from unnest($2::uuid[]) with ordinality as wanted (id, place)
                cross join lateral (select * from purchases where id = wanted.id limit 1) as p
                left join lateral (select * from accounts where id = p.buyer_id limit 1) as buyer on true
           where p.sale_id = $1 order by place"#,
        sale.0,
        keys as &[PurchaseKey],
    );
    let entrants = rows.fetch_all(db).await?.into_iter().map(|row| Entrant {
        purchase_id: PurchaseId { sale, key: row.key },
        buyer_id: row.buyer_id,
        buyer_login: row.login,
        buyer_external_id: row.external_id,
        buyer_nickname: row.nickname.unwrap_or_default(),
        variant_id: row.variant_id,
        variant_name: row.variant_name.unwrap_or_default(),
        quantity: row.quantity,
        status: row.status,
        reason: row.reason,
        excluded: row.excluded,
        order_id: row.order_id,
        order_status: row.order_status,
        in_draw: row.in_draw,
        entered_at: row.admitted_at,
    });
    Ok(entrants.collect())
}
