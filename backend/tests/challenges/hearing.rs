//! Hears the digits in a spoken challenge, by laying the recordings of the `captcha` crate over its
//! sound. Each recording is the word "number" and then a digit.

use std::ops::Range;
use std::sync::LazyLock;

use captcha::Captcha;
use hound::WavReader;
use itertools::{Itertools, iproduct};

/// Ranges of samples in a recording.
const FIRST_WORD: Range<usize> = 0..7000;
const BOTH_WORDS: Range<usize> = 0..16_000;
/// How many samples of the sound may lie between the start of one recording and that of the next.
const SPACING: Range<usize> = 12_500..17_100;
const FIRST_START: Range<usize> = 1400..4100;

static RECORDINGS: LazyLock<Vec<Vec<f32>>> = LazyLock::new(|| {
    let mut captcha = Captcha::new();
    for digit in '1'..='9' {
        captcha.set_chars(&[digit]).add_char();
    }
    captcha.as_wav().iter().map(|wav| samples(wav.as_ref().unwrap())).collect()
});

/// From -1 to 1, and smoothed, which takes out most of the hiss.
fn samples(wav: &[u8]) -> Vec<f32> {
    let sound = WavReader::new(wav).unwrap();
    let full_scale = (1 << (sound.spec().bits_per_sample - 1)) as f32;
    let width = sound.spec().sample_rate as usize / 2750;
    let raw = sound.into_samples::<i16>().map(|one| f32::from(one.unwrap())).collect_vec();
    raw.windows(width).map(|near| near.iter().sum::<f32>() / width as f32 / full_scale).collect()
}

/// A guess at which recording is played, from which sample of the sound, and how fast.
#[derive(Clone, Copy)]
struct Guess {
    recording: usize,
    start: usize,
    /// Samples of the recording for each sample of the sound.
    step: f32,
}

/// The guess that differs least from the sound, at this many points of `part` of its recording.
fn closest(
    sound: &[f32],
    part: Range<usize>,
    points: usize,
    guesses: impl Iterator<Item = Guess>,
) -> Guess {
    let (recordings, stride, mut best, mut least) =
        (&*RECORDINGS, part.len() / points, None, f32::MAX);
    for guess in guesses {
        let (recording, mut at, mut distance) = (&recordings[guess.recording], part.start, 0.0);
        while at < part.end && distance < least {
            let gap = recording[at] - sound[guess.start + (at as f32 / guess.step) as usize];
            (at, distance) = (at + stride, distance + gap * gap);
        }
        if distance < least {
            (best, least) = (Some(guess), distance);
        }
    }
    best.unwrap()
}

pub fn spoken_digits(wav: &[u8]) -> String {
    let (mut sound, mut starts, mut digits) = (samples(wav), FIRST_START, String::new());
    let length = sound.len();
    sound.resize(length + SPACING.end, 0.0);
    while starts.end < length {
        let anywhere = iproduct!(starts.step_by(2), 0..=100).map(|(start, n)| Guess {
            recording: 0,
            start,
            step: 1.85 + 0.003 * n as f32,
        });
        let word = closest(&sound, FIRST_WORD, 200, anywhere);
        let nearby = iproduct!(0..9, 0..9, -12..=12).map(|(recording, later, n)| Guess {
            recording,
            start: word.start + later - 4,
            step: word.step + 0.0005 * n as f32,
        });
        let heard = closest(&sound, BOTH_WORDS, 1000, nearby);
        digits += &(heard.recording + 1).to_string();
        starts = heard.start + SPACING.start..heard.start + SPACING.end;
    }
    digits
}
