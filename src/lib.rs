//! Corbel reads a structural engineer's plain words and makes CAD sections and solved frames, offline.
//!
//! Modules are listed from the top layer down; each uses only those after it. See `ARCHITECTURE.md`.

pub mod agent;
pub mod catalog;
pub mod cli;
pub mod drawing;
pub mod export;
pub mod finding;
pub mod frame;
pub mod job;
pub mod knowledge;
pub mod llm;
pub mod reader;
pub mod report;
pub mod rules;
pub mod section;
pub mod shape;
pub mod solver;
pub mod spec;
pub mod store;
pub mod tools;
pub mod units;
