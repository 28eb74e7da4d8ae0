//! Sending the codes that prove a login.

use super::crowds::Work;
use super::lanes::{Urgency, lane};
use super::sms::Share;
use super::texts::Content;
use super::{Message, Messenger};
use crate::accounts::codes::{self, SentCode};
use crate::accounts::{Allowed, Language, Login, Standing};
use crate::infra::Transaction;
use crate::types::CodeId;
use crate::web::{Problem, Result};

impl Messenger {
    /// A code that is of no use is made, or refused, like any other, so that the asker cannot tell.
    pub(super) async fn make_code(
        &self,
        login: &Login,
        language: Language,
        Allowed { standing, length }: Allowed,
    ) -> Result<SentCode> {
        let deliver = standing != Standing::Barred;
        let mut tx = Transaction::begin(&self.db).await?;
        let code = codes::issue(&mut tx, login, language, length).await?;
        if deliver {
            lane(login.kind(), Urgency::Code).enqueue(&mut *tx, &[Work::Code(code.id)]).await?;
        }
        if let Some(sms) = self.sms_for(login) {
            let share =
                if standing == Standing::Stranger { Share::Stranger } else { Share::Account };
            if let Err(reached) = sms.count(&mut tx, share, deliver.into()).await? {
                return Err(Problem::from(reached));
            }
        }
        tx.commit().await?;
        Ok(code)
    }
}

pub async fn compose(messenger: &Messenger, id: CodeId) -> sqlx::Result<Option<Message>> {
    let code = sqlx::query!(
        "select login, language, digits from codes where id = $1 and expires_at > now()",
        id.0
    );
    Ok(code.fetch_optional(&messenger.db).await?.map(|code| {
        Message::plain(
            Login::from_stored(code.login),
            code.language,
            Content::Code { code: code.digits },
        )
    }))
}
