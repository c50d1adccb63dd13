//! A frame's loads, and changes to them.

use serde_json::{Value, json};

use super::super::Result;
use super::super::measure::{AREA_LOAD, FORCE, LINE_LOAD, Measure};
use super::super::sheet::{Mention, Sheet};
use crate::reader::role::{Across, Axis, Case, Op, Place, Role, Up, What};
use crate::reader::{Choice, Question};

pub fn loads(sheet: &mut Sheet, stories: usize) -> Result {
    let earlier = sheet.spec["loads"].as_array().map_or(0, Vec::len);
    if earlier == 0 {
        sheet.set("/loads", json!([]));
    }
    let all = sheet.take(|role| matches!(role.what, What::AreaLoad | What::LineLoad | What::Lateral));
    let (numbers, words): (Vec<Mention>, Vec<Mention>) = all.iter().partition(|mention| mention.number.is_some());
    words.iter().try_for_each(|words| edit(sheet, *words))?;
    self_weight(sheet)?;
    let earlier = list(sheet).len();
    let roofed =
        numbers.iter().any(|m| m.role.place == Place::Roof) || list(sheet).iter().any(|load| load["on"] == "roof");
    let mut rest = &numbers[..];
    let mut seen: Vec<Mention> = Vec::new();
    while let [first, ..] = *rest {
        let like =
            |m: &&Mention| m.role.what == What::Lateral && Role { place: first.role.place, ..m.role } == first.role;
        let length = if first.role.what == What::Lateral { rest.iter().take_while(like).count() } else { 1 };
        let (group, tail) = rest.split_at(length);
        rest = tail;
        if let Some(twin) =
            seen.iter().find(|m| m.role == first.role && (m.value() == first.value() || m.role.what == What::Lateral))
        {
            let text = format!("Are {} and {} two loads, or one said twice?", sheet.quote(*twin), sheet.quote(first));
            let two = Choice::new("two loads", first.atoms(), Role { op: Op::New, ..first.role });
            let one = Choice::new(format!("only {}", sheet.quote(*twin)), group.iter().map(|m| m.at), Role::default());
            return Err(Question::new(text).offering(vec![one, two]).into());
        }
        seen.push(first);
        // "On the north face instead" moves the one like load, where "on the north face" adds another.
        let found = |role| list(sheet)[..earlier].iter().filter(|load| matches(load, role)).count();
        let elsewhere = found(first.role) == 0 && found(faceless(first.role)) == 1;
        if elsewhere && first.role.op == Op::None && sheet.request.has("instead time move moved switch") {
            edit(sheet, first)?;
        }
        let matching: Vec<usize> = (0..earlier).filter(|index| matches(&list(sheet)[*index], first.role)).collect();
        match (first.role.op, &matching[..]) {
            (Op::Add | Op::Sub | Op::Times, [_, ..]) => {
                matching.iter().try_for_each(|index| scale(sheet, *index, first))?
            }
            (Op::Sub | Op::Times, []) => return sheet.reject(first, "there is no such load to change"),
            (Op::None, [index]) => amounts(sheet, *index, group, stories)?,
            (Op::None, [_, _, ..]) => return sheet.reject(first, "several loads are like that; name its case"),
            _ => add(sheet, group, stories, roofed)?,
        }
    }
    if list(sheet).is_empty() {
        sheet.remove("/loads");
    }
    Ok(())
}

fn list(sheet: &Sheet) -> Vec<Value> {
    sheet.spec["loads"].as_array().cloned().unwrap_or_default()
}

fn faces(role: Role) -> Vec<&'static str> {
    let sides = [
        (role.across == Across::West, "left"),
        (role.across == Across::East, "right"),
        (role.up == Up::South, "front"),
        (role.up == Up::North, "back"),
    ];
    sides.into_iter().filter_map(|(named, face)| named.then_some(face)).collect()
}

fn faceless(role: Role) -> Role {
    Role { across: Across::None, up: Up::None, ..role }
}

fn measure(role: Role) -> Measure {
    match role.what {
        What::AreaLoad => AREA_LOAD,
        What::LineLoad => LINE_LOAD,
        _ => FORCE,
    }
}

/// Whether `load` is one that `role` speaks of; what the role leaves unsaid matches anything.
fn matches(load: &Value, role: Role) -> bool {
    let on = load["on"].as_str().unwrap_or("all");
    load["type"] == role.what.tag()
        && (role.case == Case::None || load["case"] == role.case.tag())
        && (faces(role).is_empty() || faces(role).iter().any(|face| load["face"] == *face))
        && (role.what != What::AreaLoad
            || match role.place {
                Place::Roof => on == "roof",
                Place::Floors => on != "roof",
                _ => true,
            })
}

/// Removes loads, or moves one to another face.
fn edit(sheet: &mut Sheet, words: Mention) -> Result {
    let mut loads = list(sheet);
    if words.role.op == Op::Remove {
        loads.retain(|load| !matches(load, words.role));
        if sheet.changing && loads.len() == list(sheet).len() {
            return sheet.reject(words, "there is no such load");
        }
    } else {
        let mut moved = loads.iter_mut().filter(|load| matches(load, faceless(words.role)));
        match (moved.next(), moved.next(), &faces(words.role)[..]) {
            (Some(load), None, [face]) => load["face"] = json!(face),
            _ => return sheet.reject(words, "it gives no number"),
        }
    }
    sheet.set("/loads", loads);
    Ok(())
}

