//! Tables as spreadsheets save them: CSV with any usual separator, and Excel workbooks.

use std::io::Cursor;

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};

use crate::finding::Stop;
use crate::units::{Unit, significant};

/// The largest table file, in bytes.
pub const MOST_TABLE_BYTES: usize = 20 << 20;
/// The most cells in one sheet, counting the blanks between used ones.
const MOST_CELLS: usize = 2_000_000;
/// How far down a header is looked for, in rows that are not blank.
pub const MOST_TITLE_ROWS: usize = 40;

/// One sheet of a workbook, or a whole CSV file.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// Its name in a workbook.
    pub name: Option<String>,
    /// Whether the workbook hides it.
    pub hidden: bool,
    /// Its rows that are not blank.
    pub rows: Vec<Row>,
}

/// One row of a sheet.
#[derive(Clone, Debug)]
pub struct Row {
    /// Its number, as a spreadsheet or an editor shows it.
    pub number: usize,
    /// Its cells, trimmed. Each cell of a merged block holds the block's text.
    pub cells: Vec<String>,
}

/// Stands for a cell that a spreadsheet has turned into a date.
const DATE: &str = "\u{fffc}date";

impl Row {
    /// The text in `column`, or why it cannot be trusted.
    pub fn cell(&self, column: usize) -> Result<&str, String> {
        match self.cells.get(column).map_or("", String::as_str) {
            DATE => Err("the spreadsheet has turned this cell into a date; format it as text and type it again".into()),
            cell @ ("#DIV/0!" | "#N/A" | "#NAME?" | "#NULL!" | "#NUM!" | "#REF!" | "#VALUE!") => {
                Err(format!("its formula gives {cell}; correct that in the spreadsheet"))
            }
            cell if cell.contains(char::REPLACEMENT_CHARACTER) => {
                Err(format!("{cell:?} is not UTF-8 text; save the file as \"CSV UTF-8\" or as XLSX"))
            }
            cell => Ok(cell),
        }
    }
}

/// A column's heading, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    /// Its words and numbers in lower case, without the unit: `Top bars 2` and `topBars_2` are alike.
    pub words: Vec<String>,
    /// The unit that it ends with or holds in brackets.
    pub unit: Option<Unit>,
}

impl Heading {
    /// Takes `text` apart.
    pub fn new(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(200)];
        let bracketed = text.split(['(', '[']).skip(1).filter_map(|rest| rest.split([')', ']']).next());
        let last = text.rsplit_once([' ', '_', ',', '\n']).map(|(_, last)| last);
        // One letter after a heading, as in `Bars N`, is seldom a unit.
        let mut candidates = bracketed.chain(last.filter(|last| last.len() > 1 || *last == "m"));
        let found = candidates.find_map(|spelt| Some((spelt, Unit::named(spelt.trim_end_matches('.'))?)));
        let text = match found.and_then(|(spelt, _)| text.rsplit_once(spelt)) {
            Some((before, after)) => format!("{before} {after}"),
            None => text.to_owned(),
        };
        let (mut spaced, mut last) = (String::new(), ' ');
        for c in text.chars().filter(|c| !"'’′".contains(*c)) {
            let camel = last.is_lowercase() && c.is_uppercase();
            if camel || last.is_ascii_digit() != c.is_ascii_digit() || "#@".contains(c) {
                spaced.push(' ');
            }
            spaced.extend(if c.is_alphanumeric() || "#@".contains(c) { c } else { ' ' }.to_lowercase());
            last = c;
        }
        Self { words: spaced.split_whitespace().map(str::to_owned).collect(), unit: found.map(|(_, unit)| unit) }
    }
}

/// Whether a file of this name is a workbook.
pub fn is_workbook(name: &str) -> bool {
    name.rsplit('.').next().is_some_and(|ending| ["xlsx", "xlsm", "xls"].contains(&ending.to_lowercase().as_str()))
}

/// Reads the file called `name`. `headings` counts the cells of a row that the caller knows as column headings;
/// a CSV file is split at whichever separator gives the most of them.
pub fn read_sheets(name: &str, bytes: &[u8], headings: &dyn Fn(&[String]) -> usize) -> Result<Vec<Sheet>, Stop> {
    let sheets = if is_workbook(name) { workbook(bytes) } else { separated(bytes, headings).map(|sheet| vec![sheet]) };
    sheets.map_err(|fault| Stop::Invalid(format!("Cannot read {name}: {fault}.")))
}

fn row<'a>(number: usize, cells: impl Iterator<Item = &'a str>) -> Option<Row> {
    let blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    // East Asian keyboards type full-width digits and brackets. Unicode's own folding would also turn 1½ into 11/2.
    let narrow = |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    let mut cells: Vec<String> = cells.map(|cell| cell.trim_matches(blank).chars().map(narrow).collect()).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
    Some(Row { number, cells })
}

