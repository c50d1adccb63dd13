//! The integration tests, as modules of one binary.

mod ask;
mod build;
mod fuzz;
mod gguf_families;
mod knowledge;
mod llm;
mod model_home;
mod program;
mod schedule;
