//! The matrix of the number of stories: as written, by bay, or as one count with zones.

use super::super::Result;
use super::super::sheet::{Mention, Sheet, missing};
use super::{Matrix, tallest, zones};
use crate::reader::lexer::Kind;
use crate::reader::role::{Axis, Op, Part, Place, Role, What};

/// What a request says of the plan.
pub struct Stated {
    cells: Vec<Mention>,
    counts: Vec<Mention>,
    reversed: bool,
}

impl Stated {
    pub fn take(sheet: &mut Sheet) -> Result<Self> {
        let zoned = sheet.roles.iter().any(|role| matches!(role.what, What::Region | What::Index));
        let (changing, whole) = (sheet.changing, !zoned && sheet.request.has("whole entire everywhere"));
        Ok(Self {
            cells: sheet.take(|role| role.what == What::Matrix).into_iter().flat_map(Mention::parted).collect(),
            counts: sheet.take(|role| {
                role.what == What::Stories && (whole && changing || !zones::counts_for_zone(role, changing))
            }),
            reversed: sheet.flag(What::Reversed).is_some(),
        })
    }

    /// The story counts of bays that a change adds.
    pub fn of_new_bays(&self) -> Vec<Mention> {
        self.counts.iter().copied().filter(|count| count.role.op == Op::New).collect()
    }

    fn along(&self, axis: Axis) -> Vec<Mention> {
        self.counts
            .iter()
            .filter(|count| count.role.axis == axis && count.role.op != Op::New)
            .flat_map(|count| count.parted())
            .collect()
    }

    /// The number of bays along `axis` that the plan implies.
    pub fn bays(&self, sheet: &Sheet, axis: Axis) -> Option<usize> {
        let written =
            self.columns(sheet).map(|columns| if axis == Axis::X { columns } else { self.cells.len() / columns });
        written.or(Some(self.along(axis).len()).filter(|count| *count > 1))
    }

    /// How strongly each cell of the written matrix is parted from the next.
    fn separators(&self, sheet: &Sheet) -> Vec<usize> {
        let request = sheet.request;
        let strength = |at: usize| match at {
            _ if request.is(at, "\n ] ) } ⟧ >") => 6,
            _ if request.is(at, "; .") => 5,
            _ if request.is(at, ":") || request.atoms[at].kind != Kind::Mark && !request.is(at, "and") => 4,
            _ if request.is(at, "/ |") => 3,
            _ if request.is(at, "and") => 2,
            _ => usize::from(request.is(at, ",")),
        };
        self.cells.windows(2).map(|pair| (pair[0].last + 1..pair[1].at).map(strength).max().unwrap_or(0)).collect()
    }

    /// The length of the written rows, which end at stronger separators than any within them.
    fn columns(&self, sheet: &Sheet) -> Option<usize> {
        let separators = self.separators(sheet);
        let lengths = (1..=self.cells.len()).filter(|columns| self.cells.len().is_multiple_of(*columns));
        // Rows may also end at anything other than the one separator that parts their cells.
        let between = |pair: &[Mention]| {
            sheet.request.atoms[(pair[0].last + 1).min(pair[1].at)..pair[1].at]
                .iter()
                .map(|atom| atom.text.as_str())
                .collect()
        };
        let texts: Vec<String> = self.cells.windows(2).map(between).collect();
        let regular = |columns: &usize| {
            (2..self.cells.len()).contains(columns)
                && texts.iter().zip(1..).all(|(text, at)| (*text == texts[0]) == (at % columns != 0))
        };
        lengths.clone().find(regular).or(lengths.into_iter().find(|columns| {
            let strengths = |between: bool| {
                separators
                    .iter()
                    .enumerate()
                    .filter(move |(at, _)| ((at + 1) % columns == 0) == between)
                    .map(|(_, s)| *s)
            };
            match (strengths(true).min(), strengths(false).max()) {
                (Some(between), Some(within)) => between > within,
                (Some(between), None) => between == 6,
                (None, within) => {
                    within.is_none_or(|within| within < 5) || separators.iter().all(|s| Some(*s) == within)
                }
            }
        }))
    }

