//! The second planner, with scripted calls and with a real model. Roles are marked in place, as in the corpus.

use serde_json::{Value, json};

use super::values::targets;
use super::*;
use crate::agent::reply::Exchange;
use crate::reader::role::{Intent, What};
use crate::reader::{self, Caution, Guess, Guesses, markup};
use crate::spec::Spec;
use crate::tools::Observation;

const BEAM: &str = "beam «300|width» wide, «twice as deep as it is wide|derived», «3H20|bottom» bottom";
const FRAME: &str = "«6|stories» storeys of «3.5 m|height», «3|bays x» by «2|bays y» bays of «6 m|span xy», columns \
    «500|square columns» square, beams «300x600|size girders», and it «steps back one bay every two floors|derived»";

/// Passes every spec that is well formed.
struct Lenient;

impl Bench for Lenient {
    fn lookup(&self, typed: &str) -> Result<Observation, Stop> {
        Ok(crate::catalog::resolve(typed).map_or(Observation::Unknown(Vec::new()), Observation::Value))
    }

    fn check(&self, spec: Spec) -> Result<(SpecFile, Vec<String>), Stop> {
        Ok((spec.into(), Vec::new()))
    }
}

/// Writes given lines, and keeps what it is shown.
struct Script(std::vec::IntoIter<String>, Vec<String>);

impl Author for Script {
    fn line(&mut self, result: Option<&str>, _grammar: &str) -> Result<Option<String>, Stop> {
        self.1.extend(result.map(String::from));
        Ok(self.0.next())
    }
}

/// A request with its roles, and the spec that it changes.
#[derive(Clone, Copy)]
struct Case<'a>(&'a str, Option<&'a Value>);

impl Case<'_> {
    /// What `work` makes of its puzzle, if it has one.
    fn with<T>(self, work: impl FnOnce(&Puzzle) -> T) -> Option<T> {
        let (request, roles) = markup::parse(self.0).unwrap();
        let intent = match self {
            Self(_, Some(_)) => Intent::Change,
            Self(marked, _) if marked.contains("|stories") => Intent::Frame,
            Self(marked, _) if marked.starts_with("column") => Intent::Column,
            _ => Intent::Beam,
        };
        let guesses = roles.iter().enumerate().map(|(at, role)| Guess { atoms: at..=at, roles: vec![(*role, 1.0)] });
        let guesses = Guesses { intents: vec![(intent, 1.0)], guesses: guesses.collect() };
        let exchange = Exchange { text: request.text.clone(), ..Exchange::default() };
        let read = reader::read(&request, &guesses, self.1, &exchange.settled, Caution::default());
        Puzzle::of(&exchange, &request, &guesses, &read, self.1).map(|puzzle| work(&puzzle))
    }

    /// The spec if `calls` end in one, else the offers; and the results that the model was shown.
    fn scripted(self, calls: &str) -> (Result<Value, Vec<String>>, Vec<String>) {
        self.with(|puzzle| scripted(puzzle, calls)).unwrap()
    }

    /// Every spec that is done, whichever operation on two values and whichever target the model might choose.
    fn reachable(self) -> Vec<Value> {
        let every = |puzzle: &Puzzle| {
            let names = || puzzle.values.iter().map(|named| &named.name);
            let pairs = names().flat_map(|a| names().map(move |b| (a, b)));
            let sums = pairs.filter(|(_, b)| b.starts_with('n')).flat_map(|(a, b)| {
                ["A", "A + B", "A - B", "B - A", "A * B", "A / B", "B / A", "A + A * B", "A - A * B"]
                    .map(|sum| sum.replace('A', a).replace('B', b))
            });
            let calls = sums.chain(names().cloned()).flat_map(|sum| {
                targets(puzzle.kind).map(move |(name, _)| format!("calc({sum}); set({name}, r1); check(); finish()"))
            });
            let mut done: Vec<Value> = calls.filter_map(|calls| scripted(puzzle, &calls).0.ok()).collect();
            done.dedup();
            done
        };
        self.with(every).unwrap_or_default()
    }

    /// Asserts that only `expected`, at `pointer`, can be done. With null, nothing can.
    fn gives(self, pointer: &str, expected: Value) {
        let found: Vec<Value> = self.reachable().iter().map(|spec| spec.pointer(pointer).cloned().into()).collect();
        assert_eq!(found, Vec::from_iter(Some(expected).filter(|value| !value.is_null())), "{}", self.0);
    }
}

