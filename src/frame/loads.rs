//! Turning the listed loads into load cases on joints, members and slabs.

use std::collections::BTreeMap;

use super::Building;
use super::defaults::{Defaults, word};
use super::grid::{Spot, across, counted};
use super::layout::{Cell, Role};
use super::select::{Extent, Selection};
use crate::finding::Stop;
use crate::spec::{Axis, Case, Direction, Face, Frame, Load, On, Per};
use crate::units::Force;

/// The name of the case that holds self-weight alone.
pub const SELF_WEIGHT: &str = "self_weight";

/// A downward load on part of a member, varying linearly.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Ramp {
    /// Where it starts and ends, as shares of the member's length.
    pub along: [f64; 2],
    /// The force per length there, in N/m.
    pub value: [f64; 2],
}

impl Ramp {
    pub(super) fn uniform(value: f64) -> Self {
        Self { along: [0.0, 1.0], value: [value; 2] }
    }
}

/// The loads that are solved together, in SI. Indices are the building's.
#[derive(Clone, Debug, Default)]
pub struct LoadCase {
    /// Its name in the results.
    pub name: String,
    /// Its kind, if the request named one.
    pub case: Option<Case>,
    /// The face that it pushes on, if it is lateral.
    pub face: Option<Face>,
    /// Whether the spec lists it, which makes it part of `total`.
    pub listed: bool,
    /// Whether it includes the structure's own weight.
    pub self_weight: bool,
    /// Forces on joints.
    pub on_joints: BTreeMap<usize, [f64; 3]>,
    /// Downward loads on members, besides their weight.
    pub on_members: Vec<(usize, Ramp)>,
    /// Downward pressures on slabs, besides their weight.
    pub on_slabs: BTreeMap<usize, f64>,
}

impl LoadCase {
    fn push_joint(&mut self, joint: usize, face: Option<Face>, force: f64) {
        let (axis, sense) = face.map_or((2, -1.0), |face| (push(face).0 as usize, push(face).1));
        self.on_joints.entry(joint).or_default()[axis] += sense * force;
    }
}

/// The axis and sense of a push on `face`.
pub fn push(face: Face) -> (Axis, f64) {
    match face {
        Face::Left => (Axis::X, 1.0),
        Face::Right => (Axis::X, -1.0),
        Face::Front => (Axis::Y, 1.0),
        Face::Back => (Axis::Y, -1.0),
    }
}

/// A load's case, stated or implied by its type.
pub fn case_of(load: &Load) -> Option<Case> {
    classify(load).0
}

/// A load's case, and the face that it pushes on.
fn classify(load: &Load) -> (Option<Case>, Option<Face>) {
    match *load {
        Load::Area { case, .. } | Load::Line { case, .. } | Load::SelfWeight { case } => (case, None),
        Load::Cladding { case, .. } => (case.or(Some(Case::Dead)), None),
        Load::Lateral { case, face, .. } => (case, Some(face)),
        Load::Wind { case, face, .. } => (case.or(Some(Case::Wind)), Some(face)),
        Load::BaseShear { case, face, .. } => (case.or(Some(Case::Seismic)), Some(face)),
        Load::Point { case, direction, .. } => match direction {
            None | Some(Direction::Down) => (case, None),
            Some(Direction::East) => (case, Some(Face::Left)),
            Some(Direction::West) => (case, Some(Face::Right)),
            Some(Direction::North) => (case, Some(Face::Front)),
            Some(Direction::South) => (case, Some(Face::Back)),
        },
    }
}

/// A case is named for its kind, and for its face too where that kind acts in more than one direction.
fn case_name(load: &Load, loads: &[Load]) -> String {
    let (case, face) = classify(load);
    let kind = match (case, face) {
        (Some(case), _) => word(case),
        (None, None) if matches!(load, Load::SelfWeight { .. }) => SELF_WEIGHT.to_owned(),
        (None, None) => "gravity".to_owned(),
        (None, Some(_)) => "lateral".to_owned(),
    };
    let rival = |(other, side): (Option<Case>, Option<Face>)| {
        other == case && side != face && (case.is_some() || side.is_some())
    };
    match face {
        Some(face) if loads.iter().map(classify).any(rival) => format!("{kind}_{}", word(face)),
        _ => kind,
    }
}

