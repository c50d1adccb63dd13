//! The order of elimination, by nested dissection of the grid.
//!
//! A floor meets the rest of the building only at its ties: columns, walls and braces. So each floor is condensed
//! to its ties, cell interiors first, and the floors are then eliminated in a chain from the top and the bottom.
//! A plan that is wide for its height is first cut along gridlines, where that is the smaller cut.

use super::mesh::Step;
use super::{Building, WALL_ROWS};

/// The most slab nodes that are eliminated together without a further cut.
const LEAF: usize = 30;

/// The lattice steps that bound a region along X, Y and Z, inclusive.
type Bounds = [[usize; 2]; 3];

struct Dissection<'a> {
    steps: &'a [Step],
    tied: &'a [bool],
    /// Lattice steps in a bay.
    bay: usize,
    slabs: bool,
    stages: Vec<usize>,
    next: usize,
}

/// The stage of each node.
pub(super) fn stages(building: &Building, steps: &[Step], tied: &[bool]) -> Vec<usize> {
    let (grid, bay) = (&building.grid, 2 * building.mesh);
    let mut dissection =
        Dissection { steps, tied, bay, slabs: building.spec.slab.is_some(), stages: vec![0; steps.len()], next: 0 };
    let (on_floors, in_walls): (Vec<usize>, Vec<usize>) =
        (0..steps.len()).partition(|&node| steps[node][2].is_multiple_of(WALL_ROWS));
    let (on_columns, in_panels): (Vec<usize>, Vec<usize>) =
        in_walls.iter().partition(|&&node| steps[node][..2].iter().all(|step| step % bay == 0));
    dissection.eliminate(&in_panels);
    dissection.eliminate(&on_columns);
    dissection.building(
        on_floors,
        [[0, (grid.x.len() - 1) * bay], [0, (grid.y.len() - 1) * bay], [0, grid.top() * WALL_ROWS]],
    );
    dissection.stages
}

impl Dissection<'_> {
    fn eliminate(&mut self, nodes: &[usize]) {
        nodes.iter().for_each(|&node| self.stages[node] = self.next);
        self.next += usize::from(!nodes.is_empty());
    }

    /// Cuts across `axis` at the multiple of `unit` nearest the middle; orders each side with `side`, then the cut.
    fn cut(
        &mut self,
        nodes: Vec<usize>,
        bounds: Bounds,
        axis: usize,
        unit: usize,
        side: fn(&mut Self, Vec<usize>, Bounds),
    ) {
        let [low, high] = bounds[axis];
        let middle = low + (high - low) / unit / 2 * unit;
        let mut parts: [Vec<usize>; 3] = Default::default();
        nodes
            .into_iter()
            .for_each(|node| parts[(self.steps[node][axis].cmp(&middle) as isize + 1) as usize].push(node));
        let [before, on, after] = parts;
        for (nodes, range) in [(before, [low, middle]), (after, [middle, high])] {
            let mut bounds = bounds;
            bounds[axis] = range;
            side(self, nodes, bounds);
        }
        self.eliminate(&on);
    }

    fn building(&mut self, nodes: Vec<usize>, bounds: Bounds) {
        if nodes.len() <= 4 {
            return self.eliminate(&nodes);
        }
        let [wide, deep, tall] = bounds.map(|[low, high]| high - low);
        let (axis, bays, stories) = (usize::from(deep > wide), wide.max(deep) / self.bay, tall / WALL_ROWS);
        // A cut in plan crosses every mesh line of every floor; a cut between floors, only the ties of one.
        let lines = if self.slabs { self.bay / 2 } else { 1 };
        match (bays > 1 && bays >= lines * stories, self.slabs) {
            (true, _) => self.cut(nodes, bounds, axis, self.bay, Self::building),
            (false, false) if stories > 1 => self.cut(nodes, bounds, 2, WALL_ROWS, Self::building),
            _ => self.chain(&nodes, bounds),
        }
    }

    fn chain(&mut self, nodes: &[usize], bounds: Bounds) {
        let (steps, mut levels) = (self.steps, Vec::new());
        for floor in nodes.chunk_by(|&a, &b| steps[a][2] == steps[b][2]) {
            let (ties, free): (Vec<usize>, Vec<usize>) = floor.iter().partition(|&&node| self.tied[node]);
            self.floor(free, bounds);
            levels.push(ties);
        }
        // The two halves are independent, so they are factored side by side.
        let (lower, upper) = levels.split_at(levels.len() / 2);
        lower.iter().chain(upper.iter().rev()).for_each(|ties| self.eliminate(ties));
    }

    fn floor(&mut self, nodes: Vec<usize>, bounds: Bounds) {
        let [wide, deep, _] = bounds.map(|[low, high]| high - low);
        let (axis, longer) = (usize::from(deep > wide), wide.max(deep));
        match nodes.len() {
            ..=LEAF => self.eliminate(&nodes),
            _ => self.cut(nodes, bounds, axis, if longer > self.bay { self.bay } else { 2 }, Self::floor),
        }
    }
}
