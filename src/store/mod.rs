//! The home folder, and writing files whole or not at all.

mod home;
mod name;
mod output;
pub mod table;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::finding::Stop;

pub use home::{Home, Lock};
pub use name::safe_name;
pub use output::{Destination, OutputFile};

/// How the names of unfinished files and folders begin.
const PARTIAL: &str = ".corbel-partial-";

/// Says that `doing` (such as "write") failed on `path`, with the likely remedy.
pub fn failure(doing: &str, path: &Path, error: &io::Error) -> Stop {
    use io::ErrorKind::*;
    let remedy = match error.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "Free some space, or choose another disk.",
        PermissionDenied | ReadOnlyFilesystem => "Choose a place that you have rights to, or change its permissions.",
        NotFound => "Check the path.",
        NotADirectory | AlreadyExists => "A file is in the way of that folder; choose another.",
        IsADirectory => "Name a file, not a folder.",
        _ => "Check the path, and close any program that has the file open.",
    };
    let cause = error.to_string();
    // The error's number and the temporary path that follow it mean nothing to a user.
    let cause = cause.split(" (os error").next().unwrap_or_default();
    Stop::Failed(format!("Cannot {doing} {}: {cause}. {remedy}", path.display()))
}

/// Makes `folder` and its parents.
pub fn make_folder(folder: &Path) -> Result<(), Stop> {
    fs::create_dir_all(folder).map_err(|error| failure("make the folder", folder, &error))
}

/// Writes `bytes` to `path`, which holds either its old content or all of the new, whatever interrupts it.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Stop> {
    write_with(path, |file| file.write_all(bytes).map_err(|error| failure("write", path, &error)))
}

/// As [`write_whole`], for content that `fill` streams. If `fill` fails, `path` is untouched.
pub fn write_with<T>(path: &Path, fill: impl FnOnce(&mut File) -> Result<T, Stop>) -> Result<T, Stop> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let failed = |error: io::Error| failure("write", path, &error);
    make_folder(folder)?;
    // Opened by us, so that it has ordinary permissions and a colleague can read it from a shared folder.
    let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
    let mut partial = tempfile::Builder::new().prefix(PARTIAL).make_in(folder, open).map_err(failed)?;
    let filled = fill(partial.as_file_mut())?;
    partial.as_file().sync_all().map_err(failed)?;
    partial.persist(path).map_err(|error| failed(error.error))?;
    Ok(filled)
}

/// Removes what killed runs left unfinished in `folder`. The caller holds the [`Lock`] that all its writers take.
pub fn sweep_partials(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) {
            // What cannot be removed now only takes up space until the next sweep.
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// Reads a file that the user named, refusing one of more than `limit` bytes.
pub fn read_input(path: &Path, limit: usize) -> Result<Vec<u8>, Stop> {
    let usage = |error: io::Error| Stop::Invalid(failure("read", path, &error).to_string());
    let mut bytes = Vec::new();
    File::open(path).map_err(usage)?.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(usage)?;
    if bytes.len() > limit {
        let (name, kilobytes) = (path.display(), limit / 1024);
        return Err(Stop::Invalid(format!("{name} is larger than the limit of {kilobytes} KB. Split or shorten it.")));
    }
    Ok(bytes)
}

/// The text in `bytes`: UTF-8, or UTF-16 with a byte order mark. `what` names the source in the message.
pub fn decode(bytes: &[u8], what: &str) -> Result<String, Stop> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(Stop::Invalid(format!("{what} is not UTF-8 text. Save it as UTF-8 (in Excel, \"CSV UTF-8\")."))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_content_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("models/quick.gguf");
        write_whole(&path, b"old").unwrap();
        let outcome: Result<(), Stop> = write_with(&path, |file| {
            file.write_all(b"half of the n").unwrap();
            Err(Stop::Failed("cut off".into()))
        });
        assert!(outcome.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn reads_text_as_notepad_saves_it() {
        assert_eq!(decode(b"\xef\xbb\xbf3\xc3\x9720", "it").unwrap(), "3×20");
        assert_eq!(decode(b"\xff\xfe3\0\xd7\0", "it").unwrap(), "3×");
        assert!(decode(b"3\xd720", "it").unwrap_err().to_string().contains("UTF-8"));
    }
}