fn scripted(puzzle: &Puzzle, calls: &str) -> (Result<Value, Vec<String>>, Vec<String>) {
    let mut script = Script(calls.split("; ").map(String::from).collect::<Vec<_>>().into_iter(), Vec::new());
    let ending = plan(puzzle, &mut script, &Lenient, &mut |_| {});
    let offers = |_| ending.question.into_iter().flat_map(|asked| asked.choices).map(|choice| choice.text).collect();
    (ending.outcome.map(|file| file.spec.to_value()).map_err(offers), script.1)
}

fn beam(phrase: &str) -> String {
    format!("beam «300|width» wide, {phrase}, «3H20|bottom» bottom")
}

#[test]
fn whatever_the_model_writes_only_what_the_words_say_is_done() {
    for (phrase, depth) in [
        ("«twice as deep as it is wide|derived»", "600 mm"),
        ("twice «as deep as it is wide|derived»", "600 mm"),
        ("depth «twice the width|derived»", "600 mm"),
        ("depth = «2.5 x width|derived»", "750 mm"),
        ("depth «the same as the width|derived»", "300 mm"),
        ("«250 deeper than it is wide|derived»", "550 mm"),
        ("«250|depth» deeper «than it|derived» is wide", "550 mm"),
        ("depth = «1.75|width» x width", "525 mm"),
        ("depth «five|width» thirds of the width", "500 mm"),
        ("«50% deeper than its width|derived»", "450 mm"),
        ("spans 6 m, depth «span/12|derived»", "500 mm"),
        ("spans 6 m, depth «one twelfth of the span|derived»", "500 mm"),
    ] {
        Case(&beam(phrase), None).gives("/depth", depth.into());
    }
    Case("beam «twice as deep as its|derived» «300|width» width, «3H20|bottom» bottom", None)
        .gives("/depth", "600 mm".into());
    let column = "column «400|width» wide and a depth of «one and a half times that|derived», «8H20|bars»";
    Case(column, None).gives("/depth", "600 mm".into());
    let tee = beam("«600|depth» deep, flange «120|flange» thick, flange width «four times the web width|derived»");
    Case(&tee, None).gives("/flange/width", "1200 mm".into());
}

#[test]
fn words_that_say_more_than_one_operation_are_never_done() {
    for phrase in [
        "«twice as wide as it is deep|derived»",
        "«1.5 deeper than it is wide|derived»",
        "«two times deeper than it is wide|derived»",
        "depth «about twice the width|derived»",
        "depth at least «twice the width|derived»",
        "depth not «twice the width|derived»",
        "depth «twice the width|derived» plus cover",
        "depth «twice the width|derived» and a bit",
        "depth «twice the width|derived», plus 50",
        "depth «twice the width|derived». Round it up to 250",
        "effective depth «twice the width|derived»",
        "depth «twice the slab|derived»",
        "depth «twice the column width|derived»",
        "depth «900 minus the width|derived»",
        "spans 7 m, depth «span/12|derived»",
        "spans 6 m and 9 m, depth «span/12|derived»",
        "the next one spans 6 m, depth «span/12|derived»",
    ] {
        Case(&beam(phrase), None).gives("/depth", Value::Null);
    }
    Case("column «400|width» wide, depth «twice the beam width|derived», «8H20|bars»", None)
        .gives("/depth", Value::Null);
}

#[test]
fn a_change_is_worked_out_from_the_values_that_it_ends_with() {
    let earlier =
        json!({"kind": "rc_beam", "width": "300 mm", "depth": "500 mm", "bottom": [{"count": 3, "bar": "20 mm"}]});
    for (marked, depth) in [
        ("make the depth «twice the width|derived»", json!("600 mm")),
        ("«50|width add» wider, depth «twice the width|derived»", json!("700 mm")),
        ("increase the depth by «twice the width|derived»", Value::Null),
        ("make the cover and depth «twice the width|derived»", Value::Null),
    ] {
        Case(marked, Some(&earlier)).gives("/depth", depth);
    }
}

