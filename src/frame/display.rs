//! The units in which people read a frame's results.

use super::Building;
use crate::units::{FOOT, GRAVITY, INCH, POUND, System, significant};

/// A unit for showing results.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Scale {
    /// Its symbol.
    pub symbol: &'static str,
    /// Its size in SI.
    pub factor: f64,
}

impl Scale {
    /// An SI value in this unit, to four digits. What is under a millionth of the unit is rounding error.
    pub fn number(self, si: f64) -> String {
        let value = si / self.factor;
        significant(if value.abs() < 1e-6 { 0.0 } else { value }, 4)
    }

    /// The same, with the symbol.
    pub fn show(self, si: f64) -> String {
        format!("{} {}", self.number(si), self.symbol)
    }
}

/// The unit for each kind of result.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Scales {
    /// Coordinates and spans.
    pub length: Scale,
    /// Displacements and thicknesses.
    pub movement: Scale,
    /// Forces.
    pub force: Scale,
    /// Moments.
    pub moment: Scale,
    /// Loads on members.
    pub line_load: Scale,
    /// Loads on slabs.
    pub pressure: Scale,
    /// Moduli.
    pub modulus: Scale,
    /// Volumes.
    pub volume: Scale,
    /// Masses.
    pub mass: Scale,
}

impl Scales {
    /// The unit of a force (0 to 2) or moment (3 to 5) component.
    pub fn of_force(&self, component: usize) -> Scale {
        if component < 3 { self.force } else { self.moment }
    }
}

impl Building {
    /// Units of the system that the grid was written in.
    pub fn scales(&self) -> Scales {
        let kip = 1000.0 * POUND;
        let pick = |metric, us| {
            let (symbol, factor) = if self.grid.unit.system() == System::Metric { metric } else { us };
            Scale { symbol, factor }
        };
        Scales {
            length: pick(("m", 1.0), ("ft", FOOT)),
            movement: pick(("mm", 1e-3), ("in", INCH)),
            force: pick(("kN", 1e3), ("kip", kip)),
            moment: pick(("kN·m", 1e3), ("kip·ft", kip * FOOT)),
            line_load: pick(("kN/m", 1e3), ("kip/ft", kip / FOOT)),
            pressure: pick(("kPa", 1e3), ("psf", POUND / FOOT.powi(2))),
            modulus: pick(("GPa", 1e9), ("ksi", kip / INCH.powi(2))),
            volume: pick(("m³", 1.0), ("yd³", 27.0 * FOOT.powi(3))),
            mass: pick(("t", 1e3), ("short tons", 2.0 * kip / GRAVITY)),
        }
    }
}
