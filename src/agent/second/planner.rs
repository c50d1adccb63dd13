//! The second planner: it has the agent model write each call, and gives its edits to the reader as replies.
//!
//! They meet the same assembler and guards as the rest of the request, so the model can do nothing that a reply could not.

use serde_json::{Value, json};

use super::Puzzle;
use super::edit::{Deed, Edit};
use super::prompt::Allowed;
use super::values::{Named, targets};
use crate::agent::first::Assembler;
use crate::agent::run::{Planner, Step};
use crate::catalog;
use crate::finding::Stop;
use crate::reader::role::{Role, What};
use crate::reader::{Draft, Question};
use crate::tools::plan::{self, SIDES};
use crate::tools::{Call, Observation};
use crate::units::Quantity;

/// The most calls that the model may write for one request.
pub const MOST_CALLS: usize = 10;

/// Where calls come from: the agent model, or a script in a test.
pub trait Author {
    /// The next line under `grammar`, after the model has seen `result`. Nothing, if it does not reach the end of one.
    fn line(&mut self, result: Option<&str>, grammar: &str) -> Result<Option<String>, Stop>;
}

/// Drives the agent model through the tool loop.
pub struct Second<'a> {
    puzzle: &'a Puzzle<'a>,
    author: &'a mut dyn Author,
    values: Vec<Named>,
    edits: Vec<Edit>,
    written: Vec<String>,
    /// The first planner, while it runs a draft's own calls and its check, with the step that it began at.
    checking: Option<(Assembler, usize)>,
    /// The draft that passed its check.
    sound: Option<Draft>,
    /// What was inferred in a reading that it finished with, as sentences.
    pub notes: Vec<String>,
    /// The question that it ended with.
    pub question: Option<Question>,
}

impl Planner for Second<'_> {
    fn next(&mut self, steps: &[Step]) -> Result<Call, Stop> {
        if let Some((mut assembler, start)) = self.checking.take() {
            match assembler.next(&steps[start..])? {
                Call::Finish | Call::Ask(_) => match (assembler.state, steps.last().map(|step| &step.1)) {
                    (Ok(draft), Some(Observation::Sound(_))) => self.sound = Some(draft),
                    // What the words plainly say may not fit, and then no other reading should be sought.
                    (Ok(draft), _) if self.puzzle.bears_out(&self.edits, &draft.spec) => return Ok(Call::Finish),
                    (Err(question), Some(Observation::Unknown(_))) => return Ok(self.ask(*question)),
                    _ => {}
                },
                call => {
                    self.checking = Some((assembler, start));
                    return Ok(call);
                }
            }
        }
        let result = steps.last().map(|step| self.heard(step));
        let grammar = self.allowed().grammar();
        let line = if self.written.len() < MOST_CALLS { self.author.line(result.as_deref(), &grammar)? } else { None };
        // A model that repeats itself is going nowhere.
        let repeats =
            |line: &String| self.written.last() == Some(line) || line != "check()" && self.written.contains(line);
        let Some(line) = line.filter(|line| !repeats(line)) else {
            return Ok(self.ask(self.puzzle.question()));
        };
        self.written.push(line.clone());
        self.call(&line, steps.len())
    }
}

impl<'a> Second<'a> {
    pub fn new(puzzle: &'a Puzzle, author: &'a mut dyn Author) -> Self {
        let (values, edits, written) = (puzzle.values.clone(), Vec::new(), Vec::new());
        Self { puzzle, author, values, edits, written, checking: None, sound: None, notes: Vec::new(), question: None }
    }

    /// Keeps a result under a new name, and gives both.
    fn kept(&mut self, value: &str) -> String {
        let name = format!("r{}", self.values.len() - self.puzzle.values.len() + 1);
        self.values.push(Named::unplaced(&name, value, Role::default()));
        format!("{name} = {value}")
    }

    /// What the model is to see of `step`.
    fn heard(&mut self, step: &Step) -> String {
        match step {
            (Call::Calc(_), Observation::Value(value)) => self.kept(value),
            (Call::Lookup(_), Observation::Value(name)) if let Some(shape) = catalog::steel(name) => {
                let [depth, width] = [shape.depth, shape.width].map(|size| Quantity::from_si(size, shape.table.unit()));
                format!("{} (depth), {} (width)", self.kept(&depth.to_string()), self.kept(&width.to_string()))
            }
            // A broken code rule is the engineer's to see, and no reason to read the request otherwise.
            (_, Observation::Sound(_)) => "sound".into(),
            (_, observation) => observation.to_string().lines().next().unwrap_or_default().into(),
        }
    }

