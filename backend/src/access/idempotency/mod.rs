//! `Idempotency-Key`. A request claims its key before it acts and leaves its answer there after, so
//! a repeat gets that answer and does not act.
//!
//! A node may die between the two. So every [`Transaction`](crate::infra::Transaction) of the
//! request marks the claim as it commits, and cannot commit once a repeat has taken the claim over.
//! A repeat that finds an abandoned claim therefore knows: if it is marked the request took effect,
//! and if not it never will. A handler must write through a `Transaction`, never straight to the pool.

mod attempt;
mod claims;
mod record;
mod routes;
mod store;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use poem::endpoint::{BoxEndpoint, DynEndpoint};
use poem::{Request, Response};
use sqlx::PgPool;

use self::attempt::Attempt;
pub use self::attempt::claim;
pub use self::claims::forget_account;
pub use self::routes::Idempotent;
use crate::access::limits::Limiter;
use crate::infra::Services;
use crate::infra::redis::Redis;
use crate::infra::signer::Signer;
use crate::web::{FieldCode, MAX_JSON_BYTES, Problem, Result, read_body};

const HEADER: &str = "Idempotency-Key";
const MAX_KEY_BYTES: usize = 255;
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// A claim whose node has not renewed it for this long is abandoned.
const LEASE: Duration = Duration::from_secs(5);
const RENEW_EVERY: Duration = Duration::from_secs(1);
const DOUBLE_CLICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    Usual,
    /// Without a key, the same request again within [`DOUBLE_CLICK`] is refused.
    RefusesDoubles,
    /// Kept in Redis, and claimed by the handler once it has made its refusals that cost no I/O.
    Pass,
}

#[derive(Clone)]
pub struct Idempotency {
    db: PgPool,
    redis: Redis,
    signer: Signer,
    limiter: Limiter,
    pass_lifetime: Duration,
}

impl Idempotency {
    pub fn new(services: &Services, limiter: &Limiter, pass_lifetime: Duration) -> Self {
        let Services { db, redis, signer, .. } = services.clone();
        Self { db, redis, signer, limiter: limiter.clone(), pass_lifetime }
    }
}

struct Middleware {
    idempotency: Arc<Idempotency>,
    treatment: Treatment,
    route: Arc<BoxEndpoint<'static>>,
}

impl DynEndpoint for Middleware {
    type Output = Response;

    fn call(&self, request: Request) -> BoxFuture<'_, poem::Result<Response>> {
        if request.headers().contains_key(HEADER) || self.treatment == Treatment::RefusesDoubles {
            Box::pin(self.once(request))
        } else {
            DynEndpoint::call(&**self.route, request)
        }
    }
}

impl Middleware {
    async fn once(&self, mut request: Request) -> poem::Result<Response> {
        let key = key_of(&request)?;
        let body = read_body(request.take_body(), MAX_JSON_BYTES).await?;
        let attempt = Arc::new(Attempt::new(&self.idempotency, self.treatment, key, body.clone()));
        request.set_body(body);
        request.set_data(attempt.clone());
        let (route, treatment) = (self.route.clone(), self.treatment);
        // A caller who hangs up is the one most likely to come back for the answer.
        let running = tokio::spawn(async move {
            let outcome = async {
                if treatment != Treatment::Pass {
                    claim(&request).await?;
                }
                attempt.run(DynEndpoint::call(&**route, request)).await
            };
            attempt.finish(outcome.await).await
        });
        running.await.map_err(Problem::internal)?
    }
}

/// The header's draft standard puts the key in quotes, and most clients do not.
fn key_of(request: &Request) -> Result<Option<String>> {
    let Some(header) = request.headers().get(HEADER) else { return Ok(None) };
    let key = header.to_str().unwrap_or_default().trim().trim_matches('"');
    if !(1..=MAX_KEY_BYTES).contains(&key.len()) {
        let fault = format!("must have 1 to {MAX_KEY_BYTES} ASCII characters");
        return Err(Problem::invalid(&format!("/{HEADER}"), FieldCode::Malformed, fault));
    }
    Ok(Some(key.to_owned()))
}
