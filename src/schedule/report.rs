//! What came of a schedule: as an object, in plain words and as a table.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::ColumnRead;
use crate::finding::Verdict;
use crate::job::{Answer, lossy, part};

/// The most lines of one kind in the read-back; the summary table has them all.
const MOST_LINES: usize = 25;

/// What came of one section of a schedule.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// Where it stands, in words: its row, and its sheet if there are several.
    pub place: String,
    /// The number of its row or line.
    pub row: usize,
    /// Its mark.
    pub mark: Option<String>,
    /// Its answer, as `ask` would give it.
    #[serde(flatten)]
    pub answer: Answer,
}

/// What came of a schedule. Serialized, it is the object that `--json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// `done` if every row is; otherwise the status of the first that is not.
    pub status: &'static str,
    /// How each column was understood.
    pub columns: Vec<ColumnRead>,
    /// Each section, in the order of the file.
    pub rows: Vec<Outcome>,
    /// The titles, notes and sheets that were not read.
    pub unused: Vec<String>,
    /// Marks that are used twice.
    pub warnings: Vec<String>,
    /// The files that hold every section. Each row lists its own.
    #[serde(serialize_with = "lossy")]
    pub files: Vec<PathBuf>,
}

impl Outcome {
    fn label(&self) -> String {
        self.mark.as_ref().map_or(self.place.clone(), |mark| format!("{}, {mark}", self.place))
    }

    /// Why it was not drawn.
    fn fault(&self) -> Option<&str> {
        self.answer.question.as_deref().or(self.answer.message.as_deref())
    }

    fn failures(&self) -> Vec<String> {
        self.answer.failures().map(|check| format!("{}: {}", check.rule, check.message)).collect()
    }
}

impl Report {
    pub(super) fn new(columns: Vec<ColumnRead>, rows: Vec<Outcome>, unused: Vec<String>) -> Self {
        let status = rows.iter().find(|row| !row.answer.is_done()).map_or("done", |row| row.answer.status);
        Self { status, columns, rows, unused, warnings: Vec::new(), files: Vec::new() }
    }

    /// The exit code of the first row that was not drawn or, with `strict`, of a failed check.
    pub fn exit_code(&self, strict: bool) -> u8 {
        let first = |strict| self.rows.iter().map(|row| row.answer.exit_code(strict)).find(|code| *code != 0);
        first(false).or(first(strict)).unwrap_or(0)
    }

    /// One line for each section, as CSV that Excel opens.
    pub(super) fn summary(&self) -> Vec<u8> {
        // The byte order mark tells Excel that the text is UTF-8.
        let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
        let headings = "Row,Mark,Status,Problem,Section,Properties,Failed checks,Passed,Conditional,Not checked,\
                        Assumed,Not used,Files";
        let mut lines = vec![headings.split(',').map(str::to_owned).collect()];
        for row in &self.rows {
            let answer = &row.answer;
            let count = |verdict| answer.checks.iter().filter(|check| check.status == verdict).count().to_string();
            let files: Vec<_> = answer.files.iter().map(|file| file.display().to_string()).collect();
            lines.push(vec![
                row.place.clone(),
                row.mark.clone().unwrap_or_default(),
                answer.status.to_owned(),
                row.fault().unwrap_or_default().to_owned(),
                answer.understood.join(" "),
                answer.summary.join("; "),
                row.failures().join(" "),
                count(Verdict::Pass),
                count(Verdict::Conditional),
                count(Verdict::NotChecked),
                answer.assumptions.join(" "),
                answer.unused.join("; "),
                files.join("; "),
            ]);
        }
        // A spreadsheet takes a cell that begins like this for a formula.
        let inert =
            |cell: String| if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell };
        lines
            .into_iter()
            .for_each(|line| table.write_record(line.into_iter().map(inert)).expect("rows are alike, in memory"));
        table.into_inner().expect("memory takes every byte")
    }

    /// Each different line that `of` gives, once, with the rows that have it; those that most rows share come first.
    fn gathered(&self, of: impl Fn(&Answer) -> &[String]) -> Vec<String> {
        let mut found = std::collections::HashMap::<&str, Vec<&Outcome>>::new();
        for row in &self.rows {
            of(&row.answer).iter().for_each(|line| found.entry(line).or_default().push(row));
        }
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by_key(|(line, rows)| (std::cmp::Reverse(rows.len()), rows[0].row, *line));
        let line = |(line, rows): &(&str, Vec<&Outcome>)| match &rows[..] {
            [row] => format!("- {}: {line}", row.label()),
            rows => format!("- {} sections: {line}", rows.len()),
        };
        let more = found.len().checked_sub(MOST_LINES).filter(|more| *more > 0);
        let more = more.map(|more| format!("- and {more} more, which the summary table and --json give"));
        found.iter().take(MOST_LINES).map(line).chain(more).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.columns.iter().map(|column| column.heading.chars().count()).max().unwrap_or(0).min(40);
        for columns in self.columns.chunk_by(|a, b| a.sheet == b.sheet) {
            let heading =
                columns[0].sheet.as_ref().map_or("Columns".into(), |sheet| format!("Columns of sheet {sheet:?}"));
            part(
                f,
                &heading,
                columns.iter().map(|one| format!("{:3}{:width$}  {}", one.column, one.heading, one.meaning)),
            )?;
        }
        let (done, stopped): (Vec<_>, Vec<_>) = self.rows.iter().partition(|row| row.answer.is_done());
        part(
            f,
            "Understood",
            done.iter().map(|row| format!("- {}: {}", row.label(), row.answer.understood.join(" "))),
        )?;
        part(f, "Assumed", self.gathered(|answer| &answer.assumptions).iter())?;
        let unused = self.unused.iter().map(|line| format!("- {line}"));
        part(f, "Not used", unused.chain(self.gathered(|answer| &answer.unused)))?;
        let failures =
            done.iter().flat_map(|row| row.failures().into_iter().map(|line| format!("- {}: {line}", row.label())));
        part(f, "Failed checks", failures)?;
        part(f, "Marks", self.warnings.iter())?;
        let own = done.iter().map(|row| row.answer.files.len()).sum::<usize>();
        let own = (own > 0).then(|| format!("and {own} files of single sections beside them"));
        part(f, "Files", self.files.iter().map(|path| path.display().to_string()).chain(own))?;
        part(
            f,
            "NOT DRAWN",
            stopped.iter().map(|row| format!("- {}: {}", row.label(), row.fault().unwrap_or_default())),
        )?;
        let verb =
            if self.files.is_empty() { "No files were written. Sections that can be drawn" } else { "Sections drawn" };
        let failing = done.iter().filter(|row| row.answer.failures().next().is_some()).count();
        writeln!(f, "{verb}: {} of {}. With a failed check: {failing}.", done.len(), self.rows.len())
    }
}