#[test]
fn in_a_frame_the_words_choose_the_member_and_every_bay_must_agree() {
    let frame = |spans: &str, rest: &str| {
        format!(
            "«2|stories» storeys of «3.5 m|height», «3|bays x» by «2|bays y» bays of {spans}, columns «500|square columns» square, {rest}"
        )
    };
    let (even, uneven) = ("«6 m|span xy»", "«6 m|span x» by «7.2 m|span y»");
    let by_span = "beams «300|width girders» wide, depth «span/12|derived»";
    Case(&frame(even, by_span), None).gives("/girders/depth", "500 mm".into());
    Case(&frame(uneven, by_span), None).gives("/girders/depth", Value::Null);
    let taller =
        |which: &str| frame(even, &format!("beams «300x600|size girders». {which} «20% taller than the rest|derived»"));
    Case(&taller("Ground floor"), None).gives("/story_heights", json!(["4.2 m", "3.5 m"]));
    Case(&taller("Ground and top floor"), None).gives("/story_heights", Value::Null);
}

#[test]
fn one_phrase_may_use_what_another_gives() {
    let marked = "beam spans 6 m, depth «span/12|derived», width «half the depth|derived», «3H20|bottom» bottom";
    let calls =
        |last: &str| format!("calc(span / n1); set(depth, r1); calc({last}); set(width, r2); check(); finish()");
    let spec = Case(marked, None).scripted(&calls("r1 * n2")).0.unwrap();
    assert_eq!((&spec["width"], &spec["depth"]), (&json!("250 mm"), &json!("500 mm")));
    let offers = Case(marked, None).scripted(&calls("r1 * n2 + r1")).0.unwrap_err();
    assert_eq!(offers, ["the depth is 500 mm; the width is 750 mm"]);
}

#[test]
fn a_plan_is_done_only_from_the_side_that_is_named() {
    let calls = |side| format!("step_back({side}, n1, n2); check(); finish()");
    let offers = Case(FRAME, None).scripted(&calls("east")).0.unwrap_err();
    assert_eq!(offers, ["[[6, 4, 2], [6, 4, 2]]", "[[2, 4, 6], [2, 4, 6]]"]);
    let sided = format!("{FRAME} on the west side");
    assert_eq!(Case(&sided, None).scripted(&calls("west")).0.unwrap()["stories"], json!([[2, 4, 6], [2, 4, 6]]));
    assert!(Case(&sided, None).scripted(&calls("east")).0.is_err());
    assert!(Case(&format!("{sided}, above level 2"), None).scripted(&calls("west")).0.is_err());
}

#[test]
fn a_rule_for_the_plan_is_found_whatever_its_words_were_taken_for() {
    let rule = "losing «one|bays» bay on the «west side|zone west» every «two|stories» floors";
    let marked = FRAME.replace("and it «steps back one bay every two floors|derived»", rule);
    let (outcome, _) = Case(&marked, None).scripted("step_back(west, n1, n2); check(); finish()");
    assert_eq!(outcome.unwrap()["stories"], json!([[2, 4, 6], [2, 4, 6]]));
}

#[test]
fn a_catalog_size_is_looked_up_and_offered() {
    let calls = "lookup(section); set(depth, r1); check(); finish()";
    let (outcome, seen) = Case(&beam("«as deep as|derived» an «IPE|section» «500|width»"), None).scripted(calls);
    assert_eq!((outcome.unwrap_err(), &*seen[0]), (vec!["500 mm".into()], "r1 = 500 mm (depth), r2 = 200 mm (width)"));
}

