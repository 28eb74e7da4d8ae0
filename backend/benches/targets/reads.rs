//! Browsing and being turned away, against nginx sending the same bytes.

use anyhow::ensure;
use flashsale::app::bench::{Connection, Rig};
use serde_json::Value;

use crate::baselines::{Nginx, Scheduling, wrk};
use crate::sheet::{Sheet, median, per_second};

const SALES: usize = 20;
const TURNS: usize = 9;

pub async fn run(sheet: &mut Sheet, rig: &mut Rig) -> anyhow::Result<()> {
    let sold_out = rig.sale(0, &Value::Null).await?;
    for _ in 1..SALES {
        rig.sale(100, &Value::Null).await?;
    }
    let sale = format!("/sales/{sold_out}");
    let requests = [
        ("Reads of a sale", "GET", sale.as_str(), 200),
        ("Reads of a list of 20 sales", "GET", "/sales", 200),
        ("Reads of the home page's data", "GET", "/home", 200),
        ("Sold-out refusals", "POST", &format!("{sale}/passes"), 409),
    ];
    for (work, method, path, expected) in requests {
        let mut connection = Connection::open(rig.nodes[0].address).await?;
        let (status, body) = connection.call(method, path, "", "").await?;
        ensure!(status == expected, "{path} got {status}");
        let nginx = Nginx::start(rig, Scheduling::Batch, status, str::from_utf8(body)?).await?;
        let plain = Nginx::start(rig, Scheduling::Other, status, str::from_utf8(body)?).await?;
        ensure!(
            Connection::open(nginx.address).await?.call(method, path, "", "").await?
                == (status, body)
        );

        let (mut turns, mut to_plain) = (Vec::new(), Vec::new());
        for _ in 0..TURNS {
            let theirs = wrk(rig, nginx.address, method, path, status).await?;
            let ours = wrk(rig, rig.nodes[0].address, method, path, status).await?;
            turns.push((ours, theirs));
            to_plain.push(ours / wrk(rig, plain.address, method, path, status).await?);
        }
        sheet.median_ratio(&format!("{work}, {} bytes", body.len()), turns, "nginx", 0.7);
        sheet.figure(
            "The same beside nginx without `SCHED_BATCH`",
            format!("{:.2}x", median(to_plain)),
        );
    }

    let layers = [("Redis alone", "true"), ("neither cache", "false")];
    for (layers, redis) in layers {
        rig.start_nodes(1, &["--memory-cache", "false", "--redis-cache", redis]).await?;
        let rate = wrk(rig, rig.nodes[0].address, "GET", &sale, 200).await?;
        sheet.figure(&format!("Reads of a sale with {layers}"), per_second(rate));
    }
    Ok(())
}
