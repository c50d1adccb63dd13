//! A section's files.

use super::{Format, Offer};
use crate::finding::Stop;
use crate::section::Section;
use crate::{export, report};

/// The content of one of a section's files, other than its spec.
pub(super) fn file(section: &Section, format: Format) -> Result<Vec<u8>, Stop> {
    match format {
        Format::Dxf => Ok(export::dxf(&[section.drawing()])),
        Format::Svg => Ok(export::svg(&section.drawing())),
        Format::Png => export::png(&section.drawing()),
        Format::Scr => Ok(export::scr(&section.drawing())),
        Format::Pyautocad => Ok(export::pyautocad(&section.drawing())),
        Format::Json => Ok(export::geometry(section)),
        Format::Pdf => report::sheets(&[section]),
        _ => Err(Offer::SECTION.lacks(format)),
    }
}
