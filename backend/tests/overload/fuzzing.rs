//! Requests generated from `openapi.yaml`. `FUZZ_EXAMPLES` and `FUZZ_SEED` make a longer or another run.

use serde_json::json;
use tempfile::TempDir;

use crate::harness::{Caller, ROOT, Shop, python_tool, text};

async fn fuzz(shop: &Shop, caller: &Caller, buyer: &Caller, filter: &str) {
    let sale = shop.sale(json!({"total_stock": 1000, "per_buyer_limit": 100})).await;
    let purchase = buyer.attempt(&sale, json!({})).await.unwrap();
    let setting = |name, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let dir = TempDir::new().unwrap();
    let output = python_tool("schemathesis")
        .args(["--config-file", &format!("{ROOT}/backend/tests/overload/schemathesis.toml")])
        .args([
            "run",
            &format!("{ROOT}/openapi.yaml"),
            "--url",
            &format!("{}/api/v1", caller.origin),
        ])
        .args(["--header", &format!("Authorization: Bearer {}", caller.token.as_ref().unwrap())])
        .args([
            "--max-examples",
            &setting("FUZZ_EXAMPLES", "8"),
            "--seed",
            &setting("FUZZ_SEED", "1"),
        ])
        .args([filter, "^/admin/"])
        .env("SALE", &sale.id)
        .env("PRODUCT", text(&sale.body["product"]["id"]))
        .env("PURCHASE", text(&purchase["id"]))
        .env("ORDER", text(&purchase["order_id"]))
        .env("ACCOUNT", &buyer.id)
        .env("NO_PROXY", "127.0.0.1")
        .current_dir(dir.path())
        .kill_on_drop(true)
        .output()
        .await
        .unwrap();
    println!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    assert!(output.status.success());
    shop.assert_clean_audit().await;
}

#[tokio::test]
async fn generated_requests_find_no_fault_and_no_departure_from_the_spec() {
    let shop = Shop::start().await;
    let buyers = shop.buyers(2).await;
    fuzz(&shop, &buyers[0], &buyers[0], "--exclude-path-regex").await;
    fuzz(&shop, &shop.admin, &buyers[1], "--include-path-regex").await;
}
