//! Runs the `corbel` program in a folder and a home of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A user with an empty working folder and an empty home.
pub struct User {
    folder: tempfile::TempDir,
}

/// What one run printed, and its exit code.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl User {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The sorted names in `folder`; none if it is not there.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("CORBEL_HOME", self.path("home")).env_remove("CORBEL_SHARED");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn corbel(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(CORBEL);
        command.args(arguments);
        command
    }

    /// Runs `corbel` with the space-separated `arguments`.
    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    /// As [`Self::run`], with `input` on standard input.
    pub fn feed(&self, arguments: &str, input: &str) -> Run {
        finish(&mut self.corbel(&arguments.split(' ').collect::<Vec<_>>()), input)
    }
}

pub const CORBEL: &str = env!("CARGO_BIN_EXE_corbel");

pub fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    // The program may refuse its input without reading all of it.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap_or(-1), out, err }
}

impl Run {
    /// The one object on standard output, given that the exit code is `code`.
    #[track_caller]
    pub fn json(&self, code: i32) -> Value {
        assert_eq!(self.code, code, "{self:#?}");
        serde_json::from_str(&self.out).unwrap()
    }

    /// Asserts the exit code, and that each of `parts` was printed.
    #[track_caller]
    pub fn says(&self, code: i32, parts: &[&str]) {
        assert_eq!(self.code, code, "{self:#?}");
        for part in parts {
            assert!(self.out.contains(part) || self.err.contains(part), "no {part:?} in:\n{}{}", self.out, self.err);
        }
    }
}

/// A file of the repository.
pub fn source(path: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}
