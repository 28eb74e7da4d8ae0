//! From a file to pixels, within a budget of memory. A file of 40 bytes can claim 50 megapixels, so
//! what it will cost is worked out from its header, before any pixel is decoded.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, Limits, RgbImage, RgbaImage};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::colour::Colours;
use super::shape::Shape;
use crate::web::{Code, FieldCode, Problem, Result};

/// Enough for a phone's 50-megapixel camera.
const MAX_PIXELS: u64 = 52_000_000;
const MAX_SIDE: u32 = 20_000;
/// What a PNG's compressed text and colour profile may unpack to.
const MAX_METADATA_BYTES: u64 = 8 << 20;
const RGBA_BYTES: u64 = 4;
/// Bytes for each decoded pixel: the decoder's own planes or frames, its output, and the RGBA copy.
const JPEG_BYTES: u64 = 8;
const WEBP_BYTES: u64 = 12;
/// A JPEG is decoded at the first of these that is large enough, which costs no full-size copy.
const JPEG_SCALES: [JpegScale; 5] = [
    JpegScale::Eighth,
    JpegScale::Quarter,
    JpegScale::ThreeEighths,
    JpegScale::Half,
    JpegScale::ThreeQuarters,
];

pub struct Decoded {
    /// Four channels, which `colours` gives their meaning.
    pub pixels: RgbaImage,
    /// The picture's width and height in the file. `pixels` may be smaller.
    pub size: (u32, u32),
    pub colours: Colours,
    pub orientation: Orientation,
}

pub fn decode(file: &[u8], shape: Shape) -> Result<Decoded> {
    match image::guess_format(file) {
        Ok(ImageFormat::Jpeg) => jpeg(file, shape),
        Ok(ImageFormat::Png) => {
            let mut limits = Limits::no_limits();
            limits.max_alloc = Some(MAX_METADATA_BYTES);
            let decoder = PngDecoder::with_limits(Cursor::new(file), limits);
            let decoder = decoder.map_err(|error| match error {
                image::ImageError::Limits(_) => too_many_pixels(),
                other => damaged(other),
            })?;
            let gamma = png_gamma(file);
            let bytes = match decoder.color_type() {
                image::ColorType::Rgba8 => RGBA_BYTES,
                other => RGBA_BYTES + u64::from(other.bytes_per_pixel()),
            };
            at_full_size(decoder, bytes, gamma, shape)
        }
        Ok(ImageFormat::WebP) => {
            let decoder = WebPDecoder::new(Cursor::new(file)).map_err(damaged)?;
            at_full_size(decoder, WEBP_BYTES, None, shape)
        }
        _ => Err(Problem::from(Code::UnsupportedMediaType).detail("Send a JPEG, PNG or WebP file")),
    }
}

/// `PngDecoder::gamma_value` reads a field that only the encoder sets.
fn png_gamma(file: &[u8]) -> Option<f64> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_ignore_iccp_chunk(true);
    decoder.set_ignore_text_chunk(true);
    Some(decoder.read_info().ok()?.info().gamma()?.into_value().into())
}

fn at_full_size(
    mut decoder: impl ImageDecoder,
    bytes_per_pixel: u64,
    gamma: Option<f64>,
    shape: Shape,
) -> Result<Decoded> {
    let size = decoder.dimensions();
    check_cost(size, area(size).saturating_mul(bytes_per_pixel), shape)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let colours = Colours::of_light(decoder.icc_profile().ok().flatten(), gamma);
    let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
    Ok(Decoded { pixels, size, colours, orientation })
}

fn jpeg(file: &[u8], shape: Shape) -> Result<Decoded> {
    let any_size = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_max_width(any_size).set_max_height(any_size);
    let options = options.set_strict_mode(false);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let narrow = |(width, height): (usize, usize)| (width as u32, height as u32);
    // A file that gives its height only after its pixels cannot be judged first.
    let size = decoder.dimensions().map(narrow).filter(|size| area(*size) > 0);
    let size = size.ok_or_else(|| damaged(()))?;

    let wanted = shape.fit(size);
    let scaled = JPEG_SCALES.into_iter().find_map(|scale| {
        let (width, height) = narrow(decoder.scaled_dimensions(scale)?);
        (width >= wanted.0 && height >= wanted.1).then_some((Some(scale), (width, height)))
    });
    let (scale, (width, height)) = scaled.unwrap_or((None, size));
    let mut cost = area((width, height)) * JPEG_BYTES;
    // A progressive file is held whole, at two bytes a sample, whatever the scale.
    if decoder.buffers_all_coefficients() != Some(false) {
        let planes = decoder.raw_output().layout().ok_or_else(|| damaged(()))?;
        cost += planes.iter().map(|plane| 2 * plane.byte_size as u64).sum::<u64>();
    }
    check_cost(size, cost, shape)?;

    let orientation = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let colours = match decoder.input_colorspace() {
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => Colours::of_ink(decoder.icc_profile()),
        _ => Colours::of_light(decoder.icc_profile(), None),
    };
    let channels = if colours.is_ink() { ColorSpace::CMYK } else { ColorSpace::RGB };
    decoder.set_options(options.jpeg_set_out_colorspace(channels).jpeg_set_scale(scale));
    let samples = decoder.decode().map_err(damaged)?;
    drop(decoder);
    let pixels = if colours.is_ink() {
        RgbaImage::from_raw(width, height, samples)
    } else {
        RgbImage::from_raw(width, height, samples).map(|rgb| DynamicImage::from(rgb).into_rgba8())
    };
    let orientation = orientation.unwrap_or(Orientation::NoTransforms);
    Ok(Decoded { pixels: pixels.ok_or_else(|| damaged(()))?, size, colours, orientation })
}

fn area((width, height): (u32, u32)) -> u64 {
    u64::from(width) * u64::from(height)
}

fn check_cost(size: (u32, u32), bytes: u64, shape: Shape) -> Result<()> {
    if area(size) > MAX_PIXELS || size.0.max(size.1) > MAX_SIDE {
        return Err(too_many_pixels());
    }
    if bytes > shape.max_decoding_bytes {
        let megapixels = area(size) * shape.max_decoding_bytes / bytes / 1_000_000;
        return Err(Problem::from(Code::TooLarge).detail(format!(
            "The limit for this kind of file is about {megapixels} megapixels. Make the picture \
             smaller, or save it as a JPEG that is not progressive"
        )));
    }
    Ok(())
}

fn too_many_pixels() -> Problem {
    let megapixels = MAX_PIXELS / 1_000_000;
    Problem::from(Code::TooLarge)
        .detail(format!("The limit is {megapixels} megapixels, and {MAX_SIDE} pixels on a side"))
}

fn damaged<E>(_: E) -> Problem {
    Problem::invalid("", FieldCode::InvalidPicture, "is a damaged or incomplete picture")
}
