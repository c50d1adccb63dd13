//! The analysis: load cases on one factorization, then modes, spectra, combinations and P-Delta.

use rayon::prelude::*;

use super::Building;
use super::combinations::Combination;
use super::dynamics::spectrum_checks;
use super::grid::counted;
use super::mesh::Mesh;
use super::response::{Recovery, Response, Stations, add_resultant};
use super::solution::{Outcome, Solution, Source};
use crate::finding::{Check, Stop, Verdict};
use crate::solver::{Fault, Freedoms, Loads, MAX_FACTOR_BYTES, SpanLoad, Stiffness};
use crate::units::significant;

/// The most by which reactions may miss the loads, as a share of the loads.
const EQUILIBRIUM: f64 = 1e-6;
/// P-Delta has converged when no axial force changes by more than this share of the largest.
const CONVERGED: f64 = 1e-4;
/// P-Delta that has not converged after this many solutions is running away.
const MAX_ITERATIONS: usize = 30;

/// Told the name of the current step and the share of it that is done, from any thread; returns `false` to stop.
pub type Progress<'a> = &'a (dyn Fn(&str, f64) -> bool + Sync);

/// Meshes and solves a building.
pub fn solve(building: &Building) -> Result<Solution, Stop> {
    solve_with(building, &|_, _| true)
}

/// The same, reporting progress.
pub fn solve_with(building: &Building, progress: Progress) -> Result<Solution, Stop> {
    let mesh = Mesh::new(building);
    let stations = Stations::new(building, &mesh);
    let recovery = Recovery { building, mesh: &mesh, stations: &stations };
    let elastic = Stiffness::new(&mesh.model, &|share| progress("Factoring", share))
        .map_err(|fault| recovery.explain(fault, ""))?;
    let model = &mesh.model;
    let equations = elastic.equations();
    let mut trace = vec![format!(
        "mesh: {} nodes, {} beams, {} shells, {equations} equations",
        model.nodes.len(),
        model.beams.len(),
        model.shells.len()
    )];

    let loads: Vec<Loads> = building.cases.par_iter().map(|case| mesh.loads(building, case)).collect();
    let moved = elastic.solve(&loads);
    let respond = |case: usize| {
        recovery.response(&elastic, &moved[case], &loads[case], f64::from(building.cases[case].self_weight))
    };
    let actions: Vec<Response> = (0..loads.len()).into_par_iter().map(respond).collect();
    let applied = building.cases.iter().map(|case| sum_forces(&building.lumped(case))).collect();
    let mut analysis =
        Analysis { recovery, elastic, loads, applied, actions, progress, combined: 0.0, last_second_order: None };
    let mut checks = vec![analysis.check_equilibrium()?];
    trace.push(format!("solve: {} on one factorization, in equilibrium", counted(building.cases.len(), "load case")));

    let (mut modes, mut masses) = (Vec::new(), Vec::new());
    if building.modes > 0 {
        masses = mesh.masses(building);
        let weighed = building
            .p_delta()
            .then(|| analysis.second_order(&mesh.loads(building, &building.mass_loads()), "the weight of its mass"))
            .transpose()?;
        let stiffness = weighed.as_ref().map_or(&analysis.elastic, |(stiffness, _)| stiffness);
        let found = stiffness
            .modes(&masses, building.modes, &|share| progress("Finding modes", share))
            .map_err(|fault| recovery.explain(fault, ""))?;
        modes = recovery.vibrations(&found, &masses);
        trace.push(format!("modes: {} found", modes.len()));
        if let Some(spectrum) = &building.spectrum {
            let shaken = recovery.shake(spectrum, stiffness, &found, &modes, &masses);
            checks.extend(spectrum_checks(spectrum, &modes));
            checks.extend(building.base_shear_checks(
                spectrum,
                &modes,
                masses.iter().map(|mass| mass[0]).sum(),
                &shaken,
            ));
            analysis.actions.extend(shaken);
        }
    }
    let outcomes = analysis.outcomes()?;
    if !outcomes.iter().all(|outcome| outcome.response.is_finite()) {
        return Err(Stop::Invalid(
            "The results are too large to compute. Check the exponents and units of the loads.".into(),
        ));
    }
    checks.extend(building.large_movement(&outcomes));
    checks.extend(building.drift_checks(&outcomes));
    Ok(Solution { mesh, equations, stations, outcomes, modes, masses, checks, trace })
}

