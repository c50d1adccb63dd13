//! Every result of one load case, in a form that can be added, scaled and combined by mode.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};

use super::Building;
use super::layout::Role;
use super::mesh::Mesh;
use crate::solver::{Freedoms, Loads, Stiffness, cross};

/// A member's forces, in the order in which they are kept.
pub const FORCE_NAMES: [&str; 6] = ["P", "V2", "V3", "T", "M2", "M3"];

/// The results of one case, in m, N and rad. Each is linear in the loads.
#[derive(Clone, Debug, Default)]
pub struct Response {
    /// The displacement of each joint.
    pub moved: Vec<Freedoms>,
    /// The vertical displacement of each node of the mesh.
    pub sags: Vec<f64>,
    /// The reaction at each node on the ground.
    pub reactions: Vec<Freedoms>,
    /// The reactions' resultant, about the first gridlines' crossing.
    pub base: Freedoms,
    /// At each station: the six member forces, then the vertical displacement.
    pub stations: Vec<[f64; 7]>,
    /// Each column's top displacement less its bottom one, along X and Y.
    pub drifts: Vec<[f64; 2]>,
    /// Each story's shear along X and Y: the sum of the forces above its foot.
    pub shears: Vec<[f64; 2]>,
    /// What the floor below puts on each pier, about the pier's centroid, in global axes.
    pub piers: Vec<Freedoms>,
}

/// The value of a force at its lowest or highest along a member.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Peak {
    /// The value.
    pub value: f64,
    /// The distance from the member's start.
    pub at: f64,
}

/// The points along members at which forces are kept. Where a member is split, there is one on each side.
#[derive(Clone, Debug)]
pub struct Stations {
    /// Each member's stations.
    pub of: Vec<Range<usize>>,
    /// Each station's distance from its member's start.
    pub at: Vec<f64>,
    /// The divisions of each beam.
    divisions: Vec<usize>,
}

impl Stations {
    pub(super) fn new(building: &Building, mesh: &Mesh) -> Self {
        let mut stations = Self { of: Vec::new(), at: Vec::new(), divisions: Vec::new() };
        for (member, beams) in building.members.iter().zip(&mesh.members) {
            let wanted: usize = match member.role {
                Role::Girder if beams.len() < 4 => 8,
                Role::Column if !building.p_delta() => 1,
                _ => 4,
            };
            let (first, divisions, mut start) = (stations.at.len(), wanted.div_ceil(beams.len()), 0.0);
            for beam in beams.clone() {
                let length = mesh.distance(mesh.model.beams[beam].nodes);
                stations.at.extend((0..=divisions).map(|index| start + length * index as f64 / divisions as f64));
                stations.divisions.push(divisions);
                start += length;
            }
            stations.of.push(first..stations.at.len());
        }
        stations
    }

    /// The lowest and highest value of each force along a member. With `signed` results, a moment that peaks
    /// between stations is found from the shear, its slope.
    pub fn peaks(&self, response: &Response, member: usize, signed: bool) -> [[Peak; 2]; 6] {
        let (at, values) = (&self.at[self.of[member].clone()], &response.stations[self.of[member].clone()]);
        let mut peaks: [[Peak; 2]; 6] = std::array::from_fn(|force| [Peak { value: values[0][force], at: 0.0 }; 2]);
        let mut offer = |force: usize, value: f64, at: f64| match &mut peaks[force] {
            [low, _] if value < low.value => *low = Peak { value, at },
            [_, high] if value > high.value => *high = Peak { value, at },
            _ => {}
        };
        for (at, pair) in at.windows(2).zip(values.windows(2)) {
            (0..6).for_each(|force| offer(force, pair[1][force], at[1]));
            let length = at[1] - at[0];
            for (moment, shear) in [(5, 1), (4, 2)] {
                let (start, end) = (-pair[0][shear] * length, -pair[1][shear] * length);
                if signed && start * end < 0.0 {
                    // The cubic through both values and slopes is exact under a linear load.
                    let (t, rise) = (start / (start - end), pair[1][moment] - pair[0][moment]);
                    let cubic = t * (start + t * (3.0 * rise - 2.0 * start - end + t * (start + end - 2.0 * rise)));
                    offer(moment, pair[0][moment] + cubic, at[0] + t * length);
                }
            }
        }
        peaks
    }
}

/// Adds a force and moment at `at` to a resultant about `origin`.
pub(super) fn add_resultant(sum: &mut Freedoms, origin: [f64; 3], at: [f64; 3], force: Freedoms) {
    let moment = cross([0, 1, 2].map(|axis| at[axis] - origin[axis]), [force[0], force[1], force[2]]);
    for axis in 0..3 {
        sum[axis] += force[axis];
        sum[axis + 3] += force[axis + 3] + moment[axis];
    }
}

/// What results are recovered from.
#[derive(Clone, Copy)]
pub(super) struct Recovery<'a> {
    pub building: &'a Building,
    pub mesh: &'a Mesh,
    pub stations: &'a Stations,
}

