//! The one tool loop, its planners, questions and the conversation.

mod change;
mod conversation;
mod first;
mod reading;
mod reply;
pub mod run;
mod second;

pub(crate) use change::{differences, lasting};
pub use conversation::Conversation;
use reading::marks;
pub use reading::{Mark, Reading, Understood};
use reply::Exchange;
use second::{Ending, Expert, Puzzle};

use crate::finding::{Assumption, Stop, Verdict};
use crate::job;
use crate::knowledge::Knowledge;
use crate::llm::{Progress, Quick, Watcher};
use crate::reader::role::{Intent, What};
use crate::reader::{self, Caution, Labeller, Request, Settled, intent_of};
use crate::spec::{Spec, SpecFile};
use crate::store::Home;
use crate::tools::Observation;

/// The longest request, in bytes.
pub const MOST_REQUEST_BYTES: usize = 64 * 1024;

const MAKES: &str = "Corbel draws one cross-section (a concrete beam or column, a steel section, a plate girder or a precast \
    girder) or solves one building frame. For example: \"300x600 beam, 3H20 bottom, 2H12 top, H8 links at 200\".";

/// How the models are chosen.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The agent model's name or GGUF file, or `quick` for the quick model alone.
    pub model: Option<String>,
    /// Whether a download is forbidden.
    pub offline: bool,
}

/// Reads requests. It keeps no state between them and can be shared among threads.
pub struct Agent {
    labeller: Labeller,
    expert: Expert,
}

impl Agent {
    /// Loads the quick model, downloading it on the first run.
    pub fn open(home: &Home, options: &Options, progress: Watcher) -> Result<Self, Stop> {
        let expert = Expert::new(options.model.as_deref(), home)?;
        Ok(Self { labeller: Labeller(Quick::open(home, options.offline, progress)?), expert })
    }

    /// Reports to `progress` while the agent model works, which takes seconds.
    pub fn watched(mut self, progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.expert.progress = Box::new(progress);
        self
    }

    /// Reads `text` as a new request or as a change to `from`.
    pub fn read(
        &self,
        text: &str,
        from: Option<&SpecFile>,
        knowledge: &Knowledge,
        trace: &mut dyn FnMut(&str),
    ) -> Reading {
        self.resume(&Exchange { text: text.to_owned(), ..Exchange::default() }, from, knowledge, trace)
    }

    /// What `text` asks for, if it needs nothing that was said before: a whole member or frame, or an answer.
    fn alone(&self, text: &str) -> Option<Intent> {
        let request = Request::new(text);
        let guesses = self.labeller.guess(&request, Intent::None).ok()?;
        let read = reader::read(&request, &guesses, None, &Settled::default(), Caution { differs: 1.0, breaks: 1.0 });
        let asks = read.intent == Intent::Knowledge && guesses.intents[0].1 > 0.9 && request.has("what which how ?");
        (read.draft.is_ok() || asks).then_some(read.intent)
    }

    /// Whether `text` starts afresh, though it could be read as a change to `earlier`.
    fn starts_afresh(&self, text: &str, earlier: &SpecFile) -> bool {
        let (request, kind) = (Request::new(text), intent_of(Some(&earlier.spec.to_value())));
        self.alone(text).is_some_and(|alone| match alone {
            Intent::Knowledge => true,
            _ if reader::speaks_of_change(&request) => false,
            // A name alone replaces the last one, or a frame's members'.
            Intent::Steel if kind == Intent::Steel => request.has("draw new another next"),
            Intent::Steel if kind == Intent::Frame => !request.has("beams girders columns cols posts members"),
            _ => true,
        })
    }

    fn resume(
        &self,
        exchange: &Exchange,
        from: Option<&SpecFile>,
        knowledge: &Knowledge,
        trace: &mut dyn FnMut(&str),
    ) -> Reading {
        let mut reading = Reading {
            outcome: Err(Stop::Declined(MAKES.into())),
            text: exchange.text.clone(),
            marks: Vec::new(),
            assumptions: Vec::new(),
            unused: Vec::new(),
            changed: Vec::new(),
            question: None,
        };
        reading.outcome = self.understand(exchange, from, knowledge, trace, &mut reading);
        reading
    }

