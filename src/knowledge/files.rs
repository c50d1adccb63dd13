//! The firm's files, kept as plain files in the `knowledge` folder of a home.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::finding::Stop;
use crate::store::{self, Home, table};

/// The version of the folder's layout, and the file that holds it.
const FORMAT: (&str, &str) = ("1", "format");
/// The largest file, in bytes.
pub(super) const MOST_BYTES: usize = 64 << 20;

/// What a firm's file holds, which its ending decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Holds {
    /// A table of steel sections: CSV or XLSX.
    Sections,
    /// Office defaults: JSON.
    Defaults,
    /// Notes: Markdown, text or PDF.
    Notes,
}

impl Holds {
    pub(super) fn of(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_lowercase().as_str() {
            "csv" | "tsv" => Some(Self::Sections),
            "json" => Some(Self::Defaults),
            "md" | "markdown" | "txt" | "pdf" => Some(Self::Notes),
            _ => table::is_workbook(name).then_some(Self::Sections),
        }
    }
}

/// One of the firm's files.
#[derive(Clone, Debug)]
pub(super) struct FirmFile {
    /// The name that it was added under, and is cited by.
    pub name: String,
    pub holds: Holds,
    /// Whether it is in the read-only shared folder.
    pub shared: bool,
    /// Where it is kept.
    pub path: PathBuf,
}

impl FirmFile {
    /// The place in `home` of the file called `name`. Of a PDF, the text is kept.
    pub fn new(home: &Home, name: &str, holds: Holds) -> Self {
        let kept = if is_pdf(name) { format!("{name}.txt") } else { name.to_owned() };
        Self { name: name.to_owned(), holds, shared: false, path: home.knowledge().join(kept) }
    }

    pub fn read(&self) -> Result<Vec<u8>, Stop> {
        store::read_input(&self.path, MOST_BYTES).map_err(|stop| Stop::Failed(stop.to_string()))
    }

    /// Whether it is called `name`, on a file system that ignores case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// Reports a fault in a file that was changed after it was added.
    pub fn faulty(&self, fault: Stop) -> Stop {
        Stop::Failed(format!("{fault} Correct {}, or remove it from the knowledge.", self.path.display()))
    }
}

pub(super) fn is_pdf(name: &str) -> bool {
    name.to_lowercase().ends_with(".pdf")
}

/// Every file, the user's own before the shared ones, which they win over.
pub(super) fn list(home: &Home) -> Result<Vec<FirmFile>, Stop> {
    let mut files = in_folder(&home.knowledge(), false)?;
    if let Some(shared) = home.shared() {
        let mut shared = in_folder(&Home::at(shared).knowledge(), true)?;
        shared.retain(|file| !files.iter().any(|own| own.is_called(&file.name)));
        files.extend(shared);
    }
    Ok(files)
}

fn in_folder(folder: &Path, shared: bool) -> Result<Vec<FirmFile>, Stop> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    let entries = match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(Vec::new()),
        entries => entries.map_err(|error| store::failure("list", folder, &error))?,
    };
    if let Some(format) = fs::read_to_string(folder.join(FORMAT.1)).ok().filter(|format| format.trim() != FORMAT.0) {
        return Err(Stop::Failed(format!(
            "The knowledge in {} has format {:?}, and this release reads format {}. Upgrade Corbel.",
            folder.display(),
            format.trim(),
            FORMAT.0
        )));
    }
    let file = |entry: fs::DirEntry| {
        // Unfinished files begin with a dot, and Excel's lock files with a tilde.
        let kept = entry.file_name().into_string().ok().filter(|name| !name.starts_with(['.', '~']))?;
        let name = kept.strip_suffix(".txt").filter(|name| is_pdf(name)).unwrap_or(&kept);
        Some(FirmFile { holds: Holds::of(name)?, name: name.to_owned(), shared, path: entry.path() })
    };
    let mut files: Vec<_> = entries.into_iter().filter_map(file).collect();
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Marks the folder with its format, and clears away what an interrupted `add` left. The caller holds the lock.
pub(super) fn prepare(home: &Home) -> Result<(), Stop> {
    store::sweep_partials(&home.knowledge());
    store::write_whole(&home.knowledge().join(FORMAT.1), format!("{}\n", FORMAT.0).as_bytes())
}
