//! Bars, strands, the detailing limits of ACI 318-19 and EN 1992-1-1, and the office defaults. All values are SI.

mod bars;
mod defaults;
mod limits;
mod snippets;

pub use bars::{BarSize, strand_area};
pub use defaults::{Defaults, LAYERS, Setting, TITLE_FIELDS};
pub use limits::{MPA, PSI, Rules};
pub use snippets::{Snippet, snippets, snippets_in};