fn self_weight(sheet: &mut Sheet) -> Result {
    let said = sheet.take(|role| role.what == What::SelfWeight);
    let Some(&first) = said.first() else { return Ok(()) };
    if let Some(other) = said.iter().find(|other| (other.role.op == Op::Remove) != (first.role.op == Op::Remove)) {
        return sheet.conflict(first, *other);
    }
    let mut loads = list(sheet);
    loads.retain(|load| load["type"] != "self_weight");
    if first.role.op == Op::Remove {
        sheet.set("/self_weight", false);
    } else {
        sheet.remove("/self_weight");
        loads.push(json!({ "type": "self_weight" }));
    }
    sheet.set("/loads", loads);
    Ok(())
}

fn scale(sheet: &mut Sheet, index: usize, by: Mention) -> Result {
    let paths = match sheet.spec["loads"][index]["values"].as_array() {
        Some(values) => (0..values.len()).map(|story| format!("/loads/{index}/values/{story}")).collect(),
        None => vec![format!("/loads/{index}/value")],
    };
    paths.iter().try_for_each(|path| sheet.put_measure(path, by, measure(by.role)))
}

fn add(sheet: &mut Sheet, group: &[Mention], stories: usize, roofed: bool) -> Result {
    let role = group[0].role;
    let mut load = json!({ "type": role.what.tag() });
    let says = |words: &str| {
        let (request, at) = (sheet.request, group[0].at);
        (at.saturating_sub(5)..at + 9).any(|other| request.is(other, words) && request.distance(at, other) < 20)
    };
    // "Floor load" means every slab, unless the roof is spoken of.
    let floors_only = match role.place {
        Place::Floors => roofed || sheet.request.has("roof roofs terrace") || says("only"),
        _ => roofed && says("floor floors") && !says("roof roofs all every each finish finishes"),
    };
    match (role.what, role.place) {
        (What::AreaLoad, _)
            if says("including incl") && says("roof roofs") && says("all every each") && !says("not") => {}
        (What::AreaLoad, Place::Roof) => load["on"] = json!("roof"),
        (What::AreaLoad, _) if floors_only => load["on"] = json!("floors"),
        (What::LineLoad, Place::Roof) => {
            return sheet.reject(group[0], "from a description a line load goes on every girder");
        }
        (What::Lateral, Place::Open) => {
            let offer = |text, place| Choice::new(text, group.iter().map(|m| m.at), Role { place, ..role });
            let choices = vec![offer("on each joint", Place::None), offer("the story's total", Place::PerStory)];
            return Err(Question::new(format!(
                "Is {} on each joint of the face, or a whole story's force?",
                sheet.quote(group[0])
            ))
            .offering(choices)
            .into());
        }
        _ => {}
    }
    let named = [Case::Wind, Case::Seismic]
        .map(|case| sheet.request.sentence(group[0].at).any(|at| sheet.request.is(at, case.tag())));
    let alone = sheet.roles.iter().all(|other| other.what != What::Lateral || *other == role)
        && !sheet.request.has("no not nor");
    match (role.case, role.what, named) {
        (Case::None, What::Lateral, [wind, seismic]) if wind != seismic && alone => {
            load["case"] = json!(if wind { "wind" } else { "seismic" })
        }
        (Case::None, ..) => {}
        (case, ..) => load["case"] = json!(case.tag()),
    }
    let faces = if role.what == What::Lateral { faces(role) } else { vec![""] };
    if faces.is_empty() {
        let sides =
            [(Across::West, Up::None), (Across::East, Up::None), (Across::None, Up::South), (Across::None, Up::North)];
        let offer = |(across, up): (Across, Up)| {
            Choice::new(
                format!("{}{}", across.tag(), up.tag()),
                group.iter().map(|m| m.at),
                Role { across, up, ..role },
            )
        };
        return Err(Question::new(format!("Which face does {} push on?", sheet.quote(group[0])))
            .offering(sides.map(offer).into())
            .into());
    }
    for face in faces {
        let mut loads = list(sheet);
        loads.push(load.clone());
        let index = loads.len() - 1;
        if !face.is_empty() {
            loads[index]["face"] = json!(face);
        }
        sheet.set("/loads", loads);
        amounts(sheet, index, group, stories)?;
    }
    Ok(())
}

/// Gives the load at `index` its value, or one for each story.
fn amounts(sheet: &mut Sheet, index: usize, group: &[Mention], stories: usize) -> Result {
    let role = group[0].role;
    let mut values: Vec<String> = sheet.measures(group, measure(role))?.iter().map(ToString::to_string).collect();
    let topmost = |m: &Mention| m.role.what == What::Lateral && matches!(m.role.place, Place::Roof | Place::Last);
    match (group.iter().position(topmost), values.len()) {
        (Some(roof), 2) => values = [vec![values[1 - roof].clone(); stories - 1], vec![values[roof].clone()]].concat(),
        (Some(0), _) if values.len() == stories => values.reverse(),
        (Some(_), 1) if stories > 1 => {
            return sheet.reject_all(group, "give a force for every story, from the ground up");
        }
        (_, count) if count > 1 && count != stories => {
            return sheet.reject_all(group, &format!("there are {stories} stories"));
        }
        _ if role.axis == Axis::Down => values.reverse(),
        _ => {}
    }
    if group.iter().any(|m| m.role.place == Place::PerStory) {
        sheet.set(&format!("/loads/{index}/per"), "story");
    }
    let (key, other) = if values.len() == 1 { ("value", "values") } else { ("values", "value") };
    sheet.remove(&format!("/loads/{index}/{other}"));
    sheet.put(
        &format!("/loads/{index}/{key}"),
        if values.len() == 1 { json!(values[0]) } else { json!(values) },
        group[0],
    )
}
