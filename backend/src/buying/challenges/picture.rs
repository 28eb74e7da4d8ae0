//! Draws a sum: each letter turned, stretched and bent on its own, under thin strokes and specks.
//! Four shades keep the edges smooth and the file small.

use std::f32::consts::TAU;

use png::{BitDepth, ColorType, DeflateCompression, Filter};
use rand::Rng;
use rand::rngs::ThreadRng;

use super::Puzzle;
use super::glyphs::Glyph;
use super::sum::Sum;

const WIDTH: usize = 200;
const HEIGHT: usize = 64;
const PALETTE: [u8; 12] = [248, 247, 243, 176, 180, 190, 104, 112, 136, 30, 41, 79];
const DARKEST: u8 = 3;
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

/// A random sine wave.
fn wave(height: f32, rng: &mut ThreadRng) -> impl Fn(f32) -> f32 + use<> {
    let (length, phase) = (height * rng.random_range(18.0..30.0), rng.random_range(0.0..TAU));
    move |at| height * (at * TAU / length + phase).sin()
}

impl Canvas {
    fn mark(&mut self, x: usize, y: usize, shade: u8) {
        if x < WIDTH && y < HEIGHT && self.0[y][x] < shade {
            self.0[y][x] = shade;
        }
    }

    fn stamp(&mut self, glyph: &Glyph, centre_x: f32, tilt: f32, rng: &mut ThreadRng) {
        let centre_y = HEIGHT as f32 / 2.0 + rng.random_range(-4.0..4.0);
        let (narrow, flatten) = (rng.random_range(0.92..1.08), rng.random_range(0.85..1.05));
        let ((sin, cos), bend) = (tilt.sin_cos(), wave(1.5, rng));
        let span = |centre: f32, size: usize| {
            let reach = size as f32 * 0.6 + 4.0;
            (centre - reach) as usize..=(centre + reach) as usize
        };
        for y in span(centre_y, glyph.height) {
            let down = y as f32 - centre_y;
            let row_centre = centre_x + bend(down);
            for x in span(centre_x, glyph.width) {
                let across = x as f32 - row_centre;
                let (u, v) = (across * cos + down * sin, down * cos - across * sin);
                let ink = glyph.ink_at(u * narrow, v * flatten);
                self.mark(x, y, (ink * f32::from(DARKEST) + 0.5) as u8);
            }
        }
    }

    /// Thin and paler than the letters, so that it is never taken for part of a sign.
    fn stroke(&mut self, rng: &mut ThreadRng) {
        let (middle, curve) = (rng.random_range(16.0..48.0), wave(9.0, rng));
        for x in 0..WIDTH {
            let y = middle + curve(x as f32);
            let lower = (y.fract() * 2.0 + 0.5) as u8;
            self.mark(x, y as usize, 2 - lower);
            self.mark(x, y as usize + 1, lower);
        }
    }

    fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let fours = self.0.as_flattened().as_chunks().0.iter();
        let packed: Vec<u8> = fours.map(|[a, b, c, d]| a << 6 | b << 4 | c << 2 | d).collect();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(ColorType::Indexed);
        encoder.set_depth(BitDepth::Two);
        encoder.set_palette(&PALETTE);
        encoder.set_filter(Filter::NoFilter);
        encoder.set_deflate_compression(DeflateCompression::Level(1));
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
