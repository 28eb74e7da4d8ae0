//! From whatever was uploaded to an upright picture of bounded size, with no metadata but its colours.

use anyhow::Context;
use fast_image_resize::images::TypedImage;
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{MulDiv, ResizeOptions, Resizer};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ImageEncoder, RgbaImage};

use super::decode::{Decoded, decode};
use super::shape::Shape;
use crate::web::{Problem, Result};

const JPEG_QUALITY: u8 = 85;

pub struct Converted {
    pub file: Vec<u8>,
    pub extension: &'static str,
    pub width: u32,
    pub height: u32,
}

/// Gives a JPEG, unless some of the picture is transparent.
pub fn convert(file: &[u8], shape: Shape) -> Result<Converted> {
    redraw(decode(file, shape)?, shape, false).map_err(Problem::internal)
}

/// The copy for lists of a file that [`convert`] made, in the same format.
pub fn small_copy(file: &[u8]) -> Vec<u8> {
    let is_png = image::guess_format(file).is_ok_and(|format| format == image::ImageFormat::Png);
    decode(file, Shape::SMALL)
        .ok()
        .filter(|decoded| Shape::SMALL.fit(decoded.size) != decoded.size)
        .and_then(|decoded| redraw(decoded, Shape::SMALL, is_png).ok())
        // A drawing, or a picture that is small already, is its own small copy.
        .map_or_else(|| file.to_vec(), |small| small.file)
}

fn redraw(decoded: Decoded, shape: Shape, always_png: bool) -> anyhow::Result<Converted> {
    let Decoded { mut pixels, size, colours, orientation } = decoded;
    let transparent = !colours.is_ink() && pixels.pixels().any(|pixel| pixel[3] < u8::MAX);
    if pixels.dimensions() != shape.fit(size) {
        pixels = resize(pixels, shape.fit(size), shape.crops(), transparent)?;
    }
    let profile = colours.apply(&mut pixels)?;
    let mut picture = DynamicImage::from(pixels);
    picture.apply_orientation(orientation);

    let (width, height, mut file) = (picture.width(), picture.height(), Vec::new());
    let extension = if transparent || always_png {
        write(PngEncoder::new(&mut file), &picture, profile)?;
        "png"
    } else {
        let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
        write(encoder, &picture.into_rgb8().into(), profile)?;
        "jpg"
    };
    Ok(Converted { file, extension, width, height })
}

fn resize(
    mut large: RgbaImage,
    (width, height): (u32, u32),
    crop: bool,
    transparent: bool,
) -> anyhow::Result<RgbaImage> {
    let mut small = vec![0; 4 * width as usize * height as usize];
    let mut from = TypedImage::<U8x4>::from_buffer(large.width(), large.height(), &mut large)?;
    let mut to = TypedImage::<U8x4>::from_buffer(width, height, &mut small)?;
    // Colours are weighted by opacity here, in place. The resizer would do it in a second copy.
    let (alpha, mut options) = (MulDiv::new(), ResizeOptions::new().use_alpha(false));
    if crop {
        options = options.fit_into_destination(None);
    }
    if transparent {
        alpha.multiply_alpha_inplace_typed(&mut from)?;
    }
    Resizer::new().resize_typed(&from, &mut to, &options)?;
    if transparent {
        alpha.divide_alpha_inplace_typed(&mut to)?;
    }
    RgbaImage::from_raw(width, height, small).context("the resized picture has the wrong size")
}

fn write(
    mut encoder: impl ImageEncoder,
    picture: &DynamicImage,
    profile: Option<Vec<u8>>,
) -> anyhow::Result<()> {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile)?;
    }
    let (width, height) = (picture.width(), picture.height());
    Ok(encoder.write_image(picture.as_bytes(), width, height, picture.color().into())?)
}
