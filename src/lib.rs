//! Corbel.
