//! The letters of a picture. The `captcha` crate takes a millisecond or two to make a whole one and
//! has no signs of arithmetic, so its digits are taken once and placed by [`super::picture`].

use std::sync::LazyLock;

use anyhow::Context;
use captcha::Captcha;

const SIGN_SIZE: usize = 22;

static GLYPHS: LazyLock<Vec<(char, Glyph)>> = LazyLock::new(|| {
    let middle = |at: usize| (9..13).contains(&at);
    let signs = [
        ('+', Glyph::sign(|x, y| middle(x) || middle(y))),
        ('-', Glyph::sign(|_, y| middle(y))),
        ('=', Glyph::sign(|_, y| (4..8).contains(&y) || (14..18).contains(&y))),
    ];
    ('1'..='9').filter_map(|digit| Some((digit, Glyph::digit(digit)?))).chain(signs).collect()
});

pub struct Glyph {
    pub width: usize,
    pub height: usize,
    /// Row by row, from 0 for none to 1.
    ink: Vec<f32>,
}

impl Glyph {
    pub fn of(letter: char) -> anyhow::Result<&'static Self> {
        let found = GLYPHS.iter().find(|(known, _)| *known == letter);
        found.map(|(_, glyph)| glyph).with_context(|| format!("the font has no {letter}"))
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
    pub fn ink_at(&self, x: f32, y: f32) -> f32 {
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
