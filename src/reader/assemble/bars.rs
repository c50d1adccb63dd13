//! Call-outs such as `3H20`, `(4) #8` and "four bars of 16": which number counts and which is the size.

use super::Result;
use super::sheet::{Mention, Sheet};
use crate::reader::Question;
use crate::reader::lexer::{Form, Kind};
use crate::reader::role::{Op, Part, Place};
use crate::spec::Bar;
use crate::units::{Dimension, Length, System, Unit};

/// Letters that name a bar's type before its diameter.
const PREFIXES: &str = "t h y r n d hd ha b a k s hr db tmt";
const NUMBER_SIGNS: &str = "# no number num nos";
const DIAMETER_SIGNS: &str = "ø dia diam diameter phi fi tor";
const DIAMETERS: [f64; 21] =
    [5., 6., 8., 10., 12., 13., 14., 16., 18., 19., 20., 22., 24., 25., 26., 28., 30., 32., 36., 40., 50.];

/// What one call-out gives; a change may give only one of the two.
#[derive(Clone, Copy, Default)]
pub struct Callout {
    pub count: Option<Mention>,
    pub size: Option<Mention>,
}

impl Sheet<'_> {
    /// Groups the numbers of one role into call-outs.
    pub fn callouts(&self, mentions: &[Mention]) -> Vec<Callout> {
        let numbers: Vec<Mention> = mentions.iter().flat_map(|m| self.count_and_fraction(*m)).collect();
        let (mut found, mut rest) = (Vec::new(), &numbers[..]);
        while let [first, tail @ ..] = rest {
            let second = tail.first().filter(|second| match (self.evidence(*first), self.evidence(**second)) {
                (a, b) if a == b => a == 0 || second.at <= first.at + 3 && !self.request.is(first.at + 1, "+ ,"),
                (2.., 2..) => false,
                _ => first.role.part != Part::Link,
            });
            found.push(match second.filter(|_| first.role.part != Part::Link || numbers.len() == 2) {
                Some(&second)
                    if first.role.place != Place::Each
                        || first.role.part != Part::None
                        || self.evidence(second) + self.evidence(*first) > 0
                        || second.value() > 11.0 =>
                {
                    let (a, b) = (self.evidence(*first), self.evidence(second));
                    let sizes = |m: Mention| DIAMETERS.contains(&m.value());
                    let reversed = a > b
                        || a == b
                            && sizes(*first)
                            && first.value() > 8.0
                            && second.value() < 8.0
                            && !self.numbered(second);
                    rest = &tail[1..];
                    if reversed {
                        Callout { count: Some(second), size: Some(*first) }
                    } else {
                        Callout { count: Some(*first), size: Some(second) }
                    }
                }
                _ => {
                    rest = tail;
                    let implied =
                        first.role.part == Part::Link || first.role.place == Place::Corner && first.value() > 2.0;
                    let large =
                        first.value() >= 16.0 && DIAMETERS.contains(&first.value()) && first.role.part != Part::None;
                    if self.evidence(*first) > 0 || implied || large && first.role.op == Op::None {
                        Callout { count: self.article(*first), size: Some(*first) }
                    } else {
                        Callout { count: Some(*first), size: None }
                    }
                }
            });
        }
        found
    }

    /// The "a" of "a #6", which counts one in a new request; "make it a #6" changes only the size.
    fn article(&self, size: Mention) -> Option<Mention> {
        let at = (size.at.saturating_sub(2)..size.at).find(|at| {
            self.request.is(*at, "a an")
                && self.request.distance(*at, size.at) <= usize::from(self.request.glued(size.at))
        })?;
        let counted = self.roles.iter().filter(|role| **role == size.role).count() > 1;
        (!self.changing && !counted).then(|| Mention { at, last: at, number: self.request.number(at), ..size })
    }

    /// The bars of `3 5/8"` are three of five eighths.
    fn count_and_fraction(&self, mention: Mention) -> Vec<Mention> {
        let fraction = mention.number.is_some_and(|number| number.form == Form::Fraction && number.value > 2.0);
        let listed = mention.number.is_some_and(|number| number.form != Form::Fraction && number.unit.is_none());
        if fraction || listed { mention.parted() } else { vec![mention] }
    }

    /// The word or sign before a number, past any full stop.
    fn sign(&self, mention: Mention) -> usize {
        let before = mention.at.wrapping_sub(1);
        let skipped = self.request.is(before, ".")
            || self.request.is(before, "- =") && self.request.glued(before) && self.request.glued(mention.at);
        before.wrapping_sub(usize::from(skipped))
    }

    fn numbered(&self, mention: Mention) -> bool {
        self.request.is(self.sign(mention), NUMBER_SIGNS)
            || self.request.is(mention.at + 1, "#") && self.closes(mention)
    }

    /// Whether the sign after a number is its own, as in `3-25φ`, and not the next number's, as in `3φ25`.
    fn closes(&self, mention: Mention) -> bool {
        let next = mention.at + 2 + usize::from(self.request.is(mention.at + 2, "."));
        self.request.atoms.get(next).is_none_or(|atom| atom.number().is_none()) || self.roles[next] != mention.role
    }

    /// How plainly a number is written as a size: 2 surely, 1 probably, 0 not at all.
    fn evidence(&self, mention: Mention) -> u8 {
        let (request, sign) = (self.request, self.sign(mention));
        let unit = mention
            .number
            .is_some_and(|n| n.unit.is_some() && !(n.soft && n.form != Form::Fraction) || n.value.fract() != 0.0);
        let signed =
            request.is(sign, "# ø") && (request.glued(mention.at) || !request.glued(sign) || request.is(sign, "#"));
        let prefixed = request.is(sign, PREFIXES) && request.glued(mention.at) && mention.value().abs() >= 6.0;
        let plural = request.is(mention.at + 1, "s") && request.glued(mention.at + 1)
            || request.is(mention.at + 1, "'") && request.is(mention.at + 2, "s")
            || mention.number.is_some_and(|n| n.form == Form::Spelled && n.unit.is_none())
                && request.atoms[mention.at].text.ends_with('s');
        let suffixed =
            (request.is(mention.at + 1, DIAMETER_SIGNS) || request.is(mention.at + 1, "#")) && self.closes(mention);
        if mention.role.op == Op::Times {
            return 0;
        }
        if unit || signed || prefixed || plural || suffixed {
            return 2;
        }
        let lettered = request.is(sign, "t h y r n d hd ha") && mention.value() >= 6.0 && !request.glued(sign);
        u8::from(
            request.is(sign, "no number") || lettered || request.is(sign, DIAMETER_SIGNS) && mention.value() >= 6.0,
        )
    }

    /// The system that a bar's notation shows.
    pub fn bar_system(&self, mention: Mention) -> Option<System> {
        let size = mention.value().abs();
        match mention.number?.unit {
            _ if self.evidence(mention) == 0 => {
                let counted = self.roles[mention.at.saturating_sub(4)..mention.at].contains(&mention.role);
                (size >= 12.0 && counted).then_some(System::Metric)
            }
            Some(unit) => Some(unit.system()),
            None if self.numbered(mention) && Bar::ASTM.contains(&(size as u8)) => Some(System::Us),
            None if !DIAMETERS.contains(&size) || size < 8.0 => None,
            None => Some(System::Metric),
        }
    }

    /// The bar that a number names, with the letter typed before it.
    pub fn bar(&mut self, mention: Mention) -> Result<(Bar, Option<String>)> {
        let Some(number) = mention.number else { return self.reject(mention, "it gives no size") };
        let (size, sign) = (number.value.abs(), self.sign(mention));
        let listed = |sizes: &[u8]| sizes.iter().copied().find(|known| f64::from(*known) == size);
        let lettered = self.request.is(sign, PREFIXES)
            && self.request.atoms[sign].kind == Kind::Word
            && (self.request.glued(mention.at)
                || self.request.is(sign, "t h y r n hd ha") && self.evidence(mention) > 0 && number.unit.is_none());
        let prefix = lettered.then(|| self.request.atoms[sign].text.to_uppercase());
        let diameter = DIAMETERS.contains(&size).then(|| Bar::Diameter(Length::new(size, Unit::MM)));
        let metric = self.scale.systems == [System::Metric];
        let signed = self.request.is(sign, DIAMETER_SIGNS) || self.request.is(mention.at + 1, DIAMETER_SIGNS);
        let bar = match number.unit.filter(|_| !number.soft || number.form == Form::Fraction) {
            Some(Unit::M) => listed(&Bar::CANADIAN).map(Bar::Canadian),
            // Up to an inch, an ASTM bar's number is its eighths.
            Some(Unit::IN) if !signed && (3..=8).any(|eighths| f64::from(eighths) == 8.0 * size) => {
                Some(Bar::Astm((8.0 * size) as u8))
            }
            Some(unit) if unit.dimension() == Dimension::Length => {
                (0.004..0.06).contains(&(size * unit.factor())).then(|| Bar::Diameter(Length::new(size, unit)))
            }
            Some(_) => None,
            None if lettered || signed => {
                diameter.or((6.0..=43.0).contains(&size).then(|| Bar::Diameter(Length::new(size, Unit::MM))))
            }
            None => match (listed(&Bar::ASTM), diameter) {
                (Some(_), Some(_)) if metric && self.request.is(sign, "no nos") && !self.only_astm() => diameter,
                (Some(8 | 10), _)
                    if metric
                        && self.numbered(mention)
                        && !self.request.has("astm")
                        && (size == 10.0 || !self.only_astm()) =>
                {
                    let text = format!(
                        "Is {} a {size} mm bar or the ASTM size? Say \"{size} mm\" or \"ASTM #{size}\".",
                        self.quote(mention)
                    );
                    return Err(Question::new(text).about(mention.atoms()).wanting(mention.role).into());
                }
                (Some(astm), _)
                    if self.numbered(mention)
                        || self.scale.systems == [System::Us] && (size < 8.0 || self.only_astm()) =>
                {
                    Some(Bar::Astm(astm))
                }
                _ => diameter.inspect(|_| self.note_unit(&[mention], Unit::MM)),
            },
        };
        bar.map_or_else(|| self.reject(mention, "there is no such bar size"), |bar| Ok((bar, prefix)))
    }

    /// Whether every bar whose notation shows a system is an ASTM one.
    fn only_astm(&self) -> bool {
        let bars = (0..self.roles.len()).filter(|at| self.roles[*at].what == crate::reader::role::What::Bars);
        let systems = bars.filter_map(|at| {
            self.bar_system(Mention { at, last: at, role: self.roles[at], number: self.request.number(at) })
        });
        let systems: Vec<System> = systems.collect();
        !systems.contains(&System::Metric) && (!systems.is_empty() || self.spec.to_string().contains("\"#"))
    }

    /// Applies a call-out to the object at `path`, which has a `bar` and perhaps a `count`.
    pub fn put_callout(&mut self, path: &str, callout: Callout) -> Result {
        if let Some(count) = callout.count {
            self.put_count(&format!("{path}/count"), count)?;
        }
        let Some(size) = callout.size else { return Ok(()) };
        let (bar, prefix) = self.bar(size)?;
        let slot = format!("{path}/bar");
        if matches!(size.role.op, Op::Add | Op::Sub) && self.get(&slot).is_some_and(|old| *old != bar.to_string()) {
            return self.reject(size, "the bars there are of another size");
        }
        self.put(&slot, bar.to_string(), size)?;
        match prefix {
            Some(prefix) => self.set(&format!("{path}/prefix"), prefix),
            None if !matches!(bar, Bar::Diameter(_)) => self.remove(&format!("{path}/prefix")),
            None => {}
        }
        Ok(())
    }
}
