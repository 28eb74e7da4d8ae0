//! The private PostgreSQL.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use nix::unistd::{User, geteuid};
use sha2::{Digest, Sha256};

use super::address::{Address, PASSWORD_FILE, USER};
use super::folder::{ServerDir, create_private_dir, unless_missing};
use super::process::{IdleDir, Process, failure};
use super::programs;
use super::server::Engine;

const SETTINGS: [&str; 10] = [
    "unix_socket_directories=",
    "max_connections=300",
    "fsync=on",
    "synchronous_commit=on",
    "shared_buffers=256MB",
    // A whole rush fits between two checkpoints.
    "max_wal_size=4GB",
    "checkpoint_timeout=15min",
    // Compiling a plan takes longer than any of these queries.
    "jit=off",
    "timezone=UTC",
    "log_timezone=UTC",
];
/// Gives `lower` and `ILIKE` the letters beyond ASCII.
const CHARACTER_LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
const VERIFIER_FILE: &str = "verifier";
const LOCK_FILE: &str = "data/postmaster.pid";
/// The line of the lock file, from 0, where the server reports its state to `pg_ctl`.
const STATUS_LINE: usize = 7;

pub struct Postgres {
    bin_dir: PathBuf,
    /// The user and group to run as when this process is root, which PostgreSQL refuses to be.
    stand_in: Option<(u32, u32)>,
}

/// The major version that wrote the data, if there is any.
pub fn data_version(home: &ServerDir) -> Result<Option<String>> {
    home.read("data/PG_VERSION")
}

pub fn prepare(home: &ServerDir) -> Result<Postgres> {
    let data_version = data_version(home)?;
    let postgres = Postgres {
        bin_dir: programs::find_postgres(data_version.as_deref())?,
        stand_in: geteuid().is_root().then(|| choose_stand_in(home)).transpose()?,
    };
    if data_version.is_none() {
        postgres.create_cluster(home)?;
    }
    Ok(postgres)
}

/// Chooses the unprivileged user and group: the data's owner, if that is not root. The home stays
/// root's, since root acts on the files in it.
fn choose_stand_in(home: &ServerDir) -> Result<(u32, u32)> {
    fs::set_permissions(home.path(), Permissions::from_mode(0o711))?;
    let data = unless_missing(fs::metadata(home.data()))?;
    if let Some(data) = data.as_ref().filter(|data| data.uid() != 0) {
        return Ok((data.uid(), data.gid()));
    }
    let user = User::from_name("postgres")?.or(User::from_name("nobody")?);
    let user = user.context("PostgreSQL cannot run as root; add a user named postgres")?;
    let stand_in = (user.uid.as_raw(), user.gid.as_raw());
    if data.is_some() {
        // A copy that root made.
        hand_over(&home.data(), stand_in)?;
    }
    Ok(stand_in)
}

fn hand_over(path: &Path, (uid, gid): (u32, u32)) -> Result<()> {
    let chown = Command::new("chown").args(["-hR", &format!("{uid}:{gid}")]).arg(path).output();
    ensure!(
        chown.context("cannot run chown")?.status.success(),
        "cannot give {} to user {uid} for PostgreSQL; choose another folder with --data-dir",
        path.display()
    );
    Ok(())
}

/// The password as PostgreSQL stores it (RFC 5803), hashed in one round instead of 4,096. It is 192
/// random bits, which more rounds would make no harder to guess, and every connection pays for them.
fn scram_verifier(password: &str) -> Result<String> {
    let hmac = |key: &[u8], text: &[u8]| {
        anyhow::Ok(Hmac::<Sha256>::new_from_slice(key)?.chain_update(text).finalize().into_bytes())
    };
    let salt: [u8; 16] = rand::random();
    let salted = hmac(password.as_bytes(), &[&salt[..], &1u32.to_be_bytes()].concat())?;
    let (stored, server) =
        (Sha256::digest(hmac(&salted, b"Client Key")?), hmac(&salted, b"Server Key")?);
    let [salt, stored, server] =
        [&salt[..], &stored, &server].map(|bytes| BASE64_STANDARD.encode(bytes));
    Ok(format!("SCRAM-SHA-256$1:{salt}${stored}:{server}"))
}

impl Postgres {
    /// Builds the cluster aside and renames it, so that an interrupted start leaves no half of one.
    fn create_cluster(&self, home: &ServerDir) -> Result<()> {
        let draft = "data.new";
        let idle_dir = IdleDir::wait(home)?;
        unless_missing(fs::remove_dir_all(home.file(draft)))?;
        create_private_dir(&home.file(draft))?;
        let password = home.read(PASSWORD_FILE)?.context("the password file is gone")?;
        home.write(VERIFIER_FILE, &scram_verifier(&password)?)?;
        if let Some(stand_in) = self.stand_in {
            hand_over(&home.file(draft), stand_in)?;
            hand_over(&home.file(VERIFIER_FILE), stand_in)?;
        }
        let (mut initdb, seen_home) = self.program("initdb", home)?;
        initdb
            .args(["--username", USER, "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"])
            .args(["--lc-ctype", CHARACTER_LOCALE, "--pwfile"])
            .arg(seen_home.join(VERIFIER_FILE))
            .arg(seen_home.join(draft));
        if !Process::spawn(initdb, home, idle_dir)?.wait()?.success() {
            return Err(failure("initdb failed", home));
        }
        fs::rename(home.file(draft), home.data())
            .with_context(|| format!("cannot create a database in {}", home.data().display()))?;
        Ok(File::open(home.path())?.sync_all()?)
    }

    /// A command for one of PostgreSQL's programs, and the path by which it reaches the home.
    fn program(&self, name: &str, home: &ServerDir) -> Result<(Command, PathBuf)> {
        let program = self.bin_dir.join(name);
        let mut command = Command::new(&program);
        let mut seen_home = home.path();
        command.stdin(Stdio::null());
        if let Some((uid, gid)) = self.stand_in {
            // The stand-in may be barred from a parent folder such as /root. On Linux it can enter
            // by an inherited descriptor instead, so no permission has to be loosened.
            if cfg!(target_os = "linux") {
                command = Command::new("/bin/sh");
                command.args(["-c", r#"exec "$0" "$@" 9<&0 </dev/null"#]).arg(&program);
                command.stdin(File::open(home.path())?);
                seen_home = Path::new("/proc/self/fd/9");
            }
            command.uid(uid).gid(gid);
        }
        command.current_dir("/");
        Ok((command, seen_home.to_owned()))
    }
}

impl Engine for Postgres {
    fn command(&self, home: &ServerDir, Address { socket, .. }: &Address) -> Result<Command> {
        // After a crash it names an id that PostgreSQL could mistake for a live server's.
        unless_missing(fs::remove_file(home.file(LOCK_FILE)))?;
        let (mut command, seen_home) = self.program("postgres", home)?;
        command.arg("-D").arg(seen_home.join("data"));
        command.args(["-h", &socket.ip().to_string(), "-p", &socket.port().to_string()]);
        command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        Ok(command)
    }

    fn is_ready(&self, home: &ServerDir, _: &Address) -> bool {
        let lock_file = home.read(LOCK_FILE).ok().flatten().unwrap_or_default();
        lock_file.lines().nth(STATUS_LINE).is_some_and(|status| status.trim() == "ready")
    }

    fn url(&self, Address { socket, password, .. }: &Address) -> String {
        format!("postgres://{USER}:{password}@{socket}/postgres")
    }
}
