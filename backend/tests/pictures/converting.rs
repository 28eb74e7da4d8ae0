//! What converting a picture costs, and what it does to colours.

use image::ImageDecoder;
use image::codecs::jpeg::JpegDecoder;
use moxcms::ColorProfile;

use super::files::{Jpeg, empty_png, press_profile, webp};
use super::*;

/// Cyan and yellow, as a JPEG stores them.
const GREEN_INK: [u8; 4] = [0, 255, 0, 255];

/// The most memory that the node has ever held, which is what a container's cap is judged by.
#[cfg(target_os = "linux")]
fn peak_mib(shop: &Shop) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", shop.nodes[0].pid())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap() / 1024
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn no_picture_takes_a_node_past_its_memory_cap_and_photos_still_upload() {
    let shop = Shop::start().await;
    let (buyer, idle) = (shop.buyer().await, peak_mib(&shop));
    let progressive = |size| Jpeg { progressive: true, ..Jpeg::plain(size, &GREEN_INK) }.file();
    for file in [webp(7200, 7200), progressive((7200, 7200)), empty_png(7200, 7200)] {
        set_avatar(&buyer, file.clone()).await.refused(413, "too_large");
        upload(&shop.admin, file).await.refused(413, "too_large");
    }
    // A phone's largest photo, a print file, and then the largest that each budget allows.
    set_avatar(&buyer, Jpeg::plain((8160, 6120), &[90, 100, 170]).file()).await.expect(200);
    set_avatar(&buyer, Jpeg::plain((7200, 7200), &GREEN_INK).file()).await.expect(200);
    set_avatar(&buyer, progressive((2800, 2800))).await.expect(200);
    set_avatar(&buyer, webp(16_000, 340)).await.expect(200);
    assert!(peak_mib(&shop) < idle + 128, "from {idle} to {} MiB", peak_mib(&shop));

    upload(&shop.admin, progressive((12_800, 1800))).await.expect(201);
    assert!(peak_mib(&shop) < idle + 320, "from {idle} to {} MiB", peak_mib(&shop));
}

#[tokio::test]
async fn colours_are_served_as_a_browser_shows_the_upload() {
    let shop = Shop::start().await;
    let served = async |file: Vec<u8>| {
        let url = text(&upload(&shop.admin, file).await.expect(201)["url"]);
        fetch(&shop.visitor, &url).await.bytes().await.unwrap()
    };
    let tagged =
        |samples, profile| Jpeg { profile: Some(profile), ..Jpeg::plain((16, 16), samples) }.file();
    let mut heavy_profile = ColorProfile::new_pro_photo_rgb().encode().unwrap();
    heavy_profile.resize(20_000, 0);
    heavy_profile[..4].copy_from_slice(&20_000u32.to_be_bytes());
    let mut linear_png = Vec::new();
    let mut encoder = png::Encoder::new(&mut linear_png, 1, 1);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&[128]).unwrap();

    for (what, file, expected) in [
        ("CMYK", tagged(&GREEN_INK, press_profile()), [0, 167, 89]),
        ("CMYK with no profile", Jpeg::plain((16, 16), &GREEN_INK).file(), [0, 255, 0]),
        ("CMYK with a broken profile", tagged(&GREEN_INK, vec![7; 300]), [0, 255, 0]),
        ("a heavy RGB profile", tagged(&[128; 3], heavy_profile), [146; 3]),
        (
            "grey",
            tagged(&[128], ColorProfile::new_gray_with_gamma(1.8).encode().unwrap()),
            [146; 3],
        ),
        ("a PNG's gamma", linear_png, [188; 3]),
    ] {
        let Rgb(colour) = image::load_from_memory(&served(file).await).unwrap().into_rgb8()[(0, 0)];
        let near = colour.iter().zip(expected).all(|(is, expected)| is.abs_diff(expected) <= 4);
        assert!(near, "{what} is {colour:?}");
    }

    // A phone's wider range of colours is kept.
    let p3 = ColorProfile::new_display_p3().encode().unwrap();
    let file = served(tagged(&[90, 100, 170], p3.clone())).await;
    assert_eq!(JpegDecoder::new(Cursor::new(file)).unwrap().icc_profile().unwrap(), Some(p3));
}

#[tokio::test]
async fn the_hidden_colour_of_transparent_pixels_does_not_bleed_into_a_shrunken_edge() {
    let shop = Shop::start().await;
    let pixel = |x, _| if x < 1601 { [255, 0, 0, 0].into() } else { [0, 0, 255, 255].into() };
    let logo = encoded(RgbaImage::from_fn(3200, 4, pixel), ImageFormat::Png);
    let url = text(&upload(&shop.admin, logo).await.expect(201)["url"]);
    for (url, width) in [(small(&url), 640), (url, 1600)] {
        let file = fetch(&shop.visitor, &url).await.bytes().await.unwrap();
        let shown = image::load_from_memory_with_format(&file, ImageFormat::Png).unwrap();
        assert_eq!(shown.width(), width);
        assert!(shown.pixels().any(|(.., pixel)| (1..255).contains(&pixel[3])));
        assert!(shown.pixels().all(|(.., pixel)| pixel[0] == 0));
    }
}
