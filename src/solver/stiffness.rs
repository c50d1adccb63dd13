//! A model's factored stiffness: displacements from loads, and forces from displacements.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::beam::{BeamKind, BeamSection, Station};
use super::factor::Factor;
use super::pieces::{Equations, Pieces};
use super::shell::{ShellKind, ShellSection};
use super::{Fault, Freedoms, Loads, Model, Vector, Watch, dot, minus};

/// Below this ratio of pivot to diagonal, a model is tested for a mechanism and its solutions are refined.
const WEAK_PIVOT: f64 = 1e-6;
/// The diagonal is raised by this share in that test, so that a mechanism can be factored.
const SHIFT: f64 = 1e-13;
/// Below this strain energy per squared displacement, with every element's stiffness near 1, a shape strains nothing.
const NO_STRAIN: f64 = 1e-16;

/// The forces that change stiffness in a second-order analysis.
#[derive(Clone, Debug)]
pub struct Prestress {
    /// Each beam's mean tension.
    beams: Vec<f64>,
    /// Each shell's in-plane forces per length.
    shells: Vec<Vector>,
}

impl Prestress {
    /// The largest difference from `other`, as a share of the largest force, in beams or in shells.
    pub fn change_from(&self, other: &Self) -> f64 {
        // A wall that carries next to nothing holds only rounding error, which never settles.
        let least = 1e-3 * largest(&self.beams) + f64::MIN_POSITIVE;
        let change = |new: &[f64], old: &[f64]| {
            let difference = new.iter().zip(old).fold(0f64, |most, (new, old)| most.max((new - old).abs()));
            difference / largest(new).max(least)
        };
        change(&self.beams, &other.beams).max(change(self.shells.as_flattened(), other.shells.as_flattened()))
    }
}

fn largest(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |most, value| value.abs().max(most))
}

/// Which stiffness the elements are given.
#[derive(Clone, Copy)]
enum Basis<'a> {
    Elastic,
    Prestressed(&'a Prestress),
    /// About 1 in every element, which leaves only the model's connections to decide whether it can move.
    Uniform,
}

/// Distinct values, and which of them each element has.
struct Shared<T> {
    kinds: Vec<T>,
    kind_of: Vec<usize>,
}

impl<T> Shared<T> {
    fn new<const N: usize>(
        keys: impl Iterator<Item = [u64; N]>,
        mut make: impl FnMut(usize) -> Result<T, Fault>,
    ) -> Result<Self, Fault> {
        let (mut shared, mut known) = (Self { kinds: Vec::new(), kind_of: Vec::new() }, FxHashMap::default());
        for (element, key) in keys.enumerate() {
            shared.kind_of.push(match known.entry(key) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    shared.kinds.push(make(element)?);
                    *entry.insert(shared.kinds.len() - 1)
                }
            });
        }
        Ok(shared)
    }

    fn of(&self, element: usize) -> &T {
        &self.kinds[self.kind_of[element]]
    }
}

/// A length to 36 bits, so that elements that differ only by the rounding of their coordinates are alike.
fn rounded(length: f64) -> u64 {
    ((length + 0.0).to_bits() + (1 << 15)) >> 16
}

/// A model's element matrices.
struct Elements<'m> {
    model: &'m Model,
    beams: Shared<BeamKind>,
    shells: Shared<ShellKind>,
    equations: Equations,
}

