//! From the story matrix to joints, girders, slabs and columns, by the steps and checkpoints of Geng et al.
//! (arXiv 2606.06525).

use super::grid::{Grid, Spot, counted};
use super::select::Extent;
use crate::finding::Stop;
use crate::spec::Axis;

/// What a member does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It spans a bay at a floor.
    Girder,
    /// It spans a story.
    Column,
    /// It crosses a bay and a story.
    Brace,
}

/// A girder, column or brace, from joint to joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// What it does.
    pub role: Role,
    /// Its start: the lower, west or south end.
    pub from: Spot,
    /// Its end.
    pub to: Spot,
    /// Whether it is a chevron brace, which ends halfway between `to` and the joint above `from`.
    pub to_midspan: bool,
    /// Its index in the building's sections.
    pub section: usize,
    /// The index of the name of the group that gave it its section.
    pub group: usize,
    /// Degrees about its own axis.
    pub rotation: f64,
    /// Whether its start and its end carry no bending moment.
    pub pinned: [bool; 2],
}

impl Member {
    pub(super) fn new(role: Role, from: Spot, to: Spot) -> Self {
        let index = role as usize;
        Self { role, from, to, to_midspan: false, section: index, group: index, rotation: 0.0, pinned: [false; 2] }
    }

    pub(super) fn extent(&self) -> Extent {
        Extent(self.from, self.to)
    }

    /// The coordinates of its ends.
    pub fn ends(&self, grid: &Grid) -> [[f64; 3]; 2] {
        let (from, to) = (grid.at(self.from), grid.at(self.to));
        [from, if self.to_midspan { [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0, to[2]] } else { to }]
    }

    /// Its length.
    pub fn length(&self, grid: &Grid) -> f64 {
        let [from, to] = self.ends(grid);
        (0..3).map(|axis| (to[axis] - from[axis]).powi(2)).sum::<f64>().sqrt()
    }

    /// A short name that is unique in the building: `C-B2-3`, `G-A1-B1-3` or `D-A1-B1-3`, the story last.
    pub fn name(&self) -> String {
        let (from, to, story) = (self.from.plan_name(), self.to.plan_name(), self.to.level);
        match self.role {
            Role::Column => format!("C-{from}-{story}"),
            Role::Girder => format!("G-{from}-{to}-{story}"),
            Role::Brace => format!("D-{from}-{to}-{story}"),
        }
    }
}

/// One cell of one floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    /// Its south-west corner.
    pub corner: Spot,
    /// Its slab's index in the building's plates, if it has a slab.
    pub plate: Option<usize>,
    /// The index of the name of the group that gave it its thickness.
    pub group: usize,
}

impl Cell {
    /// Its corners, counterclockwise from the south-west.
    pub fn corners(&self) -> [Spot; 4] {
        let corner = self.corner;
        [corner, corner.next(Axis::X), corner.next(Axis::X).next(Axis::Y), corner.next(Axis::Y)]
    }

    /// Its area.
    pub fn area(&self, grid: &Grid) -> f64 {
        grid.span(self.corner, Axis::X) * grid.span(self.corner, Axis::Y)
    }

    pub(super) fn extent(&self) -> Extent {
        Extent(self.corner, self.corners()[2])
    }
}

/// The bare frame. Joints are sorted, and so are the girders, which come before the columns.
pub(super) struct Layout {
    pub joints: Vec<Spot>,
    pub members: Vec<Member>,
    pub cells: Vec<Cell>,
}

impl Layout {
    pub fn new(grid: &Grid, trace: &mut Vec<String>) -> Result<Self, Stop> {
        let floors = decompose(grid);
        trace.push(format!(
            "floor decomposition: cells on each floor {:?}",
            floors.iter().map(Vec::len).collect::<Vec<_>>()
        ));
        let mut layout = Self { joints: Vec::new(), members: Vec::new(), cells: Vec::new() };
        for floor in &floors {
            layout.add_floor(grid, floor);
        }
        let (above_ground, girders) = (layout.joints.len(), layout.members.len());
        trace.push(format!(
            "floors: {}, {}, {}",
            counted(above_ground, "joint"),
            counted(girders, "girder"),
            counted(layout.cells.len(), "cell")
        ));
        layout.members.extend(layout.joints.iter().map(|&top| Member::new(Role::Column, top.below(), top)));
        trace.push(format!("columns: {above_ground} between floors"));
        let bases: Vec<Spot> =
            layout.joints.iter().take_while(|joint| joint.level == 1).map(|joint| joint.below()).collect();
        trace.push(format!("supports: {}", counted(bases.len(), "column base")));
        layout.joints.splice(0..0, bases);
        for (checkpoint, holds) in layout.checkpoints(grid, girders) {
            if !holds {
                return Err(Stop::Failed(format!(
                    "The checkpoint \"{checkpoint}\" failed. This is a fault in Corbel."
                )));
            }
            trace.push(format!("checkpoint: {checkpoint}"));
        }
        Ok(layout)
    }

    fn add_floor(&mut self, grid: &Grid, corners: &[Spot]) {
        let mut girders = Vec::new();
        for &corner in corners {
            let cell = Cell { corner, plate: None, group: 0 };
            let [a, b, c, d] = cell.corners();
            if grid.is_plane() {
                girders.push([a, b]);
            } else {
                girders.extend([[a, b], [d, c], [a, d], [b, c]]);
                self.cells.push(cell);
            }
        }
        girders.sort_unstable();
        girders.dedup();
        let mut joints = girders.as_flattened().to_vec();
        joints.sort_unstable();
        joints.dedup();
        self.joints.extend(joints);
        self.members.extend(girders.into_iter().map(|[from, to]| Member::new(Role::Girder, from, to)));
    }

    fn checkpoints(&self, grid: &Grid, girders: usize) -> [(&'static str, bool); 4] {
        let mut used = vec![false; self.joints.len()];
        let ends = self.members.iter().flat_map(|member| [member.from, member.to]);
        let mut references = ends.chain(self.cells.iter().flat_map(Cell::corners));
        let found = references.all(|spot| self.joints.binary_search(&spot).map(|joint| used[joint] = true).is_ok());
        let distinct = self.members.is_sorted_by(|a, b| (a.role, a.from, a.to) < (b.role, b.from, b.to));
        let columns = &self.members[girders..];
        let plumb = columns.iter().all(|column| grid.at(column.from)[..2] == grid.at(column.to)[..2]);
        let expected: usize = grid.crossings().map(|spot| grid.stack(spot)).sum();
        [
            ("no duplicate joint or member", distinct && self.joints.is_sorted_by(|a, b| a < b)),
            ("no dangling reference", found),
            ("no orphan joint", used.iter().all(|used| *used)),
            ("columns are plumb, and as many as the story matrix implies", plumb && columns.len() == expected),
        ]
    }
}

/// The cells of each floor, from level 1 up, each by its south-west corner.
fn decompose(grid: &Grid) -> Vec<Vec<Spot>> {
    let mut floors = vec![Vec::new(); grid.top()];
    for spot in grid.crossings() {
        for level in 1..=grid.cell(spot.x, spot.y) {
            floors[level - 1].push(Spot { level, ..spot });
        }
    }
    floors
}
