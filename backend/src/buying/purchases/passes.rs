//! Issuing challenges and passes. The checks run from the cheapest to the most costly, and the ones that
//! refuse most of a crowd need no I/O, no session and no body.

use poem_openapi::{Object, OpenApi};

use super::checks::{check_any_stock, check_open, choose, joins_line};
use super::{Eligibility, pass};
use crate::access::limits::{Limiter, Rule};
use crate::access::{Credentials, Session};
use crate::buying::challenges::{self, Challenge, Challenges, Guess, SERVED_BEFORE_START};
use crate::buying::live::Traffic;
use crate::catalog::sales::{Sale, SaleCache};
use crate::engine::gate;
use crate::engine::gate::Gate;
use crate::engine::ledger::{Mode, PurchaseRequest, SaleStatus};
use crate::infra::signer::Signer;
use crate::types::{ChallengeId, PurchaseId, PurchaseKey, SaleId, Timestamp, VariantId};
use crate::web::{Body, ClientAddress, Code, Created, Path, Reason, Result, Tag, UnreadBody};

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
    /// The unit price that the buyer was shown. If the price is now higher, the pass is refused with
    /// `price_changed`.
    #[oai(validator(minimum(value = "0")))]
    max_price: Option<i64>,
    /// Wait in line if the sale is sold out. The sale must have a waiting list. In a fair start the
    /// default is to wait if others do and unpaid units may still come back.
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
    pub eligibility: Eligibility,
    pub limiter: Limiter,
    pub signer: Signer,
    pub challenges: Challenges,
    pub traffic: Traffic,
}

#[OpenApi(tag = "Tag::Buying")]
impl Api {
    /// Ask for a challenge
    ///
    /// Served from 2 minutes before the sale starts or its lobby opens, so that the answer can be
    /// typed in advance. It lasts 5 minutes and is good for one guess, by this buyer at this sale.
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
    /// A pass holds no units. It is good for 60 s, for this buyer alone. The order costs today's
    /// price, or the price when it is made if that is lower. A challenge is used up by a pass or by
    /// `wrong_answer`; after any other refusal it is still good.
    ///
    /// 409 `not_started`, `ended`, `paused`, `sold_out`, `insufficient_stock`,
    /// `buyer_limit_reached`, `price_changed`; 403 `challenge_required`, `challenge_expired`,
    /// `wrong_answer`, `not_eligible`.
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
        let (sale, terms) = (&listing.sale, &listing.sale.terms);
        let status = terms.buying_status_at(now);
        let soon = status == SaleStatus::Upcoming && now + SERVED_BEFORE_START >= terms.opens_at();
        if !soon {
            check_open(status)?;
        }
        let fullest =
            sale.variants.iter().max_by_key(|variant| (variant.available, variant.total_stock));
        let variant = choose(&listing, fullest.map(|variant| variant.id), 1, terms.waiting_list)?;

        let buyer = credentials.buyer().await?;
        self.limiter.check(Rule::Challenge, buyer.account_id).await?;
        self.eligibility.check(sale, &buyer, now).await?;
        // A buyer who has reached the limit is told so before doing the work of answering.
        if !soon
            && let Err(refusal) =
                self.gate.check(id, &purchase(sale, &buyer, variant, 1, true)).await
            && matches!(
                refusal.code,
                Code::BuyerLimitReached | Code::NotEligible | Code::Unavailable
            )
        {
            return Err(refusal);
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
        let (sale, terms) = (&listing.sale, &listing.sale.terms);
        check_open(terms.buying_status_at(now))?;
        check_any_stock(&listing, terms.waiting_list)?;
        let request = request.read().await?;
        let quantity = request.quantity.unwrap_or(1);
        let join_line = joins_line(sale, request.variant_id, request.join_line)?;
        let variant = choose(&listing, request.variant_id, quantity, join_line)?;

        let buyer = credentials.buyer().await?;
        self.limiter.check(Rule::Pass, buyer.account_id).await?;
        crate::access::idempotency::claim(credentials.request()).await?;
        self.eligibility.check(sale, &buyer, now).await?;
        // A buyer who may not wait can still have a unit that is on open sale.
        let kept_from_line = join_line && !self.eligibility.may_wait(&buyer);
        if kept_from_line && (terms.mode == Mode::Draw || sale.awaits_draw()) {
            return Err(Reason::VerifyToWait.into());
        }
        let purchase = purchase(sale, &buyer, variant, quantity, join_line && !kept_from_line);
        let gate_time =
            self.gate.check(id, &purchase).await.map_err(|refusal| match refusal.code {
                Code::SoldOut | Code::InsufficientStock if kept_from_line => {
                    Reason::VerifyToWait.into()
                }
                Code::SoldOut => {
                    self.sale_cache.recount(id);
                    refusal
                }
                _ => refusal,
            })?;
        if request.max_price.is_some_and(|shown| terms.price > shown) {
            return Err(Code::PriceChanged.into());
        }
        let guess = Guess { challenge: request.challenge_id, answer: request.answer.as_deref() };
        let address = ClientAddress::of(credentials.request())?;
        self.challenges.check(sale, buyer.account_id, address, guess).await?;
        // The gate judges the pass by its own clock, so that clock sets the expiry too.
        let expires_at = gate_time + pass::LIFETIME;
        Ok(Pass {
            pass: pass::seal(&self.signer, id, &gate::Pass { request: purchase, expires_at }),
            purchase_id: PurchaseId { sale: id, key: purchase.key },
            expires_at,
        })
    }
}

fn purchase(
    sale: &Sale,
    buyer: &Session,
    variant: VariantId,
    quantity: i32,
    join_line: bool,
) -> PurchaseRequest {
    PurchaseRequest {
        key: PurchaseKey::generate(),
        buyer: buyer.account_id,
        variant,
        quantity,
        unit_price: sale.terms.price,
        channel: buyer.channel,
        join_line,
    }
}
