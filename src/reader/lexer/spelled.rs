//! Numbers in words.

use super::{Form, Number, Source};
use crate::units::Unit;

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
    sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth";

fn place(words: &str, word: &str) -> Option<f64> {
    words.split(' ').position(|known| known == word).map(|at| at as f64)
}

/// The value of a number word below a hundred, or of its plural ("three twenties").
fn simple(word: &str) -> Option<f64> {
    let known = |word: &str| place(SMALL, word).or_else(|| place(TENS, word).map(|at| 20.0 + 10.0 * at));
    let plural = || match word {
        "ones" => None,
        "sixes" => Some(6.0),
        _ => word.strip_suffix("ies").map_or(word.strip_suffix('s').and_then(known), |stem| known(&format!("{stem}y"))),
    };
    known(word).or_else(plural).or((word == "fourty").then_some(40.0))
}

fn denominator(word: &str) -> Option<f64> {
    match word.strip_suffix('s').unwrap_or(word) {
        "half" => Some(2.0),
        "quarter" => Some(4.0),
        "eighth" => Some(8.0),
        "tenth" => Some(10.0),
        "sixteenth" => Some(16.0),
        _ => None,
    }
}

impl Source<'_> {
    /// The number in words that starts at `at`, with its unit, and where it ends.
    pub(super) fn spelled(&self, at: usize) -> Option<(Number, usize)> {
        let (word, word_end) = self.word(at);
        let plain = |value| Some((Number::new(value, Form::Spelled), word_end));
        let (value, end) = match word.as_str() {
            "single" => return plain(1.0),
            "double" if matches!(self.next_word(word_end).0.as_str(), "u" | "you") => return None,
            "double" | "doubled" | "doubles" | "twice" | "pair" | "twin" | "couple" => return plain(2.0),
            "triple" | "tripled" | "treble" => return plain(3.0),
            "halve" | "halved" => return plain(0.5),
            "dozen" => return plain(12.0),
            "half" => match self.phrase(word_end, "a dozen").or(self.phrase(word_end, "dozen")) {
                Some(end) => (6.0, end),
                None => (0.5, self.phrase(word_end, "a").or(self.phrase(word_end, "an")).unwrap_or(word_end)),
            },
            "quarter" => (0.25, word_end),
            "oh" if self.before(at) == ' ' && simple(&self.next_word(word_end).0).is_some_and(|digit| digit < 10.0) => {
                return plain(0.0);
            }
            "a" | "an" if self.measure_follows(word_end) => (1.0, word_end),
            "inch" | "foot" | "metre" | "meter" if self.added_fraction(word_end).is_some() => (1.0, at),
            _ => match place(ORDINALS, &word) {
                Some(index) => return Some((Number::new(index + 1.0, Form::Ordinal), word_end)),
                None => self.cardinal(at)?,
            },
        };
        let mut number = Number::new(value, Form::Spelled);
        let mut end = self.phrase(end, "of an").or(self.phrase(end, "of a")).filter(|_| value < 1.0).unwrap_or(end);
        let add_fraction = |number: &mut Number, end: &mut usize| {
            if let Some((part, part_end)) = self.added_fraction(*end) {
                (number.value, *end) = (number.value + part, part_end);
            }
        };
        add_fraction(&mut number, &mut end);
        // The N of "four N twenties" names a bar.
        if self.next_word(end).0 != "n" {
            end = self.attach_unit(&mut number, end);
        }
        add_fraction(&mut number, &mut end);
        Some((number, end))
    }

    /// A whole number in words with no unit, as the "six" of "ten foot six".
    pub(super) fn spelled_count(&self, at: usize) -> Option<(Number, usize)> {
        self.below_hundred(at).map(|(value, end)| (Number::new(value, Form::Spelled), end))
    }

    fn next_word(&self, at: usize) -> (String, usize) {
        self.word(self.skip(at, " -"))
    }

    /// The end of `phrase`, if it follows `at`.
    pub(super) fn phrase(&self, at: usize, phrase: &str) -> Option<usize> {
        phrase.split(' ').try_fold(at, |at, wanted| {
            let (word, end) = self.next_word(at);
            (word == wanted).then_some(end)
        })
    }

    fn measure_follows(&self, at: usize) -> bool {
        let (word, end) = self.next_word(at);
        let length = matches!(Unit::named(&word), Some(Unit::M | Unit::FT | Unit::IN)) && word.len() > 3;
        length && !word.ends_with('s') && self.get(end) != '-'
    }

    /// "and a half", "and three quarters".
    pub(super) fn added_fraction(&self, at: usize) -> Option<(f64, usize)> {
        let (top, end) = self.next_word(self.phrase(at, "and")?);
        let top = if matches!(top.as_str(), "a" | "an") { 1.0 } else { simple(&top)? };
        let (bottom, end) = self.next_word(end);
        Some((top / denominator(&bottom)?, end))
    }

    fn below_hundred(&self, at: usize) -> Option<(f64, usize)> {
        let (word, end) = self.word(at);
        let value = simple(&word)?;
        let (next, next_end) = self.next_word(end);
        match simple(&next) {
            Some(ones) if value >= 20.0 && (1.0..10.0).contains(&ones) && !word.ends_with('s') => {
                Some((value + ones, next_end))
            }
            _ => Some((value, end)),
        }
    }

    fn cardinal(&self, at: usize) -> Option<(f64, usize)> {
        let (mut value, mut end) = match self.word(at).0.as_str() {
            "hundred" | "thousand" => (1.0, at),
            "point" if simple(&self.next_word(at + 5).0).is_some_and(|digit| digit < 10.0) => (0.0, at),
            _ => self.below_hundred(at)?,
        };
        let mut thousands = 0.0;
        for (scale, size) in [("hundred", 100.0), ("thousand", 1000.0), ("hundred", 100.0), ("dozen", 12.0)] {
            let Some(scaled) = self.phrase(end, scale) else { continue };
            (value, end) = (value * size, scaled);
            if scale == "thousand" {
                (thousands, value) = (value, 0.0);
            }
            let start = self.skip(self.phrase(end, "and").unwrap_or(end), " -");
            let next_number = |end| scale == "hundred" && self.phrase(end, "hundred").is_some();
            if let Some((rest, rest_end)) =
                self.below_hundred(start).filter(|(_, end)| scale != "dozen" && !next_number(*end))
            {
                (value, end) = (value + rest, rest_end);
            }
        }
        value += thousands;
        if let Some(mut at) = self.phrase(end, "point") {
            let mut scale = 0.1;
            loop {
                let (word, word_end) = self.next_word(at);
                let digit = simple(&word).or((word == "oh").then_some(0.0));
                let Some(digit) = digit.filter(|digit| *digit < 10.0) else { break };
                (value, scale, at, end) = (value + digit * scale, scale / 10.0, word_end, word_end);
            }
        }
        let (next, next_end) = self.next_word(end);
        match denominator(&next) {
            Some(bottom) if value < bottom && (value % 2.0 == 1.0 || bottom == 10.0) => {
                Some((value / bottom, next_end))
            }
            _ => Some((value, end)),
        }
    }
}
