//! Whether the request's own words and the quick model's roles bear out what the agent model did.
//!
//! The agent model is often plausibly wrong, so the test is narrow: every word of the clause must be accounted for, and
//! must name that target, that operand and that operation. Anything else is only offered, in a question.

use std::ops::Range;

use super::edit::{Deed, Edit};
use super::values::Named;
use super::words::{CASES, Clause, LESS, MORE, PARTS, PLACES, PRONOUNS, PROPERTIES, STEPPING, STORIES};
use crate::reader::role::{Case, Intent, Part, Place, Role, What};
use crate::tools::calc::{Calculated, evaluate};
use crate::units::significant;

const SIDES: [(&str, &str); 4] = [
    ("east", "east eastern eastward eastwards"),
    ("west", "west western westward westwards"),
    ("north", "north northern northward northwards"),
    ("south", "south southern southward southwards"),
];

const OVER: &str = "/ over divided";
const SAME: &str = "same equal equals as =";
const OPENING: &str = "please draw make i we need want me a an the it its they their is are be has have should which \
    whose rc concrete";
const FILLER: &str = "of than to at times x × * - : % percent overall set";
const SLOPING: &str = "lower dropping drops than neighbour neighbor last previous per row going towards toward";
const PLAN_FILLER: &str = "that building frame tower plan set sets setting back in off by on from at to side face end bay \
    bays every each -";

/// A clause, with the values that its words may name.
pub struct Witness<'a> {
    pub clause: Clause<'a>,
    pub values: &'a [Named],
    pub kind: Intent,
}

