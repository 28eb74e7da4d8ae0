//! Where a buyer may be sent after paying.

use url::Url;

use crate::web::{FieldCode, Problem, Result};

/// Resolves `asked` as a browser would against the shop's origin, and allows only that origin and
/// the `others` that the operator trusts, or one of the apps' `schemes`.
pub fn resolve(asked: &str, shop: &Url, others: &[String], schemes: &[String]) -> Result<Url> {
    let trusted = |url: &Url| {
        let known =
            url.origin() == shop.origin() || others.contains(&url.origin().ascii_serialization());
        known && matches!(url.scheme(), "http" | "https")
            || schemes.iter().any(|scheme| scheme == url.scheme())
    };
    shop.join(asked).ok().filter(trusted).ok_or_else(|| {
        Problem::invalid(
            "/return_url",
            FieldCode::InvalidUrl,
            "must be a path, or a URL at this shop or one of its CORS origins",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buyer_returns_only_to_a_trusted_origin() {
        let (shop, others) =
            ("https://shop.example".parse().unwrap(), ["https://app.example".to_owned()]);
        let resolved =
            |asked| resolve(asked, &shop, &others, &["fellrun".to_owned()]).ok().map(String::from);
        assert_eq!(resolved("/thanks?a=1").unwrap(), "https://shop.example/thanks?a=1");
        assert_eq!(resolved("HTTPS://App.Example:443/x").unwrap(), "https://app.example/x");
        assert_eq!(resolved("Fellrun://paid").unwrap(), "fellrun://paid");
        for asked in [
            "other://paid",
            "//other.example",
            "/\\other.example",
            "/\t/other.example",
            "https://shop.example@other.example",
            "https://shop.example.other.example",
            "http://shop.example",
            "blob:https://shop.example/1",
            "javascript:alert(1)",
        ] {
            assert_eq!(resolved(asked), None, "{asked}");
        }
    }
}
