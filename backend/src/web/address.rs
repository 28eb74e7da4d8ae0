//! Who is calling, as far as the network can tell.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use ipnet::IpNet;
use poem::http::HeaderMap;
use poem::{FromRequest, Request, RequestBody};

use super::{Problem, RequestContext};

/// An IPv4 address, or the /64 of an IPv6 one, since one subscriber holds all of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClientAddress(IpAddr);

impl ClientAddress {
    pub fn of(request: &Request) -> Result<Self, Problem> {
        let peer = request.remote_addr().as_socket_addr();
        let peer = peer.ok_or_else(|| Problem::internal("the request has no peer"))?;
        let proxies = &RequestContext::of(request)?.settings.trusted_proxies;
        Ok(Self::behind(proxies, peer.ip(), request.headers()))
    }

    pub fn ip(self) -> IpAddr {
        self.0
    }

    /// Walks `X-Forwarded-For` from the right for as long as a trusted proxy vouches for the next hop.
    fn behind(proxies: &[IpNet], peer: IpAddr, headers: &HeaderMap) -> Self {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','));
        let mut client = peer.to_canonical();
        while proxies.iter().any(|proxy| proxy.contains(&client)) {
            let Some(hop) = hops.next().and_then(parse_hop) else { break };
            client = hop.to_canonical();
        }
        match client {
            IpAddr::V4(_) => Self(client),
            IpAddr::V6(address) => Self(Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into()),
        }
    }
}

/// Some load balancers add the port.
fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip())).ok()
}

impl fmt::Display for ClientAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'a> FromRequest<'a> for ClientAddress {
    async fn from_request(request: &'a Request, _: &mut RequestBody) -> poem::Result<Self> {
        Ok(Self::of(request)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &str) -> String {
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            forwarded.parse().unwrap(),
        )]);
        ClientAddress::behind(&["10.0.0.0/8".parse().unwrap()], peer.parse().unwrap(), &headers)
            .to_string()
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        assert_eq!(client("192.0.2.1", "198.51.100.7"), "192.0.2.1");
        assert_eq!(client("10.0.0.1", "203.0.113.9, 198.51.100.7:4000, 10.0.0.2"), "198.51.100.7");
        assert_eq!(client("::ffff:10.0.0.1", "198.51.100.7"), "198.51.100.7");
        assert_eq!(client("10.0.0.1", "198.51.100.7, nonsense"), "10.0.0.1");
    }

    #[test]
    fn an_ipv6_subscriber_is_one_caller() {
        assert_eq!(client("2001:db8:1:2:aaaa::1", ""), "2001:db8:1:2::");
    }
}
