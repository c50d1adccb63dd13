//! Arguments, progress and printing. No engineering.

mod args;
mod ask;
mod doctor;
pub mod input;
mod knowledge;
mod model;
mod print;
mod progress;
mod schedule;
mod serve;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::finding::Stop;
use crate::job::{self, Order};
use crate::knowledge::Knowledge;
use crate::store::Home;
use args::{Cli, Command, Output};
use print::Printer;

/// Runs the `corbel` program with the process's arguments.
pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    ExitCode::from(match Cli::try_parse_from(&arguments) {
        Ok(Cli { command, json }) => {
            let printer = Printer { json };
            run(command, printer).unwrap_or_else(|stop| printer.answer(&stop.into(), false))
        }
        Err(error) => usage(&error, &arguments),
    })
}

/// Prints help, the version or a usage error, which under `--json` is an answer like any other.
fn usage(error: &clap::Error, arguments: &[OsString]) -> u8 {
    let json = arguments.iter().take_while(|argument| *argument != "--").any(|argument| argument == "--json");
    if json && !matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) {
        let message = error.to_string().trim_start_matches("error: ").split_whitespace().collect::<Vec<_>>().join(" ");
        return Printer { json }.answer(&Stop::Invalid(message).into(), false);
    }
    // Help that cannot be printed has nowhere to be reported either.
    let _ = error.print();
    if error.use_stderr() { 2 } else { 0 }
}

/// Runs one command and returns its exit code.
fn run(command: Command, printer: Printer) -> Result<u8, Stop> {
    match command {
        Command::Ask { request, models, output } => ask::ask(&request, &models, &output, printer),
        Command::Chat { from, models, output } => ask::chat(from, &models, &output, printer),
        Command::Build { spec, output } => {
            let spec = input::spec(&spec)?;
            Ok(make(Order::from(spec), &output, &Knowledge::open(&Home::locate()?), printer))
        }
        Command::Schedule { file, models, output } => schedule::run(&file, &models, &output, printer),
        Command::Search { query, limit } => knowledge::search(&query.join(" "), limit.into(), printer),
        Command::Knowledge(command) => knowledge::run(command, printer),
        Command::Model(command) => model::run(command, printer),
        Command::Serve { port, no_browser, models } => serve::page(port.unwrap_or(0), !no_browser, &models, printer),
        Command::Mcp { out } => Ok(serve::mcp(out)),
        Command::Doctor => doctor::run(printer),
        Command::Schema => Ok(Printer { json: true }.result(&crate::spec::schema(), "", 0)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "corbel", &mut script);
            Ok(print::verbatim(String::from_utf8_lossy(&script).trim_end(), 0))
        }
    }
}

/// Checks `order`, writes its files, prints the answer and returns the exit code: the end of every command that
/// has a spec.
fn make(order: Order, output: &Output, knowledge: &Knowledge, printer: Printer) -> u8 {
    let answer = job::run(order, &output.options(), knowledge, &mut print::tracer(output.trace));
    printer.answer(&answer, output.strict)
}
