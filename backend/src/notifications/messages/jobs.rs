//! The jobs that messages pass through. The ledger's news becomes a crowd in each channel's lane,
//! the crowd becomes messages, and each of those is worded and sent.

use std::sync::Arc;

use strum::VariantArray;

use super::crowds::Work;
use super::kinds::About;
use super::lanes::{Urgency, lane};
use super::{Message, Messenger, legacy, line, mail, news, orders, reminders};
use crate::accounts::LoginKind;
use crate::infra::outbox::{Job, Topic};
use crate::infra::tasks::Tasks;

impl Messenger {
    pub fn start(self: &Arc<Self>, tasks: &Tasks) {
        let channels = self.reaches();
        if channels.is_empty() {
            return;
        }
        let db = || self.db.clone();
        news::TOPIC.run(db(), tasks, self.clone(), news::sort);
        reminders::keep_sending(self, tasks);
        legacy::keep_converting(self, tasks);
        for (channel, &urgency) in itertools::iproduct!(channels, Urgency::VARIANTS) {
            let (lane, state) = (lane(channel, urgency), (self.clone(), channel, urgency));
            match self.mailer.as_ref().filter(|_| channel == LoginKind::Email) {
                Some(mailer) => Topic { concurrency: mailer.most_claimed(urgency), ..lane }
                    .run_within(mail::LONGEST_ATTEMPT, db(), tasks, state, work),
                None => lane.run(db(), tasks, state, work),
            }
        }
        if let Some(mailer) = &self.mailer {
            mailer.keep_closing_idle_connections(tasks);
        }
    }

    /// Nothing if there is no longer anything true to say, or anyone to say it to on this channel.
    async fn compose(&self, channel: LoginKind, work: &Work) -> anyhow::Result<Option<Message>> {
        let message = match *work {
            Work::Code(code) => self.codes.compose(code).await?,
            Work::Message(kind, about) => match about {
                About::Order(order) => orders::compose(self, kind, order).await?,
                About::Charge(charge) => orders::compose_return(self, charge).await?,
                About::Refund(refund) => orders::compose_partial_refund(self, refund).await?,
                About::Purchase(purchase) => line::compose(self, kind, purchase, None).await?,
                About::Entry { purchase, draw_at } => {
                    line::compose(self, kind, purchase, Some(draw_at)).await?
                }
                About::Reminder { account, sale, starts_at } => {
                    reminders::compose(self, kind, account, sale, starts_at).await?
                }
            },
            Work::Crowd(_) => None,
        };
        Ok(message.filter(|message| message.to.kind() == channel))
    }
}

async fn work(
    (messenger, channel, urgency): (Arc<Messenger>, LoginKind, Urgency),
    job: Job<Work>,
) -> anyhow::Result<()> {
    if let Work::Crowd(crowd) = job.payload {
        return messenger.fan_out(channel, job.id, crowd).await;
    }
    let compose = || messenger.compose(channel, &job.payload);
    let Some(message) = compose().await? else { return Ok(()) };
    match (channel, &messenger.mailer, &messenger.sms) {
        (LoginKind::Email, Some(mailer), _) => {
            let turn = mailer.turn(urgency).await?;
            let message = if turn.took_long() { compose().await? } else { Some(message) };
            let Some(message) = message else { return Ok(()) };
            mailer.send(turn, job.id, &message).await
        }
        (LoginKind::Phone, _, Some(sms)) => sms.send(job.id, &message).await,
        // Only the demo runs a lane that has no way to send.
        _ => {
            println!(
                "Message to {}: {}",
                message.to,
                message.short_text(&messenger.shop.identity().name)
            );
            Ok(())
        }
    }
}
