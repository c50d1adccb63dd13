//! Concrete beams and columns.

use serde_json::{Value, json};

use super::Result;
use super::bars::Callout;
use super::common::{Order, is_side, need_sides, rotate, sides};
use super::measure::{COVER, FLANGE, OVERHANG, SIZE, SLAB, SPACING};
use super::sheet::{Mention, Sheet, missing};
use crate::reader::role::{Across, Op, Part, Place, Role, What};
use crate::tools::Call;

pub fn beam(sheet: &mut Sheet) -> Result {
    let order = if sheet.flag(What::Band).is_some() { Order::LargerIsWidth } else { Order::LargerIsDepth };
    let sizes =
        sheet.take(|role| is_side(role) && role.what != What::Diameter && matches!(role.part, Part::None | Part::Web));
    sides(sheet, &sizes, "", order)?;
    let turned = sheet.flag(What::Rotate);
    if let Some(words) = turned {
        rotate(sheet, words, "")?;
    }
    flange(sheet)?;
    need_sides(sheet, "", Part::None, "the beam")?;
    if let Some(words) = sheet.flag(What::Swap) {
        if turned.is_some_and(|other| sheet.apart(other, words) < 3) {
            return sheet.reject(words, "it may instead swap the width and depth");
        }
        let [top, bottom] = ["top", "bottom"].map(|face| layers(sheet, face));
        sheet.set("/top", bottom);
        sheet.set("/bottom", top);
    }
    remove_bars(sheet)?;
    let both = sheet.take(|role| role.part == Part::Both);
    for (part, key) in [(Part::Top, "top"), (Part::Bottom, "bottom")] {
        let mut mentions = sheet.take(|role| role.part == part);
        mentions.extend(&both);
        face(sheet, part, key, &mentions)?;
    }
    middle(sheet)?;
    for key in ["top", "middle", "bottom"] {
        if layers(sheet, key).is_empty() {
            sheet.remove(&format!("/{key}"));
        }
    }
    if ["/top", "/middle", "/bottom"].iter().all(|path| sheet.get(path).is_none()) {
        return missing(
            Role::of(What::Bars, Part::Bottom),
            "What are the bottom bars? For example \"3H20\" or \"3 #8\".",
        );
    }
    sheet.place(What::Gap, Part::None, "/layer_gap", COVER)?;
    link(sheet, "/stirrup")?;
    for legs in sheet.take(|role| role.what == What::Legs) {
        sheet.put_count("/stirrup/legs", legs)?;
    }
    need_link(sheet, "/stirrup", "stirrups")?;
    if let Some(words) = sheet.flag(What::TrueBends) {
        sheet.put("/bends", if words.role.op == Op::Remove { "wrap" } else { "code" }, words)?;
    }
    materials(sheet)
}

pub fn column(sheet: &mut Sheet) -> Result {
    let sizes = sheet.take(|role| is_side(role) && role.part == Part::None);
    sides(sheet, &sizes, "", Order::AsWritten)?;
    if let Some(words) = sheet.flag(What::Rotate) {
        rotate(sheet, words, "")?;
    }
    if sheet.get("/diameter").is_none() {
        need_sides(sheet, "", Part::None, "the column")?;
    }
    for place in [Place::None, Place::Each, Place::Corner] {
        let mentions = sheet.take(|role| role.what == What::Bars && role.part == Part::None && role.place == place);
        let mut counts = Vec::new();
        for callout in sheet.callouts(&mentions) {
            sheet.put_callout("/bars", Callout { count: callout.count.filter(|_| place == Place::None), ..callout })?;
            counts.extend(callout.count.map(|count| sheet.count(count)).filter(|_| place != Place::None).transpose()?);
        }
        let total = match (place, &counts[..]) {
            _ if mentions.is_empty() => continue,
            (Place::None | Place::Each, []) => continue,
            (Place::Each, [each @ (2..)]) if !sheet.request.has("longer shorter opposite") && !on_one_pair(sheet) => {
                4 * (each - 1)
            }
            (Place::Each, [one @ (2..), other @ (2..)]) => {
                sheet
                    .note("The bars on the faces are counted together and spread as evenly as the sides allow.".into());
                2 * (one + other) - 4
            }
            (Place::Corner, [] | [1 | 4]) => 4,
            _ => return sheet.reject_all(&mentions, "that is not one bar in each corner and the rest between them"),
        };
        if sheet.get("/diameter").is_some() || mentions[0].role.op != Op::None {
            return sheet.reject_all(&mentions, "I need the total number of bars");
        }
        sheet.put("/bars/count", total, mentions[0])?;
    }
    need_bars(sheet, "/bars", Role::of(What::Bars, Part::None), "main")?;
    link(sheet, "/tie")?;
    sheet.put_flag(What::Spiral, "/tie/spiral", true)?;
    if sheet.flag(What::Hoops).is_some() && !sheet.states("/tie/spiral") {
        sheet.remove("/tie/spiral");
    }
    need_link(sheet, "/tie", "ties")?;
    materials(sheet)
}

