//! The symbolic factorization: which pieces meet in which fronts, and which fronts are alike.

use rustc_hash::FxHashMap;

use super::Sets;
use super::pieces::Piece;

/// A dense matrix in which some pieces are summed and its first blocks eliminated, leaving a new piece on the rest.
/// One `Front` stands for every place where the same matrices meet in the same way.
pub(super) struct Front {
    /// How many blocks it eliminates.
    pub eliminated: usize,
    /// How many blocks it has.
    pub size: usize,
    /// For each piece: its matrix, its number of blocks, then each block's position in the front.
    recipe: Vec<u32>,
    /// The blocks of each place where it occurs, one place after another.
    pub places: Vec<u32>,
    /// The longest chain of fronts that must be factored before it.
    pub depth: usize,
}

impl Front {
    /// Each piece's matrix and positions. Matrices past the elements' are what earlier fronts leave.
    pub fn parts(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut rest = &self.recipe[..];
        std::iter::from_fn(move || {
            let (&[matrix, count], tail) = rest.split_first_chunk()?;
            let positions;
            (positions, rest) = tail.split_at(count as usize);
            Some((matrix as usize, positions))
        })
    }

    /// Roughly how many operations it takes to factor.
    pub fn work(&self) -> f64 {
        27.0 * self.eliminated as f64 * (self.size as f64).powi(2)
    }
}

/// The distinct fronts, each after those that it is made from. `matrices` is the number of element matrices.
pub(super) fn plan(pieces: Vec<Piece>, mut blocks: Vec<u32>, stages: &[usize], matrices: usize) -> Vec<Front> {
    let first_stage = |blocks: &[u32]| blocks.iter().map(|&block| stages[block as usize]).min();
    let mut waiting: Vec<Vec<Piece>> = vec![Vec::new(); stages.iter().max().map_or(0, |last| last + 1)];
    for piece in pieces {
        waiting[first_stage(piece.of(&blocks)).unwrap_or(0)].push(piece);
    }
    let (mut fronts, mut known) = (Vec::<Front>::new(), FxHashMap::<Vec<u32>, usize>::default());
    let (mut linked, mut position) = (Sets::new(stages.len()), vec![u32::MAX; stages.len()]);
    let (mut members, mut recipe) = (Vec::new(), Vec::new());
    for stage in 0..waiting.len() {
        let due = |block: &u32| stages[*block as usize] == stage;
        // Blocks of one stage that no piece links get separate fronts.
        let mut met: Vec<(usize, Piece)> = Vec::with_capacity(waiting[stage].len());
        for piece in std::mem::take(&mut waiting[stage]) {
            let mut own = piece.of(&blocks).iter().copied().filter(due).map(|block| block as usize);
            let first = own.next().unwrap_or(0);
            own.for_each(|other| linked.join(first, other));
            met.push((first, piece));
        }
        met.iter_mut().for_each(|(set, _)| *set = linked.find(*set));
        met.sort_by_key(|(set, _)| *set);
        for group in met.chunk_by(|a, b| a.0 == b.0) {
            members.clear();
            for &block in group.iter().flat_map(|(_, piece)| piece.of(&blocks)) {
                if std::mem::replace(&mut position[block as usize], 0) == u32::MAX {
                    members.push(block);
                }
            }
            members.sort_unstable_by_key(|block| (!due(block), *block));
            members.iter().zip(0..).for_each(|(&block, index)| position[block as usize] = index);
            let eliminated = members.partition_point(due);
            recipe.clear();
            recipe.push(eliminated as u32);
            for (_, piece) in group {
                recipe.extend([piece.matrix, piece.count]);
                recipe.extend(piece.of(&blocks).iter().map(|&block| position[block as usize]));
            }
            members.iter().for_each(|&block| position[block as usize] = u32::MAX);

            let index = known.get(&recipe).copied().unwrap_or_else(|| {
                let earlier = group.iter().filter_map(|(_, piece)| (piece.matrix as usize).checked_sub(matrices));
                let depth = earlier.map(|front| fronts[front].depth + 1).max().unwrap_or(0);
                fronts.push(Front {
                    eliminated,
                    size: members.len(),
                    recipe: recipe[1..].to_vec(),
                    places: Vec::new(),
                    depth,
                });
                known.insert(recipe.clone(), fronts.len() - 1);
                fronts.len() - 1
            });
            fronts[index].places.extend(&members);
            let rest = &members[eliminated..];
            if let Some(next) = first_stage(rest) {
                waiting[next].push(Piece {
                    matrix: (matrices + index) as u32,
                    start: blocks.len() as u32,
                    count: rest.len() as u32,
                });
                blocks.extend(rest);
            }
        }
    }
    fronts
}
