use std::sync::atomic::{AtomicUsize, Ordering};

use flashsale::buying::purchases::pass::{self, Pass};
use flashsale::engine::ledger::PurchaseRequest;
use flashsale::infra::nats::Nats;
use flashsale::infra::signer::Signer;
use flashsale::infra::stack::{Stack, Urls};
use flashsale::infra::tasks::Tasks;
use flashsale::types::Timestamp;
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, PgTransaction};
use tokio::process::Command;
use tokio::sync::{OnceCell, Semaphore, SemaphorePermit};

use super::{Caller, Node, flashsale, in_seconds, text, until};

/// Keeps a machine with many cores from running more shops than the shared servers can hold.
static SHOPS: Semaphore = Semaphore::const_new(6);
/// Tests act far faster than a person, and those of the limits set their own.
const LOOSE_LIMITS: &str = "challenge=10000/5,pass=10000/5,buy=10000/5,buyer_query=10000/5,\
    sign_in=10000/5,sign_in_login=10000/5";

/// One test's installation: a database of its own, and nodes serving it.
pub struct Shop {
    pub urls: Urls,
    pub nodes: Vec<Node>,
    /// Has every scope, and calls the first node.
    pub admin: Caller,
    pub visitor: Caller,
    pub db: PgPool,
    env: Vec<(String, String)>,
    _room: SemaphorePermit<'static>,
}

pub struct ShopBuilder {
    urls: Option<Urls>,
    roles: Vec<&'static str>,
    env: Vec<(String, String)>,
}

pub struct Sale {
    pub id: String,
    /// As its creation returned it.
    pub body: Value,
}

impl Sale {
    pub fn path(&self) -> String {
        format!("/sales/{}", self.id)
    }

    /// The path of an administrator's `action`, such as `/pause`; or of the sale itself, given "".
    pub fn admin_path(&self, action: &str) -> String {
        format!("/admin/sales/{}{action}", self.id)
    }

    pub fn variant(&self, index: usize) -> Value {
        self.body["variants"][index]["id"].clone()
    }
}

/// A new database on the servers that all tests share.
async fn shared_services() -> Urls {
    static STACK: OnceCell<Stack> = OnceCell::const_new();
    static DATABASES: AtomicUsize = AtomicUsize::new(0);
    let stack = STACK.get_or_init(async || {
        let dir = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("services");
        if Stack::find(&dir).is_err() {
            let _ = std::fs::remove_dir_all(&dir);
        }
        Stack::start(&dir).await.unwrap()
    });
    let urls = stack.await.urls().clone();
    let name = format!("shop_{}", DATABASES.fetch_add(1, Ordering::Relaxed));
    let mut server = PgConnection::connect(&urls.database).await.unwrap();
    sqlx::raw_sql(AssertSqlSafe(format!("create database {name}")))
        .execute(&mut server)
        .await
        .unwrap();
    let (address, _) = urls.database.rsplit_once('/').unwrap();
    Urls { database: format!("{address}/{name}"), ..urls }
}

