//! Wiring: makes each capability, hands it what it needs, and runs a node. Nothing imports this
//! but the commands.

mod apis;
mod docs;
mod jobs;
mod probes;
mod routes;
mod spec;

use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use self::spec::openapi_yaml;
use crate::access::limits::Limiter;
use crate::access::{Access, PublicUrl};
use crate::accounts::Accounts;
use crate::app::config::{Config, Role};
use crate::app::storefront;
use crate::buying::challenges::Challenges;
use crate::buying::invitations::Invitations;
use crate::buying::line::Draws;
use crate::buying::live::Traffic;
use crate::buying::purchases::{Purchasing, Queue, Settler, Verdicts};
use crate::catalog::home::Home;
use crate::catalog::pictures::Pictures;
use crate::catalog::sales::{SaleCache, SaleEditor};
use crate::engine::gate::Gate;
use crate::engine::ledger::Ledger;
use crate::infra::cache::Caches;
use crate::infra::{ServiceUrls, Services};
use crate::notifications::messages::{Messenger, Reminders};
use crate::orders::Orders;
use crate::payments::{Payments, Providers};
use crate::shop::Shop;
use crate::shop::legal::LegalPages;
use crate::web::{Edge, server};

const JOBS_STOP_TIMEOUT: Duration = Duration::from_secs(5);

pub struct App {
    pub config: Config,
    pub role: Role,

    pub services: Services,
    pub shop: Shop,
    pub legal_pages: LegalPages,
    pub abilities: storefront::api::Abilities,
    pub storefront: storefront::api::Api,
    pub pages: storefront::html::Pages,
    pub access: Arc<Access>,
    pub accounts: Accounts,
    pub messenger: Arc<Messenger>,
    pub reminders: Reminders,
    pub limiter: Limiter,
    pub gate: Gate,
    pub ledger: Ledger,
    pub queue: Queue,
    pub sale_cache: SaleCache,
    pub home: Home,
    pub challenges: Challenges,
    pub traffic: Traffic,
    pub pictures: Pictures,
    pub editor: SaleEditor,
    pub verdicts: Verdicts,
    pub settler: Settler,
    pub purchasing: Arc<Purchasing>,
    pub draws: Draws,
    pub invitations: Invitations,
    pub orders: Orders,
    pub payments: Payments,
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

        let shop = Shop::open(&services.db, &caches, &config.shop, config.web.listen).await?;
        let access = Arc::new(Access::new(&services.db, &caches));
        let limiter = Limiter::new(&services.redis, &config.limits);
        let accounts = Accounts::new(
            &services,
            &caches,
            &access,
            &limiter,
            &config.accounts,
            &shop,
            crate::accounts::Hooks {
                erasers: vec![
                    |tx, id| Box::pin(crate::orders::forget_buyer(tx, id)),
                    |tx, id| Box::pin(crate::notifications::messages::forget_account(tx, id)),
                    |tx, id| Box::pin(crate::access::idempotency::forget_account(tx, id)),
                ],
                hide_addresses: |tx, id| Box::pin(crate::orders::hide_addresses(tx, id)),
            },
        );
        let messenger = Messenger::new(&services, &config.messages, &shop, demo)?;
        let reminders = Reminders::new(&messenger, &caches);
        let gate = Gate::new(&services).await?;
        let follower = gate.clone();
        let providers = Providers::new(&config.payments, Some(&limiter))?;

        let ledger = Ledger::new(
            &services.db,
            Arc::new(move |sale, page| follower.follow(sale, page)),
            providers.subscribers(),
        )
        .with_news_for(messenger.news_topic());
        let orders = Orders::new(&services.db, &ledger);
        let payments = Payments::new(&orders, providers, &limiter, demo);
        let queue = Queue::open(&services, &config.queue).await?;
        let sale_cache = SaleCache::new(&caches, &gate);
        let home = Home::new(&services.db, &caches, &sale_cache);
        let pictures = Pictures::new(&services, &caches);
        let challenges = Challenges::new(&services.redis, &config.challenges);
        let traffic = Traffic::new(&services.redis);
        let editor = SaleEditor {
            db: services.db.clone(),
            ledger: ledger.clone(),
            gate: gate.clone(),
            price_check: payments.price_check(),
        };
        let closing = CancellationToken::new();
        let verdicts = Verdicts::new(&services, &gate, &sale_cache, &closing);
        let settler = Settler::new(&ledger);
        let purchasing =
            Arc::new(Purchasing::new(&services, &limiter, &gate, &queue, &verdicts, &settler));
        let invitations = Invitations::new(&services.db, &caches);
        let draws = Draws::new(&services.db, &caches);
        let abilities = storefront::api::Abilities {
            demo,
            registration: config.accounts.registration,
            code_logins: messenger.reaches(),
            payment_methods: payments.methods(),
        };
        let legal_pages = LegalPages::new(&services.db, &caches);
        let storefront = storefront::api::Api::new(&caches, &shop, &legal_pages, &abilities);
        let pages = storefront::html::Pages::new(
            &caches,
            storefront::html::Sources {
                shop: shop.clone(),
                settings: storefront.clone(),
                sale_cache: sale_cache.clone(),
                draws: draws.clone(),
            },
        )?;
        caches.start().await?;

        let app = Self {
            config,
            role,
            services,
            shop,
            legal_pages,
            abilities,
            storefront,
            pages,
            access,
            accounts,
            messenger,
            reminders,
            limiter,
            gate,
            ledger,
            queue,
            sale_cache,
            home,
            challenges,
            traffic,
            pictures,
            editor,
            verdicts,
            settler,
            purchasing,
            draws,
            invitations,
            orders,
            payments,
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
        let shop = self.shop.clone();
        let public_url = PublicUrl(Arc::new(move || shop.identity().public_url.clone()));
        let edge = Edge::new(routes::all(&self)?, web, postgres)?;
        let edge = edge.share(self.access.clone()).share(public_url);
        if let Some(listener) = self.private_listener.take() {
            let edge = Edge::new(probes::private_routes(&self), web, postgres)?;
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
        self.services.tasks.stop(JOBS_STOP_TIMEOUT).await;
        Ok(())
    }
}
