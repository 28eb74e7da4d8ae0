//! Running scripts on sales' keys.

use bytes::Bytes;
use itertools::Itertools;

use super::record::LAYOUT;
use crate::infra::Outage;
use crate::infra::batcher::by_group;
use crate::infra::redis::{FromValue, Redis, Script, Value};
use crate::types::SaleId;

/// A script's answer to one item of a batch.
pub type Reply = Result<Option<Bytes>, Outage>;

#[derive(Clone)]
pub struct Scripts(pub Redis);

impl Scripts {
    pub async fn run<R: FromValue>(
        &self,
        script: &Script,
        sale: SaleId,
        args: Vec<Value>,
    ) -> Result<R, Outage> {
        self.0.run(script, self.keys(sale).into(), args).await
    }

    /// Runs a script that uses `each_sale`, and answers the items in their order. That is one call,
    /// except on a cluster, where each sale has a slot of its own.
    pub async fn run_batch<const N: usize>(
        &self,
        script: &Script,
        items: Vec<(SaleId, [u8; N])>,
        last_args: &[Value],
    ) -> Vec<Reply> {
        let apart = self.0.is_clustered();
        let items = items.into_iter().map(|item| (apart.then_some(item.0), item)).collect();
        by_group(items, |_, items| self.run_together(script, items, last_args)).await
    }

    async fn run_together<const N: usize>(
        &self,
        script: &Script,
        items: Vec<(SaleId, [u8; N])>,
        last_args: &[Value],
    ) -> Result<Vec<Option<Bytes>>, Outage> {
        let places = (0..items.len()).sorted_by_key(|place| items[*place].0).collect_vec();
        let (mut keys, mut args) = (Vec::new(), Vec::new());
        for of_sale in places.chunk_by(|a, b| items[*a].0 == items[*b].0) {
            keys.extend(self.keys(items[of_sale[0]].0));
            args.push(binary(
                of_sale.iter().map(|place| items[*place].1).collect_vec().into_flattened(),
            ));
        }
        args.extend_from_slice(last_args);
        let replies: Value = self.0.run(script, keys, args).await?;

        let mut in_order = vec![None; items.len()];
        for (place, reply) in places.into_iter().zip(replies.into_array()) {
            in_order[place] = reply.into_bytes();
        }
        Ok(in_order)
    }

    fn keys(&self, sale: SaleId) -> [String; 4] {
        ["state", "buyers", "pending", "line"]
            .map(|name| self.0.key(sale, format_args!("{LAYOUT}:{name}")))
    }
}

pub fn binary(bytes: impl Into<Vec<u8>>) -> Value {
    Value::Bytes(bytes.into().into())
}
