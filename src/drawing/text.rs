//! Text, and the embedded font that measures and prints it.

use std::sync::LazyLock;

use ttf_parser::Face;

use crate::shape::{Bounds, Point, point};

/// A weight of Liberation Sans, whose widths are Arial's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Font {
    /// For text.
    Regular,
    /// For titles and warnings.
    Bold,
}

static FILES: [&[u8]; 2] = [
    include_bytes!("../../assets/fonts/LiberationSans-Regular.ttf"),
    include_bytes!("../../assets/fonts/LiberationSans-Bold.ttf"),
];
static FACES: LazyLock<[Face; 2]> =
    LazyLock::new(|| FILES.map(|file| Face::parse(file, 0).expect("the fonts are embedded")));

impl Font {
    /// The height of capitals, as a share of the font size. CAD sizes text by the first, print by the second.
    pub const CAP_HEIGHT: f64 = 0.688;

    /// The TrueType file.
    pub fn file(self) -> &'static [u8] {
        FILES[self as usize]
    }

    /// The glyph for `c`, 0 if there is none, and its width as a share of the font size.
    pub fn glyph(self, c: char) -> (u16, f64) {
        let face = &FACES[self as usize];
        let glyph = face.glyph_index(c).unwrap_or_default();
        // Another program's font will supply a missing character, which may be a full square.
        let advance = face.glyph_hor_advance(glyph).filter(|_| glyph.0 != 0).unwrap_or(face.units_per_em());
        (glyph.0, f64::from(advance) / f64::from(face.units_per_em()))
    }

    /// The width of `text` with capitals `height` high.
    pub fn width(self, text: &str, height: f64) -> f64 {
        text.chars().map(|c| self.glyph(c).1).sum::<f64>() * height / Self::CAP_HEIGHT
    }

    /// `text` in lines no wider than `width`, broken between words, or within a word that is wider by itself.
    pub fn wrap(self, text: &str, height: f64, width: f64) -> Vec<String> {
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
        for c in text.chars() {
            line.push(c);
            used += self.glyph(c).1 * height / Self::CAP_HEIGHT;
            if used > width && line.len() > c.len_utf8() {
                let rest = line.split_off(line.rfind(' ').map_or(line.len() - c.len_utf8(), |space| space + 1));
                used = self.width(&rest, height);
                lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
            }
        }
        lines.extend((!line.is_empty()).then_some(line));
        lines
    }
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Where its baseline starts.
    pub at: Point,
    /// The height of its capitals.
    pub height: f64,
    /// Its weight.
    pub font: Font,
    /// Whether it reads upward.
    pub upright: bool,
    content: String,
}

impl Text {
    /// Level text. Whatever in `content` would break a line or a file becomes a space.
    pub fn new(at: Point, height: f64, font: Font, content: &str) -> Self {
        let unsafe_in_files =
            |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FFFE}' | '\u{FFFF}');
        Self { at, height, font, upright: false, content: content.replace(unsafe_in_files, " ") }
    }

    /// What it says.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The length of its baseline.
    pub fn width(&self) -> f64 {
        self.font.width(&self.content, self.height)
    }

    /// The direction in which it reads.
    pub fn direction(&self) -> Point {
        if self.upright { point(0.0, 1.0) } else { point(1.0, 0.0) }
    }

    /// The middle of its capitals.
    pub fn middle(&self) -> Point {
        self.at + self.direction() * (self.width() / 2.0) + self.direction().left() * (self.height / 2.0)
    }

    /// The rectangle around it, with room for descenders and accents.
    pub fn bounds(&self) -> Bounds {
        let up = self.direction().left() * self.height;
        Bounds::around([self.at - up * 0.3, self.at + self.direction() * self.width() + up * 1.1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_letter_within_the_width() {
        let text = "Clear cover 30 mm WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW to the link";
        let lines = Font::Regular.wrap(text, 2.0, 30.0);
        assert!(lines.iter().all(|line| Font::Regular.width(line, 2.0) <= 30.0), "{lines:?}");
        assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        assert_eq!(lines[0], "Clear cover 30 mm");
    }
}
