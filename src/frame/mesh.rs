//! The finite element model of a building, and its loads and masses.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::grid::Spot;
use super::layout::{Member, Role};
use super::loads::{LoadCase, Ramp};
use super::{Building, WALL_ROWS, order};
use crate::solver::{Beam, BeamSection, Loads, Model, Node, Shell, ShellSection, SpanLoad};
use crate::spec::Supports;
use crate::units::GRAVITY;

/// A place on the lattice that holds every node: steps along X, Y and Z. A bay has two steps for each division,
/// so that its middle is always on the lattice.
pub(super) type Step = [usize; 3];

/// A meshed building. Nodes are sorted by z, then y, then x, so those on the ground come first.
#[derive(Clone, Debug)]
pub struct Mesh {
    /// The model. Its sections are the building's, in the same order.
    pub model: Model,
    /// The number of nodes on the ground, all of them supported.
    pub grounded: usize,
    /// The node of each joint.
    pub joints: Vec<usize>,
    /// The beams of each member, from its start.
    pub members: Vec<Range<usize>>,
    /// The shells of each cell, in rows along X.
    pub cells: Vec<Range<usize>>,
    /// The shells of each wall panel, in rows from the bottom.
    pub walls: Vec<Range<usize>>,
}

/// A slab or wall panel on the lattice: a corner, and the two opposite edges from it with their divisions.
struct Patch {
    origin: Step,
    edges: [(Step, usize); 2],
}

impl Patch {
    fn at(&self, i: usize, j: usize) -> Step {
        let [(first, across), (second, up)] = self.edges;
        [0, 1, 2].map(|axis| {
            self.origin[axis]
                + (first[axis] - self.origin[axis]) / across * i
                + (second[axis] - self.origin[axis]) / up * j
        })
    }

    fn steps(&self) -> impl Iterator<Item = Step> {
        (0..=self.edges[1].1).flat_map(move |j| (0..=self.edges[0].1).map(move |i| self.at(i, j)))
    }
}

impl Mesh {
    /// Meshes slabs and walls, and splits members at the nodes along them.
    pub fn new(building: &Building) -> Self {
        let (grid, bay) = (&building.grid, 2 * building.mesh);
        let step = |spot: Spot| [spot.x * bay, spot.y * bay, spot.level * WALL_ROWS];
        let ends = |member: &Member| {
            let (from, to) = (step(member.from), step(member.to));
            [from, if member.to_midspan { [from[0].midpoint(to[0]), from[1].midpoint(to[1]), to[2]] } else { to }]
        };
        let patch = |[origin, first, _, second]: [Spot; 4], rows| Patch {
            origin: step(origin),
            edges: [(step(first), building.mesh), (step(second), rows)],
        };
        let slabs: Vec<_> = building
            .cells
            .iter()
            .filter_map(|cell| Some((patch(cell.corners(), building.mesh), cell.plate?)))
            .collect();
        let walls: Vec<_> = building.walls.iter().map(|wall| (patch(wall.corners(), WALL_ROWS), wall.plate)).collect();

        // Ties are the nodes by which a floor is joined to other floors.
        let apexes = building.members.iter().filter(|member| member.to_midspan).map(|brace| ends(brace)[1]);
        let ties = building
            .joints
            .iter()
            .map(|&joint| step(joint))
            .chain(apexes)
            .chain(walls.iter().flat_map(|(wall, _)| wall.steps()));
        let ties: Vec<Step> = ties.collect();
        let mut steps: Vec<Step> =
            slabs.iter().flat_map(|(slab, _)| slab.steps()).chain(ties.iter().copied()).collect();
        steps.sort_unstable_by_key(|&[x, y, z]| (z as u64) << 48 | (y as u64) << 24 | x as u64);
        steps.dedup();
        let index: FxHashMap<Step, usize> = steps.iter().copied().zip(0..).collect();
        let mut tied = vec![false; steps.len()];
        ties.iter().for_each(|tie| tied[index[tie]] = true);

        let coordinate = |lines: &[f64], step: usize, per: usize| match (step / per, step % per) {
            (line, 0) => lines[line],
            (line, rest) => lines[line] + (lines[line + 1] - lines[line]) * rest as f64 / per as f64,
        };
        let held = [false, grid.is_plane(), false, grid.is_plane(), false, grid.is_plane()];
        let node = |(&[x, y, z], stage): (&Step, usize)| Node {
            at: [coordinate(&grid.x, x, bay), coordinate(&grid.y, y, bay), coordinate(&grid.z, z, WALL_ROWS)],
            held,
            leader: None,
            stage,
        };
        let nodes = steps.iter().zip(order::stages(building, &steps, &tied)).map(node).collect();
        let mut mesh = Self {
            model: Model { nodes, ..sections(building) },
            grounded: steps.partition_point(|step| step[2] == 0),
            joints: building.joints.iter().map(|&joint| index[&step(joint)]).collect(),
            members: Vec::new(),
            cells: Vec::new(),
            walls: Vec::new(),
        };
        for member in &building.members {
            let [from, to] = ends(member);
            let count = [bay, WALL_ROWS, 1][member.role as usize];
            let along = |k: usize| [0, 1, 2].map(|axis| (from[axis] * (count - k) + to[axis] * k) / count);
            let path: Vec<usize> = (0..=count).filter_map(|k| index.get(&along(k)).copied()).collect();
            // A floor holds its girders straight, and leaving them out keeps like floors alike.
            let in_floor = member.role == Role::Girder && (!slabs.is_empty() || !building.diaphragms.is_empty());
            mesh.add_member(member, &path, !in_floor);
        }
        mesh.cells = slabs.iter().map(|(slab, plate)| mesh.add_patch(slab, *plate, false, &index)).collect();
        mesh.walls = walls.iter().map(|(wall, plate)| mesh.add_patch(wall, *plate, true, &index)).collect();
        mesh.add_supports(building);
        mesh.add_diaphragms(building, &steps);
        mesh
    }

