//! Tells an address with a crowd behind it from a household, counting over all nodes. A campus looks
//! the same as a script with many accounts, so both get a challenge and neither is refused.

use std::sync::LazyLock;
use std::time::Duration;

use super::Settings;
use crate::infra::Outage;
use crate::infra::batcher::Batcher;
use crate::infra::redis::{Redis, Script, Value, script};
use crate::types::{AccountId, SaleId};
use crate::web::ClientAddress;

const WINDOW: Duration = Duration::from_secs(60);

static COUNT: LazyLock<Script> = script!("suspicion.lua");

type Request = (SaleId, ClientAddress, AccountId);

#[derive(Clone)]
pub struct Crowds(Batcher<Request, bool>);

impl Crowds {
    pub fn new(redis: &Redis, settings: &Settings) -> Self {
        let count = |(redis, settings): (Redis, Settings), requests: Vec<Request>| async move {
            let mut keys = Vec::with_capacity(requests.len());
            let mut args: Vec<Value> = vec![
                settings.suspicious_buyers.into(),
                settings.suspicious_requests.into(),
                (WINDOW.as_millis() as i64).into(),
            ];
            for (sale, address, buyer) in requests {
                keys.push(redis.key("crowds", format_args!("{sale}:{address}")));
                args.push(buyer.to_string().into());
            }
            redis.run(&COUNT, keys, args).await
        };
        Self(Batcher::new("suspicion", (redis.clone(), settings.clone()), count))
    }

    /// Counts a request, and says whether its address is suspicious.
    pub async fn count(
        &self,
        sale: SaleId,
        address: ClientAddress,
        buyer: AccountId,
    ) -> Result<bool, Outage> {
        self.0.call((sale, address, buyer)).await
    }
}
