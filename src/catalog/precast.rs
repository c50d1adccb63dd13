//! Precast prestressed girders and their strand grids.

use serde::Deserialize;

use crate::shape::{Path, Point, Region, point};
use crate::units::{INCH, significant};

pub(super) const TABLE: &str = include_str!("../../knowledge/catalogs/precast.jsonl");

/// A family of girders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PrecastFamily {
    /// AASHTO I-beams, Types I to VI.
    AashtoI,
    /// PCI bulb-tees.
    PciBulbTee,
    /// AASHTO box beams.
    AashtoBox,
    /// AASHTO solid and voided slab beams.
    AashtoSlab,
    /// Indiana DOT box beams, of which only the envelope is known.
    IndotBox,
}

/// A girder's published properties, in inches.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Published {
    /// The area.
    pub area: f64,
    /// The height of the centroid.
    pub yb: f64,
    /// The second moment about the horizontal centroidal axis.
    pub ix: f64,
}

/// One row of permitted strand centres, in inches.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct StrandLine {
    y: f64,
    x: Vec<f64>,
}

impl StrandLine {
    /// The centres from left to right, in metres.
    pub fn positions(&self) -> Vec<Point> {
        self.x.iter().map(|&x| point(x, self.y) * INCH).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
enum Void {
    Polygon { polygon: Vec<[f64; 2]> },
    Round { center: [f64; 2], diameter: f64 },
}

/// A catalog girder.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct PrecastShape {
    /// The canonical name.
    pub name: &'static str,
    /// The family.
    pub family: PrecastFamily,
    outline: Vec<[f64; 2]>,
    voids: Option<Vec<Void>>,
    /// The published properties. Without them the outline is only a nominal envelope.
    pub published: Option<Published>,
    /// Whether the grid is an agency's; otherwise it is derived from a like shape.
    pub grid_sourced: bool,
    /// The permitted strand positions in the bottom flange, from the bottom.
    pub rows: Vec<StrandLine>,
    /// Further positions in the web and top flange, for harped and top strands.
    pub upper_rows: Vec<StrandLine>,
}

/// The girder with this canonical name. For a name as typed, see [`resolve`](super::resolve).
pub fn precast(name: &str) -> Option<PrecastShape> {
    TABLE.lines().find(|line| name_of(line) == name).map(parse)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLE.lines().map(name_of)
}

pub(super) fn all() -> impl Iterator<Item = PrecastShape> {
    TABLE.lines().map(parse)
}

/// Each line starts `{"name":"`.
fn name_of(line: &str) -> &str {
    line.split('"').nth(3).unwrap_or_default()
}

fn parse(line: &'static str) -> PrecastShape {
    serde_json::from_str(line).expect("the embedded precast table is tested")
}

impl PrecastShape {
    /// The outline in metres, with the bottom left of its bounding box at the origin.
    pub fn outline(&self) -> Region {
        let metres = |&[x, y]: &[f64; 2]| point(x, y) * INCH;
        let hole = |void: &Void| match void {
            Void::Polygon { polygon } => Path::polygon(polygon.iter().map(metres)),
            Void::Round { center, diameter } => Path::circle(metres(center), diameter * INCH / 2.0),
        };
        let holes = self.voids.iter().flatten().map(hole).collect();
        Region { solids: vec![Path::polygon(self.outline.iter().map(metres))], holes }
    }

    /// What engineers call it, such as "AASHTO Type IV girder".
    pub fn title(&self) -> String {
        match self.family {
            PrecastFamily::AashtoI => format!("{} girder", self.name.replace('-', " Type ")),
            PrecastFamily::PciBulbTee => format!("PCI {} bulb-tee", self.name),
            PrecastFamily::AashtoBox => format!("AASHTO {} box beam", self.name),
            PrecastFamily::AashtoSlab => format!("AASHTO {} slab beam", self.name),
            PrecastFamily::IndotBox => format!("{} box beam (nominal envelope)", self.name),
        }
    }

    /// Where its outline comes from.
    pub fn source(&self) -> &'static str {
        match self.published {
            Some(_) => "PCI Bridge Design Manual (2011), Appendix B",
            None => "Zhang et al. (arXiv 2507.19771), Appendix H",
        }
    }

    /// The name, size and number of strand positions, as a sentence.
    pub fn description(&self) -> String {
        let bounds = self.outline().bounds();
        let [width, depth] = [bounds.width(), bounds.height()].map(|si| significant(si / INCH, 4));
        let positions: usize = self.rows.iter().map(|row| row.x.len()).sum();
        let area = self.published.map(|it| format!("; A {} in^2, yb {} in, Ix {} in^4", it.area, it.yb, it.ix));
        format!(
            "{}: precast prestressed concrete {}, {width} in wide, {depth} in deep, {positions} strand positions{}.",
            self.name,
            self.title(),
            area.unwrap_or_default()
        )
    }
}
