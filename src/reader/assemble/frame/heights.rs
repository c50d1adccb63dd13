//! Story heights: listed, by run or range, by place, or from floor levels.

use super::super::Result;
use super::super::measure::{HEIGHT, PLAN};
use super::super::sheet::{Mention, Sheet, close, missing};
use super::{Matrix, lengths, set_lengths, steps, sum, tallest};
use crate::reader::role::{Axis, Op, Part, Place, Role, What};
use crate::units::Quantity;

/// One height and the stories that it covers.
#[derive(Clone, Copy)]
struct Tier {
    height: Mention,
    run: Option<usize>,
    from: Option<usize>,
}

/// What a request says of the heights.
pub struct Stated {
    tiers: Vec<Tier>,
    levels: Vec<Mention>,
    totals: Vec<Mention>,
}

impl Stated {
    pub fn take(sheet: &mut Sheet) -> Result<Self> {
        let heights = sheet.take(|role| role.what == What::Height);
        let mut tiers: Vec<Tier> = heights.iter().map(|&height| Tier { height, run: None, from: None }).collect();
        let extents = sheet.take(|role| matches!(role.what, What::Run | What::From | What::To));
        let groups: Vec<&[Mention]> =
            extents.chunk_by(|a, b| a.role.what == What::From && b.role.what == What::To).collect();
        for (order, group) in groups.iter().enumerate() {
            let (first, last) = (group[0], group[group.len() - 1]);
            let nearest = sheet.nearest(Mention { last: last.last, ..first }, &heights);
            let tier = if groups.len() == tiers.len() { Some(order) } else { nearest }.map(|tier| &mut tiers[tier]);
            let Some(tier) = tier.filter(|tier| tier.run.is_none() && tier.from.is_none()) else {
                return sheet.reject(first, "I cannot tell which height it belongs to");
            };
            let (start, end) = (sheet.count(first)? as usize, sheet.count(last)? as usize);
            tier.from = (first.role.what == What::From).then_some(start.min(end));
            tier.run = match (first.role.what, last.role.what) {
                (What::From, What::To) => Some(end.abs_diff(start) + 1),
                (What::Run, _) => Some(start),
                _ => None,
            };
        }
        if heights.iter().any(|height| height.role.axis == Axis::Down) {
            tiers.reverse();
        }
        Ok(Self {
            tiers,
            levels: sheet.take(|role| role.what == What::Level),
            totals: sheet.take(|role| role.what == What::Tall),
        })
    }

    /// The number of stories, where the heights alone give it.
    pub fn count(&self, sheet: &Sheet) -> Result<Option<u32>> {
        let above_base = self.levels.iter().filter(|level| level.value() > 0.0).count();
        let open = |tier: &Tier| {
            tier.run.is_none() && (tier.from.is_some() || matches!(tier.height.role.place, Place::Rest | Place::Podium))
        };
        let listed = self.tiers.len() > 1 || self.tiers.first().is_some_and(|tier| tier.run.is_some());
        let total = self.tiers.iter().map(|tier| tier.run.unwrap_or(1)).sum::<usize>();
        let count =
            if above_base > 0 { Some(above_base) } else { (listed && !self.tiers.iter().any(open)).then_some(total) };
        Ok(count.filter(|_| !sheet.changing).map(|count| count as u32))
    }

