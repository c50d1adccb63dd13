//! Headings, paragraphs and table rows, set to a width.

use crate::drawing::{Font, Ink, Mark, Picture, Text};
use crate::shape::{Path, Point, point};

/// The height of capitals, and the distance between lines, in mm.
pub(super) const SMALL: f64 = 1.7;
const LEADING: f64 = 2.8;

/// One cell of a row.
pub(super) struct Cell<'a> {
    /// Its share of the row's width.
    pub share: f64,
    /// Its paragraphs.
    pub lines: Vec<(Font, &'a str)>,
    pub ink: Ink,
}

impl<'a> Cell<'a> {
    pub fn plain(share: f64, font: Font, text: &'a str) -> Self {
        Self { share, lines: vec![(font, text)], ink: Ink::BLACK }
    }
}

/// A column of pieces, from the top down.
pub(super) struct Block {
    width: f64,
    pub pieces: Vec<Picture>,
    /// A heading that waits to be joined to the next piece.
    heading: Option<Picture>,
}

impl Block {
    pub fn new(width: f64) -> Self {
        Self { width, pieces: Vec::new(), heading: None }
    }

    pub fn heading_if(&mut self, wanted: bool, heading: &str) {
        if wanted {
            let text = Text::new(point(0.0, 1.3), 2.1, Font::Bold, &heading.to_uppercase());
            self.heading = Some(Picture {
                size: point(self.width, 5.8),
                marks: vec![Mark::Text(text, Ink::BLACK), self.rule(0.25, Ink::BLACK)],
            });
        }
    }

    pub fn add(&mut self, piece: Picture) {
        self.pieces.push(stacked(self.heading.take().into_iter().chain([piece]).collect()));
    }

    /// Adds a row with a rule under it.
    pub fn row(&mut self, cells: &[Cell]) {
        let mut piece = self.set(cells, 0.7);
        piece.marks.push(self.rule(0.1, Ink::PALE));
        self.add(piece);
    }

    /// The block with these numbered paragraphs added under `heading`.
    pub fn paragraphs(mut self, heading: &str, paragraphs: &[String]) -> Self {
        for (i, paragraph) in paragraphs.iter().enumerate() {
            self.heading_if(i == 0, heading);
            let (number, indent) = (format!("{}.", i + 1), 5.5 / self.width);
            self.add(self.set(
                &[Cell::plain(indent, Font::Regular, &number), Cell::plain(1.0 - indent, Font::Regular, paragraph)],
                0.0,
            ));
        }
        self
    }

    /// All of the pieces as one.
    pub fn whole(self) -> Picture {
        stacked(self.pieces)
    }

    fn rule(&self, weight: f64, ink: Ink) -> Mark {
        Mark::lines(vec![Path::through([Point::default(), point(self.width, 0.0)])], weight, ink)
    }

    fn set(&self, cells: &[Cell], padding: f64) -> Picture {
        let (mut marks, mut left, mut most) = (Vec::new(), 0.0, 1.0_f64);
        for cell in cells {
            let width = cell.share * self.width;
            let wrapped = cell.lines.iter().flat_map(|&(font, text)| {
                font.wrap(text, SMALL, width - 1.0).into_iter().map(move |line| (font, line))
            });
            for ((font, line), count) in wrapped.zip((1..).map(f64::from)) {
                marks.push(Mark::Text(Text::new(point(left, 0.25 - count * LEADING), SMALL, font, &line), cell.ink));
                most = most.max(count);
            }
            left += width;
        }
        let height = most * LEADING + padding;
        Picture {
            size: point(self.width, height),
            marks: marks.into_iter().map(|mark| mark.placed(point(0.0, height), 1.0)).collect(),
        }
    }
}

fn stacked(pieces: Vec<Picture>) -> Picture {
    pieces.into_iter().rev().fold(Picture::default(), |mut all, piece| {
        let (corner, size) = (point(0.0, all.size.y), piece.size);
        all.paste(piece, corner);
        Picture { size: corner + size, ..all }
    })
}
