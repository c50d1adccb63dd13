//! A request at work: how far it has come, and whether it is still wanted.

use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;

use serde::Serialize;
use tokio::sync::watch;

use crate::finding::Stop;

/// The current step, and the share of it that is done.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Progress {
    step: String,
    share: f64,
}

/// Shared by the thread that works and the requests that watch or cancel it.
#[derive(Default)]
pub struct Task {
    progress: Mutex<Progress>,
    cancelled: watch::Sender<bool>,
}

impl Task {
    /// Notes a step, and says whether to go on.
    pub fn tell(&self, step: &str, share: f64) -> bool {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = Progress { step: step.to_owned(), share };
        !*self.cancelled.borrow()
    }

    /// Begins a step, unless the task is cancelled.
    pub fn begin(&self, step: &str) -> Result<(), Stop> {
        self.tell(step, 0.0).then_some(()).ok_or_else(|| Stop::Failed("Cancelled.".into()))
    }

    pub fn progress(&self) -> Progress {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn cancel(&self) {
        self.cancelled.send_replace(true);
    }

    pub async fn cancelled(&self) {
        // The sender is our own, so the channel cannot close.
        let _ = self.cancelled.subscribe().wait_for(|cancelled| *cancelled).await;
    }

    /// Waits for `lock`, unless the task is cancelled first.
    pub fn wait_for<'a>(&self, lock: &'a Mutex<()>) -> Result<MutexGuard<'a, ()>, Stop> {
        loop {
            match lock.try_lock() {
                Ok(held) => return Ok(held),
                Err(TryLockError::Poisoned(held)) => return Ok(held.into_inner()),
                Err(TryLockError::WouldBlock) => self.begin("Waiting for other work to finish")?,
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
