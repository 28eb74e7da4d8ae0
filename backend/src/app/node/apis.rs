//! The parts of the API, and what each is given.

use super::App;
use crate::app::storefront;
use crate::buying::{invitations, line, live, purchases};
use crate::catalog::{clock, home, pictures, products, sales};
use crate::engine::audit;
use crate::notifications::{feed, messages, webhooks};
use crate::{access, accounts, entrants, imports, orders, payments, shop};

pub const API_PREFIX: &str = "/api/v1";

/// Lists the API's parts once, as a type for the spec and as values for the server.
macro_rules! apis {
    (|$app:ident| $($type:ty = $value:expr,)*) => {
        pub type Apis = apis!(@nest $($type),*);

        pub fn apis($app: &App) -> Apis {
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
    storefront::api::Api = app.storefront.clone(),
    storefront::visit::Api = storefront::visit::Api {
        accounts: app.accounts.clone(),
        sale_cache: app.sale_cache.clone(),
        verdicts: app.verdicts.clone(),
        invitations: app.invitations.clone(),
        reminders: app.reminders.clone(),
    },
    shop::api::Api = shop::api::Api { shop: app.shop.clone() },
    shop::legal::api::Api = shop::legal::api::Api { pages: app.legal_pages.clone(), limiter: app.limiter.clone() },
    storefront::readiness::Api = storefront::readiness::Api {
        db: app.services.db.clone(),
        shop: app.shop.clone(),
        pages: app.legal_pages.clone(),
        abilities: app.abilities.clone(),
    },
    home::api::Api = home::api::Api { home: app.home.clone() },
    pictures::api::Api = pictures::api::Api { pictures: app.pictures.clone() },
    sales::api::Api = sales::api::Api { sale_cache: app.sale_cache.clone() },
    purchases::passes::Api = purchases::passes::Api {
        eligibility: purchases::Eligibility {
            invitations: app.invitations.clone(),
            can_send_messages: !app.messenger.reaches().is_empty(),
        },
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
        purchasing: app.purchasing.clone(),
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
        invalidate: crate::catalog::invalidate_product,
    },
    sales::admin_api::Api = sales::admin_api::Api { db: app.services.db.clone(), editor: app.editor.clone(), shop: app.shop.clone() },
    orders::api::Api = orders::api::Api { orders: app.orders.clone(), limiter: app.limiter.clone() },
    payments::api::Api = payments::api::Api {
        payments: app.payments.clone(),
        limiter: app.limiter.clone(),
        web: app.config.web.clone(),
        shop: app.shop.clone(),
    },
    payments::notices_api::Api = payments::notices_api::Api { payments: app.payments.clone() },
    orders::admin_api::Api = orders::admin_api::Api {
        orders: app.orders.clone(),
        shop: app.shop.clone(),
    },
    payments::admin_api::Api = payments::admin_api::Api { payments: app.payments.clone() },
    webhooks::admin_api::Api = webhooks::admin_api::Api { db: app.services.db.clone() },
    webhooks::endpoints_api::Api = webhooks::endpoints_api::Api {
        db: app.services.db.clone(),
        settings: app.config.webhooks.clone(),
        limiter: app.limiter.clone(),
    },
    feed::api::Api = feed::api::Api { db: app.services.db.clone() },
    orders::batches_api::Api = orders::batches_api::Api { orders: app.orders.clone() },
    imports::api::Api = imports::api::Api {
        orders: app.orders.clone(),
        editor: app.editor.clone(),
        shop: app.shop.clone(),
        redis: app.services.redis.clone(),
        can_send_codes: !app.messenger.reaches().is_empty(),
    },
    live::api::Api =  live::api::Api {
        db: app.services.db.clone(),
        sale_cache: app.sale_cache.clone(),
        gate: app.gate.clone(),
        traffic: app.traffic.clone(),
    },
    invitations::api::Api = invitations::api::Api {
        invitations: app.invitations.clone(),
        sale_cache: app.sale_cache.clone(),
        limiter: app.limiter.clone(),
    },
    invitations::admin_api::Api = invitations::admin_api::Api { db: app.services.db.clone() },
    entrants::admin_api::Api = entrants::admin_api::Api { db: app.services.db.clone(), payments: app.payments.clone() },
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
    messages::admin_api::Api = messages::admin_api::Api {
        messenger: app.messenger.clone(),
        limiter: app.limiter.clone(),
    },
    accounts::admin_api::Api = accounts::admin_api::Api { accounts: app.accounts.clone() },
    accounts::staff_api::Api = accounts::staff_api::Api { accounts: app.accounts.clone() },
    accounts::second_factor_api::Api = accounts::second_factor_api::Api { accounts: app.accounts.clone() },
    access::activity::api::Api = access::activity::api::Api { db: app.services.db.clone() },
    access::tokens::api::Api =  access::tokens::api::Api { access: app.access.clone() },
}
