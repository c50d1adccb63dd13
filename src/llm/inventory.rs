//! Which pinned models a home holds, and completing them.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::gguf::Gguf;
use super::install::{Prepared, candidates};
use super::quick::Adapter;
use super::{Decoder, Pinned, Quick, Watcher};
use crate::finding::Stop;
use crate::store::Home;

/// How a pinned model stands in a home.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// It can be used with no network.
    Ready,
    /// None of it is there.
    Missing,
    /// Its download or preparation did not finish.
    Unfinished,
    /// One of its files is not what it should be.
    Damaged,
}

/// What a home holds of a pinned model.
#[derive(Clone, Debug, Serialize)]
pub struct Holding {
    /// How it stands.
    pub condition: Condition,
    /// Its folder, or the file that is damaged.
    pub path: PathBuf,
    /// The size of the files that were found.
    pub bytes: u64,
}

impl Pinned {
    pub(super) fn is_quick(&self) -> bool {
        self.name == Self::quick().name
    }

    /// Whether its prepared file is in `home`. Nothing is opened.
    pub fn is_installed(&self, home: &Home) -> bool {
        !self.whole().candidates(home).is_empty()
    }

    /// Looks at what `home` holds of it. If `thorough`, every file is checked against its checksum.
    pub fn survey(&self, home: &Home, thorough: bool, progress: Watcher) -> Result<Holding, Stop> {
        let adapter = Adapter::chosen()?;
        let prepared = if self.is_quick() { adapter.prepared() } else { self.whole() };
        let folders = candidates(home, &self.place(""));
        let mut holding = Holding { condition: Condition::Missing, path: home.models().join(&self.name), bytes: 0 };
        let mut damaged = None;
        // Takes the first sound one of `copies`, and says whether there was one.
        let mut take = |copies: Vec<PathBuf>, sound: &dyn Fn(&Path) -> bool| {
            let found = copies.iter().find(|path| sound(path));
            match found {
                Some(path) => {
                    holding.bytes += path.metadata().map_or(0, |found| found.len());
                    holding.path = path.parent().unwrap_or(path).into();
                }
                None => damaged = damaged.take().or(copies.first().cloned()),
            }
            found.is_some()
        };
        let published = self.files.iter().map(|file| {
            let sized = |path: &Path| path.metadata().is_ok_and(|found| found.len() == file.bytes);
            take(candidates(home, &self.place(&file.name)), &|path| {
                if thorough { file.is_at(path, progress) } else { sized(path) }
            })
        });
        let has_base = published.filter(|found| *found).count() == self.files.len();
        let has_prepared = take(prepared.candidates(home), &|path| is_sound(path, thorough, progress));
        let begun = folders.iter().any(|folder| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()));
        holding.condition = match damaged {
            Some(path) => {
                holding.path = path;
                Condition::Damaged
            }
            // The quick model is prepared in a second or two, on first use.
            None if has_prepared || has_base && self.is_quick() => Condition::Ready,
            None if begun => Condition::Unfinished,
            None => Condition::Missing,
        };
        Ok(holding)
    }

    /// Makes it ready in `home`: checks what is there, and fetches and prepares whatever is missing or damaged.
    pub fn pull(&self, home: &Home, offline: bool, progress: Watcher) -> Result<(), Stop> {
        // A file that fails this check loses its mark, and is then made again.
        let check = |prepared: Prepared| prepared.candidates(home).iter().any(|path| is_sound(path, true, progress));
        if !self.is_quick() {
            check(self.whole());
            return Decoder::pinned(self, home, offline, progress).map(drop);
        }
        let adapter = Adapter::chosen()?;
        if check(adapter.prepared()) {
            let _lock = home.lock(&self.name)?;
            adapter.prepared().sources(home, offline, progress)?;
        }
        Quick::open(home, offline, progress).map(drop)
    }
}

pub(super) fn is_sound(path: &Path, thorough: bool, progress: Watcher) -> bool {
    Gguf::open(path).and_then(|file| file.verify(thorough, progress)).is_ok()
}
