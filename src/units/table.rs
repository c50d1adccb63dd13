//! The units that Corbel knows, and their spellings.

/// One inch, in metres.
pub const INCH: f64 = 0.0254;
/// One foot, in metres.
pub const FOOT: f64 = 0.3048;
/// One pound-force, in newtons.
pub const POUND: f64 = 4.448_221_615_260_5;
/// Standard gravity, in m/s².
pub const GRAVITY: f64 = 9.806_65;
const KIP: f64 = 1000.0 * POUND;
const IN2: f64 = INCH * INCH;
const FT2: f64 = FOOT * FOOT;

/// What a unit measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// In SI, m.
    Length,
    /// In SI, m².
    Area,
    /// A second moment of area or a torsion constant; in SI, m⁴.
    Inertia,
    /// In SI, N.
    Force,
    /// In SI, N/m.
    LineLoad,
    /// A stress, modulus or area load; in SI, Pa.
    Pressure,
    /// In SI, kg/m³. A unit weight is converted with standard gravity.
    Density,
}

impl Dimension {
    /// What it is called in a message, with an example.
    pub fn described(self) -> &'static str {
        match self {
            Self::Length => "a length, such as \"600 mm\" or \"24 in\"",
            Self::Area => "an area, such as \"0.25 m^2\"",
            Self::Inertia => "a length to the fourth power, such as \"5.2e-3 m^4\"",
            Self::Force => "a force, such as \"10 kN\" or \"2 kip\"",
            Self::LineLoad => "a force per length, such as \"12 kN/m\"",
            Self::Pressure => "a force per area, such as \"5 kPa\" or \"30 MPa\"",
            Self::Density => "a density, such as \"2400 kg/m^3\" or \"150 pcf\"",
        }
    }
}

/// The family of units that a request or a drawing is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum System {
    /// Millimetres, metres and newtons.
    Metric,
    /// Inches, feet and pounds.
    Us,
}

/// A unit of measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    symbol: &'static str,
    factor: f64,
    dimension: Dimension,
    system: System,
}

const fn metric(symbol: &'static str, factor: f64, dimension: Dimension) -> Unit {
    Unit { symbol, factor, dimension, system: System::Metric }
}

const fn us(symbol: &'static str, factor: f64, dimension: Dimension) -> Unit {
    Unit { symbol, factor, dimension, system: System::Us }
}

use Dimension::{Area, Density, Force, Inertia, Length, LineLoad, Pressure};

