//! Checks in code on a reading that the model is sure of: what the request also says must agree with the spec.

use serde_json::Value;

use super::evidence::is_one_of;
use super::lexer::{Atom, Form, Kind};
use super::role::{Across, Intent, Part, Place, Role, Up, What};
use super::{Choice, Question, Request, qualifiers};
use crate::units::Dimension;

/// Words that all but always have a role, in the kind of request where they do.
const TELLING: [(Intent, &str, What); 6] = [
    (Intent::Frame, "pinned hinged pin pins hinges", What::Pinned),
    (Intent::Frame, "selfweight", What::SelfWeight),
    (Intent::Column, "spiral spirals helix helical", What::Spiral),
    (Intent::Beam, "band", What::Band),
    (Intent::Beam, "tee", What::Tee),
    (Intent::Beam, "ell", What::Ell),
];
const NEGATIONS: &str = "no not without rather instead than scratch t from never non was were";
/// Words by which a request withdraws a value, or sets one aside.
const WITHDRAWALS: &str = "sorry correction actually instead not no was were had previously old earlier original originally \
    superseded scratch ignore ignored wait mean meant make rather change changed changes revised from replace replaces replaced \
    replacing swap swapped option existing now but t oops typo wrong forget disregard later leave keep keeping stay stays \
    same unchanged called said says showed shows tender than total totals included includes excluding new bump bumped increased \
    reduced upsized dropped rejected failed fails too cancel strike update updated err er uh um";
/// Words for a beam's top or bottom, in English and the languages that the corpus has.
const FACES: &str = "top tops t bottom bottoms bot btm b upper lower up down above below over under underneath beneath high low \
    tension tensile compression comp hanger hangers anchor holder holders soffit base as ast asc sagging hogging positive \
    negative oben obere unten untere sup inf superior inferior arriba abajo haut bas sopra sotto boven onder \
    uppermost lowermost topside tb bb tul bll bttm tp hang inférieur supérieur";

/// The first guard that the reading fails. Atoms for which `settled` holds have been answered for.
pub fn question(
    request: &Request,
    roles: &[Role],
    intent: Intent,
    spec: &Value,
    settled: &dyn Fn(usize) -> bool,
) -> Option<Question> {
    let mut open = (0..roles.len()).filter(|at| !settled(*at));
    open.find_map(|at| match roles[at].what {
        What::None => telling_word(request, roles, intent, at)
            .or_else(|| layer_count(request, roles, intent, spec, at))
            .or_else(|| plan_shape(request, intent, spec, at))
            .or_else(|| uncorrected(request, roles, at))
            .or_else(|| other_material(request, intent, spec, at))
            .or_else(|| keyed_unit(request, roles, at))
            .or_else(|| dropped_change(request, intent, at))
            .or_else(|| dropped_rival(request, roles, intent, at)),
        What::Repeat => bare_repeat(request, roles, at),
        What::Lateral if let Some(question) = opposed_push(request, roles[at], at) => Some(question),
        What::Depth if let Some(question) = effective_depth(request, roles[at], intent, at) => Some(question),
        _ => unnamed_face(request, roles, at).or_else(|| qualifiers::question(request, roles, spec, at)),
    })
}

fn negated(request: &Request, at: usize) -> bool {
    (at.saturating_sub(5)..at).any(|at| request.is(at, NEGATIONS))
}

fn ignorable(at: usize, text: String, mut choices: Vec<Choice>) -> Option<Question> {
    choices.push(Choice::new("leave it out", [at], Role::default()));
    Some(Question::new(text).about([at]).offering(choices))
}

