//! `corbel search` and `corbel knowledge`.

use std::path::PathBuf;

use clap::Subcommand;
use serde_json::json;

use super::print::Printer;
use crate::finding::Stop;
use crate::knowledge::{Knowledge, Listed, Passage};
use crate::store::Home;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Add section tables (CSV, XLSX), office defaults (JSON) or notes (Markdown, text, PDF)
    Add {
        /// The files, which are copied
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Replace files of the same names that were added before
        #[arg(long)]
        force: bool,
    },
    /// List the files that were added
    List,
    /// Remove files, and everything that the index holds of them
    Remove {
        /// The names, as `list` shows them
        #[arg(required = true, value_name = "NAME")]
        names: Vec<String>,
    },
}

pub fn run(command: Command, printer: Printer) -> Result<u8, Stop> {
    let home = Home::locate()?;
    let knowledge = Knowledge::open(&home);
    let lines = |verb: &str, files: &[Listed]| files.iter().map(|file| format!("{verb}{file}\n")).collect::<String>();
    let (listed, text) = match command {
        Command::Add { files, force } => {
            let added = knowledge.add(&files, force)?;
            (json!(added), lines("Added ", &added))
        }
        Command::List => match &knowledge.list()?[..] {
            [] => (json!([]), "No files have been added. Add one with `corbel knowledge add FILE`.".into()),
            files => (json!(files), format!("{}\nKept in {}", lines("", files), home.knowledge().display())),
        },
        Command::Remove { names } => {
            let removed = knowledge.remove(&names)?;
            (json!(removed), lines("Removed ", &removed))
        }
    };
    Ok(printer.result(&json!({"status": "done", "knowledge": listed}), &text, 0))
}

pub fn search(query: &str, limit: usize, printer: Printer) -> Result<u8, Stop> {
    let found = Knowledge::open(&Home::locate()?).search(query, limit)?;
    let listed = |passages: &[Passage]| passages.iter().map(|passage| format!("{passage}\n\n")).collect::<String>();
    let text = match (listed(&found.results), listed(&found.nearest)) {
        (results, nearest) if !nearest.is_empty() => {
            format!("No table has a section of that name. The nearest:\n\n{nearest}{results}")
        }
        (results, _) if results.is_empty() => "Nothing was found. Try fewer or other words.".into(),
        (results, _) => results,
    };
    Ok(printer.result(&json!({"status": "done", "results": found.results, "nearest": found.nearest}), &text, 0))
}
