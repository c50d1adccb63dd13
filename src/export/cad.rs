//! What the writers for CAD programs share: numbers, text and the dimension style.

use std::fmt::{self, Display};

use crate::drawing::{ARROW, Dimension, Drawing, Font, TEXT};

/// A coordinate without the noise of unit conversion, and never with an exponent.
#[derive(Clone, Copy)]
pub(super) struct Real(pub f64);

impl Real {
    pub fn value(self) -> f64 {
        // Adding zero turns -0 into 0.
        if self.0.abs() < 1e5 { (self.0 * 1e10).round() / 1e10 + 0.0 } else { self.0 }
    }
}

impl Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value().fmt(f)
    }
}

/// The name and font file of the text style for `font`.
pub(super) fn text_style(font: Font) -> (&'static str, &'static str) {
    match font {
        Font::Regular => ("CORBEL", "arial.ttf"),
        Font::Bold => ("CORBEL-BOLD", "arialbd.ttf"),
    }
}

/// `text` with nothing left that AutoCAD would take for a control code.
pub(super) fn literal(text: &str) -> String {
    let escape = ["\\U+", "\\M+"].iter().any(|code| text.to_uppercase().contains(code));
    let text = if escape { text.replace('\\', "\\U+005C") } else { text.to_owned() };
    if text.contains("%%") || text.contains("%<") { text.replace('%', "%%%") } else { text }
}

/// What overrides a dimension's text; `<>` stands for the measurement, so that it stays live.
pub(super) fn dimension_text(dimension: &Dimension) -> &'static str {
    if dimension.diameter { "%%c<>" } else { "<>" }
}

/// The name of the dimension style, which differs wherever its settings do.
pub(super) fn dimension_style(drawing: &Drawing) -> String {
    format!("CORBEL-{}-{}", drawing.unit.symbol().to_uppercase(), drawing.scale.0)
}

/// A dimension style's numeric settings, each with its DXF group code, in the order of a DXF record.
pub(super) fn dimension_settings(drawing: &Drawing) -> [(&'static str, u16, f64); 15] {
    [
        ("DIMSCALE", 40, drawing.pen()),
        ("DIMASZ", 41, ARROW),
        ("DIMEXO", 42, Dimension::OFFSET),
        ("DIMEXE", 44, Dimension::EXTENSION),
        ("DIMTXT", 140, TEXT),
        ("DIMTSZ", 142, Dimension::TICK),
        ("DIMLFAC", 144, 1.0),
        ("DIMGAP", 147, Dimension::GAP),
        ("DIMTIH", 73, 0.0),
        ("DIMTOH", 74, 0.0),
        ("DIMTAD", 77, 1.0),
        ("DIMZIN", 78, 8.0),
        ("DIMTOFL", 172, 1.0),
        ("DIMDEC", 271, drawing.decimals() as f64),
        ("DIMLUNIT", 277, 2.0),
    ]
}
