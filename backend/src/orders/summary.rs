//! How a sale went, added up from its orders.

use poem_openapi::Object;
use sqlx::PgPool;

use crate::types::{Currency, SaleId, VariantId};
use crate::web::{Code, Result};

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct SaleSummary {
    variants: Vec<VariantSummary>,
    currency: Currency,
    /// Money kept, with shipping: less refunds, lost disputes and payments in test mode.
    revenue: i64,
    refunded_amount: i64,
    /// From the start, or from the draw, until as many units had been ordered as there are.
    sold_out_after_seconds: Option<f64>,
    /// From an order to its payment, for the middle one of those that were paid.
    median_seconds_to_pay: Option<f64>,
}

/// Each figure is in units.
#[derive(Object)]
struct VariantSummary {
    id: VariantId,
    name: String,
    total_stock: i32,
    /// In orders that were paid and stand, shipped or not.
    paid: i64,
    /// Those of them that have shipped.
    shipped: i64,
    unpaid: i64,
    /// In orders that expired or were cancelled.
    lapsed: i64,
    /// In orders that were refunded in full.
    refunded: i64,
}

pub async fn of(db: &PgPool, sale: SaleId) -> Result<SaleSummary> {
    let variants = sqlx::query_as!(
        VariantSummary,
        r#"select variants.id, name, total_stock,
               coalesce(sum(units) filter (where status in ('paid', 'shipped', 'received', 'completed')), 0)::bigint as "paid!",
               coalesce(sum(units) filter (where status in ('shipped', 'received', 'completed')), 0)::bigint as "shipped!",
               coalesce(sum(units) filter (where status = 'unpaid'), 0)::bigint as "unpaid!",
               coalesce(sum(units) filter (where status in ('expired', 'cancelled')), 0)::bigint as "lapsed!",
               coalesce(sum(units) filter (where status = 'refunded'), 0)::bigint as "refunded!"
           from variants left join (
               select variant_id, status, sum(quantity) as units from orders where sale_id = $1 group by 1, 2
           ) as sums on variant_id = variants.id
           where sale_id = $1 group by variants.id order by position"#,
        sale.0
    );
    let variants = variants.fetch_all(db).await?;
    let totals = sqlx::query!(
        r#"select currency, revenue, refunded as "refunded!", to_pay,
               (select extract(epoch from greatest(min(created_at) - coalesce(draw_at, starts_at), '0'))::float8
                from (select created_at, sum(sum(quantity)) over (order by created_at) as ordered
                      from orders where sale_id = $1 group by created_at) as running
                where ordered >= $2::bigint having count(*) > 0) as sold_out
           from sales, (
               select coalesce(sum(refunded), 0)::bigint as refunded,
                   percentile_cont(0.5) within group (order by extract(epoch from paid_at - created_at)::float8) as to_pay
               from orders, lateral (
                   select created_at as paid_at, refunded from charges, refunds_of(id) where order_id = orders.id and pays offset 0
               ) as charge
               where sale_id = $1 and (status <> 'unpaid') is true
           ) as money
           where id = $1"#,
        sale.0,
        variants.iter().map(|variant| i64::from(variant.total_stock)).sum::<i64>(),
    );
    let totals = totals.fetch_optional(db).await?.ok_or(Code::NotFound)?;
    Ok(SaleSummary {
        variants,
        currency: totals.currency,
        revenue: totals.revenue,
        refunded_amount: totals.refunded,
        sold_out_after_seconds: totals.sold_out,
        median_seconds_to_pay: totals.to_pay,
    })
}
