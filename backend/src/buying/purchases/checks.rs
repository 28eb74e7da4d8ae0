//! What a node can refuse a buyer for from its own memory.

use crate::access::Session;
use crate::catalog::sales::{Listing, Sale};
use crate::types::VariantId;
use crate::web::{Code, Problem, Reason, Result};

pub fn check_any_stock(listing: &Listing, join_line: bool) -> Result<()> {
    let sold_out = listing.stock_is_fresh && !join_line && listing.sale.available == 0;
    if sold_out { Err(Code::SoldOut.into()) } else { Ok(()) }
}

/// The variant asked for, unless this node already knows that the request cannot be met.
pub fn choose(
    listing: &Listing,
    variant: Option<VariantId>,
    quantity: i32,
    join_line: bool,
) -> Result<VariantId> {
    check_any_stock(listing, join_line)?;
    let by_stock = listing.stock_is_fresh && !join_line;
    let variant = listing.sale.variant(variant)?;
    if by_stock && variant.available == 0 {
        Err(Code::SoldOut.into())
    } else if quantity > listing.sale.per_buyer_limit {
        Err(Code::BuyerLimitReached.into())
    } else if by_stock && quantity > variant.available {
        Err(Code::InsufficientStock.into())
    } else {
        Ok(variant.id)
    }
}

pub fn check_eligible(sale: &Sale, buyer: &Session) -> Result<()> {
    if buyer.level < sale.min_level {
        let detail = format!("This sale is for accounts of level {} and above", sale.min_level);
        Err(Problem::from(Reason::LevelTooLow).detail(detail))
    } else if sale.require_verified && !buyer.verified {
        Err(Reason::NotVerified.into())
    } else {
        Ok(())
    }
}
