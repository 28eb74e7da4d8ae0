//! A file of shipments: an order and its tracking number in each row.

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::{Enum, Object};
use sqlx::PgConnection;

use super::codes::{code, damaged};
use super::faults::Faults;
use super::progress::Reporter;
use super::table::{Column, Layout, Row, Table, Value};
use crate::engine::ledger::OrderStatus;
use crate::infra::Transaction;
use crate::orders::{self, MAX_SHIPPED_AT_ONCE, Order, OrderNumber, Orders, Shipment};
use crate::types::{OrderId, typed};
use crate::web::{FieldCode, FieldError, Reason, Result};

pub const LAYOUT: Layout = Layout {
    columns: &[
        Column {
            name: "order_number", aliases: "订单号 订单编号 orderno ordernr order 订单"
        },
        Column {
            name: "carrier",
            aliases: "快递公司 物流公司 承运商 快递 courier shippingcarrier shippingcompany",
        },
        Column {
            name: "tracking_number",
            aliases: "快递单号 物流单号 运单号 运单编号 trackingno trackingnr trackingcode trackingid tracking",
        },
        Column { name: "order_id", aliases: "订单id" },
    ],
    required: &[&["order_number", "order_id"], &["tracking_number"]],
};

/// A spreadsheet keeps this many digits of a number, and makes the rest zeros.
const EXACT_DIGITS: usize = 15;
const MAX_SHOWN_PER_OUTCOME: u32 = 20;

#[derive(Default, Object)]
pub struct ShipmentImport {
    /// False for a preview.
    applied: bool,
    /// `shipped` and `corrected` together.
    count: u32,
    shipped: u32,
    /// They had shipped, and get another carrier or tracking number.
    corrected: u32,
    unchanged: u32,
    /// Rows with no tracking number, which are passed over.
    blank: u32,
    /// Orders that are disputed or were paid in a provider's test mode. Ship those one by one.
    left_out: u32,
    /// The first 20 rows of each outcome.
    rows: Vec<ImportedShipment>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
struct ImportedShipment {
    row: u32,
    outcome: ShipmentOutcome,
    /// Why it is left out.
    reason: Option<Reason>,
    order_id: OrderId,
    number: OrderNumber,
    recipient: Option<String>,
    carrier: Option<String>,
    tracking_number: Option<String>,
}

#[derive(Clone, Copy, Enum)]
#[oai(rename_all = "snake_case")]
enum ShipmentOutcome {
    Shipped,
    Corrected,
    Unchanged,
    LeftOut,
}

struct Line<'a> {
    row: &'a Row,
    id: Option<OrderId>,
    number: Option<OrderNumber>,
    shipment: Shipment,
}

impl<'a> Line<'a> {
    /// `None` if the row has no tracking number. Either column may have the order's id or its number.
    fn read(row: &'a Row) -> Result<Option<Self>, FieldError> {
        let Some(tracking_number) = row.read("tracking_number", code)? else { return Ok(None) };
        let carrier =
            row.read("carrier", |cell| code(cell).map(|_| cell.text().unwrap_or_default()))?;
        let mut line = Self {
            row,
            id: None,
            number: None,
            shipment: Shipment { carrier, tracking_number: Some(tracking_number) },
        };
        for column in ["order_id", "order_number"] {
            let Some(text) = row.read(column, code)? else { continue };
            match (typed::fold(&text).parse(), text.parse()) {
                (Ok(id), _) => line.id = Some(id),
                (_, Ok(number)) => line.number = Some(number),
                _ => {
                    return Err(row.fault(
                        column,
                        FieldCode::UnknownOrder,
                        format!("is not an order's number or id: {text}"),
                    ));
                }
            }
        }
        if line.id.is_none() && line.number.is_none() {
            return Err(line.fault(FieldCode::Required, "is required"));
        }
        Ok(Some(line))
    }

    fn fault(&self, code: FieldCode, detail: &str) -> FieldError {
        let column =
            if *self.row.get("order_id") == Value::Empty { "order_number" } else { "order_id" };
        self.row.fault(column, code, detail)
    }

    /// What it would do to its order, and the shipment that the order would then have.
    fn judge(&self, order: &Order) -> Result<(ShipmentOutcome, Shipment), FieldError> {
        if self.number.is_some_and(|number| number != order.number) {
            return Err(self.row.fault(
                "order_number",
                FieldCode::Conflicting,
                "is not the number of the order with this id",
            ));
        }
        let new = Shipment {
            carrier: self.shipment.carrier.clone().or(order.carrier.clone()),
            ..self.shipment.clone()
        };
        let outcome = match order.status {
            OrderStatus::Paid if order.caution().is_some() => ShipmentOutcome::LeftOut,
            OrderStatus::Paid => ShipmentOutcome::Shipped,
            _ if new == order.shipment() => ShipmentOutcome::Unchanged,
            OrderStatus::Shipped => ShipmentOutcome::Corrected,
            OrderStatus::Unpaid => {
                return Err(
                    self.fault(FieldCode::OrderNotPaid, "is of an order that has not been paid")
                );
            }
            status => {
                return Err(
                    self.fault(FieldCode::OrderClosed, &format!("is of an order that is {status}"))
                );
            }
        };
        Ok((outcome, new))
    }
}

