//! Bearer secrets. They hold 256 random bits, so a plain hash is enough to store them safely.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

pub struct Secret {
    /// Shown once, to its owner.
    pub text: String,
    pub hash: SecretHash,
}

impl Secret {
    pub const SESSION: &str = "fss_";
    pub const API_TOKEN: &str = "fst_";
    pub const LINK: &str = "fsl_";

    pub fn generate(prefix: &str) -> Self {
        let text = format!("{prefix}{}", BASE64_URL_SAFE_NO_PAD.encode(rand::random::<[u8; 32]>()));
        Self { hash: SecretHash::of(&text), text }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, sqlx::Type)]
#[sqlx(transparent)]
pub struct SecretHash(pub [u8; 32]);

impl SecretHash {
    pub fn of(text: &str) -> Self {
        Self(Sha256::digest(text).into())
    }
}

impl fmt::Display for SecretHash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for SecretHash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}
