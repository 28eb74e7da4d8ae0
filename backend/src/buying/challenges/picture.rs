//! Draws a sum: each letter turned, stretched and bent on its own, under thin strokes and specks.
//! Four shades keep the edges smooth and the file small.

use std::f32::consts::TAU;

use png::{BitDepth, ColorType, DeflateCompression, Filter};
use rand::Rng;
use rand::rngs::ThreadRng;

use super::Puzzle;
use super::glyphs::{DARKEST, Glyph};
use super::sum::Sum;

const WIDTH: usize = 200;
const HEIGHT: usize = 64;
const PALETTE: [u8; 12] = [248, 247, 243, 176, 180, 190, 104, 112, 136, 30, 41, 79];
const STROKES: usize = 2;
const SPECKS: usize = 24;

struct Canvas([[u8; WIDTH]; HEIGHT]);

pub fn render() -> anyhow::Result<Puzzle> {
    let rng = &mut rand::rng();
    let (sum, mut canvas) = (Sum::random(rng), Canvas([[0; WIDTH]; HEIGHT]));
    let mut x = rng.random_range(8.0..28.0);
    for letter in sum.to_string().chars() {
        let glyph = Glyph::of(letter)?;
        // A sign stands apart and nearly upright, or a plus would be read as a times.
        let (gap, most_tilt) = if letter.is_ascii_digit() { (1.0, 0.22) } else { (8.0, 0.1) };
        let half = glyph.width as f32 / 2.0 + gap;
        canvas.stamp(glyph, x + half, rng.random_range(-most_tilt..most_tilt), rng);
        x += 2.0 * half;
    }
    for _ in 0..STROKES {
        canvas.stroke(rng);
    }
    for _ in 0..SPECKS {
        canvas.mark(rng.random_range(0..WIDTH), rng.random_range(0..HEIGHT), DARKEST);
    }
    Ok(Puzzle { file: canvas.to_png()?.into(), answer: sum.answer() })
}

/// A random sine wave, a pixel at a time. Turning a point costs far less than a sine for each.
fn wave(height: f32, rng: &mut ThreadRng) -> impl Iterator<Item = f32> + use<> {
    let (length, phase) = (height * rng.random_range(18.0..30.0), rng.random_range(0.0..TAU));
    let ((mut y, mut x), (sin, cos)) = (phase.sin_cos(), (TAU / length).sin_cos());
    std::iter::repeat_with(move || {
        (x, y) = (x * cos - y * sin, x * sin + y * cos);
        height * y
    })
}

impl Canvas {
    fn mark(&mut self, x: usize, y: usize, shade: u8) {
        if x < WIDTH && y < HEIGHT {
            self.0[y][x] = shade.max(self.0[y][x]);
        }
    }

    fn stamp(&mut self, glyph: &Glyph, centre_x: f32, tilt: f32, rng: &mut ThreadRng) {
        let centre_y = HEIGHT as f32 / 2.0 + rng.random_range(-4.0..4.0);
        let (narrow, flatten) = (rng.random_range(0.92..1.08), rng.random_range(0.85..1.05));
        let ((sin, cos), bend) = (tilt.sin_cos(), wave(1.5, rng));
        let (half_width, half_height) =
            ((glyph.width + 1) as f32 / 2.0 / narrow, (glyph.height + 1) as f32 / 2.0 / flatten);
        let reach_x = half_width * cos + half_height * sin.abs();
        let reach_y = half_height * cos + half_width * sin.abs();
        let span = |centre: f32, reach: f32, size: usize| {
            let pixel = |at: f32| ((at + 1.0) as i32).clamp(0, size as i32) as usize;
            pixel(centre - reach)..pixel(centre + reach)
        };
        let in_glyph = |across: f32, down: f32| {
            [(across * cos + down * sin) * narrow, (down * cos - across * sin) * flatten]
        };
        for (y, bend) in span(centre_y, reach_y, HEIGHT).zip(bend) {
            let columns = span(centre_x + bend, reach_x, WIDTH);
            let start = in_glyph(columns.start as f32 - centre_x - bend, y as f32 - centre_y);
            let shades = glyph.shades_along(start, in_glyph(1.0, 0.0));
            for (pixel, shade) in self.0[y][columns].iter_mut().zip(shades) {
                *pixel = shade.max(*pixel);
            }
        }
    }

    /// Thin and paler than the letters, so that it is never taken for part of a sign.
    fn stroke(&mut self, rng: &mut ThreadRng) {
        let (middle, curve) = (rng.random_range(16.0..48.0), wave(9.0, rng));
        for (x, offset) in curve.take(WIDTH).enumerate() {
            let quarters = ((middle + offset) * 4.0) as u8;
            let (y, lower) = (usize::from(quarters / 4), (quarters % 4).div_ceil(2));
            self.mark(x, y, 2 - lower);
            self.mark(x, y + 1, lower);
        }
    }

    fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let fours = self.0.as_flattened().as_chunks().0.iter();
        // Multiplying moves the two low bits of each of four bytes into the top one.
        let pack =
            |four: &[u8; 4]| (u32::from_le_bytes(*four).wrapping_mul(0x4010_0401) >> 24) as u8;
        let packed: Vec<u8> = fours.map(pack).collect();
        let mut file = Vec::with_capacity(packed.len());
        let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(BitDepth::Two);
        encoder.set_palette(&PALETTE);
        encoder.set_filter(Filter::NoFilter);
        encoder.set_deflate_compression(DeflateCompression::FdeflateUltraFast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&packed)?;
        writer.finish()?;
        Ok(file)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn pictures_are_small_all_different_and_clear_of_the_edges() {
        let files: Vec<_> = (0..100).map(|_| render().unwrap().file).collect();
        assert!(files.iter().all_unique());
        for file in files {
            assert!(file.len() < 1600, "{} bytes", file.len());
            let grey = image::load_from_memory(&file).unwrap().into_luma8();
            let dark = || grey.enumerate_pixels().filter(|(.., light)| light[0] < 60);
            assert!(dark().count() > 300);
            let on_edge = dark().filter(|(x, y, _)| [0, 199].contains(x) || [0, 63].contains(y));
            assert!(on_edge.count() < 10);
        }
    }
}
