//! Vector PDF, with its fonts embedded.

use krilla::color::rgb;
use krilla::geom::{PathBuilder, Transform};
use krilla::metadata::Metadata;
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineCap, LineJoin, Stroke, StrokeDash};
use krilla::surface::Surface;
use krilla::text::{GlyphId, KrillaGlyph};

use crate::drawing::{CHAIN_DASHES, Font, Ink, Mark, Picture, Text};
use crate::finding::Stop;
use crate::shape::{Edge, Path, Point};

const POINTS_PER_MM: f64 = 72.0 / 25.4;

/// One PDF file of `pages`.
pub fn pdf(title: &str, pages: impl Iterator<Item = Picture>) -> Result<Vec<u8>, Stop> {
    let failed = |what: &str| Stop::Failed(format!("The PDF could not be made: {what}."));
    let load = |font: Font| krilla::text::Font::new(font.file().into(), 0).ok_or_else(|| failed("its font is damaged"));
    let fonts = [load(Font::Regular)?, load(Font::Bold)?];
    let mut document = krilla::Document::new();
    document.set_metadata(Metadata::new().title(title.into()).creator("Corbel".into()));
    for picture in pages {
        let size = picture.size * POINTS_PER_MM;
        let mut page = document.start_page_with(
            PageSettings::from_wh(size.x as f32, size.y as f32).ok_or_else(|| failed("a page has no size"))?,
        );
        let mut sheet = Sheet { surface: page.surface(), height: picture.size.y, fonts: &fonts };
        picture.marks.iter().for_each(|mark| sheet.draw(mark));
    }
    document.finish().map_err(|error| failed(&error.to_string()))
}

struct Sheet<'a> {
    surface: Surface<'a>,
    height: f64,
    fonts: &'a [krilla::text::Font; 2],
}

impl Sheet<'_> {
    fn draw(&mut self, mark: &Mark) {
        let colour = |Ink([red, green, blue]): Ink| rgb::Color::new(red, green, blue).into();
        let (fill, stroke) = match *mark {
            Mark::Fill(_, ink) | Mark::Text(_, ink) => {
                (Some(Fill { paint: colour(ink), rule: FillRule::EvenOdd, ..Fill::default() }), None)
            }
            Mark::Stroke { weight, ink, chain, .. } => {
                let dash = chain.then(|| StrokeDash { array: CHAIN_DASHES.map(points).into(), offset: 0.0 });
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                (
                    None,
                    Some(Stroke {
                        paint: colour(ink),
                        width: points(weight),
                        line_cap,
                        line_join,
                        dash,
                        ..Stroke::default()
                    }),
                )
            }
        };
        self.surface.set_fill(fill);
        self.surface.set_stroke(stroke);
        match mark {
            Mark::Stroke { paths, .. } | Mark::Fill(paths, _) => self.draw_paths(paths),
            Mark::Text(text, _) => self.draw_text(text),
        }
    }

    fn at(&self, p: Point) -> (f32, f32) {
        (points(p.x), points(self.height - p.y))
    }

    fn draw_paths(&mut self, paths: &[Path]) {
        let mut builder = PathBuilder::new();
        for path in paths {
            let (x, y) = self.at(path.vertices[0].at);
            builder.move_to(x, y);
            for edge in path.edges() {
                match edge {
                    Edge::Line(_, to) => builder.line_to(self.at(to).0, self.at(to).1),
                    // A cubic for each half: no arc here passes a half turn.
                    Edge::Arc(arc) => [0.0, 0.5].into_iter().for_each(|share| {
                        let (from, to) = (arc.at(share), arc.at(share + 0.5));
                        let handle = |p: Point| (p - arc.centre).left() * (4.0 / 3.0 * (arc.sweep / 8.0).tan());
                        let [a, b, c] = [from + handle(from), to - handle(to), to].map(|p| self.at(p));
                        builder.cubic_to(a.0, a.1, b.0, b.1, c.0, c.1);
                    }),
                }
            }
        }
        if let Some(path) = builder.finish() {
            self.surface.draw_path(&path);
        }
    }

    /// Sets `text` glyph by glyph, at the widths that its layout was measured with.
    fn draw_text(&mut self, text: &Text) {
        let glyph = |(at, c): (usize, char)| {
            let (id, advance) = text.font.glyph(c);
            KrillaGlyph::new(GlyphId::new(id.into()), advance as f32, 0.0, 0.0, 0.0, at..at + c.len_utf8(), None)
        };
        let glyphs: Vec<KrillaGlyph> = text.content().char_indices().map(glyph).collect();
        let ((x, y), along) = (self.at(text.at), text.direction());
        let (cos, sin) = (along.x as f32, along.y as f32);
        self.surface.push_transform(&Transform::from_row(cos, -sin, sin, cos, x, y));
        let (font, size) = (self.fonts[text.font as usize].clone(), points(text.height / Font::CAP_HEIGHT));
        self.surface.draw_glyphs(krilla::geom::Point::from_xy(0.0, 0.0), &glyphs, font, text.content(), size, false);
        self.surface.pop();
    }
}

fn points(mm: f64) -> f32 {
    (mm * POINTS_PER_MM) as f32
}
