//! An AutoCAD script, which the SCRIPT command runs in the open drawing.

use super::cad::{Real, dimension_settings, dimension_text, literal, text_style};
use crate::drawing::{Drawing, Font, Item, Layer};
use crate::shape::{Edge, Path, Point};

/// The drawing as an AutoCAD script. Hatches are left out.
///
/// Each answer to a prompt has its own line, and an empty line is the Enter that ends a command.
pub fn scr(drawing: &Drawing) -> Vec<u8> {
    let mut script = Script { lines: Vec::new(), drawing, layer: None, font: None };
    script.say(&[&format!("; Drawn by Corbel. Coordinates are in {}.", drawing.unit.symbol())]);
    // Without this, text that starts like a LISP expression could be run.
    script.say(&["TEXTEVAL", "0"]);
    script.use_font(Font::Regular);
    for (name, _, value) in dimension_settings(drawing) {
        script.say(&[name, &Real(value).to_string()]);
    }
    // A full stop clears the suffix.
    script.say(&[
        "DIMPOST",
        if drawing.suffix().is_empty() { "." } else { drawing.suffix() },
        "DIMTXSTY",
        text_style(Font::Regular).0,
    ]);
    drawing.items.iter().for_each(|item| script.draw(item));
    script.say(&["_.ZOOM", "_E", ""]);
    script.lines.join("\r\n").into_bytes()
}

struct Script<'a> {
    lines: Vec<String>,
    drawing: &'a Drawing,
    layer: Option<Layer>,
    font: Option<Font>,
}

impl Script<'_> {
    fn say(&mut self, answers: &[&str]) {
        self.lines.extend(answers.iter().map(|answer| answer.to_string()));
    }

    fn use_layer(&mut self, layer: Layer) {
        if self.layer.replace(layer) != Some(layer) {
            let [name, colour, weight] =
                [ascii(self.drawing.layer(layer)), layer.colour_index().to_string(), layer.weight().to_string()];
            self.say(&["_.-LAYER", "_M", &name, "_C", &colour, "", "_LW", &weight, "", ""]);
        }
    }

    fn use_font(&mut self, font: Font) {
        if self.font.replace(font) != Some(font) {
            let (name, file) = text_style(font);
            self.say(&["_.-STYLE", name, file, "0", "1", "0", "_N", "_N"]);
        }
    }

    fn draw(&mut self, item: &Item) {
        match item {
            Item::Hatch(..) => {}
            Item::Stroke(layer, path) => self.stroke(*layer, path),
            Item::Text(layer, text) => {
                self.use_layer(*layer);
                self.use_font(text.font);
                self.say(&[
                    "_.TEXT",
                    &at(text.at),
                    &Real(text.height).to_string(),
                    "0",
                    &ascii(&literal(text.content())),
                ]);
            }
            Item::Dimension(it) => {
                self.use_layer(Layer::Dimensions);
                let direction = if it.text.upright { "_V" } else { "_H" };
                self.say(&["_.DIMLINEAR", &at(it.from), &at(it.to), "_T", dimension_text(it), direction, &at(it.line)]);
            }
            Item::Leader(leader) => {
                self.stroke(Layer::Text, &leader.path());
                let [a, b, c] = leader.arrow(self.drawing.pen()).map(at);
                self.say(&["_.SOLID", &a, &b, &c, "", ""]);
            }
        }
    }

    fn stroke(&mut self, layer: Layer, path: &Path) {
        self.use_layer(layer);
        if let Some((centre, radius)) = path.as_circle() {
            return self.say(&["_.CIRCLE", &at(centre), &Real(radius).to_string()]);
        }
        self.say(&["_.PLINE", &at(path.vertices[0].at), "_W", "0", "0"]);
        let last = path.edges().count() - 1;
        for (i, edge) in path.edges().enumerate() {
            match edge {
                Edge::Line(..) if i == last && path.closed => {}
                Edge::Line(_, to) => self.say(&[&at(to)]),
                Edge::Arc(arc) => self.say(&["_A", "_S", &at(arc.at(0.5)), &at(arc.at(1.0)), "_L"]),
            }
        }
        self.say(&[if path.closed { "_C" } else { "" }]);
    }
}

/// A point, with the running object snaps held off it.
fn at(p: Point) -> String {
    format!("_NON {},{}", Real(p.x), Real(p.y))
}

/// `text` in ASCII, which every code page reads, and starting with nothing that makes a comment or an expression.
fn ascii(text: &str) -> String {
    let spelt = |(i, unit): (usize, u16)| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && (i > 0 || !b";(!' ".contains(&byte)) => char::from(byte).to_string(),
        _ => format!("\\U+{unit:04X}"),
    };
    text.encode_utf16().enumerate().map(spelt).collect()
}