    fn add_member(&mut self, member: &Member, path: &[usize], second_order: bool) {
        let first = self.model.beams.len();
        self.model.beams.extend(path.windows(2).enumerate().map(|(piece, pair)| Beam {
            nodes: [pair[0], pair[1]],
            section: member.section,
            rotation: member.rotation,
            pinned: [member.pinned[0] && piece == 0, member.pinned[1] && piece + 2 == path.len()],
            second_order,
        }));
        self.members.push(first..self.model.beams.len());
    }

    fn add_patch(
        &mut self,
        patch: &Patch,
        section: usize,
        second_order: bool,
        index: &FxHashMap<Step, usize>,
    ) -> Range<usize> {
        let (first, width) = (self.model.shells.len(), patch.edges[0].1 + 1);
        let nodes: Vec<usize> = patch.steps().map(|step| index[&step]).collect();
        for corner in (0..nodes.len() - width).filter(|corner| (corner + 1) % width != 0) {
            let nodes = [0, 1, width + 1, width].map(|offset| nodes[corner + offset]);
            self.model.shells.push(Shell { nodes, section, second_order });
        }
        first..self.model.shells.len()
    }

    fn add_supports(&mut self, building: &Building) {
        let mut supports = vec![building.base; self.grounded];
        self.joints.iter().zip(&building.supports).for_each(|(&node, &support)| supports[node] = support);
        for (node, support) in self.model.nodes.iter_mut().zip(supports) {
            node.held[..if support == Supports::Fixed { 6 } else { 3 }].fill(true);
        }
    }

    /// Every node of a diaphragm follows its middle joint.
    fn add_diaphragms(&mut self, building: &Building, steps: &[Step]) {
        let mut joints: Vec<Vec<usize>> =
            vec![Vec::new(); building.diaphragms.iter().flatten().max().map_or(0, |last| last + 1)];
        for (diaphragm, &node) in building.diaphragms.iter().zip(&self.joints) {
            diaphragm.iter().for_each(|&diaphragm| joints[diaphragm].push(node));
        }
        let bay = 2 * building.mesh;
        let on_floors =
            self.model.nodes.iter_mut().zip(steps).filter(|(_, step)| !joints.is_empty() && step[2] % WALL_ROWS == 0);
        for (node, &[x, y, z]) in on_floors {
            let corner = building.joint(Spot { level: z / WALL_ROWS, y: y / bay, x: x / bay });
            node.leader = building.diaphragms[corner].map(|diaphragm| joints[diaphragm][joints[diaphragm].len() / 2]);
        }
    }

    /// The distance between two nodes.
    pub fn distance(&self, [from, to]: [usize; 2]) -> f64 {
        let (from, to) = (self.model.nodes[from].at, self.model.nodes[to].at);
        (0..3).map(|axis| (to[axis] - from[axis]).powi(2)).sum::<f64>().sqrt()
    }

    /// The area of a shell, which is a rectangle.
    pub fn area(&self, shell: usize) -> f64 {
        let [a, b, _, d] = self.model.shells[shell].nodes;
        self.distance([a, b]) * self.distance([a, d])
    }

