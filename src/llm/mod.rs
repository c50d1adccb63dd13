//! Getting and running language models. Nothing here knows about structures.

mod bpe;
pub mod bundle;
mod chat;
mod checksum;
mod convert;
mod decoder;
#[cfg(feature = "download")]
mod download;
mod engine;
mod gguf;
mod install;
mod inventory;
mod manifest;
mod quick;
mod tagger;
mod vocabulary;
mod writer;

pub use decoder::Decoder;
pub use engine::{Kernels, threads};
pub use install::download_barrier;
pub use inventory::{Condition, Holding};
pub use manifest::Pinned;
pub use quick::Quick;
pub use writer::{Prompt, Writer};

/// How far some slow work has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress<'a> {
    /// What is being done, such as "Downloading smollm2-135m".
    pub task: &'a str,
    /// How much is done, in the task's own units.
    pub done: u64,
    /// How much there is to do. The task ends when `done` reaches it.
    pub total: u64,
}

/// Receives [`Progress`], on the calling thread. `&|_| {}` ignores it.
pub type Watcher<'a> = &'a dyn Fn(Progress);
