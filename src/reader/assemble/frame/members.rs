//! A frame's columns, girders and slab, and their materials.

use super::super::Result;
use super::super::common::{Order, is_side, need_sides, rotate, sides};
use super::super::measure::{AREA, DENSITY, INERTIA, MODULUS, SLAB};
use super::super::sheet::{Mention, Sheet, missing};
use crate::reader::role::{Op, Part, Role, What};

const SHAPED: [&str; 3] = ["width", "depth", "diameter"];
const GENERAL: [(What, &str); 4] =
    [(What::Area, "A"), (What::Strong, "I_strong"), (What::Weak, "I_weak"), (What::Torsion, "J")];
const MATERIAL: [(What, &str); 4] =
    [(What::Modulus, "E"), (What::Fc, "fc"), (What::Nu, "nu"), (What::Density, "density")];

/// A modulus above this, in Pa, is a metal's.
const METAL: f64 = 100e9;

pub fn members(sheet: &mut Sheet) -> Result {
    let material = |role: Role| MATERIAL.iter().any(|(what, _)| *what == role.what);
    let mut everywhere = sheet.take(|role| material(role) && matches!(role.part, Part::All | Part::None));
    let mut shared = sheet.take(|role| matches!(role.part, Part::Members | Part::All));
    everywhere.extend(shared.extract_if(.., |mention| material(mention.role) && names_slab(sheet, *mention)));
    share_materials(sheet);
    let band = sheet.flag(What::Band).is_some();
    let girder_order = if band { Order::LargerIsWidth } else { Order::LargerIsDepth };
    for (part, path, order) in
        [(Part::Columns, "/columns", Order::AsWritten), (Part::Girders, "/girders", girder_order)]
    {
        let mut own = sheet.take(|role| role.part == part);
        let overridden: Vec<What> =
            own.iter().map(|mention| mention.role.what).filter(|what| material(Role::of(*what, part))).collect();
        own.extend(shared.iter().filter(|mention| !overridden.contains(&mention.role.what)));
        member(sheet, &own, part, path, order)?;
    }
    slab(sheet)?;
    for (what, key) in MATERIAL {
        let mentions: Vec<Mention> = everywhere.iter().copied().filter(|mention| mention.role.what == what).collect();
        spread(sheet, key, &mentions)?;
    }
    for (part, path) in [(Part::Columns, "/columns"), (Part::Girders, "/girders")] {
        let has = |key: &str| sheet.get(&format!("{path}/{key}")).is_some();
        if has("A") && !has("E") && !has("fc") {
            return missing(Role::of(What::Modulus, part), &format!("What is the modulus E of the {}?", part.tag()));
        }
    }
    Ok(())
}

/// "32 MPa for the beams and slab" is said of both, unless the other has a value of its own.
fn share_materials(sheet: &mut Sheet) {
    const NAMES: [(Part, &str); 3] =
        [(Part::Columns, "columns"), (Part::Girders, "beams girders"), (Part::Slab, "slab slabs")];
    let (request, waiting) = (sheet.request, sheet.waiting().to_vec());
    let named = |at: usize| NAMES.iter().find(|(_, words)| request.is(at, words)).map(|(part, _)| *part);
    for mention in waiting.iter().filter(|mention| MATERIAL.iter().any(|(what, _)| *what == mention.role.what)) {
        let near = request
            .sentence(mention.at)
            .filter(|and| request.is(*and, "and &") && request.distance(*and, mention.at) < 6);
        let mut pairs = near
            .filter_map(|and| named(and.wrapping_sub(1)).zip(named(and + 1 + usize::from(request.is(and + 1, "the")))));
        let Some(other) =
            pairs.find_map(|(a, b)| (mention.role.part == a).then_some(b).or((mention.role.part == b).then_some(a)))
        else {
            continue;
        };
        let role = Role { part: other, ..mention.role };
        if waiting.iter().all(|own| own.role != role) {
            sheet.add(Mention { role, ..*mention });
        }
    }
}

