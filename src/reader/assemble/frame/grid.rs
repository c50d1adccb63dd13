//! Gridlines, from coordinates or from bays.

use super::super::Result;
use super::super::measure::{PLAN, SPAN};
use super::super::sheet::{Mention, Sheet, close, missing};
use super::{Matrix, lengths, plan, set_lengths, steps, sum};
use crate::reader::role::{Across, Axis, Op, Part, Place, Role, Up, What};
use crate::units::Quantity;

/// Sets both grids, keeps an earlier plan's `stories` in step with them, and gives the bays along X and Y.
pub fn grids(sheet: &mut Sheet, plan: &plan::Stated, stories: &mut Matrix) -> Result<[usize; 2]> {
    let of_grid = |role: Role| {
        matches!(role.what, What::Grid | What::Bays | What::Span | What::Length) && role.part == Part::None
    };
    let mentions = sheet.take(of_grid);
    let extended: Vec<Axis> = mentions
        .iter()
        .filter(|m| m.role.what == What::Bays && m.role.op == Op::Add)
        .map(|m| axis_of(m.role))
        .collect();
    let new_stories = if extended.is_empty() { Vec::new() } else { plan.of_new_bays() };
    let mut cells = [0; 2];
    for (index, (axis, key)) in [(Axis::X, "grid_x"), (Axis::Y, "grid_y")].into_iter().enumerate() {
        let along = |m: &Mention| match axis_of(m.role) {
            Axis::None if m.role.op == Op::New => extended.contains(&axis),
            Axis::None => true,
            stated => stated == axis || stated == Axis::Both,
        };
        let own: Vec<Mention> = mentions.iter().copied().filter(along).collect();
        if let Some(lost) = own.iter().find(|m| axis_of(m.role) == Axis::None && m.role.op != Op::New) {
            return sheet.reject(*lost, "I cannot tell whether that is along X or Y");
        }
        let (ends, whole): (Vec<Mention>, Vec<Mention>) = own.iter().partition(|m| {
            m.role.op == Op::New || m.role.what == What::Bays && matches!(m.role.op, Op::Add | Op::Sub | Op::Remove)
        });
        let mut lines = lengths(sheet, key);
        if !whole.is_empty() || lines.is_empty() {
            lines = gridlines(sheet, &whole, axis, &lines, plan.bays(sheet, axis))?;
        }
        let mut slices = if axis == Axis::X { transposed(stories) } else { stories.clone() };
        if let Some(last) = slices.last().cloned() {
            slices.resize(lines.len() - 1, last);
        }
        extend(sheet, &ends, &new_stories, &mut lines, &mut slices)?;
        *stories = if axis == Axis::X { transposed(&slices) } else { slices };
        cells[index] = lines.len() - 1;
        set_lengths(sheet, key, &lines);
    }
    Ok(cells)
}

fn axis_of(role: Role) -> Axis {
    match (role.axis, role.across, role.up) {
        (Axis::None, Across::West | Across::East, _) => Axis::X,
        (Axis::None, _, Up::South | Up::North) => Axis::Y,
        (axis, ..) => axis,
    }
}

fn transposed(matrix: &Matrix) -> Matrix {
    (0..matrix.first().map_or(0, Vec::len))
        .map(|j| matrix.iter().map(|row| row.get(j).copied().unwrap_or(0)).collect())
        .collect()
}

fn accumulated(start: Quantity, spans: &[Quantity]) -> Vec<Quantity> {
    let mut lines = vec![start];
    spans.iter().for_each(|span| lines.push(sum(lines[lines.len() - 1], *span)));
    lines
}

