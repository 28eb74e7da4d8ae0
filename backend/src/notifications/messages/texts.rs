//! What each message says, in each language. The same text serves mail and SMS.

use itertools::Itertools;
use serde::Serialize;

use crate::accounts::Language::{self, Chinese, English};
use crate::accounts::codes;

/// The fields go to the webhook too, for SMS gateways that only fill in approved templates. Times
/// are ready to show, in the shop's zone.
#[derive(Serialize, strum::Display)]
#[serde(untagged)]
#[strum(serialize_all = "snake_case")]
pub enum Content {
    Code {
        code: String,
    },
    Test,
    Won {
        product: String,
        /// Absent if there is nothing left to pay.
        #[serde(skip_serializing_if = "Option::is_none")]
        pay_by: Option<String>,
        url: String,
    },
    Shipped {
        product: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        tracking: Option<String>,
        url: String,
    },
    Reminder {
        product: String,
        starts_at: String,
        url: String,
    },
}

impl Content {
    /// The subject and the text, each on one line whatever the names in it hold.
    pub fn words(&self, language: Language, shop: &str) -> (String, String) {
        let (subject, text) = match language {
            English => self.in_english(shop),
            Chinese => self.in_chinese(shop),
        };
        (one_line(&subject), one_line(&text))
    }

    fn in_english(&self, shop: &str) -> (String, String) {
        match self {
            Self::Code { code } => (
                format!("Your {shop} code"),
                format!(
                    "Your {shop} code is {code}. It can verify your login or reset your password for the next \
                     {CODE_MINUTES} minutes, so tell it to nobody. If you did not ask for it, ignore it."
                ),
            ),
            Self::Test => (
                format!("A test message from {shop}"),
                format!("If you can read this, {shop} can send mail to its buyers."),
            ),
            Self::Won { product, pay_by, url } => (
                format!("You got {product}"),
                match pay_by {
                    Some(time) => format!(
                        "You got {product} at {shop}. Pay by {time}, or the order is released: {url}"
                    ),
                    None => format!("You got {product} at {shop}. See your order: {url}"),
                },
            ),
            Self::Shipped { product, tracking, url } => {
                let tracking = tracking.iter().map(|parcel| format!(" ({parcel})")).join("");
                (
                    format!("{product} is on its way"),
                    format!("{shop} has shipped {product}{tracking}. See your order: {url}"),
                )
            }
            Self::Reminder { product, starts_at, url } => (
                format!("{product} goes on sale soon"),
                format!(
                    "You asked {shop} for a reminder: {product} goes on sale at {starts_at}. {url}"
                ),
            ),
        }
    }

    fn in_chinese(&self, shop: &str) -> (String, String) {
        match self {
            Self::Code { code } => (
                format!("{shop} 验证码"),
                format!(
                    "您的 {shop} 验证码是 {code}，{CODE_MINUTES} 分钟内可用于验证账号或重置密码，请勿告知他人。如非本人操作，请忽略。"
                ),
            ),
            Self::Test => (
                format!("{shop} 测试邮件"),
                format!("收到这封邮件，说明 {shop} 已能向买家发送邮件。"),
            ),
            Self::Won { product, pay_by, url } => (
                format!("您已抢到 {product}"),
                match pay_by {
                    Some(time) => format!(
                        "您已在 {shop} 抢到 {product}。请在 {time} 前付款，逾期订单将失效： {url}"
                    ),
                    None => format!("您已在 {shop} 抢到 {product}。查看订单： {url}"),
                },
            ),
            Self::Shipped { product, tracking, url } => {
                let tracking = tracking.iter().map(|parcel| format!("（{parcel}）")).join("");
                (
                    format!("{product} 已发货"),
                    format!("您在 {shop} 购买的 {product} 已发货{tracking}。查看订单： {url}"),
                )
            }
            Self::Reminder { product, starts_at, url } => (
                format!("{product} 即将开抢"),
                format!("您在 {shop} 预约提醒的 {product} 将于 {starts_at} 开抢： {url}"),
            ),
        }
    }
}

const CODE_MINUTES: u64 = codes::LIFETIME.as_secs() / 60;

pub fn greeting(language: Language, nickname: Option<&str>) -> String {
    match (language, nickname.map(one_line)) {
        (English, Some(name)) => format!("Hello {name},"),
        (English, None) => "Hello,".to_owned(),
        (Chinese, Some(name)) => format!("{name}，您好："),
        (Chinese, None) => "您好：".to_owned(),
    }
}

fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_control() || letter.is_whitespace());
    words.filter(|word| !word.is_empty()).join(" ")
}
