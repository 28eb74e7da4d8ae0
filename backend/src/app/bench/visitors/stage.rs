//! The sale that visitors come to, and all that a process needs to know to send some there.

use std::io::Cursor;
use std::net::SocketAddr;

use anyhow::{Context, ensure};
use image::{ImageFormat, Rgb, RgbImage};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::app::bench::client::{Connection, Request};
use crate::app::bench::proxy::Proxy;
use crate::app::bench::rig::Rig;
use crate::infra::{DEFAULT_PREFIX, namespace, postgres};
use crate::types::{SaleId, Timestamp};

/// Grain keeps so small a picture as heavy as a real photo, and it is quick to make.
const PHOTO_SIDE: u32 = 512;
const PHOTO_GRAIN: u8 = 128;
/// Buyers are told to pay here. Nobody goes: the rehearsal plays the merchant who records the money.
const CHECKOUT_URL: &str = "https://checkout.example/pay";

#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    /// The nodes, or else the proxy.
    pub servers: Vec<SocketAddr>,
    /// The proxy's.
    pub certificate: Option<String>,
    /// Where the merchant's own server calls, and with which token.
    pub merchant: (SocketAddr, String),
    pub redis_url: String,
    pub namespace: String,
    pub sale: SaleId,
    pub variant: String,
    pub price: i64,
    pub units: u32,
    pub has_lobby: bool,
    pub starts_at: Timestamp,
    /// The part of the script's URL that changes with each release.
    pub release: String,
    /// The name of the product's photo.
    pub photo: Option<String>,
}

impl Stage {
    /// A sale with the default challenge, changed by `options`.
    pub async fn set(
        rig: &Rig,
        proxy: Option<&Proxy>,
        photo: Option<&str>,
        units: u32,
        mut options: Value,
    ) -> anyhow::Result<Self> {
        let product = json!({"name": "Rehearsal", "list_price": 19_900, "currency": "USD", "image_url": photo});
        options["product_id"] = rig.call("POST", "/admin/products", &product).await?["id"].take();
        options["challenge_policy"] = Value::Null;
        options["checkout_url"] = CHECKOUT_URL.into();
        let sale = rig.sale(units, &options).await?;
        let terms = rig.call("GET", &format!("/sales/{sale}"), &Value::Null).await?;

        let page = Request { method: "GET", host: "bench", path: "/", headers: &[], body: &[] };
        let page = Connection::open(rig.nodes[0].address).await?.send(&page).await?.body;
        let release = str::from_utf8(&page)?.split_once("/static/");
        let release = release.and_then(|(_, rest)| rest.split('/').next());
        let nodes = rig.nodes.iter().map(|node| node.address);
        Ok(Self {
            servers: proxy.map_or_else(|| nodes.collect(), |proxy| vec![proxy.address]),
            certificate: proxy.map(|proxy| proxy.certificate.clone()),
            merchant: (rig.nodes[0].address, rig.token.clone()),
            redis_url: rig.stack.urls().redis.clone(),
            namespace: namespace(DEFAULT_PREFIX, postgres::shop(&rig.db).await?.id),
            sale,
            variant: Deserialize::deserialize(&terms["variants"][0]["id"])?,
            price: Deserialize::deserialize(&terms["price"])?,
            units,
            has_lobby: terms["mode"] == "fair_start",
            starts_at: Deserialize::deserialize(&terms["starts_at"])?,
            release: release.context("the page has no script")?.to_owned(),
            photo: photo.and_then(|url| url.rsplit('/').next()).map(str::to_owned),
        })
    }
}

/// Uploads a photo of about 100 kB, and returns its URL.
pub async fn upload_photo(rig: &Rig) -> anyhow::Result<String> {
    let (mut random, mut file) = (fastrand::Rng::with_seed(1), Cursor::new(Vec::new()));
    let grain = |_, _| Rgb([random.u8(..PHOTO_GRAIN); 3]);
    RgbImage::from_fn(PHOTO_SIDE, PHOTO_SIDE, grain).write_to(&mut file, ImageFormat::Jpeg)?;
    let bearer = format!("Bearer {}", rig.token);
    let upload = Request {
        method: "POST",
        host: "bench",
        path: "/api/v1/admin/pictures",
        headers: &[("authorization", &bearer), ("content-type", "image/jpeg")],
        body: file.get_ref(),
    };
    let answer = Connection::open(rig.nodes[0].address).await?.send(&upload).await?;
    ensure!(answer.status == 201, "the photo got {}", answer.status);
    Ok(Deserialize::deserialize(&answer.json::<Value>()?["url"])?)
}
