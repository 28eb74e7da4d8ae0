use crate::app::config::{Config, Role};
use crate::app::node::App;
use crate::infra::ServiceUrls;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    urls: ServiceUrls,
    /// What this node does
    #[arg(long, env = "FLASHSALE_ROLE", value_enum, default_value_t = Role::All)]
    role: Role,
    #[command(flatten)]
    config: Config,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let app = App::start(&args.urls, args.config, args.role, false).await?;
    let stop = super::stop_signal()?;
    println!("Listening on http://{}", app.config.web.listen);
    app.serve(stop).await
}
