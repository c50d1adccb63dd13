//! A frame in plain words, with its plan as a small picture.

use crate::frame::{Building, Grid, Role, counted, describe_region, line_name, push, word};
use crate::spec::{Axis, Direction, Face, Group, Load, On, Per, Region, Releases};
use crate::units::significant;

/// The most bays along X that the plan picture shows; a wider one would wrap in a terminal.
const WIDEST_PLAN: usize = 24;

/// The read-back, line by line.
pub fn understood(building: &Building) -> Vec<String> {
    [vec![headline(building)], plan(&building.grid), description(building)].concat()
}

pub(super) fn headline(building: &Building) -> String {
    let grid = &building.grid;
    let size = |lines: &[f64]| grid.written(lines[lines.len() - 1] - lines[0]);
    let (stories, height) = (counted(grid.top(), "story"), size(&grid.z));
    let name = named(building.spec.name.as_deref());
    if grid.is_plane() {
        return format!(
            "Plane frame{name} of {} and {stories}, {} wide and {height} tall.",
            counted(grid.x.len() - 1, "bay"),
            size(&grid.x)
        );
    }
    format!(
        "Frame{name} of {} by {} bays and {stories}, {} by {} in plan and {height} tall.",
        grid.x.len() - 1,
        grid.y.len() - 1,
        size(&grid.x),
        size(&grid.y)
    )
}

