use anyhow::Context;

use super::{DataDir, serving};
use crate::accounts::owner::owner_link;
use crate::app::config::{Config, Role};
use crate::app::demo::{self, Demo, SignIn};
use crate::app::node::App;
use crate::infra::backup::lock::Share;
use crate::infra::stack::Stack;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    dir: DataDir,
    /// Add sample products, sales and sign-ins, and a pay page that takes no money
    #[arg(long, env = "FLASHSALE_DEMO")]
    demo: bool,
    #[command(flatten)]
    config: Config,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let stop = serving::stop_signal()?;
    let stack = Stack::start(&args.dir.data_dir).await?;
    let outcome = async {
        let urls = super::urls_of(&stack);
        let share = Share::take(&urls.database_url).await;
        let app = App::start(&urls, args.config, Role::All, args.demo).await?;
        let sign_ins = if args.demo {
            open_demo(&app).await.context("cannot set up the demo")?
        } else {
            vec![]
        };
        let link = owner_link(&app.services.db, &app.shop.identity().origin).await?;
        print!("{}", greeting(&app, &sign_ins, link));
        serving::serve(app, share, &urls.database_url, &stop).await
    };
    let outcome = outcome.await;
    stack.stop().await;
    outcome?.follow()
}

async fn open_demo(app: &App) -> anyhow::Result<Vec<SignIn>> {
    let App { services, pictures, editor, home, .. } = app;
    Demo { db: &services.db, pictures, editor, home }.stock().await?;
    demo::sign_ins(services).await
}

/// One piece of text, since a script that waits for the first line may then close the pipe.
fn greeting(app: &App, sign_ins: &[SignIn], owner_link: Option<String>) -> String {
    let origin = &app.shop.identity().origin;
    let line = |sign_in: &SignIn| match sign_in.admin {
        false => format!("  Shop     {origin}/       {sign_in}\n"),
        true => format!("  Console  {origin}/admin  {sign_in}\n"),
    };
    let lines: String = sign_ins.iter().map(line).collect();
    let welcome = owner_link.map_or_else(String::new, |link| {
        format!("\nTo become this shop's owner, open this link within an hour:\n  {link}\n")
    });
    let listen = app.config.web.listen;
    format!("Listening on http://{listen}\n{lines}  API      {origin}/docs\n{welcome}")
}
