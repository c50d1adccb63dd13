//! Units as people write them: `kN/sq.m`, `pounds per foot`, `in.^4`.

use super::Source;
use crate::units::Unit;

/// Words after which "in" is the preposition.
const AFTER_PREPOSITION: &str = "the a an each every total all both either one two three four number my this that \
    these its it y z e n plan x width depth height breadth";

/// Words after which it is surely inches.
const AFTER_INCHES: &str =
    "deep wide thick high tall long square round by and or o oc on at for with cover clear slab slabs";

impl Source<'_> {
    /// The unit after a number, whether it might be the word "in", and where it ends.
    pub(super) fn unit_after_number(&self, at: usize) -> Option<(Unit, bool, usize)> {
        let mut start = self.skip(at, " -");
        start += usize::from(self.get(at) == ' ' && self.get(start) == ' ' && self.get(start + 1) != ' ');
        match self.get(start) {
            '"' if start == at || !self.get(start + 1).is_alphanumeric() => return Some((Unit::IN, false, start + 1)),
            '\'' if start == at && self.word(start + 1).0 != "s" => return Some((Unit::FT, false, start + 1)),
            _ => {}
        }
        let (unit, end) = self.unit(start)?;
        let (word, word_end) = self.word(start);
        let (next, next_end) = self.word(self.skip(end, " "));
        let alone = end == word_end;
        // The N of `4N20` and `4 N 20` names a bar.
        if alone && self.digit(end) || alone && matches!(word.as_str(), "n" | "k") && self.digit(self.skip(end, " -")) {
            return None;
        }
        // "N-S" is a direction.
        if word == "n" && alone && (self.get(start) == 'n' || "-/".contains(self.get(end))) {
            return None;
        }
        let soft =
            alone && word == "in" && self.get(at) == ' ' && self.get(end) == ' ' && self.get(end + 1).is_alphanumeric();
        let product = next == "x" && self.digit(self.skip(next_end, " "));
        if soft && !product && AFTER_PREPOSITION.split(' ').any(|word| word == next) {
            return None;
        }
        Some((unit, soft && !product && !AFTER_INCHES.split(' ').any(|word| word == next), end))
    }

    /// The longest unit that starts at `at`.
    pub(super) fn unit(&self, at: usize) -> Option<(Unit, usize)> {
        let (top, end) = self.powered(at)?;
        let between = self.skip(end, " ");
        let (word, word_end) = self.word(between);
        let divided = match word.as_str() {
            "per" | "a" => Some(word_end),
            _ => (self.get(between) == '/').then_some(between + 1),
        };
        let compound = divided.and_then(|at| self.powered(self.skip(at, " "))).and_then(|(bottom, end)| {
            let top = Unit::named(&top).map_or(top.as_str(), |unit| unit.symbol());
            Some((Unit::named(&format!("{top}/{bottom}"))?, end))
        });
        compound.or_else(|| Some((Unit::named(&top)?, end)))
    }

    /// A unit's name with its power, as `m2`, however the power was written.
    fn powered(&self, at: usize) -> Option<(String, usize)> {
        let (mut word, mut end) = self.word(at);
        let mut power = match word.as_str() {
            "" => return None,
            "sq" | "square" => "2",
            "cu" | "cubic" => "3",
            _ => "",
        };
        if !power.is_empty() || matches!(word.as_str(), "linear" | "lineal" | "running") {
            (word, end) = self.word(self.skip(self.skip(end, "."), " "));
        }
        if power.is_empty() {
            let raised = self.skip(self.skip(end, "."), "^");
            let single = !self.digit(self.skip(raised + 1, "."));
            let (next, next_end) = self.word(self.skip(end, " "));
            match self.get(raised) {
                '2' if single => (power, end) = ("2", raised + 1),
                '3' if single => (power, end) = ("3", raised + 1),
                '4' if single => (power, end) = ("4", raised + 1),
                _ if next == "squared" => (power, end) = ("2", next_end),
                _ if next == "to" => {
                    let fourth = self.phrase(next_end, "the fourth");
                    (power, end) = fourth.map_or((power, end), |end| ("4", end));
                }
                _ => {}
            }
        }
        let symbol = Unit::named(&word).map_or(word.as_str(), |unit| unit.symbol());
        Some((format!("{symbol}{power}"), end))
    }
}
