//! Newcomers who sign in with a code share one transaction, which makes their accounts and sessions.
//! It takes only the plain case, a right code to an inbox that nobody has had, and passes over rows
//! and inboxes that are locked. Every other sign-in is left to a transaction of its own.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use sqlx::{PgConnection, PgPool};

use super::codes::{self, Guess, Proof};
use super::inboxes::Inbox;
use super::{Account, Language, Login, Registration, Settings, store};
use crate::access::{Access, SessionOrigin};
use crate::infra::batcher::Batcher;
use crate::infra::{Outage, Transaction};
use crate::types::{AccountId, Channel, CodeId, TimeZone, Timestamp};
use crate::web::{Code, Result};

/// Each takes an advisory lock, and by default PostgreSQL has room for a few thousand locks in all.
const MAX_IN_TRANSACTION: usize = 200;

struct Applicant {
    code: CodeId,
    digits: String,
    language: Language,
    time_zone: Option<TimeZone>,
    channel: Channel,
}

/// A session's token, when that expires, and its account.
type Session = (String, Timestamp, Account);

enum Outcome {
    SignedIn(Box<Session>),
    /// The guess has been counted.
    WrongCode,
    /// Nothing has been changed or counted.
    PassedOver,
}

#[derive(Clone)]
pub(super) struct Newcomers(Batcher<Applicant, Result<Outcome, Outage>>);

impl Newcomers {
    pub fn new(db: &PgPool, settings: &Settings) -> Self {
        let state = (db.clone(), settings.clone());
        Self(Batcher::new("newcomer", state, |(db, settings), batch: Vec<Applicant>| async move {
            let mut outcomes = Vec::new();
            for applicants in batch.chunks(MAX_IN_TRANSACTION) {
                match admit(&db, &settings, applicants).await {
                    Ok(admitted) => outcomes.extend(admitted.into_iter().map(Ok)),
                    // Those before them have used up their codes, and must still get their sessions.
                    Err(error) => {
                        let outage = Outage::from(error);
                        outcomes.resize_with(batch.len(), || Err(outage.clone()));
                        break;
                    }
                }
            }
            Ok(outcomes)
        }))
    }

    /// Nothing if this is not the plain case, and then the code is as good as it was.
    pub async fn sign_in(
        &self,
        proof: &Proof<'_>,
        (language, time_zone): (Option<Language>, Option<&str>),
        channel: Channel,
    ) -> Result<Option<Session>> {
        let applicant = Applicant {
            code: proof.id,
            digits: proof.digits()?,
            language: language.unwrap_or_default(),
            time_zone: time_zone.and_then(|name| name.parse().ok()),
            channel,
        };
        match self.0.call(applicant).await?? {
            Outcome::SignedIn(session) => Ok(Some(*session)),
            Outcome::WrongCode => Err(Code::WrongCode.into()),
            Outcome::PassedOver => Ok(None),
        }
    }
}

struct Newcomer<'a> {
    id: AccountId,
    login: Login,
    applicant: &'a Applicant,
}

async fn admit(
    db: &PgPool,
    settings: &Settings,
    applicants: &[Applicant],
) -> sqlx::Result<Vec<Outcome>> {
    // Only the first guess at a code is judged here, or a batch would allow more tries than a code has.
    let firsts = applicants.iter().unique_by(|applicant| applicant.code).collect_vec();
    let guesses = firsts.iter().map(|first| (first.code, first.digits.as_str())).collect();
    let mut tx = Transaction::begin(db).await?;
    let mut judged = codes::judge(&mut tx, &guesses).await?;

    let (mut outcomes, mut newcomers) = (HashMap::new(), Vec::new());
    for applicant in firsts {
        match judged.remove(&applicant.code) {
            Some(Guess::Wrong) => drop(outcomes.insert(applicant.code, Outcome::WrongCode)),
            Some(Guess::Right(login))
                if settings.registration == Registration::Open && settings.takes(&login) =>
            {
                newcomers.push(Newcomer { id: AccountId::generate(), login, applicant });
            }
            _ => {}
        }
    }
    let newcomers = make_accounts(&mut tx, newcomers).await?;
    for (channel, newcomers) in newcomers.iter().into_group_map_by(|new| new.applicant.channel) {
        let (ids, used): (Vec<_>, Vec<_>) =
            newcomers.iter().map(|new| (new.id, new.applicant.code)).unzip();
        codes::use_up(&mut tx, &used).await?;
        let (tokens, expires_at) =
            Access::open_sessions(&mut *tx, &ids, channel, SessionOrigin::Proof).await?;
        let accounts = store::load(&mut *tx, &ids).await?.into_iter();
        let mut accounts: HashMap<_, _> = accounts.map(|account| (account.id, account)).collect();
        for (id, code, token) in itertools::izip!(ids, used, tokens) {
            let account = accounts.remove(&id).ok_or(sqlx::Error::RowNotFound)?;
            outcomes.insert(code, Outcome::SignedIn(Box::new((token, expires_at, account))));
        }
    }
    tx.commit().await?;
    let outcome =
        |applicant: &Applicant| outcomes.remove(&applicant.code).unwrap_or(Outcome::PassedOver);
    Ok(applicants.iter().map(outcome).collect())
}

/// Returns those who got an account. It is named after its login, and has been signed in to once.
async fn make_accounts<'a>(
    tx: &mut PgConnection,
    mut newcomers: Vec<Newcomer<'a>>,
) -> sqlx::Result<Vec<Newcomer<'a>>> {
    if newcomers.is_empty() {
        return Ok(newcomers);
    }
    let logins = newcomers.iter().map(|new| new.login.as_str()).collect_vec();
    let mut unused: HashSet<_> = Inbox::lock_unused(tx, &logins).await?.into_iter().collect();
    newcomers.retain(|new| unused.remove(new.login.as_str()));
    let made = sqlx::query_scalar!(
        "insert into accounts (id, login, nickname, language, time_zone, verified, last_sign_in_at, sign_in_count)
         select id, login, split_part(login, '@', 1), language, time_zone, true, now(), 1
         from unnest($1::uuid[], $2::text[], $3::language[], $4::text[]) as new (id, login, language, time_zone)
         on conflict (login) do nothing returning id",
        &newcomers.iter().map(|new| new.id.0).collect_vec(),
        &newcomers.iter().map(|new| new.login.as_str()).collect_vec() as _,
        &newcomers.iter().map(|new| new.applicant.language).collect_vec() as _,
        &newcomers.iter().map(|new| new.applicant.time_zone.map(TimeZone::name)).collect_vec() as _,
    );
    let made: HashSet<AccountId> = made.fetch_all(tx).await?.into_iter().collect();
    newcomers.retain(|new| made.contains(&new.id));
    Ok(newcomers)
}
