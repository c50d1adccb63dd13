//! A whole schedule to every drawing, one combined DXF, one PDF and a summary table.

mod cells;
mod columns;
mod report;
mod rows;
mod table;

use std::collections::HashSet;

use rayon::prelude::*;
use serde::Serialize;

use crate::agent::{Reading, Understood};
use crate::finding::Stop;
use crate::job::{self, Answer, Checked, Format, Offer, Options, Order};
use crate::knowledge::Knowledge;
use crate::spec::Spec;
use crate::store::{self, OutputFile};

pub use report::{Outcome, Report};

/// The most sections in one schedule.
pub const MOST_SECTIONS: usize = 5000;
/// What is written unless other formats are asked for.
const FORMATS: [Format; 4] = [Format::Dxf, Format::Svg, Format::Spec, Format::Pdf];
/// The name of the files that hold every section.
const WHOLE: &str = "schedule";

/// Reads one request in words. It is called only for rows that are requests, so a table needs no model.
pub type ReadRequest<'a> = dyn FnMut(&str) -> Result<Reading, Stop> + 'a;

/// How one column was understood.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ColumnRead {
    /// The sheet, in a workbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The column's letter.
    pub column: String,
    /// Its heading as written.
    pub heading: String,
    /// What it was taken to hold.
    pub meaning: String,
}

/// What a file holds, before anything is checked.
#[derive(Default)]
struct Layout {
    several_sheets: bool,
    columns: Vec<ColumnRead>,
    items: Vec<Item>,
    unused: Vec<String>,
}

/// One section to draw.
struct Item {
    /// Where it stands, in words.
    place: String,
    row: usize,
    name: Option<String>,
    source: Source,
}

enum Source {
    Read(Box<Result<Order, Stop>>),
    Request(String),
}

/// Draws every member in the schedule called `name`. A bad row is reported, and the others go on.
///
/// The error is for a fault of the whole file, or of the disk or the model; then nothing has been written.
pub fn run(
    name: &str,
    bytes: &[u8],
    options: &Options,
    knowledge: &Knowledge,
    read: &mut ReadRequest,
) -> Result<Report, Stop> {
    let (mut report, files) = make(name, bytes, options, knowledge, read)?;
    if !files.is_empty() {
        let paths = options.destination.write(&files)?;
        for path in report.files.iter_mut().chain(report.rows.iter_mut().flat_map(|row| &mut row.answer.files)) {
            *path = paths[0].with_file_name(&*path);
        }
    }
    Ok(report)
}

/// As [`run`], but the files are handed back and not written. The report has their bare names.
pub fn make(
    name: &str,
    bytes: &[u8],
    options: &Options,
    knowledge: &Knowledge,
    read: &mut ReadRequest,
) -> Result<(Report, Vec<OutputFile>), Stop> {
    let formats = Offer::SECTION.choose(if options.formats.is_empty() { &FORMATS } else { &options.formats })?;
    let Layout { columns, items, unused, .. } = layout(name, bytes, knowledge)?;
    let mut orders = Vec::new();
    for Item { place, row, name, source } in items {
        let order = match source {
            Source::Read(order) => *order,
            Source::Request(text) => order_of(read(&text)?, name.as_deref()),
        };
        if let Err(stop @ Stop::Failed(_)) = order {
            return Err(stop);
        }
        orders.push((Outcome { place, row, mark: name, answer: Answer::default() }, order));
    }
    knowledge.defaults()?;
    let review = |(mut outcome, order): (Outcome, Result<Order, Stop>)| {
        let (answer, checked) =
            order.map_or_else(|stop| (stop.into(), None), |order| job::review(order, knowledge, &mut |_| {}));
        outcome.mark = outcome.mark.or_else(|| Some(answer.spec.as_ref()?["name"].as_str()?.to_owned()));
        outcome.answer = answer;
        (outcome, checked)
    };
    let (rows, checked): (Vec<_>, Vec<_>) = orders.into_par_iter().map(review).unzip();
    let mut report = Report::new(columns, rows, unused);
    let is_wanted = !options.dry_run && checked.iter().any(Option::is_some);
    let files = if is_wanted { draw(&mut report, &checked, &formats)? } else { Vec::new() };
    Ok((report, files))
}

/// A request's order, under the mark that its row gives.
fn order_of(reading: Reading, mark: Option<&str>) -> Result<Order, Stop> {
    let mut spec = match reading.outcome? {
        Understood::Spec(file) if !matches!(file.spec, Spec::Frame(_)) => file.spec.to_value(),
        _ => return Err(Stop::Declined("A schedule holds only sections. Give this to `corbel ask`.".into())),
    };
    if let Some(mark) = mark {
        spec["name"] = mark.into();
    }
    let Reading { assumptions, unused, .. } = reading;
    Ok(Order { spec: Spec::from_value(spec)?.into(), assumptions, unused, from_request: true })
}

