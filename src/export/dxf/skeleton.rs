//! The header, tables and objects that a DXF file needs around its entities.

use super::super::cad::{Real, dimension_settings, dimension_style, text_style};
use super::{Handle, Handles, Tags};
use crate::drawing::{CHAIN_DASHES, Drawing, Font, Layer};
use crate::shape::Bounds;
use crate::units::System;

pub(super) const MODEL_SPACE: Handle = Handle(0x17);
/// Each space's block name and record, and its layout's name and handle.
const SPACES: [(&str, Handle, &str, Handle); 2] =
    [("*Model_Space", MODEL_SPACE, "Model", Handle(0x1A)), ("*Paper_Space", Handle(0x1B), "Layout1", Handle(0x1E))];
const LAYOUTS: Handle = Handle(0xD);
const PLOT_STYLE: Handle = Handle(0x13);
/// The linetype of centrelines. Its lengths are in mm of paper, and each entity scales it.
pub(super) const CHAIN: &str = "CORBEL-CENTRE";

pub(super) fn header(drawing: &Drawing, extents: Bounds, seed: Handle) -> Tags {
    let units = match drawing.unit.symbol() {
        "in" => 1,
        "ft" => 2,
        "mm" => 4,
        "cm" => 5,
        _ => 6,
    };
    let mut tags = Tags::default();
    tags.fixed("9=$ACADVER 1=AC1021 9=$ACADMAINTVER 70=25 9=$DWGCODEPAGE 3=ANSI_1252 9=$INSBASE 10=0 20=0 30=0");
    tags.tag(9, "$EXTMIN").xyz(10, extents.min).tag(9, "$EXTMAX").xyz(10, extents.max);
    tags.tag(9, "$TEXTSTYLE").tag(7, text_style(Font::Regular).0).tag(9, "$DIMSTYLE").tag(2, dimension_style(drawing));
    for (name, code, value) in dimension_settings(drawing) {
        tags.tag(9, format_args!("${name}")).tag(if matches!(code, 40..50 | 140..150) { 40 } else { 70 }, Real(value));
    }
    tags.tag(9, "$DIMPOST")
        .tag(1, drawing.suffix())
        .fixed("9=$DIMDSEP 70=46 9=$DIMTXSTY")
        .tag(7, text_style(Font::Regular).0);
    tags.tag(9, "$HANDSEED")
        .tag(5, seed)
        .tag(9, "$MEASUREMENT")
        .tag(70, u8::from(drawing.unit.system() == System::Metric));
    tags.fixed("9=$LWDISPLAY 290=1 9=$INSUNITS").tag(70, units);
    tags
}

pub(super) fn classes() -> Tags {
    let mut tags = Tags::default();
    let classes = [
        ("ACDBDICTIONARYWDFLT", "AcDbDictionaryWithDefault"),
        ("ACDBPLACEHOLDER", "AcDbPlaceHolder"),
        ("LAYOUT", "AcDbLayout"),
    ];
    for (name, class) in classes {
        tags.tag(0, "CLASS").tag(1, name).tag(2, class).tag(3, "ObjectDBX Classes").fixed("90=0 91=0 280=0 281=0");
    }
    tags
}

/// A table being written: its name, its records' subclass, and its records.
struct Table<'a> {
    names: [&'static str; 2],
    handle: Handle,
    count: usize,
    records: Tags,
    handles: &'a mut Handles,
}

impl Table<'_> {
    /// Starts the record `name`, under its own `handle` if it must have one.
    fn record(&mut self, name: &str, handle: Option<Handle>) -> &mut Tags {
        self.count += 1;
        let tags = self.records.object(self.names[0], handle.unwrap_or_else(|| self.handles.next()), self.handle);
        tags.tag(100, "AcDbSymbolTableRecord").tag(100, format_args!("AcDb{}TableRecord", self.names[1])).tag(2, name)
    }
}

