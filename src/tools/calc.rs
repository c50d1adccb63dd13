//! A calculator with units, so that no model ever does arithmetic.

use std::fmt;

use crate::units::{Dimension, GRAVITY, Quantity, System, Unit, significant};

/// The longest expression, in bytes.
const MOST_BYTES: usize = 2000;
/// The deepest nesting of parentheses, signs and powers.
const MOST_DEPTH: usize = 40;

/// What an expression comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Calculated {
    /// A pure number.
    Number(f64),
    /// A quantity that a spec can hold, in the expression's own unit where it has one of that kind.
    Quantity(Quantity),
    /// Any other product of force and length, such as a moment or a volume.
    Compound {
        /// The number, in `unit`.
        value: f64,
        /// The unit, such as `kN*m`.
        unit: String,
    },
}

impl fmt::Display for Calculated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&significant(*number, 12)),
            Self::Quantity(quantity) => quantity.fmt(f),
            Self::Compound { value, unit } => write!(f, "{} {unit}", significant(*value, 12)),
        }
    }
}

/// Evaluates `+ - * / ^`, parentheses, `min`, `max`, `sqrt` and `pi` over numbers and quantities.
///
/// A closing `to UNIT` converts the result: `(24 in - 2 * 40 mm) / 2 to mm`.
pub fn evaluate(expression: &str) -> Result<Calculated, String> {
    if expression.len() > MOST_BYTES {
        return Err(format!("The expression is longer than {MOST_BYTES} characters; split it into steps."));
    }
    let mut parser = Parser { rest: expression, units: Vec::new(), depth: 0 };
    let value = parser.sum()?;
    let wanted = if parser.word("to") { Some(parser.unit().ok_or_else(|| parser.expected("a unit"))?) } else { None };
    if !parser.rest.trim().is_empty() {
        return Err(parser.expected("an operator or a known unit"));
    }
    let result = match wanted {
        Some(unit) => value.alike(Value::of(1.0, unit), "convert").map(|()| Calculated::Quantity(value.in_unit(unit))),
        None => Ok(value.presented(&parser.units)),
    }?;
    match result {
        Calculated::Number(value)
        | Calculated::Quantity(Quantity { value, .. })
        | Calculated::Compound { value, .. } => finite(value).map(|_| result),
    }
}

fn finite(number: f64) -> Result<f64, String> {
    let fault = "The result is not a finite number; check for a division by zero or the root of a negative value.";
    if number.is_finite() { Ok(number) } else { Err(fault.into()) }
}

/// An amount in m and N, with its powers of length and force.
#[derive(Clone, Copy)]
struct Value {
    si: f64,
    powers: [f64; 2],
}

/// A density counts as a unit weight, so that a thickness times a density is an area load.
fn weight_factor(unit: Unit) -> f64 {
    unit.factor() * if unit.dimension() == Dimension::Density { GRAVITY } else { 1.0 }
}

fn powers(dimension: Dimension) -> [f64; 2] {
    match dimension {
        Dimension::Length => [1.0, 0.0],
        Dimension::Area => [2.0, 0.0],
        Dimension::Inertia => [4.0, 0.0],
        Dimension::Force => [0.0, 1.0],
        Dimension::LineLoad => [-1.0, 1.0],
        Dimension::Pressure => [-2.0, 1.0],
        Dimension::Density => [-3.0, 1.0],
    }
}

impl Value {
    fn number(si: f64) -> Self {
        Self { si, powers: [0.0; 2] }
    }

    fn of(number: f64, unit: Unit) -> Self {
        Self { si: number * weight_factor(unit), powers: powers(unit.dimension()) }
    }

    fn in_unit(self, unit: Unit) -> Quantity {
        Quantity::new(self.si / weight_factor(unit), unit)
    }

    fn alike(self, other: Self, doing: &str) -> Result<(), String> {
        let fault = || format!("Cannot {doing} values of different kinds; give each a unit of the same kind.");
        if self.powers == other.powers { Ok(()) } else { Err(fault()) }
    }

    fn times(self, other: Self) -> Result<Self, String> {
        Ok(Self { si: finite(self.si * other.si)?, powers: [0, 1].map(|i| self.powers[i] + other.powers[i]) })
    }

    fn over(self, other: Self) -> Result<Self, String> {
        Ok(Self { si: finite(self.si / other.si)?, powers: [0, 1].map(|i| self.powers[i] - other.powers[i]) })
    }

