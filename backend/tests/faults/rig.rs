//! A shop on servers of its own, with two nodes that reach each of them through a [`Link`].

use std::sync::Arc;

use flashsale::infra::stack::{Service, Stack};
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::link::{Link, Traps};
use super::spares::Spare;
use crate::harness::{Caller, Node, Port, Shop};

pub const SERVICES: [Service; 3] = [Service::Postgres, Service::Redis, Service::Nats];
const BUYERS: usize = 300;

pub struct Rig {
    pub shop: Shop,
    pub buyers: Arc<[Caller]>,
    /// By node, and then by service.
    pub links: [Vec<Link>; 2],
    pub traps: [Traps; 3],
    /// Started when a fault first needs them.
    pub standby: OnceCell<Spare>,
    pub spare_redis: OnceCell<Spare>,
    pub stack: Stack,
    ports: [Port; 2],
    metrics_ports: [Port; 2],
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
        let [ports, metrics_ports] = [(); 2].map(|()| [Port::reserve(), Port::reserve()]);
        let mut rig = Self {
            shop,
            buyers: [].into(),
            links,
            traps,
            standby: OnceCell::new(),
            spare_redis: OnceCell::new(),
            stack,
            ports,
            metrics_ports,
            _dir: dir,
        };
        rig.shop.nodes = vec![rig.start_node(0).await, rig.start_node(1).await];
        rig.shop.visitor = rig.shop.visitor.at(&rig.shop.nodes[0]);
        rig.shop.admin = rig.shop.admin.at(&rig.shop.nodes[0]);
        rig.buyers = rig.shop.buyers(BUYERS).await.into();
        rig
    }

    /// A node always comes back at the same address.
    pub async fn start_node(&self, node: usize) -> Node {
        self.start_node_with(node, &[]).await
    }

    pub async fn start_node_with(&self, node: usize, env: &[(&str, &str)]) -> Node {
        let mut command = self.shop.command();
        command.envs(env.iter().copied());
        command.args(["serve", "--listen", &self.ports[node].to_string()]);
        command.args(["--metrics-listen", &self.metrics_ports[node].to_string()]);
        for (flag, link) in
            ["--database-url", "--redis-url", "--nats-url"].iter().zip(&self.links[node])
        {
            command.args([*flag, &link.url]);
        }
        Node::start(command).await
    }

    /// Moves a service's address, for both nodes, to another port or back.
    pub fn redirect(&self, service: Service, port: Option<u16>) {
        self.links.iter().for_each(|links| links[service as usize].redirect(port));
    }

    /// From the private address, which needs no token and so no database.
    pub async fn metrics(&self, node: usize) -> String {
        let request =
            self.shop.visitor.http.get(format!("http://{}/metrics", self.metrics_ports[node]));
        self.shop.visitor.send(request).await.text
    }

    pub fn origins(&self) -> Vec<String> {
        self.shop.nodes.iter().map(|node| node.origin.clone()).collect()
    }
}
