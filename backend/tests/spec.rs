//! `openapi.yaml`, as the source of clients.

use reqwest::Method;
use serde_json::json;
use tokio::process::Command;

use crate::harness::{ROOT, Shop, python_tool, text};

#[test]
fn the_committed_spec_is_the_one_that_the_code_generates() {
    let committed = include_str!("../../openapi.yaml");
    assert!(
        committed == flashsale::app::openapi_yaml(),
        "openapi.yaml is out of date; run `make openapi`"
    );
}

#[tokio::test]
async fn a_client_generated_from_the_spec_makes_a_purchase() {
    let shop = Shop::start().await;
    let sale = shop.sale(json!({"per_buyer_limit": 2})).await;
    let dir = tempfile::tempdir().unwrap();
    let run = async |command: &mut Command| {
        let output = command.current_dir(&dir).env("PYTHONPATH", dir.path()).env("NO_PROXY", "*");
        let output = output.output().await.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };

    // Told nothing, the generator would skip pictures and spreadsheets for want of a type that it knows.
    let settings = json!({"post_hooks": [], "content_type_overrides": {
        "image/jpeg": "application/octet-stream", "image/png": "application/octet-stream",
        "image/webp": "application/octet-stream", "text/csv": "application/octet-stream",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "application/octet-stream",
    }});
    std::fs::write(dir.path().join("settings.json"), settings.to_string()).unwrap();
    let generate =
        "generate --meta none --output-path client --config settings.json --fail-on-warning --path";
    run(python_tool("openapi-python-client")
        .args(generate.split(' '))
        .arg(format!("{ROOT}/openapi.yaml")))
    .await;

    let script = format!("{ROOT}/backend/tests/generated_client.py");
    let printed = run(python_tool("python").args([
        &script,
        &format!("{}/api/v1", shop.visitor.origin),
        &sale.id,
    ]))
    .await;
    let orders = shop.admin.get("/admin/orders").await.expect(200);
    assert_eq!(printed.trim(), format!("{} 1998", text(&orders["items"][0]["id"])));
}

#[tokio::test]
async fn a_wrong_path_or_parameter_gets_a_problem_and_not_a_page() {
    let shop = Shop::start().await;
    let visitor = &shop.visitor;
    visitor.send(visitor.request(Method::GET, "/api/v2/sales")).await.refused(404, "not_found");
    visitor.send(visitor.request(Method::GET, "/api/")).await.refused(404, "not_found");
    visitor.get("/sales/%FF").await.refused(404, "not_found");
    visitor.get("/sales/").await.refused(404, "not_found");
    visitor.delete("/time").await.refused(405, "method_not_allowed");
    let errors = &visitor.get("/sales?limit=501").await.expect(400)["errors"];
    assert_eq!(
        errors,
        &json!([{"pointer": "/limit", "code": "malformed", "detail": "is not valid: must be from 1 to 500"}])
    );
}

#[tokio::test]
async fn an_escaped_url_and_a_head_request_reach_the_same_route() {
    let shop = Shop::start().await;
    let (sale, visitor) = (shop.sale(json!({})).await, &shop.visitor);
    let plain = visitor.get(&sale.path()).await;
    assert_eq!(visitor.get(&sale.path().replace('-', "%2D")).await.expect(200), plain.body);
    let listed = visitor.get("/sales?other=1&st%61tus=l%69ve&limit=+1").await.expect(200);
    assert_eq!(listed["items"], json!([plain.body]));

    let head = visitor.call(Method::HEAD, &sale.path(), serde_json::Value::Null).await;
    assert_eq!((head.status, head.text.as_str()), (200, ""));
    assert_eq!(head.headers["content-length"], plain.text.len().to_string());
}

#[tokio::test]
async fn a_wrong_method_is_told_the_right_ones() {
    let shop = Shop::start().await;
    for (path, allowed) in [("/shop", "GET, HEAD"), ("/admin/sales", "GET, HEAD, POST")] {
        let answer = shop.admin.delete(path).await;
        assert_eq!((answer.status, answer.headers["allow"].to_str().unwrap()), (405, allowed));
    }
}
