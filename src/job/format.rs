//! The formats that can be asked for, and which kind has which.

use std::str::FromStr;

use crate::finding::Stop;
use crate::spec::Spec;

/// A kind of output file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The CAD drawing.
    Dxf,
    /// The drawing, for a browser.
    Svg,
    /// The spec with the defaults that were applied.
    Spec,
    /// A sheet to scale.
    Pdf,
    /// The drawing as a picture.
    Png,
    /// The geometry.
    Json,
    /// An AutoCAD script.
    Scr,
    /// A Python script that draws in AutoCAD.
    Pyautocad,
    /// The SAP2000 text model.
    S2k,
    /// Displacements, reactions and member forces.
    Results,
    /// The report with its 3D view.
    Html,
    /// The results as tables.
    Csv,
    /// An OpenSeesPy script.
    Opensees,
    /// The ETABS text model.
    E2k,
}

use Format::*;

/// Each format's name and the ending of its file.
const FORMATS: [(Format, &str, &str); 14] = [
    (Dxf, "dxf", "dxf"),
    (Svg, "svg", "svg"),
    (Spec, "spec", "spec.json"),
    (Pdf, "pdf", "pdf"),
    (Png, "png", "png"),
    (Json, "json", "json"),
    (Scr, "scr", "scr"),
    (Pyautocad, "pyautocad", "pyautocad.py"),
    (S2k, "s2k", "s2k"),
    (Results, "results", "results.json"),
    (Html, "html", "html"),
    (Csv, "csv", "csv"),
    (Opensees, "opensees", "opensees.py"),
    (E2k, "e2k", "e2k"),
];

/// The formats of one kind of spec.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    what: &'static str,
    /// Written unless others are asked for.
    pub default: &'static [Format],
    /// Written on request.
    pub further: &'static [Format],
}

impl Offer {
    /// What a section has.
    pub const SECTION: Self =
        Self { what: "section", default: &[Dxf, Svg, Format::Spec], further: &[Pdf, Png, Json, Scr, Pyautocad] };
    /// What a frame has.
    pub const FRAME: Self =
        Self { what: "frame", default: &[S2k, Results, Html, Format::Spec], further: &[Csv, Json, Opensees, E2k] };

    /// What `spec` has.
    pub fn of(spec: &Spec) -> Self {
        if matches!(spec, Spec::Frame(_)) { Self::FRAME } else { Self::SECTION }
    }

    /// Every format, the default ones first.
    pub fn all(self) -> impl Iterator<Item = Format> {
        self.default.iter().chain(self.further).copied()
    }

    /// The formats to write, each once: those `asked` for or, if there are none, the default ones.
    pub fn choose(self, asked: &[Format]) -> Result<Vec<Format>, Stop> {
        if let Some(unsuited) = asked.iter().find(|asked| !self.all().any(|format| format == **asked)) {
            return Err(self.lacks(*unsuited));
        }
        let chosen = if asked.is_empty() { self.default } else { asked };
        Ok(self.all().filter(|format| chosen.contains(format)).collect())
    }

    pub(super) fn lacks(self, format: Format) -> Stop {
        let names: Vec<_> = self.all().map(Format::name).collect();
        Stop::Invalid(format!("A {} has no {} format. Choose from {}.", self.what, format.name(), names.join(", ")))
    }
}

impl Format {
    /// Its name in `--format`.
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// The ending of its file's name, without the first dot.
    pub fn ending(self) -> &'static str {
        FORMATS[self as usize].2
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = FORMATS.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name.trim()));
        found.map(|(format, ..)| *format).ok_or_else(|| format!("choose from {}", FORMATS.map(|row| row.1).join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_is_found_by_its_own_name() {
        for format in Offer::SECTION.all().chain(Offer::FRAME.all()) {
            assert_eq!(format.name().parse(), Ok(format));
        }
    }
}
