//! Rolled and hollow steel sections.

use std::f64::consts::PI;

use crate::units::{FOOT, GRAVITY, POUND, System, Unit, significant};

pub(super) const TABLE: &str = include_str!("../../knowledge/catalogs/steel.csv");
pub(super) const ALIASES: &str = include_str!("../../knowledge/catalogs/steel-aliases.csv");

/// The published table that a shape belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// AISC, in US customary units.
    AiscUs,
    /// AISC, in metric units.
    AiscMetric,
    /// European rolled and hollow sections.
    European,
    /// British universal beams, columns and channels.
    British,
    /// A firm's own, by its file's name and the system of its dimensions.
    Firm(&'static str, System),
}

impl Table {
    /// How a drawing cites it.
    pub fn title(self) -> &'static str {
        match self {
            Self::AiscUs => "AISC Shapes Database",
            Self::AiscMetric => "AISC Shapes Database (metric)",
            Self::European => "European section tables",
            Self::British => "British section tables",
            Self::Firm(file, _) => file,
        }
    }

    /// The unit of its dimensions.
    pub fn unit(self) -> Unit {
        if matches!(self, Self::AiscUs | Self::Firm(_, System::Us)) { Unit::IN } else { Unit::MM }
    }
}

/// The kind of outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An I or H section.
    I,
    /// A channel, with its web on the left.
    Channel,
    /// A tee, with its flange on top.
    Tee,
    /// An angle, with its long leg upright on the left.
    Angle,
    /// Two angles back to back, with their outstanding legs on top.
    DoubleAngle,
    /// A rectangular or square tube.
    Box,
    /// A round tube or pipe.
    Round,
}

/// A catalog steel section, in m and kg.
#[derive(Clone, Debug, PartialEq)]
pub struct SteelShape {
    /// The name in its table.
    pub name: &'static str,
    /// An AISC shape's name in the other system of units.
    pub twin: Option<&'static str>,
    /// The table.
    pub table: Table,
    /// The kind of outline.
    pub form: Form,
    /// The overall depth, or the diameter.
    pub depth: f64,
    /// The flange or overall width; of a double angle, one outstanding leg.
    pub width: f64,
    /// The thickness of the web, leg or (design) wall.
    pub web: f64,
    /// The thickness of the flange, leg or (design) wall.
    pub flange: f64,
    /// The root radius, or a tube's outer corner radius.
    pub root_radius: f64,
    /// The toe radius, or a tube's inner corner radius.
    pub toe_radius: f64,
    /// The slope of a tapered flange's inner face.
    pub slope: f64,
    /// How far from the toe a tapered flange's thickness is measured.
    pub flange_at: f64,
    /// The gap between double angles.
    pub gap: f64,
    /// An AISC tube's nominal wall, which is thicker than its design wall.
    pub nominal_wall: Option<f64>,
    /// Whether the properties are the table's; otherwise they are computed from the outline.
    pub published: bool,
    /// The area.
    pub area: f64,
    /// The second moment about the horizontal axis.
    pub ix: f64,
    /// The second moment about the vertical axis.
    pub iy: f64,
    /// The torsion constant.
    pub j: f64,
    /// The mass per metre.
    pub mass: f64,
}

/// The shape with this canonical name. For a name as typed, see [`resolve`](super::resolve).
pub fn steel(name: &str) -> Option<SteelShape> {
    row(name).map(parse)
}

pub(super) fn row(name: &str) -> Option<&'static str> {
    find(TABLE, name).or_else(|| find(TABLE, alias(name)?)).or_else(|| find(TABLE, &format!("{name}CF")))
}

fn alias(name: &str) -> Option<&'static str> {
    find(ALIASES, name)?.split(',').nth(1)
}

pub(super) fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    ALIASES.lines().skip(1).filter_map(|line| line.split_once(','))
}

pub(super) fn all() -> impl Iterator<Item = SteelShape> {
    TABLE.lines().skip(1).map(parse)
}

/// The names that start with `prefix`, in order.
pub(super) fn names_from(prefix: &str) -> impl Iterator<Item = &'static str> {
    from(TABLE, prefix).lines().map(first_cell).take_while(move |name| name.starts_with(prefix))
}

fn first_cell(line: &str) -> &str {
    line.split([',', '\n']).next().unwrap_or_default()
}

