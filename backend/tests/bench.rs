use serde_json::{Value, json};

use crate::harness::flashsale;

#[tokio::test]
async fn a_rehearsal_sells_the_stock_and_ignores_the_operators_services() {
    let dir = tempfile::tempdir().unwrap();
    let page = dir.path().join("report.html");
    let output = flashsale()
        .args(
            "bench --buyers 300 --units 40 --connections 20 --nodes 2 --rate 600 --json --html"
                .split(' '),
        )
        .arg(&page)
        .env("FLASHSALE_DATABASE_URL", "not a URL")
        .env("FLASHSALE_PREFIX", "not a prefix")
        .output()
        .await
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["outcomes"], json!({"won": 40, "sold_out": 260}));
    assert_eq!((&report["orders"], &report["audit"]["ok"]), (&json!(40), &json!(true)));
    let page = std::fs::read_to_string(page).unwrap();
    assert!(page.matches("<polyline").count() == 4 && !page.contains("http"), "{page}");
}
