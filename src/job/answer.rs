//! The one answer that the command line, the web page and the MCP server all give.

use std::path::PathBuf;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::finding::{Check, Stop, Verdict};
use crate::knowledge::Passage;

/// What came of a request. Serialized, it is the object that `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    /// `done`, `question`, `declined`, `impossible` or `error`.
    pub status: &'static str,
    /// What was stated, if it was understood that far.
    pub spec: Option<Value>,
    /// Each default and inference, with its reason and source.
    pub assumptions: Vec<String>,
    /// What the request said that did not reach the spec.
    pub unused: Vec<String>,
    /// What Corbel needs to know, when the status is `question`.
    pub question: Option<String>,
    /// Each rule that was applied.
    pub checks: Vec<Check>,
    /// The files that were written.
    #[serde(serialize_with = "lossy")]
    pub files: Vec<PathBuf>,
    /// The cause and the remedy, for every status but `done` and `question`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// For a change, each value that differs from the earlier spec.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    /// The spec in plain words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub understood: Vec<String>,
    /// A section's properties, or a solved frame's main results, in plain words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summary: Vec<String>,
    /// The reply to a question about the knowledge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<String>,
    /// The passages that the reply quotes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Passage>,
    #[serde(skip)]
    exit_code: u8,
}

/// Serializes paths even if they are not Unicode, since by then the files are written.
pub(crate) fn lossy<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}

impl Default for Answer {
    fn default() -> Self {
        Self {
            status: "done",
            spec: None,
            assumptions: Vec::new(),
            unused: Vec::new(),
            question: None,
            checks: Vec::new(),
            files: Vec::new(),
            message: None,
            changed: Vec::new(),
            understood: Vec::new(),
            summary: Vec::new(),
            answer: None,
            sources: Vec::new(),
            exit_code: 0,
        }
    }
}

impl Answer {
    /// The exit code with `--strict` when a check fails.
    pub const FAILED_CHECK: u8 = 6;

    /// The same answer, ended by `stop`.
    pub fn stopped(mut self, stop: Stop) -> Self {
        (self.status, self.exit_code) = (stop.status(), stop.exit_code());
        match stop {
            Stop::Question(question) => self.question = Some(question),
            stop => self.message = Some(stop.to_string()),
        }
        self
    }

    /// Whether the status is `done`.
    pub fn is_done(&self) -> bool {
        self.exit_code == 0
    }

    /// The checks that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.status == Verdict::Fail)
    }

    /// The contract's exit code. With `strict`, a failed check counts.
    pub fn exit_code(&self, strict: bool) -> u8 {
        if self.is_done() && strict && self.failures().next().is_some() { Self::FAILED_CHECK } else { self.exit_code }
    }
}

impl From<Stop> for Answer {
    fn from(stop: Stop) -> Self {
        Self::default().stopped(stop)
    }
}

impl From<crate::knowledge::Reply> for Answer {
    fn from(reply: crate::knowledge::Reply) -> Self {
        Self { answer: Some(reply.text), sources: reply.passages, ..Self::default() }
    }
}
