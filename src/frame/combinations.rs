//! Load combinations: a code's set, and the user's own.
//!
//! A combination refers to an *action* by index: the load cases in order, then the spectrum's directions.

use super::Building;
use super::defaults::{Defaults, word};
use super::loads::{SELF_WEIGHT, push};
use super::spectrum::spectrum_case;
use crate::finding::Stop;
use crate::spec::{Axis, Case, Frame, LoadCode};
use crate::units::significant;

/// The name of the unfactored sum of the listed loads.
pub const TOTAL: &str = "total";
/// The most combinations that a frame may have.
const MAX_COMBINATIONS: usize = 500;

/// Factors on actions.
type Terms = Vec<(usize, f64)>;

/// A factored sum of actions.
#[derive(Clone, Debug, PartialEq)]
pub struct Combination {
    /// Its name in the results.
    pub name: String,
    /// Each action's index and factor.
    pub terms: Terms,
}

impl Building {
    /// The names of the load cases, then of the spectrum cases.
    pub fn actions(&self) -> Vec<&str> {
        let shaking = self.spectrum.iter().flat_map(|spectrum| &spectrum.directions).map(|&axis| spectrum_case(axis));
        let mut names: Vec<&str> = self.cases.iter().map(|case| case.name.as_str()).collect();
        shaking.for_each(|name| names.push(name));
        names
    }

    /// An action's kind. Self-weight is dead load, and a spectrum is seismic.
    pub fn kind_of(&self, action: usize) -> Option<Case> {
        match self.cases.get(action) {
            Some(case) if case.name == SELF_WEIGHT => Some(Case::Dead),
            Some(case) => case.case,
            None => Some(Case::Seismic),
        }
    }

    /// The horizontal axis that an action pushes along.
    pub fn axis_of(&self, action: usize) -> Option<Axis> {
        match self.cases.get(action) {
            Some(case) => case.face.map(|face| push(face).0),
            None => self.spectrum.as_ref().map(|spectrum| spectrum.directions[action - self.cases.len()]),
        }
    }

    /// The listed loads, unfactored.
    pub fn total(&self) -> Combination {
        let listed = self.cases.iter().enumerate().filter(|(_, case)| case.listed);
        Combination { name: TOTAL.into(), terms: listed.map(|(index, _)| (index, 1.0)).collect() }
    }

    /// Factors in words: "1.2 dead + 1.6 live".
    pub fn formula(&self, terms: &[(usize, f64)]) -> String {
        let names = self.actions();
        let terms = terms.iter().map(|&(action, factor)| format!("{} {}", significant(factor, 4), names[action]));
        terms.collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    }

    /// The ways in which a kind of load can act. Gravity kinds act all at once; wind and earthquake act one
    /// direction at a time. A spectrum has no sign, so it acts both ways, and with `reverse` so does a push
    /// whose opposite is not given.
    fn alternatives(&self, kind: Case, reverse: bool) -> Vec<Terms> {
        let actions: Vec<usize> =
            (0..self.actions().len()).filter(|&action| self.kind_of(action) == Some(kind)).collect();
        let is_lateral = |action: &usize| matches!(kind, Case::Wind | Case::Seismic) && self.axis_of(*action).is_some();
        let (lateral, steady): (Vec<usize>, Vec<usize>) = actions.into_iter().partition(is_lateral);
        let steady: Terms = steady.into_iter().map(|action| (action, 1.0)).collect();
        if lateral.is_empty() {
            return if steady.is_empty() { vec![] } else { vec![steady] };
        }
        let mut ways = Vec::new();
        for &action in &lateral {
            let opposes = |&other: &usize| {
                other != action && other < self.cases.len() && self.axis_of(other) == self.axis_of(action)
            };
            let both_ways = action >= self.cases.len() || (reverse && !lateral.iter().any(opposes));
            for &sense in &[1.0, -1.0][..1 + usize::from(both_ways)] {
                ways.push([&steady[..], &[(action, sense)]].concat());
            }
        }
        ways
    }

