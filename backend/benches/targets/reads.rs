//! Browsing and being turned away, against nginx sending the same bytes.

use anyhow::ensure;
use flashsale::app::bench::{Connection, Rig};
use serde_json::Value;

use crate::baselines::{Nginx, wrk};
use crate::sheet::{Sheet, per_second};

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
        let nginx = Nginx::start(rig, status, str::from_utf8(body)?).await?;
        ensure!(
            Connection::open(nginx.address).await?.call(method, path, "", "").await?
                == (status, body)
        );

        let mut turns = Vec::new();
        for _ in 0..TURNS {
            let theirs = wrk(rig, nginx.address, method, path, status).await?;
            turns.push((wrk(rig, rig.nodes[0].address, method, path, status).await?, theirs));
        }
        sheet.median_ratio(&format!("{work}, {} bytes", body.len()), turns, "nginx", 0.7);
    }

    let layers = [("Redis alone", "true"), ("neither cache", "false")];
    for (layers, redis) in layers {
        rig.start_nodes(1, &["--memory-cache", "false", "--redis-cache", redis]).await?;
        let rate = wrk(rig, rig.nodes[0].address, "GET", &sale, 200).await?;
        sheet.figure(&format!("Reads of a sale with {layers}"), per_second(rate));
    }
    Ok(())
}
