//! What a merchant may send for a sale, and what may no longer change once it runs.

use itertools::Itertools;
use poem_openapi::Object;
use poem_openapi::types::{MaybeUndefined, ToJSON};

use super::Sale;
use crate::engine::ledger::{ChallengePolicy, Mode, NewVariant, ShippingRate, Terms};
use crate::types::{Country, ProductId, Timestamp};
use crate::web::{FieldCode, Problem, Reason, Result, parse_http_url};

/// Of one variant; a hundred of them still fit the sale's 32-bit total.
pub const MAX_STOCK: i32 = 10_000_000;

#[derive(Object)]
pub struct NewSale {
    pub product_id: ProductId,
    /// In minor units of the product's currency.
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    pub price: i64,
    pub starts_at: Timestamp,
    pub ends_at: Timestamp,
    #[oai(flatten)]
    pub options: SaleOptions,
}

/// Only the fields that are given change.
#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct SaleChanges {
    /// Orders keep the price that they were made at.
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    pub price: Option<i64>,
    /// Fixed once the sale has started. While the lobby of a fair start is open, it can only be put
    /// off, and the lobby then stays open.
    pub starts_at: Option<Timestamp>,
    /// Fixed once the sale has ended.
    pub ends_at: Option<Timestamp>,
    /// Takes a draft or an ended sale out of the lists, or puts it back.
    pub archived: Option<bool>,
    #[oai(flatten)]
    pub options: SaleOptions,
}

impl SaleChanges {
    /// `to_json` leaves out a null, which here says that something was removed.
    pub fn for_history(&self) -> serde_json::Value {
        let (mut record, options) = (self.to_json().unwrap_or_default(), &self.options);
        for (name, is_removed) in [
            ("shipping_rates", options.shipping_rates.is_null()),
            ("checkout_url", options.checkout_url.is_null()),
            ("open_to_all_at", options.open_to_all_at.is_null()),
        ] {
            if is_removed {
                record[name] = serde_json::Value::Null;
            }
        }
        record
    }
}

#[derive(Default, Object)]
#[oai(skip_serializing_if_is_none)]
pub struct SaleOptions {
    /// The stock of a plain sale. A new sale needs this or `variants`. Once it has started, use a
    /// stock adjustment.
    #[oai(validator(minimum(value = "0"), maximum(value = "10000000")))]
    pub total_stock: Option<i32>,
    /// An empty list, with `total_stock`, makes it a plain sale again.
    #[oai(validator(max_items = 100))]
    pub variants: Option<Vec<VariantInput>>,
    /// A sale is a draft until this is true, and cannot be one again once it has started.
    pub published: Option<bool>,
    /// Units, over all of a buyer's orders in the sale. Default 1.
    #[oai(validator(minimum(value = "1"), maximum(value = "1000")))]
    pub per_buyer_limit: Option<i32>,
    /// Default 900.
    #[oai(validator(minimum(value = "1"), maximum(value = "2592000")))]
    pub payment_window_seconds: Option<i32>,
    /// Time to pay for an order won from the line. Default 21600.
    #[oai(validator(minimum(value = "1"), maximum(value = "2592000")))]
    pub offer_window_seconds: Option<i32>,
    /// Default true. If false, the sale has no shipping fee and no rates, whatever is sent for them.
    pub requires_shipping: Option<bool>,
    /// Per order, to any country, if the sale has no `shipping_rates`. Default 0.
    #[oai(validator(minimum(value = "0"), maximum(value = "1000000000000")))]
    pub shipping_fee: Option<i64>,
    /// The only countries that the sale ships to, and the fee for each. Null or an empty list
    /// removes them. Orders keep the rates that they were won at.
    #[oai(validator(max_items = 250))]
    pub shipping_rates: MaybeUndefined<Vec<ShippingRate>>,
    pub challenge_policy: Option<ChallengePolicy>,
    /// The lowest account level that may take part. Default 0.
    #[oai(validator(minimum(value = "0")))]
    pub min_level: Option<i32>,
    /// Default false, but true for a draw or a fair start.
    pub require_verified: Option<bool>,
    /// Hands payment to the merchant's own checkout. Null or an empty string removes it.
    #[oai(validator(max_length = 2000))]
    pub checkout_url: MaybeUndefined<String>,
    pub mode: Option<Mode>,
    /// When a draw's entries close: after `starts_at` and before `ends_at`.
    pub draw_at: Option<Timestamp>,
    /// Default false, and always on in a draw or a fair start.
    pub waiting_list: Option<bool>,
    /// For a fair start: how long before `starts_at` its lobby opens. Default 600.
    #[oai(validator(minimum(value = "1"), maximum(value = "2592000")))]
    pub lobby_seconds: Option<i32>,
    /// Only buyers who have given an invitation code may take part. Default false.
    pub invitation_only: Option<bool>,
    /// From then on neither an invitation nor `min_level` is asked for. Null removes it.
    pub open_to_all_at: MaybeUndefined<Timestamp>,
}