fn gridlines(
    sheet: &mut Sheet,
    mentions: &[Mention],
    axis: Axis,
    old: &[Quantity],
    hint: Option<usize>,
) -> Result<Vec<Quantity>> {
    let of = |what| -> Vec<Mention> { mentions.iter().copied().filter(|m| m.role.what == what).collect() };
    let (mut coordinates, counts, widths, totals) = (of(What::Grid), of(What::Bays), of(What::Span), of(What::Length));
    let (direction, role) = (axis.words(), |what| Role { axis, ..Role::of(what, Part::None) });
    // In "0,6 m" the comma parts two gridlines.
    if coordinates.len() == 1
        || coordinates
            .first()
            .is_some_and(|first| first.number.and_then(|n| n.pair).is_some_and(|pair| pair[0] == 0.0 && pair[1] > 0.0))
    {
        coordinates = coordinates.iter().flat_map(|mention| mention.parted()).collect();
    }
    let total = sheet.measures(&totals, PLAN)?;
    if let Some(other) = total.iter().position(|other| !close(*other, total[0])) {
        return sheet.conflict(totals[0], totals[other]);
    }
    let lines = if coordinates.len() > 1 {
        sheet.coordinates(&coordinates, SPAN)?
    } else {
        let known = hint.or(old.len().checked_sub(1));
        let spans =
            match (&widths[..], total.first(), sheet.agreed_count(if widths.is_empty() { &counts } else { &[] })?) {
                ([], Some(total), count) => match count.map(|count| count as usize).or(known) {
                    Some(count @ 1..) => vec![Quantity::new(total.value / count as f64, total.unit); count],
                    _ => return missing(role(What::Bays), &format!("How many bays are there {direction}?")),
                },
                ([], None, Some(count))
                    if !old.is_empty() && steps(old).iter().all(|span| close(*span, steps(old)[0])) =>
                {
                    vec![steps(old)[0]; count as usize]
                }
                ([], ..) => {
                    return missing(
                        role(What::Span),
                        &format!("What are the bay widths {direction}? For example \"6, 6, 4.5 m\"."),
                    );
                }
                (_, total, _) => spans(sheet, &counts, &widths, &steps(old), hint, total.copied())?,
            };
        let Some(first) = spans.first() else { return sheet.reject(mentions[0], "a frame needs at least one bay") };
        let start = coordinates.first().map(|start| Quantity::new(start.value(), first.unit));
        accumulated(start.or(old.first().copied()).unwrap_or(Quantity::new(0.0, first.unit)), &spans)
    };
    let (spans, extent) = (steps(&lines), steps(&[lines[0], lines[lines.len() - 1]])[0]);
    if total.first().is_some_and(|total| (total.si() / extent.si() - 1.0).abs() > 2e-3) {
        return sheet.reject(totals[0], &format!("the bays add up to {extent}"));
    }
    if coordinates.len() > 1 {
        if let Some(count) = counts.iter().find(|count| count.value() != spans.len() as f64) {
            return sheet.reject(*count, &format!("the gridlines make {} bays", spans.len()));
        }
        let stated = sheet.measures(&widths, SPAN)?;
        if let Some(odd) = stated.iter().position(|width| !spans.iter().any(|span| close(*span, *width))) {
            return sheet.reject(widths[odd], "the gridlines have no such bay");
        }
    }
    Ok(lines)
}