/// Whether a column's bars are placed by its long or short faces.
fn on_one_pair(sheet: &Sheet) -> bool {
    (0..sheet.roles.len())
        .any(|at| sheet.request.is(at, "long short") && sheet.request.is(at + 1, "face faces side sides"))
}

fn materials(sheet: &mut Sheet) -> Result {
    sheet.place(What::Cover, Part::None, "/cover", COVER)?;
    for (what, path) in [(What::Fc, "/fc"), (What::Fy, "/fy")] {
        let mentions = sheet.take_of(what, Part::None);
        sheet.put_strength(path, &mentions)?;
    }
    Ok(())
}

fn link(sheet: &mut Sheet, path: &str) -> Result {
    if !sheet.take(|role| role.part == Part::Link && role.op == Op::Remove).is_empty() {
        sheet.remove(path);
    }
    for size in sheet.take_of(What::Bars, Part::Link) {
        sheet.put_callout(path, Callout { count: None, size: Some(size) })?;
    }
    let spacings = sheet.take(|role| role.what == What::Spacing);
    spacings.into_iter().try_for_each(|spacing| sheet.put_measure(&format!("{path}/spacing"), spacing, SPACING))
}

fn need_link(sheet: &Sheet, path: &str, name: &str) -> Result {
    let question = format!("What size of bar are the {name}?");
    sheet.get(path).map_or(Ok(()), |_| sheet.need(&format!("{path}/bar"), Role::of(What::Bars, Part::Link), &question))
}

fn need_bars(sheet: &Sheet, path: &str, role: Role, name: &str) -> Result {
    sheet.need(path, role, &format!("What are the {name} bars? For example \"4H20\" or \"4 #8\"."))?;
    sheet.need(&format!("{path}/count"), role, &format!("How many {name} bars are there?"))?;
    sheet.need(&format!("{path}/bar"), role, &format!("What size are the {name} bars?"))
}

fn flange(sheet: &mut Sheet) -> Result {
    if !sheet.take(|role| matches!(role.part, Part::Flange | Part::Slab) && role.op == Op::Remove).is_empty() {
        sheet.remove("/flange");
    }
    let mut pair = sheet.take_of(What::Size, Part::Flange);
    if pair.len() == 1 {
        pair.extend(sheet.take(|role| role.part == Part::Flange && matches!(role.what, What::Width | What::Thickness)));
    }
    if !pair.is_empty() {
        let [a, b] = pair[..] else { return sheet.reject_all(&pair, "a flange has a width and a thickness") };
        let comparable = |m: Mention| m.number.and_then(|n| n.quantity()).map(|size| size.si());
        if comparable(a).zip(comparable(b)).map_or(a.value() < b.value(), |(a, b)| a < b) {
            pair.reverse();
        }
        sheet.put_measure("/flange/width", pair[0], FLANGE)?;
        sheet.put_measure("/flange/thickness", pair[1], SLAB)?;
    }
    sheet.place(What::Width, Part::Flange, "/flange/width", FLANGE)?;
    for (what, part) in [(What::Thickness, Part::Flange), (What::Depth, Part::Flange), (What::Thickness, Part::Slab)] {
        sheet.place(what, part, "/flange/thickness", SLAB)?;
    }
    let mut ells = sheet.take(|role| role.what == What::Ell);
    for words in ells.iter_mut().filter(|words| words.role.across == Across::None) {
        let says = |side: &str| words.atoms().any(|at| sheet.request.is(at, side));
        words.role.across = [(says("left"), Across::West), (says("right"), Across::East)]
            .iter()
            .find(|side| side.0)
            .map_or(Across::None, |side| side.1);
    }
    for words in ells.iter().filter(|words| words.role.across != Across::None) {
        sheet.put("/flange/side", if words.role.across == Across::West { "left" } else { "right" }, *words)?;
    }
    if let Some(words) = ells.first().filter(|_| sheet.get("/flange/side").is_none_or(|side| side == "both")) {
        sheet.put("/flange/side", "right", *words)?;
        sheet.note("The L's flange is on the right, since no side is stated.".into());
    }
    if sheet.flag(What::Tee).is_some() && ells.is_empty() {
        sheet.set("/flange/side", "both");
        sheet.remove("/flange/side");
    }
    let one_sided = sheet.get("/flange/side").is_some_and(|side| side != "both");
    for overhang in sheet.take(|role| role.what == What::Overhang) {
        let projection = sheet.measure(overhang, OVERHANG)?;
        derive(sheet, "/flange/width", "/width", if one_sided { 1.0 } else { 2.0 }, projection, overhang)?;
    }
    for below in sheet.take(|role| role.what == What::Below) {
        let drop = sheet.measure(below, SIZE)?;
        sheet.need("/flange/thickness", Role::of(What::Thickness, Part::Flange), "How thick is the slab?")?;
        derive(sheet, "/depth", "/flange/thickness", 1.0, drop, below)?;
    }
    if sheet.get("/flange").is_some() {
        sheet.need("/flange/width", Role::of(What::Width, Part::Flange), "How wide is the flange, overall?")?;
        sheet.need("/flange/thickness", Role::of(What::Thickness, Part::Flange), "How thick is the flange?")?;
    }
    Ok(())
}

