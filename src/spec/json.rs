//! A spec as JSON text, and the schema of that text.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::{FORMAT, Spec, SpecFile};
use crate::finding::Stop;

/// The largest spec file, in bytes.
pub const MOST_SPEC_BYTES: usize = 1 << 20;

/// Parses JSON, refusing a key that is given twice: `serde_json` alone would keep the last without a word.
pub fn parse_json(text: &str) -> Result<Value, serde_json::Error> {
    serde_json::from_str::<UniqueKeys>(text)?;
    serde_json::from_str(text)
}

impl std::str::FromStr for SpecFile {
    type Err = Stop;

    fn from_str(text: &str) -> Result<Self, Stop> {
        let malformed = |error| Stop::Invalid(format!("The spec is not valid JSON: {error}. Correct it there."));
        Self::from_value(parse_json(text).map_err(malformed)?)
    }
}

/// The JSON Schema of a spec file.
pub fn schema() -> Value {
    let mut schema = schemars::schema_for!(Spec).to_value();
    schema["title"] = "Corbel spec".into();
    for kind in schema["oneOf"].as_array_mut().into_iter().flatten() {
        kind["properties"]["format"] = json!({"description": "The version of the file's format.", "const": FORMAT});
        kind["properties"]["assumed"] =
            json!({"description": "The defaults that an earlier build applied, by dotted path.", "type": "object"});
    }
    schema
}

/// Any JSON in which no object repeats a key.
struct UniqueKeys;

impl<'de> Deserialize<'de> for UniqueKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($type:ty)),*) => {$(
        fn $visit<E>(self, _: $type) -> Result<Self, E> {
            Ok(self)
        }
    )*};
}

impl<'de> Visitor<'de> for UniqueKeys {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        IgnoredAny.expecting(f)
    }

    accept!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some(key) = entries.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(de::Error::custom(format!("the key `{key}` is given twice")));
            }
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_key_is_an_error_at_any_depth() {
        let error = parse_json("{\"top\": [{\"count\": 2,\n \"count\": 3}]}").unwrap_err().to_string();
        assert!(error.contains("`count` is given twice at line 2"), "{error}");
        assert!(parse_json(r#"[{"count": 2.5}, {"count": null}]"#).is_ok());
    }
}
