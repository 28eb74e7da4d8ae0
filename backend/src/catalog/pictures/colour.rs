//! Keeps a picture's colours as a browser shows them in the file that was uploaded.

use std::sync::Arc;

use image::RgbaImage;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor};

/// Profiles of cameras and screens are smaller. A larger one would weigh on every download.
const MAX_KEPT_PROFILE_BYTES: usize = 8192;
/// Browsers take a PNG with about this gamma for sRGB.
const SRGB_GAMMA: std::ops::Range<f64> = 0.432..0.477;

/// What the four channels of a decoded picture mean.
pub enum Colours {
    Srgb,
    /// The profile goes with the picture, so a screen with more colours than sRGB still shows them.
    Profiled(Vec<u8>),
    /// These three are changed to sRGB.
    Rgb(Arc<Transform8BitExecutor>),
    Grey(Arc<Transform8BitExecutor>),
    Ink(Arc<Transform8BitExecutor>),
}

fn to_srgb(profile: &ColorProfile, from: Layout, to: Layout) -> Option<Arc<Transform8BitExecutor>> {
    profile.create_transform_8bit(from, &ColorProfile::new_srgb(), to, Default::default()).ok()
}

impl Colours {
    /// For an RGB or grey picture. As in a browser, a profile that cannot be used is ignored.
    pub fn of_light(profile: Option<Vec<u8>>, png_gamma: Option<f64>) -> Self {
        let rgb = |profile| to_srgb(&profile, Layout::Rgba, Layout::Rgba).map(Self::Rgb);
        let by_profile = |bytes: Vec<u8>| {
            let profile = ColorProfile::new_from_slice(&bytes).ok()?;
            match profile.color_space {
                DataColorSpace::Rgb if bytes.len() <= MAX_KEPT_PROFILE_BYTES => {
                    Some(Self::Profiled(bytes))
                }
                DataColorSpace::Rgb => rgb(profile),
                DataColorSpace::Gray => {
                    to_srgb(&profile, Layout::Gray, Layout::Rgb).map(Self::Grey)
                }
                _ => None,
            }
        };
        let by_gamma = || {
            let gamma = png_gamma.filter(|gamma| *gamma > 0.0 && !SRGB_GAMMA.contains(gamma))?;
            let curve = Some(moxcms::curve_from_gamma(1.0 / gamma as f32));
            let mut profile = ColorProfile::new_srgb();
            (profile.red_trc, profile.green_trc) = (curve.clone(), curve.clone());
            (profile.blue_trc, profile.cicp) = (curve, None);
            rgb(profile)
        };
        profile.and_then(by_profile).or_else(by_gamma).unwrap_or(Self::Srgb)
    }

    /// For a CMYK picture. With no profile a browser takes each ink for the plain opposite of a
    /// light, and so does the decoder when it is asked for RGB.
    pub fn of_ink(profile: Option<Vec<u8>>) -> Self {
        profile
            .and_then(|bytes| ColorProfile::new_from_slice(&bytes).ok())
            .filter(|profile| profile.color_space == DataColorSpace::Cmyk)
            .and_then(|profile| to_srgb(&profile, Layout::Rgba, Layout::Rgb))
            .map_or(Self::Srgb, Self::Ink)
    }

    /// Whether the fourth channel is black ink, and not opacity.
    pub fn is_ink(&self) -> bool {
        matches!(self, Self::Ink(_))
    }

    /// Makes the pixels RGBA, and returns their profile unless they are sRGB.
    pub fn apply(self, picture: &mut RgbaImage) -> Result<Option<Vec<u8>>, CmsError> {
        let width = picture.width() as usize;
        let mut rgb = vec![0; 3 * width];
        for row in picture.chunks_exact_mut(4 * width) {
            match &self {
                Self::Srgb => return Ok(None),
                Self::Profiled(profile) => return Ok(Some(profile.clone())),
                Self::Rgb(change) => {
                    change.transform(&Vec::from(&*row), row)?;
                    continue;
                }
                Self::Grey(change) => {
                    let greys: Vec<_> = row.iter().copied().step_by(4).collect();
                    change.transform(&greys, &mut rgb)?;
                }
                Self::Ink(change) => {
                    // A JPEG stores how much of each ink is absent.
                    let inks: Vec<_> = row.iter().map(|absent| u8::MAX - absent).collect();
                    change.transform(&inks, &mut rgb)?;
                    row.fill(u8::MAX);
                }
            }
            for (pixel, colour) in row.chunks_exact_mut(4).zip(rgb.chunks_exact(3)) {
                pixel[..3].copy_from_slice(colour);
            }
        }
        Ok(None)
    }
}
