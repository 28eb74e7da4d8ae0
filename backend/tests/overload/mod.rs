//! More requests than a node has room for, clients that dawdle, and requests that make no sense.

mod bad_input;
mod connections;
mod fuzzing;
mod shedding;
mod slow_clients;

use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::harness::{PATIENCE, Shop};

fn address(shop: &Shop) -> SocketAddr {
    shop.nodes[0].origin.trim_start_matches("http://").parse().unwrap()
}

async fn send(shop: &Shop, bytes: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(address(shop)).await.unwrap();
    stream.write_all(bytes).await.unwrap();
    stream
}

/// All that the node says before it closes the connection.
async fn last_words(mut stream: TcpStream) -> String {
    let mut answer = Vec::new();
    tokio::time::timeout(PATIENCE, stream.read_to_end(&mut answer)).await.unwrap().unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}