    fn allowed(&self) -> Allowed<'_> {
        let names = |test: fn(&Named) -> bool| {
            self.values.iter().filter(|named| test(named)).map(|named| named.name.as_str()).collect()
        };
        let (plan, valued) = self.puzzle.needs();
        Allowed {
            values: names(|named| named.role.what != What::Section),
            counts: names(|named| named.role.what == What::Derived && named.value.parse::<u32>().is_ok()),
            sections: if valued { names(|named| named.role.what == What::Section) } else { Vec::new() },
            targets: targets(self.puzzle.kind).map(|(name, _)| name).filter(|_| valued).collect(),
            plan,
            check: self.edits.len() >= self.puzzle.phrases.len(),
            finish: self.sound.is_some(),
        }
    }

    /// The call that `line` makes, which the grammar has already vouched for.
    fn call(&mut self, line: &str, step: usize) -> Result<Call, Stop> {
        let (tool, arguments) = line.strip_suffix(')').and_then(|line| line.split_once('(')).unwrap_or_default();
        let target = |name: &str| targets(self.puzzle.kind).find(|(known, _)| *known == name).map(|(_, role)| role);
        let count = |name: &str| self.value(name).parse().unwrap_or(1);
        let edit = match (tool, &arguments.split(", ").collect::<Vec<_>>()[..]) {
            ("calc", _) => return Ok(Call::Calc(self.expression(arguments))),
            ("lookup", _) => return Ok(Call::Lookup(self.value(arguments).into())),
            ("check", _) => return self.check(step),
            ("finish", _) => return Ok(self.finish()),
            ("set", [name, value]) => Edit::set(target(name).unwrap_or_default(), self.value(value)),
            ("step_back", [side, bays, stories]) => self.shaped(side, Some(count(bays)), count(stories)),
            ("slope", [side, stories]) => self.shaped(side, None, count(stories)),
            _ => return Ok(self.ask(self.puzzle.asking_for(target(arguments)))),
        };
        let outcome = edit.map(|edit| {
            // Each phrase gives one edit, so a further one is a correction.
            self.edits.retain(|other| other.role() != edit.role());
            self.edits.truncate(self.puzzle.phrases.len() - 1);
            self.edits.push(edit);
            "ok".into()
        });
        Ok(Call::Edit { call: line.into(), outcome })
    }

    fn value<'n>(&'n self, name: &'n str) -> &'n str {
        self.values.iter().find(|named| named.name == name).map_or(name, |named| &named.value)
    }

    /// `written` with each name's value in its place. In a sum, a bare number takes the unit of the other terms.
    fn expression(&self, written: &str) -> String {
        let spaced = written.replace('(', "( ").replace(')', " )");
        let terms: Vec<&str> = spaced.split(' ').map(|term| self.value(term)).collect();
        let joined = |terms: &[String]| terms.join(" ").replace("( ", "(").replace(" )", ")");
        let unit = terms.iter().find_map(|term| term.split_once(' ')).filter(|_| !written.contains(['*', '/']));
        let with_unit = |term: &&str| match unit.filter(|_| term.parse::<f64>().is_ok()) {
            Some((_, unit)) => format!("{term} {unit}"),
            None => (*term).to_owned(),
        };
        joined(&terms.iter().map(with_unit).collect::<Vec<_>>())
    }

    /// The edit that steps the plan back by `bays`, or with none slopes it.
    fn shaped(&self, side: &str, bays: Option<u32>, stories: u32) -> Result<Edit, String> {
        let others: Vec<Edit> = self.edits.iter().filter(|edit| matches!(edit.deed, Deed::Set(_))).cloned().collect();
        let block = self.puzzle.block(&others).ok_or("the plan's bays and stories are not all given")?;
        let matrix = match bays {
            Some(bays) => plan::step_back(&block, side, bays, stories)?,
            None => plan::slope(&block, side, stories)?,
        };
        let value = json!(matrix).to_string().replace(',', ", ");
        Ok(Edit { deed: Deed::Plan { side: side.into(), bays, stories }, value })
    }

    fn check(&mut self, step: usize) -> Result<Call, Stop> {
        let refused = |why: &str| Ok(Call::Edit { call: "check()".into(), outcome: Err(why.into()) });
        let draft = match self.puzzle.read(&self.edits) {
            Ok(draft) => draft,
            Err(question) if self.puzzle.blames_edits(&question) => return refused(&question.text),
            // Something else in the request is missing or in doubt, which is not the model's to settle.
            Err(question) => return Ok(self.ask(*question)),
        };
        let altered = |edit: &Edit| {
            edit.role().what == What::Matrix
                && edit.value.parse::<Value>().ok().as_ref() != Some(&draft.spec["stories"])
        };
        if self.edits.iter().any(altered) {
            return refused("the rest of the request changes that plan again");
        }
        let mut assembler = Assembler { state: Ok(draft) };
        let call = assembler.next(&[])?;
        self.checking = Some((assembler, step));
        Ok(call)
    }

    /// Finishes if the request bears the edits out, and otherwise offers them.
    fn finish(&mut self) -> Call {
        match self.sound.take() {
            Some(draft) if self.puzzle.bears_out(&self.edits, &draft.spec) => {
                let edits: Vec<_> = self.edits.iter().map(Edit::to_string).collect();
                self.notes = draft.notes;
                self.notes.push(format!("Worked out from {}: {}.", self.puzzle.task(), edits.join("; ")));
                Call::Finish
            }
            _ => self.ask(self.puzzle.offering(&self.edits, &self.other_sides())),
        }
    }

    /// The same rule for the plan, from each other side where it works.
    fn other_sides(&self) -> Vec<Edit> {
        let [Edit { deed: Deed::Plan { bays, stories, .. }, value }] = &self.edits[..] else { return Vec::new() };
        let edits = SIDES.iter().filter_map(|side| self.shaped(side, *bays, *stories).ok());
        edits.filter(|edit| edit.value != *value && self.puzzle.read(std::slice::from_ref(edit)).is_ok()).collect()
    }

    fn ask(&mut self, question: Question) -> Call {
        Call::Ask(self.question.insert(question).to_string())
    }
}
