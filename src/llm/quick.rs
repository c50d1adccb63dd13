//! The quick model: the first layers of a small language model, tuned to label a request in one pass.

use std::borrow::Cow;
use std::path::Path;

use candle_core::Device;

use super::convert::Recipe;
use super::engine::{Kernels, Network, Pass, Stored, row};
use super::gguf::{Gguf, first_line};
use super::install::Prepared;
use super::manifest::Pinned;
use super::{Watcher, bpe, checksum};
use crate::finding::Stop;
use crate::store::{Home, failure};

/// The tuning that is merged into the base weights.
pub(super) struct Adapter {
    bytes: Cow<'static, [u8]>,
    sha256: Cow<'static, str>,
}

impl Adapter {
    /// The embedded one, unless `CORBEL_ADAPTER` names another.
    pub fn chosen() -> Result<Self, Stop> {
        static EMBEDDED: &[u8] = include_bytes!("../../models/adapter.safetensors");
        match std::env::var_os("CORBEL_ADAPTER").filter(|path| !path.is_empty()) {
            Some(path) => Self::read(path.as_ref()),
            None => Ok(Self { bytes: EMBEDDED.into(), sha256: env!("CORBEL_ADAPTER_SHA256").into() }),
        }
    }

    fn read(path: &Path) -> Result<Self, Stop> {
        let bytes = std::fs::read(path).map_err(|error| failure("read the adapter", path, &error))?;
        Ok(Self { sha256: checksum::of_bytes(&bytes).into(), bytes: bytes.into() })
    }

    pub fn prepared(&self) -> Prepared<'_> {
        let name = format!("quick-{}.gguf", &self.sha256[..16]);
        Prepared { model: Pinned::quick(), name, recipe: Recipe::Labeller(&self.bytes) }
    }
}

/// The quick model, mapped and ready. It can be shared among threads.
pub struct Quick {
    file: Gguf,
    network: Network,
    tables: bpe::Mapped,
    features: Stored,
}

impl Quick {
    /// The length of a token's state.
    pub const WIDTH: usize = 576;
    /// The most tokens in one pass.
    pub const MOST_TOKENS: usize = 2048;

    /// Maps the model. The first call downloads its base, unless `offline`, and merges the adapter into it.
    pub fn open(home: &Home, offline: bool, progress: Watcher) -> Result<Self, Stop> {
        Adapter::chosen()?.prepared().open(home, offline, progress, &Self::load)
    }

    /// As [`Self::open`], with the adapter in the file `adapter`.
    pub fn open_with(adapter: &Path, home: &Home, offline: bool, progress: Watcher) -> Result<Self, Stop> {
        Adapter::read(adapter)?.prepared().open(home, offline, progress, &Self::load)
    }

    fn load(file: Gguf) -> candle_core::Result<Self> {
        let (network, tables) = (Network::load(&file, &Device::Cpu)?, bpe::Mapped::open(&file)?);
        let flat = file.tensor("features")?;
        if !flat.columns.is_multiple_of(Self::WIDTH) {
            candle_core::bail!("the adapter's features are not {} wide", Self::WIDTH);
        }
        let features = Stored { rows: flat.columns / Self::WIDTH, columns: Self::WIDTH, ..flat };
        Ok(Self { file, network, tables, features })
    }

    /// Appends the tokens of one already split piece of text, such as `" beam"`. None is a control token.
    pub fn encode(&self, piece: &str, out: &mut Vec<u32>) {
        bpe::encode(piece.as_bytes(), self.tables.bytes(), self.tables.merges(), out);
    }

    /// Each token's state after the last layer, [`Self::WIDTH`] numbers with a root mean square of 1.
    ///
    /// Every token sees all the others, except that the first sees only itself. `features` names, for each token, the
    /// rows of the adapter's `features` that are added to its embedding.
    pub fn states(&self, tokens: &[u32], features: &[Vec<u16>]) -> Result<Vec<f32>, Stop> {
        if tokens.len() > Self::MOST_TOKENS {
            return Err(Stop::Declined(format!(
                "The request is {} tokens long, and Corbel reads {} at once. Shorten it to what describes one member \
                 or frame.",
                tokens.len(),
                Self::MOST_TOKENS
            )));
        }
        let pass = || {
            let mut states = self.network.embed(tokens)?;
            for (state, features) in states.chunks_exact_mut(Self::WIDTH).zip(features) {
                for feature in features {
                    state.iter_mut().zip(row(&self.features, usize::from(*feature))?).for_each(|(sum, x)| *sum += x);
                }
            }
            Pass::new(Kernels::chosen()).label(&self.network, &mut states).map(|()| states)
        };
        pass().map_err(|error| {
            let (path, cause) = (self.file.path.display(), first_line(&error));
            Stop::Failed(format!("The model in {path} cannot be run: {cause}. Run `corbel doctor`."))
        })
    }

    /// The adapter's tensor `head.NAME`, flattened by rows. `name` may include `head.`. Empty if there is none.
    pub fn head(&self, name: &str) -> Vec<f32> {
        let name = format!("head.{}", name.strip_prefix("head.").unwrap_or(name));
        self.file.tensor(&name).and_then(|tensor| row(&tensor, 0)).unwrap_or_default()
    }
}
