//! A section's sheet: its drawing to a standard scale, with its tables, checks, working and title block.

mod blocks;
mod plot;
mod title_block;

use crate::drawing::{Font, Ink, Mark, Picture, Scale};
use crate::export;
use crate::finding::{Stop, Verdict};
use crate::section::Section;
use crate::shape::{Bounds, Path, Point, point};
use crate::spec::Paper;
use blocks::{Block, Cell};

/// From the paper's edge to the border, and from the border to what it holds, in mm.
const MARGIN: f64 = 8.0;
const PADDING: f64 = 3.0;
/// The width of a column of text and of the title block, in mm.
const COLUMN: f64 = 104.0;

/// One PDF file with the sheets of `sections`, in order.
pub fn sheets(sections: &[&Section]) -> Result<Vec<u8>, Stop> {
    let title = if let [only] = sections { only.title() } else { "Sections".into() };
    let sets: Vec<Vec<Picture>> = sections.iter().map(|section| pages(section)).collect::<Result<_, _>>()?;
    export::pdf(&title, sets.into_iter().flatten())
}

fn pages(section: &Section) -> Result<Vec<Picture>, Stop> {
    let size = match section.paper {
        Paper::A4 => point(297.0, 210.0),
        Paper::A3 => point(420.0, 297.0),
        Paper::Letter => point(279.4, 215.9),
        Paper::Tabloid => point(431.8, 279.4),
    };
    let border = Bounds { min: Point::default(), max: size }.grown(-MARGIN);
    let (pitch, blocks) = (COLUMN + 2.0 * PADDING, tables(section));
    // Columns count from the right, where the title block is. The drawing takes the place of the first page's others.
    let columns = (border.width() / pitch) as usize;
    let overflows =
        blocks.iter().map(|block| block.size.y).sum::<f64>() > border.height() - title_block::HEIGHT - 2.0 * PADDING;
    let beside = if overflows { columns - 1 } else { 1 };
    let left_of = |column: usize| border.max.x - pitch * (column + 1) as f64;
    let panel = Bounds { max: point(left_of(beside - 1), border.max.y), ..border };
    let (scale, view) = view(section, panel.grown(-PADDING))?;
    let mut first = Picture { size, marks: vec![Mark::lines(vec![Path::polygon(panel.corners())], 0.25, Ink::BLACK)] };
    first.paste(view, panel.grown(-PADDING).min);

    let (mut pages, mut column, mut top) = (vec![first], beside - 1, border.max.y - PADDING);
    for block in blocks {
        let floor = border.min.y + PADDING + if column == 0 || pages.len() == 1 { title_block::HEIGHT } else { 0.0 };
        if top - block.size.y < floor {
            pages.extend((column == 0).then(|| Picture { size, marks: Vec::new() }));
            (column, top) = ((column + columns - 1) % columns, border.max.y - PADDING);
        }
        top -= block.size.y;
        // A page without the drawing starts at its left border.
        let slack = if pages.len() > 1 && column > 0 { left_of(columns - 1) - border.min.x } else { 0.0 };
        pages.last_mut().expect("there is a first page").paste(block, point(left_of(column) + PADDING - slack, top));
    }
    let count = pages.len();
    for (i, page) in pages.iter_mut().enumerate() {
        let block = title_block::title_block(section, (i == 0).then_some(scale), [i + 1, count], pitch);
        page.paste(block, point(left_of(0), border.min.y));
        page.marks.push(Mark::lines(vec![Path::polygon(border.corners())], 0.6, Ink::BLACK));
    }
    Ok(pages)
}

