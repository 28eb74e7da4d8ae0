//! Every path that a node serves.

use std::sync::Arc;

use poem::Request;
use poem::endpoint::make_sync;
use poem_openapi::OpenApi;

use super::docs::Docs;
use super::{App, probes, spec};
use crate::access::idempotency::{Idempotency, Idempotent};
use crate::app::shop;
use crate::buying::{line, live, purchases};
use crate::catalog::{clock, home, pictures, products, sales};
use crate::engine::audit;
use crate::notifications::{messages, webhooks};
use crate::web::assets::Assets;
use crate::web::{Prepared, Routes, get, refuse_unknown_parameters};
use crate::{access, accounts, orders, payments};

pub const API_PREFIX: &str = "/api/v1";

/// Lists the API's parts once, as a type for the spec and as values for the server.
macro_rules! apis {
    (|$app:ident| $($type:ty = $value:expr,)*) => {
        pub type Apis = apis!(@nest $($type),*);

        fn apis($app: &App) -> Apis {
            apis!(@values $($value),*)
        }
    };
    (@nest $last:ty) => { $last };
    (@nest $first:ty, $($rest:ty),*) => { ($first, apis!(@nest $($rest),*)) };
    (@values $last:expr) => { $last };
    (@values $first:expr, $($rest:expr),*) => { ($first, apis!(@values $($rest),*)) };
}

apis! { |app|
    clock::Api = clock::Api,
    shop::Api = shop::Api::new(&shop::Shop {
        name: app.config.shop.shop_name.clone(),
        demo: app.demo,
        registration: app.config.accounts.registration,
        phone_region: app.country.get(),
        code_logins: app.messenger.reaches(),
        payment_methods: app.payments.methods(),
    }),
    home::api::Api = home::api::Api { home: app.home.clone() },
    pictures::api::Api = pictures::api::Api { pictures: app.pictures.clone() },
    sales::api::Api = sales::api::Api { sale_cache: app.sale_cache.clone() },
    purchases::passes::Api = purchases::passes::Api {
        sale_cache: app.sale_cache.clone(),
        gate: app.gate.clone(),
        limiter: app.limiter.clone(),
        signer: app.services.signer.clone(),
        challenges: app.challenges.clone(),
        traffic: app.traffic.clone(),
    },
    purchases::api::Api = purchases::api::Api {
        traffic: app.traffic.clone(),
        db: app.services.db.clone(),
        sale_cache: app.sale_cache.clone(),
        purchasing: purchases::Purchasing::new(&app.services.signer, &app.limiter, &app.gate, &app.queue, &app.verdicts),
        verdicts: app.verdicts.clone(),
        limiter: app.limiter.clone(),
    },
    line::api::Api = line::api::Api {
        sale_cache: app.sale_cache.clone(),
        draws: app.draws.clone(),
        ledger: app.ledger.clone(),
        verdicts: app.verdicts.clone(),
        limiter: app.limiter.clone(),
    },
    products::admin_api::Api = products::admin_api::Api {
        db: app.services.db.clone(),
        watcher: {
            let (sale_cache, home) = (app.sale_cache.clone(), app.home.clone());
            Arc::new(move |product| {
                let (sale_cache, home) = (sale_cache.clone(), home.clone());
                Box::pin(async move {
                    sale_cache.product_changed(product).await?;
                    home.changed().await
                })
            })
        },
    },
    sales::admin_api::Api = sales::admin_api::Api { db: app.services.db.clone(), editor: app.editor.clone() },
    orders::api::Api = orders::api::Api { orders: app.orders.clone(), limiter: app.limiter.clone() },
    payments::api::Api = payments::api::Api {
        payments: app.payments.clone(),
        limiter: app.limiter.clone(),
        web: app.config.web.clone(),
    },
    payments::stripe::api::Api = payments::stripe::api::Api { payments: app.payments.clone() },
    orders::admin_api::Api = orders::admin_api::Api {
        orders: app.orders.clone(),
        country: app.country.clone(),
    },
    payments::admin_api::Api = payments::admin_api::Api { payments: app.payments.clone() },
    webhooks::admin_api::Api = webhooks::admin_api::Api { db: app.services.db.clone() },
    live::api::Api = live::api::Api {
        db: app.services.db.clone(),
        sale_cache: app.sale_cache.clone(),
        gate: app.gate.clone(),
        traffic: app.traffic.clone(),
    },
    audit::api::Api = audit::api::Api { db: app.services.db.clone() },
    accounts::api::Api = accounts::api::Api { accounts: app.accounts.clone() },
    accounts::me_api::Api = accounts::me_api::Api { accounts: app.accounts.clone(), pictures: app.pictures.clone() },
    messages::api::Api = messages::api::Api {
        messenger: app.messenger.clone(),
        reminders: app.reminders.clone(),
        accounts: app.accounts.clone(),
        sale_cache: app.sale_cache.clone(),
        limiter: app.limiter.clone(),
    },
    accounts::admin_api::Api = accounts::admin_api::Api { accounts: app.accounts.clone() },
    access::tokens::api::Api = access::tokens::api::Api { access: app.access.clone() },
}

pub fn all(app: &App) -> anyhow::Result<Routes> {
    let mut routes = probes::routes(app);
    if !app.role.serves_api() {
        return Ok(routes);
    }
    let idempotency = Idempotency::new(&app.services, &app.limiter, purchases::pass::LIFETIME);
    let mut api = Routes::new();
    Idempotent(apis(app), idempotency).add_routes(&mut api);
    refuse_unknown_parameters(&mut api, Apis::meta(), "/admin/")?;
    routes.extend(api.into_iter().map(|(path, methods)| (format!("{API_PREFIX}{path}"), methods)));

    let yaml = Prepared::new(spec::openapi_yaml().into(), "application/yaml", Prepared::ONE_SECOND);
    let assets = Arc::new(Assets::load()?);
    routes.extend([
        get("/openapi.yaml", make_sync(move |request: Request| yaml.respond(request.headers()))),
        get("/docs", Docs::new(|| spec::described().swagger_ui_html())),
        get("/", assets.clone()),
        get("/*page", assets),
        // An unknown path in the API is not a page.
        ("/api/".to_owned(), Default::default()),
        ("/api/*unknown".to_owned(), Default::default()),
    ]);
    Ok(routes)
}
