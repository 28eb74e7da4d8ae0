//! Finds the servers' binaries, which Debian and Homebrew keep partly off `PATH`.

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

pub fn find(name: &str, brew_formula: &str) -> Result<PathBuf> {
    search_dirs()
        .map(|dir| dir.join(name))
        .find(|program| program.is_file())
        .with_context(|| missing(name, brew_formula))
}

/// The folder of `postgres` and `initdb`: of the major version that wrote the data, or else the newest.
pub fn find_postgres(data_version: Option<&str>) -> Result<PathBuf> {
    let versioned_dirs = POSTGRES_ROOTS.into_iter().flat_map(|(root, prefix)| {
        let entries = Path::new(root).read_dir().into_iter().flatten().flatten();
        entries
            .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path().join("bin"))
    });
    let installed: Vec<_> = search_dirs().chain(versioned_dirs).filter_map(postgres_in).collect();
    let newest = installed.iter().max_by_key(|(major, _)| major);
    let (newest_major, newest_dir) =
        newest.with_context(|| missing("postgresql", "postgresql@17"))?;
    let Some(wanted) = data_version else { return Ok(newest_dir.clone()) };
    let matching = installed.iter().find(|(major, _)| major.to_string() == wanted);
    matching.map(|(_, dir)| dir.clone()).with_context(|| {
        format!(
            "the data folder was written by PostgreSQL {wanted}, but {newest_major} is installed; \
             install PostgreSQL {wanted} beside it, or start afresh with another --data-dir"
        )
    })
}

fn postgres_in(dir: PathBuf) -> Option<(u32, PathBuf)> {
    let postgres = dir.join("postgres").canonicalize().ok()?;
    let dir = postgres.parent().filter(|dir| dir.join("initdb").is_file())?;
    let output = Command::new(&postgres).arg("--version").output().ok()?;
    Some((major_version(&String::from_utf8_lossy(&output.stdout))?, dir.to_owned()))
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
