//! One message and Corbel's reply, as the page shows them.

use std::ops::Range;

use serde::Serialize;

use crate::agent::{Mark, Reading};
use crate::job::Answer;

/// An entry of the conversation.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Turn {
    /// What the user typed or did.
    pub said: String,
    /// The request as it was read, with any replies after it.
    pub read: Vec<Words>,
    /// The contract's status.
    pub status: &'static str,
    /// The question, the answer, or the cause and the remedy.
    pub reply: Option<String>,
    /// The answers on offer.
    pub choices: Vec<String>,
    /// Each value that differs from the earlier spec.
    pub changed: Vec<String>,
    /// What did not reach the spec.
    pub unused: Vec<String>,
    /// What was made.
    pub made: Option<Made>,
}

/// What a turn made, in short.
#[derive(Clone, Debug, Serialize)]
pub struct Made {
    pub revision: usize,
    pub title: String,
    /// The rules that it breaks, or a schedule's rows that need attention.
    pub faults: Vec<String>,
}

/// A stretch of a request. Stretches are sent in place of offsets, which Rust and JavaScript count differently.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Words {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unused: bool,
}

impl Turn {
    pub fn new(said: impl Into<String>) -> Self {
        Self { said: said.into(), status: "done", ..Self::default() }
    }

    /// The turn for `said`, before anything is made of it.
    pub fn reading(said: &str, reading: &Reading) -> Self {
        let choices = reading.question.iter().flat_map(|question| &question.choices);
        Self {
            read: marked(&reading.text, &reading.marks, &reading.unused),
            reply: reading.question.as_ref().map(|question| question.text.clone()),
            choices: choices.map(|choice| choice.text.clone()).collect(),
            changed: reading.changed.clone(),
            unused: reading.unused.clone(),
            ..Self::new(said)
        }
    }

    /// The same turn, ended by an answer that made nothing.
    pub fn answered(self, answer: Answer) -> Self {
        let question = answer.question.map(|whole| self.reply.clone().unwrap_or(whole));
        let reply = question.or(answer.message).or(answer.answer);
        Self { status: answer.status, reply, changed: Vec::new(), ..self }
    }
}

/// `text` cut into its values, its unused words and what lies between them.
fn marked(text: &str, marks: &[Mark], unused: &[String]) -> Vec<Words> {
    let mut spans: Vec<_> = marks.iter().map(|mark| (mark.span.clone(), Some(&mark.role))).collect();
    // The quotes are in the request's order.
    let mut from = 0;
    for quote in unused {
        let is_free =
            |span: &Range<usize>| marks.iter().all(|it| it.span.end <= span.start || span.end <= it.span.start);
        if let Some(span) = places(text, quote, from).find(is_free) {
            from = span.end;
            spans.push((span, None));
        }
    }
    spans.sort_by_key(|(span, _)| span.start);
    let plain = |text: &str| Words { text: text.to_owned(), role: None, unused: false };
    let (mut words, mut at) = (Vec::new(), 0);
    for (span, role) in spans {
        if let Some(before) = text.get(at..span.start) {
            // The H of H10 is shown with its number; the x of 300x600 stays between two.
            let bare = before.trim_end_matches(|c: char| c.is_alphabetic() || c == '#');
            let before = if bare.is_empty() && at > 0 { before } else { bare };
            let within = &text[at + before.len()..span.end];
            words.extend([plain(before), Words { role: role.cloned(), unused: role.is_none(), ..plain(within) }]);
            at = span.end;
        }
    }
    words.push(plain(&text[at..]));
    words.retain(|words| !words.text.is_empty());
    words
}

/// Where the words of `quote` stand in `text` after `from`, whatever space is between them.
fn places<'a>(text: &'a str, quote: &'a str, from: usize) -> impl Iterator<Item = Range<usize>> + 'a {
    let first = quote.split_whitespace().next().unwrap_or_default();
    text[from..].match_indices(first).filter_map(move |(at, _)| {
        let start = from + at;
        let rest =
            quote.split_whitespace().try_fold(&text[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        Some(start..text.len() - rest.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_cut_at_its_marks_and_unused_words() {
        let text = "Ø20 bars, 20, für den\n  Keller";
        let marks = [Mark { span: 2..4, role: "bar size".into() }];
        let words = marked(text, &marks, &["20".into(), "für den Keller".into(), "absent".into()]);
        let seen: Vec<_> =
            words.iter().map(|words| (words.text.as_str(), words.role.is_some(), words.unused)).collect();
        let expected = [
            ("Ø20", true, false),
            (" bars, ", false, false),
            ("20", false, true),
            (", ", false, false),
            ("für den\n  Keller", false, true),
        ];
        assert_eq!(seen, expected);
    }
}
