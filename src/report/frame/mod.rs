//! What people read about a frame: the read-back, the summary and the HTML report.

mod page;
mod scene;
mod summary;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use page::SCRIPTS;
pub use page::html;
pub use summary::summary;
pub use words::understood;
