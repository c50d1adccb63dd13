//! The frame element: a Timoshenko beam that is exact for linearly varying loads and, through stability
//! functions, for a constant axial force.

use std::f64::consts::PI;

use faer::Mat;

use super::{Axes, Beam, Freedoms, Vector, cross, dot, unit};

/// A beam's rigidities. Pairs hold the value for bending in the 1-2 plane, then in the 1-3 plane.
#[derive(Clone, Copy, Debug)]
pub struct BeamSection {
    /// EA.
    pub axial: f64,
    /// GJ.
    pub torsion: f64,
    /// EI.
    pub bending: [f64; 2],
    /// G times the shear area; zero means no shear deformation.
    pub shear: [f64; 2],
}

/// A load on part of a beam, varying linearly.
#[derive(Clone, Copy, Debug)]
pub struct SpanLoad {
    /// The beam.
    pub beam: usize,
    /// The distances from the beam's start at which the load starts and ends.
    pub along: [f64; 2],
    /// The force per length there.
    pub value: [f64; 2],
    /// A global unit vector.
    pub direction: [f64; 3],
}

/// The state of a beam at one point along it.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    /// P, V2, V3, T, M2 and M3, with SAP2000's signs.
    pub forces: [f64; 6],
    /// The global translation.
    pub moved: [f64; 3],
}

/// For each bending plane: the local freedom that rotates in it, and the sign that makes that rotation a slope.
const SLOPES: [(usize, f64); 2] = [(5, 1.0), (4, -1.0)];

/// Bending in one plane. `u` is half the length times the root of P/EI, as in Timoshenko and Gere, "Theory of
/// Elastic Stability", chapter 1; shear enters by Engesser's factor.
#[derive(Clone, Copy, Debug)]
struct Plane {
    bending: f64,
    shear_flexibility: f64,
    /// Positive in compression, negative in tension.
    u_squared: f64,
    engesser: f64,
    /// End moments per end rotation from the chord: start, between, end.
    stiffness: [f64; 3],
    /// The axial force's factor on a simple span's end rotations; exact for a uniform load.
    amplification: f64,
}

impl Plane {
    /// `None` if the beam buckles between its ends.
    fn new(length: f64, bending: f64, shear: f64, tension: f64, pinned: [bool; 2]) -> Option<Self> {
        let shear_flexibility = if shear > 0.0 { 1.0 / shear } else { 0.0 };
        let engesser = 1.0 + tension * shear_flexibility;
        let u_squared = -tension * length * length / (4.0 * bending * engesser);
        let u = u_squared.abs().sqrt();
        // (1 - u cot u) / u², by its series where the subtraction would lose digits.
        let g = match u_squared {
            s if s.abs() < 1e-3 => 1.0 / 3.0 + s / 45.0 + 2.0 * s * s / 945.0,
            s if s > 0.0 => (1.0 - u / u.tan()) / s,
            s => (1.0 - u / u.tanh()) / s,
        };
        let (u_cot_u, scale) = (1.0 - g * u_squared, 2.0 * bending / length);
        let single_curvature = scale * u_cot_u;
        let double_curvature = scale * engesser / (g + u_cot_u * engesser * 2.0 * scale * shear_flexibility / length);
        let near = (single_curvature + double_curvature) / 2.0;
        let propped = single_curvature * double_curvature / near;
        let (stiffness, stable) = match pinned {
            [false, false] => ([near, (double_curvature - single_curvature) / 2.0, near], true),
            [true, false] => ([0.0, 0.0, propped], near > 0.0),
            [false, true] => ([propped, 0.0, 0.0], near > 0.0),
            [true, true] => ([0.0; 3], single_curvature > 0.0),
        };
        let amplification = 3.0 * g / (u_cot_u * engesser);
        let plane = Self { bending, shear_flexibility, u_squared, engesser, stiffness, amplification };
        (stable && engesser > 0.0 && u_squared < PI * PI).then_some(plane)
    }

