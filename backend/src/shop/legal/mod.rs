//! The pages that the law asks of a shop. An edit adds a version and no version ever changes, so the
//! terms that an order was made under can always be read again.

pub mod api;
mod store;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use poem_openapi::Object;
use serde::{Deserialize, Serialize};
use sqlx::PgPool;

use crate::infra::cache::{Cache, Cached, Caches, Only, Policy};
use crate::infra::{Outage, Transaction};
use crate::types::Timestamp;
use crate::types::wire::stored_enum;
use crate::web::{Code, Prepared, Reason, Result};

const LATEST: Policy = Policy {
    name: "legal_pages",
    capacity: 16,
    fresh: Duration::from_secs(30),
    max_age: Duration::from_secs(120),
};
const VERSIONS: Policy = Policy {
    name: "legal_page",
    capacity: 64,
    fresh: Duration::from_secs(600),
    max_age: Duration::from_secs(1800),
};

stored_enum! {
    "legal_page_kind",
    pub enum LegalPageKind { Terms, Privacy, Returns, Imprint }
}

/// One version of a page.
#[derive(Object)]
pub struct LegalPage {
    kind: LegalPageKind,
    /// It rises with each edit.
    version: i32,
    published_at: Timestamp,
    markdown: String,
    /// Sanitised, so it can be put in a page as it is.
    html: String,
}

/// A page's newest version, which may be the one that took it down.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Latest {
    kind: LegalPageKind,
    version: i32,
    is_shown: bool,
}

struct Rendered(Prepared);

impl Cached for Vec<Latest> {}
impl Cached for Rendered {}

type VersionKey = (LegalPageKind, i32);

#[derive(Clone)]
pub struct LegalPages {
    db: PgPool,
    latest: Cache<Only, Vec<Latest>>,
    versions: Cache<VersionKey, Rendered>,
}

impl LegalPages {
    /// The caches to follow for whoever lists the pages.
    pub const CACHES: &[&str] = &[LATEST.name];

    pub fn new(db: &PgPool, caches: &Caches) -> Self {
        let latest = caches.stored(LATEST, |db, _| async move {
            Ok(HashMap::from([(Only::Value, store::latest(&db).await?)]))
        });
        Self { db: db.clone(), latest, versions: caches.derived(VERSIONS, &[], db.clone(), render) }
    }

    /// The pages that the shop has now, in the order of a footer.
    pub async fn shown(&self) -> Result<Vec<LegalPageKind>, Outage> {
        let latest = self.latest.value().await?;
        Ok(latest.iter().filter(|page| page.is_shown).map(|page| page.kind).collect())
    }

    /// A version that never existed costs no query.
    async fn read(&self, kind: LegalPageKind, version: Option<i32>) -> Result<Arc<Rendered>> {
        let latest = self.latest.value().await?;
        let latest = latest.iter().find(|page| page.kind == kind).ok_or(Code::NotFound)?.version;
        let version = Some(version.unwrap_or(latest)).filter(|n| (1..=latest).contains(n));
        let key = (kind, version.ok_or(Code::NotFound)?);
        Ok(self.versions.get(&key).await?.ok_or(Code::NotFound)?)
    }

    /// Gives the page this text, or takes it down. `replaces` is the version that the editor saw.
    async fn publish(
        &self,
        kind: LegalPageKind,
        markdown: Option<&str>,
        replaces: Option<i32>,
    ) -> Result<Option<LegalPage>> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut tx).await?;
        let current = store::find(&mut *tx, kind, None).await?;
        if current.as_ref().map(|page| page.markdown.as_str()) == markdown {
            return Ok(current);
        }
        if replaces.is_some_and(|seen| seen != current.map_or(0, |page| page.version)) {
            return Err(Reason::PageChanged.into());
        }
        store::add_version(&mut tx, kind, markdown).await?;
        let page = store::find(&mut *tx, kind, None).await?;
        LATEST.invalidate(&mut tx, [Only::Value]);
        tx.commit().await?;
        Ok(page)
    }
}

async fn render(
    db: PgPool,
    keys: Vec<VersionKey>,
) -> Result<HashMap<VersionKey, Rendered>, Outage> {
    let mut pages = HashMap::new();
    for key @ (kind, version) in keys {
        let page = store::find(&db, kind, Some(version)).await?;
        pages.extend(page.map(|page| (key, Rendered(Prepared::json(&page)))));
    }
    Ok(pages)
}
