use super::serving;
use crate::app::config::{Config, Role};
use crate::app::node::App;
use crate::infra::ServiceUrls;
use crate::infra::backup::lock::Share;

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
    let share = Share::take(&args.urls.database_url).await;
    let app = App::start(&args.urls, args.config, args.role, false).await?;
    let stop = serving::stop_signal()?;
    println!("Listening on http://{}", app.config.web.listen);
    serving::serve(app, share, &args.urls.database_url, &stop).await?.follow()
}
