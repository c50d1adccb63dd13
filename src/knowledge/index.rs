//! The tantivy index of passages: building it, keeping it in the home folder, and ranking.

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use tantivy::collector::TopDocs;
use tantivy::directory::{Directory, RamDirectory};
use tantivy::query::{Bm25StatisticsProvider, BooleanQuery, BoostQuery, DisjunctionMaxQuery, Query, TermQuery};
use tantivy::schema::{Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value};
use tantivy::{IndexSettings, IndexWriter, ReloadPolicy, Searcher, TantivyDocument, TantivyError, Term};

use super::words::{Concept, analyzer};
use super::{Passage, Topic};
use crate::finding::Stop;
use crate::store::{self, Home, OutputFile};

const TITLE: Field = Field::from_field_id(0);
const BODY: Field = Field::from_field_id(1);
/// Catalog rows have a field of their own: thousands of them would make `area` and `depth` look like stop words.
const CATALOG: Field = Field::from_field_id(2);
const PASSAGE: Field = Field::from_field_id(3);
/// The firm's passages are marked in this field.
const FIRM: Field = Field::from_field_id(4);
/// The file that says what an index was built from. It also holds a checksum of the other files.
const STAMP: &str = "built-from";

/// An index, held in memory so that its files can be replaced while it is in use, on Windows too.
pub(super) struct Index {
    searcher: Searcher,
    /// How many passages are not catalog rows.
    prose: u64,
}

fn schema() -> Schema {
    let words = TextFieldIndexing::default().set_tokenizer("words").set_index_option(IndexRecordOption::WithFreqs);
    let words = TextOptions::default().set_indexing_options(words);
    let mut schema = Schema::builder();
    for name in ["title", "body", "catalog"] {
        schema.add_text_field(name, words.clone());
    }
    schema.add_text_field("passage", STORED);
    schema.add_bool_field("firm", tantivy::schema::INDEXED);
    schema.build()
}

fn checksum(file: &OutputFile) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((&file.name, &file.bytes))
}

pub(super) fn broken(error: TantivyError) -> Stop {
    Stop::Failed(format!("The index failed: {error}. Delete the index folder in Corbel's home; it is built again."))
}

impl Index {
    /// The index in `home` if it is whole and was built from `stamp`. The caller holds the knowledge lock.
    pub fn load(home: &Home, stamp: &str) -> Option<Self> {
        let folder = home.index();
        let record = fs::read_to_string(folder.join(STAMP)).ok()?;
        let (prose, sum) = record.strip_prefix(stamp)?.trim().split_once(' ')?;
        let (memory, mut found) = (RamDirectory::create(), 0);
        for entry in fs::read_dir(&folder).ok()?.flatten().filter(|entry| entry.file_name() != STAMP) {
            let file = OutputFile { name: entry.file_name().into_string().ok()?, bytes: fs::read(entry.path()).ok()? };
            memory.atomic_write(Path::new(&file.name), &file.bytes).ok()?;
            found ^= checksum(&file);
        }
        // Checked before tantivy sees the files, since it panics on one that is cut short.
        let index = (sum.parse() == Ok(found)).then(|| tantivy::Index::open(memory))?.ok()?;
        let prose = prose.parse().ok().filter(|_| index.schema() == schema())?;
        Self::over(&index, prose).ok()
    }

    /// Builds an index of `passages`, and the files that would keep it.
    pub fn build(passages: &[Passage], stamp: &str) -> tantivy::Result<(Self, Vec<OutputFile>)> {
        let memory = RamDirectory::create();
        let index = tantivy::Index::create(memory.clone(), schema(), IndexSettings::default())?;
        index.tokenizers().register("words", analyzer());
        // One thread keeps the order of passages, which settles ties.
        let mut writer: IndexWriter = index.writer_with_num_threads(1, 200_000_000)?;
        for passage in passages {
            let mut document = TantivyDocument::new();
            if passage.topic == Topic::Section {
                // `W14` and `IPE` find their series.
                let series = passage.id.split('X').next().unwrap_or_default();
                let family = series.trim_end_matches(|c: char| !c.is_alphabetic());
                document.add_text(CATALOG, format!("{} {series} {family}", passage.title));
            } else {
                document.add_text(TITLE, &passage.title);
                document.add_text(BODY, &passage.text);
            }
            document.add_text(PASSAGE, serde_json::to_string(passage)?);
            document.add_bool(FIRM, passage.firm);
            writer.add_document(document)?;
        }
        writer.commit()?;
        writer.wait_merging_threads()?;

        let prose = passages.iter().filter(|passage| passage.topic != Topic::Section).count() as u64;
        let mut names: Vec<_> = index.directory().list_managed_files().into_iter().collect();
        names.push(".managed.json".into());
        let mut files = Vec::new();
        for name in names {
            files.push(OutputFile { bytes: memory.atomic_read(&name)?, name: name.to_string_lossy().into_owned() });
        }
        let sum = files.iter().fold(0, |sum, file| sum ^ checksum(file));
        files.push(OutputFile { name: STAMP.into(), bytes: format!("{stamp} {prose} {sum}\n").into_bytes() });
        Ok((Self::over(&index, prose)?, files))
    }

