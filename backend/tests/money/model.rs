//! Random sequences of all that can happen to a sale's orders, against a model that keeps only a
//! list of them and counts everything else from it.

use std::collections::BTreeSet;

use fastrand::Rng;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::fake_stripe::FakeStripe;
use super::{Order, free_units};
use crate::harness::{Caller, Sale};

const SEEDS: u64 = 6;
const STEPS: usize = 120;
const LIMIT: i64 = 3;

struct Modelled {
    real: Order,
    quantity: i64,
    status: &'static str,
    holds: bool,
    /// Bank debits that have been started and have yet to clear.
    debits: Vec<String>,
    paid_by_stripe: bool,
}

struct Run<'a> {
    stripe: &'a FakeStripe,
    sale: Sale,
    buyers: Vec<Caller>,
    random: Rng,
    stock: i64,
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

    /// Whether a charge pays the order.
    fn charge(&mut self, index: usize) -> bool {
        let order = &self.orders[index];
        let pays = order.status == "unpaid"
            || order.status == "expired" && self.has_room(&order.real.buyer, order.quantity);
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
            debits: vec![],
            paid_by_stripe: false,
        });
        true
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
        let (real, status) = (order.real.clone(), order.status);
        let (allowed, answer) = match action {
            "record" => {
                (self.charge(index), real.record_payment(&self.random.u64(..).to_string()).await)
            }
            "debit" if status == "unpaid" => {
                order.debits.push(stripe.start_debit(&real).await);
                return true;
            }
            "clear" if !order.debits.is_empty() => {
                stripe.clear_debit(&order.debits.remove(0)).await;
                let pays = self.charge(index);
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
            "cancel", "ship", "refund",
        ];
        let action = self.random.choice(actions).unwrap();
        if action == "stock" {
            return format!("stock {}", self.adjust_stock().await);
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
        assert_eq!(
            self.orders[index].real.read().await["status"],
            self.orders[index].status,
            "{happened}"
        );
        happened
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn random_sequences_agree_with_the_model_and_pass_the_audit() {
    let stripe = &FakeStripe::start().await;
    let shop = &stripe.shop;
    let runs = join_all((0..SEEDS).map(async |seed| {
        let sale = shop
            .sale(json!({"total_stock": 5, "per_buyer_limit": LIMIT, "requires_shipping": false}))
            .await;
        let (buyers, random) = (shop.buyers(5).await, Rng::with_seed(seed));
        let mut run =
            Run { stripe, sale, buyers, random, stock: 5, orders: Vec::new(), refunds: 0 };
        let mut steps = Vec::new();
        for _ in 0..STEPS {
            steps.push(run.step().await);
            assert_eq!(free_units(shop, &run.sale).await, run.free(), "seed {seed}: {steps:?}");
        }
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
        "record expired true",
        "record expired false",
        "refund paid true",
        "stock false",
    ] {
        assert!(seen.contains(hard_case), "the seeds never reach {hard_case}: {seen:?}");
    }
}
