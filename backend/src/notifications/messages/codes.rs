//! Sending the codes that prove a login. A crowd asks for them at once, so they are made and read
//! back in batches.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use sqlx::{PgConnection, PgPool};

use super::Message;
use super::crowds::Work;
use super::lanes::{Urgency, lane};
use super::sms::{CeilingReached, Share, Sms};
use super::texts::Content;
use crate::accounts::codes::{self, NewCode, SentCode};
use crate::accounts::{Login, LoginKind, Standing};
use crate::infra::batcher::{Batcher, by_group};
use crate::infra::{Outage, Transaction};
use crate::types::CodeId;
use crate::web::{Problem, Result};

/// Codes with the same kind of login and the same standing are counted and sent alike.
type Group = (LoginKind, Standing);
type Made = Result<SentCode, CeilingReached>;

pub struct Codes {
    maker: Maker,
    making: Batcher<(Group, NewCode), Result<Made, Outage>>,
    reading: Batcher<CodeId, Option<Message>>,
}

impl Codes {
    pub fn new(db: &PgPool, sms: Option<Arc<Sms>>) -> Self {
        let maker = Maker { db: db.clone(), sms };
        let making = Batcher::new("code", maker.clone(), |maker, batch| async move {
            let maker = &maker;
            Ok(by_group(batch, |group, codes| async move { Ok(maker.make(group, codes).await?) })
                .await)
        });
        Self { maker, making, reading: Batcher::new("code_message", db.clone(), read) }
    }

    pub async fn make(&self, code: NewCode, standing: Standing) -> Result<SentCode> {
        Ok(self.making.call(((code.login.kind(), standing), code)).await???)
    }

    /// In a transaction of the caller's own, which a route that honours `Idempotency-Key` needs.
    pub async fn make_alone(&self, code: NewCode, standing: Standing) -> Result<SentCode> {
        let made = self.maker.make((code.login.kind(), standing), vec![code]).await?.pop();
        Ok(made.ok_or_else(|| Problem::internal("no code was made"))??)
    }

    /// Nothing if the code is no longer good.
    pub async fn compose(&self, id: CodeId) -> Result<Option<Message>, Outage> {
        self.reading.call(id).await
    }
}

#[derive(Clone)]
struct Maker {
    db: PgPool,
    sms: Option<Arc<Sms>>,
}

impl Maker {
    /// A code that is of no use is made, or refused, like any other, so that the asker cannot tell.
    async fn make(&self, (kind, standing): Group, wanted: Vec<NewCode>) -> sqlx::Result<Vec<Made>> {
        let mut tx = Transaction::begin(&self.db).await?;
        let refused = match self.sms.as_deref().filter(|_| kind == LoginKind::Phone) {
            Some(sms) => count(&mut tx, sms, standing, wanted.len()).await?,
            None => Vec::new(),
        };
        let made = codes::issue(&mut tx, &wanted[..wanted.len() - refused.len()]).await?;
        if standing != Standing::Barred {
            let jobs = made.iter().map(|code| Work::Code(code.id)).collect_vec();
            lane(kind, Urgency::Code).enqueue(&mut *tx, &jobs).await?;
        }
        tx.commit().await?;
        Ok(made.into_iter().map(Ok).chain(refused.into_iter().map(Err)).collect())
    }
}

/// Counts codes against the day's ceiling, and returns a refusal for each that it has no room for.
async fn count(
    tx: &mut PgConnection,
    sms: &Sms,
    standing: Standing,
    mut codes: usize,
) -> sqlx::Result<Vec<CeilingReached>> {
    let share = if standing == Standing::Stranger { Share::Stranger } else { Share::Account };
    let are_sent = standing != Standing::Barred;
    // If only some fit, the second turn finds the ceiling reached.
    while codes > 0 {
        match sms.count(tx, share, if are_sent { codes } else { 0 }).await? {
            Ok(counted) if are_sent => codes -= counted,
            Ok(_) => break,
            Err(reached) => return Ok(vec![reached; codes]),
        }
    }
    Ok(Vec::new())
}

async fn read(db: PgPool, ids: Vec<CodeId>) -> Result<Vec<Option<Message>>, Outage> {
    let codes = sqlx::query!(
        "select id, login, language, digits from codes where id = any($1) and (expires_at > now()) is true",
        &ids as &[CodeId]
    );
    let codes: HashMap<CodeId, _> =
        codes.fetch_all(&db).await?.into_iter().map(|code| (CodeId(code.id), code)).collect();
    let message = |id| {
        let code = codes.get(id)?;
        let content = Content::Code { code: code.digits.clone() };
        Some(Message::plain(Login::from_stored(code.login.clone()), code.language, content))
    };
    Ok(ids.iter().map(message).collect())
}
