//! What the page can ask for, and what each does to a session.

use std::sync::Arc;

use axum::body::Bytes;
use serde::Deserialize;
use serde_json::{Value, json};

use super::session::{Session, Source, Step};
use super::shown::{Bench, Shown};
use super::turn::Turn;
use crate::agent::{self, Conversation, Understood};
use crate::finding::Stop;
use crate::job::{Answer, Order};
use crate::spec::{MOST_SPEC_BYTES, Spec, SpecFile};
use crate::store;

/// One thing that the user does.
#[derive(Debug, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// A request, a change, or an answer in words.
    Say { text: String },
    /// One of the open question's choices.
    Choose { index: u8 },
    /// The spec on show, with values corrected.
    Edit { spec: Value },
    /// A spec from elsewhere, such as a schedule's row.
    Open { spec: Value, from: String },
    /// Drops the last turn.
    Undo,
    /// Readies one format for download; with none, an archive.
    Export { format: Option<String> },
    /// A schedule or a spec file, which comes as the request's body.
    #[serde(skip)]
    Upload { name: String, bytes: Bytes },
}

/// Carries out `action` and gives the reply. After an error, `session` is to be thrown away.
pub fn act(session: &mut Session, action: Action, bench: &Bench) -> Result<Value, Stop> {
    match action {
        Action::Say { text } => say(session, &text, &text, bench)?,
        Action::Choose { index } => {
            let conversation = session.conversation();
            let offers = conversation.question().into_iter().flat_map(|question| question.choices.iter().zip('a'..));
            let chosen = { offers }.nth(index.into());
            let (choice, letter) = chosen.ok_or_else(|| Stop::Invalid("That answer is not on offer.".into()))?;
            say(session, &choice.text, &letter.to_string(), bench)?;
        }
        Action::Edit { spec } => edit(session, Spec::from_value(spec)?, bench)?,
        Action::Open { spec, from } => {
            adopt(session, Turn::new(format!("Opened {from}")), ordered(SpecFile::from_value(spec)?), bench)?;
        }
        Action::Upload { name, bytes } => {
            let turn = Turn::new(format!("Opened {name}"));
            let source = match name.to_lowercase().ends_with(".json") {
                true if bytes.len() > MOST_SPEC_BYTES => {
                    return Err(Stop::Invalid(format!("{name} is too large for a spec. Open a .spec.json file.")));
                }
                true => ordered(store::decode(&bytes, &name)?.parse()?),
                false => Source::Schedule { name, bytes },
            };
            adopt(session, turn, source, bench)?;
        }
        Action::Undo => undo(session, bench)?,
        Action::Export { format } => {
            let format = format.map(|name| name.parse()).transpose().map_err(Stop::Invalid)?;
            let shown = session.shown.as_mut().ok_or_else(|| Stop::Invalid("Nothing is made yet.".into()))?;
            let (name, notes) = shown.export(format, bench)?;
            return Ok(json!({"name": name, "notes": notes}));
        }
    }
    session.version += 1;
    Ok(session.state())
}

fn ordered(file: SpecFile) -> Source {
    Source::Order(Box::new(file.into()))
}

/// The reason that an answer gives for making nothing.
fn fault(answer: Box<Answer>) -> Stop {
    Stop::Invalid(answer.question.or(answer.message).unwrap_or_default())
}

fn say(session: &mut Session, said: &str, text: &str, bench: &Bench) -> Result<(), Stop> {
    agent::admit(text)?;
    bench.task.begin("Reading")?;
    let mut conversation = session.conversation();
    let reading = conversation.say(bench.agent, text, &bench.knowledge, &mut |_| {});
    let turn = Turn::reading(said, &reading);
    let answer = match reading.outcome {
        Ok(Understood::Spec(file)) => {
            let (assumptions, unused) = (reading.assumptions, reading.unused);
            let source = Source::Order(Box::new(Order { spec: *file, assumptions, unused, from_request: true }));
            let Err(answer) = show(session, turn.clone(), source, bench) else { return Ok(()) };
            // The next change applies to what is on show, not to a frame that could not be solved.
            conversation.undo();
            *answer
        }
        Ok(Understood::Answer(reply)) => reply.into(),
        Err(stop) => stop.into(),
    };
    session.push(Step { turn: turn.answered(answer), conversation, source: session.source() });
    Ok(())
}

fn edit(session: &mut Session, spec: Spec, bench: &Bench) -> Result<(), Stop> {
    let conversation = session.conversation();
    let earlier = conversation.current().ok_or_else(|| Stop::Invalid("There is no spec to correct.".into()))?;
    let stated = spec.to_value();
    let changed = agent::differences(&earlier.spec.to_value(), &stated);
    if changed.is_empty() {
        return Err(Stop::Invalid("No value has changed.".into()));
    }
    let file = SpecFile { spec, assumed: agent::lasting(earlier, &stated) };
    adopt(session, Turn { changed, ..Turn::new("Corrected in the form") }, ordered(file), bench)
}

/// As [`show`], for what was not said in words. A fault in it is an error, and leaves no turn.
fn adopt(session: &mut Session, turn: Turn, source: Source, bench: &Bench) -> Result<(), Stop> {
    show(session, turn, source, bench).map_err(fault)
}

/// Makes `source` the next revision, and the one that changes apply to.
fn show(session: &mut Session, turn: Turn, source: Source, bench: &Bench) -> Result<(), Box<Answer>> {
    let revision = session.revisions + 1;
    let (shown, made) = Shown::make(revision, &source, bench)?;
    let conversation =
        Conversation::new(if let Source::Order(order) = &source { Some(order.spec.clone()) } else { None });
    (session.shown, session.revisions) = (Some(shown), revision);
    let source = Some((revision, Arc::new(source)));
    session.push(Step { turn: Turn { made: Some(made), ..turn }, conversation, source });
    Ok(())
}

fn undo(session: &mut Session, bench: &Bench) -> Result<(), Stop> {
    let undone = session.steps.pop_back().ok_or_else(|| Stop::Invalid("There is nothing to undo.".into()))?;
    if undone.turn.made.is_some() || session.steps.is_empty() {
        let remade = session.source().map(|(revision, source)| Shown::make(revision, &source, bench));
        session.shown = remade.transpose().map_err(fault)?.map(|(shown, _)| shown);
    }
    Ok(())
}
