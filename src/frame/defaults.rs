//! Applying defaults: each is recorded, and one from an earlier build is reused.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::catalog::FirmSections;
use crate::finding::{Assumption, Stop};
use crate::spec::Assumed;

/// The defaults applied so far.
pub(super) struct Defaults {
    earlier: Assumed,
    /// A firm's own steel sections, ahead of the catalog's.
    pub own: FirmSections,
    pub assumed: Assumed,
    pub assumptions: Vec<Assumption>,
}

impl Defaults {
    pub fn new(earlier: &Assumed, own: &FirmSections) -> Self {
        Self { earlier: earlier.clone(), own: own.clone(), assumed: Assumed::new(), assumptions: Vec::new() }
    }

    /// The stated value; else the one assumed at `path` by an earlier build; else `ours`.
    pub fn or<T: Serialize + DeserializeOwned>(
        &mut self,
        stated: Option<T>,
        path: &str,
        ours: T,
        sentence: impl FnOnce(&T) -> String,
    ) -> Result<T, Stop> {
        if let Some(stated) = stated {
            return Ok(stated);
        }
        let value = match self.earlier.get(path) {
            Some(earlier) => T::deserialize(earlier).map_err(|error| {
                Stop::Invalid(format!("In the spec's `assumed`, `{path}`: {error}. Correct it or delete it."))
            })?,
            None => ours,
        };
        self.assumed.insert(path.to_owned(), serde_json::json!(value));
        self.note(sentence(&value));
        Ok(value)
    }

    /// Drops what was assumed for the part at `path` if it was of another material then, since a change from
    /// concrete to steel must not inherit concrete's modulus.
    pub fn made_of(&mut self, path: &str, material: &str) {
        if self.earlier.get(&format!("{path}.material")).is_some_and(|earlier| earlier != material) {
            for key in ["E", "nu", "density"] {
                self.earlier.shift_remove(&format!("{path}.{key}"));
            }
        }
        self.assumed.insert(format!("{path}.material"), material.into());
    }

    /// Lists an assumption, once.
    pub fn note(&mut self, sentence: impl Into<String>) {
        let assumption = Assumption::new(sentence);
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }
}

/// How the spec writes a choice, such as `fixed` or `left`.
pub fn word(choice: impl Serialize) -> String {
    serde_json::json!(choice).as_str().unwrap_or_default().to_owned()
}

/// `value`, if it is above zero and of a size that arithmetic can bear. `shown` is how the user wrote it.
pub(super) fn positive(key: &str, value: f64, shown: impl std::fmt::Display) -> Result<f64, Stop> {
    match value {
        1e-30..=1e30 => Ok(value),
        ..=0.0 => Err(Stop::Invalid(format!("`{key}` is {shown}. Give a value above zero."))),
        _ => Err(Stop::Invalid(format!("`{key}` is {shown}, far outside any real range. Check its exponent."))),
    }
}
