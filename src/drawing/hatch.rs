//! Filled and patterned areas.

use crate::shape::{Bounds, Path, Point, point};

/// What fills an area.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Solid ink.
    Solid,
    /// The diagonal lines of cut steel.
    Steel,
    /// The stipple of cut concrete.
    Concrete,
}

/// One family of a pattern's parallel lines, through the origin, in mm of paper.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PatternLine {
    /// Their direction, in degrees.
    pub angle: f64,
    /// From one line to the next: along them, and across them.
    pub step: Point,
    /// The lengths of dashes and gaps in turn; none for a full line.
    pub dashes: &'static [f64],
}

impl Pattern {
    /// Its families of lines.
    pub fn lines(self) -> &'static [PatternLine] {
        const STEEL: [PatternLine; 1] = [PatternLine { angle: 45.0, step: point(0.0, 1.2), dashes: &[] }];
        // Unrelated angles and steps keep the specks from lining up.
        const CONCRETE: [PatternLine; 3] = [
            PatternLine { angle: 17.0, step: point(4.3, 5.3), dashes: &[0.2, 6.1, 0.2, 9.7] },
            PatternLine { angle: 74.0, step: point(7.1, 6.7), dashes: &[0.5, 12.3] },
            PatternLine { angle: 133.0, step: point(5.9, 4.9), dashes: &[0.2, 8.3, 0.35, 10.9] },
        ];
        match self {
            Self::Solid => &[],
            Self::Steel => &STEEL,
            Self::Concrete => &CONCRETE,
        }
    }
}

/// An area inside an odd number of its loops.
#[derive(Clone, Debug, PartialEq)]
pub struct Hatch {
    /// What fills it.
    pub pattern: Pattern,
    /// Its closed boundaries.
    pub loops: Vec<Path>,
}

impl Hatch {
    /// The pattern's strokes within the area, with `pen` drawing units to a millimetre.
    pub fn strokes(&self, pen: f64) -> Vec<Path> {
        let rings: Vec<Vec<Point>> = self.loops.iter().map(|path| path.flattened(0.1)).collect();
        let mut strokes = Vec::new();
        for family in self.pattern.lines() {
            let along = Point::towards(family.angle.to_radians());
            let local = |p: Point| point(p.dot(along), p.dot(along.left())) * pen.recip();
            let sides: Vec<_> =
                rings.iter().flat_map(|ring| ring.windows(2).map(|side| (local(side[0]), local(side[1])))).collect();
            let extent = Bounds::around(sides.iter().map(|side| side.0));
            for line in (extent.min.y / family.step.y).ceil() as i64..=(extent.max.y / family.step.y).floor() as i64 {
                let Point { x: phase, y } = family.step * line as f64;
                let crossed = sides.iter().filter(|(a, b)| (a.y > y) != (b.y > y));
                let mut crossings: Vec<f64> = crossed.map(|(a, b)| a.lerp(*b, (y - a.y) / (b.y - a.y)).x).collect();
                crossings.sort_by(f64::total_cmp);
                let pieces =
                    crossings.chunks_exact(2).flat_map(|inside| dashed(inside[0], inside[1], phase, family.dashes));
                strokes.extend(pieces.map(|ends| Path::through(ends.map(|x| (along * x + along.left() * y) * pen))));
            }
        }
        strokes
    }
}

/// The dashes between `from` and `to` of a line whose pattern starts at `phase`.
fn dashed(from: f64, to: f64, phase: f64, dashes: &[f64]) -> Vec<[f64; 2]> {
    if dashes.is_empty() {
        return vec![[from, to]];
    }
    let (mut at, mut pieces) = (from - (from - phase).rem_euclid(dashes.iter().sum()), Vec::new());
    for pair in dashes.chunks(2).cycle() {
        if at >= to {
            break;
        }
        pieces.extend((at + pair[0] > from).then_some([at.max(from), (at + pair[0]).min(to)]));
        at += pair[0] + pair[1];
    }
    pieces
}
