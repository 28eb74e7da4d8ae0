//! Background work that takes many sales' locks, one transaction at a time.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};

use crate::types::SaleId;

const MAX_SALES_AT_ONCE: usize = 4;
const MAX_ROUND: Duration = Duration::from_secs(2);

/// Takes a `step` for each sale that is `due`, over and over, until none is due or the round has
/// lasted long enough. A sale whose step fails or returns false is left until the next round, so a
/// stuck sale delays the others by one brief wait at most.
pub async fn work_through<T, D, S>(
    due: impl Fn() -> D,
    step: impl Fn(SaleId, T) -> S,
) -> sqlx::Result<()>
where
    D: Future<Output = sqlx::Result<Vec<(SaleId, T)>>>,
    S: Future<Output = sqlx::Result<bool>>,
{
    let (started, mut left, mut outcome) = (Instant::now(), HashSet::new(), Ok(()));
    let mut more = true;
    while more && started.elapsed() < MAX_ROUND {
        let mut sales = due().await?;
        sales.retain(|(sale, _)| !left.contains(sale));
        // Nodes start on different sales, and no sale is always behind the same stuck ones.
        fastrand::shuffle(&mut sales);
        let steps = sales.into_iter().map(|(sale, work)| {
            let stepping = step(sale, work);
            async move { (sale, stepping.await) }
        });
        let steps = stream::iter(steps.collect::<Vec<_>>()).buffer_unordered(MAX_SALES_AT_ONCE);
        more = false;
        for (sale, stepped) in steps.collect::<Vec<_>>().await {
            if matches!(stepped, Ok(true)) {
                more = true;
            } else {
                left.insert(sale);
                outcome = outcome.and(stepped.map(drop));
            }
        }
    }
    outcome
}