/// The plan with north up, and each cell's stories.
pub(super) fn plan(grid: &Grid) -> Vec<String> {
    if grid.x.len() > WIDEST_PLAN + 1 {
        let row = |(index, row): (usize, &Vec<u32>)| {
            format!("Stories in row {}, from the west: {}.", index + 1, runs(row.iter().map(u32::to_string)))
        };
        return grid.stories.iter().enumerate().map(row).collect();
    }
    let mut picture =
        vec![format!("    {}", (0..grid.x.len()).map(|x| format!("{:<4}", line_name(Axis::X, x))).collect::<String>())];
    let edge = |y: usize| {
        let piece = |x: usize| {
            let (joint, girder) = (grid.around(x, y) != [0; 4], grid.beside(x, y, Axis::X) != [0; 2]);
            format!("{}{}", if joint { '+' } else { ' ' }, if girder { "---" } else { "   " })
        };
        format!("{:>3} {}", y + 1, (0..grid.x.len()).map(piece).collect::<String>())
    };
    for y in (0..grid.y.len()).rev() {
        picture.push(edge(y));
        let row = y.saturating_sub(1);
        let cell = |x: usize| {
            let stories = Some(grid.cell(x, row)).filter(|stories| *stories > 0).map(|stories| stories.to_string());
            let side = grid.cell(x, row) + grid.cell(x.wrapping_sub(1), row) > 0;
            format!("{}{:^3}", if side { '|' } else { ' ' }, stories.unwrap_or_default())
        };
        if y > 0 || grid.is_plane() {
            picture.push(format!("    {}", (0..grid.x.len()).map(cell).collect::<String>()));
        }
    }
    picture.push(format!(
        "    Stories in each {}.",
        if grid.is_plane() { "bay; X runs right" } else { "cell; north (+Y) is up" }
    ));
    picture.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// A list with its repeats counted: "4 m, 3 x 3.5 m".
fn runs(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.collect();
    let run = |run: &[String]| if run.len() > 1 { format!("{} x {}", run.len(), run[0]) } else { run[0].clone() };
    items.chunk_by(|a, b| a == b).map(run).collect::<Vec<_>>().join(", ")
}

/// Everything but the headline and the picture.
pub(super) fn description(building: &Building) -> Vec<String> {
    let (spec, grid) = (&building.spec, &building.grid);
    let gaps = |lines: &[f64]| runs(lines.windows(2).map(|pair| grid.written(pair[1] - pair[0])));
    let mut lines = vec![format!("Bays along X, from the west: {}.", gaps(&grid.x))];
    lines.extend((!grid.is_plane()).then(|| format!("Bays along Y, from the south: {}.", gaps(&grid.y))));
    lines.push(format!("Story heights, from the ground: {}.", gaps(&grid.z)));
    let made = |role: Role| {
        let section = &building.sections[role as usize];
        let modulus = building.scales().modulus.show(section.material.modulus);
        format!("{}, E {modulus}", section.label)
    };
    lines.push(format!("Columns: {}; the strong axis (depth) resists sway along X.", made(Role::Column)));
    lines.push(format!("Girders: {}; the strong axis (depth) resists gravity.", made(Role::Girder)));
    lines.extend(spec.slab.as_ref().map(|slab| {
        format!(
            "Slab: {} thick, E {}.",
            slab.thickness,
            building.scales().modulus.show(building.plates[0].material.modulus)
        )
    }));
    lines.extend((spec.slab.is_none() && !grid.is_plane()).then(|| "No slab.".to_owned()));
    let unless = if spec.groups.is_empty() { "" } else { ", except as follows" };
    lines.push(format!(
        "Bases are {}, other joints are rigid and girders are not composite{unless}.",
        word(building.base)
    ));
    lines.extend(spec.groups.iter().map(group));
    for brace in &spec.braces {
        let pattern = word(brace.pattern).replace('_', " ").replace('x', "X");
        lines.push(format!("Braces, {pattern}: {}, {}.", member(&brace.member), describe_region(Some(&brace.region))));
    }
    for wall in &spec.walls {
        let cracked = wall.stiffness.map(|factor| format!(", stiffness x {factor}")).unwrap_or_default();
        lines.push(format!(
            "Wall{}: {} thick{cracked}, {}.",
            named(wall.name.as_deref()),
            wall.thickness,
            describe_region(Some(&wall.region))
        ));
    }
    lines.extend((!building.diaphragms.is_empty()).then(|| "Each connected floor is a rigid diaphragm.".to_owned()));
    lines.extend(spec.loads.iter().map(load));
    lines.extend(spec.loads.is_empty().then(|| "No loads are listed.".to_owned()));
    lines.extend((spec.self_weight == Some(false)).then(|| "Self-weight is left out.".to_owned()));
    for entry in &spec.combinations {
        let factors = entry.factors.iter().flatten().map(|(case, factor)| format!("{factor} {case}"));
        let what = entry
            .code
            .map_or_else(|| factors.collect::<Vec<_>>().join(" + "), |code| format!("the {} set", word(code)));
        lines.push(format!("Combination{}: {what}.", named(entry.name.as_deref())));
    }
    for rule in &building.drift_rules {
        lines.push(format!(
            "Story drift is limited to h/{} under {}.",
            significant(1.0 / rule.ratio, 4),
            rule.under.join(", ")
        ));
    }
    if building.mass != Default::default() {
        let own = building.mass.self_weight.then(|| "self-weight".to_owned());
        let shares = building.mass.shares.iter().map(|&share| building.formula(&[share]));
        lines.push(format!("Mass: {}.", own.into_iter().chain(shares).collect::<Vec<_>>().join(" + ")));
    }
    lines.extend((building.modes > 0).then(|| format!("Vibration: {}.", counted(building.modes, "mode"))));
    lines.extend(building.spectrum.as_ref().map(|spectrum| format!("Response spectrum by CQC: {}.", spectrum.label)));
    lines.extend(
        building.p_delta().then(|| "P-Delta is included in `total`, the combinations and the modes.".to_owned()),
    );
    lines
}

fn named(name: Option<&str>) -> String {
    name.map(|name| format!(" {name:?}")).unwrap_or_default()
}

/// A section as it was stated.
fn member(member: &crate::spec::Member) -> String {
    let stated = serde_json::json!(member);
    let pairs = stated.as_object().into_iter().flatten().map(|(key, value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if key == "section" { value } else { format!("{key} {value}") }
    });
    pairs.collect::<Vec<_>>().join(", ")
}

fn group(group: &Group) -> String {
    let releases = group.releases.map(|ends| match ends {
        Releases::None => "rigid ends".to_owned(),
        Releases::Both => "pinned at both ends".to_owned(),
        end => format!("pinned at the {}", word(end)),
    });
    let changes = [
        group.member.as_ref().map(member),
        group.rotation.map(|angle| format!("turned {angle} degrees")),
        releases,
        group.thickness.map(|thickness| format!("{thickness} thick")),
        group.stiffness.map(|factor| format!("bending stiffness x {factor}")),
        group.support.map(word),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    format!(
        "{:?}{} {}: {}.",
        group.part,
        named(group.name.as_deref()),
        describe_region(group.region.as_ref()),
        changes.join(", ")
    )
}

fn pushing(face: Face) -> String {
    let (axis, sense) = push(face);
    format!("the {} face, along {}{axis:?}", word(face), if sense > 0.0 { '+' } else { '-' })
}

fn load(load: &Load) -> String {
    let only = |region: &Option<Region>| {
        region.as_ref().map(|region| format!(", only {}", describe_region(Some(region)))).unwrap_or_default()
    };
    let what = match load {
        Load::Area { value, on, region, span, .. } => {
            let floors =
                ["every floor and roof", "the roofs", "the floors, not the roofs"][on.unwrap_or(On::All) as usize];
            let span = span.map(|axis| format!(", spanning one way along {axis:?}")).unwrap_or_default();
            format!("{value} on {floors}{}{span}", only(region))
        }
        Load::Line { value, region, .. } => format!("{value} on every girder{}", only(region)),
        Load::Lateral { value, values, face, per, region, .. } => {
            let force = value.map_or_else(
                || format!("{} from the ground up", runs(values.iter().map(ToString::to_string))),
                |value| value.to_string(),
            );
            let each = if *per == Some(Per::Story) { "in all at each floor, on" } else { "at each joint of" };
            format!("{force} {each} {}{}", pushing(*face), only(region))
        }
        Load::Point { value, direction, region, .. } => {
            let direction = direction
                .filter(|way| *way != Direction::Down)
                .map_or("downward".into(), |way| format!("along {}", word(way).to_uppercase()));
            format!("{value} {direction} at each joint {}", describe_region(Some(region)))
        }
        Load::Cladding { value, pressure, region, .. } => {
            let weight =
                value.map(|value| value.to_string()).or(pressure.map(|pressure| format!("{pressure} of wall")));
            format!("cladding of {} on the perimeter girders{}", weight.unwrap_or_default(), only(region))
        }
        Load::Wind { value, face, region, .. } => {
            format!("a pressure of {value} on {}{}", pushing(*face), only(region))
        }
        Load::BaseShear { value, face, exponent, .. } => {
            format!(
                "a base shear of {value} from {}, spread by weight x height^{}",
                pushing(*face),
                exponent.unwrap_or(1.0)
            )
        }
        Load::SelfWeight { .. } => "self-weight".into(),
    };
    format!("{}: {what}.", crate::frame::case_of(load).map_or("Load".into(), |case| format!("{case:?} load")))
}
