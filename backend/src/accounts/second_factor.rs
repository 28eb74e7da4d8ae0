//! The staff's second factor: codes from an authenticator app (TOTP, RFC 6238), and recovery codes
//! that each work once. Every way in that takes a password or a reset link asks for it.

use itertools::Itertools;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use poem_openapi::Object;
use totp_rs::Builder;

use super::cache::PROFILES;
use super::{Accounts, store};
use crate::access::limits::Rule;
use crate::access::{Access, Buyer, SecretHash};
use crate::infra::Transaction;
use crate::types::{AccountId, Timestamp, qr_code, typed};
use crate::web::{Code, Problem, Reason, Result};

const RECOVERY_CODES: usize = 10;

/// What an authenticator app needs.
#[derive(Object)]
pub struct SecondFactorSetup {
    /// In base32, for typing in.
    secret: String,
    /// An `otpauth://` URL.
    url: String,
    /// The URL as a QR code, in a `data:` URL.
    qr_code: String,
}

#[derive(Object)]
pub struct RecoveryCodes {
    /// Each stands in for the app's code once. They are shown only now.
    recovery_codes: Vec<String>,
}

/// Case, spaces and dashes make no difference.
fn recovery_hash(typed: &str) -> SecretHash {
    SecretHash::of(&typed::fold(typed).replace(|sign: char| !sign.is_alphanumeric(), ""))
}

/// The 30-second step of which `typed` is the code, if that is this one or a neighbour.
fn step_of(secret: Vec<u8>, typed: &str, now: Timestamp) -> Option<i64> {
    let totp = Builder::new().with_secret(secret).build().ok()?;
    Some(totp.check(&typed::digits(typed)?, now.0.timestamp() as u64)? as i64)
}

pub(super) async fn erase(tx: &mut Transaction, id: AccountId) -> sqlx::Result<()> {
    sqlx::query!("delete from second_factors where account_id = $1", id.0)
        .execute(&mut **tx)
        .await?;
    PROFILES.invalidate(tx, [id]);
    Access::invalidate_sessions(tx, &[id]).await
}

impl Accounts {
    /// Uses up the code of an account that has a second factor. The account must be locked.
    pub(super) async fn check_second_factor(
        &self,
        tx: &mut Transaction,
        id: AccountId,
        typed: Option<&str>,
    ) -> Result<()> {
        let secret = sqlx::query_scalar!(
            "select secret from second_factors where account_id = $1 and confirmed",
            id.0
        );
        let Some(secret) = secret.fetch_optional(&mut **tx).await? else { return Ok(()) };
        let typed = typed.filter(|typed| !typed.is_empty()).ok_or(Code::SecondFactorNeeded)?;
        self.limiter.check(Rule::SecondFactor, id).await?;
        let used = sqlx::query!(
            "update second_factors set last_step = greatest(last_step, $2), recovery_hashes = array_remove(recovery_hashes, $3)
             where account_id = $1 and (last_step < $2 or $3 = any(recovery_hashes))",
            id.0,
            step_of(secret, typed, Timestamp::now()),
            &recovery_hash(typed).0,
        );
        if used.execute(&mut **tx).await?.rows_affected() == 0 {
            return Err(Reason::WrongSecondFactor.into());
        }
        Ok(())
    }

    pub(super) async fn begin_second_factor(
        &self,
        buyer: &Buyer,
        password: &str,
    ) -> Result<SecondFactorSetup> {
        let id = buyer.account_id;
        buyer.role.ok_or(Code::Forbidden)?;
        self.limiter.check(Rule::SignIn, id).await?;
        let (login, secret) =
            (self.get(id).await?.login.unwrap_or_default(), rand::random::<[u8; 20]>());
        let mut tx = self.confirm(id, password).await?;
        let begun = sqlx::query!(
            "insert into second_factors (account_id, secret) values ($1, $2)
             on conflict (account_id) do update set secret = $2 where not second_factors.confirmed",
            id.0,
            &secret,
        );
        if begun.execute(&mut *tx).await?.rows_affected() == 0 {
            return Err(Reason::HasSecondFactor.into());
        }
        tx.commit().await?;
        // Apps split the label at its colon, escaped or not.
        let [shop, login] = [&self.shop.identity().name, &login]
            .map(|text| utf8_percent_encode(&text.replace(':', " "), NON_ALPHANUMERIC).to_string());
        let secret = totp_rs::Secret::new_stack(secret).to_base32();
        let url = format!("otpauth://totp/{shop}:{login}?secret={secret}&issuer={shop}");
        Ok(SecondFactorSetup { qr_code: qr_code(&url).map_err(Problem::internal)?, url, secret })
    }

    /// The account's other sessions were opened without it, and so end.
    pub(super) async fn confirm_second_factor(
        &self,
        buyer: &Buyer,
        typed: &str,
    ) -> Result<RecoveryCodes> {
        let id = buyer.account_id;
        self.limiter.check(Rule::SecondFactor, id).await?;
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut *tx, id).await?;
        let begun = sqlx::query!(
            "select secret, confirmed from second_factors where account_id = $1",
            id.0
        );
        let begun = begun.fetch_optional(&mut *tx).await?.ok_or(Code::NotFound)?;
        if begun.confirmed {
            return Err(Reason::HasSecondFactor.into());
        }
        let step =
            step_of(begun.secret, typed, Timestamp::now()).ok_or(Reason::WrongSecondFactor)?;
        let code = |_| rand::random::<[u8; 10]>().chunks(2).map(hex::encode).join("-");
        let recovery_codes = (0..RECOVERY_CODES).map(code).collect_vec();
        sqlx::query!(
            "update second_factors set confirmed = true, last_step = $2, recovery_hashes = $3 where account_id = $1",
            id.0,
            step,
            recovery_codes.iter().map(|code| recovery_hash(code)).collect_vec() as _,
        )
        .execute(&mut *tx)
        .await?;
        store::revoke_access(&mut tx, id, Some(buyer.hash)).await?;
        Access::invalidate_sessions(&mut tx, &[id]).await?;
        PROFILES.invalidate(&mut tx, [id]);
        tx.commit().await?;
        Ok(RecoveryCodes { recovery_codes })
    }

    pub(super) async fn remove_second_factor(&self, id: AccountId, typed: &str) -> Result<()> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut *tx, id).await?.role.ok_or(Code::Forbidden)?;
        self.check_second_factor(&mut tx, id, Some(typed)).await?;
        erase(&mut tx, id).await?;
        Ok(tx.commit().await?)
    }

    pub(super) async fn reset_second_factor(&self, id: AccountId) -> Result<()> {
        let mut tx = Transaction::begin(&self.db).await?;
        store::lock(&mut *tx, id).await?.role.ok_or(Code::NotFound)?;
        erase(&mut tx, id).await?;
        Access::end_sessions(&mut tx, id, None).await?;
        Ok(tx.commit().await?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The key and the code are those of RFC 6238, appendix B, cut to six digits.
    #[test]
    fn a_code_is_good_in_its_own_step_and_the_two_beside_it() {
        let at = |seconds: i64, typed| {
            step_of(b"12345678901234567890".into(), typed, Timestamp::from_millis(seconds * 1000))
        };
        for (seconds, step) in [
            (1111111049, None),
            (1111111050, Some(37037036)),
            (1111111139, Some(37037036)),
            (1111111140, None),
        ] {
            assert_eq!(at(seconds, "081804"), step, "{seconds}");
        }
        assert_eq!(at(1111111109, "０８１ 804"), Some(37037036));
    }
}