fn find(table: &'static str, name: &str) -> Option<&'static str> {
    from(table, name).lines().next().filter(|line| first_cell(line) == name)
}

/// The rest of a sorted table from the first row not before `name`, by bisection, so that nothing is parsed at start.
fn from(table: &'static str, name: &str) -> &'static str {
    let next_row = |at: usize| table[at..].find('\n').map_or("", |end| &table[at + end + 1..]);
    let (mut low, mut high) = (0, table.len());
    while low < high {
        let middle = low.midpoint(high);
        match next_row(middle) {
            rest if !rest.is_empty() && first_cell(rest) < name => low = middle + 1,
            _ => high = middle,
        }
    }
    next_row(low)
}

fn parse(line: &'static str) -> SteelShape {
    let cells: Vec<&str> = line.split(',').collect();
    let table = match cells[2] {
        "aisc-us" => Table::AiscUs,
        "aisc-si" => Table::AiscMetric,
        "bs" => Table::British,
        _ => Table::European,
    };
    let form = match cells[3] {
        "i" => Form::I,
        "channel" => Form::Channel,
        "tee" => Form::Tee,
        "angle" => Form::Angle,
        "angles" => Form::DoubleAngle,
        "box" => Form::Box,
        _ => Form::Round,
    };
    // An empty cell is zero.
    let si = |column: usize, power| cells[column].parse().unwrap_or(0.0) * table.unit().factor().powi(power);
    let mut shape = SteelShape {
        name: cells[0],
        twin: Some(cells[1]).filter(|twin| !twin.is_empty()),
        table,
        form,
        depth: si(4, 1),
        width: si(5, 1),
        web: si(6, 1),
        flange: si(7, 1),
        root_radius: si(8, 1),
        toe_radius: si(9, 1),
        slope: si(10, 0),
        flange_at: si(11, 1),
        gap: si(12, 1),
        nominal_wall: Some(si(13, 1)).filter(|&wall| wall > 0.0),
        published: !cells[14].is_empty(),
        area: si(14, 2),
        ix: si(15, 4),
        iy: si(16, 4),
        j: si(17, 4),
        mass: si(18, 0) * if table == Table::AiscUs { POUND / GRAVITY / FOOT } else { 1.0 },
    };
    if !shape.published {
        shape.compute_tube();
    }
    shape
}

impl SteelShape {
    /// The density of steel, in kg/m³.
    pub const DENSITY: f64 = 7850.0;

    /// Whether it is an AISC shape, under either name.
    pub fn is_aisc(&self) -> bool {
        matches!(self.table, Table::AiscUs | Table::AiscMetric)
    }

    /// The system that its name is written in.
    pub fn system(&self) -> System {
        self.table.unit().system()
    }

    /// The areas that carry shear along the depth and along the width, from the plates parallel to each.
    pub fn shear_areas(&self) -> [f64; 2] {
        let (web, flange) = (self.depth * self.web, self.width * self.flange);
        match self.form {
            Form::I => [web, 5.0 / 3.0 * flange],
            Form::Channel => [web, 2.0 * flange],
            Form::Tee => [web, 5.0 / 6.0 * flange],
            Form::Angle => [web, flange],
            Form::DoubleAngle | Form::Box => [2.0 * web, 2.0 * flange],
            Form::Round => [self.area / 2.0; 2],
        }
    }

    /// What engineers call its family.
    pub fn family(&self) -> &'static str {
        let letters = self.name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
        match (self.form, letters) {
            (Form::I, "W" | "HD") => "wide-flange section",
            (Form::I, "S") => "American standard beam",
            (Form::I, "HP") => "bearing pile",
            (Form::I, "UB") => "universal beam",
            (Form::I, "UC") => "universal column",
            (Form::I, _) if letters.starts_with("HE") => "wide-flange H section",
            (Form::I, _) => "I beam",
            (Form::Channel, "PFC" | "UPE") => "parallel flange channel",
            (Form::Channel, _) => "channel",
            (Form::Tee, _) => "structural tee",
            (Form::Angle, _) => "angle",
            (Form::DoubleAngle, _) => "double angle",
            (Form::Box, _) if self.depth == self.width => "square hollow section",
            (Form::Box, _) => "rectangular hollow section",
            (Form::Round, "PIPE" | "PIPEDN") => "pipe",
            (Form::Round, _) => "circular hollow section",
        }
    }

    /// The family and main dimensions, such as "angle, legs 4 and 4 in, 0.375 in thick".
    pub fn summary(&self) -> String {
        let unit = self.table.unit().symbol();
        let [d, b, tw, tf] =
            [self.depth, self.width, self.web, self.flange].map(|si| significant(si / self.table.unit().factor(), 5));
        let sizes = match self.form {
            Form::I | Form::Channel | Form::Tee => {
                format!("{d} {unit} deep, {b} {unit} wide, web {tw} {unit}, flange {tf} {unit}")
            }
            Form::Angle | Form::DoubleAngle => format!("legs {d} and {b} {unit}, {tw} {unit} thick"),
            Form::Box => format!("{d} {unit} deep, {b} {unit} wide, wall {tw} {unit}"),
            Form::Round => format!("{d} {unit} in diameter, wall {tw} {unit}"),
        };
        format!("{}, {sizes}", self.family())
    }

    /// The name, family, main dimensions and properties, as a sentence.
    pub fn description(&self) -> String {
        let unit = if self.system() == System::Us { Unit::IN } else { Unit::CM };
        let [area, ix, iy] = [(self.area, 2), (self.ix, 4), (self.iy, 4)]
            .map(|(si, power)| format!("{} {}^{power}", significant(si / unit.factor().powi(power), 4), unit.symbol()));
        let twin = self.twin.map(|twin| format!(" ({twin})")).unwrap_or_default();
        format!("{}{twin}: steel {}; A {area}, Ix {ix}, Iy {iy}.", self.name, self.summary())
    }

    /// Fills in the properties of a tube that has only its size tabulated. J is Bredt's, plus the wall's own.
    pub(super) fn compute_tube(&mut self) {
        let found = self.outline().properties();
        (self.area, self.ix, self.iy, self.mass) = (found.area, found.ix, found.iy, found.area * Self::DENSITY);
        let (t, corner) = (self.web, self.root_radius.midpoint(self.toe_radius));
        let (b, d) = (self.width - t, self.depth - t);
        let (perimeter, enclosed) = (2.0 * (b + d - corner * (4.0 - PI)), b * d - corner * corner * (4.0 - PI));
        self.j = match self.form {
            Form::Round => found.ix + found.iy,
            _ => t.powi(3) * perimeter / 3.0 + 4.0 * enclosed * enclosed * t / perimeter,
        };
    }
}
