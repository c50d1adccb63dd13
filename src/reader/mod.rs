//! Text to labelled mentions, and those to a draft spec and its tool calls.
//!
//! The model chooses roles; it never spells a number. Every value in a draft is a span of the request.

mod assemble;
mod cue;
mod doubt;
mod evidence;
mod guards;
mod guess;
pub mod lexer;
pub mod markup;
mod qualifiers;
mod question;
mod request;
pub mod role;
mod unused;
pub mod view;

use serde_json::Value;

pub use assemble::{Draft, Pending, assemble, intent_of};
pub use doubt::Caution;
pub use evidence::speaks_of_change;
pub use guess::{Guess, Guesses, Labeller};
pub use question::{Choice, Question};
pub use request::Request;
use role::{Intent, Role};

/// What the user's answers have settled, which the model's guesses give way to.
#[derive(Clone, Debug, Default)]
pub struct Settled {
    /// What the request is for.
    pub intent: Option<Intent>,
    /// Roles, by atom.
    pub roles: Vec<(usize, Role)>,
}

impl Settled {
    fn has(&self, at: usize) -> bool {
        self.roles.iter().any(|(atom, _)| *atom == at)
    }
}

/// A request as the quick model reads it.
#[derive(Clone, Debug)]
pub struct Read {
    /// What it asks for.
    pub intent: Intent,
    /// Each atom's role.
    pub roles: Vec<Role>,
    /// The draft, or what must be asked first. Only an intent that makes a spec has a draft.
    pub draft: Result<Draft, Box<Question>>,
    /// What it said that has no role.
    pub unused: Vec<String>,
}

/// Turns the model's guesses into a draft that the guards accept, or a question.
pub fn read(
    request: &Request,
    guesses: &Guesses,
    earlier: Option<&Value>,
    settled: &Settled,
    caution: Caution,
) -> Read {
    // A request of the same kind as the earlier spec may be whole, but is as well applied to it.
    let meant =
        |intent: Intent| if earlier.is_some() && intent == intent_of(earlier) { Intent::Change } else { intent };
    let intent = meant(settled.intent.unwrap_or(guesses.intents[0].0));
    let open: Vec<&Guess> =
        guesses.guesses.iter().filter(|guess| !guess.atoms.clone().any(|at| settled.has(at))).collect();
    let mut roles = vec![Role::default(); request.atoms.len()];
    open.iter().for_each(|guess| roles[guess.atoms.clone()].fill(guess.roles[0].0));
    settled.roles.iter().for_each(|(at, role)| roles[*at] = *role);

    let spec_of =
        |intent, roles: &[Role]| assemble(request, roles, intent, earlier).ok().and_then(|draft| draft.settled());
    let draft = assemble(request, &roles, intent, earlier);
    let other_intent =
        guesses.intents.iter().map(|(other, chance)| (meant(*other), *chance)).find(|(other, chance)| {
            let rival = *other != intent && settled.intent.is_none() && *chance > caution.differs;
            rival && (spec_of(*other, &roles).is_some() || draft.is_ok() && *chance > caution.breaks)
        });
    let question = other_intent
        .map(|(other, _)| Question::between(intent, other))
        .or_else(|| doubt::question(request, &open, &roles, caution, &|roles| spec_of(intent, roles)));
    let draft = question.map_or(draft, |question| Err(question.into()));
    let draft = draft.and_then(|draft| guarded(draft, request, &roles, intent, settled));
    Read { intent, draft, unused: unused::quotes(request, &roles), roles }
}

/// `draft`, unless the rest of the request speaks against it.
pub fn guarded(
    draft: Draft,
    request: &Request,
    roles: &[Role],
    intent: Intent,
    settled: &Settled,
) -> Result<Draft, Box<Question>> {
    guards::question(request, roles, intent, &draft.spec, &|at| settled.has(at))
        .map_or(Ok(draft), |question| Err(question.into()))
}
