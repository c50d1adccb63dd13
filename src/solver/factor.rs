//! The numeric Cholesky factorization, and solving with it.

use std::sync::atomic::{AtomicU64, Ordering};

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::factor::{cholesky_in_place, cholesky_in_place_scratch};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve::{solve_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rayon::prelude::*;

use super::fronts::{self, Front};
use super::pieces::Pieces;
use super::{Fault, MAX_FACTOR_BYTES, Watch};

/// The rows of a front that are updated together: enough for fast products, few enough to skip leading zeros.
const STRIP: usize = 96;
/// The order above which a dense Cholesky factorization is worth several threads.
const THREADED_ORDER: usize = 1500;
/// The most columns that are solved together; more would not fit in cache.
const BATCH: usize = 192;

/// What a front leaves for a later one, or an element's matrix. Only the lower triangle counts.
struct Update {
    matrix: Mat<f64>,
    /// The diagonal as it was assembled, before any elimination.
    diagonal: Vec<f64>,
}

/// A factored stiffness matrix.
pub(super) struct Factor {
    fronts: Vec<Front>,
    /// Each front's columns of L.
    panels: Vec<Mat<f64>>,
    /// The smallest ratio of a pivot to its diagonal. It is near zero in a mechanism.
    pub weakest: f64,
}

impl Factor {
    /// Factors the sum of the pieces, with its diagonal raised by the share `shift`; `None` if a pivot is not positive.
    pub fn new(pieces: Pieces, stages: &[usize], shift: f64, watch: Watch) -> Result<Option<Self>, Fault> {
        let elements = pieces.matrices.len();
        let fronts = fronts::plan(pieces.pieces, pieces.blocks, stages, elements);
        let mut waves: Vec<Vec<usize>> =
            vec![Vec::new(); fronts.iter().map(|front| front.depth + 1).max().unwrap_or(0)];
        let mut last_use = vec![0; elements + fronts.len()];
        for (index, front) in fronts.iter().enumerate() {
            waves[front.depth].push(index);
            front.parts().for_each(|(matrix, _)| last_use[matrix] = last_use[matrix].max(front.depth));
        }
        let bytes = peak_bytes(&fronts, &last_use[elements..], waves.len());
        if bytes > MAX_FACTOR_BYTES {
            return Err(Fault::TooLarge(bytes));
        }

        let element =
            |matrix: Mat<f64>| Some(Update { diagonal: (0..matrix.nrows()).map(|i| matrix[(i, i)]).collect(), matrix });
        let mut updates: Vec<Option<Update>> =
            pieces.matrices.into_iter().map(element).chain(fronts.iter().map(|_| None)).collect();
        let (mut panels, mut weakest) = (vec![Mat::new(); fronts.len()], 1f64);
        let (work, done) = (fronts.iter().map(Front::work).sum::<f64>(), AtomicU64::new(0));
        for (depth, wave) in waves.iter().enumerate() {
            let factor = |&index: &usize| {
                let result = eliminate(&fronts[index], &updates, shift);
                let step = fronts[index].work() as u64;
                watch((done.fetch_add(step, Ordering::Relaxed) + step) as f64 / work)
                    .then_some(result)
                    .ok_or(Fault::Cancelled)
            };
            let results: Vec<_> = wave.par_iter().map(factor).collect::<Result<_, _>>()?;
            for (&index, result) in wave.iter().zip(results) {
                let Some((panel, update, pivot)) = result else { return Ok(None) };
                (panels[index], updates[elements + index], weakest) = (panel, Some(update), weakest.min(pivot));
                fronts[index]
                    .parts()
                    .filter(|(matrix, _)| last_use[*matrix] == depth)
                    .for_each(|(matrix, _)| updates[matrix] = None);
            }
        }
        Ok(Some(Self { fronts, panels, weakest }))
    }

    /// Replaces each column with its solution. All the places of a front are solved in one matrix product.
    pub fn solve(&self, sides: &mut Mat<f64>) {
        let share = sides.ncols().div_ceil(rayon::current_num_threads()).max(1);
        sides.par_col_chunks_mut(share).for_each(|mut sides| {
            let (mut buffer, steps) = (Vec::new(), self.fronts.iter().zip(&self.panels));
            steps
                .clone()
                .for_each(|(front, panel)| substitute(front, panel.as_ref(), sides.rb_mut(), &mut buffer, true));
            steps
                .rev()
                .for_each(|(front, panel)| substitute(front, panel.as_ref(), sides.rb_mut(), &mut buffer, false));
        });
    }
}

/// The most memory in use at once: every panel so far, and the updates that are still needed.
fn peak_bytes(fronts: &[Front], last_use: &[usize], waves: usize) -> usize {
    let mut change = vec![0isize; waves + 1];
    for (front, &last_use) in fronts.iter().zip(last_use) {
        let update = (front.size - front.eliminated).pow(2) as isize;
        change[front.depth] += (front.size * front.eliminated) as isize + update;
        change[last_use.max(front.depth) + 1] -= update;
    }
    let in_use = change.iter().scan(0, |sum, change| {
        *sum += change;
        Some(*sum as usize)
    });
    in_use.max().unwrap_or(0) * 9 * size_of::<f64>()
}

/// Assembles and factors a front. Gives its columns of L, what it leaves, and its weakest pivot.
fn eliminate(front: &Front, updates: &[Option<Update>], shift: f64) -> Option<(Mat<f64>, Update, f64)> {
    let (size, order) = (3 * front.size, 3 * front.eliminated);
    let (mut panel, mut rest) = (Mat::<f64>::zeros(size, order), Mat::<f64>::zeros(size - order, size - order));
    let mut diagonal = vec![0.0; size];
    for (matrix, positions) in front.parts() {
        let part = updates[matrix].as_ref().expect("an update is kept until its last use");
        extend_add(&mut panel, &mut rest, &part.matrix, positions);
        part.diagonal
            .iter()
            .enumerate()
            .for_each(|(i, entry)| diagonal[3 * positions[i / 3] as usize + i % 3] += entry);
    }
    (0..order).for_each(|i| panel[(i, i)] += shift * diagonal[i]);

    let (mut head, mut tail) = panel.as_mut().split_at_row_mut(order);
    let par = if order > THREADED_ORDER { Par::rayon(0) } else { Par::Seq };
    let mut scratch = MemBuffer::new(cholesky_in_place_scratch::<f64>(order, par, Default::default()));
    cholesky_in_place(head.rb_mut(), Default::default(), par, MemStack::new(&mut scratch), Default::default()).ok()?;
    let head = head.rb();
    let weakest = (0..order).map(|i| head[(i, i)].powi(2) / diagonal[i]).fold(1.0, f64::min);

    // Columns tie one floor to the next joint by joint, so most strips start with zeros, which stay zero.
    let solve_strip = |strip: MatMut<f64>| {
        let skip = strip.rb().col_iter().take_while(|column| column.iter().all(|entry| *entry == 0.0)).count();
        let factor = head.submatrix(skip, skip, order - skip, order - skip);
        solve_lower_triangular_in_place(factor, strip.subcols_mut(skip, order - skip).transpose_mut(), Par::Seq);
        skip
    };
    let skips: Vec<usize> = tail.rb_mut().par_row_chunks_mut(STRIP).map(solve_strip).collect();
    let tail = tail.rb();
    rest.par_row_chunks_mut(STRIP).zip(skips).enumerate().for_each(|(index, (strip, skip))| {
        let (first, rows) = (index * STRIP, strip.nrows());
        let above = tail.submatrix(0, skip, first + rows, order - skip);
        multiply(strip.subcols_mut(0, first + rows), above.subrows(first, rows), above.transpose());
    });
    Some((panel, Update { matrix: rest, diagonal: diagonal.split_off(order) }, weakest))
}

/// Subtracts a product.
fn multiply(target: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>) {
    matmul(target, Accum::Add, left, right, -1.0, Par::Seq);
}

/// Adds the lower triangle of `part` to that of a front, whose first columns are `panel` and whose corner is `rest`.
fn extend_add(panel: &mut Mat<f64>, rest: &mut Mat<f64>, part: &Mat<f64>, positions: &[u32]) {
    let order = panel.ncols();
    let mut add = |row: usize, column: usize, entries: &[f64]| {
        let target = match column.checked_sub(order) {
            None => &mut panel.col_as_slice_mut(column)[row..],
            Some(column) => &mut rest.col_as_slice_mut(column)[row - order..],
        };
        target.iter_mut().zip(entries).for_each(|(sum, entry)| *sum += entry);
    };
    // Runs of rows that stay together: where each starts in the front, and its length.
    let runs: Vec<(usize, usize)> =
        positions.chunk_by(|a, b| a + 1 == *b).map(|run| (3 * run[0] as usize, 3 * run.len())).collect();
    let mut source = 0;
    for (index, &(start, length)) in runs.iter().enumerate() {
        for column in start..start + length {
            let (own, mut entries) = part.col_as_slice(source)[source..].split_at(start + length - column);
            add(column, column, own);
            for &(row, rows) in &runs[index + 1..] {
                let run;
                (run, entries) = entries.split_at(rows);
                if row > column {
                    add(row, column, run);
                } else {
                    (0..rows).for_each(|offset| add(column, row + offset, &run[offset..=offset]));
                }
            }
            source += 1;
        }
    }
}

/// One front's share of the forward or the backward substitution.
fn substitute(front: &Front, panel: MatRef<f64>, mut sides: MatMut<f64>, buffer: &mut Vec<f64>, forward: bool) {
    let (size, order, count) = (panel.nrows(), panel.ncols(), sides.ncols());
    let (head, tail) = panel.split_at_row(order);
    for places in front.places.chunks(front.size * (BATCH / count).max(1)) {
        buffer.clear();
        for side in sides.rb().col_iter() {
            let side = side.try_as_col_major().expect("columns are contiguous").as_slice().as_chunks::<3>().0;
            for place in places.chunks(front.size) {
                // Going forward, the blocks that remain only collect a sum.
                let known = if forward { front.eliminated } else { front.size };
                place[..known].iter().for_each(|&block| buffer.extend_from_slice(&side[block as usize]));
                buffer.resize(buffer.len() + 3 * (front.size - known), 0.0);
            }
        }
        let columns = buffer.len() / size;
        let (mut own, rest) = MatMut::from_column_major_slice_mut(buffer, size, columns).split_at_row_mut(order);
        if forward {
            solve_lower_triangular_in_place(head, own.rb_mut(), Par::Seq);
            multiply(rest, tail, own.rb());
        } else {
            multiply(own.rb_mut(), tail.transpose(), rest.rb());
            solve_upper_triangular_in_place(head.transpose(), own, Par::Seq);
        }
        let mut results = buffer.as_chunks::<3>().0.chunks(front.size);
        for side in sides.rb_mut().col_iter_mut() {
            let side =
                side.try_as_col_major_mut().expect("columns are contiguous").as_slice_mut().as_chunks_mut::<3>().0;
            for (place, result) in places.chunks(front.size).zip(&mut results) {
                let mut blocks = place.iter().map(|&block| block as usize).zip(result);
                blocks.by_ref().take(front.eliminated).for_each(|(block, solved)| side[block] = *solved);
                if forward {
                    blocks.for_each(|(block, sum)| side[block] = [0, 1, 2].map(|i| side[block][i] + sum[i]));
                }
            }
        }
    }
}
