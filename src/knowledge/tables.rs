//! A firm's own tables of steel sections.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::catalog::{Form, SteelShape, Table, firm_key};
use crate::finding::Stop;
use crate::store::table::{self, Heading, MOST_TITLE_ROWS, Row};
use crate::units::{Dimension, Quantity, Unit, significant};

/// A stated area or inertia further than this from the outline's has a wrong digit or unit.
const TOLERANCE: f64 = 0.12;

/// Each column, and its headings without spaces.
const COLUMNS: [(&str, &str); 12] = [
    ("name", "name section designation sectionname profile label"),
    ("shape", "shape form type family"),
    ("units", "units unit"),
    ("depth", "depth d h height diameter od"),
    ("width", "width b bf flangewidth"),
    ("web", "web tw t wall thickness webthickness wallthickness"),
    ("flange", "flange tf flangethickness"),
    ("radius", "radius r r1 rootradius cornerradius"),
    ("area", "area a"),
    ("Ix", "ix ixx istrong"),
    ("Iy", "iy iyy iweak"),
    ("J", "j it"),
];

const FORMS: [(Form, &str); 6] = [
    (Form::I, "i h w ibeam"),
    (Form::Channel, "channel c u"),
    (Form::Tee, "tee t"),
    (Form::Angle, "angle l"),
    (Form::Box, "box rhs shs"),
    (Form::Round, "round pipe chs"),
];

fn named<T: Copy>(table: &[(T, &str)], text: &str) -> Option<T> {
    let spelt = Heading::new(text).words.concat();
    table.iter().find(|(_, spellings)| spellings.split(' ').any(|known| known == spelt)).map(|(found, _)| *found)
}

/// Every section in the table called `name`. One faulty row refuses it whole.
pub(super) fn read(name: &str, bytes: &[u8]) -> Result<Vec<SteelShape>, Stop> {
    let known = |cells: &[String]| cells.iter().filter(|cell| named(&COLUMNS, cell).is_some()).count();
    let mut shapes = Vec::new();
    let mut seen = HashMap::new();
    for sheet in table::read_sheets(name, bytes, &known)?.iter().filter(|sheet| !sheet.hidden) {
        let Some(header) = sheet.rows.iter().take(MOST_TITLE_ROWS).position(|row| known(&row.cells) >= 3) else {
            continue;
        };
        let place = |row: &Row| match &sheet.name {
            Some(sheet) => format!("sheet {sheet:?}, row {}", row.number),
            None => format!("row {}", row.number),
        };
        let fault = |row: &Row, fault: String| Stop::Invalid(format!("{name}, {}: {fault}.", place(row)));
        let columns = columns(&sheet.rows[header]).map_err(|text| fault(&sheet.rows[header], text))?;
        for row in sheet.rows[header + 1..].iter().filter(|row| row.cells != sheet.rows[header].cells) {
            let shape = Cells { columns: &columns, row }.shape(name).map_err(|text| fault(row, text))?;
            if let Some(earlier) = seen.insert(firm_key(shape.name), place(row)) {
                return Err(fault(row, format!("{} is already in {earlier}; give each section one row", shape.name)));
            }
            shapes.push(shape);
        }
    }
    if shapes.is_empty() {
        return Err(Stop::Invalid(format!(
            "{name} holds no sections. A table needs the headings name, shape, depth (mm), width (mm), web (mm) and \
             flange (mm), in any length unit, and a row for each section."
        )));
    }
    Ok(shapes)
}

type Columns = HashMap<&'static str, (usize, Option<Unit>)>;

fn columns(header: &Row) -> Result<Columns, String> {
    let mut columns = Columns::new();
    for (at, heading) in header.cells.iter().enumerate() {
        let Some(column) = named(&COLUMNS, heading) else { continue };
        if let Some((other, _)) = columns.insert(column, (at, Heading::new(heading).unit)) {
            return Err(format!("{:?} and {heading:?} both name the {column}; rename one", header.cells[other]));
        }
    }
    Ok(columns)
}

struct Cells<'a> {
    columns: &'a Columns,
    row: &'a Row,
}

