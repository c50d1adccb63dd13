//! Choosing members, cells and joints by story, gridline and position.

use std::ops::RangeInclusive;

use super::grid::{Grid, Spot, line_name};
use crate::finding::Stop;
use crate::spec::{Axis, Position, Region};

/// The box that a joint, member or cell fills. It belongs to the story of its higher corner.
#[derive(Clone, Copy)]
pub(super) struct Extent(pub Spot, pub Spot);

impl Extent {
    fn axis(self) -> Option<Axis> {
        match (self.0.x != self.1.x, self.0.y != self.1.y) {
            (true, false) => Some(Axis::X),
            (false, true) => Some(Axis::Y),
            _ => None,
        }
    }

    pub fn on_perimeter(self, grid: &Grid) -> bool {
        let Self(Spot { x, y, .. }, high) = self;
        let open = |cells: &[usize]| cells.iter().any(|&stories| stories < high.level.max(1));
        match self.axis() {
            Some(axis) => open(&grid.beside(x, y, axis)),
            None if x == high.x => open(&grid.around(x, y)),
            None => open(
                &[(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)].map(|(x, y)| grid.cell(x, y)),
            ),
        }
    }
}

type Ranges = Vec<RangeInclusive<usize>>;

/// A `where` whose names have been found on the grid.
pub(super) struct Selection<'a> {
    grid: &'a Grid,
    region: Region,
    key: String,
    stories: Ranges,
    lines: [Ranges; 2],
}

impl<'a> Selection<'a> {
    /// `key` names the spec entry that owns the region.
    pub fn new(grid: &'a Grid, key: &str, region: Option<&Region>) -> Result<Self, Stop> {
        let region = region.cloned().unwrap_or_default();
        let lines = |name: &str, text: &Option<String>, axis| {
            ranges(&format!("{key}.where.{name}"), text, 0..=grid.lines(axis).len() - 1, |n| line_name(axis, n))
        };
        Ok(Self {
            stories: ranges(&format!("{key}.where.stories"), &region.stories, 1..=grid.top(), |n| n.to_string())?,
            lines: [lines("x", &region.x, Axis::X)?, lines("y", &region.y, Axis::Y)?],
            grid,
            region,
            key: key.to_owned(),
        })
    }

    pub fn holds(&self, extent: Extent) -> bool {
        let Extent(low, high) = extent;
        let within = |ranges: &Ranges, a, b| ranges.iter().any(|range| range.contains(&a) && range.contains(&b));
        let story = high.level.max(1);
        within(&self.stories, story, story)
            && within(&self.lines[0], low.x, high.x)
            && within(&self.lines[1], low.y, high.y)
            && self.region.along.is_none_or(|axis| extent.axis() == Some(axis))
            && self.region.position.is_none_or(|place| extent.on_perimeter(self.grid) == (place == Position::Perimeter))
    }

    /// The chosen candidates; choosing none of them is an error. `noun` says what they are.
    pub fn choose<T>(&self, noun: &str, candidates: impl Iterator<Item = (T, Extent)>) -> Result<Vec<T>, Stop> {
        let chosen: Vec<T> = candidates.filter(|(_, extent)| self.holds(*extent)).map(|(item, _)| item).collect();
        if chosen.is_empty() {
            return Err(Stop::Invalid(format!(
                "`{}` selects nothing: the building has no {noun} {}. Check its `where` against the plan; a bay is \
                 named by both of its gridlines, such as \"A-B\".",
                self.key,
                describe_region(Some(&self.region))
            )));
        }
        Ok(chosen)
    }

    /// The bay panels chosen, each as the start of the girder above it. A bay that is named outright must exist.
    pub fn panels(&self, noun: &str) -> Result<Vec<(Spot, Axis)>, Stop> {
        let (grid, mut panels) = (self.grid, Vec::new());
        let named = self.region.x.is_some() && (self.region.y.is_some() || grid.is_plane());
        for (start, axis) in grid.crossings().flat_map(|spot| [(spot, Axis::X), (spot, Axis::Y)]) {
            let stack = grid.bay_stack(start, axis);
            // With no stories stated, a named bay is filled for as high as it goes.
            let highest = if named && self.region.stories.is_some() { grid.top() } else { stack.max(named.into()) };
            for spot in (1..=highest).map(|level| Spot { level, ..start }) {
                let extent = Extent(spot, spot.next(axis));
                if spot.level > stack && self.holds(extent) {
                    return Err(Stop::Invalid(format!(
                        "`{}` puts a {noun} in a void: there is no bay from {} to {} in story {}. Choose bays and \
                         stories that the building has.",
                        self.key,
                        spot.plan_name(),
                        extent.1.plan_name(),
                        spot.level
                    )));
                }
                panels.push(((spot, axis), extent));
            }
        }
        self.choose("bay", panels.into_iter())
    }
}

/// A region in words: "in stories 1-3, on gridline A".
pub fn describe_region(region: Option<&Region>) -> String {
    let Some(region) = region.filter(|region| **region != Region::default()) else { return "throughout".into() };
    let several = |text: &str| text.contains(['-', '–', ',']);
    let stories = region.stories.iter().map(|s| format!("in {} {s}", if several(s) { "stories" } else { "story" }));
    let lines = [&region.x, &region.y].into_iter().flatten();
    let lines = lines.map(|s| format!("{} {s}", if several(s) { "on gridlines" } else { "on gridline" }));
    let position = region.position.map(|place| ["on the perimeter", "in the interior"][place as usize].to_owned());
    let along = region.along.map(|axis| format!("along {axis:?}"));
    stories.chain(lines).chain(position).chain(along).collect::<Vec<_>>().join(", ")
}

fn ranges(
    key: &str,
    text: &Option<String>,
    all: RangeInclusive<usize>,
    name: impl Fn(usize) -> String,
) -> Result<Ranges, Stop> {
    let Some(text) = text else { return Ok(vec![all]) };
    let (first, last) = (name(*all.start()), name(*all.end()));
    let find = |word: &str| {
        all.clone().find(|&index| name(index).eq_ignore_ascii_case(word.trim())).ok_or_else(|| {
            Stop::Invalid(format!(
                "`{key}` is {text:?}, but the building has no {:?} there: it runs from {first} to {last}. Give one \
                 of those, a range such as \"{first}-{last}\", or a list with commas.",
                word.trim()
            ))
        })
    };
    let range = |part: &str| {
        let (from, to) = part.split_once(['-', '–']).unwrap_or((part, part));
        let (from, to) = (find(from)?, find(to)?);
        Ok(from.min(to)..=from.max(to))
    };
    text.split(',').map(range).collect()
}
