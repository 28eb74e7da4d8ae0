use std::path::PathBuf;

use url::Url;

use crate::web::parse_http_url;

#[derive(Clone, clap::Args)]
#[group(id = "wechat")]
pub struct Settings {
    /// Your merchant id (mchid), which switches WeChat Pay on
    #[arg(long, env = "FLASHSALE_WECHAT_MERCHANT_ID", value_name = "ID")]
    #[arg(requires_all = ["wechat_app_id", "wechat_private_key", "wechat_cert", "wechat_api_v3_key", "wechat_public_key"])]
    pub wechat_merchant_id: Option<String>,
    /// The id of the official account or app that is bound to it
    #[arg(
        long,
        env = "FLASHSALE_WECHAT_APP_ID",
        value_name = "ID",
        requires = "wechat_merchant_id"
    )]
    pub wechat_app_id: Option<String>,
    /// The official account's secret, without which nobody can pay inside WeChat
    #[arg(
        long,
        env = "FLASHSALE_WECHAT_APP_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    pub wechat_app_secret: Option<String>,
    /// The file with your private key, apiclient_key.pem
    #[arg(long, env = "FLASHSALE_WECHAT_PRIVATE_KEY", value_name = "FILE")]
    pub wechat_private_key: Option<PathBuf>,
    /// The file with your certificate, apiclient_cert.pem
    #[arg(long, env = "FLASHSALE_WECHAT_CERT", value_name = "FILE")]
    pub wechat_cert: Option<PathBuf>,
    /// Your APIv3 key, of 32 characters, which decrypts notices
    #[arg(long, env = "FLASHSALE_WECHAT_API_V3_KEY", value_name = "KEY", hide_env_values = true)]
    pub wechat_api_v3_key: Option<String>,
    /// The file with WeChat Pay's public key, its platform certificates, or both
    #[arg(long, env = "FLASHSALE_WECHAT_PUBLIC_KEY", value_name = "FILE")]
    pub wechat_public_key: Option<PathBuf>,
    /// The id of that public key, which starts with PUB_KEY_ID_
    #[arg(long, env = "FLASHSALE_WECHAT_PUBLIC_KEY_ID", value_name = "ID")]
    pub wechat_public_key_id: Option<String>,
    /// Where WeChat Pay's API is
    #[arg(long, env = "FLASHSALE_WECHAT_PAY_URL", value_name = "URL", value_parser = parse_http_url)]
    #[arg(default_value = "https://api.mch.weixin.qq.com")]
    pub wechat_pay_url: Url,
    /// Where WeChat says who a code belongs to
    #[arg(long, env = "FLASHSALE_WECHAT_API_URL", value_name = "URL", value_parser = parse_http_url)]
    #[arg(default_value = "https://api.weixin.qq.com")]
    pub wechat_api_url: Url,
    /// Where WeChat gives a buyer that code
    #[arg(long, env = "FLASHSALE_WECHAT_OPEN_URL", value_name = "URL", value_parser = parse_http_url)]
    #[arg(default_value = "https://open.weixin.qq.com")]
    pub wechat_open_url: Url,
}

impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Settings")
            .field("wechat_merchant_id", &self.wechat_merchant_id)
            .finish_non_exhaustive()
    }
}
