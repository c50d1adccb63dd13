//! Chains of lines and arcs.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::{Bounds, Point, point};

/// A point of a path, and how the edge that leaves it curves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// Where it is.
    pub at: Point,
    /// The tangent of a quarter of the edge's anticlockwise sweep, as in DXF; 0 is straight.
    pub bulge: f64,
}

/// A circular arc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arc {
    /// The centre.
    pub centre: Point,
    /// The radius.
    pub radius: f64,
    /// The angle at which it starts, in radians.
    pub start: f64,
    /// The angle that it sweeps; negative is clockwise.
    pub sweep: f64,
}

impl Arc {
    /// The point `share` of the way along.
    pub fn at(self, share: f64) -> Point {
        self.centre + Point::towards(self.start + self.sweep * share) * self.radius
    }

    /// The start and end angles of the same arc taken anticlockwise, each from 0 to 2π.
    pub fn anticlockwise(self) -> (f64, f64) {
        let from = self.start + self.sweep.min(0.0);
        (from.rem_euclid(TAU), (from + self.sweep.abs()).rem_euclid(TAU))
    }

    fn spans(self, angle: f64) -> bool {
        (angle - self.anticlockwise().0).rem_euclid(TAU) <= self.sweep.abs()
    }
}

/// One piece of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    /// A straight line between two points.
    Line(Point, Point),
    /// An arc.
    Arc(Arc),
}

impl Edge {
    /// The edge's nearest point to `p`.
    pub fn nearest(self, p: Point) -> Point {
        match self {
            Self::Line(a, b) => p.nearest_on(a, b),
            Self::Arc(arc) => match (p - arc.centre).angle() {
                angle if arc.spans(angle) => arc.centre + Point::towards(angle) * arc.radius,
                _ if p.distance(arc.at(0.0)) < p.distance(arc.at(1.0)) => arc.at(0.0),
                _ => arc.at(1.0),
            },
        }
    }
}

/// A chain of lines and arcs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    /// The vertices, in order.
    pub vertices: Vec<Vertex>,
    /// Whether an edge joins the last vertex to the first.
    pub closed: bool,
}

impl Path {
    /// Straight lines through `points`.
    pub fn through(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::default(), Self::line_to)
    }

    /// The closed polygon through `points`.
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        Self::through(points).close()
    }

    /// A circle, as two half turns.
    pub fn circle(centre: Point, radius: f64) -> Self {
        let vertex = |side: f64| Vertex { at: centre + point(side * radius, 0.0), bulge: 1.0 };
        Self { vertices: vec![vertex(1.0), vertex(-1.0)], closed: true }
    }

    /// The closed polygon through `corners`, each rounded to its radius.
    pub fn rounded(corners: &[(Point, f64)]) -> Self {
        let mut path = Self::default();
        for (i, &(corner, radius)) in corners.iter().enumerate() {
            let arriving = (corner - corners[(i + corners.len() - 1) % corners.len()].0).unit();
            let leaving = (corners[(i + 1) % corners.len()].0 - corner).unit();
            let sweep = arriving.cross(leaving).atan2(arriving.dot(leaving));
            let inward = arriving.left() * sweep.signum();
            let centre = corner - arriving * (radius * (sweep / 2.0).tan().abs()) + inward * radius;
            path = path.arc(Arc { centre, radius, start: (inward * -1.0).angle(), sweep });
        }
        path.close()
    }

    /// The path, continued straight to `at` unless it is there already.
    pub fn line_to(mut self, at: Point) -> Self {
        if self.vertices.last().is_none_or(|last| last.at.distance(at) > 1e-12) {
            self.vertices.push(Vertex { at, bulge: 0.0 });
        }
        self
    }

    /// The path, continued straight to the start of `arc` and then along it.
    pub fn arc(self, arc: Arc) -> Self {
        let mut path = self.line_to(arc.at(0.0));
        let count = path.vertices.len();
        path = path.line_to(arc.at(1.0));
        if path.vertices.len() > count {
            path.vertices[count - 1].bulge = (arc.sweep / 4.0).tan();
        }
        path
    }

    /// The path, closed.
    pub fn close(mut self) -> Self {
        if let [first, .., last] = self.vertices[..]
            && first.at.distance(last.at) <= 1e-12
        {
            self.vertices.pop();
        }
        Self { closed: true, ..self }
    }

    /// The centre and radius, if the path is a circle.
    pub fn as_circle(&self) -> Option<(Point, f64)> {
        match self.vertices[..] {
            [a, b] if self.closed && a.bulge.abs() == 1.0 && a.bulge == b.bulge => {
                Some((a.at.lerp(b.at, 0.5), a.at.distance(b.at) / 2.0))
            }
            _ => None,
        }
    }

    /// The lines and arcs, in order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        let ends = self.vertices.iter().skip(1).chain(self.vertices.first().filter(|_| self.closed));
        self.vertices.iter().zip(ends).map(|(from, to)| {
            if from.bulge == 0.0 {
                return Edge::Line(from.at, to.at);
            }
            let offset = (from.bulge.recip() - from.bulge) / 4.0;
            let centre = from.at.lerp(to.at, 0.5) + (to.at - from.at).left() * offset;
            let spoke = from.at - centre;
            Edge::Arc(Arc { centre, radius: spoke.length(), start: spoke.angle(), sweep: 4.0 * from.bulge.atan() })
        })
    }

    /// Points along the path, with arcs cut into chords of at most `step` radians.
    pub fn flattened(&self, step: f64) -> Vec<Point> {
        let mut points = Vec::from_iter(self.vertices.first().map(|first| first.at));
        for edge in self.edges() {
            match edge {
                Edge::Line(_, to) => points.push(to),
                Edge::Arc(arc) => {
                    let chords = (arc.sweep.abs() / step).ceil().max(1.0);
                    points.extend((1..=chords as usize).map(|i| arc.at(i as f64 / chords)));
                }
            }
        }
        points
    }

    /// The distance from `p` to the nearest point of the path.
    pub fn distance(&self, p: Point) -> f64 {
        self.edges().map(|edge| edge.nearest(p).distance(p)).fold(f64::INFINITY, f64::min)
    }

    /// Whether `p` is inside the closed path.
    pub fn encloses(&self, p: Point) -> bool {
        let points = self.flattened(0.02);
        let crosses = |side: &&[Point]| {
            let (a, b) = (side[0], side[1]);
            (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        points.windows(2).filter(crosses).count() % 2 == 1
    }

    /// The least upright rectangle around the path.
    pub fn bounds(&self) -> Bounds {
        let mut points: Vec<Point> = self.vertices.iter().map(|vertex| vertex.at).collect();
        for edge in self.edges() {
            if let Edge::Arc(arc) = edge {
                let extremes = (0..4).map(|quarter| f64::from(quarter) * FRAC_PI_2).filter(|&angle| arc.spans(angle));
                points.extend(extremes.map(|angle| arc.centre + Point::towards(angle) * arc.radius));
            }
        }
        Bounds::around(points)
    }

    /// The path under `map`, which may move, turn, scale evenly or mirror it.
    pub fn mapped(&self, map: &dyn Fn(Point) -> Point) -> Self {
        let origin = map(Point::default());
        let hand = (map(point(1.0, 0.0)) - origin).cross(map(point(0.0, 1.0)) - origin).signum();
        let vertex = |vertex: &Vertex| Vertex { at: map(vertex.at), bulge: vertex.bulge * hand };
        Self { vertices: self.vertices.iter().map(vertex).collect(), closed: self.closed }
    }
}
