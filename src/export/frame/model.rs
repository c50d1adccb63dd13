//! The meshed model as JSON, and the OpenSeesPy script that carries the same JSON and solves it.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Program, omissions};
use crate::frame::{Building, LoadCase, Solution, spectrum_case};

const SCRIPT: &str = include_str!("opensees.py");

/// The model that was solved, in m, N and kg. Indices count from 0.
pub fn json(building: &Building, solution: &Solution) -> Vec<u8> {
    text(building, solution).into_bytes()
}

/// A script that builds the model in OpenSeesPy, solves it and prints the results in the form of `results.json`.
pub fn opensees(building: &Building, solution: &Solution) -> Vec<u8> {
    let note = omissions(building, Program::OpenSees).map(|sentence| format!("# {sentence}\n")).unwrap_or_default();
    // With its apostrophes escaped, no name can end the string that holds the JSON.
    let model = text(building, solution).replace('\'', "\\u0027");
    SCRIPT.replacen("MODEL = \"{}\"", &format!("{note}MODEL = r'''\n{model}'''"), 1).into_bytes()
}

fn text(building: &Building, solution: &Solution) -> String {
    let (mesh, model, names) = (&solution.mesh, &solution.mesh.model, building.actions());
    let members = building.members.iter().zip(&mesh.members).map(|(member, beams)| {
        let beams = &model.beams[beams.clone()];
        let nodes: Vec<usize> =
            std::iter::once(beams[0].nodes[0]).chain(beams.iter().map(|beam| beam.nodes[1])).collect();
        json!({"name": member.name(), "role": member.role, "group": building.groups[member.group], "nodes": nodes,
            "section": member.section, "rotation": member.rotation, "pinned": member.pinned})
    });
    let loads = |case: &LoadCase| {
        let nodes: Vec<_> = case.on_joints.iter().map(|(&joint, force)| (mesh.joints[joint], force)).collect();
        json!({"name": case.name, "self_weight": case.self_weight, "nodes": nodes, "members": case.on_members,
            "shells": mesh.pressures(case).collect::<Vec<_>>()})
    };
    let total = building.total();
    let combinations = std::iter::once(&total).chain(&building.combinations).map(|combination| {
        let factors: Map<String, Value> =
            combination.terms.iter().map(|&(action, factor)| (names[action].to_owned(), factor.into())).collect();
        json!({"name": combination.name, "factors": factors})
    });
    let mut diaphragms: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, node) in model.nodes.iter().enumerate() {
        node.leader.iter().for_each(|&leader| diaphragms.entry(leader).or_default().push(index));
    }
    let piers = building.piers.iter().map(|pier| {
        let shells: Vec<usize> = pier.panels.iter().flat_map(|&panel| mesh.walls[panel].clone()).collect();
        json!({"name": pier.name, "story": pier.story, "shells": shells})
    });
    let spectrum = building.spectrum.as_ref().map(|spectrum| {
        let cases: Map<String, Value> =
            spectrum.directions.iter().map(|&axis| (spectrum_case(axis).to_owned(), (axis as usize).into())).collect();
        json!({"points": spectrum.points(), "damping": spectrum.damping, "cases": cases})
    });
    let limits = building
        .drift_rules
        .iter()
        .map(|rule| json!({"ratio": rule.ratio, "under": rule.under, "amplification": rule.amplification}));
    let parts: [(&str, Value); 19] = [
        ("units", "m, N, kg, s".into()),
        ("plane", building.grid.is_plane().into()),
        ("nodes", model.nodes.iter().map(|node| json!(node.at)).collect()),
        ("joints", json!(mesh.joints)),
        ("supports", (0..mesh.grounded).map(|node| json!({"node": node, "held": model.nodes[node].held})).collect()),
        ("diaphragms", diaphragms.into_values().map(Value::from).collect()),
        ("sections", json!(building.sections)),
        ("plates", json!(building.plates)),
        ("members", members.collect()),
        ("shells", model.shells.iter().map(|shell| json!({"nodes": shell.nodes, "plate": shell.section})).collect()),
        ("piers", piers.collect()),
        ("cases", building.cases.iter().map(loads).collect()),
        ("combinations", combinations.collect()),
        ("drift_limits", limits.collect()),
        ("p_delta", building.p_delta().into()),
        ("modes", building.modes.into()),
        ("mass_source", (building.modes > 0).then(|| loads(&building.mass_loads())).into()),
        ("masses", json!(solution.masses)),
        ("spectrum", spectrum.into()),
    ];
    // One list item a line: short enough to read, and far smaller than full indentation.
    let entries = parts.map(|(key, value)| match value {
        Value::Array(items) if items.first().is_some_and(|item| !item.is_number()) => {
            format!("\"{key}\": [\n {}\n]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(",\n "))
        }
        value => format!("\"{key}\": {value}"),
    });
    format!("{{\n{}\n}}\n", entries.join(",\n"))
}
