//! One request, from its claim to its answer.

use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use poem::error::ResponseError;
use poem::{Request, Response};
use serde_json::Value;

use super::claims::{self, Held, Progress, Slot};
use super::record::{Answer, Digest, Seal};
use super::{DOUBLE_CLICK, Idempotency, LIFETIME, RENEW_EVERY, Treatment};
use crate::access::Credentials;
use crate::access::limits::Rule;
use crate::infra::tasks::FailureLog;
use crate::infra::{BeforeCommit, Transaction};
use crate::web::{Code, Problem, Reason, Result};

/// After these the request may be corrected or tried again under the same key.
const NOT_KEPT: [Code; 5] = [
    Code::InvalidRequest,
    Code::UnsupportedMediaType,
    Code::Forbidden,
    Code::RateLimited,
    Code::Unavailable,
];

pub struct Attempt {
    idempotency: Arc<Idempotency>,
    treatment: Treatment,
    key: Option<String>,
    body: Bytes,
    state: Mutex<Option<State>>,
}

enum State {
    Claimed(Box<Claim>),
    Repeat(Answer),
}

struct Claim {
    slot: Slot,
    seal: Seal,
    request: Digest,
    record: Vec<u8>,
}

/// Claims the request's key, if it has one. On an error the handler must stop: a repeat is such an
/// error, which the middleware exchanges for the first answer.
pub async fn claim(request: &Request) -> Result<()> {
    match request.data::<Arc<Attempt>>() {
        Some(attempt) => Box::pin(attempt.claim(request)).await,
        None => Ok(()),
    }
}

impl Attempt {
    pub fn new(
        idempotency: &Arc<Idempotency>,
        treatment: Treatment,
        key: Option<String>,
        body: Bytes,
    ) -> Self {
        Self { idempotency: idempotency.clone(), treatment, key, body, state: Mutex::default() }
    }

    /// The layout of the JSON and the order of its fields make no difference.
    fn digest(&self, request: &Request) -> Digest {
        let json = serde_json::from_slice(&self.body).map(|mut value: Value| {
            value.sort_all_objects();
            value.to_string()
        });
        let body = json.as_ref().map_or(&*self.body, String::as_bytes);
        self.idempotency.signer.sign("request 1", &[request.uri().to_string().as_bytes(), body])
    }

    async fn claim(&self, request: &Request) -> Result<()> {
        let Idempotency { db, signer, limiter, pass_lifetime, .. } = &*self.idempotency;
        let credentials = Credentials::of(request);
        let caller = credentials.caller().await?;
        let in_redis = self.treatment == Treatment::Pass;
        if caller.scopes.is_empty() && !in_redis {
            limiter.check(Rule::BuyerQuery, &caller.actor).await?;
        }
        let (digest, actor) = (self.digest(request), caller.actor.as_bytes());
        let (id, lifetime) = match &self.key {
            Some(key) => (
                signer.sign("idempotency key 1", &[actor, key.as_bytes()]),
                if in_redis { *pass_lifetime } else { LIFETIME },
            ),
            None => (signer.sign("double click 1", &[actor, &digest]), DOUBLE_CLICK),
        };
        let seal = Seal::new(signer, credentials.secret()?, &id)?;
        let (slot, record) =
            (Slot { id, actor: caller.actor, lifetime, in_redis }, seal.close(&digest, None)?);

        let Held { record: found, progress } = self.idempotency.put_if_free(&slot, &record).await?;
        let duplicate = Problem::from(Code::DuplicateRequest);
        if found != record {
            match (seal.open(found.clone()), progress) {
                _ if self.key.is_none() => return Err(duplicate),
                _ if found.is_empty() => return Err(Code::RequestInFlight.into()),
                (None, _) => {
                    return Err(
                        duplicate.detail("This Idempotency-Key was used in another session")
                    );
                }
                (Some((first, _)), _) if first != digest => {
                    return Err(Code::IdempotencyMismatch.into());
                }
                (Some((_, Some(answer))), _) => {
                    *self.state.lock() = Some(State::Repeat(answer));
                    return Err(duplicate);
                }
                (_, Progress::AbandonedAfterActing) => return Err(Reason::AnswerLost.into()),
                (_, Progress::Abandoned) if claims::take_over(db, &id, &found, &record).await? => {}
                _ => return Err(Code::RequestInFlight.into()),
            }
        }
        let claim = Claim { slot, seal, request: digest, record };
        *self.state.lock() = Some(State::Claimed(Box::new(claim)));
        Ok(())
    }

    /// Whether the request's transactions mark its claim. A pass stores nothing, and a double
    /// click's claim may expire while its request is still running.
    fn marks_its_claim(&self) -> bool {
        self.key.is_some() && self.treatment != Treatment::Pass
    }

    /// Runs the handler of a request that has made its claim, and renews the claim meanwhile.
    pub async fn run<T>(&self, handler: impl Future<Output = T>) -> T {
        let claimed = match &*self.state.lock() {
            Some(State::Claimed(claim)) if self.marks_its_claim() => {
                Some((claim.slot.id, claim.record.clone()))
            }
            _ => None,
        };
        let Some((id, record)) = claimed else { return handler.await };
        let renewing = async {
            loop {
                tokio::time::sleep(RENEW_EVERY).await;
                // If the lease runs out, the worst is that a repeat acts in this request's place.
                let _ = claims::renew(&self.idempotency.db, &id, &record).await;
            }
        };
        let marked = record.clone();
        let mark: BeforeCommit = Arc::new(move |tx| {
            let record = marked.clone();
            Box::pin(async move { claims::mark_acted(tx, &id, &record).await })
        });
        tokio::select! {
            outcome = claims::OWN.scope(id, Transaction::before_each_commit(mark, handler)) => outcome,
            never = renewing => never,
        }
    }

    pub async fn finish(&self, outcome: poem::Result<Response>) -> poem::Result<Response> {
        let state = self.state.lock().take();
        let claim = match state {
            None => return outcome,
            Some(State::Repeat(answer)) => return Ok(answer.replay()),
            Some(State::Claimed(claim)) => claim,
        };
        let (answer, outcome) = match outcome {
            Ok(mut response) => {
                let answer = copy(&mut response).await?;
                (Some(answer), Ok(response))
            }
            Err(error) => {
                let problem = Problem::from_poem(error);
                if self.marks_its_claim() && problem.code == Code::Unavailable {
                    // If this fails too, the claim's lease runs out.
                    let _ =
                        claims::abandon(&self.idempotency.db, &claim.slot.id, &claim.record).await;
                    return Err(problem.into());
                }
                if problem.in_doubt {
                    return Err(problem.into());
                }
                let kept = self.key.is_some() && !NOT_KEPT.contains(&problem.code);
                let answer = copy(&mut problem.as_response()).await?;
                (kept.then_some(answer), Err(problem.into()))
            }
        };
        let record =
            answer.map(|answer| claim.seal.close(&claim.request, Some(&answer))).transpose()?;
        // The caller is owed this answer even if no repeat can have it.
        static KEEPING: FailureLog = FailureLog::new();
        let kept = self.idempotency.replace(&claim.slot, &claim.record, record).await;
        KEEPING.note("keep the answer to an Idempotency-Key", &kept);
        outcome
    }
}

async fn copy(response: &mut Response) -> poem::Result<Answer> {
    let body = response.take_body().into_bytes().await?;
    response.set_body(body.clone());
    Ok(Answer { status: response.status(), body })
}
