//! Logs and Prometheus metrics. A module declares its metrics as statics, beside their use.

use std::io::IsTerminal;
use std::sync::LazyLock;

use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};
use tracing_subscriber::EnvFilter;

/// Metrics of one name, told apart by `N` pairs of label and value.
pub type Labelled<const N: usize, M = Counter> = Family<[(&'static str, &'static str); N], M>;

static REGISTRY: LazyLock<Mutex<Registry>> =
    LazyLock::new(|| Mutex::new(Registry::with_prefix("flashsale")));

pub fn register<M: Metric + Clone>(name: &str, help: &str, metric: M) -> M {
    REGISTRY.lock().register(name, help, metric.clone());
    metric
}

/// Every metric, in the OpenMetrics text format.
pub fn metrics() -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &REGISTRY.lock())?;
    Ok(text)
}

pub fn batch_sizes(stage: &'static str) -> Histogram {
    static SIZES: LazyLock<Labelled<1, Histogram>> = LazyLock::new(|| {
        let buckets: fn() -> Histogram = || Histogram::new(exponential_buckets(1.0, 4.0, 6));
        register("batch_size", "Items in one batch", Family::new_with_constructor(buckets))
    });
    SIZES.get_or_create_owned(&[("stage", stage)])
}

/// Logs go to standard error: readable lines on a terminal, and JSON anywhere else.
pub fn start_logging(filter: &str) -> anyhow::Result<()> {
    let logs = tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::try_new(filter)?)
        .with_target(false)
        .with_writer(std::io::stderr);
    if std::io::stderr().is_terminal() {
        logs.init();
    } else {
        logs.json().flatten_event(true).init();
    }
    std::panic::set_hook(Box::new(|panic| tracing::error!(target: "flashsale", "{panic}")));
    Ok(())
}
