//! Adding, listing and removing the firm's files.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::files::{self, FirmFile, Holds};
use super::index::Index;
use super::{Knowledge, LOCK, notes, office, tables};
use crate::catalog::FirmSections;
use crate::finding::Stop;
use crate::rules::Defaults;
use crate::store;

/// One of the firm's files, as it is listed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Listed {
    /// The name that it is cited by.
    pub name: String,
    /// What it holds.
    pub holds: Holds,
    /// Whether it is in the read-only shared folder.
    pub shared: bool,
    /// How much it holds, or why it can no longer be read.
    pub summary: String,
}

impl fmt::Display for Listed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}{}", self.name, self.summary, if self.shared { " (shared)" } else { "" })
    }
}

impl Knowledge {
    /// Copies the files at `paths` into the knowledge, once all of them have been found sound.
    ///
    /// A different file of the same name is kept, and this one refused, unless `replace` is set.
    pub fn add(self, paths: &[PathBuf], replace: bool) -> Result<Vec<Listed>, Stop> {
        let mut new: Vec<(FirmFile, Vec<u8>)> = Vec::new();
        let mut added = Vec::new();
        for path in paths {
            let name =
                path.file_name().and_then(|name| store::safe_name(name.to_string_lossy().trim_start_matches('~')));
            let Some((holds, name)) = name.and_then(|name| Some((Holds::of(&name)?, name))) else {
                return Err(Stop::Invalid(format!(
                    "Cannot add {}. Section tables end in .csv or .xlsx, office defaults in .json, and notes in .md, \
                     .txt or .pdf; a name has at most 100 characters.",
                    path.display()
                )));
            };
            if new.iter().any(|(other, _)| other.is_called(&name)) {
                return Err(Stop::Invalid(format!("Two of these files are called {name}. Rename one.")));
            }
            let mut bytes = store::read_input(path, files::MOST_BYTES)?;
            if files::is_pdf(&name) {
                bytes = notes::pdf_text(&bytes)
                    .map_err(|fault| Stop::Invalid(format!("Cannot add {name}: {fault}.")))?
                    .into();
            }
            let file = FirmFile::new(&self.home, &name, holds);
            added.push(listed(&file, summary(&file, &bytes)?));
            new.push((file, bytes));
        }

        let _lock = self.home.lock(LOCK)?;
        let mut kept = Vec::new();
        for old in files::list(&self.home)?.into_iter().filter(|old| !old.shared) {
            match new.iter_mut().find(|(file, _)| old.is_called(&file.name)) {
                Some((_, bytes)) if !replace && old.read()? != *bytes => {
                    return Err(Stop::Failed(format!(
                        "A different {} was added before, so nothing was added. Rename this one, or add --force to \
                         replace it.",
                        old.name
                    )));
                }
                Some((file, _)) => *file = old,
                None if old.holds != Holds::Notes => kept.push((old.clone(), old.read()?)),
                None => {}
            }
        }
        agree(&kept.iter().chain(&new).collect::<Vec<_>>())?;
        files::prepare(&self.home)?;
        Index::discard(&self.home)?;
        new.iter().try_for_each(|(file, bytes)| store::write_whole(&file.path, bytes))?;
        Ok(added)
    }

    /// The firm's files.
    pub fn list(&self) -> Result<Vec<Listed>, Stop> {
        let described = |file: &FirmFile| file.read().and_then(|bytes| summary(file, &bytes));
        let files = files::list(&self.home)?;
        Ok(files
            .iter()
            .map(|file| listed(file, described(file).unwrap_or_else(|stop| format!("FAULTY. {stop}"))))
            .collect())
    }

    /// Removes the files called `names`, and the index that holds their words.
    pub fn remove(self, names: &[String]) -> Result<Vec<Listed>, Stop> {
        let _lock = self.home.lock(LOCK)?;
        let mut files = files::list(&self.home)?;
        for name in names {
            let fault = match files.iter().find(|file| file.is_called(name)) {
                None => "has not been added; `corbel knowledge list` shows the names",
                Some(file) if file.shared => "is in the shared folder; ask whoever keeps that to remove it",
                Some(_) => continue,
            };
            return Err(Stop::Invalid(format!("{name} {fault}. Nothing was removed.")));
        }
        files.retain(|file| names.iter().any(|name| file.is_called(name)));
        // The index goes first, so that an interruption never leaves the words of a file that is no longer listed.
        Index::discard(&self.home)?;
        files::prepare(&self.home)?;
        let remove = |file: &FirmFile| {
            std::fs::remove_file(&file.path).map_err(|error| store::failure("remove", &file.path, &error))?;
            Ok(listed(file, "gone from the knowledge and the index".into()))
        };
        files.iter().map(remove).collect()
    }
}

fn listed(file: &FirmFile, summary: String) -> Listed {
    Listed { name: file.name.clone(), holds: file.holds, shared: file.shared, summary }
}

/// What a file holds, or why it is refused.
fn summary(file: &FirmFile, bytes: &[u8]) -> Result<String, Stop> {
    let (count, what) = match file.holds {
        Holds::Sections => (tables::read(&file.name, bytes)?.len(), "section"),
        Holds::Defaults => (office::passages(&file.name, bytes)?.len(), "default"),
        Holds::Notes => (notes::passages(&file.name, &store::decode(bytes, &file.name)?).len(), "passage"),
    };
    match count {
        0 => Err(Stop::Invalid(format!("{} is empty. Add a file that holds something.", file.name))),
        1 => Ok(format!("1 {what}")),
        _ => Ok(format!("{count} {what}s")),
    }
}

/// Refuses files of which two give the same section or default, since either could then be used.
fn agree(files: &[&(FirmFile, Vec<u8>)]) -> Result<(), Stop> {
    let mut sections = FirmSections::default();
    for (file, bytes) in files.iter().filter(|(file, _)| file.holds == Holds::Sections) {
        for shape in tables::read(&file.name, bytes)? {
            sections.insert(shape).map_err(|other| twice(other.name, other.table.title(), &file.name))?;
        }
    }
    let mut keys = std::collections::HashMap::new();
    for (file, bytes) in files.iter().filter(|(file, _)| file.holds == Holds::Defaults) {
        for (key, _) in office::apply(&file.name, bytes, &mut Defaults::default())? {
            if let Some(other) = keys.insert(key.clone(), &file.name) {
                return Err(twice(&format!("The default `{key}`"), other, &file.name));
            }
        }
    }
    Ok(())
}

/// The office defaults among `files`.
pub(super) fn defaults(files: &[FirmFile]) -> Result<Defaults, Stop> {
    let mut defaults = Defaults::default();
    // The user's own files are listed first, and are applied last so that they win over the shared ones.
    for file in files.iter().rev().filter(|file| file.holds == Holds::Defaults) {
        office::apply(&file.name, &file.read()?, &mut defaults).map_err(|stop| file.faulty(stop))?;
    }
    Ok(defaults)
}

fn twice(what: &str, first: &str, second: &str) -> Stop {
    Stop::Invalid(format!("{what} is given in both {first} and {second}. Take it out of one of them."))
}

/// The sections of all the tables among `files`.
pub(super) fn sections(files: &[FirmFile]) -> Result<FirmSections, Stop> {
    let mut sections = FirmSections::default();
    for file in files.iter().filter(|file| file.holds == Holds::Sections) {
        for shape in tables::read(&file.name, &file.read()?).map_err(|stop| file.faulty(stop))? {
            // The user's own files come first, and win over the shared ones.
            let _ = sections.insert(shape);
        }
    }
    Ok(sections)
}