fn telling_word(request: &Request, roles: &[Role], intent: Intent, at: usize) -> Option<Question> {
    let self_weight = request.is(at, "self") && (at + 1..at + 3).any(|at| request.is(at, "weight wt"));
    let &(.., what) = TELLING.iter().find(|(kind, words, what)| {
        *kind == intent && (request.is(at, words) || self_weight && *what == What::SelfWeight)
    })?;
    let answered = |role: &Role| {
        role.what == what || matches!((what, role.what), (What::Spiral, What::Hoops) | (What::Band, What::Width))
    };
    if roles.iter().any(answered) || negated(request, at) {
        return None;
    }
    let role = Role { what, ..Role::default() };
    ignorable(
        at,
        format!("Does \"{}\" apply here?", request.around(at..=at)),
        vec![Choice::new(format!("yes: {role}"), [at], role)],
    )
}

/// "Three layers" must be the layers of the beam, or of one face.
fn layer_count(request: &Request, roles: &[Role], intent: Intent, spec: &Value, at: usize) -> Option<Question> {
    let number =
        request.atoms[at].number().filter(|n| intent == Intent::Beam && n.form != Form::Ordinal && n.unit.is_none())?;
    let word = (at + 1..at + 3)
        .take_while(|next| request.atoms.get(*next).is_some_and(|atom| atom.kind == Kind::Word))
        .find(|next| request.is(*next, "layers rows tiers"))?;
    let counts = ["top", "middle", "bottom"].map(|face| spec[face].as_array().map_or(0, Vec::len));
    let total: usize = counts.iter().sum();
    // "In one layer" speaks of the bars just before it, unless it goes on to the other.
    let face =
        (at.saturating_sub(4)..at).rfind(|at| roles[*at].what == What::Bars).filter(|_| request.is(at - 1, "in a"));
    let inner = face.is_some_and(|bar| number.value == 1.0 && roles[bar].place == Place::Second);
    if !inner && counts.iter().chain([&total, &(total - counts[1])]).any(|count| *count as f64 == number.value)
        || negated(request, at)
    {
        return None;
    }
    ignorable(
        at,
        format!("You say {}, but the bars given make {total}. What is in the others?", request.quote(at..=word)),
        Vec::new(),
    )
}

/// "It has three layers" counts them; only "three layers of ..." or "... in each of three" repeats one.
fn bare_repeat(request: &Request, roles: &[Role], at: usize) -> Option<Question> {
    let (role, listed) = (roles[at], roles.iter().any(|role| role.place == Place::Second));
    let repeats = (at.saturating_sub(6)..at + 12)
        .any(|at| request.is(at, "of each apiece per x × equal identical same both like de"));
    let text = format!("Does \"{}\" repeat one layer, or count all of them?", request.around(at..=at));
    let counts = Choice::new("it counts all of them", [at], Role::default());
    (!repeats && !listed).then(|| Question::new(text).offering(vec![counts, Choice::new(role.to_string(), [at], role)]))
}

/// Only words can tell the top bars from the bottom ones; their order and size cannot.
fn unnamed_face(request: &Request, roles: &[Role], at: usize) -> Option<Question> {
    // Over a support, the main or tension bars are the top ones.
    let hogging = request.has("support supports cantilever hogging");
    let named = |atom: &Atom| {
        is_one_of(atom, if hogging { "top bottom bot btm t b upper lower up over underside sagging" } else { FACES })
    };
    if (roles[at].what, roles[at].part) != (What::Bars, Part::Top) || request.atoms.iter().any(named) {
        return None;
    }
    let faces = || (0..roles.len()).filter(|at| matches!(roles[*at].part, Part::Top | Part::Bottom));
    let turned =
        |at: usize| Role { part: if roles[at].part == Part::Top { Part::Bottom } else { Part::Top }, ..roles[at] };
    let choices = vec![
        Choice { roles: faces().map(|at| (at, roles[at])).collect(), ..Choice::saying("top") },
        Choice { roles: faces().map(|at| (at, turned(at))).collect(), ..Choice::saying("bottom") },
    ];
    Some(Question::new(format!("Is {} at the top or the bottom?", request.quote(at..=at))).offering(choices))
}

