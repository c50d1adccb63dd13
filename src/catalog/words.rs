//! A typed section name, split into its words and numbers.

use unicode_normalization::UnicodeNormalization;

/// Words that say nothing about which section is meant.
const FILLER: &[&str] = &[
    "X",
    "BY",
    "THE",
    "AN",
    "SECTION",
    "SECTIONS",
    "SHAPE",
    "SHAPES",
    "PROFILE",
    "STEEL",
    "STRUCTURAL",
    "SIZE",
    "AISC",
    "CISC",
    "METRIC",
    "IN",
    "INCH",
    "INCHES",
    "MM",
    "LB",
    "LBS",
    "POUND",
    "POUNDS",
    "KG",
    "PRECAST",
    "PRESTRESSED",
    "CONCRETE",
    "BRIDGE",
    "PCI",
    "DEEP",
    "THICK",
    "WALL",
    "DIA",
    "DIAMETER",
    "OD",
    "EQUAL",
    "UNEQUAL",
    "LEG",
    "IRON",
    "ROLLED",
    "FINISHED",
    "FORMED",
    "WEIGHT",
    "PER",
    "FOOT",
    "FT",
    "PLF",
    "NO",
    "WITH",
    "WEIGHING",
    "KILOS",
    "EUROPEAN",
];

/// The parts of a name, each kind in the order typed.
#[derive(Debug, Default)]
pub(super) struct Typed {
    /// The words in upper case, without filler.
    pub words: Vec<String>,
    /// The numbers, with `3 1/2` as one.
    pub numbers: Vec<f64>,
    /// The numbers, with `3 1/2` as two.
    pub split_numbers: Vec<f64>,
}

impl Typed {
    pub fn new(text: &str) -> Self {
        let text = plain(text).replace("KG/M", " ").replace("/FT", " ");
        let mut typed = Self::default();
        let mut rest = text.trim().strip_prefix("A ").unwrap_or(text.trim());
        if let Some(after) =
            rest.strip_prefix('2').and_then(|after| after.trim_start_matches([' ', '-']).strip_prefix('L'))
            && !after.starts_with(char::is_alphabetic)
        {
            typed.words.push("2L".into());
            rest = after;
        }
        // Whether the last part was a whole number, which a fraction may complete.
        let mut whole = false;
        while let Some(first) = rest.chars().next() {
            let numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | '/');
            let length = if first.is_alphabetic() {
                rest.find(|c: char| !c.is_alphabetic())
            } else if numeric(first) {
                rest.find(|c| !numeric(c))
            } else {
                Some(first.len_utf8())
            };
            let part;
            (part, rest) = rest.split_at(length.unwrap_or(rest.len()));
            if part.contains(|c: char| c.is_ascii_digit()) {
                whole = typed.push_number(part.trim_end_matches('.'), whole);
            } else if first.is_alphabetic() {
                whole = false;
                // A unit may run into the next cross, as in 4INX4IN.
                if !FILLER.contains(&part) && !FILLER.contains(&part.strip_suffix('X').unwrap_or(part)) {
                    typed.words.push(part.into());
                }
            }
        }
        typed
    }

    /// Adds a decimal or a fraction, and tells whether it was a whole number. A malformed one matches nothing.
    fn push_number(&mut self, part: &str, after_whole: bool) -> bool {
        let number = |digits: &str| digits.parse().unwrap_or(f64::NAN);
        let fraction = part.split_once('/').map(|(over, under)| number(over) / number(under));
        let value = fraction.unwrap_or_else(|| number(part));
        self.split_numbers.push(value);
        match self.numbers.last_mut() {
            Some(last) if after_whole && fraction.is_some() => *last += value,
            _ => self.numbers.push(value),
        }
        fraction.is_none() && value.fract() == 0.0
    }

    /// Removes the first run of words that spells one of `phrases`, and tells whether there was one.
    pub fn take(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| {
            let length = phrase.split(' ').count();
            let found = self.words.windows(length).position(|run| run.iter().eq(phrase.split(' ')));
            found.map(|at| self.words.drain(at..at + length)).is_some()
        })
    }

    /// Removes every one of `words`.
    pub fn discard(&mut self, words: &[&str]) {
        self.words.retain(|word| !words.contains(&word.as_str()));
    }
}

/// `text` in upper case, with crosses as X, `3½` as `3 1/2` and a decimal comma as a point.
fn plain(text: &str) -> String {
    let mut spaced = String::new();
    for (i, c) in text.char_indices() {
        let between_digits = || {
            text[..i].ends_with(|c: char| c.is_ascii_digit()) && text[i + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        match c {
            '¼'..='¾' | '⅐'..='⅞' => spaced.extend([' ', c]),
            '×' | '*' | '✕' | 'х' | 'Х' => spaced.push_str(" X "),
            ',' if between_digits() => spaced.push('.'),
            'Ø' | 'ø' | '⌀' => spaced.push(' '),
            _ => spaced.push(c),
        }
    }
    spaced.nfkc().map(|c| if c == '⁄' { '/' } else { c.to_ascii_uppercase() }).collect()
}
