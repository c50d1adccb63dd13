//! `corbel ask` and `corbel chat`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::args::Output;
use super::print::{Printer, note, tracer};
use super::{input, progress};
use crate::agent::{Agent, Conversation, Options};
use crate::finding::Stop;
use crate::job::{self, Answer};
use crate::knowledge::Knowledge;
use crate::spec::SpecFile;
use crate::store::Home;

const CHAT_HELP: &str = "Describe a section or a frame, then change it in words. End a line with \\ to go on to the next.\n\
    undo drops an open question or the last change, new starts afresh, history lists the specs, quit ends.";

/// Which models read the request.
#[derive(Clone, Debug, clap::Args)]
pub struct Models {
    /// The agent model: its name, a GGUF file, or `quick` for the quick model alone
    #[arg(long, value_name = "NAME_OR_PATH")]
    model: Option<String>,
    /// Never download a model
    #[arg(long)]
    offline: bool,
}

impl Models {
    pub fn open(&self, home: &Home) -> Result<Agent, Stop> {
        let options = Options { model: self.model.clone(), offline: self.offline };
        Ok(Agent::open(home, &options, &progress::watcher())?.watched(progress::watcher()))
    }
}

/// A conversation with what it needs to answer.
struct Session<'a> {
    agent: Agent,
    knowledge: Knowledge,
    conversation: Conversation,
    output: &'a Output,
}

impl<'a> Session<'a> {
    fn open(models: &Models, from: Option<SpecFile>, output: &'a Output) -> Result<Self, Stop> {
        let home = Home::locate()?;
        Ok(Self {
            agent: models.open(&home)?,
            knowledge: Knowledge::open(&home),
            conversation: Conversation::new(from),
            output,
        })
    }

    fn say(&mut self, text: &str) -> Answer {
        let mut trace = tracer(self.output.trace);
        let reading = self.conversation.say(&self.agent, text, &self.knowledge, &mut trace);
        reading.answer(|order| job::run(order, &self.output.options(), &self.knowledge, &mut trace))
    }
}

/// Answers one request. At a terminal its questions are put there and then.
pub fn ask(request: &input::Request, models: &Models, output: &Output, printer: Printer) -> Result<u8, Stop> {
    let (text, from) = request.read()?;
    let mut session = Session::open(models, from, output)?;
    let mut answer = session.say(&text);
    let present = !printer.json && io::stdin().is_terminal() && io::stdout().is_terminal();
    while let Some(question) = session.conversation.question().filter(|_| present) {
        note(&question.to_string());
        match message()?.filter(|reply| !reply.is_empty()) {
            Some(reply) => answer = session.say(&reply),
            None => break,
        }
    }
    Ok(printer.answer(&answer, output.strict))
}

/// Holds a conversation until the input ends. The exit code is the last answer's.
pub fn chat(from: Option<PathBuf>, models: &Models, output: &Output, printer: Printer) -> Result<u8, Stop> {
    let mut session = Session::open(models, from.as_deref().map(input::spec).transpose()?, output)?;
    if io::stdin().is_terminal() {
        note(CHAT_HELP);
    }
    let mut exit_code = 0;
    while let Some(text) = message()? {
        let conversation = &mut session.conversation;
        let shown = |file: &SpecFile| file.spec.to_value().to_string();
        match text.trim_start_matches('/').to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" => break,
            "help" | "?" => note(CHAT_HELP),
            "new" => *conversation = Conversation::default(),
            "history" => conversation
                .history()
                .iter()
                .zip(1..)
                .for_each(|(file, number)| note(&format!("{number}. {}", shown(file)))),
            "undo" | "cancel" if conversation.undo() => {
                note(
                    &conversation
                        .current()
                        .map_or("Undone; nothing is left.".into(), |file| format!("Back to {}", shown(file))),
                );
            }
            "undo" | "cancel" => note("There is nothing to undo."),
            _ => exit_code = printer.answer(&session.say(&text), output.strict),
        }
    }
    Ok(exit_code)
}

/// The next message, or nothing at the end of the input.
fn message() -> Result<Option<String>, Stop> {
    let mut text = String::new();
    loop {
        if io::stdin().is_terminal() {
            // A prompt that cannot be shown does not stop the reading.
            let _ = write!(io::stderr(), "{}", if text.is_empty() { "> " } else { "  " });
        }
        let read = io::stdin()
            .read_line(&mut text)
            .map_err(|error| Stop::Failed(format!("Cannot read standard input: {error}.")))?;
        match text.trim_end().strip_suffix('\\') {
            Some(start) if read > 0 => text = format!("{start}\n"),
            _ => return Ok((!text.is_empty()).then(|| text.trim().to_owned())),
        }
    }
}
