//! Weights: of the structure, of a load case, and of the mass source.

use std::collections::BTreeMap;

use super::Building;
use super::defaults::{Defaults, word};
use super::grid::Spot;
use super::layout::Member;
use super::loads::LoadCase;
use super::properties::Material;
use crate::finding::Stop;
use crate::spec::{Case, Frame};
use crate::units::GRAVITY;

/// What has mass.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mass {
    /// Whether the structure's own weight counts.
    pub self_weight: bool,
    /// The share of each load case's other downward loads, by the case's index.
    pub shares: Vec<(usize, f64)>,
    /// Whether mass moves vertically as well as in plan.
    pub vertical: bool,
}

/// The material of one group in one story, measured between centrelines.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct TakeOff {
    /// The story.
    pub story: usize,
    /// The group's name.
    pub group: String,
    /// The volume of concrete, in m³.
    pub concrete_volume: f64,
    /// The mass of steel, in kg.
    pub steel_mass: f64,
}

impl Material {
    /// The weight of a cubic metre, in N; zero where the density is not known.
    pub fn unit_weight(&self) -> f64 {
        self.density.unwrap_or(0.0) * GRAVITY
    }
}

impl Building {
    /// The name of a group whose weight is not known.
    pub(super) fn weightless(&self) -> Option<&str> {
        let member = self.members.iter().find(|member| self.sections[member.section].material.density.is_none())?;
        Some(&self.groups[member.group])
    }

    pub(super) fn need_weight(&self, purpose: &str) -> Result<(), Stop> {
        self.weightless().map_or(Ok(()), |part| {
            Err(Stop::Question(format!(
                "What is the density of the {part}? They are given by A and I, and it is needed for {purpose}. Give \
                 `density`, or leave self-weight out with \"self_weight\": false."
            )))
        })
    }

    /// A member's weight per length.
    pub fn weight_per_length(&self, member: &Member) -> f64 {
        let section = &self.sections[member.section];
        section.area * section.material.unit_weight()
    }

    /// A plate's weight per area.
    pub fn weight_per_area(&self, plate: usize) -> f64 {
        self.plates[plate].thickness * self.plates[plate].material.unit_weight()
    }

    /// Each slab and wall panel as its corners, area, plate and group.
    fn panels(&self) -> impl Iterator<Item = ([Spot; 4], f64, usize, usize)> {
        let grid = &self.grid;
        let slabs =
            self.cells.iter().filter_map(|cell| Some((cell.corners(), cell.area(grid), cell.plate?, cell.group)));
        let area = |top: Spot, axis| grid.span(top, axis) * grid.height(top.level);
        slabs.chain(
            self.walls.iter().map(move |wall| (wall.corners(), area(wall.top, wall.axis), wall.plate, wall.group)),
        )
    }

    /// The forces of a case gathered at the joints. It uses no mesh, so it checks the analysis independently.
    pub fn lumped(&self, case: &LoadCase) -> Vec<[f64; 3]> {
        let mut forces = vec![[0.0; 3]; self.joints.len()];
        case.on_joints.iter().for_each(|(&joint, &force)| forces[joint] = force);
        let mut share = |spots: &[Spot], weight: f64| {
            spots.iter().for_each(|&spot| forces[self.joint(spot)][2] -= weight / spots.len() as f64);
        };
        for (member, ramp) in &case.on_members {
            let member = &self.members[*member];
            let length = member.length(&self.grid) * (ramp.along[1] - ramp.along[0]);
            share(&[member.from, member.to], length * (ramp.value[0] + ramp.value[1]) / 2.0);
        }
        for (&cell, pressure) in &case.on_slabs {
            share(&self.cells[cell].corners(), pressure * self.cells[cell].area(&self.grid));
        }
        if case.self_weight {
            for member in &self.members {
                share(&[member.from, member.to], self.weight_per_length(member) * member.length(&self.grid));
            }
            self.panels().for_each(|(corners, area, plate, _)| share(&corners, area * self.weight_per_area(plate)));
        }
        forces
    }

