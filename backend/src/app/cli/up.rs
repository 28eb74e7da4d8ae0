use anyhow::Context;

use super::DataDir;
use crate::app::config::{Config, Role};
use crate::app::demo::{self, Demo, SignIn};
use crate::app::node::App;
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
    let stop = super::stop_signal()?;
    let stack = Stack::start(&args.dir.data_dir).await?;
    let outcome = async {
        let app = App::start(&super::urls_of(&stack), args.config, Role::All, args.demo).await?;
        let sign_ins = if args.demo {
            open_demo(&app).await.context("cannot set up the demo")?
        } else {
            vec![]
        };
        print!("{}", greeting(&app, &sign_ins));
        app.serve(stop).await
    };
    let outcome = outcome.await;
    stack.stop().await;
    outcome
}

async fn open_demo(app: &App) -> anyhow::Result<Vec<SignIn>> {
    let App { services, pictures, editor, home, .. } = app;
    Demo { db: &services.db, pictures, editor, home }.stock().await?;
    demo::sign_ins(services).await
}

/// One piece of text, since a script that waits for the first line may then close the pipe.
fn greeting(app: &App, sign_ins: &[SignIn]) -> String {
    let origin = app.config.web.origin();
    let line = |sign_in: &SignIn| match sign_in.admin {
        false => format!("  Shop     {origin}/       {sign_in}\n"),
        true => format!("  Console  {origin}/admin  {sign_in}\n"),
    };
    let lines: String = sign_ins.iter().map(line).collect();
    format!("Listening on http://{}\n{lines}  API      {origin}/docs\n", app.config.web.listen)
}