    fn raised(self, exponent: f64) -> Result<Self, String> {
        let powers = self.powers.map(|power| power * exponent);
        // Code formulas such as sqrt(f'c) hold in one unit only, so their root has no unit to give.
        if powers.iter().any(|power| power.fract() != 0.0) {
            return Err(
                "That power leaves a fraction of a unit; divide by the unit first: sqrt(30 MPa / 1 MPa).".into()
            );
        }
        Ok(Self { si: finite(self.si.powf(exponent))?, powers })
    }

    /// The value in the first of the `written` units that suits it, else in one made from them.
    fn presented(self, written: &[Unit]) -> Calculated {
        if self.powers == [0.0; 2] {
            return Calculated::Number(self.si);
        }
        let suits = |unit: &Unit| powers(unit.dimension()) == self.powers;
        if let Some(unit) = written.iter().copied().find(suits) {
            return Calculated::Quantity(self.in_unit(unit));
        }
        let us = written.first().is_some_and(|unit| unit.system() == System::Us);
        let first = |dimension| written.iter().copied().find(|unit| unit.dimension() == dimension);
        let force = first(Dimension::Force).unwrap_or(if us { Unit::KIP } else { Unit::KN });
        let length = match first(Dimension::Length) {
            Some(length) if self.powers[1] == 0.0 => length,
            _ if us && self.powers[1] == 0.0 => Unit::IN,
            _ if us => Unit::FT,
            _ => Unit::M,
        };
        let raised = |unit: Unit, power: f64| match power.abs() {
            1.0 => unit.symbol().to_owned(),
            power => format!("{}^{power}", unit.symbol()),
        };
        let mut unit = String::new();
        for (base, power) in [(force, self.powers[1]), (length, self.powers[0])] {
            let joint = match (unit.is_empty(), power < 0.0) {
                (true, true) => "1/",
                (true, false) => "",
                (false, true) => "/",
                (false, false) => "*",
            };
            if power != 0.0 {
                unit = format!("{unit}{joint}{}", raised(base, power));
            }
        }
        let value = self.si / length.factor().powf(self.powers[0]) / force.factor().powf(self.powers[1]);
        match Unit::named(&unit).filter(suits) {
            Some(named) => Calculated::Quantity(self.in_unit(named)),
            None => Calculated::Compound { value, unit },
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// The units met so far, in order.
    units: Vec<Unit>,
    depth: usize,
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim().chars().take(20).collect::<String>().as_str() {
            "" => format!("The expression ends where {what} is needed."),
            found => format!("Expected {what} at {found:?}."),
        }
    }

    fn sign(&mut self, signs: &[char]) -> bool {
        self.rest.trim_start().strip_prefix(signs).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self, word: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(word).filter(|rest| !rest.starts_with(char::is_alphabetic));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> Result<Value, String> {
        let mut sum = self.product()?;
        loop {
            let sign = match () {
                () if self.sign(&['+']) => 1.0,
                () if self.sign(&['-', '−']) => -1.0,
                () => return Ok(sum),
            };
            let term = self.product()?;
            sum.alike(term, "add or subtract")?;
            sum.si = finite(sum.si + sign * term.si)?;
        }
    }

    fn product(&mut self) -> Result<Value, String> {
        let mut product = self.power()?;
        loop {
            product = match () {
                () if self.sign(&['*', '×', '·']) || self.word("x") => product.times(self.power()?)?,
                () if self.sign(&['/', '÷']) => product.over(self.power()?)?,
                () => return Ok(product),
            };
        }
    }

    /// Every recursion passes through here, so this is where depth is bounded.
    fn power(&mut self) -> Result<Value, String> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(format!("The expression is nested more than {MOST_DEPTH} deep; split it into steps."));
        }
        let mut value = if self.sign(&['-', '−']) { self.power()?.times(Value::number(-1.0))? } else { self.atom()? };
        if self.sign(&['^']) {
            let exponent = self.power()?;
            if exponent.powers != [0.0; 2] {
                return Err("An exponent has no unit; write 5.2e-3 m^4, or (5.2 * 10^-3) * 1 m^4.".into());
            }
            value = value.raised(exponent.si)?;
        }
        self.depth -= 1;
        Ok(value)
    }

    fn atom(&mut self) -> Result<Value, String> {
        if self.word("pi") {
            return Ok(Value::number(std::f64::consts::PI));
        }
        let function = ["min", "max", "sqrt"].into_iter().find(|name| self.word(name));
        if !self.sign(&['(']) {
            return if function.is_some() { Err(self.expected("\"(\"")) } else { self.quantity() };
        }
        let mut value = self.sum()?;
        while matches!(function, Some("min" | "max")) && self.sign(&[',']) {
            let other = self.sum()?;
            value.alike(other, "compare")?;
            value.si = if function == Some("min") { value.si.min(other.si) } else { value.si.max(other.si) };
        }
        if !self.sign(&[')']) {
            return Err(self.expected("\")\""));
        }
        if function == Some("sqrt") { value.raised(0.5) } else { Ok(value) }
    }

