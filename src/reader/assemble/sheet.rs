//! The assembler's worksheet: the mentions not yet placed, and the spec so far.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::measure::Scale;
use super::{Draft, Pending, Result};
use crate::reader::lexer::{Atom, Form, Kind, Number};
use crate::reader::role::{Intent, Op, Part, Role, What};
use crate::reader::{Choice, Question, Request};
use crate::tools::Call;
use crate::units::{Quantity, Unit, significant};

/// The most of anything that a request may count.
const MOST: f64 = 500.0;

/// A number, or a run of words, with its role.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention {
    pub at: usize,
    pub last: usize,
    pub role: Role,
    pub number: Option<Number>,
}

impl Mention {
    pub fn atoms(self) -> RangeInclusive<usize> {
        self.at..=self.last
    }

    pub fn value(self) -> f64 {
        self.number.map_or(f64::NAN, |number| number.value)
    }

    /// The two numbers that it could also be, or itself.
    pub fn parted(self) -> Vec<Self> {
        let part = |value, unit| Self { number: self.number.map(|n| Number { value, unit, pair: None, ..n }), ..self };
        match self.number {
            Some(Number { pair: Some([first, second]), unit, .. }) => vec![part(first, None), part(second, unit)],
            _ => vec![self],
        }
    }
}

pub struct Sheet<'a> {
    pub request: &'a Request,
    pub roles: &'a [Role],
    pub changing: bool,
    pub scale: Scale,
    pub spec: Value,
    mentions: Vec<Mention>,
    stated: Vec<(String, Mention)>,
    pending: Vec<Pending>,
    notes: Vec<String>,
    inferred: Vec<(Unit, Vec<String>)>,
}

impl<'a> Sheet<'a> {
    pub fn new(request: &'a Request, roles: &'a [Role], kind: &str, earlier: Option<&Value>) -> Result<Self> {
        let mut sheet = Self {
            request,
            roles,
            changing: earlier.is_some(),
            scale: Scale::default(),
            spec: earlier.cloned().unwrap_or_else(|| json!({ "kind": kind })),
            mentions: mentions(request, roles),
            stated: Vec::new(),
            pending: Vec::new(),
            notes: Vec::new(),
            inferred: Vec::new(),
        };
        sheet.scale = Scale::of(&mut sheet)?;
        Ok(sheet)
    }

    /// The mentions not yet taken.
    pub fn waiting(&self) -> &[Mention] {
        &self.mentions
    }

    /// Adds a mention that the words imply.
    pub fn add(&mut self, mention: Mention) {
        self.mentions.insert(self.mentions.partition_point(|other| other.at <= mention.at), mention);
    }

    /// Takes the mentions whose role passes `test`, in the request's order.
    pub fn take(&mut self, test: impl Fn(Role) -> bool) -> Vec<Mention> {
        self.mentions.extract_if(.., |mention| test(mention.role)).collect()
    }

    /// Takes the mentions that give `what` of `part`, removals apart.
    pub fn take_of(&mut self, what: What, part: Part) -> Vec<Mention> {
        self.take(|role| role.what == what && role.part == part && role.op != Op::Remove)
    }

    /// Takes the words that say `what`, and gives the last.
    pub fn flag(&mut self, what: What) -> Option<Mention> {
        self.take(|role| role.what == what).pop()
    }

    pub fn get(&self, path: &str) -> Option<&Value> {
        self.spec.pointer(path)
    }

    pub fn quantity(&self, path: &str) -> Option<Quantity> {
        self.get(path)?.as_str()?.parse().ok()
    }

    /// Whether this request, as against an earlier spec, gave the value at `path`.
    pub fn states(&self, path: &str) -> bool {
        self.stated.iter().any(|(stated, _)| stated == path)
    }

    pub fn set(&mut self, path: &str, value: impl Into<Value>) {
        let slot = path.split('/').skip(1).fold(&mut self.spec, |parent, key| match key.parse::<usize>() {
            Ok(index) if parent.get(index).is_some() => &mut parent[index],
            _ => &mut parent[key],
        });
        *slot = value.into();
    }

