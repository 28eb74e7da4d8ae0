//! The private servers: where they run, what they keep, and how they end.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use flashsale::infra::stack::{Service, Stack, Urls};
use fred::prelude::{Builder, Client, ClientLike, Config, KeysInterface};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, User, geteuid, getpgid, getpgrp};
use sqlx::{Connection, PgConnection};
use tempfile::TempDir;
use url::Url;

const SERVICES: [Service; 3] = [Service::Postgres, Service::Redis, Service::Nats];
const OWNER_DIR: &str = "STACK_TEST_OWNER_DIR";

async fn until(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn redis(url: &str) -> anyhow::Result<Client> {
    let client = Builder::from_config(Config::from_url(url)?).build()?;
    client.init().await?;
    Ok(client)
}

async fn jetstream(url: &str) -> anyhow::Result<async_nats::jetstream::Context> {
    let url = Url::parse(url)?;
    let password = url.password().unwrap_or_default().into();
    let options =
        async_nats::ConnectOptions::with_user_and_password(url.username().into(), password);
    Ok(async_nats::jetstream::new(options.connect(url.as_str()).await?))
}

fn url_of(urls: &Urls, service: Service) -> &str {
    match service {
        Service::Postgres => &urls.database,
        Service::Redis => &urls.redis,
        Service::Nats => &urls.nats,
    }
}

async fn admits(service: Service, url: &str) -> bool {
    match service {
        Service::Postgres => PgConnection::connect(url).await.is_ok(),
        Service::Redis => redis(url).await.is_ok(),
        Service::Nats => jetstream(url).await.is_ok(),
    }
}

async fn store_data(urls: &Urls) -> anyhow::Result<()> {
    let mut database = PgConnection::connect(&urls.database).await?;
    sqlx::query("create table kept as select lower('ÉTÉ 秒杀') as word")
        .execute(&mut database)
        .await?;
    let jetstream = jetstream(&urls.nats).await?;
    jetstream.create_stream("kept").await?;
    jetstream.publish("kept", "message".into()).await?.await?;
    Ok(())
}

async fn assert_data_kept(urls: &Urls) -> anyhow::Result<()> {
    let mut database = PgConnection::connect(&urls.database).await?;
    let word: String = sqlx::query_scalar("select word from kept").fetch_one(&mut database).await?;
    assert_eq!(word, "été 秒杀");
    let stream = jetstream(&urls.nats).await?.get_stream("kept").await?;
    assert_eq!(stream.cached_info().state.messages, 1);
    Ok(())
}

fn pid_of(stack: &Stack, service: Service) -> Pid {
    Pid::from_raw(stack.pid(service).expect("a running server").cast_signed())
}

fn ps(field: &str, pid: Pid) -> String {
    let output = Command::new("ps").args(["-ww", "-o", field, "-p", &pid.to_string()]).output();
    String::from_utf8_lossy(&output.expect("ps runs").stdout).trim().to_owned()
}

/// A zombie has ended too: in a container nothing may collect it.
fn has_ended(pid: Pid) -> bool {
    ps("stat=", pid).chars().next().is_none_or(|state| state == 'Z')
}

async fn refusal(dir: &Path) -> String {
    format!("{:#}", Stack::start(dir).await.err().expect("a refusal"))
}

#[tokio::test]
async fn keeps_data_between_runs_in_an_awkward_folder_and_tells_nobody_else() -> anyhow::Result<()>
{
    let parent = TempDir::new()?;
    fs::set_permissions(&parent, Permissions::from_mode(0o700))?;
    let dir = parent.path().join("it's a \"$sale\" 秒杀").join("long".repeat(40));
    let stack = Stack::start(&dir).await?;
    store_data(stack.urls()).await?;
    assert_eq!(Stack::find(&dir)?.database, stack.urls().database);
    assert!(refusal(&dir).await.contains("is in use by another flashsale"));

    assert_eq!(fs::metadata(&parent)?.mode() & 0o777, 0o700);
    assert_eq!(fs::metadata(dir.join("urls.json"))?.mode() & 0o777, 0o600);
    assert_ne!(ps("uid=", pid_of(&stack, Service::Postgres)), "0");
    for service in SERVICES {
        let mut url = Url::parse(url_of(stack.urls(), service))?;
        let pid = pid_of(&stack, service);
        assert_eq!(url.host_str(), Some("127.0.0.1"));
        assert!(!ps("args=", pid).contains(url.password().unwrap()));
        assert_ne!(getpgid(Some(pid))?, getpgrp(), "{service} would get the terminal's Ctrl-C");
        for entry in dir.join(service.to_string()).read_dir()? {
            let entry = entry?;
            assert_eq!(entry.metadata()?.mode() & 0o007, 0, "{entry:?} is open to other users");
        }
        assert!(admits(service, url.as_str()).await);
        url.set_password(Some("wrong")).unwrap();
        assert!(!admits(service, url.as_str()).await, "{service} takes any password");
    }

    let pids = SERVICES.map(|service| pid_of(&stack, service));
    let taken_port = Url::parse(&stack.urls().database)?.port().unwrap();
    stack.stop().await;
    assert!(pids.into_iter().all(has_ended));
    assert!(Stack::find(&dir).err().unwrap().to_string().contains("run `flashsale up`"));

    let _newcomer = std::net::TcpListener::bind(("127.0.0.1", taken_port));
    let stack = Stack::start(&dir).await?;
    assert_data_kept(stack.urls()).await?;
    let pids = SERVICES.map(|service| pid_of(&stack, service));
    drop(stack);
    assert!(pids.into_iter().all(has_ended));
    Ok(())
}

#[tokio::test]
async fn a_dead_server_returns_at_its_address_unless_it_was_halted() -> anyhow::Result<()> {
    let dir = TempDir::new()?;
    // The runtime that starts this stack is gone before the first server dies.
    let start = || tokio::runtime::Runtime::new()?.block_on(Stack::start(dir.path()));
    let stack = std::thread::scope(|scope| scope.spawn(start).join().unwrap())?;
    let urls = stack.urls();
    store_data(urls).await?;
    let client = redis(&urls.redis).await?;
    let () = client.set("key", "saved", None, None, false).await?;
    let () = client.custom(fred::cmd!("SAVE"), Vec::<String>::new()).await?;
    let () = client.set("key", "unsaved", None, None, false).await?;

    stack.halt(Service::Nats).await;
    for service in [Service::Postgres, Service::Redis] {
        let killed = stack.pid(service);
        kill(pid_of(&stack, service), Signal::SIGKILL)?;
        until("it restarts", async || stack.pid(service).is_some_and(|pid| Some(pid) != killed))
            .await;
        until("it answers", async || admits(service, url_of(urls, service)).await).await;
    }
    assert_eq!(stack.pid(Service::Nats), None);
    assert_eq!(redis(&urls.redis).await?.get::<String, _>("key").await?, "saved");

    for service in SERVICES {
        stack.halt(service).await;
        assert!(!admits(service, url_of(urls, service)).await);
        stack.resume(service).await?;
        assert!(admits(service, url_of(urls, service)).await);
    }
    assert_data_kept(urls).await?;

    for service in [Service::Redis, Service::Nats] {
        stack.halt(service).await;
        fs::remove_dir_all(stack.data_dir(service))?;
        stack.resume(service).await?;
    }
    assert_eq!(redis(&urls.redis).await?.get::<Option<String>, _>("key").await?, None);
    assert!(jetstream(&urls.nats).await?.get_stream("kept").await.is_err());
    Ok(())
}

#[tokio::test]
async fn says_what_to_do_about_a_folder_it_cannot_use() -> anyhow::Result<()> {
    let dir = TempDir::new()?;
    fs::create_dir_all(dir.path().join("postgres/data"))?;
    let version_file = dir.path().join("postgres/data/PG_VERSION");
    fs::write(&version_file, "9.6\n")?;
    assert!(refusal(dir.path()).await.contains("install PostgreSQL 9.6"));
    assert!(refusal(&version_file).await.contains("choose another with --data-dir"));
    Ok(())
}

/// A second run of the test below, as an ordinary user, that holds a stack until its input closes.
struct Owner {
    process: Child,
    urls: Urls,
    /// Each server's process id and process group, which its tether leads.
    servers: Vec<(Pid, Pid)>,
}

impl Owner {
    async fn start(working_dir: &Path) -> anyhow::Result<Owner> {
        let mut command = Command::new(std::env::current_exe()?);
        if geteuid().is_root() {
            let user = User::from_name("nobody")?.expect("a user named nobody");
            nix::unistd::chown(working_dir, Some(user.uid), Some(user.gid))?;
            // This path works even when the test binary lies under /root.
            command = Command::new("/proc/self/exe");
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        let mut process = command
            .args(["--exact", "stack::an_ordinary_users_stack_survives_its_owner_being_killed"])
            .env(OWNER_DIR, "relative folder")
            .current_dir(working_dir)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .spawn()?;
        let ready = working_dir.join("ready");
        until("the owner is ready", async || {
            assert_eq!(process.try_wait().expect("a child"), None, "the owner gave up");
            ready.exists()
        })
        .await;
        fs::remove_file(ready)?;
        let dir = working_dir.join("relative folder");
        let mut servers = Vec::new();
        for service in SERVICES {
            let record = fs::read_to_string(dir.join(format!("{service}/pid")))?;
            let (pid, group) = record.split_once(' ').expect("two ids");
            servers.push((Pid::from_raw(pid.parse()?), Pid::from_raw(group.parse()?)));
        }
        Ok(Owner { process, urls: Stack::find(&dir)?, servers })
    }

    async fn hold(dir: PathBuf) -> anyhow::Result<()> {
        let _stack = Stack::start(&dir).await?;
        fs::write("ready", "")?;
        std::io::stdin().read_line(&mut String::new())?;
        Ok(())
    }

    fn kill(&mut self) -> std::io::Result<()> {
        self.process.kill()?;
        self.process.wait().map(drop)
    }

    fn left_nothing(&self) -> bool {
        self.servers.iter().all(|&(server, tether)| has_ended(server) && has_ended(tether))
    }
}

#[tokio::test]
async fn an_ordinary_users_stack_survives_its_owner_being_killed() -> anyhow::Result<()> {
    if let Some(dir) = std::env::var_os(OWNER_DIR) {
        return Owner::hold(dir.into()).await;
    }
    let working_dir = TempDir::new_in("/tmp")?;
    let mut first = Owner::start(working_dir.path()).await?;
    store_data(&first.urls).await?;
    // With their tethers killed too, the servers are orphans for the next run to find.
    for &(_, tether) in &first.servers {
        kill(tether, Signal::SIGKILL)?;
    }
    first.kill()?;
    assert!(!first.left_nothing());

    let mut second = Owner::start(working_dir.path()).await?;
    assert!(first.left_nothing());
    assert_data_kept(&second.urls).await?;
    second.kill()?;
    until("the servers follow their owner", async || second.left_nothing()).await;
    assert!(Stack::find(&working_dir.path().join("relative folder")).is_err());
    Ok(())
}
