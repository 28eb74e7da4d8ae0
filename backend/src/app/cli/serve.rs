use super::serving;
use crate::accounts::owner::needs_owner;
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
    // A node's log is often read by more people than may own the shop, so it gets no link.
    if needs_owner(&app.services.db).await? {
        tracing::info!("the shop has no owner yet; `flashsale admin owner-link` makes one");
    }
    println!("Listening on http://{}", app.config.web.listen);
    serving::serve(app, share, &args.urls.database_url, &stop).await?.follow()
}
