//! A sale's terms, as they are stored: each field is the column of `sales` with the same name.
//!
//! To add an option, add its column, a field here with its default, and its input in
//! `catalog/sales/input.rs`. Storing, caching and showing it then follow.

use std::time::Duration;

use itertools::Itertools;
use poem_openapi::{Enum, Object};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::types::wire::stored_enum;
use crate::types::{Country, Currency, ProductId, SaleId, Timestamp};

stored_enum! {
    "sale_mode",
    /// How units are given out. `first_come` goes by order of arrival. `draw` shuffles all who enter
    /// between `starts_at` and `draw_at`. `fair_start` shuffles all who are in the lobby at
    /// `starts_at`, and sells as `first_come` does once nobody waits.
    pub enum Mode { FirstCome, Draw, FairStart }
}

stored_enum! {
    "challenge_policy",
    /// When a pass needs the answer to a challenge. `when_suspicious` asks only an address that
    /// sends unusually many buyers or requests.
    pub enum ChallengePolicy { Always, WhenSuspicious, Never }
}

#[derive(Clone, Debug, Object, Serialize, Deserialize)]
#[oai(skip_serializing_if_is_none)]
pub struct Terms {
    pub price: i64,
    /// For each order, to any country. It does not apply if there are `shipping_rates`.
    pub shipping_fee: i64,
    /// If present, the sale ships to these countries only.
    pub shipping_rates: Option<Vec<ShippingRate>>,
    pub requires_shipping: bool,
    /// Units, over all of a buyer's orders in the sale.
    pub per_buyer_limit: i32,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    pub published: bool,
    pub paused: bool,
    pub payment_window_seconds: i32,
    /// Time to pay for an order won from the line.
    pub offer_window_seconds: i32,
    pub challenge_policy: ChallengePolicy,
    pub min_level: i32,
    pub require_verified: bool,
    /// The merchant's own checkout, where this sale's orders are paid.
    pub checkout_url: Option<String>,
    pub mode: Mode,
    /// When entries close. In a fair start it is `starts_at`.
    pub draw_at: Option<Timestamp>,
    pub waiting_list: bool,
    /// In a fair start: how long before `starts_at` passes and buys are taken.
    pub lobby_seconds: i32,
    /// Only buyers who have given an invitation code may take part, until `open_to_all_at`.
    pub invitation_only: bool,
    /// From then on neither an invitation nor `min_level` is asked for.
    pub open_to_all_at: Option<Timestamp>,
    /// It is left out of lists. Its page and its orders stay.
    pub archived: bool,
}

/// What it costs to ship one order to any of these countries.
#[derive(Clone, Debug, PartialEq, Object, Serialize, Deserialize)]
pub struct ShippingRate {
    /// ISO 3166-1 alpha-2 codes, such as US. A country may be in one rate only.
    #[oai(validator(min_items = 1, max_items = 250))]
    pub countries: Vec<Country>,
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    pub fee: i64,
}

/// The terms that a sale's status follows from.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Schedule {
    pub published: bool,
    pub paused: bool,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Enum, Serialize, Deserialize)]
#[oai(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum SaleStatus {
    Draft,
    Upcoming,
    Live,
    Paused,
    Ended,
}

impl Mode {
    /// Whether entries are ranked by a seed.
    pub fn is_drawn(self) -> bool {
        self != Self::FirstCome
    }
}

impl Schedule {
    /// `gate/admit.lua` and the storefront each have a copy of this rule. All three are tested on
    /// `tests/cases/sale_status.json`.
    pub fn status_at(self, now: Timestamp) -> SaleStatus {
        if !self.published {
            SaleStatus::Draft
        } else if now >= self.ends_at {
            SaleStatus::Ended
        } else if self.paused {
            SaleStatus::Paused
        } else if now < self.starts_at {
            SaleStatus::Upcoming
        } else {
            SaleStatus::Live
        }
    }
}

impl Terms {
    /// A draft, with every option at its default.
    pub fn new(price: i64, starts_at: Timestamp, ends_at: Timestamp) -> Self {
        Self {
            price,
            shipping_fee: 0,
            shipping_rates: None,
            requires_shipping: true,
            per_buyer_limit: 1,
            starts_at,
            ends_at,
            published: false,
            paused: false,
            payment_window_seconds: 900,
            offer_window_seconds: 21_600,
            challenge_policy: ChallengePolicy::Always,
            min_level: 0,
            require_verified: false,
            checkout_url: None,
            mode: Mode::FirstCome,
            draw_at: None,
            waiting_list: false,
            lobby_seconds: 600,
            invitation_only: false,
            open_to_all_at: None,
            archived: false,
        }
    }

    pub fn status_at(&self, now: Timestamp) -> SaleStatus {
        self.schedule().status_at(now)
    }

    /// When buyers may first take part: at the start, or when the lobby of a fair start opens.
    pub fn opens_at(&self) -> Timestamp {
        match self.mode {
            Mode::FairStart => self.starts_at - Duration::from_secs(self.lobby_seconds as u64),
            Mode::FirstCome | Mode::Draw => self.starts_at,
        }
    }

    /// The status by which passes and buys are judged, for which an open lobby is live.
    pub fn buying_status_at(&self, now: Timestamp) -> SaleStatus {
        Schedule { starts_at: self.opens_at(), ..self.schedule() }.status_at(now)
    }

    fn schedule(&self) -> Schedule {
        let Self { published, paused, starts_at, ends_at, .. } = *self;
        Schedule { published, paused, starts_at, ends_at }
    }

    /// Every fee that an order could have. There is at least one.
    pub fn shipping_fees(&self) -> impl Iterator<Item = i64> {
        let flat = self.shipping_rates.is_none().then_some(self.shipping_fee);
        self.shipping_rates.iter().flatten().map(|rate| rate.fee).chain(flat)
    }

    /// The names of the columns, and their values as one JSON object.
    fn columns(&self) -> (String, Value) {
        let values = serde_json::json!(self);
        (values.as_object().into_iter().flat_map(|fields| fields.keys()).join(", "), values)
    }

    /// A new sale gets the seed for a draw, whether or not it will be one.
    pub(super) async fn insert(
        &self,
        tx: &mut PgConnection,
        sale: SaleId,
        product: ProductId,
        currency: &Currency,
    ) -> sqlx::Result<()> {
        let (columns, values) = self.columns();
        let statement = format!(
            "insert into sales (id, product_id, currency, draw_seed, widest_limit, {columns})
             select $2, $3, $4, $5, per_buyer_limit, {columns} from jsonb_populate_record(null::sales, $1)"
        );
        let query = sqlx::query(AssertSqlSafe(statement)).bind(values).bind(sale).bind(product);
        query.bind(currency).bind(new_seed()).execute(tx).await.map(drop)
    }

    pub(super) async fn update(
        &self,
        tx: &mut PgConnection,
        sale: SaleId,
        widest_limit: i32,
    ) -> sqlx::Result<()> {
        let (columns, values) = self.columns();
        let statement = format!(
            "update sales set widest_limit = $3,
                 ({columns}) = (select {columns} from jsonb_populate_record(null::sales, $1))
             where id = $2"
        );
        let query = sqlx::query(AssertSqlSafe(statement)).bind(values).bind(sale);
        query.bind(widest_limit).execute(tx).await.map(drop)
    }
}

pub(super) fn new_seed() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}