#[derive(Object)]
#[oai(skip_serializing_if_is_none)]
pub struct VariantInput {
    #[oai(validator(min_length = 1, max_length = 100))]
    pub name: String,
    #[oai(validator(max_length = 100))]
    pub sku: Option<String>,
    #[oai(validator(minimum(value = "0"), maximum(value = "10000000")))]
    pub total_stock: i32,
}

impl NewSale {
    pub fn terms(&self) -> Result<Terms> {
        let mut terms = Terms::new(self.price, self.starts_at, self.ends_at);
        self.options.apply(&mut terms)?;
        check_times(&terms)?;
        Ok(terms)
    }

    pub(super) fn variants(&self) -> Result<Vec<NewVariant>> {
        self.options.new_variants()?.ok_or_else(stock_required)
    }
}

fn stock_required() -> Problem {
    Problem::invalid("/total_stock", FieldCode::Required, "is required, or else variants")
}

impl From<&VariantInput> for NewVariant {
    fn from(variant: &VariantInput) -> Self {
        Self {
            name: variant.name.clone(),
            sku: variant.sku.clone().filter(|sku| !sku.is_empty()),
            total_stock: variant.total_stock,
        }
    }
}

impl SaleChanges {
    /// `now` is the database's time, so that a node whose clock is wrong judges as the others do.
    pub(super) fn applied_to(&self, sale: &Sale, started: bool, now: Timestamp) -> Result<Terms> {
        let old = &sale.terms;
        let mut new = old.clone();
        set(&mut new.price, self.price);
        set(&mut new.starts_at, self.starts_at);
        set(&mut new.ends_at, self.ends_at);
        set(&mut new.archived, self.archived);
        self.options.apply(&mut new)?;

        let passed = |instant: Timestamp| old.published && instant <= now;

        let in_lobby = started
            && old.mode == Mode::FairStart
            && sale.drawn_at.is_none()
            && !passed(old.starts_at);
        let restocked = self.options.total_stock.is_some() || self.options.variants.is_some();
        let waiters = sale.variants.iter().any(|variant| variant.waiters > 0);
        let fixed = [
            (
                in_lobby
                    && (new.starts_at < old.starts_at || new.lobby_seconds != old.lobby_seconds),
                Reason::LobbyOpen,
            ),
            (started && !in_lobby && new.starts_at != old.starts_at, Reason::StartFixed),
            (started && new.mode != old.mode, Reason::ModeFixed),
            (started && !new.published, Reason::CannotUnpublish),
            (started && restocked, Reason::StockFixed),
            (passed(old.ends_at) && new.ends_at != old.ends_at, Reason::EndFixed),
            (
                (sale.drawn_at.is_some() || old.draw_at.is_some_and(passed))
                    && new.draw_at != old.draw_at,
                Reason::DrawFixed,
            ),
            (new.archived && new.published && now < new.ends_at, Reason::SaleNotOver),
            (waiters && !new.waiting_list, Reason::LineNotEmpty),
        ];
        if let Some((_, why)) = fixed.into_iter().find(|(broken, _)| *broken) {
            return Err(why.into());
        }
        if in_lobby {
            // Those who are in the lobby stay in it, and it stays open to others.
            let longer = new.starts_at.since(old.opens_at()).as_millis().div_ceil(1000);
            new.lobby_seconds = longer.try_into().unwrap_or(i32::MAX);
        }
        // A sale that was ended early may have times that a new one could not.
        if (new.starts_at, new.ends_at, new.draw_at, new.mode)
            != (old.starts_at, old.ends_at, old.draw_at, old.mode)
        {
            check_times(&new)?;
        }
        Ok(new)
    }
}

