//! What every kind of section comes to: geometry, and what is said about it.

use super::{Interaction, Link, Show};
use crate::shape::{Point, Region, point};

/// What the outline is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// Concrete, cast in place or precast.
    Concrete,
    /// Structural steel.
    Steel,
}

/// A bar or strand, cut by the section.
#[derive(Clone, Debug, PartialEq)]
pub struct Rod {
    /// Its centre.
    pub centre: Point,
    /// Its nominal diameter.
    pub diameter: f64,
    /// Its steel area.
    pub area: f64,
    /// Its size as the request wrote it: `#8`, `H20`.
    pub size: String,
}

impl Rod {
    /// The clear gap to `other`; negative where they overlap.
    pub fn gap(&self, other: &Self) -> f64 {
        self.centre.distance(other.centre) - self.diameter.midpoint(other.diameter)
    }
}

/// A distance to be dimensioned, between two points of the section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    /// Along X, shown under the section.
    Below(Point, Point),
    /// Along X, shown over it.
    Above(Point, Point),
    /// Along Y, shown to its left.
    Left(Point, Point),
    /// A diameter along X, shown under it.
    Diameter(Point, Point),
}

/// A label with a leader.
#[derive(Clone, Debug, PartialEq)]
pub struct Callout {
    /// What the leader touches.
    pub at: Point,
    /// The label.
    pub text: String,
    /// A length that ends the label, to be written in the drawing's units.
    pub length: Option<f64>,
}

impl Callout {
    pub(super) fn new(at: Point, text: impl Into<String>, length: Option<f64>) -> Self {
        Self { at, text: text.into(), length }
    }
}

/// A section property.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// Its name in the geometry file.
    pub key: &'static str,
    /// Its name for people.
    pub name: &'static str,
    /// Its value in SI.
    pub value: f64,
    /// Its value for people.
    pub text: String,
}

/// A capacity, with the steps that lead to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Working {
    /// The result, as a line.
    pub result: String,
    /// The steps.
    pub steps: Vec<String>,
    /// The main values in SI, by their names in the geometry file.
    pub values: Vec<(String, f64)>,
}

/// A laid-out member.
#[derive(Clone, Debug)]
pub struct Member {
    /// What it is, such as "300 × 600 concrete beam".
    pub title: String,
    /// What the outline is made of.
    pub material: Material,
    /// The system that it is sized in.
    pub show: Show,
    /// The outline.
    pub outline: Region,
    /// The longitudinal bars, as drawn.
    pub bars: Vec<Rod>,
    /// The prestressing strands.
    pub strands: Vec<Rod>,
    /// The stirrups, ties and cross-ties, the outermost first.
    pub links: Vec<Link>,
    /// Where its vertical centreline lies, if it is drawn with one.
    pub centreline: Option<f64>,
    /// What to dimension.
    pub measures: Vec<Measure>,
    /// What to label.
    pub callouts: Vec<Callout>,
    /// The notes under the drawing.
    pub notes: Vec<String>,
    /// What was understood, in plain words.
    pub description: Vec<String>,
    /// The table of bars, strands or plates, its headings first.
    pub schedule: Vec<[String; 4]>,
    /// The section properties.
    pub properties: Vec<Figure>,
    /// The capacities, where strengths are stated.
    pub capacities: Vec<Working>,
    /// A column's interaction diagrams, where strengths are stated.
    pub interactions: Vec<Interaction>,
}

impl Member {
    pub(super) fn new(title: String, material: Material, show: Show, outline: Region) -> Self {
        Self {
            title,
            material,
            show,
            outline,
            bars: Vec::new(),
            strands: Vec::new(),
            links: Vec::new(),
            centreline: None,
            measures: Vec::new(),
            callouts: Vec::new(),
            notes: Vec::new(),
            description: Vec::new(),
            schedule: Vec::new(),
            properties: Vec::new(),
            capacities: Vec::new(),
            interactions: Vec::new(),
        }
    }

    pub(super) fn add_figure(&mut self, key: &'static str, name: &'static str, value: f64, text: String) {
        self.properties.push(Figure { key, name, value, text });
    }

    pub(super) fn add_length(&mut self, key: &'static str, name: &'static str, value: f64) {
        self.add_figure(key, name, value, self.show.length(value));
    }

    /// Adds the gross properties, with the area and second moments of `tabulated` in place of the outline's.
    pub(super) fn add_gross_properties(&mut self, tabulated: Option<[f64; 3]>) {
        let (found, show) = (self.outline.properties(), self.show);
        let [area, ix, iy] = tabulated.unwrap_or([found.area, found.ix, found.iy]);
        let (near, far) = (found.centroid, self.outline.bounds().max - found.centroid);
        self.add_figure("area", "Gross area", area, show.area(area));
        self.add_length("centroid_x", "Centroid from the left", near.x);
        self.add_length("centroid_y", "Centroid above the bottom", near.y);
        for (key, name, value, power) in [
            ("ix", "Second moment Ix", ix, 4),
            ("iy", "Second moment Iy", iy, 4),
            ("sx_top", "Elastic modulus, top", ix / far.y, 3),
            ("sx_bottom", "Elastic modulus, bottom", ix / near.y, 3),
            ("sy", "Elastic modulus about Y, least", iy / near.x.max(far.x), 3),
        ] {
            self.add_figure(key, name, value, show.power(value, power));
        }
        if found.ixy.abs() > 1e-6 * ix {
            self.add_figure("ixy", "Product of inertia Ixy", found.ixy, show.power(found.ixy, 4));
        }
        if self.material == Material::Concrete {
            let (density, basis) = show.concrete_density();
            self.add_figure("mass", "Weight", area * density, format!("{} at {basis}", show.mass(area * density)));
        }
    }

    /// Dimensions the depth, the width of the soffit and, where they differ, the width of the top.
    pub(super) fn measure_envelope(&mut self) {
        let bounds = self.outline.bounds();
        let (bottom, top) = (self.face(0.0), self.face(bounds.max.y));
        self.measures.extend([Measure::Left(bottom.0, top.0), Measure::Below(bottom.0, bottom.1)]);
        if (top.0.x - bottom.0.x).abs() + (top.1.x - bottom.1.x).abs() > 1e-6 {
            self.measures.push(Measure::Above(top.0, top.1));
        }
    }

    /// The left and right ends of the face at height `y`.
    fn face(&self, y: f64) -> (Point, Point) {
        let corners =
            self.outline.solids.iter().flat_map(|path| &path.vertices).filter(|it| (it.at.y - y).abs() < 1e-9);
        let (left, right) = corners.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.at.x), high.max(it.at.x)));
        (point(left, y), point(right, y))
    }
}

/// The total area of `rods`, and their centroid.
pub(super) fn resultant<'a>(rods: impl IntoIterator<Item = &'a Rod>) -> (f64, Point) {
    let sum = |(area, moment): (f64, Point), rod: &Rod| (area + rod.area, moment + rod.centre * rod.area);
    let (area, moment) = rods.into_iter().fold((0.0, Point::default()), sum);
    (area, moment * area.recip())
}

/// The two closest of `rods`.
pub(super) fn closest_pair<'a>(rods: impl IntoIterator<Item = &'a Rod>) -> Option<(&'a Rod, &'a Rod)> {
    let rods: Vec<&Rod> = rods.into_iter().collect();
    let pairs = rods.iter().enumerate().flat_map(|(i, &a)| rods[..i].iter().map(move |&b| (a.gap(b), a, b)));
    pairs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, a, b)| (a, b))
}
