//! What Corbel finds while it works: checks, assumptions, and reasons to stop.

use serde::Serialize;

/// How a rule came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It holds on stated values alone.
    Pass,
    /// It is broken.
    Fail,
    /// It holds only on an assumed value, which the message names.
    Conditional,
    /// An input is missing, which the message names.
    NotChecked,
}

/// One rule applied to one member or building.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// The rule's name, with its clause.
    pub rule: String,
    /// How it came out.
    pub status: Verdict,
    /// The value, the limit and, for a failure, a fix.
    pub message: String,
    /// The id of the knowledge entry behind the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A default that was applied, or an inference that was made.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    /// What was assumed and why, as a sentence.
    pub text: String,
    /// The id of the knowledge entry, or the firm's file, behind it.
    pub source: Option<String>,
}

impl Assumption {
    /// An assumption that rests on no knowledge entry.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), source: None }
    }

    /// An assumption taken from the knowledge entry `source`.
    pub fn cited(text: impl Into<String>, source: impl Into<String>) -> Self {
        Self { text: text.into(), source: Some(source.into()) }
    }
}

impl std::fmt::Display for Assumption {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.source {
            Some(source) => write!(f, "{} [{source}]", self.text),
            None => f.write_str(&self.text),
        }
    }
}

/// Why no files can be made. Each message names the cause and the remedy.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    /// Something needed is missing, unknown, contradictory or uncertain.
    #[error("{0}")]
    Question(String),
    /// Not something that Corbel makes.
    #[error("{0}")]
    Declined(String),
    /// Understood, but it cannot exist.
    #[error("{0}")]
    Impossible(String),
    /// Bad usage or a malformed spec. Where the spec came from a request, it becomes a question.
    #[error("{0}")]
    Invalid(String),
    /// Anything else: the disk, the network, a damaged model.
    #[error("{0}")]
    Failed(String),
}

impl Stop {
    /// The contract's status.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Question(_) => "question",
            Self::Declined(_) => "declined",
            Self::Impossible(_) => "impossible",
            Self::Invalid(_) | Self::Failed(_) => "error",
        }
    }

    /// The contract's exit code.
    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Failed(_) => 1,
            Self::Invalid(_) => 2,
            Self::Question(_) => 3,
            Self::Declined(_) => 4,
            Self::Impossible(_) => 5,
        }
    }
}
