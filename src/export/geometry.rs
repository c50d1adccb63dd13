//! A section's geometry and figures as JSON, for other programs.

use serde_json::{Map, Value, json};

use super::cad::Real;
use crate::section::{Rod, Section};
use crate::shape::{Path, Point};

/// The geometry as placed, in drawing units, with the properties and capacities in m, N and kg.
pub fn geometry(section: &Section) -> Vec<u8> {
    let (member, unit) = (&section.member, section.units.unit());
    let at = |p: Point| [section.placed(p).x, section.placed(p).y].map(|value| Real(value).value());
    let size = |si: f64, power| Real(si / unit.factor().powi(power)).value();
    let paths = |paths: &[Path]| -> Value {
        let vertices = |path: &Path| {
            path.vertices
                .iter()
                .map(|it| json!([at(it.at)[0], at(it.at)[1], Real(it.bulge).value()]))
                .collect::<Value>()
        };
        paths.iter().map(|path| json!({"closed": path.closed, "vertices": vertices(path)})).collect()
    };
    let rods = |rods: &[Rod]| -> Value {
        rods.iter().map(|it| json!({"size": it.size, "at": at(it.centre), "diameter": size(it.diameter, 1), "area": size(it.area, 2)})).collect()
    };
    let links = member.links.iter().map(|link| json!({"length": size(link.length, 1), "lines": paths(&link.strokes)}));
    let capacities = member
        .capacities
        .iter()
        .flat_map(|working| working.values.iter().map(|(key, value)| (key.clone(), json!(value))));
    let interactions =
        member.interactions.iter().map(|it| json!({"axis": it.axis, "design": it.design, "nominal": it.nominal}));
    let file = json!({
        "title": member.title,
        "mark": section.mark,
        "units": unit.symbol(),
        "outlines": paths(&member.outline.solids),
        "voids": paths(&member.outline.holes),
        "bars": rods(&member.bars),
        "strands": rods(&member.strands),
        "links": links.collect::<Value>(),
        "properties": member.properties.iter().map(|it| (it.key.to_owned(), json!(it.value))).collect::<Map<_, _>>(),
        "capacities": capacities.collect::<Map<_, _>>(),
        "interactions": interactions.collect::<Value>(),
        "checks": section.checks,
    });
    format!("{file:#}\n").into_bytes()
}
