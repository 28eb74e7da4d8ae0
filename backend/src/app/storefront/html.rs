//! The storefront's HTML: the embedded page with a head that names the shop or the sale, and the public
//! data that its first screen shows. It is made from other caches and kept as finished bytes, so a crowd
//! that opens a sale costs no query.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use poem::http::header::CONTENT_SECURITY_POLICY;
use poem::http::{HeaderValue, StatusCode};
use poem::{Endpoint, Request, Response};
use poem_openapi::types::ToJSON;
use serde_json::json;

use super::template::Template;
use super::{api, head};
use crate::buying::line::Draws;
use crate::catalog::sales::SaleCache;
use crate::infra::Outage;
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::shop::Shop;
use crate::shop::legal::LegalPages;
use crate::types::{SaleId, Timestamp};
use crate::web::assets::{self, Assets};
use crate::web::{Code, Prepared};

/// A sale's page holds its stock, so it is kept no longer than the sale's own figures.
const PAGES: Policy = Policy {
    name: "html",
    capacity: 1000,
    fresh: Duration::from_millis(500),
    max_age: Duration::from_secs(1),
};
/// The plain page works too, so a slow service delays a visitor no longer than this.
const RENDER_TIMEOUT: Duration = Duration::from_secs(1);

struct Rendered {
    html: Prepared,
    outdated_at: Option<Timestamp>,
}

impl Cached for Rendered {
    fn outdated_at(&self) -> Option<Timestamp> {
        self.outdated_at
    }
}

/// Serves every page and static file.
#[derive(Clone)]
pub struct Pages {
    assets: Arc<Assets>,
    policy: HeaderValue,
    sale_cache: SaleCache,
    /// A sale's page, or the one that serves all other paths.
    rendered: Cache<Option<SaleId>, Rendered>,
}

/// What the pages are made from.
#[derive(Clone)]
pub struct Sources {
    pub shop: Shop,
    pub settings: api::Api,
    pub sale_cache: SaleCache,
    pub draws: Draws,
}

impl Pages {
    pub fn new(caches: &Caches, sources: Sources) -> anyhow::Result<Self> {
        let assets = Arc::new(Assets::load()?);
        let template = Arc::new(Template::new(&assets)?);
        let (policy, sale_cache) = (template.policy.clone(), sources.sale_cache.clone());
        let follows = [Shop::CACHES, LegalPages::CACHES, SaleCache::CACHES].concat();
        let rendered = caches.derived(PAGES, &follows, (template, sources), render);
        Ok(Self { assets, policy, sale_cache, rendered })
    }

    /// The page, and whether what the path names exists. An unknown id never enters the cache.
    async fn find(&self, path: &str) -> Option<(Arc<Rendered>, bool)> {
        let sale = path.strip_prefix("/sales/").map(|id| id.trim_end_matches('/').parse());
        let (key, exists) = match sale.and_then(Result::ok) {
            None => (None, true),
            Some(id) => match self.rendered.in_memory(&Some(id)) {
                Some(Some(page)) => return Some((page, true)),
                _ => match self.sale_cache.listing(id).await {
                    Ok(_) => (Some(id), true),
                    Err(problem) => (None, problem.code != Code::NotFound),
                },
            },
        };
        Some((self.rendered.get(&key).await.ok()??, exists))
    }
}

async fn render(
    (template, sources): (Arc<Template>, Sources),
    keys: Vec<Option<SaleId>>,
) -> Result<HashMap<Option<SaleId>, Rendered>, Outage> {
    let (shop, settings) = (sources.shop.latest().await, sources.settings.settings().await?);
    let icon = shop.logo_url.as_deref().map(crate::catalog::pictures::small_copy_url);
    let mut pages = HashMap::new();
    for key in keys {
        let mut data = json!({"shop": settings});
        let (head, outdated_at) = match key {
            None => (head::of_shop(&shop), None),
            Some(id) => {
                let listing = match sources.sale_cache.listing(id).await {
                    Ok(listing) => listing,
                    Err(problem) if problem.code == Code::NotFound => continue,
                    Err(problem) => return Err(Outage::new("the sale", problem)),
                };
                data["sale"] = listing.sale.to_json().into();
                if listing.sale.terms.mode.is_drawn()
                    && let Ok(draw) = sources.draws.draw(id).await
                {
                    data["draw"] = draw.to_json().into();
                }
                (head::of_sale(&shop, &listing.sale), listing.outdated_at())
            }
        };
        let html = assets::page(template.fill(&head, icon.as_deref(), &data));
        pages.insert(key, Rendered { html, outdated_at });
    }
    Ok(pages)
}

impl Endpoint for Pages {
    type Output = Response;

    async fn call(&self, request: Request) -> poem::Result<Response> {
        let path = request.uri().path();
        if assets::is_storefront_page(path)
            && let Ok(Some((page, exists))) =
                tokio::time::timeout(RENDER_TIMEOUT, self.find(path)).await
        {
            let mut response = assets::respond(&page.html, &request);
            response.headers_mut().insert(CONTENT_SECURITY_POLICY, self.policy.clone());
            if !exists && response.status() == StatusCode::OK {
                response.set_status(StatusCode::NOT_FOUND);
            }
            return Ok(response);
        }
        self.assets.call(request).await
    }
}