impl<'m> Elements<'m> {
    fn new(model: &'m Model, basis: Basis) -> Result<Self, Fault> {
        let offset = |from: usize, to: usize| minus(model.nodes[to].at, model.nodes[from].at);
        let tension = |beam: usize| if let Basis::Prestressed(prestress) = basis { prestress.beams[beam] } else { 0.0 };
        let keys = model.beams.iter().enumerate().map(|(index, beam)| {
            let ([x, y, z], [start, end]) =
                (offset(beam.nodes[0], beam.nodes[1]).map(rounded), beam.pinned.map(u64::from));
            [x, y, z, (beam.section as u64) << 2 | start << 1 | end, beam.rotation.to_bits(), tension(index).to_bits()]
        });
        let beams = Shared::new(keys, |index| {
            let beam = &model.beams[index];
            let (chord, mut section) = (offset(beam.nodes[0], beam.nodes[1]), model.beam_sections[beam.section]);
            if let Basis::Uniform = basis {
                let length = dot(chord, chord).sqrt();
                let bending = length.powi(3) / 12.0;
                section = BeamSection { axial: length, torsion: bending, bending: [bending; 2], shear: [0.0; 2] };
            }
            BeamKind::new(beam, chord, &section, tension(index)).ok_or(Fault::Buckled(Some(index)))
        })?;

        let corners = |shell: usize| model.shells[shell].nodes.map(|node| offset(model.shells[shell].nodes[0], node));
        let keys = (0..model.shells.len()).map(|index| {
            let corners = corners(index);
            let key = |i: usize| {
                if i == 0 { model.shells[index].section as u64 } else { rounded(corners.as_flattened()[i + 2]) }
            };
            std::array::from_fn::<_, 10, _>(key)
        });
        let mut shells = Shared::new(keys, |index| {
            let (corners, mut section) = (corners(index), model.shell_sections[model.shells[index].section]);
            if let Basis::Uniform = basis {
                let thickness = dot(corners[2], corners[2]).sqrt();
                section = ShellSection {
                    modulus: 1.0 / thickness,
                    thickness,
                    thick: false,
                    bending: 1.0,
                    membrane: 1.0,
                    ..section
                };
            }
            Ok(ShellKind::new(corners, section))
        })?;
        if let Basis::Prestressed(prestress) = basis {
            for (index, forces) in prestress.shells.iter().enumerate().filter(|(_, forces)| **forces != [0.0; 3]) {
                shells.kinds.push(shells.of(index).prestressed(*forces));
                shells.kind_of[index] = shells.kinds.len() - 1;
            }
        }
        let mut elements = Self { model, beams, shells, equations: Equations { nodes: model.nodes.clone() } };
        if model.beams.iter().any(|beam| beam.pinned != [false; 2]) {
            elements.hold_idle_rotations();
        }
        Ok(elements)
    }

    /// Where every member at a node is pinned, the node's rotation means nothing and is no mechanism.
    fn hold_idle_rotations(&mut self) {
        let mut resisted = vec![[false; 6]; self.model.nodes.len()];
        let matrices: Vec<_> = self.beams.kinds.iter().map(BeamKind::matrix).collect();
        for (beam, &kind) in self.model.beams.iter().zip(&self.beams.kind_of) {
            (0..12).for_each(|i| resisted[beam.nodes[i / 6]][i % 6] |= matrices[kind][(i, i)] != 0.0);
        }
        self.model.shells.iter().flat_map(|shell| shell.nodes).for_each(|node| resisted[node] = [true; 6]);
        for (node, resisted) in self.equations.nodes.iter_mut().zip(resisted) {
            (3..6).for_each(|rotation| node.held[rotation] |= !resisted[rotation]);
        }
    }

    fn pieces(&self) -> Pieces {
        let mut pieces = Pieces::default();
        let splits: Vec<_> = self.beams.kinds.iter().map(|kind| pieces.split(&kind.matrix())).collect();
        for (beam, &kind) in self.model.beams.iter().zip(&self.beams.kind_of) {
            pieces.add(&self.equations, &splits[kind], &beam.nodes);
        }
        let splits: Vec<_> = self.shells.kinds.iter().map(|kind| pieces.split(&kind.matrix)).collect();
        for (shell, &kind) in self.model.shells.iter().zip(&self.shells.kind_of) {
            pieces.add(&self.equations, &splits[kind], &shell.nodes);
        }
        pieces
    }

    fn factor(self, shift: f64, watch: Watch) -> Result<Option<Stiffness<'m>>, Fault> {
        let factor = Factor::new(self.pieces(), &self.equations.stages(), shift, watch)?;
        Ok(factor.map(|factor| Stiffness { elements: self, factor }))
    }
}

/// A model's stiffness, factored once for any number of loads.
pub struct Stiffness<'m> {
    elements: Elements<'m>,
    factor: Factor,
}

impl<'m> Stiffness<'m> {
    /// The elastic stiffness.
    pub fn new(model: &'m Model, watch: Watch) -> Result<Self, Fault> {
        let stiffness = Elements::new(model, Basis::Elastic)?.factor(0.0, watch)?;
        if stiffness.as_ref().is_none_or(|stiffness| stiffness.factor.weakest < WEAK_PIVOT) {
            find_mechanism(model, watch)?;
        }
        stiffness.ok_or(Fault::Contrast)
    }

