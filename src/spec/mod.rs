//! The contract's types. A spec holds only what its request states; defaults are applied when it is built.

mod bar;
mod frame;
mod frame_analysis;
mod frame_parts;
mod json;
mod section;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::finding::Stop;

pub use bar::*;
pub use frame::*;
pub use frame_analysis::*;
pub use frame_parts::*;
pub use json::*;
pub use section::*;

/// The version of the spec file that this release writes.
pub const FORMAT: u64 = 1;

/// The defaults applied to a spec, keyed by dotted path (`cover`, `slab.mesh`), as a spec would state them.
pub type Assumed = Map<String, Value>;

/// One member or building.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "a run holds one spec at a time")]
pub enum Spec {
    /// A reinforced concrete beam.
    RcBeam(RcBeam),
    /// A reinforced concrete column.
    RcColumn(RcColumn),
    /// A rolled or hollow steel section from a catalog.
    Steel(Steel),
    /// A welded steel plate girder.
    PlateGirder(PlateGirder),
    /// A precast prestressed girder from a catalog.
    Precast(Precast),
    /// A building frame.
    Frame(Frame),
}

/// A design code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Code {
    /// ACI 318-19.
    #[serde(rename = "ACI318-19")]
    Aci,
    /// EN 1992-1-1:2004, recommended values.
    #[serde(rename = "EN1992-1-1")]
    En,
}

/// Declares a kind of spec: its own keys, then those that every kind, or every section, may have.
macro_rules! kind {
    ($(#[$doc:meta])* section $name:ident { $($fields:tt)* }) => {
        $crate::spec::kind! { $(#[$doc])* $name {
            $($fields)*
            /// The units of the drawing.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub units: Option<DrawingUnits>,
            /// Where the anchor is placed, in drawing units.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub at: Option<[f64; 2]>,
            /// The point of the bounding box that is placed at `at`.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub anchor: Option<Anchor>,
            /// The size of the PDF sheet.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub paper: Option<Paper>,
        } }
    };
    ($(#[$doc:meta])* $name:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// The member's mark, such as `B12`.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub name: Option<String>,
            /// The file name, as typed.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub save: Option<String>,
            /// The code to check against.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub code: Option<$crate::spec::Code>,
        }
    };
}
use kind;

impl Spec {
    /// Reads a spec from JSON, naming the key at fault.
    pub fn from_value(value: Value) -> Result<Self, Stop> {
        const KINDS: &str = "rc_beam, rc_column, steel, plate_girder, precast or frame";
        let Value::Object(mut keys) = value else {
            return Err(Stop::Invalid("A spec is one JSON object, such as {\"kind\": \"steel\", ...}.".into()));
        };
        let kind = keys.shift_remove("kind").unwrap_or_default();
        match kind.as_str() {
            Some("rc_beam") => typed(keys).map(Self::RcBeam),
            Some("rc_column") => typed(keys).map(Self::RcColumn),
            Some("steel") => typed(keys).map(Self::Steel),
            Some("plate_girder") => typed(keys).map(Self::PlateGirder),
            Some("precast") => typed(keys).map(Self::Precast),
            Some("frame") => typed(keys).map(Self::Frame),
            _ => Err(Stop::Invalid(format!("The spec's `kind` is {kind}; it must be {KINDS}."))),
        }
    }

    /// The spec as JSON.
    pub fn to_value(&self) -> Value {
        serde_json::to_value(self).expect("a spec has only string keys")
    }
}

/// A spec with the defaults that an earlier build applied to it.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecFile {
    /// What was stated.
    pub spec: Spec,
    /// What was assumed. A build reuses these in place of today's defaults.
    pub assumed: Assumed,
}

impl SpecFile {
    /// Reads a spec file, or a bare spec.
    pub fn from_value(mut value: Value) -> Result<Self, Stop> {
        let mut take = |key: &str| value.as_object_mut().and_then(|keys| keys.shift_remove(key));
        if let Some(format) = take("format").filter(|format| *format != FORMAT) {
            return Err(Stop::Invalid(format!(
                "The spec's `format` is {format}, and this release reads format {FORMAT}; upgrade Corbel."
            )));
        }
        let assumed = match take("assumed") {
            None => Assumed::new(),
            Some(Value::Object(assumed)) => assumed,
            Some(other) => return Err(Stop::Invalid(format!("The spec's `assumed` is {other}; give an object."))),
        };
        Ok(Self { spec: Spec::from_value(value)?, assumed })
    }

    /// The file's content.
    pub fn to_value(&self) -> Value {
        let mut value = self.spec.to_value();
        value["format"] = FORMAT.into();
        value["assumed"] = self.assumed.clone().into();
        value
    }
}

impl From<Spec> for SpecFile {
    fn from(spec: Spec) -> Self {
        Self { spec, assumed: Assumed::new() }
    }
}

fn typed<T: DeserializeOwned>(keys: Map<String, Value>) -> Result<T, Stop> {
    serde_path_to_error::deserialize(Value::Object(keys)).map_err(|error| {
        let why = error.inner().to_string().replace("expected u32", "expected a whole number, without quotes");
        Stop::Invalid(match error.path().iter().next() {
            Some(_) => format!("In the spec, `{}`: {why}.", error.path()),
            None => format!("In the spec: {why}."),
        })
    })
}
