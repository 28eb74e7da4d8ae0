//! The letters of a picture. The `captcha` crate takes a millisecond or two to make a whole one and
//! has no signs of arithmetic, so its digits are taken once and placed by [`super::picture`].

use std::sync::LazyLock;

use anyhow::Context;
use captcha::Captcha;

pub const DARKEST: u8 = 3;
const SIGN_SIZE: usize = 22;
/// A glyph's shades are worked out once, at this many points to a pixel each way.
const FINENESS: f32 = 4.0;
/// The points along each side of a glyph's grid, so that a byte names any of them.
const GRID: usize = 256;

static GLYPHS: LazyLock<Vec<(char, Glyph)>> = LazyLock::new(|| {
    let middle = |at: usize| (9..13).contains(&at);
    let signs = [
        ('+', Bitmap::sign(|x, y| middle(x) || middle(y))),
        ('-', Bitmap::sign(|_, y| middle(y))),
        ('=', Bitmap::sign(|_, y| (4..8).contains(&y) || (14..18).contains(&y))),
    ];
    let digits = ('1'..='9').filter_map(|digit| Some((digit, Bitmap::digit(digit)?)));
    digits.chain(signs).map(|(letter, bitmap)| (letter, bitmap.to_glyph())).collect()
});

pub struct Glyph {
    pub width: usize,
    pub height: usize,
    /// Row by row, with the glyph's centre in the middle.
    shades: Box<[[u8; GRID]; GRID]>,
}

impl Glyph {
    pub fn of(letter: char) -> anyhow::Result<&'static Self> {
        let found = GLYPHS.iter().find(|(known, _)| *known == letter);
        found.map(|(_, glyph)| glyph).with_context(|| format!("the font has no {letter}"))
    }

    /// The shades at `start` and at each `step` after it, in pixels from the glyph's centre. The
    /// grid repeats every 64 pixels.
    pub fn shades_along(&self, start: [f32; 2], step: [f32; 2]) -> impl Iterator<Item = u8> {
        // The high byte of each coordinate is a point of the grid, and the low byte a fraction.
        let fixed = |pixels: f32| (pixels * FINENESS * 256.0) as i32 as u16;
        let [mut x, mut y] = start.map(|pixels| fixed(pixels).wrapping_add(1 << 15));
        let [across, down] = step.map(fixed);
        std::iter::repeat_with(move || {
            let shade = self.shades[usize::from(y >> 8)][usize::from(x >> 8)];
            (x, y) = (x.wrapping_add(across), y.wrapping_add(down));
            shade
        })
    }
}

struct Bitmap {
    width: usize,
    height: usize,
    /// Row by row, from 0 for none to 1.
    ink: Vec<f32>,
}

impl Bitmap {
    fn to_glyph(&self) -> Glyph {
        let pixels = |point: usize| (point as f32 + 0.5 - GRID as f32 / 2.0) / FINENESS;
        let mut shades = Box::new([[0; GRID]; GRID]);
        for (y, row) in shades.iter_mut().enumerate() {
            for (x, shade) in row.iter_mut().enumerate() {
                *shade = (self.ink_at(pixels(x), pixels(y)) * f32::from(DARKEST) + 0.5) as u8;
            }
        }
        Glyph { width: self.width, height: self.height, shades }
    }

    fn digit(digit: char) -> Option<Self> {
        let mut captcha = Captcha::new();
        let mut area = captcha.set_chars(&[digit]).add_char().text_area();
        // The area that it reports includes these edges, and the one that it extracts does not.
        (area.right, area.bottom) = (area.right + 1, area.bottom + 1);
        let grey = image::load_from_memory(&captcha.extract(area).as_png()?).ok()?.into_luma8();
        let ink = grey.iter().map(|light| 1.0 - f32::from(*light) / 255.0).collect();
        Some(Self { width: grey.width() as usize, height: grey.height() as usize, ink })
    }

    fn sign(inked: impl Fn(usize, usize) -> bool) -> Self {
        let ink = (0..SIGN_SIZE * SIGN_SIZE).map(|at| inked(at % SIGN_SIZE, at / SIGN_SIZE));
        Self { width: SIGN_SIZE, height: SIGN_SIZE, ink: ink.map(f32::from).collect() }
    }

    /// The ink at a point measured from the glyph's centre, blended from the four pixels around it.
    fn ink_at(&self, x: f32, y: f32) -> f32 {
        // Counted from a blank border, so that truncating rounds down.
        let (x, y) = (x + self.width as f32 / 2.0 + 0.5, y + self.height as f32 / 2.0 + 0.5);
        let (column, row) = (x as usize, y as usize);
        if x < 0.0 || y < 0.0 || column > self.width || row > self.height {
            return 0.0;
        }
        let pixel = |column: usize, row: usize| {
            let inside = 0 < column && column <= self.width && 0 < row && row <= self.height;
            if inside { self.ink[(row - 1) * self.width + column - 1] } else { 0.0 }
        };
        let (right, down) = (x - column as f32, y - row as f32);
        let along = |row| pixel(column, row) * (1.0 - right) + pixel(column + 1, row) * right;
        along(row) * (1.0 - down) + along(row + 1) * down
    }
}
