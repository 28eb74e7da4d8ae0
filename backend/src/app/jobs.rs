//! What a node does in the background, by its role.

use std::time::Duration;

use super::App;
use crate::infra::expiry;
use crate::line::Keeper;
use crate::purchases::Worker;

const SURVEY_EVERY: Duration = Duration::from_millis(500);

pub async fn start(app: &App) -> anyhow::Result<()> {
    let App { services, gate, ledger, queue, shelf, .. } = app;
    let (db, tasks) = (&services.db, &services.tasks);

    if app.role.serves_api() {
        shelf.keep_warm(services).await?;
        app.home.keep_warm(tasks).await?;
        app.challenges.pool.keep_filled(shelf, tasks);
        app.traffic.keep_reporting(shelf, tasks);
    }
    if !app.role.works() {
        // A worker's sweep does this too; without one the gates must still be built.
        tasks.every(
            "survey the gates",
            SURVEY_EVERY,
            (gate.clone(), db.clone()),
            |(gate, db)| async move { Ok(gate.survey(&db).await.map(drop)?) },
        );
        return Ok(());
    }

    Worker { queue: queue.clone(), gate: gate.clone(), ledger: ledger.clone() }.start(services);
    let keeper = Keeper {
        db: db.clone(),
        ledger: ledger.clone(),
        gate: gate.clone(),
        queue: queue.clone(),
        shelf: shelf.clone(),
        draws: app.draws.clone(),
    };
    keeper.start(tasks);
    app.courier.start(tasks);
    expiry::clear(services, &["sessions", "links", "codes", "idempotency_records", "reminders"]);
    app.desk.keep_deadlines(tasks, &app.config.orders);
    app.till.watch_stripe(services);
    app.config.webhooks.start(services)?;
    Ok(())
}
