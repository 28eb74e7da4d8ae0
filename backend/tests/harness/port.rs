use std::fmt;
use std::net::{Ipv4Addr, UdpSocket};

/// A loopback address for a server that must be told its port, or come back on the same one.
///
/// The port is below those given to outgoing connections, and holding its UDP twin keeps other
/// tests off it.
pub struct Port {
    pub number: u16,
    _reservation: UdpSocket,
}

impl Port {
    pub fn reserve() -> Self {
        let reserve = |number| {
            let _reservation = UdpSocket::bind((Ipv4Addr::LOCALHOST, number)).ok()?;
            let probe = tokio::net::TcpSocket::new_v4().ok()?;
            probe.bind((Ipv4Addr::LOCALHOST, number).into()).ok()?;
            Some(Self { number, _reservation })
        };
        (0..1000).find_map(|_| reserve(fastrand::u16(27_000..32_000))).unwrap()
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "127.0.0.1:{}", self.number)
    }
}
