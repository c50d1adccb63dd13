//! What every kind has: a mark, a file name, a code, a place in the drawing, and sides.

use serde_json::Value;

use super::Result;
use super::measure::SIZE;
use super::sheet::{Mention, Sheet, missing};
use crate::reader::lexer::Form;
use crate::reader::role::{Across, Axis, Op, Part, Role, Up, What};
use crate::units::{Dimension, Quantity, System, Unit};

/// The mark, the file name and the code.
pub fn labels(sheet: &mut Sheet) -> Result {
    for (what, path) in [(What::Name, "/name"), (What::Save, "/save")] {
        for words in sheet.take(|role| role.what == what) {
            if words.role.op == Op::Remove {
                sheet.remove(path);
            } else {
                sheet.put(path, label(sheet, words), words)?;
            }
        }
    }
    for words in sheet.take(|role| role.what == What::Code) {
        let says = |names: &str| words.atoms().any(|at| sheet.request.is(at, names));
        match (says("aci 318"), says("ec en eurocode eurocodes euro 1992")) {
            (true, false) => sheet.put("/code", "ACI318-19", words)?,
            (false, true) => sheet.put("/code", "EN1992-1-1", words)?,
            _ => sheet
                .note(format!("Corbel does not have the code {}; each check names the one used.", sheet.quote(words))),
        }
    }
    Ok(())
}

/// A mark or file name as typed, but "B nine" is B9, and the "in" of "C-31 in inches" is no part of it.
fn label(sheet: &Sheet, words: Mention) -> String {
    let (first, last) = sheet.spelling(words).into_inner();
    let typed = sheet.request.source(first..=last);
    match sheet.request.atoms[last].number() {
        Some(number) if number.form == Form::Spelled && words.role.what == What::Name && last == first + 1 => {
            format!("{}{}", sheet.request.source(first..=first), number.value)
        }
        Some(_) => typed.strip_suffix(" in").unwrap_or(typed).to_owned(),
        None => typed.to_owned(),
    }
}

/// The drawing's units, insertion point and anchor.
pub fn placement(sheet: &mut Sheet) -> Result {
    for words in sheet.take(|role| role.what == What::Units) {
        let Some(unit) = sheet.unit_named(words) else {
            return sheet.reject(words, "drawings are in mm, cm, m, in or ft");
        };
        sheet.put("/units", unit.symbol(), words)?;
    }
    for words in sheet.take(|role| role.what == What::Anchor) {
        let anchor = match (words.role.up, words.role.across) {
            (Up::Mid, Across::Mid) => "center",
            (Up::South, Across::West) => "bottom_left",
            (Up::South, Across::Mid) => "bottom_center",
            (Up::South, Across::East) => "bottom_right",
            (Up::North, Across::West) => "top_left",
            (Up::North, Across::Mid) => "top_center",
            (Up::North, Across::East) => "top_right",
            _ => return sheet.reject(words, "the anchor is a corner, the centre, or the middle of the top or bottom"),
        };
        sheet.put("/anchor", anchor, words)?;
    }
    let mut given = sheet.take(|role| role.what == What::At);
    if given.iter().all(|words| words.number.is_none()) {
        // Only words, as in "at the origin".
        return given.first().map_or(Ok(()), |words| sheet.put("/at", [0.0, 0.0], *words));
    }
    given.retain(|mention| mention.number.is_some());
    if given.len() == 1 && given[0].role.op == Op::None && !(sheet.changing && given[0].role.axis != Axis::None) {
        given = given[0].parted();
    }
    let old = |index: usize| sheet.get("/at").and_then(|at| at[index].as_f64()).unwrap_or(0.0);
    let (mut point, mut seen) = ([old(0), old(1)], [false; 2]);
    for mention in &given {
        let index = match mention.role.axis {
            Axis::X if given.iter().all(|other| other.at == mention.at) => usize::from(seen[0]),
            Axis::X => 0,
            Axis::Y => 1,
            _ if given.len() == 2 => usize::from(seen[0]),
            _ => return sheet.reject_all(&given, "a point has two coordinates"),
        };
        if std::mem::replace(&mut seen[index], true) {
            return sheet.reject_all(&given, "a point has two coordinates");
        }
        let written = |m: &Mention| m.number.filter(|n| !n.soft).and_then(|n| n.unit);
        let unit =
            written(mention).or(given.last().and_then(written)).filter(|unit| unit.dimension() == Dimension::Length);
        let value =
            unit.map_or(mention.value(), |unit| Quantity::new(mention.value(), unit).to(drawing_unit(sheet)).value);
        point[index] = match mention.role.op {
            Op::Add => point[index] + value,
            Op::Sub => point[index] - value.abs(),
            _ => value,
        };
    }
    sheet.put("/at", point.map(|value| (value * 1e9).round() / 1e9), given[0])
}

/// The unit that the drawing will have, in which `at` is given.
fn drawing_unit(sheet: &Sheet) -> Unit {
    let size = ["/width", "/diameter", "/web/thickness"].iter().find_map(|path| sheet.quantity(path));
    let named = || super::girder::system_of(&super::girder::section_name(sheet)?);
    let default =
        if size.map(|size| size.unit.system()).or_else(named) == Some(System::Us) { Unit::IN } else { Unit::MM };
    sheet.get("/units").and_then(Value::as_str).and_then(Unit::named).unwrap_or(default)
}