    pub fn apply(mut self, sheet: &mut Sheet, stories: &Matrix) -> Result {
        let count = tallest(stories);
        let old = lengths(sheet, "story_heights");
        self.bind_podium(sheet, count);
        let mentions: Vec<Mention> = self.tiers.iter().map(|tier| tier.height).collect();
        let mut heights: Vec<Option<Quantity>> = (0..count).map(|story| old.get(story).copied()).collect();
        if !self.levels.is_empty() {
            self.levels.sort_by(|a, b| a.value().total_cmp(&b.value()));
            self.levels.dedup_by(|a, b| a.value() == b.value());
            let mut levels = sheet.coordinates(&self.levels, HEIGHT)?;
            if levels.len() == count {
                levels.insert(0, Quantity::new(0.0, levels[0].unit));
            }
            if levels.len() > count + 1 || levels.len() <= count && self.tiers.is_empty() {
                return sheet.reject_all(&self.levels, &format!("there are {count} stories"));
            }
            if levels.len() <= count && levels[0].value > 0.0 {
                levels.insert(0, Quantity::new(0.0, levels[0].unit));
            }
            heights.iter_mut().zip(steps(&levels)).for_each(|(height, step)| *height = Some(step));
        }
        let levelled = if self.levels.is_empty() { 0 } else { heights.iter().flatten().count() };
        let podium = stories.iter().flatten().copied().filter(|cell| *cell > 0).min().unwrap_or(0) as usize;
        let Some(owners) = self.owners(count, podium, old.len().max(levelled), sheet.changing) else {
            return sheet.reject_all(
                &mentions,
                &format!("there are {count} stories; give each story's height from the ground up"),
            );
        };
        for (story, owner) in owners.into_iter().enumerate() {
            let Some(owner) = owner else { continue };
            let height = match (owner.role.op, heights[story]) {
                (Op::None | Op::New, _) => sheet.measure(owner, HEIGHT)?,
                (_, Some(old)) => sum(old, sheet.difference(owner, old, HEIGHT)?),
                _ => return sheet.reject(owner, "there is no earlier value to change"),
            };
            if story < levelled && heights[story].is_some_and(|step| !close(step, height)) {
                return sheet.conflict(self.levels[0], owner);
            }
            heights[story] = Some(height);
        }
        if let Some(last) = old.last().filter(|_| heights.contains(&None)) {
            sheet.note(format!("A new story is as high as the one below it, {last}."));
            heights.iter_mut().for_each(|height| *height = height.or(Some(*last)));
        }
        for (mention, total) in self.totals.iter().zip(sheet.measures(&self.totals, PLAN)?) {
            if sheet.changing && mentions.is_empty() {
                heights.fill(None);
            }
            let left = total.si() - heights.iter().flatten().map(|height| height.si()).sum::<f64>();
            match heights.iter().filter(|height| height.is_none()).count() {
                0 if left.abs() < 2e-3 * total.si() => {}
                open if open > 0 && left > 0.0 => {
                    let share = Quantity::from_si(left / open as f64, total.unit);
                    heights.iter_mut().for_each(|height| *height = height.or(Some(share)));
                }
                _ => return sheet.reject(*mention, "the story heights do not add up to that"),
            }
        }
        let Some(heights) = heights.into_iter().collect::<Option<Vec<Quantity>>>() else {
            let place = if mentions.is_empty() { Place::None } else { Place::Rest };
            let question = format!(
                "How high are the {}stories? For example \"3.5 m\".",
                if mentions.is_empty() { "" } else { "other " }
            );
            return missing(Role { place, ..Role::of(What::Height, Part::None) }, &question);
        };
        set_lengths(sheet, "story_heights", &heights);
        Ok(())
    }

    /// In "two stories of 5 m, and a tower of more at 3 m", the first height is for both of the two.
    fn bind_podium(&mut self, sheet: &Sheet, count: usize) {
        let [low, high] = &mut self.tiers[..] else { return };
        let base = (low.height.at.saturating_sub(4)..low.height.at)
            .find(|at| sheet.roles[*at] == Role::of(What::Stories, Part::None));
        let base = base
            .and_then(|at| sheet.request.number(at))
            .map(|number| number.value as usize)
            .filter(|base| *base < count);
        let plain = |tier: &Tier| tier.run.is_none() && tier.from.is_none() && tier.height.role.op == Op::None;
        let upper = matches!(high.height.role.place, Place::None | Place::Rest);
        if base.is_some()
            && !sheet.changing
            && plain(low)
            && plain(high)
            && low.height.role.place == Place::None
            && upper
        {
            (low.run, high.height.role.place) = (base, Place::Rest);
        }
    }

