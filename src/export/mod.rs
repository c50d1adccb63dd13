//! One writer for each format. Writers return bytes and touch no files.

mod cad;
mod dxf;
pub mod frame;
mod geometry;
mod pdf;
mod png;
mod pyautocad;
mod scr;
mod svg;

pub use dxf::dxf;
pub use geometry::geometry;
pub use pdf::pdf;
pub use png::png;
pub use pyautocad::pyautocad;
pub use scr::scr;
pub use svg::svg;
