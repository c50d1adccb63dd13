//! A request as atoms, and how its atoms stand to one another.

use std::ops::RangeInclusive;

use super::lexer::{self, Atom, Form, Kind, Number};

/// A request's text with its atoms.
#[derive(Clone, Debug)]
pub struct Request {
    /// As typed.
    pub text: String,
    /// In order.
    pub atoms: Vec<Atom>,
}

impl Request {
    /// Lexes `text`.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), atoms: lexer::lex(text) }
    }

    /// The number at `at`; "a" and "another" are one.
    pub fn number(&self, at: usize) -> Option<Number> {
        let one = || Number::new(1.0, Form::Spelled);
        self.atoms[at].number().or_else(|| self.is(at, "a an another extra additional").then(one))
    }

    /// Whether there is an atom at `at` and it is one of the space-separated `words`.
    pub fn is(&self, at: usize, words: &str) -> bool {
        self.atoms.get(at).is_some_and(|atom| atom.is(words))
    }

    /// Whether any atom is one of `words`.
    pub fn has(&self, words: &str) -> bool {
        self.atoms.iter().any(|atom| atom.is(words))
    }

    /// Whether the atom at `at` touches the one before it.
    pub fn glued(&self, at: usize) -> bool {
        self.atoms.get(at).is_some_and(|atom| atom.gap == 0)
    }

    /// The text of `atoms`, as typed.
    pub fn source(&self, atoms: RangeInclusive<usize>) -> &str {
        &self.text[self.atoms[*atoms.start()].span.start..self.atoms[*atoms.end()].span.end]
    }

    /// `atoms` with whatever is joined to them, as the B and the 2 of `B-2`.
    pub fn whole(&self, atoms: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (mut first, mut last) = atoms.into_inner();
        let part = |at: usize| self.atoms[at].kind != Kind::Mark || self.is(at, "- _ . / \\ # ø ×");
        while first > 0 && self.glued(first) && part(first - 1) {
            first -= 1;
        }
        while self.glued(last + 1) && part(last + 1) {
            last += 1;
        }
        while last > first && self.is(last, "- . /") {
            last -= 1;
        }
        first..=last
    }

    /// `atoms` in quotation marks, on one line, for a message.
    pub fn quote(&self, atoms: RangeInclusive<usize>) -> String {
        format!("\"{}\"", self.source(self.whole(atoms)).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// `atoms` with a few words either side, on one line.
    pub fn around(&self, atoms: RangeInclusive<usize>) -> String {
        let (first, last) = atoms.into_inner();
        let near =
            first.saturating_sub(4).max(*self.sentence(first).start())..=(last + 4).min(*self.sentence(last).end());
        self.source(self.whole(near)).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether the atom at `at` ends a sentence or a line.
    pub fn ends_sentence(&self, at: usize) -> bool {
        let abbreviated = self.is(at.wrapping_sub(1), "no nos in ft sq dia c o approx min max ea typ bot btm eg e g");
        self.is(at, "\n ; ! ?") || self.is(at, ".") && !self.glued(at + 1) && !abbreviated
    }

    /// The sentence that holds the atom at `at`.
    pub fn sentence(&self, at: usize) -> RangeInclusive<usize> {
        let first = (0..at).rev().find(|at| self.ends_sentence(*at)).map_or(0, |end| end + 1);
        first..=(at..self.atoms.len()).find(|at| self.ends_sentence(*at)).unwrap_or(self.atoms.len() - 1)
    }

    /// How far apart two atoms are in sense: any clause break outweighs the words between them.
    pub fn distance(&self, a: usize, b: usize) -> usize {
        let cost = |at: usize| match at {
            _ if self.ends_sentence(at) => 100,
            _ if self.is(at, ", + and then but while whereas plus except") => 20,
            _ if self.atoms[at].kind == Kind::Mark => 0,
            _ => 1,
        };
        (a.min(b) + 1..a.max(b)).map(cost).sum()
    }
}
