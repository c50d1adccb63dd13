//! A sheet's rows sorted into titles, headers and members.

use std::collections::HashMap;

use rayon::prelude::*;

use super::columns::{Aspect, Header, Part, Role, known};
use super::rows::{Entry, is_blank};
use super::{ColumnRead, Item, Layout, Source, letter};
use crate::finding::Stop;
use crate::store::table::{Heading, Row, Sheet};
use crate::units::{Dimension, Unit};

/// The rows under one header.
struct Table {
    header: Header,
    given: Option<Unit>,
    rows: Vec<Row>,
}

/// Adds what `sheet` holds to `layout`. `is_named` says whether a table has a section's name.
pub(super) fn read(sheet: &Sheet, layout: &mut Layout, is_named: &(dyn Fn(&str) -> bool + Sync)) -> Result<(), Stop> {
    let place = |row: &Row| match &sheet.name {
        Some(name) if layout.several_sheets => format!("sheet {name:?}, row {}", row.number),
        _ => format!("row {}", row.number),
    };
    let (mut tables, mut skipped) = (Vec::<Table>::new(), Vec::new());
    let (mut at, mut given, mut of_beams) = (0, None, sheet.name.as_deref().is_some_and(names_beams));
    while let Some(row) = sheet.rows.get(at) {
        let found = (tables.is_empty() || known(&row.cells) > 1).then(|| Header::at(&sheet.rows[at..])).flatten();
        if let Some((mut header, height)) = found {
            header.of_beams = of_beams || header.columns.iter().any(|column| names_beams(&column.heading));
            check(&header).map_err(|fault| Stop::Question(format!("In the header in {}, {fault}.", place(row))))?;
            tables.push(Table { header, given, rows: Vec::new() });
            at += height;
            continue;
        }
        let mut texts: Vec<_> = row.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
        texts.dedup();
        match tables.last_mut() {
            Some(table) if !is_remark(&table.header, row, &texts) => table.rows.push(dittoed(row, table.rows.last())),
            table => {
                let text = texts.join(" ");
                of_beams = names_beams(&text) || of_beams && !text.to_lowercase().contains("column");
                match unit_given(&text) {
                    // A note on units may stand under its table as well as above it.
                    Some(unit) => {
                        given = Some(unit);
                        table.into_iter().for_each(|table| table.given = table.given.or(given));
                    }
                    None => skipped.push(format!("{}: {text}", place(row))),
                }
            }
        }
        at += 1;
    }
    if let (Some(name), true) = (&sheet.name, tables.is_empty()) {
        skipped = vec![format!("sheet {name:?}, which has no header that I know")];
    }
    let mut items = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        if tables[..index].last().is_none_or(|earlier| earlier.header != table.header) {
            let columns = table.header.columns.iter().enumerate().filter(|(_, column)| !column.heading.is_empty());
            layout.columns.extend(columns.map(|(at, column)| ColumnRead {
                sheet: sheet.name.clone(),
                column: letter(at),
                heading: column.heading.clone(),
                meaning: column.to_string(),
            }));
        }
        items.extend(table.items(&place, is_named));
    }
    layout.items.extend(items);
    layout.unused.extend(skipped);
    Ok(())
}

impl Table {
    fn items(&self, place: &(dyn Fn(&Row) -> String + Sync), is_named: &(dyn Fn(&str) -> bool + Sync)) -> Vec<Item> {
        let entries: Vec<_> =
            self.rows.iter().map(|row| Entry { header: &self.header, row, given: self.given }).collect();
        let mut uses = HashMap::new();
        entries.iter().for_each(|entry| *uses.entry(entry.under(Role::Mark).ok().flatten()).or_insert(0) += 1);
        let places = self.header.places();
        let of_entry = |(index, entry): (usize, &Entry)| {
            let mark = entry.under(Role::Mark);
            let level = entry.under(Role::Level).ok().flatten().filter(|_| uses[&mark.clone().ok().flatten()] > 1);
            let item = |along: Option<super::columns::Place>| {
                let words = [
                    mark.clone().ok().flatten().map(str::to_owned),
                    level.map(|level| format!("({level})")),
                    along.map(|along| along.to_string()),
                ];
                let name = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
                let name = Some(name.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|name| !name.is_empty());
                let source = match (&mark, entries.get(index + 1).filter(|next| !is_sized(next))) {
                    (Err(stop), _) => Source::Read(Box::new(Err(stop.clone()))),
                    (_, Some(next)) if is_sized(entry) && continues(entry, next) => {
                        Source::Read(Box::new(Err(Stop::Question(format!(
                            "Does {} continue this member? Give a member one row, with its layers as 4H25 / 2H20.",
                            place(next.row)
                        )))))
                    }
                    _ => match entry.under(Role::Request) {
                        Ok(Some(request)) if !is_sized(entry) => Source::Request(request.to_owned()),
                        _ => Source::Read(Box::new(entry.order(along, name.as_deref(), is_named))),
                    },
                };
                Item { place: place(entry.row), row: entry.row.number, name, source }
            };
            places.iter().copied().map(item).collect::<Vec<_>>()
        };
        entries.par_iter().enumerate().flat_map_iter(of_entry).collect()
    }
}

