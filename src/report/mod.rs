//! What people read: sheets and reports.

mod sheet;

pub use sheet::sheets;
