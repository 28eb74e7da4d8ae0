//! Keeping a call to the public internet. A name is looked up for every connection, and the client
//! connects to the very addresses that were checked, so a name that changes its answer gains nothing.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use reqwest::ClientBuilder;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// What IANA's registries of special addresses do not call globally reachable, and the IPv6 blocks
/// that wrap an IPv4 address. The last three are all that lies outside `2000::/3`.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let blocks = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
        192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
        2001::/23 2001:db8::/32 2002::/16 3fff::/20 ::/3 4000::/2 8000::/1";
    blocks.split_whitespace().flat_map(str::parse).collect()
});

#[derive(Debug, thiserror::Error)]
#[error("leads to a private address")]
pub struct PrivateAddress;

fn is_public(address: IpAddr) -> bool {
    !NOT_PUBLIC.iter().any(|block| block.contains(&address.to_canonical()))
}

/// Refuses a URL that is private by its host alone. A client looks up no host that is an address.
pub fn check(url: &Url) -> Result<(), PrivateAddress> {
    let is_fine = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() != Some("localhost")
        }
        None => false,
    };
    if is_fine { Ok(()) } else { Err(PrivateAddress) }
}

/// A proxy would look names up by itself, so none is used.
pub fn only(client: ClientBuilder) -> ClientBuilder {
    client.no_proxy().dns_resolver(PublicNames)
}

struct PublicNames;

impl Resolve for PublicNames {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !found.iter().all(|address| is_public(address.ip())) {
                return Err(PrivateAddress.into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_address_is_known_in_every_spelling() {
        let passes = |host: &str| check(&format!("http://{host}/").parse().unwrap()).is_ok();
        for host in "127.1 2130706433 0x7f.0.0.1 0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.0.1 100.64.0.1 LOCALHOST. a.localhost
            [::1] [::] [::ffff:10.0.0.1] [64:ff9b::a00:1] [2002:a00:1::] [fd00::1] [fe80::1]".split_whitespace() {
            assert!(!passes(host), "{host}");
        }
        assert!(["erp.example", "172.32.0.1", "[2a00::1]"].into_iter().all(passes));
    }

    #[tokio::test]
    async fn a_name_that_leads_to_one_gives_no_address() {
        let refusal = PublicNames.resolve("localhost".parse().unwrap()).await.err().unwrap();
        assert!(refusal.is::<PrivateAddress>());
    }
}
