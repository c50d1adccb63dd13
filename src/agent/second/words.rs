//! The clause around a phrase, and the words by which it names values and operations.

use std::ops::{Range, RangeInclusive};

use super::values::Named;
use crate::reader::Request;
use crate::reader::role::{Case, Part, Place, Role, What};

pub const PROPERTIES: [(&[What], &str); 9] = [
    (&[What::Width, What::Square], "width wide wider narrower breadth"),
    (&[What::Depth, What::Square], "depth deep deeper shallower"),
    (&[What::Thickness], "thickness thick thicker thinner"),
    (&[What::Cover], "cover"),
    (&[What::Diameter], "diameter"),
    (&[What::Spacing], "spacing spaced pitch links stirrups ties"),
    (&[What::Height], "height high tall taller higher lower shorter floor storey story"),
    (&[What::Span], "span spans"),
    (&[What::AreaLoad], "load"),
];
pub const PARTS: [(Part, &str); 5] = [
    (Part::Girders, "beam beams girder girders"),
    (Part::Columns, "column columns"),
    (Part::Slab, "slab slabs"),
    (Part::Flange, "flange flanges"),
    (Part::Web, "web"),
];
pub const CASES: [(Case, &str); 3] = [(Case::Dead, "dead"), (Case::Live, "live imposed"), (Case::Snow, "snow")];
pub const PLACES: [(Place, &str); 3] = [(Place::First, "ground"), (Place::Last, "top"), (Place::Roof, "roof")];
/// Words for the last value given, or the typical one.
pub const PRONOUNS: &str = "that others rest";
pub const MORE: &str = "more greater bigger larger wider deeper thicker taller higher plus +";
pub const LESS: &str = "less smaller narrower shallower thinner shorter lower minus";
pub const STEPPING: &str = "steps stepping stepped step setback setbacks losing loses terraced ziggurat";
pub const STORIES: &str = "floor floors story stories storey storeys level levels";
/// What no tool works out: amounts of steel, stiffness, the effective depth, rounding.
const BEYOND_TOOLS: &str =
    "bar bars rebar steel reinforcement reinforcing area footprint strands stiff stiffer d effective rounded nearest";

/// A phrase in its clause.
pub struct Clause<'a> {
    pub request: &'a Request,
    pub roles: &'a [Role],
    pub atoms: Range<usize>,
}

impl<'a> Clause<'a> {
    /// The clause that holds `phrase`. An "and" ends it only where the words beyond give a value of their own.
    pub fn around(request: &'a Request, roles: &'a [Role], phrase: &RangeInclusive<usize>) -> Self {
        let breaks = |at: &usize| request.ends_sentence(*at) || request.is(*at, ", ( ) | \t");
        let joins = |at: &usize| request.is(*at, "and with but");
        let apart = |mut side: Range<usize>| side.is_empty() || side.any(|at| roles[at].what != What::None);
        let first = (0..*phrase.start()).rfind(breaks).map_or(0, |at| at + 1);
        let last = (phrase.end() + 1..roles.len()).find(breaks).unwrap_or(roles.len());
        let valued = (first..*phrase.start()).rfind(|at| roles[*at].what != What::None).unwrap_or(first);
        let start = (valued..*phrase.start()).find(joins).filter(|at| apart(first..*at)).map_or(first, |at| at + 1);
        let mut joints = (phrase.end() + 1..last).filter(joins).chain([last]);
        let end = joints.next().filter(|at| apart(at + 1..joints.next().unwrap_or(last))).unwrap_or(last);
        Self { request, roles, atoms: start..end }
    }

    pub fn has(&self, words: &str) -> bool {
        self.atoms.clone().any(|at| self.request.is(at, words))
    }

    /// What the last of `table`'s words in `atoms` stands for, and where it is.
    pub fn last<T: Copy>(&self, table: &[(T, &str)], atoms: Range<usize>) -> Option<(T, usize)> {
        atoms.rev().find_map(|at| Some((table.iter().find(|(_, words)| self.request.is(at, words))?.0, at)))
    }

    /// Whether it has a word for `what`.
    pub fn names(&self, what: What) -> bool {
        PROPERTIES.iter().any(|(whats, words)| whats.contains(&what) && self.has(words))
    }

    /// Whether it gives a rule for the plan, as against one value.
    pub fn shapes_plan(&self) -> bool {
        let repeats = |nouns: &str| {
            let counted = |at: usize| self.request.atoms.get(at).is_some_and(|atom| atom.number().is_some());
            let mut openers = self.atoms.clone().filter(|at| self.request.is(*at, "every each per"));
            openers.any(|at| self.request.is(at + 1 + usize::from(counted(at + 1)), nouns))
        };
        let steps = self.has(STEPPING) || self.has("set sets setting") && self.has("back");
        steps && self.has("bay bays") && repeats(STORIES)
            || self.has("lower dropping drops") && self.has(STORIES) && repeats("bay row")
    }

    /// Whether it asks for something that the tools cannot give.
    pub fn is_beyond_tools(&self) -> bool {
        self.atoms.clone().any(|at| self.roles[at].what == What::Derived && self.request.is(at, BEYOND_TOOLS))
    }

    /// Whether `values` has one that it may refer to. "Span/12" with no span has none, nor has "same as beam B3".
    pub fn has_operand(&self, values: &[Named]) -> bool {
        let property = self.last(&PROPERTIES, self.atoms.clone()).map(|(whats, _)| whats);
        let loose = self.has(PRONOUNS) || self.has("columns column beams girders slab tower wing");
        values.iter().any(|named| match (named.role.what, property) {
            (What::Derived, _) => false,
            (what, Some([What::Span])) => matches!(what, What::Span | What::None),
            (What::Section, _) => true,
            (What::Size, Some(whats)) => whats.contains(&What::Square),
            (what, whats) => loose || whats.is_some_and(|whats| whats.contains(&what)),
        })
    }
}
