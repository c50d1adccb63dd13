//! Figures as an engineer writes them, in the member's own system.

use crate::spec::{Anchor, DrawingUnits};
use crate::units::{FOOT, GRAVITY, INCH, POUND, System, Unit, significant};

/// Prints SI values in a system of units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Show(pub System);

impl Show {
    /// The unit of lengths.
    pub fn unit(self) -> Unit {
        if self.0 == System::Us { Unit::IN } else { Unit::MM }
    }

    /// The size and symbol of the unit of forces.
    pub fn force_unit(self) -> (f64, &'static str) {
        if self.0 == System::Us { (1e3 * POUND, "kip") } else { (1e3, "kN") }
    }

    /// The size and symbol of the unit of moments.
    pub fn moment_unit(self) -> (f64, &'static str) {
        if self.0 == System::Us { (1e3 * POUND * FOOT, "kip·ft") } else { (1e3, "kN·m") }
    }

    /// A length with no unit, to 0.1 mm or 0.001 in.
    pub fn number(self, si: f64) -> String {
        let steps = if self.0 == System::Us { 1000.0 } else { 10.0 };
        significant((si / self.unit().factor() * steps).round() / steps, 9)
    }

    /// A length.
    pub fn length(self, si: f64) -> String {
        format!("{} {}", self.number(si), self.unit().symbol())
    }

    /// A length to the second, third or fourth power.
    pub fn power(self, si: f64, power: i32) -> String {
        let value = si / self.unit().factor().powi(power);
        let number = if value.abs() < 1e6 { significant(value, 4) } else { significant(value / 1e6, 4) + "e6" };
        format!("{number} {}{}", self.unit().symbol(), ["²", "³", "⁴"][power as usize - 2])
    }

    /// An area.
    pub fn area(self, si: f64) -> String {
        self.power(si, 2)
    }

    /// A strength: psi for concrete and ksi for steel, or MPa.
    pub fn stress(self, si: f64) -> String {
        let unit = match self.0 {
            System::Metric => Unit::MPA,
            System::Us if si < 25e3 * Unit::PSI.factor() => Unit::PSI,
            System::Us => Unit::KSI,
        };
        measured(si, (unit.factor(), unit.symbol()))
    }

    /// A force.
    pub fn force(self, si: f64) -> String {
        measured(si, self.force_unit())
    }

    /// A moment.
    pub fn moment(self, si: f64) -> String {
        measured(si, self.moment_unit())
    }

    /// A mass per length.
    pub fn mass(self, si: f64) -> String {
        measured(si, if self.0 == System::Us { (POUND / GRAVITY / FOOT, "lb/ft") } else { (1.0, "kg/m") })
    }

    /// The density of reinforced concrete that goes with this system, and how it is written.
    pub(super) fn concrete_density(self) -> (f64, &'static str) {
        if self.0 == System::Us {
            (150.0 * POUND / GRAVITY / FOOT.powi(3), "150 pcf")
        } else {
            (25e3 / GRAVITY, "25 kN/m³")
        }
    }

    /// The step in which covers and gaps are chosen.
    pub(super) fn step(self) -> f64 {
        if self.0 == System::Us { INCH / 8.0 } else { 0.005 }
    }
}

fn measured(si: f64, (size, symbol): (f64, &str)) -> String {
    format!("{} {symbol}", significant(si / size, 4))
}

pub(super) fn percent(ratio: f64) -> String {
    format!("{} %", significant(ratio * 100.0, 3))
}

/// "a", "a and b", "a, b and c", with `last` for the "and".
pub(super) fn listed(items: &[&str], last: &str) -> String {
    match items {
        [rest @ .., final_item] if !rest.is_empty() => format!("{} {last} {final_item}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(super) fn unit_name(units: DrawingUnits) -> &'static str {
    match units {
        DrawingUnits::Mm => "millimetres",
        DrawingUnits::Cm => "centimetres",
        DrawingUnits::M => "metres",
        DrawingUnits::In => "inches",
        DrawingUnits::Ft => "feet",
    }
}

pub(super) fn anchor_name(anchor: Anchor) -> String {
    word(&anchor).replace('_', " ")
}

/// How a spec writes this choice.
pub(super) fn word(choice: &impl serde::Serialize) -> String {
    serde_json::to_value(choice).ok().and_then(|value| value.as_str().map(Into::into)).unwrap_or_default()
}