/// CSV that was saved from such cells has them in full, with zeros in place of the lost digits.
fn check_for_zeros(lines: &[Line], faults: &mut Faults) {
    let tails = lines.iter().filter_map(|line| {
        let number = line
            .shipment
            .tracking_number
            .as_deref()
            .filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
        Some((line.row, number, number.get(EXACT_DIGITS..).filter(|tail| !tail.is_empty())?))
    });
    // Real numbers end in this many zeros together once in a hundred million files.
    if tails.clone().all(|(.., tail)| tail.bytes().all(|byte| byte == b'0'))
        && tails.clone().map(|(.., tail)| tail.len()).sum::<usize>() >= 8
    {
        tails.for_each(|(row, number, _)| faults.add(row.at("tracking_number", damaged(number))));
    }
}

/// Each line with its order, unless that is unknown.
async fn with_orders<'a>(
    tx: &mut PgConnection,
    lines: &'a [Line<'a>],
    is_preview: bool,
) -> sqlx::Result<Vec<(&'a Line<'a>, Option<Order>)>> {
    let numbers =
        lines.iter().filter(|line| line.id.is_none()).filter_map(|line| line.number).collect_vec();
    let by_number = orders::ids_of_numbers(tx, &numbers).await?;
    let id_of = |line: &Line| line.id.or_else(|| by_number.get(&line.number?).copied());
    let orders =
        orders::read_to_ship(tx, &lines.iter().filter_map(id_of).collect_vec(), is_preview).await?;
    let orders: HashMap<_, _> = orders.into_iter().map(|order| (order.id, order)).collect();
    Ok(lines
        .iter()
        .map(|line| (line, id_of(line).and_then(|id| orders.get(&id).cloned())))
        .collect())
}

pub async fn import(
    orders: &Orders,
    table: &Table,
    is_preview: bool,
    actor: &str,
    progress: Reporter<'_>,
) -> Result<ShipmentImport> {
    let mut faults = Faults::default();
    let read = || table.rows.iter().filter_map(|row| faults.note(Line::read(row))?).collect_vec();
    let lines = tokio::task::block_in_place(read);
    check_for_zeros(&lines, &mut faults);
    let mut report = ShipmentImport {
        applied: !is_preview,
        blank: (table.rows.len() - lines.len()) as u32,
        ..Default::default()
    };

    let (mut tx, mut seen) = (Transaction::begin(&orders.db).await?, HashMap::new());
    for (step, chunk) in lines.chunks(MAX_SHIPPED_AT_ONCE).enumerate() {
        progress.report(step * MAX_SHIPPED_AT_ONCE, lines.len());
        let is_applying = !is_preview && faults.is_empty();
        let (found, mut changes) = (with_orders(&mut tx, chunk, !is_applying).await?, Vec::new());
        for (line, order) in &found {
            let Some(order) =
                faults.note(order.as_ref().ok_or_else(|| {
                    line.fault(FieldCode::UnknownOrder, "is no order of this shop")
                }))
            else {
                continue;
            };
            match seen.insert(order.id, *line) {
                Some(earlier) if earlier.shipment == line.shipment => {}
                Some(earlier) => faults.add(line.fault(
                    FieldCode::Conflicting,
                    &format!("has another shipment in row {}", earlier.row.number),
                )),
                None => {
                    let Some((outcome, shipment)) = faults.note(line.judge(order)) else {
                        continue;
                    };
                    report.add(line.row.number, outcome, order, &shipment);
                    changes.extend(
                        matches!(outcome, ShipmentOutcome::Shipped | ShipmentOutcome::Corrected)
                            .then_some((order, shipment)),
                    );
                }
            }
        }
        if is_applying && faults.is_empty() {
            orders.apply_shipments(&mut tx, &changes, actor).await?;
        }
    }
    faults.check()?;
    tx.commit().await?;
    Ok(ShipmentImport { count: report.shipped + report.corrected, ..report })
}

impl ShipmentImport {
    fn add(&mut self, row: u32, outcome: ShipmentOutcome, order: &Order, shipment: &Shipment) {
        let (count, reason) = match outcome {
            ShipmentOutcome::Shipped => (&mut self.shipped, None),
            ShipmentOutcome::Corrected => (&mut self.corrected, None),
            ShipmentOutcome::Unchanged => (&mut self.unchanged, None),
            ShipmentOutcome::LeftOut => (&mut self.left_out, order.caution()),
        };
        *count += 1;
        if *count <= MAX_SHOWN_PER_OUTCOME {
            let (Shipment { carrier, tracking_number }, recipient) =
                (shipment.clone(), order.address.as_ref().map(|to| to.name.clone()));
            self.rows.push(ImportedShipment {
                row,
                outcome,
                reason,
                order_id: order.id,
                number: order.number,
                recipient,
                carrier,
                tracking_number,
            });
        }
    }
}
