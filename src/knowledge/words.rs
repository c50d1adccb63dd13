//! The words of a query: stems, without filler, each with its aliases.

use std::collections::HashSet;
use std::sync::LazyLock;

use tantivy::tokenizer::{
    AsciiFoldingFilter, Language, LowerCaser, RemoveLongFilter, SimpleTokenizer, Stemmer, TextAnalyzer,
};

/// A longer query is cut here: what is asked is by then plain.
const MOST_CONCEPTS: usize = 64;

/// Each line's stems. The first line is filler; each of the others is a set of aliases.
static ALIASES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let lines = include_str!("../../index/aliases.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(stems).collect()
});

/// One thing that a query speaks of.
#[derive(Clone, Debug)]
pub(super) struct Concept {
    /// The stem of the word that was typed, then those of its aliases.
    pub stems: Vec<String>,
}

impl Concept {
    /// Whether a text with these stems speaks of it.
    pub fn is_among(&self, stems: &HashSet<String>) -> bool {
        self.stems.iter().any(|stem| stems.contains(stem))
    }
}

pub(super) fn analyzer() -> TextAnalyzer {
    TextAnalyzer::builder(SimpleTokenizer::default())
        .filter(RemoveLongFilter::limit(40))
        .filter(LowerCaser)
        .filter(AsciiFoldingFilter)
        .filter(Stemmer::new(Language::English))
        .build()
}

pub(super) fn stems(text: &str) -> Vec<String> {
    let mut stems = Vec::new();
    analyzer().token_stream(text).process(&mut |token| stems.push(token.text.clone()));
    stems
}

pub(super) fn concepts(query: &str) -> Vec<Concept> {
    let mut seen: HashSet<_> = ALIASES[0].iter().cloned().collect();
    let typed = stems(query).into_iter().filter(|stem| seen.insert(stem.clone())).take(MOST_CONCEPTS);
    let with_aliases = |stem: String| {
        let aliases = ALIASES[1..].iter().filter(|set| set.contains(&stem)).flatten().filter(|alias| **alias != stem);
        Concept { stems: [stem.clone()].into_iter().chain(aliases.cloned()).collect() }
    };
    typed.map(with_aliases).collect()
}
