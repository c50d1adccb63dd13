//! Corbel's lexer and assembler for the training scripts, so that neither is written twice.
//!
//! Reads one JSON object a line, `{"marked", "intent", "from"}`, and writes what the model would be shown, each
//! atom's role, and what those roles assemble to. The first line written gives the adapter's sizes.

use std::io::{BufWriter, Write, stdin, stdout};

use corbel::reader::role::{Intent, Role};
use corbel::reader::{assemble, intent_of, markup, view};
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = BufWriter::new(stdout().lock());
    writeln!(out, "{}", json!({ "factors": Role::SIZES, "intents": Intent::ALL.len(), "features": view::FEATURES }))?;
    for line in stdin().lines() {
        let case: Value = serde_json::from_str(&line?)?;
        writeln!(out, "{}", labelled(&case).unwrap_or_else(|error| json!({ "error": error })))?;
    }
    Ok(out.flush()?)
}

fn labelled(case: &Value) -> Result<Value, String> {
    let (request, roles) = markup::parse(case["marked"].as_str().unwrap_or_default())?;
    let intent = case["intent"].as_str().and_then(Intent::tagged).ok_or("unknown intent")?;
    let earlier = case.get("from").filter(|spec| !spec.is_null());
    let result = match assemble(&request, &roles, intent, earlier) {
        Ok(draft) => draft.settled(),
        Err(question) => question.text.into(),
    };
    let pieces = view::pieces(&request, intent_of(earlier));
    let shown =
        pieces.iter().map(|piece| json!([piece.text, piece.features, piece.atom.map(|at| roles[at].indices())]));
    Ok(json!({ "pieces": shown.collect::<Value>(), "intent": intent as usize, "result": result }))
}
