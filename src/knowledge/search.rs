//! Searches and answers: names are resolved exactly, and words are ranked by the index.

use std::collections::HashSet;

use serde::Serialize;

use super::index::broken;
use super::words::{Concept, concepts, stems};
use super::{Knowledge, Passage, Topic};
use crate::finding::Stop;

/// The most words in a section's name, as in `double angle 4 x 4 x 3/8 long legs back to back`.
const NAME_WORDS: usize = 12;
/// Names are looked for among this many of a query's words.
const QUERY_WORDS: usize = 60;
/// The share of a question, by the weight of its words, that a passage must speak of to be its answer.
const ANSWERS: f32 = 0.6;
/// The same share for a search, whose reader picks among several.
const MATCHES: f32 = 0.25;

/// What a search found.
#[derive(Clone, Debug, Serialize)]
pub struct Found {
    /// The entries, best first.
    pub results: Vec<Passage>,
    /// If the query looks like the name of a section that no table has: the nearest that they do have.
    pub nearest: Vec<Passage>,
}

/// The reply to a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// The passages with their sources, or that there are none.
    pub text: String,
    /// The passages.
    pub passages: Vec<Passage>,
}

impl Knowledge {
    /// Up to `limit` entries for `query`: the sections that it names, then rules and notes, the firm's first.
    pub fn search(&self, query: &str, limit: usize) -> Result<Found, Stop> {
        let cited = || super::prose().into_iter().find(|passage| passage.id == query.trim_matches(['[', ']', ' ']));
        if let Some(entry) = self.section_passage(query)?.or_else(cited) {
            return Ok(Found { results: vec![entry], nearest: Vec::new() });
        }
        let concepts = concepts(query);
        let mut results = self.sections_named(query)?;
        let family = self.index()?.sections(&concepts, limit).map_err(broken)?;
        let prose = self.ranked(&concepts, MATCHES, limit)?;
        let nearest = if results.is_empty() && family.is_empty() { self.nearest_to(query, limit)? } else { Vec::new() };
        let (good, weak): (Vec<_>, _) = prose.into_iter().partition(|(share, _)| *share >= ANSWERS);
        results.extend(good.into_iter().chain(family).map(|(_, passage)| passage));
        if nearest.is_empty() {
            results.extend(weak.into_iter().map(|(_, passage)| passage));
        }
        let mut seen = HashSet::new();
        results.retain(|passage| seen.insert((passage.id.clone(), passage.source.clone())));
        results.truncate(limit);
        Ok(Found { results, nearest })
    }

    /// Answers `question` by quoting the passage that speaks of it, or says that none does.
    pub fn answer(&self, question: &str) -> Result<Reply, Stop> {
        let mut passages = self.sections_named(question)?;
        let nearest = if passages.is_empty() { self.nearest_to(question, 4)? } else { Vec::new() };
        if passages.is_empty() {
            let mut ranked = self.ranked(&concepts(question), ANSWERS, 10)?;
            ranked.retain(|(_, passage)| passage.topic != Topic::Example);
            // Passages that speak of the question as fully as the best may be the one meant, or disagree with it.
            if let Some((best, firm)) = ranked.first().map(|(share, passage)| (*share, passage.firm)) {
                let rivals = ranked.into_iter().filter(|(share, passage)| passage.firm == firm && *share >= best);
                passages.extend(rivals.take(2).map(|(_, passage)| passage));
            }
        }
        let names: Vec<_> = nearest.iter().map(|passage| passage.id.as_str()).collect();
        let text = match (&passages[..], &names[..]) {
            ([], []) => "Nothing in the knowledge answers that. Try `corbel search` with a word or two, or add your \
                         firm's notes with `corbel knowledge add`."
                .to_owned(),
            ([], names) => format!("No table has a section of that name. The nearest are {}.", names.join(", ")),
            (passages, _) => passages.iter().map(Passage::to_string).collect::<Vec<_>>().join("\n\n"),
        };
        Ok(Reply { text, passages })
    }

