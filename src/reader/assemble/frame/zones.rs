//! Parts of the plan named in words: "the north-east corner", "the two west bays", "bay 2 of row 3".

use super::super::Result;
use super::super::sheet::{Mention, Sheet};
use super::{Matrix, plan};
use crate::reader::lexer::{Form, Number};
use crate::reader::role::{Across, Axis, Op, Part, Place, Role, Up, What};

/// Words this far apart, by [`crate::reader::Request::distance`], are in one clause.
const SAME_CLAUSE: usize = 19;

struct Zone {
    words: Mention,
    /// Its bays along X and Y, where they are given by number.
    numbered: [Vec<usize>; 2],
    /// How many bays it covers along X and Y, where that is said.
    extent: [Option<usize>; 2],
    void: bool,
    stories: Option<Mention>,
    /// Its cells, as row and column.
    cells: Vec<(usize, usize)>,
}

pub struct Zones {
    zones: Vec<Zone>,
    size: usize,
}

/// Takes the zones of a plan with `bays` along X and Y.
pub fn take(sheet: &mut Sheet, bays: [usize; 2]) -> Result<Zones> {
    let mut zones: Vec<Zone> = Vec::new();
    let mut previous: Option<Mention> = None;
    for mention in sheet.take(|role| matches!(role.what, What::Region | What::Index)) {
        let axis = usize::from(mention.role.axis == Axis::Y);
        let near = previous.is_some_and(|previous| sheet.apart(previous, mention) <= SAME_CLAUSE + 26);
        let joins = zones.last().filter(|_| near).is_some_and(|zone| match (mention.role.what, previous) {
            (What::Index, Some(previous)) if previous.role == mention.role => true,
            (What::Index, _) => zone.open(axis),
            (_, Some(previous)) => {
                previous.role.what == What::Index
                    && sheet.apart(previous, mention) <= SAME_CLAUSE
                    && zone.open(usize::from(mention.role.across == Across::None))
            }
            _ => false,
        });
        if !joins {
            zones.push(Zone {
                words: mention,
                numbered: Default::default(),
                extent: [None; 2],
                void: false,
                stories: None,
                cells: Vec::new(),
            });
        }
        let Some(zone) = zones.last_mut() else { continue };
        zone.void |= mention.role.op == Op::Remove;
        if mention.role.what == What::Region {
            zone.words = mention;
        } else {
            let parts = mention.parted();
            for (offset, part) in parts.iter().enumerate() {
                let axis = (axis + offset) % 2;
                let number = if sheet.request.is(part.at, "last") { bays[axis] } else { sheet.count(*part)? as usize };
                if !(1..=bays[axis]).contains(&number) {
                    return sheet.reject(mention, &format!("the bays that way are 1 to {}", bays[axis]));
                }
                let range = previous.is_some_and(|last| {
                    (last.last + 1..mention.at).any(|at| sheet.request.is(at, "to - through thru"))
                });
                let from =
                    zone.numbered[axis].last().filter(|_| range).map_or(number - 1, |last| (last + 1).min(number - 1));
                zone.numbered[axis].extend(from..number);
            }
        }
        previous = Some(mention);
    }
    let anchors: Vec<Mention> = zones.iter().map(|zone| zone.words).collect();
    let (mut last_both, mut shared) = (None, false);
    for extent in sheet.take(|role| role.what == What::Bays && role.part == Part::Zone) {
        let Some(index) = sheet.nearest(extent, &anchors) else {
            return sheet.reject(extent, "I cannot tell which part of the plan it is");
        };
        let (zone, count) = (&mut zones[index], sheet.count(extent)? as usize);
        shared |= (extent.at.saturating_sub(3)..extent.at).any(|at| sheet.request.is(at, "each both"));
        let axes = match extent.role.axis {
            Axis::X => 0..1,
            Axis::Y => 1..2,
            // The second number of "2x3" is along Y.
            Axis::Both if last_both.replace(index) == Some(index) => {
                zone.extent[1] = None;
                1..2
            }
            Axis::Both => 0..2,
            _ if zone.open(1) && !zone.open(0) => 0..1,
            _ if zone.open(0) && !zone.open(1) => 1..2,
            _ => return sheet.reject(extent, "I cannot tell whether that is along X or Y"),
        };
        if axes.into_iter().any(|axis| zone.extent[axis].replace(count).is_some_and(|other| other != count)) {
            return sheet.reject(extent, "that part already has another size");
        }
    }
    // "Each two bays long" sizes them all.
    let sized: Vec<_> = zones.iter().map(|zone| zone.extent).filter(|extent| *extent != [None; 2]).collect();
    if let ([extent], true) = (&sized[..], shared) {
        zones.iter_mut().for_each(|zone| zone.extent = *extent);
    }
    let changing = sheet.changing;
    let mut counts = sheet.take(|role| role.what == What::Stories && counts_for_zone(role, changing));
    counts.retain(|count| count.number.is_some());
    // "Only goes up two stories" is its height, and no addition.
    for count in counts.iter_mut().filter(|count| !changing && count.role.op == Op::Add) {
        let says = |words: &str| (count.at.saturating_sub(4)..count.at + 3).any(|at| sheet.request.is(at, words));
        count.role.op = if (count.at.saturating_sub(4)..count.at).any(|at| sheet.request.is(at, "only"))
            && !says("more further another extra higher")
        {
            Op::None
        } else {
            Op::Add
        };
    }
    if let ([zone], []) = (&mut zones[..], &counts[..]) {
        counts.extend(top_set_back(sheet, zone.words));
        zone.void &= counts.is_empty();
    }
    let standing: Vec<usize> = (0..zones.len()).filter(|zone| !zones[*zone].void).collect();
    for (order, &zone) in standing.iter().enumerate() {
        let index = if standing.len() == counts.len() { Some(order) } else { sheet.nearest(anchors[zone], &counts) };
        let Some(index) = index else { return sheet.reject(anchors[zone], "I cannot tell how many stories it has") };
        zones[zone].stories = Some(counts[index]);
    }
    if let Some(lost) = counts
        .iter()
        .find(|count| !zones.iter().any(|zone| zone.stories.is_some_and(|own| own.value() == count.value())))
    {
        return sheet.reject(*lost, "I cannot tell which part of the plan it is for");
    }
    for zone in &mut zones {
        zone.cells = zone.locate(sheet, bays)?;
    }
    Ok(Zones { zones, size: bays[0] * bays[1] })
}

