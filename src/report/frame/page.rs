//! The HTML report: one file, which loads nothing and can be printed and filed.

use std::collections::BTreeMap;

use super::summary::{caption, largest_deflection, largest_sway, summary};
use super::{scene, words};
use crate::export::frame::{Table, tables};
use crate::finding::{Check, Verdict};
use crate::frame::{Building, Extreme, FORCE_NAMES, Scale, Solution, StoryDrift, word};
use crate::units::significant;

const TEMPLATE: &str = include_str!("report.html");
const STYLE: &str = include_str!("report.css");
pub(crate) const SCRIPTS: [&str; 3] = [include_str!("scene.js"), include_str!("view.js"), include_str!("report.js")];

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!(
        "<ul>{}</ul>",
        items.into_iter().map(|item| format!("<li>{}</li>", escape(item.as_ref()))).collect::<String>()
    )
}

/// A table whose first `labels` columns are text and the rest numbers.
fn table(headings: &[impl AsRef<str>], labels: usize, rows: impl Iterator<Item = Vec<String>>) -> String {
    let row = |tag: &str, cells: &mut dyn Iterator<Item = &str>| {
        let cell = |(index, text)| {
            format!("<{tag}{}>{}</{tag}>", if index < labels { " class=\"text\"" } else { "" }, escape(text))
        };
        format!("<tr>{}</tr>\n", cells.enumerate().map(cell).collect::<String>())
    };
    let body: String = rows.map(|cells| row("td", &mut cells.iter().map(String::as_str))).collect();
    format!(
        "<div class=\"wide\"><table><thead>{}</thead><tbody>{body}</tbody></table></div>",
        row("th", &mut headings.iter().map(AsRef::as_ref))
    )
}

fn part(heading: &str, note: &str, body: &str) -> String {
    format!("<section><h2>{heading}</h2><p class=\"note\">{note}</p>{body}</section>\n")
}

fn with_unit(name: &str, scale: Scale) -> String {
    format!("{name} ({})", scale.symbol)
}

/// The report. `assumptions` are all those to be listed, the reader's included.
pub fn html(building: &Building, solution: &Solution, assumptions: &[String]) -> Vec<u8> {
    let checks: Vec<&Check> = building.checks.iter().chain(&solution.checks).collect();
    let mut page = String::new();
    // The template's pieces alternate between text and the name of a slot, so users' text is never scanned for slots.
    for (index, piece) in TEMPLATE.split("@@").enumerate() {
        match piece {
            _ if index % 2 == 0 => page += piece,
            "title" => page += &escape(building.spec.name.as_deref().unwrap_or("Frame analysis")),
            "headline" => page += &escape(&words::headline(building)),
            "style" => page += STYLE,
            "failures" => {
                for check in checks.iter().filter(|check| check.status == Verdict::Fail) {
                    page += &format!(
                        "<p class=\"fail\"><b>Fails: {}.</b> {}</p>",
                        escape(&check.rule),
                        escape(&check.message)
                    );
                }
            }
            "summary" => page += &escape(&summary(building, solution).join("\n")),
            "plan" => page += &escape(&words::plan(&building.grid).join("\n")),
            "description" => page += &list(words::description(building)),
            "assumptions" => page += &list(assumptions),
            "checks" => {
                let row = |check: &&Check| {
                    vec![word(check.status).replace('_', " "), check.rule.clone(), check.message.clone()]
                };
                page += &table(&["Result", "Rule", "Detail"], 3, checks.iter().map(row));
            }
            "cases" => page += &cases(building, solution),
            "sections" => page += &sections(building),
            "further" => page += &further(building, solution),
            "version" => page += env!("CARGO_PKG_VERSION"),
            "scene" => scene::write(&mut page, building, solution),
            _ => page.extend(SCRIPTS),
        }
    }
    page.into_bytes()
}

fn cases(building: &Building, solution: &Solution) -> String {
    let scales = building.scales();
    let forces = ["Load X", "Reaction X", "Load Y", "Reaction Y", "Load Z", "Reaction Z"]
        .map(|name| with_unit(name, scales.force));
    let movements = [with_unit("Sway", scales.movement), with_unit("Z", scales.movement), "Drift".into()];
    let rows = solution.outcomes.iter().map(|outcome| {
        let mut row = vec![outcome.name.clone(), caption(building, outcome)];
        for axis in 0..3 {
            row.push(outcome.applied.map_or("–".into(), |applied| scales.force.number(applied[axis])));
            row.push(scales.force.number(outcome.response.base[axis]));
        }
        let ((_, [x, y]), (_, sag)) =
            (largest_sway(building, outcome), largest_deflection(building, solution, outcome));
        row.extend([x.hypot(y), sag].map(|movement| scales.movement.number(movement)));
        row.extend(
            StoryDrift::worst(building.story_drifts(&outcome.response).concat())
                .map(|worst| StoryDrift::written(worst.ratio)),
        );
        row
    });
    let mut text = table(&[&["Case".into(), "What it holds".into()][..], &forces, &movements].concat(), 2, rows);
    if let Some(first) = solution.outcomes.get(scene::drawn(solution)) {
        let name = escape(&first.name);
        text += &format!(
            "<p class=\"note\">To keep this file small, {name} and the cases after it are not drawn below. They are in the envelope, results.json and the CSV tables.</p>"
        );
    }
    text
}

