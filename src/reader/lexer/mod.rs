//! Text to atoms: numbers with their units, words and punctuation. The lexer decides no meaning.

mod digits;
mod glyphs;
mod spelled;
mod table;
mod unit;

use std::ops::Range;

use crate::units::{Quantity, Unit};

/// A longer run of letters or digits is cut, so that the time to lex stays in proportion to the text.
const LONGEST_RUN: usize = 100;

/// The smallest piece of a request that can have a role.
#[derive(Clone, Debug, PartialEq)]
pub struct Atom {
    /// Its bytes in the request.
    pub span: Range<usize>,
    /// Its plain form, in lower case.
    pub text: String,
    /// What it is.
    pub kind: Kind,
    /// The number of spaces before it; a line's first atom has at least one.
    pub gap: usize,
    /// In a table, the atoms of its column's header.
    pub header: Option<Range<usize>>,
}

/// What an atom is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A run of letters.
    Word,
    /// One punctuation mark, a tab or a line break.
    Mark,
    /// A unit that follows no number, as in a header.
    Unit(Unit),
    /// A number in digits or words.
    Number(Number),
}

/// A number as it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    /// Its value.
    pub value: f64,
    /// The unit written with it.
    pub unit: Option<Unit>,
    /// How it was written.
    pub form: Form,
    /// The two numbers that it could also be: `0,120` as a point, `18 1/2"` as a count and a size.
    pub pair: Option<[f64; 2]>,
    /// Whether its unit is an "in" that could be the preposition.
    pub soft: bool,
}

/// How a number was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Digits alone.
    Whole,
    /// With a decimal mark or an exponent.
    Decimal,
    /// With a fraction, or as feet and inches.
    Fraction,
    /// In words.
    Spelled,
    /// "Second", "2nd".
    Ordinal,
}

impl Number {
    pub(super) fn new(value: f64, form: Form) -> Self {
        Self { value, unit: None, form, pair: None, soft: false }
    }

    /// The number with its unit, if it has one.
    pub fn quantity(&self) -> Option<Quantity> {
        self.unit.map(|unit| Quantity::new(self.value, unit))
    }
}

impl Atom {
    /// The number that it is.
    pub fn number(&self) -> Option<Number> {
        match self.kind {
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Whether its plain form is one of the space-separated `words`.
    pub fn is(&self, words: &str) -> bool {
        words.split(' ').any(|word| word == self.text)
    }
}

/// Splits `text` into atoms.
pub fn lex(text: &str) -> Vec<Atom> {
    let glyphs = glyphs::plain(text);
    let chars: Vec<char> = glyphs.iter().map(|glyph| glyph.c).collect();
    let source = Source::new(&chars);
    let mut atoms: Vec<Atom> = Vec::new();
    let (mut at, mut gap) = (0, 1);
    while at < chars.len() {
        let (kind, end) = source.atom(at, atoms.last());
        let word: String = chars[at..end].iter().flat_map(|c| c.to_lowercase()).collect();
        let repeated = kind == Kind::Mark && atoms.last().is_some_and(|last| last.text == word && word != "\t");
        if word == " " {
            gap += 1;
        } else if !(repeated && "\n-=_.*#!".contains(&word)) {
            let span = glyphs[at].span.start..glyphs[end - 1].span.end;
            let next_gap = usize::from(word == "\n" || word == "\t");
            atoms.push(Atom { span, text: word, kind, gap, header: None });
            gap = next_gap;
        }
        at = end;
    }
    table::find_headers(&mut atoms);
    atoms
}

/// The plain characters of a request.
struct Source<'a> {
    chars: &'a [char],
    /// For each character, whether it stands in a CSV row, or in brackets that hold only a list of numbers.
    listed: Vec<bool>,
    /// Whether it writes lists as `0,15,30`, so that a comma is no decimal mark.
    lists: bool,
}

impl<'a> Source<'a> {
    fn new(chars: &'a [char]) -> Self {
        let mut listed = vec![false; chars.len()];
        let mut open = None;
        for (at, c) in chars.iter().enumerate() {
            match c {
                '[' | '(' | '{' => open = Some(at),
                ']' | ')' | '}' => {
                    let inside = open.take().map_or(0..0, |open| open + 1..at);
                    let spaced = chars[inside.clone()].windows(2).any(|pair| matches!(pair, [',' | ';', ' ']));
                    listed[inside].fill(!spaced);
                }
                '0'..='9' | ',' | ';' | '.' | ' ' | '-' | '\n' => {}
                _ => open = None,
            }
        }
        let (mut start, mut above) = (0, 0);
        for line in chars.split(|c| *c == '\n') {
            // In a CSV row every comma parts two cells.
            let commas = line.iter().filter(|c| **c == ',').count();
            let row = commas >= 2 && commas == above && !line.contains(&';');
            if row {
                listed[start..start + line.len()].fill(true);
            }
            let header = !line.windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == ',');
            (start, above) = (start + line.len() + 1, if row || header { commas } else { 0 });
        }
        let short = |group: &[char]| (1..=2).contains(&group.len());
        let lists = chars.split(|c| !c.is_ascii_digit() && *c != ',').any(|run| {
            let groups: Vec<&[char]> = run.split(|c| *c == ',').collect();
            groups.len() > 2 && groups[0] == ['0'] && groups[1..3].iter().all(|group| short(group))
        });
        Self { chars, listed, lists }
    }

