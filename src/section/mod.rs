//! A spec to a checked cross-section and its drawing. Lengths are in metres, from the bottom left of the bounding box.

mod beam;
mod beam_checks;
mod beam_layout;
mod beam_strength;
mod column;
mod column_checks;
mod concrete;
mod draw;
mod interaction;
mod ledger;
mod links;
mod member;
mod precast;
mod show;
mod steel;
mod strength;

use crate::catalog::FirmSections;
use crate::drawing::Font;
use crate::finding::{Assumption, Check, Stop};
use crate::rules::Defaults;
use crate::shape::{Point, point};
use crate::spec::{Anchor, Assumed, DrawingUnits, Paper, Spec, SpecFile};
use crate::units::System;

pub use draw::drawn_together;
pub use interaction::Interaction;
use ledger::Ledger;
pub use links::Link;
pub use member::{Callout, Figure, Material, Measure, Member, Rod, Working};
pub use show::Show;

/// The longest mark that fits a title.
const LONGEST_MARK: usize = 60;

/// A cross-section that can exist, with everything that was assumed and checked.
#[derive(Clone, Debug)]
pub struct Section {
    /// The geometry, and what is said about it.
    pub member: Member,
    /// The member's mark.
    pub mark: Option<String>,
    /// The units of its drawing.
    pub units: DrawingUnits,
    /// Where the bottom left of its bounding box is drawn, in drawing units.
    pub origin: Point,
    /// The size of its sheet.
    pub paper: Paper,
    /// The office's layer names and title block.
    pub office: Defaults,
    /// Each default that was applied, with its reason.
    pub assumptions: Vec<Assumption>,
    /// The same defaults, for the spec file.
    pub assumed: Assumed,
    /// Each rule that was applied.
    pub checks: Vec<Check>,
    /// The lookups and sums behind the geometry.
    pub trace: Vec<String>,
}

/// Applies the defaults to a section's spec, lays it out and checks it.
///
/// It is [`Stop::Impossible`] only if it cannot physically exist; a broken code rule is a failed check.
pub fn check(file: &SpecFile, office: &Defaults) -> Result<Section, Stop> {
    check_with(file, office, &FirmSections::default())
}

/// As [`check`], with a firm's `own` steel sections ahead of the catalog's.
pub fn check_with(file: &SpecFile, office: &Defaults, own: &FirmSections) -> Result<Section, Stop> {
    let mut ledger = Ledger::new(&file.assumed, office);
    macro_rules! with_shared_keys {
        ($spec:ident, $member:expr) => {
            ($member?, &$spec.name, $spec.units, $spec.at, $spec.anchor, $spec.paper)
        };
    }
    let (member, mark, units, at, anchor, paper) = match &file.spec {
        Spec::RcBeam(spec) => with_shared_keys!(spec, beam::build(spec, &mut ledger)),
        Spec::RcColumn(spec) => with_shared_keys!(spec, column::build(spec, &mut ledger)),
        Spec::Steel(spec) => with_shared_keys!(spec, steel::rolled(spec, own, &mut ledger)),
        Spec::PlateGirder(spec) => with_shared_keys!(spec, steel::welded(spec, &mut ledger)),
        Spec::Precast(spec) => with_shared_keys!(spec, precast::build(spec, &mut ledger)),
        Spec::Frame(_) => return Err(Stop::Invalid("A frame is not a cross-section.".into())),
    };
    let mark = mark.as_deref().map(|mark| {
        let words = mark.split(|c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    });
    if mark.as_ref().is_some_and(|mark| mark.chars().count() > LONGEST_MARK) {
        return Err(Stop::Invalid(format!("The mark is over {LONGEST_MARK} characters long; shorten `name`.")));
    }

    if mark.iter().flat_map(|mark| mark.chars()).any(|c| Font::Bold.glyph(c).0 == 0) {
        let text = "The mark has characters that the PDF and PNG font lacks; they print as boxes there, and as typed elsewhere.";
        ledger.assumptions.push(Assumption::new(text));
    }

    let native = if member.show.0 == System::Us { DrawingUnits::In } else { DrawingUnits::Mm };
    let units = ledger.settle("units", units, office.units.as_ref(), (native, "default-drawing"), &|units| {
        format!("Drawn in {}", show::unit_name(*units))
    })?;
    let placed_at = at.unwrap_or_default();
    if placed_at.iter().any(|coordinate| coordinate.abs() > 1e9) {
        return Err(Stop::Invalid(
            "`at` is over 1e9 from the origin, where CAD loses precision; move it closer.".into(),
        ));
    }
    let anchor = ledger.settle("anchor", anchor, None, (Anchor::BottomLeft, "default-drawing"), &|anchor| {
        format!("The {} of the section is placed at {}, {}", show::anchor_name(*anchor), placed_at[0], placed_at[1])
    })?;
    let size = member.outline.bounds().max * units.unit().factor().recip();
    let [across, up] = anchor_shares(anchor);
    let sheet = if units.unit().system() == System::Us { Paper::Letter } else { Paper::A4 };
    Ok(Section {
        member,
        mark: mark.filter(|mark| !mark.is_empty()),
        units,
        origin: point(placed_at[0] - size.x * across, placed_at[1] - size.y * up),
        paper: paper.or(office.paper.as_ref().map(|paper| paper.value)).unwrap_or(sheet),
        office: office.clone(),
        assumptions: ledger.assumptions,
        assumed: ledger.assumed,
        checks: ledger.checks,
        trace: ledger.trace,
    })
}

impl Section {
    /// What was understood, in plain words.
    pub fn understood(&self) -> Vec<String> {
        let mut lines = self.member.description.clone();
        lines.extend(self.mark.iter().map(|mark| format!("Marked {mark}.")));
        let stated = |key: &str| !self.assumed.contains_key(key);
        if stated("units") {
            lines.push(format!("Drawn in {}.", show::unit_name(self.units)));
        }
        if stated("anchor") || self.origin != Point::default() {
            let [x, y] = [self.origin.x, self.origin.y].map(|value| crate::units::significant(value, 12));
            lines.push(format!("Placed with the bottom left of its bounding box at {x}, {y}."));
        }
        lines
    }

    /// The properties and capacities, in plain words.
    pub fn summary(&self) -> Vec<String> {
        let figures = self.member.properties.iter().map(|figure| format!("{}: {}", figure.name, figure.text));
        figures.chain(self.member.capacities.iter().map(|working| working.result.clone())).collect()
    }

    /// Where the member's point `p` is drawn, in drawing units.
    pub fn placed(&self, p: Point) -> Point {
        self.origin + p * self.units.unit().factor().recip()
    }
}

/// How far across and up the bounding box an anchor lies.
fn anchor_shares(anchor: Anchor) -> [f64; 2] {
    match anchor {
        Anchor::BottomLeft => [0.0, 0.0],
        Anchor::BottomCenter => [0.5, 0.0],
        Anchor::BottomRight => [1.0, 0.0],
        Anchor::Center => [0.5, 0.5],
        Anchor::TopLeft => [0.0, 1.0],
        Anchor::TopCenter => [0.5, 1.0],
        Anchor::TopRight => [1.0, 1.0],
    }
}

#[cfg(test)]
mod tests;