/// Every bay's width along one axis.
fn spans(
    sheet: &mut Sheet,
    counts: &[Mention],
    widths: &[Mention],
    old: &[Quantity],
    hint: Option<usize>,
    total: Option<Quantity>,
) -> Result<Vec<Quantity>> {
    let placed = |m: &Mention| m.role.place != Place::None || m.role.across != Across::None || m.role.up != Up::None;
    if widths.iter().any(|m| placed(m) || m.role.op != Op::None) {
        return by_place(sheet, counts, widths, old, hint);
    }
    let sizes = sheet.measures(widths, SPAN)?;
    let numbers = counts.iter().map(|count| Ok(sheet.count(*count)? as usize)).collect::<Result<Vec<usize>>>()?;
    let uniform = sizes.iter().all(|size| close(*size, sizes[0]));
    let whole = total.map(|total| total.si() / sizes[0].si()).filter(|count| (count - count.round()).abs() < 1e-3);
    match numbers[..] {
        [] if sizes.len() == 1 => {
            let count =
                whole.map(|count| count.round() as usize).or(hint).or(Some(old.len()).filter(|count| *count > 0));
            let axis = widths[0].role.axis;
            // Beside a list of the other axis's bays, one width is a list too.
            let across = |role: &&Role| role.what == What::Span && role.axis != axis;
            let listed_across =
                sheet.roles.iter().filter(across).count() > 1 && !sheet.request.has("grid centres centers spacing");
            if count.is_none()
                && sheet.request.has("grid bays spans centres centers spacing")
                && !listed_across
                && !sheet.request.has("single one 1")
                && !(1..3).any(|step| sheet.request.is(widths[0].last + step, "wide deep span clear across"))
            {
                return missing(
                    Role { axis, ..Role::of(What::Bays, Part::None) },
                    &format!("How many bays are there {}?", axis.words()),
                );
            }
            return Ok(vec![sizes[0]; count.unwrap_or(1)]);
        }
        [] => return Ok(sizes),
        [count]
            if count == sizes.len()
                && (count > 2 || sheet.apart(counts[0], widths[0]) > 0 || !repeats(sheet, counts[0])) =>
        {
            return Ok(sizes);
        }
        [count, ..] if sizes.len() == 1 && numbers.iter().all(|other| *other == count) => {
            return Ok(vec![sizes[0]; count]);
        }
        [count] if uniform && count > sizes.len() => return Ok(vec![sizes[0]; count]),
        _ => {}
    }
    // Each count belongs to its nearest width; the first may instead be the total of the rest.
    let repeated = |from: usize| {
        let mut repeats = vec![None; sizes.len()];
        for (count, number) in counts.iter().zip(&numbers).skip(from) {
            let width = sheet.nearest(*count, widths)?;
            repeats[width].replace(*number).is_none().then_some(())?;
        }
        Some(sizes.iter().zip(repeats).flat_map(|(size, count)| vec![*size; count.unwrap_or(1)]).collect::<Vec<_>>())
    };
    let introduces =
        numbers.len() > sizes.len() || (counts[0].last..widths[0].at).any(|at| sheet.request.is(at, ": , ( - ; . \n"));
    let as_total = repeated(1).filter(|spans| spans.len() == numbers[0] && numbers.len() > 1 && introduces);
    let loose = numbers.len() == 1
        && !repeats(sheet, counts[0])
        && !widths[1..].iter().any(|m| sheet.request.is(m.at.wrapping_sub(1), "+ a plus"));
    match as_total.or_else(|| repeated(0).filter(|_| !loose)) {
        Some(spans) => Ok(spans),
        None => sheet.reject_all(widths, "they do not match the number of bays; list every bay's width"),
    }
}

/// Whether a count is written as a multiplier: `2 @ 6`, `2x6`.
fn repeats(sheet: &Sheet, count: Mention) -> bool {
    sheet.request.is(count.last + 1, "@ x × *") || sheet.request.is(count.at.wrapping_sub(1), "+")
}