/// Makes `path` the size at `base` plus `times` of `extra`; a value already stated there must agree.
fn derive(
    sheet: &mut Sheet,
    path: &str,
    base: &str,
    times: f64,
    extra: crate::units::Quantity,
    from: Mention,
) -> Result {
    let Some(base) = sheet.quantity(base).filter(|_| from.role.op == Op::None) else {
        return sheet.reject(from, "I lack the size that it adds to");
    };
    if sheet.states(path) {
        return sheet.put(
            path,
            crate::units::Quantity::from_si(base.si() + times * extra.si(), base.unit).to_string(),
            from,
        );
    }
    sheet.defer(
        path,
        Call::Calc(if times == 1.0 { format!("{base} + {extra}") } else { format!("{base} + {times} * {extra}") }),
        from,
    )
}

fn layers(sheet: &Sheet, key: &str) -> Vec<Value> {
    sheet.spec[key].as_array().cloned().unwrap_or_default()
}

fn layer_index(place: Place) -> usize {
    usize::from(place == Place::Second) + 2 * usize::from(place == Place::Third)
}

fn remove_bars(sheet: &mut Sheet) -> Result {
    for words in sheet.take(|role| role.what == What::Bars && role.op == Op::Remove && role.part != Part::Link) {
        let key = match words.role.part {
            Part::Top | Part::Bottom => words.role.part.tag(),
            Part::Middle | Part::Side => "middle",
            _ => return sheet.reject(words, "I cannot tell which bars"),
        };
        let mut kept = layers(sheet, key);
        match (words.role.place, layer_index(words.role.place)) {
            (Place::Plus, _) => {
                kept.iter_mut().filter_map(Value::as_object_mut).for_each(|layer| drop(layer.remove("plus")))
            }
            (_, 0) => kept.clear(),
            (_, index) if index < kept.len() => drop(kept.remove(index)),
            _ => return sheet.reject(words, "there is no such layer"),
        }
        sheet.set(&format!("/{key}"), kept);
    }
    Ok(())
}

/// The layers of the top or bottom face.
fn face(sheet: &mut Sheet, part: Part, key: &str, mentions: &[Mention]) -> Result {
    let (list, earlier) = (format!("/{key}"), layers(sheet, key).len());
    let slot = |role: Role| match (role.op, role.place) {
        (_, Place::Plus) => (0, true),
        (Op::New, Place::None) => (earlier, false),
        (_, place) => (layer_index(place), false),
    };
    if let Some(stray) = mentions.iter().find(|m| !matches!(m.role.what, What::Bars | What::Split | What::Repeat)) {
        return sheet.reject(*stray, "a face has only bars");
    }
    let bars: Vec<Mention> = mentions.iter().copied().filter(|mention| mention.role.what == What::Bars).collect();
    let mut slots: Vec<(usize, bool)> = bars.iter().map(|mention| slot(mention.role)).collect();
    slots.sort_unstable();
    slots.dedup();
    for (index, plus) in slots {
        let own: Vec<Mention> = bars.iter().copied().filter(|mention| slot(mention.role) == (index, plus)).collect();
        let mut all = layers(sheet, key);
        if index > all.len() || plus && all.is_empty() {
            return sheet.reject_all(&own, "the layer outside it is not given");
        }
        all.extend((index == all.len()).then(|| json!({})));
        let outer = all[index.saturating_sub(1)].clone();
        sheet.set(&list, all);
        let path = format!("{list}/{index}{}", if plus { "/plus" } else { "" });
        let callouts = sheet.callouts(&own);
        for &callout in &callouts {
            if own[0].role.place == Place::Corner {
                if callout.count.is_some_and(|count| ![1.0, 2.0, 4.0].contains(&count.value())) {
                    return sheet.reject_all(&own, "a corner holds one bar");
                }
                sheet.put(&format!("{path}/count"), 2, own[0])?;
                sheet.put_callout(&path, Callout { count: None, ..callout })?;
                continue;
            }
            // Adding bars of another size makes a mixed layer.
            let other = callout.size.filter(|size| size.role.op == Op::Add).map(|size| sheet.bar(size)).transpose()?;
            let mixed = other
                .is_some_and(|(bar, _)| sheet.get(&format!("{path}/bar")).is_some_and(|old| *old != bar.to_string()));
            sheet.put_callout(&if mixed && !plus { format!("{path}/plus") } else { path.clone() }, callout)?;
        }
        if !plus && callouts.iter().any(|c| c.count.is_some_and(|m| m.role.op == Op::None) && c.size.is_some()) {
            sheet.remove(&format!("{path}/plus"));
        }
        if sheet.get(&format!("{path}/bar")).is_none() && index > 0 && outer.get("bar").is_some() {
            sheet.set(&format!("{path}/bar"), outer["bar"].clone());
            sheet.note(format!("The inner {key} layer has the bar size of the layer outside it."));
        }
        need_bars(sheet, &path, Role { op: Op::None, ..own[0].role }, key)?;
    }
    for &number in mentions.iter().filter(|mention| mention.role.what != What::Bars) {
        let (count, mut all) = (sheet.count(number)? as usize, layers(sheet, key));
        sheet.need(&format!("{list}/0"), Role::of(What::Bars, part), &format!("What are the {key} bars?"))?;
        if all.len() == count && all.len() > earlier.max(1) {
            continue;
        }
        let total = all[0]["count"].as_u64().unwrap_or(0) as usize;
        // "Six bars in two layers" shares them, where "two layers of six" repeats them.
        let shared = sheet.request.is(number.at.wrapping_sub(1), "in")
            && !(number.at.saturating_sub(6)..number.at + 8).any(|at| sheet.request.is(at, "of each per apiece"));
        let split = number.role.what == What::Split || shared;
        if count == 0
            || all.len() > earlier.max(1)
            || split && (!total.is_multiple_of(count) || all.len() > 1 && bars.is_empty())
        {
            return sheet.reject(number, "the bars do not make that many equal layers; give each layer");
        }
        all[0]["count"] = json!(if split { total / count } else { total });
        sheet.set(&list, vec![all[0].clone(); count]);
    }
    Ok(())
}

