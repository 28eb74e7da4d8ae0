//! Where orders go: their addresses and shipments, and the address remembered for each buyer.

use std::collections::HashSet;

use itertools::Itertools;
use sqlx::types::Json;
use sqlx::{PgConnection, PgPool};

use super::{Address, words};
use crate::engine::ledger::{EventType, Ledger, News, OrderStatus, erase_notes, record_each};
use crate::infra::{Outage, Transaction};
use crate::types::{AccountId, OrderId, Timestamp};
use crate::web::{Problem, Reason, Result};

#[derive(Clone)]
pub(super) struct Giver {
    pub actor: String,
    /// Only an address that the buyer gives is remembered for their next order.
    pub is_buyer: bool,
}

#[derive(Clone)]
pub(super) struct NewAddress {
    pub order: OrderId,
    pub address: Address,
    /// What shipping to it costs.
    pub fee: i64,
    pub giver: Giver,
}

/// How an order travels.
#[derive(Clone, PartialEq)]
pub struct Shipment {
    pub carrier: Option<String>,
    pub tracking_number: Option<String>,
}

/// Saves the first address for each order, in one transaction, and says which were saved.
pub(super) async fn save_together(
    (db, ledger): (PgPool, Ledger),
    batch: Vec<NewAddress>,
) -> Result<Vec<bool>, Outage> {
    let mut tx = Transaction::begin(&db).await?;
    let firsts = batch.iter().unique_by(|new| new.order).collect_vec();
    let mut saved = set_addresses(&mut tx, &ledger, &firsts).await?;
    tx.commit().await?;
    Ok(batch.iter().map(|new| saved.remove(&new.order)).collect())
}

/// Gives its address to each order that can have it, and returns those: an unpaid one with exactly
/// the address's fee, and one that has paid at least that and has not shipped. Staff can also give
/// one to an order that shipped with none. An order that another transaction has locked is left out.
pub(super) async fn set_addresses(
    tx: &mut PgConnection,
    ledger: &Ledger,
    all: &[&NewAddress],
) -> sqlx::Result<HashSet<OrderId>> {
    // The order's lock makes shipping wait, so a parcel never leaves with an address about to change,
    // and it makes another address wait, so the fee is always that of the address that stays.
    // The account's lock does the same for deletion, so no address outlives its buyer's account.
    // `xmax` is zero in a row that was inserted rather than updated.
    let rows = sqlx::query!(
        r#"with open as (
               select id, buyer_id, status, address, string_to_array(words, ' ') as words, is_buyer
               from (select unnest($1::uuid[]), unnest($2::jsonb[]), unnest($3::text[]), unnest($4::bigint[]), unnest($5::bool[]))
                   as new (id, address, words, fee, is_buyer),
               lateral (
                   select buyer_id, status from orders
                   where orders.id = new.id and case
                           when status = 'unpaid' then shipping_fee = fee
                           when status = 'paid' then shipping_fee >= fee
                           else status in ('shipped', 'received', 'completed') and shipping_fee >= fee and not is_buyer
                               and not exists (select from deliveries where order_id = new.id and deliveries.address is not null offset 0)
                       end
                       and (select deleted_at is null from accounts where accounts.id = buyer_id for key share)
                   for share skip locked
               ) as locked
           ), remembered as (
               insert into remembered_addresses (buyer_id, address)
               select distinct on (buyer_id) buyer_id, address from open where is_buyer
               on conflict (buyer_id) do update set address = excluded.address
           ), changed as (
               insert into deliveries (order_id, address, address_words) select id, address, words from open
               on conflict (order_id) do update set address = excluded.address, address_words = excluded.address_words
               where deliveries.address is distinct from excluded.address
               returning order_id, xmax <> 0 as replaced
           )
           select id as "id!: OrderId", status as "status!", replaced from open left join changed on order_id = id"#,
        &all.iter().map(|new| new.order.0).collect_vec(),
        all.iter().map(|new| Json(&new.address)).collect_vec() as _,
        &all.iter().map(|new| words::of_address(&new.address).join(" ")).collect_vec(),
        &all.iter().map(|new| new.fee).collect_vec(),
        &all.iter().map(|new| new.giver.is_buyer).collect_vec(),
    );
    let rows = rows.fetch_all(&mut *tx).await?;
    let changed: HashSet<_> =
        rows.iter().filter(|row| row.replaced.is_some()).map(|row| row.id).collect();
    let entries = all.iter().filter(|new| changed.contains(&new.order));
    record_each(
        &mut *tx,
        &entries.map(|new| (new.order, &*new.giver.actor)).collect_vec(),
        "address_set",
    )
    .await?;

    // A warehouse must hear of any address that it has not seen with the payment.
    let told = rows.iter().filter(|row| {
        row.replaced.is_some_and(|replaced| replaced || row.status != OrderStatus::Unpaid)
    });
    ledger
        .publish(
            tx,
            EventType::AddressChanged,
            Timestamp::now(),
            &told.map(|row| row.id).collect_vec(),
        )
        .await?;
    let replaced = rows.iter().filter(|row| row.replaced == Some(true));
    ledger.announce(tx, replaced.map(|row| News::AddressChanged(row.id)).collect()).await?;
    Ok(rows.into_iter().map(|row| row.id).collect())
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

pub(super) async fn set_shipments(
    db: &mut PgConnection,
    all: &[(OrderId, &Shipment)],
) -> sqlx::Result<()> {
    let tracking =
        all.iter().map(|(_, shipment)| shipment.tracking_number.as_deref()).collect_vec();
    sqlx::query!(
        "insert into deliveries (order_id, carrier, tracking_number, tracking_words)
         select unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), string_to_array(unnest($4::text[]), ' ')
         on conflict (order_id) do update set carrier = excluded.carrier, tracking_number = excluded.tracking_number,
             tracking_words = excluded.tracking_words",
        &all.iter().map(|(id, _)| id.0).collect_vec(),
        all.iter().map(|(_, shipment)| shipment.carrier.as_deref()).collect_vec() as _,
        &tracking as _,
        &tracking.iter().map(|number| words::of_tracking(*number).join(" ")).collect_vec(),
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

/// Erases every address of a buyer, the tracking numbers that would lead to them, and the staff's notes. Their orders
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
    erase_notes(&mut *db, buyer).await?;
    sqlx::query!(
        "with forgotten as (delete from remembered_addresses where buyer_id = $1)
         delete from deliveries where order_id = any(array(select order_id from purchases where buyer_id = $1))",
        buyer.0
    )
    .execute(db)
    .await?;
    Ok(())
}
