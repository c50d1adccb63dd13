//! The sizes of bars and strands.

use std::f64::consts::FRAC_PI_4;

use crate::spec::Bar;
use crate::units::INCH;

/// Diameter and area in inches, in the order of [`Bar::ASTM`].
const ASTM: [(f64, f64); 11] = [
    (0.375, 0.11),
    (0.5, 0.2),
    (0.625, 0.31),
    (0.75, 0.44),
    (0.875, 0.6),
    (1.0, 0.79),
    (1.128, 1.0),
    (1.27, 1.27),
    (1.41, 1.56),
    (1.693, 2.25),
    (2.257, 4.0),
];
/// Diameter and area in millimetres, in the order of [`Bar::CANADIAN`].
const CANADIAN: [(f64, f64); 8] = [
    (11.3, 100.0),
    (16.0, 200.0),
    (19.5, 300.0),
    (25.2, 500.0),
    (29.9, 700.0),
    (35.7, 1000.0),
    (43.7, 1500.0),
    (56.4, 2500.0),
];

/// A bar's nominal size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BarSize {
    /// The diameter.
    pub diameter: f64,
    /// The area.
    pub area: f64,
}

impl BarSize {
    /// The size of `bar`. One that is in no table has no diameter.
    pub fn of(bar: Bar) -> Self {
        let tabled = |sizes: &[u8], table: &[(f64, f64)], size: u8, unit: f64| {
            let (diameter, area) = sizes.iter().position(|&it| it == size).map_or((0.0, 0.0), |at| table[at]);
            Self { diameter: diameter * unit, area: area * unit * unit }
        };
        match bar {
            Bar::Astm(size) => tabled(&Bar::ASTM, &ASTM, size, INCH),
            Bar::Canadian(size) => tabled(&Bar::CANADIAN, &CANADIAN, size, 1e-3),
            Bar::Diameter(diameter) => Self { diameter: diameter.si(), area: FRAC_PI_4 * diameter.si().powi(2) },
        }
    }
}

/// The steel area of a seven-wire strand, which is less than that of its circle; `None` for an unusual size.
pub fn strand_area(diameter: f64) -> Option<f64> {
    let astm = [(0.375, 0.085), (0.4375, 0.115), (0.5, 0.153), (0.52, 0.167), (0.6, 0.217), (0.7, 0.294)];
    let european = [(9.3, 52.0), (12.5, 93.0), (12.9, 100.0), (15.7, 150.0)];
    let sizes = astm.map(|size| (size, INCH)).into_iter().chain(european.map(|size| (size, 1e-3)));
    sizes
        .into_iter()
        .find(|((d, _), unit)| (d * unit - diameter).abs() < 9e-5)
        .map(|((_, area), unit)| area * unit * unit)
}
