//! Signing in with a code, and one account for each inbox.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::administering::create_admin;
use super::messages::{proof, with, with_mail};
use super::*;
use crate::harness::{Mailbox, ShopBuilder};

struct MailShop {
    shop: Shop,
    mailbox: Mailbox,
}

impl MailShop {
    async fn start(change: impl FnOnce(ShopBuilder) -> ShopBuilder) -> Self {
        let (shop, mailbox) = with_mail().await;
        let shop = shop.env("FLASHSALE_RATE_LIMITS", "code=100/600,code_daily=100/600");
        Self { shop: change(shop).start().await, mailbox }
    }

    async fn code(&self, login: &str) -> Value {
        let sent = self.shop.visitor.post("/codes", json!({"login": login})).await;
        proof(&self.mailbox, login, sent).await
    }

    async fn try_code(&self, login: &str) -> Answer {
        self.shop.visitor.post("/sessions", self.code(login).await).await
    }

    async fn enter(&self, login: &str) -> Caller {
        signed_in(&self.shop.visitor, self.try_code(login).await)
    }

    /// An unverified buyer, and the path of their order, which has an address.
    async fn unverified_winner(&self, login: &str) -> (Caller, String) {
        let buyer = member(&self.shop, login).await;
        let order = format!("/orders/{}", buyer.win(&self.shop.sale(json!({})).await).await);
        buyer.put(&format!("{order}/address"), address("1 Secret Street")).await.expect(200);
        (buyer, order)
    }
}

fn address(street: &str) -> Value {
    json!({"name": "A. Buyer", "phone": "+1 202 555 0143", "country": "US", "region": "DC", "city": "Washington", "line1": street, "postal_code": "20001"})
}

#[tokio::test]
async fn a_code_makes_a_verified_account_once_and_opens_it_from_then_on() {
    let it = MailShop::start(|shop| shop).await;
    let (visitor, code) = (&it.shop.visitor, it.code("mei@example.com").await);
    let mei = signed_in(visitor, visitor.post("/sessions", code.clone()).await);
    let me = mei.get("/me").await.expect(200);
    assert_eq!([&me["verified"], &me["has_password"]], [true, false]);
    assert_eq!(me["nickname"], "mei");
    visitor.post("/sessions", code).await.refused(403, "code_expired");
    assert_eq!(it.enter("mei@example.com").await.id, mei.id);
    mei.get("/me").await.expect(200);

    mei.put("/me/password", json!({"new_password": PASSWORD})).await.expect(204);
    assert_eq!(session(&it.shop, "mei@example.com").await.id, mei.id);
    mei.put("/me/password", json!({"new_password": "no current one"})).await.expect(400);
    it.enter("li@example.com").await.post("/me/deletion", json!({})).await.expect(204);

    assert!(create_admin(&it.shop, "the.boss@gmail.com", PASSWORD).await.status.success());
    for login in ["the.boss@gmail.com", "theboss+x@gmail.com"] {
        it.try_code(login).await.refused(403, "forbidden");
    }
}

#[tokio::test]
async fn whoever_proves_a_login_gets_its_orders_but_not_a_strangers_addresses() {
    let it = MailShop::start(|shop| shop).await;
    let (visitor, admin) = (&it.shop.visitor, &it.shop.admin);
    let reset = async |login| {
        let reset = with(&it.code(login).await, json!({"new_password": "another password"}));
        visitor.post("/password-resets", reset).await
    };
    reset("nobody@example.com").await.refused(409, "login_unverified");

    for login in ["code@example.com", "reset@example.com", "register@example.com"] {
        let (claimant, order) = it.unverified_winner(login).await;
        let owner = match login {
            "code@example.com" => it.enter(login).await,
            "reset@example.com" => signed_in(visitor, reset(login).await),
            _ => {
                let new = json!({"login": login, "password": "another password", "sign_in": true});
                let made = visitor.post("/accounts", with(&it.code(login).await, new)).await;
                visitor.with_token(&text(&made.expect(201)["token"]))
            }
        };
        assert_eq!(owner.get("/me").await.expect(200)["id"], claimant.id);
        until_signed_out(&claimant).await;
        sign_in(visitor, login, PASSWORD).await.refused(401, "bad_credentials");

        let change = format!("{order}/address");
        owner.put(&change, address("2 Other Street")).await.refused(403, "forbidden");
        let changed = admin.put(&format!("/admin{change}"), address("3 Secret Street")).await;
        assert_eq!(changed.expect(200)["address"]["line1"], "3 Secret Street");
        assert_eq!(owner.get(&order).await.expect(200)["address_hidden"], true);
        owner.get("/me/address").await.refused(404, "not_found");
        let cancelled = owner.post(&format!("{order}/cancel"), Value::Null).await;
        let reads = join_all([&order, "/orders", "/me/data"].map(|path| owner.get(path))).await;
        for seen in reads.into_iter().chain([cancelled]) {
            assert!(!seen.expect(200).to_string().contains("Secret Street"));
        }
    }
}

