//! Random sequences of all that can happen to a sale's orders, against a model that keeps only a
//! list of them and counts everything else from it.

use std::collections::BTreeSet;

use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::fake_stripe::FakeStripe;
use super::{Order, address_in, free_units};
use crate::harness::{Caller, Sale};

const SEEDS: u64 = 6;
const STEPS: usize = 160;
const LIMIT: i64 = 3;
/// The last of these is never served.
const COUNTRIES: [&str; 4] = ["US", "DE", "CN", "GB"];

/// The fee of each served country.
type Fees = [i64; 3];

fn shipping_rates(fees: Fees) -> Value {
    COUNTRIES.iter().zip(fees).map(|(code, fee)| json!({"countries": [code], "fee": fee})).collect()
}

struct Modelled {
    real: Order,
    quantity: i64,
    status: &'static str,
    holds: bool,
    /// The sale's at the win.
    fees: Fees,
    /// It has none until it has an address.
    fee: Option<i64>,
    /// Bank debits that have been started and have yet to clear, each with the fee that it includes.
    debits: Vec<(String, Option<i64>)>,
    paid_by_stripe: bool,
}

struct Run<'a> {
    stripe: &'a FakeStripe,
    sale: Sale,
    buyers: Vec<Caller>,
    random: Rng,
    stock: i64,
    price: i64,
    fees: Fees,
    orders: Vec<Modelled>,
    refunds: usize,
}

