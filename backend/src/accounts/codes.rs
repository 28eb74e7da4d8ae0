//! Codes that prove a login. Each has an id that only its asker learns, so a stranger cannot use up
//! somebody else's tries.

use std::time::Duration;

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

    /// Counts a wrong guess, or begins the transaction that uses the code up. If that does not
    /// commit, the code is still good.
    pub(super) async fn redeem(&self, db: &PgPool) -> Result<(Transaction, Login)> {
        let digits = typed::digits(self.typed).filter(|digits| {
            [Length::Short as usize, Length::Long as usize].contains(&digits.len())
        });
        let digits = digits.ok_or_else(|| {
            Problem::invalid(
                "/code",
                FieldCode::InvalidCode,
                "must be the six or ten digits from the message",
            )
        })?;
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

pub async fn issue(
    tx: &mut PgConnection,
    login: &Login,
    language: Language,
    length: Length,
) -> sqlx::Result<SentCode> {
    // A time-ordered id could be guessed from a neighbour's.
    let id = CodeId(uuid::Builder::from_random_bytes(rand::random()).into_uuid());
    let expires_at = Timestamp::now() + LIFETIME;
    sqlx::query!(
        "insert into codes (id, login, language, digits, expires_at) values ($1, $2, $3, $4, $5)",
        id.0,
        login.as_str(),
        language,
        (0..length as u8).map(|_| rand::random_range('0'..='9')).collect::<String>(),
        expires_at,
    )
    .execute(tx)
    .await?;
    Ok(SentCode { id, digits: length as u8, expires_at })
}
