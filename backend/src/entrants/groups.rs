//! Groups of a sale's buyers who may be one person. A group is only a hint: flatmates share an
//! address, and anyone can type a rival's.

use std::collections::HashMap;

use itertools::Itertools;
use poem_openapi::{Enum, Object};
use serde::Deserialize;
use sqlx::PgPool;
use sqlx::types::Json;

use super::{Entrant, store};
use crate::types::{PurchaseKey, SaleId};
use crate::web::Limit;

const MAX_MEMBERS_SHOWN: i32 = 200;

#[derive(Object)]
#[oai(rename = "EntrantGroup")]
pub struct Group {
    /// The largest group is number 1.
    pub number: i64,
    /// Why they are grouped.
    shared: Vec<Shared>,
    /// How many purchases the group has.
    size: i32,
    /// The first 200 of them.
    entrants: Vec<Entrant>,
}

#[derive(Debug, Object, Deserialize)]
#[oai(rename = "SharedDetail")]
struct Shared {
    kind: SharedKind,
    /// For an address, as one of them wrote it.
    value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Enum, Deserialize)]
#[oai(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
enum SharedKind {
    Inbox,
    Phone,
    Address,
}

/// Looks at the purchases that wait or hold units. A buyer's address is their order's, or else the
/// one that they gave last. Two addresses match by street and city, or by street and postcode.
pub async fn find(db: &PgPool, sale: SaleId, after: i64, limit: Limit) -> sqlx::Result<Vec<Group>> {
    let begin = "begin read only; set local plan_cache_mode = force_custom_plan; set local work_mem = '64MB'";
    let mut tx = db.begin_with(begin).await?;
    let rows = sqlx::query!(
        r#"with details as (
               select purchases.id, purchases.buyer_id, kind, shown,
                      case kind when 'address' then regexp_replace(
                          lower(normalize(key, nfkc)), '[[:space:][:punct:]\u2010-\u2027\u3000-\u3020\u30fb]', '', 'g'
                      ) else key end as key
               from purchases join accounts on accounts.id = purchases.buyer_id
               left join deliveries on deliveries.order_id = purchases.order_id
               left join remembered_addresses as remembered on remembered.buyer_id = purchases.buyer_id,
               lateral (select coalesce(deliveries.address, remembered.address) as address) as given,
               lateral (select (given.address->>'line1') || coalesce(' ' || (given.address->>'line2'), '') as street,
                               given.address->>'city' as city, given.address->>'country' as country,
                               given.address->>'postal_code' as postcode, given.address->>'phone' as phone) as parts,
               lateral (values
                   (case when login like '%@%' then 'inbox' else 'phone' end, inbox_of(login) collate "default", null),
                   ('phone', phone, null),
                   ('address', country || street || city, street || ', ' || city),
                   ('address', country || street || postcode, street || ', ' || city)
               ) as detail (kind, key, shown)
               where sale_id = $1 and version > 0 and holds and key is not null
           ), shared as (
               select kind, coalesce(min(shown), key) as value, array_agg(distinct id) as members
               from details group by kind, key having count(*) > 1 and count(distinct buyer_id) > 1
           )
           select members[:$2] as "members!: Vec<PurchaseKey>", cardinality(members) as "size!",
                  jsonb_agg(jsonb_build_object('kind', kind, 'value', value) order by kind, value) as "shared!: Json<Vec<Shared>>"
           from shared group by members order by 2 desc, 1 offset $3 limit $4"#,
        sale.0,
        MAX_MEMBERS_SHOWN,
        after,
        limit.fetch(),
    )
    .fetch_all(&mut *tx)
    .await?;
    tx.commit().await?;

    let keys = rows.iter().flat_map(|row| &row.members).copied().unique().collect_vec();
    let entrants = store::load(db, sale, &keys).await?.into_iter();
    let entrants: HashMap<_, _> =
        entrants.map(|entrant| (entrant.purchase_id.key, entrant)).collect();
    let groups = rows.into_iter().zip(after + 1..).map(|(row, number)| Group {
        number,
        shared: row.shared.0.into_iter().unique_by(|shared| shared.kind).collect(),
        size: row.size,
        entrants: row.members.iter().filter_map(|key| entrants.get(key).cloned()).collect(),
    });
    Ok(groups.collect())
}
