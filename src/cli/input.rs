//! Specs and requests, from arguments, files and standard input.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::agent::{MOST_REQUEST_BYTES, admit};
use crate::finding::Stop;
use crate::spec::{MOST_SPEC_BYTES, SpecFile};
use crate::store;

/// Where `ask` gets its request.
#[derive(Debug, clap::Args)]
pub struct Request {
    /// The request, in quotation marks; - reads standard input
    #[arg(value_name = "TEXT", required_unless_present = "file", conflicts_with = "file")]
    text: Option<String>,
    /// Read the request from a file
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// Apply the request as a change to this spec
    #[arg(long, value_name = "SPEC.json")]
    from: Option<PathBuf>,
}

impl Request {
    /// The request's text, and the spec that it changes. Empty or oversize text is refused before a model is loaded.
    pub fn read(&self) -> Result<(String, Option<SpecFile>), Stop> {
        let request = match (&self.file, self.text.as_deref().unwrap_or_default()) {
            (Some(file), _) => text(file, MOST_REQUEST_BYTES)?,
            (None, "-") => text("-".as_ref(), MOST_REQUEST_BYTES)?,
            (None, request) => request.to_owned(),
        };
        admit(&request)?;
        Ok((request, self.from.as_deref().map(spec).transpose()?))
    }
}

fn too_long(what: &str, limit: usize) -> Stop {
    Stop::Invalid(format!("{what} is longer than the limit of {} KB. Shorten it to one member or frame.", limit / 1024))
}

/// The text of the file at `path`, or of standard input for `-`, of which at most `limit` bytes are read.
pub fn text(path: &Path, limit: usize) -> Result<String, Stop> {
    if path != "-" {
        return store::decode(&store::read_input(path, limit)?, &path.display().to_string());
    }
    let mut bytes = Vec::new();
    let read = io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Stop::Failed(format!("Cannot read standard input: {error}.")))?;
    if bytes.len() > limit {
        return Err(too_long("Standard input", limit));
    }
    store::decode(&bytes, "Standard input")
}

/// The spec in the file at `path`.
pub fn spec(path: &Path) -> Result<SpecFile, Stop> {
    text(path, MOST_SPEC_BYTES)?.parse()
}
