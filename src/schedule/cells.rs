//! A cell's numbers, marked with the roles that its column gives them.
//!
//! The heading does the part of the language model, and the reader's assembler does the rest, so that `3H20` means
//! the same in a schedule as in a request. A word that a cell's grammar lacks is a fault: it may change the meaning.

use super::columns::Part;
use crate::reader::lexer::{Atom, Kind, lex};
use crate::units::{Dimension, Unit};

/// The longest cell that is read, in bytes.
const LONGEST: usize = 300;
/// Letters that name a bar's type before its size. After it, a T or a B names a face.
const PREFIXES: &str = "t h y r n d hd ha b db";
const BAR_WORDS: &str = "tmt tor ø dia diam phi # no nos x × - . ( ) of bars bar mm";
const LINK_WORDS: &str =
    "@ at / , c o oc cc ctrs crs centres centers pitch links link stirrups ties tie hoops ligs closed";
const LEG_WORDS: &str = "l leg legs legged";
const SIZE_WORDS: &str = "x × * by / ( ) .";
const GRADE_WORDS: &str = "c m n s b a rc fe grade gr e l / - .";

/// What is wrong with a cell, as a clause.
pub(super) type Fault = String;

/// One cell, as atoms, with the tags given to each so far.
pub(super) struct Cell<'a> {
    text: &'a str,
    atoms: Vec<Atom>,
    tags: Vec<Option<String>>,
    /// The unit in the column's heading.
    unit: Option<Unit>,
}

impl<'a> Cell<'a> {
    pub fn new(text: &'a str, unit: Option<Unit>) -> Result<Self, Fault> {
        if text.len() > LONGEST || text.contains(['«', '»', '|']) {
            return Err("it is not one plain value".into());
        }
        let atoms = lex(text);
        Ok(Self { text, tags: vec![None; atoms.len()], atoms, unit })
    }

    fn is(&self, at: usize, words: &str) -> bool {
        self.atoms.get(at).is_some_and(|atom| atom.is(words))
    }

    fn has(&self, words: &str) -> bool {
        self.atoms.iter().any(|atom| atom.is(words))
    }

    /// The numbers among `atoms` that have no tag yet.
    fn numbers(&self, atoms: std::ops::Range<usize>) -> Vec<usize> {
        atoms.filter(|at| self.tags[*at].is_none() && self.atoms[*at].number().is_some()).collect()
    }

    fn tag(&mut self, at: usize, tags: &str) {
        self.tags[at] = Some(tags.to_owned());
    }

    /// The text with its roles marked in place, provided that every other atom is one of `words`.
    fn marked(self, words: &[&str]) -> Result<String, Fault> {
        let (mut marked, mut end) = (String::new(), 0);
        for (at, (atom, tags)) in self.atoms.iter().zip(&self.tags).enumerate() {
            let typed = &self.text[atom.span.start.max(end)..atom.span.end];
            marked += &self.text[end..atom.span.start.max(end)];
            end = atom.span.end;
            let Some(tags) = tags else {
                let sized = self.tags.get(at + 1 + usize::from(self.is(at + 1, "-")));
                let prefix = atom.is(PREFIXES) && matches!(sized, Some(Some(tags)) if tags.starts_with("bars"));
                if !matches!(atom.kind, Kind::Unit(_))
                    && !atom.is("\t")
                    && !prefix
                    && !words.iter().any(|words| atom.is(words))
                {
                    return Err(format!("I do not know what {:?} means there", typed.trim()));
                }
                marked += typed;
                continue;
            };
            // A bar's own notation says what its numbers are, whatever the heading says.
            let measured = !["bars", "legs", "split", "strands"].iter().any(|what| tags.starts_with(what));
            let bare = measured && atom.number().is_some() && !self.atoms.iter().any(|atom| has_unit(atom, self.unit));
            match self.unit.filter(|_| bare) {
                _ if tags.is_empty() => marked += " ",
                Some(unit) => marked += &format!("«{typed} {}|{tags}»", unit.symbol()),
                None => marked += &format!("«{typed}|{tags}»"),
            }
        }
        Ok(marked.replace('\n', " ; "))
    }

