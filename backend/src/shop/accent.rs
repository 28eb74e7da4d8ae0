//! The merchant's accent colour, and the shades of it that can be read on light and dark pages.
//! Contrast is measured as WCAG 2 defines it.

use std::fmt;
use std::str::FromStr;

use poem_openapi::Object;

use crate::types::typed;
use crate::types::wire::string_on_the_wire;

const WHITE: Color = Color([255; 3]);
const BLACK: Color = Color([0; 3]);
const MIN_TEXT_CONTRAST: f64 = 4.5;
/// How much of the accent is in a wash.
const WASH: f64 = 0.1;

/// The pages' backgrounds, as `frontend/src/styles/base.css` has them.
struct Theme {
    card: Color,
    /// The background that is nearest to the text's own lightness.
    sunken: Color,
    /// What the accent is mixed with until it stands out.
    ink: Color,
    /// A button is known by its label, so a pale brand keeps its colour on a light page.
    min_fill_contrast: f64,
}

const LIGHT: Theme =
    Theme { card: WHITE, sunken: Color([0xf1, 0xee, 0xe9]), ink: BLACK, min_fill_contrast: 1.3 };
const DARK: Theme = Theme {
    card: Color([0x1d, 0x1b, 0x1a]),
    sunken: Color([0x29, 0x26, 0x24]),
    ink: WHITE,
    min_fill_contrast: 3.0,
};

/// An sRGB colour, written `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color([u8; 3]);

/// Shades of the accent colour for light and for dark pages.
#[derive(Clone, Copy, Debug, Object)]
pub struct Colors {
    pub light: Shades,
    pub dark: Shades,
}

#[derive(Clone, Copy, Debug, Object)]
pub struct Shades {
    /// The background of a button.
    pub fill: Color,
    /// Text on `fill`, with a contrast of at least 4.5.
    pub on_fill: Color,
    /// Text on the page or on `wash`, with a contrast of at least 4.5.
    pub text: Color,
    /// A faintly tinted background.
    pub wash: Color,
}

impl Colors {
    pub fn from_accent(accent: Color) -> Self {
        Self { light: LIGHT.shades(accent), dark: DARK.shades(accent) }
    }
}

impl Theme {
    fn shades(&self, accent: Color) -> Shades {
        let fill = self.stand_out(accent, &[self.card], self.min_fill_contrast);
        let wash = self.card.mix(fill, WASH);
        Shades {
            fill,
            // Where white falls short, black has a contrast of at least 4.6.
            on_fill: if fill.contrast(WHITE) >= MIN_TEXT_CONTRAST { WHITE } else { BLACK },
            text: self.stand_out(accent, &[self.card, self.sunken, wash], MIN_TEXT_CONTRAST),
            wash,
        }
    }

    /// The shade nearest to `accent` that has this contrast with every background.
    fn stand_out(&self, accent: Color, backgrounds: &[Color], contrast: f64) -> Color {
        let mut shades = (0..100).map(|step| accent.mix(self.ink, f64::from(step) / 100.0));
        let stands_out =
            |shade: &Color| backgrounds.iter().all(|on| shade.contrast(*on) >= contrast);
        shades.find(stands_out).unwrap_or(self.ink)
    }
}

impl Color {
    pub const DEFAULT_ACCENT: Self = Self([0xd9, 0x2f, 0x12]);

    fn mix(self, other: Self, share: f64) -> Self {
        let channel =
            |n: usize| f64::from(self.0[n]) * (1.0 - share) + f64::from(other.0[n]) * share;
        Self([0, 1, 2].map(|n| channel(n).round() as u8))
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|channel| match f64::from(channel) / 255.0 {
            dark if dark <= 0.04045 => dark / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }

    fn contrast(self, other: Self) -> f64 {
        let ratio = (self.luminance() + 0.05) / (other.luminance() + 0.05);
        ratio.max(1.0 / ratio)
    }
}

impl FromStr for Color {
    type Err = &'static str;

    /// Takes three or six hexadecimal digits, with or without `#`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let folded = typed::fold(text);
        let digits = folded.strip_prefix('#').unwrap_or(&folded);
        let repeats = if digits.len() == 3 { 2 } else { 1 };
        let six: String = digits.chars().flat_map(|digit| [digit].repeat(repeats)).collect();
        let mut channels = [0; 3];
        hex::decode_to_slice(six, &mut channels).map_err(|_| "must be a colour such as #1f57b8")?;
        Ok(Self(channels))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", hex::encode(self.0))
    }
}

string_on_the_wire!(Color, "color");

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn contrast_agrees_with_wcag() {
        let on_white = |color: &str| color.parse::<Color>().unwrap().contrast(WHITE);
        assert!((on_white("000") - 21.0).abs() < 1e-9);
        assert!(on_white("#767676") > 4.5 && on_white("#777777") < 4.5);
    }

    #[test]
    fn every_accent_can_be_read_in_both_themes() {
        let steps = || (0..=255).step_by(17);
        for ((r, g, b), theme) in iproduct!(iproduct!(steps(), steps(), steps()), [&LIGHT, &DARK]) {
            let Shades { fill, on_fill, text, wash } = theme.shades(Color([r, g, b]));
            assert!(fill.contrast(theme.card) >= theme.min_fill_contrast, "{fill}");
            for (ink, paper) in
                [(on_fill, fill), (text, wash), (text, theme.card), (text, theme.sunken)]
            {
                assert!(ink.contrast(paper) >= MIN_TEXT_CONTRAST, "{ink} on {paper}");
            }
        }
    }

    #[test]
    fn a_readable_accent_is_kept() {
        let blue = " ＃1F57B8 ".parse().unwrap();
        let light = LIGHT.shades(blue);
        assert_eq!((light.fill, light.text, light.on_fill), (blue, blue, WHITE));
    }

    #[test]
    fn the_backgrounds_are_those_of_the_pages() {
        let css = include_str!("../../../frontend/src/styles/base.css");
        for (name, color) in
            [("sunken", LIGHT.sunken), ("sunken", DARK.sunken), ("card", DARK.card)]
        {
            assert!(css.contains(&format!("--{name}: {color};")), "{name}");
        }
    }
}