impl Cells<'_> {
    fn text(&self, column: &str) -> Result<Option<&str>, String> {
        let text = self.columns.get(column).map(|(at, _)| self.row.cell(*at)).transpose()?;
        Ok(text.filter(|text| !["", "-", "–"].contains(text)))
    }

    fn quantity(&self, column: &str, dimension: Dimension) -> Result<Option<Quantity>, String> {
        let Some(text) = self.text(column)? else { return Ok(None) };
        if let Some((whole, part)) = text.split_once(',').filter(|(whole, _)| *whole != "0")
            && part.bytes().take_while(u8::is_ascii_digit).count() == 3
        {
            return Err(format!("the {column} {text:?} could be {whole}{part} or {whole}.{part}; write one of those"));
        }
        let text = text.replace(',', ".");
        let by_row = self.text("units")?.and_then(Unit::named).filter(|_| dimension == Dimension::Length);
        let quantity = match (text.parse::<f64>(), self.columns[column].1.or(by_row)) {
            (Ok(value), Some(unit)) => Quantity::new(value, unit),
            (Ok(_), None) => return Err(format!("the {column} has no unit; put one in its heading, as in depth (mm)")),
            (Err(_), _) => text.parse().map_err(|error| format!("the {column} {error}"))?,
        };
        let sound = quantity.value.is_finite() && (quantity.value > 0.0 || column == "radius" && quantity.value == 0.0);
        match sound && quantity.unit.dimension() == dimension {
            true => Ok(Some(quantity)),
            false => Err(format!("the {column} is {quantity}; give {}, above zero", dimension.described())),
        }
    }

    fn shape(&self, file: &str) -> Result<SteelShape, String> {
        let missing = |column: &str| format!("the {column} is missing");
        let name = self.text("name")?.filter(|name| !firm_key(name).is_empty()).ok_or_else(|| missing("name"))?;
        if name.chars().count() > 40 || name.contains(char::is_control) {
            return Err("the name is not one line of at most 40 characters".into());
        }
        let form = self.text("shape")?.and_then(|text| named(&FORMS, text));
        let form = form.ok_or("the shape must be I, channel, tee, angle, box or round")?;
        let length = |column| Ok::<_, String>(self.quantity(column, Dimension::Length)?.map(Quantity::si));
        let overall = self.quantity("depth", Dimension::Length)?.ok_or_else(|| missing("depth"))?;
        let (depth, web) = (overall.si(), length("web")?.ok_or_else(|| missing("web or wall thickness"))?);
        let width = length("width")?.or((form == Form::Round).then_some(depth)).ok_or_else(|| missing("width"))?;
        let one_thickness = matches!(form, Form::Angle | Form::Box | Form::Round);
        let flange = length("flange")?.or(one_thickness.then_some(web)).ok_or_else(|| missing("flange thickness"))?;
        let radius = length("radius")?.unwrap_or(0.0);
        if one_thickness && flange != web || form == Form::Round && width != depth {
            return Err("this shape has one thickness, and a round one has one size; leave the second empty".into());
        }
        let fits = match form {
            Form::I => web + 2.0 * radius < width && 2.0 * (flange + radius) < depth,
            Form::Channel => web + radius < width && 2.0 * (flange + radius) < depth,
            Form::Tee => web + 2.0 * radius < width && flange + radius < depth,
            Form::Angle | Form::DoubleAngle => web + radius < width.min(depth),
            Form::Box | Form::Round => 2.0 * web.max(radius) < width.min(depth),
        };
        if !fits || !(0.005..=6.0).contains(&depth.max(width)) {
            return Err(format!("these sizes do not make a section {overall} deep; check them and their units"));
        }
        let table = Table::Firm(interned(file), overall.unit.system());
        let mut shape = SteelShape::of_plates(interned(name), table, form, [depth, width, web, flange, radius]);
        for (column, dimension, value) in [
            ("area", Dimension::Area, &mut shape.area),
            ("Ix", Dimension::Inertia, &mut shape.ix),
            ("Iy", Dimension::Inertia, &mut shape.iy),
            ("J", Dimension::Inertia, &mut shape.j),
        ] {
            let Some(stated) = self.quantity(column, dimension)? else { continue };
            // Fillets can add half as much again to the J of the plates alone.
            if (stated.si() / *value - 1.0).abs() > if column == "J" { 0.9 } else { TOLERANCE } {
                let found = significant(*value / stated.unit.factor(), 4);
                return Err(format!("the {column} is {stated}, but the sizes give {found}; check it and its unit"));
            }
            *value = stated.si();
        }
        shape.mass = shape.area * SteelShape::DENSITY;
        Ok(shape)
    }
}

/// `text` for the life of the program, like the names in our own tables. Each text is kept once.
fn interned(text: &str) -> &'static str {
    static KEPT: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let text = kept.get(text).copied().unwrap_or_else(|| String::from(text).leak());
    kept.insert(text);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "Name;Shape;h (mm);b (mm);tw (mm);tf (mm);r (mm);A (cm2)\n";

    #[test]
    fn computes_what_a_published_table_gives() {
        // The sizes of an IPE 300, for which Euronorm 19-57 gives 53.8 cm² and 8356 cm⁴.
        let shapes =
            read("t.csv", format!("Our sections\n{HEADER}FB 300;I;300;150;7,1;10,7;15;\n").as_bytes()).unwrap();
        assert!((shapes[0].area / 53.8e-4 - 1.0).abs() < 2e-3 && (shapes[0].ix / 8356e-8 - 1.0).abs() < 2e-3);
    }

    #[test]
    fn a_faulty_row_is_named() {
        for (row, cause) in [
            ("FB2;I;300;150;7;160;;", "do not make a section"),
            ("FB2;I;300;150;7;10;;5380", "the sizes give"),
            ("FB2;Z;300;150;7;10;;", "the shape must be"),
            ("FB2;I;1,200;150;7;10;;", "could be 1200 or 1.200"),
            ("FB2;I;300;150;7;;;", "flange thickness is missing"),
            ("fb-1;I;300;150;7;10;;", "already in row 2"),
        ] {
            let error =
                read("t.csv", format!("{HEADER}FB1;I;300;150;7;10;;\n{row}\n").as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with("t.csv, row 3: ") && error.contains(cause), "{error}");
        }
    }
}