    /// The character at `at`; NUL outside the text.
    fn get(&self, at: usize) -> char {
        self.chars.get(at).copied().unwrap_or('\0')
    }

    fn before(&self, at: usize) -> char {
        self.get(at.wrapping_sub(1))
    }

    fn digit(&self, at: usize) -> bool {
        self.get(at).is_ascii_digit()
    }

    /// The place after one of `any`, if one stands at `at`.
    fn skip(&self, at: usize, any: &str) -> usize {
        at + usize::from(any.contains(self.get(at)))
    }

    /// The letters from `at`, in lower case, and where they end. The x of `300Wx600D` ends a word.
    fn word(&self, at: usize) -> (String, usize) {
        let letter = |c: char| c.is_alphabetic() && c != 'ø';
        let mut end = (at..).find(|&end| !letter(self.get(end)) || end == at + LONGEST_RUN).unwrap_or(at);
        // The parts of liveLoad are words; those of kPa are not.
        let hump = |hump: &usize| {
            self.get(*hump).is_uppercase() && self.before(*hump).is_lowercase() && self.get(hump + 1).is_lowercase()
        };
        end = (at + 3..end).find(hump).unwrap_or(end);
        if (2..=3).contains(&(end - at)) && matches!(self.before(end), 'x' | 'X') && self.digit(end) {
            end -= usize::from(self.before(at).is_ascii_digit());
        }
        (self.chars.get(at..end).unwrap_or_default().iter().flat_map(|c| c.to_lowercase()).collect(), end)
    }

    fn atom(&self, at: usize, last: Option<&Atom>) -> (Kind, usize) {
        let in_word = self.before(at).is_alphabetic();
        if let Some((number, end)) =
            self.digits(at).or_else(|| self.spelled(at).filter(|(_, end)| !in_word && *end > at))
        {
            return (Kind::Number(number), end);
        }
        let (word, end) = self.word(at);
        if word.is_empty() {
            return (Kind::Mark, at + 1);
        }
        let introduced = last.is_some_and(|last| last.is("( [ ] ) } _ , ; % # | \t in"));
        let of_column = matches!(word.as_str(), "foot" | "feet")
            && last.is_some_and(|last| last.is("the its their pinned fixed hinged column clamped"));
        match self.unit(at).filter(|_| !of_column) {
            Some((unit, unit_end)) if unit_end > end || (word.len() > 1 && !self.digit(end) && word != "in") => {
                (Kind::Unit(unit), unit_end)
            }
            Some((unit, _)) if introduced && !self.digit(end) && word != "n" && word != "k" => {
                let preposition = word == "in" && self.get(end) == ' ' && self.get(end + 1).is_alphanumeric();
                (if preposition { Kind::Word } else { Kind::Unit(unit) }, end)
            }
            _ => (Kind::Word, end),
        }
    }
}

#[cfg(test)]
mod tests;
