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
    /// Per endpoint of Stripe's API: the calls that the shop makes, which wait rather than fail.
    StripeCall,
    /// Per login at one address, or on the devices that have signed in with it; and per account,
    /// for the requests that check its password.
    SignIn,
    /// Per address.
    SignInAddress,
    /// Per login, over all addresses. Passing it refuses nobody, but brings in the next rule.
    SignInLogin,
    /// Per login at one address, while that login is being guessed at.
    SignInContested,
    /// Per login at one address.
    Register,
    /// Per address.
    RegisterAddress,
    /// Per inbox at one address: codes sent.
    Code,
    /// Per inbox at one address: codes sent.
    CodeDaily,
    /// Per inbox, over all addresses: codes of six digits. Passing it refuses nobody, but makes codes longer.
    ShortCodes,
    /// Per address: codes sent.
    CodeAddress,
    /// Per account.
    Avatar,
    /// Per administrator or token: test messages, test webhooks and checks of a provider.
    TestMessage,
    /// Per account: downloads of all its data.
    OwnData,
    /// Per account: invitation codes tried.
    Invitation,
    /// Per address: invitation codes tried.
    InvitationAddress,
    /// Per member of staff whose password was right: codes of their second factor tried.
    SecondFactor,
    /// Per order: checkouts opened at a provider.
    Checkout,
    /// Per provider: the wrongly signed notices that are logged and followed up.
    BadNotice,
}

impl Rule {
    pub(super) fn default_rate(self) -> Rate {
        let (requests, seconds) = match self {
            Self::Challenge | Self::Pass | Self::Buy => (5, 5),
            Self::BuyerQuery => (100, 10),
            Self::PublicQuery => (2000, 10),
            Self::StripeCall => (20, 1),
            Self::SignIn | Self::Register | Self::Avatar | Self::TestMessage | Self::OwnData => {
                (10, 60)
            }
            Self::SignInAddress => (1200, 60),
            Self::SignInLogin => (50, 900),
            Self::SignInContested => (3, 900),
            Self::Invitation => (10, 600),
            Self::SecondFactor => (10, 3600),
            Self::Checkout | Self::BadNotice => (6, 60),
            Self::InvitationAddress => (1000, 600),
            Self::RegisterAddress => (600, 60),
            Self::Code => (3, 600),
            Self::CodeDaily | Self::ShortCodes => (10, 86_400),
            Self::CodeAddress => (300, 600),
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