impl Building {
    /// Adds every load but base shears, which need the mass and so the other loads first.
    pub(super) fn add_loads(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        let mut cases: Vec<LoadCase> = Vec::new();
        for (index, load) in spec.loads.iter().enumerate() {
            let (key, name, (case, face)) = (format!("loads[{index}]"), case_name(load, &spec.loads), classify(load));
            if self.grid.is_plane()
                && (matches!(load, Load::Area { .. } | Load::Wind { .. })
                    || face.is_some_and(|face| push(face).0 == Axis::Y))
            {
                return Err(Stop::Invalid(format!(
                    "`{key}` needs a third dimension, but one line in `grid_y` makes a plane frame. Give it line \
                     loads, point loads, or lateral forces on the left or right."
                )));
            }
            if matches!(load, Load::SelfWeight { .. })
                && (spec.self_weight == Some(false) || cases.iter().any(|case| case.self_weight))
            {
                return Err(Stop::Invalid(format!(
                    "`{key}` lists self-weight, which the spec also lists earlier or turns off. State it once."
                )));
            }
            let slot = cases.iter().position(|other| other.name == name).unwrap_or_else(|| {
                cases.push(LoadCase { name, case, face, listed: true, ..LoadCase::default() });
                cases.len() - 1
            });
            self.add_load(&key, load, &mut cases[slot], defaults)?;
        }
        if !cases.iter().any(|case| case.self_weight) && spec.self_weight != Some(false) {
            match self.weightless() {
                None => {
                    defaults.note("Self-weight is not listed, so it is solved as its own case and is not in `total`.");
                    cases.push(LoadCase { name: SELF_WEIGHT.into(), self_weight: true, ..LoadCase::default() });
                }
                Some(_) if spec.self_weight == Some(true) => self.need_weight("self-weight")?,
                Some(part) => defaults.note(format!("Self-weight is not solved, since the {part} have no density.")),
            }
        }
        self.cases = cases;
        Ok(())
    }

