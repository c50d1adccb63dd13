//! A question about one value, and what each answer would mean.

use super::role::{Intent, Role};

/// Something that the reader needs to be told.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    /// The question, quoting the words in doubt.
    pub text: String,
    /// The likely answers, best first.
    pub choices: Vec<Choice>,
    /// The atoms that an answer in the user's own words replaces.
    pub about: Vec<usize>,
    /// The role of a bare value given as the answer.
    pub wants: Option<Role>,
    /// What the request was taken to be for, which an answer leaves as it is.
    pub intent: Option<Intent>,
}

/// One answer on offer.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// How it is offered.
    pub text: String,
    /// The roles that it settles, by atom.
    pub roles: Vec<(usize, Role)>,
    /// The intent that it settles.
    pub intent: Option<Intent>,
}

impl Choice {
    /// The answer that gives each of `atoms` the same role.
    pub fn new(text: impl Into<String>, atoms: impl IntoIterator<Item = usize>, role: Role) -> Self {
        Self { text: text.into(), roles: atoms.into_iter().map(|at| (at, role)).collect(), intent: None }
    }

    /// The answer that is the same as typing `text`.
    pub fn saying(text: impl Into<String>) -> Self {
        Self::new(text, [], Role::default())
    }
}

impl Question {
    /// A question whose answer is read as a further sentence of the request.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Asks which of two things the request is for.
    pub fn between(likelier: Intent, other: Intent) -> Self {
        let offer = |intent: Intent| Choice { intent: Some(intent), ..Choice::saying(intent.words()) };
        Self::new("What are you asking for?").offering(vec![offer(likelier), offer(other)])
    }

    /// Says which atoms an answer replaces.
    pub fn about(self, atoms: impl IntoIterator<Item = usize>) -> Self {
        Self { about: atoms.into_iter().collect(), ..self }
    }

    /// Says what a bare value given as the answer is.
    pub fn wanting(self, role: Role) -> Self {
        Self { wants: Some(role), ..self }
    }

    /// Offers answers.
    pub fn offering(self, choices: Vec<Choice>) -> Self {
        Self { choices, ..self }
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.text)?;
        self.choices.iter().zip('a'..).try_for_each(|(choice, letter)| write!(f, "\n  ({letter}) {}", choice.text))
    }
}
