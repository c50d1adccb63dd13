//! Conversations, kept only in memory and within fixed limits.

use std::collections::VecDeque;
use std::sync::Arc;

use axum::body::Bytes;
use serde_json::{Value, json};

use super::shown::Shown;
use super::task::Task;
use super::turn::Turn;
use crate::agent::Conversation;
use crate::job::Order;

/// Past these, a conversation forgets its earliest turns.
const MOST_TURNS: usize = 200;
const MOST_UPLOADED_BYTES: usize = 64 << 20;
/// Past these, the conversation that was used longest ago is closed.
const MOST_SESSIONS: usize = 64;
const MOST_BYTES: usize = 512 << 20;

/// What a result is made from. Undo makes it again, so that only the latest files are kept.
pub enum Source {
    Order(Box<Order>),
    Schedule { name: String, bytes: Bytes },
}

/// A turn, and how things stood after it.
pub struct Step {
    pub turn: Turn,
    pub conversation: Conversation,
    /// What is on show, and its number.
    pub source: Option<(usize, Arc<Source>)>,
}

/// One page's conversation. A copy is cheap.
#[derive(Clone, Default)]
pub struct Session {
    pub steps: VecDeque<Arc<Step>>,
    pub shown: Option<Shown>,
    /// Rises with each change, so that a page which has missed one cannot act on what it no longer shows.
    pub version: u64,
    /// How many results there have been. A number is not used again after an undo.
    pub revisions: usize,
}

impl Session {
    pub fn conversation(&self) -> Conversation {
        self.steps.back().map(|step| step.conversation.clone()).unwrap_or_default()
    }

    pub fn source(&self) -> Option<(usize, Arc<Source>)> {
        self.steps.back()?.source.clone()
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push_back(step.into());
        while self.steps.len() > MOST_TURNS || self.uploaded() > MOST_UPLOADED_BYTES {
            self.steps.pop_front();
        }
    }

    /// What the page needs to draw itself, less the result.
    pub fn state(&self) -> Value {
        let turns: Vec<_> = self.steps.iter().map(|step| &step.turn).collect();
        json!({"version": self.version, "turns": turns, "revision": self.shown.as_ref().map(|shown| shown.revision)})
    }

    fn uploaded(&self) -> usize {
        let sources = self.steps.iter().filter(|step| step.turn.made.is_some()).filter_map(|step| step.source.as_ref());
        sources.map(|(_, source)| if let Source::Schedule { bytes, .. } = &**source { bytes.len() } else { 0 }).sum()
    }

    fn weight(&self) -> usize {
        self.uploaded() + self.shown.as_ref().map_or(0, Shown::weight)
    }
}

/// A session under the name that its page chose, with its work in progress.
#[derive(Default)]
pub struct Entry {
    id: String,
    pub session: Session,
    pub task: Option<Arc<Task>>,
}

/// Every open session, the one used longest ago first.
#[derive(Default)]
pub struct Sessions(Vec<Entry>);

impl Sessions {
    pub fn find(&self, id: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.id == id)
    }

    /// The session called `id`, which is begun if need be and becomes the latest.
    pub fn open(&mut self, id: &str) -> &mut Entry {
        let known = self.0.iter().position(|entry| entry.id == id).map(|at| self.0.remove(at));
        self.0.push_mut(known.unwrap_or_else(|| Entry { id: id.to_owned(), ..Entry::default() }))
    }

    /// Closes the oldest idle sessions, but never the latest, until the rest are within the limits.
    pub fn trim(&mut self) {
        while self.0.len() > MOST_SESSIONS || self.0.iter().map(|it| it.session.weight()).sum::<usize>() > MOST_BYTES {
            let Some(idle) = self.0[..self.0.len() - 1].iter().position(|entry| entry.task.is_none()) else { break };
            self.0.remove(idle);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_idle_session_used_longest_ago_is_closed_first() {
        let mut sessions = Sessions::default();
        sessions.open("busy").task = Some(Arc::default());
        for id in (0..MOST_SESSIONS).chain([0]) {
            sessions.open(&id.to_string());
        }
        sessions.trim();
        assert_eq!(["busy", "0", "1", "2"].map(|id| sessions.find(id).is_some()), [true, true, false, true]);
    }

    #[test]
    fn a_long_conversation_keeps_its_latest_turns() {
        let mut session = Session::default();
        for number in 0..MOST_TURNS + 5 {
            session.push(Step { turn: Turn::new(number.to_string()), conversation: Default::default(), source: None });
        }
        assert_eq!((session.steps.len(), session.steps[0].turn.said.as_str()), (MOST_TURNS, "5"));
    }
}
