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

#[tokio::test]
async fn visitors_come_through_the_proxy_and_every_winner_pays() {
    let dir = tempfile::tempdir().unwrap();
    let page = dir.path().join("report.html");
    let flags = "bench --visitors 30 --units 5 --seconds 1 --nodes 2 --proxy --json --html";
    let output = flashsale().args(flags.split(' ')).arg(&page).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let outcomes = report["outcomes"].as_object().unwrap();
    assert_eq!(outcomes.values().filter_map(Value::as_u64).sum::<u64>(), 30);
    let expected = ["paid", "lost", "sold_out", "saw_sold_out"];
    assert!(outcomes.keys().all(|outcome| expected.contains(&outcome.as_str())), "{outcomes:?}");
    assert_eq!((&outcomes["paid"], &report["audit"]["ok"]), (&json!(5), &json!(true)));

    let steps = report["steps"].as_array().unwrap();
    let step = |name: &Value| steps.iter().find(|step| step["step"] == *name).unwrap();
    assert_eq!([&step(&json!("page"))["count"], &step(&json!("payment"))["count"]], [30, 5]);
    let share = |step: &Value| step["peak_share"].as_f64().unwrap();
    assert!(steps.iter().all(|other| share(other) <= share(step(&report["narrowest"]))));
    if cfg!(target_os = "linux") {
        assert!(report["cpu_seconds"]["nginx"].as_f64().unwrap() > 0.0);
        assert!(step(&json!("page"))["alone"]["cpu_microseconds"].as_f64().unwrap() > 0.0);
    }
    assert!(std::fs::read_to_string(page).unwrap().contains("Narrowest step"));
}
