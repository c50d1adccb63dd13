//! Finite elements, which know nothing of buildings. Any consistent units will do.
//!
//! The factorization is multifrontal, on faer's dense kernels. The caller gives each node a *stage*, and nodes are
//! eliminated stage by stage. Fronts that are built alike from like parts are factored once, so repeated
//! substructures cost nothing more, and freedoms that do not interact never share a front.

mod beam;
mod factor;
mod fronts;
mod modes;
mod pieces;
mod quad;
mod sets;
mod shell;
mod stiffness;
#[cfg(test)]
mod tests;

pub use beam::{BeamSection, SpanLoad, Station};
pub use modes::Mode;
pub use sets::Sets;
pub use shell::ShellSection;
pub use stiffness::{Prestress, Stiffness};

/// Three translations, then three rotations; or three forces, then three moments. In global axes.
pub type Freedoms = [f64; 6];

/// Told what share of a long step is done; returns `false` to stop it.
pub type Watch<'a> = &'a (dyn Fn(f64) -> bool + Sync);

/// A structure.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The nodes. Substructures are recognized as alike when their nodes and elements are in like order.
    pub nodes: Vec<Node>,
    /// The frame elements.
    pub beams: Vec<Beam>,
    /// The shell elements.
    pub shells: Vec<Shell>,
    /// The sections that beams refer to.
    pub beam_sections: Vec<BeamSection>,
    /// The sections that shells refer to.
    pub shell_sections: Vec<ShellSection>,
}

/// A point with six freedoms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// Its coordinates.
    pub at: [f64; 3],
    /// Which freedoms are held.
    pub held: [bool; 6],
    /// The node that it follows rigidly in plan, which follows itself or none.
    pub leader: Option<usize>,
    /// When it is eliminated. Any stages give the same answer; good ones give it sooner.
    pub stage: usize,
}

/// A straight frame element with SAP2000's local axes: 1 along it, and 2 upward or, if it is vertical, along X.
#[derive(Clone, Copy, Debug, Default)]
pub struct Beam {
    /// Its start and end.
    pub nodes: [usize; 2],
    /// Its section.
    pub section: usize,
    /// Degrees by which axes 2 and 3 are turned about axis 1.
    pub rotation: f64,
    /// Whether each end carries no bending moment.
    pub pinned: [bool; 2],
    /// Whether its axial force changes its stiffness in a second-order analysis.
    pub second_order: bool,
}

/// A flat four-node shell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shell {
    /// Its corners, in order round it.
    pub nodes: [usize; 4],
    /// Its section.
    pub section: usize,
    /// Whether its in-plane forces change its stiffness in a second-order analysis.
    pub second_order: bool,
}

/// One set of loads.
#[derive(Clone, Debug, Default)]
pub struct Loads {
    /// The load on each node.
    pub nodal: Vec<Freedoms>,
    /// Loads along beams, sorted by beam.
    pub spans: Vec<SpanLoad>,
}

impl Loads {
    /// The loads along one beam.
    pub fn on(&self, beam: usize) -> &[SpanLoad] {
        let rest = &self.spans[self.spans.partition_point(|load| load.beam < beam)..];
        &rest[..rest.iter().take_while(|load| load.beam == beam).count()]
    }
}

/// Why a model has no solution.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It can move like this without straining anything.
    Mechanism(Vec<Freedoms>),
    /// It is sound, but its stiffnesses differ by more than double precision can hold.
    Contrast,
    /// The prestress is past buckling: of this beam between its ends, or else of the whole.
    Buckled(Option<usize>),
    /// Its factor needs this many bytes, which is over [`MAX_FACTOR_BYTES`].
    TooLarge(usize),
    /// The watcher asked to stop.
    Cancelled,
}

/// The most memory that a factorization may take.
pub const MAX_FACTOR_BYTES: usize = 12_000_000_000;

type Vector = [f64; 3];

fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The cross product.
pub fn cross(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn unit(a: Vector) -> Vector {
    let length = dot(a, a).sqrt();
    a.map(|part| part / length)
}

/// An element's three local axes, in global components.
#[derive(Clone, Copy, Debug)]
struct Axes([Vector; 3]);

impl Axes {
    fn local(&self, global: &Freedoms) -> Freedoms {
        std::array::from_fn(|i| (0..3).map(|k| self.0[i % 3][k] * global[i / 3 * 3 + k]).sum())
    }

    fn global(&self, local: &Freedoms) -> Freedoms {
        std::array::from_fn(|i| (0..3).map(|k| self.0[k][i % 3] * local[i / 3 * 3 + k]).sum())
    }
}
