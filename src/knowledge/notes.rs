//! Notes in Markdown, text or PDF, cut into passages that can be quoted.

use pdf_extract::{Document, PlainTextOutput};

use super::{Passage, Topic};

/// What separates a PDF's pages in its stored text.
const PAGE_BREAK: char = '\u{c}';
/// A shorter paragraph is a lead-in, and is quoted with the next.
const LEAST_CHARS: usize = 60;
/// A longer paragraph is cut at its next line end.
const MOST_CHARS: usize = 1200;

/// The text of a PDF, page by page. A page that cannot be read refuses the file, so that none goes missing unseen.
pub(super) fn pdf_text(bytes: &[u8]) -> Result<String, String> {
    let damaged = |what: &str| format!("{what} cannot be read; print it to a new PDF, or save it as text");
    // The library panics on some fonts and on damaged files.
    let extract = || {
        let document = Document::load_mem(bytes).map_err(|_| damaged("it is not a PDF or"))?;
        if document.is_encrypted() {
            return Err("it is protected by a password; save a copy without one".to_owned());
        }
        let mut text = String::new();
        for number in document.get_pages().into_keys() {
            let mut page = String::new();
            pdf_extract::output_doc_page(&document, &mut PlainTextOutput::new(&mut page), number)
                .map_err(|_| damaged(&format!("page {number}")))?;
            text.extend(page.chars().filter(|c| *c != PAGE_BREAK && *c != '\0'));
            text.push(PAGE_BREAK);
        }
        Ok(text)
    };
    let text = std::panic::catch_unwind(extract).unwrap_or_else(|_| Err(damaged("its text")))?;
    match text.trim().is_empty() {
        true => Err("it holds no text, as in a scan; run it through text recognition first".into()),
        false => Ok(text),
    }
}

/// The passages of the note called `name`, each under its headings and cited by line or page.
pub(super) fn passages(name: &str, text: &str) -> Vec<Passage> {
    let paged = name.to_lowercase().ends_with(".pdf");
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let pages: Vec<_> = if paged { text.split(PAGE_BREAK).collect() } else { vec![&text] };
    let mut passages = Vec::new();
    for (page, text) in pages.into_iter().enumerate() {
        for (line, title, text) in paragraphs(text) {
            let place = if paged { format!("page {}", page + 1) } else { format!("line {line}") };
            let source = format!("{name}, {place}");
            passages.push(Passage { id: name.into(), topic: Topic::Note, title, text, source, firm: true });
        }
    }
    passages
}

/// Each paragraph's first line number, headings and text.
fn paragraphs(text: &str) -> Vec<(usize, String, String)> {
    let mut found = Vec::new();
    let mut headings: Vec<(usize, &str)> = Vec::new();
    let (mut start, mut paragraph) = (0, String::new());
    // The heading added at the end closes the last paragraph.
    for (at, line) in text.lines().chain(["# end"]).enumerate() {
        let line = line.trim();
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        // `#4 bars` is not a heading.
        let heading = line[level..].strip_prefix(' ').filter(|_| (1..=6).contains(&level));
        let whole = paragraph.trim_end().ends_with('.')
            || paragraph.len() >= LEAST_CHARS && !paragraph.trim_end().ends_with(':');
        if !paragraph.is_empty() && (heading.is_some() || line.is_empty() && whole || paragraph.len() > MOST_CHARS) {
            let title = headings.iter().map(|(_, heading)| *heading).collect::<Vec<_>>().join(" > ");
            found.push((start + 1, title, std::mem::take(&mut paragraph).trim_end().to_owned()));
        }
        if let Some(heading) = heading {
            headings.retain(|(above, _)| *above < level);
            headings.push((level, &heading[..heading.floor_char_boundary(200)]));
        } else if !line.is_empty() {
            start = if paragraph.is_empty() { at } else { start };
            paragraph.push_str(line);
            paragraph.push('\n');
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_keeps_its_headings_its_lead_in_and_its_line() {
        let note = "# Manual\r\n## Cover\r\n\r\nUse:\r\n\r\n#4 bars at 2 in.\r\n\r\n## Laps\r\nLap 50 diameters.";
        let found: Vec<_> = passages("m.md", note).into_iter().map(|one| [one.title, one.text, one.source]).collect();
        let cover = ["Manual > Cover", "Use:\n#4 bars at 2 in.", "m.md, line 4"];
        assert_eq!(found, [cover, ["Manual > Laps", "Lap 50 diameters.", "m.md, line 9"]]);
    }
}
