//! The one tool loop. A planner chooses each call from what the earlier ones gave back.

use serde_json::Value;

use crate::finding::Stop;
use crate::spec::{Spec, SpecFile};
use crate::tools::{Call, Observation, calc};

/// The most calls in one run; a change to a load on each of many stories takes one `calc` for each.
pub const MOST_STEPS: usize = 256;

/// A call that was made, and what it gave back.
pub type Step = (Call, Observation);

/// Chooses calls.
pub trait Planner {
    /// The next call, given all those made so far.
    fn next(&mut self, steps: &[Step]) -> Result<Call, Stop>;
}

/// What `lookup` and `check` work on.
pub trait Bench {
    /// The catalog name for `typed`, or the nearest ones.
    fn lookup(&self, typed: &str) -> Result<Observation, Stop>;
    /// The spec as it would be built, with the rules that it breaks.
    fn check(&self, spec: Spec) -> Result<(SpecFile, Vec<String>), Stop>;
}

/// Runs `planner` until it finishes or asks. Only a spec that passed its last check comes out.
pub fn run(planner: &mut dyn Planner, bench: &dyn Bench, trace: &mut dyn FnMut(&str)) -> Result<SpecFile, Stop> {
    let mut steps: Vec<Step> = Vec::new();
    let mut checked = Err(Stop::Failed("The planner finished without checking a spec.".into()));
    while steps.len() < MOST_STEPS {
        let call = planner.next(&steps)?;
        trace(&format!("call {call}"));
        let observation = match &call {
            Call::Finish => return checked,
            Call::Ask(question) => return Err(Stop::Question(question.clone())),
            Call::Lookup(typed) => bench.lookup(typed)?,
            Call::Calc(expression) => calc::evaluate(expression).map_or_else(
                |why| Observation::Refused(Stop::Invalid(why)),
                |value| Observation::Value(value.to_string()),
            ),
            Call::Edit { outcome, .. } => {
                outcome.clone().map_or_else(|why| Observation::Refused(Stop::Invalid(why)), Observation::Value)
            }
            Call::Check(spec) => {
                let outcome = Spec::from_value(Value::clone(spec)).and_then(|spec| bench.check(spec));
                checked = outcome.clone().map(|(file, _)| file);
                outcome.map_or_else(Observation::Refused, |(_, failed)| Observation::Sound(failed))
            }
        };
        trace(&format!("  -> {observation}"));
        steps.push((call, observation));
    }
    Err(Stop::Question(format!("I did not reach a spec in {MOST_STEPS} steps. Please state each value outright.")))
}
