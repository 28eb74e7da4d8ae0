use strum::VariantArray;

use super::Database;
use crate::access::{Access, Scope};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make an API token and print it
    Token {
        /// What the token is for, as lists and histories will show it
        #[arg(long, env = "FLASHSALE_NAME", default_value = "command line")]
        name: String,
        /// What it may administer; repeat it or use commas for several [default: everything]
        #[arg(long, env = "FLASHSALE_SCOPE", value_delimiter = ',')]
        scope: Vec<Scope>,
    },
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let db = args.database.open().await?;
    match args.command {
        Command::Token { name, scope } => {
            let scopes = if scope.is_empty() { Scope::VARIANTS } else { &scope };
            println!("{}", Access::create_token(&db, &name, scopes).await?.1);
        }
    }
    Ok(())
}