/// Whether a story count is a zone's. In a new request, only a zone can have "more" or "fewer".
pub fn counts_for_zone(role: Role, changing: bool) -> bool {
    role.part == Part::Zone || !changing && matches!(role.op, Op::Add | Op::Sub) && role.place != Place::Plus
}

/// "The top story is set back from the west" takes one story from the zone that `words` name.
fn top_set_back(sheet: &Sheet, words: Mention) -> Option<Mention> {
    let request = sheet.request;
    let says = |first: &str, then: &str| {
        request.sentence(words.at).find(|at| request.is(*at, first) && request.is(at + 1, then))
    };
    says("set steps stepped sets", "back - in")?;
    let at = says("top uppermost topmost highest", "story storey floor level")?;
    let role = Role { op: Op::Sub, ..Role::of(What::Stories, Part::Zone) };
    Some(Mention { at, last: at + 1, role, number: Some(Number::new(1.0, Form::Spelled)) })
}

impl Zone {
    /// Whether nothing yet says where it lies along an axis.
    fn open(&self, axis: usize) -> bool {
        let role = self.words.role;
        let named = role.what == What::Region && [role.across != Across::None, role.up != Up::None][axis];
        self.numbered[axis].is_empty() && !named
    }

    fn locate(&self, sheet: &Sheet, bays: [usize; 2]) -> Result<Vec<(usize, usize)>> {
        let role = self.words.role;
        let plural = self.words.atoms().any(|at| sheet.request.is(at, "bays cells panels"));
        let mut along = [Vec::new(), Vec::new()];
        for axis in 0..2 {
            let (all, side) = (bays[axis], [role.across as usize, role.up as usize][axis]);
            let count = self.extent[axis].unwrap_or(if side == 2 && all % 2 == 0 && plural { 2 } else { 1 });
            along[axis] = match side {
                _ if count > all => Vec::new(),
                _ if !self.numbered[axis].is_empty() => self.numbered[axis].clone(),
                0 if matches!(role.place, Place::Corner | Place::Edge | Place::Ends) => {
                    (0..count).chain(all - count..all).collect()
                }
                0 if self.extent[axis].is_none_or(|count| count == all) => (0..all).collect(),
                1 => (0..count).collect(),
                2 if (all - count).is_multiple_of(2) => ((all - count) / 2..(all + count) / 2).collect(),
                3 => (all - count..all).collect(),
                _ => Vec::new(),
            };
        }
        let inside = |row: &usize, column: &usize| match role.place {
            Place::Edge => along[0].contains(column) || along[1].contains(row),
            _ => along[0].contains(column) && along[1].contains(row),
        };
        let cells: Vec<_> = (0..bays[1])
            .flat_map(|row| (0..bays[0]).map(move |column| (row, column)))
            .filter(|(r, c)| inside(r, c))
            .collect();
        if cells.is_empty() || cells.len() == bays[0] * bays[1] && cells.len() > 1 {
            let why = format!(
                "I cannot tell which bays of the {} x {} plan it is; number them from the south-west",
                bays[0], bays[1]
            );
            return sheet.reject(self.words, &why);
        }
        Ok(cells)
    }
}

impl Zones {
    pub fn count_stories(&self) -> bool {
        self.zones.iter().any(|zone| zone.stories.is_some())
    }

    pub fn cover_all(&self) -> bool {
        let cells: std::collections::BTreeSet<_> = self.zones.iter().flat_map(|zone| &zone.cells).collect();
        cells.len() == self.size
    }

    /// Applies the zones in the order written, except that each comes after any that it lies within.
    pub fn apply(mut self, sheet: &Sheet, matrix: &mut Matrix) -> Result {
        let within = |inner: &Zone, outer: &Zone| {
            inner.cells.len() < outer.cells.len() && inner.cells.iter().all(|cell| outer.cells.contains(cell))
        };
        while let Some(next) = self.zones.iter().position(|zone| !self.zones.iter().any(|outer| within(zone, outer))) {
            let zone = self.zones.remove(next);
            for (row, column) in zone.cells {
                let old = matrix[row][column];
                matrix[row][column] = match zone.stories {
                    None => 0,
                    Some(count) if count.role.op == Op::None => plan::stories(sheet, count)?,
                    Some(_) if old == 0 => 0,
                    Some(count) => sheet.changed_count(Some(old), count)?,
                };
            }
        }
        Ok(())
    }
}
