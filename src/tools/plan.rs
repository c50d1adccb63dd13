//! Changes to a frame's matrix of stories that follow a rule, so that no model writes a matrix out.

/// Stories in each cell; the first row is the south one.
pub type Matrix = Vec<Vec<u32>>;

/// The sides of a plan that a rule can work from; the last is all four.
pub const SIDES: [&str; 5] = ["east", "west", "north", "south", "all"];

/// The plan that loses `bays` bays on `side` after every `stories` stories.
pub fn step_back(matrix: &Matrix, side: &str, bays: u32, stories: u32) -> Result<Matrix, String> {
    if bays == 0 || stories == 0 {
        return Err("a step needs at least one bay and one story".into());
    }
    reshaped(matrix, side, |height, inward, _| Some(height.min((inward / bays + 1).saturating_mul(stories))))
}

/// The plan in which each bay is `stories` lower than the one before it, going towards `side`.
pub fn slope(matrix: &Matrix, side: &str, stories: u32) -> Result<Matrix, String> {
    let lowered =
        |height: u32, inward: u32, deepest: u32| height.checked_sub((deepest - inward).saturating_mul(stories));
    reshaped(matrix, side, |height, inward, deepest| lowered(height, inward, deepest).filter(|left| *left > 0))
}

/// Applies `rule` to each cell but the voids: to its stories, its distance in bays from `side`, and the largest such.
fn reshaped(matrix: &Matrix, side: &str, rule: impl Fn(u32, u32, u32) -> Option<u32>) -> Result<Matrix, String> {
    let (rows, columns) = (matrix.len(), matrix.first().map_or(0, Vec::len));
    let inward = |row: usize, column: usize| {
        let distances = [columns - 1 - column, column, rows - 1 - row, row];
        let own = SIDES.iter().zip(distances).find(|(name, _)| **name == side);
        own.map_or(distances.into_iter().min().unwrap_or(0), |(_, distance)| distance) as u32
    };
    let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let deepest = cells().map(|(row, column)| inward(row, column)).max().unwrap_or(0);
    let mut changed = matrix.clone();
    for (row, column) in cells().filter(|(row, column)| matrix[*row][*column] > 0) {
        changed[row][column] =
            rule(matrix[row][column], inward(row, column), deepest).ok_or("that leaves a bay with no stories")?;
    }
    match changed.iter().flatten().max() == matrix.iter().flatten().max() {
        true if changed == *matrix => Err("that changes nothing".into()),
        true => Ok(changed),
        false => Err("the plan runs out of bays below the top story".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plans_follow_their_rule_and_keep_their_voids() {
        let block = vec![vec![6, 6, 6, 0], vec![6, 6, 6, 6]];
        assert_eq!(step_back(&block, "east", 1, 2).unwrap(), [[6, 6, 4, 0], [6, 6, 4, 2]]);
        assert_eq!(step_back(&block, "west", 2, 3).unwrap(), [[3, 3, 6, 0], [3, 3, 6, 6]]);
        assert_eq!(step_back(&vec![vec![4; 3]; 3], "all", 1, 2).unwrap(), [[2, 2, 2], [2, 4, 2], [2, 2, 2]]);
        assert_eq!(slope(&block, "south", 2).unwrap(), [[4, 4, 4, 0], [6, 6, 6, 6]]);
        assert_eq!(slope(&block, "east", 1).unwrap(), [[6, 5, 4, 0], [6, 5, 4, 3]]);
        assert!(step_back(&block, "north", 1, 2).is_err() && slope(&block, "east", 2).is_err());
    }
}