impl Witness<'_> {
    /// Whether `edit` is what the clause says.
    pub fn bears_out(&self, edit: &Edit) -> bool {
        match &edit.deed {
            Deed::Set(target) => self.gives(*target, &edit.value).is_some(),
            Deed::Plan { side, bays, stories } => self.shapes(side, *bays, *stories).is_some(),
        }
    }

    fn is(&self, at: usize, words: &str) -> bool {
        self.clause.request.is(at, words)
    }

    /// The phrase's own numbers, with where each ends.
    fn numbers(&self) -> impl Iterator<Item = (&Named, usize)> {
        let own = self.values.iter().filter(|named| named.role.what == What::Derived);
        own.filter_map(|named| Some((named, *named.atoms.as_ref()?.end())))
            .filter(|(_, at)| self.clause.atoms.contains(at))
    }

    /// Whether every atom is one of the `known` words, one of the phrase's numbers, or `allowed`.
    fn is_all(&self, known: &[&str], allowed: impl Fn(usize) -> bool) -> bool {
        self.clause.atoms.clone().all(|at| {
            allowed(at) || known.iter().any(|words| self.is(at, words)) || self.numbers().any(|(n, _)| n.covers(at))
        })
    }

    /// The one thing of `table` that `atoms` name, or the default. Nothing, if they name two.
    fn only<T: Copy + Default + PartialEq>(&self, table: &[(T, &str)], atoms: Range<usize>) -> Option<T> {
        let mut named = table.iter().filter(|(_, words)| atoms.clone().any(|at| self.is(at, words)));
        Some(named.next().map_or_else(T::default, |found| found.0)).filter(|_| named.next().is_none())
    }

    /// The part, case and place that `atoms` name. Outside a frame, the member's own name is no part.
    fn qualifiers(&self, atoms: Range<usize>) -> Option<(Part, Case, Place)> {
        let own = match self.kind {
            Intent::Frame => Part::None,
            Intent::Column => Part::Columns,
            _ => Part::Girders,
        };
        let parts: Vec<_> = PARTS.into_iter().filter(|(part, _)| *part != own).collect();
        Some((self.only(&parts, atoms.clone())?, self.only(&CASES, atoms.clone())?, self.only(&PLACES, atoms)?))
    }

    /// The value given last before `at`, if it is near and in the same sentence.
    fn given_before(&self, at: usize) -> Option<&Named> {
        let Clause { request, roles, atoms } = &self.clause;
        let near = atoms.start.saturating_sub(4).max(*request.sentence(at).start())..at;
        let last = near.rev().find(|at| !matches!(roles[*at].what, What::None | What::Derived))?;
        self.values.iter().find(|named| named.covers(last))
    }

    /// Passes if the words set `target` to `value`, by one operation on one value that they name.
    fn gives(&self, target: Role, value: &str) -> Option<()> {
        let (clause, Range { start, end }) = (&self.clause, self.clause.atoms.clone());
        // The operand is named last, and the target before the number or the comparison that leads to it.
        let pronoun = Some((&[][..], end - 1)).filter(|_| self.is(end - 1, PRONOUNS));
        let (property, named_at) = pronoun.or_else(|| clause.last(&PROPERTIES, start..end))?;
        let compared = (start..named_at).rfind(|at| self.is(*at, "than as")).unwrap_or(named_at);
        let number_at = self.numbers().next().map_or(named_at, |(_, at)| at.min(named_at));
        let (wanted, target_at) =
            clause.last(&PROPERTIES, start..number_at.min(compared)).or(clause.last(&PROPERTIES, start..compared))?;
        let pivot = (target_at + 1..named_at).find(|at| self.is(*at, "than as of")).unwrap_or(target_at + 1);
        let (mut part, case, place) = self.qualifiers(start..pivot)?;
        if part == Part::None && matches!(target.what, What::Width | What::Depth) {
            // "Beams 300 wide, depth span/12" is about the beams.
            part = self.given_before(start).map_or(part, |named| named.role.part);
        }
        (wanted[0] == target.what && (part, case, place) == (target.part, target.case, target.place)).then_some(())?;
        let operand = match property {
            [] if self.is(named_at, "that") => self.given_before(named_at)?,
            _ => self.operand(property, target, self.qualifiers(pivot..end)?)?,
        };
        // A bare number is read in feet or metres as a height, but in inches or mm as a size.
        (operand.value.contains(' ') || (operand.role.what == What::Height) == (target.what == What::Height))
            .then_some(())?;
        // Any third property, as in "a depth of half the span width", is more than one operation explains.
        let third = |(whats, words): &(&[What], &str)| *whats != wanted && *whats != property && clause.has(words);
        let floor_load = |(whats, _): &&(&[What], &str)| *whats == [What::Height] && target.what == What::AreaLoad;
        (!PROPERTIES.iter().filter(|row| !floor_load(row)).any(third)).then_some(())?;

        let mut known = vec![PRONOUNS, MORE, LESS, OVER, SAME, OPENING, FILLER];
        known.extend(PROPERTIES.map(|row| row.1).into_iter().chain(PARTS.map(|row| row.1)));
        known.extend(CASES.map(|row| row.1).into_iter().chain(PLACES.map(|row| row.1)));
        let divided_by = |at: usize| self.is(at, "by") && self.is(at.wrapping_sub(1), "divided");
        self.is_all(&known, |at| operand.covers(at) || divided_by(at)).then_some(())?;
        let number = |text: &str| match evaluate(text).ok()? {
            Calculated::Number(number) => Some((significant(number, 9), None)),
            Calculated::Quantity(quantity) => Some((significant(quantity.si(), 9), Some(quantity.unit.dimension()))),
            Calculated::Compound { .. } => None,
        };
        (number(&self.arithmetic(&operand.value, named_at)?)? == number(value)?).then_some(())
    }

    /// What the words do to `a`, which they name at `named_at`.
    fn arithmetic(&self, a: &str, named_at: usize) -> Option<String> {
        let signs = [(MORE, "+"), (LESS, "-"), (OVER, "/")].into_iter().filter(|(words, _)| self.clause.has(words));
        let signs: Vec<_> = signs.map(|(_, sign)| sign).collect();
        let numbers: Vec<_> = self.numbers().map(|(named, at)| (named.value.as_str(), at)).collect();
        let operates = |at: usize| self.is(at, "- * x × times %");
        Some(match (&numbers[..], &signs[..]) {
            ([], []) if self.clause.has(SAME) && !self.clause.atoms.clone().any(operates) => a.into(),
            ([(n, at)], ["/"]) if *at > named_at && !self.is(*at, "% percent") => format!("{a} / {n}"),
            // In "50 - the width" and "50 to the width" the number is no factor.
            ([(n, at)], []) if *at < named_at && !self.is(at + 1, "- to at : =") => format!("{a} * {n}"),
            ([(n, at)], [sign @ ("+" | "-")]) if self.is(*at, "% percent") => format!("{a} {sign} {a} * {n}"),
            // "Twice deeper" and "a third more" are read in two ways, and "900 minus the width" runs backwards.
            ([(n, at)], [sign @ ("+" | "-")]) if !self.clause.atoms.clone().any(operates) => {
                let amount = n.contains(' ') || n.parse::<f64>().is_ok_and(|bare| bare >= 10.0);
                let backwards = *sign == "-" && *at < named_at && !self.clause.has("than");
                Some(format!("{a} {sign} {n}")).filter(|_| amount && !backwards)?
            }
            _ => return None,
        })
    }

    /// The one value that has `property`, or with none the one that "the rest" stands for.
    fn operand(&self, property: &[What], target: Role, (part, case, place): (Part, Case, Place)) -> Option<&Named> {
        let typical =
            |role: Role| if matches!(role.place, Place::Rest | Place::Floors) { Place::None } else { role.place };
        let others = self.values.iter().filter(|named| named.role != target);
        let mut fitting = others.filter(|Named { role, .. }| match role.what {
            what if property.is_empty() => {
                (what, role.part, role.case, typical(*role)) == (target.what, target.part, target.case, Place::None)
            }
            // Any length in the background may be a span, so it must be the only one.
            What::Span | What::None => property == [What::Span] && (case, place) == Default::default(),
            what => {
                let own = match part {
                    Part::None => target.part,
                    Part::Web if self.kind == Intent::Beam => Part::None,
                    part => part,
                };
                property.contains(&what) && (role.part, role.case, typical(*role)) == (own, case, place)
            }
        });
        let first = fitting.next().filter(|named| named.role.what != What::None || named.name.starts_with("span"))?;
        fitting.all(|other| other.value == first.value).then_some(first)
    }

    /// Passes if the words step back `bays` on `side` every `stories`, or with no bays slope down towards it.
    fn shapes(&self, side: &str, bays: Option<u32>, stories: u32) -> Option<()> {
        let clause = &self.clause;
        let (_, names) = SIDES.iter().find(|(name, names)| *name == side && clause.has(names))?;
        let verbs = if bays.is_some() { STEPPING } else { SLOPING };
        let total = |at: usize| clause.roles[at] == Role::of(What::Stories, Part::None);
        self.is_all(&[names, verbs, STORIES, OPENING, PLAN_FILLER], total).then_some(())?;
        let counting = |nouns: &str| {
            let mut counts = self.numbers().filter(|(_, at)| self.is(at + 1, nouns));
            let (named, at) = counts.next().filter(|_| counts.next().is_none())?;
            Some((named.value.parse::<u32>().ok()?, at))
        };
        let every_story = clause.atoms.clone().find(|at| self.is(*at, "every each") && self.is(at + 1, STORIES));
        let (count, at) = counting(STORIES).or(every_story.map(|at| (1, at + 1)))?;
        let numbers = self.numbers().count() + usize::from(every_story.is_some());
        // "Back to the east" may mean that it is the west face which steps.
        let leads = |words: &str| {
            clause.atoms.clone().any(|at| self.is(at, words) && (at + 1..at + 3).any(|at| self.is(at, names)))
        };
        let fits = match bays {
            Some(bays) => {
                self.is(at.wrapping_sub(1), "every each")
                    && counting("bay bays")?.0 == bays
                    && numbers == 2
                    && leads("on from off at")
            }
            None => {
                clause.has("lower dropping drops")
                    && leads("going towards toward")
                    && numbers == 1
                    && every_story.is_none()
            }
        };
        (fits && clause.shapes_plan() && count == stories).then_some(())
    }
}
