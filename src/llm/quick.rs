//! The quick model: the first layers of a small language model, and our adapter, which scores their states.

use std::borrow::Cow;
use std::path::Path;

use candle_core::Device;

use super::convert::Recipe;
use super::engine::{Kernels, Network, Pass, rows};
use super::gguf::{Gguf, first_line};
use super::install::Prepared;
use super::manifest::Pinned;
use super::tagger::Tagger;
use super::{Watcher, bpe, checksum};
use crate::finding::Stop;
use crate::store::{Home, failure};

/// The weights that we trained.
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
    tagger: Tagger,
}

impl Quick {
    /// The length of a token's state.
    pub const WIDTH: usize = 576;
    /// How many of the base model's layers are run.
    pub(super) const DEPTH: u32 = 6;
    /// `<|im_start|>`, which takes the attention that has nowhere else to go.
    const FIRST_TOKEN: u32 = 1;
    /// The most tokens in one pass.
    pub const MOST_TOKENS: usize = 2048;

    /// Maps the model. The first call downloads its base, unless `offline`, and quantizes it with the adapter.
    pub fn open(home: &Home, offline: bool, progress: Watcher) -> Result<Self, Stop> {
        Adapter::chosen()?.prepared().open(home, offline, progress, &Self::load)
    }

    /// As [`Self::open`], with the adapter in the file `adapter`.
    pub fn open_with(adapter: &Path, home: &Home, offline: bool, progress: Watcher) -> Result<Self, Stop> {
        Adapter::read(adapter)?.prepared().open(home, offline, progress, &Self::load)
    }

    fn load(file: Gguf) -> candle_core::Result<Self> {
        let (network, tables) = (Network::load(&file, &Device::Cpu)?, bpe::Mapped::open(&file)?);
        Ok(Self { tagger: Tagger::load(&file)?, file, network, tables })
    }

    /// Appends the tokens of one already split piece of text, such as `" beam"`. None is a control token.
    pub fn encode(&self, piece: &str, out: &mut Vec<u32>) {
        bpe::encode(piece.as_bytes(), self.tables.bytes(), self.tables.merges(), out);
    }

    /// What the adapter reads, twice [`Self::WIDTH`] numbers for each of `pieces`: the state of its last token, then
    /// the sum of its tokens' embeddings. Each half has a root mean square of 1.
    pub fn states(&self, pieces: &[&str]) -> Result<Vec<f32>, Stop> {
        let (mut tokens, mut ends) = (vec![Self::FIRST_TOKEN], vec![1]);
        for piece in pieces {
            self.encode(piece, &mut tokens);
            ends.push(tokens.len());
        }
        if tokens.len() > Self::MOST_TOKENS {
            return Err(Stop::Declined(format!(
                "The request is {} tokens long, and Corbel reads {} at once. Shorten it to what describes one member \
                 or frame.",
                tokens.len(),
                Self::MOST_TOKENS
            )));
        }
        let (kernels, width) = (Kernels::chosen(), Self::WIDTH);
        let embedded = self.running(self.network.embed(&tokens))?;
        let (mut states, mut joined) = (embedded.clone(), vec![0.0; pieces.len() * 2 * width]);
        self.running(Pass::new(kernels).states(&self.network, &mut states))?;
        for (joined, span) in joined.chunks_exact_mut(2 * width).zip(ends.windows(2)) {
            let (state, sum) = joined.split_at_mut(width);
            state.copy_from_slice(&states[(span[1] - 1) * width..][..width]);
            embedded[span[0] * width..span[1] * width].chunks_exact(width).for_each(|x| rows::add(kernels, sum, x));
            rows::normalize(kernels, sum, &[1.0; Self::WIDTH], 1e-9);
        }
        Ok(joined)
    }

    /// The adapter's scores for each of `pieces`. `features` names, for each, rows of the adapter's feature table.
    pub fn scores(&self, pieces: &[&str], features: &[&[u16]]) -> Result<Vec<Vec<f32>>, Stop> {
        self.running(self.tagger.scores(self.states(pieces)?, features))
    }

    fn running<T>(&self, result: candle_core::Result<T>) -> Result<T, Stop> {
        result.map_err(|error| {
            let (path, cause) = (self.file.path.display(), first_line(&error));
            Stop::Failed(format!("The model in {path} cannot be run: {cause}. Run `corbel doctor`."))
        })
    }
}
