//! `corbel serve` and `corbel mcp`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::json;

use super::ask::Models;
use super::print::{Printer, note};
use crate::finding::Stop;
use crate::store::Home;
use crate::web::Server;

/// Serves the page until the process is stopped. At a terminal it also opens a browser, if `browse`.
pub fn page(port: u16, browse: bool, models: &Models, printer: Printer) -> Result<u8, Stop> {
    let (home, server) = (Home::locate()?, Server::bind(port)?);
    let (agent, address) = (models.open(&home)?, server.address());
    let text = format!("Corbel is ready, for this computer only:\n{address}\nPress Ctrl+C to stop it.");
    printer.result(&json!({"status": "done", "address": address}), &text, 0);
    if browse && io::stdout().is_terminal() {
        open_browser(&server.invitation()?);
    }
    server.run(agent, home).map(|()| 0)
}

fn open_browser(address: &str) {
    let mut command = Command::new(match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    });
    match command.arg(address).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        Ok(mut child) => drop(std::thread::spawn(move || child.wait())),
        Err(_) => note("No browser could be started. Paste the address into one."),
    }
}

/// Serves the tools. Standard output is the protocol's, so a failure is told only on standard error.
pub fn mcp(out: PathBuf) -> u8 {
    match Home::locate().and_then(|home| crate::mcp::serve(home, out)) {
        Ok(()) => 0,
        Err(stop) => Printer { json: false }.answer(&stop.into(), false),
    }
}