/// Which of two unlabelled sizes is the depth.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    LargerIsDepth,
    LargerIsWidth,
    AsWritten,
}

/// Puts the sides or the diameter of `parts` under `path`.
pub fn sides(sheet: &mut Sheet, mentions: &[Mention], path: &str, order: Order) -> Result {
    let (width, depth, diameter) = (format!("{path}/width"), format!("{path}/depth"), format!("{path}/diameter"));
    let (mut stated, relative): (Vec<Mention>, Vec<Mention>) =
        mentions.iter().partition(|m| matches!(m.role.op, Op::None | Op::New));
    // In "400 x 900 deep" the unlabelled side is the other one; with no such word, both are unlabelled.
    if let [a, b] = &mut stated[..]
        && b.at <= a.last + 3
        && (a.role.what == What::Size) != (b.role.what == What::Size)
    {
        let (bare, named) = if a.role.what == What::Size { (a, b) } else { (b, a) };
        let worded = (named.at.saturating_sub(2)..named.last + 2)
            .any(|at| sheet.request.is(at, "deep dp d h high depth wide w b width"));
        match (named.role.what, worded) {
            (What::Depth, true) => bare.role.what = What::Width,
            (What::Width, true) => bare.role.what = What::Depth,
            (What::Depth | What::Width, false) => named.role.what = What::Size,
            _ => {}
        }
    }
    let sizes = sheet.measures(&stated, SIZE)?;
    if path.is_empty() {
        sheet.scale.sizes = sizes.first().map(|size| size.unit).or(sheet.scale.sizes);
    }
    let mut sizes = stated.iter().copied().zip(sizes);
    while let Some((mention, size)) = sizes.next() {
        let paths = match mention.role.what {
            What::Width => vec![&width],
            What::Depth => vec![&depth],
            What::Square => vec![&width, &depth],
            What::Diameter => vec![&diameter],
            _ => {
                let Some((other, other_size)) = sizes.next().filter(|(other, _)| other.role.what == What::Size) else {
                    return sheet.reject(mention, "a size has two sides");
                };
                let larger_first = size.si() > other_size.si();
                let swapped = order != Order::AsWritten && larger_first == (order == Order::LargerIsDepth);
                let (w, d) = if swapped { (other_size, size) } else { (size, other_size) };
                if w != d {
                    sheet.note(format!("{} is {w} wide and {d} deep.", sheet.request.quote(mention.at..=other.last)));
                }
                sheet.put(&width, w.to_string(), if swapped { other } else { mention })?;
                sheet.put(&depth, d.to_string(), if swapped { mention } else { other })?;
                continue;
            }
        };
        paths.into_iter().try_for_each(|path| sheet.put(path, size.to_string(), mention))?;
    }
    for mention in relative {
        let paths = match mention.role.what {
            What::Width => vec![&width],
            What::Depth => vec![&depth],
            _ if mention.role.what == What::Diameter || sheet.get(&diameter).is_some() => vec![&diameter],
            _ => vec![&width, &depth],
        };
        paths.into_iter().try_for_each(|path| sheet.put_measure(path, mention, SIZE))?;
    }
    match (sheet.states(&diameter), sheet.states(&width) || sheet.states(&depth)) {
        (true, true) => return sheet.reject_all(mentions, "a section is either round or rectangular"),
        (true, false) => [width, depth].iter().for_each(|path| sheet.remove(path)),
        (false, true) => sheet.remove(&diameter),
        (false, false) => {}
    }
    Ok(())
}

pub fn is_side(role: Role) -> bool {
    matches!(role.what, What::Size | What::Width | What::Depth | What::Square | What::Diameter) && role.op != Op::Remove
}

/// Exchanges the width and depth under `path`.
pub fn rotate(sheet: &mut Sheet, words: Mention, path: &str) -> Result {
    let (width, depth) = (format!("{path}/width"), format!("{path}/depth"));
    let (Some(old_width), Some(old_depth)) = (sheet.get(&width).cloned(), sheet.get(&depth).cloned()) else {
        return sheet.reject(words, "only a rectangle can be turned");
    };
    sheet.put(&width, old_depth, words)?;
    sheet.put(&depth, old_width, words)
}

/// Asks for whichever side of `whose` rectangle under `path` is missing.
pub fn need_sides(sheet: &Sheet, path: &str, part: Part, whose: &str) -> Result {
    match ["width", "depth"].map(|side| sheet.get(&format!("{path}/{side}")).is_some()) {
        [false, false] => {
            missing(Role::of(What::Size, part), &format!("What size is {whose}? For example \"300 x 600\"."))
        }
        [false, true] => missing(Role::of(What::Width, part), &format!("How wide is {whose}?")),
        [true, false] => missing(Role::of(What::Depth, part), &format!("How deep is {whose}, overall?")),
        [true, true] => Ok(()),
    }
}
