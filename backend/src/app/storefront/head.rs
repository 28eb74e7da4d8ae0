//! What a page's `<head>` tells link previews and search engines, which run no script.

use serde_json::{Value, json};

use super::template::data_block;
use crate::catalog::sales::{Availability, Sale};
use crate::engine::ledger::SaleStatus;
use crate::shop::Identity;
use crate::types::markup::escape;

const MAX_SUMMARY_CHARS: usize = 200;

pub fn of_shop(shop: &Identity) -> String {
    let mut head = start(shop, &shop.name);
    head += &property("og:type", "website");
    head += &property("og:title", &shop.name);
    head.extend(shop.logo_url.iter().map(|logo| property("og:image", &shop.absolute_url(logo))));
    head
}

pub fn of_sale(shop: &Identity, sale: &Sale) -> String {
    let product = &sale.product;
    let url = shop.absolute_url(&format!("/sales/{}", sale.id));
    let price = sale.currency.in_major_units(sale.terms.price);
    let summary =
        summary(sale).unwrap_or_else(|| format!("{price} {} · {}", sale.currency, shop.name));
    let picture = product.image_url.as_ref().or(shop.logo_url.as_ref());
    let card = if product.image_url.is_some() { "summary_large_image" } else { "summary" };

    let mut head = start(shop, &format!("{} · {}", product.name, shop.name));
    head += &format!(r#"<link rel="canonical" href="{}">"#, escape(&url));
    head += &format!(r#"<meta name="description" content="{}">"#, escape(&summary));
    head += &format!(r#"<meta name="twitter:card" content="{card}">"#);
    for (name, content) in [
        ("og:type", "product"),
        ("og:title", &product.name),
        ("og:description", &summary),
        ("og:url", &url),
        ("product:price:amount", &price),
        ("product:price:currency", sale.currency.code()),
    ] {
        head += &property(name, content);
    }
    head.extend(picture.map(|picture| property("og:image", &shop.absolute_url(picture))));
    let data = structured_data(shop, sale, &url, &summary);
    head + &data_block(r#"type="application/ld+json""#, &data)
}

fn start(shop: &Identity, title: &str) -> String {
    format!("<title>{}</title>{}", escape(title), property("og:site_name", &shop.name))
}

fn property(name: &str, content: &str) -> String {
    format!(r#"<meta property="{name}" content="{}">"#, escape(content))
}

/// The product's title and the start of its description.
fn summary(sale: &Sale) -> Option<String> {
    let parts = [sale.product.title.clone(), sale.product.description_text()];
    let parts: Vec<_> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    let text = Some(parts.join(" · ")).filter(|text| !text.is_empty())?;
    Some(match text.char_indices().nth(MAX_SUMMARY_CHARS) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text,
    })
}

/// A schema.org Product.
fn structured_data(shop: &Identity, sale: &Sale, url: &str, summary: &str) -> Value {
    let availability = match (sale.status, sale.availability) {
        (SaleStatus::Live, Availability::InStock) => "InStock",
        (SaleStatus::Ended, _) | (_, Availability::SoldOut) => "SoldOut",
        _ => "OutOfStock",
    };
    let photos: Vec<_> = sale.product.image_urls.iter().map(|url| shop.absolute_url(url)).collect();
    let mut data = json!({
        "@context": "https://schema.org",
        "@type": "Product",
        "name": sale.product.name,
        "description": summary,
        "image": photos,
        "offers": {
            "@type": "Offer",
            "url": url,
            "price": sale.currency.in_major_units(sale.terms.price),
            "priceCurrency": sale.currency,
            "availability": format!("https://schema.org/{availability}"),
            "availabilityStarts": sale.terms.starts_at,
            "availabilityEnds": sale.terms.ends_at,
            "seller": {"@type": "Organization", "name": shop.name},
        },
    });
    if let Some(brand) = &sale.product.brand {
        data["brand"] = json!({"@type": "Brand", "name": brand});
    }
    data
}
