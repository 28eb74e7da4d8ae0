//! Money is an `i64` of minor units beside a [`Currency`].

use std::fmt;
use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use crate::types::wire::string_on_the_wire;

/// An ISO 4217 code, in upper case.
#[derive(Clone, Debug, PartialEq, Eq, sqlx::Type)]
#[sqlx(transparent)]
pub struct Currency(String);

impl Currency {
    pub fn yuan() -> Self {
        Self("CNY".to_owned())
    }

    pub fn code(&self) -> &str {
        &self.0
    }

    /// Such as `€`.
    pub fn sign(&self) -> String {
        iso_currency::Currency::from_code(&self.0)
            .map(|known| known.symbol().symbol)
            .unwrap_or_default()
    }

    /// How many decimals the major unit has: 2 for USD, 0 for JPY.
    pub fn decimals(&self) -> u16 {
        decimals_of(&self.0).unwrap_or(0)
    }

    /// An amount that is not negative, as a plain decimal: 999 is `9.99` in USD and `999` in JPY.
    pub fn in_major_units(&self, amount: i64) -> String {
        match usize::from(self.decimals()) {
            0 => amount.to_string(),
            decimals => {
                let major = 10i64.pow(decimals as u32);
                format!("{}.{:0decimals$}", amount / major, amount % major)
            }
        }
    }
}

fn decimals_of(code: &str) -> Option<u16> {
    iso_currency::Currency::from_code(code)?.exponent()
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for Currency {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let code = text.nfkc().collect::<String>().to_uppercase();
        decimals_of(&code).ok_or("must be an ISO 4217 currency code, such as USD or CNY")?;
        Ok(Self(code))
    }
}

string_on_the_wire!(Currency, "currency");
