//! The processor time that each of a rehearsal's programs has used. Only Linux says.

use std::collections::BTreeMap;

use serde::Serialize;

/// The name under which the processes that make the load are counted.
pub const LOAD: &str = "load";

/// Seconds, by program.
#[derive(Clone, Default, Serialize)]
pub struct Cpu(pub BTreeMap<&'static str, f64>);

impl Cpu {
    /// Counts each process with its children. This process counts as the load, without its own.
    pub fn of(processes: impl IntoIterator<Item = (&'static str, Option<u32>)>) -> Self {
        let (mut cpu, family) = (Self::default(), family());
        for (name, pid) in processes {
            let Some(pid) = pid else { continue };
            for member in family.iter().filter(|member| [member.pid, member.parent].contains(&pid))
            {
                cpu.add(name, seconds_of(member.pid).map(|own| own + member.of_ended_children));
            }
        }
        cpu.add(LOAD, seconds_of(std::process::id()));
        cpu
    }

    pub fn add(&mut self, name: &'static str, seconds: Option<f64>) {
        if let Some(seconds) = seconds {
            *self.0.entry(name).or_default() += seconds;
        }
    }

    pub fn since(mut self, earlier: &Self) -> Self {
        for (name, seconds) in &mut self.0 {
            *seconds -= earlier.0.get(name).unwrap_or(&0.0);
        }
        self
    }

    /// All but the load.
    pub fn of_servers(&self) -> Option<f64> {
        let servers = self.0.iter().filter(|(name, _)| **name != LOAD);
        servers.map(|(_, seconds)| *seconds).reduce(|sum, seconds| sum + seconds)
    }
}

struct Process {
    pid: u32,
    parent: u32,
    of_ended_children: f64,
}

/// Every process, as `/proc` lists them.
fn family() -> Vec<Process> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let read = |entry: std::fs::DirEntry| {
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read_to_string(entry.path().join("stat")).ok()?;
        // The fields follow the program's name, which may hold anything.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let ticks = |index: usize| fields.get(index)?.parse::<f64>().ok();
        let of_ended_children = (ticks(13)? + ticks(14)?) / TICKS_PER_SECOND;
        Some(Process { pid, parent: fields.get(1)?.parse().ok()?, of_ended_children })
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

/// A process's own clock is far finer than the ticks in `/proc`.
#[cfg(target_os = "linux")]
pub fn seconds_of(pid: u32) -> Option<f64> {
    let clock =
        nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(pid.cast_signed())).ok()?;
    Some(std::time::Duration::from(clock.now().ok()?).as_secs_f64())
}

#[cfg(not(target_os = "linux"))]
pub fn seconds_of(_: u32) -> Option<f64> {
    None
}
