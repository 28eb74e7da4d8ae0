use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::deliveries::Giver;
use super::history::{self, Entry};
use super::search::Filter;
use super::summary::{self, SaleSummary};
use super::{Address, Charge, Order, Orders, RefundStatus, Shipment, export, store};
use crate::access::{OrdersAdmin, SalesAdmin, ShippingAdmin};
use crate::engine::ledger::{Cause, OrderStatus};
use crate::shop::Shop;
use crate::types::{OrderId, SaleId, Timestamp};
use crate::web::spreadsheet::{Csv, Workbook};
use crate::web::{Body, Limit, NoContent, Page, Path, Query, Result, Tag};

#[derive(Object)]
struct OrderInFull {
    #[oai(flatten)]
    order: Order,
    /// The oldest comes first.
    history: Vec<Entry>,
    charges: Vec<Charge>,
}

#[derive(Object)]
#[oai(rename = "Shipment")]
struct NewShipment {
    #[oai(validator(max_length = 100))]
    carrier: Option<String>,
    #[oai(validator(max_length = 100))]
    tracking_number: Option<String>,
    /// Ship it even though it is disputed, or was paid in a provider's test mode.
    #[oai(default)]
    confirmed: bool,
}

#[derive(Object)]
struct Extension {
    /// Later than it is now, and within 30 days.
    pay_by: Timestamp,
}

#[derive(Object)]
struct NewNote {
    #[oai(validator(min_length = 1, max_length = 2000))]
    text: String,
}

#[derive(Object)]
struct OrderIds {
    items: Vec<OrderId>,
    /// Pass it as `cursor` for the next page. Absent on the last.
    #[oai(skip_serializing_if_is_none)]
    next_cursor: Option<OrderId>,
}

const IDS_PER_PAGE: usize = 50_000;

pub struct Api {
    pub orders: Orders,
    pub shop: Shop,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Search orders
    ///
    /// The newest comes first. `q` is an order's number; the id of an order, a purchase or a buyer; a
    /// buyer's external id; any parts of a buyer's name or login; a payment's reference; a SKU; part of a product's name; the start
    /// of a recipient's name, phone number or tracking number; or the phone number's last four digits.
    /// `refund_status` finds orders with any refund in that state.
    #[oai(path = "/admin/orders", method = "get", operation_id = "searchOrders")]
    #[allow(clippy::too_many_arguments)]
    async fn search(
        &self,
        _admin: ShippingAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
        cursor: Query<Option<OrderId>>,
        limit: Query<Limit>,
    ) -> Result<Json<Page<Order>>> {
        let filter = self.filter(sale_id.0, status.0, refund_status.0, q.0);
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
        _admin: ShippingAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,

        /// Leaves every value as it is, with no byte order mark. It is for programs, and not safe to open in a spreadsheet.
        #[oai(default)]
        plain: Query<bool>,
    ) -> Result<Csv> {
        export::csv(
            self.orders.db.clone(),
            self.filter(sale_id.0, status.0, refund_status.0, q.0),
            plain.0,
        )
        .await
    }

    /// Export orders as a workbook
    ///
    /// Takes the filters of the search, and has the columns of the CSV. Times are in the shop's zone.
    #[oai(path = "/admin/orders.xlsx", method = "get", operation_id = "exportOrdersWorkbook")]
    async fn workbook(
        &self,
        _admin: ShippingAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
    ) -> Result<Workbook> {
        let filter = self.filter(sale_id.0, status.0, refund_status.0, q.0);
        export::workbook(self.orders.db.clone(), filter, self.shop.identity().zone()).await
    }

    /// List the ids of the orders that match
    ///
    /// Takes the filters of the search, and gives 50,000 at a time, for a change to many orders.
    #[oai(path = "/admin/order-ids", method = "get", operation_id = "listOrderIds")]
    async fn ids(
        &self,
        _admin: ShippingAdmin,
        sale_id: Query<Option<SaleId>>,
        status: Query<Option<OrderStatus>>,
        refund_status: Query<Option<RefundStatus>>,
        #[oai(validator(max_length = 255))] q: Query<Option<String>>,
        cursor: Query<Option<OrderId>>,
    ) -> Result<Json<OrderIds>> {
        let filter = self.filter(sale_id.0, status.0, refund_status.0, q.0);
        let items = filter.find(&self.orders.db, cursor.0, IDS_PER_PAGE as i64).await?;
        Ok(Json(OrderIds { next_cursor: items.get(IDS_PER_PAGE - 1).copied(), items }))
    }

