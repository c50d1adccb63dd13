//! SVG, sized in millimetres so that it prints to scale.

use std::fmt::Write;

use crate::drawing::{CHAIN_DASHES, Drawing, Font, Ink, Mark};
use crate::shape::{Edge, Path, Point};

/// The white space around the drawing, in mm.
const MARGIN: f64 = 6.0;

/// The drawing as an SVG file.
pub fn svg(drawing: &Drawing) -> Vec<u8> {
    let picture = drawing.picture(MARGIN);
    let Point { x: width, y: height } = picture.size;
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.2}mm\" height=\"{height:.2}mm\" viewBox=\"0 0 {width:.2} {height:.2}\" \
         font-family=\"Liberation Sans, Arial, Helvetica, sans-serif\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <title>{}</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
        escaped(&drawing.title)
    );
    for mark in &picture.marks {
        out += &match mark {
            Mark::Stroke { paths, weight, ink, chain } => {
                let dashes = if *chain {
                    format!(" stroke-dasharray=\"{}\"", CHAIN_DASHES.map(|it| it.to_string()).join(" "))
                } else {
                    String::new()
                };
                format!(
                    "<path fill=\"none\" stroke=\"{}\" stroke-width=\"{weight}\"{dashes} d=\"{}\"/>\n",
                    hex(*ink),
                    data(paths, height)
                )
            }
            Mark::Fill(paths, ink) => {
                format!("<path fill=\"{}\" fill-rule=\"evenodd\" d=\"{}\"/>\n", hex(*ink), data(paths, height))
            }
            Mark::Text(text, ink) => format!(
                "<text transform=\"translate({:.3} {:.3}){}\" font-size=\"{:.3}\"{} fill=\"{}\">{}</text>\n",
                text.at.x,
                height - text.at.y,
                if text.upright { " rotate(-90)" } else { "" },
                text.height / Font::CAP_HEIGHT,
                if text.font == Font::Bold { " font-weight=\"bold\"" } else { "" },
                hex(*ink),
                escaped(text.content())
            ),
        };
    }
    (out + "</svg>\n").into_bytes()
}

/// Path data, with Y measured down from `height`.
fn data(paths: &[Path], height: f64) -> String {
    let mut data = String::new();
    let mut step = |command: &str, to: Point| {
        write!(data, "{command}{:.3} {:.3}", to.x, height - to.y).expect("a string takes any text")
    };
    for path in paths {
        step("M", path.vertices[0].at);
        for edge in path.edges() {
            match edge {
                Edge::Line(_, to) => step("L", to),
                // In halves, since rounding would shift the centre of an arc near a half turn.
                Edge::Arc(arc) => [0.5, 1.0].into_iter().for_each(|share| {
                    step(&format!("A{0:.3} {0:.3} 0 0 {1} ", arc.radius, u8::from(arc.sweep < 0.0)), arc.at(share));
                }),
            }
        }
    }
    data
}

fn hex(Ink([red, green, blue]): Ink) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