impl ShopBuilder {
    /// One node for each role: `all`, `api` or `worker`. The first must serve the API.
    pub fn nodes(self, roles: &[&'static str]) -> Self {
        Self { roles: roles.to_vec(), ..self }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// The product's own rate limits, in place of the loose ones that tests get.
    pub fn default_limits(mut self) -> Self {
        self.env.retain(|(name, _)| name != "FLASHSALE_RATE_LIMITS");
        self
    }

    /// Other services than the shared ones, for a test that breaks them.
    pub fn on(self, urls: &Urls) -> Self {
        Self { urls: Some(urls.clone()), ..self }
    }

    pub async fn start(self) -> Shop {
        let room = SHOPS.acquire().await.unwrap();
        let urls = match self.urls {
            Some(urls) => urls,
            None => shared_services().await,
        };
        let db = sqlx::postgres::PgPoolOptions::new()
            .max_connections(4)
            .connect_lazy(&urls.database)
            .unwrap();
        let nobody = Caller::anonymous("");
        let mut shop = Shop {
            urls,
            nodes: Vec::new(),
            admin: nobody.clone(),
            visitor: nobody,
            db,
            env: self.env,
            _room: room,
        };
        let token = shop.command().args(["admin", "token"]).output().await.unwrap();
        assert!(token.status.success(), "{}", String::from_utf8_lossy(&token.stderr));
        for role in self.roles {
            shop.nodes.push(shop.start_node(role).await);
        }
        if let Some(first) = shop.nodes.first() {
            shop.visitor = shop.visitor.at(first);
        }
        shop.admin = shop.visitor.with_token(str::from_utf8(&token.stdout).unwrap().trim());
        shop
    }
}

impl Shop {
    pub fn build() -> ShopBuilder {
        ShopBuilder { urls: None, roles: vec!["all"], env: Vec::new() }
            .env("FLASHSALE_RATE_LIMITS", LOOSE_LIMITS)
    }

    pub async fn start() -> Self {
        Self::build().start().await
    }

    pub async fn with_two_nodes() -> Self {
        Self::build().nodes(&["all", "all"]).start().await
    }

    /// The binary, with this shop's settings.
    pub fn command(&self) -> Command {
        let mut command = flashsale();
        command
            .env("FLASHSALE_DATABASE_URL", &self.urls.database)
            .env("FLASHSALE_REDIS_URL", &self.urls.redis)
            .env("FLASHSALE_NATS_URL", &self.urls.nats)
            .envs(self.env.iter().cloned());
        command
    }

    pub async fn start_node(&self, role: &str) -> Node {
        let mut command = self.command();
        command.args(["serve", "--listen", "127.0.0.1:0", "--role", role]);
        Node::start(command).await
    }

    /// A live sale of 10 units at 9.99 USD with no challenge, changed by `options`, once every node
    /// that serves the API shows it.
    pub async fn sale(&self, options: Value) -> Sale {
        let product = json!({"name": "Field watch", "list_price": 2500, "currency": "USD"});
        let mut sale = json!({
            "product_id": self.admin.post("/admin/products", product).await.expect(201)["id"],
            "price": 999, "starts_at": in_seconds(-60.0), "ends_at": in_seconds(3600.0),
            "total_stock": if options["variants"].is_null() { json!(10) } else { Value::Null },
            "published": true, "challenge_policy": "never",
        });
        sale.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
        let body = self.admin.post("/admin/sales", sale).await.expect(201);
        let sale = Sale { id: text(&body["id"]), body };
        for node in self.nodes.iter().skip(1).filter(|_| sale.body["published"] == true) {
            let visitor = self.visitor.at(node);
            if visitor.get("/time").await.status == 200 {
                until("the node shows the sale", async || {
                    visitor.get(&sale.path()).await.status == 200
                })
                .await;
            }
        }
        sale
    }

    /// New buyers, signed in and calling the first node.
    pub async fn buyers(&self, count: usize) -> Vec<Caller> {
        let mut buyers = Vec::new();
        while buyers.len() < count {
            let new = (buyers.len()..count)
                .take(1000)
                .map(|_| json!({"external_id": uuid::Uuid::now_v7()}));
            let request = json!({"buyers": new.collect::<Vec<_>>()});
            let sessions = self.admin.post("/admin/buyer-sessions", request).await.expect(201);
            buyers.extend(sessions["items"].as_array().unwrap().iter().map(|session| {
                let mut buyer = self.visitor.with_token(&text(&session["token"]));
                buyer.id = text(&session["buyer_id"]);
                buyer
            }));
        }
        buyers
    }

    pub async fn buyer(&self) -> Caller {
        self.buyers(1).await.remove(0)
    }

    /// A pass as the shop would sign it, in the form that [`Caller::buy`] takes.
    pub async fn signed_pass(
        &self,
        sale: &Sale,
        request: PurchaseRequest,
        expires_at: Timestamp,
    ) -> Value {
        let pass = Pass { request, expires_at };
        json!({"pass": pass::seal(&self.signer().await, sale.id.parse().unwrap(), &pass)})
    }

    pub async fn signer(&self) -> Signer {
        let key: Vec<u8> =
            sqlx::query_scalar("select signing_key from shop").fetch_one(&self.db).await.unwrap();
        Signer::new(&key).unwrap()
    }

    /// Runs `statements` in a transaction that stays open, with its locks, until it is dropped.
    pub async fn hold(&self, statements: &str) -> PgTransaction<'static> {
        let mut tx = self.db.begin().await.unwrap();
        sqlx::raw_sql(AssertSqlSafe(statements.to_owned())).execute(&mut *tx).await.unwrap();
        tx
    }

    pub async fn hold_sale(&self, sale: &Sale) -> PgTransaction<'static> {
        self.hold(&format!("select from sales where id = '{}' for update", sale.id)).await
    }

    /// How many of this shop's connections are waiting for a lock.
    pub async fn lock_waiters(&self) -> i64 {
        self.count("select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'").await
    }

    /// The one number that `query` selects.
    pub async fn count(&self, query: &str) -> i64 {
        let query = AssertSqlSafe(format!("select ({query})::bigint"));
        sqlx::query_scalar(query).fetch_one(&self.db).await.unwrap()
    }

    pub async fn sql(&self, statements: &str) {
        sqlx::raw_sql(AssertSqlSafe(statements.to_owned())).execute(&self.db).await.unwrap();
    }

    /// What this shop's names in Redis and NATS start with.
    pub async fn namespace(&self) -> String {
        let id: uuid::Uuid =
            sqlx::query_scalar("select id from shop").fetch_one(&self.db).await.unwrap();
        format!("flashsale_{:08x}", id.as_fields().0)
    }

    /// A connection, and the name of the queue's stream.
    pub async fn connect_to_nats(&self) -> (Nats, String) {
        let namespace = self.namespace().await;
        let nats = Nats::connect(&self.urls.nats, None, &namespace, &Tasks::default()).await;
        (nats.unwrap(), format!("{namespace}_purchases"))
    }

    /// Runs a Lua script in Redis, with this shop's namespace as `ARGV[1]`.
    pub async fn lua(&self, script: &str) {
        use fred::prelude::{Builder, ClientLike, Config, LuaInterface};
        let redis =
            Builder::from_config(Config::from_url(&self.urls.redis).unwrap()).build().unwrap();
        redis.init().await.unwrap();
        let () = redis.eval(script, (), self.namespace().await).await.unwrap();
        redis.quit().await.unwrap();
    }

    /// Deletes all that this shop has in Redis.
    pub async fn empty_redis(&self) {
        self.lua("for _, key in ipairs(redis.call('KEYS', ARGV[1] .. ':*')) do redis.call('DEL', key) end").await;
    }

    /// Runs `flashsale audit`: whether it passed, and what it printed.
    pub async fn audit(&self) -> (bool, String) {
        let output = self.command().arg("audit").output().await.unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    pub async fn assert_clean_audit(&self) {
        let (clean, report) = self.audit().await;
        assert!(clean, "{report}");
    }
}
