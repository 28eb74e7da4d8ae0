use std::io::{IsTerminal, stdin};
use std::net::SocketAddr;

use anyhow::{Context, anyhow, ensure};
use strum::VariantArray;

use super::Database;
use crate::access::{Scope, StaffRole, tokens};
use crate::accounts::{self, Login, owner};
use crate::shop::{self, CountrySetting};
use crate::web::{DEFAULT_LISTEN, parse_origin};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a member of staff, asking for the password or reading it from standard input
    ///
    /// An account that already has this login gets the new password, and its sessions and
    /// second factor end.
    Create {
        /// An e-mail address or a mobile number
        login: String,
        /// The name that histories will show
        #[arg(long, env = "FLASHSALE_NICKNAME", default_value = "Administrator")]
        nickname: String,
        /// owner, manager, support or warehouse [default: the account's own; else owner if the shop has none; else manager]
        #[arg(long, value_name = "ROLE")]
        role: Option<StaffRole>,
        #[command(flatten)]
        country: CountrySetting,
    },
    /// Print a link that makes the owner of a new shop; it works once, within an hour
    OwnerLink {
        /// Where the shop can be opened [default: the listen address]
        #[arg(long, env = "FLASHSALE_PUBLIC_URL", value_name = "URL", value_parser = parse_origin)]
        public_url: Option<String>,
        /// The address that the shop listens on
        #[arg(long, env = "FLASHSALE_LISTEN", value_name = "ADDR", default_value = DEFAULT_LISTEN)]
        listen: SocketAddr,
    },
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
        Command::Create { login, nickname, role, country } => {
            let country = country.phone_region.or(shop::read_profile(&db).await?.country);
            let login = Login::parse(&login, country)
                .map_err(|error| anyhow!("the login {}", error.detail))?;
            let role = role.unwrap_or(accounts::usual_role(&db, &login).await?);
            accounts::provision(&db, &login, &read_password()?, &nickname, Some(role)).await?;
            println!("{login} is an administrator, with the role {role}");
        }
        Command::OwnerLink { public_url, listen } => {
            let origin = public_url.or(shop::read_profile(&db).await?.public_url);
            let origin = origin.unwrap_or_else(|| format!("http://{listen}"));
            let link = owner::owner_link(&db, &origin).await?;
            let refusal = "the shop has had an administrator; use `flashsale admin create`";
            println!("{}", link.context(refusal)?);
        }
        Command::Token { name, scope } => {
            let scopes = if scope.is_empty() { Scope::VARIANTS } else { &scope };
            println!("{}", tokens::create(&db, &name, scopes, None).await?.token);
        }
    }
    Ok(())
}

fn read_password() -> anyhow::Result<String> {
    if !stdin().is_terminal() {
        return Ok(stdin().lines().next().transpose()?.unwrap_or_default());
    }
    let password = rpassword::prompt_password("Password: ")?;
    ensure!(password == rpassword::prompt_password("Again: ")?, "the two passwords differ");
    Ok(password)
}
