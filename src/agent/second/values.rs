//! What the agent model may point at: the request's values, by name, and the values that it may set.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::catalog;
use crate::reader::Request;
use crate::reader::lexer::{Form, Kind, Number, lex};
use crate::reader::role::{Intent, Op, Part, Role, What};
use crate::units::{Dimension, Quantity, significant};

/// What can be set, in which kinds: its name, its role's tags, and where an earlier spec has it.
const SLOTS: [(&[Intent], &str, &str, &str); 27] = {
    use Intent::{Beam, Column, Frame, Plate};
    [
        (&[Beam, Column, Plate], "depth", "depth", "/depth"),
        (&[Beam, Column], "width", "width", "/width"),
        (&[Beam, Column], "cover", "cover", "/cover"),
        (&[Beam], "spacing", "spacing", "/stirrup/spacing"),
        (&[Beam], "flange_width", "width flange", "/flange/width"),
        (&[Beam], "flange_thickness", "thickness flange", "/flange/thickness"),
        (&[Beam], "layer_gap", "gap", "/layer_gap"),
        (&[Column], "diameter", "diameter", "/diameter"),
        (&[Column], "spacing", "spacing", "/tie/spacing"),
        (&[Plate], "web_depth", "depth web", "/web/depth"),
        (&[Plate], "web_thickness", "thickness web", "/web/thickness"),
        (&[Plate], "flange_width", "width flange", "/top_flange/width"),
        (&[Plate], "flange_thickness", "thickness flange", "/top_flange/thickness"),
        (&[Frame], "beam_depth", "depth girders", "/girders/depth"),
        (&[Frame], "beam_width", "width girders", "/girders/width"),
        (&[Frame], "column_size", "square columns", ""),
        (&[Frame], "column_width", "width columns", "/columns/width"),
        (&[Frame], "column_depth", "depth columns", "/columns/depth"),
        (&[Frame], "slab_thickness", "thickness slab", "/slab/thickness"),
        (&[Frame], "story_height", "height", "/story_heights"),
        (&[Frame], "ground_story_height", "height first", ""),
        (&[Frame], "top_story_height", "height last", ""),
        (&[Frame], "span_y", "span y", ""),
        (&[Frame], "zone_stories", "stories zone", ""),
        (&[Frame], "dead_load", "area dead", ""),
        (&[Frame], "live_load", "area live", ""),
        (&[Frame], "roof_load", "area roof", ""),
    ]
};

/// The most values that are offered. A request with more is a table, whose cells no phrase refers to.
const MOST_VALUES: usize = 24;

/// Each value that can be set in a spec of `kind`, by name.
pub fn targets(kind: Intent) -> impl Iterator<Item = (&'static str, Role)> {
    slots(kind).map(|(name, role, _)| (name, role))
}

fn slots(kind: Intent) -> impl Iterator<Item = (&'static str, Role, &'static str)> {
    let own = SLOTS.iter().filter(move |(kinds, ..)| kinds.contains(&kind));
    own.filter_map(|(_, name, tags, pointer)| Some((*name, tags.parse().ok()?, *pointer)))
}

/// A value that a call can name.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub name: String,
    /// As the calculator reads it.
    pub value: String,
    /// What the quick model took it for.
    pub role: Role,
    /// Where the request gives it. A value of the earlier spec, or a result, is nowhere.
    pub atoms: Option<RangeInclusive<usize>>,
}

impl Named {
    /// A value that no words of the request give.
    pub fn unplaced(name: &str, value: &str, role: Role) -> Self {
        Self { name: name.into(), value: value.into(), role, atoms: None }
    }

    /// Whether the atom at `at` is one that gives it.
    pub fn covers(&self, at: usize) -> bool {
        self.atoms.as_ref().is_some_and(|atoms| atoms.contains(&at))
    }
}

/// The request's values, then those of the `rest` of its spec: the bay widths, and when `changing` all that are unsaid.
pub fn named(request: &Request, roles: &[Role], kind: Intent, rest: Option<&Value>, changing: bool) -> Vec<Named> {
    let mut found: Vec<Named> = Vec::new();
    let mut add = |Named { name: stem, value, role, atoms }| {
        let kin = |other: &&Named| other.name.trim_end_matches(|c: char| c.is_ascii_digit()) == stem;
        let kin: Vec<_> = found.iter().filter(kin).collect();
        let name = match kin.len() {
            count if stem == "n" => format!("n{}", count + 1),
            // The phrase's own numbers are never the ones to be left out.
            _ if found.len() >= MOST_VALUES => return,
            0 => stem,
            _ if atoms.is_none() || kin.iter().any(|other| other.value == value && other.role == role) => return,
            count => format!("{stem}{}", count + 1),
        };
        found.push(Named { name, value, role, atoms });
    };
    let mut next = 0;
    for (at, role) in roles.iter().copied().enumerate() {
        if at < next {
            continue;
        }
        if let Some(section) = section_at(request, roles, at, kind) {
            next = section.atoms.as_ref().map_or(at, |atoms| atoms.end() + 1);
            add(section);
            continue;
        }
        let Some((value, atoms)) = value_at(request, at, role) else { continue };
        let sized =
            |number: Number| number.unit.map_or(number.value >= 100.0, |unit| unit.dimension() == Dimension::Length);
        let name = match role.what {
            What::Derived => "n".into(),
            // A span or a slab's depth in the background may be what the phrase refers to.
            What::None if request.atoms[at].number().is_some_and(sized) => {
                if is_span(request, at) { "span" } else { "other" }.into()
            }
            What::Bars | What::Matrix | What::Grid | What::Level | What::Index => continue,
            what if what.is_numeric() && role.op == Op::None => name_of(role, kind),
            _ => continue,
        };
        next = atoms.end() + 1;
        add(Named { name, value, role, atoms: Some(atoms) });
    }
    let Some(rest) = rest else { return found };
    for (name, role, pointer) in slots(kind).filter(|(.., pointer)| changing && !pointer.is_empty()) {
        rest.pointer(pointer).and_then(uniform).into_iter().for_each(|value| add(Named::unplaced(name, value, role)));
    }
    if roles.iter().all(|role| role.what != What::Span) {
        even_spans(rest).into_iter().flatten().for_each(add);
    }
    found
}

