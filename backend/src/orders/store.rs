//! Reading orders.

use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor, PgPool};

use super::number::Numbering;
use super::{Address, Charge, DisputeStatus, Order, PaymentMethod, RefundStatus};
use crate::accounts::Login;
use crate::engine::ledger::{OrderStatus, ShippingRate};
use crate::types::{AccountId, OrderId, PurchaseId};
use crate::web::Limit;

/// Those of these orders that exist, in the order given.
pub async fn load(db: impl PgExecutor<'_>, ids: &[OrderId]) -> sqlx::Result<Vec<Order>> {
    let orders = read(db, ids, true).await?.into_iter().map(|order| Order {
        buyer_login_display: order.buyer_login.as_deref().map(Login::display),
        address: order.address.map(Address::for_display),
        ..order
    });
    Ok(orders.collect())
}

/// [`load`] without the fields that are formatted for display.
pub async fn load_plain(db: impl PgExecutor<'_>, ids: &[OrderId]) -> sqlx::Result<Vec<Order>> {
    read(db, ids, true).await
}

/// [`load_plain`] without the shipping rates.
pub(super) async fn load_for_export(
    db: impl PgExecutor<'_>,
    ids: &[OrderId],
) -> sqlx::Result<Vec<Order>> {
    read(db, ids, false).await
}

/// Locks the orders' own rows, and reads them as they then stand, with nothing formatted for display.
pub(super) async fn lock(tx: &mut PgConnection, ids: &[OrderId]) -> sqlx::Result<Vec<Order>> {
    sqlx::query!(
        "select id from orders where id = any($1) order by id for no key update",
        ids as &[OrderId]
    )
    .fetch_all(&mut *tx)
    .await?;
    read(tx, ids, true).await
}

async fn read(
    db: impl PgExecutor<'_>,
    ids: &[OrderId],
    with_rates: bool,
) -> sqlx::Result<Vec<Order>> {
    // Each limit makes its join a look-up by key, whatever the planner believes of the table's size.
    // The subquery hides the array's length, so that one plan is kept instead of made for each call.
    let rows = sqlx::query!(
        r#"select o.id, o.sale_id, o.purchase_id, o.buyer_id, o.variant_id, o.product_name, o.variant_name, o.sku,
                  o.quantity, o.unit_price, o.shipping_fee, o.currency, o.requires_shipping, o.channel, o.status,
                  o.holds, o.pay_by, o.created_at, o.status_at, o.serial,
                  (select key from order_number_key) as "number_key!",
                  case when $2 then shipping_rates_at(o.sale_id, o.rates_version) end as "rates: Json<Vec<ShippingRate>>",
                  buyer.external_id as "external_id?", buyer.login as "login?", buyer.nickname as "nickname?",
               address as "address?: Json<Address>", hidden as "hidden?", carrier as "carrier?", tracking_number as "tracking_number?",
               pays as "pays?", method as "method?: PaymentMethod", reference as "reference?",
               refund_status as "refund_status?: RefundStatus", refunded, test as "test?",
               dispute_status as "dispute_status?: DisputeStatus",
               (select (select image_url from products where id = product_id) from sales where id = o.sale_id) as image_url
           from unnest((select $1::uuid[])) with ordinality as wanted (id, place)
               cross join lateral (select * from orders where id = wanted.id limit 1) as o
               left join lateral (select * from accounts where id = o.buyer_id limit 1) as buyer on true
               left join lateral (select * from deliveries where order_id = o.id limit 1) as delivery on true
               left join lateral (
                   select * from charges, refunds_of(id) where order_id = o.id order by pays desc, created_at desc limit 1
               ) as charge on true
           order by place"#,
        ids as &[OrderId],
        with_rates,
    )
    .fetch_all(db)
    .await?;
    let orders = rows.into_iter().map(|row| Order {
        id: row.id,
        number: Numbering::new(row.number_key).number(row.serial),
        sale_id: row.sale_id,
        purchase_id: PurchaseId { sale: row.sale_id, key: row.purchase_id },
        buyer_id: row.buyer_id,
        buyer_external_id: row.external_id,
        buyer_login: row.login,
        buyer_login_display: None,
        buyer_nickname: row.nickname.unwrap_or_default(),
        product_name: row.product_name,
        image_url: row.image_url,
        variant_id: row.variant_id,
        variant_name: row.variant_name,
        sku: row.sku,
        quantity: row.quantity,
        unit_price: row.unit_price,
        shipping_fee: row.shipping_fee,
        shipping_rates: row.rates.map(|rates| rates.0),
        total: row.unit_price * i64::from(row.quantity) + row.shipping_fee,
        currency: row.currency,
        status: row.status,
        status_at: row.status_at,
        refund_status: row.refund_status,
        refunded_amount: row.refunded.filter(|_| row.pays == Some(true)).unwrap_or(0),
        test_payment: (row.pays, row.test) == (Some(true), Some(true)),
        dispute_status: row.dispute_status.filter(|_| row.pays == Some(true)),
        restocked: (row.status == OrderStatus::Refunded).then_some(!row.holds),
        payment_method: row.method.filter(|_| row.pays == Some(true)),
        payment_reference: row.reference.filter(|_| row.pays == Some(true)),
        channel: row.channel,
        requires_shipping: row.requires_shipping,
        address: row.address.map(|address| address.0),
        address_hidden: row.hidden.unwrap_or(false),
        carrier: row.carrier,
        tracking_number: row.tracking_number,
        pay_by: row.pay_by,
        created_at: row.created_at,
    });
    Ok(orders.collect())
}

/// A buyer's orders, newest first. They are found through the purchases, which spares `orders` an index.
pub(super) async fn of_buyer(
    db: &PgPool,
    buyer: AccountId,
    before: Option<OrderId>,
    limit: Limit,
) -> sqlx::Result<Vec<Order>> {
    let ids = sqlx::query_scalar!(
        r#"select order_id as "id!" from purchases
           where buyer_id = $1 and order_id < $2 order by order_id desc limit $3"#,
        buyer.0,
        before.map_or(uuid::Uuid::max(), |id| id.0),
        limit.fetch(),
    );
    load(db, &ids.fetch_all(db).await?).await
}

pub(super) async fn charges(db: &PgPool, order: OrderId) -> sqlx::Result<Vec<Charge>> {
    sqlx::query_as!(
        Charge,
        r#"select id, method, reference, amount, currency, pays, refunded as "refunded_amount!", refund_status,
               refund_error, created_at
           from charges, refunds_of(id) where order_id = $1 order by created_at"#,
order.0
    )
    .fetch_all(db)
    .await
}
