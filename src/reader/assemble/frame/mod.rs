//! Building frames: the grid, the plan, the story heights, the members and the loads.

mod grid;
mod heights;
mod loads;
mod members;
mod plan;
mod zones;

use super::Result;
use super::sheet::Sheet;
use crate::reader::role::What;
use crate::units::Quantity;

/// Stories in each cell; the first row is the south one.
type Matrix = Vec<Vec<u32>>;

pub fn frame(sheet: &mut Sheet) -> Result {
    let plan = plan::Stated::take(sheet)?;
    let mut stories: Matrix = serde_json::from_value(sheet.spec["stories"].clone()).unwrap_or_default();
    let cells = grid::grids(sheet, &plan, &mut stories)?;
    let heights = heights::Stated::take(sheet)?;
    let stories = plan.apply(sheet, cells, stories, heights.count(sheet)?)?;
    heights.apply(sheet, &stories)?;
    sheet.put_flag(What::Fixed, "/supports", "fixed")?;
    sheet.put_flag(What::Pinned, "/supports", "pinned")?;
    members::members(sheet)?;
    loads::loads(sheet, tallest(&stories))?;
    sheet.set("/stories", stories);
    Ok(())
}

fn tallest(stories: &Matrix) -> usize {
    stories.iter().flatten().copied().max().unwrap_or(0) as usize
}

/// The lengths that the spec lists under `key`.
fn lengths(sheet: &Sheet, key: &str) -> Vec<Quantity> {
    sheet.spec[key].as_array().into_iter().flatten().filter_map(|value| value.as_str()?.parse().ok()).collect()
}

fn set_lengths(sheet: &mut Sheet, key: &str, lengths: &[Quantity]) {
    sheet.set(&format!("/{key}"), lengths.iter().map(Quantity::to_string).collect::<Vec<_>>());
}

/// `a` plus `b`, in the unit of `a`.
fn sum(a: Quantity, b: Quantity) -> Quantity {
    Quantity::new(a.value + b.to(a.unit).value, a.unit)
}

/// The steps between coordinates.
fn steps(coordinates: &[Quantity]) -> Vec<Quantity> {
    coordinates.windows(2).map(|pair| sum(pair[1], Quantity::new(-pair[0].value, pair[0].unit))).collect()
}
