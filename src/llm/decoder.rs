//! A whole model that continues a sequence of tokens, and remembers what it has already read.

use std::fs;
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice, try_cast_slice};
use candle_core::quantized::GgmlDType;
use candle_core::{Device, bail};

use super::convert::Recipe;
use super::engine::{Kernels, Memory, Network, Pass, Tile};
use super::gguf::{self, Gguf, Planned, first_line};
use super::install::Prepared;
use super::manifest::Pinned;
use super::{Progress, Watcher, checksum};
use crate::finding::Stop;
use crate::store::{self, Home};

/// Tokens that are read in one pass. More would fall out of the processor's cache, and show progress too seldom.
const BATCH: usize = 128;
/// The most tokens held, whatever the model allows, which bounds memory.
const MOST_TOKENS: usize = 8192;
/// How many fixed prompts are kept on disk.
const KEPT_PROMPTS: usize = 4;

impl Pinned {
    /// The file that holds the whole model.
    pub(super) fn whole(&self) -> Prepared<'_> {
        // A small model does not survive 4 bits.
        let kind = if self.is_quick() { GgmlDType::Q8_0 } else { GgmlDType::Q4_0 };
        Prepared { model: self, name: format!("{}.gguf", self.name), recipe: Recipe::Writer(kind) }
    }
}

/// A model at the level of tokens and logits.
pub struct Decoder {
    pub(super) file: Gguf,
    network: Network,
    pass: Pass,
    memory: Vec<Memory>,
    /// The tokens that `memory` holds.
    tokens: Vec<u32>,
    /// The last token's state, or nothing if it has to be computed.
    state: Vec<f32>,
}

impl Decoder {
    /// Maps a pinned model. The first call downloads it, unless `offline`, and quantizes it.
    pub fn pinned(model: &Pinned, home: &Home, offline: bool, progress: Watcher) -> Result<Self, Stop> {
        model.whole().open(home, offline, progress, &Self::load)
    }

    /// Maps a pinned model that has been pulled. Nothing is downloaded.
    pub fn installed(model: &Pinned, home: &Home, progress: Watcher) -> Result<Self, Stop> {
        model.whole().candidates(home).iter().find_map(|path| Self::open(path, progress).ok()).ok_or_else(|| {
            Stop::Failed(format!(
                "The model {0} is damaged. Run `corbel model pull {0}` or `corbel model import`, or go without it by \
                 adding `--model quick`.",
                model.name
            ))
        })
    }

    /// Checks that `path` is a GGUF file, without loading it.
    pub fn inspect(path: &Path) -> Result<(), Stop> {
        Gguf::open(path).map(drop).map_err(|error| unusable(path, &first_line(&error)))
    }

    /// Opens the user's own GGUF file.
    pub fn open(path: &Path, progress: Watcher) -> Result<Self, Stop> {
        let checked = |file: Gguf| if file.is_ours() { file.verify(false, progress).map(|()| file) } else { Ok(file) };
        Gguf::open(path).and_then(checked).and_then(Self::load).map_err(|error| unusable(path, &first_line(&error)))
    }

    fn load(file: Gguf) -> candle_core::Result<Self> {
        let network = Network::load(&file, &device())?;
        let (pass, memory) = (Pass::new(Kernels::chosen()), vec![Memory::default(); network.depth()]);
        Ok(Self { file, network, pass, memory, tokens: Vec::new(), state: Vec::new() })
    }

    /// Its GGUF file.
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    /// The most tokens that it can hold.
    pub fn window(&self) -> usize {
        self.network.context.min(MOST_TOKENS)
    }

    /// How many tokens it knows.
    pub fn vocabulary(&self) -> usize {
        self.network.vocabulary()
    }

    /// Refuses a sequence that is longer than the window. None is ever cut.
    pub(super) fn admit(&self, tokens: &[u32]) -> Result<(), Stop> {
        if tokens.len() > self.window() {
            return Err(Stop::Declined(format!(
                "With its instructions the request takes {} tokens, and the agent model holds {}. Shorten it to what \
                 describes one member or frame.",
                tokens.len(),
                self.window()
            )));
        }
        Ok(())
    }

