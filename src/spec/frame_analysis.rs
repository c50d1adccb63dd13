//! What is asked of a frame beyond its load cases: combinations, drift limits, mass and spectra.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Axis;

/// A code's set of combinations (`code`), or one of the user's own (`factors`).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Combination {
    /// The code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<LoadCode>,
    /// The name of the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The factor on each case. `dead` includes self-weight; `wind` and `seismic` give one combination a direction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub factors: Option<BTreeMap<String, f64>>,
}

/// A code for combining loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum LoadCode {
    /// ASCE 7-16 strength design.
    Asce7,
    /// EN 1990:2002, expressions 6.10 and 6.12b.
    En1990,
}

/// A limit on story drift.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DriftLimit {
    /// Drift over story height: 0.0025 is h/400.
    pub ratio: f64,
    /// The case or combination; by default, every lateral case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// The factor on elastic drift, such as Cd/Ie or q.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub amplification: Option<f64>,
}

/// What has mass, besides self-weight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MassSource {
    /// The share of each case's downward load; by default, all of `dead`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loads: Option<BTreeMap<String, f64>>,
    /// `true` lets the mass move vertically too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vertical: Option<bool>,
}

/// A response spectrum: a `table`, or a `code` with its parameters. Accelerations are in g.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spectrum {
    /// Pairs of a period in seconds and a design acceleration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Vec<[f64; 2]>>,
    /// The code whose design spectrum is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<SeismicCode>,
    /// ASCE 7: the short-period design acceleration.
    #[serde(rename = "SDS", skip_serializing_if = "Option::is_none")]
    pub sds: Option<f64>,
    /// ASCE 7: the design acceleration at one second.
    #[serde(rename = "SD1", skip_serializing_if = "Option::is_none")]
    pub sd1: Option<f64>,
    /// ASCE 7: the long-period transition, in seconds.
    #[serde(rename = "TL", skip_serializing_if = "Option::is_none")]
    pub tl: Option<f64>,
    /// ASCE 7: the response modification coefficient.
    #[serde(rename = "R", skip_serializing_if = "Option::is_none")]
    pub r: Option<f64>,
    /// ASCE 7: the importance factor.
    #[serde(rename = "Ie", skip_serializing_if = "Option::is_none")]
    pub ie: Option<f64>,
    /// ASCE 7: the deflection amplification factor.
    #[serde(rename = "Cd", skip_serializing_if = "Option::is_none")]
    pub cd: Option<f64>,
    /// EN 1998: the design ground acceleration on rock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ag: Option<f64>,
    /// EN 1998: the ground type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ground: Option<Ground>,
    /// EN 1998: the spectrum type, 1 or 2.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub shape: Option<u8>,
    /// EN 1998: the behaviour factor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub q: Option<f64>,
    /// The damping ratio with which modes are combined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damping: Option<f64>,
    /// A factor on the whole curve, as to reach a code's minimum base shear.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f64>,
    /// The directions of shaking, each a case of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub directions: Option<Vec<Axis>>,
}

/// A code that gives a design spectrum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum SeismicCode {
    /// ASCE 7-16, section 11.4.6.
    Asce7,
    /// EN 1998-1:2004, section 3.2.2.5.
    En1998,
}

/// A ground type of EN 1998-1, table 3.1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Ground {
    /// Rock.
    A,
    /// Very dense sand or gravel, or very stiff clay.
    B,
    /// Dense sand or gravel, or stiff clay.
    C,
    /// Loose or soft soil.
    D,
    /// Alluvium over rock.
    E,
}