    /// The mass source as downward loads.
    pub fn mass_loads(&self) -> LoadCase {
        let mut loads =
            LoadCase { name: "mass source".into(), self_weight: self.mass.self_weight, ..LoadCase::default() };
        for &(case, share) in &self.mass.shares {
            let case = &self.cases[case];
            case.on_joints
                .iter()
                .for_each(|(&joint, force)| loads.on_joints.entry(joint).or_default()[2] += share * force[2]);
            case.on_slabs
                .iter()
                .for_each(|(&cell, pressure)| *loads.on_slabs.entry(cell).or_default() += share * pressure);
            loads.on_members.extend(case.on_members.iter().map(|&(member, mut ramp)| {
                ramp.value = ramp.value.map(|value| share * value);
                (member, ramp)
            }));
        }
        loads
    }

    /// The weight of the mass source at each joint.
    pub(super) fn seismic_weights(&self) -> Vec<f64> {
        self.lumped(&self.mass_loads()).iter().map(|force| -force[2]).collect()
    }

    pub(super) fn add_mass(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        let source = spec.mass.clone().unwrap_or_default();
        let unnamed = self.cases.iter().any(|case| case.name == "gravity");
        if unnamed && source.loads.is_none() {
            return Err(Stop::Question(
                "Is the gravity load dead or live? The mass depends on it. Give each load a `case`, or say what \
                 share counts, as in \"mass\": {\"loads\": {\"gravity\": 1}}."
                    .into(),
            ));
        }
        let shares = source.loads.unwrap_or_else(|| {
            defaults.note("The mass is the self-weight and the dead load; live and snow loads have none.");
            let dead = self.cases.iter().any(|case| case.name == word(Case::Dead));
            dead.then(|| (word(Case::Dead), 1.0)).into_iter().collect()
        });
        let sentence =
            |vertical: &bool| format!("Mass moves in plan{}.", if *vertical { " and vertically" } else { " only" });
        self.mass.vertical = defaults.or(source.vertical, "mass.vertical", false, sentence)?;
        for (name, share) in shares {
            let gravity = |case: &&LoadCase| case.face.is_none() && case.name != super::SELF_WEIGHT;
            let Some(case) = self.cases.iter().position(|case| gravity(&case) && case.name == name) else {
                let known: Vec<&str> = self.cases.iter().filter(gravity).map(|case| case.name.as_str()).collect();
                return Err(Stop::Invalid(format!(
                    "`mass.loads` names {name:?}, which is not a case of downward loads. This frame has {known:?}; \
                     self-weight counts without being named."
                )));
            };
            if !(0.0..=10.0).contains(&share) {
                return Err(Stop::Invalid(format!("`mass.loads.{name}` is {share}. Give a share such as 0.25 or 1.")));
            }
            self.mass.shares.push((case, share));
        }
        self.mass.self_weight = spec.self_weight != Some(false);
        if self.mass.self_weight {
            self.need_weight("the mass")?;
        }
        let weights = self.seismic_weights();
        if let Some(joint) = weights.iter().position(|weight| *weight < 0.0) {
            return Err(Stop::Invalid(format!(
                "The mass at {} is negative, since an upward load is in `mass.loads`. Put that load in another case.",
                self.joints[joint]
            )));
        }
        if weights[self.supports.len()..].iter().all(|weight| *weight == 0.0) {
            return Err(Stop::Invalid(
                "The frame has no mass, which modes, a spectrum and a base shear need. Let self-weight count, or add \
                 a dead load, or name a case in `mass.loads`."
                    .into(),
            ));
        }
        Ok(())
    }

    /// Concrete volume and steel mass by story and group. Steel of unknown density is taken at 7850 kg/m³.
    pub fn take_off(&self) -> Vec<TakeOff> {
        let members = self.members.iter().map(|member| {
            let section = &self.sections[member.section];
            (member.to.level, member.group, section.material, section.area * member.length(&self.grid))
        });
        let panels = self.panels().map(|(corners, area, plate, group)| {
            (corners[3].level, group, self.plates[plate].material, area * self.plates[plate].thickness)
        });
        let mut sums: BTreeMap<(usize, usize), [f64; 2]> = BTreeMap::new();
        for (story, group, material, volume) in members.chain(panels) {
            let amount = if material.steel { volume * material.density.unwrap_or(7850.0) } else { volume };
            sums.entry((story, group)).or_default()[usize::from(material.steel)] += amount;
        }
        let row = |((story, group), [concrete_volume, steel_mass]): ((usize, usize), [f64; 2])| TakeOff {
            story,
            group: self.groups[group].clone(),
            concrete_volume,
            steel_mass,
        };
        sums.into_iter().map(row).collect()
    }
}
