//! The phrases to work out. The quick model marks where one is, but seldom all of its words and only those.

use std::ops::RangeInclusive;

use super::values::{is_span, share};
use super::words::{Clause, LESS, MORE, PRONOUNS, PROPERTIES, STEPPING};
use crate::catalog;
use crate::reader::role::{Intent, Op, Part, Role, What};
use crate::reader::{Read, Request, Settled};

/// Each phrase, and the roles that follow from it, by atom. What the user has `settled` is left alone.
pub fn find(
    request: &Request,
    read: &Read,
    settled: &Settled,
    kind: Intent,
) -> (Vec<RangeInclusive<usize>>, Vec<(usize, Role)>) {
    let roles = &read.roles[..];
    let open = |at: usize| settled.roles.iter().all(|(atom, _)| *atom != at) || roles[at].what == What::Derived;
    let asked = |at: usize| read.draft.as_ref().is_err_and(|question| question.about.contains(&at));
    let (mut phrases, mut marks) = (Vec::<RangeInclusive<usize>>::new(), Vec::new());
    for seed in (0..roles.len()).filter(|at| open(*at)) {
        let after = phrases.last().map_or(0, |last| last.end() + 1);
        let marked =
            roles[seed].what == What::Derived || asked(seed) && roles[seed].op == Op::None && compares(request, seed);
        if seed < after || !marked && !request.is(seed, "every each per") {
            continue;
        }
        let clause = Clause::around(request, roles, &(seed..=seed));
        // No role says "every two floors", so a rule for the plan is a phrase whatever its words were taken for.
        let rule = kind == Intent::Frame && clause.shapes_plan();
        if !marked && !rule {
            continue;
        }
        let atoms = || clause.atoms.clone().filter(|at| *at >= after);
        let telling = |at: &usize| match roles[*at].what {
            What::Derived | What::Unclear | What::Beyond => true,
            _ if compares(request, *at) || rule && request.is(*at, STEPPING) => true,
            _ if kind != Intent::Frame && *at > seed && catalog::resolve(request.source(at - 1..=*at)).is_some() => {
                true
            }
            _ if rule => request.is(*at, "every each per set sets setting dropping drops") || request.is(at + 1, "bay"),
            What::None => {
                request.atoms[*at].number().is_some_and(|number| number.unit.is_none() && number.value < 100.0)
            }
            What::Section => kind != Intent::Frame && *at > seed,
            _ => false,
        };
        let first = atoms().find(telling).map_or(seed, |first| first.min(seed));
        let last =
            atoms().rfind(|at| rule || telling(at) || is_operand(request, *at)).map_or(seed, |last| last.max(seed));
        // A value of the phrase's own keeps its role, as in "twice its 300 width".
        let own = (first..=last).filter(|at| {
            open(*at)
                && (rule || telling(at) || request.atoms[*at].number().is_none() && roles[*at].what != What::Section)
        });
        marks.extend(own.map(|at| (at, Role::of(What::Derived, Part::None))));
        phrases.push(first..=last);
        if kind != Intent::Frame && clause.names(What::Span) {
            // A section has no place for its span, which is there only to be referred to.
            let spans = (0..roles.len()).filter(|at| !clause.atoms.contains(at) && is_span(request, *at));
            marks.extend(
                spans
                    .filter(|at| matches!(roles[*at].what, What::None | What::Span | What::Length))
                    .map(|at| (at, Role::default())),
            );
        }
    }
    (phrases, marks)
}

fn is_operand(request: &Request, at: usize) -> bool {
    request.is(at, PRONOUNS) || PROPERTIES.iter().any(|(_, words)| request.is(at, words))
}

/// Whether the atom at `at` is a number that relates two values, as in "half the depth" and "100 deeper than".
fn compares(request: &Request, at: usize) -> bool {
    let Some(number) = request.atoms[at].number() else { return false };
    let next = at + 1 + usize::from(request.is(at + 1, "% percent") || share(request, at + 1).is_some());
    let operand = next + usize::from(request.is(next, "times x × * of"));
    let factor = number.unit.is_none() && number.value <= 10.0 || next > at + 1;
    let scales = factor && (operand > next || request.is(at, "twice half"));
    scales && (request.is(operand, "the its as") || is_operand(request, operand))
        || (request.is(next, MORE) || request.is(next, LESS)) && request.is(next + 1, "than")
}
