//! `corbel schedule`.

use std::cell::LazyCell;
use std::path::Path;

use super::args::Output;
use super::ask::Models;
use super::print::{Printer, tracer};
use crate::finding::Stop;
use crate::knowledge::Knowledge;
use crate::schedule;
use crate::store::table::MOST_TABLE_BYTES;
use crate::store::{self, Home};

pub fn run(file: &Path, models: &Models, output: &Output, printer: Printer) -> Result<u8, Stop> {
    let bytes = store::read_input(file, MOST_TABLE_BYTES)?;
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let home = Home::locate()?;
    let (knowledge, agent) = (Knowledge::open(&home), LazyCell::new(|| models.open(&home)));
    let mut read =
        |text: &str| Ok(agent.as_ref().map_err(Stop::clone)?.read(text, None, &knowledge, &mut tracer(output.trace)));
    let report = schedule::run(&name, &bytes, &output.options(), &knowledge, &mut read)?;
    Ok(printer.result(&report, &report.to_string(), report.exit_code(output.strict)))
}