    /// A member's first and last node.
    pub fn ends(&self, member: usize) -> [usize; 2] {
        let beams = &self.model.beams[self.members[member].clone()];
        [beams[0].nodes[0], beams[beams.len() - 1].nodes[1]]
    }

    /// Each shell that a case presses on, and the pressure.
    pub fn pressures(&self, case: &LoadCase) -> impl Iterator<Item = (usize, f64)> {
        case.on_slabs.iter().flat_map(|(&cell, &pressure)| self.cells[cell].clone().map(move |shell| (shell, pressure)))
    }

    /// A load case on the nodes and beams. A quarter of a shell's load goes to each corner, as in SAP2000.
    pub fn loads(&self, building: &Building, case: &LoadCase) -> Loads {
        let mut loads = Loads { nodal: vec![[0.0; 6]; self.model.nodes.len()], spans: Vec::new() };
        case.on_joints.iter().for_each(|(&joint, force)| loads.nodal[self.joints[joint]][..3].copy_from_slice(force));
        let mut press = |shell: usize, pressure: f64| {
            let share = pressure * self.area(shell) / 4.0;
            self.model.shells[shell].nodes.iter().for_each(|&node| loads.nodal[node][2] -= share);
        };
        self.pressures(case).for_each(|(shell, pressure)| press(shell, pressure));
        let mut ramps = case.on_members.clone();
        if case.self_weight {
            self.model
                .shells
                .iter()
                .enumerate()
                .for_each(|(index, shell)| press(index, building.weight_per_area(shell.section)));
            ramps.extend(
                building.members.iter().map(|member| Ramp::uniform(building.weight_per_length(member))).enumerate(),
            );
        }
        for (member, ramp) in ramps {
            let [first, last] = self.ends(member);
            let [from, to] = ramp.along.map(|share| share * self.distance([first, last]));
            for beam in self.members[member].clone() {
                let [start, end] = self.model.beams[beam].nodes.map(|node| self.distance([first, node]));
                let covered = [from.max(start), to.min(end)];
                if covered[1] - covered[0] > 1e-12 * (end - start) {
                    let value =
                        covered.map(|x| ramp.value[0] + (ramp.value[1] - ramp.value[0]) * (x - from) / (to - from));
                    loads.spans.push(SpanLoad {
                        beam,
                        along: covered.map(|x| x - start),
                        value,
                        direction: [0.0, 0.0, -1.0],
                    });
                }
            }
        }
        loads.spans.sort_by_key(|load| load.beam);
        loads
    }

    /// The forces on the nodes, with each span load shared between its beam's ends by statics.
    pub fn lumped(&self, loads: &Loads) -> Vec<[f64; 3]> {
        let mut forces: Vec<[f64; 3]> = loads.nodal.iter().map(|load| [load[0], load[1], load[2]]).collect();
        for SpanLoad { beam, along: [a, b], value: [p, q], .. } in &loads.spans {
            let nodes = self.model.beams[*beam].nodes;
            let far = (b - a) * (p * (2.0 * a + b) + q * (a + 2.0 * b)) / 6.0 / self.distance(nodes);
            forces[nodes[0]][2] -= (b - a) * (p + q) / 2.0 - far;
            forces[nodes[1]][2] -= far;
        }
        forces
    }

    /// The mass of each node along X, Y and Z. What stands on the ground does not move, and has none.
    pub fn masses(&self, building: &Building) -> Vec<[f64; 3]> {
        let moves = [true, !building.grid.is_plane(), building.mass.vertical];
        let weights = self.lumped(&self.loads(building, &building.mass_loads()));
        let mass = |(node, force): (usize, [f64; 3])| {
            moves.map(|moves| if moves && node >= self.grounded { (-force[2] / GRAVITY).max(0.0) } else { 0.0 })
        };
        weights.into_iter().enumerate().map(mass).collect()
    }
}

/// A model that has only the building's sections.
fn sections(building: &Building) -> Model {
    let beam_sections = building.sections.iter().map(|section| {
        let (modulus, shear) = (section.material.modulus, section.material.shear_modulus());
        BeamSection {
            axial: modulus * section.area,
            torsion: shear * section.torsion,
            bending: section.inertia.map(|inertia| modulus * inertia * section.stiffness),
            shear: section.shear_area.map(|area| shear * area),
        }
    });
    let shell_sections = building.plates.iter().map(|plate| ShellSection {
        modulus: plate.material.modulus,
        nu: plate.material.nu,
        thickness: plate.thickness,
        thick: plate.thick,
        bending: plate.bending,
        membrane: plate.membrane,
    });
    Model { beam_sections: beam_sections.collect(), shell_sections: shell_sections.collect(), ..Model::default() }
}