    /// Removes the kept index. The caller holds the knowledge lock.
    pub fn discard(home: &Home) -> Result<(), Stop> {
        match fs::remove_dir_all(home.index()) {
            Err(error) if home.index().exists() => Err(store::failure("remove", &home.index(), &error)),
            _ => Ok(()),
        }
    }

    fn over(index: &tantivy::Index, prose: u64) -> tantivy::Result<Self> {
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual).try_into()?;
        Ok(Self { searcher: reader.searcher(), prose })
    }

    /// The best rules, examples and notes for `concepts`, with their scores. With `firm_only`, the firm's.
    pub fn prose(&self, concepts: &[Concept], firm_only: bool, limit: usize) -> tantivy::Result<Vec<(f32, Passage)>> {
        let clauses = concepts.iter().flat_map(|concept| [any(TITLE, concept, 1.5), any(BODY, concept, 1.0)]);
        let mut query: Box<dyn Query> = Box::new(BooleanQuery::union(clauses.collect()));
        if firm_only {
            let firm = Box::new(TermQuery::new(Term::from_field_bool(FIRM, true), IndexRecordOption::Basic));
            query = Box::new(BooleanQuery::intersection(vec![query, Box::new(BoostQuery::new(firm, 0.0))]));
        }
        self.top(&*query, limit, self)
    }

    /// Catalog rows whose titles have every one of `concepts`.
    pub fn sections(&self, concepts: &[Concept], limit: usize) -> tantivy::Result<Vec<(f32, Passage)>> {
        let query = BooleanQuery::intersection(concepts.iter().map(|concept| any(CATALOG, concept, 1.0)).collect());
        self.top(&query, limit, &self.searcher)
    }

    /// How much `concept` tells passages apart: its inverse document frequency.
    pub fn weight(&self, concept: &Concept) -> f32 {
        let count = |stem: &String| self.searcher.doc_freq(&Term::from_field_text(BODY, stem)).unwrap_or(0);
        let found = concept.stems.iter().map(count).max().unwrap_or(0) as f32;
        (1.0 + (self.prose as f32 - found + 0.5) / (found + 0.5)).ln()
    }

    fn top(
        &self,
        query: &dyn Query,
        limit: usize,
        statistics: &dyn Bm25StatisticsProvider,
    ) -> tantivy::Result<Vec<(f32, Passage)>> {
        let best = TopDocs::with_limit(limit.max(1)).order_by_score();
        let found = self.searcher.search_with_statistics_provider(query, &best, statistics)?;
        let stored = |(score, address)| {
            let document: TantivyDocument = self.searcher.doc(address)?;
            let passage = document.get_first(PASSAGE).and_then(|value| value.as_str()).unwrap_or_default();
            Ok((score, serde_json::from_str(passage)?))
        };
        found.into_iter().map(stored).collect()
    }
}

/// The best match among a concept's words, with the word that was typed ahead of its aliases.
///
/// Queries are put together from terms, never parsed, so that nothing typed is taken as query syntax.
fn any(field: Field, concept: &Concept, boost: f32) -> Box<dyn Query> {
    let terms = concept.stems.iter().enumerate().map(|(at, stem)| {
        let term = Box::new(TermQuery::new(Term::from_field_text(field, stem), IndexRecordOption::WithFreqs));
        Box::new(BoostQuery::new(term, if at == 0 { boost } else { 0.8 * boost })) as Box<dyn Query>
    });
    Box::new(DisjunctionMaxQuery::new(terms.collect()))
}

/// Scores prose as if the catalog rows were not there.
impl Bm25StatisticsProvider for Index {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        self.searcher.total_num_tokens(field)
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(self.prose)
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        Ok(self.searcher.doc_freq(term)?.min(self.prose))
    }
}