    /// The stiffness of a sound model under prestress.
    pub fn prestressed(model: &'m Model, prestress: &Prestress, watch: Watch) -> Result<Self, Fault> {
        Elements::new(model, Basis::Prestressed(prestress))?.factor(0.0, watch)?.ok_or(Fault::Buckled(None))
    }

    /// The model.
    pub fn model(&self) -> &'m Model {
        self.elements.model
    }

    /// The number of unknowns.
    pub fn equations(&self) -> usize {
        let free = |(index, node): (usize, &super::Node)| {
            let follows = node.leader.is_some_and(|leader| leader != index);
            (0..6).filter(|&i| !node.held[i] && (!follows || (2..5).contains(&i))).count()
        };
        self.elements.equations.nodes.iter().enumerate().map(free).sum()
    }

    /// The assembled matrix's lower triangle as row, column and value, with repeats to be summed. It is for
    /// comparing with other solvers; held freedoms have no entries.
    pub fn assembled(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let Pieces { matrices, pieces, blocks, .. } = self.elements.pieces();
        pieces.into_iter().flat_map(move |piece| {
            let (matrix, blocks) = (&matrices[piece.matrix as usize], piece.of(&blocks));
            let equation = |i: usize| 3 * blocks[i / 3] as usize + i % 3;
            let pairs = (0..matrix.nrows()).flat_map(|i| (0..matrix.nrows()).map(move |j| (i, j)));
            let entries = pairs.map(|(i, j)| (equation(i), equation(j), matrix[(i, j)]));
            entries.filter(|(row, column, value)| row >= column && *value != 0.0).collect::<Vec<_>>()
        })
    }

    /// The displacements under each set of loads.
    pub fn solve(&self, cases: &[Loads]) -> Vec<Vec<Freedoms>> {
        let equivalent = |loads: &Loads| {
            let mut nodal = loads.nodal.clone();
            for spans in loads.spans.chunk_by(|a, b| a.beam == b.beam) {
                let beam = spans[0].beam;
                let fixed = self.elements.beams.of(beam).forces(&[[0.0; 6]; 2], spans);
                add_at(&mut nodal, &self.model().beams[beam].nodes, &fixed, -1.0);
            }
            nodal
        };
        self.solve_nodal(&cases.iter().map(equivalent).collect::<Vec<_>>())
    }

    /// The displacements under each set of loads on nodes.
    pub fn solve_nodal(&self, cases: &[Vec<Freedoms>]) -> Vec<Vec<Freedoms>> {
        let mut solutions = self.substitute(cases);
        if self.factor.weakest >= WEAK_PIVOT {
            return solutions;
        }
        // Rounding in a stiff element swamps its soft neighbours; element forces do not suffer so, and recover them.
        for (moved, nodal) in solutions.iter_mut().zip(cases) {
            let (loads, mut previous) = (Loads { nodal: nodal.clone(), spans: Vec::new() }, f64::INFINITY);
            for _ in 0..40 {
                let excess = self.substitute(&[self.unbalanced(moved, &loads, |_| true)]).swap_remove(0);
                moved
                    .as_flattened_mut()
                    .iter_mut()
                    .zip(excess.as_flattened())
                    .for_each(|(moved, excess)| *moved -= excess);
                let size = largest(excess.as_flattened());
                if size <= 1e-13 * largest(moved.as_flattened()) || size > 0.9 * previous {
                    break;
                }
                previous = size;
            }
        }
        solutions
    }

    fn substitute(&self, cases: &[Vec<Freedoms>]) -> Vec<Vec<Freedoms>> {
        let mut sides = self.elements.equations.gather(cases);
        self.factor.solve(&mut sides);
        (0..cases.len()).map(|case| self.elements.equations.scatter(sides.col_as_slice(case))).collect()
    }

    /// The elements' forces less the loads, at each node. It is complete only at the nodes that are `wanted`.
    pub fn unbalanced(&self, moved: &[Freedoms], loads: &Loads, wanted: impl Fn(usize) -> bool) -> Vec<Freedoms> {
        let mut sums: Vec<Freedoms> = loads.nodal.iter().map(|load| load.map(|part| -part)).collect();
        let touches = |nodes: &[usize]| nodes.iter().any(|&node| wanted(node));
        for (index, beam) in self.model().beams.iter().enumerate().filter(|(_, beam)| touches(&beam.nodes)) {
            let forces = self.elements.beams.of(index).forces(&beam.nodes.map(|node| moved[node]), loads.on(index));
            add_at(&mut sums, &beam.nodes, &forces, 1.0);
        }
        for (index, shell) in self.model().shells.iter().enumerate().filter(|(_, shell)| touches(&shell.nodes)) {
            add_at(&mut sums, &shell.nodes, &self.shell_forces(index, moved), 1.0);
        }
        sums
    }

    /// The forces that a shell's nodes put on it.
    pub fn shell_forces(&self, shell: usize, moved: &[Freedoms]) -> [Freedoms; 4] {
        self.elements.shells.of(shell).forces(&self.model().shells[shell].nodes.map(|node| moved[node]))
    }

    /// A beam's state at the ends of `divisions` equal lengths.
    pub fn stations<'a>(
        &'a self,
        beam: usize,
        moved: &[Freedoms],
        loads: &'a Loads,
        divisions: usize,
    ) -> impl Iterator<Item = Station> + use<'a> {
        self.elements.beams.of(beam).stations(
            self.model().beams[beam].nodes.map(|node| moved[node]),
            loads.on(beam),
            divisions,
        )
    }

    /// The forces in the second-order elements under these displacements.
    pub fn prestress(&self, moved: &[Freedoms]) -> Prestress {
        let Elements { model, beams, shells, .. } = &self.elements;
        let beams = model.beams.iter().enumerate().map(|(index, beam)| {
            if beam.second_order { beams.of(index).tension(&beam.nodes.map(|node| moved[node])) } else { 0.0 }
        });
        let shells = model.shells.iter().enumerate().map(|(index, shell)| {
            if shell.second_order {
                shells.of(index).membrane_forces(&shell.nodes.map(|node| moved[node]))
            } else {
                [0.0; 3]
            }
        });
        Prestress { beams: beams.collect(), shells: shells.collect() }
    }
}

