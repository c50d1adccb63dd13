//! The gridlines, levels and story matrix, and the names of places on them.

use crate::finding::Stop;
use crate::spec::{Axis, Frame};
use crate::units::{Length, Unit, significant};

/// The most gridlines along one axis.
const MAX_LINES: usize = 1000;
/// The most stories.
const MAX_STORIES: u32 = 500;
/// The range of a bay width or story height, in metres. Outside it, a unit has been mistyped.
const SPANS: std::ops::RangeInclusive<f64> = 0.001..=10_000.0;

/// A crossing of two gridlines at a level; level 0 is the ground. Spots sort by level, then y, then x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    /// The level.
    pub level: usize,
    /// The gridline along Y.
    pub y: usize,
    /// The gridline along X.
    pub x: usize,
}

impl Spot {
    /// The next spot along `axis`.
    pub fn next(self, axis: Axis) -> Self {
        match axis {
            Axis::X => Self { x: self.x + 1, ..self },
            Axis::Y => Self { y: self.y + 1, ..self },
        }
    }

    /// The spot one level down.
    pub fn below(self) -> Self {
        Self { level: self.level - 1, ..self }
    }

    /// Its gridline along `axis`.
    pub fn line(self, axis: Axis) -> usize {
        [self.x, self.y][axis as usize]
    }

    /// Its gridlines, such as `B3`.
    pub fn plan_name(self) -> String {
        format!("{}{}", line_name(Axis::X, self.x), self.y + 1)
    }
}

impl std::fmt::Display for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.level {
            0 => write!(f, "{} at the base", self.plan_name()),
            level => write!(f, "{} at level {level}", self.plan_name()),
        }
    }
}

/// A gridline's name: A to Z, then AA, along X; 1, 2, 3 along Y.
pub fn line_name(axis: Axis, index: usize) -> String {
    let letter = |n: usize| char::from(b'A' + (n % 26) as u8);
    match (axis, index / 26) {
        (Axis::Y, _) => (index + 1).to_string(),
        (Axis::X, 0) => letter(index).into(),
        (Axis::X, rest) => format!("{}{}", line_name(axis, rest - 1), letter(index)),
    }
}

/// The other horizontal axis.
pub fn across(axis: Axis) -> Axis {
    [Axis::Y, Axis::X][axis as usize]
}

/// A checked grid, in metres.
#[derive(Clone, Debug)]
pub struct Grid {
    /// Gridlines along X.
    pub x: Vec<f64>,
    /// Gridlines along Y; one in a plane frame.
    pub y: Vec<f64>,
    /// Elevations, from 0 at the ground.
    pub z: Vec<f64>,
    /// Stories in each cell, by row along Y.
    pub stories: Vec<Vec<u32>>,
    /// The unit that the grid was written in.
    pub unit: Unit,
}

impl Grid {
    pub(super) fn new(spec: &Frame) -> Result<Self, Stop> {
        let x = lines("grid_x", &spec.grid_x, 2)?;
        let y = lines("grid_y", &spec.grid_y, 1)?;
        let top = tallest(&spec.stories, x.len(), y.len())?;
        if spec.story_heights.len() != top {
            return Err(Stop::Invalid(format!(
                "`story_heights` lists {}, but the tallest cell in `stories` has {}. Give one height for each \
                 story, from the ground up.",
                counted(spec.story_heights.len(), "height"),
                counted(top, "story"),
            )));
        }
        let mut z = vec![0.0];
        for (story, height) in spec.story_heights.iter().enumerate() {
            if !SPANS.contains(&height.si()) {
                return Err(Stop::Invalid(format!(
                    "`story_heights` gives story {} a height of {height}. Give a height between 1 mm and 10 km.",
                    story + 1
                )));
            }
            z.push(z[story] + height.si());
        }
        // The first gridline is often a zero whose unit was not typed.
        let unit = spec.grid_x[x.len() - 1].unit;
        Ok(Self { x, y, z, stories: spec.stories.clone(), unit })
    }

    /// Whether this is a plane frame, on one gridline.
    pub fn is_plane(&self) -> bool {
        self.y.len() == 1
    }

    /// The number of stories of the tallest cell.
    pub fn top(&self) -> usize {
        self.z.len() - 1
    }

    /// The gridlines along `axis`.
    pub fn lines(&self, axis: Axis) -> &[f64] {
        [&self.x, &self.y][axis as usize]
    }

    /// A spot's coordinates.
    pub fn at(&self, spot: Spot) -> [f64; 3] {
        [self.x[spot.x], self.y[spot.y], self.z[spot.level]]
    }

    /// The height of a story, counted from 1.
    pub fn height(&self, story: usize) -> f64 {
        self.z[story] - self.z[story - 1]
    }

    /// The width of the bay that starts at `spot` and runs along `axis`.
    pub fn span(&self, spot: Spot, axis: Axis) -> f64 {
        let (lines, index) = (self.lines(axis), spot.line(axis));
        lines[index + 1] - lines[index]
    }