    /// The matrix for `cells` bays along X and Y; `implied` is the story count that the heights give.
    pub fn apply(
        self,
        sheet: &mut Sheet,
        [columns, rows]: [usize; 2],
        earlier: Matrix,
        implied: Option<u32>,
    ) -> Result<Matrix> {
        let (by_x, by_y) = (self.along(Axis::X), self.along(Axis::Y));
        let plain = self.along(Axis::None);
        let counted = |sheet: &Sheet, all: &[Mention]| {
            all.iter().map(|count| stories(sheet, *count)).collect::<Result<Vec<u32>>>()
        };
        let mut matrix = if !self.cells.is_empty() {
            let written = self.columns(sheet);
            let single = columns == 1 || rows == 1;
            if self.cells.len() != rows * columns || written != Some(columns) && !single {
                let shape =
                    written.map_or("rows of unequal length".into(), |n| format!("{} of {n}", self.cells.len() / n));
                return sheet.reject_all(
                    &self.cells,
                    &format!("the grid needs {rows} rows of {columns} cells, and it has {shape}"),
                );
            }
            let mut matrix: Matrix = counted(sheet, &self.cells)?.chunks(columns).map(<[u32]>::to_vec).collect();
            if self.reversed {
                matrix.reverse();
            }
            if matrix.first() != matrix.last() || rows > 3 {
                let side = if self.reversed { "north, at the highest" } else { "south, at the lowest" };
                sheet.note(format!("The first row of the story matrix is the {side} y."));
            }
            matrix
        } else if let Some((counts, bays)) =
            [(&by_x, columns), (&by_y, rows)].into_iter().find(|(counts, _)| !counts.is_empty())
        {
            if counts.len() != bays || !by_x.is_empty() && !by_y.is_empty() {
                return sheet.reject_all(counts, &format!("there are {bays} bays that way"));
            }
            let mut each = counted(sheet, counts)?;
            if self.reversed {
                each.reverse();
            }
            if by_x.is_empty() { each.iter().map(|count| vec![*count; columns]).collect() } else { vec![each; rows] }
        } else {
            earlier
        };
        let zones = zones::take(sheet, [columns, rows])?;
        if matrix.is_empty() {
            let counts = counted(sheet, &plain)?;
            if let Some(other) = counts.iter().position(|count| *count != counts[0]) {
                return sheet.conflict(plain[0], plain[other]);
            }
            let Some(count) = counts
                .first()
                .copied()
                .or(implied.filter(|_| !zones.count_stories()))
                .or(zones.cover_all().then_some(0))
            else {
                return missing(Role::of(What::Stories, Part::None), "How many stories does it have?");
            };
            matrix = vec![vec![count; columns]; rows];
        } else if self.cells.is_empty() && by_x.is_empty() && by_y.is_empty() {
            plain.iter().try_for_each(|count| restack(sheet, &mut matrix, *count))?;
        } else if let Some(count) =
            plain.iter().find(|count| stories(sheet, **count).is_ok_and(|count| count as usize != tallest(&matrix)))
        {
            return sheet.reject(*count, &format!("the tallest cell has {}", tallest(&matrix)));
        }
        zones.apply(sheet, &mut matrix)?;
        if tallest(&matrix) == 0 {
            return missing(
                Role::of(What::Stories, Part::None),
                "That leaves no story anywhere. How many stories does it have?",
            );
        }
        Ok(matrix)
    }
}

/// A story count; "G+3" is four.
pub fn stories(sheet: &Sheet, count: Mention) -> Result<u32> {
    Ok(sheet.count(count)? + u32::from(count.role.place == Place::Plus))
}

/// Changes the story count of an earlier plan, keeping its voids.
fn restack(sheet: &mut Sheet, matrix: &mut Matrix, count: Mention) -> Result {
    let top = tallest(matrix) as u32;
    let stepped = matrix.iter().flatten().any(|cell| ![0, top].contains(cell));
    let everywhere = (count.last..count.last + 6).any(|at| sheet.request.is(at, "both everywhere entire throughout"));
    let target =
        if count.role.op == Op::None { stories(sheet, count)? } else { sheet.changed_count(Some(top), count)? };
    for cell in matrix.iter_mut().flatten().filter(|cell| **cell > 0) {
        *cell = match count.role.op {
            Op::Add => *cell + (target - top.min(target)),
            Op::Sub if everywhere => cell.saturating_sub(top - target),
            Op::None if everywhere => target,
            _ if *cell == top => target,
            _ => (*cell).min(target),
        };
    }
    if stepped {
        let which =
            if everywhere || count.role.op == Op::Add { "every cell that is not a void" } else { "the tallest cells" };
        sheet.note(format!("The change in stories applies to {which}."));
    }
    Ok(())
}