/// Widths given for the first, last, end or other bays.
fn by_place(
    sheet: &mut Sheet,
    counts: &[Mention],
    widths: &[Mention],
    old: &[Quantity],
    hint: Option<usize>,
) -> Result<Vec<Quantity>> {
    let place = |role: Role| match (role.place, role.across, role.up) {
        (Place::None, Across::West, _) | (Place::None, _, Up::South) => Place::First,
        (Place::None, Across::East, _) | (Place::None, _, Up::North) => Place::Last,
        (Place::None, ..) => Place::Rest,
        (place, ..) => place,
    };
    // "The other four" leaves out the bays that have a place.
    let others =
        counts.iter().any(|count| sheet.request.is(count.at.wrapping_sub(1), "other remaining inner interior middle"));
    let own = |m: &Mention| match place(m.role) {
        Place::Rest => 0,
        place => usize::from(others) * (1 + usize::from(place == Place::Ends)),
    };
    let placed: usize = widths.iter().map(own).sum();
    let Some(count) = sheet
        .agreed_count(counts)?
        .map(|count| count as usize + placed)
        .or(hint)
        .or(Some(old.len()))
        .filter(|count| *count > 0)
    else {
        return missing(
            Role { what: What::Bays, axis: widths[0].role.axis, ..Role::default() },
            "How many bays are there in all?",
        );
    };
    let mut given: Vec<Option<Mention>> = vec![None; count];
    let mut ordered = widths.to_vec();
    ordered.sort_by_key(|mention| place(mention.role) == Place::Rest);
    for mention in ordered {
        let inner = sheet.changing && mention.role.place == Place::Rest && widths.len() == 1;
        let bays: Vec<usize> = match place(mention.role) {
            Place::First => vec![0],
            Place::Second if count > 1 => vec![1],
            Place::Third if count > 2 => vec![2],
            Place::Last => vec![count - 1],
            Place::Ends if count > 1 => vec![0, count - 1],
            Place::Rest if inner => (1..count - 1).collect(),
            Place::Rest => (0..count).filter(|bay| given[*bay].is_none()).collect(),
            _ => Vec::new(),
        };
        if bays.is_empty() || bays.into_iter().any(|bay| given[bay].replace(mention).is_some()) {
            return sheet.reject(mention, "I cannot tell which bay it is; list every bay's width");
        }
    }
    let mut spans = Vec::new();
    for (bay, mention) in given.into_iter().enumerate() {
        spans.push(match (mention, old.get(bay)) {
            (Some(mention), _) if mention.role.op == Op::None => sheet.measure(mention, SPAN)?,
            (Some(mention), Some(old)) => sum(*old, sheet.difference(mention, *old, SPAN)?),
            (None, Some(old)) => *old,
            _ => return sheet.reject_all(widths, "some bays have no width; list every bay's width"),
        });
    }
    Ok(spans)
}

/// Adds or removes bays at either end; `slices` are the plan's strips across this axis.
fn extend(
    sheet: &mut Sheet,
    mentions: &[Mention],
    stories: &[Mention],
    lines: &mut Vec<Quantity>,
    slices: &mut Matrix,
) -> Result {
    let (counts, widths): (Vec<Mention>, Vec<Mention>) = mentions.iter().partition(|m| m.role.what == What::Bays);
    if let Some(first) = mentions.first().filter(|_| !sheet.changing || counts.is_empty() || slices.is_empty()) {
        return sheet.reject(*first, "I cannot tell where that bay goes");
    }
    let mut spans = steps(lines);
    for &mention in &counts {
        let count = if mention.number.is_some() { sheet.count(mention)? as usize } else { 1 };
        let low = mention.role.across == Across::West || mention.role.up == Up::South;
        if !low && mention.role.across == Across::None && mention.role.up == Up::None {
            sheet.note(format!("Bays are added or removed at the far end {}.", mention.role.axis.words()));
        }
        if matches!(mention.role.op, Op::Sub | Op::Remove) {
            if count >= spans.len() {
                return sheet.reject(mention, "that leaves no bay");
            }
            let gone = if low { 0..count } else { spans.len() - count..spans.len() };
            spans.drain(gone.clone());
            slices.drain(gone);
            continue;
        }
        let (end, at) = if low { (0, 0) } else { (spans.len() - 1, spans.len()) };
        let own = |all: &[Mention]| -> Vec<Mention> {
            if all.len() > 1 && counts.len() > 1 {
                sheet.nearest(mention, all).map(|at| all[at]).into_iter().collect()
            } else {
                all.to_vec()
            }
        };
        let (own_widths, height) = (own(&widths), sheet.agreed_count(&own(stories))?);
        let added = match sheet.measures(&own_widths, SPAN)?[..] {
            [] => {
                sheet.note(format!("A new bay is as wide as the one beside it, {}.", spans[end]));
                vec![spans[end]; count]
            }
            [width] => vec![width; count],
            ref each if each.len() == count && !low => each.to_vec(),
            _ => return sheet.reject_all(&own_widths, "they do not match the number of new bays"),
        };
        let slice: Vec<u32> = slices[end].iter().map(|beside| height.unwrap_or(*beside)).collect();
        spans.splice(at..at, added);
        slices.splice(at..at, vec![slice; count]);
    }
    if !counts.is_empty() {
        *lines = accumulated(lines[0], &spans);
    }
    Ok(())
}
