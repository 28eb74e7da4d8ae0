//! What is kept under a key. Requests can hold passwords and answers can hold tokens, so a record is
//! encrypted with the caller's own token, which the server does not store.

use bytes::Bytes;
use poem::Response;
use poem::http::StatusCode;
use ring::aead::{AES_128_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::infra::signer::{Signer, TAG_BYTES};
use crate::web::{Problem, Result};

pub type Digest = [u8; TAG_BYTES];

pub struct Answer {
    pub status: StatusCode,
    pub body: Bytes,
}

impl Answer {
    pub fn replay(self) -> Response {
        let mut response =
            Response::builder().status(self.status).header("idempotent-replayed", "true");
        if !self.status.is_success() {
            response = response.content_type("application/problem+json");
        } else if !self.body.is_empty() {
            response = response.content_type("application/json; charset=utf-8");
        }
        response.body(self.body)
    }
}

pub struct Seal(LessSafeKey);

impl Seal {
    pub fn new(signer: &Signer, token: &str, id: &Digest) -> Result<Self> {
        let key = signer.sign("idempotency seal 1", &[token.as_bytes(), id]);
        Ok(Self(LessSafeKey::new(UnboundKey::new(&AES_128_GCM, &key).map_err(Problem::internal)?)))
    }

    /// A record with no answer is a claim.
    pub fn close(&self, request: &Digest, answer: Option<&Answer>) -> Result<Vec<u8>> {
        let mut record = request.to_vec();
        if let Some(Answer { status, body }) = answer {
            record.extend(status.as_u16().to_be_bytes());
            record.extend_from_slice(body);
        }
        let nonce: [u8; NONCE_LEN] = rand::random();
        let sealing = self.0.seal_in_place_append_tag(
            Nonce::assume_unique_for_key(nonce),
            Aad::empty(),
            &mut record,
        );
        sealing.map_err(Problem::internal)?;
        record.extend(nonce);
        Ok(record)
    }

    pub fn open(&self, mut sealed: Vec<u8>) -> Option<(Digest, Option<Answer>)> {
        let (record, nonce) = sealed.split_last_chunk_mut()?;
        let record = self
            .0
            .open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::empty(), record)
            .ok()?;
        let (request, rest) = record.split_first_chunk()?;
        let answer = rest.split_first_chunk().and_then(|(status, body)| {
            let status = StatusCode::from_u16(u16::from_be_bytes(*status)).ok()?;
            Some(Answer { status, body: Bytes::copy_from_slice(body) })
        });
        Some((*request, answer))
    }
}