    /// The second-order moment at a share `t` of the length, from the end moments and the simple span's moment.
    fn second_order_moment(&self, ends: [f64; 2], simple: f64, t: f64) -> f64 {
        // The cap keeps the hyperbolic functions finite in a taut member.
        let u = self.u_squared.abs().sqrt().min(300.0);
        let sin = |x: f64| if self.u_squared > 0.0 { x.sin() } else { x.sinh() };
        let cos = |x: f64| if self.u_squared > 0.0 { x.cos() } else { x.cosh() };
        let bow = (cos(u * (2.0 * t - 1.0)) / cos(u) - 1.0) / (2.0 * self.engesser * self.u_squared * t * (1.0 - t));
        (ends[0] * sin(2.0 * u * (1.0 - t)) + ends[1] * sin(2.0 * u * t)) / sin(2.0 * u) + simple * bow
    }
}

/// What like beams share.
#[derive(Clone, Debug)]
pub(super) struct BeamKind {
    pub length: f64,
    axes: Axes,
    axial: f64,
    torsion: f64,
    tension: f64,
    planes: [Plane; 2],
}

impl BeamKind {
    /// `None` if `tension` is a compression that buckles the beam between its ends.
    pub fn new(beam: &Beam, chord: Vector, section: &BeamSection, tension: f64) -> Option<Self> {
        let (length, first) = (dot(chord, chord).sqrt(), unit(chord));
        let toward = if first[0].hypot(first[1]) < 1e-3 { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] };
        let third = unit(cross(first, toward));
        let second = cross(third, first);
        let (sin, cos) = beam.rotation.to_radians().sin_cos();
        // A quarter turn must leave exact zeros, by which unconnected freedoms are recognized.
        let [sin, cos] = [sin, cos].map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
        let second = std::array::from_fn(|i| cos * second[i] + sin * third[i]);
        let plane = |p: usize| Plane::new(length, section.bending[p], section.shear[p], tension, beam.pinned);
        Some(Self {
            length,
            axes: Axes([first, second, cross(first, second)]),
            axial: section.axial / length,
            torsion: section.torsion / length,
            tension,
            planes: [plane(0)?, plane(1)?],
        })
    }

    /// The stiffness in global axes.
    pub fn matrix(&self) -> Mat<f64> {
        let mut matrix = Mat::zeros(12, 12);
        for column in 0..12 {
            let mut moved = [[0.0; 6]; 2];
            moved[column / 6][column % 6] = 1.0;
            matrix.col_as_slice_mut(column).copy_from_slice(self.forces(&moved, &[]).as_flattened());
        }
        matrix
    }

    /// The forces that the nodes put on the beam, in global axes.
    pub fn forces(&self, moved: &[Freedoms; 2], loads: &[SpanLoad]) -> [Freedoms; 2] {
        self.local_forces(moved, &self.integrals(loads, self.length)).map(|end| self.axes.global(&end))
    }

    /// The mean axial force.
    pub fn tension(&self, moved: &[Freedoms; 2]) -> f64 {
        self.local_forces(moved, &[[0.0; 4]; 3])[1][0]
    }

    /// Works from deformations, so that the forces balance exactly however stiff the beam is.
    fn local_forces(&self, moved: &[Freedoms; 2], load: &[[f64; 4]; 3]) -> [Freedoms; 2] {
        let length = self.length;
        let relative = self.axes.local(&std::array::from_fn(|i| moved[1][i] - moved[0][i]));
        let turned = moved.map(|end| self.axes.local(&end));
        let (mut start, mut end) = ([0.0; 6], [0.0; 6]);
        start[0] = -self.axial * relative[0] - load[0][1] / length;
        (start[3], end[3]) = (-self.torsion * relative[3], self.torsion * relative[3]);
        for (p, (plane, (rotation, sign))) in self.planes.iter().zip(SLOPES).enumerate() {
            let ([_, i1, i2, i3], chord) = (load[p + 1], relative[p + 1] / length);
            let flexibility = plane.amplification / plane.bending;
            let free_start = (i1 * length / 6.0 - i3 / length) * flexibility;
            let free_end = free_start + (i2 - i1 * length / 2.0) * flexibility;
            let (a, b) =
                (sign * turned[0][rotation] - chord - free_start, sign * turned[1][rotation] - chord - free_end);
            let [near, between, far] = plane.stiffness;
            let moments = [near * a + between * b, between * a + far * b];
            (start[rotation], end[rotation]) = (sign * moments[0], sign * moments[1]);
            start[p + 1] = (moments[0] + moments[1] - i1) / length - self.tension * chord;
        }
        for axis in 0..3 {
            end[axis] = -start[axis] - load[axis][0];
        }
        [start, end]
    }

    /// For each local axis, the load integrated one to four times from the start to `x`.
    fn integrals(&self, loads: &[SpanLoad], x: f64) -> [[f64; 4]; 3] {
        // Three Gauss points are exact for a linear load times a cubic.
        const POINT: f64 = 0.774_596_669_241_483_4;
        let mut sums = [[0.0; 4]; 3];
        for load in loads.iter().filter(|load| load.along[0] < x) {
            let ([from, to], [first, last]) = (load.along, load.value);
            let (half, shares) = ((to.min(x) - from) / 2.0, self.axes.0.map(|axis| dot(axis, load.direction)));
            for (point, weight) in [(-POINT, 5.0 / 9.0), (0.0, 8.0 / 9.0), (POINT, 5.0 / 9.0)] {
                let run = half * (1.0 + point);
                let (force, arm) = (weight * half * (first + (last - first) * run / (to - from)), x - from - run);
                for (sum, share) in sums.iter_mut().zip(shares) {
                    for (sum, power) in sum.iter_mut().zip([1.0, arm, arm * arm / 2.0, arm * arm * arm / 6.0]) {
                        *sum += share * force * power;
                    }
                }
            }
        }
        sums
    }

    /// The state at the ends of `divisions` equal lengths.
    pub fn stations<'a>(
        &'a self,
        moved: [Freedoms; 2],
        loads: &'a [SpanLoad],
        divisions: usize,
    ) -> impl Iterator<Item = Station> + 'a {
        let (length, whole) = (self.length, self.integrals(loads, self.length));
        let [start, end] = self.local_forces(&moved, &whole);
        (0..=divisions).map(move |index| {
            let t = index as f64 / divisions as f64;
            let (x, inside) = (t * length, index > 0 && index < divisions);
            let load = if index == divisions { whole } else { self.integrals(loads, x) };
            let mut forces = [-start[0] - load[0][0], -start[1] - load[1][0], -start[2] - load[2][0], end[3], 0.0, 0.0];
            let mut bow = [0.0; 6];
            for (p, (plane, (rotation, sign))) in self.planes.iter().zip(SLOPES).enumerate() {
                let (ends, whole, load) = ([-sign * start[rotation], sign * end[rotation]], whole[p + 1], load[p + 1]);
                let simple = load[1] - t * whole[1];
                let first_order = ends[0] * (1.0 - t) + ends[1] * t + simple;
                forces[rotation] = first_order;
                if inside && plane.u_squared.abs() > 1e-6 {
                    forces[rotation] = plane.second_order_moment(ends, simple, t);
                    bow[p + 1] = (forces[rotation] - first_order) / self.tension;
                } else if inside {
                    let twice_integrated = |x: f64, i3: f64| {
                        ends[0] * x * x / 2.0 + (ends[1] - ends[0] - whole[1]) * x.powi(3) / (6.0 * length) + i3
                    };
                    let bent = twice_integrated(x, load[3]) - t * twice_integrated(length, whole[3]);
                    bow[p + 1] = bent / plane.bending - simple * plane.shear_flexibility;
                }
            }
            let bow = self.axes.global(&bow);
            Station { forces, moved: std::array::from_fn(|i| moved[0][i] * (1.0 - t) + moved[1][i] * t + bow[i]) }
        })
    }
}
