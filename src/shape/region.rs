//! Areas with holes, and their section properties.

use super::{Bounds, Edge, Path, Point, point};

/// One or more solid pieces, less their holes. Paths may run either way round.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Region {
    /// The outline of each piece.
    pub solids: Vec<Path>,
    /// The outline of each hole.
    pub holes: Vec<Path>,
}

/// A region's elastic properties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Properties {
    /// The area.
    pub area: f64,
    /// The centroid.
    pub centroid: Point,
    /// The second moment about the horizontal centroidal axis.
    pub ix: f64,
    /// The second moment about the vertical centroidal axis.
    pub iy: f64,
    /// The product of inertia about those axes.
    pub ixy: f64,
}

impl From<Path> for Region {
    fn from(outline: Path) -> Self {
        Self { solids: vec![outline], holes: Vec::new() }
    }
}

impl Region {
    /// Every outline, solids first.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.solids.iter().chain(&self.holes)
    }

    /// The least upright rectangle around the region.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.solids.iter().flat_map(|path| path.bounds().corners()))
    }

    /// How far `p` is from the nearest face; negative outside the material.
    pub fn depth_of(&self, p: Point) -> f64 {
        let distance = self.paths().map(|path| path.distance(p)).fold(f64::INFINITY, f64::min);
        if self.paths().filter(|path| path.encloses(p)).count() % 2 == 1 { distance } else { -distance }
    }

    /// The region under `map`; see [`Path::mapped`].
    pub fn mapped(&self, map: &dyn Fn(Point) -> Point) -> Self {
        let all = |paths: &[Path]| paths.iter().map(|path| path.mapped(map)).collect();
        Self { solids: all(&self.solids), holes: all(&self.holes) }
    }

    /// The area, centroid and second moments.
    pub fn properties(&self) -> Properties {
        let mut total = [0.0; 6];
        for (i, path) in self.paths().enumerate() {
            let moments = moments(path);
            let sign = moments[0].signum() * if i < self.solids.len() { 1.0 } else { -1.0 };
            total.iter_mut().zip(moments).for_each(|(sum, moment)| *sum += sign * moment);
        }
        let [area, x, y, xx, yy, xy] = total;
        let centroid = point(x / area, y / area);
        Properties { area, centroid, ix: yy - y * centroid.y, iy: xx - x * centroid.x, ixy: xy - x * centroid.y }
    }
}

/// The integrals of 1, x, y, x², y² and xy over a closed path, by Green's theorem.
///
/// Three Gauss points are exact on a line, and good to a part in 10⁹ on a sixteenth of a half turn.
fn moments(path: &Path) -> [f64; 6] {
    const GAUSS: [(f64, f64); 3] =
        [(0.112_701_665_379_258_3, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_334_620_741_7, 5.0 / 18.0)];
    let mut sums = [0.0; 6];
    let mut add = |Point { x, y }: Point, dy: f64| {
        let terms = [1.0, x / 2.0, y, x * x / 3.0, y * y, x * y / 2.0];
        sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * x * dy);
    };
    for edge in path.edges() {
        for (share, weight) in GAUSS {
            match edge {
                Edge::Line(a, b) => add(a.lerp(b, share), (b.y - a.y) * weight),
                Edge::Arc(arc) => (0..16).for_each(|piece| {
                    let at = arc.at((f64::from(piece) + share) / 16.0);
                    add(at, (at.x - arc.centre.x) * arc.sweep * weight / 16.0);
                }),
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    fn assert_close(got: f64, want: f64) {
        assert!((got - want).abs() <= 1e-8 * want.abs(), "{got} is not {want}");
    }

    #[test]
    fn a_tube_has_the_closed_form_properties() {
        let centre = point(7.0, -2.0);
        let tube = Region { solids: vec![Path::circle(centre, 5.0)], holes: vec![Path::circle(centre, 4.0)] };
        let found = tube.properties();
        assert_close(found.area, PI * 9.0);
        assert_close(found.centroid.x, 7.0);
        assert_close(found.ix, PI / 4.0 * (625.0 - 256.0));
        assert_close(tube.bounds().max.y, 3.0);
        assert_close(tube.depth_of(point(7.0, 2.25)), 0.25);
        assert_close(tube.depth_of(centre), -4.0);
    }

    #[test]
    fn a_clockwise_triangle_has_the_closed_form_properties() {
        let found = Region::from(Path::polygon([point(0.0, 0.0), point(0.0, 6.0), point(3.0, 0.0)])).properties();
        assert_close(found.ix, 3.0 * 216.0 / 36.0);
        assert_close(found.iy, 6.0 * 27.0 / 36.0);
        assert_close(found.ixy, -9.0 * 36.0 / 72.0);
    }

    #[test]
    fn rounding_and_mirroring_keep_arcs_on_the_right_side() {
        let square = Path::rounded(&Bounds { min: point(0.0, 0.0), max: point(4.0, 4.0) }.corners().map(|p| (p, 1.0)));
        assert_close(Region::from(square.mapped(&|p| point(-p.x, p.y))).properties().area, 12.0 + PI);
    }
}
