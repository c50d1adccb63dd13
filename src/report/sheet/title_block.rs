//! The title block.

use crate::drawing::{Font, Ink, Mark, Picture, Scale, Text};
use crate::section::Section;
use crate::shape::{Bounds, Path, point};

const ROW: f64 = 7.5;
/// Its height, in mm.
pub(super) const HEIGHT: f64 = 4.0 * ROW;

/// The title block of one of a section's pages. A field that the office has not set is left to fill by hand.
pub(super) fn title_block(section: &Section, scale: Option<Scale>, [page, pages]: [usize; 2], width: f64) -> Picture {
    let field = |key| section.office.title_field(key).unwrap_or_default().to_owned();
    let scale = scale.map(|scale| format!("{} on {:?}", scale.label(section.units.unit().system()), section.paper));
    let (status, ink) = match section.failures().count() {
        0 => ("For an engineer's review".into(), Ink::BLACK),
        1 => ("1 CHECK FAILS".into(), Ink::RED),
        count => (format!("{count} CHECKS FAIL"), Ink::RED),
    };
    let rows = [
        vec![("Firm", field("firm"), 0.38), ("Project", field("project"), 0.44), ("Job", field("job"), 0.18)],
        vec![("Title", section.title(), 1.0)],
        vec![
            ("Drawn", field("drawn_by"), 0.19),
            ("Checked", field("checked_by"), 0.19),
            ("Date", field("date"), 0.22),
            ("Status", status, 0.4),
        ],
        vec![
            ("Scale", scale.unwrap_or_default(), 0.6),
            ("Revision", field("revision"), 0.22),
            ("Sheet", format!("{page} of {pages}"), 0.18),
        ],
    ];
    let mut marks = Vec::new();
    for (row, level) in rows.into_iter().zip([3.0, 2.0, 1.0, 0.0]) {
        let mut corner = point(0.0, level * ROW);
        for (label, value, share) in row {
            let cell = Bounds { min: corner, max: corner + point(share * width, ROW) };
            let (font, height) = if label == "Title" { (Font::Bold, 2.8) } else { (Font::Regular, 2.2) };
            // A long value shrinks to its cell.
            let height = height * ((cell.width() - 2.4) / font.width(&value, height)).min(1.0);
            marks.push(Mark::lines(vec![Path::polygon(cell.corners())], 0.25, Ink::BLACK));
            marks.push(Mark::Text(
                Text::new(corner + point(1.2, ROW - 2.1), 1.3, Font::Regular, &label.to_uppercase()),
                Ink::GREY,
            ));
            marks.push(Mark::Text(
                Text::new(corner + point(1.2, 1.5), height, font, &value),
                if label == "Status" { ink } else { Ink::BLACK },
            ));
            corner.x = cell.max.x;
        }
    }
    Picture { size: point(width, HEIGHT), marks }
}
