//! What a change did to a spec, and which earlier defaults outlive it.

use serde_json::Value;

use crate::spec::{Assumed, SpecFile};

/// Each value that differs, as "key: old -> new".
pub fn differences(old: &Value, new: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    compare("", old, new, &mut lines);
    lines
}

fn compare(path: &str, old: &Value, new: &Value, lines: &mut Vec<String>) {
    let shown = |value: &Value| {
        if value.is_null() {
            "none".into()
        } else {
            value.to_string().replace(['"', '{', '}'], "").replace(',', ", ").replace(':', " ")
        }
    };
    match (old, new) {
        _ if old == new => {}
        (Value::Object(a), Value::Object(b)) => {
            for key in a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))) {
                compare(format!("{path} {key}").trim_start(), &old[key], &new[key], lines);
            }
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() && a.iter().all(Value::is_object) => {
            a.iter().zip(b).zip(1..).for_each(|((a, b), number)| compare(&format!("{path} {number}"), a, b, lines));
        }
        (Value::Array(_) | Value::Null, Value::Array(_) | Value::Null)
            if [old, new].iter().any(|list| list[0].is_object()) =>
        {
            let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
            let (old, new) = (items(old), items(new));
            lines.extend(
                old.iter().filter(|item| !new.contains(item)).map(|item| format!("{path}: without {}", shown(item))),
            );
            lines.extend(
                new.iter().filter(|item| !old.contains(item)).map(|item| format!("{path}: with {}", shown(item))),
            );
            if old.len().abs_diff(new.len()) > 0 {
                lines.push(format!("{path}: {} -> {} in all", old.len(), new.len()));
            }
        }
        _ => lines.push(format!("{path}: {} -> {}", shown(old), shown(new))),
    }
}

/// The defaults of `earlier` that still hold for `new`. Those of a part that changed are chosen afresh.
pub fn lasting(earlier: &SpecFile, new: &Value) -> Assumed {
    let old = earlier.spec.to_value();
    let rests_on = |key: &str| {
        match key.split('.').next().unwrap_or(key) {
            "layer_gap" | "code" => vec!["top", "bottom", "bars", "code"],
            "units" => vec!["units", "section"],
            part => vec![part],
        }
        .iter()
        .all(|part| old[part] == new[part])
    };
    earlier
        .assumed
        .iter()
        .filter(|(key, _)| old["kind"] == new["kind"] && rests_on(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect()
}
