//! Issuing passes. The checks run from the cheapest to the dearest, and the ones that refuse most of
//! a crowd need no I/O and no session.

use poem_openapi::param::Path;
use poem_openapi::{Object, OpenApi};

use super::pass;
use crate::access::{Credentials, Session};
use crate::gate::Gate;
use crate::ids::{PurchaseId, PurchaseKey, SaleId, VariantId};
use crate::infra::signer::Signer;
use crate::ledger::{Admission, Mode};
use crate::limits::{Limiter, Rule};
use crate::sales::{Listing, Sale, Shelf};
use crate::time::Timestamp;
use crate::web::{Body, Code, Created, Problem, Result, Tag};

#[derive(Object)]
struct PassRequest {
    /// Default 1.
    #[oai(validator(minimum(value = "1"), maximum(value = "1000")))]
    quantity: Option<i32>,
    /// Needed where the sale has several variants.
    variant_id: Option<VariantId>,
    /// Wait in line if no units are free. The sale must have a waiting list.
    join_line: Option<bool>,
}

/// A signed right to try once.
#[derive(Object)]
struct Pass {
    /// Send it to `POST /sales/{id}/buy/{pass}`.
    pass: String,
    /// The purchase that it will become. Keep it, to find that purchase after a lost connection.
    purchase_id: PurchaseId,
    expires_at: Timestamp,
}

pub struct Api {
    pub shelf: Shelf,
    pub gate: Gate,
    pub limiter: Limiter,
    pub signer: Signer,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Ask for a pass
    ///
    /// A pass holds no units. It is good for 60 s, for this buyer alone, at today's price.
    ///
    /// 409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
    /// `buyer_limit_reached`; 403 `challenge_required`, `challenge_expired`, `wrong_answer`,
    /// `not_eligible`.
    #[oai(path = "/sales/:id/passes", method = "post", operation_id = "createPass")]
    async fn create(
        &self,
        credentials: Credentials<'_>,
        id: Path<SaleId>,
        request: Body<PassRequest>,
    ) -> Result<Created<Pass>> {
        let (listing, request, now) =
            (self.shelf.listing(id.0).await?, request.0, Timestamp::now());
        let sale = &listing.sale;
        if let Some(refusal) = sale.status_at(now).refusal() {
            return Err(refusal.into());
        }
        let quantity = request.quantity.unwrap_or(1);
        let join_line =
            sale.waiting_list && (request.join_line == Some(true) || sale.mode == Mode::Draw);
        let variant = choose(&listing, request.variant_id, quantity, join_line)?;

        let buyer = credentials.buyer().await?;
        self.limiter.check(Rule::Pass, buyer.account_id).await?;
        crate::idempotency::claim(credentials.request()).await?;
        check_eligible(sale, &buyer)?;
        let admission = Admission {
            key: PurchaseKey::generate(),
            buyer: buyer.account_id,
            variant,
            quantity,
            unit_price: sale.price,
            channel: buyer.channel,
            join_line,
            at: now + pass::LIFETIME,
        };
        if let Some(refusal) = self.gate.check(sale.id, &admission).await? {
            if refusal == Code::SoldOut {
                self.shelf.recount(sale.id);
            }
            return Err(refusal.into());
        }
        Ok(Created::new(Pass {
            pass: pass::seal(&self.signer, sale.id, &admission),
            purchase_id: PurchaseId { sale: sale.id, key: admission.key },
            expires_at: admission.at,
        }))
    }
}

/// The variant asked for, unless this node already knows that the request cannot be met.
fn choose(
    listing: &Listing,
    variant: Option<VariantId>,
    quantity: i32,
    join_line: bool,
) -> Result<VariantId> {
    let by_stock = listing.stock_is_fresh && !join_line;
    if by_stock && listing.sale.available == 0 {
        return Err(Code::SoldOut.into());
    }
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

fn check_eligible(sale: &Sale, buyer: &Session) -> Result<()> {
    let why = if buyer.level < sale.min_level {
        format!("This sale is for accounts of level {} and above", sale.min_level)
    } else if sale.require_verified && !buyer.verified {
        "This sale is for verified accounts".to_owned()
    } else {
        return Ok(());
    };
    Err(Problem::from(Code::NotEligible).detail(why))
}
