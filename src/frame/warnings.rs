//! What can be solved but should not be trusted: likely slips of unit, and models at the edge of the theory.

use super::Building;
use super::properties::Outline;
use super::solution::Outcome;
use crate::finding::{Check, Verdict};

/// A factor on stiffness above this is taken for a percentage; a flange adds less.
const STIFFEST: f64 = 4.0;
/// A design spectrum above this many g is taken to be in other units; no code's elastic spectrum reaches it.
const STRONGEST: f64 = 4.0;
/// EN 1998's ag above this is taken to be in m/s².
const STRONGEST_GROUND: f64 = 0.8;
/// The share of a story's height, or of the longest bay, past which a movement is no longer small.
const LARGE_MOVEMENT: f64 = 0.1;

fn warning(rule: &str, status: Verdict, message: Option<String>) -> Option<Check> {
    message.map(|message| Check { rule: rule.into(), status, message, source: None })
}

impl Building {
    /// The warnings that need no analysis.
    pub(super) fn warnings(&self) -> Vec<Check> {
        let coarse = (self.spec.slab.is_some() && self.mesh == 1).then(|| {
            "With one element per cell, peak girder moments come out at about half their converged value or less. \
             Set `slab.mesh` to 6."
                .to_owned()
        });
        let warnings = [
            warning("Slab mesh", Verdict::Fail, coarse),
            warning("Proportions", Verdict::Fail, self.squat_member().or_else(|| self.squat_slab())),
            warning("Stiffness factor", Verdict::Fail, self.large_factor()),
            warning("Spectrum units", Verdict::Fail, self.strong_spectrum()),
            warning("Floor joined at a corner", Verdict::Conditional, self.corner_joint()),
        ];
        warnings.into_iter().flatten().collect()
    }

    fn squat_member(&self) -> Option<String> {
        self.members.iter().find_map(|member| {
            let (section, length) = (&self.sections[member.section], member.length(&self.grid));
            let size = match section.outline {
                Outline::Rectangle(width, depth) => width.max(depth),
                Outline::Circle(diameter) => diameter,
                Outline::General => section.area.sqrt(),
            };
            (size > 2.0 * length).then(|| {
                format!(
                    "{} is {} long, and its section ({}) is over twice as large, so it is no beam. Check the units.",
                    member.name(),
                    self.grid.written(length),
                    section.label
                )
            })
        })
    }

    fn squat_slab(&self) -> Option<String> {
        let plate = self.plates.iter().find(|plate| plate.thickness > self.longest_bay() / 2.0)?;
        let thickness = self.grid.written(plate.thickness);
        Some(format!("A slab or wall is {thickness} thick, which is over half of the longest bay. Check the units."))
    }

    fn large_factor(&self) -> Option<String> {
        let (groups, walls) = (self.spec.groups.iter(), self.spec.walls.iter());
        let mut factors = groups.map(|group| group.stiffness).chain(walls.map(|wall| wall.stiffness)).flatten();
        let factor = factors.find(|factor| *factor > STIFFEST)?;
        Some(format!("A `stiffness` of {factor} multiplies the stiffness by {factor}. For 35 %, give 0.35."))
    }

    fn strong_spectrum(&self) -> Option<String> {
        let stated = self.spec.spectrum.as_ref()?;
        let values = stated.table.iter().flatten().map(|point| point[1]).chain(stated.sds).chain(stated.sd1);
        let ground = stated.ag.filter(|ag| *ag > STRONGEST_GROUND);
        let value = values.filter(|value| *value > STRONGEST).chain(ground).next()?;
        Some(format!("An acceleration of {value} is taken in g, which is very high. Divide one in m/s² by 9.81."))
    }

    fn corner_joint(&self) -> Option<String> {
        let joint = self.joints.iter().find(|joint| {
            let built = self.grid.around(joint.x, joint.y).map(|stories| stories >= joint.level.max(1));
            matches!(built, [true, false, false, true] | [false, true, true, false])
        })?;
        let effect = match (self.diaphragms.is_empty(), self.spec.slab.is_some()) {
            (false, _) => "They are assumed to be one rigid diaphragm, which a single joint can hardly make them",
            (true, true) => "Their slabs are assumed to share that node, so sway depends a little on the mesh",
            (true, false) => return None,
        };
        let level = joint.level.max(1);
        Some(format!("Two cells touch only at {} on level {level}. {effect}.", joint.plan_name()))
    }

    fn longest_bay(&self) -> f64 {
        let bays = self.grid.x.windows(2).chain(self.grid.y.windows(2));
        bays.map(|bay| bay[1] - bay[0]).fold(0.0, f64::max)
    }

    /// A failed check if the frame moves too far for a theory of small displacements.
    pub(super) fn large_movement(&self, outcomes: &[Outcome]) -> Option<Check> {
        let limit = LARGE_MOVEMENT * self.longest_bay();
        let too_far = |Outcome { name, response, .. }: &Outcome| {
            let mut sags = response.sags.iter().chain(response.stations.iter().map(|station| &station[6]));
            let what = match self.story_drifts(response).concat().iter().find(|drift| drift.ratio > LARGE_MOVEMENT) {
                Some(drift) => format!("story {} drifts by over a tenth of its height", drift.at.level),
                None if sags.any(|sag| sag.abs() > limit) => "it deflects by over a tenth of the longest bay".into(),
                None => return None,
            };
            Some(format!(
                "Under {name}, {what}, and the analysis holds only for small movements. Check the units of the \
                 sections and loads, or use stiffer members."
            ))
        };
        warning("Small displacements", Verdict::Fail, outcomes.iter().find_map(too_far))
    }
}