    /// One number for each of `tags`.
    pub fn values(mut self, tags: &[&str]) -> Result<String, Fault> {
        let numbers = self.numbers(0..self.atoms.len());
        if numbers.len() != tags.len() {
            return Err(
                if tags.len() == 1 { "it needs one number" } else { "it needs two sizes, as in 300x600" }.into()
            );
        }
        for (at, tags) in numbers.into_iter().zip(tags) {
            if self.atoms[at].number().is_some_and(|number| number.value <= 0.0) {
                return Err("it needs a number above zero".into());
            }
            self.tag(at, tags);
        }
        let own = match tags[0] {
            "diameter" => "ø dia diam diameter round d",
            "square" => "sq square",
            "cover" => "clr clear",
            "spacing" => LINK_WORDS,
            "legs" => LEG_WORDS,
            "width" | "depth" if tags.len() == 2 => "d deep dp w wide",
            _ => "",
        };
        self.marked(&[SIZE_WORDS, own])
    }

    /// Two sizes with these `tags`, or the one size of a round or square column.
    pub fn size(self, tags: [&str; 2]) -> Result<String, Fault> {
        match (self.has("ø dia diam diameter round"), self.has("sq square")) {
            (true, _) => self.values(&["diameter"]),
            (_, true) => self.values(&["square"]),
            _ if self.has("d deep dp w wide") => {
                // As in `600D x 300W`, which overrides the heading's order.
                let side = |at: usize| {
                    [("d deep dp", "depth"), ("w wide", "width")].into_iter().find(|(words, _)| self.is(at + 1, words))
                };
                match self.numbers(0..self.atoms.len()).into_iter().map(side).collect::<Vec<_>>()[..] {
                    [Some((_, first)), Some((_, second))] if first != second => self.values(&[first, second]),
                    _ => Err("it needs two sizes, as in 300W x 600D".into()),
                }
            }
            _ => self.values(&tags),
        }
    }

    /// A strength or a grade, such as `4000 psi`, `C30/37` or `Grade 60`.
    pub fn strength(mut self, tags: &str) -> Result<String, Fault> {
        let numbers = self.numbers(0..self.atoms.len());
        match numbers[..] {
            [_] => {}
            [first, second] if second == first + 2 && self.is(first + 1, "/") && tags == "fc" => {}
            _ => return Err("it needs one strength or grade, such as 4000 psi, C30/37 or Grade 60".into()),
        }
        numbers.into_iter().for_each(|at| self.tag(at, tags));
        // A grade's name has its own unit.
        self.unit = self.unit.filter(|_| self.atoms.iter().all(|atom| atom.kind != Kind::Word));
        self.marked(&[GRADE_WORDS])
    }

    /// Call-outs for `part`, from its `layer` inward: `3H20`, `2H25 + 1H20`, `4H25 / 2H20`, `8 #9 in 2 layers`.
    pub fn bars(mut self, part: Part, mut layer: u8) -> Result<String, Fault> {
        let face = matches!(part, Part::Top | Part::Bottom);
        let each = part == Part::EachFace || self.has("ef each per") || self.text.to_lowercase().contains("e.f");
        let (role, own_words) = match part {
            Part::Top => ("bars top", "top t in layers layer rows"),
            Part::Bottom => ("bars bottom", "bottom bot btm b in layers layer rows"),
            Part::Main => ("bars", "vert verticals main total"),
            _ => (if each { "bars side each" } else { "bars side" }, "ef e f each per face side total"),
        };
        let (mut start, mut joined, mut last_size) = (0, false, None);
        while start < self.atoms.len() {
            let end = (start..self.atoms.len()).find(|at| self.is(*at, "+ & and , / ; \n")).unwrap_or(self.atoms.len());
            let mut numbers = self.numbers(start..end);
            let mut labelled = None;
            match numbers[..] {
                [_, _, count] if face && self.is(count + 1, "layers rows") => {
                    self.tag(count, &role.replace("bars", "split"))
                }
                // As in `3H20 (T1)`.
                [_, _, label] if face && self.is(label - 1, if part == Part::Top { "t layer" } else { "b layer" }) => {
                    labelled = self.atoms[label].text.parse::<u8>().ok();
                    (label - 1..=label).for_each(|at| self.tag(at, ""));
                }
                _ => {}
            }
            numbers.retain(|at| self.tags[*at].is_none());
            let [count, size] = numbers[..] else {
                return Err("it needs a count and a size, such as 3H20 or 4-#8".into());
            };
            let size_now = self.atoms[size].number().map(|number| number.value.abs());
            let plus = joined && labelled.is_none();
            if start > 0 && !face || plus && layer > 1 {
                return Err("only the outer layer of a beam's top or bottom can hold bars of two sizes".into());
            }
            if plus && (size_now == last_size || self.is(start - 1, ",")) {
                return Err(
                    "that may be one layer or two; write one as 5H20 or 3H20 + 2H16, and two as 3H20 / 2H20".into()
                );
            }
            layer = labelled.unwrap_or(layer + u8::from(start > 0 && !plus));
            let place = ["", "second", "third"]
                .get(usize::from(layer).wrapping_sub(1))
                .ok_or("a face has up to three layers")?;
            let tags = format!("{role} {}", if plus { "plus" } else { place });
            [count, size].into_iter().for_each(|at| self.tag(at, tags.trim_end()));
            (start, joined, last_size) = (end + 1, self.is(end, "+ & and ,"), size_now);
            start += usize::from(self.is(start, "\n"));
        }
        self.marked(&[BAR_WORDS, own_words, "+ & and , / ; \n"])
    }

