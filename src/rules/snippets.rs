//! The knowledge entries that defaults and checks cite.

/// Each file of `knowledge/rules`, with one `## id: Title` section for each entry.
const FILES: &[&str] = &[
    include_str!("../../knowledge/rules/aci.md"),
    include_str!("../../knowledge/rules/en.md"),
    include_str!("../../knowledge/rules/sections.md"),
];

/// One knowledge entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Snippet {
    /// What a default or check cites.
    pub id: &'static str,
    /// The heading.
    pub title: &'static str,
    /// The body, in Markdown.
    pub text: &'static str,
}

/// Every entry.
pub fn snippets() -> Vec<Snippet> {
    snippets_in(FILES)
}

/// The entries of Markdown `files`.
pub fn snippets_in(files: &[&'static str]) -> Vec<Snippet> {
    let snippet = |section: &'static str| {
        let (heading, text) = section.split_once('\n')?;
        let (id, title) = heading.split_once(": ")?;
        Some(Snippet { id, title: title.trim(), text: text.trim() })
    };
    files.iter().flat_map(|file| file.split("\n## ").skip(1)).filter_map(snippet).collect()
}
