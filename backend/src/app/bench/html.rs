//! A report as one page that loads nothing. All of its text is this program's own.

use itertools::Itertools;

use super::Report;
use super::report::Step;

const WIDTH: f64 = 600.0;
const HEIGHT: f64 = 200.0;
const GRID_LINES: u32 = 4;

type Series<T> = (&'static str, fn(&T) -> f64);

impl Report {
    pub fn html(&self, audit: &str) -> String {
        let throughput: [Series<Step>; 2] = [
            ("answers", |step| step.answers_per_second),
            ("durable orders", |step| step.orders_per_second),
        ];
        let latency: [Series<Step>; 2] = [
            ("p50", |step| step.click_to_answer_ms.p50),
            ("p99", |step| step.click_to_answer_ms.p99),
        ];
        let figures = [("Per second", throughput), ("Click to answer, in milliseconds", latency)]
            .map(|(title, series)| chart(title, &self.timeline, |step| step.seconds, &series));
        page(self.rows(), audit, &figures)
    }
}

pub fn page(rows: Vec<(&str, String)>, audit: &str, figures: &[String]) -> String {
    let rows = rows.into_iter().chain([("Audit", audit.to_owned())]);
    let mut rows = rows.map(|(label, value)| format!("<tr><th>{label}</th><td>{value}</td></tr>"));
    format!(
        include_str!("report.html"),
        style = include_str!("report.css"),
        rows = rows.join("\n"),
        figures = figures.join("\n"),
    )
}

/// `seconds` says when each step ended.
pub fn chart<T>(title: &str, steps: &[T], seconds: fn(&T) -> f64, series: &[Series<T>]) -> String {
    let highest = series.iter().flat_map(|(_, value)| steps.iter().map(value)).fold(1.0, f64::max);
    let top = round_up(highest / f64::from(GRID_LINES)) * f64::from(GRID_LINES);
    let end = steps.last().map_or(1.0, seconds);

    let grid = (0..=GRID_LINES).map(|line| {
        let part = f64::from(line) / f64::from(GRID_LINES);
        let (x, y) = (WIDTH * part, HEIGHT * (1.0 - part));
        format!(
            r#"<line x2="{WIDTH}" y1="{y}" y2="{y}"/><text x="-8" y="{y}" dy="4" text-anchor="end">{}</text>
<text x="{x}" y="{HEIGHT}" dy="22" text-anchor="middle">{:.1} s</text>"#,
            top * part,
            end * part
        )
    });
    let lines = series.iter().enumerate().map(|(index, (_, value))| {
        let point = |step: &T| {
            format!("{:.1},{:.1}", WIDTH * seconds(step) / end, HEIGHT * (1.0 - value(step) / top))
        };
        format!(
            r#"<polyline class="series{index}" points="{}"/>"#,
            steps.iter().map(point).join(" ")
        )
    });
    let legend = series
        .iter()
        .enumerate()
        .map(|(index, (name, _))| format!(r#"<span class="series{index}">{name}</span>"#));
    format!(
        r#"<figure><figcaption>{title} {}</figcaption><svg viewBox="-70 -12 700 244" role="img" aria-label="{title}">{}{}</svg></figure>"#,
        legend.format(" "),
        grid.format(""),
        lines.format("")
    )
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|round| *round >= value)
        .unwrap_or(10.0 * power)
}