/// The drawing over its notes, at the largest standard scale at which they fit `panel`.
fn view(section: &Section, panel: Bounds) -> Result<(Scale, Picture), Stop> {
    let notes = Block::new(panel.width()).paragraphs("Notes", &notes(section)).whole();
    let room = point(panel.width(), panel.height() - notes.size.y);
    let drawings = section.scales_within(room).into_iter().map(|scale| section.view(scale));
    let fits = |drawing: &crate::drawing::Drawing| {
        let bounds = drawing.bounds();
        bounds.width() <= room.x * drawing.pen() && bounds.height() <= room.y * drawing.pen()
    };
    let Some(drawing) = drawings.into_iter().find(fits) else {
        let title = section.title();
        return Err(Stop::Invalid(format!(
            "The labels of {title} do not fit on {:?} paper. Set `paper` to A3 or Tabloid.",
            section.paper
        )));
    };
    let (view, mut picture) = (drawing.picture(0.0), Picture::default());
    let corner = point(0.0, notes.size.y) + (room - view.size) * 0.5;
    picture.paste(view, corner);
    picture.paste(notes, Point::default());
    Ok((drawing.scale, picture))
}

/// The drawing's notes, then what else was assumed.
fn notes(section: &Section) -> Vec<String> {
    let mut notes = section.member.notes.clone();
    // Where the section lies in CAD means nothing on paper.
    let assumed = section.assumptions.iter().filter(|it| it.source.as_deref() != Some("default-drawing"));
    let assumed: Vec<&str> = assumed.filter(|it| !notes.contains(&it.text)).map(|it| it.text.as_str()).collect();
    notes.extend((!assumed.is_empty()).then(|| format!("Assumed: {}", assumed.join(" "))));
    notes
}

/// Everything beside the drawing, in pieces that are not split between columns. Failed checks come first.
fn tables(section: &Section) -> Vec<Picture> {
    let member = &section.member;
    let mut block = Block::new(COLUMN);
    let check_rows = |block: &mut Block, heading, failed: bool| {
        for (i, check) in section.checks.iter().filter(|check| (check.status == Verdict::Fail) == failed).enumerate() {
            let (word, ink) = match check.status {
                Verdict::Pass => ("Pass", Ink::BLACK),
                Verdict::Fail => ("FAIL", Ink::RED),
                Verdict::Conditional => ("Conditional", Ink::BLACK),
                Verdict::NotChecked => ("Not checked", Ink::GREY),
            };
            block.heading_if(i == 0, heading);
            let verdict = Cell { share: 0.17, lines: vec![(Font::Bold, word)], ink };
            block.row(&[
                verdict,
                Cell { share: 0.83, lines: vec![(Font::Bold, &check.rule), (Font::Regular, &check.message)], ink },
            ]);
        }
    };
    check_rows(&mut block, "Failed checks", true);
    for (i, row) in member.schedule.iter().enumerate().filter(|_| member.schedule.len() > 1) {
        block.heading_if(
            i == 0,
            if member.links.is_empty() && member.bars.is_empty() { "Schedule" } else { "Reinforcement" },
        );
        let font = if i == 0 { Font::Bold } else { Font::Regular };
        block.row(&[0, 1, 2, 3].map(|i| Cell::plain([0.23, 0.3, 0.16, 0.31][i], font, &row[i])));
    }
    let (left, right) = member.properties.split_at(member.properties.len().div_ceil(2));
    for (i, figure) in left.iter().enumerate() {
        block.heading_if(i == 0, "Properties");
        let pairs = [figure].into_iter().chain(right.get(i)).zip([[0.29, 0.17], [0.34, 0.2]]);
        let cells = pairs.flat_map(|(it, [name, value])| {
            [Cell::plain(name, Font::Regular, it.name), Cell::plain(value, Font::Regular, &it.text)]
        });
        block.row(&cells.collect::<Vec<_>>());
    }
    check_rows(&mut block, "Checks", false);
    for (i, working) in member.capacities.iter().enumerate() {
        block.heading_if(i == 0, "Capacities");
        let lines = [(Font::Bold, &*working.result)]
            .into_iter()
            .chain(working.steps.iter().map(|step| (Font::Regular, &**step)));
        block.row(&[Cell { share: 1.0, lines: lines.collect(), ink: Ink::BLACK }]);
    }
    for interaction in &member.interactions {
        block.heading_if(true, &format!("Interaction diagram about {}", interaction.axis));
        block.add(plot::interaction(interaction, member.show, point(COLUMN, 72.0)));
    }
    block.pieces
}
