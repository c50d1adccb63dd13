//! The models that Corbel downloads, pinned by checksum in `models/manifest.json`.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// A published model.
#[derive(Clone, Debug, Deserialize)]
pub struct Pinned {
    /// Its name in commands, and its folder's.
    pub name: String,
    /// Where it is on Hugging Face.
    pub repository: String,
    /// The commit that is fetched.
    pub revision: String,
    /// Its licence's SPDX name.
    pub licence: String,
    pub(super) files: Vec<PinnedFile>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct PinnedFile {
    pub name: String,
    pub bytes: u64,
    pub sha256: String,
}

#[derive(Deserialize)]
struct Manifest {
    quick: Pinned,
    agent: Pinned,
}

static MANIFEST: LazyLock<Manifest> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../models/manifest.json")).expect("the embedded manifest is well formed")
});

impl Pinned {
    /// The base of the quick model.
    pub fn quick() -> &'static Self {
        &MANIFEST.quick
    }

    /// The agent model.
    pub fn agent() -> &'static Self {
        &MANIFEST.agent
    }

    /// Each model with its role.
    pub fn all() -> [(&'static str, &'static Self); 2] {
        [("quick", Self::quick()), ("agent", Self::agent())]
    }

    /// The model with this role, name or repository, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        let called = |(role, model): &(&str, &Self)| {
            [*role, &model.name, &model.repository].iter().any(|known| known.eq_ignore_ascii_case(name))
        };
        Self::all().into_iter().find(called).map(|(_, model)| model)
    }

    /// Where one of its files is, from the top of a home.
    pub(super) fn place(&self, file: &str) -> PathBuf {
        ["models", &self.name, file].iter().collect()
    }
}
