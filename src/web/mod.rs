//! The local web page: a server on loopback, with the page embedded.
//!
//! A request passes `guard`, reaches `routes`, and is carried out by `act` on a copy of its `session`. The copy
//! replaces the session only when the work has ended well, so a cancelled request changes nothing.

mod act;
mod guard;
mod page;
mod routes;
mod session;
mod shown;
mod task;
mod turn;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use crate::agent::Agent;
use crate::finding::Stop;
use crate::store::Home;
use guard::Guard;

/// A server that has its port and is ready to run.
pub struct Server {
    listener: TcpListener,
    guard: Arc<Guard>,
}

impl Server {
    /// Listens on `port` of 127.0.0.1; 0 takes any free one.
    pub fn bind(port: u16) -> Result<Self, Stop> {
        let failed = |error: io::Error| {
            Stop::Failed(format!("Cannot listen on port {port}: {error}. Choose another, or leave out --port."))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        let guard = Guard::new(listener.local_addr().map_err(failed)?.port())?;
        Ok(Self { listener, guard: guard.into() })
    }

    /// The page's address, which holds this run's token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    /// An address that leads to the page once. Other accounts can read a command line, so a browser gets this one.
    pub fn invitation(&self) -> Result<String, Stop> {
        self.guard.invite()
    }

    /// Serves the page until the process ends.
    pub fn run(self, agent: Agent, home: Home) -> Result<(), Stop> {
        let serve = async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(listener, routes::router(self.guard, agent, home)).await
        };
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let served = runtime.enable_all().build().and_then(|runtime| runtime.block_on(serve));
        served.map_err(|error| Stop::Failed(format!("The server stopped: {error}. Start it again.")))
    }
}
