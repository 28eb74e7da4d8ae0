//! The outbox's runner, when a job or the database goes wrong.

use std::time::Duration;

use flashsale::infra::outbox::{Job, Topic};
use flashsale::infra::tasks::Tasks;

use crate::harness::{Receiver, Shop, until};

#[tokio::test]
async fn a_job_that_panics_has_failed_and_the_others_go_on() {
    const TOPIC: Topic = Topic { name: "panics", concurrency: 1, max_attempts: 2 };
    let (shop, tasks) = (Shop::build().nodes(&[]).start().await, Tasks::default());
    TOPIC.enqueue(&shop.db, &[true, false]).await.unwrap();
    TOPIC.run(shop.db.clone(), &tasks, (), |(), job: Job<bool>| async move {
        assert!(!job.payload, "a bug in attempt {}", job.attempt);
        Ok(())
    });
    let unfinished = "select count(*) from outbox where failed_at is null";
    until("both jobs have ended", async || shop.count(unfinished).await == 0).await;
    let [failed] = &TOPIC.failing(&shop.db, None, 10).await.unwrap()[..] else { panic!() };
    assert_eq!(failed.error, "the job panicked: a bug in attempt 2");
    tasks.stop(Duration::ZERO).await;
}

#[tokio::test]
async fn a_failing_database_is_logged_once_and_repeats_no_call() {
    let receiver = Receiver::start().await;
    let shop = Shop::build().env("FLASHSALE_WEBHOOK_URL", &receiver.url);
    let shop = shop.env("FLASHSALE_WEBHOOK_SECRET", Receiver::SECRET).start().await;
    let logged = |words: &str| {
        let log = shop.nodes[0].log();
        log.lines().filter(|line| line.contains(words) && line.contains("webhook")).count()
    };
    let sale = receiver.started_sale(&shop).await;
    receiver.hang();
    shop.buyer().await.win(&sale).await;
    let claimed = "select count(*) from outbox where attempts = 1";
    until("the job is running", async || shop.count(claimed).await == 1).await;

    shop.sql("alter table outbox rename to away").await;
    until("the failure is logged", async || logged("failing: ") > 0).await;
    receiver.answer(204, None);
    until("the call ends", async || receiver.posts().len() == 1).await;
    shop.sql("alter table away rename to outbox").await;
    until("its end is logged", async || logged("working again") > 0).await;
    until("the job is done", async || shop.count("select count(*) from outbox").await == 0).await;
    assert_eq!((logged("failing: "), receiver.posts().len()), (1, 1));
}
