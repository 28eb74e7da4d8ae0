//! A server's loopback port and password.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream, UdpSocket};
use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpSocket;

use super::folder::ServerDir;

pub const USER: &str = "flashsale";
pub const PASSWORD_FILE: &str = "password";
const PORT_FILE: &str = "port";
/// Below the ports that systems give to outgoing connections, one of which could otherwise take a
/// server's port while it restarts.
const PORTS: Range<u16> = 20_000..27_000;
const MAX_PORT_TRIES: usize = 100;
const REPLY_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Address {
    pub socket: SocketAddr,
    pub password: String,
    /// The same port number in UDP. Holding it keeps other stacks off the port while the server is down.
    _reservation: UdpSocket,
}

impl Address {
    /// Keeps the last run's password, and its port too if that is still free.
    pub fn reserve(home: &ServerDir) -> Result<Address> {
        let password = match home.read(PASSWORD_FILE)? {
            Some(password) => password,
            None => {
                let password = hex::encode(rand::random::<[u8; 24]>());
                home.write(PASSWORD_FILE, &password)?;
                password
            }
        };
        let last_port = home.read(PORT_FILE)?.and_then(|port| port.parse().ok());
        let reservation = last_port
            .into_iter()
            .chain(std::iter::repeat_with(|| rand::random_range(PORTS)).take(MAX_PORT_TRIES))
            .find_map(|port| reserve_port(port).ok())
            .with_context(|| format!("found no free port on 127.0.0.1 in {PORTS:?}"))?;
        let socket = reservation.local_addr()?;
        home.write(PORT_FILE, &socket.port().to_string())?;
        Ok(Address { socket, password, _reservation: reservation })
    }

    /// Whether the server's answer to `request` begins with `reply`.
    pub fn answers(&self, request: &str, reply: &str) -> bool {
        let ask = || {
            let mut stream = TcpStream::connect_timeout(&self.socket, REPLY_TIMEOUT)?;
            stream.set_read_timeout(Some(REPLY_TIMEOUT))?;
            stream.write_all(request.as_bytes())?;
            let mut answer = vec![0; reply.len()];
            stream.read_exact(&mut answer)?;
            io::Result::Ok(answer)
        };
        ask().is_ok_and(|answer| answer == reply.as_bytes())
    }
}

fn reserve_port(port: u16) -> io::Result<UdpSocket> {
    let socket = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let reservation = UdpSocket::bind(socket)?;
    // The probe never listens, so a copy of it in a child being forked cannot block the server.
    let probe = TcpSocket::new_v4()?;
    probe.set_reuseaddr(true)?;
    probe.bind(socket)?;
    Ok(reservation)
}
