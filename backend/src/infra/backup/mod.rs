//! Backups of the shop's schema, made and restored by PostgreSQL's own programs. These functions block.

pub mod lock;

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use tempfile::NamedTempFile;
use url::Url;

use super::stack::postgres_client_dir;

/// Where Debian keeps the system's certificate authorities, which libpq does not look for.
const SYSTEM_AUTHORITIES: &str = "/etc/ssl/certs/ca-certificates.crt";
const EMPTY_THE_SCHEMA: &str = include_str!("empty_the_schema.sql");
/// A restore skips between this many order serials and twice as many. Buyers still hold the numbers
/// of the orders that it loses, so new orders must not get those.
const SKIPPED_SERIALS: u32 = 10_000_000;

/// One database, and the programs of its server's version.
pub struct Client {
    bin_dir: PathBuf,
    /// Without its password, which other users could read in a command's arguments.
    url: Url,
    password: Option<String>,
    schema: String,
}

impl Client {
    pub fn connect(url: &str) -> Result<Self> {
        const ADVICE: &str = "cannot use PostgreSQL; check FLASHSALE_DATABASE_URL";
        let mut url = Url::parse(url).context(ADVICE)?;
        let password =
            url.password().map(|text| percent_decode_str(text).decode_utf8_lossy().into());
        let _ = url.set_password(None);
        let mut client =
            Self { bin_dir: postgres_client_dir(None)?, url, password, schema: String::new() };
        let major =
            client.ask("current_setting('server_version_num')::int / 10000").context(ADVICE)?;
        client.bin_dir = postgres_client_dir(Some(major.parse()?))?;
        client.schema = client.ask("current_schema()")?;
        Ok(client)
    }

    pub fn holds_a_shop(&self) -> Result<bool> {
        Ok(self.ask("to_regclass('shop') is not null")? == "t")
    }

    /// Writes one snapshot, which holds up no sale. `file` appears only once it is whole, and only
    /// its owner can read it.
    pub fn back_up(&self, file: &Path) -> Result<()> {
        ensure!(self.holds_a_shop()?, "the database holds no shop to back up");
        let unwritable = || format!("cannot write {}", file.display());
        let folder = std::path::absolute(file)?.with_file_name("");
        let draft = NamedTempFile::new_in(&folder).with_context(unwritable)?;
        let schema = format!("--schema=\"{}\"", self.schema.replace('"', "\"\""));
        run(self.connected("pg_dump").args(["--format=custom", &schema]).stdout(draft.reopen()?))?;
        draft.as_file().sync_all()?;
        draft.persist(file).with_context(unwritable)?;
        Ok(File::open(folder)?.sync_all()?)
    }

    /// Fails unless `file` is a backup of a shop.
    pub fn check(&self, file: &Path) -> Result<()> {
        let not_a_backup = || format!("{} is not a backup of a shop", file.display());
        let contents = run(self.reading(file)?.arg("--list")).with_context(not_a_backup)?;
        ensure!(contents.contains(&format!("TABLE DATA {} shop ", self.schema)), not_a_backup());
        Ok(())
    }

    /// Replaces all that the schema holds, in one transaction. `pg_restore --clean` would leave the
    /// tables that were added after the backup was made.
    pub fn restore(&self, file: &Path) -> Result<()> {
        let mut errors = tempfile::tempfile()?;
        let mut psql = self.psql();
        psql.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        let mut psql = psql.spawn().context("cannot run psql")?;
        let mut script = self.reading(file)?;
        script.args(["--no-owner", "--no-privileges", "--file=-", "--schema", &self.schema]);
        script.stdout(Stdio::piped()).stderr(errors.try_clone()?);

        let mut input = psql.stdin.take().context("psql has no input")?;
        let mut feed = move || {
            writeln!(input, "begin; {EMPTY_THE_SCHEMA}")?;
            let mut script = script.spawn()?;
            let copied = script.stdout.take().map(|mut output| io::copy(&mut output, &mut input));
            // A backup that is cut short must not be committed.
            ensure!(script.wait()?.success() && copied.transpose()?.is_some());
            Ok(writeln!(input, "{} analyze; commit;", self.skip_serials())?)
        };
        let fed = feed();
        drop(feed);
        let applied = psql.wait()?.success();
        let mut said = String::new();
        errors.rewind().and_then(|()| errors.read_to_string(&mut said))?;
        ensure!(fed.is_ok() && applied, "cannot restore {}: {}", file.display(), one_line(&said));
        Ok(())
    }

    /// The statement does nothing to a backup from before orders had serials.
    fn skip_serials(&self) -> String {
        format!(
            "select setval(oid, nextval(oid) + ({SKIPPED_SERIALS} * (1 + random()))::bigint) from pg_class
             where relname = 'orders_serial_seq' and relnamespace = quote_ident('{}')::regnamespace;",
            self.schema.replace('\'', "''")
        )
    }

    fn ask(&self, value: &str) -> Result<String> {
        run(self.psql().args(["--no-align", "--tuples-only", "-c", &format!("select {value}")]))
    }

    fn psql(&self) -> Command {
        let mut psql = self.connected("psql");
        psql.args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"]);
        psql
    }

    fn reading(&self, file: &Path) -> Result<Command> {
        let mut command = Command::new(self.bin_dir.join("pg_restore"));
        command.stdin(File::open(file).with_context(|| format!("cannot read {}", file.display()))?);
        Ok(command)
    }

    fn connected(&self, program: &str) -> Command {
        let mut command = Command::new(self.bin_dir.join(program));
        command.args(["--no-password", "--dbname", self.url.as_str()]).stdin(Stdio::null());
        command.envs(self.password.iter().map(|password| ("PGPASSWORD", password)));
        command.env("PGCONNECT_TIMEOUT", "10");
        if self
            .url
            .query_pairs()
            .any(|(name, mode)| name == "sslmode" && mode.starts_with("verify"))
        {
            let authorities =
                std::env::var_os("PGSSLROOTCERT").or(std::env::var_os("SSL_CERT_FILE"));
            command.env("PGSSLROOTCERT", authorities.unwrap_or(SYSTEM_AUTHORITIES.into()));
        }
        command
    }
}

/// What the command printed, or its complaint as an error.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), one_line(&String::from_utf8_lossy(&output.stderr)));
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn one_line(text: &str) -> String {
    itertools::join(text.split_whitespace(), " ")
}
