use poem_openapi::payload::Json;
use poem_openapi::{Object, OpenApi};

use super::batches::{BatchOutcome, Selection};
use super::{Order, Orders};
use crate::access::{OrdersAdmin, ShippingAdmin};
use crate::engine::ledger::Cause;
use crate::web::{Body, Result, Tag};

#[derive(Object)]
struct BatchShipment {
    #[oai(flatten)]
    selection: Selection,
    #[oai(validator(max_length = 100))]
    carrier: Option<String>,
}

#[derive(Object)]
struct PackingSlips {
    items: Vec<Order>,
    #[oai(flatten)]
    outcome: BatchOutcome,
}

pub struct Api {
    pub orders: Orders,
}

#[OpenApi(tag = "Tag::Administering")]
impl Api {
    /// Ship many orders
    ///
    /// It leaves out those that are not `paid`, have no address, are disputed or were paid in test
    /// mode. To give tracking numbers, import a file of shipments.
    #[oai(path = "/admin/order-batches/ship", method = "post", operation_id = "shipOrders")]
    async fn ship(
        &self,
        admin: ShippingAdmin,
        batch: Body<BatchShipment>,
    ) -> Result<Json<BatchOutcome>> {
        Ok(Json(
            self.orders.ship_selected(&batch.0.selection, batch.0.carrier, &admin.actor).await?,
        ))
    }

    /// Cancel many unpaid orders
    #[oai(path = "/admin/order-batches/cancel", method = "post", operation_id = "cancelOrders")]
    async fn cancel(
        &self,
        admin: OrdersAdmin,
        selection: Body<Selection>,
    ) -> Result<Json<BatchOutcome>> {
        let cause = Cause { by_shop: true, ..Cause::by(&admin.actor) };
        Ok(Json(self.orders.cancel_selected(&selection.0, cause).await?))
    }

    /// Read orders for packing slips
    ///
    /// It gives those that are `paid` or `shipped`, and leaves out the same others as shipping does.
    #[oai(
        path = "/admin/order-batches/packing-slips",
        method = "post",
        operation_id = "exportPackingSlips"
    )]
    async fn packing_slips(
        &self,
        _admin: ShippingAdmin,
        selection: Body<Selection>,
    ) -> Result<Json<PackingSlips>> {
        let mut outcome = BatchOutcome::default();
        let items = outcome.sort(self.orders.selected(&selection.0).await?, Order::why_not_packed);
        Ok(Json(PackingSlips { items, outcome }))
    }
}
