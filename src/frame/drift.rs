//! Story drift and its limits.

use super::Building;
use super::combinations::TOTAL;
use super::defaults::{positive, word};
use super::grid::Spot;
use super::layout::Role;
use super::response::Response;
use super::solution::Outcome;
use crate::finding::{Check, Stop, Verdict};
use crate::spec::{Axis, Case, Frame};
use crate::units::significant;

/// A drift limit, with what it applies to.
#[derive(Clone, Debug)]
pub struct DriftRule {
    /// The limit on drift over story height.
    pub ratio: f64,
    /// The names of the cases and combinations that are checked.
    pub under: Vec<String>,
    /// Whether they include an earthquake.
    pub seismic: bool,
    /// The factor on elastic drift, where one is known.
    pub amplification: Option<f64>,
}

/// The largest drift of a story along one axis.
#[derive(Clone, Copy, Debug)]
pub struct StoryDrift {
    /// The top of the column where it occurs.
    pub at: Spot,
    /// The axis.
    pub axis: Axis,
    /// The column's top displacement less its bottom one.
    pub drift: f64,
    /// The size of the drift over the story's height.
    pub ratio: f64,
}

impl StoryDrift {
    /// The largest of some drifts.
    pub fn worst(drifts: impl IntoIterator<Item = Self>) -> Option<Self> {
        drifts.into_iter().max_by(|a, b| a.ratio.total_cmp(&b.ratio))
    }

    /// A ratio as engineers write it: "h/420".
    pub fn written(ratio: f64) -> String {
        if ratio < 1e-6 { "0".into() } else { format!("h/{}", significant(1.0 / ratio, 3)) }
    }
}

impl Building {
    /// Each story's largest drifts along X and Y, from the ground up.
    pub fn story_drifts(&self, response: &Response) -> Vec<[StoryDrift; 2]> {
        let mut stories: Vec<[StoryDrift; 2]> = Vec::new();
        for (column, drifts) in self.members.iter().filter(|member| member.role == Role::Column).zip(&response.drifts) {
            let (at, height) = (column.to, self.grid.height(column.to.level));
            let here = [Axis::X, Axis::Y].map(|axis| {
                let drift = drifts[axis as usize];
                StoryDrift { at, axis, drift, ratio: drift.abs() / height }
            });
            match stories.get_mut(at.level - 1) {
                Some(story) => *story = [0, 1].map(|i| if here[i].ratio > story[i].ratio { here[i] } else { story[i] }),
                None => stories.push(here),
            }
        }
        stories
    }

    pub(super) fn drift_checks(&self, outcomes: &[Outcome]) -> Vec<Check> {
        let check = |status, message| Check { rule: "Story drift".into(), status, message, source: None };
        if self.drift_rules.is_empty() && (0..self.actions().len()).any(|action| self.axis_of(action).is_some()) {
            return vec![check(Verdict::NotChecked, "No limit is stated; give one in `drift_limits`.".into())];
        }
        let cracked = self.sections.iter().any(|section| section.stiffness != 1.0)
            || self.plates.iter().any(|plate| plate.bending != 1.0);
        let apply = |rule: &DriftRule| {
            let checked = outcomes.iter().filter(|outcome| rule.under.contains(&outcome.name));
            let drifts = checked.filter_map(|outcome| {
                Some((outcome, StoryDrift::worst(self.story_drifts(&outcome.response).concat())?))
            });
            let (outcome, worst) = drifts.max_by(|a, b| a.1.ratio.total_cmp(&b.1.ratio))?;
            let ratio = worst.ratio * rule.amplification.unwrap_or(1.0);
            let (status, amplified) = match (rule.amplification, rule.seismic) {
                (Some(factor), _) => (Verdict::Pass, format!("amplified by {}", significant(factor, 3))),
                (None, true) => (
                    Verdict::Conditional,
                    "with an assumed seismic amplification of 1; state Cd/Ie or q as `amplification`".into(),
                ),
                (None, false) => (Verdict::Pass, "not amplified".into()),
            };
            let fails = ratio > rule.ratio;
            let message = format!(
                "{} along {:?} in story {} at {} under {}, against a limit of {}; {}, {} order, {amplified}.{}",
                StoryDrift::written(ratio),
                worst.axis,
                worst.at.level,
                worst.at.plan_name(),
                outcome.name,
                StoryDrift::written(rule.ratio),
                if cracked { "stiffness with the stated modifiers" } else { "gross stiffness" },
                if outcome.second_order { "second" } else { "first" },
                if fails { " Stiffen that story with larger members, braces or walls." } else { "" }
            );
            Some(check(if fails { Verdict::Fail } else { status }, message))
        };
        self.drift_rules.iter().filter_map(apply).collect()
    }

    pub(super) fn add_drift_rules(&mut self, spec: &Frame) -> Result<(), Stop> {
        let (actions, mut rules) = (self.actions(), Vec::new());
        let is_seismic = |action: usize| self.kind_of(action) == Some(Case::Seismic);
        for (index, limit) in spec.drift_limits.iter().enumerate() {
            let key = format!("drift_limits[{index}]");
            if positive(&format!("{key}.ratio"), limit.ratio, limit.ratio)? > 0.2 {
                return Err(Stop::Invalid(format!(
                    "`{key}.ratio` is {}. Give drift over height: 0.0025 for h/400.",
                    limit.ratio
                )));
            }
            let stated = limit
                .amplification
                .map(|factor| positive(&format!("{key}.amplification"), factor, factor))
                .transpose()?;
            let wanted = limit.under.as_deref();
            let cases = (0..actions.len()).filter(|&action| match wanted {
                None => self.axis_of(action).is_some(),
                Some(name) => actions[action] == name || self.kind_of(action).is_some_and(|kind| word(kind) == name),
            });
            let mut under: Vec<(&str, bool)> = cases.map(|action| (actions[action], is_seismic(action))).collect();
            for combination in &self.combinations {
                let set = combination.name.rsplit_once('-').map(|(set, _)| set);
                if wanted.is_some_and(|name| name == combination.name || Some(name) == set) {
                    under.push((&combination.name, combination.terms.iter().any(|&(action, _)| is_seismic(action))));
                }
            }
            if under.is_empty() {
                return Err(Stop::Invalid(match wanted {
                    None => format!("`{key}` has no lateral load to check. Add one, or name a case in `under`."),
                    Some(TOTAL) => {
                        format!("`{key}.under` is \"total\", which no check uses. Name a case or a combination.")
                    }
                    Some(name) => format!(
                        "`{key}.under` is {name:?}, which is no case or combination. The cases are: {}.",
                        actions.join(", ")
                    ),
                }));
            }
            let any_seismic = under.iter().any(|(_, seismic)| *seismic);
            for seismic in [false, true] {
                let under: Vec<String> =
                    under.iter().filter(|case| case.1 == seismic).map(|case| case.0.to_owned()).collect();
                // A stated factor is meant for the earthquake, where there is one.
                let amplification = match seismic {
                    true => stated.or(self.spectrum.as_ref().and_then(|spectrum| spectrum.amplification)),
                    false => stated.filter(|_| !any_seismic),
                };
                if !under.is_empty() {
                    rules.push(DriftRule { ratio: limit.ratio, under, seismic, amplification });
                }
            }
        }
        self.drift_rules = rules;
        Ok(())
    }
}
