//! A Python script that draws in a running AutoCAD through pyautocad, as Zhang et al.'s do.

use serde_json::Value;

use super::cad::{Real, dimension_settings, dimension_style, dimension_text, literal, text_style};
use crate::drawing::{Drawing, Font, Item, Layer};
use crate::shape::{Path, Point};

/// The functions that every script calls.
const PRELUDE: &str = include_str!("pyautocad_prelude.py");

/// The drawing as a pyautocad script. Hatches are left out.
pub fn pyautocad(drawing: &Drawing) -> Vec<u8> {
    let mut lines = vec![PRELUDE.to_owned(), String::new(), format!("# Coordinates are in {}.", drawing.unit.symbol())];
    let name = |layer| quoted(drawing.layer(layer));
    lines.extend(
        Layer::ALL.map(|it| format!("layer({}, {}, {})", name(it), it.colour_index(), (it.weight() * 100.0).round())),
    );
    lines.extend(
        [Font::Regular, Font::Bold].map(text_style).map(|(style, file)| format!("text_style({style:?}, {file:?})")),
    );
    // AutoCAD refuses an integer for a real setting, and the reverse.
    let typed = |(name, code, value): (&str, u16, f64)| match code {
        40..50 | 140..150 => format!("{name}={:?}", Real(value).value()),
        _ => format!("{name}={value}"),
    };
    let (style, settings) = (dimension_style(drawing), dimension_settings(drawing).map(typed).join(", "));
    let (suffix, font) = (quoted(drawing.suffix()), text_style(Font::Regular).0);
    lines.push(format!("dimension_style({style:?}, {settings}, DIMPOST={suffix}, DIMTXSTY={font:?})"));
    for item in &drawing.items {
        match item {
            Item::Hatch(..) => {}
            Item::Stroke(layer, path) => lines.push(stroke(&name(*layer), path)),
            Item::Text(layer, text) => {
                let (content, style) = (quoted(&literal(text.content())), text_style(text.font).0);
                lines.push(format!(
                    "text({}, {content}, {}, {}, {style:?})",
                    name(*layer),
                    pair(text.at),
                    Real(text.height)
                ));
            }
            Item::Dimension(it) => {
                let [from, to, line, middle] = [it.from, it.to, it.line, it.text.middle()].map(pair);
                let (layer, degrees) = (name(Layer::Dimensions), if it.text.upright { 90 } else { 0 });
                lines.push(format!(
                    "dimension({layer}, {from}, {to}, {line}, {degrees}, {:?}, {middle})",
                    dimension_text(it)
                ));
            }
            Item::Leader(leader) => {
                lines.push(stroke(&name(Layer::Text), &leader.path()));
                lines.push(format!(
                    "arrow({}, {})",
                    name(Layer::Text),
                    leader.arrow(drawing.pen()).map(pair).join(", ")
                ));
            }
        }
    }
    lines.push("acad.app.ZoomExtents()\n".into());
    lines.join("\n").into_bytes()
}

fn stroke(layer: &str, path: &Path) -> String {
    if let Some((centre, radius)) = path.as_circle() {
        return format!("circle({layer}, {}, {})", pair(centre), Real(radius));
    }
    let vertices: Vec<_> =
        path.vertices.iter().map(|it| format!("({}, {}, {})", Real(it.at.x), Real(it.at.y), Real(it.bulge))).collect();
    format!("polyline({layer}, [{}], closed={})", vertices.join(", "), if path.closed { "True" } else { "False" })
}

fn pair(p: Point) -> String {
    format!("({}, {})", Real(p.x), Real(p.y))
}

/// A Python string literal. JSON's is one.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
