use std::path::PathBuf;

use url::Url;

use crate::web::parse_http_url;

#[derive(Clone, Debug, clap::Args)]
#[group(id = "alipay")]
pub struct Settings {
    /// The id of your app at Alipay, which switches Alipay on
    #[arg(long, env = "FLASHSALE_ALIPAY_APP_ID", value_name = "ID")]
    #[arg(requires_all = ["alipay_private_key", "alipay_public_key"])]
    pub alipay_app_id: Option<String>,
    /// The file with your app's private key
    #[arg(
        long,
        env = "FLASHSALE_ALIPAY_PRIVATE_KEY",
        value_name = "FILE",
        requires = "alipay_app_id"
    )]
    pub alipay_private_key: Option<PathBuf>,
    /// The file with Alipay's public key or, in certificate mode, Alipay's certificate
    #[arg(
        long,
        env = "FLASHSALE_ALIPAY_PUBLIC_KEY",
        value_name = "FILE",
        requires = "alipay_app_id"
    )]
    pub alipay_public_key: Option<PathBuf>,
    /// In certificate mode, the file with your app's certificate
    #[arg(
        long,
        env = "FLASHSALE_ALIPAY_APP_CERT",
        value_name = "FILE",
        requires = "alipay_root_cert"
    )]
    pub alipay_app_cert: Option<PathBuf>,
    /// In certificate mode, the file with Alipay's root certificates
    #[arg(
        long,
        env = "FLASHSALE_ALIPAY_ROOT_CERT",
        value_name = "FILE",
        requires = "alipay_app_cert"
    )]
    pub alipay_root_cert: Option<PathBuf>,
    /// Where Alipay's gateway is
    #[arg(long, env = "FLASHSALE_ALIPAY_GATEWAY_URL", value_name = "URL", value_parser = parse_http_url)]
    #[arg(default_value = "https://openapi.alipay.com/gateway.do")]
    pub alipay_gateway_url: Url,
}
