//! The results, printed as a Markdown table as they come.

use std::fmt::Display;
use std::process::ExitCode;

pub struct Sheet {
    missed: usize,
}

impl Sheet {
    pub fn start() -> Self {
        println!("| Work | Measured | Goal |\n| --- | --- | --- |");
        Self { missed: 0 }
    }

    pub fn figure(&mut self, work: &str, measured: impl Display) {
        println!("| {work} | {measured} | |");
    }

    pub fn goal(&mut self, work: &str, measured: impl Display, goal: &str, met: bool) {
        self.missed += usize::from(!met);
        println!("| {work} | {measured} | {goal}{} |", if met { "" } else { ": **missed**" });
    }

    /// A rate that should be at least `least` times the baseline.
    pub fn ratio(&mut self, work: &str, rate: f64, baseline: (&str, f64), least: f64) {
        let ratio = rate / baseline.1;
        let measured = format!(
            "{}, {ratio:.2}x {} at {}",
            per_second(rate),
            baseline.0,
            per_second(baseline.1)
        );
        self.goal(work, measured, &format!("{least}x"), ratio >= least);
    }

    /// A machine's speed drifts, so a rate and its baseline are measured in turns. The turn with
    /// the median ratio stands for them all.
    pub fn median_ratio(&mut self, work: &str, turns: Vec<(f64, f64)>, baseline: &str, least: f64) {
        let (ours, theirs) = median_by(turns, |(ours, theirs)| ours / theirs);
        self.ratio(work, ours, (baseline, theirs), least);
    }

    pub fn seconds(&mut self, work: &str, seconds: f64, most: f64) {
        self.goal(work, format!("{seconds:.2} s"), &format!("{most} s"), seconds <= most);
    }

    pub fn finish(&self) -> ExitCode {
        println!("\n{} goals missed", self.missed);
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

pub fn median_by<T>(mut turns: Vec<T>, measure: impl Fn(&T) -> f64) -> T {
    turns.sort_by(|a, b| measure(a).total_cmp(&measure(b)));
    turns.swap_remove(turns.len() / 2)
}

pub fn median(values: Vec<f64>) -> f64 {
    median_by(values, |value| *value)
}

/// To three significant figures, which is more than a run repeats to.
pub fn per_second(rate: f64) -> String {
    let unit = 10f64.powf(rate.max(100.0).log10().floor() - 2.0);
    format!("{}/s", indicatif::HumanCount(((rate / unit).round() * unit) as u64))
}
