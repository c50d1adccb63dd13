//! Each format's writer.

use super::{Checked, Format, Made, Subject};
use crate::finding::Stop;
use crate::store::OutputFile;

pub(super) fn make(
    checked: &Checked,
    stem: &str,
    formats: &[Format],
    trace: &mut dyn FnMut(&str),
    progress: crate::frame::Progress,
) -> Result<Made, Stop> {
    if let Subject::Frame(building) = &checked.subject {
        return super::frame::make(checked, building, stem, formats, trace, progress);
    }
    let mut made = Made::default();
    for &format in formats {
        let bytes = match (format, &checked.subject) {
            (Format::Spec, _) => spec_file(checked),
            (_, super::Subject::Section(section)) => super::section::file(section, format)?,
            _ => return Err(super::Offer::FRAME.lacks(format)),
        };
        let name = format!("{stem}.{}", format.ending());
        trace(&format!("write: {name}, {} bytes", bytes.len()));
        made.files.push(OutputFile { name, bytes });
    }
    Ok(made)
}

pub(super) fn spec_file(checked: &Checked) -> Vec<u8> {
    let mut file = checked.file.to_value();
    if let Some(save) = &checked.naming.save {
        file["save"] = save.as_str().into();
    }
    format!("{file:#}\n").into_bytes()
}