    /// Makes `tokens` the sequence so far, reading only from where it departs from the last one.
    ///
    /// A sequence longer than the window is refused, never cut.
    pub fn read(&mut self, tokens: &[u32], progress: Watcher) -> Result<(), Stop> {
        self.admit(tokens)?;
        if tokens == self.tokens && !self.state.is_empty() {
            return Ok(());
        }
        let shared = self.tokens.iter().zip(tokens).take_while(|(old, new)| old == new).count();
        let start = shared.min(tokens.len().saturating_sub(1));
        self.tokens.truncate(start);
        self.state.clear();
        let (task, total) = ("Reading with the agent model", (tokens.len() - start) as u64);
        for batch in tokens[start..].chunks(BATCH) {
            let state = self.pass.extend(&self.network, &mut self.memory, self.tokens.len(), batch);
            self.state = state.map_err(|error| unusable(&self.file.path, &first_line(&error)))?;
            self.tokens.extend(batch);
            progress(Progress { task, done: (self.tokens.len() - start) as u64, total });
        }
        Ok(())
    }

    /// The next token's logits. Only the runs of 32 tokens that are `wanted` are sure to be computed.
    pub fn logits(&mut self, wanted: &(dyn Fn(usize) -> bool + Sync)) -> Result<Vec<f32>, Stop> {
        let logits = self.pass.logits(&self.network, &self.state, wanted);
        logits.map_err(|error| unusable(&self.file.path, &first_line(&error)))
    }

    /// As [`Self::read`], for a prompt that every request begins with: its state is kept in `home`.
    pub fn read_fixed(&mut self, tokens: &[u32], home: &Home, progress: Watcher) -> Result<(), Stop> {
        if self.tokens.starts_with(tokens) {
            return Ok(());
        }
        let key = checksum::of_bytes(&[&self.file.identity(), cast_slice(tokens)].concat());
        let path = home.models().join("prompts").join(format!("{}.gguf", &key[..16]));
        if let Ok(memory) = self.recall(&path, tokens.len(), progress) {
            (self.memory, self.tokens, self.state) = (memory, tokens.to_vec(), Vec::new());
            return Ok(());
        }
        self.read(tokens, progress)?;
        // Without room or rights to keep it, the next run only takes longer.
        let _ = home.lock("prompts").and_then(|_lock| self.keep(&path));
        Ok(())
    }

    fn recall(&self, path: &Path, positions: usize, progress: Watcher) -> candle_core::Result<Vec<Memory>> {
        let file = Gguf::open(path)?;
        file.verify(false, progress)?;
        let tiles = |name: String| {
            let stored = file.tensor(&name)?;
            let tiles = try_cast_slice::<u8, Tile>(stored.bytes()).map(<[_]>::to_vec);
            stored.release();
            match tiles {
                Ok(tiles) if tiles.len() == self.network.tiles(positions) => Ok(tiles),
                _ => bail!("it is of another length"),
            }
        };
        let layer =
            |layer| Ok(Memory { keys: tiles(format!("keys.{layer}"))?, values: tiles(format!("values.{layer}"))? });
        (0..self.memory.len()).map(layer).collect()
    }

    fn keep(&self, path: &Path) -> Result<(), Stop> {
        let folder = path.parent().unwrap_or(path);
        store::sweep_partials(folder);
        let mut kept: Vec<PathBuf> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|kept| kept.path()).collect();
        kept.sort_by_key(|path| std::cmp::Reverse(path.metadata().and_then(|found| found.accessed()).ok()));
        for old in kept.iter().skip(KEPT_PROMPTS - 1) {
            let _ = fs::remove_file(old);
        }
        let mut tensors = Vec::new();
        for (layer, Memory { keys, values }) in self.memory.iter().enumerate() {
            tensors.push(Planned::words(&format!("keys.{layer}"), keys));
            tensors.push(Planned::words(&format!("values.{layer}"), values));
        }
        let write = |file: &mut _| gguf::write(file, Vec::new(), &tensors, "", &|_| {});
        store::write_with(path, |file| write(file).map_err(|error| Stop::Failed(first_line(&error))))
    }
}

/// The GPU, where this build has a back end for one and the machine has one.
fn device() -> Device {
    let gpus = [Device::cuda_if_available, Device::metal_if_available];
    gpus.iter().filter_map(|open| open(0).ok()).find(|device| !device.is_cpu()).unwrap_or(Device::Cpu)
}

pub(super) fn unusable(path: &Path, cause: &str) -> Stop {
    Stop::Failed(format!(
        "The model in {} cannot be used: {cause}. Copy it again, or give --model another GGUF file or the name {}.",
        path.display(),
        Pinned::agent().name
    ))
}
