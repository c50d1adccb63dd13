//! What people read: sheets and reports.

pub mod frame;
mod sheet;

pub use sheet::sheets;