impl Run<'_> {
    fn free(&self) -> i64 {
        self.stock
            - self
                .orders
                .iter()
                .filter(|order| order.holds)
                .map(|order| order.quantity)
                .sum::<i64>()
    }

    fn of(&self, buyer: &Caller) -> impl Iterator<Item = &Modelled> {
        self.orders.iter().filter(|order| order.real.buyer.id == buyer.id)
    }

    fn has_room(&self, buyer: &Caller, quantity: i64) -> bool {
        let held: i64 =
            self.of(buyer).filter(|order| order.holds).map(|order| order.quantity).sum();
        quantity <= self.free() && held + quantity <= LIMIT
    }

    fn total(&self, order: &Modelled) -> i64 {
        self.price * order.quantity + order.fee.unwrap_or(order.fees.into_iter().min().unwrap())
    }

    fn revenue(&self) -> i64 {
        let kept = self.orders.iter().filter(|order| matches!(order.status, "paid" | "shipped"));
        kept.map(|order| self.total(order)).sum()
    }

    /// Whether a charge that includes `fee` pays the order.
    fn charge(&mut self, index: usize, fee: Option<i64>) -> bool {
        let order = &self.orders[index];
        let open = order.status == "unpaid"
            || order.status == "expired" && self.has_room(&order.real.buyer, order.quantity);
        let pays = open && fee.is_some() && fee == order.fee;
        if pays {
            (self.orders[index].status, self.orders[index].holds) = ("paid", true);
        }
        pays
    }

    async fn buy(&mut self) -> bool {
        let (buyer, quantity) = (self.random.choice(&self.buyers).unwrap(), self.random.i64(1..=2));
        let lapses =
            self.of(buyer).filter(|order| matches!(order.status, "expired" | "cancelled")).count();
        if lapses >= 2 || !self.has_room(buyer, quantity) {
            let outcome = buyer.attempt(&self.sale, json!({"quantity": quantity})).await;
            assert!(outcome.map_or_else(
                |refusal| refusal.status == 409,
                |purchase| purchase["status"] == "lost"
            ));
            return false;
        }
        let real = Order::win_as(&self.stripe.shop, &self.sale, buyer, quantity).await;
        self.orders.push(Modelled {
            real,
            quantity,
            status: "unpaid",
            holds: true,
            fees: self.fees,
            fee: None,
            debits: vec![],
            paid_by_stripe: false,
        });
        self.readdress(self.orders.len() - 1).await;
        true
    }

    async fn readdress(&mut self, index: usize) -> u16 {
        let (order, country) = (&mut self.orders[index], self.random.usize(..COUNTRIES.len()));
        let expected = match (order.status, order.fees.get(country).copied()) {
            ("unpaid" | "paid", None) => 400,
            ("unpaid", fee) => {
                order.fee = fee;
                order.status = if (self.price, fee) == (0, Some(0)) { "paid" } else { "unpaid" };
                200
            }
            ("paid", fee) if fee <= order.fee => 200,
            _ => 409,
        };
        order.real.send_to(address_in(COUNTRIES[country])).await.expect(expected);
        expected
    }

    async fn change_rates(&mut self) {
        self.random.shuffle(&mut self.fees);
        let changes = json!({"shipping_rates": shipping_rates(self.fees)});
        self.stripe.shop.admin.patch(&self.sale.admin_path(""), changes).await.expect(200);
    }

    async fn adjust_stock(&mut self) -> bool {
        let delta = self.random.choice([-2, -1, 1, 2]).unwrap();
        let admin =
            self.stripe.shop.admin.with_header("Idempotency-Key", &self.random.u64(..).to_string());
        let answer =
            admin.post(&self.sale.admin_path("/stock-adjustments"), json!({"delta": delta})).await;
        let allowed = self.free() + delta >= 0;
        assert_eq!(answer.status, if allowed { 200 } else { 409 }, "{}", answer.text);
        self.stock += if allowed { delta } else { 0 };
        allowed
    }

    /// Does `action` to an order, and says whether the model lets it take effect.
    async fn act(&mut self, action: &str, index: usize) -> bool {
        let (order, stripe) = (&mut self.orders[index], self.stripe);
        let (real, status, fee) = (order.real.clone(), order.status, order.fee);
        let (allowed, answer) = match action {
            "record" => (
                self.charge(index, fee),
                real.record_payment(&self.random.u64(..).to_string()).await,
            ),
            "move" => return self.readdress(index).await == 200,
            "debit" if status == "unpaid" && fee.is_some() => {
                order.debits.push((stripe.start_debit(&real).await, fee));
                return true;
            }
            "clear" if !order.debits.is_empty() => {
                let (session, fee) = order.debits.remove(0);
                stripe.clear_debit(&session).await;
                let pays = self.charge(index, fee);
                self.orders[index].paid_by_stripe |= pays;
                self.refunds += usize::from(!pays);
                return pays;
            }
            "expire" if status == "unpaid" => {
                real.expire(&stripe.shop).await;
                (order.status, order.holds) = ("expired", false);
                return true;
            }
            "cancel" => {
                if status == "unpaid" {
                    (order.status, order.holds) = ("cancelled", false);
                }
                (order.status == "cancelled", real.by_buyer("cancel", Value::Null).await)
            }
            "ship" => {
                order.status = if status == "paid" { "shipped" } else { status };
                (order.status == "shipped", real.by_admin("ship", json!({})).await)
            }
            "refund" => {
                let restock = self.random.u8(..4) > 0;
                if matches!(status, "paid" | "shipped") {
                    (order.status, order.holds) = ("refunded", !restock);
                    self.refunds += usize::from(order.paid_by_stripe);
                }
                let allowed = order.status == "refunded" && !(restock && order.holds);
                (allowed, real.by_admin("refund", json!({"restock": restock})).await)
            }
            _ => return false,
        };
        assert_eq!(
            answer.status,
            if allowed { 200 } else { 409 },
            "{action} when {status}: {}",
            answer.text
        );
        allowed
    }

    /// Takes one step, and names what happened.
    async fn step(&mut self) -> String {
        let actions = [
            "buy", "buy", "buy", "stock", "record", "debit", "debit", "clear", "expire", "expire",
            "cancel", "ship", "refund", "move", "move", "move", "rates",
        ];
        let action = self.random.choice(actions).unwrap();
        if action == "stock" {
            return format!("stock {}", self.adjust_stock().await);
        }
        if action == "rates" {
            self.change_rates().await;
            return action.to_owned();
        }
        let clearing =
            self.orders.iter().position(|order| action == "clear" && !order.debits.is_empty());
        let recent = self.orders.len().saturating_sub(3)..self.orders.len();
        let Some(index) = clearing.or(self.random.choice(recent)).filter(|_| action != "buy")
        else {
            return format!("buy {}", self.buy().await);
        };
        let before = self.orders[index].status;
        let happened = format!("{action} {before} {}", self.act(action, index).await);
        let (order, real) = (&self.orders[index], self.orders[index].real.read().await);
        let expected = json!([order.status, self.total(order)]);
        assert_eq!(json!([real["status"], real["total"]]), expected, "{happened}");
        happened
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn random_sequences_agree_with_the_model_and_pass_the_audit() {
    let stripe = &FakeStripe::start().await;
    let shop = &stripe.shop;
    let runs = join_all((0..SEEDS).map(async |seed| {
        let (price, fees) = (if seed % 3 == 0 { 0 } else { 999 }, [0, 500, 900]);
        let terms = json!({
            "price": price, "total_stock": 5, "per_buyer_limit": LIMIT, "shipping_rates": shipping_rates(fees),
        });
        let sale = shop.sale(terms).await;
        let (buyers, random) = (shop.buyers(5).await, Rng::with_seed(seed));
        let mut run =
            Run { stripe, sale, buyers, random, stock: 5, price, fees, orders: Vec::new(), refunds: 0 };
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            steps.push(run.step().await);
            assert_eq!(free_units(shop, &run.sale).await, run.free(), "seed {seed}: {steps:?}");
        }
        let revenue = format!("select revenue from sales where id = '{}'", run.sale.id);
        assert_eq!(shop.count(&revenue).await, run.revenue(), "seed {seed}: {steps:?}");
        (run.refunds, steps)
    }))
    .await;

    stripe.refunds_are_done().await;
    assert_eq!(
        stripe.refunds().await.len(),
        runs.iter().map(|(refunds, _)| refunds).sum::<usize>()
    );
    shop.assert_clean_audit().await;
    let seen: BTreeSet<_> = runs.iter().flat_map(|(_, steps)| steps).map(String::as_str).collect();
    for hard_case in [
        "clear expired true",
        "clear expired false",
        "clear cancelled false",
        "clear unpaid false",
        "move paid true",
        "move paid false",
        "record expired true",
        "record expired false",
        "refund paid true",
        "stock false",
    ] {
        assert!(seen.contains(hard_case), "the seeds never reach {hard_case}: {seen:?}");
    }
}