fn add_at(sums: &mut [Freedoms], nodes: &[usize], forces: &[Freedoms], sign: f64) {
    for (&node, force) in nodes.iter().zip(forces) {
        sums[node].iter_mut().zip(force).for_each(|(sum, force)| *sum += sign * force);
    }
}

/// Finds the softest shape of the model with all its elements equally stiff, by inverse iteration. Neither units
/// nor real stiffnesses enter, so a sound model is never taken for a mechanism.
fn find_mechanism(model: &Model, watch: Watch) -> Result<(), Fault> {
    let uniform = Elements::new(model, Basis::Uniform)?;
    // A freedom that nothing touches has a zero diagonal, which no shift can raise.
    let mut pieces = uniform.pieces();
    pieces
        .matrices
        .iter_mut()
        .for_each(|matrix| (0..matrix.nrows()).for_each(|i| matrix[(i, i)] += SHIFT * SHIFT.sqrt()));
    let factor = Factor::new(pieces, &uniform.equations.stages(), SHIFT, watch)?.ok_or(Fault::Contrast)?;
    let uniform = Stiffness { elements: uniform, factor };
    let mut random = fastrand::Rng::with_seed(1);
    let mut shape: Vec<Freedoms> = model.nodes.iter().map(|_| std::array::from_fn(|_| random.f64() - 0.5)).collect();
    for _ in 0..6 {
        shape = uniform.substitute(&[shape]).swap_remove(0);
        let length = shape.as_flattened().iter().map(|part| part * part).sum::<f64>().sqrt();
        shape.as_flattened_mut().iter_mut().for_each(|part| *part /= length);
    }
    let forces = uniform.unbalanced(&shape, &Loads { nodal: vec![[0.0; 6]; shape.len()], spans: Vec::new() }, |_| true);
    let energy: f64 = forces.as_flattened().iter().zip(shape.as_flattened()).map(|(force, moved)| force * moved).sum();
    if energy < NO_STRAIN { Err(Fault::Mechanism(shape)) } else { Ok(()) }
}
