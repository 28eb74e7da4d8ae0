//! Issuing challenges and passes. The checks run from the cheapest to the dearest, and the ones that
//! refuse most of a crowd need no I/O, no session and no body.

use poem_openapi::{Object, OpenApi};

use super::checks::{check_any_stock, check_eligible, choose};
use super::pass;
use crate::access::limits::{Limiter, Rule};
use crate::access::{Credentials, Session};
use crate::buying::challenges::{self, Challenge, Challenges, Guess, SERVED_BEFORE_START};
use crate::buying::live::Traffic;
use crate::catalog::sales::{Sale, SaleCache, SaleStatus};
use crate::engine::gate::Gate;
use crate::engine::ledger::{Admission, Mode};
use crate::infra::signer::Signer;
use crate::types::{ChallengeId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId};
use crate::web::{Body, ClientAddress, Code, Created, Path, Result, Tag, UnreadBody};

#[derive(Object)]
struct ChallengeRequest {
    /// Default `picture`.
    kind: Option<challenges::Kind>,
}

#[derive(Object)]
struct PassRequest {
    /// Default 1.
    #[oai(validator(minimum(value = "1"), maximum(value = "1000")))]
    quantity: Option<i32>,
    /// Needed where the sale has several variants.
    variant_id: Option<VariantId>,
    /// Wait in line if no units are free. The sale must have a waiting list.
    join_line: Option<bool>,
    /// Needed, with `answer`, where the sale's `challenge_policy` asks for one.
    challenge_id: Option<ChallengeId>,
    /// As the buyer typed it.
    #[oai(validator(max_length = 100))]
    answer: Option<String>,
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
    pub sale_cache: SaleCache,
    pub gate: Gate,
    pub limiter: Limiter,
    pub signer: Signer,
    pub challenges: Challenges,
    pub traffic: Traffic,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Ask for a challenge
    ///
    /// Served from 2 minutes before the sale starts, so that the answer can be typed in advance. It
    /// lasts 5 minutes and is good for one guess, by this buyer at this sale.
    ///
    /// 409 `not_started`, `ended`, `paused`, `buyer_limit_reached` and, unless the sale has a
    /// waiting list, `sold_out`; 403 `not_eligible`.
    #[oai(path = "/sales/:id/challenges", method = "post", operation_id = "createChallenge")]
    async fn create_challenge(
        &self,
        credentials: Credentials<'_>,
        id: Path<SaleId>,
        request: Body<ChallengeRequest>,
    ) -> Result<Created<Challenge>> {
        let outcome = self.challenge(credentials, id.0, request.0.kind.unwrap_or_default()).await;
        self.traffic.count(id.0, outcome).map(Created::new)
    }

    /// Ask for a pass
    ///
    /// A pass holds no units. It is good for 60 s, for this buyer alone, at today's price. A
    /// challenge is used up by a pass or by `wrong_answer`; after any other refusal it is still good.
    ///
    /// 409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
    /// `buyer_limit_reached`; 403 `challenge_required`, `challenge_expired`, `wrong_answer`,
    /// `not_eligible`.
    #[oai(path = "/sales/:id/passes", method = "post", operation_id = "createPass")]
    async fn create(
        &self,
        credentials: Credentials<'_>,
        id: Path<SaleId>,
        request: UnreadBody<'_, PassRequest>,
    ) -> Result<Created<Pass>> {
        let outcome = self.pass(credentials, id.0, request).await;
        self.traffic.count(id.0, outcome).map(Created::new)
    }
}

impl Api {
    async fn challenge(
        &self,
        credentials: Credentials<'_>,
        id: SaleId,
        kind: challenges::Kind,
    ) -> Result<Challenge> {
        let (listing, now) = (self.sale_cache.listing(id).await?, Timestamp::now());
        let (sale, status) = (&listing.sale, listing.sale.status_at(now));
        let soon = status == SaleStatus::Upcoming && now + SERVED_BEFORE_START >= sale.starts_at;
        if let Some(refusal) = status.refusal().filter(|_| !soon) {
            return Err(refusal.into());
        }
        let fullest = sale.variants.iter().max_by_key(|variant| variant.available);
        let variant = choose(&listing, fullest.map(|variant| variant.id), 1, sale.waiting_list)?;

        let buyer = credentials.buyer().await?;
        self.limiter.check(Rule::Challenge, buyer.account_id).await?;
        check_eligible(sale, &buyer)?;
        // Spares a buyer who has had their share the work of answering.
        let least = admission(sale, &buyer, variant, 1, true);
        if !soon && self.gate.check(id, &least).await? == Some(Code::BuyerLimitReached) {
            return Err(Code::BuyerLimitReached.into());
        }
        self.challenges.issue(id, buyer.account_id, kind).await
    }

    async fn pass(
        &self,
        credentials: Credentials<'_>,
        id: SaleId,
        request: UnreadBody<'_, PassRequest>,
    ) -> Result<Pass> {
        let (listing, now) = (self.sale_cache.listing(id).await?, Timestamp::now());
        let sale = &listing.sale;
        if let Some(refusal) = sale.status_at(now).refusal() {
            return Err(refusal.into());
        }
        check_any_stock(&listing, sale.waiting_list)?;
        let request = request.read().await?;
        let quantity = request.quantity.unwrap_or(1);
        let join_line =
            sale.waiting_list && (request.join_line == Some(true) || sale.mode == Mode::Draw);
        let variant = choose(&listing, request.variant_id, quantity, join_line)?;

        let buyer = credentials.buyer().await?;
        self.limiter.check(Rule::Pass, buyer.account_id).await?;
        crate::access::idempotency::claim(credentials.request()).await?;
        check_eligible(sale, &buyer)?;
        let admission = admission(sale, &buyer, variant, quantity, join_line);
        if let Some(refusal) = self.gate.check(sale.id, &admission).await? {
            if refusal == Code::SoldOut {
                self.sale_cache.recount(sale.id);
            }
            return Err(refusal.into());
        }
        let guess = Guess { challenge: request.challenge_id, answer: request.answer.as_deref() };
        let address = ClientAddress::of(credentials.request())?;
        self.challenges.check(sale, buyer.account_id, address, guess).await?;
        Ok(Pass {
            pass: pass::seal(&self.signer, sale.id, &admission),
            purchase_id: PurchaseId { sale: sale.id, key: admission.key },
            expires_at: admission.at,
        })
    }
}

fn admission(
    sale: &Sale,
    buyer: &Session,
    variant: VariantId,
    quantity: i32,
    join_line: bool,
) -> Admission {
    Admission {
        key: PurchaseKey::generate(),
        buyer: buyer.account_id,
        variant,
        quantity,
        unit_price: sale.price,
        channel: buyer.channel,
        join_line,
        at: Timestamp::now() + pass::LIFETIME,
    }
}
