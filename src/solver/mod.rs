//! Finite elements, which know nothing of buildings.

mod sets;

pub use sets::Sets;
