//! The outlines of stirrups, ties and cross-ties.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2, TAU};

use crate::shape::{Arc, Bounds, Edge, Path, Point, point};

const HOOK: f64 = 3.0 * FRAC_PI_4;

/// One bent bar, lying in the plane of the section.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// The lines that show it.
    pub strokes: Vec<Path>,
    /// A closed link's outer and inner faces, without its hooks.
    pub ring: Option<[Path; 2]>,
    /// The outer corners of the ends of its hooks.
    pub tips: Vec<Point>,
    /// The length of its centreline, hooks included.
    pub length: f64,
}

/// A link's diameter and the tail of its hooks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wire {
    pub diameter: f64,
    pub tail: f64,
}

fn arc(centre: Point, radius: f64, start: f64, sweep: f64) -> Arc {
    Arc { centre, radius, start, sweep }
}

impl Wire {
    /// A closed stirrup whose inner face is `core`, with inside `radii` anticlockwise from the bottom left.
    ///
    /// Both ends hook round the top left corner. The left leg lies in front there, and hides part of the top one.
    pub fn hoop(self, core: Bounds, radii: [f64; 4]) -> Link {
        let s = self.diameter;
        let inward = [point(1.0, 1.0), point(-1.0, 1.0), point(-1.0, -1.0), point(1.0, -1.0)];
        let corner = |i: usize, extra: f64| {
            arc(core.corners()[i] + inward[i] * radii[i], radii[i] + extra, PI + i as f64 * FRAC_PI_2, FRAC_PI_2)
        };
        let face = |extra: f64| (0..4).fold(Path::default(), |path, i| path.arc(corner(i, extra))).close();
        let three_corners = |path: Path, extra: f64| (0..3).fold(path, |path, i| path.arc(corner(i, extra)));

        let (centre, r) = (corner(3, 0.0).centre, radii[3]);
        let (across, along) = (point(FRAC_1_SQRT_2, FRAC_1_SQRT_2), inward[3].unit() * self.tail);
        let tail = |side: f64| [r + s, r].map(|radius| centre + across * (side * radius));
        let ([upper_out, upper_in], [lower_out, lower_in]) = (tail(1.0), tail(-1.0));
        // The inner face meets a hook on its tail, or on its bend if that is wide.
        let meeting = (r / (r + s)).asin();
        let reach = if meeting > FRAC_PI_4 { (r + s) * meeting.cos() } else { SQRT_2 * (r + s) - r };

        let outer = Path::through([upper_in + along, upper_out + along]).arc(arc(centre, r + s, FRAC_PI_4, HOOK));
        let outer = three_corners(outer, s).line_to(centre + point(0.0, r + s));
        let inner = Path::through([upper_in + along]).arc(arc(centre, r, FRAC_PI_4, HOOK));
        let inner = three_corners(inner, 0.0).line_to(centre + point(reach, r));
        let mut lower = Path::through([centre + point(-r, -reach)]);
        if meeting > FRAC_PI_4 {
            lower = lower.arc(arc(centre, r + s, 1.5 * PI - meeting, meeting - FRAC_PI_4));
        }
        let lower =
            lower.line_to(lower_out + along).line_to(lower_in + along).arc(arc(centre, r, 1.25 * PI, -FRAC_PI_4));
        Link {
            strokes: vec![outer, inner, lower],
            ring: Some([face(s), face(0.0)]),
            tips: vec![upper_out + along, lower_out + along],
            length: length(&face(s / 2.0)) + PI * (r + s / 2.0) + 2.0 * self.tail,
        }
    }

    /// A single leg that hooks round `from` and `to` at inside `radius`, passing to the right of them on its way.
    pub fn cross_tie(self, from: Point, to: Point, radius: f64) -> Link {
        let right = (to - from).angle() - FRAC_PI_2;
        let side = |extra: f64| {
            let (first, last) = (arc(from, radius + extra, right - HOOK, HOOK), arc(to, radius + extra, right, HOOK));
            let start = first.at(0.0) - Point::towards(right - HOOK).left() * self.tail;
            Path::through([start])
                .arc(first)
                .arc(last)
                .line_to(last.at(1.0) + Point::towards(right + HOOK).left() * self.tail)
        };
        let (outer, inner) = (side(self.diameter), side(0.0));
        let ends = |path: &Path| [path.vertices[0].at, path.vertices[path.vertices.len() - 1].at];
        let caps = [0, 1].map(|end| Path::through([ends(&outer)[end], ends(&inner)[end]]));
        let tips = ends(&outer).to_vec();
        Link { strokes: [[outer, inner], caps].concat(), ring: None, tips, length: length(&side(self.diameter / 2.0)) }
    }

    /// One turn of a spiral whose inner face has this `radius`.
    pub fn turn(self, centre: Point, radius: f64) -> Link {
        let ring = [radius + self.diameter, radius].map(|radius| Path::circle(centre, radius));
        Link {
            strokes: ring.to_vec(),
            ring: Some(ring),
            tips: Vec::new(),
            length: TAU * (radius + self.diameter / 2.0),
        }
    }

    /// A circular tie whose ends lap between the two `angles` and hook inward at inside radius `bend`.
    pub fn circular_hoop(self, centre: Point, radius: f64, angles: [f64; 2], bend: f64) -> Link {
        let mut link = self.turn(centre, radius);
        for (angle, turning) in [(angles[0], -1.0), (angles[1], 1.0)] {
            let pivot = centre + Point::towards(angle) * (radius - bend);
            let along = Point::towards(angle + turning * HOOK).left() * (turning * self.tail);
            let out = arc(pivot, bend + self.diameter, angle, turning * HOOK);
            let back = arc(pivot, bend, angle + turning * HOOK, -turning * HOOK);
            link.strokes
                .push(Path::default().arc(out).line_to(out.at(1.0) + along).line_to(back.at(0.0) + along).arc(back));
            link.tips.push(out.at(1.0) + along);
            link.length += HOOK * (bend + self.diameter / 2.0) + self.tail;
        }
        link.length += (angles[1] - angles[0]) * (radius + self.diameter / 2.0);
        link
    }
}

fn length(path: &Path) -> f64 {
    let edge_length = |edge| match edge {
        Edge::Line(a, b) => a.distance(b),
        Edge::Arc(arc) => arc.radius * arc.sweep.abs(),
    };
    path.edges().map(edge_length).sum()
}

/// How far a bar of radius `r` stands from both legs when it is seated in a bend of inside radius `bend`.
pub(super) fn seated(r: f64, bend: f64) -> f64 {
    r + (bend - r).max(0.0) * (1.0 - FRAC_1_SQRT_2)
}

/// How far a bar of radius `r` must stand from one leg to clear a `bend`, when it is `offset` from the other leg.
pub(super) fn clearing(r: f64, bend: f64, offset: f64) -> f64 {
    if bend <= r || offset >= bend {
        return r;
    }
    bend - ((bend - r).powi(2) - (bend - offset).powi(2)).max(0.0).sqrt()
}