/// A part of the plan or a load that "sorry" withdraws, though it was kept beside the one that replaces it.
fn uncorrected(request: &Request, roles: &[Role], at: usize) -> Option<Question> {
    let adds_up =
        |role: Role| matches!(role.what, What::Region | What::Index | What::AreaLoad | What::LineLoad | What::Lateral);
    let before = (at.saturating_sub(4)..at)
        .rfind(|before| request.is(at, "sorry scratch correction wait oops") && adds_up(roles[*before]))?;
    (at..roles.len()).take(8).find(|after| roles[*after].what == roles[before].what)?;
    let withdrawn = (before.saturating_sub(5)..=before).filter(|atom| roles[*atom] == roles[before]).chain([at]);
    let choices = vec![
        Choice::new("yes, only the later one holds", withdrawn, Role::default()),
        Choice::new("no, both hold", [at], Role::default()),
    ];
    Some(
        Question::new(format!("Does \"{}\" withdraw what comes before it?", request.around(at..=at))).offering(choices),
    )
}

/// "Units: in" is the drawing's unit or the sizes'.
fn keyed_unit(request: &Request, roles: &[Role], at: usize) -> Option<Question> {
    let keyed =
        request.is(at.wrapping_sub(2), "unit units") && request.is(at - 1, ": =") && request.is(at, "in mm cm ft");
    let offer = |what| Choice::new(Role::of(what, Part::None).to_string(), [at], Role::of(what, Part::None));
    (keyed
        && roles.iter().all(|role| !matches!(role.what, What::Units | What::GivenUnits) && role.part != Part::Columns))
    .then(|| {
        Question::new(format!("What is in {}?", request.quote(at..=at)))
            .offering([What::Units, What::GivenUnits].map(offer).into())
    })
}

/// A load that pushes towards the west acts on the east face.
fn opposed_push(request: &Request, role: Role, at: usize) -> Option<Question> {
    let (sentence, way) =
        (request.sentence(at), |way: usize| request.atoms[way].text.trim_end_matches("wards").trim_end_matches("ward"));
    let heading = |word: &usize| {
        let verb = word.wrapping_sub(1 + usize::from(request.is(word.wrapping_sub(1), "the")));
        let led = request.is(verb, "towards toward pushing pushes blowing blows acting directed pointing");
        let compass = ["west", "left", "east", "right", "south", "north"].contains(&way(*word));
        compass
            && (way(*word) != request.atoms[*word].text
                || led && !request.is(word + 1, "face facade side wall elevation - to"))
    };
    let word = sentence
        .filter(heading)
        .filter(|word| request.distance(at, *word) < 25)
        .min_by_key(|word| word.abs_diff(at))?;
    let turned = match way(word) {
        "west" | "left" if role.across != Across::East => Role { across: Across::East, up: Up::None, ..role },
        "east" | "right" if role.across != Across::West => Role { across: Across::West, up: Up::None, ..role },
        "south" if role.up != Up::North => Role { across: Across::None, up: Up::North, ..role },
        "north" if role.up != Up::South => Role { across: Across::None, up: Up::South, ..role },
        _ => return None,
    };
    let text = format!("Which face does {} push on, in \"{}\"?", request.quote(at..=at), request.around(word..=word));
    Some(Question::new(text).offering([turned, role].map(|role| Choice::new(role.to_string(), [at], role)).into()))
}

/// Beside a textbook's b or As, a lone d is the effective depth.
fn effective_depth(request: &Request, role: Role, intent: Intent, at: usize) -> Option<Question> {
    let lone =
        at >= 2 && request.source(at - 2..=at - 2) == "d" && request.is(at - 1, "=") && !request.has("overall total w");
    let text = format!(
        "Is d = {} the overall depth? If it is the effective depth, give the overall one.",
        request.source(at..=at)
    );
    let overall = Choice::new("yes, it is the overall depth", [at], role);
    (lone && intent == Intent::Beam && role.part == Part::None)
        .then(|| Question::new(text).about([at]).wanting(role).offering(vec![overall]))
}

