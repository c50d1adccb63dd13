//! Limits on story drift.

use super::Building;
use super::combinations::TOTAL;
use super::defaults::{positive, word};
use crate::finding::Stop;
use crate::spec::{Case, Frame};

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

impl Building {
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
