//! A checked section to its annotated drawing.

use super::{Material, Measure, Rod, Section, show};
use crate::drawing::{self, Drawing, Edge, Font, Hatch, Item, Layer, Pattern, Scale, Span};
use crate::finding::{Check, Verdict};
use crate::shape::{Path, Point, point};

/// The largest print of an outline, in mm, that leaves room for its annotation on A4 or Letter.
const LARGEST_PRINT: Point = point(126.0, 126.0);
/// The height of notes, and the least width to which they wrap, in mm of paper.
const NOTE: (f64, f64) = (2.0, 115.0);

/// The drawings of `sections` side by side, at one scale and in the units of the first.
pub fn drawn_together(sections: &[&Section]) -> Vec<Drawing> {
    let redrawn =
        |section: &&Section| Section { units: sections[0].units, origin: Point::default(), ..(*section).clone() };
    let sections: Vec<Section> = sections.iter().map(redrawn).collect();
    // They are plotted together, so all take the scale that the middle one in size would have alone.
    let mut scales: Vec<Scale> = sections.iter().map(Section::own_scale).collect();
    scales.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut drawings: Vec<Drawing> =
        sections.iter().map(|section| section.drawing_at(scales[scales.len() / 2])).collect();
    drawing::arrange(&mut drawings);
    drawings
}

impl Section {
    /// Its mark and what it is.
    pub fn title(&self) -> String {
        self.mark.iter().map(|mark| format!("{mark}: ")).collect::<String>() + &self.member.title
    }

    /// The checks that failed.
    pub fn failures(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.status == Verdict::Fail)
    }

    /// The standard scales at which the outline prints no larger than `room` millimetres, from the largest print.
    pub fn scales_within(&self, room: Point) -> Vec<Scale> {
        let size = self.member.outline.bounds().max * 1e3;
        let fits = |scale: &Scale| size.x <= room.x * scale.0 && size.y <= room.y * scale.0;
        Scale::standard(self.units.unit().system()).into_iter().filter(fits).collect()
    }

    /// The annotated drawing, with its notes and any failed check.
    pub fn drawing(&self) -> Drawing {
        self.drawing_at(self.own_scale())
    }

    fn own_scale(&self) -> Scale {
        let beyond_standard = Scale((self.member.outline.bounds().max.length() * 10.0).ceil());
        self.scales_within(LARGEST_PRINT).first().copied().unwrap_or(beyond_standard)
    }

    fn drawing_at(&self, scale: Scale) -> Drawing {
        let mut drawing = self.view(scale);
        let bounds = drawing.bounds();
        let (height, width) = (NOTE.0, NOTE.1.max(bounds.width() / drawing.pen()));
        let paragraph = |layer, font: Font, text: &str| {
            font.wrap(text, height, width).into_iter().map(move |line| (layer, font, height, line))
        };
        drawing.add_below(
            bounds.min.x,
            self.member.notes.iter().flat_map(|note| paragraph(Layer::Text, Font::Regular, note)),
        );
        for check in self.failures() {
            let heading = paragraph(Layer::Warnings, Font::Bold, &format!("FAILS: {}", check.rule));
            drawing.add_below(bounds.min.x, heading.chain(paragraph(Layer::Warnings, Font::Regular, &check.message)));
        }
        drawing
    }

    /// The section with its dimensions, call-outs and title, annotated for `scale`.
    pub fn view(&self, scale: Scale) -> Drawing {
        let (member, unit) = (&self.member, self.units.unit());
        let mut drawing =
            Drawing { title: self.title(), unit, scale, layers: self.office.layers(), items: self.geometry() };
        let outline = member.outline.mapped(&|p| self.placed(p)).bounds();
        if let Some(x) = member.centreline.map(|x| self.placed(point(x, 0.0)).x) {
            let ends = outline.grown(2.5 * drawing.pen());
            drawing
                .items
                .push(Item::Stroke(Layer::Centre, Path::through([point(x, ends.min.y), point(x, ends.max.y)])));
        }
        let span = |measure: &Measure| {
            let (edge, from, to) = match *measure {
                Measure::Below(from, to) | Measure::Diameter(from, to) => (Edge::Bottom, from, to),
                Measure::Above(from, to) => (Edge::Top, from, to),
                Measure::Left(from, to) => (Edge::Left, from, to),
            };
            Span { edge, ends: [from, to].map(|p| self.placed(p)), diameter: matches!(measure, Measure::Diameter(..)) }
        };
        drawing.add_dimensions(outline, &member.measures.iter().map(span).collect::<Vec<_>>());

        // A bare number beside a bar size would be read as millimetres.
        let named_unit =
            if matches!(unit.symbol(), "cm" | "m") { format!(" {}", unit.symbol()) } else { String::new() };
        let ending = |length: f64| drawing.written(length / unit.factor()) + &named_unit;
        let callouts = member
            .callouts
            .iter()
            .map(|it| (self.placed(it.at), it.text.clone() + &it.length.map(ending).unwrap_or_default()));
        drawing.add_callouts(callouts.collect());

        let title =
            Font::Bold.wrap(&drawing.title, 3.0, NOTE.1).into_iter().map(|line| (Layer::Text, Font::Bold, 3.0, line));
        let scale = format!("Scale {}. Dimensions in {}.", scale.label(unit.system()), show::unit_name(self.units));
        drawing.add_below(drawing.bounds().min.x, title.chain([(Layer::Text, Font::Regular, NOTE.0 * 1.1, scale)]));
        drawing
    }

    fn geometry(&self) -> Vec<Item> {
        let member = &self.member;
        let placed = |path: &Path| path.mapped(&|p| self.placed(p));
        let (layer, pattern) = match member.material {
            Material::Concrete => (Layer::Concrete, Pattern::Concrete),
            Material::Steel => (Layer::Steel, Pattern::Steel),
        };
        let stirrup = member.links.first().and_then(|link| link.ring.as_ref());
        let loops = member.outline.paths().chain(stirrup.into_iter().flatten()).map(placed).collect();
        let mut items = vec![Item::Hatch(Layer::Hatch, Hatch { pattern, loops })];
        items.extend(member.outline.paths().map(|path| Item::Stroke(layer, placed(path))));
        items.extend(
            member.links.iter().flat_map(|link| &link.strokes).map(|path| Item::Stroke(Layer::Links, placed(path))),
        );
        for (layer, rods) in [(Layer::Bars, &member.bars), (Layer::Strands, &member.strands)] {
            let circles: Vec<Path> =
                rods.iter().map(|rod: &Rod| placed(&Path::circle(rod.centre, rod.diameter / 2.0))).collect();
            items.extend(
                (!rods.is_empty())
                    .then(|| Item::Hatch(layer, Hatch { pattern: Pattern::Solid, loops: circles.clone() })),
            );
            items.extend(circles.into_iter().map(|circle| Item::Stroke(layer, circle)));
        }
        items
    }
}
