//! RSA keys and certificates as Alipay and WeChat Pay hand them out, and signatures with SHA-256.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::rand::SystemRandom;
use ring::signature::{
    RSA_PKCS1_2048_8192_SHA256, RSA_PKCS1_SHA256, RsaKeyPair, UnparsedPublicKey,
};
use x509_parser::pem::Pem;
use x509_parser::prelude::{FromDer, SubjectPublicKeyInfo, X509Certificate};

use crate::infra::Outage;

/// The blocks of a PEM file. Alipay's tool writes a key as bare base64 instead.
pub fn read(path: &Path) -> anyhow::Result<Vec<Vec<u8>>> {
    let reading = || {
        let text = std::fs::read_to_string(path)?;
        if !text.contains("-----BEGIN") {
            return anyhow::Ok(vec![
                BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?,
            ]);
        }
        Pem::iter_from_buffer(text.as_bytes()).map(|block| Ok(block?.contents)).collect()
    };
    reading().with_context(|| format!("cannot read a key or a certificate from {}", path.display()))
}

pub fn read_one(path: &Path) -> anyhow::Result<Vec<u8>> {
    read(path)?.into_iter().next().with_context(|| format!("{} is empty", path.display()))
}

pub fn certificate(der: &[u8]) -> Option<X509Certificate<'_>> {
    Some(X509Certificate::from_der(der).ok()?.1)
}

#[derive(Clone)]
pub struct PrivateKey(Arc<RsaKeyPair>);

impl PrivateKey {
    /// In PKCS #8 or PKCS #1.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let der = read_one(path)?;
        let pair = RsaKeyPair::from_pkcs8(&der).or_else(|_| RsaKeyPair::from_der(&der));
        let pair = pair.map_err(|why| {
            anyhow!("{} is not a private RSA key of 2048 bits or more ({why})", path.display())
        })?;
        Ok(Self(Arc::new(pair)))
    }

    /// In base64.
    pub fn sign(&self, message: &str) -> Result<String, Outage> {
        let mut signature = vec![0; self.0.public().modulus_len()];
        let signing = self.0.sign(
            &RSA_PKCS1_SHA256,
            &SystemRandom::new(),
            message.as_bytes(),
            &mut signature,
        );
        signing.map_err(|error| Outage::new("signing", error))?;
        Ok(BASE64_STANDARD.encode(signature))
    }
}

#[derive(Clone)]
pub struct PublicKey(Arc<[u8]>);

impl PublicKey {
    /// From a certificate, or from a key by itself.
    pub fn from_der(der: &[u8]) -> Option<Self> {
        let info = certificate(der).map(|certificate| certificate.tbs_certificate.subject_pki);
        let info = info.or_else(|| Some(SubjectPublicKeyInfo::from_der(der).ok()?.1))?;
        Some(Self(info.subject_public_key.data.as_ref().into()))
    }

    pub fn has_signed(&self, message: &[u8], base64_signature: &str) -> bool {
        let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, &self.0);
        BASE64_STANDARD
            .decode(base64_signature)
            .is_ok_and(|signature| key.verify(message, &signature).is_ok())
    }
}
