//! Codes that prove a login. Each has an id that only its asker learns, so a stranger cannot use up
//! somebody else's tries.

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use poem_openapi::Object;
use sqlx::{PgConnection, PgPool};

use super::{Language, Login};
use crate::infra::Transaction;
use crate::types::{CodeId, Timestamp, typed};
use crate::web::{Code, FieldCode, Problem, Result};

pub const LIFETIME: Duration = Duration::from_secs(600);
const MAX_WRONG_TRIES: i32 = 5;

/// A code's number of digits.
#[derive(Clone, Copy)]
pub enum Length {
    Short = 6,
    Long = 10,
}

#[derive(Object)]
pub struct SentCode {
    /// Send it back as `code_id`, with the digits from the message as `code`.
    pub id: CodeId,
    /// How many digits the code has: 6, or 10 once its login has been sent many.
    pub digits: u8,
    pub expires_at: Timestamp,
}

pub struct Proof<'a> {
    pub id: CodeId,
    pub typed: &'a str,
}

impl<'a> Proof<'a> {
    /// From a request in which `code_id` and `code` are optional.
    pub(super) fn given(id: Option<CodeId>, typed: Option<&'a str>) -> Result<Option<Self>> {
        match (id, typed) {
            (Some(id), Some(typed)) => Ok(Some(Self { id, typed })),
            (None, None) => Ok(None),
            (Some(_), None) => {
                Err(Problem::invalid("/code", FieldCode::Required, "is required with code_id"))
            }
            (None, Some(_)) => {
                Err(Problem::invalid("/code_id", FieldCode::Required, "is required with code"))
            }
        }
    }

    pub(super) fn digits(&self) -> Result<String> {
        let digits = typed::digits(self.typed).filter(|digits| {
            [Length::Short as usize, Length::Long as usize].contains(&digits.len())
        });
        digits.ok_or_else(|| {
            Problem::invalid(
                "/code",
                FieldCode::InvalidCode,
                "must be the six or ten digits from the message",
            )
        })
    }

    /// Counts a wrong guess, or begins the transaction that uses the code up. If that does not
    /// commit, the code is still good.
    pub(super) async fn redeem(&self, db: &PgPool) -> Result<(Transaction, Login)> {
        let digits = self.digits()?;
        let right = sqlx::query_scalar!(
            r#"update codes set wrong_tries = wrong_tries + (digits <> $2)::int
               where id = $1 and expires_at > now() and wrong_tries < $3
               returning digits = $2 as "right!""#,
            self.id.0,
            digits,
            MAX_WRONG_TRIES,
        );
        if !right.fetch_optional(db).await?.ok_or(Code::CodeExpired)? {
            return Err(Code::WrongCode.into());
        }
        let mut tx = Transaction::begin(db).await?;
        let login =
            sqlx::query_scalar!("delete from codes where id = $1 returning login", self.id.0);
        let login = login.fetch_optional(&mut *tx).await?.ok_or(Code::CodeExpired)?;
        Ok((tx, Login::from_stored(login)))
    }
}

pub(super) enum Guess {
    Right(Login),
    Wrong,
}

/// Judges one guess at each code, counts those that are wrong, and locks the codes. It waits for no
/// lock: a code that is in use elsewhere is left out, like one that is no longer good.
pub(super) async fn judge(
    tx: &mut PgConnection,
    guesses: &HashMap<CodeId, &str>,
) -> sqlx::Result<HashMap<CodeId, Guess>> {
    let (ids, digits): (Vec<CodeId>, Vec<&str>) =
        guesses.iter().map(|(id, digits)| (*id, *digits)).unzip();
    let rows = sqlx::query!(
        r#"with judged as (
               select guess.id, code.login, code.digits = guess.digits as is_right
               from unnest($1::uuid[], $2::text[]) as guess (id, digits), lateral (
                   select login, digits from codes
                   where id = guess.id and (expires_at > now() and wrong_tries < $3) is true
                   limit 1 for update skip locked
               ) as code
           ), counted as (
               update codes set wrong_tries = wrong_tries + 1
               where id = any(array(select id from judged where not is_right))
           )
           select id as "id!: CodeId", case when is_right then login end as login from judged"#,
        &ids as &[CodeId],
        &digits as &[&str],
        MAX_WRONG_TRIES,
    );
    let guess =
        |login: Option<String>| login.map(Login::from_stored).map_or(Guess::Wrong, Guess::Right);
    Ok(rows.fetch_all(tx).await?.into_iter().map(|row| (row.id, guess(row.login))).collect())
}

/// For codes that [`judge`] has locked.
pub(super) async fn use_up(tx: &mut PgConnection, ids: &[CodeId]) -> sqlx::Result<()> {
    sqlx::query!("delete from codes where id = any($1)", ids as &[CodeId])
        .execute(tx)
        .await
        .map(drop)
}

pub struct NewCode {
    pub login: Login,
    pub language: Language,
    pub length: Length,
}

pub async fn issue(tx: &mut PgConnection, codes: &[NewCode]) -> sqlx::Result<Vec<SentCode>> {
    let expires_at = Timestamp::now() + LIFETIME;
    let sent = |code: &NewCode| SentCode {
        // A time-ordered id could be guessed from a neighbour's.
        id: CodeId(uuid::Builder::from_random_bytes(rand::random()).into_uuid()),
        digits: code.length as u8,
        expires_at,
    };
    let digits =
        |code: &SentCode| (0..code.digits).map(|_| rand::random_range('0'..='9')).collect();
    let sent = codes.iter().map(sent).collect_vec();
    sqlx::query!(
        "insert into codes (id, login, language, digits, expires_at)
         select unnest($1::uuid[]), unnest($2::text[]), unnest($3::language[]), unnest($4::text[]), $5",
        &sent.iter().map(|code| code.id.0).collect_vec(),
        &codes.iter().map(|code| code.login.as_str()).collect_vec() as _,
        &codes.iter().map(|code| code.language).collect_vec() as _,
        &sent.iter().map(digits).collect::<Vec<String>>(),
        expires_at,
    )
    .execute(tx)
    .await?;
    Ok(sent)
}