fn sum_forces(forces: &[[f64; 3]]) -> [f64; 3] {
    [0, 1, 2].map(|axis| forces.iter().map(|force| force[axis]).sum())
}

struct Analysis<'a> {
    recovery: Recovery<'a>,
    elastic: Stiffness<'a>,
    /// The loads of each case.
    loads: Vec<Loads>,
    /// The sum of each case's forces, found without the mesh.
    applied: Vec<[f64; 3]>,
    /// The first-order response to each action.
    actions: Vec<Response>,
    progress: Progress<'a>,
    /// The share of the combinations that is done.
    combined: f64,
    /// The latest second-order solution, which combinations that differ only in their spectrum share.
    last_second_order: Option<(Vec<(usize, f64)>, Response)>,
}

impl<'a> Analysis<'a> {
    fn carry_on(&self) -> bool {
        (self.progress)(if self.recovery.building.p_delta() { "Solving P-Delta" } else { "Combining" }, self.combined)
    }

    fn check_equilibrium(&self) -> Result<Check, Stop> {
        let Recovery { building, mesh, .. } = self.recovery;
        let grid = &building.grid;
        let reach =
            [&grid.x, &grid.y, &grid.z].map(|lines| lines[lines.len() - 1] - lines[0]).into_iter().fold(0.0, f64::max);
        let mut worst = 0f64;
        for ((loads, response), applied) in self.loads.iter().zip(&self.actions).zip(&self.applied) {
            let (mut excess, mut size) = (response.base, f64::MIN_POSITIVE);
            for (node, [x, y, z]) in mesh.model.nodes.iter().zip(mesh.lumped(loads)) {
                add_resultant(&mut excess, self.recovery.origin(), node.at, [x, y, z, 0.0, 0.0, 0.0]);
                size += x.abs() + y.abs() + z.abs();
            }
            for axis in 0..3 {
                worst = worst
                    .max((response.base[axis] + applied[axis]).abs() / size)
                    .max(excess[axis + 3].abs() / (size * reach));
            }
        }
        if worst > EQUILIBRIUM {
            return Err(self.recovery.explain(Fault::Contrast, ""));
        }
        let message = format!(
            "In every load case, the reactions balance the forces and moments applied, to within {} of them.",
            significant(10f64.powf(worst.max(1e-12).log10().ceil()), 1)
        );
        Ok(Check { rule: "Equilibrium".into(), status: Verdict::Pass, message, source: None })
    }

    fn outcomes(mut self) -> Result<Vec<Outcome>, Stop> {
        let building = self.recovery.building;
        let mut outcomes = vec![self.combine(&building.total(), Source::Total)?];
        for (done, combination) in building.combinations.iter().enumerate() {
            self.combined = (done + 1) as f64 / (building.combinations.len() + 1) as f64;
            if !self.carry_on() {
                return Err(self.recovery.explain(Fault::Cancelled, ""));
            }
            outcomes.push(self.combine(combination, Source::Combination)?);
        }
        let action = |(index, (name, response)): (usize, (&str, Response))| Outcome {
            name: name.to_owned(),
            source: if index < building.cases.len() { Source::Case } else { Source::Spectrum },
            terms: vec![(index, 1.0)],
            self_weight: building.cases.get(index).is_some_and(|case| case.self_weight),
            second_order: index >= building.cases.len() && building.p_delta(),
            applied: self.applied.get(index).copied(),
            response,
        };
        outcomes.splice(1..1, building.actions().into_iter().zip(self.actions).enumerate().map(action));
        Ok(outcomes)
    }

    fn combine(&mut self, combination: &Combination, source: Source) -> Result<Outcome, Stop> {
        let Recovery { building, mesh, .. } = self.recovery;
        let (steady, shaken): (Vec<_>, Vec<_>) =
            combination.terms.iter().partition(|(action, _)| *action < self.loads.len());
        let self_weight: f64 =
            steady.iter().filter(|(case, _)| building.cases[*case].self_weight).map(|(_, factor)| factor).sum();
        let (mut response, linear) = match (building.p_delta(), self.actions.first()) {
            (false, Some(first)) => (first.zeroed(), &combination.terms),
            _ => {
                let response = match self.last_second_order.take() {
                    Some((terms, response)) if terms == steady => response,
                    _ => {
                        let loads = self.factored_loads(&steady, mesh.model.nodes.len());
                        let name = format!("{} ({})", combination.name, building.formula(&steady));
                        let (stiffness, moved) = self.second_order(&loads, &name)?;
                        self.recovery.response(&stiffness, &moved, &loads, self_weight)
                    }
                };
                self.last_second_order = Some((steady.clone(), response.clone()));
                (response, &shaken)
            }
        };
        linear.iter().for_each(|&(action, factor)| response.add(factor, &self.actions[action]));
        let forces: Vec<[f64; 3]> =
            steady.iter().map(|&(case, factor)| self.applied[case].map(|force| factor * force)).collect();
        Ok(Outcome {
            name: combination.name.clone(),
            source,
            terms: combination.terms.clone(),
            self_weight: self_weight != 0.0,
            second_order: building.p_delta(),
            applied: shaken.is_empty().then(|| sum_forces(&forces)),
            response,
        })
    }

