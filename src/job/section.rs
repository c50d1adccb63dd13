//! A section's files.

use super::{Checked, Format, Offer, Subject};
use crate::finding::Stop;
use crate::section::{Section, drawn_together};
use crate::store::OutputFile;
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

/// The files called `stem` that hold all of `checked`'s sections: a DXF and a PDF, as far as `formats` has them.
pub fn combined(checked: &[&Checked], stem: &str, formats: &[Format]) -> Result<Vec<OutputFile>, Stop> {
    let sections = checked.iter().filter_map(|checked| match &checked.subject {
        Subject::Section(section) => Some(&**section),
        Subject::Frame(_) => None,
    });
    let sections: Vec<_> = sections.collect();
    if sections.is_empty() {
        return Ok(Vec::new());
    }
    let dxf = || export::dxf(&drawn_together(&sections));
    let (dxf, pdf) = rayon::join(
        || formats.contains(&Format::Dxf).then(dxf),
        || formats.contains(&Format::Pdf).then(|| report::sheets(&sections)).transpose(),
    );
    let named = |(format, bytes): (Format, Option<_>)| {
        Some(OutputFile { name: format!("{stem}.{}", format.ending()), bytes: bytes? })
    };
    Ok([(Format::Dxf, dxf), (Format::Pdf, pdf?)].into_iter().filter_map(named).collect())
}
