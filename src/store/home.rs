//! Where models, the index and the firm's knowledge are kept.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::{failure, make_folder};
use crate::finding::Stop;

/// The user's own folder, and optionally a read-only one with the same layout that a firm shares.
#[derive(Clone, Debug)]
pub struct Home {
    root: PathBuf,
    shared: Option<PathBuf>,
}

/// An exclusive lock among Corbel's processes and threads. It ends when dropped or when its process dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Home {
    /// `CORBEL_HOME`, else `corbel` in the user's local data folder. Nothing is created until it is needed.
    ///
    /// The shared folder is `CORBEL_SHARED`, else `corbel-shared` beside the program, as in a release archive.
    pub fn locate() -> Result<Self, Stop> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let root = variable("CORBEL_HOME").or_else(|| Some(dirs::data_local_dir()?.join("corbel")));
        let root = root.ok_or_else(|| Stop::Failed("This account has no data folder. Set CORBEL_HOME.".into()))?;
        let shared = match variable("CORBEL_SHARED") {
            // Going on without it would silently swap the firm's defaults for ours.
            Some(shared) if !shared.is_dir() => {
                return Err(Stop::Failed(format!(
                    "CORBEL_SHARED names {}, which is not a folder that can be reached. Connect it, or unset \
                     CORBEL_SHARED to work without the firm's knowledge.",
                    shared.display()
                )));
            }
            Some(shared) => Some(shared),
            None => env::current_exe().ok().map(|exe| exe.with_file_name("corbel-shared")).filter(|dir| dir.is_dir()),
        };
        Ok(Self { root, shared })
    }

    /// A home in `root`, with no shared folder.
    pub fn at(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), shared: None }
    }

    /// The same home, also reading from `shared`.
    pub fn sharing(self, shared: impl Into<PathBuf>) -> Self {
        Self { shared: Some(shared.into()), ..self }
    }

    /// The user's own folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The read-only folder, if there is one.
    pub fn shared(&self) -> Option<&Path> {
        self.shared.as_deref()
    }

    /// Where models are written.
    pub fn models(&self) -> PathBuf {
        self.root.join("models")
    }

    /// Where the index is built.
    pub fn index(&self) -> PathBuf {
        self.root.join("index")
    }

    /// Where the firm's files are added.
    pub fn knowledge(&self) -> PathBuf {
        self.root.join("knowledge")
    }

    /// Finds `relative` (such as `models/NAME`) for reading: in the user's folder, else in the shared one.
    pub fn find(&self, relative: impl AsRef<Path>) -> Option<PathBuf> {
        let roots = [Some(self.root()), self.shared()];
        roots.into_iter().flatten().map(|root| root.join(&relative)).find(|path| path.exists())
    }

    /// Waits for the lock called `name`.
    pub fn lock(&self, name: &str) -> Result<Lock, Stop> {
        let folder = self.root.join("locks");
        make_folder(&folder)?;
        let path = folder.join(name);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        file.and_then(|file| file.lock().map(|()| Lock { _file: file })).map_err(|error| failure("lock", &path, &error))
    }
}
