//! Finds the servers' binaries, which Debian and Homebrew keep partly off `PATH`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

const USUAL_DIRS: [&str; 4] = ["/usr/sbin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"];
/// Folders with one PostgreSQL installation per major version, and how its name starts.
const POSTGRES_ROOTS: [(&str, &str); 4] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
];

const SERVER: &[&str] = &["postgres", "initdb"];
const CLIENT: &[&str] = &["pg_dump", "pg_restore", "psql"];

pub fn find(name: &str, brew_formula: &str) -> Result<PathBuf> {
    search_dirs()
        .map(|dir| dir.join(name))
        .find(|program| program.is_file())
        .with_context(|| missing(name, brew_formula))
}

/// The folder of `postgres` and `initdb`: of the major version that wrote the data, or else the newest.
pub fn find_postgres(data_version: Option<&str>) -> Result<PathBuf> {
    let installed = installed(SERVER);
    let (newest, newest_dir) = installed.last_key_value().with_context(postgres_is_missing)?;
    let Some(wanted) = data_version else { return Ok(newest_dir.clone()) };
    let matching = wanted.parse().ok().and_then(|major| installed.get(&major));
    matching.cloned().with_context(|| {
        format!(
            "the data folder was written by PostgreSQL {wanted}, but {newest} is installed; \
             install PostgreSQL {wanted} beside it and run `flashsale upgrade-postgres`, or bring \
             back a backup with `flashsale restore --replace`"
        )
    })
}

/// The newest major version that is installed, if it is newer than `version`.
pub fn newer_postgres(version: &str) -> Option<u32> {
    installed(SERVER)
        .into_keys()
        .next_back()
        .filter(|newest| Some(*newest) > major_version(version))
}

/// The folder of `pg_dump`, `pg_restore` and `psql`: the oldest that knows a server of this major
/// version, since a newer one writes what that server cannot read back. Given none, any will do.
pub fn postgres_client_dir(server: Option<u32>) -> Result<PathBuf> {
    let found = installed(CLIENT).split_off(&server.unwrap_or(0)).into_values().next();
    found.with_context(|| match server {
        Some(major) => {
            missing(&format!("postgresql-client-{major}"), &format!("postgresql@{major}"))
        }
        None => postgres_is_missing(),
    })
}

/// For each major version, the first folder that has all of these programs.
fn installed(programs: &[&str]) -> BTreeMap<u32, PathBuf> {
    let versioned_dirs = POSTGRES_ROOTS.into_iter().flat_map(|(root, prefix)| {
        let entries = Path::new(root).read_dir().into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path().join("bin"))
    });
    let mut installed = BTreeMap::new();
    for (major, dir) in
        search_dirs().chain(versioned_dirs).filter_map(|dir| found_in(&dir, programs))
    {
        installed.entry(major).or_insert(dir);
    }
    installed
}

fn found_in(dir: &Path, programs: &[&str]) -> Option<(u32, PathBuf)> {
    let first = dir.join(programs.first()?).canonicalize().ok()?;
    let dir = first.parent().filter(|dir| programs.iter().all(|name| dir.join(name).is_file()))?;
    let output = Command::new(&first).arg("--version").output().ok()?;
    Some((major_version(&String::from_utf8_lossy(&output.stdout))?, dir.to_owned()))
}

fn postgres_is_missing() -> String {
    missing("postgresql", "postgresql@17")
}

fn major_version(banner: &str) -> Option<u32> {
    banner.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}

fn search_dirs() -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path: Vec<_> = std::env::split_paths(&path).filter(|dir| dir.is_absolute()).collect();
    on_path.into_iter().chain(USUAL_DIRS.map(PathBuf::from))
}

fn missing(apt_package: &str, brew_formula: &str) -> String {
    format!(
        "{apt_package} is not installed; run `sudo apt install {apt_package}` or \
         `brew install {brew_formula}`, or put it on PATH"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_server_gets_one_line_that_says_how_to_install_it() {
        let message = format!("{:#}", find("absent-server", "absent").unwrap_err());
        assert!(message.contains("apt install absent-server"), "{message}");
        assert!(message.contains("brew install absent"), "{message}");
        assert_eq!(message.lines().count(), 1);
    }

    #[test]
    fn reads_the_major_version_of_any_build() {
        assert_eq!(major_version("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)"), Some(15));
        assert_eq!(major_version("postgres (PostgreSQL) 18beta1"), Some(18));
        assert_eq!(major_version(""), None);
    }
}