    pub(super) fn add_combinations(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        if spec.combinations.is_empty() {
            return Ok(());
        }
        if let Some(unnamed) = (0..self.cases.len()).find(|&action| self.kind_of(action).is_none()) {
            return Err(Stop::Question(format!(
                "Is the {} load {}? A load needs a `case` before it is combined.",
                self.cases[unnamed].name.replace('_', " "),
                if self.cases[unnamed].face.is_some() { "wind or seismic" } else { "dead, live or snow" }
            )));
        }
        let mut all: Vec<Combination> = Vec::new();
        for (index, entry) in spec.combinations.iter().enumerate() {
            let key = format!("combinations[{index}]");
            let (name, sets) = match (entry.code, &entry.factors) {
                (Some(code), None) => {
                    if spec.self_weight != Some(false) {
                        self.need_weight("code combinations")?;
                    }
                    (word(code), self.code_set(code, defaults))
                }
                (None, Some(factors)) => {
                    let named = |name: &str| factors.contains_key(name);
                    let parts = factors
                        .iter()
                        .map(|(name, &factor)| Ok((factor, self.find_action(&key, name, named(SELF_WEIGHT))?)));
                    let parts = parts.collect::<Result<Vec<_>, Stop>>()?;
                    (
                        format!("combination {}", index + 1),
                        expand(&parts.iter().map(|(factor, ways)| (*factor, ways)).collect::<Vec<_>>()),
                    )
                }
                _ => return Err(Stop::Invalid(format!("`{key}` needs `code` or `factors`. Give one of them."))),
            };
            if sets.is_empty() {
                return Err(Stop::Invalid(format!(
                    "`{key}` has no load to combine. Give it a factor on a case that has loads."
                )));
            }
            let (name, numbered) = (entry.name.clone().unwrap_or(name), sets.len() > 1);
            for (number, terms) in sets.into_iter().enumerate() {
                let name = if numbered { format!("{name}-{}", number + 1) } else { name.clone() };
                let earlier = all.iter().map(|other| other.name.as_str());
                let taken = self
                    .actions()
                    .into_iter()
                    .chain([TOTAL])
                    .chain(earlier)
                    .any(|other| other.eq_ignore_ascii_case(&name));
                if name.trim().is_empty() || taken {
                    return Err(Stop::Invalid(format!(
                        "`{key}` is named {name:?}, which is blank or taken. Give it another `name`."
                    )));
                }
                all.push(Combination { name, terms });
            }
            if all.len() > MAX_COMBINATIONS {
                return Err(Stop::Invalid(format!(
                    "`combinations` makes over {MAX_COMBINATIONS} combinations. List fewer."
                )));
            }
        }
        self.trace.push(format!("combinations: {}", all.len()));
        self.combinations = all;
        Ok(())
    }

    /// The ways in which the kind or case called `name` acts.
    fn find_action(&self, key: &str, name: &str, self_weight_apart: bool) -> Result<Vec<Terms>, Stop> {
        let actions = self.actions();
        let kind = (0..actions.len()).filter_map(|action| self.kind_of(action)).find(|kind| word(kind) == name);
        match (kind, actions.iter().position(|action| *action == name)) {
            (Some(kind), _) => {
                let mut ways = self.alternatives(kind, false);
                ways.iter_mut()
                    .for_each(|way| way.retain(|&(action, _)| !self_weight_apart || actions[action] != SELF_WEIGHT));
                Ok(ways)
            }
            (None, Some(action)) if action >= self.cases.len() => Ok(vec![vec![(action, 1.0)], vec![(action, -1.0)]]),
            (None, Some(action)) => Ok(vec![vec![(action, 1.0)]]),
            (None, None) => Err(Stop::Invalid(format!(
                "`{key}` combines {name:?}, but no load has that case. The cases are: {}.",
                actions.join(", ")
            ))),
        }
    }

