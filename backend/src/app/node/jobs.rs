//! What a node does in the background, by its role.

use std::time::Duration;

use super::App;
use crate::buying::line::LineScheduler;
use crate::buying::purchases::Worker;
use crate::engine::ledger;
use crate::infra::expiry;
use crate::notifications::webhooks::Delivery;

const SYNC_EVERY: Duration = Duration::from_millis(500);
const PUBLISH_EVERY: Duration = Duration::from_millis(500);

pub async fn start(app: &App) -> anyhow::Result<()> {
    let App { services, gate, ledger, queue, sale_cache, .. } = app;
    let (db, tasks) = (&services.db, &services.tasks);

    app.shop.follow_edits(tasks);
    Delivery::prepare(services, &app.config.webhooks).await?;
    if app.role.serves_api() {
        sale_cache.keep_warm(services).await;
        app.home.keep_warm(tasks).await;
        app.storefront.keep_warm(tasks).await;
        app.challenges.pool.keep_filled(sale_cache, tasks);
        app.traffic.keep_reporting(sale_cache, tasks);
    }
    if !app.role.works() {
        // A worker's sweep does this too; without one the gates must still be built.
        tasks.every(
            "sync lagging gates",
            SYNC_EVERY,
            (gate.clone(), db.clone()),
            |(gate, db)| async move { Ok(gate.sync_lagging(&db).await.map(drop)?) },
        );
        return Ok(());
    }

    Worker { queue: queue.clone(), gate: gate.clone(), settler: app.settler.clone() }
        .start(services);
    LineScheduler::start(db, ledger, gate, (queue, &app.settler), tasks);
    app.messenger.start(tasks);
    app.pictures.make_missing_small_copies(tasks);
    expiry::clear(
        services,
        &[
            "sessions",
            "links",
            "owner_links",
            "codes",
            "idempotency_records",
            "reminders",
            "events",
            "activity",
            "checkout_turns",
        ],
    );
    crate::catalog::pictures::keep_deleting_unused(db, tasks);
    app.orders.enforce_deadlines(tasks, &app.config.orders);
    app.payments.start_jobs(services);
    tasks.every("publish sales' starts and ends", PUBLISH_EVERY, db.clone(), |db| async move {
        Ok(ledger::publish_starts_and_ends(&db).await?)
    });
    Delivery::start(services, &app.config.webhooks);
    Ok(())
}
