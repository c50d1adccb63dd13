//! A conversation: questions get answered, changes apply to the last spec. It is kept only in memory.

use super::reply::Exchange;
use super::{Agent, Reading, Understood};
use crate::finding::Stop;
use crate::knowledge::Knowledge;
use crate::reader::Question;
use crate::reader::role::Intent;
use crate::spec::SpecFile;

/// The specs made so far, and any question that is open.
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    history: Vec<SpecFile>,
    open: Option<(Exchange, Question)>,
    /// Whether the next message is known to be a change.
    told: bool,
}

impl Conversation {
    /// A conversation whose first request is a change to `earlier`, if there is one.
    pub fn new(earlier: Option<SpecFile>) -> Self {
        Self { told: earlier.is_some(), history: earlier.into_iter().collect(), open: None }
    }

    /// The spec that the next change applies to.
    pub fn current(&self) -> Option<&SpecFile> {
        self.history.last()
    }

    /// Every spec made so far, oldest first.
    pub fn history(&self) -> &[SpecFile] {
        &self.history
    }

    /// The question that the next message answers.
    pub fn question(&self) -> Option<&Question> {
        self.open.as_ref().map(|(_, question)| question)
    }

    /// Makes `file` the current spec, as after an edit by hand.
    pub fn adopt(&mut self, file: SpecFile) {
        self.open = None;
        self.history.push(file);
    }

    /// Drops the open question or, with none, the last spec. False if there was neither.
    pub fn undo(&mut self) -> bool {
        self.open.take().is_some() || self.history.pop().is_some()
    }

    /// Reads one message: the answer to the open question, a change, or a new request.
    pub fn say(&mut self, agent: &Agent, text: &str, knowledge: &Knowledge, trace: &mut dyn FnMut(&str)) -> Reading {
        let told = std::mem::take(&mut self.told);
        let exchange = match self.open.take() {
            // A catalog name is a whole request, but as likely a reply.
            Some((exchange, question)) if agent.alone(text).is_none_or(|kind| kind == Intent::Steel) => {
                exchange.answered(&question, text)
            }
            _ => {
                let afresh = !told && self.current().is_some_and(|earlier| agent.starts_afresh(text, earlier));
                Exchange { text: text.to_owned(), afresh, ..Exchange::default() }
            }
        };
        let reading = agent.resume(&exchange, self.current().filter(|_| !exchange.afresh), knowledge, trace);
        match (&reading.outcome, &reading.question) {
            (Ok(Understood::Spec(file)), _) => self.history.push(SpecFile::clone(file)),
            (Err(Stop::Question(_)), Some(question)) => self.open = Some((exchange, question.clone())),
            _ => {}
        }
        reading
    }
}