/// Whether the sentence that gives a material value says that the slab has it too.
fn names_slab(sheet: &Sheet, mention: Mention) -> bool {
    let request = sheet.request;
    let listed = |at: usize| {
        let and = at.wrapping_sub(1 + usize::from(request.is(at.wrapping_sub(1), "the")));
        request.is(and, "and &")
            && (and.saturating_sub(2)..and).any(|at| request.is(at, "columns beams girders members"))
    };
    let whole = mention.role.part == Part::Members
        && request.sentence(mention.at).any(|at| request.is(at, "whole entire everything"));
    whole
        || request.sentence(mention.at).filter(|at| request.is(*at, "slab slabs")).any(|at| {
            listed(at)
                || (at.saturating_sub(3)..at + 3).any(|at| request.is(at, "included including incl too alike also"))
        })
}

fn member(sheet: &mut Sheet, mentions: &[Mention], part: Part, path: &str, order: Order) -> Result {
    let of =
        |test: &dyn Fn(Role) -> bool| -> Vec<Mention> { mentions.iter().copied().filter(|m| test(m.role)).collect() };
    let slot = |key: &str| format!("{path}/{key}");
    let was_steel = sheet.get(&slot("section")).is_some();
    sides(sheet, &of(&is_side), path, order)?;
    sheet.put_section(&slot("section"), &of(&|role| role.what == What::Section))?;
    for &mention in mentions.iter().filter(|mention| !is_side(mention.role)) {
        match mention.role.what {
            What::Area => sheet.put_measure(&slot("A"), mention, AREA)?,
            What::Strong | What::Weak | What::Inertia | What::Torsion => {
                let gives = |what: What| {
                    what == mention.role.what
                        || mention.role.what == What::Inertia && matches!(what, What::Strong | What::Weak)
                };
                GENERAL
                    .iter()
                    .filter(|(what, _)| gives(*what))
                    .try_for_each(|(_, key)| sheet.put_measure(&slot(key), mention, INERTIA))?;
            }
            What::Rotate => rotate(sheet, mention, path)?,
            What::Section | What::Modulus | What::Fc | What::Nu | What::Density => {}
            _ => return sheet.reject(mention, "a member has no such property"),
        }
    }
    // A member is given in one way, so a new way replaces the old.
    let ways = [&["section"][..], &SHAPED, &GENERAL.map(|(_, key)| key)];
    let stated: Vec<&[&str]> =
        ways.iter().copied().filter(|keys| keys.iter().any(|key| sheet.states(&slot(key)))).collect();
    match stated[..] {
        [] => {}
        [way] => {
            ways.iter()
                .filter(|other| **other != way)
                .flat_map(|keys| keys.iter())
                .for_each(|key| sheet.remove(&slot(key)));
            if was_steel != (way == ["section"]) {
                MATERIAL.iter().for_each(|(_, key)| sheet.remove(&slot(key)));
            }
        }
        _ => {
            return sheet
                .reject_all(mentions, "a member is given by a name, by sizes or by A and I, not by two of them");
        }
    }
    for (what, key) in MATERIAL {
        put_material(sheet, &slot(key), &of(&|role| role.what == what))?;
    }
    let name = part.tag();
    let inertias = sheet.quantity(&slot("I_strong")).zip(sheet.quantity(&slot("I_weak")));
    if let (Some((strong, weak)), [stated, ..]) = (inertias, &of(&|role| role.what == What::Strong)[..])
        && strong.si() < weak.si()
    {
        return sheet.reject(*stated, &format!("that is less than the weak-axis inertia, {weak}"));
    }
    let has = |key: &str| sheet.get(&slot(key)).is_some();
    if GENERAL.iter().any(|(_, key)| has(key)) {
        GENERAL.iter().try_for_each(|(what, key)| {
            sheet.need(&slot(key), Role::of(*what, part), &format!("What is the {} of the {name}?", what.words()))
        })
    } else if has("width") || has("depth") {
        need_sides(sheet, path, part, &format!("each of the {name}"))
    } else if has("section") || has("diameter") {
        Ok(())
    } else {
        missing(Role::of(What::Size, part), &format!("What are the {name}? For example \"300 x 600\" or \"W14x90\"."))
    }
}

