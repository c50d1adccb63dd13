//! DXF, release 2007. AutoCAD is strict about the skeleton and the order of tags, which here follow ezdxf's.

mod entities;
mod skeleton;

use std::fmt::{Display, Write};

use super::cad::Real;
use crate::drawing::Drawing;
use crate::shape::{Bounds, Point};

/// One DXF file holding `drawings`, which share the first one's units and layer names.
///
/// # Panics
///
/// If there are no drawings.
pub fn dxf(drawings: &[Drawing]) -> Vec<u8> {
    let mut handles = Handles(Handles::FIRST_FREE);
    let content = entities::Content::of(drawings, &mut handles);
    let extents = Bounds::around(drawings.iter().flat_map(|drawing| drawing.bounds().corners()));
    let tables = skeleton::tables(drawings, extents, &content.block_records, &mut handles);
    let blocks = skeleton::space_blocks(&mut handles).0 + &content.blocks.0;
    let sections = [
        ("HEADER", skeleton::header(&drawings[0], extents, handles.next()).0),
        ("CLASSES", skeleton::classes().0),
        ("TABLES", tables.0),
        ("BLOCKS", blocks),
        ("ENTITIES", content.entities.0),
        ("OBJECTS", skeleton::objects().0),
    ];
    let mut file = Tags::default();
    for (name, body) in sections {
        file.tag(0, "SECTION").tag(2, name).0.push_str(&body);
        file.tag(0, "ENDSEC");
    }
    file.tag(0, "EOF");
    file.0.into_bytes()
}

/// An object's identity, written in hexadecimal.
#[derive(Clone, Copy)]
struct Handle(u32);

impl Display for Handle {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:X}", self.0)
    }
}

/// Gives out handles above those that the skeleton fixes.
struct Handles(u32);

impl Handles {
    const FIRST_FREE: u32 = 0x30;

    fn next(&mut self) -> Handle {
        self.0 += 1;
        Handle(self.0)
    }
}

/// Group codes and their values.
#[derive(Default)]
struct Tags(String);

impl Tags {
    fn tag(&mut self, code: u16, value: impl Display) -> &mut Self {
        write!(self.0, "{code:>3}\r\n{value}\r\n").expect("a string takes any text");
        self
    }

    /// Tags that never vary, written as `code=value` and separated by spaces.
    fn fixed(&mut self, tags: &str) -> &mut Self {
        for (code, value) in tags.split_whitespace().filter_map(|tag| tag.split_once('=')) {
            self.tag(code.parse().expect("fixed group codes are numbers"), value);
        }
        self
    }

    fn xy(&mut self, code: u16, p: Point) -> &mut Self {
        self.tag(code, Real(p.x)).tag(code + 10, Real(p.y))
    }

    fn xyz(&mut self, code: u16, p: Point) -> &mut Self {
        self.xy(code, p).tag(code + 20, 0)
    }

    /// Starts an object of `kind`.
    fn object(&mut self, kind: &str, handle: Handle, owner: Handle) -> &mut Self {
        self.tag(0, kind).tag(if kind == "DIMSTYLE" { 105 } else { 5 }, handle).tag(330, owner)
    }

    /// Starts the definition of the block `name`, whose record is `owner`.
    fn begin_block(&mut self, name: &str, owner: Handle, anonymous: bool, handles: &mut Handles) {
        self.object("BLOCK", handles.next(), owner).fixed("100=AcDbEntity 8=0 100=AcDbBlockBegin");
        self.tag(2, name).tag(70, u8::from(anonymous)).xyz(10, Point::default()).tag(3, name).tag(1, "");
    }

    fn end_block(&mut self, owner: Handle, handles: &mut Handles) {
        self.object("ENDBLK", handles.next(), owner).fixed("100=AcDbEntity 8=0 100=AcDbBlockEnd");
    }
}
