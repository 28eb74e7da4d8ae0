//! Uploading pictures, and what is served of them.

mod converting;
mod files;
mod serving;

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, GenericImageView, ImageEncoder, ImageFormat, Rgb, RgbImage, RgbaImage};
use reqwest::Method;

use crate::harness::{Answer, Caller, Shop, text};

async fn upload(admin: &Caller, file: impl Into<reqwest::Body>) -> Answer {
    admin.send(admin.request(Method::POST, "/api/v1/admin/pictures").body(file)).await
}

async fn set_avatar(buyer: &Caller, file: Vec<u8>) -> Answer {
    buyer.send(buyer.request(Method::PUT, "/api/v1/me/avatar").body(file)).await
}

/// The URL of a picture's copy for lists.
fn small(url: &str) -> String {
    url.replace("/pictures/", "/pictures/small/")
}

async fn fetch(visitor: &Caller, url: &str) -> reqwest::Response {
    visitor.request(Method::GET, url).send().await.unwrap()
}

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Red on the left and blue on the right, from a camera that was turned a quarter.
fn sideways_photo() -> Vec<u8> {
    let colour = |x, _| if x < 1000 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) };
    let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0taken at home";
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new(&mut file);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.encode_image(&RgbImage::from_fn(2000, 20, colour)).unwrap();
    file
}

#[tokio::test]
async fn a_photo_is_served_upright_small_and_anonymous_by_any_node() {
    let shop = Shop::with_two_nodes().await;
    let picture = upload(&shop.admin, sideways_photo()).await.expect(201);
    assert_eq!((&picture["width"], &picture["height"]), (&16.into(), &1600.into()));
    assert_eq!(upload(&shop.admin, sideways_photo()).await.expect(201), picture);

    // A node that shows a later sale has also heard of the upload, and will not drop its copy for it.
    shop.sale(serde_json::json!({})).await;
    let (elsewhere, url) = (shop.visitor.at(&shop.nodes[1]), text(&picture["url"]));
    let response = fetch(&elsewhere, &url).await;
    assert_eq!(response.headers()["content-type"], "image/jpeg");
    assert_eq!(response.headers()["cache-control"], "public, max-age=31536000, immutable");
    let file = response.bytes().await.unwrap();
    let served = String::from_utf8_lossy(&file);
    assert!(!served.contains("taken at home") && !served.contains("Exif"));
    let shown = image::load_from_memory(&file).unwrap();
    assert!(shown.get_pixel(8, 100)[0] > 200 && shown.get_pixel(8, 1500)[2] > 200);

    // Neither a picture that a node has served nor a made-up name reaches the database.
    shop.sql("alter table pictures rename to out_of_reach").await;
    assert_eq!(fetch(&elsewhere, &url).await.bytes().await.unwrap(), file);
    let made_up = format!("/api/v1/pictures/{}.jpg", "0".repeat(64));
    for url in [made_up, url.replace(".jpg", ".svg")] {
        assert_eq!(fetch(&elsewhere, &url).await.status(), 404);
    }
}

#[tokio::test]
async fn transparency_is_kept_and_what_is_no_fit_picture_is_refused() {
    let shop = Shop::start().await;
    let logo = RgbaImage::from_fn(40, 30, |x, _| [9, 9, 9, if x < 20 { 0 } else { 255 }].into());
    let stored = upload(&shop.admin, encoded(logo.clone(), ImageFormat::WebP)).await.expect(201);
    let file = fetch(&shop.visitor, &text(&stored["url"])).await.bytes().await.unwrap();
    assert_eq!(image::load_from_memory(&file).unwrap().into_rgba8(), logo);

    let script = "<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>";
    for file in [script, "GIF89a", ""] {
        upload(&shop.admin, file).await.refused(415, "unsupported_media_type");
    }
    let png = encoded(logo, ImageFormat::Png);
    upload(&shop.admin, png[..png.len() / 2].to_vec()).await.refused(400, "invalid_request");

    for (width, height) in [(10_000, 10_000), (1_000_000, 1)] {
        upload(&shop.admin, files::empty_png(width, height)).await.refused(413, "too_large");
    }
    assert_eq!(shop.count("select count(*) from pictures").await, 1);
}