pub(super) fn tables(
    drawings: &[Drawing],
    extents: Bounds,
    blocks: &[(String, Handle)],
    handles: &mut Handles,
) -> Tags {
    let (mut tags, font) = (Tags::default(), handles.next());
    let mut table = |names: [&'static str; 2], fill: &dyn Fn(&mut Table)| {
        let mut table = Table { names, handle: handles.next(), count: 0, records: Tags::default(), handles };
        fill(&mut table);
        tags.tag(0, "TABLE")
            .tag(2, names[0])
            .tag(5, table.handle)
            .fixed("330=0 100=AcDbSymbolTable")
            .tag(70, table.count);
        if names[0] == "DIMSTYLE" {
            tags.fixed("100=AcDbDimStyleTable 71=0");
        }
        tags.0.push_str(&table.records.0);
        tags.tag(0, "ENDTAB");
    };
    table(["VPORT", "Viewport"], &|table| {
        let tags = table.record("*Active", None).fixed("70=0 10=0 20=0 11=1 21=1").xy(12, extents.centre());
        tags.fixed("13=0 23=0 14=0.5 24=0.5 15=0.5 25=0.5 16=0 26=0 36=1 17=0 27=0 37=0");
        tags.tag(40, Real(1.1 * extents.height().max(extents.width() / 1.5)));
        tags.fixed("41=1.5 42=50 43=0 44=0 50=0 51=0 71=0 72=1000 73=1 74=3 75=0 76=0 77=0 78=0 281=0 65=0 146=0");
    });
    table(["LTYPE", "Linetype"], &|table| {
        for name in ["ByBlock", "ByLayer", "Continuous"] {
            table.record(name, None).fixed("70=0 3= 72=65 73=0 40=0");
        }
        let tags =
            table.record(CHAIN, None).fixed("70=0 3=Centreline 72=65 73=4").tag(40, CHAIN_DASHES.iter().sum::<f64>());
        for (dash, sign) in CHAIN_DASHES.into_iter().zip([1.0, -1.0].into_iter().cycle()) {
            tags.tag(49, dash * sign).tag(74, 0);
        }
    });
    table(["LAYER", "Layer"], &|table| layers(table, &drawings[0]));
    table(["STYLE", "TextStyle"], &|table| {
        let styles =
            [(("Standard", "txt"), None), (text_style(Font::Regular), Some(font)), (text_style(Font::Bold), None)];
        for ((name, file), handle) in styles {
            table.record(name, handle).fixed("70=0 40=0 41=1 50=0 71=0 42=2.5").tag(3, file).tag(4, "");
        }
    });
    table(["VIEW", "View"], &|_| {});
    table(["UCS", "UCS"], &|_| {});
    table(["APPID", "RegApp"], &|table| _ = table.record("ACAD", None).tag(70, 0));
    table(["DIMSTYLE", "DimStyle"], &|table| dimension_styles(table, drawings, font));
    table(["BLOCK_RECORD", "Block"], &|table| {
        let spaces = SPACES.map(|(name, record, _, layout)| (name, record, layout));
        for (name, record, layout) in
            spaces.into_iter().chain(blocks.iter().map(|(name, record)| (&**name, *record, Handle(0))))
        {
            table.record(name, Some(record)).tag(340, layout).fixed("70=0 280=1 281=0");
        }
    });
    tags
}

fn layers(table: &mut Table, drawing: &Drawing) {
    table.record("0", None).fixed("70=0 62=7 6=Continuous 370=-3").tag(390, PLOT_STYLE);
    table.record("Defpoints", None).fixed("70=0 62=7 6=Continuous 290=0 370=-3").tag(390, PLOT_STYLE);
    // An office may put several things on one layer, and names differ only by more than case.
    let mut named = vec!["0".to_owned(), "DEFPOINTS".to_owned()];
    for layer in Layer::ALL {
        let name = drawing.layer(layer);
        if !named.contains(&name.to_uppercase()) {
            named.push(name.to_uppercase());
            let tags = table.record(name, None).tag(70, 0).tag(62, layer.colour_index()).tag(6, "Continuous");
            tags.tag(370, (layer.weight() * 100.0).round()).tag(390, PLOT_STYLE);
        }
    }
}

fn dimension_styles(table: &mut Table, drawings: &[Drawing], font: Handle) {
    table.record("Standard", None).tag(70, 0);
    let styles: std::collections::BTreeMap<_, _> =
        drawings.iter().map(|drawing| (dimension_style(drawing), drawing)).collect();
    for (name, drawing) in styles {
        let tags = table.record(&name, None).tag(70, 0).tag(3, drawing.suffix());
        for (_, code, value) in dimension_settings(drawing) {
            tags.tag(code, Real(value));
        }
        tags.tag(278, b'.').tag(340, font);
    }
}

pub(super) fn space_blocks(handles: &mut Handles) -> Tags {
    let mut tags = Tags::default();
    for (name, record, ..) in SPACES {
        tags.begin_block(name, record, false, handles);
        tags.end_block(record, handles);
    }
    tags
}

pub(super) fn objects() -> Tags {
    let mut tags = Tags::default();
    tags.fixed("0=DICTIONARY 5=A 330=0 100=AcDbDictionary 281=1 3=ACAD_GROUP 350=C 3=ACAD_LAYOUT").tag(350, LAYOUTS);
    tags.fixed("3=ACAD_PLOTSTYLENAME 350=12 0=DICTIONARY 5=C 330=A 100=AcDbDictionary 281=1");
    tags.object("DICTIONARY", LAYOUTS, Handle(0xA)).fixed("100=AcDbDictionary 281=1");
    for (.., name, layout) in SPACES {
        tags.tag(3, name).tag(350, layout);
    }
    tags.fixed("0=ACDBDICTIONARYWDFLT 5=12 330=A 100=AcDbDictionary 281=1 3=Normal").tag(350, PLOT_STYLE);
    tags.tag(100, "AcDbDictionaryWithDefault").tag(340, PLOT_STYLE).object("ACDBPLACEHOLDER", PLOT_STYLE, Handle(0x12));
    for (order, (_, record, name, layout)) in SPACES.into_iter().enumerate() {
        tags.object("LAYOUT", layout, LAYOUTS)
            .fixed("100=AcDbPlotSettings 1= 4=A3 6= 40=7.5 41=20 42=7.5 43=20 44=420 45=297");
        tags.fixed("46=0 47=0 48=0 49=0 140=0 141=0 142=1 143=1").tag(70, if order == 0 { 1024 } else { 0 });
        tags.fixed("72=1 73=0 74=5 7= 75=16 76=0 77=2 78=300 147=1 148=0 149=0 100=AcDbLayout")
            .tag(1, name)
            .tag(70, 1)
            .tag(71, order);
        tags.fixed("10=0 20=0 11=420 21=297 12=0 22=0 32=0 14=1e+20 24=1e+20 34=1e+20 15=-1e+20 25=-1e+20 35=-1e+20");
        tags.fixed("146=0 13=0 23=0 33=0 16=1 26=0 36=0 17=0 27=1 37=0 76=1").tag(330, record);
    }
    tags
}
