//! Numbers in digits: decimal marks, thousands, exponents, fractions, and feet and inches.

use super::{Form, LONGEST_RUN, Number, Source};
use crate::units::Unit;

impl Source<'_> {
    /// The number in digits that starts at `at`, with its unit, and where it ends.
    pub(super) fn digits(&self, at: usize) -> Option<(Number, usize)> {
        let line_start = || self.chars[..at].iter().rev().find(|c| **c != ' ').is_none_or(|c| *c == '\n');
        let signed = self.get(at) == '-' && " (=,[:\t".contains(self.before(at)) && !line_start();
        let (mut number, mut end) = self.unsigned(at + usize::from(signed))?;
        if signed {
            number.value = -number.value;
            number.pair = number.pair.map(|[first, second]| [-first, second]);
        }
        let (suffix, suffix_end) = self.word(end);
        if number.form == Form::Whole && matches!(suffix.as_str(), "st" | "nd" | "rd" | "th") && !self.digit(suffix_end)
        {
            return Some((Number::new(number.value, Form::Ordinal), suffix_end));
        }
        // The digits of a mark or a bar take no unit from the next word, nor does the 250 of "250 in breadth".
        let spaced_in = self.get(end) == ' ' && self.word(end + 1).0 == "in" && self.get(end + 3) == ' ';
        let preposition = self.in_code(at) && self.get(end) == ' ' && number.form != Form::Decimal
            || matches!(self.unit_after_number(end), Some((_, true, _))) && number.value >= 100.0
            || spaced_in && number.value >= 100.0 && self.word(end + 4).0.starts_with("slab")
            || self.word(self.skip(end, " ")).0 == "in" && self.word(self.skip(end, " ") + 3).0 == "situ"
            || self.word(end + 1).0 == "square" && self.word(end + 8).0 == "in" && self.get(end + 10) == ' ';
        let quoted = self.get(end) == '"' && (self.before(at) == '#' || self.in_quotes(at));
        if let Some((part, part_end)) = self.added_fraction(end) {
            (number.value, number.form, end) = (number.value + part, Form::Fraction, part_end);
        }
        if !preposition && !quoted {
            end = self.attach_unit(&mut number, end);
        }
        number.value.is_finite().then_some((number, end))
    }

    /// Takes the unit that follows a number, and the inches that follow feet.
    pub(super) fn attach_unit(&self, number: &mut Number, at: usize) -> usize {
        let Some((unit, soft, end)) = self.unit_after_number(at) else { return at };
        (number.unit, number.soft) = (Some(unit), soft);
        if unit != Unit::FT || number.value.fract() != 0.0 {
            return end;
        }
        let start = self.skip(self.skip(self.skip(self.skip(end, "."), " "), "-"), " ");
        let Some((inches, inches_end)) = self.unsigned(start).or_else(|| self.spelled_count(start)) else { return end };
        let glued = self.before(end) == '\'' && !self.chars[end..start].contains(&' ');
        let closed = match self.unit_after_number(inches_end) {
            Some((Unit::IN, false, closed)) => closed,
            Some((Unit::IN, true, closed)) if !self.chars[end..start].contains(&'.') => closed,
            // The "in" of "9 ft 8 in each".
            None if self.word(inches_end + 1).0 == "in" && start == end + 1 => inches_end + 3,
            None if glued
                || inches.form == Form::Spelled
                    && self.chars[..end].ends_with(&['o', 'o', 't'])
                    && start == end + 1
                    && self.get(inches_end) != '-' =>
            {
                inches_end
            }
            _ => return end,
        };
        let counts_something = closed == inches_end && !glued && self.word(self.skip(closed, " ")).0.ends_with('s');
        if inches.value >= 12.0 || counts_something {
            return end;
        }
        let total = number.value.abs() * 12.0 + inches.value;
        let (value, unit) =
            if total > 72.0 && total % 3.0 == 0.0 { (total / 12.0, Unit::FT) } else { (total, Unit::IN) };
        *number = Number { unit: Some(unit), ..Number::new(value.copysign(number.value), Form::Fraction) };
        closed
    }

    /// Whether `at` lies in a quoted word or value, as in `"C3"` or `rows="2 3"`.
    fn in_quotes(&self, at: usize) -> bool {
        let Some(start) = (at.saturating_sub(40)..at).rfind(|at| "\"\n".contains(self.get(*at))) else { return false };
        let opens = self.get(start) == '"' && !self.before(start).is_alphanumeric();
        opens && (self.before(start) == '=' || !self.chars[start..at].contains(&' '))
    }

    /// Whether the digits at `at` belong to a mark or a bar size, as in `H20,200`.
    fn in_code(&self, at: usize) -> bool {
        self.before(at).is_alphabetic() && !"xX".contains(self.before(at)) || self.before(at) == '#'
    }

    fn run(&self, at: usize) -> (String, usize) {
        let end = (at..).find(|&end| !self.digit(end) || end == at + LONGEST_RUN).unwrap_or(at);
        (self.chars.get(at..end).unwrap_or_default().iter().collect(), end)
    }

    fn unsigned(&self, at: usize) -> Option<(Number, usize)> {
        let leading_point = self.get(at) == '.'
            && self.digit(at + 1)
            && (!self.before(at).is_alphanumeric() && self.before(at) != '.' || "xX".contains(self.before(at)));
        if !self.digit(at) && !leading_point {
            return None;
        }
        if let Some((value, end)) = self.fraction(at) {
            return Some((Number::new(value, Form::Fraction), end));
        }
        let (mut text, mut end) = self.run(at);
        let mut number = Number::new(0.0, Form::Whole);
        // Diameters such as Ø12,5 and Ø0,40.
        let decimal = self.before(at) == 'ø'
            && (text == "0" || self.get(end + 1) != '2' && !self.digit(end + 2) && !self.get(end + 2).is_alphabetic());
        if (!self.in_code(at) || decimal && self.get(end) == ',') && !self.listed[at] && !leading_point {
            end = self.separators(at, &mut text, &mut number, end);
        }
        if self.get(end) == '.' && self.digit(end + 1) && number.form == Form::Whole {
            let (decimals, decimals_end) = self.run(end + 1);
            (text, end, number.form, number.pair) = (format!("0{text}.{decimals}"), decimals_end, Form::Decimal, None);
        }
        if text == "10" && self.get(end) == '^' && self.exponent(at).is_some() {
            (text, end) = ("1".into(), at);
        }
        if let Some((power, power_end)) = self.exponent(end) {
            (text, end, number.form, number.pair) = (format!("{text}e{power}"), power_end, Form::Decimal, None);
        }
        number.value = text.parse().ok()?;
        let mixed = self.skip(self.skip(end, "-"), " ");
        if let Some((part, part_end)) =
            self.fraction(mixed).filter(|_| number.form == Form::Whole && mixed > end && self.before(at) != '#')
        {
            let pair = Some([number.value, part]);
            return Some((Number { pair, ..Number::new(number.value + part, Form::Fraction) }, part_end));
        }
        Some((number, end))
    }

    /// Reads `29,000`, `30 000 MPa` and `3,5` as one number; `0,6,12` is left as a list.
    fn separators(&self, at: usize, text: &mut String, number: &mut Number, first_end: usize) -> usize {
        let separator = self.get(first_end);
        if !", ".contains(separator) || self.before(at) == separator && self.digit(at.wrapping_sub(2)) {
            return first_end;
        }
        let (mut groups, mut end) = (Vec::new(), first_end);
        while self.get(end) == separator && self.digit(end + 1) && groups.len() < 5 {
            let (group, group_end) = self.run(end + 1);
            groups.push(group);
            end = group_end;
        }
        let thousands = text.len() <= 3 && !text.starts_with('0') && groups.iter().all(|group| group.len() == 3);
        let unit = self.unit_after_number(end).map(|(unit, ..)| unit);
        let goes_on = self.get(end) == '.' && self.digit(end + 1)
            || self.word(end).0.len() == 1 && unit.is_none() && !"xXeE".contains(self.get(end));
        if groups.is_empty()
            || separator == ' ' && !(thousands && groups[0].ends_with("00") && groups[0].starts_with('0'))
        {
            return first_end;
        }
        if let ([group], Ok(first)) = (&groups[..], text.parse()) {
            number.pair = group.parse().ok().map(|second| [first, second]).filter(|_| separator == ',');
        }
        // No building has a dimension of thousands of metres.
        // Nor is the mantissa of a small number in thousands.
        if thousands
            && unit != Some(Unit::M)
            && self.exponent(end).is_none_or(|(power, _)| !power.starts_with('-'))
            && (groups.len() == 1 || unit.is_some() || groups[1] == "000")
        {
            *text += &groups.concat();
            end
        } else if groups.len() == 1 && !goes_on && text.len() <= 4 && !self.lists {
            (*text, number.form) = (format!("{text}.{}", groups[0]), Form::Decimal);
            end
        } else {
            number.pair = None;
            first_end
        }
    }

    /// `e-3` or `× 10^-3`.
    fn exponent(&self, at: usize) -> Option<(String, usize)> {
        let times = self.skip(self.skip(self.skip(at, " "), "×xX*"), " ");
        let multiplied = self.chars.get(at..times)?.iter().any(|c| *c != ' ') || times == at;
        let start = match self.get(at) {
            'e' | 'E' => at + 1,
            _ if multiplied && self.chars.get(times..times + 3) == Some(&['1', '0', '^']) => self.skip(times + 3, "("),
            _ => return None,
        };
        let (digits, end) = self.run(self.skip(start, "+-"));
        let sign = if self.get(start) == '-' { "-" } else { "" };
        let end = if self.before(start) == '(' { self.skip(end, ")") } else { end };
        (1..=3).contains(&digits.len()).then(|| (format!("{sign}{digits}"), end))
    }

    /// A fraction of an inch, in lowest terms. `8/15` and `30/60` are pairs of numbers.
    fn fraction(&self, at: usize) -> Option<(f64, usize)> {
        let (top, slash) = self.run(at);
        let (bottom, end) = self.run(slash + 1);
        let (top, bottom): (u32, u32) = (top.parse().ok()?, bottom.parse().ok()?);
        let alone = self.get(slash) == '/' && self.get(end) != '/' && self.before(at) != '/';
        (alone && top % 2 == 1 && top < bottom && [2, 4, 8, 16].contains(&bottom))
            .then(|| (f64::from(top) / f64::from(bottom), end))
    }
}
