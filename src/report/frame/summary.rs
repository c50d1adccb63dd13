//! The handful of figures that matter.

use crate::frame::{Building, Outcome, Role, SELF_WEIGHT, Solution, Source, Spot, StoryDrift, counted};

/// The main results, line by line.
pub fn summary(building: &Building, solution: &Solution) -> Vec<String> {
    let scales = building.scales();
    let parts = [
        (building.joints.len(), "joint"),
        (building.count(Role::Column), "column"),
        (building.count(Role::Girder), "girder"),
        (building.count(Role::Brace), "brace"),
        (building.slab_count(), "slab"),
        (building.walls.len(), "wall panel"),
    ];
    let parts: Vec<String> =
        parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    let mut lines = vec![format!("{}; {}.", parts.join(", "), counted(solution.equations, "equation"))];
    let main = main_outcome(solution);
    if main.terms.is_empty() {
        lines.push("Nothing is loaded, and self-weight is not included.".into());
    } else {
        let what = if main.source == Source::Total { "the listed loads, unfactored" } else { "self-weight alone" };
        lines.push(format!("Under {what}; {}:", basis(main)));
        lines.push(format!("  Reactions            {}", forces(building, &main.response.base)));
        lines.extend(movements(building, solution, main));
        lines.extend(member_peaks(building, solution, &[main]));
    }
    if let Some(own) = solution.outcome(SELF_WEIGHT).filter(|_| !main.self_weight) {
        lines.push(format!(
            "Self-weight, solved apart as `{SELF_WEIGHT}`, adds {}.",
            scales.force.show(own.response.base[2])
        ));
    }
    let combinations: Vec<&Outcome> =
        solution.outcomes.iter().filter(|outcome| outcome.source == Source::Combination).collect();
    if let Some(least) = combinations.iter().min_by_key(|outcome| outcome.self_weight) {
        let mixed =
            if combinations.iter().any(|other| other.self_weight != least.self_weight) { " in some" } else { "" };
        lines.push(format!("Over {}; {}{mixed}:", counted(combinations.len(), "combination"), basis(least)));
        lines.extend(member_peaks(building, solution, &combinations));
    }
    if !solution.modes.is_empty() {
        let periods = solution.modes.iter().take(3).map(|mode| {
            let (way, share) = ["X", "Y", "Z", "twist"]
                .into_iter()
                .zip(mode.participation)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .unwrap_or_default();
            format!("{:.3} s ({way}, {:.0} %)", mode.period, 100.0 * share)
        });
        lines.push(format!(
            "Periods {}, for a mass of {}.",
            periods.collect::<Vec<_>>().join(", "),
            scales.mass.show(solution.mass())
        ));
    }
    for outcome in solution.outcomes.iter().filter(|outcome| outcome.source == Source::Spectrum) {
        let axis = building.axis_of(outcome.terms[0].0).map_or(0, |axis| axis as usize);
        lines.push(format!("Base shear under {}: {}.", outcome.name, scales.force.show(outcome.response.base[axis])));
    }
    let [concrete, steel] =
        building.take_off().iter().fold([0.0; 2], |sum, row| [sum[0] + row.concrete_volume, sum[1] + row.steel_mass]);
    let amounts = [(concrete, scales.volume, "concrete"), (steel, scales.mass, "steel")]
        .into_iter()
        .filter(|(amount, ..)| *amount > 0.0);
    let amounts: Vec<String> =
        amounts.map(|(amount, scale, name)| format!("{} of {name}", scale.show(amount))).collect();
    lines.push(format!("Quantities, between centrelines: {}.", amounts.join(" and ")));
    lines
}

/// `total` or, where no load is listed, self-weight.
pub(super) fn main_outcome(solution: &Solution) -> &Outcome {
    let total = &solution.outcomes[0];
    solution.outcome(SELF_WEIGHT).filter(|_| total.terms.is_empty()).unwrap_or(total)
}

/// What an outcome holds, in words.
pub(super) fn caption(building: &Building, outcome: &Outcome) -> String {
    match outcome.source {
        Source::Spectrum => "peak magnitudes by CQC, which do not occur together".into(),
        Source::Case => basis(outcome),
        _ if outcome.terms.is_empty() => "no load".into(),
        _ => format!("{}; {}", building.formula(&outcome.terms), basis(outcome)),
    }
}

fn basis(outcome: &Outcome) -> String {
    let order = if outcome.second_order { "with P-Delta" } else { "first order" };
    format!("{order}, self-weight {}", if outcome.self_weight { "included" } else { "not included" })
}

