//! What buyers already have in the sales that a transaction has locked.

use std::collections::{HashMap, HashSet};

use sqlx::PgConnection;

use super::rules::Holdings;
use crate::types::{AccountId, PurchaseKey, SaleId};

#[derive(Default)]
pub(super) struct Buyers {
    /// Accounts that are blocked or gone.
    barred: HashSet<AccountId>,
    holdings: HashMap<(AccountId, SaleId), Holdings>,
    purchases: HashSet<PurchaseKey>,
}

impl Buyers {
    /// Most of a crowd is in good standing and new to the sale, and no row comes back for those.
    pub async fn read(
        tx: &mut PgConnection,
        mut asked: Vec<(AccountId, SaleId)>,
    ) -> sqlx::Result<Self> {
        asked.sort_unstable();
        asked.dedup();
        // The offset keeps the planner to one look-up each, however empty it thinks the table.
        let rows = sqlx::query!(
            r#"select asked.buyer as "buyer!: AccountId", asked.sale as "sale: SaleId", earlier.id as "key?: PurchaseKey",
                   earlier.units, earlier.lapsed as "lapsed?", earlier.excluded
               from (select unnest($1::uuid[]), unnest($2::uuid[])) as asked (buyer, sale), lateral (
                   select id, quantity * holds::int as units, lapsed, excluded is not null as excluded from purchases
                   where buyer_id = asked.buyer and sale_id = asked.sale offset 0
               ) as earlier
               union all
               select id, null, null, null, null, null from (
                   select unnest($1) as id
                   except select id from accounts where id = any($1) and not blocked and deleted_at is null
               ) as barred"#,
            column_of!(asked, |(buyer, _)| buyer.0),
            column_of!(asked, |(_, sale)| sale.0),
        )
        .fetch_all(tx)
        .await?;

        let mut buyers = Self::default();
        buyers.holdings.reserve(asked.len());
        buyers.purchases.reserve(asked.len());
        for row in rows {
            let Some((sale, key)) = row.sale.zip(row.key) else {
                buyers.barred.insert(row.buyer);
                continue;
            };
            buyers.purchases.insert(key);
            let holdings = buyers.holdings.entry((row.buyer, sale)).or_default();
            holdings.units += row.units.unwrap_or_default();
            holdings.lapses += i32::from(row.lapsed.unwrap_or_default());
            holdings.excluded |= row.excluded.unwrap_or_default();
        }
        Ok(buyers)
    }

    /// `None` for an account that is blocked or gone.
    pub fn holdings(&mut self, buyer: AccountId, sale: SaleId) -> Option<&mut Holdings> {
        (!self.barred.contains(&buyer)).then(|| self.holdings.entry((buyer, sale)).or_default())
    }

    /// Notes a purchase of one of these buyers. False if it was known already.
    pub fn add(&mut self, purchase: PurchaseKey) -> bool {
        self.purchases.insert(purchase)
    }
}
