use super::DataDir;
use crate::app::App;
use crate::config::{Config, Role};
use crate::stack::Stack;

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
        println!("Listening on http://{}", app.config.web.listen);
        app.serve(stop).await
    };
    let outcome = outcome.await;
    stack.stop().await;
    outcome
}
