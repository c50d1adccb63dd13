//! Quantities: parsed and printed here only.

mod table;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

pub use table::{Dimension, FOOT, GRAVITY, INCH, POUND, System, Unit};

/// A number with the unit that it was written in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// The number, in `unit`.
    pub value: f64,
    /// The unit as written.
    pub unit: Unit,
}

/// Why a text is not the quantity that was wanted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum QuantityError {
    /// It is not a finite number followed by a unit.
    #[error("{0:?} is not a number followed by a unit; write it like \"600 mm\"")]
    Malformed(String),
    /// The unit is not one that Corbel knows.
    #[error("{0:?} has an unknown unit; use one such as mm, m, in, ft, kN, kip, kPa, MPa or psi")]
    UnknownUnit(String),
    /// The unit measures something else.
    #[error("\"{found}\" has the wrong kind of unit; give {}", wanted.described())]
    WrongDimension {
        /// What was given.
        found: Quantity,
        /// What was needed.
        wanted: Dimension,
    },
}

impl Quantity {
    /// `value` of `unit`.
    pub fn new(value: f64, unit: Unit) -> Self {
        Self { value, unit }
    }

    /// The SI value `si`, expressed in `unit`.
    pub fn from_si(si: f64, unit: Unit) -> Self {
        Self::new(si / unit.factor(), unit)
    }

    /// The value in m, N and kg.
    pub fn si(self) -> f64 {
        self.value * self.unit.factor()
    }

    /// The same amount in another unit of its dimension.
    pub fn to(self, unit: Unit) -> Self {
        debug_assert_eq!(self.unit.dimension(), unit.dimension());
        if unit == self.unit { self } else { Self::from_si(self.si(), unit) }
    }
}

impl FromStr for Quantity {
    type Err = QuantityError;

    fn from_str(text: &str) -> Result<Self, QuantityError> {
        let trimmed = text.trim();
        let numeric = trimmed.find(|c: char| !matches!(c, '0'..='9' | '.' | '+' | '-' | 'e' | 'E'));
        let malformed = || QuantityError::Malformed(text.to_owned());
        let (number, unit) = trimmed.split_at(numeric.ok_or_else(malformed)?);
        let value = number.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(malformed)?;
        if unit.trim_start().starts_with(|c: char| c.is_ascii_digit() || matches!(c, ',' | '/')) {
            return Err(malformed());
        }
        let unit = Unit::named(unit.trim()).ok_or_else(|| QuantityError::UnknownUnit(text.to_owned()))?;
        Ok(Self::new(value, unit))
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", significant(self.value, 12), self.unit.symbol())
    }
}

/// `value` to at most `digits` significant digits, without trailing zeros; an exponent only at the extremes.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.max(1) - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e9 => format!("{rounded}"),
        _ => format!("{rounded:e}"),
    }
}

macro_rules! typed_quantities {
    ($($name:ident),*) => {$(
        #[doc = concat!("A quantity known to measure [`Dimension::", stringify!($name), "`].")]
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(Quantity);

        impl $name {
            /// `value` of `unit`, which must have this type's dimension.
            pub fn new(value: f64, unit: Unit) -> Self {
                assert_eq!(unit.dimension(), Dimension::$name);
                Self(Quantity::new(value, unit))
            }
        }

        impl std::ops::Deref for $name {
            type Target = Quantity;
            fn deref(&self) -> &Quantity {
                &self.0
            }
        }

        impl TryFrom<Quantity> for $name {
            type Error = QuantityError;
            fn try_from(found: Quantity) -> Result<Self, QuantityError> {
                match found.unit.dimension() {
                    Dimension::$name => Ok(Self(found)),
                    _ => Err(QuantityError::WrongDimension { found, wanted: Dimension::$name }),
                }
            }
        }

        impl FromStr for $name {
            type Err = QuantityError;
            fn from_str(text: &str) -> Result<Self, QuantityError> {
                text.parse::<Quantity>()?.try_into()
            }
        }

        impl TryFrom<String> for $name {
            type Error = QuantityError;
            fn try_from(text: String) -> Result<Self, QuantityError> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(quantity: $name) -> Self {
                quantity.to_string()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }
            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "description": Dimension::$name.described()})
            }
        }
    )*};
}

typed_quantities!(Length, Area, Inertia, Force, LineLoad, Pressure, Density);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_as_nist_sp_811_does() {
        for (text, si) in [
            ("1 psi", 6894.757),
            ("1 psf", 47.88026),
            ("1 kip", 4448.222),
            ("1 pcf", 16.01846),
            ("1 in^4", 4.162314e-7),
        ] {
            let got = text.parse::<Quantity>().unwrap().si();
            assert!((got / si - 1.0).abs() < 1e-6, "{text} is {got}");
        }
    }

    #[test]
    fn prints_what_it_parsed() {
        for (text, printed) in [("24in", "24 in"), ("5.2e-3 m^4", "0.0052 m^4"), (" 5 kN/m² ", "5 kPa")] {
            assert_eq!(text.parse::<Quantity>().unwrap().to_string(), printed);
        }
    }

    #[test]
    fn refuses_what_it_could_misread() {
        for text in ["", "12", "mm", "3,5 m", "1 1/2 in", "1e999 m", "5 furlongs", "5 kN"] {
            assert!(text.parse::<Length>().is_err(), "{text}");
        }
    }
}
