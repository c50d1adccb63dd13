//! The typed calls, and what runs them.

pub mod calc;
