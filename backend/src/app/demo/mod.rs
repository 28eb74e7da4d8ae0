//! The sample shop of `up --demo`. Stocking it again adds only what is missing, and leaves alone
//! every account, every order, and whatever the merchant has made.

mod samples;
mod sign_ins;
mod store;

use anyhow::{anyhow, ensure};
use poem_openapi::types::ParseFromJSON;
use serde_json::{Value, json};
use sqlx::PgPool;

use self::samples::{BRANDS, SAMPLES, Sample};
pub use self::sign_ins::{SignIn, sign_ins};
use crate::catalog::home::{Banner, Brand, Home, ShowcaseChanges};
use crate::catalog::pictures::Pictures;
use crate::catalog::products::create_product;
use crate::catalog::sales::{NewSale, SaleEditor};
use crate::infra::Transaction;
use crate::types::{ProductId, SaleId, Timestamp};

/// The actor in the history of a sample sale.
const ACTOR: &str = "demo";
const FEATURED: usize = 4;

pub struct Demo<'a> {
    pub db: &'a PgPool,
    pub pictures: &'a Pictures,
    pub editor: &'a SaleEditor,
    pub home: &'a Home,
}

impl Demo<'_> {
    pub async fn stock(&self) -> anyhow::Result<()> {
        let is_new = store::product(self.db, SAMPLES[0].key).await?.is_none();
        // The demo's pay page would let anyone mark a real order paid.
        ensure!(
            !is_new || !store::has_products(self.db).await?,
            "this data folder holds a real shop; leave out --demo, or give the demo another --data-dir"
        );
        let (mut products, mut banners) = (Vec::new(), Vec::new());
        for sample in &SAMPLES {
            let product = self.product(sample).await?;
            let sale = self.sale(sample, product).await?;
            products.push(product);
            if let Some(banner) = &sample.banner {
                banners.push(Banner {
                    title: banner.title.to_owned(),
                    subtitle: Some(banner.subtitle.to_owned()),
                    image_url: self.pictures.save_drawing(&banner.drawing(sample.drawing)).await?,
                    link_url: Some(format!("/sales/{sale}")),
                });
            }
        }
        products.truncate(FEATURED);
        self.arrange(is_new, banners, products).await
    }

    async fn product(&self, sample: &Sample) -> anyhow::Result<ProductId> {
        if let Some(id) = store::product(self.db, sample.key).await? {
            return Ok(id);
        }
        let Sample { name, title, description, brand, list_price, .. } = sample;
        let new = parse(json!({
            "name": name, "title": title, "description": description, "brand": brand,
            "image_url": self.pictures.save_drawing(sample.drawing).await?,
            "list_price": list_price, "currency": "USD",
        }))?;
        let mut tx = Transaction::begin(self.db).await?;
        let id = create_product(&mut *tx, new).await?.id;
        store::remember_product(&mut *tx, sample.key, id).await?;
        tx.commit().await?;
        Ok(id)
    }

    /// A sale that has run out is run again if nobody took part, and otherwise followed by a new one.
    async fn sale(&self, sample: &Sample, product: ProductId) -> anyhow::Result<SaleId> {
        let now = Timestamp::now();
        let minute =
            |seconds: i64| Timestamp::from_millis((now.millis() / 60_000 + seconds / 60) * 60_000);
        let mut terms = (sample.options)();
        terms["product_id"] = json!(product);
        terms["price"] = json!(sample.price);
        terms["starts_at"] = json!(minute(sample.runs.0));
        terms["ends_at"] = json!(minute(sample.runs.1));
        terms["draw_at"] = json!(sample.draw_in.map(minute));
        terms["published"] = json!(true);
        let new: NewSale = parse(terms)?;

        if let Some(last) = store::last_sale(self.db, product, ACTOR).await? {
            if now < last.ends_at || new.ends_at < now {
                return Ok(last.id);
            }
            if !last.edited && self.editor.restart(last.id, &new).await? {
                return Ok(last.id);
            }
        }
        Ok(self.editor.create(ACTOR, &new).await?.id)
    }

    /// Fills an empty home page once. After that it only points its own banners at their sales.
    async fn arrange(
        &self,
        is_new: bool,
        samples: Vec<Banner>,
        featured: Vec<ProductId>,
    ) -> anyhow::Result<()> {
        let mut shown = self.home.showcase().await?;
        for banner in &mut shown.banners {
            let to_a_sale = banner.link_url.as_ref().is_some_and(|url| url.starts_with("/sales/"));
            let sample = samples.iter().find(|sample| sample.image_url == banner.image_url);
            if let Some(sample) = sample.filter(|_| to_a_sale) {
                banner.link_url.clone_from(&sample.link_url);
            }
        }
        let is_empty =
            shown.banners.is_empty() && shown.brands.is_empty() && shown.featured.is_empty();
        let changes = if is_new && is_empty {
            let mut brands = Vec::new();
            for (name, logo) in BRANDS {
                let logo_url = Some(self.pictures.save_drawing(logo).await?);
                brands.push(Brand { name: name.to_owned(), logo_url, link_url: None });
            }
            ShowcaseChanges {
                based_on_version: None,
                banners: Some(samples),
                brands: Some(brands),
                featured_ids: Some(featured),
            }
        } else {
            ShowcaseChanges {
                banners: Some(shown.banners),
                brands: None,
                featured_ids: None,
                based_on_version: None,
            }
        };
        Ok(self.home.edit(changes).await?)
    }
}

fn parse<T: ParseFromJSON>(value: Value) -> anyhow::Result<T> {
    T::parse_from_json(Some(value)).map_err(|error| anyhow!(error.into_message()))
}