fn separated(bytes: &[u8], headings: &dyn Fn(&[String]) -> usize) -> Result<Sheet, String> {
    // A stray byte matters only in a cell that is used, where `Row::cell` reports it.
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err("it is not a text file; save it as \"CSV UTF-8\" or as XLSX".into());
    }
    let score = |separator: &u8| {
        records(&text, *separator).take(MOST_TITLE_ROWS).map(|row| headings(&row.cells)).max().unwrap_or(0)
    };
    let separator = [b'|', b'\t', b';', b','].into_iter().max_by_key(score).unwrap_or(b',');
    let rows: Vec<_> = records(&text, separator).collect();
    // A quotation mark that is never closed takes the rows below it into one cell, where they would be lost.
    let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(3);
    let swallows =
        |cell: &String| cell.lines().skip(1).any(|line| line.split(char::from(separator)).count() >= columns);
    if let Some(row) = rows.iter().find(|row| row.cells.iter().any(swallows)) {
        return Err(format!("a quotation mark in row {} is not closed; close it, or write in for inches", row.number));
    }
    Ok(Sheet { name: None, hidden: false, rows })
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Lines within a quoted cell are not rows to a spreadsheet.
    let mut folded = 0;
    // Valid text read from memory, with rows of any length, leaves the reader no error to give.
    reader.into_records().flatten().filter_map(move |record| {
        let position = record.position()?;
        // The position is where reading began, which is before any empty lines.
        let skipped = text[position.byte() as usize..].bytes().take_while(|byte| *byte == b'\n').count();
        let number = position.line() as usize + skipped - folded;
        folded += record.as_slice().matches('\n').count();
        row(number, record.iter())
    })
}

fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let damaged = |_| "it is damaged, protected by a password, or not a workbook; save it again as XLSX".to_owned();
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let listed = book.sheets_metadata().to_vec();
    let mut sheets = Vec::new();
    for sheet in listed.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
        let mut range = book.worksheet_range(&sheet.name).map_err(damaged)?;
        if range.width() * range.height() > MOST_CELLS {
            return Err(format!("sheet {:?} spans more than {MOST_CELLS} cells; clear any stray ones", sheet.name));
        }
        let merged = match &mut book {
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(&sheet.name).map_err(|error| damaged(error.into()))?,
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(&sheet.name).map_err(|error| damaged(error.into()))?,
            _ => return Err("its merged cells cannot be read in this format; save it as XLSX".into()),
        };
        let (Some(first), Some(last)) = (range.start(), range.end()) else { continue };
        for Dimensions { start, end } in merged {
            let Some(value) = range.get_value(start).cloned() else { continue };
            for row in start.0..=end.0.min(last.0) {
                (start.1..=end.1.min(last.1)).for_each(|column| range.set_value((row, column), value.clone()));
            }
        }
        let rows = range.rows().enumerate().filter_map(|(at, cells)| {
            // Blank columns on the left are kept, so that columns keep their letters.
            let cells: Vec<_> = (0..first.1).map(|_| String::new()).chain(cells.iter().map(shown)).collect();
            row(first.0 as usize + at + 1, cells.iter().map(String::as_str))
        });
        sheets.push(Sheet {
            hidden: sheet.visible != SheetVisible::Visible,
            rows: rows.collect(),
            name: Some(sheet.name),
        });
    }
    Ok(sheets)
}

fn shown(cell: &Data) -> String {
    match cell {
        Data::Float(number) => significant(*number, 12),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<Row>, Stop> {
        let headings = |cells: &[String]| cells.iter().filter(|cell| ["mark", "b"].contains(&cell.as_str())).count();
        Ok(read_sheets("t.csv", text.as_bytes(), &headings)?.remove(0).rows)
    }

    #[test]
    fn splits_where_the_headings_are_and_numbers_rows_as_a_spreadsheet_does() {
        let rows = rows("Level 2, east, rev B\r\n\r\nmark;b\r\n;\r\nB1;\"0,3\nm\"\r\n\r\nB2; 12\"\r\n").unwrap();
        let found: Vec<_> = rows[2..].iter().map(|row| (row.number, row.cell(1).unwrap())).collect();
        assert_eq!(found, [(5, "0,3\nm"), (7, "12\"")]);
    }

    #[test]
    fn a_heading_gives_its_words_and_unit_however_it_is_spelt() {
        for text in ["Flange width (mm)", "flange_width_mm", "FlangeWidth [mm]", "FLANGE\nWIDTH, MM"] {
            assert_eq!(
                Heading::new(text),
                Heading { words: vec!["flange".into(), "width".into()], unit: Some(Unit::MM) }
            );
        }
    }

    #[test]
    fn an_open_quotation_mark_does_not_hide_the_rows_below_it() {
        let error = rows("mark,b,note\nB1,300,\"see plan\nB2,300,\n").unwrap_err();
        assert!(error.to_string().contains("row 2"), "{error}");
    }
}
