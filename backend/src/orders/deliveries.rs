//! Where orders go: their addresses and shipments, and the address remembered for each buyer.

use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};

use super::{Address, words};
use crate::engine::ledger::record_history;
use crate::types::{AccountId, OrderId, Timestamp};
use crate::web::{Problem, Reason, Result};

#[derive(PartialEq)]
pub(super) enum Saved {
    No,
    /// It is the order's first address, or the one that it had.
    Yes,
    Replaced(Timestamp),
}

#[derive(Clone, Copy)]
pub(super) struct Giver<'a> {
    pub actor: &'a str,
    /// Only an address that the buyer gives is remembered for their next order.
    pub is_buyer: bool,
}

/// Gives an order its address, if the order is unpaid with exactly the address's
/// `fee`, or has paid at least that and has not shipped.
pub(super) async fn set_address(
    tx: &mut PgConnection,
    order: OrderId,
    address: &Address,
    fee: i64,
    giver: Giver<'_>,
) -> sqlx::Result<Saved> {
    // The order's lock makes shipping wait, so a parcel never leaves with an address about to change,
    // and it makes another address wait, so the fee is always that of the address that stays.
    // The account's lock does the same for deletion, so no address outlives its buyer's account.
    // `xmax` is zero in a row that was inserted rather than updated.
    let outcome = sqlx::query!(
        r#"with open as (
               select id, buyer_id from orders
               where id = $1
                 and (status = 'unpaid' and shipping_fee = $4 or status = 'paid' and shipping_fee >= $4) is true
                 and (select deleted_at is null from accounts where id = buyer_id for key share)
               for share
           ), remembered as (
               insert into remembered_addresses (buyer_id, address) select buyer_id, $2 from open where $5
               on conflict (buyer_id) do update set address = $2
           ), changed as (
               insert into deliveries (order_id, address, address_words) select id, $2, $3 from open
               on conflict (order_id) do update set address = $2, address_words = $3
               where deliveries.address is distinct from $2
               returning xmax <> 0 as replaced
           )
           select exists (select from open) as "open!", (select replaced from changed),
               date_trunc('milliseconds', clock_timestamp()) as "now!""#,
        order.0,
        Json(address) as _,
        &words::of_address(address), fee, giver.is_buyer,
    )
    .fetch_one(&mut *tx)
    .await?;
    if outcome.replaced.is_some() {
        record_history(tx, order, giver.actor, "address_set", None).await?;
    }
    Ok(match outcome.replaced {
        Some(true) => Saved::Replaced(outcome.now),
        _ if outcome.open => Saved::Yes,
        _ => Saved::No,
    })
}

pub(super) async fn remembered_address(
    db: &PgPool,
    buyer: AccountId,
) -> sqlx::Result<Option<Address>> {
    let address = sqlx::query_scalar!(
        r#"select address as "address: Json<Address>" from remembered_addresses where buyer_id = $1"#,
        buyer.0
    );
    Ok(address.fetch_optional(db).await?.map(|address| address.0.for_display()))
}

pub(super) async fn set_shipment(
    db: &mut PgConnection,
    order: OrderId,
    carrier: Option<&str>,
    tracking_number: Option<&str>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into deliveries (order_id, carrier, tracking_number, tracking_words) values ($1, $2, $3, $4)
         on conflict (order_id) do update set carrier = $2, tracking_number = $3, tracking_words = $4",
        order.0,
        carrier,
        tracking_number,
        &words::of_tracking(tracking_number),
    )
    .execute(db)
    .await
    .map(drop)
}

pub async fn hide_addresses(db: &mut PgConnection, buyer: AccountId) -> Result<()> {
    sqlx::query!(
        "with forgotten as (delete from remembered_addresses where buyer_id = $1)
         update deliveries set hidden = true
         where order_id = any(array(select order_id from purchases where buyer_id = $1)) and address is not null",
        buyer.0
    )
    .execute(db)
    .await?;
    Ok(())
}

/// Erases every address of a buyer, and the tracking numbers that would lead to them. Their orders
/// remain, for the merchant's books. Refused while an order is still to be paid or delivered.
pub async fn forget_buyer(db: &mut PgConnection, buyer: AccountId) -> Result<()> {
    let under_way = sqlx::query_scalar!(
        "select id from orders where id = any(array(select order_id from purchases where buyer_id = $1))
             and (status = 'unpaid' or requires_shipping and status in ('paid', 'shipped')) is true",
        buyer.0
    );
    if let Some(order) = under_way.fetch_optional(&mut *db).await? {
        let detail = format!("Order {order} is still to be paid or delivered");
        return Err(Problem::from(Reason::OpenOrder).detail(detail));
    }
    sqlx::query!(
        "with forgotten as (delete from remembered_addresses where buyer_id = $1)
         delete from deliveries where order_id = any(array(select order_id from purchases where buyer_id = $1))",
        buyer.0
    )
    .execute(db)
    .await?;
    Ok(())
}
