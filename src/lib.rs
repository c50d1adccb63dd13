//! Corbel reads a structural engineer's plain words and makes CAD sections and solved frames, offline.
//!
//! [`job`] takes a [`spec`] to its checks and files, [`agent`] reads words into a spec, and [`schedule`] does both for
//! a whole table. Every fault is a [`finding::Stop`] whose message names the cause and the remedy.
//!
//! ```
//! use corbel::job::{self, Format};
//! use corbel::{knowledge::Knowledge, store::Home};
//!
//! // `Home::locate()` finds the user's own, with the firm's defaults.
//! let knowledge = Knowledge::open(&Home::at("empty-home"));
//! let spec = r#"{"kind": "steel", "section": "W14X90"}"#.parse()?;
//! let checked = job::check(&spec, &knowledge)?;
//! let made = job::make(&checked, &[Format::Dxf], &mut |_| {})?;
//! assert_eq!(made.files[0].name, "W14X90.dxf");
//! # Ok::<(), corbel::finding::Stop>(())
//! ```
//!
//! `ARCHITECTURE.md` gives the layers, and which module may use which.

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
pub mod mcp;
pub mod reader;
pub mod report;
pub mod rules;
pub mod schedule;
pub mod section;
pub mod shape;
pub mod solver;
pub mod spec;
pub mod store;
pub mod tools;
pub mod units;
pub mod web;
