//! The integration tests, as modules of one binary.

mod gguf_families;
mod llm;
mod model_home;