/// A member given by its sizes is concrete, unless it has a modulus.
fn other_material(request: &Request, intent: Intent, spec: &Value, at: usize) -> Option<Question> {
    let names_it = (at + 1..at + 6)
        .take_while(|at| !request.is(*at, ", . ; and"))
        .any(|at| request.is(at, "beam beams columns posts frame"));
    let other = request.is(at, "timber glulam wood wooden aluminium aluminum") && names_it
        || request.is(at, "steel") && request.is(at + 1, "frame");
    let concrete = |part: &Value| part["width"].is_string() && part["E"].is_null() && part["fc"].is_null();
    let all = intent == Intent::Frame && concrete(&spec["columns"]) && concrete(&spec["girders"]);
    let text = format!(
        "You say \"{}\", but I would take members given by their sizes as concrete. Is it concrete? If not, give E and the density.",
        request.around(at..=at)
    );
    (other && all && !negated(request, at) && !request.has("concrete rc rcc"))
        .then(|| Question::new(text).offering(vec![Choice::new("yes, concrete", [at], Role::default())]))
}

/// An L-shaped plan, or one with an atrium, is not a plain box.
fn plan_shape(request: &Request, intent: Intent, spec: &Value, at: usize) -> Option<Question> {
    let next = at + 1 + usize::from(request.is(at + 1, "-"));
    let lettered = request.is(at, "l u t h c e z cross plus") && request.is(next, "shaped shape plan");
    if intent != Intent::Frame
        || !(lettered || request.is(at, "atrium courtyard cruciform lightwell"))
        || negated(request, at)
    {
        return None;
    }
    let cells: Vec<&Value> = spec["stories"].as_array()?.iter().filter_map(Value::as_array).flatten().collect();
    let text = format!(
        "You say \"{}\", but every bay has the same stories. Which bays are left out?",
        request.around(at..=at)
    );
    cells.iter().all(|cell| *cell == cells[0]).then(|| ignorable(at, text, Vec::new()))?
}

/// A size in a change that was set aside, though nothing near it calls it the old one.
fn dropped_change(request: &Request, intent: Intent, at: usize) -> Option<Question> {
    request.atoms[at].number().filter(|_| intent == Intent::Change)?;
    let sized = [at.wrapping_sub(1), at + 1].iter().any(|at| request.is(*at, "square wide deep cover strands"));
    let old = request.sentence(at).any(|other| request.is(other, WITHDRAWALS) && request.distance(at, other) < 20);
    (sized && !old).then(|| unplaced(request, at))?
}

fn unplaced(request: &Request, at: usize) -> Option<Question> {
    let text =
        format!("I found no place for {} in \"{}\". What is it?", request.quote(at..=at), request.around(at..=at));
    ignorable(at, text, Vec::new())
}

/// A bar or a load that was set aside, though nothing in the request withdraws it.
fn dropped_rival(request: &Request, roles: &[Role], intent: Intent, at: usize) -> Option<Question> {
    let number = request.atoms[at].number()?;
    let before = at.wrapping_sub(1);
    let counted = request.atoms.get(at.wrapping_sub(2)).is_some_and(|atom| atom.number().is_some());
    let rival = match (intent, number.quantity()) {
        (Intent::Frame, Some(load)) => match load.unit.dimension() {
            Dimension::LineLoad => true,
            Dimension::Pressure => load.si() < 25e3,
            _ => false,
        },
        (Intent::Beam | Intent::Column, None) => {
            request.glued(at)
                && counted
                && request.is(before, "# ø t h y n")
                && (request.glued(before) || request.is(before, "#"))
        }
        _ => false,
    };
    let restated = (0..roles.len()).any(|other| {
        roles[other].what != What::None && request.atoms[other].number().is_some_and(|n| n.value == number.value)
    });
    if !rival || restated || request.has(WITHDRAWALS) {
        return None;
    }
    unplaced(request, at)
}