    fn factored_loads(&self, terms: &[(usize, f64)], nodes: usize) -> Loads {
        let mut sum = Loads { nodal: vec![[0.0; 6]; nodes], spans: Vec::new() };
        for &(case, factor) in terms {
            let loads = &self.loads[case];
            sum.nodal
                .as_flattened_mut()
                .iter_mut()
                .zip(loads.nodal.as_flattened())
                .for_each(|(sum, load)| *sum += factor * load);
            sum.spans.extend(
                loads.spans.iter().map(|span| SpanLoad { value: span.value.map(|value| factor * value), ..*span }),
            );
        }
        sum.spans.sort_by_key(|span| span.beam);
        sum
    }

    /// The stiffness and displacements under `loads`, iterated until the axial forces settle.
    fn second_order(&self, loads: &Loads, name: &str) -> Result<(Stiffness<'a>, Vec<Freedoms>), Stop> {
        let loads = std::slice::from_ref(loads);
        let mut prestress = self.elastic.prestress(&self.elastic.solve(loads)[0]);
        for _ in 0..MAX_ITERATIONS {
            let stiffness = Stiffness::prestressed(self.elastic.model(), &prestress, &|_| self.carry_on());
            let stiffness = stiffness.map_err(|fault| self.recovery.explain(fault, name))?;
            let moved = stiffness.solve(loads).swap_remove(0);
            let next = stiffness.prestress(&moved);
            if next.change_from(&prestress) < CONVERGED {
                return Ok((stiffness, moved));
            }
            prestress = next;
        }
        Err(self.recovery.explain(Fault::Buckled(None), name))
    }
}

impl Recovery<'_> {
    /// A solver's fault in the building's terms. `load` names what was being applied.
    fn explain(&self, fault: Fault, load: &str) -> Stop {
        let Self { building, mesh, .. } = *self;
        match fault {
            Fault::Mechanism(shape) => {
                // A translation says more than a rotation, unless there is next to none.
                let size = |(joint, freedom): (usize, usize)| shape[mesh.joints[joint]][freedom].abs() * if freedom < 3 { 1.0 } else { 1e-4 };
                let freedoms = (0..6 * mesh.joints.len()).map(|i| (i / 6, i % 6));
                let (joint, freedom) = freedoms.max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap_or_default();
                Stop::Impossible(format!(
                    "The frame is a mechanism: joint {} can {} {} without straining anything. Remove an end release, \
                     fix the supports, or add braces or a wall in that direction.",
                    building.joints[joint],
                    if freedom < 3 { "move along" } else { "turn about" },
                    ["X", "Y", "Z"][freedom % 3]
                ))
            }
            Fault::Buckled(beam) => {
                let what = beam.map_or("it buckles".to_owned(), |beam| {
                    let member = &building.members[mesh.members.partition_point(|beams| beams.end <= beam)];
                    format!("{} {} buckles between its ends", super::word(member.role), member.name())
                });
                Stop::Impossible(format!("With P-Delta the frame is unstable under {load}: {what}. Use stiffer members, add braces or walls, or lighten the load."))
            }
            Fault::Contrast => Stop::Invalid(
                "The frame is stable, but its stiffest and softest parts differ too much to solve it accurately. Check \
                 the units and exponents of E, A, I and J; a part a million times stiffer than the rest is as good as rigid."
                    .into(),
            ),
            Fault::TooLarge(bytes) => Stop::Invalid(format!(
                "Solving this frame needs {} GB of memory, and the limit is {} GB. Use a coarser `slab.mesh`, or model part of the building.",
                bytes.div_ceil(1_000_000_000),
                MAX_FACTOR_BYTES / 1_000_000_000
            )),
            Fault::Cancelled => Stop::Failed("Stopped before the frame was solved.".into()),
        }
    }
}
