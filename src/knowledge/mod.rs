//! The index over our catalogs, rules and worked examples, and the firm's own entries beside them.

mod files;
mod firm;
mod index;
mod notes;
mod office;
mod search;
mod tables;
mod words;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::catalog::{self, FirmSections, SteelShape};
use crate::finding::Stop;
use crate::rules::{self, Defaults};
use crate::store::{self, Destination, Home};
use index::Index;

pub use files::Holds;
pub use firm::Listed;
pub use search::{Found, Reply};

/// The lock that is held while the firm's files or the index change.
const LOCK: &str = "knowledge";

/// What a passage is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// A row of a table of sections.
    Section,
    /// A code rule or a default.
    Rule,
    /// A request with its spec.
    Example,
    /// Part of a firm's note.
    Note,
}

/// One entry of the knowledge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// A section's name, the id that checks and assumptions cite, or a firm's file.
    pub id: String,
    /// What it is.
    pub topic: Topic,
    /// Its heading.
    pub title: String,
    /// Its words.
    pub text: String,
    /// Where it comes from.
    pub source: String,
    /// Whether it is the firm's own.
    pub firm: bool,
}

/// Everything that Corbel knows, in one home.
///
/// Opening it costs nothing: each part is read when first needed, and then kept. A program that runs for long opens
/// it anew for each request, and so sees files that were added meanwhile.
pub struct Knowledge {
    home: Home,
    defaults: OnceLock<Result<Defaults, Stop>>,
    sections: OnceLock<Result<FirmSections, Stop>>,
    index: OnceLock<Result<Index, Stop>>,
}

impl Knowledge {
    /// The knowledge in `home`.
    pub fn open(home: &Home) -> Self {
        Self { home: home.clone(), defaults: OnceLock::new(), sections: OnceLock::new(), index: OnceLock::new() }
    }

    /// The firm's office defaults.
    pub fn defaults(&self) -> Result<&Defaults, Stop> {
        self.defaults.get_or_init(|| firm::defaults(&files::list(&self.home)?)).as_ref().map_err(Stop::clone)
    }

    /// The firm's own sections.
    pub fn sections(&self) -> Result<&FirmSections, Stop> {
        self.sections.get_or_init(|| firm::sections(&files::list(&self.home)?)).as_ref().map_err(Stop::clone)
    }

    /// The canonical name of the section that `typed` names, in the firm's tables or ours. It never substitutes.
    pub fn resolve(&self, typed: &str) -> Result<Option<String>, Stop> {
        Ok(self.sections()?.own(typed).map(|shape| shape.name.to_owned()).or_else(|| catalog::resolve(typed)))
    }

    /// Up to `count` names of sections close to `typed`, nearest first.
    pub fn nearest(&self, typed: &str, count: usize) -> Result<Vec<&'static str>, Stop> {
        Ok(self.sections()?.nearest(typed, count))
    }

    /// The entry of the section that `typed` names.
    fn section_passage(&self, typed: &str) -> Result<Option<Passage>, Stop> {
        let precast = || catalog::precast(&catalog::resolve(typed)?);
        let precast = || precast().map(|shape| section(shape.name, shape.description(), shape.source()));
        Ok(self.sections()?.steel(typed).map(|shape| steel_section(&shape)).or_else(precast))
    }

    fn index(&self) -> Result<&Index, Stop> {
        self.index.get_or_init(|| self.current_index()).as_ref().map_err(Stop::clone)
    }

    /// The kept index if nothing has changed since it was built, else a new one, which is kept if the home allows.
    fn current_index(&self) -> Result<Index, Stop> {
        let lock = self.home.lock(LOCK);
        let files = files::list(&self.home)?;
        let contents = files.iter().map(|file| file.read()).collect::<Result<Vec<_>, _>>()?;
        let ours = prose();
        let mut stamp = DefaultHasher::new();
        (env!("CARGO_PKG_VERSION"), tantivy::version_string(), catalog::tables(), &contents).hash(&mut stamp);
        files.iter().for_each(|file| file.name.hash(&mut stamp));
        ours.iter().for_each(|passage| (&passage.id, &passage.title, &passage.text, &passage.source).hash(&mut stamp));
        let stamp = format!("{:016x}", stamp.finish());
        if let Some(index) = Index::load(&self.home, &stamp) {
            return Ok(index);
        }

        let own = firm::sections(&files)?;
        let mut passages: Vec<_> = own.all().iter().map(steel_section).collect();
        for (file, bytes) in files.iter().zip(&contents) {
            let found = match file.holds {
                Holds::Notes => store::decode(bytes, &file.name).map(|text| notes::passages(&file.name, &text)),
                Holds::Defaults => office::passages(&file.name, bytes),
                Holds::Sections => continue,
            };
            passages.extend(found.map_err(|stop| file.faulty(stop))?);
        }
        passages.extend(ours);
        let entries = catalog::entries().into_iter().filter(|entry| own.own(entry.name).is_none());
        passages.extend(entries.map(|entry| section(entry.name, entry.description, entry.source)));
        let (index, kept) = Index::build(&passages, &stamp).map_err(index::broken)?;
        if lock.is_ok() && Index::discard(&self.home).is_ok() {
            // An index that cannot be kept is only built again next time.
            let _ = Destination::Folder { path: self.home.index(), force: false }.write(&kept);
        }
        Ok(index)
    }
}

/// Our rules and worked examples.
fn prose() -> Vec<Passage> {
    let examples =
        [include_str!("../../knowledge/examples/sections.md"), include_str!("../../knowledge/examples/frames.md")];
    let passage = |snippet: rules::Snippet| Passage {
        id: snippet.id.into(),
        topic: if snippet.id.starts_with("request-") { Topic::Example } else { Topic::Rule },
        title: snippet.title.into(),
        text: snippet.text.into(),
        source: format!("Corbel's knowledge, {}", snippet.id),
        firm: false,
    };
    rules::snippets().into_iter().chain(rules::snippets_in(&examples)).map(passage).collect()
}

fn section(name: &str, description: String, source: &str) -> Passage {
    let title = description.split([',', ';']).next().unwrap_or(name).to_owned();
    Passage { id: name.into(), topic: Topic::Section, title, text: description, source: source.into(), firm: false }
}

fn steel_section(shape: &SteelShape) -> Passage {
    let firm = matches!(shape.table, catalog::Table::Firm(..));
    Passage { firm, ..section(shape.name, shape.description(), shape.table.title()) }
}

impl fmt::Display for Passage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.topic == Topic::Section || self.title.is_empty() {
            writeln!(f, "{}", self.text)?;
        } else {
            writeln!(f, "{}", self.title)?;
            self.text.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        write!(f, "  Source: {}", self.source)
    }
}
