//! The data that the report's script draws. Long lists are 32-bit floats in base64, which is quick to write.

use base64::Engine;
use serde_json::{Value, json};

use super::summary::{caption, main_outcome};
use crate::frame::{Building, Outcome, Solution, StoryDrift, line_name};
use crate::spec::{Axis, Supports};

/// The most member force values that a report holds, about 16 MB; results past it are in the other files only.
const MAX_VALUES: usize = 3_000_000;

fn packed(values: impl Iterator<Item = f64>) -> String {
    let mut bytes = Vec::new();
    values.for_each(|value| bytes.extend_from_slice(&(value as f32).to_le_bytes()));
    base64::engine::general_purpose::STANDARD.encode(bytes)
}

/// How many outcomes, from the first, the report draws.
pub(super) fn drawn(solution: &Solution) -> usize {
    (MAX_VALUES / (7 * solution.stations.at.len() + 24 * solution.stations.of.len()))
        .max(2)
        .min(solution.outcomes.len())
}

/// The scene, as JSON that is safe inside a script element. Each outcome's longest lists follow it in elements of
/// their own, which need no escaping and are decoded only when shown.
pub(super) fn write(page: &mut String, building: &Building, solution: &Solution) {
    let grid = &building.grid;
    let names = |axis| (0..grid.lines(axis).len()).map(|index| line_name(axis, index)).collect::<Vec<_>>();
    let members = building.members.iter().zip(&solution.stations.of).flat_map(|(member, stations)| {
        let [from, to] = [member.from, member.to].map(|spot| building.joint(spot));
        let flags =
            usize::from(member.pinned[0]) + 2 * usize::from(member.pinned[1]) + 4 * usize::from(member.to_midspan);
        [member.role as usize, from, to, member.section, flags, stations.start, stations.end]
            .map(|index| index as f64)
            .into_iter()
            .chain([member.rotation])
    });
    let corners = |spots: [_; 4]| spots.map(|spot| building.joint(spot) as f64);
    let cases = building.cases.iter().map(|case| {
        json!({
            "joints": packed(case.on_joints.iter().flat_map(|(&joint, &[x, y, z])| [joint as f64, x, y, z])),
            "members": packed(case.on_members.iter().flat_map(|&(member, ramp)| [member as f64, ramp.along[0], ramp.along[1], ramp.value[0], ramp.value[1]])),
            "slabs": packed(case.on_slabs.iter().flat_map(|(&cell, &pressure)| [cell as f64, pressure])),
        })
    });
    let outcomes = &solution.outcomes[..drawn(solution)];
    let modes = solution
        .modes
        .iter()
        .take(12)
        .map(|mode| json!({"period": mode.period, "moved": packed(mode.shape.as_flattened().iter().copied())}));
    let scene = json!({
        "scales": building.scales(),
        "lines": [grid.x, grid.y, grid.z],
        "lineNames": [names(Axis::X), names(Axis::Y)],
        "joints": packed(building.joints.iter().flat_map(|spot| [spot.x, spot.y, spot.level].map(|index| index as f64))),
        "fixed": building.supports.iter().map(|support| *support == Supports::Fixed).collect::<Vec<_>>(),
        "members": packed(members),
        "stations": packed(solution.stations.at.iter().copied()),
        "sections": building.sections.iter().map(|section| &section.label).collect::<Vec<_>>(),
        "thicknesses": building.plates.iter().map(|plate| plate.thickness).collect::<Vec<_>>(),
        "cells": packed(building.cells.iter().flat_map(|cell| corners(cell.corners()).into_iter().chain([cell.plate.map_or(-1.0, |plate| plate as f64)]))),
        "walls": packed(building.walls.iter().flat_map(|wall| corners(wall.corners()))),
        "cases": cases.collect::<Value>(),
        "outcomes": outcomes.iter().map(|outcome| small_results(building, solution, outcome)).collect::<Value>(),
        "first": outcomes.iter().position(|outcome| std::ptr::eq(outcome, main_outcome(solution))),
        "modes": modes.collect::<Value>(),
        "piers": building.piers.iter().map(|pier| json!([pier.name, pier.story])).collect::<Value>(),
    });
    *page += &format!(
        "<script type=\"application/json\" id=\"scene\">{}</script>\n",
        scene.to_string().replace('<', "\\u003c")
    );
    for (index, outcome) in outcomes.iter().enumerate() {
        let response = &outcome.response;
        let peaks = (0..building.members.len())
            .flat_map(|member| solution.peaks(outcome, member))
            .flat_map(|[low, high]| [low.value, low.at, high.value, high.at]);
        let values = response.moved.as_flattened().iter().chain(response.stations.as_flattened()).copied().chain(peaks);
        *page += &format!("<script type=\"text/plain\" id=\"outcome-{index}\">");
        *page += &packed(values);
        *page += "</script>\n";
    }
}

fn small_results(building: &Building, solution: &Solution, outcome: &Outcome) -> Value {
    let response = &outcome.response;
    let stories = building.story_drifts(response).into_iter().zip(&response.shears).map(|([x, y], shear)| {
        json!([
            x.drift,
            StoryDrift::written(x.ratio),
            x.at.plan_name(),
            y.drift,
            StoryDrift::written(y.ratio),
            y.at.plan_name(),
            shear[0],
            shear[1]
        ])
    });
    let bases = solution.mesh.joints[..building.supports.len()].iter().flat_map(|&node| response.reactions[node]);
    json!({"name": outcome.name, "caption": caption(building, outcome), "terms": outcome.terms, "base": response.base, "applied": outcome.applied,
        "stories": stories.collect::<Value>(), "reactions": packed(bases), "piers": packed(response.piers.as_flattened().iter().copied())})
}
