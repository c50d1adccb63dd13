//! Periods, mass participation and the response to a spectrum.

use std::f64::consts::TAU;

use faer::Mat;
use rayon::prelude::*;

use super::response::{Recovery, Response};
use super::spectrum::Spectrum;
use crate::finding::{Check, Verdict};
use crate::solver::{Freedoms, Loads, Mode, Stiffness};
use crate::units::GRAVITY;

/// The share of the mass that a spectrum analysis must capture (ASCE 7-16 12.9.1.1, EN 1998-1 4.3.3.3.1).
const ENOUGH_MASS: f64 = 0.9;

/// A mode of vibration.
#[derive(Clone, Debug)]
pub struct Vibration {
    /// The period, in seconds.
    pub period: f64,
    /// The share of the mass that it moves along X, Y and Z, and in twist about the centre of mass.
    pub participation: [f64; 4],
    /// The displacement of each joint, for unit modal mass.
    pub shape: Vec<Freedoms>,
    /// The participation factors along X and Y.
    factors: [f64; 2],
}

impl Recovery<'_> {
    pub fn vibrations(&self, modes: &[Mode], masses: &[[f64; 3]]) -> Vec<Vibration> {
        let nodes = &self.mesh.model.nodes;
        let whole: f64 = masses.iter().map(|mass| mass[0]).sum();
        let centre = [0, 1]
            .map(|axis| nodes.iter().zip(masses).map(|(node, mass)| mass[0] * node.at[axis]).sum::<f64>() / whole);
        // A node's motion under each rigid movement of the ground.
        let rigid = |node: usize| {
            let [x, y, _] = nodes[node].at;
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [centre[1] - y, x - centre[0], 0.0]]
        };
        let weigh = |motion: &dyn Fn(usize, usize, usize) -> f64| -> [f64; 4] {
            let of_node = |way: usize, node: usize| {
                (0..3).map(|axis| masses[node][axis] * rigid(node)[way][axis] * motion(way, node, axis)).sum::<f64>()
            };
            std::array::from_fn(|way| (0..nodes.len()).map(|node| of_node(way, node)).sum())
        };
        let totals = weigh(&|way, node, axis| rigid(node)[way][axis]);
        let vibration = |mode: &Mode| {
            let factors = weigh(&|_, node, axis| mode.shape[node][axis]);
            Vibration {
                period: TAU / mode.omega,
                participation: std::array::from_fn(|way| {
                    if totals[way] > 0.0 { factors[way].powi(2) / totals[way] } else { 0.0 }
                }),
                shape: self.mesh.joints.iter().map(|&node| mode.shape[node]).collect(),
                factors: [factors[0], factors[1]],
            }
        };
        modes.iter().map(vibration).collect()
    }

    /// The response to each direction of shaking, with modes combined by CQC (Der Kiureghian 1981).
    pub fn shake(
        &self,
        spectrum: &Spectrum,
        stiffness: &Stiffness,
        modes: &[Mode],
        vibrations: &[Vibration],
        masses: &[[f64; 3]],
    ) -> Vec<Response> {
        let modal = |mode: &Mode| {
            let inertia = |(moved, mass): (&Freedoms, &[f64; 3])| {
                std::array::from_fn(|i| mass.get(i).map_or(0.0, |mass| mode.omega.powi(2) * mass * moved[i]))
            };
            let loads = Loads { nodal: mode.shape.iter().zip(masses).map(inertia).collect(), spans: Vec::new() };
            self.response(stiffness, &mode.shape, &loads, 0.0)
        };
        let responses: Vec<Response> = modes.par_iter().map(modal).collect();
        let along = |axis: usize| {
            let amplitude = |mode: usize| {
                vibrations[mode].factors[axis] * spectrum.acceleration(vibrations[mode].period) * GRAVITY
                    / modes[mode].omega.powi(2)
            };
            let weights = Mat::from_fn(modes.len(), modes.len(), |i, j| {
                let (r, damping) = (modes[j].omega / modes[i].omega, spectrum.damping.powi(2));
                let correlation = 8.0 * damping * (1.0 + r) * r.powf(1.5)
                    / ((1.0 - r * r).powi(2) + 4.0 * damping * r * (1.0 + r).powi(2));
                amplitude(i) * correlation * amplitude(j)
            });
            Response::quadratic(&responses, &weights)
        };
        spectrum.directions.iter().map(|&axis| along(axis as usize)).collect()
    }
}

/// Whether the modes found are enough for the spectrum, and whether a table covers their periods.
pub(super) fn spectrum_checks(spectrum: &Spectrum, vibrations: &[Vibration]) -> Vec<Check> {
    let check = |rule: &str, status, message| Check { rule: rule.into(), status, message, source: None };
    let participation = spectrum.directions.iter().map(|&axis| {
        let share: f64 = vibrations.iter().map(|mode| mode.participation[axis as usize]).sum();
        let (status, remedy) =
            if share >= ENOUGH_MASS { (Verdict::Pass, "") } else { (Verdict::Fail, " Ask for more `modes`.") };
        let message = format!(
            "{} modes move {:.1} % of the mass along {axis:?}; 90 % is needed.{remedy}",
            vibrations.len(),
            100.0 * share
        );
        check("Modal mass (ASCE 7-16 12.9.1.1, EN 1998-1 4.3.3.3.1)", status, message)
    });
    let uncovered = vibrations.iter().find(|mode| !spectrum.covers(mode.period)).map(|mode| {
        let message = format!(
            "A period of {:.3} s is outside the table, whose nearest value is assumed. Extend the table.",
            mode.period
        );
        check("Spectrum range", Verdict::Conditional, message)
    });
    participation.chain(uncovered).collect()
}