/// Middle layers, and side bars, which are middle layers of two.
fn middle(sheet: &mut Sheet) -> Result {
    let role = Role::of(What::Bars, Part::Middle);
    let mentions = sheet.take_of(What::Bars, Part::Middle);
    let callouts = sheet.callouts(&mentions);
    let mut all = layers(sheet, "middle");
    let first = if mentions.iter().any(|mention| mention.role.op == Op::New) { all.len() } else { 0 };
    let every = callouts.len() == 1 && first == 0 && mentions[0].role.place == Place::None;
    let count = if every { all.len().max(1) } else { first + callouts.len() };
    all.resize(all.len().max(count), json!({}));
    sheet.set("/middle", all);
    for index in first..count {
        sheet.put_callout(&format!("/middle/{index}"), callouts[if every { 0 } else { index - first }])?;
        need_bars(sheet, &format!("/middle/{index}"), role, "middle")?;
    }
    for repeat in sheet.take(|role| role.what == What::Repeat && matches!(role.part, Part::Middle | Part::Side)) {
        sheet.need("/middle/0", role, "What are the middle bars?")?;
        sheet.set("/middle", vec![layers(sheet, "middle")[0].clone(); sheet.count(repeat)? as usize]);
    }
    let mentions = sheet.take_of(What::Bars, Part::Side);
    let Some(&first) = mentions.first() else { return Ok(()) };
    if !callouts.is_empty() {
        return sheet.reject_all(&mentions, "there are middle bars too; give them all as layers");
    }
    let old = layers(sheet, "middle");
    let mut levels = Some(old.len() as u32).filter(|levels| *levels > 0);
    let mut stated = None;
    sheet.set("/middle", [old.first().cloned().unwrap_or_else(|| json!({ "count": 2 }))]);
    for callout in sheet.callouts(&mentions) {
        sheet.put_callout("/middle/0", Callout { count: None, ..callout })?;
        let Some(count) = callout.count else { continue };
        let faces = if count.role.place == Place::Each { 1 } else { 2 };
        let bars = sheet.changed_count(levels.map(|levels| levels * faces), count)?;
        match stated.replace((count, bars / faces)) {
            Some((other, levels)) if levels != bars / faces => return sheet.conflict(other, count),
            _ if bars % faces != 0 => return sheet.reject(count, "side bars come in pairs"),
            _ => levels = Some(bars / faces),
        }
    }
    let each = Role { place: Place::Each, op: Op::None, ..first.role };
    sheet.need("/middle/0/bar", each, "What size are the side bars?")?;
    let Some(levels) = levels else { return missing(each, "How many side bars are there on each face?") };
    sheet.set("/middle", vec![layers(sheet, "middle")[0].clone(); levels as usize]);
    Ok(())
}
