//! Every rate limit, and the setting that changes one.

use std::str::FromStr;
use std::time::Duration;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub enum Rule {
    /// Per buyer.
    Challenge,
    /// Per buyer.
    Pass,
    /// Per buyer.
    Buy,
    /// Per buyer: requests that cost a query, such as reading orders.
    BuyerQuery,
    /// Per address: public reads that cost a query.
    PublicQuery,
}

impl Rule {
    pub(super) fn default_rate(self) -> Rate {
        let (requests, seconds) = match self {
            Self::Challenge | Self::Pass | Self::Buy => (5, 5),
            Self::BuyerQuery => (100, 10),
            Self::PublicQuery => (2000, 10),
        };
        Rate { requests, window: Duration::from_secs(seconds) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub requests: u32,
    pub window: Duration,
}

#[derive(Clone, Debug, clap::Args)]
#[group(id = "limits")]
pub struct Settings {
    /// Changes to rate limits, as RULE=REQUESTS/SECONDS, such as buy=10/5,pass=10/5
    #[arg(long, env = "FLASHSALE_RATE_LIMITS", value_delimiter = ',', value_parser = parse_change)]
    pub rate_limits: Vec<(Rule, Rate)>,
}

fn parse_change(text: &str) -> Result<(Rule, Rate), String> {
    let positive = |number: &str| number.trim().parse::<u32>().ok().filter(|number| *number > 0);
    let shape =
        || "expected RULE=REQUESTS/SECONDS with numbers from 1, such as buy=10/5".to_owned();
    let (rule, rate) = text.split_once('=').ok_or_else(shape)?;
    let (requests, seconds) = rate.split_once('/').ok_or_else(shape)?;
    let (requests, seconds) = positive(requests).zip(positive(seconds)).ok_or_else(shape)?;
    let rule = Rule::from_str(&rule.trim().to_lowercase()).map_err(|_| {
        format!("the rules are {}", <Rule as strum::VariantNames>::VARIANTS.join(", "))
    })?;
    Ok((rule, Rate { requests, window: Duration::from_secs(seconds.into()) }))
}
