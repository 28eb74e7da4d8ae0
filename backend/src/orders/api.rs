use poem::http::HeaderMap;
use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::address::AddressFormat;
use super::deliveries::Giver;
use super::history::{self, Entry};
use super::{Address, Order, Orders, deliveries, store};
use crate::access::Buyer;
use crate::access::limits::{Limiter, Rule};
use crate::engine::ledger::{Cause, OrderStatus};
use crate::types::{Country, OrderId};
use crate::web::{Body, Code, Limit, Page, Path, Query, Ready, Reason, Result, Tag};

#[derive(Object)]
struct OrderWithHistory {
    #[oai(flatten)]
    order: Order,
    /// The oldest comes first.
    history: Vec<Entry>,
}

pub struct Api {
    pub orders: Orders,
    pub limiter: Limiter,
}

#[OpenApi(tag = "Tag::Orders")]
impl Api {
    /// List your orders
    ///
    /// The newest comes first.
    #[oai(path = "/orders", method = "get", operation_id = "listOrders")]
    async fn list(
        &self,
        buyer: Buyer,
        cursor: Query<Option<OrderId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Order>>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let orders = store::of_buyer(&self.orders.db, buyer.account_id, cursor.0, limit.0).await?;
        Ok(Json(Page::new(orders.into_iter().map(Order::for_buyer).collect(), limit.0, |order| {
            order.id
        })))
    }

    /// Read an order
    #[oai(path = "/orders/:id", method = "get", operation_id = "getOrder")]
    async fn read(&self, buyer: Buyer, id: Path<OrderId>) -> Result<Json<OrderWithHistory>> {
        let order = self.own(&buyer, id.0).await?;
        let entries = history::of(&self.orders.db, &order)
            .await?
            .into_iter()
            .filter(|entry| entry.action != "note");
        let history =
            entries.map(|entry| Entry { actor: None, actor_name: None, note: None, ..entry });
        Ok(Json(OrderWithHistory { order: order.for_buyer(), history: history.collect() }))
    }

    /// Give an order its delivery address
    ///
    /// An unpaid order's `shipping_fee` and `total` follow the country, and one that then costs
    /// nothing is paid. A paid order keeps its total. The address is also remembered for next time.
    ///
    /// 400 for a country that the order's rates do not serve. 400 with the reason `address_doubted`
    /// if the country's rules doubt the address: show the `errors`, and let the buyer send it again
    /// with `confirmed: true`. 409 `wrong_status` unless the order is `unpaid` or `paid`, or if a paid
    /// order's fee would rise. 403 `forbidden` if its address is hidden.
    #[oai(path = "/orders/:id/address", method = "put", operation_id = "setOrderAddress")]
    async fn set_address(
        &self,
        buyer: Buyer,
        id: Path<OrderId>,
        address: Body<Address>,
    ) -> Result<Json<Order>> {
        let order = self.own(&buyer, id.0).await?;
        if order.address_hidden {
            return Err(Reason::AddressHidden.into());
        }
        let giver = Giver { actor: buyer.actor(), is_buyer: true };
        Ok(Json(self.orders.set_address(&order, address.0, giver).await?.for_buyer()))
    }

    /// Read how a country writes its addresses
    ///
    /// For building an address form. The answer may be kept for a day. It is adapted from Google's
    /// address data (CC BY 4.0) and, for mainland China, from Vant's area data (MIT).
    #[oai(
        path = "/countries/:code/address-format",
        method = "get",
        operation_id = "getAddressFormat"
    )]
    async fn address_format(
        &self,
        code: Path<Country>,
        headers: &HeaderMap,
    ) -> Result<Ready<AddressFormat>> {
        Ok(AddressFormat::of(code.0).prepared().ready(headers))
    }

    /// Read the address that you gave last
    ///
    /// Offer it for a new order. 404 `not_found` if there is none.
    #[oai(path = "/me/address", method = "get", operation_id = "getRememberedAddress")]
    async fn remembered_address(&self, buyer: Buyer) -> Result<Json<Address>> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        let address = deliveries::remembered_address(&self.orders.db, buyer.account_id).await?;
        Ok(Json(address.ok_or(Code::NotFound)?))
    }

    /// Cancel an unpaid order
    ///
    /// Its units go back on sale. A buyer with two cancelled or expired orders in a sale gets no
    /// third. A repeat gets the same answer; any other status is 409 `wrong_status`.
    #[oai(path = "/orders/:id/cancel", method = "post", operation_id = "cancelOrder")]
    async fn cancel(&self, buyer: Buyer, id: Path<OrderId>) -> Result<Json<Order>> {
        let order = self.own(&buyer, id.0).await?;
        Ok(Json(
            self.orders
                .advance(order, OrderStatus::Cancelled, Cause::by(&buyer.actor()))
                .await?
                .for_buyer(),
        ))
    }

    /// Confirm that a shipped order has arrived
    ///
    /// A repeat gets the order too; any other status is 409 `wrong_status`.
    #[oai(path = "/orders/:id/receive", method = "post", operation_id = "receiveOrder")]
    async fn receive(&self, buyer: Buyer, id: Path<OrderId>) -> Result<Json<Order>> {
        let order = self.own(&buyer, id.0).await?;
        Ok(Json(
            self.orders
                .advance(order, OrderStatus::Received, Cause::by(&buyer.actor()))
                .await?
                .for_buyer(),
        ))
    }
}

impl Api {
    async fn own(&self, buyer: &Buyer, id: OrderId) -> Result<Order> {
        self.limiter.check(Rule::BuyerQuery, buyer.account_id).await?;
        self.orders.own(buyer, id).await
    }
}
