//! The forward pass and its kernels. It knows nothing of homes, downloads or text.

mod attention;
mod matrix;
mod network;
mod pass;
pub(super) mod pool;
mod product;
pub(super) mod rows;
mod simd;
mod tensor;

pub(super) use attention::{Memory, Tile};
pub(super) use matrix::{Matrix, Multiplier, row};
pub(super) use network::Network;
pub(super) use pass::Pass;
pub use pool::threads;
pub use simd::Kernels;
pub(super) use tensor::Stored;
