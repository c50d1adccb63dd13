//! The agent model, which takes over where labels cannot say what a request means.

mod edit;
mod phrases;
mod planner;
mod prompt;
mod puzzle;
mod support;
#[cfg(test)]
mod tests;
mod values;
mod words;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use planner::{Author, MOST_CALLS, Second};
pub use puzzle::Puzzle;

use super::first::Assembler;
use super::run::{self, Bench};
use crate::finding::Stop;
use crate::llm::{Decoder, Pinned, Progress, Prompt, Watcher, Writer};
use crate::reader::{Draft, Question};
use crate::spec::SpecFile;
use crate::store::Home;

/// The most tokens in one call; the grammar's longest is far shorter for any usual vocabulary.
const MOST_CALL_TOKENS: usize = 80;

/// Which agent model is used.
enum Chosen {
    /// The pinned one, whenever it is installed.
    Pinned,
    File(PathBuf),
    Without,
}

/// The agent model. It is loaded when a request first needs it, and serves one request at a time.
pub struct Expert {
    chosen: Chosen,
    home: Home,
    writer: Mutex<Option<Writer>>,
    pub progress: Box<dyn Fn(Progress) + Send + Sync>,
}

/// How a planner's run ended.
pub struct Ending {
    pub outcome: Result<SpecFile, Stop>,
    /// What was inferred, as sentences.
    pub notes: Vec<String>,
    pub question: Option<Question>,
}

impl Ending {
    /// Runs the tool loop with the first planner, which carries out `draft` or asks its question.
    pub fn assembling(draft: Result<Draft, Box<Question>>, bench: &dyn Bench, trace: &mut dyn FnMut(&str)) -> Self {
        let mut planner = Assembler { state: draft };
        let outcome = run::run(&mut planner, bench, trace);
        match planner.state {
            Ok(draft) => Self { outcome, notes: draft.notes, question: None },
            Err(question) => Self { outcome, notes: Vec::new(), question: Some(*question) },
        }
    }
}

impl Expert {
    /// Chooses the model that `--model` names. One that is named must be there.
    pub fn new(model: Option<&str>, home: &Home) -> Result<Self, Stop> {
        let agent = Pinned::agent();
        let chosen = match model.map(|name| (name, Pinned::named(name))) {
            None => Chosen::Pinned,
            Some((_, Some(pinned))) if pinned.name != agent.name => Chosen::Without,
            Some((_, Some(_))) if agent.is_installed(home) => Chosen::Pinned,
            Some((_, Some(_))) => {
                return Err(Stop::Failed(format!(
                    "The model {} is not installed. Run `corbel model pull agent`.",
                    agent.name
                )));
            }
            Some((path, None)) if std::path::Path::new(path).is_file() => {
                Decoder::inspect(path.as_ref()).map(|()| Chosen::File(path.into()))?
            }
            Some((name, None)) => {
                return Err(Stop::Invalid(format!(
                    "There is no model or file called {name}. Give --model quick, {} or a GGUF file.",
                    agent.name
                )));
            }
        };
        Ok(Self { chosen, home: home.clone(), writer: Mutex::new(None), progress: Box::new(|_| {}) })
    }

    /// Has the model work on `puzzle`. Without one, the ending is a question.
    pub fn solve(&self, puzzle: &Puzzle, bench: &dyn Bench, trace: &mut dyn FnMut(&str)) -> Ending {
        let remark = match (&self.chosen, &puzzle.sooner) {
            (Chosen::Without, _) => "",
            (Chosen::Pinned, _) if !Pinned::agent().is_installed(&self.home) => {
                " (The agent model can often work such values out: `corbel model pull agent` installs it.)"
            }
            (_, Some(sooner)) => return Ending::assembling(Err(sooner.clone().into()), bench, trace),
            (_, None) => match self.consult(puzzle, bench, trace) {
                Ending { outcome: Err(Stop::Declined(_)), .. } => " (The request is too long for the agent model.)",
                ending => return ending,
            },
        };
        let mut question = puzzle.question();
        question.text += remark;
        Ending::assembling(Err(question.into()), bench, trace)
    }

    fn consult(&self, puzzle: &Puzzle, bench: &dyn Bench, trace: &mut dyn FnMut(&str)) -> Ending {
        let mut loaded = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let writer = match self.begin(&mut loaded, puzzle, trace) {
            Ok(writer) => writer,
            Err(stop) => return Ending { outcome: Err(stop), notes: Vec::new(), question: None },
        };
        let mut author = Model { writer, progress: &self.progress, calls: 0 };
        let ending = plan(puzzle, &mut author, bench, trace);
        author.report(MOST_CALLS);
        ending
    }

    /// Loads the model, unless it is `loaded`, and has it read the prompt for `puzzle`.
    fn begin<'w>(
        &self,
        loaded: &'w mut Option<Writer>,
        puzzle: &Puzzle,
        trace: &mut dyn FnMut(&str),
    ) -> Result<&'w mut Writer, Stop> {
        let writer = match (loaded, &self.chosen) {
            (Some(writer), _) => writer,
            (empty, Chosen::File(path)) => empty.insert(Writer::new(Decoder::open(path, &self.progress)?)?),
            (empty, _) => empty.insert(Writer::new(Decoder::installed(Pinned::agent(), &self.home, &self.progress)?)?),
        };
        let (shown, example) = (puzzle.shown(), prompt::retrieved(&puzzle.task()));
        trace(&format!("agent model: {}", shown.lines().skip(1).collect::<Vec<_>>().join("; ")));
        if let Some([request, _]) = example {
            trace(&format!("retrieved example: {}", request.lines().last().unwrap_or_default()));
        }
        let fresh: Vec<&str> = example.into_iter().flatten().chain([shown.as_str()]).collect();
        writer.begin(Prompt { fixed: &prompt::fixed(), fresh: &fresh }, &self.home, &self.progress)?;
        Ok(writer)
    }
}

/// Runs the tool loop with `author` writing the calls.
fn plan(puzzle: &Puzzle, author: &mut dyn Author, bench: &dyn Bench, trace: &mut dyn FnMut(&str)) -> Ending {
    let mut planner = Second::new(puzzle, author);
    let outcome = run::run(&mut planner, bench, trace);
    Ending { outcome, notes: planner.notes, question: planner.question }
}

struct Model<'a> {
    writer: &'a mut Writer,
    progress: Watcher<'a>,
    calls: usize,
}

impl Model<'_> {
    fn report(&self, done: usize) {
        (self.progress)(Progress { task: "The agent model is working", done: done as u64, total: MOST_CALLS as u64 });
    }
}

impl Author for Model<'_> {
    fn line(&mut self, result: Option<&str>, grammar: &str) -> Result<Option<String>, Stop> {
        self.report(self.calls);
        self.calls += 1;
        result.into_iter().for_each(|result| self.writer.append(&format!("{result}\n")));
        Ok(self.writer.write(grammar, MOST_CALL_TOKENS)?.map(|text| text.trim_end().to_owned()))
    }
}
