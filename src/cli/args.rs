//! The command line's grammar and help.

use clap::{Parser, Subcommand};

const OVERVIEW: &str = "\
Examples:
  corbel ask \"300x600 beam, 3H20 bottom, 2H16 top, H10 links at 200\"
  corbel build B12.spec.json --format dxf,pdf
  corbel search w14x90

Exit codes:
  0 done   1 failure   2 bad usage or spec   3 question   4 declined   5 impossible
  6 a check failed, with --strict

Environment:
  CORBEL_HOME     The folder for models, the index and your firm's knowledge
  CORBEL_SHARED   A read-only folder of the same layout, shared by a firm";

/// Plain words in; CAD sections and solved frames out. Everything runs on this computer.
#[derive(Debug, Parser)]
#[command(name = "corbel", version, after_help = OVERVIEW, max_term_width = 110)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object in place of text
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Look up sections, rules and your firm's notes
    #[command(after_help = "Examples:\n  corbel search w14x90\n  corbel search type 4 girder\n  \
        corbel search stirrup hook length")]
    Search {
        /// A section's name, or a few words
        #[arg(required = true)]
        query: Vec<String>,
        /// The most entries to show
        #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
        limit: u16,
    },
    /// Keep your firm's section tables, office defaults and notes
    #[command(
        subcommand,
        after_help = "Examples:\n  corbel knowledge add office.json sections.csv manual.pdf\n  \
        corbel knowledge list\n  corbel knowledge remove manual.pdf"
    )]
    Knowledge(super::knowledge::Command),
    /// Print the JSON Schema of a spec
    #[command(after_help = "Example:\n  corbel schema > spec.schema.json")]
    Schema,
    /// Print a shell's completion script
    #[command(after_help = "Examples:\n  corbel completions powershell >> $PROFILE\n  \
        corbel completions bash > ~/.local/share/bash-completion/completions/corbel")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}