impl SaleOptions {
    fn apply(&self, terms: &mut Terms) -> Result<()> {
        if self.mode.is_some_and(Mode::is_drawn) && !terms.mode.is_drawn() {
            terms.require_verified = true;
        }
        set(&mut terms.published, self.published);
        set(&mut terms.per_buyer_limit, self.per_buyer_limit);
        set(&mut terms.payment_window_seconds, self.payment_window_seconds);
        set(&mut terms.offer_window_seconds, self.offer_window_seconds);
        self.apply_shipping(terms)?;
        set(&mut terms.challenge_policy, self.challenge_policy);
        set(&mut terms.min_level, self.min_level);
        set(&mut terms.require_verified, self.require_verified);
        set(&mut terms.mode, self.mode);
        set(&mut terms.waiting_list, self.waiting_list);
        set(&mut terms.lobby_seconds, self.lobby_seconds);
        set(&mut terms.invitation_only, self.invitation_only);
        self.open_to_all_at.update_to(&mut terms.open_to_all_at);
        terms.waiting_list |= terms.mode.is_drawn();
        terms.draw_at = match terms.mode {
            Mode::Draw => self.draw_at.or(terms.draw_at),
            Mode::FairStart => Some(terms.starts_at),
            Mode::FirstCome => None,
        };
        if self.draw_at.is_some() && self.draw_at != terms.draw_at {
            return Err(Problem::invalid(
                "/draw_at",
                FieldCode::NotAllowed,
                "is only for a sale whose mode is draw",
            ));
        }
        if !self.checkout_url.is_undefined() {
            let url = self.checkout_url.value().filter(|url| !url.is_empty());
            let checked = url.map(|url| parse_http_url(url).map(|_| url.clone())).transpose();
            terms.checkout_url = checked
                .map_err(|why| Problem::invalid("/checkout_url", FieldCode::InvalidUrl, why))?;
        }
        Ok(())
    }

    fn apply_shipping(&self, terms: &mut Terms) -> Result<()> {
        set(&mut terms.requires_shipping, self.requires_shipping);
        set(&mut terms.shipping_fee, self.shipping_fee);
        if !self.shipping_rates.is_undefined() {
            let rates = self.shipping_rates.value().filter(|rates| !rates.is_empty());
            terms.shipping_rates = rates.map(|rates| checked_rates(rates)).transpose()?;
        }
        if !terms.requires_shipping {
            (terms.shipping_fee, terms.shipping_rates) = (0, None);
        }
        Ok(())
    }

    /// The variants asked for, if any were.
    pub(super) fn new_variants(&self) -> Result<Option<Vec<NewVariant>>> {
        let Some(variants) = self.variants.as_ref().filter(|variants| !variants.is_empty()) else {
            if self.variants.is_some() && self.total_stock.is_none() {
                return Err(stock_required());
            }
            let plain =
                |total_stock| vec![NewVariant { name: String::new(), sku: None, total_stock }];
            return Ok(self.total_stock.map(plain));
        };
        let sum: i32 = variants.iter().map(|variant| variant.total_stock).sum();
        if self.total_stock.is_some_and(|total| total != sum) {
            return Err(Problem::invalid(
                "/total_stock",
                FieldCode::MustMatchVariants,
                format_args!("is not the variants' sum, {sum}; leave it out"),
            ));
        }
        if let Some(twin) =
            variants.iter().duplicates_by(|variant| variant.name.to_lowercase()).next()
        {
            return Err(Problem::invalid(
                "/variants",
                FieldCode::Duplicate,
                format_args!("has two named {}", twin.name),
            ));
        }
        Ok(Some(variants.iter().map(NewVariant::from).collect()))
    }
}

fn set<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}

/// A country that is named twice in one rate is kept once. In two rates, its fee would be a guess.
fn checked_rates(rates: &[ShippingRate]) -> Result<Vec<ShippingRate>> {
    let mut checked: Vec<ShippingRate> = Vec::new();
    for (index, rate) in rates.iter().enumerate() {
        let countries = rate.countries.iter().copied().unique_by(Country::to_string).collect_vec();
        let mut earlier = checked.iter().flat_map(|rate| &rate.countries);
        if let Some(twice) = earlier.find(|country| countries.contains(country)) {
            return Err(Problem::invalid(
                &format!("/shipping_rates/{index}/countries"),
                FieldCode::Duplicate,
                format_args!("has {twice}, which an earlier rate has too"),
            ));
        }
        checked.push(ShippingRate { countries, fee: rate.fee });
    }
    Ok(checked)
}

fn check_times(terms: &Terms) -> Result<()> {
    if terms.ends_at <= terms.starts_at {
        return Err(Problem::invalid(
            "/ends_at",
            FieldCode::MustFollowStart,
            "must be after starts_at",
        ));
    }
    let during = |instant| terms.starts_at < instant && instant < terms.ends_at;
    if terms.mode == Mode::Draw && !terms.draw_at.is_some_and(during) {
        return Err(Problem::invalid(
            "/draw_at",
            FieldCode::MustBeDuringSale,
            "must be after starts_at and before ends_at in a draw",
        ));
    }
    Ok(())
}
