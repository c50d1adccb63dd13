//! A spec to its checks and files.

mod answer;
mod readback;

pub use answer::Answer;