    fn quantity(&mut self) -> Result<Value, String> {
        let mut number = self.number().ok_or_else(|| self.expected("a number"))?;
        // `1/2 in` is half an inch, as engineers write it, and not the reciprocal of two inches.
        let whole = self.rest;
        if let Some(below) = whole.strip_prefix('/').filter(|below| below.starts_with(|c: char| c.is_ascii_digit())) {
            self.rest = below;
            match self.number().zip(self.unit().filter(|unit| *unit == Unit::IN)) {
                Some((denominator, inch)) => return Ok(self.measured(finite(number / denominator)?, inch)),
                None => self.rest = whole,
            }
        }
        number = finite(number)?;
        Ok(self.unit().map_or(Value::number(number), |unit| self.measured(number, unit)))
    }

    fn measured(&mut self, number: f64, unit: Unit) -> Value {
        self.units.push(unit);
        Value::of(number, unit)
    }

    fn number(&mut self) -> Option<f64> {
        self.longest(
            |c| c.is_ascii_digit() || ".eE+-".contains(c),
            |text, after| text.parse().ok().filter(|_| !after.starts_with(|c: char| c.is_ascii_digit() || c == '.')),
        )
    }

    /// The longest known unit, so that `kN/m` is one unit and `kN/2` a division.
    fn unit(&mut self) -> Option<Unit> {
        self.longest(
            |c| c.is_alphanumeric() || "^/'\"".contains(c),
            |text, after| {
                Unit::named(text)
                    .filter(|_| !text.ends_with('^') && !after.starts_with(|c: char| c.is_alphanumeric() || c == '^'))
            },
        )
    }

    /// Takes the longest run of `allowed` characters that `read` accepts, given what follows it.
    fn longest<T>(&mut self, allowed: fn(char) -> bool, read: fn(&str, &str) -> Option<T>) -> Option<T> {
        let text = self.rest.trim_start();
        let run = text.char_indices().take(40).take_while(|(_, c)| allowed(*c));
        let ends: Vec<_> = run.map(|(at, c)| at + c.len_utf8()).collect();
        let (found, end) = ends.into_iter().rev().find_map(|end| Some((read(&text[..end], &text[end..])?, end)))?;
        self.rest = &text[end..];
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn computes_with_units() {
        for (expression, result) in [
            ("2 + 3 * 4", "14"),
            ("-2^2", "-4"),
            ("2^3^2", "512"),
            ("10-4-3", "3"),
            ("24 in - 2 * 1.5 in - 1/2 in", "20.5 in"),
            ("600mm/2", "300 mm"),
            ("1 ft + 6 in to mm", "457.2 mm"),
            ("300 mm x (600 mm)^3 / 12", "5.4e9 mm^4"),
            ("max(6 * 10 mm, 3 in)", "76.2 mm"),
            ("min(1, 2, 0.5)", "0.5"),
            ("sqrt(0.25 m^2)", "0.5 m"),
            ("5 kPa * 3 m", "15 kN/m"),
            ("25 kN/m^3 * 200 mm", "5 kPa"),
            ("150 pcf * 6 in to psf", "75 psf"),
            ("12 kN/m * (6 m)^2 / 8", "54 kN*m"),
            ("18 m / 6 m", "3"),
        ] {
            assert_eq!(evaluate(expression).map(|found| found.to_string()), Ok(result.to_owned()), "{expression}");
        }
    }

    #[test]
    fn refuses_what_has_no_one_answer() {
        let nested = "(".repeat(1000);
        for expression in [
            "",
            "1 m + 1",
            "1 m + 1 kN",
            "1/0",
            "sqrt(-1)",
            "sqrt(4000 psi)",
            "1,5 m",
            "2 furlongs",
            "1 m to kN",
            &nested,
        ] {
            assert!(evaluate(expression).is_err(), "{expression}");
        }
    }

    #[test]
    fn any_mix_of_tokens_gives_a_finite_result_or_a_message() {
        let tokens: Vec<_> = "1|0|2.5|e|9e99|(|)|+|-|*|/|^|,| |m|kN|in|²|×|min|sqrt|to|pi|\"|.".split('|').collect();
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let expression: String = (0..random.usize(1..9)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            let shown = evaluate(&expression).map(|found| found.to_string()).unwrap_or_default();
            assert!(!shown.contains("inf") && !shown.contains("NaN"), "{expression}");
        }
    }
}
