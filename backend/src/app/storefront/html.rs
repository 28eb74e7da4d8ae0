//! The storefront's HTML: the embedded page with a head that names the shop or the sale. It is made
//! from other caches and kept as finished bytes, so a crowd that opens a sale costs no query.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use poem::http::StatusCode;
use poem::{Endpoint, Request, Response};

use super::head;
use crate::catalog::sales::SaleCache;
use crate::infra::Outage;
use crate::infra::cache::{Cache, Cached, Caches, Policy};
use crate::shop::Shop;
use crate::types::SaleId;
use crate::types::markup::escape;
use crate::web::assets::{self, Assets};
use crate::web::{Code, Prepared};

const PAGES: Policy = Policy {
    name: "html",
    capacity: 1000,
    fresh: Duration::from_secs(2),
    max_age: Duration::from_secs(10),
};
/// A buyer does not need the head, so a slow service delays the page no longer than this.
const HEAD_TIMEOUT: Duration = Duration::from_secs(1);
/// These are in the embedded page, and are replaced.
const TITLE: &str = "<title>flashsale</title>";
const ICON: &str = r#"<link rel="icon" href=""#;

struct Rendered(Prepared);

impl Cached for Rendered {}

/// Serves every page and static file.
#[derive(Clone)]
pub struct Pages {
    assets: Arc<Assets>,
    sale_cache: SaleCache,
    /// A sale's page, or the one that serves all other paths.
    rendered: Cache<Option<SaleId>, Rendered>,
}

#[derive(Clone)]
struct Sources {
    template: Arc<Template>,
    shop: Shop,
    sale_cache: SaleCache,
}

/// The embedded page, cut at its title and around its icon's URL.
struct Template {
    before_title: String,
    before_icon: String,
    icon: String,
    after_icon: String,
}

impl Template {
    fn parse(page: &str) -> Option<Self> {
        let (before_title, rest) = page.split_once(TITLE)?;
        let (before_icon, rest) = rest.split_once(ICON)?;
        let (icon, after_icon) = rest.split_once('"')?;
        let [before_title, before_icon, icon, after_icon] =
            [before_title, before_icon, icon, after_icon].map(str::to_owned);
        Some(Self { before_title, before_icon, icon, after_icon })
    }

    fn fill(&self, head: &str, logo: Option<&str>) -> String {
        let Self { before_title, before_icon, icon, after_icon } = self;
        let icon = logo.map_or_else(|| icon.clone(), escape);
        format!("{before_title}{head}{before_icon}{ICON}{icon}\"{after_icon}")
    }
}

impl Pages {
    pub fn new(caches: &Caches, shop: &Shop, sale_cache: &SaleCache) -> anyhow::Result<Self> {
        let assets = Arc::new(Assets::load()?);
        let template =
            Template::parse(&assets.storefront).context("index.html has no title or icon")?;
        let sources = Sources {
            template: template.into(),
            shop: shop.clone(),
            sale_cache: sale_cache.clone(),
        };
        let follows = [Shop::CACHES, SaleCache::CACHES].concat();
        let rendered = caches.derived(PAGES, &follows, sources, render);
        Ok(Self { assets, sale_cache: sale_cache.clone(), rendered })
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
    Sources { template, shop, sale_cache }: Sources,
    keys: Vec<Option<SaleId>>,
) -> Result<HashMap<Option<SaleId>, Rendered>, Outage> {
    let (shop, mut pages) = (shop.latest().await, HashMap::new());
    let icon = shop.logo_url.as_deref().map(crate::catalog::pictures::small_copy_url);
    for key in keys {
        let head = match key {
            None => head::of_shop(&shop),
            Some(id) => match sale_cache.listing(id).await {
                Ok(listing) => head::of_sale(&shop, &listing.sale),
                Err(problem) if problem.code == Code::NotFound => continue,
                Err(problem) => return Err(Outage::new("the sale", problem)),
            },
        };
        pages.insert(key, Rendered(assets::page(template.fill(&head, icon.as_deref()))));
    }
    Ok(pages)
}

impl Endpoint for Pages {
    type Output = Response;

    async fn call(&self, request: Request) -> poem::Result<Response> {
        let path = request.uri().path();
        if assets::is_storefront_page(path)
            && let Ok(Some((page, exists))) =
                tokio::time::timeout(HEAD_TIMEOUT, self.find(path)).await
        {
            let mut response = assets::respond(&page.0, &request);
            if !exists && response.status() == StatusCode::OK {
                response.set_status(StatusCode::NOT_FOUND);
            }
            return Ok(response);
        }
        self.assets.call(request).await
    }
}