/// The longest name of a steel section that begins at `at`, in a phrase or as a member of a frame.
fn section_at(request: &Request, roles: &[Role], at: usize, kind: Intent) -> Option<Named> {
    let role = roles[at];
    let lettered = request.atoms[at].kind == Kind::Word && request.atoms.get(at + 1)?.number().is_some();
    if !lettered || !matches!(role.what, What::Derived | What::Section) {
        return None;
    }
    let ends = (at + 1..roles.len().min(at + 6)).rev().filter(|end| roles[*end] == role);
    let atoms = ends.map(|end| at..=end).find(|atoms| catalog::resolve(request.source(atoms.clone())).is_some())?;
    let role = Role::of(What::Section, role.part);
    Some(Named { name: name_of(role, kind), value: request.source(atoms.clone()).into(), role, atoms: Some(atoms) })
}

/// The number of parts that the word at `at` divides by, as "twelfth" and "thirds" do.
pub fn share(request: &Request, at: usize) -> Option<f64> {
    let word = request.atoms.get(at)?.text.trim_end_matches('s');
    let number = lex(word).first()?.number()?;
    (number.form == Form::Ordinal && number.value > 2.0).then_some(number.value)
}

/// The number at `at`, with a percentage or "one twelfth" as a factor.
fn value_at(request: &Request, at: usize, role: Role) -> Option<(String, RangeInclusive<usize>)> {
    let counts_one = request.is(at + 1, "bay floor story storey level") || share(request, at + 1).is_some();
    let number =
        request.atoms[at].number().or(request.number(at).filter(|_| role.what == What::Derived && counts_one))?;
    let next = at + 1 + usize::from(request.is(at + 1, "-"));
    Some(match (number, share(request, next)) {
        (Number { form: Form::Ordinal, .. }, _) if request.is(at.wrapping_sub(1), "every") => {
            (significant(number.value, 12), at..=at)
        }
        (Number { form: Form::Ordinal, .. }, _) => return None,
        (_, Some(share)) if !request.is(next + 1, "floor story storey") => {
            (format!("({}/{})", number.value, share), at..=next)
        }
        _ if request.is(at + 1, "% percent") => (significant(number.value / 100.0, 12), at..=at + 1),
        _ => {
            (number.quantity().map_or_else(|| significant(number.value, 12), |quantity| quantity.to_string()), at..=at)
        }
    })
}

fn name_of(role: Role, kind: Intent) -> String {
    if let Some((name, _)) = targets(kind).find(|(_, target)| *target == role) {
        return name.into();
    }
    let part = if role.part == Part::Girders { "beam" } else { role.part.tag().trim_end_matches('s') };
    let what = match role.what {
        What::AreaLoad => "load",
        What::Height => "story_height",
        what => what.tag(),
    };
    let axis = role.axis.tag().trim_start_matches("xy");
    let words = [role.place.tag(), role.case.tag(), part, what, axis];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// Whether the atom at `at` is a number beside the word "span".
pub fn is_span(request: &Request, at: usize) -> bool {
    let beside = |word: usize| request.is(word, "span spans spanning") && request.distance(word, at) < 20;
    request.atoms[at].number().is_some() && (at.saturating_sub(3)..at + 2).any(beside)
}

/// A spec's quantity, or the one that fills a list.
fn uniform(value: &Value) -> Option<&str> {
    match value.as_array() {
        Some(list) => list.first().filter(|first| list.iter().all(|other| other == *first))?.as_str(),
        None => value.as_str(),
    }
}

/// The width of every bay along X and along Y, where they are all alike.
pub fn even_spans(spec: &Value) -> [Option<Named>; 2] {
    ["x", "y"].map(|axis| {
        let lines = spec[format!("grid_{axis}")].as_array()?.iter().map(|line| line.as_str()?.parse().ok());
        let lines: Vec<Quantity> = lines.collect::<Option<_>>()?;
        let unit = lines.last()?.unit;
        let mut steps = lines.windows(2).map(|pair| significant(pair[1].to(unit).value - pair[0].to(unit).value, 9));
        let first = steps.next().filter(|first| steps.all(|step| step == *first))?;
        let role = format!("span {axis}").parse().ok()?;
        Some(Named::unplaced(&format!("span_{axis}"), &format!("{first} {}", unit.symbol()), role))
    })
}

/// Whether `quote` says only that the member spans `value`.
pub fn says_only_span(quote: &str, value: &str) -> bool {
    const SPANNING: &str =
        "a an the it its of is for over on beam girder rc concrete simply supported span spans spanning : =";
    let rest = Request::new(&quote.replacen(value, " ", 1));
    quote.contains(value) && rest.atoms.iter().all(|atom| atom.is(SPANNING))
}
