//! Tables: Markdown, tab-separated, CSV and aligned with spaces.

use std::ops::Range;

use super::{Atom, Kind};

/// Gives each atom of a table's body the header of its column.
pub fn find_headers(atoms: &mut Vec<Atom>) {
    let rule =
        |line: &[Atom]| line.iter().any(|atom| atom.is("- =")) && line.iter().all(|atom| atom.is("| - : + = \n"));
    *atoms = atoms.split_inclusive(|atom| atom.text == "\n").filter(|line| !rule(line)).flatten().cloned().collect();
    let mut lines = Vec::new();
    for line in atoms.split(|atom| atom.text == "\n") {
        let start = lines.last().map_or(0, |last: &Range<usize>| last.end + 1);
        lines.push(start..start + line.len());
    }
    let mut at = 0;
    while at + 1 < lines.len() {
        let body = ["|", "\t", "&", "  ", ";", ","].iter().map(|delimiter| body(atoms, &lines[at..], delimiter));
        let cells = body.into_iter().find(|cells| !cells.is_empty()).unwrap_or_default();
        let end = cells.last().map_or(0, |(cell, _)| cell.end);
        for (cell, header) in cells {
            atoms[cell].iter_mut().for_each(|atom| atom.header = Some(header.clone()));
        }
        at += lines[at..].iter().take_while(|line| line.start < end).count().max(1);
    }
}

/// Each cell, with its header, of the table whose header is the first of `lines`.
fn body(atoms: &[Atom], lines: &[Range<usize>], delimiter: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let headers = cells(atoms, lines[0].clone(), delimiter);
    let worded = |cell: &Range<usize>| {
        let first = atoms[cell.clone()].iter().find(|atom| atom.kind != Kind::Mark);
        cell.len() <= 14 && first.is_none_or(|atom| atom.number().is_none())
    };
    let prose = ",;".contains(delimiter)
        && headers.iter().any(|cell| {
            atoms[cell.clone()].iter().any(|atom| atom.is("= :") || atom.gap > 0 && atom.number().is_some())
        });
    if headers.len() < 2 + usize::from(delimiter == ",") || !headers.iter().all(worded) || prose {
        return Vec::new();
    }
    let mut body = Vec::new();
    for line in &lines[1..] {
        let row = cells(atoms, line.clone(), delimiter);
        // An aligned table's corner is often blank, and its short rows end early.
        let corner = usize::from(delimiter == "  " && row.len() == headers.len() + 1);
        if row.len() != headers.len() + corner
            && !("|\t".contains(delimiter) && (2..headers.len()).contains(&row.len()))
        {
            break;
        }
        body.extend(row.into_iter().skip(corner).zip(headers.iter().cloned()));
    }
    body
}

fn cells(atoms: &[Atom], line: Range<usize>, delimiter: &str) -> Vec<Range<usize>> {
    let (mut cells, mut start) = (Vec::new(), line.start);
    for at in line.clone() {
        if atoms[at].text == delimiter {
            cells.push(start..at);
            start = at + 1;
        } else if delimiter == "  " && atoms[at].gap >= 2 && at > start {
            cells.push(start..at);
            start = at;
        }
    }
    cells.push(start..line.end);
    cells
}
