//! Office defaults, from a firm's JSON file.

use serde_json::Value;

use super::{Passage, Topic};
use crate::finding::Stop;
use crate::rules::Defaults;
use crate::spec::parse_json;
use crate::store;

/// Sets each default that the file called `name` gives, and returns them by dotted key.
pub(super) fn apply(name: &str, bytes: &[u8], defaults: &mut Defaults) -> Result<Vec<(String, String)>, Stop> {
    let fault = |fault: String| Stop::Invalid(format!("In the office defaults of {name}: {fault}."));
    let Value::Object(keys) = parse_json(&store::decode(bytes, name)?).map_err(|error| fault(error.to_string()))?
    else {
        return Err(fault("give one object, such as {\"cover\": \"35 mm\"}".into()));
    };
    let dotted = keys.into_iter().flat_map(|(key, value)| match value {
        Value::Object(inner) => inner.into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)).collect(),
        value => vec![(key, value)],
    });
    let mut set = |(key, value): (String, Value)| {
        let Value::String(text) = value else { return Err(fault(format!("`{key}` is {value}; give text in quotes"))) };
        defaults.set(&key, &text, name).map_err(|why| fault(format!("`{key}`: {why}")))?;
        Ok((key, text))
    };
    dotted.map(&mut set).collect()
}

/// An entry for each default, so that a question about one is answered with the firm's value.
pub(super) fn passages(name: &str, bytes: &[u8]) -> Result<Vec<Passage>, Stop> {
    let passage = |(key, value): (String, String)| {
        let what = match key.as_str() {
            "cover" => "the cover of concrete beams and columns".to_owned(),
            "code" => "the design code".to_owned(),
            "units" => "the units of drawings".to_owned(),
            "paper" => "the paper size of sheets".to_owned(),
            key => format!("the {}", key.replace("layers.", "CAD layer name of ").replace(['_', '.'], " ")),
        };
        let (title, text) =
            (format!("Office default for {what}"), format!("{value}, unless a request says otherwise."));
        Passage { id: format!("{name}#{key}"), topic: Topic::Rule, title, text, source: name.into(), firm: true }
    };
    Ok(apply(name, bytes, &mut Defaults::default())?.into_iter().map(passage).collect())
}