    pub fn remove(&mut self, path: &str) {
        let (parent, key) = path.rsplit_once('/').unwrap_or_default();
        if let Some(Value::Object(keys)) = self.spec.pointer_mut(parent) {
            keys.shift_remove(key);
        }
    }

    /// Sets the value at `path`; a second, different value is a question.
    pub fn put(&mut self, path: &str, value: impl Into<Value>, from: Mention) -> Result {
        let value = value.into();
        if let Some((_, first)) = self.stated.iter().find(|(stated, _)| stated == path) {
            return if self.get(path).is_some_and(|old| same(old, &value)) {
                Ok(())
            } else {
                self.conflict(*first, from)
            };
        }
        self.stated.push((path.to_owned(), from));
        self.set(path, value);
        Ok(())
    }

    /// Has a tool supply the value at `path`.
    pub fn defer(&mut self, path: &str, call: Call, from: Mention) -> Result {
        self.put(path, call.to_string(), from)?;
        let atoms: Vec<usize> = (0..self.roles.len()).filter(|at| self.roles[*at] == from.role).collect();
        let quote = self.request.quote(from.at..=atoms.last().copied().unwrap_or(from.last));
        if self.pending.iter().all(|pending| pending.path != path) {
            self.pending.push(Pending { path: path.to_owned(), call, atoms, role: from.role, quote });
        }
        Ok(())
    }

    /// The name that is to be looked up for `path`.
    pub fn looked_up(&self, path: &str) -> Option<&str> {
        self.pending.iter().find_map(|pending| match &pending.call {
            Call::Lookup(name) if pending.path == path => Some(name.as_str()),
            _ => None,
        })
    }

    /// Sets a word's value wherever `what` is said.
    pub fn put_flag(&mut self, what: What, path: &str, value: impl Into<Value>) -> Result {
        self.flag(what).map_or(Ok(()), |words| self.put(path, value, words))
    }

    /// Sets, or changes by its operation, the count at `path`.
    pub fn put_count(&mut self, path: &str, mention: Mention) -> Result {
        let count = self.changed_count(self.get(path).and_then(Value::as_u64).map(|old| old as u32), mention)?;
        self.put(path, count, mention)
    }

    /// What `mention`'s operation makes of the count `old`.
    pub fn changed_count(&self, old: Option<u32>, mention: Mention) -> Result<u32> {
        let value = match (mention.role.op, old.map(f64::from)) {
            // "Add a second story" adds one.
            (Op::Add, Some(old)) if mention.number.is_some_and(|number| number.form == Form::Ordinal) => old + 1.0,
            (Op::None | Op::New, _) | (Op::Add, None) => mention.value(),
            (Op::Add, Some(old)) if self.factor(mention).is_none() => old + mention.value(),
            (Op::Sub, Some(old)) if self.factor(mention).is_none() => old - mention.value(),
            (_, old) => old.zip(self.factor(mention)).map_or(f64::NAN, |(old, factor)| old * factor),
        };
        if value.fract().abs() < 1e-9 && (0.0..=MOST).contains(&value) && mention.number.is_some_and(unitless) {
            return Ok(value as u32);
        }
        self.reject(mention, &format!("that does not give a whole number up to {MOST}"))
    }

    pub fn count(&self, mention: Mention) -> Result<u32> {
        self.changed_count(None, Mention { role: Role { op: Op::None, ..mention.role }, ..mention })
    }

    /// The one count that all of `mentions` give.
    pub fn agreed_count(&self, mentions: &[Mention]) -> Result<Option<u32>> {
        match mentions.iter().find(|other| other.value() != mentions[0].value()) {
            Some(other) => self.conflict(mentions[0], *other),
            None => mentions.first().map(|first| self.count(*first)).transpose(),
        }
    }