#[test]
fn the_model_is_not_called_where_it_cannot_help() {
    for phrase in [
        "«600|depth» deep, top steel «half the bottom area|derived»",
        "depth «span/12|derived»",
        "depth «twice the width rounded up to 250|derived»",
        "«100 deeper than B6|derived»",
        "«fairly deep|unclear»",
        "«H8|link» links",
    ] {
        assert!(Case(&beam(phrase), None).with(|_| ()).is_none(), "{phrase}");
    }
    let sooner =
        |marked: &str| Case(marked, None).with(|puzzle| puzzle.sooner.as_ref().map(|asked| asked.wants.unwrap().what));
    assert_eq!(sooner("beam «300|width» wide, depth «twice the width|derived»"), Some(Some(What::Bars)));
    assert_eq!(sooner("beam spans 6 m, depth «span/12|derived», «3H20|bottom» bottom"), Some(Some(What::Width)));
    assert_eq!(sooner(BEAM), Some(None));
}

#[test]
fn without_the_model_the_question_says_how_to_get_it() {
    let folder = tempfile::tempdir().unwrap();
    let expert = |model| Expert::new(model, &Home::at(folder.path()));
    let hints = |model| {
        let ending = Case(BEAM, None).with(|puzzle| expert(model).unwrap().solve(puzzle, &Lenient, &mut |_| {}));
        ending.unwrap().question.unwrap().text.contains("corbel model pull agent")
    };
    assert!(hints(None) && !hints(Some("quick")));
    let refusal = |model| expert(Some(model)).err().unwrap().to_string();
    assert!(refusal("agent").contains("not installed") && refusal("gpt").contains("no model or file"));
    assert!(refusal(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")).contains("cannot be used"));
}

#[test]
fn a_refused_edit_is_shown_to_the_model_and_can_be_corrected() {
    let calls = "calc(n1 * width); set(width, r1); check(); set(depth, r1); check(); finish()";
    let (outcome, seen) = Case(BEAM, None).scripted(calls);
    assert_eq!(outcome.unwrap()["depth"], "600 mm");
    assert!(seen[0] == "r1 = 600" && seen[2].contains("disagree") && seen[4] == "sound", "{seen:?}");
}

#[test]
fn a_model_that_never_finishes_is_stopped_and_the_question_stands() {
    let calls: Vec<_> = (1..40).map(|result| format!("calc(r{result} + n1)")).collect();
    let (outcome, seen) = Case(BEAM, None).scripted(&format!("calc(n1 * width); {}", calls.join("; ")));
    assert_eq!((outcome, seen.len() + 1), (Err(Vec::new()), MOST_CALLS));
}

#[test]
fn a_real_model_keeps_to_the_grammar_and_the_step_limit() {
    // The same home as the integration tests', under `target/`.
    let home = Home::at(std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("tmp/model-home"));
    let path = Decoder::pinned(Pinned::quick(), &home, false, &|_| {}).unwrap().path().to_owned();
    let expert = Expert::new(path.to_str(), &home).unwrap();
    // A sum is traced with each name's value in its place.
    let call = r"^(calc\([-+*/() .e\d]+\)|set\(\w+, (n\d|r\d+|width)\)|(step_back|slope)\([a-z]+(, (n\d|one))+\)|check\(.*\)|finish\(\)|ask\((?s:.*)\))$";
    let call = regex::Regex::new(call).unwrap();
    for (marked, key, right) in [(BEAM, "depth", json!("600 mm")), (FRAME, "stories", Value::Null)] {
        let mut lines = Vec::new();
        let ending =
            Case(marked, None).with(|puzzle| expert.solve(puzzle, &Lenient, &mut |line| lines.push(line.to_owned())));
        let calls: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("call ")).collect();
        assert!((2..=MOST_CALLS + 1).contains(&calls.len()), "{lines:#?}");
        assert!(calls.iter().all(|traced| call.is_match(traced)), "{lines:#?}");
        assert_eq!(lines.iter().filter(|line| line.starts_with("  -> ")).count(), calls.len() - 1);
        // So small a model may be wrong, but then it must not be done.
        match ending.unwrap().outcome {
            Ok(file) => assert_eq!(file.spec.to_value()[key], right),
            Err(stop) => assert_eq!(stop.status(), "question"),
        }
    }
}
