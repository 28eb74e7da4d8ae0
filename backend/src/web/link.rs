//! URLs that a page will put in a link or a picture.

use url::Url;

use super::{FieldCode, Problem, Result, parse_http_url};

/// Accepts an http(s) URL or a path on this site, and nothing that could run script.
pub fn check_link(pointer: &str, text: &str) -> Result<String> {
    let link = if text.starts_with('/') {
        stays_on_site(text).map(|()| text.to_owned())
    } else {
        parse_http_url(text).ok().map(String::from)
    };
    link.ok_or_else(|| {
        Problem::invalid(
            pointer,
            FieldCode::InvalidUrl,
            "must start with https://, http:// or, for this site, a single /",
        )
    })
}

/// The pages load no picture over plain http, so accepting one would only leave a gap.
pub fn check_picture_link(pointer: &str, text: &str) -> Result<String> {
    let link = check_link(pointer, text).ok().filter(|link| !link.starts_with("http:"));
    link.ok_or_else(|| {
        Problem::invalid(
            pointer,
            FieldCode::InvalidPictureUrl,
            "must start with https:// or, for this site, a single /",
        )
    })
}

/// A browser reads `//host`, `/\host` and the same with a tab inside as another site.
fn stays_on_site(path: &str) -> Option<()> {
    let stays = |site| {
        let site = Url::parse(site).ok()?;
        (site.join(path).ok()?.origin() == site.origin()).then_some(())
    };
    stays("https://a.invalid").and(stays("https://b.invalid"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_addresses_and_own_paths_are_links() {
        for (typed, kept) in [
            ("/sales/1?from=home", "/sales/1?from=home"),
            ("HTTPS://Shop.Example/a b", "https://shop.example/a%20b"),
        ] {
            assert_eq!(check_link("/url", typed).unwrap(), kept);
        }
        assert!(check_picture_link("/url", "HTTP://shop.example/a.png").is_err());
        assert!(check_picture_link("/url", "https://shop.example/a.png").is_ok());
        let others = ["//a.invalid", "/\\shop.example", "/\t/shop.example", "shop.example", ""];
        for text in ["javascript:alert(1)", "data:text/html,x"].iter().chain(&others) {
            assert!(check_link("/url", text).is_err(), "{text}");
        }
    }
}
