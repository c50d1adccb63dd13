//! The result on show: what the page says of it, and its files, in memory.

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use serde_json::json;
use zip::write::SimpleFileOptions;

use super::session::Source;
use super::task::Task;
use super::turn::Made;
use crate::agent::Agent;
use crate::finding::{Check, Stop};
use crate::job::{self, Answer, Checked, Format, Offer, Options, Order, Subject};
use crate::knowledge::Knowledge;
use crate::schedule;
use crate::store::{self, OutputFile};

/// What one request works with.
pub struct Bench<'a> {
    pub agent: &'a Agent,
    pub knowledge: Knowledge,
    pub task: &'a Task,
    /// Held for a frame or a schedule. Each uses every core, so two at once would only need twice the memory.
    pub heavy: &'a Mutex<()>,
}

/// A member, a frame or a schedule, with its files.
#[derive(Clone)]
pub struct Shown {
    pub revision: usize,
    /// What the page shows of it, as JSON.
    pub view: Bytes,
    /// The member or frame, from which further formats are made.
    pub checked: Option<Arc<Checked>>,
    stem: String,
    /// The usual files, which the archive holds.
    files: Vec<(String, Bytes)>,
    /// The latest file that was made on request.
    further: Option<(String, Bytes)>,
}

impl Shown {
    /// Makes `source`, or gives the answer that says why not.
    pub fn make(revision: usize, source: &Source, bench: &Bench) -> Result<(Self, Made), Box<Answer>> {
        match source {
            Source::Order(order) => Self::order(revision, order, bench),
            Source::Schedule { name, bytes } => Self::schedule(revision, name, bytes, bench).map_err(stopped),
        }
    }

    fn order(revision: usize, order: &Order, bench: &Bench) -> Result<(Self, Made), Box<Answer>> {
        let (mut answer, checked) = job::review(order.clone(), &bench.knowledge, &mut |_| {});
        let Some(checked) = checked else { return Err(answer.into()) };
        let usual = checked.formats(&[]).map_err(stopped)?;
        let made = files(&checked, &usual, bench).map_err(stopped)?;
        answer.checks.extend(made.checks);
        answer.summary.extend(made.summary);
        let (kind, title) = match checked.subject() {
            Subject::Section(section) => ("section", section.title()),
            // A frame's read-back opens with its headline.
            Subject::Frame(_) => ("frame", answer.understood.remove(0)),
        };
        let (stem, title) = (checked.stem().to_owned(), title.trim_end_matches('.').to_owned());
        let formats: Vec<_> = Offer::of(&checked.file().spec).all().map(Format::name).collect();
        let view = json!({
            "kind": kind, "title": title, "stem": stem, "answer": answer, "assumed": checked.file().assumed,
            "formats": formats,
        });
        let faults = answer.failures().map(|check| check.rule.clone()).collect();
        let files = made.files.into_iter().map(kept).collect();
        let shown =
            Self { revision, view: view.to_string().into(), checked: Some(checked.into()), stem, files, further: None };
        Ok((shown, Made { revision, title, faults }))
    }

    fn schedule(revision: usize, name: &str, bytes: &[u8], bench: &Bench) -> Result<(Self, Made), Stop> {
        let _held = bench.task.wait_for(bench.heavy)?;
        bench.task.begin("Drawing the schedule")?;
        let mut read = |text: &str| {
            bench.task.begin("Reading the schedule")?;
            Ok(bench.agent.read(text, None, &bench.knowledge, &mut |_| {}))
        };
        let (report, files) = schedule::make(name, bytes, &Options::default(), &bench.knowledge, &mut read)?;
        let files = files.into_iter().map(kept).collect();
        let drawn = report.rows.iter().filter(|row| row.answer.is_done()).count();
        let title = format!("{name}: {drawn} of {} drawn", report.rows.len());
        let faulty = report.rows.iter().filter(|row| !row.answer.is_done() || row.answer.failures().next().is_some());
        let faults = faulty.map(|row| row.mark.clone().unwrap_or(row.place.clone())).collect();
        let view = json!({"kind": "schedule", "title": title, "report": report}).to_string().into();
        let stem = Path::new(name).file_stem().and_then(|stem| store::safe_name(stem.to_str()?));
        let stem = stem.unwrap_or_else(|| "schedule".into());
        Ok((Self { revision, view, checked: None, stem, files, further: None }, Made { revision, title, faults }))
    }

    /// The content of the file called `name`. A name is only ever looked up here, never on the disk.
    pub fn file(&self, name: &str) -> Option<Bytes> {
        self.files.iter().chain(&self.further).find(|(known, _)| known == name).map(|(_, bytes)| bytes.clone())
    }

    /// A frame's report.
    pub fn report(&self) -> Option<Bytes> {
        self.file(&self.name(Format::Html))
    }

    fn name(&self, format: Format) -> String {
        format!("{}.{}", self.stem, format.ending())
    }

    /// Readies `format`, or an archive of the usual files. Gives its name, and what the format cannot hold.
    pub fn export(&mut self, format: Option<Format>, bench: &Bench) -> Result<(String, Vec<Check>), Stop> {
        let (file, checks) = match (format, &self.checked) {
            (Some(format), _) if self.files.iter().any(|(name, _)| *name == self.name(format)) => {
                return Ok((self.name(format), Vec::new()));
            }
            (Some(format), Some(checked)) => {
                let made = files(checked, &checked.formats(&[format])?, bench)?;
                let files: Vec<_> = made.files.into_iter().map(kept).collect();
                let file = if let [file] = &files[..] { file.clone() } else { archive(&self.name(format), &files)? };
                (file, made.checks.into_iter().filter(|check| check.rule == "Hand-off").collect())
            }
            _ => (archive(&self.stem, &self.files)?, Vec::new()),
        };
        Ok((self.further.insert(file).0.clone(), checks))
    }

    pub fn weight(&self) -> usize {
        self.view.len() + self.files.iter().chain(&self.further).map(|(_, bytes)| bytes.len()).sum::<usize>()
    }
}

fn stopped(stop: Stop) -> Box<Answer> {
    Box::new(stop.into())
}

fn kept(file: OutputFile) -> (String, Bytes) {
    (file.name, file.bytes.into_boxed_slice().into())
}

fn files(checked: &Checked, formats: &[Format], bench: &Bench) -> Result<job::Made, Stop> {
    let is_frame = matches!(checked.subject(), Subject::Frame(_));
    let _held = is_frame.then(|| bench.task.wait_for(bench.heavy)).transpose()?;
    bench.task.begin(if is_frame { "Meshing" } else { "Drawing" })?;
    job::make_with(checked, formats, &mut |_| {}, &|step, share| bench.task.tell(step, share))
}

fn archive(stem: &str, files: &[(String, Bytes)]) -> Result<(String, Bytes), Stop> {
    let pack = || -> io::Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in files {
            zip.start_file(name.as_str(), SimpleFileOptions::default().compression_level(Some(1)))?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    let packed = pack().map_err(|error| Stop::Failed(format!("Cannot make the archive: {error}.")))?;
    Ok((format!("{stem}.zip"), packed.into()))
}
