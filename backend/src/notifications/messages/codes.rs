//! Sending the codes that prove a login.

use std::sync::Arc;

use super::texts::Content;
use super::{Message, Messenger, topic};
use crate::accounts::codes::{self, SentCode};
use crate::accounts::{Language, Login};
use crate::infra::outbox::{Job, Topic};
use crate::types::CodeId;

pub const TOPIC: Topic = topic("code_message");

impl Messenger {
    /// A code is made even if it is not to be delivered, so that the asker cannot tell.
    pub(super) async fn make_code(
        &self,
        login: &Login,
        language: Language,
        deliver: bool,
    ) -> sqlx::Result<SentCode> {
        let mut tx = self.db.begin().await?;
        let code = codes::issue(&mut tx, login, language).await?;
        if deliver {
            TOPIC.enqueue(&mut *tx, &[code.id]).await?;
        }
        tx.commit().await?;
        Ok(code)
    }
}

pub async fn send(messenger: Arc<Messenger>, job: Job<CodeId>) -> anyhow::Result<()> {
    let code = sqlx::query!(
        "select login, language, digits from codes where id = $1 and expires_at > now()",
        job.payload.0
    );
    let Some(code) = code.fetch_optional(&messenger.db).await? else { return Ok(()) };
    let (to, content) = (Login::from_stored(code.login), Content::Code { code: code.digits });
    // With no nickname, a stranger cannot put words of their own into somebody's inbox.
    messenger
        .deliver(Message { id: job.id, to, language: code.language, nickname: None, content })
        .await
}
