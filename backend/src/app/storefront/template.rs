//! The embedded page, with its style sheet inside it and places for what is said of the shop. A
//! visitor then fetches one more file, the script, on the connection that brought the page.

use anyhow::Context;
use poem::http::HeaderValue;
use serde_json::Value;

use crate::types::markup::escape;
use crate::web::assets::{self, Assets};

/// These are in the embedded page, and are replaced.
const TITLE: &str = "<title>flashsale</title>";
const ICON: &str = r#"<link rel="icon" href=""#;
const STYLE_SHEET: &str = "shop.css";

/// The page, cut at its title and around its icon's URL.
pub struct Template {
    before_title: String,
    before_icon: String,
    icon: String,
    after_icon: String,
    /// The content security policy, which names the style sheet by its hash.
    pub policy: HeaderValue,
}

impl Template {
    pub fn new(assets: &Assets) -> anyhow::Result<Self> {
        let (url, style) = assets.text(STYLE_SHEET)?;
        let link = format!(r#"<link rel="stylesheet" href="{url}">"#);
        let cut = || {
            let (before_title, rest) = assets.storefront.split_once(TITLE)?;
            let (before_icon, rest) = rest.split_once(ICON)?;
            let (icon, rest) = rest.split_once('"')?;
            let (before_style, after_style) = rest.split_once(&link)?;
            let after_icon = format!("{before_style}<style>{style}</style>{after_style}");
            Some(([before_title, before_icon, icon].map(str::to_owned), after_icon))
        };
        let ([before_title, before_icon, icon], after_icon) =
            cut().context("index.html has no title, icon or style sheet")?;
        let policy = assets::policy_with_style(&style)?;
        Ok(Self { before_title, before_icon, icon, after_icon, policy })
    }

    /// `data` holds answers of the API that the page's script would otherwise ask for.
    pub fn fill(&self, head: &str, logo: Option<&str>, data: &Value) -> String {
        let Self { before_title, before_icon, icon, after_icon, .. } = self;
        let icon = logo.map_or_else(|| icon.clone(), escape);
        let data = data_block(r#"id="data" type="application/json""#, data);
        format!("{before_title}{head}{data}{before_icon}{ICON}{icon}\"{after_icon}")
    }
}

/// A script element that holds JSON. With every `<` escaped, nothing in the data can close it.
pub fn data_block(attributes: &str, data: &Value) -> String {
    format!("<script {attributes}>{}</script>", data.to_string().replace('<', r"\u003c"))
}
