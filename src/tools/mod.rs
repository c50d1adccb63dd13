//! The typed calls, and what runs them.

pub mod calc;

use std::fmt;

/// One step that a planner can take.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// Finds a catalog name.
    Lookup(String),
    /// Works out an expression with units.
    Calc(String),
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lookup(name) => write!(f, "lookup({name})"),
            Self::Calc(expression) => write!(f, "calc({expression})"),
        }
    }
}
