//! What is still in doubt is a question. A doubt counts only where the other reading would give another spec.

use serde_json::{Value, json};

use super::guess::Guess;
use super::role::{Role, What};
use super::{Choice, Question, Request, evidence};

/// How likely it may be that a word is the mark, or is not, before that is asked about. A mark changes no geometry.
const MARK: f32 = 0.3;

/// How likely another reading may be before it is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Caution {
    /// A reading that gives a different, complete spec.
    pub differs: f32,
    /// A reading that gives no spec, which the rest of the request therefore speaks against.
    pub breaks: f32,
}

impl Default for Caution {
    /// Set on requests kept out of training, with the quantized model; see `docs/reading.md`.
    fn default() -> Self {
        Self { differs: 0.1, breaks: 0.4 }
    }
}

/// `spec` without the values that it would have anyway.
fn without_defaults(mut spec: Value) -> Value {
    let defaults = [
        ("", "at", json!([0.0, 0.0])),
        ("", "anchor", json!("bottom_left")),
        ("", "supports", json!("fixed")),
        ("/slab", "element", json!("thin")),
        ("/stirrup", "legs", json!(2)),
    ];
    for (parent, key, default) in defaults {
        if let Some(Value::Object(keys)) = spec.pointer_mut(parent).filter(|parent| parent[key] == default) {
            keys.remove(key);
        }
    }
    spec
}

/// Asks about the likeliest other reading that matters. `spec_of` assembles roles.
pub fn question(
    request: &Request,
    guesses: &[&Guess],
    roles: &[Role],
    caution: Caution,
    spec_of: &dyn Fn(&[Role]) -> Option<Value>,
) -> Option<Question> {
    let spec_of = |roles: &[Role]| spec_of(roles).map(without_defaults);
    let chosen = spec_of(roles);
    let mut rivals: Vec<(&Guess, Role, f32)> = guesses
        .iter()
        .flat_map(|guess| guess.roles[1..].iter().map(move |(role, chance)| (*guess, *role, *chance)))
        .filter(|(guess, role, chance)| {
            *chance > caution.differs && evidence::allows(request, guess.roles[0].0, *role, guess.atoms.clone())
        })
        .filter(|(guess, role, chance)| {
            *chance > MARK
                || ![role.what, guess.roles[0].0.what].iter().all(|what| matches!(what, What::Name | What::None))
        })
        .collect();
    rivals.sort_by(|a, b| b.2.total_cmp(&a.2));
    rivals.truncate(12);
    let with = |changes: &[&(&Guess, Role, f32)]| {
        let mut other = roles.to_vec();
        changes.iter().for_each(|(guess, role, _)| other[guess.atoms.clone()].fill(*role));
        spec_of(&other)
    };
    let matters = |rival: &&(&Guess, Role, f32)| match with(&[rival]) {
        Some(mut other) => {
            // A mark that may be none is harmless on a drawing.
            if let Some(name) =
                chosen.as_ref().and_then(|chosen| chosen.get("name")).filter(|_| other.get("name").is_none())
            {
                other["name"] = name.clone();
            }
            Some(&other) != chosen.as_ref()
        }
        // Two values may have been taken for each other, or for the wrong part together.
        None => {
            let partners = rivals.iter().filter(|other| other.0.atoms != rival.0.atoms);
            let all: Vec<_> = rivals.iter().rev().collect();
            let mut together = partners.map(|other| with(&[rival, other])).chain([with(&all)]).flatten();
            chosen.is_some() && (rival.2 > caution.breaks || together.any(|other| Some(&other) != chosen.as_ref()))
        }
    };
    let (guess, rival, _) = rivals.iter().find(matters)?;
    let offer = |role: &Role| Choice::new(role.to_string(), guess.atoms.clone(), *role);
    let mut offered = vec![guess.roles[0].0, *rival];
    offered.extend(offered.iter().all(|role| role.what != What::None).then(Role::default));
    let text =
        format!("What is {} in \"{}\"?", request.quote(guess.atoms.clone()), request.around(guess.atoms.clone()));
    Some(Question::new(text).about(guess.atoms.clone()).offering(offered.iter().map(offer).collect()))
}