    fn add_load(&self, key: &str, load: &Load, case: &mut LoadCase, defaults: &mut Defaults) -> Result<(), Stop> {
        let select = |region| Selection::new(&self.grid, key, region);
        let girders = || {
            let girders = self.members.iter().enumerate().filter(|(_, member)| member.role == Role::Girder);
            girders.map(|(index, girder)| (index, girder.extent()))
        };
        match load {
            Load::Area { value, on, region, span, .. } => {
                // These defaults are the contract's own, and are not kept by index: a change may reorder the loads.
                if on.is_none() && region.is_none() {
                    defaults.note(format!("The area load of {value} is on every floor and the roof."));
                }
                let is_roof = |cell: &Cell| cell.corner.level == self.grid.cell(cell.corner.x, cell.corner.y);
                let wanted = |cell: &Cell| on.is_none_or(|on| on == On::All || (on == On::Roof) == is_roof(cell));
                let cells = self.cells.iter().enumerate().filter(|(_, cell)| wanted(cell));
                let noun = ["floor", "roof", "floor below its roof"][on.unwrap_or(On::All) as usize];
                for index in select(region.as_ref())?.choose(noun, cells.map(|(n, cell)| (n, cell.extent())))? {
                    match (self.cells[index].plate, span) {
                        (Some(_), None) => *case.on_slabs.entry(index).or_default() += value.si(),
                        _ => self.spread(&self.cells[index], value.si(), *span, case),
                    }
                }
                if self.spec.slab.is_none() && span.is_none() {
                    defaults.note("With no slab, area loads spread two ways onto the girders, at 45 degrees.");
                }
            }
            Load::Line { value, region, .. } => {
                let chosen = select(region.as_ref())?.choose("girder", girders())?;
                case.on_members.extend(chosen.into_iter().map(|girder| (girder, Ramp::uniform(value.si()))));
            }
            Load::Cladding { value, pressure, region, .. } => {
                let perimeter = girders().filter(|(_, extent)| extent.on_perimeter(&self.grid));
                for girder in select(region.as_ref())?.choose("perimeter girder", perimeter)? {
                    let weight = match (value, pressure) {
                        (Some(value), None) => value.si(),
                        (None, Some(pressure)) => pressure.si() * self.grid.height(self.members[girder].to.level),
                        _ => {
                            return Err(Stop::Invalid(format!(
                                "`{key}` needs `value` or `pressure`. Give one of them."
                            )));
                        }
                    };
                    case.on_members.push((girder, Ramp::uniform(weight)));
                }
            }
            Load::Point { value, region, .. } => {
                let joints =
                    self.joints.iter().map(|&joint| Extent(joint, joint)).enumerate().skip(self.supports.len());
                for joint in select(Some(region))?.choose("joint", joints)? {
                    case.push_joint(joint, case.face, value.si());
                }
            }
            Load::Lateral { value, values, face, per, region, .. } => {
                if per.is_none() {
                    defaults
                        .note(format!("The lateral force on the {} face acts at each joint of that face.", word(face)));
                }
                let forces = self.story_forces(key, *value, values)?;
                let joints = self.outermost(*face, self.joints[self.supports.len()..].iter().copied());
                let joints = select(region.as_ref())?
                    .choose("joint on that face", joints.map(|spot| (spot, Extent(spot, spot))))?;
                let widths = self.tributary_widths(across(push(*face).0));
                for floor in joints.chunk_by(|a, b| a.level == b.level) {
                    let width = |spot: &Spot| widths[spot.level][spot.line(across(push(*face).0))];
                    let whole: f64 = floor.iter().map(width).sum();
                    for spot in floor {
                        let share = if *per == Some(Per::Story) && floor.len() > 1 { width(spot) / whole } else { 1.0 };
                        case.push_joint(self.joint(*spot), Some(*face), share * forces[spot.level - 1]);
                    }
                }
            }
            Load::Wind { value, face, region, .. } => {
                let (axis, sense) = push(*face);
                let cells = self.outermost(*face, self.cells.iter().map(|cell| cell.corner));
                let panels = cells.map(|cell| if sense > 0.0 { cell } else { cell.next(axis) });
                let panels = panels.map(|top| (top, Extent(top, top.next(across(axis)))));
                for top in select(region.as_ref())?.choose("bay on that face", panels)? {
                    let force = value.si() * self.grid.span(top, across(axis)) * self.grid.height(top.level);
                    let end = top.next(across(axis));
                    for corner in [top, end, top.below(), end.below()] {
                        case.push_joint(self.joint(corner), Some(*face), force / 4.0);
                    }
                }
            }
            Load::SelfWeight { .. } => {
                self.need_weight("self-weight")?;
                case.self_weight = true;
            }
            Load::BaseShear { .. } => {}
        }
        Ok(())
    }

    /// Spreads each base shear by weight times height to a power (ASCE 7-16 12.8.3, EN 1998-1 4.3.3.2.3).
    pub(super) fn add_base_shears(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        for (index, load) in spec.loads.iter().enumerate() {
            let Load::BaseShear { value, face, exponent, .. } = *load else { continue };
            if exponent.is_none() {
                defaults
                    .note("The base shear is spread in proportion to weight times height, with no accidental torsion.");
            }
            let power = exponent.unwrap_or(1.0);
            if !(0.0..=3.0).contains(&power) {
                return Err(Stop::Invalid(format!(
                    "`loads[{index}].exponent` is {power}. Give one from 0 to 3; codes use 1 to 2."
                )));
            }
            let weights = self.seismic_weights().into_iter().zip(&self.joints).enumerate().skip(self.supports.len());
            let shares: Vec<_> =
                weights.map(|(n, (weight, spot))| (n, weight * self.grid.z[spot.level].powf(power))).collect();
            let whole: f64 = shares.iter().map(|(_, share)| share).sum();
            let name = case_name(load, &spec.loads);
            for case in self.cases.iter_mut().filter(|case| case.name == name) {
                shares
                    .iter()
                    .for_each(|&(joint, share)| case.push_joint(joint, Some(face), value.si() * share / whole));
            }
        }
        Ok(())
    }

