//! Frames from spec to results. Comparisons with OpenSees are in scripts/checks.

mod closed_forms;
mod manual;
mod properties;
mod published;
mod refusals;

use serde_json::{Value, json};

use super::*;
use crate::finding::Verdict;

/// A 2 by 1 bay, 2 story concrete frame with `changes` laid over it; a null removes a key.
pub(crate) fn spec(changes: Value) -> Value {
    let mut spec = json!({
        "kind": "frame",
        "grid_x": ["0 m", "6 m", "12 m"], "grid_y": ["0 m", "4 m"],
        "stories": [[2, 2]], "story_heights": ["4 m", "3 m"],
        "columns": {"width": "400 mm", "depth": "400 mm"}, "girders": {"width": "300 mm", "depth": "600 mm"},
    });
    let keys = spec.as_object_mut().unwrap();
    keys.extend(changes.as_object().unwrap().clone());
    keys.retain(|_, value| !value.is_null());
    spec
}

fn attempt(changes: Value) -> Result<(Building, Solution), Stop> {
    let building = check(&SpecFile::from_value(spec(changes))?)?;
    solve(&building).map(|solution| (building, solution))
}

pub(crate) fn solved(changes: Value) -> (Building, Solution) {
    attempt(changes).unwrap()
}

fn response<'a>(solution: &'a Solution, name: &str) -> &'a Response {
    &solution.outcome(name).unwrap().response
}

fn member(building: &Building, name: &str) -> usize {
    building.members.iter().position(|member| member.name() == name).unwrap()
}

#[track_caller]
fn near(got: f64, expected: f64, tolerance: f64) {
    assert!((got - expected).abs() <= tolerance * expected.abs(), "got {got}, expected {expected}");
}