/// What each member got, once the groups have been applied in order.
fn sections(building: &Building) -> String {
    let (scales, mut kinds) = (building.scales(), BTreeMap::new());
    for member in &building.members {
        let key = (member.section, member.role, member.group, member.rotation.to_bits(), member.pinned);
        let (count, stories) = kinds.entry(key).or_insert((0, [member.to.level; 2]));
        (*count, *stories) = (*count + 1, [stories[0].min(member.to.level), stories[1].max(member.to.level)]);
    }
    let (unit, size) = if scales.length.factor == 1.0 { ("cm", 0.01) } else { ("in", scales.movement.factor) };
    let rows = kinds.into_iter().map(|((index, role, group, rotation, pinned), (count, [low, high]))| {
        let (section, rotation) = (&building.sections[index], f64::from_bits(rotation));
        let ends =
            ["rigid", "start pinned", "end pinned", "pinned"][usize::from(pinned[0]) + 2 * usize::from(pinned[1])];
        let labels =
            [format!("{}", index + 1), word(role), building.groups[group].clone(), section.label.clone(), ends.into()];
        let stories = if low == high { low.to_string() } else { format!("{low}-{high}") };
        let properties = [(section.area, 2), (section.inertia[0], 4), (section.inertia[1], 4), (section.torsion, 4)];
        let properties = properties.map(|(value, power)| significant(value / size.powi(power), 4));
        let rest =
            [scales.modulus.number(section.material.modulus), section.stiffness.to_string(), rotation.to_string()];
        [&labels[..], &[stories, count.to_string()], &properties, &rest].concat()
    });
    let headings = ["Mark", "Role", "Group", "Section", "Ends", "Stories", "Count"].map(String::from);
    let properties = [
        format!("A ({unit}²)"),
        format!("I33 ({unit}⁴)"),
        format!("I22 ({unit}⁴)"),
        format!("J ({unit}⁴)"),
        with_unit("E", scales.modulus),
        "I factor".into(),
        "Turn (°)".into(),
    ];
    table(&[&headings[..], &properties].concat(), 5, rows)
}

/// The parts that only some buildings have, and the quantities.
fn further(building: &Building, solution: &Solution) -> String {
    let mut text = envelope(building, solution).unwrap_or_default();
    for source in tables(building, solution) {
        let (heading, note) = match source.name {
            "modes" => ("Modes", "Shares of the mass above the ground; RZ is twist about the centre of mass."),
            "quantities" => (
                "Quantities",
                "Measured between centrelines, so overlaps at joints count twice; no connections or reinforcement.",
            ),
            _ => continue,
        };
        let (headings, Table { labels, numbers, rows, .. }) = (source.headings(), source);
        let number = |(value, (_, scale)): (&f64, &(&str, Scale))| {
            if scale.symbol == "%" { format!("{:.1}", 100.0 * value) } else { scale.number(*value) }
        };
        let rows = rows.map(|(labels, values)| {
            labels.into_iter().map(String::from).chain(values.iter().zip(&numbers).map(number)).collect()
        });
        text += &part(heading, note, &table(&headings, labels.len(), rows));
    }
    text
}

/// The extremes of each group of members, of each wall and of the supports.
fn envelope(building: &Building, solution: &Solution) -> Option<String> {
    type Worst = [[(Extreme, String); 2]; 6];
    let mut groups: Vec<(String, [&str; 6], Worst)> = Vec::new();
    let mut offer = |group: &str, names, place: &dyn Fn() -> String, extremes: [[Extreme; 2]; 6]| {
        let Some((.., worst)) = groups.iter_mut().find(|(name, known, _)| name == group && *known == names) else {
            return groups.push((
                group.to_owned(),
                names,
                extremes.map(|range| range.map(|extreme| (extreme, place()))),
            ));
        };
        for (worst, [low, high]) in worst.iter_mut().zip(extremes) {
            for (worst, (new, sense)) in worst.iter_mut().zip([(low, -1.0), (high, 1.0)]) {
                if sense * new.value > sense * worst.0.value {
                    *worst = (new, place());
                }
            }
        }
    };
    let global = ["FX", "FY", "FZ", "MX", "MY", "MZ"];
    for (index, member) in building.members.iter().enumerate() {
        offer(&building.groups[member.group], FORCE_NAMES, &|| member.name(), solution.member_envelope(index)?);
    }
    for (index, pier) in building.piers.iter().enumerate() {
        offer(&pier.name, global, &|| format!("story {}", pier.story), solution.pier_envelope(index)?);
    }
    for (spot, &node) in building.joints.iter().zip(&solution.mesh.joints).take(building.supports.len()) {
        offer("column bases", global, &|| spot.plan_name(), solution.reaction_envelope(node)?);
    }
    let rows = groups.into_iter().flat_map(|(group, names, worst)| {
        worst.into_iter().enumerate().map(move |(force, range)| {
            let scale = building.scales().of_force(force);
            let cells = range.map(|(extreme, place)| {
                [scale.number(extreme.value), place, solution.outcomes[extreme.outcome].name.clone()]
            });
            [&[group.clone(), with_unit(names[force], scale)][..], cells.as_flattened()].concat()
        })
    });
    let body = table(
        &["Group", "Force", "Lowest", "In", "Under", "Highest", "In", "Under"],
        2,
        rows.filter(|row| row[2] != "0" || row[5] != "0"),
    );
    Some(part(
        "Envelope",
        "Over all combinations, anywhere along a member. The CSV tables and results.json have it member by member.",
        &body,
    ))
}
