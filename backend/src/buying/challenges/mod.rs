//! Challenges: a sum in a picture, or spoken digits, to be answered for a pass.
//!
//! Each is shown once, belongs to one buyer and sale, and is gone after one guess. Its answer is
//! kept in Redis alone, so losing Redis costs a buyer a new challenge and lets nobody through.

mod audio;
mod glyphs;
mod picture;
mod pool;
mod store;
mod sum;
mod suspicion;

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use poem_openapi::{Enum, Object};
use unicode_normalization::UnicodeNormalization;

use self::pool::Pool;
use self::store::Answers;
use self::suspicion::Crowds;
use crate::catalog::sales::Sale;
use crate::engine::ledger::ChallengePolicy;
use crate::infra::blocking::BlockingPool;
use crate::infra::redis::Redis;
use crate::types::{AccountId, ChallengeId, SaleId, Timestamp};
use crate::web::{ClientAddress, Code, Problem, Result};

pub const DEFAULT_POOL: usize = 50_000;
const LIFETIME: Duration = Duration::from_secs(300);
/// People can type the answer in advance, which also spreads the rendering out.
pub const SERVED_BEFORE_START: Duration = Duration::from_secs(120);
const MAX_WAITING_SOUNDS: usize = 64;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "challenges")]
pub struct Settings {
    /// The most pictures to render ahead of a sale's start; each takes about 1.3 kB
    #[arg(long, env = "FLASHSALE_CHALLENGE_POOL", value_name = "N", default_value_t = DEFAULT_POOL)]
    pub challenge_pool: usize,
    /// An address is suspicious past this many buyers at one sale in a minute
    #[arg(long, env = "FLASHSALE_SUSPICIOUS_BUYERS", value_name = "N", default_value_t = 5)]
    pub suspicious_buyers: u16,
    /// An address is suspicious past this many requests for passes to one sale in a minute
    #[arg(long, env = "FLASHSALE_SUSPICIOUS_REQUESTS", value_name = "N", default_value_t = 20)]
    pub suspicious_requests: u32,
}

#[derive(Clone, Copy, Default, Enum)]
#[oai(rename = "ChallengeKind", rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Picture,
    Audio,
}

/// A question that is good for one guess.
#[derive(Object)]
pub struct Challenge {
    id: ChallengeId,
    kind: Kind,
    /// A data URL: a PNG of a sum to work out, or a WAV of four digits spoken in English.
    media: String,
    expires_at: Timestamp,
}

/// A challenge that belongs to nobody yet. It cannot be cloned, so it is never shown twice.
struct Puzzle {
    file: Box<[u8]>,
    answer: u32,
}

/// What a request for a pass offers as proof.
pub struct Guess<'a> {
    pub challenge: Option<ChallengeId>,
    pub answer: Option<&'a str>,
}

#[derive(Clone)]
pub struct Challenges {
    pub pool: Pool,
    answers: Answers,
    crowds: Crowds,
    sounds: BlockingPool,
}

impl Challenges {
    pub fn new(redis: &Redis, settings: &Settings) -> Self {
        Self {
            pool: Pool::new(settings.challenge_pool),
            answers: Answers::new(redis),
            crowds: Crowds::new(redis, settings),
            sounds: BlockingPool::new("challenge sounds", 1, MAX_WAITING_SOUNDS),
        }
    }

    pub async fn issue(&self, sale: SaleId, buyer: AccountId, kind: Kind) -> Result<Challenge> {
        let (puzzle, media_type) = match kind {
            // Drawing a picture costs less than handing it to another thread would.
            Kind::Picture => (self.pool.take().map_or_else(picture::render, Ok), "image/png"),
            Kind::Audio => (self.sounds.run(audio::render).await?, "audio/wav"),
        };
        let Puzzle { file, answer } = puzzle.map_err(Problem::internal)?;
        let (id, expires_at) = (ChallengeId::generate(), Timestamp::now() + LIFETIME);
        self.answers.keep(sale, buyer, id, answer).await?;
        let mut media = format!("data:{media_type};base64,");
        BASE64_STANDARD.encode_string(file, &mut media);
        Ok(Challenge { id, kind, media, expires_at })
    }

    /// Lets a buyer through if the sale asks nothing of them, or if their guess is right. Call it
    /// after every other check, so that no other refusal uses a challenge up.
    pub async fn check(
        &self,
        sale: &Sale,
        buyer: AccountId,
        address: ClientAddress,
        guess: Guess<'_>,
    ) -> Result<()> {
        let needed = match sale.terms.challenge_policy {
            ChallengePolicy::Always => true,
            ChallengePolicy::WhenSuspicious => self.crowds.count(sale.id, address, buyer).await?,
            ChallengePolicy::Never => false,
        };
        if !needed {
            return Ok(());
        }
        let typed = guess.answer.filter(|typed| !typed.is_empty());
        let (id, typed) = guess.challenge.zip(typed).ok_or(Code::ChallengeRequired)?;
        let answer = self.answers.take(sale.id, buyer, id).await?.ok_or(Code::ChallengeExpired)?;
        if read_number(typed) == Some(answer) { Ok(()) } else { Err(Code::WrongAnswer.into()) }
    }
}

/// Reads digits as people type them: in any width, and with spaces or commas between.
fn read_number(typed: &str) -> Option<u32> {
    let filler = |letter: &char| letter.is_whitespace() || ",、=".contains(*letter);
    typed.nfkc().filter(|letter| !filler(letter)).collect::<String>().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_read_however_it_is_typed() {
        for typed in ["42", "4 2", "４２", "４\u{3000}２", "4，2", "042", "= 42"] {
            assert_eq!(read_number(typed), Some(42), "{typed}");
        }
        for typed in ["", "-42", "4.2", "4o", "99999999999999999999"] {
            assert_eq!(read_number(typed), None, "{typed}");
        }
    }
}
