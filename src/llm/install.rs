//! Finds a model's prepared file in the home, making it, and fetching what it is made from, when it is not there.

use std::fs;
use std::path::{Path, PathBuf};

use super::Watcher;
use super::convert::{Files, Recipe, convert};
use super::gguf::{Gguf, first_line};
use super::manifest::{Pinned, PinnedFile};
use crate::finding::Stop;
use crate::store::{self, Home, failure};

/// One prepared file and how to make it.
pub struct Prepared<'a> {
    pub model: &'a Pinned,
    /// Its name in the model's folder.
    pub name: String,
    pub recipe: Recipe<'a>,
}

impl Prepared<'_> {
    /// Each place that may hold the file: the user's folder, then the shared one.
    pub fn candidates(&self, home: &Home) -> Vec<PathBuf> {
        candidates(home, &self.model.place(&self.name))
    }

    /// What `load` makes of the first sound copy of the file. If there is none, one is made.
    pub fn open<T>(
        &self,
        home: &Home,
        offline: bool,
        watcher: Watcher,
        load: &dyn Fn(Gguf) -> candle_core::Result<T>,
    ) -> Result<T, Stop> {
        let read =
            |path: &Path| Gguf::open(path).and_then(|file| file.verify(false, watcher).and_then(|()| load(file)));
        let existing = || self.candidates(home).iter().find_map(|path| read(path).ok());
        if let Some(loaded) = existing() {
            return Ok(loaded);
        }
        let _lock = home.lock(&self.model.name)?;
        // Another process may have made it while this one waited.
        if let Some(loaded) = existing() {
            return Ok(loaded);
        }
        let path = self.make(home, offline, watcher)?;
        read(&path).map_err(|error| self.unmade(&path, &error))
    }

    fn make(&self, home: &Home, offline: bool, watcher: Watcher) -> Result<PathBuf, Stop> {
        let folder = home.models().join(&self.model.name);
        let path = folder.join(&self.name);
        store::sweep_partials(&folder);
        let files = self.sources(home, offline, watcher)?;
        let task = format!("Preparing {}", self.model.name);
        let fill =
            |out: &mut _| convert(&files, self.recipe, out, &task, watcher).map_err(|error| self.unmade(&path, &error));
        store::write_with(&path, fill)?;

        // The quick model's base stays, for the next release's adapter. The agent model's is 6 GB, and is not needed.
        let stale = |name: &str| match self.recipe {
            Recipe::Labeller(_) => name.starts_with("quick-") && name != self.name,
            Recipe::Writer(_) => !self.model.is_quick() && files.contains_key(name),
        };
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if stale(&entry.file_name().to_string_lossy()) {
                // Windows keeps a file that another run has mapped; it goes next time.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(path)
    }

    /// A sound copy of each published file. The caller holds the model's lock.
    pub fn sources(&self, home: &Home, offline: bool, watcher: Watcher) -> Result<Files, Stop> {
        self.model
            .files
            .iter()
            .map(|file| Ok((file.name.clone(), self.source(home, file, offline, watcher)?)))
            .collect()
    }

    fn source(&self, home: &Home, file: &PinnedFile, offline: bool, watcher: Watcher) -> Result<PathBuf, Stop> {
        let place = self.model.place(&file.name);
        let copies = candidates(home, &place);
        if let Some(path) = copies.iter().find(|path| file.is_at(path, watcher)) {
            return Ok(path.clone());
        }
        let path = home.root().join(place);
        let Some(barrier) = download_barrier(offline) else {
            store::make_folder(&home.models().join(&self.model.name))?;
            #[cfg(feature = "download")]
            super::download::fetch(self.model, file, &path, watcher)?;
            return Ok(path);
        };
        let (name, prepared) = (&self.model.name, self.candidates(home));
        let state = match copies.first().or(prepared.first()) {
            Some(damaged) => format!("is damaged ({} does not match its checksum)", damaged.display()),
            None if path.with_added_extension("part").exists() => "is only partly downloaded".into(),
            None => "is not installed".into(),
        };
        Err(Stop::Failed(format!(
            "The model {name} {state}, and {barrier}. Run `corbel model pull {name}` where downloads are allowed; \
             `corbel model export` and `corbel model import` carry it to a machine with no network."
        )))
    }

    fn unmade(&self, path: &Path, mut error: &candle_core::Error) -> Stop {
        while let candle_core::Error::WithBacktrace { inner, .. } = error {
            error = inner;
        }
        match error {
            candle_core::Error::Io(error) => failure("write", path, error),
            _ => Stop::Failed(format!(
                "Cannot prepare the model {}: {}. Unset CORBEL_ADAPTER if it is set, or else reinstall Corbel.",
                self.model.name,
                first_line(error)
            )),
        }
    }
}

/// The copies of `place` that exist: in the user's folder, then in the shared one.
pub fn candidates(home: &Home, place: &Path) -> Vec<PathBuf> {
    let roots = [Some(home.root()), home.shared()];
    roots.into_iter().flatten().map(|root| root.join(place)).filter(|path| path.exists()).collect()
}

/// What forbids a download, as a clause, if anything does.
pub fn download_barrier(offline: bool) -> Option<&'static str> {
    // These are the values that Hugging Face's own client takes as true.
    let variable = std::env::var("HF_HUB_OFFLINE").unwrap_or_default().to_ascii_uppercase();
    match () {
        () if !cfg!(feature = "download") => Some("this build of Corbel cannot download"),
        () if offline => Some("--offline forbids a download"),
        () if ["1", "ON", "YES", "TRUE"].contains(&variable.trim()) => Some("HF_HUB_OFFLINE forbids a download"),
        () => None,
    }
}
