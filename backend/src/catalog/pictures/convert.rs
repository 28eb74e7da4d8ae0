//! From whatever was uploaded to an upright picture of bounded size, with no metadata but its colours.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageEncoder, ImageError, ImageReader, Limits};

use crate::web::{Code, FieldCode, Problem, Result};

/// Enough for a phone's 50-megapixel camera.
const MAX_PIXELS: u64 = 52_000_000;
const MAX_SIDE: u32 = 20_000;
const MAX_DECODED_BYTES: u64 = 4 * MAX_PIXELS;
const MAX_PROFILE_BYTES: usize = 8192;
const JPEG_QUALITY: u8 = 85;

#[derive(Clone, Copy)]
pub struct Shape {
    longest_side: u32,
    square: bool,
}

impl Shape {
    pub const LARGE: Self = Self { longest_side: 1600, square: false };
    pub const AVATAR: Self = Self { longest_side: 256, square: true };
}

pub struct Converted {
    pub file: Vec<u8>,
    pub extension: &'static str,
    pub width: u32,
    pub height: u32,
}

pub fn convert(file: &[u8], shape: Shape) -> Result<Converted> {
    let format = image::guess_format(file).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or_else(|| {
        Problem::from(Code::UnsupportedMediaType).detail("Send a JPEG, PNG or WebP file")
    })?;
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);

    // A small file can claim a huge picture, so its header is judged before any pixel is decoded.
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS
        || decoder.total_bytes() > MAX_DECODED_BYTES
    {
        return Err(too_many_pixels());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = decoder.icc_profile().ok().flatten().filter(|profile| {
        profile.len() <= MAX_PROFILE_BYTES && profile.get(16..20) == Some(b"RGB ")
    });
    let mut picture = shrink(DynamicImage::from_decoder(decoder).map_err(unreadable)?, shape);
    picture.apply_orientation(orientation);
    encode(&picture, profile).map_err(Problem::internal)
}

fn too_many_pixels() -> Problem {
    let megapixels = MAX_PIXELS / 1_000_000;
    Problem::from(Code::TooLarge)
        .detail(format!("The limit is {megapixels} megapixels, and {MAX_SIDE} pixels on a side"))
}

fn unreadable(error: ImageError) -> Problem {
    match error {
        ImageError::Limits(_) => too_many_pixels(),
        _ => Problem::invalid("", FieldCode::InvalidPicture, "is a damaged or incomplete picture"),
    }
}

fn shrink(mut picture: DynamicImage, shape: Shape) -> DynamicImage {
    if shape.square {
        let (width, height) = (picture.width(), picture.height());
        let side = width.min(height);
        picture = picture.crop_imm((width - side) / 2, (height - side) / 2, side, side);
    }
    let (side, longest) = (shape.longest_side, picture.width().max(picture.height()));
    if longest >= 2 * side {
        // Plain averaging looks as good from this far down, in a fraction of the time and memory.
        picture.thumbnail(side, side)
    } else if longest > side {
        picture.resize(side, side, FilterType::CatmullRom)
    } else {
        picture
    }
}

/// JPEG, unless some of the picture is transparent.
fn encode(picture: &DynamicImage, profile: Option<Vec<u8>>) -> image::ImageResult<Converted> {
    fn write(
        mut encoder: impl ImageEncoder,
        picture: DynamicImage,
        profile: Option<Vec<u8>>,
    ) -> image::ImageResult<()> {
        if let Some(profile) = profile {
            encoder.set_icc_profile(profile).map_err(ImageError::Unsupported)?;
        }
        let (width, height) = (picture.width(), picture.height());
        encoder.write_image(picture.as_bytes(), width, height, picture.color().into())
    }

    let mut file = Vec::new();
    let with_alpha = picture.color().has_alpha().then(|| picture.to_rgba8());
    let extension = match with_alpha.filter(|rgba| rgba.pixels().any(|pixel| pixel[3] < u8::MAX)) {
        Some(rgba) => write(PngEncoder::new(&mut file), rgba.into(), profile).map(|()| "png"),
        None => {
            let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
            write(encoder, picture.to_rgb8().into(), profile).map(|()| "jpg")
        }
    }?;
    Ok(Converted { file, extension, width: picture.width(), height: picture.height() })
}
