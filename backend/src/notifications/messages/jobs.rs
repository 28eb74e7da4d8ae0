//! A message's two steps. Whoever owes it enqueues it without knowing its channel; a first job finds
//! the recipient and moves it to their lane, and there a second sends it.

use std::sync::Arc;

use strum::VariantArray;
use uuid::Uuid;

use super::lanes::{Subject, Urgency, lane};
use super::sms::Share;
use super::{Message, Messenger, codes, mail, orders, reminders};
use crate::accounts::LoginKind;
use crate::infra::outbox::{Job, Remedy, Topic};
use crate::infra::tasks::Tasks;

impl Messenger {
    pub fn start(self: &Arc<Self>, tasks: &Tasks) {
        let channels = self.reaches();
        if channels.is_empty() {
            return;
        }
        reminders::keep_queueing(self, tasks);
        let db = || self.db.clone();
        codes::UNSORTED.run(db(), tasks, self.clone(), |messenger, job| {
            sort(messenger, codes::UNSORTED, job.id, Subject::Code(job.payload))
        });
        orders::SUBSCRIBER.topic.run(db(), tasks, self.clone(), |messenger, job| {
            sort(messenger, orders::SUBSCRIBER.topic, job.id, Subject::Order(job.payload))
        });
        reminders::UNSORTED.run(db(), tasks, self.clone(), |messenger, job| {
            let (account, sale) = job.payload;
            sort(messenger, reminders::UNSORTED, job.id, Subject::Reminder(account, sale))
        });
        for (channel, &urgency) in itertools::iproduct!(channels, Urgency::VARIANTS) {
            let lane = lane(channel, urgency);
            match self.mailer.as_ref().filter(|_| channel == LoginKind::Email) {
                Some(mailer) => Topic { concurrency: mailer.most_at_once(urgency), ..lane }
                    .run_within(mail::LONGEST_ATTEMPT, db(), tasks, self.clone(), send),
                None => lane.run(db(), tasks, self.clone(), send),
            }
        }
        if let Some(mailer) = &self.mailer {
            mailer.keep_closing_idle_connections(tasks);
        }
    }

    /// Nothing if there is no longer anything to say, or anyone to say it to.
    async fn compose(&self, subject: &Subject) -> sqlx::Result<Option<Message>> {
        let message = match subject {
            Subject::Code(code) => codes::compose(self, *code).await?,
            Subject::Order(event) => orders::compose(self, event).await?,
            Subject::Reminder(account, sale) => reminders::compose(self, *account, *sale).await?,
        };
        Ok(message.filter(|message| self.check_reach(&message.to).is_ok()))
    }
}

async fn sort(
    messenger: Arc<Messenger>,
    from: Topic,
    job: Uuid,
    subject: Subject,
) -> anyhow::Result<()> {
    let Some(Message { to, .. }) = messenger.compose(&subject).await? else { return Ok(()) };
    let mut tx = messenger.db.begin().await?;
    let moved = lane(to.kind(), subject.urgency()).take_over(&mut *tx, from, job, &subject).await?;
    if let Some(sms) = messenger.sms_for(&to).filter(|_| moved) {
        let share = if subject.urgency() == Urgency::News { Share::News } else { Share::Account };
        if let Some(reached) = sms.count(&mut tx, share, 1).await? {
            tx.rollback().await?;
            return Err(Remedy::GiveUp.because(reached));
        }
    }
    Ok(tx.commit().await?)
}

async fn send(messenger: Arc<Messenger>, job: Job<Subject>) -> anyhow::Result<()> {
    let Some(message) = messenger.compose(&job.payload).await? else { return Ok(()) };
    messenger.deliver(job.id, job.payload.urgency(), &message).await
}
