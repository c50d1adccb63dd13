//! The integration tests, as modules of one binary.

mod llm;
mod model_home;
