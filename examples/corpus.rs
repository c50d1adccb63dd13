//! Corbel's reader for the training scripts, so that no part of it is written twice. One JSON object a line.
//!
//! With no argument it reads `{"marked", "intent", "from"}` and writes what the model would be shown, each atom's
//! role, and what those roles assemble to. With `read` it runs the quick model on the unmarked text instead, and
//! writes the roles chosen and the result at each level of caution. The first line gives the adapter's sizes.

use std::io::{BufWriter, Write, stdin, stdout};

use corbel::llm::Quick;
use corbel::reader::role::{Intent, Role};
use corbel::reader::{self, Caution, Draft, Labeller, Question, Settled, assemble, intent_of, markup, view};
use corbel::store::Home;
use serde_json::{Value, json};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let labeller = match std::env::args().nth(1) {
        Some(_) => Some(Labeller::new(Quick::open(&Home::locate()?, false, &|_| {})?)?),
        None => None,
    };
    let mut out = BufWriter::new(stdout().lock());
    writeln!(out, "{}", json!({ "factors": Role::SIZES, "intents": Intent::ALL.len(), "features": view::FEATURES }))?;
    for line in stdin().lines() {
        let seen = examine(&serde_json::from_str(&line?)?, labeller.as_ref());
        writeln!(out, "{}", seen.unwrap_or_else(|error| json!({ "error": error })))?;
    }
    Ok(out.flush()?)
}

fn examine(case: &Value, labeller: Option<&Labeller>) -> Result<Value, String> {
    let (request, roles) = markup::parse(case["marked"].as_str().unwrap_or_default())?;
    let earlier = case.get("from").filter(|spec| !spec.is_null());
    let outcome =
        |draft: Result<Draft, Box<Question>>| draft.map_or_else(|ask| ask.text.into(), |draft| draft.settled());
    let Some(labeller) = labeller else {
        let intent = case["intent"].as_str().and_then(Intent::tagged).ok_or("unknown intent")?;
        let pieces = view::pieces(&request, intent_of(earlier));
        let shown =
            pieces.iter().map(|piece| json!([piece.text, piece.features, piece.atom.map(|at| roles[at].indices())]));
        let settled = Settled::default();
        let result = outcome(
            assemble(&request, &roles, intent, earlier)
                .and_then(|draft| reader::guarded(draft, &request, &roles, intent, &settled)),
        );
        return Ok(json!({ "pieces": shown.collect::<Value>(), "intent": intent as usize, "result": result }));
    };
    let guesses = labeller.guess(&request, intent_of(earlier)).map_err(|stop| stop.to_string())?;
    let read = |caution| reader::read(&request, &guesses, earlier, &Settled::default(), caution);
    let levels = [
        (0.5, 0.5),
        (0.2, 0.4),
        (0.1, 0.3),
        (0.05, 0.3),
        (0.05, 0.1),
        (0.02, 0.2),
        (0.02, 0.05),
        (0.01, 0.1),
        (0.004, 0.02),
    ];
    let swept = levels
        .map(|(differs, breaks)| (format!("{differs}/{breaks}"), outcome(read(Caution { differs, breaks }).draft)));
    let usual = read(Caution::default());
    let marked = markup::write(&request, &usual.roles);
    Ok(
        json!({ "intent": usual.intent.tag(), "marked": marked, "result": outcome(usual.draft), "swept": Value::from_iter(swept) }),
    )
}
