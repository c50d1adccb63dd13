//! Linear dimensions, set in tiers so that no text meets a line or another text.

use super::{Drawing, Font, Item, TEXT, Text};
use crate::shape::{Bounds, Path, Point, point};

/// The side of the section on which a dimension stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// Under it, measuring along X.
    Bottom,
    /// Over it, measuring along X.
    Top,
    /// To its left, measuring along Y.
    Left,
}

/// A distance to be dimensioned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// Where the dimension stands.
    pub edge: Edge,
    /// The two points.
    pub ends: [Point; 2],
    /// Whether it is a diameter.
    pub diameter: bool,
}

/// A placed dimension, along X or, if its text is upright, along Y.
#[derive(Clone, Debug, PartialEq)]
pub struct Dimension {
    /// The first point measured.
    pub from: Point,
    /// The second.
    pub to: Point,
    /// Where the dimension line meets the extension line of `to`.
    pub line: Point,
    /// The value, as placed.
    pub text: Text,
    /// Whether the text is away from the middle.
    pub moved: bool,
    /// Whether it is a diameter.
    pub diameter: bool,
}

impl Dimension {
    /// From a measured point to the start of its extension line, in mm of paper.
    pub const OFFSET: f64 = 1.0;
    /// How far an extension line passes the dimension line.
    pub const EXTENSION: f64 = 1.2;
    /// How far a tick reaches along and across the line.
    pub const TICK: f64 = 0.8;
    /// From the line to its text.
    pub const GAP: f64 = 0.9;

    /// The dimension line, extension lines and ticks, with `pen` drawing units to a millimetre.
    pub fn strokes(&self, pen: f64) -> Vec<Path> {
        let along = self.text.direction();
        let on_line = |p: Point| self.line + along * (p - self.line).dot(along);
        let reach =
            Bounds::around([self.from, self.to, self.text.at, self.text.at + along * self.text.width()].map(on_line));
        let mut strokes = vec![Path::through([reach.min, reach.max])];
        for end in [self.from, self.to] {
            let (foot, tick) = (on_line(end), (along + along.left()) * (Self::TICK * pen));
            let outward = (foot - end).unit() * pen;
            strokes.push(Path::through([end + outward * Self::OFFSET, foot + outward * Self::EXTENSION]));
            strokes.push(Path::through([foot - tick, foot + tick]));
        }
        strokes
    }
}

impl Drawing {
    /// Dimensions `spans` around `section`, the shortest nearest. One of no length is left out.
    pub fn add_dimensions(&mut self, section: Bounds, spans: &[Span]) {
        for edge in [Edge::Bottom, Edge::Top, Edge::Left] {
            self.add_tiers(section, edge, spans.iter().filter(|span| span.edge == edge).collect());
        }
    }

    fn add_tiers(&mut self, section: Bounds, edge: Edge, mut spans: Vec<&Span>) {
        let pen = self.pen();
        let (along, outward, corner) = match edge {
            Edge::Bottom => (point(1.0, 0.0), point(0.0, -1.0), section.min),
            Edge::Top => (point(1.0, 0.0), point(0.0, 1.0), section.max),
            Edge::Left => (point(0.0, 1.0), point(-1.0, 0.0), section.min),
        };
        let stations_of = |span: &Span| span.ends.map(|end| end.dot(along));
        let length = |span: &Span| (span.ends[1] - span.ends[0]).dot(along).abs();
        spans.retain(|span| length(span) > 1e-3 * pen);
        spans.sort_by(|a, b| length(a).total_cmp(&length(b)));
        let stations: Vec<f64> = spans.iter().flat_map(|span| stations_of(span)).collect();
        // The stretches of line that each tier already has.
        let mut tiers: Vec<Vec<[f64; 2]>> = Vec::new();
        for span in spans {
            let [a, b] = stations_of(span);
            let content = format!("{}{}", if span.diameter { "Ø" } else { "" }, self.written(length(span)));
            let width = Font::Regular.width(&content, TEXT * pen);
            // Text that does not fit slides past the span, inward on the left edge so that it keeps clear of the corners.
            let onward = edge != Edge::Left || a.midpoint(b) < section.centre().y;
            let room = width / 2.0 + 0.9 * pen;
            let blocked = |at: f64| stations.iter().any(|station| (station - at).abs() < room);
            let (mut at, mut moved) = (a.midpoint(b), false);
            while blocked(at) {
                (at, moved) = (at + if onward { 0.5 } else { -0.5 } * pen, true);
            }
            let used = [a.min(b).min(at - room), a.max(b).max(at + room)];
            let free =
                |tier: &Vec<[f64; 2]>| tier.iter().all(|it| it[0].max(used[0]) > it[1].min(used[1]) - 1e-3 * pen);
            let tier = tiers.iter().position(free).unwrap_or(tiers.len());
            tiers.resize(tiers.len().max(tier + 1), Vec::new());
            tiers[tier].push(used);

            // Text stands over its line, which under the section is between the line and the concrete.
            let offset = (if edge == Edge::Bottom { 7.5 } else { 5.0 } + 6.0 * tier as f64) * pen;
            let on_line = |station: f64| along * station + outward * (corner.dot(outward) + offset);
            let mut text = Text::new(
                on_line(at - width / 2.0) + along.left() * (Dimension::GAP * pen),
                TEXT * pen,
                Font::Regular,
                &content,
            );
            text.upright = edge == Edge::Left;
            let [from, to] = span.ends;
            self.items.push(Item::Dimension(Dimension {
                from,
                to,
                line: on_line(b),
                text,
                moved,
                diameter: span.diameter,
            }));
        }
    }
}
