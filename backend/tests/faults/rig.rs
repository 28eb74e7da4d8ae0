//! A shop on servers of its own, with two nodes that reach each of them through a [`Link`].

use std::sync::Arc;

use flashsale::infra::stack::{Service, Stack};
use tempfile::TempDir;

use super::link::{Link, Traps};
use crate::harness::{Caller, Node, Port, Shop};

pub const SERVICES: [Service; 3] = [Service::Postgres, Service::Redis, Service::Nats];
const BUYERS: usize = 300;

pub struct Rig {
    pub shop: Shop,
    pub buyers: Arc<[Caller]>,
    /// By node, and then by service.
    pub links: [Vec<Link>; 2],
    pub traps: [Traps; 3],
    pub stack: Stack,
    ports: [Port; 2],
    _dir: TempDir,
}

impl Rig {
    pub async fn start() -> Self {
        let dir = TempDir::new().unwrap();
        let stack = Stack::start(dir.path()).await.unwrap();
        let (urls, traps) = (stack.urls(), <[Traps; 3]>::default());
        let mut links = [Vec::new(), Vec::new()];
        for (node, links) in links.iter_mut().enumerate() {
            for (url, traps) in [&urls.database, &urls.redis, &urls.nats].into_iter().zip(&traps) {
                links.push(Link::to(url, node, traps).await);
            }
        }
        let shop = Shop::build().on(urls).nodes(&[]).start().await;
        let ports = [Port::reserve(), Port::reserve()];
        let mut rig = Self { shop, buyers: [].into(), links, traps, stack, ports, _dir: dir };
        rig.shop.nodes = vec![rig.start_node(0).await, rig.start_node(1).await];
        rig.shop.visitor = rig.shop.visitor.at(&rig.shop.nodes[0]);
        rig.shop.admin = rig.shop.admin.at(&rig.shop.nodes[0]);
        rig.buyers = rig.shop.buyers(BUYERS).await.into();
        rig
    }

    /// A node always comes back at the same address.
    pub async fn start_node(&self, node: usize) -> Node {
        let mut command = self.shop.command();
        command.args(["serve", "--listen", &self.ports[node].to_string()]);
        for (flag, link) in
            ["--database-url", "--redis-url", "--nats-url"].iter().zip(&self.links[node])
        {
            command.args([*flag, &link.url]);
        }
        Node::start(command).await
    }

    pub fn origins(&self) -> Vec<String> {
        self.shop.nodes.iter().map(|node| node.origin.clone()).collect()
    }
}
