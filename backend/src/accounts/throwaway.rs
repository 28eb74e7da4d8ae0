//! The mail domains that hand out inboxes to anyone for a few minutes.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::Login;

/// `scripts/make-throwaway-domains` rewrites the list.
static DOMAINS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("throwaway_domains.txt").lines().collect());

pub fn is_throwaway(login: &Login) -> bool {
    let domain = login.as_str().rsplit_once('@').map(|(_, domain)| domain);
    let mut parents = std::iter::successors(domain, |domain| Some(domain.split_once('.')?.1));
    parents.any(|domain| DOMAINS.contains(domain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn throwaway_domains_are_known_and_privacy_relays_are_not_among_them() {
        let at = |domain: &str| is_throwaway(&Login::from_stored(format!("mei@{domain}")));
        assert!(at("mailinator.com") && at("any.mailinator.com") && at("yopmail.com"));
        let relays = "duck.com mozmail.com privaterelay.appleid.com icloud.com simplelogin.com \
                      passmail.net addy.io";
        for domain in relays.split(' ').chain(["gmail.com", "qq.com", "163.com", "tom.com"]) {
            assert!(!at(domain), "{domain}");
        }
    }
}