    fn code_set(&self, code: LoadCode, defaults: &mut Defaults) -> Vec<Terms> {
        let kinds = [Case::Dead, Case::Live, Case::Snow, Case::Wind, Case::Seismic];
        let [d, l, s, w, e] = &kinds.map(|kind| self.alternatives(kind, true));
        if !(w.is_empty() && e.is_empty()) {
            defaults.note("In code combinations, wind and earthquake also act reversed, unless the opposite face has its own load.");
        }
        let mut sets = Vec::new();
        // A combination is written only where the frame has its leading action.
        let mut add = |leading: &Vec<Terms>, parts: &[(f64, &Vec<Terms>)]| {
            for terms in expand(parts).into_iter().filter(|_| !leading.is_empty()) {
                if !sets.contains(&terms) {
                    sets.push(terms);
                }
            }
        };
        match code {
            LoadCode::Asce7 => {
                let vertical = 0.2 * self.spec.spectrum.as_ref().and_then(|spectrum| spectrum.sds).unwrap_or(0.0);
                defaults.note("Combinations follow ASCE 7-16 2.3.1 and 2.3.6, with wind at strength level and no live load reduction.");
                if !e.is_empty() {
                    let effect = if vertical > 0.0 {
                        "is 0.2 SDS times the dead load"
                    } else {
                        "is left out, since SDS is not given"
                    };
                    defaults.note(format!("The redundancy factor is 1, and the vertical seismic effect {effect}."));
                }
                add(d, &[(1.4, d)]);
                add(l, &[(1.2, d), (1.6, l), (0.5, s)]);
                add(s, &[(1.2, d), (1.6, s), (1.0, l)]);
                add(s, &[(1.2, d), (1.6, s), (0.5, w)]);
                add(w, &[(1.2, d), (1.0, w), (1.0, l), (0.5, s)]);
                add(w, &[(0.9, d), (1.0, w)]);
                add(e, &[(1.2 + vertical, d), (1.0, e), (1.0, l), (0.2, s)]);
                add(e, &[(0.9 - vertical, d), (1.0, e)]);
            }
            LoadCode::En1990 => {
                defaults.note(
                    "Combinations follow EN 1990 6.10 and 6.12b, with the recommended factors for homes and offices: \
                     psi0 is 0.7 for live load, 0.5 for snow and 0.6 for wind, and psi2 is 0.3 for live load.",
                );
                let calm = &Vec::new();
                add(d, &[(1.35, d)]);
                for wind in [calm, w] {
                    add(l, &[(1.35, d), (1.5, l), (0.75, s), (0.9, wind)]);
                    add(s, &[(1.35, d), (1.5, s), (1.05, l), (0.9, wind)]);
                }
                add(w, &[(1.35, d), (1.5, w), (1.05, l), (0.75, s)]);
                add(w, &[(1.0, d), (1.5, w)]);
                // EN 1998-1 4.3.3.5.1: each direction with 30 % of the other.
                let axis = |way: &Terms| way.last().and_then(|&(action, _)| self.axis_of(action));
                for way in e {
                    let other = e
                        .iter()
                        .filter(|other| axis(other) != axis(way))
                        .map(|other| other[other.len() - 1..].to_vec());
                    add(e, &[(1.0, d), (1.0, &vec![way.clone()]), (0.3, &other.collect()), (0.3, l)]);
                }
            }
        }
        sets
    }
}

/// Every choice of one way from each part, factored. A part with no ways is left out.
fn expand(parts: &[(f64, &Vec<Terms>)]) -> Vec<Terms> {
    let mut sets = vec![Terms::new()];
    for &(factor, ways) in parts.iter().filter(|(_, ways)| !ways.is_empty()) {
        let with = |set: &Terms, way: &Terms| {
            set.iter().copied().chain(way.iter().map(|&(action, sense)| (action, sense * factor))).collect()
        };
        sets = sets.iter().flat_map(|set| ways.iter().map(|way| with(set, way))).take(MAX_COMBINATIONS + 1).collect();
    }
    sets.retain(|set| !set.is_empty());
    sets
}