fn layout(name: &str, bytes: &[u8], knowledge: &Knowledge) -> Result<Layout, Stop> {
    let sheets = store::table::read_sheets(name, bytes, &columns::known);
    let listed = [".txt", ".md"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    let sheets = if listed { sheets.unwrap_or_default() } else { sheets? };
    if sheets.iter().map(|sheet| sheet.rows.len()).sum::<usize>() > 2 * MOST_SECTIONS {
        return Err(too_long(name));
    }
    let mut layout = Layout { several_sheets: sheets.len() > 1, ..Layout::default() };
    let own = knowledge.sections()?;
    let is_named = |typed: &str| own.own(typed).is_some() || crate::catalog::resolve(typed).is_some();
    for sheet in &sheets {
        match &sheet.name {
            Some(name) if sheet.hidden => layout.unused.push(format!("sheet {name:?}, which is hidden")),
            _ if sheet.rows.is_empty() => {}
            _ => table::read(sheet, &mut layout, &is_named)?,
        }
    }
    if listed && layout.columns.is_empty() {
        layout = Layout { items: requests(&store::decode(bytes, name)?), ..Layout::default() };
    }
    match layout.items.len() {
        0 => Err(Stop::Invalid(format!(
            "{name} has no members under a header that I know. Give each member a row, under headings such as Mark, \
             Size (or Width and Depth), Top bars, Bottom bars, Main bars and Links; or list requests in a .txt file."
        ))),
        1..=MOST_SECTIONS => Ok(layout),
        _ => Err(too_long(name)),
    }
}

fn too_long(name: &str) -> Stop {
    Stop::Invalid(format!("{name} has more than the limit of {MOST_SECTIONS} sections. Split it."))
}

/// One request a line. Markdown headings are not requests, and a list's bullets and numbers are not part of one.
fn requests(text: &str) -> Vec<Item> {
    let text = text.replace("\r\n", "\n");
    let item = |(at, line): (usize, &str)| {
        let (first, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let numbered = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
        let request = if numbered || ["-", "*", "•"].contains(&first) { rest } else { line };
        let source = Source::Request(request.trim().to_owned());
        first.contains(|c| c != '#').then(|| Item {
            place: format!("line {}", at + 1),
            row: at + 1,
            name: None,
            source,
        })
    };
    text.split(['\n', '\r']).enumerate().filter_map(item).collect()
}

fn draw(report: &mut Report, checked: &[Option<Checked>], formats: &[Format]) -> Result<Vec<OutputFile>, Stop> {
    // Compared in lower case, as Windows and macOS compare names.
    let mut taken = HashSet::from([WHOLE.to_owned()]);
    let mut drawn = Vec::new();
    for (outcome, checked) in report.rows.iter_mut().zip(checked) {
        let Some(checked) = checked else { continue };
        let by_row = format!("{}-row{}", checked.stem(), outcome.row);
        let further = (2..).map(|count| format!("{by_row}-{count}"));
        let mut stems = [checked.stem().to_owned(), by_row.clone()].into_iter().chain(further);
        let stem = stems.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default();
        if let Some(mark) = outcome.mark.as_ref().filter(|_| stem != checked.stem()) {
            report.warnings.push(format!("The name of {mark} in {} is taken, so its files are {stem}.", outcome.place));
        }
        drawn.push((outcome, checked, stem));
    }
    let each: Vec<_> = formats.iter().copied().filter(|format| *format != Format::Pdf).collect();
    let sections: Vec<_> = drawn.iter().map(|(_, checked, _)| *checked).collect();
    let (own, whole) = rayon::join(
        || drawn.par_iter().map(|(_, checked, stem)| checked.files(stem, &each)).collect::<Result<Vec<_>, _>>(),
        || job::combined(&sections, WHOLE, formats),
    );
    let (own, mut files) = (own?, whole?);
    let names: Vec<Vec<_>> = own.iter().map(|files| files.iter().map(|file| file.name.clone()).collect()).collect();
    drawn
        .into_iter()
        .zip(names)
        .for_each(|((outcome, ..), names)| outcome.answer.files = names.into_iter().map(Into::into).collect());
    files.push(OutputFile { name: format!("{WHOLE}-summary.csv"), bytes: report.summary() });
    report.files = files.iter().map(|file| file.name.clone().into()).collect();
    files.extend(own.into_iter().flatten());
    Ok(files)
}

/// A column's letter in a spreadsheet.
fn letter(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letter(column / 26 - 1)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_one_request_a_line() {
        let found = requests("# Level 2\r\n\r\n1. a W14x90\r\n#4 ties, 12x12\r\n- IPE 300");
        let texts =
            found.iter().map(|item| (item.row, if let Source::Request(text) = &item.source { text } else { "" }));
        assert_eq!(texts.collect::<Vec<_>>(), [(3, "a W14x90"), (4, "#4 ties, 12x12"), (5, "IPE 300")]);
    }
}
