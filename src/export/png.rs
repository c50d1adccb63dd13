//! PNG, rendered from the SVG with the embedded font, so that it is the same on every machine.

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, FontData, FontKey, FontResolver};

use crate::drawing::{Drawing, Font};
use crate::finding::Stop;

/// From SVG's 96 pixels an inch to 192.
const ZOOM: f32 = 2.0;

/// The drawing as a PNG file.
pub fn png(drawing: &Drawing) -> Result<Vec<u8>, Stop> {
    let failed = |why: &dyn std::fmt::Display| Stop::Failed(format!("The PNG could not be made: {why}."));
    let fonts = usvg::Resolvers { font: &Embedded, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_data(&super::svg(drawing), &usvg::Options::default(), &fonts)
        .map_err(|error| failed(&error))?;
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * ZOOM).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| failed(&"it has no size"))?;
    pixmap.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(ZOOM, ZOOM), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| failed(&error))
}

struct Embedded;

impl FontResolver for Embedded {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(font.weight().into()))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, FontKey(weight): FontKey) -> Option<FontData> {
        Some(FontData::new(if weight > 500 { Font::Bold } else { Font::Regular }.file(), 0))
    }
}
