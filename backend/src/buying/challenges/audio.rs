//! Spoken digits, for those who cannot see a picture.

use std::io::Cursor;
use std::sync::LazyLock;

use anyhow::Context;
use captcha::Captcha;
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use rand::Rng;

use super::Puzzle;

const DIGITS: usize = 4;
const RECORDED_RATE: u32 = 22_050;
/// Half the recordings' rate at eight bits is telephone quality, in a quarter of the bytes.
const SPEC: WavSpec = WavSpec {
    channels: 1,
    sample_rate: RECORDED_RATE / 2,
    bits_per_sample: 8,
    sample_format: SampleFormat::Int,
};
/// Every recording ends before this sample; only noise follows.
const SPOKEN_SAMPLES: usize = 24_000;
const NOISE: i16 = 800;

/// The digits 1 to 9. The crate parses megabytes on each call, so all are asked for in one.
static RECORDINGS: LazyLock<Option<Vec<Vec<i16>>>> = LazyLock::new(|| {
    let mut captcha = Captcha::new();
    for digit in '1'..='9' {
        captcha.set_chars(&[digit]).add_char();
    }
    let decode = |wav: Option<Vec<u8>>| {
        let samples = WavReader::new(Cursor::new(wav?)).ok()?.into_samples();
        samples.take(SPOKEN_SAMPLES).collect::<Result<_, _>>().ok()
    };
    captcha.as_wav().into_iter().map(decode).collect()
});

/// Each digit gets its own speed, pause and noise, so no two sounds share their bytes.
pub fn render() -> anyhow::Result<Puzzle> {
    let recordings = RECORDINGS.as_ref().context("the spoken digits cannot be read")?;
    let (mut rng, mut answer, mut file) = (rand::rng(), 0, Cursor::new(Vec::new()));
    let mut writer = WavWriter::new(&mut file, SPEC)?;
    for _ in 0..DIGITS {
        let digit = rng.random_range(0..recordings.len());
        answer = 10 * answer + digit as u32 + 1;
        let (recording, step) = (&recordings[digit], rng.random_range(1.85..2.15));
        let pause = std::iter::repeat_n(0, rng.random_range(1500..4000));
        let speech = (0..)
            .map_while(|n| recording.get((n as f32 * step) as usize..)?.first_chunk())
            .map(|[this, next]| this / 2 + next / 2);
        for sample in pause.chain(speech) {
            let noisy = sample.saturating_add(fastrand::i16(-NOISE..NOISE));
            writer.write_sample((noisy >> 8) as i8)?;
        }
    }
    writer.finalize()?;
    Ok(Puzzle { file: file.into_inner().into(), answer })
}
