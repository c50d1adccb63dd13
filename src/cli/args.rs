//! The command line's grammar and help.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::job::{Format, Options};
use crate::store::Destination;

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
    /// Read a request in plain words, check it and write the files
    #[command(after_help = "Examples:\n  corbel ask \"300x600 beam, 3H20 bottom, 2H16 top, H10 links at 200\"\n  \
        corbel ask --from B12.spec.json \"50 deeper, links at 150\"\n  corbel ask --file frame.txt --dry-run")]
    Ask {
        #[command(flatten)]
        request: super::input::Request,
        #[command(flatten)]
        models: super::ask::Models,
        #[command(flatten)]
        output: Output,
    },
    /// Hold a conversation: answer questions, and change the last spec in words
    #[command(after_help = "Examples:\n  corbel chat\n  corbel chat --from tower.spec.json")]
    Chat {
        /// Start from this spec
        #[arg(long, value_name = "SPEC.json")]
        from: Option<PathBuf>,
        #[command(flatten)]
        models: super::ask::Models,
        #[command(flatten)]
        output: Output,
    },
    /// Make the files from a spec, with no language model
    #[command(after_help = "Examples:\n  corbel build B12.spec.json\n  \
        corbel build tower.json --out model --format s2k,results --strict")]
    Build {
        /// The spec, as JSON; - reads standard input
        #[arg(value_name = "SPEC.json")]
        spec: PathBuf,
        #[command(flatten)]
        output: Output,
    },
    /// Draw every member of a CSV or XLSX schedule, or of a list of requests
    #[command(after_help = "Examples:\n  corbel schedule beams.xlsx\n  corbel schedule columns.csv --dry-run\n  \
        corbel schedule requests.txt --format dxf,pdf")]
    Schedule {
        /// A table with one member a row, or a .txt or .md file with one request a line
        file: PathBuf,
        #[command(flatten)]
        models: super::ask::Models,
        #[command(flatten)]
        output: Output,
    },
    /// Work on a page in your browser, served to this computer only
    #[command(after_help = "Examples:\n  corbel serve\n  corbel serve --port 8750 --no-browser")]
    Serve {
        /// Listen on this port of 127.0.0.1, in place of any free one
        #[arg(long)]
        port: Option<u16>,
        /// Only print the address
        #[arg(long)]
        no_browser: bool,
        #[command(flatten)]
        models: super::ask::Models,
    },
    /// Give another local agent Corbel's tools, over the Model Context Protocol on standard input and output
    #[command(
        after_help = "Example, as the command in an MCP client's settings:\n  corbel mcp --out C:\\Jobs\\corbel-out"
    )]
    Mcp {
        /// Each build gets a new numbered folder in this one
        #[arg(long, value_name = "DIR", default_value = "corbel-out")]
        out: PathBuf,
    },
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
    /// Get the language models, and carry them to a machine with no network
    #[command(
        subcommand,
        after_help = "Examples:\n  corbel model pull\n  corbel model export models.tar\n  \
        corbel model import models.tar"
    )]
    Model(super::model::Command),
    /// Check this installation: processor, memory, models and index
    #[command(after_help = "Example:\n  corbel doctor")]
    Doctor,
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

/// What is written, and where.
#[derive(Clone, Debug, Args)]
pub struct Output {
    /// Write into this folder, in place of a new numbered one under corbel-out
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The formats to write, in place of the default ones
    ///
    /// A section: dxf, svg and spec by default; also pdf, png, json, scr and pyautocad.
    /// A frame: s2k, results, html and spec by default; also csv, json, opensees and e2k.
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    pub format: Vec<Format>,
    /// Replace files of the same names in the --out folder
    #[arg(long)]
    pub force: bool,
    /// Exit with code 6 if a check fails
    #[arg(long)]
    pub strict: bool,
    /// Read and check, but neither solve nor write
    #[arg(long)]
    pub dry_run: bool,
    /// Show each retrieval, tool call and observation on standard error
    #[arg(long)]
    pub trace: bool,
}

impl Output {
    pub fn options(&self) -> Options {
        let folder = self.out.clone().map(|path| Destination::Folder { path, force: self.force });
        Options {
            formats: self.format.clone(),
            destination: folder.unwrap_or_default(),
            dry_run: self.dry_run,
            progress: Some(super::progress::analysis),
        }
    }
}