    /// The factor that `mention` stands for: "double", or a percentage more or less.
    pub fn factor(&self, mention: Mention) -> Option<f64> {
        let percent = self.request.is(mention.last + 1, "% percent pct")
            || self.request.is(mention.last + 1, "per") && self.request.is(mention.last + 2, "cent");
        let share = if percent { mention.value().abs() / 100.0 } else { mention.value() };
        let relative = percent || self.request.is(mention.at, "half quarter");
        match mention.role.op {
            Op::Times => Some(share),
            Op::Add if relative => Some(1.0 + share),
            Op::Sub if relative => Some(1.0 - share),
            _ => None,
        }
    }

    pub fn note(&mut self, sentence: String) {
        if !self.notes.contains(&sentence) {
            self.notes.push(sentence);
        }
    }

    /// Records that `mentions`, which have no unit, were taken to be in `unit`.
    pub fn note_unit(&mut self, mentions: &[Mention], unit: Unit) {
        let values = mentions.iter().map(|mention| significant(mention.value(), 12));
        match self.inferred.iter_mut().find(|(known, _)| *known == unit) {
            Some((_, known)) => known.extend(values),
            None => self.inferred.push((unit, values.collect())),
        }
    }

    /// The atoms of a name, with those joined to it that have no other role.
    pub fn spelling(&self, words: Mention) -> RangeInclusive<usize> {
        let whole = self.request.whole(words.atoms());
        let apart = |at: &usize| {
            self.roles[*at].what != What::None || self.request.is(*at, "/") && words.role.what != What::Save
        };
        let first = (*whole.start()..words.at).rfind(apart).map_or(*whole.start(), |at| at + 1);
        first..=(words.last + 1..=*whole.end()).find(apart).map_or(*whole.end(), |at| at - 1)
    }

    pub fn quote(&self, mention: Mention) -> String {
        self.request.quote(mention.atoms())
    }

    /// Asks for the value at `path` unless there is one.
    pub fn need(&self, path: &str, role: Role, question: &str) -> Result {
        if self.get(path).is_some() { Ok(()) } else { missing(role, question) }
    }

    pub fn conflict<T>(&self, first: Mention, second: Mention) -> Result<T> {
        let keep = |kept, other: Mention| Choice::new(self.quote(kept), other.atoms(), Role::default());
        let text =
            format!("{} and {} disagree about {}. Which holds?", self.quote(first), self.quote(second), second.role);
        let question = Question::new(text).about(first.atoms().chain(second.atoms())).wanting(second.role);
        Err(question.offering(vec![keep(first, second), keep(second, first)]).into())
    }

    /// Asks again for a value that cannot be what it was read as.
    pub fn reject<T>(&self, mention: Mention, why: &str) -> Result<T> {
        self.reject_all(&[mention], why)
    }

    pub fn reject_all<T>(&self, mentions: &[Mention], why: &str) -> Result<T> {
        let (first, last) = (mentions[0], mentions[mentions.len() - 1]);
        let quote = self.request.quote(first.at.min(last.at)..=first.last.max(last.last));
        let atoms = || mentions.iter().flat_map(|mention| mention.atoms());
        let question = Question::new(format!("I read {quote} as {}, but {why}. What should it be?", first.role));
        let leave = Choice::new("leave it out", atoms(), Role::default());
        Err(question.about(atoms()).wanting(first.role).offering(vec![leave]).into())
    }

    /// The nearest of `others` to `mention`; of two as near, the later.
    pub fn nearest(&self, mention: Mention, others: &[Mention]) -> Option<usize> {
        (0..others.len()).rev().min_by_key(|other| self.apart(mention, others[*other]))
    }

    pub fn apart(&self, a: Mention, b: Mention) -> usize {
        if a.at < b.at { self.request.distance(a.last, b.at) } else { self.request.distance(b.last, a.at) }
    }

    pub fn finish(self, intent: Intent) -> Result<Draft> {
        if let Some(stray) = self.mentions.first() {
            return self.reject(*stray, &format!("that has no place in {}", intent.words()));
        }
        let inferred = self.inferred.into_iter().map(|(unit, mut values)| {
            values.dedup();
            format!("Read as {}, from the size and the rest of the request: {}.", unit.symbol(), values.join(", "))
        });
        Ok(Draft { spec: self.spec, pending: self.pending, notes: inferred.chain(self.notes).collect() })
    }
}

