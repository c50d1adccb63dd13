//! The typed calls, and what they give back.

pub mod calc;
pub mod plan;

use std::fmt;

use serde_json::Value;

use crate::finding::Stop;

/// One step that a planner can take.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// Finds a catalog name.
    Lookup(String),
    /// Works out an expression with units.
    Calc(String),
    /// Changes the planner's own draft, and so comes with its outcome.
    Edit {
        /// The call as it was written.
        call: String,
        /// What it gave back, or why it was refused.
        outcome: Result<String, String>,
    },
    /// Validates a spec and checks that it can exist.
    Check(Value),
    /// Ends with a question.
    Ask(String),
    /// Ends with the outcome of the last check.
    Finish,
}

/// What a call gave back.
#[derive(Clone, Debug, PartialEq)]
pub enum Observation {
    /// A catalog name, or a calculated value.
    Value(String),
    /// No catalog has the name; these are the nearest.
    Unknown(Vec<String>),
    /// The spec can exist; it breaks these rules.
    Sound(Vec<String>),
    /// The expression or the spec was refused.
    Refused(Stop),
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lookup(name) => write!(f, "lookup({name})"),
            Self::Calc(expression) => write!(f, "calc({expression})"),
            Self::Edit { call, .. } => f.write_str(call),
            Self::Check(spec) => write!(f, "check({spec})"),
            Self::Ask(question) => write!(f, "ask({question})"),
            Self::Finish => f.write_str("finish()"),
        }
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value(value) => f.write_str(value),
            Self::Unknown(nearest) => write!(f, "not in a catalog; nearest: {}", nearest.join(", ")),
            Self::Sound(failed) if failed.is_empty() => f.write_str("sound"),
            Self::Sound(failed) => write!(f, "sound, but fails: {}", failed.join("; ")),
            Self::Refused(stop) => write!(f, "{}: {stop}", stop.status()),
        }
    }
}
