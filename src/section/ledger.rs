//! The running record of what is assumed, checked and worked out.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::show::listed;
use crate::finding::{Assumption, Check, Stop, Verdict};
use crate::rules::{Defaults, Rules, Setting};
use crate::spec::Assumed;
use crate::units::Length;

/// Lengths closer than this are equal: a bar that just touches its neighbour fits.
pub(super) const TOLERANCE: f64 = 1e-9;

pub(super) struct Ledger<'a> {
    earlier: Assumed,
    pub office: &'a Defaults,
    pub assumed: Assumed,
    pub assumptions: Vec<Assumption>,
    pub checks: Vec<Check>,
    pub trace: Vec<String>,
}

/// A rule's name, the topic of its knowledge entry, and its clause in ACI 318-19 and in EN 1992-1-1.
#[derive(Clone, Copy)]
pub(super) struct Rule(pub &'static str, pub &'static str, pub [&'static str; 2]);

/// How a rule came out, before what it rests on is counted.
pub(super) struct Outcome<'a> {
    /// Whether the value is within the limit.
    pub holds: bool,
    /// The value and the limit.
    pub found: String,
    /// What to do if it is not.
    pub fix: &'a str,
    /// The spec keys that it depends on, besides the code.
    pub keys: &'a [&'a str],
    /// Something beyond the spec that it holds only on.
    pub provided: Option<String>,
}

impl<'a> Outcome<'a> {
    pub fn new(holds: bool, found: String, fix: &'a str, keys: &'a [&'a str]) -> Self {
        Self { holds, found, fix, keys, provided: None }
    }
}

/// Whether `value` reaches `limit`, allowing for rounding.
pub(super) fn reaches(value: f64, limit: f64) -> bool {
    value >= limit - limit.abs() * 1e-9
}

impl<'a> Ledger<'a> {
    pub fn new(earlier: &Assumed, office: &'a Defaults) -> Self {
        Self {
            earlier: earlier.clone(),
            office,
            assumed: Assumed::new(),
            assumptions: Vec::new(),
            checks: Vec::new(),
            trace: Vec::new(),
        }
    }

    /// The stated value, else the default; see [`Self::default`]. A default is recorded, in the words of `say`.
    pub fn settle<T: Clone + PartialEq + Serialize + DeserializeOwned>(
        &mut self,
        key: &str,
        stated: Option<T>,
        office: Option<&Setting<T>>,
        ours: (T, &str),
        say: &dyn Fn(&T) -> String,
    ) -> Result<T, Stop> {
        if let Some(stated) = stated {
            return Ok(stated);
        }
        let Setting { value, source } = self.default(key, office, ours)?;
        self.record(key, &value, Assumption::cited(say(&value) + ".", source));
        Ok(value)
    }

    /// What an earlier build assumed, else the office's default, else ours.
    pub fn default<T: Clone + PartialEq + DeserializeOwned>(
        &self,
        key: &str,
        office: Option<&Setting<T>>,
        (value, source): (T, &str),
    ) -> Result<Setting<T>, Stop> {
        let today = office.cloned().unwrap_or_else(|| Setting { value, source: source.into() });
        let earlier = self.earlier.get(key).map(T::deserialize).transpose();
        match earlier.map_err(|error| Stop::Invalid(format!("In the spec, `assumed.{key}`: {error}.")))? {
            Some(value) if value != today.value => Ok(Setting { value, source: "the spec file".into() }),
            _ => Ok(today),
        }
    }

    /// Sets aside what an earlier build assumed for `key`.
    pub fn forget(&mut self, key: &str) {
        self.earlier.remove(key);
    }

    pub fn record(&mut self, key: &str, value: &impl Serialize, assumption: Assumption) {
        self.assumed.insert(key.into(), serde_json::to_value(value).unwrap_or_default());
        self.assumptions.push(assumption);
    }

    pub fn is_assumed(&self, key: &str) -> bool {
        self.assumed.contains_key(key)
    }

    /// " (assumed)" for a value that is, to follow it on the drawing.
    pub fn flag(&self, key: &str) -> &'static str {
        if self.is_assumed(key) { " (assumed)" } else { "" }
    }

    /// Records a check. One that rests on anything assumed is never a plain pass.
    pub fn judge(&mut self, rules: Rules, rule: Rule, outcome: Outcome) {
        let keys = outcome.keys.iter().chain(&["code"]).filter(|key| self.is_assumed(key));
        let assumed: Vec<&str> = keys.map(|key| spoken(key)).collect();
        let mut message = outcome.found + ".";
        let status = match &outcome.provided {
            _ if !outcome.holds => {
                message += &format!(" {}.", outcome.fix);
                Verdict::Fail
            }
            Some(provided) => {
                message += &format!(" Holds if {provided}.");
                Verdict::Conditional
            }
            None if assumed.is_empty() => Verdict::Pass,
            None => Verdict::Conditional,
        };
        if !assumed.is_empty() {
            message += &format!(" Assumed: {}.", listed(&assumed, "and"));
        }
        self.push(rules, rule, status, message);
    }

    /// Records a rule that lacks an input.
    pub fn skip(&mut self, rules: Rules, rule: Rule, why: &str) {
        self.push(rules, rule, Verdict::NotChecked, format!("{why}."));
    }

    fn push(&mut self, rules: Rules, Rule(name, topic, [aci, en]): Rule, status: Verdict, message: String) {
        let rule = format!("{name} ({} {})", rules.title(), rules.by_code(aci, en));
        self.checks.push(Check { rule, status, message, source: Some(rules.source(topic)) });
    }
}

fn spoken(key: &str) -> &str {
    match key {
        "fc" => "concrete strength",
        "fy" => "bar strength",
        "fyt" => "link strength",
        "aggregate" => "aggregate size",
        "layer_gap" => "layer gap",
        "stirrup.bar" | "tie.bar" => "link size",
        "stirrup.legs" => "legs",
        "tie.cross_ties" => "cross-ties",
        "strand_diameter" => "strand size",
        "strand_spacing" => "strand spacing",
        other => other,
    }
}

/// `length` in metres, if it is between `least` and `most`.
pub(super) fn within(what: &str, length: Length, least: f64, most: f64) -> Result<f64, Stop> {
    if (least..=most).contains(&length.si()) {
        return Ok(length.si());
    }
    let [least, most] = [least, most].map(|limit| crate::units::significant(limit / length.unit.factor(), 2));
    let unit = length.unit.symbol();
    Err(Stop::Invalid(format!(
        "The {what} is {length}; it must be from {least} to {most} {unit}. Check its number and unit."
    )))
}

/// An overall size in metres, if it is one that a member might have.
pub(super) fn overall(what: &str, length: Length) -> Result<f64, Stop> {
    within(what, length, 0.01, 20.0)
}
