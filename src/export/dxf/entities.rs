//! A drawing's items as DXF entities.

use super::super::cad::{Real, dimension_style, dimension_text, literal, text_style};
use super::skeleton::{CHAIN, MODEL_SPACE};
use super::{Handle, Handles, Tags};
use crate::drawing::{Dimension, Drawing, Hatch, Item, Layer, Pattern, Text};
use crate::shape::{Path, Point};

/// Model space, and the blocks that hold its dimensions' pictures.
#[derive(Default)]
pub(super) struct Content {
    pub entities: Tags,
    pub blocks: Tags,
    pub block_records: Vec<(String, Handle)>,
}

impl Content {
    pub fn of(drawings: &[Drawing], handles: &mut Handles) -> Self {
        let mut content = Self::default();
        for (drawing, item) in drawings.iter().flat_map(|drawing| drawing.items.iter().map(move |item| (drawing, item)))
        {
            if let Item::Dimension(dimension) = item {
                content.add_picture(drawing, dimension, handles);
            }
            let mut model = Space { tags: &mut content.entities, owner: MODEL_SPACE, drawing, handles };
            match item {
                Item::Stroke(layer, path) => model.stroke(*layer, path),
                Item::Hatch(layer, hatch) => model.hatch(*layer, hatch),
                Item::Text(layer, text) => model.text(*layer, text),
                Item::Dimension(dimension) => model.dimension(dimension, content.block_records.len()),
                Item::Leader(leader) => {
                    let tags =
                        model.entity("LEADER", Layer::Text).tag(100, "AcDbLeader").tag(3, dimension_style(drawing));
                    leader.0.iter().fold(tags.fixed("71=1 72=0 73=3 74=0 75=0").tag(76, leader.0.len()), |tags, p| {
                        tags.xyz(10, *p)
                    });
                }
            }
        }
        content
    }

    /// Adds the block that CAD shows for `dimension` until it is edited.
    fn add_picture(&mut self, drawing: &Drawing, dimension: &Dimension, handles: &mut Handles) {
        let (name, owner) = (format!("*D{}", self.block_records.len() + 1), handles.next());
        self.blocks.begin_block(&name, owner, true, handles);
        let mut block = Space { tags: &mut self.blocks, owner, drawing, handles };
        dimension.strokes(drawing.pen()).iter().for_each(|path| block.stroke(Layer::Dimensions, path));
        block.text(Layer::Dimensions, &dimension.text);
        self.blocks.end_block(owner, handles);
        self.block_records.push((name, owner));
    }
}

/// Model space or a block, being written.
struct Space<'a> {
    tags: &'a mut Tags,
    owner: Handle,
    drawing: &'a Drawing,
    handles: &'a mut Handles,
}

impl Space<'_> {
    fn entity(&mut self, kind: &str, layer: Layer) -> &mut Tags {
        let tags = self
            .tags
            .object(kind, self.handles.next(), self.owner)
            .tag(100, "AcDbEntity")
            .tag(8, self.drawing.layer(layer));
        if layer == Layer::Centre { tags.tag(6, CHAIN).tag(48, Real(self.drawing.pen())) } else { tags }
    }

    fn stroke(&mut self, layer: Layer, path: &Path) {
        match (path.as_circle(), &path.vertices[..]) {
            (Some((centre, radius)), _) => {
                _ = self.entity("CIRCLE", layer).tag(100, "AcDbCircle").xyz(10, centre).tag(40, Real(radius))
            }
            (_, [from, to]) if from.bulge == 0.0 && !path.closed => {
                self.entity("LINE", layer).tag(100, "AcDbLine").xyz(10, from.at).xyz(11, to.at);
            }
            (_, vertices) => {
                let tags = self.entity("LWPOLYLINE", layer).tag(100, "AcDbPolyline").tag(90, vertices.len());
                add_vertices(tags.tag(70, u8::from(path.closed)), path);
            }
        }
    }

    fn hatch(&mut self, layer: Layer, hatch: &Hatch) {
        let (pen, lines, solid) = (self.drawing.pen(), hatch.pattern.lines(), hatch.pattern == Pattern::Solid);
        let name = match hatch.pattern {
            Pattern::Solid => "SOLID",
            Pattern::Steel => "CORBEL-STEEL",
            Pattern::Concrete => "CORBEL-CONCRETE",
        };
        let tags = self.entity("HATCH", layer).fixed("100=AcDbHatch 10=0 20=0 30=0 210=0 220=0 230=1").tag(2, name);
        tags.tag(70, u8::from(solid)).tag(71, 0).tag(91, hatch.loops.len());
        for (i, path) in hatch.loops.iter().enumerate() {
            // The flag 2 is a polyline, and 1 an outside boundary.
            tags.tag(92, if i == 0 || solid { 3 } else { 2 }).fixed("72=1 73=1").tag(93, path.vertices.len());
            add_vertices(tags, path).tag(97, 0);
        }
        tags.tag(75, 0).tag(76, if solid { 1 } else { 2 });
        if !solid {
            // The lines are written already scaled and turned, so no pattern file is needed.
            tags.tag(52, 0).tag(41, Real(pen)).tag(77, 0).tag(78, lines.len());
        }
        for line in lines {
            let along = Point::towards(line.angle.to_radians()) * pen;
            let step = along * line.step.x + along.left() * line.step.y;
            tags.tag(53, line.angle)
                .fixed("43=0 44=0")
                .tag(45, Real(step.x))
                .tag(46, Real(step.y))
                .tag(79, line.dashes.len());
            for (dash, sign) in line.dashes.iter().zip([1.0, -1.0].into_iter().cycle()) {
                tags.tag(49, Real(dash * sign * pen));
            }
        }
        tags.tag(98, 0);
    }

    fn text(&mut self, layer: Layer, text: &Text) {
        // In a DXF file a caret starts a control character, unless a space follows it.
        let content = literal(text.content()).replace('^', "^ ");
        let tags =
            self.entity("TEXT", layer).tag(100, "AcDbText").xyz(10, text.at).tag(40, Real(text.height)).tag(1, content);
        tags.tag(50, angle(text)).tag(7, text_style(text.font).0).tag(100, "AcDbText");
    }

    fn dimension(&mut self, dimension: &Dimension, block: usize) {
        let style = dimension_style(self.drawing);
        let tags =
            self.entity("DIMENSION", Layer::Dimensions).tag(100, "AcDbDimension").tag(2, format_args!("*D{block}"));
        // The flag 32 says that the block is this dimension's own, and 128 that its text was placed by hand.
        tags.tag(3, style)
            .xyz(10, dimension.line)
            .xyz(11, dimension.text.middle())
            .tag(70, if dimension.moved { 160 } else { 32 });
        tags.tag(71, 5).tag(1, dimension_text(dimension)).tag(100, "AcDbAlignedDimension");
        tags.xyz(13, dimension.from)
            .xyz(14, dimension.to)
            .tag(50, angle(&dimension.text))
            .tag(100, "AcDbRotatedDimension");
    }
}

fn angle(text: &Text) -> u8 {
    if text.upright { 90 } else { 0 }
}

fn add_vertices<'a>(tags: &'a mut Tags, path: &Path) -> &'a mut Tags {
    path.vertices.iter().fold(tags, |tags, vertex| tags.xy(10, vertex.at).tag(42, Real(vertex.bulge)))
}
