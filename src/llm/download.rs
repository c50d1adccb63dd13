//! Fetches a pinned file from Hugging Face. This is Corbel's only use of the network.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use futures_util::StreamExt;
use hf_hub::{HFClient, HFError};
use tokio::time::timeout;

use super::manifest::{Pinned, PinnedFile};
use super::{Progress, Watcher};
use crate::finding::Stop;
use crate::store::failure;

/// How long the hub may stay silent.
const SILENCE: Duration = Duration::from_secs(120);

enum Trouble {
    Disk(io::Error),
    Network(String),
}

impl From<HFError> for Trouble {
    fn from(error: HFError) -> Self {
        // The innermost error says what happened, such as a name that does not resolve.
        let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
        Self::Network(causes.last().unwrap_or(&error).to_string())
    }
}

/// Puts `file` at `path`, going on from where an earlier try stopped. `path` appears only once its checksum holds.
pub fn fetch(model: &Pinned, file: &PinnedFile, path: &Path, watcher: Watcher) -> Result<(), Stop> {
    let partial = path.with_added_extension("part");
    loop {
        let resumed = partial.exists();
        // On a thread of its own, since a caller may be inside another runtime.
        let outcome = std::thread::scope(|scope| {
            let (sender, arrivals) = std::sync::mpsc::channel();
            let (partial, task) = (&partial, format!("Downloading {} ({})", model.name, file.name));
            let worker = scope.spawn(move || {
                let runtime =
                    tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(Trouble::Disk)?;
                runtime.block_on(append(model, file, partial, &|done| sender.send(done).unwrap_or_default()))
            });
            arrivals.into_iter().for_each(|done| watcher(Progress { task: &task, done, total: file.bytes }));
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        match outcome {
            Ok(()) => {}
            Err(Trouble::Disk(error)) => return Err(failure("write", &partial, &error)),
            Err(Trouble::Network(cause)) => {
                return Err(Stop::Failed(format!(
                    "Cannot download the model {} from Hugging Face: {cause}. Connect to the network and run `corbel \
                     model pull {0}`, which goes on from where it stopped, or bring a bundle from another machine and \
                     run `corbel model import`.",
                    model.name
                )));
            }
        }
        if file.is_at(&partial, watcher) {
            return fs::rename(&partial, path).map_err(|error| failure("write", path, &error));
        }
        fs::remove_file(&partial).map_err(|error| failure("remove", &partial, &error))?;
        // The part from before may have been the damaged one, so one fresh try is due.
        if !resumed {
            return Err(Stop::Failed(format!(
                "The download of {} for {} does not match its pinned checksum, and was discarded. A proxy may be \
                 changing it: run `corbel model pull {1}` on another network, or use `corbel model import`.",
                file.name, model.name
            )));
        }
    }
}

async fn append(model: &Pinned, file: &PinnedFile, partial: &Path, arrived: &dyn Fn(u64)) -> Result<(), Trouble> {
    let mut done = partial.metadata().map_or(0, |found| found.len());
    if done >= file.bytes {
        return Ok(());
    }
    let silent = |_| Trouble::Network(format!("no answer in {} seconds", SILENCE.as_secs()));
    let (owner, name) = hf_hub::split_id(&model.repository);
    let repository = HFClient::builder().retry_max_attempts(2).build()?.model(owner, name);
    let request = |revision: &str| {
        let request = repository.download_file_stream().filename(&file.name).revision(revision);
        timeout(SILENCE, request.maybe_range((done > 0).then_some(done..file.bytes)).send())
    };
    let (_, mut stream) = match request(&model.revision).await.map_err(silent)? {
        // Some mirrors serve branches only. The checksum is what pins the file.
        Err(HFError::EntryNotFound { .. } | HFError::RevisionNotFound { .. } | HFError::Forbidden { .. }) => {
            request("main").await.map_err(silent)??
        }
        answer => answer?,
    };
    let mut out = File::options().append(true).create(true).open(partial).map_err(Trouble::Disk)?;
    while done <= file.bytes
        && let Some(bytes) = timeout(SILENCE, stream.next()).await.map_err(silent)?
    {
        let bytes = bytes?;
        out.write_all(&bytes).map_err(Trouble::Disk)?;
        done += bytes.len() as u64;
        arrived(done.min(file.bytes));
    }
    out.sync_all().map_err(Trouble::Disk)
}