    /// A stirrup or tie: `H10 @ 200`, `#4 @ 10" (4 legs)`, `4L-T10-150`, `H10 spiral at 75`.
    pub fn links(mut self) -> Result<String, Fault> {
        for at in 0..self.atoms.len() {
            let next = at + 1 + usize::from(self.is(at + 1, "-"));
            if self.atoms[at].number().is_some() && self.is(next, LEG_WORDS) {
                self.tag(at, "legs");
            } else if self.is(at, "spiral helix helical") {
                self.tag(at, "spiral");
            }
        }
        // `10@200` has a size and a spacing, and `2H10` a count of something.
        let apart = |size: usize, spacing: usize| {
            (size..spacing).any(|at| self.is(at, "@ at / - pitch")) || self.atoms[spacing].gap > 0
        };
        let counted = |size: usize| {
            self.atoms[size].number().is_some_and(|n| n.value < 6.0 && n.unit.is_none())
                && !self.is(size.wrapping_sub(1), "# no .")
        };
        match self.numbers(0..self.atoms.len())[..] {
            [size] if !counted(size) => self.tag(size, "bars link"),
            [size, spacing] if apart(size, spacing) && !counted(size) => {
                self.tag(size, "bars link");
                self.tag(spacing, "spacing");
            }
            _ => return Err("it needs one size and spacing, such as H10 @ 200 or #4 @ 8 in (4 legs)".into()),
        }
        // `Ø8 mm @ 15` says nothing of the spacing's unit.
        let spaced = self.tags.iter().zip(&self.atoms).find(|(tags, _)| tags.as_deref() == Some("spacing"));
        let stated = spaced.is_some_and(|(_, atom)| has_unit(atom, self.unit));
        let unit = self.unit.take().filter(|_| !stated);
        let marked = self.marked(&[BAR_WORDS, LINK_WORDS, LEG_WORDS])?;
        Ok(unit.map_or(marked.clone(), |unit| marked.replace("|spacing»", &format!(" {}|spacing»", unit.symbol()))))
    }

    /// Whether it holds what looks like a call-out of bars, such as `2H16` or `3 #8`.
    pub fn speaks_of_bars(&self) -> bool {
        let number = |at: usize| self.atoms.get(at).and_then(Atom::number);
        (0..self.atoms.len()).filter(|at| number(*at).is_some()).any(|at| {
            let sign = at + 1 + usize::from(self.is(at + 1, "- x"));
            let coded = at > 0 && self.atoms[at].gap == 0 && self.atoms[at - 1].kind == Kind::Word;
            let size = number(sign + 1).map(|size| size.value);
            let lettered = self.is(sign, "t h y r n hd ha ø") && size.is_some_and(|size| (6.0..=50.0).contains(&size));
            let spaced =
                self.is(at + 1, "@") && number(at + 2).is_some() && (coded || self.is(at.wrapping_sub(1), "# ø"));
            spaced || !coded && (lettered || self.is(sign, "#") && size.is_some())
        })
    }
}

/// Whether `atom` has a unit of its own, of the same kind as the heading's.
fn has_unit(atom: &Atom, heading: Option<Unit>) -> bool {
    let kind = heading.map_or(Dimension::Length, Unit::dimension);
    atom.number().and_then(|number| number.unit).is_some_and(|unit| unit.dimension() == kind)
}
