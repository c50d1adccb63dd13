//! What the SAP2000 and ETABS formats share: text, names and the plan of analysis cases.

use std::borrow::Cow;

use crate::frame::{Building, LoadCase, Outline, Section};

/// The name of the modal case.
pub(super) const MODAL: &str = "Modal case";
/// The name of the spectrum function.
pub(super) const SPECTRUM: &str = "Design spectrum";

/// A value that can be written into a row.
pub(super) trait Value {
    fn write(&self, text: &mut Vec<u8>);
}

impl Value for usize {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(itoa::Buffer::new().format(*self).as_bytes());
    }
}

impl Value for f64 {
    /// Twelve digits, which hides the rounding of a change of units.
    fn write(&self, text: &mut Vec<u8>) {
        if self.fract() == 0.0 && self.abs() < 1e15 {
            return text.extend_from_slice(itoa::Buffer::new().format(*self as i64).as_bytes());
        }
        let scale = 10f64.powi(11 - self.abs().log10().floor() as i32);
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format((self * scale).round() / scale);
        text.extend(digits.trim_end_matches(".0").bytes().map(|byte| byte.to_ascii_uppercase()));
    }
}

impl Value for bool {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(if *self { b"Yes" } else { b"No" });
    }
}

/// Writes a name in ASCII, since the programs read the system's code page, and without what would end it early.
/// Any other character becomes its code, so names stay distinct.
pub(super) fn write_name(name: &str, text: &mut Vec<u8>) {
    for letter in name.chars() {
        match letter {
            ' '..='~' if !matches!(letter, '"' | '=' | '$' | '%') => text.push(letter as u8),
            _ => text.extend(format!("%{:X}%", u32::from(letter)).bytes()),
        }
    }
}

/// A section's name: its number, and its label where that is short.
pub(super) fn section_name(index: usize, section: &Section) -> String {
    format!("{} {}", index + 1, if section.label.contains(',') { "General" } else { &section.label })
}

/// The depth and width with which a section is drawn: its own, or those of a rectangle with its area and inertias.
pub(super) fn drawn_size(section: &Section) -> [f64; 2] {
    match section.outline {
        Outline::Rectangle(width, depth) => [depth, width],
        Outline::Circle(diameter) => [diameter; 2],
        Outline::General => section.inertia.map(|inertia| (12.0 * inertia / section.area).sqrt()),
    }
}

/// A load pattern's type; `earthquake` is the program's word for that.
pub(super) fn pattern_type(case: &LoadCase, earthquake: &'static str) -> &'static str {
    match case.case {
        Some(kind) => ["Dead", "Live", "Snow", "Wind", earthquake][kind as usize],
        None if case.name == crate::frame::SELF_WEIGHT => "Dead",
        None => "Other",
    }
}

/// A named sum of factored cases or patterns.
pub(super) type Sum = (String, Vec<(String, f64)>);

/// How the analysis is laid out in these programs.
pub(super) struct Analyses<'a> {
    /// The load patterns: the building's cases, then the mass source if it is needed.
    pub patterns: Vec<Cow<'a, LoadCase>>,
    /// Nonlinear static cases, of patterns. P-Delta cannot be superposed, so each combination has its own.
    pub second_order: Vec<Sum>,
    /// Combinations, of cases.
    pub combinations: Vec<Sum>,
    /// The case whose stiffness the modes use.
    pub modes_after: Option<String>,
}

impl<'a> Analyses<'a> {
    /// `mass_as_loads` asks for the mass source as a pattern, even without P-Delta.
    pub fn new(building: &'a Building, mass_as_loads: bool) -> Self {
        let patterns = building.cases.iter().map(Cow::Borrowed).collect();
        let mut plan = Self { patterns, second_order: Vec::new(), combinations: Vec::new(), modes_after: None };
        let (names, total) = (building.actions(), building.total());
        for combination in std::iter::once(&total).chain(&building.combinations).filter(|sum| !sum.terms.is_empty()) {
            let nonlinear = |term: &&(usize, f64)| building.p_delta() && term.0 < building.cases.len();
            let named = |terms: Vec<&(usize, f64)>| {
                terms.into_iter().map(|&(action, factor)| (names[action].to_owned(), factor)).collect()
            };
            let (steady, rest) = combination.terms.iter().partition(nonlinear);
            let (steady, mut rest): (Vec<_>, Vec<_>) = (named(steady), named(rest));
            if !steady.is_empty() {
                let name = format!("{} P-Delta", combination.name);
                rest.insert(0, (name.clone(), 1.0));
                plan.second_order.push((name, steady));
            }
            plan.combinations.push((combination.name.clone(), rest));
        }
        if building.modes > 0 && (mass_as_loads || building.p_delta()) {
            let mass = building.mass_loads();
            if building.p_delta() {
                let name = format!("{} P-Delta", mass.name);
                plan.second_order.push((name.clone(), vec![(mass.name.clone(), 1.0)]));
                plan.modes_after = Some(name);
            }
            plan.patterns.push(Cow::Owned(mass));
        }
        plan
    }
}
