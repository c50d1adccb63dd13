//! The steel and precast tables, embedded and searched in place.

mod firm;
mod names;
mod precast;
mod profile;
mod steel;
mod words;

pub use firm::{FirmSections, firm_key};
pub use names::{nearest, resolve};
pub use precast::{PrecastFamily, PrecastShape, Published, StrandLine, precast};
pub use steel::{Form, SteelShape, Table, steel};

/// One name of a catalog, for the search index.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The canonical name.
    pub name: &'static str,
    /// The spec kind that draws it: `steel` or `precast`.
    pub kind: &'static str,
    /// Its other names: the other system's, and Canadian or EDI spellings.
    pub aliases: Vec<&'static str>,
    /// What it is, with its main dimensions and properties, as a sentence.
    pub description: String,
    /// The table that it comes from.
    pub source: &'static str,
}

/// Every shape of every catalog.
pub fn entries() -> Vec<Entry> {
    let mut aliases = std::collections::HashMap::<_, Vec<_>>::new();
    steel::aliases().for_each(|(alias, name)| aliases.entry(name).or_default().push(alias));
    let steel = steel::all().map(|shape| Entry {
        name: shape.name,
        kind: "steel",
        aliases: shape.twin.into_iter().chain(aliases.remove(shape.name).unwrap_or_default()).collect(),
        description: shape.description(),
        source: shape.table.title(),
    });
    let precast = precast::all().map(|shape| Entry {
        name: shape.name,
        kind: "precast",
        aliases: Vec::new(),
        description: shape.description(),
        source: shape.source(),
    });
    steel.chain(precast).collect()
}

/// The text of every table, so that an index can tell when they change.
pub fn tables() -> [&'static str; 3] {
    [steel::TABLE, steel::ALIASES, precast::TABLE]
}

#[cfg(test)]
mod tests;
