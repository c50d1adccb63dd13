//! A request that waits on a question, and how a short reply settles it.

use crate::catalog;
use crate::reader::lexer::{Atom, Kind};
use crate::reader::role::{Role, What};
use crate::reader::{Question, Request, Settled};

/// Words that a bare value may come with.
const FILLER: &str =
    "x by and no nos number bar bars dia of it is s make use astm at all each a h t y r n d hd ha c m fe grade";

/// A request with the replies that it has had.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The request, then each reply in words on a line of its own.
    pub text: String,
    /// What the replies have settled.
    pub settled: Settled,
    /// Whether it is a new request, and no change to the last spec.
    pub afresh: bool,
}

impl Exchange {
    /// Takes `reply` as the answer to `question`: an offered letter, yes for the first offer, a value or a sentence.
    pub fn answered(mut self, question: &Question, reply: &str) -> Self {
        self.settled.intent = self.settled.intent.or(question.intent);
        let plain = reply.trim().trim_matches(['(', ')', '.', '!']).to_lowercase();
        let lettered = question
            .choices
            .iter()
            .zip('a'..)
            .find(|(choice, letter)| plain == letter.to_string() || plain == choice.text.to_lowercase());
        let agreed = question.choices.first().filter(|_| matches!(plain.as_str(), "yes" | "y" | "ok" | "yes please"));
        let reply = match lettered.map(|(choice, _)| choice).or(agreed) {
            Some(choice) if !choice.roles.is_empty() || choice.intent.is_some() => {
                self.settled.roles.extend(&choice.roles);
                self.settled.intent = choice.intent.or(self.settled.intent);
                return self;
            }
            Some(choice) => choice.text.as_str(),
            None => reply,
        };
        let earlier = self.text.len();
        self.text = format!("{}\n{}", self.text, reply.trim());
        let atoms = Request::new(&self.text).atoms;
        let own: Vec<(usize, &Atom)> = atoms
            .iter()
            .enumerate()
            .filter(|(_, atom)| atom.span.start >= earlier && atom.kind != Kind::Mark)
            .collect();
        self.settled.roles.extend(question.about.iter().map(|at| (*at, Role::default())));
        let bare = own.iter().all(|(_, atom)| atom.kind != Kind::Word || atom.is(FILLER));
        let role = question.wants.and_then(|role| match role.what {
            What::Size | What::Section if catalog::resolve(reply).is_some() => {
                Some(Role { what: What::Section, ..role })
            }
            what => (bare || !what.is_numeric()).then_some(role),
        });
        if let Some(role) = role {
            let takes = |atom: &Atom| !role.what.is_numeric() || atom.number().is_some();
            self.settled
                .roles
                .extend(own.iter().map(|(at, atom)| (*at, if takes(atom) { role } else { Role::default() })));
        }
        self
    }
}