    /// Sum up a sale
    ///
    /// What sold by variant, what was paid, lapsed and refunded, and how fast. It reads all of the
    /// sale's orders, so do not ask on a timer.
    #[oai(path = "/admin/sales/:id/summary", method = "get", operation_id = "getSaleSummary")]
    async fn summary(&self, _admin: SalesAdmin, id: Path<SaleId>) -> Result<Json<SaleSummary>> {
        Ok(Json(summary::of(&self.orders.db, id.0).await?))
    }

    /// Read any order, with its history and charges
    #[oai(path = "/admin/orders/:id", method = "get", operation_id = "getAnyOrder")]
    async fn read(&self, _admin: ShippingAdmin, id: Path<OrderId>) -> Result<Json<OrderInFull>> {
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
    /// An order that has shipped with no address can be given one.
    #[oai(path = "/admin/orders/:id/address", method = "put", operation_id = "changeOrderAddress")]
    async fn set_address(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        address: Body<Address>,
    ) -> Result<Json<Order>> {
        let (order, giver) =
            (self.orders.order(id.0).await?, Giver { actor: admin.actor.clone(), is_buyer: false });
        Ok(Json(self.orders.set_address(&order, address.0, giver).await?))
    }

    /// Ship a paid order
    ///
    /// On a shipped order it corrects the fields that are given; an empty string removes one. Any
    /// other status is 409 `wrong_status`, as is an order that is disputed or was paid in a provider's
    /// test mode, unless `confirmed` is true.
    #[oai(path = "/admin/orders/:id/ship", method = "post", operation_id = "shipOrder")]
    async fn ship(
        &self,
        admin: ShippingAdmin,
        id: Path<OrderId>,
        shipment: Body<NewShipment>,
    ) -> Result<Json<Order>> {
        let NewShipment { carrier, tracking_number, confirmed } = shipment.0;
        Ok(Json(
            self.orders
                .ship(id.0, Shipment { carrier, tracking_number }, confirmed, &admin.actor)
                .await?,
        ))
    }

    /// Undo a shipment
    ///
    /// The order is `paid` again, with no carrier or tracking number. The buyer is not told. 409
    /// `wrong_status` once it has been received.
    #[oai(path = "/admin/orders/:id/shipment", method = "delete", operation_id = "undoShipment")]
    async fn undo_shipment(&self, admin: ShippingAdmin, id: Path<OrderId>) -> Result<Json<Order>> {
        Ok(Json(self.orders.undo_shipment(id.0, &admin.actor).await?))
    }

    /// Cancel an unpaid order
    ///
    /// Its units go back on sale and its buyer is told. It does not count as one of their two lapses.
    /// A repeat gets the same answer; any other status is 409 `wrong_status`.
    #[oai(path = "/admin/orders/:id/cancel", method = "post", operation_id = "cancelAnyOrder")]
    async fn cancel(&self, admin: OrdersAdmin, id: Path<OrderId>) -> Result<Json<Order>> {
        let cause = Cause { by_shop: true, ..Cause::by(&admin.actor) };
        Ok(Json(
            self.orders
                .advance(self.orders.order(id.0).await?, OrderStatus::Cancelled, cause)
                .await?,
        ))
    }

    /// Give an unpaid order more time
    ///
    /// Its buyer is told. 409 `wrong_status` once its time has run out.
    #[oai(path = "/admin/orders/:id/extend", method = "post", operation_id = "extendOrder")]
    async fn extend(
        &self,
        admin: OrdersAdmin,
        id: Path<OrderId>,
        extension: Body<Extension>,
    ) -> Result<Json<Order>> {
        Ok(Json(self.orders.extend(id.0, extension.0.pay_by, &admin.actor).await?))
    }

    /// Leave a note on an order
    ///
    /// It is in the history that staff see. Its text is erased with the buyer's account.
    #[oai(path = "/admin/orders/:id/notes", method = "post", operation_id = "addOrderNote")]
    async fn add_note(
        &self,
        admin: ShippingAdmin,
        id: Path<OrderId>,
        note: Body<NewNote>,
    ) -> Result<NoContent> {
        self.orders.add_note(id.0, &note.0.text, &admin.actor).await?;
        Ok(NoContent::Done)
    }
}

impl Api {
    fn filter(
        &self,
        sale: Option<SaleId>,
        status: Option<OrderStatus>,
        refund_status: Option<RefundStatus>,
        text: Option<String>,
    ) -> Filter {
        Filter { sale, status, refund_status, text, country: self.shop.identity().country }
    }
}
