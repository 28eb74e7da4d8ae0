//! Making orders: one statement, for any number of them in any number of sales.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use sqlx::PgConnection;

use super::{EventType, Ledger, News, OrderStatus, PurchaseRequest, SaleState};
use crate::types::{OrderId, Timestamp};

pub(super) struct NewOrder {
    pub id: OrderId,
    pub purchase: PurchaseRequest,
    status: OrderStatus,
    pay_by: Timestamp,
}

impl SaleState {
    /// What a purchase costs now. A price cut reaches those who hold a pass or wait in line, and a
    /// rise does not.
    pub(super) fn priced(&self, purchase: PurchaseRequest) -> PurchaseRequest {
        PurchaseRequest { unit_price: purchase.unit_price.min(self.terms.price), ..purchase }
    }

    /// Takes a won purchase's units from the free stock. An order that costs nothing, wherever it
    /// goes, is paid at once.
    pub(super) fn award(&mut self, purchase: PurchaseRequest, seconds_to_pay: i32) -> NewOrder {
        let pay_within = Duration::from_secs(seconds_to_pay as u64);
        let owing = purchase.unit_price > 0 || self.terms.shipping_fees().any(|fee| fee > 0);
        if let Some(stock) = self.stock_of(purchase.variant) {
            stock.free -= purchase.quantity;
            stock.unpaid += if owing { purchase.quantity } else { 0 };
        }
        let status = if owing { OrderStatus::Unpaid } else { OrderStatus::Paid };
        NewOrder { id: OrderId::generate(), purchase, status, pay_by: self.now + pay_within }
    }
}

impl Ledger {
    /// Stores orders that these `states` have awarded.
    pub(super) async fn create_orders(
        &self,
        tx: &mut PgConnection,
        states: &[SaleState],
        orders: &[NewOrder],
    ) -> sqlx::Result<()> {
        let Some(at) = states.first().map(|state| state.now).filter(|_| !orders.is_empty()) else {
            return Ok(());
        };
        let variants: HashMap<_, _> = states
            .iter()
            .flat_map(|state| state.stock.iter().map(move |stock| (stock.id, (state, stock))))
            .collect();
        let terms: Vec<_> = orders.iter().map(|order| variants[&order.purchase.variant]).collect();
        let counts = terms.iter().counts_by(|(state, _)| state.id);
        // Unnesting pads a short array with nulls, so sales without rates send none of these.
        let with_rates = states.iter().any(|state| state.terms.shipping_rates.is_some());
        let rated = if with_rates { &terms[..] } else { &[] };
        // Unnesting in the select list streams the rows, where in `from` it would store each column.
        sqlx::query!(
            "with counted as (
                 insert into order_counts (sale_id, second, orders)
                 select unnest($2::uuid[]), date_trunc('second', $1::timestamptz), unnest($3::int[])
                 on conflict (sale_id, second) do update set orders = order_counts.orders + excluded.orders
             )
             insert into orders (created_at, status_at, sale_id, product_name, currency, shipping_fee,
                 requires_shipping, variant_name, sku, id, status, pay_by,
                 purchase_id, buyer_id, variant_id, quantity, unit_price, channel, rates_version)
             select $1, $1, unnest($4::uuid[]), unnest($5::text[]), unnest($6::text[]), unnest($7::bigint[]),
                 unnest($8::bool[]), unnest($9::text[]), unnest($10::text[]), unnest($11::uuid[]),
                 unnest($12::order_status[]), unnest($13::timestamptz[]), unnest($14::uuid[]), unnest($15::uuid[]),
                 unnest($16::uuid[]), unnest($17::int[]), unnest($18::bigint[]), unnest($19::channel[]),
                 unnest($20::bigint[])",
            at,
            column_of!(counts, |(sale, _)| sale.0),
            column_of!(counts, |(_, count)| *count as i32),
            column_of!(terms, |(state, _)| state.id.0),
            column_of!(terms, |(state, _)| &*state.product_name) as _,
            column_of!(terms, |(state, _)| state.currency.code()) as _,
            column_of!(terms, |(state, _)| state.terms.shipping_fees().min().unwrap_or(0)),
            column_of!(terms, |(state, _)| state.terms.requires_shipping),
            column_of!(terms, |(_, stock)| &*stock.name) as _,
            column_of!(terms, |(_, stock)| stock.sku.as_deref()) as _,
            column_of!(orders, |order| order.id.0),
            column_of!(orders, |order| order.status) as _,
            column_of!(orders, |order| order.pay_by) as _,
            column_of!(orders, |order| order.purchase.key.0),
            column_of!(orders, |order| order.purchase.buyer.0),
            column_of!(orders, |order| order.purchase.variant.0),
            column_of!(orders, |order| order.purchase.quantity),
            column_of!(orders, |order| order.purchase.unit_price),
            column_of!(orders, |order| order.purchase.channel) as _,
            column_of!(rated, |(state, _)| state.terms.shipping_rates.as_ref().map(|_| state.head.version)) as _,
        )
        .execute(&mut *tx)
        .await?;

        let sales = terms.iter().map(|(state, _)| state.id);
        let made = orders.iter().zip(sales).map(|(order, sale)| (order.pay_by, (order.id, sale)));
        let news = News::of_new_orders(at, made);
        self.announce(tx, news).await?;
        self.publish(tx, EventType::Created, at, column_of!(orders, |order| order.id)).await?;
        let free = orders.iter().filter(|order| order.status == OrderStatus::Paid);
        self.publish(tx, EventType::Paid, at, &free.map(|order| order.id).collect_vec()).await
    }
}
