//! Corbel's reader for the training scripts, so that no part of it is written twice.
//!
//! It reads `{"marked", "intent", "from"}`, one a line, and writes a line for each, after one that gives the adapter's
//! sizes. The argument says what:
//!
//! - `check`: what the marked roles assemble to.
//! - `show FILE`: each piece's features and role. The base model's states go to `FILE`, as 16-bit floats.
//! - `read`: the roles that the quick model chooses for the unmarked text, and the result at each level of caution.

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write, stdin, stdout};

use corbel::llm::Quick;
use corbel::reader::role::{Intent, Role};
use corbel::reader::{self, Caution, Draft, Labeller, Question, Request, Settled, assemble, intent_of, markup, view};
use corbel::store::Home;
use serde_json::{Value, json};

type Seen = Result<Value, Box<dyn Error>>;

struct Case {
    request: Request,
    roles: Vec<Role>,
    intent: Intent,
    earlier: Option<Value>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let quick = || Quick::open(&Home::locate()?, false, &|_| {});
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["check"] => each(|case| Ok(check(case))),
        ["show", path] => {
            let (quick, mut file) = (quick()?, File::create(path)?);
            each(|case| show(case, &quick, &mut file))
        }
        ["read"] => {
            let labeller = Labeller(quick()?);
            each(|case| read(case, &labeller))
        }
        _ => Err("usage: corpus check | show FILE | read".into()),
    }
}

fn each(mut examine: impl FnMut(&Case) -> Seen) -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(stdout().lock());
    let (intents, features, spelling) = (Intent::ALL.len(), view::FEATURES, view::SPELLING);
    writeln!(
        out,
        "{}",
        json!({"factors": Role::SIZES, "intents": intents, "features": features, "spelling": spelling})
    )?;
    for line in stdin().lines() {
        let given: Value = serde_json::from_str(&line?)?;
        let seen = markup::parse(given["marked"].as_str().unwrap_or_default()).map_err(Box::from);
        let seen = seen.and_then(|(request, roles)| {
            let intent = given["intent"].as_str().and_then(Intent::tagged).ok_or("unknown intent")?;
            examine(&Case {
                request,
                roles,
                intent,
                earlier: given.get("from").filter(|spec| !spec.is_null()).cloned(),
            })
        });
        writeln!(out, "{}", seen.unwrap_or_else(|error| json!({ "error": error.to_string() })))?;
    }
    Ok(out.flush()?)
}

fn outcome(draft: Result<Draft, Box<Question>>) -> Value {
    draft.map_or_else(|ask| ask.text.into(), |draft| draft.settled().unwrap_or("a name is in no catalog".into()))
}

fn check(Case { request, roles, intent, earlier }: &Case) -> Value {
    let draft = assemble(request, roles, *intent, earlier.as_ref());
    let draft = draft.and_then(|draft| reader::guarded(draft, request, roles, *intent, &Settled::default()));
    json!({ "result": outcome(draft) })
}

fn show(case: &Case, quick: &Quick, file: &mut File) -> Seen {
    let pieces = view::pieces(&case.request, intent_of(case.earlier.as_ref()));
    let states = quick.states(&pieces.iter().map(|piece| &*piece.text).collect::<Vec<_>>())?;
    file.write_all(&states.iter().flat_map(|x| half::f16::from_f32(*x).to_le_bytes()).collect::<Vec<_>>())?;
    let shown = pieces.iter().map(|piece| {
        json!([
            piece.features,
            piece.atom.map(|at| (case.request.atoms[at].number().is_some(), case.roles[at].indices()))
        ])
    });
    Ok(json!({ "pieces": shown.collect::<Value>(), "intent": case.intent as usize }))
}

fn read(Case { request, earlier, .. }: &Case, labeller: &Labeller) -> Seen {
    let guesses = labeller.guess(request, intent_of(earlier.as_ref()))?;
    let read = |caution| reader::read(request, &guesses, earlier.as_ref(), &Settled::default(), caution);
    let levels = [0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.004].into_iter();
    let levels = levels.flat_map(|differs| [0.5, 0.4, 0.1].map(|breaks| Caution { differs, breaks }));
    let swept = levels.map(|level| (format!("{}/{}", level.differs, level.breaks), outcome(read(level).draft)));
    let usual = read(Caution::default());
    let marked = markup::write(request, &usual.roles);
    let swept = Value::from_iter(swept);
    let doubted =
        guesses.guesses.iter().filter(|guess| guess.roles.get(1).is_some_and(|(_, chance)| *chance > 0.04)).map(
            |guess| {
                let roles = guess.roles.iter().take(3).map(|(role, chance)| format!("{} {chance:.2}", role.tags()));
                format!("{:?}: {}", request.source(guess.atoms.clone()), roles.collect::<Vec<_>>().join(", "))
            },
        );
    let doubted = Value::from_iter(doubted);
    Ok(
        json!({ "intent": usual.intent.tag(), "marked": marked, "result": outcome(usual.draft), "swept": swept, "unused": usual.unused, "doubted": doubted }),
    )
}