/// Each unit with its other spellings, in lower case and without carets.
const UNITS: &[(Unit, &[&str])] = &[
    (Unit::MM, &["millimetre", "millimetres", "millimeter", "millimeters", "mms", "mil", "mils"]),
    (Unit::CM, &["centimetre", "centimetres", "centimeter", "centimeters", "cms"]),
    (Unit::M, &["metre", "metres", "meter", "meters", "mtr", "mtrs", "mts"]),
    (Unit::IN, &["inch", "inches", "\"", "''"]),
    (Unit::FT, &["foot", "feet", "'"]),
    (metric("mm^2", 1e-6, Area), &[]),
    (metric("cm^2", 1e-4, Area), &[]),
    (metric("m^2", 1.0, Area), &["sqm", "mq"]),
    (us("in^2", IN2, Area), &["sqin"]),
    (us("ft^2", FT2, Area), &["sqft", "sf"]),
    (metric("mm^4", 1e-12, Inertia), &[]),
    (metric("cm^4", 1e-8, Inertia), &[]),
    (metric("m^4", 1.0, Inertia), &[]),
    (us("in^4", IN2 * IN2, Inertia), &[]),
    (us("ft^4", FT2 * FT2, Inertia), &[]),
    (metric("N", 1.0, Force), &["newton", "newtons"]),
    (Unit::KN, &["kilonewton", "kilonewtons", "kns"]),
    (metric("MN", 1e6, Force), &[]),
    (metric("tf", 1e3 * GRAVITY, Force), &["tonf"]),
    (us("lb", POUND, Force), &["lbs", "lbf", "pound", "pounds"]),
    (Unit::KIP, &["kips", "k"]),
    (metric("N/m", 1.0, LineLoad), &[]),
    (metric("kN/m", 1e3, LineLoad), &[]),
    (metric("N/mm", 1e3, LineLoad), &[]),
    (metric("kgf/m", GRAVITY, LineLoad), &["kg/m"]),
    (metric("tf/m", 1e3 * GRAVITY, LineLoad), &["t/m"]),
    (us("lb/ft", POUND / FOOT, LineLoad), &["plf"]),
    (us("lb/in", POUND / INCH, LineLoad), &[]),
    (us("kip/ft", KIP / FOOT, LineLoad), &["klf"]),
    (us("kip/in", KIP / INCH, LineLoad), &[]),
    (metric("Pa", 1.0, Pressure), &["n/m2", "pascal", "pascals"]),
    (Unit::KPA, &["kn/m2", "kilopascal", "kilopascals"]),
    (Unit::MPA, &["n/mm2", "mn/m2", "megapascal", "megapascals"]),
    (metric("GPa", 1e9, Pressure), &["kn/mm2", "gigapascal", "gigapascals"]),
    (metric("kN/cm^2", 1e7, Pressure), &[]),
    (metric("kgf/m^2", GRAVITY, Pressure), &["kg/m2"]),
    (metric("kgf/cm^2", 1e4 * GRAVITY, Pressure), &["kg/cm2"]),
    (metric("tf/m^2", 1e3 * GRAVITY, Pressure), &["t/m2"]),
    (Unit::PSI, &["lb/in2"]),
    (Unit::KSI, &["kip/in2"]),
    (us("psf", POUND / FT2, Pressure), &["lb/ft2"]),
    (us("ksf", KIP / FT2, Pressure), &["kip/ft2"]),
    (metric("kg/m^3", 1.0, Density), &[]),
    (metric("t/m^3", 1e3, Density), &[]),
    (metric("kN/m^3", 1e3 / GRAVITY, Density), &[]),
    (us("pcf", POUND / GRAVITY / (FT2 * FOOT), Density), &["lb/ft3"]),
];

impl Unit {
    /// Millimetres.
    pub const MM: Self = metric("mm", 1e-3, Length);
    /// Centimetres.
    pub const CM: Self = metric("cm", 1e-2, Length);
    /// Metres.
    pub const M: Self = metric("m", 1.0, Length);
    /// Inches.
    pub const IN: Self = us("in", INCH, Length);
    /// Feet.
    pub const FT: Self = us("ft", FOOT, Length);
    /// Kilonewtons.
    pub const KN: Self = metric("kN", 1e3, Force);
    /// Kips.
    pub const KIP: Self = us("kip", KIP, Force);
    /// Kilopascals.
    pub const KPA: Self = metric("kPa", 1e3, Pressure);
    /// Megapascals.
    pub const MPA: Self = metric("MPa", 1e6, Pressure);
    /// Pounds per square inch.
    pub const PSI: Self = us("psi", POUND / IN2, Pressure);
    /// Kips per square inch.
    pub const KSI: Self = us("ksi", KIP / IN2, Pressure);

    /// The unit with this symbol or name, in any case: `kN/m^2`, `kn/m²`, `inches`.
    pub fn named(name: &str) -> Option<Self> {
        let plain = |c: char| match c {
            '^' | ' ' => None,
            '²' => Some('2'),
            '³' => Some('3'),
            '⁴' => Some('4'),
            _ => Some(c.to_ascii_lowercase()),
        };
        let name: String = name.chars().filter_map(plain).collect();
        let spelt = |(unit, others): &&(Unit, &[&str])| {
            unit.symbol.chars().filter_map(plain).eq(name.chars()) || others.contains(&name.as_str())
        };
        UNITS.iter().find(spelt).map(|(unit, _)| *unit)
    }

    /// How a spec writes it.
    pub fn symbol(self) -> &'static str {
        self.symbol
    }

    /// Its size in SI.
    pub fn factor(self) -> f64 {
        self.factor
    }

    /// What it measures.
    pub fn dimension(self) -> Dimension {
        self.dimension
    }

    /// The family that it belongs to.
    pub fn system(self) -> System {
        self.system
    }
}
