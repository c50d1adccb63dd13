//! Roles to a draft spec. A new request is a change to an empty spec, so one assembler serves both.
//!
//! Nothing is repaired here: two values for one slot, a role that fits nowhere and a missing value are questions.

mod bars;
mod common;
mod concrete;
mod frame;
mod girder;
mod grade;
mod measure;
mod sheet;

use serde_json::Value;

use super::role::{Intent, Role, What};
use super::{Choice, Question, Request};
use crate::tools::Call;
use sheet::Sheet;

type Result<T = ()> = std::result::Result<T, Box<Question>>;

/// A spec whose catalog names and derived values are still to be got from the tools.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    /// The spec so far.
    pub spec: Value,
    /// The calls to make, in order.
    pub pending: Vec<Pending>,
    /// What was inferred, as sentences.
    pub notes: Vec<String>,
}

/// A value that a tool is to supply.
#[derive(Clone, Debug, PartialEq)]
pub struct Pending {
    /// The JSON pointer that takes the result.
    pub path: String,
    /// The call.
    pub call: Call,
    /// The atoms that it comes from.
    pub atoms: Vec<usize>,
    /// Their role.
    pub role: Role,
    /// Their text, in quotation marks.
    pub quote: String,
}

/// The spec's `kind` for each intent that makes one.
const KINDS: [(Intent, &str); 6] = [
    (Intent::Beam, "rc_beam"),
    (Intent::Column, "rc_column"),
    (Intent::Steel, "steel"),
    (Intent::Precast, "precast"),
    (Intent::Plate, "plate_girder"),
    (Intent::Frame, "frame"),
];

/// The intent that makes specs like `spec`.
pub fn intent_of(spec: Option<&Value>) -> Intent {
    KINDS.iter().find(|(_, kind)| spec.is_some_and(|spec| spec["kind"] == *kind)).map_or(Intent::None, |found| found.0)
}

/// Assembles a new spec of the kind `intent` or, for [`Intent::Change`], applies the roles to `earlier`.
pub fn assemble(request: &Request, roles: &[Role], intent: Intent, earlier: Option<&Value>) -> Result<Draft> {
    let earlier = earlier.filter(|_| intent == Intent::Change);
    let intent = if intent == Intent::Change { intent_of(earlier) } else { intent };
    let Some((_, kind)) = KINDS.iter().find(|(known, _)| *known == intent) else {
        return Err(Question::new(
            "This reads as a change, but there is nothing to change. Describe the whole member, or give --from SPEC.json.",
        )
        .into());
    };
    let mut sheet = Sheet::new(request, roles, kind, earlier)?;
    stop_on_words(&mut sheet)?;
    match intent {
        Intent::Beam => concrete::beam(&mut sheet)?,
        Intent::Column => concrete::column(&mut sheet)?,
        Intent::Steel => girder::steel(&mut sheet)?,
        Intent::Precast => girder::precast(&mut sheet)?,
        Intent::Plate => girder::plate(&mut sheet)?,
        _ => frame::frame(&mut sheet)?,
    }
    common::labels(&mut sheet)?;
    if intent != Intent::Frame {
        common::placement(&mut sheet)?;
    }
    let draft = sheet.finish(intent)?;
    if Some(&draft.spec) == earlier && draft.pending.is_empty() {
        return Err(
            Question::new("That changes nothing that I can see. Which value should change, and to what?").into()
        );
    }
    Ok(draft)
}

/// Words that no role can turn into a value.
fn stop_on_words(sheet: &mut Sheet) -> Result {
    let Some(words) = sheet.take(|role| matches!(role.what, What::Beyond | What::Derived | What::Unclear)).pop() else {
        return Ok(());
    };
    let quote = sheet.quote(words);
    let question = match words.role.what {
        What::Beyond => Question::new(format!("I cannot put {quote} into this from a description. Go on without it?"))
            .offering(vec![Choice::new("yes, leave it out", words.atoms(), Role::default())]),
        What::Derived => Question::new(format!("What value does {quote} come to? Say it as a number, with its name.")),
        _ => Question::new(format!("What exactly do you mean by {quote}?")),
    };
    Err(question.about(words.atoms()).into())
}

impl Draft {
    /// The spec with every pending call made at once; nothing if a name is in no catalog.
    pub fn settled(&self) -> Option<Value> {
        let mut spec = self.spec.clone();
        for Pending { path, call, .. } in &self.pending {
            let result = match call {
                Call::Lookup(typed) => crate::catalog::resolve(typed)?,
                Call::Calc(expression) => crate::tools::calc::evaluate(expression).ok()?.to_string(),
                _ => return None,
            };
            *spec.pointer_mut(path)? = result.into();
        }
        Some(spec)
    }
}
