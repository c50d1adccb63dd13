//! Strokes, fills and text, as a printer or a screen shows them.

use super::{Drawing, Item, Layer, Pattern, Text};
use crate::shape::{Bounds, Path, Point, point};

/// The dashes and gaps of a centreline, in mm of paper.
pub const CHAIN_DASHES: [f64; 4] = [6.0, 1.0, 1.0, 1.0];

/// A colour: red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(pub [u8; 3]);

impl Ink {
    /// For lines and text.
    pub const BLACK: Self = Self([0, 0, 0]);
    /// For hatching and lesser text.
    pub const GREY: Self = Self([105, 105, 105]);
    /// For rules and grids.
    pub const PALE: Self = Self([205, 205, 205]);
    /// For failed checks.
    pub const RED: Self = Self([196, 0, 0]);
}

/// One thing printed.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Lines.
    Stroke {
        /// Their paths.
        paths: Vec<Path>,
        /// Their weight, in mm of paper.
        weight: f64,
        /// Their colour.
        ink: Ink,
        /// Whether they have [`CHAIN_DASHES`].
        chain: bool,
    },
    /// The area inside an odd number of these paths.
    Fill(Vec<Path>, Ink),
    /// Text.
    Text(Text, Ink),
}

impl Mark {
    /// Unbroken lines.
    pub fn lines(paths: Vec<Path>, weight: f64, ink: Ink) -> Self {
        Self::Stroke { paths, weight, ink, chain: false }
    }

    /// The least rectangle around it.
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Stroke { paths, .. } | Self::Fill(paths, _) => {
                Bounds::around(paths.iter().flat_map(|path| path.bounds().corners()))
            }
            Self::Text(text, _) => text.bounds(),
        }
    }

    /// The mark moved by `offset`, then enlarged by `factor` about the origin.
    pub fn placed(mut self, offset: Point, factor: f64) -> Self {
        let map = |p: Point| (p + offset) * factor;
        match &mut self {
            Self::Stroke { paths, .. } | Self::Fill(paths, _) => {
                paths.iter_mut().for_each(|path| *path = path.mapped(&map))
            }
            Self::Text(text, _) => (text.at, text.height) = (map(text.at), text.height * factor),
        }
        self
    }
}

/// A page, in millimetres from its bottom left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    /// Its width and height.
    pub size: Point,
    /// Its marks, from the back to the front.
    pub marks: Vec<Mark>,
}

impl Picture {
    /// Prints `other` on this one, with its bottom left at `corner`.
    pub fn paste(&mut self, other: Self, corner: Point) {
        self.marks.extend(other.marks.into_iter().map(|mark| mark.placed(corner, 1.0)));
    }
}

impl Item {
    /// What it prints as, in drawing units, with `pen` of them to a millimetre.
    pub fn marks(&self, pen: f64) -> Vec<Mark> {
        let lines = |layer: Layer, paths| Mark::Stroke {
            paths,
            weight: layer.weight(),
            ink: layer.ink(),
            chain: layer == Layer::Centre,
        };
        match self {
            Self::Stroke(layer, path) => vec![lines(*layer, vec![path.clone()])],
            Self::Hatch(layer, hatch) if hatch.pattern == Pattern::Solid => {
                vec![Mark::Fill(hatch.loops.clone(), layer.ink())]
            }
            Self::Hatch(layer, hatch) => vec![lines(*layer, hatch.strokes(pen))],
            Self::Text(layer, text) => vec![Mark::Text(text.clone(), layer.ink())],
            Self::Dimension(it) => {
                vec![lines(Layer::Dimensions, it.strokes(pen)), Mark::Text(it.text.clone(), Ink::BLACK)]
            }
            Self::Leader(it) => {
                vec![lines(Layer::Text, vec![it.path()]), Mark::Fill(vec![Path::polygon(it.arrow(pen))], Ink::BLACK)]
            }
        }
    }
}

impl Drawing {
    /// The drawing as it prints at its scale, with `margin` millimetres around it.
    pub fn picture(&self, margin: f64) -> Picture {
        let (pen, bounds) = (self.pen(), self.bounds().grown(margin * self.pen()));
        let marks =
            self.items.iter().flat_map(|item| item.marks(pen)).map(|mark| mark.placed(bounds.min * -1.0, pen.recip()));
        Picture { size: point(bounds.width(), bounds.height()) * pen.recip(), marks: marks.collect() }
    }
}