#[tokio::test]
async fn the_old_session_or_password_keeps_the_addresses_visible() {
    let it = MailShop::start(|shop| shop).await;
    for (login, in_session, password, visible) in [
        ("session@example.com", true, None, true),
        ("password@example.com", false, Some(PASSWORD), true),
        ("guess@example.com", false, Some("a wrong guess"), false),
    ] {
        let (claimant, order) = it.unverified_winner(login).await;
        let caller = if in_session { &claimant } else { &it.shop.visitor };
        let request = with(&it.code(login).await, json!({"password": password}));
        let owner = signed_in(caller, caller.post("/sessions", request).await);
        assert_eq!(owner.get(&order).await.expect(200)["address"].is_object(), visible, "{login}");
    }
}

#[tokio::test]
async fn spellings_of_one_inbox_make_one_verified_account() {
    let it = MailShop::start(|shop| shop).await;
    let (shop, visitor) = (&it.shop, &it.shop.visitor);
    // An unverified claim keeps nobody out.
    let squatter = member(shop, "m.eilin@gmail.com").await;
    let spellings =
        ["meilin@gmail.com", "mei.lin@gmail.com", "meilin+a@gmail.com", "meilin@googlemail.com"];
    let accounts = join_all(spellings.map(|login| it.enter(login))).await;
    assert!(accounts.iter().all(|account| account.id == accounts[0].id));
    let code = it.code("m.eilin@gmail.com").await;
    squatter.post("/me/verification", code).await.refused(409, "login_taken");
    let vouching = shop.admin.patch(&account_path(&squatter), json!({"verified": true})).await;
    vouching.refused(409, "login_taken");

    let li = it.enter("li+shop@example.com").await;
    it.try_code("li@example.com").await.refused(409, "login_taken");
    for login in ["li+two@example.com", "mei.l.in@gmail.com"] {
        let new = with(&it.code(login).await, json!({"login": login, "password": PASSWORD}));
        visitor.post("/accounts", new).await.refused(409, "login_taken");
    }
    assert_ne!(it.enter("l.i@example.com").await.id, li.id);

    // Release 0.1.0 could verify two spellings, and each keeps its own account.
    shop.sql("update accounts set verified = true where login = 'm.eilin@gmail.com'").await;
    assert_eq!(it.enter("m.eilin@gmail.com").await.id, squatter.id);
}

#[tokio::test]
async fn a_login_changes_after_a_fresh_sign_in_and_gives_no_second_chance() {
    let it = MailShop::start(|shop| shop).await;
    let (shop, visitor) = (&it.shop, &it.shop.visitor);
    let (stale, sale) = (it.enter("old@example.com").await, shop.sale(json!({})).await);
    let code = it.code("new@example.com").await;
    shop.sql("update sessions set proved_at = now() - interval '16 minutes'").await;
    let link = text(&stale.post("/me/handoff-links", Value::Null).await.expect(201)["url"]);
    let handoff = json!({"token": link.split_once("token=").unwrap().1});
    let handed = signed_in(visitor, visitor.post("/sessions/handoff", handoff).await);
    for caller in [&stale, &handed] {
        assert_eq!(
            caller.put("/me/login", code.clone()).await.expect(403)["reason"],
            "sign_in_again"
        );
    }

    let mei = it.enter("old@example.com").await;
    it.enter("taken@example.com").await;
    mei.put("/me/login", it.code("taken@example.com").await).await.refused(409, "login_taken");
    let later =
        join_all(["old@example.com", "old+two@example.com"].map(|login| it.code(login))).await;
    mei.win(&sale).await;
    assert_eq!(mei.put("/me/login", code).await.expect(200)["login"], "new@example.com");
    until_signed_out(&stale).await;
    for code in &later {
        assert_eq!(
            visitor.post("/sessions", code.clone()).await.expect(409)["reason"],
            "inbox_in_sale"
        );
    }
    shop.admin.post(&sale.admin_path("/end"), Value::Null).await.expect(200);
    assert_ne!(signed_in(visitor, visitor.post("/sessions", later[0].clone()).await).id, mei.id);
}

#[tokio::test]
async fn strangers_cannot_use_up_codes_and_only_make_them_longer() {
    let it = MailShop::start(|shop| {
        shop.env("FLASHSALE_TRUSTED_PROXIES", "127.0.0.1/32")
            .env("FLASHSALE_RATE_LIMITS", "code=2/600,short_codes=2/600")
    })
    .await;
    let stranger = it.shop.visitor.with_header("X-Forwarded-For", "192.0.2.1");
    for login in ["mei+a@example.com", "mei+b@example.com"] {
        assert_eq!(stranger.post("/codes", json!({"login": login})).await.expect(201)["digits"], 6);
    }
    stranger.post("/codes", json!({"login": "mei@example.com"})).await.refused(429, "rate_limited");
    let code = it.code("mei@example.com").await;
    assert_eq!(text(&code["code"]).len(), 10);
    it.shop.visitor.post("/sessions", code).await.expect(201);
}

