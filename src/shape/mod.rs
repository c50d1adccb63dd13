//! Plane outlines of lines and arcs, and their properties. X is to the right and Y is up; any one length unit serves.

mod path;
mod region;

use std::ops::{Add, Mul, Sub};

pub use path::{Arc, Edge, Path, Vertex};
pub use region::{Properties, Region};

/// A point, or a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Up.
    pub y: f64,
}

/// The point (`x`, `y`).
pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    /// The unit vector `angle` radians anticlockwise from X.
    pub fn towards(angle: f64) -> Self {
        point(angle.cos(), angle.sin())
    }

    /// The vector's length.
    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    /// The distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// The vector's direction, in radians anticlockwise from X.
    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// The vector at unit length.
    pub fn unit(self) -> Self {
        self * self.length().recip()
    }

    /// The vector turned a quarter turn anticlockwise.
    pub fn left(self) -> Self {
        point(-self.y, self.x)
    }

    /// The scalar product.
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The vector product; positive where `other` lies to the left.
    pub fn cross(self, other: Self) -> f64 {
        self.left().dot(other)
    }

    /// The point `share` of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The nearest point of the segment from `a` to `b`.
    pub fn nearest_on(self, a: Self, b: Self) -> Self {
        let along = b - a;
        a.lerp(b, ((self - a).dot(along) / along.dot(along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The bottom left corner.
    pub min: Point,
    /// The top right corner.
    pub max: Point,
}

impl Bounds {
    /// The least rectangle around `points`.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let nothing = Self { min: point(f64::MAX, f64::MAX), max: point(f64::MIN, f64::MIN) };
        points.into_iter().fold(nothing, |Self { min, max }, p| Self {
            min: point(min.x.min(p.x), min.y.min(p.y)),
            max: point(max.x.max(p.x), max.y.max(p.y)),
        })
    }

    /// The extent along X.
    pub fn width(self) -> f64 {
        self.max.x - self.min.x
    }

    /// The extent along Y.
    pub fn height(self) -> f64 {
        self.max.y - self.min.y
    }

    /// The middle.
    pub fn centre(self) -> Point {
        self.min.lerp(self.max, 0.5)
    }

    /// The rectangle with `margin` added on every side.
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - point(margin, margin), max: self.max + point(margin, margin) }
    }

    /// The corners, anticlockwise from the bottom left.
    pub fn corners(self) -> [Point; 4] {
        [self.min, point(self.max.x, self.min.y), self.max, point(self.min.x, self.max.y)]
    }

    /// Whether the two share any area.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.x < other.max.x && other.min.x < self.max.x && self.min.y < other.max.y && other.min.y < self.max.y
    }
}