pub fn missing<T>(role: Role, question: &str) -> Result<T> {
    Err(Question::new(question).wanting(role).into())
}

/// Whether two values agree, to the rounding of a size restated in other units.
pub fn same(a: &Value, b: &Value) -> bool {
    let quantity = |value: &Value| value.as_str()?.parse::<Quantity>().ok();
    a == b || quantity(a).zip(quantity(b)).is_some_and(|(a, b)| close(a, b))
}

pub fn close(a: Quantity, b: Quantity) -> bool {
    let tolerance = if a.unit.system() == b.unit.system() { 1e-6 } else { 0.02 };
    a.unit.dimension() == b.unit.dimension() && (a.si() - b.si()).abs() <= tolerance * a.si().abs() + 1e-12
}

/// The "in" of "3 in X" is no unit.
fn unitless(number: Number) -> bool {
    number.unit.is_none() || number.unit == Some(Unit::IN) && number.soft
}

fn mentions(request: &Request, roles: &[Role]) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for (at, &role) in roles.iter().enumerate().filter(|(_, role)| role.what != What::None) {
        let valued = role.what.is_numeric() && (role.op != Op::Remove || role.what == What::Index);
        let number = request.number(at).filter(|_| valued);
        if let Some(last) = found.last_mut().filter(|last| last.role == role) {
            let joined =
                |at: usize| request.atoms[at].kind == Kind::Mark && !request.is(at, "\n , ;") || request.glued(at);
            match (&mut last.number, number) {
                (None, None) if (last.last + 1..at).all(joined) => {
                    last.last = at;
                    continue;
                }
                // "Six fifty" is 650, but "three twenty mil" is three bars.
                (Some(hundreds), Some(rest))
                    if dictated(*hundreds, rest)
                        && role.what != What::Bars
                        && (last.last + 1..at).all(|at| request.is(at, "-")) =>
                {
                    (*hundreds, last.last) = (Number { value: 100.0 * hundreds.value + rest.value, ..rest }, at);
                    continue;
                }
                // So is "two two five" 225.
                (Some(before), Some(digit))
                    if [*before, digit].iter().all(|number| number.form == Form::Spelled)
                        && before.unit.is_none()
                        && digit.value < 10.0
                        && last.last + 1 == at
                        && matches!(
                            role.what,
                            What::Size | What::Width | What::Depth | What::Square | What::Spacing | What::Thickness
                        )
                        && (last.at == last.last && before.value < 10.0
                            || last.at + 1 == last.last && before.value < 100.0) =>
                {
                    (*before, last.last) = (Number { value: 10.0 * before.value + digit.value, ..digit }, at);
                    continue;
                }
                // "7 500" is one number, where no list could hold both.
                (Some(thousands), Some(rest))
                    if last.last + 1 == at && spaced(*thousands, &request.atoms[at], role.what) =>
                {
                    (*thousands, last.last) = (Number { value: 1000.0 * thousands.value + rest.value, ..rest }, at);
                    continue;
                }
                _ => {}
            }
        }
        found.push(Mention { at, last: at, role, number });
    }
    found
}

fn spaced(thousands: Number, rest: &Atom, what: What) -> bool {
    let listed = matches!(what, What::Bars | What::At | What::Matrix | What::Lateral | What::Size);
    let group = rest.gap == 1 && rest.text.chars().take_while(char::is_ascii_digit).count() == 3;
    let most = if (What::Modulus..=What::Torsion).contains(&what) { 1000.0 } else { 100.0 };
    !listed
        && group
        && thousands.form == Form::Whole
        && thousands.unit.is_none()
        && (1.0..most).contains(&thousands.value)
}

fn dictated(hundreds: Number, rest: Number) -> bool {
    let spelled = hundreds.form == Form::Spelled && rest.form == Form::Spelled;
    spelled && hundreds.unit.is_none() && hundreds.value < 20.0 && (10.0..100.0).contains(&rest.value)
}