fn forces(building: &Building, sum: &[f64; 6]) -> String {
    let scale = building.scales().force;
    format!("X {}, Y {}, Z {}", scale.number(sum[0]), scale.number(sum[1]), scale.show(sum[2]))
}

/// The joint that moves most in plan, and by how much.
pub(super) fn largest_sway(building: &Building, outcome: &Outcome) -> (Spot, [f64; 2]) {
    let sways = building.joints.iter().zip(&outcome.response.moved).map(|(&spot, moved)| (spot, [moved[0], moved[1]]));
    sways.max_by(|a, b| a.1[0].hypot(a.1[1]).total_cmp(&b.1[0].hypot(b.1[1]))).expect("a building has joints")
}

/// The place on a slab or member that moves most vertically, and by how much.
pub(super) fn largest_deflection(building: &Building, solution: &Solution, outcome: &Outcome) -> ([f64; 3], f64) {
    let largest = |values: &mut dyn Iterator<Item = f64>| {
        values.enumerate().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap_or_default()
    };
    let (node, sag) = largest(&mut outcome.response.sags.iter().copied());
    let (station, bend) = largest(&mut outcome.response.stations.iter().map(|station| station[6]));
    if sag.abs() >= bend.abs() {
        return (solution.mesh.model.nodes[node].at, sag);
    }
    let member = &building.members[solution.stations.of.partition_point(|stations| stations.end <= station)];
    let ([from, to], share) =
        (member.ends(&building.grid), solution.stations.at[station] / member.length(&building.grid));
    ([0, 1, 2].map(|axis| from[axis] + share * (to[axis] - from[axis])), bend)
}

fn movements(building: &Building, solution: &Solution, outcome: &Outcome) -> Vec<String> {
    let (scales, (spot, [x, y])) = (building.scales(), largest_sway(building, outcome));
    let (place, sag) = largest_deflection(building, solution, outcome);
    let place = place.map(|coordinate| scales.length.number(coordinate)).join(", ");
    let mut lines = vec![
        format!("  Largest deflection   Z {} at ({place}) {}", scales.movement.show(sag), scales.length.symbol),
        format!("  Largest sway         X {}, Y {} at {spot}", scales.movement.number(x), scales.movement.show(y)),
    ];
    lines.extend(
        StoryDrift::worst(building.story_drifts(&outcome.response).concat()).filter(|worst| worst.ratio > 1e-6).map(
            |worst| {
                let (ratio, drift) = (StoryDrift::written(worst.ratio), scales.movement.show(worst.drift.abs()));
                format!("  Worst story drift    {ratio} ({drift}) along {:?} in story {}", worst.axis, worst.at.level)
            },
        ),
    );
    lines
}

fn member_peaks(building: &Building, solution: &Solution, outcomes: &[&Outcome]) -> Vec<String> {
    /// A line's label and role, and the forces and senses (0 lowest, 1 highest) that compete for it.
    type Line = (&'static str, Role, &'static [(usize, usize)]);
    /// A size, and its force, member and outcome.
    type Worst<'a> = Option<(f64, usize, usize, &'a Outcome)>;
    let wanted: [Line; 5] = [
        ("Girder hogging", Role::Girder, &[(5, 0)]),
        ("Girder sagging", Role::Girder, &[(5, 1)]),
        ("Column compression", Role::Column, &[(0, 0)]),
        ("Column moment", Role::Column, &[(4, 0), (4, 1), (5, 0), (5, 1)]),
        ("Brace force", Role::Brace, &[(0, 0), (0, 1)]),
    ];
    let mut worst: [Worst; 5] = [None; 5];
    for (&outcome, (index, member)) in
        outcomes.iter().flat_map(|outcome| building.members.iter().enumerate().map(move |member| (outcome, member)))
    {
        let peaks = solution.peaks(outcome, index);
        for ((_, _, forces), worst) in wanted.iter().zip(&mut worst).filter(|((_, role, _), _)| *role == member.role) {
            for &(force, sense) in *forces {
                let size = peaks[force][sense].value * [-1.0, 1.0][sense];
                // The margin keeps rounding from choosing among the equal members of a symmetric frame.
                if size > worst.map_or(1e-3, |(most, ..)| most * (1.0 + 1e-9)) {
                    *worst = Some((size, force, index, outcome));
                }
            }
        }
    }
    let line = |((label, ..), worst): (&Line, Worst)| {
        let (size, force, member, outcome) = worst?;
        let under =
            if outcome.source == Source::Combination { format!(" under {}", outcome.name) } else { String::new() };
        Some(format!(
            "  {label:<21}{} in {}{under}",
            building.scales().of_force(force).show(size),
            building.members[member].name()
        ))
    };
    wanted.iter().zip(worst).filter_map(line).collect()
}
