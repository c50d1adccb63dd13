//! The manual's examples.

use super::*;

/// Each later example is laid over the first, and its loads are those that the next ones combine.
#[test]
fn the_reference_examples_solve_together() {
    let blocks = include_str!("../../../docs/frames.md").split("```json").skip(1);
    let examples = blocks.map(|block| serde_json::from_str(block.split("```").next().unwrap()).unwrap());
    let keys = examples.flat_map(|example: serde_json::Map<String, Value>| example);
    let (building, solution) = solved(Value::Object(keys.collect()));
    assert_eq!((building.count(Role::Brace), building.piers.len(), solution.modes.len()), (6, 3, 9));
    assert!(solution.outcome("service").is_some());
}

/// The expected values are worked out in docs/cored-office.md.
#[test]
fn the_cored_office_agrees_with_the_hand_calculation() {
    let (_, solution) = solved(serde_json::from_str(include_str!("../../../docs/examples/cored-office.json")).unwrap());
    let base = |name: &str, component: usize| response(&solution, name).base[component].abs() / 1e3;
    for (name, component, expected) in [
        (SELF_WEIGHT, 2, 79_580.0),
        ("dead", 2, 19_791.0),
        ("live", 2, 28_350.0),
        ("wind", 1, 1944.0),
        ("wind", 3, 41_990.0),
    ] {
        near(base(name, component), expected, 1e-4);
    }
    let sway = |name: &str| response(&solution, name).moved.last().unwrap()[1];
    near(sway("wind"), 8.9e-3, 0.15);
    near(sway(TOTAL) / sway("wind") - 1.0, 0.014, 0.1);
    near(solution.modes[0].period, 1.08, 0.05);
    near(base("spectrum_y", 1), 3710.0, 0.01);
    assert!(solution.checks.iter().all(|check| check.status == Verdict::Pass));
}