    /// The mention that gives each story's height, or nothing where they cannot be matched to `count` stories.
    fn owners(&self, count: usize, podium: usize, known: usize, changing: bool) -> Option<Vec<Option<Mention>>> {
        let mut owners = vec![None; count];
        let (added, tiers): (Vec<Tier>, Vec<Tier>) = self.tiers.iter().partition(|tier| tier.height.role.op == Op::New);
        let fresh = count.saturating_sub(known);
        if added.len() > 1 && added.len() != fresh || added.len() > fresh {
            return None;
        }
        for story in (0..fresh).filter(|_| !added.is_empty()) {
            owners[known + story] = Some(added[story.min(added.len() - 1)].height);
        }
        let placed = |place: Place| tiers.iter().filter(move |tier| tier.height.role.place == place);
        let (mut low, mut high) = (0, if added.is_empty() { count } else { known });
        // A height said twice for the same stories counts once.
        let once = |place: Place| {
            let mut all: Vec<Tier> = placed(place).copied().collect();
            all.dedup_by(|a, b| a.height.value() == b.height.value() && a.run == b.run);
            (all.len() <= 1).then_some(all.pop())
        };
        if let Some(last) = once(Place::Last)? {
            let start = high.checked_sub(last.run.unwrap_or(1))?;
            owners[start..high].fill(Some(last.height));
            high = start;
        }
        let (first, rest) = (once(Place::First)?, once(Place::Rest)?);
        let mut listed: Vec<Tier> = placed(Place::None).copied().collect();
        if listed.iter().all(|tier| tier.from.is_some()) {
            listed.sort_by_key(|tier| tier.from);
        }
        let ordinal = [Place::Second, Place::Third].map(|place| {
            placed(place).next().map(|tier| Tier { from: Some(place as usize + 1), run: Some(1), ..*tier })
        });
        let mut sequence: Vec<Tier> =
            first.into_iter().chain(once(Place::Podium)?).chain(ordinal.into_iter().flatten()).collect();
        let same = listed.iter().all(|tier| tier.run.is_none() && tier.height.value() == listed[0].height.value());
        let covered = sequence.len() + listed.len() == high;
        let mut rest = rest;
        if rest.is_none()
            && !covered
            && (same && listed.len() < 3 || listed.last().is_some_and(|tier| tier.from.is_some() && tier.run.is_none()))
        {
            rest = listed.pop();
            listed.retain(|_| !same);
        }
        sequence.extend(listed);
        if sequence.len() + usize::from(rest.is_some()) + usize::from(high < count && added.is_empty()) == 0
            && !tiers.is_empty()
        {
            return None;
        }
        for tier in sequence {
            // Where other stories keep or take another height, a range stands at its own numbers.
            if let Some(from) = tier.from.filter(|from| (changing || rest.is_some()) && *from > low + 1) {
                low = from - 1;
            }
            let end = if tier.height.role.place == Place::Podium {
                tier.run.unwrap_or(podium)
            } else {
                low + tier.run.unwrap_or(1)
            };
            owners.get_mut(low..end).filter(|_| end <= high)?.fill(Some(tier.height));
            low = end;
        }
        if let Some(rest) = rest {
            let alone = rest.height.role.place == Place::Rest && tiers.len() == 1 && known > 0;
            let start = if alone {
                if changing { 1 } else { known }
            } else {
                rest.from.filter(|_| changing).map_or(0, |from| from.saturating_sub(1))
            };
            let open: Vec<usize> = (start..high).filter(|story| owners[*story].is_none()).collect();
            if rest.run.is_some_and(|run| run != open.len()) || open.is_empty() && known == 0 {
                return None;
            }
            open.into_iter().for_each(|story| owners[story] = Some(rest.height));
        }
        Some(owners)
    }
}