    fn understand(
        &self,
        exchange: &Exchange,
        from: Option<&SpecFile>,
        knowledge: &Knowledge,
        trace: &mut dyn FnMut(&str),
        reading: &mut Reading,
    ) -> Result<Understood, Stop> {
        admit(&exchange.text)?;
        let (request, earlier) = (Request::new(&exchange.text), from.map(|file| file.spec.to_value()));
        let guesses = self.labeller.guess(&request, intent_of(earlier.as_ref()))?;
        let read = reader::read(&request, &guesses, earlier.as_ref(), &exchange.settled, Caution::default());
        trace(&format!("intent: {} ({:.3})", guesses.intents[0].0.tag(), guesses.intents[0].1));
        for guess in
            guesses.guesses.iter().filter(|guess| guess.roles[0].0.what != What::None || guess.roles[0].1 < 0.99)
        {
            let roles: Vec<String> =
                guess.roles.iter().take(2).map(|(role, chance)| format!("{role} ({chance:.3})")).collect();
            trace(&format!("mention {:?}: {}", request.source(guess.atoms.clone()), roles.join(", else ")));
        }
        let undecided =
            read.draft.as_ref().is_err_and(|question| question.choices.iter().any(|choice| choice.intent.is_some()));
        match read.intent {
            _ if undecided => {}
            Intent::Knowledge => {
                let reply = knowledge.answer(&exchange.text)?;
                return if reply.passages.is_empty() {
                    Err(Stop::Declined(reply.text))
                } else {
                    Ok(Understood::Answer(reply))
                };
            }
            Intent::Several => {
                return Err(Stop::Declined("That asks for several at once. Ask for one at a time, or list them in a file for `corbel schedule`.".into()));
            }
            Intent::Other | Intent::None => {
                return Err(Stop::Declined(format!("That is not something that Corbel makes. {MAKES}")));
            }
            _ => {}
        }
        (reading.marks, reading.unused) = (marks(&request, &read.roles), read.unused.clone());
        let from = from.filter(|_| read.intent == Intent::Change);
        let bench = Workbench { knowledge, from };
        let ending = match Puzzle::of(exchange, &request, &guesses, &read, earlier.as_ref()).filter(|_| !undecided) {
            Some(puzzle) => {
                // The agent model's reading is done only if it accounts for every word.
                reading.unused.clear();
                self.expert.solve(&puzzle, &bench, trace)
            }
            None => Ending::assembling(read.draft.clone(), &bench, trace),
        };
        reading.assumptions = ending.notes.into_iter().map(Assumption::new).collect();
        let intent = Some(read.intent).filter(|intent| !undecided && (*intent != Intent::Change || from.is_some()));
        reading.question = ending.question.map(|question| reader::Question { intent, ..question });
        let file = ending.outcome?;
        reading.changed =
            from.map(|from| change::differences(&from.spec.to_value(), &file.spec.to_value())).unwrap_or_default();
        Ok(Understood::Spec(Box::new(file)))
    }
}

/// Refuses an empty or oversize request, before any model is loaded.
pub fn admit(text: &str) -> Result<(), Stop> {
    if text.len() > MOST_REQUEST_BYTES {
        return Err(Stop::Invalid(format!(
            "The request is over {} KB. Shorten it to what describes one member or frame.",
            MOST_REQUEST_BYTES / 1024
        )));
    }
    if text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').is_empty() {
        return Err(Stop::Invalid(format!("The request is empty. {MAKES}")));
    }
    Ok(())
}

/// The tools' view of the knowledge and of the spec being changed.
struct Workbench<'a> {
    knowledge: &'a Knowledge,
    from: Option<&'a SpecFile>,
}

impl run::Bench for Workbench<'_> {
    fn lookup(&self, typed: &str) -> Result<Observation, Stop> {
        Ok(match self.knowledge.resolve(typed)? {
            Some(name) => Observation::Value(name),
            None => Observation::Unknown(self.knowledge.nearest(typed, 4)?.into_iter().map(String::from).collect()),
        })
    }

    fn check(&self, spec: Spec) -> Result<(SpecFile, Vec<String>), Stop> {
        let assumed = self.from.map(|from| change::lasting(from, &spec.to_value())).unwrap_or_default();
        let file = SpecFile { spec, assumed };
        let checked = job::check(&file, self.knowledge)?;
        let failed = checked
            .checks()
            .iter()
            .filter(|check| check.status == Verdict::Fail)
            .map(|check| check.rule.clone())
            .collect();
        Ok((file, failed))
    }
}
