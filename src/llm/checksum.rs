//! SHA-256 of what is read or written.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::manifest::PinnedFile;
use super::{Progress, Watcher};

/// Passes bytes on to a writer, hashing and counting them.
pub struct Hashing<'a, W> {
    pub inner: W,
    pub progress: Progress<'a>,
    hash: Sha256,
    watcher: Watcher<'a>,
}

impl<'a, W> Hashing<'a, W> {
    pub fn new(inner: W, progress: Progress<'a>, watcher: Watcher<'a>) -> Self {
        Self { inner, progress, hash: Sha256::new(), watcher }
    }

    pub fn digest(&self) -> String {
        hex(&self.hash.clone().finalize())
    }
}

impl<W: Write> Write for Hashing<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.inner.write(bytes)?;
        self.hash.update(&bytes[..count]);
        self.progress.done += count as u64;
        (self.watcher)(self.progress);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Copies all of `from`, in runs long enough to be quick.
pub fn pour(from: impl io::Read, to: &mut impl Write) -> io::Result<u64> {
    io::copy(&mut BufReader::with_capacity(1 << 20, from), to)
}

pub fn of_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// The checksum of the first `length` bytes of the file at `path`.
pub fn of_file(path: &Path, length: u64, watcher: Watcher) -> io::Result<String> {
    let task = format!("Checking {}", path.file_name().unwrap_or_default().display());
    let mut sink = Hashing::new(io::sink(), Progress { task: &task, done: 0, total: length }, watcher);
    pour(io::Read::take(File::open(path)?, length), &mut sink)?;
    Ok(sink.digest())
}

impl PinnedFile {
    /// Whether the file at `path` is exactly this one.
    pub fn is_at(&self, path: &Path, watcher: Watcher) -> bool {
        path.metadata().is_ok_and(|found| found.len() == self.bytes)
            && of_file(path, self.bytes, watcher).is_ok_and(|found| found == self.sha256)
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
