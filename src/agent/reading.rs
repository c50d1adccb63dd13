//! The result of reading one request, and the answer that it leads to.

use std::ops::Range;

use serde::Serialize;

use crate::finding::{Assumption, Stop};
use crate::job::{Answer, Order};
use crate::knowledge::Reply;
use crate::reader::role::{Role, What};
use crate::reader::{Question, Request};
use crate::spec::SpecFile;

/// What a request came to.
#[derive(Clone, Debug)]
pub enum Understood {
    /// A member or frame, checked to be one that can exist.
    Spec(Box<SpecFile>),
    /// A question about the knowledge, answered.
    Answer(Reply),
}

/// A value of the request with the role that it was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    /// Its bytes in [`Reading::text`].
    pub span: Range<usize>,
    /// Its role, in words.
    pub role: String,
}

/// The result of reading one request.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What was understood, or why not.
    pub outcome: Result<Understood, Stop>,
    /// The request, with any replies after it.
    pub text: String,
    /// The values that were read from `text`.
    pub marks: Vec<Mark>,
    /// What was inferred in reading it.
    pub assumptions: Vec<Assumption>,
    /// What it said that did not reach the spec.
    pub unused: Vec<String>,
    /// For a change, each value that differs from the earlier spec.
    pub changed: Vec<String>,
    /// The question with its choices, where the outcome is one.
    pub question: Option<Question>,
}

impl Reading {
    /// The answer to give. `make` is handed a spec that was understood, and checks or writes it.
    pub fn answer(self, make: impl FnOnce(Order) -> Answer) -> Answer {
        let Self { outcome, assumptions, unused, changed, .. } = self;
        let mut answer = match outcome {
            Ok(Understood::Spec(file)) => make(Order { spec: *file, assumptions, unused, from_request: true }),
            Ok(Understood::Answer(reply)) => reply.into(),
            Err(stop) => stop.into(),
        };
        answer.changed = changed;
        answer
    }
}

/// The values that have a role; neighbours with the same role are one mark.
pub fn marks(request: &Request, roles: &[Role]) -> Vec<Mark> {
    let mut marks: Vec<(usize, Mark)> = Vec::new();
    for (at, role) in roles.iter().enumerate().filter(|(_, role)| role.what != What::None) {
        let span = request.atoms[at].span.clone();
        match marks
            .last_mut()
            .filter(|(last, _)| roles[*last] == *role && request.distance(*last, at) % 20 <= 1 && at - *last <= 3)
        {
            Some((last, mark)) => (*last, mark.span.end) = (at, span.end),
            None => marks.push((at, Mark { span, role: role.to_string().trim_start_matches("the ").to_owned() })),
        }
    }
    marks.into_iter().map(|(_, mark)| mark).collect()
}