    /// The stories of the cell whose south-west corner is at these gridlines; 0 outside the plan.
    pub fn cell(&self, x: usize, y: usize) -> usize {
        self.stories.get(y).and_then(|row| row.get(x)).map_or(0, |&stories| stories as usize)
    }

    /// The stories of the four cells round a crossing: south-west, south-east, north-west, north-east.
    /// A plane frame's cells count on both sides of its line.
    pub fn around(&self, x: usize, y: usize) -> [usize; 4] {
        let (west, south) = (x.wrapping_sub(1), if self.is_plane() { 0 } else { y.wrapping_sub(1) });
        [self.cell(west, south), self.cell(x, south), self.cell(west, y), self.cell(x, y)]
    }

    /// The stories of the two cells beside the bay that starts at a crossing and runs along `axis`.
    pub fn beside(&self, x: usize, y: usize, axis: Axis) -> [usize; 2] {
        let [_, south_east, north_west, north_east] = self.around(x, y);
        match axis {
            Axis::X if self.is_plane() => [0, north_east],
            Axis::X => [south_east, north_east],
            Axis::Y if self.is_plane() => [0, 0],
            Axis::Y => [north_west, north_east],
        }
    }

    /// Every crossing of two gridlines, at the ground.
    pub fn crossings(&self) -> impl Iterator<Item = Spot> + use<> {
        let across = self.x.len();
        (0..self.y.len()).flat_map(move |y| (0..across).map(move |x| Spot { level: 0, y, x }))
    }

    /// The number of columns stacked at a crossing.
    pub fn stack(&self, spot: Spot) -> usize {
        self.around(spot.x, spot.y).into_iter().max().unwrap_or(0)
    }

    /// The number of girders stacked in the bay that starts at a crossing and runs along `axis`.
    pub fn bay_stack(&self, spot: Spot, axis: Axis) -> usize {
        self.beside(spot.x, spot.y, axis).into_iter().max().unwrap_or(0)
    }

    /// A length in metres, in the unit of the grid.
    pub fn written(&self, metres: f64) -> String {
        format!("{} {}", significant(metres / self.unit.factor(), 6), self.unit.symbol())
    }
}

/// A count with its noun: "1 story", "3 stories".
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ries"),
        _ => format!("{count} {noun}s"),
    }
}

fn lines(key: &str, stated: &[Length], least: usize) -> Result<Vec<f64>, Stop> {
    if !(least..=MAX_LINES).contains(&stated.len()) {
        return Err(Stop::Invalid(format!(
            "`{key}` has {}. Give between {least} and {MAX_LINES}, as coordinates such as \"0 m\", \"6 m\", \"12 m\".",
            counted(stated.len(), "gridline")
        )));
    }
    for pair in stated.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        let remedy = "List each gridline once, by its coordinate, in ascending order; bay widths must be added up.";
        let fault = match b.si() - a.si() {
            gap if SPANS.contains(&gap) => continue,
            gap if gap.abs() < *SPANS.start() => format!("repeats the gridline at {b}. {remedy}"),
            gap if gap < 0.0 => format!("descends from {a} to {b}. {remedy}"),
            _ => format!("has a bay from {a} to {b}, which is over 10 km wide. Check the units."),
        };
        return Err(Stop::Invalid(format!("`{key}` {fault}")));
    }
    Ok(stated.iter().map(|line| line.si()).collect())
}

fn tallest(stories: &[Vec<u32>], lines_x: usize, lines_y: usize) -> Result<usize, Stop> {
    let width = stories.first().map_or(0, Vec::len);
    if let Some(row) = stories.iter().position(|row| row.len() != width) {
        return Err(Stop::Invalid(format!(
            "`stories` is ragged: row {} has {}, but row 1 has {width}. Give every row one number for each bay \
             along X, with 0 for a void.",
            row + 1,
            counted(stories[row].len(), "cell")
        )));
    }
    let (rows, columns) = ((lines_y - 1).max(1), lines_x - 1);
    if (stories.len(), width) != (rows, columns) {
        let swapped = if (width, stories.len()) == (rows, columns) { "; the matrix may be transposed" } else { "" };
        return Err(Stop::Invalid(format!(
            "`stories` has {} of {}, but {lines_x} gridlines in `grid_x` and {lines_y} in `grid_y` need {} of {}. \
             Give one row for each bay along Y and one number for each bay along X{swapped}.",
            counted(stories.len(), "row"),
            counted(width, "cell"),
            counted(rows, "row"),
            counted(columns, "cell"),
        )));
    }
    match stories.iter().flatten().copied().max().unwrap_or(0) {
        0 => Err(Stop::Invalid("Every cell in `stories` is 0, a void. Give at least one cell a story.".into())),
        top @ ..=MAX_STORIES => Ok(top as usize),
        top => Err(Stop::Invalid(format!("`stories` has a cell of {top} stories. The limit is {MAX_STORIES}."))),
    }
}