    /// Up to `limit` worked examples like `request`, best first.
    pub fn examples(&self, request: &str, limit: usize) -> Result<Vec<Passage>, Stop> {
        let ranked = self.index()?.prose(&concepts(request), false, 200).map_err(broken)?;
        let passages = ranked.into_iter().map(|(_, passage)| passage);
        Ok(passages.filter(|passage| passage.topic == Topic::Example).take(limit).collect())
    }

    /// Passages that speak of at least the share `least` of `concepts`, each with its share, best first.
    fn ranked(&self, concepts: &[Concept], least: f32, limit: usize) -> Result<Vec<(f32, Passage)>, Stop> {
        let index = self.index()?;
        let weights: Vec<_> = concepts.iter().map(|concept| index.weight(concept)).collect();
        let mut found = index.prose(concepts, true, limit + 20).map_err(broken)?;
        let all = index.prose(concepts, false, limit + 100).map_err(broken)?;
        found.extend(all.into_iter().filter(|(_, passage)| !passage.firm));
        let mut ranked = Vec::new();
        for (score, passage) in found {
            let words = stems(&format!("{} {}", passage.title, passage.text)).into_iter().collect();
            let spoken = concepts.iter().zip(&weights).filter(|(concept, _)| concept.is_among(&words));
            let share = spoken.map(|(_, weight)| weight).sum::<f32>() / weights.iter().sum::<f32>();
            if share >= least {
                ranked.push((passage.firm && share >= ANSWERS, score * share.sqrt(), share, passage));
            }
        }
        ranked.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        Ok(ranked.into_iter().take(limit).map(|(.., share, passage)| (share, passage)).collect())
    }

    /// The sections that `query` names among other words, each by the longest run of words that is a name.
    fn sections_named(&self, query: &str) -> Result<Vec<Passage>, Stop> {
        let words = words(query);
        let (mut found, mut start) = (Vec::new(), 0);
        while start < words.len() {
            let mut next = start + 1;
            for end in (start + 1..=words.len().min(start + NAME_WORDS)).rev() {
                // The start of a longer name, as `L4x4` is in `L4x4 x 9/8`, names nothing.
                let cut = words.get(end).is_some_and(|word| word.trim_matches(['x', 'X', '×']).is_empty());
                if let Some(section) = self.section_passage(&words[start..end].join(" "))?.filter(|_| !cut) {
                    found.push(section);
                    next = end;
                    break;
                }
            }
            start = next;
        }
        Ok(found)
    }

    /// The sections nearest to the part of `query` that is shaped like a name, such as `W14x91` or `IPE 305`.
    fn nearest_to(&self, query: &str, count: usize) -> Result<Vec<Passage>, Stop> {
        let words = words(query);
        let sized = |word: &str| word.contains(|c: char| c.is_ascii_digit()) || ["x", "X", "×"].contains(&word);
        for start in 0..words.len() {
            let sizes = words[start + 1..].iter().take_while(|word| sized(word)).count();
            let typed = words[start..=start + sizes].join(" ");
            let letters = |name: &str| name.split(|c: char| !c.is_alphabetic()).next().unwrap_or("").to_uppercase();
            // One letter and one number, as in H20 or C30, is a bar or a grade.
            let shaped = letters(&typed).len() > 1 || typed[1..].contains(['x', 'X', '×']);
            if sized(&typed) && typed.starts_with(|c: char| c.is_ascii_alphabetic()) && shaped {
                let nearest = self.nearest(&typed, count)?;
                if nearest.first().is_some_and(|name| letters(name) == letters(&typed)) {
                    return nearest.iter().filter_map(|name| self.section_passage(name).transpose()).collect();
                }
            }
        }
        Ok(Vec::new())
    }
}

fn words(query: &str) -> Vec<&str> {
    let words = query.split_whitespace().map(|word| word.trim_matches(['?', '!', ',', '.', ';', ':', '(', ')', '`']));
    words.filter(|word| !word.is_empty()).take(QUERY_WORDS).collect()
}
