//! Result tables in display units, for CSV files and the report.

use std::borrow::Cow;

use super::csi::Value;
use crate::frame::{Building, Extreme, FORCE_NAMES, Scale, Solution, word};

/// The names of a force and moment in global axes.
const GLOBAL: [&str; 6] = ["FX", "FY", "FZ", "MX", "MY", "MZ"];
/// A pure number.
const PLAIN: Scale = Scale { symbol: "", factor: 1.0 };
const PERCENT: Scale = Scale { symbol: "%", factor: 0.01 };

/// A row's labels, then its numbers in SI.
pub type Row<'a> = (Vec<Cow<'a, str>>, Vec<f64>);

/// A table whose rows are made as they are read.
pub struct Table<'a> {
    /// Its name, for a file.
    pub name: &'static str,
    /// The headings of the labels.
    pub labels: Vec<&'static str>,
    /// The heading and unit of each number.
    pub numbers: Vec<(&'static str, Scale)>,
    /// The rows.
    pub rows: Box<dyn Iterator<Item = Row<'a>> + 'a>,
}

impl<'a> Table<'a> {
    fn new(
        name: &'static str,
        labels: &[&'static str],
        numbers: Vec<(&'static str, Scale)>,
        rows: impl Iterator<Item = Row<'a>> + 'a,
    ) -> Self {
        Self { name, labels: labels.to_vec(), numbers, rows: Box::new(rows) }
    }

    /// Every column's heading, with its unit.
    pub fn headings(&self) -> Vec<String> {
        let numbers = self.numbers.iter().map(|(name, scale)| {
            if scale.symbol.is_empty() { (*name).to_owned() } else { format!("{name} ({})", scale.symbol) }
        });
        self.labels.iter().map(|&label| label.to_owned()).chain(numbers).collect()
    }
}

/// The tables that this building has.
pub fn tables<'a>(building: &'a Building, solution: &'a Solution) -> Vec<Table<'a>> {
    let (scales, mesh) = (building.scales(), &solution.mesh);
    let forces = |names: [&'static str; 6]| {
        names.into_iter().enumerate().map(|(index, name)| (name, scales.of_force(index))).collect::<Vec<_>>()
    };
    let place = ["x", "y", "z"].map(|name| (name, scales.length));
    let each = |count: usize| {
        solution
            .outcomes
            .iter()
            .flat_map(move |outcome| (0..count).map(move |index| (outcome, Cow::from(&outcome.name), index)))
    };
    let support = move |node: usize| {
        mesh.joints.binary_search(&node).map_or(Cow::from("wall"), |joint| building.joints[joint].plan_name().into())
    };

    let reactions = each(mesh.grounded).map(move |(outcome, case, node)| {
        (vec![case, support(node)], [&mesh.model.nodes[node].at[..2], &outcome.response.reactions[node]].concat())
    });
    let displacements = each(building.joints.len()).map(move |(outcome, case, joint)| {
        let spot = building.joints[joint];
        (
            vec![case, spot.plan_name().into(), spot.level.to_string().into()],
            [&building.grid.at(spot)[..], &outcome.response.moved[joint]].concat(),
        )
    });
    let radians = Scale { symbol: "rad", factor: 1.0 };
    let movements =
        [["UX", "UY", "UZ"].map(|name| (name, scales.movement)), ["RX", "RY", "RZ"].map(|name| (name, radians))]
            .concat();
    let members = each(building.members.len()).flat_map(move |(outcome, case, index)| {
        let (member, [start, end], peaks) =
            (&building.members[index], solution.end_forces(outcome, index), solution.peaks(outcome, index));
        let rows = [
            ("start", start),
            ("end", end),
            ("min", peaks.map(|range| range[0].value)),
            ("max", peaks.map(|range| range[1].value)),
        ];
        rows.map(|(at, values)| {
            (vec![case.clone(), member.name().into(), word(member.role).into(), at.into()], values.to_vec())
        })
    });
    let drifts = solution.outcomes.iter().flat_map(move |outcome| {
        building.story_drifts(&outcome.response).into_iter().zip(&outcome.response.shears).map(
            move |([x, y], shear)| {
                let labels = vec![
                    Cow::from(&outcome.name),
                    x.at.level.to_string().into(),
                    x.at.plan_name().into(),
                    y.at.plan_name().into(),
                ];
                (labels, vec![building.grid.height(x.at.level), x.drift, y.drift, x.ratio, y.ratio, shear[0], shear[1]])
            },
        )
    });
    let drift_numbers = vec![
        ("height", scales.length),
        ("drift X", scales.movement),
        ("drift Y", scales.movement),
        ("ratio X", PLAIN),
        ("ratio Y", PLAIN),
        ("shear X", scales.force),
        ("shear Y", scales.force),
    ];
    let quantities = building
        .take_off()
        .into_iter()
        .map(|row| (vec![row.story.to_string().into(), row.group.into()], vec![row.concrete_volume, row.steel_mass]));
    let mut tables = vec![
        Table::new("reactions", &["case", "support"], [&place[..2], &forces(GLOBAL)].concat(), reactions),
        Table::new("displacements", &["case", "joint", "level"], [&place[..], &movements].concat(), displacements),
        Table::new("member-forces", &["case", "member", "role", "at"], forces(FORCE_NAMES), members),
        Table::new("story-drifts", &["case", "story", "column for X", "column for Y"], drift_numbers, drifts),
        Table::new(
            "quantities",
            &["story", "group"],
            vec![("concrete", scales.volume), ("steel", scales.mass)],
            quantities,
        ),
    ];
    if !building.piers.is_empty() {
        let piers = each(building.piers.len()).map(move |(outcome, case, index)| {
            let pier = &building.piers[index];
            (vec![case, Cow::from(&pier.name), pier.story.to_string().into()], outcome.response.piers[index].to_vec())
        });
        tables.push(Table::new("pier-forces", &["case", "pier", "story"], forces(GLOBAL), piers));
    }
    if !solution.modes.is_empty() {
        let modes = solution.modes.iter().enumerate().scan([0.0; 2], |sum, (index, mode)| {
            *sum = [sum[0] + mode.participation[0], sum[1] + mode.participation[1]];
            Some((vec![(index + 1).to_string().into()], [&[mode.period][..], &mode.participation, sum].concat()))
        });
        let shares = ["mass X", "mass Y", "mass Z", "mass RZ", "sum X", "sum Y"].map(|name| (name, PERCENT));
        tables.push(Table::new(
            "modes",
            &["mode"],
            [&[("period", Scale { symbol: "s", factor: 1.0 })][..], &shares].concat(),
            modes,
        ));
    }
    if !building.combinations.is_empty() {
        let members = building
            .members
            .iter()
            .enumerate()
            .map(move |(index, member)| (member.name(), FORCE_NAMES, solution.member_envelope(index)));
        let supports = (0..mesh.grounded).map(move |node| {
            let [x, y, _] = mesh.model.nodes[node].at.map(|coordinate| scales.length.number(coordinate));
            (format!("support {} at {x}, {y}", support(node)), GLOBAL, solution.reaction_envelope(node))
        });
        let piers = building.piers.iter().enumerate().map(move |(index, pier)| {
            (format!("{}, story {}", pier.name, pier.story), GLOBAL, solution.pier_envelope(index))
        });
        let rows = members.chain(supports).chain(piers).flat_map(move |(item, names, extremes)| {
            extremes.into_iter().flatten().enumerate().map(move |(force, [low, high])| {
                let (scale, name) =
                    (scales.of_force(force), |extreme: Extreme| Cow::from(&solution.outcomes[extreme.outcome].name));
                (
                    vec![item.clone().into(), names[force].into(), scale.symbol.into(), name(low), name(high)],
                    vec![low.value / scale.factor, high.value / scale.factor],
                )
            })
        });
        tables.push(Table::new(
            "envelope",
            &["item", "force", "unit", "min in", "max in"],
            vec![("min", PLAIN), ("max", PLAIN)],
            rows,
        ));
    }
    tables
}

/// Each table's name and its CSV, which starts with a byte order mark so that Excel reads it as UTF-8.
pub fn csv(building: &Building, solution: &Solution) -> Vec<(&'static str, Vec<u8>)> {
    let write = |table: Table| -> ::csv::Result<Vec<u8>> {
        let (mut writer, mut digits) = (::csv::Writer::from_writer("\u{feff}".as_bytes().to_vec()), Vec::new());
        writer.write_record(table.headings())?;
        for (labels, numbers) in table.rows {
            for label in labels {
                // A spreadsheet would run a user's name as a formula.
                let formula = label.trim_start().starts_with(['=', '+', '-', '@']);
                writer.write_field(if formula { format!("'{label}").into() } else { label }.as_bytes())?;
            }
            for (number, (_, scale)) in numbers.iter().zip(&table.numbers) {
                digits.clear();
                (number / scale.factor).write(&mut digits);
                writer.write_field(&digits)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    };
    tables(building, solution)
        .into_iter()
        .map(|table| (table.name, write(table).expect("writing to memory cannot fail")))
        .collect()
}