fn is_sized(entry: &Entry) -> bool {
    use Role::*;
    [Size, WidthByDepth, DepthByWidth, Width, Depth, Diameter].into_iter().any(|role| entry.under(role) != Ok(None))
}

/// Whether `next`, which has no size, may hold more of the bars of `entry`.
fn continues(entry: &Entry, next: &Entry) -> bool {
    let mark = next.under(Role::Mark);
    (mark == Ok(None) || mark == entry.under(Role::Mark)) && next.under(Role::Request) == Ok(None)
}

/// Whether a row under the header is a group's heading, a note or a total. A lone mark is a member that lacks its data.
fn is_remark(header: &Header, row: &Row, texts: &[&str]) -> bool {
    let first = row.cells.iter().position(|cell| !cell.is_empty()).and_then(|at| header.columns.get(at));
    let leading = !matches!(first.and_then(|column| column.role), Some(Role::Steel(_) | Role::Unclear | Role::Request));
    let word = Heading::new(texts[0]).words.into_iter().next().unwrap_or_default();
    let like_mark = !texts[0].contains(' ') && texts[0].contains(|c: char| c.is_ascii_digit());
    let named =
        first.is_some_and(|column| column.role == Some(Role::Size)) && crate::catalog::resolve(texts[0]).is_some();
    let noted = ["total", "totals", "subtotal", "sum", "note", "notes"].contains(&word.as_str());
    texts.iter().all(|text| is_blank(text)) || leading && (noted || texts.len() == 1 && !like_mark && !named)
}

/// `row` with each ditto mark replaced by the cell above it.
fn dittoed(row: &Row, above: Option<&Row>) -> Row {
    const DITTOS: [&str; 9] = ["\"", "”", "''", "〃", "ditto", "do", "do.", "-do-", "as above"];
    let mut row = row.clone();
    for (cell, above) in row.cells.iter_mut().zip(above.iter().flat_map(|above| &above.cells)) {
        if DITTOS.iter().any(|ditto| ditto.eq_ignore_ascii_case(cell)) {
            cell.clone_from(above);
        }
    }
    row
}

fn names_beams(text: &str) -> bool {
    let text = text.to_lowercase();
    text.contains("beam") && !text.contains("column")
}

/// The unit in a note such as "All dimensions are in mm U.N.O.", if that is all the note gives.
fn unit_given(text: &str) -> Option<Unit> {
    let words = Heading::new(&format!("{} .", text.replace(['(', ')'], " "))).words;
    let about = words.iter().any(|word| ["dimensions", "dims", "sizes", "units"].contains(&word.as_str()));
    let units = words.iter().filter(|word| *word != "in").filter_map(|word| Unit::named(word));
    let units: Vec<_> = units.filter(|unit| unit.dimension() == Dimension::Length).collect();
    let numbered = words.iter().skip(2).any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    (about && units.len() == 1 && !numbered).then(|| units[0])
}

/// Refuses a header under which every row would be in doubt.
fn check(header: &Header) -> Result<(), String> {
    for (at, column) in header.columns.iter().enumerate() {
        let single = column.role.filter(|role| !matches!(role, Role::Unclear | Role::Level));
        if let Some(first) = single.and_then(|role| header.find(role)).filter(|first| *first != at) {
            let (first, heading) = (&header.columns[first].heading, &column.heading);
            return Err(format!("{first:?} and {heading:?} both give {column}. Rename or delete one of them"));
        }
    }
    // Top bars given only at the supports leave open what the top holds at midspan.
    for (_, steel) in header.steel().filter(|(_, steel)| steel.layer == 1 && steel.aspect != Aspect::Legs) {
        let given =
            |place| header.steel().any(|(_, other)| (other.part, other.layer) == (steel.part, 1) && other.is_at(place));
        let sides = matches!(steel.part, Part::Side | Part::EachFace);
        if let Some(Some(place)) = header.places().into_iter().find(|place| !given(*place) && !sides) {
            return Err(format!(
                "nothing gives the {} at the {place}. Add that column, even if it is empty",
                steel.part
            ));
        }
    }
    Ok(())
}