#[tokio::test]
async fn a_throwaway_address_gets_no_new_account_and_keeps_an_old_one() {
    let it = MailShop::start(|shop| shop).await;
    let (visitor, login) = (&it.shop.visitor, "mei@mailinator.com");
    for answer in
        [register(visitor, login).await, visitor.post("/codes", json!({"login": login})).await]
    {
        assert_eq!(answer.expect(400)["errors"][0]["code"], "throwaway_email");
    }
    let old = member(&it.shop, "mei@example.com").await;
    it.shop.sql(&format!("update accounts set login = '{login}' where id = '{}'", old.id)).await;
    assert_eq!(it.enter(login).await.id, old.id);
}

#[tokio::test]
async fn a_code_makes_no_account_while_registration_is_closed() {
    let it = MailShop::start(|shop| shop.env("FLASHSALE_REGISTRATION", "closed")).await;
    let sent =
        it.shop.visitor.post("/codes", json!({"login": "mei@example.com"})).await.expect(201);
    // The shop sends this code to nobody, so it stands for a lucky guess.
    let digits =
        sqlx::query_scalar::<_, String>("select digits from codes").fetch_one(&it.shop.db).await;
    let guess = json!({"code_id": sent["id"], "code": digits.unwrap()});
    it.shop.visitor.post("/sessions", guess).await.refused(403, "registration_closed");
}

#[tokio::test]
async fn a_crowd_of_newcomers_each_get_their_own_account_beside_those_who_are_not_new() {
    let it = MailShop::start(|shop| shop.env("FLASHSALE_SMTP_MAILS_PER_MINUTE", "1000000")).await;
    let (shop, visitor) = (&it.shop, &it.shop.visitor);
    let (returning, claimant) =
        (it.enter("old@example.com").await, member(shop, "claimed@example.com").await);
    let new = (0..40).map(|n| format!("new{n}@example.com"));
    let others = ["old@example.com", "claimed@example.com", "a.b@gmail.com", "ab+c@gmail.com"];
    let logins: Vec<_> = new.chain(others.map(String::from)).collect();
    let codes = join_all(logins.iter().map(|login| it.code(login))).await;

    let profile =
        |n: usize| [["web", "en", "Europe/Lisbon"], ["ios", "zh-CN", "Asia/Shanghai"]][n % 2];
    let sessions = join_all(codes.iter().enumerate().map(async |(n, code)| {
        let [channel, language, zone] = profile(n);
        let fields = json!({"channel": channel, "language": language, "time_zone": zone});
        visitor.post("/sessions", with(code, fields)).await.expect(201)
    }))
    .await;
    for (n, session) in sessions[..40].iter().enumerate() {
        let me = visitor.with_token(&text(&session["token"])).get("/me").await.expect(200);
        assert_eq!(me, session["account"]);
        let [_, language, zone] = profile(n);
        assert_eq!(
            [&me["login"], &me["language"], &me["time_zone"]],
            [&*logins[n], language, zone]
        );
        assert_eq!((&me["sign_in_count"], &me["verified"]), (&json!(1), &json!(true)));
    }
    let ids: Vec<_> =
        sessions[40..].iter().map(|session| text(&session["account"]["id"])).collect();
    assert_eq!(
        ids,
        [returning.id.to_string(), claimant.id.to_string(), ids[3].clone(), ids[2].clone()]
    );
    assert_eq!(shop.count("select count(*) from sessions where channel = 'ios'").await, 22);
    assert_eq!(shop.count("select count(*) from codes").await, 0);
}

#[tokio::test]
async fn simultaneous_guesses_get_no_more_tries_and_no_more_sessions() {
    let it = MailShop::start(|shop| shop).await;
    let at_once = async |body: &Value| {
        let answers =
            join_all((0..30).map(|_| it.shop.visitor.post("/sessions", body.clone()))).await;
        let count = |code: &str| answers.iter().filter(|answer| answer.code() == code).count();
        (count("wrong_code"), count("code_expired"))
    };
    let code = it.code("mei@example.com").await;
    assert_eq!(at_once(&json!({"code_id": code["code_id"], "code": "0123456789"})).await, (5, 25));
    it.shop.visitor.post("/sessions", code).await.refused(403, "code_expired");

    assert_eq!(at_once(&it.code("li@example.com").await).await, (0, 29));
    let sessions = "select count(*) from sessions join accounts on id = account_id where login = 'li@example.com'";
    assert_eq!(it.shop.count(sessions).await, 1);
}

#[tokio::test]
async fn a_code_whose_row_is_held_delays_no_other_newcomer() {
    let it = MailShop::start(|shop| shop).await;
    let (held, other) = (it.code("mei@example.com").await, it.code("li@example.com").await);
    let holding =
        it.shop.hold("select from codes where login = 'mei@example.com' for update").await;
    let visitor = it.shop.visitor.once();
    let (late, ()) = tokio::join!(visitor.post("/sessions", held), async {
        until("the first waits for its row", async || it.shop.lock_waiters().await == 1).await;
        visitor.post("/sessions", other).await.expect(201);
        holding.rollback().await.unwrap();
    });
    late.expect(201);
}