    /// Carries a cell's pressure to its girders: one way along `span`, or two ways along 45 degree lines.
    fn spread(&self, cell: &Cell, pressure: f64, span: Option<Axis>, case: &mut LoadCase) {
        for axis in [Axis::X, Axis::Y] {
            let (length, reach) = (self.grid.span(cell.corner, axis), self.grid.span(cell.corner, across(axis)));
            let (peak, rise) = (pressure * length.min(reach) / 2.0, length.min(reach) / 2.0 / length);
            let ramps = match span {
                Some(span) if span == axis => continue,
                Some(_) => vec![Ramp::uniform(pressure * reach / 2.0)],
                None => vec![
                    Ramp { along: [0.0, rise], value: [0.0, peak] },
                    Ramp { along: [rise, 1.0 - rise], value: [peak; 2] },
                    Ramp { along: [1.0 - rise, 1.0], value: [peak, 0.0] },
                ],
            };
            for start in [cell.corner, cell.corner.next(across(axis))] {
                let girder = self.girder(start, axis);
                let real = ramps.iter().filter(|ramp| ramp.along[1] - ramp.along[0] > 1e-12);
                case.on_members.extend(real.map(|&ramp| (girder, ramp)));
            }
        }
    }

    fn story_forces(&self, key: &str, value: Option<Force>, values: &[Force]) -> Result<Vec<f64>, Stop> {
        let stories = self.grid.top();
        match (value, values.len()) {
            (Some(value), 0) => Ok(vec![value.si(); stories]),
            (None, count) if count == stories => Ok(values.iter().map(|value| value.si()).collect()),
            (None, count @ 1..) => Err(Stop::Invalid(format!(
                "`{key}.values` lists {}, but the building has {}. Give one for each story, from the ground up.",
                counted(count, "force"),
                counted(stories, "story")
            ))),
            _ => Err(Stop::Invalid(format!("`{key}` needs `value` or `values`. Give one of them."))),
        }
    }

    /// Of `spots`, which are sorted, the one nearest to `face` on each line and level, by level.
    fn outermost<I: Iterator<Item = Spot>>(&self, face: Face, spots: I) -> impl Iterator<Item = Spot> + use<I> {
        let (axis, sense) = push(face);
        let mut nearest = BTreeMap::new();
        for spot in spots {
            let slot = nearest.entry((spot.level, spot.line(across(axis)))).or_insert(spot);
            if sense < 0.0 {
                *slot = spot;
            }
        }
        nearest.into_values()
    }

    /// For each level and each gridline along `axis`, half the width of the built strips on both sides of it.
    fn tributary_widths(&self, axis: Axis) -> Vec<Vec<f64>> {
        let lines = self.grid.lines(axis);
        let mut tallest = vec![0; lines.len()];
        for cell in &self.cells {
            tallest[cell.corner.line(axis)] = cell.corner.level;
        }
        let mut widths = vec![vec![0.0; lines.len()]; self.grid.top() + 1];
        for (strip, &top) in tallest.iter().enumerate() {
            for level in &mut widths[1..=top] {
                level[strip..=strip + 1].iter_mut().for_each(|width| *width += (lines[strip + 1] - lines[strip]) / 2.0);
            }
        }
        widths
    }
}
