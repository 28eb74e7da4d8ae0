use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::deliveries::Giver;
use super::history::{self, Entry};
use super::search::Filter;
use super::{Address, Charge, Order, Orders, RefundStatus, export, store};
use crate::access::OrdersAdmin;
use crate::engine::ledger::OrderStatus;
use crate::shop::Shop;
use crate::types::{OrderId, SaleId};
use crate::web::spreadsheet::Spreadsheet;
use crate::web::{Body, Limit, Page, Path, Query, Result, Tag};

#[derive(Object)]
struct OrderInFull {
    #[oai(flatten)]
    order: Order,
    /// The oldest comes first.
    history: Vec<Entry>,
    charges: Vec<Charge>,
}

#[derive(Object)]
struct Shipment {
    #[oai(validator(max_length = 100))]
    carrier: Option<String>,
    #[oai(validator(max_length = 100))]
    tracking_number: Option<String>,
}

pub struct Api {
    pub orders: Orders,
    pub shop: Shop,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Search orders
    ///
    /// The newest comes first. `q` is an order's number; the id of an order, a purchase or a buyer; a
    /// buyer's login or external id; a payment's reference; a SKU; part of a product's name; the start
    /// of a recipient's name, phone number or tracking number; or the phone number's last four digits.
    /// `refund_status` finds orders with any charge in that state.
    #[oai(path = "/admin/orders", method = "get", operation_id = "searchOrders")]
    #[allow(clippy::too_many_arguments)]
    async fn search(
        &self,
        _admin: OrdersAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
        cursor: Query<Option<OrderId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Order>>> {
        let filter = Filter {
            sale: sale_id.0,
            status: status.0,
            refund_status: refund_status.0,
            text: q.0,
            country: self.shop.identity().country,
        };
        let ids = filter.find(&self.orders.db, cursor.0, limit.fetch()).await?;
        let orders = store::load(&self.orders.db, &ids).await?;
        Ok(Json(Page::new(orders, limit.0, |order| order.id)))
    }

    /// Export orders as CSV
    ///
    /// Takes the filters of the search. Amounts are in major units. Text that a spreadsheet would
    /// run or turn into a number, such as a phone number, has an apostrophe before it.
    #[oai(path = "/admin/orders.csv", method = "get", operation_id = "exportOrders")]
    async fn export(
        &self,
        _admin: OrdersAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
    ) -> Result<Spreadsheet> {
        let filter = Filter {
            sale: sale_id.0,
            status: status.0,
            refund_status: refund_status.0,
            text: q.0,
            country: self.shop.identity().country,
        };
        let body = export::csv(self.orders.db.clone(), filter).await?;
        Ok(Spreadsheet::new("orders", body))
    }

    /// Read any order, with its history and charges
    #[oai(path = "/admin/orders/:id", method = "get", operation_id = "getAnyOrder")]
    async fn read(&self, _admin: OrdersAdmin, id: Path<OrderId>) -> Result<Json<OrderInFull>> {
        let order = self.orders.order(id.0).await?;
        let history = history::of(&self.orders.db, &order).await?;
        Ok(Json(OrderInFull {
            order,
            history,
            charges: store::charges(&self.orders.db, id.0).await?,
        }))
    }

    /// Change an order's delivery address
    ///
    /// The rules are those of `PUT /orders/{id}/address`. A hidden address stays hidden from the buyer.
    #[oai(path = "/admin/orders/:id/address", method = "put", operation_id = "changeOrderAddress")]
    async fn set_address(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        address: Body<Address>,
    ) -> Result<Json<Order>> {
        let (order, giver) =
            (self.orders.order(id.0).await?, Giver { actor: &admin.actor, is_buyer: false });
        Ok(Json(self.orders.set_address(&order, address.0, giver).await?))
    }

    /// Ship a paid order
    ///
    /// On a shipped order it corrects the fields that are given; an empty string removes one. Any
    /// other status is 409 `wrong_status`.
    #[oai(path = "/admin/orders/:id/ship", method = "post", operation_id = "shipOrder")]
    async fn ship(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        shipment: Body<Shipment>,
    ) -> Result<Json<Order>> {
        let Shipment { carrier, tracking_number } = shipment.0;
        Ok(Json(
            self.orders
                .ship(id.0, carrier.as_deref(), tracking_number.as_deref(), &admin.actor)
                .await?,
        ))
    }
}
