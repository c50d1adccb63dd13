//! A run's files, written together or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

use super::{PARTIAL, failure, make_folder};
use crate::finding::Stop;

/// A finished file that is not yet on disk.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// Its name, made with [`safe_name`](super::safe_name).
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Where a run's files go.
#[derive(Clone, Debug)]
pub enum Destination {
    /// A new numbered folder under this one, so that a revision never touches an earlier one.
    Numbered(PathBuf),
    /// Straight into a folder.
    Folder {
        /// The folder, which is made if need be.
        path: PathBuf,
        /// Whether files of the same names are replaced.
        force: bool,
    },
}

impl Default for Destination {
    fn default() -> Self {
        Self::Numbered("corbel-out".into())
    }
}

impl Destination {
    /// Writes `files` and returns their paths. None appears until all are complete on disk.
    pub fn write(&self, files: &[OutputFile]) -> Result<Vec<PathBuf>, Stop> {
        let folder = match self {
            Self::Numbered(parent) => write_numbered(parent, files)?,
            Self::Folder { path, force } => write_into(path, *force, files).map(|()| path.clone())?,
        };
        Ok(files.iter().map(|file| folder.join(&file.name)).collect())
    }
}

/// Writes `files` into a hidden folder under `parent`, flushing to the disk those that are to replace others.
fn stage(parent: &Path, files: &[OutputFile], replacing: bool) -> Result<TempDir, Stop> {
    make_folder(parent)?;
    let failed = |error: io::Error| failure("write in", parent, &error);
    let staged = tempfile::Builder::new().prefix(PARTIAL).tempdir_in(parent).map_err(failed)?;
    for file in files {
        let mut handle = File::create_new(staged.path().join(&file.name)).map_err(failed)?;
        handle.write_all(&file.bytes).map_err(failed)?;
        if replacing && parent.join(&file.name).exists() {
            handle.sync_all().map_err(failed)?;
        }
    }
    Ok(staged)
}

fn write_numbered(parent: &Path, files: &[OutputFile]) -> Result<PathBuf, Stop> {
    let mut staged = stage(parent, files, false)?;
    let entries = fs::read_dir(parent).map_err(|error| failure("list", parent, &error))?;
    let numbers = entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let mut number = u64::from(numbers.max().unwrap_or(0));
    loop {
        number += 1;
        let folder = parent.join(format!("{number:03}"));
        match fs::rename(staged.path(), &folder) {
            Ok(()) => {
                staged.disable_cleanup(true);
                return Ok(folder);
            }
            // Another run took this number first.
            Err(_) if folder.exists() => {}
            Err(error) => return Err(failure("make the folder", &folder, &error)),
        }
    }
}

fn write_into(folder: &Path, force: bool, files: &[OutputFile]) -> Result<(), Stop> {
    let paths: Vec<_> = files.iter().map(|file| folder.join(&file.name)).collect();
    let clashes: Vec<_> = paths.iter().filter(|path| path.symlink_metadata().is_ok()).collect();
    if let (Some(first), false) = (clashes.first(), force) {
        let others = match clashes.len() {
            1 => "already exists".to_owned(),
            count => format!("and {} more of this run's files already exist", count - 1),
        };
        return Err(Stop::Failed(format!(
            "{} {others}, so nothing was written. Choose another --out folder, or add --force to replace.",
            first.display()
        )));
    }
    // A drawing that is open in CAD cannot be replaced on Windows: find that out before replacing the others.
    for path in clashes.iter().filter(|path| !path.is_symlink()) {
        File::options().append(true).open(path).map_err(|error| failure("replace", path, &error))?;
    }
    let staged = stage(folder, files, force)?;
    for (done, (file, path)) in files.iter().zip(&paths).enumerate() {
        let placed = TempPath::try_from_path(staged.path().join(&file.name)).and_then(|partial| {
            if force { partial.persist(path) } else { partial.persist_noclobber(path) }.map_err(|error| error.error)
        });
        if let Err(error) = placed {
            for new in paths[..done].iter().filter(|path| !clashes.contains(path)) {
                // The failure that matters is the one reported below.
                let _ = fs::remove_file(new);
            }
            return Err(failure("write", path, &error));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(names: &[&str], content: &str) -> Vec<OutputFile> {
        names.iter().map(|name| OutputFile { name: name.to_string(), bytes: content.into() }).collect()
    }

    #[test]
    fn concurrent_runs_each_get_their_own_numbered_folder() {
        let parent = tempfile::tempdir().unwrap();
        let destination = &Destination::Numbered(parent.path().into());
        std::thread::scope(|scope| {
            for run in 0..8 {
                scope.spawn(move || {
                    let paths = destination.write(&files(&["B1.dxf"], &run.to_string())).unwrap();
                    assert_eq!(fs::read_to_string(&paths[0]).unwrap(), run.to_string());
                });
            }
        });
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 8);
        assert!(parent.path().join("008/B1.dxf").exists());
    }

    #[test]
    fn a_clash_writes_nothing_unless_forced() {
        let folder = tempfile::tempdir().unwrap();
        let into = |force| Destination::Folder { path: folder.path().into(), force };
        let old = into(false).write(&files(&["B1.svg"], "old")).unwrap().remove(0);
        let revision = files(&["B1.dxf", "B1.svg"], "new");
        assert!(into(false).write(&revision).unwrap_err().to_string().contains("--force"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(&old).unwrap(), "old");
        into(true).write(&revision).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        assert_eq!(fs::read_to_string(&old).unwrap(), "new");
    }

    #[test]
    fn one_file_that_cannot_be_replaced_keeps_all_the_others() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("B1.dxf"), "old").unwrap();
        fs::create_dir(folder.path().join("B1.svg")).unwrap();
        let forced = Destination::Folder { path: folder.path().into(), force: true };
        assert!(forced.write(&files(&["B1.dxf", "B1.svg"], "new")).is_err());
        assert_eq!(fs::read_to_string(folder.path().join("B1.dxf")).unwrap(), "old");
    }
}
