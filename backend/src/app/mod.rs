//! Wiring: makes each capability, hands it what it needs, and runs a node. Nothing imports this
//! but the commands.

mod docs;
mod jobs;
mod operations;
mod routes;
mod spec;

use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use self::spec::openapi_yaml;
use crate::access::Access;
use crate::accounts::Accounts;
use crate::challenges::Challenges;
use crate::config::{Config, Role};
use crate::gate::Gate;
use crate::home::Home;
use crate::infra::cache::Caches;
use crate::infra::{ServiceUrls, Services};
use crate::ledger::Ledger;
use crate::limits::Limiter;
use crate::line::Draws;
use crate::live::Traffic;
use crate::messages::{Courier, Reminders};
use crate::orders::Desk;
use crate::payments::Till;
use crate::payments::stripe::Stripe;
use crate::pictures::Pictures;
use crate::purchases::{Queue, Verdicts};
use crate::sales::{Editor, Shelf};
use crate::web::{Edge, server};

const JOBS_PATIENCE: Duration = Duration::from_secs(5);

pub struct App {
    pub config: Config,
    pub role: Role,
    /// Set by `up --demo` alone.
    pub demo: bool,
    pub services: Services,
    pub access: Arc<Access>,
    pub accounts: Accounts,
    pub courier: Arc<Courier>,
    pub reminders: Reminders,
    pub limiter: Limiter,
    pub gate: Gate,
    pub ledger: Ledger,
    pub queue: Queue,
    pub shelf: Shelf,
    pub home: Home,
    pub challenges: Challenges,
    pub traffic: Traffic,
    pub pictures: Pictures,
    pub editor: Editor,
    pub verdicts: Verdicts,
    pub draws: Draws,
    pub desk: Desk,
    pub till: Till,
    /// Cancelled when the node is told to stop.
    leaving: CancellationToken,
    /// Cancelled when the node stops taking requests.
    pub closing: CancellationToken,
    listener: Option<TcpListener>,
    private_listener: Option<TcpListener>,
}

impl App {
    /// Connects, migrates, warms up and starts the background jobs.
    pub async fn start(
        urls: &ServiceUrls,
        mut config: Config,
        role: Role,
        demo: bool,
    ) -> anyhow::Result<Self> {
        let listener = server::bind(config.web.listen, "--listen")?;
        let bind_private = |address| server::bind(address, "--metrics-listen");
        let private_listener = config.web.metrics_listen.map(bind_private).transpose()?;
        config.web.listen = listener.local_addr()?;
        let services = Services::connect(urls, &config.prefix).await?;
        let caches = Caches::new(&services, &config.cache);

        let access = Arc::new(Access::new(&services.db, &caches));
        let limiter = Limiter::new(&services.redis, &config.limits);
        let accounts = Accounts::new(
            &services,
            &caches,
            &access,
            &limiter,
            &config.accounts,
            &config.web,
            vec![
                |tx, id| Box::pin(crate::orders::forget_buyer(tx, id)),
                |tx, id| Box::pin(crate::messages::forget_account(tx, id)),
                |tx, id| Box::pin(crate::idempotency::forget_account(tx, id)),
            ],
        );
        let (name, origin) = (&config.shop.shop_name, config.web.origin());
        let courier = Courier::new(&services.db, &config.messages, name, origin, demo).await?;
        let reminders = Reminders::new(&courier, &caches);
        let gate = Gate::new(&services).await?;
        let follower = gate.clone();
        let subscribers =
            [config.webhooks.subscriber(), config.stripe.subscriber(), courier.subscriber()]
                .into_iter()
                .flatten()
                .collect();
        let ledger = Ledger::new(
            &services.db,
            Arc::new(move |sale, page| follower.follow(sale, page)),
            subscribers,
        );
        let desk = Desk { db: services.db.clone(), ledger: ledger.clone() };
        let till =
            Till { desk: desk.clone(), stripe: Stripe::new(&config.stripe, &limiter)?, demo };
        let queue = Queue::open(&services, &config.queue).await?;
        let shelf = Shelf::new(&services.db, &caches, &gate);
        let home = Home::new(&services.db, &caches, &shelf);
        let pictures = Pictures::new(&services);
        let challenges = Challenges::new(&services.redis, &config.challenges);
        let traffic = Traffic::new(&services.redis);
        let editor = Editor {
            ledger: ledger.clone(),
            shelf: shelf.clone(),
            price_check: till.price_check(),
        };
        let closing = CancellationToken::new();
        let verdicts = Verdicts::new(&services, &gate, &shelf, &closing);
        let draws = Draws::new(&services.db, &caches);
        caches.start().await?;

        let app = Self {
            config,
            role,
            demo,
            services,
            access,
            accounts,
            courier,
            reminders,
            limiter,
            gate,
            ledger,
            queue,
            shelf,
            home,
            challenges,
            traffic,
            pictures,
            editor,
            verdicts,
            draws,
            desk,
            till,
            closing,
            leaving: CancellationToken::new(),
            listener: Some(listener),
            private_listener,
        };
        jobs::start(&app).await?;
        Ok(app)
    }

    /// Serves until `stop` resolves, then finishes the requests and jobs in progress.
    pub async fn serve(
        mut self,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> anyhow::Result<()> {
        let (web, postgres) = (&self.config.web, &self.services.postgres);
        let edge = Edge::new(routes::all(&self)?, web, postgres)?.share(self.access.clone());
        if let Some(listener) = self.private_listener.take() {
            let edge = Edge::new(operations::private_routes(&self), web, postgres)?;
            tokio::spawn(server::serve(listener, edge, self.closing.clone()));
        }
        tokio::spawn({
            let (leaving, closing) = (self.leaving.clone(), self.closing.clone());
            let delay = Duration::from_secs(web.stop_delay_seconds.into());
            async move {
                stop.await;
                tracing::info!("stopping");
                leaving.cancel();
                tokio::time::sleep(delay).await;
                closing.cancel();
            }
        });
        if let Some(listener) = self.listener.take() {
            server::serve(listener, edge, self.closing.clone()).await?;
        }
        self.services.tasks.stop(JOBS_PATIENCE).await;
        Ok(())
    }
}
