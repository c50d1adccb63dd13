//! Format-free graphics and annotation.
//!
//! A [`Drawing`] is what CAD holds: geometry at 1:1, with dimensions, leaders and hatches that keep their meaning.
//! A [`Picture`] is what a printer holds: strokes, fills and text in millimetres of paper.

mod callouts;
mod dimensions;
mod hatch;
mod picture;
mod scale;
mod text;

use crate::shape::{Bounds, Path, Point, point};
use crate::units::Unit;

pub use callouts::Leader;
pub use dimensions::{Dimension, Edge, Span};
pub use hatch::{Hatch, Pattern, PatternLine};
pub use picture::{CHAIN_DASHES, Ink, Mark, Picture};
pub use scale::Scale;
pub use text::{Font, Text};

/// The height of dimensions and call-outs, in mm of paper.
pub const TEXT: f64 = 2.5;
/// The length of a leader's arrowhead, in mm of paper.
pub const ARROW: f64 = 2.0;

/// What an item is, which sets its CAD layer, colour and line weight. The order is that of the office's layer names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// Concrete outlines.
    Concrete,
    /// Steel outlines.
    Steel,
    /// Longitudinal bars.
    Bars,
    /// Stirrups and ties.
    Links,
    /// Prestressing strands.
    Strands,
    /// Hatching.
    Hatch,
    /// Centrelines.
    Centre,
    /// Dimensions.
    Dimensions,
    /// Call-outs, titles and notes.
    Text,
    /// Failed checks.
    Warnings,
}

impl Layer {
    /// Every layer, in order.
    pub const ALL: [Self; 10] = {
        use Layer::*;
        [Concrete, Steel, Bars, Links, Strands, Hatch, Centre, Dimensions, Text, Warnings]
    };

    /// The line weight, in mm.
    pub fn weight(self) -> f64 {
        match self {
            Self::Concrete => 0.5,
            Self::Steel => 0.35,
            Self::Links | Self::Warnings => 0.25,
            Self::Hatch | Self::Centre => 0.13,
            Self::Bars | Self::Strands | Self::Dimensions | Self::Text => 0.18,
        }
    }

    /// The AutoCAD colour index. Each reads on a dark screen and on white paper.
    pub fn colour_index(self) -> u8 {
        match self {
            Self::Concrete | Self::Steel | Self::Text | Self::Dimensions => 7,
            Self::Bars | Self::Strands => 150,
            Self::Links => 94,
            Self::Hatch | Self::Centre => 8,
            Self::Warnings => 1,
        }
    }

    /// The colour in print.
    pub fn ink(self) -> Ink {
        match self {
            Self::Hatch | Self::Centre => Ink::GREY,
            Self::Warnings => Ink::RED,
            _ => Ink::BLACK,
        }
    }
}

/// One thing in a drawing.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    /// A line, outline or circle.
    Stroke(Layer, Path),
    /// A filled or patterned area.
    Hatch(Layer, Hatch),
    /// One level line of text.
    Text(Layer, Text),
    /// A linear dimension.
    Dimension(Dimension),
    /// The leader of a call-out.
    Leader(Leader),
}

/// Geometry at 1:1 in the drawing's unit, annotated for one scale of print.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// What it shows.
    pub title: String,
    /// The unit of its coordinates.
    pub unit: Unit,
    /// The scale at which its annotation prints at full size.
    pub scale: Scale,
    /// The name of each layer, in the order of [`Layer::ALL`].
    pub layers: [String; Layer::ALL.len()],
    /// Its items, from the back to the front.
    pub items: Vec<Item>,
}

impl Drawing {
    /// How many drawing units print as one millimetre.
    pub fn pen(&self) -> f64 {
        self.scale.0 * 1e-3 / self.unit.factor()
    }

    /// The name of `layer`.
    pub fn layer(&self, layer: Layer) -> &str {
        &self.layers[layer as usize]
    }

    /// How many decimals its dimensions have, at most.
    pub fn decimals(&self) -> usize {
        match self.unit.symbol() {
            "mm" => 1,
            "cm" => 2,
            "in" => 3,
            _ => 4,
        }
    }

    /// What follows a dimension's number.
    pub fn suffix(&self) -> &'static str {
        match self.unit.symbol() {
            "in" => "\"",
            "ft" => "'",
            _ => "",
        }
    }

    /// A length in drawing units, as its dimensions write it.
    pub fn written(&self, length: f64) -> String {
        // CAD rounds a half up, where the conversion of units may have left it a hair under.
        let digits = format!("{:.*}", self.decimals(), length * (1.0 + 1e-9));
        format!("{}{}", digits.trim_end_matches('0').trim_end_matches('.'), self.suffix())
    }

    /// The least rectangle around everything.
    pub fn bounds(&self) -> Bounds {
        let marks =
            self.items.iter().filter(|item| !matches!(item, Item::Hatch(..))).flat_map(|item| item.marks(self.pen()));
        Bounds::around(marks.flat_map(|mark| mark.bounds().corners()))
    }

    /// Adds `lines` of text under everything, starting at `left`. Each has its layer, font and height in mm of paper.
    pub fn add_below(&mut self, left: f64, lines: impl IntoIterator<Item = (Layer, Font, f64, String)>) {
        let (pen, mut y) = (self.pen(), self.bounds().min.y - 1.5 * self.pen());
        for (layer, font, height, line) in lines {
            y -= 1.75 * height * pen;
            self.items.push(Item::Text(layer, Text::new(point(left, y), height * pen, font, &line)));
        }
    }

    /// Moves everything by `offset`.
    pub fn shift(&mut self, offset: Point) {
        let moved = |p: Point| p + offset;
        for item in &mut self.items {
            match item {
                Item::Stroke(_, path) => *path = path.mapped(&moved),
                Item::Hatch(_, hatch) => hatch.loops.iter_mut().for_each(|path| *path = path.mapped(&moved)),
                Item::Text(_, text) => text.at = moved(text.at),
                Item::Dimension(it) => {
                    [&mut it.from, &mut it.to, &mut it.line, &mut it.text.at].into_iter().for_each(|p| *p = moved(*p))
                }
                Item::Leader(leader) => leader.0.iter_mut().for_each(|p| *p = moved(*p)),
            }
        }
    }
}

/// Lays `drawings` out in rows from the origin downward, so that none touches another.
pub fn arrange(drawings: &mut [Drawing]) {
    let (across, mut top) = ((drawings.len() as f64 * 1.5).sqrt().ceil().max(1.0) as usize, 0.0);
    let gap = 15.0 * drawings.iter().map(Drawing::pen).fold(0.0, f64::max);
    for row in drawings.chunks_mut(across) {
        let (mut left, mut tallest) = (0.0, 0.0_f64);
        for drawing in row {
            let bounds = drawing.bounds();
            // Whole offsets keep round coordinates round.
            drawing.shift(point((left - bounds.min.x).ceil(), (top - bounds.max.y).floor()));
            left += bounds.width() + gap + 1.0;
            tallest = tallest.max(bounds.height());
        }
        top -= tallest + gap + 1.0;
    }
}