fn put_material(sheet: &mut Sheet, path: &str, mentions: &[Mention]) -> Result {
    for &mention in mentions {
        match mention.role.what {
            What::Fc => return sheet.put_strength(path, mentions),
            What::Modulus => sheet.put_measure(path, mention, MODULUS)?,
            What::Density => sheet.put_measure(path, mention, DENSITY)?,
            _ if (0.0..0.5).contains(&mention.value()) && mention.role.op == Op::None => {
                sheet.put(path, mention.value(), mention)?
            }
            _ => return sheet.reject(mention, "that lies between 0 and 0.5"),
        }
    }
    Ok(())
}

fn slab(sheet: &mut Sheet) -> Result {
    let removal = sheet.take(|role| role.part == Part::Slab && role.op == Op::Remove).pop();
    let thicknesses = sheet.take(|role| role.part == Part::Slab && matches!(role.what, What::Thickness | What::Depth));
    if let Some(words) = removal {
        sheet.remove("/slab");
        if let Some(thickness) = thicknesses.first() {
            return sheet.conflict(words, *thickness);
        }
    }
    thicknesses.into_iter().try_for_each(|thickness| sheet.put_measure("/slab/thickness", thickness, SLAB))?;
    sheet.put_flag(What::Thin, "/slab/element", "thin")?;
    sheet.put_flag(What::Thick, "/slab/element", "thick")?;
    for mesh in sheet.take(|role| role.what == What::Mesh) {
        // "No meshing" is one element to a cell.
        if mesh.number.is_none() { sheet.put("/slab/mesh", 1, mesh)? } else { sheet.put_count("/slab/mesh", mesh)? }
    }
    for (what, key) in MATERIAL {
        let mentions = sheet.take_of(what, Part::Slab);
        put_material(sheet, &format!("/slab/{key}"), &mentions)?;
    }
    let question = "How thick is the slab?";
    sheet
        .get("/slab")
        .map_or(Ok(()), |_| sheet.need("/slab/thickness", Role::of(What::Thickness, Part::Slab), question))
}

/// Puts a value stated for the whole structure into each part of the material that it suits.
fn spread(sheet: &mut Sheet, key: &str, mentions: &[Mention]) -> Result {
    let Some(&first) = mentions.first() else { return Ok(()) };
    let metal_part = |sheet: &Sheet, path: &str| match sheet.quantity(&format!("{path}/E")) {
        _ if sheet.get(&format!("{path}/section")).is_some() => Some(true),
        Some(modulus) => Some(modulus.si() > METAL),
        None => sheet.get(&format!("{path}/A")).is_none().then_some(false),
    };
    let metal_value = match first.role.what {
        _ if first.role.op != Op::None => None,
        What::Modulus => Some(sheet.measure(first, MODULUS)?.si() > METAL),
        What::Density => Some(sheet.measure(first, DENSITY)?.si() > 4000.0),
        What::Fc => Some(false),
        // Poisson's ratio follows the members' material.
        _ => metal_part(sheet, "/girders")
            .filter(|_| first.value() >= 0.25)
            .or(Some(false).filter(|_| first.value() < 0.25)),
    };
    let mut placed = false;
    for path in ["/columns", "/girders", "/slab"] {
        let suits = metal_part(sheet, path).zip(metal_value).is_none_or(|(part, value)| part == value)
            || path == "/slab" && names_slab(sheet, first);
        let slot = format!("{path}/{key}");
        if sheet.get(path).is_some() && suits {
            placed = true;
            if !sheet.states(&slot) && (first.role.op == Op::None || sheet.get(&slot).is_some()) {
                put_material(sheet, &slot, mentions)?;
            }
        }
    }
    if placed { Ok(()) } else { sheet.reject(first, "no part is of that material") }
}
