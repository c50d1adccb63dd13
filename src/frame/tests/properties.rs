//! What must hold on any frame, tried on generated ones.

use fastrand::Rng;

use super::*;
use crate::units::{FOOT, INCH, POUND};

/// A generated building, in SI.
#[derive(Clone)]
struct Sample {
    spans: [Vec<f64>; 2],
    stories: Vec<Vec<u32>>,
    face: &'static str,
    extras: Value,
}

impl Sample {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let spans = [random.usize(1..6), random.usize(1..4)]
            .map(|bays| (0..bays).map(|_| 3.0 + 5.0 * random.f64()).collect::<Vec<_>>());
        let mut stories: Vec<Vec<u32>> =
            spans[1].iter().map(|_| spans[0].iter().map(|_| random.u32(0..4)).collect()).collect();
        stories[0][0] = 3;
        let mut extras = json!({"supports": random.choice(["fixed", "pinned"]), "rigid_diaphragms": seed.is_multiple_of(3), "modes": 3});
        if seed.is_multiple_of(2) {
            extras["slab"] =
                json!({"thickness": "150 mm", "mesh": random.u32(1..5), "element": random.choice(["thin", "thick"])});
        }
        match seed % 5 {
            0 => extras["walls"] = json!([{"where": {"position": "perimeter", "along": "y"}, "thickness": "200 mm"}]),
            1 => {
                extras["braces"] =
                    json!([{"type": "chevron", "where": {"along": "x"}, "member": {"section": "HSS6X6X1/2"}}])
            }
            2 => extras["p_delta"] = true.into(),
            _ => {}
        }
        Self { spans, stories, face: "left", extras }
    }

    fn solve(&self, us: bool) -> (Building, Solution) {
        let write = |si: f64, metric: &str, (unit, size): (&str, f64)| {
            if us { format!("{} {unit}", si / size) } else { format!("{si} {metric}") }
        };
        let length = |si| write(si, "m", ("ft", FOOT));
        let grid = |spans: &[f64]| (0..=spans.len()).map(|line| length(spans[..line].iter().sum())).collect::<Vec<_>>();
        let mut changes = json!({
            "grid_x": grid(&self.spans[0]), "grid_y": grid(&self.spans[1]), "stories": self.stories,
            "story_heights": ([4.0, 3.0, 3.5].map(length)),
            "columns": {"width": length(0.4), "depth": length(0.5), "fc": write(30e6, "Pa", ("psi", POUND / INCH / INCH))},
            "loads": [
                {"type": "area", "value": write(5e3, "Pa", ("psf", POUND / FOOT / FOOT)), "case": "dead"},
                {"type": "lateral", "value": write(3e4, "N", ("lb", POUND)), "face": self.face, "per": "story"},
            ],
        });
        changes.as_object_mut().unwrap().extend(self.extras.as_object().unwrap().clone());
        solved(changes)
    }
}

#[track_caller]
fn alike(got: &[f64], expected: &[f64]) {
    let peak = expected.iter().fold(0f64, |most, value| most.max(value.abs()));
    assert!(got.len() == expected.len() && got.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-7 * peak));
}

fn periods(solution: &Solution) -> Vec<f64> {
    solution.modes.iter().map(|mode| mode.period).collect()
}

#[test]
fn reactions_balance_the_loads() {
    for sample in (0..30).map(Sample::new) {
        let rows = sample.stories.iter().zip(&sample.spans[1]);
        let area: f64 = rows
            .flat_map(|(row, deep)| {
                row.iter().zip(&sample.spans[0]).map(move |(&count, wide)| f64::from(count) * wide * deep)
            })
            .sum();
        let (_, solution) = sample.solve(false);
        let sum = |axis: usize| response(&solution, TOTAL).reactions.iter().map(|reaction| reaction[axis]).sum();
        alike(&[sum(0), sum(1), sum(2)], &[-9e4, 0.0, 5e3 * area]);
    }
}

#[test]
fn units_do_not_change_the_answer() {
    for sample in (30..45).map(Sample::new) {
        let ((_, metric), (_, us)) = (sample.solve(false), sample.solve(true));
        alike(response(&us, TOTAL).moved.as_flattened(), response(&metric, TOTAL).moved.as_flattened());
        alike(response(&us, TOTAL).stations.as_flattened(), response(&metric, TOTAL).stations.as_flattened());
        alike(&periods(&us), &periods(&metric));
    }
}

#[test]
fn a_mirrored_building_gives_the_mirrored_answer() {
    for sample in (45..75).map(Sample::new) {
        let mut mirrored = Sample { face: "right", ..sample.clone() };
        mirrored.spans[0].reverse();
        mirrored.stories.iter_mut().for_each(|row| row.reverse());
        let ((building, solution), (image, reflection)) = (sample.solve(false), mirrored.solve(false));
        let reflected = building.joints.iter().flat_map(|spot| {
            let [x, y, z, rx, ry, rz] =
                response(&reflection, TOTAL).moved[image.joint(Spot { x: sample.spans[0].len() - spot.x, ..*spot })];
            [-x, y, z, rx, -ry, -rz]
        });
        alike(&reflected.collect::<Vec<_>>(), response(&solution, TOTAL).moved.as_flattened());
        alike(&periods(&reflection), &periods(&solution));
    }
}

#[test]
fn the_order_of_elimination_does_not_change_the_answer() {
    for (building, solution) in (75..85).map(|seed| Sample::new(seed).solve(false)) {
        let (mut mesh, mut random) = (solution.mesh.clone(), Rng::with_seed(1));
        mesh.model.nodes.iter_mut().for_each(|node| node.stage = random.usize(..20));
        let stiffness = crate::solver::Stiffness::new(&mesh.model, &|_| true).unwrap();
        let moved = stiffness.solve(&[mesh.loads(&building, &building.cases[0])]).remove(0);
        alike(
            &mesh.joints.iter().flat_map(|&node| moved[node]).collect::<Vec<_>>(),
            response(&solution, "dead").moved.as_flattened(),
        );
    }
}
