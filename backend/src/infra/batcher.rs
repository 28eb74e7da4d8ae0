//! Turns many small calls into few large ones. A batch is whatever arrived while the last one was
//! in flight, so a lone caller waits for nobody.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::join_all;
use itertools::Itertools;
use tokio::sync::{mpsc, oneshot};

use super::{Outage, panics, telemetry, within};

/// A Lua script can spread about 8,000 values into one command, which this leaves room for.
pub const MAX_BATCH: usize = 1000;
const MAX_QUEUED: usize = 32_768;
const BATCH_TIMEOUT: Duration = Duration::from_millis(1700);

type Reply<O> = oneshot::Sender<Result<O, Outage>>;

pub struct Batcher<I, O> {
    name: &'static str,
    queue: mpsc::Sender<(I, Reply<O>)>,
}

impl<I, O> Clone for Batcher<I, O> {
    fn clone(&self) -> Self {
        Self { name: self.name, queue: self.queue.clone() }
    }
}

impl<I: Send + 'static, O: Send + 'static> Batcher<I, O> {
    /// `run` answers each input of a batch, in order. If it fails or panics, only that batch and the
    /// calls queued behind it fail.
    pub fn new<S, F>(
        name: &'static str,
        state: S,
        run: impl Fn(S, Vec<I>) -> F + Send + 'static,
    ) -> Self
    where
        S: Clone + Send + 'static,
        F: Future<Output = Result<Vec<O>, Outage>> + Send,
    {
        Self::with_timeout(name, BATCH_TIMEOUT, state, run)
    }

    /// For work that no request waits for, and that may therefore take longer.
    pub fn with_timeout<S, F>(
        name: &'static str,
        timeout: Duration,
        state: S,
        run: impl Fn(S, Vec<I>) -> F + Send + 'static,
    ) -> Self
    where
        S: Clone + Send + 'static,
        F: Future<Output = Result<Vec<O>, Outage>> + Send,
    {
        let (queue, mut waiting) = mpsc::channel::<(I, Reply<O>)>(MAX_QUEUED);
        tokio::spawn(async move {
            let sizes = telemetry::batch_sizes(name);
            let mut batch = Vec::new();
            while waiting.recv_many(&mut batch, MAX_BATCH).await > 0 {
                sizes.observe(batch.len() as f64);
                let (inputs, replies): (Vec<I>, Vec<Reply<O>>) = batch.drain(..).unzip();
                let work = within(timeout, name, run(state.clone(), inputs));
                match panics::catch(name, work).await.flatten() {
                    Ok(outputs) => {
                        for (reply, output) in replies.into_iter().zip(outputs) {
                            let _ = reply.send(Ok(output));
                        }
                    }
                    // Those who queued behind a failure have waited long enough to hear of it too.
                    Err(outage) => {
                        let queued = std::iter::from_fn(|| Some(waiting.try_recv().ok()?.1));
                        for reply in replies.into_iter().chain(queued.take(MAX_QUEUED)) {
                            let _ = reply.send(Err(outage.clone()));
                        }
                    }
                }
            }
        });
        Self { name, queue }
    }

    /// Queues `input` at once; it is worked on even if the returned future is dropped.
    pub fn call(&self, input: I) -> impl Future<Output = Result<O, Outage>> + use<I, O> {
        let (reply, answer) = oneshot::channel();
        // A full queue drops `reply`, which the caller sees below.
        let _ = self.queue.try_send((input, reply));
        let name = self.name;
        async move { answer.await.unwrap_or_else(|_| Err(Outage::new(name, "too much is queued"))) }
    }
}

/// Splits a batch into groups that must each be one call, runs those side by side, and answers in
/// the batch's order. One group's failure is not another's.
pub async fn by_group<G, I, O, F>(
    batch: Vec<(G, I)>,
    run: impl Fn(G, Vec<I>) -> F,
) -> Vec<Result<O, Outage>>
where
    G: Copy + Eq + Hash,
    F: Future<Output = Result<Vec<O>, Outage>>,
{
    let order: Vec<G> = batch.iter().map(|(group, _)| *group).collect();
    let calls = batch.into_iter().into_group_map().into_iter().map(|(group, inputs)| {
        run(group, inputs).map(move |outputs| (group, outputs.map(Vec::into_iter)))
    });
    let mut answers: HashMap<_, _> = join_all(calls).await.into_iter().collect();
    let mut next = |group| match answers.get_mut(&group)? {
        Ok(outputs) => outputs.next().map(Ok),
        Err(outage) => Some(Err(outage.clone())),
    };
    let unanswered = || Err(Outage::new("batch", "an answer is missing"));
    order.into_iter().map(|group| next(group).unwrap_or_else(unanswered)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_its_own_batch_and_no_later_one() {
        let divide = Batcher::new("divide", 12, |dividend, divisors: Vec<i32>| async move {
            Ok(divisors.iter().map(|divisor| dividend / divisor).collect())
        });
        assert_eq!(divide.call(0).await.unwrap_err().to_string(), "divide: panicked");
        assert_eq!(divide.call(4).await.unwrap(), 3);
    }
}