impl Recovery<'_> {
    pub fn origin(&self) -> [f64; 3] {
        [self.building.grid.x[0], self.building.grid.y[0], 0.0]
    }

    /// `self_weight` is the factor on self-weight in `loads`.
    pub fn response(&self, stiffness: &Stiffness, moved: &[Freedoms], loads: &Loads, self_weight: f64) -> Response {
        let Self { building, mesh, stations } = *self;
        let nodes = &mesh.model.nodes;
        let mut response = Response {
            moved: mesh.joints.iter().map(|&node| moved[node]).collect(),
            sags: moved.iter().map(|moved| moved[2]).collect(),
            stations: Vec::with_capacity(stations.at.len()),
            shears: vec![[0.0; 2]; building.grid.top()],
            ..Response::default()
        };
        let unbalanced = stiffness.unbalanced(moved, loads, |node| node < mesh.grounded);
        for (node, force) in nodes[..mesh.grounded].iter().zip(unbalanced) {
            let reaction = std::array::from_fn(|freedom| if node.held[freedom] { force[freedom] } else { 0.0 });
            add_resultant(&mut response.base, self.origin(), node.at, reaction);
            response.reactions.push(reaction);
        }
        for (beam, &divisions) in stations.divisions.iter().enumerate() {
            response.stations.extend(stiffness.stations(beam, moved, loads, divisions).map(|station| {
                let [p, v2, v3, t, m2, m3] = station.forces;
                [p, v2, v3, t, m2, m3, station.moved[2]]
            }));
        }
        for (index, _) in building.members.iter().enumerate().filter(|(_, member)| member.role == Role::Column) {
            let [bottom, top] = mesh.ends(index).map(|node| moved[node]);
            response.drifts.push([top[0] - bottom[0], top[1] - bottom[1]]);
        }
        let mut above = nodes.iter().zip(&loads.nodal).rev().peekable();
        let mut sum = [0.0; 2];
        for (shear, &foot) in response.shears.iter_mut().zip(&building.grid.z).rev() {
            while let Some((_, load)) = above.next_if(|(node, _)| node.at[2] > foot) {
                sum = [sum[0] + load[0], sum[1] + load[1]];
            }
            *shear = sum;
        }
        for pier in &building.piers {
            let (mut sum, origin) = ([0.0; 6], [pier.centroid[0], pier.centroid[1], building.grid.z[pier.story - 1]]);
            for index in pier.panels.iter().flat_map(|&panel| mesh.walls[panel].clone().take(building.mesh)) {
                let shell = &mesh.model.shells[index];
                // The weight that was lumped at the foot belongs above the cut.
                let weight = self_weight * building.weight_per_area(shell.section) * mesh.area(index) / 4.0;
                for (&node, mut force) in shell.nodes[..2].iter().zip(stiffness.shell_forces(index, moved)) {
                    force[2] += weight;
                    add_resultant(&mut sum, origin, nodes[node].at, force);
                }
            }
            response.piers.push(sum);
        }
        response
    }
}

macro_rules! fields {
    ($response:ident, $flat:ident, $($borrow:tt)+) => {{
        let Response { moved, sags, reactions, base, stations, drifts, shears, piers } = $response;
        [moved.$flat(), $($borrow)+ sags[..], reactions.$flat(), $($borrow)+ base[..], stations.$flat(), drifts.$flat(), shears.$flat(), piers.$flat()]
    }};
}

impl Response {
    fn fields(&self) -> [&[f64]; 8] {
        fields!(self, as_flattened, &)
    }

    fn fields_mut(&mut self) -> [&mut [f64]; 8] {
        fields!(self, as_flattened_mut, &mut)
    }

    /// A response of this one's size, all zero.
    pub(super) fn zeroed(&self) -> Self {
        let mut zero = self.clone();
        zero.fields_mut().into_iter().for_each(|field| field.fill(0.0));
        zero
    }

    pub(super) fn add(&mut self, factor: f64, other: &Self) {
        for (sums, values) in self.fields_mut().into_iter().zip(other.fields()) {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.fields().iter().all(|field| field.iter().all(|value| value.is_finite()))
    }

    /// Each value's root of the sum over pairs of modes of `weights` times their product.
    pub(super) fn quadratic(modes: &[Self], weights: &Mat<f64>) -> Self {
        const CHUNK: usize = 1024;
        let mut result = modes[0].clone();
        for (index, field) in result.fields_mut().into_iter().enumerate() {
            let sources: Vec<&[f64]> = modes.iter().map(|mode| mode.fields()[index]).collect();
            for (chunk, results) in field.chunks_mut(CHUNK).enumerate() {
                let values = Mat::from_fn(results.len(), modes.len(), |row, mode| sources[mode][chunk * CHUNK + row]);
                let mut weighted = Mat::zeros(results.len(), modes.len());
                matmul(weighted.as_mut(), Accum::Replace, values.as_ref(), weights.as_ref(), 1.0, Par::Seq);
                for (row, result) in results.iter_mut().enumerate() {
                    *result = (0..modes.len())
                        .map(|mode| values[(row, mode)] * weighted[(row, mode)])
                        .sum::<f64>()
                        .max(0.0)
                        .sqrt();
                }
            }
        }
        result
    }
}
