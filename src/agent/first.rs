//! The first planner: it makes the calls that the assembler's draft needs, then checks the spec.

use super::run::{Planner, Step};
use crate::finding::Stop;
use crate::reader::{Choice, Draft, Question};
use crate::tools::{Call, Observation};

/// Carries out a draft, or asks the reader's question.
pub struct Assembler {
    /// The draft with the results so far put in, or the question that was asked.
    pub state: Result<Draft, Box<Question>>,
}

impl Planner for Assembler {
    fn next(&mut self, steps: &[Step]) -> Result<Call, Stop> {
        if let (Ok(draft), Some((_, observation))) = (&mut self.state, steps.last()) {
            let asked = match (draft.pending.get(steps.len() - 1), observation) {
                (Some(pending), Observation::Value(value)) => {
                    draft.spec.pointer_mut(&pending.path).into_iter().for_each(|slot| *slot = value.as_str().into());
                    None
                }
                (Some(pending), Observation::Unknown(nearest)) => Some(
                    Question::new(format!("{} is not in a catalog. Which section do you mean?", pending.quote))
                        .about(pending.atoms.clone())
                        .wanting(pending.role)
                        .offering(nearest.iter().map(Choice::saying).collect()),
                ),
                (_, Observation::Refused(Stop::Invalid(why) | Stop::Question(why))) => Some(Question::new(why)),
                _ => return Ok(Call::Finish),
            };
            if let Some(question) = asked {
                self.state = Err(question.into());
            }
        }
        Ok(match &self.state {
            Ok(draft) => {
                draft.pending.get(steps.len()).map_or_else(|| Call::Check(draft.spec.clone()), |next| next.call.clone())
            }
            Err(question) => Call::Ask(question.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::super::run::{Bench, run};
    use super::*;
    use crate::reader::role::Intent;
    use crate::reader::{assemble, markup};
    use crate::spec::{Spec, SpecFile};

    /// Knows one section, and gives every check the same outcome.
    struct Stocked(Option<Stop>);

    impl Bench for Stocked {
        fn lookup(&self, typed: &str) -> Result<Observation, Stop> {
            Ok(if typed == "W8X10" {
                Observation::Value(typed.into())
            } else {
                Observation::Unknown(vec!["W8X10".into()])
            })
        }

        fn check(&self, spec: Spec) -> Result<(SpecFile, Vec<String>), Stop> {
            self.0.clone().map_or(Ok((spec.into(), Vec::new())), Err)
        }
    }

    fn calls(marked: &str, refusal: Option<Stop>) -> (Vec<String>, &'static str) {
        let (request, roles) = markup::parse(marked).unwrap();
        let mut planner = Assembler { state: assemble(&request, &roles, Intent::Steel, None) };
        let mut names = Vec::new();
        let mut trace = |line: &str| {
            names.extend(line.strip_prefix("call ").and_then(|call| call.split('(').next()).map(String::from))
        };
        let status = run(&mut planner, &Stocked(refusal), &mut trace).map_or_else(|stop| stop.status(), |_| "done");
        (names, status)
    }

    #[test]
    fn a_failed_lookup_or_check_changes_the_next_call() {
        let names = |names: &[&str]| names.iter().map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(calls("«w8x10|section»", None), (names(&["lookup", "check", "finish"]), "done"));
        assert_eq!(calls("«w8x11|section»", None), (names(&["lookup", "ask"]), "question"));
        assert_eq!(
            calls("«w8x10|section»", Some(Stop::Invalid("no".into()))),
            (names(&["lookup", "check", "ask"]), "question")
        );
        assert_eq!(calls("«w8x10|section»", Some(Stop::Impossible("no".into()))).1, "impossible");
    }
}
