//! Attention, fused: scores, softmax and mixing, over a 16-bit cache that is never copied.

use std::ops::Range;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::pool::{self, Cells};
use super::simd::{Kernels, Simd, kernel};

/// Positions in a page of the cache. A head's size is a multiple of it too.
pub const PAGE: usize = 64;
/// Queries that share each read of the cache.
const ROWS: usize = 4;

/// A page's positions by 64 of a head's features: a row for each position for values, and a column for keys.
pub type Tile = [[f16; PAGE]; PAGE];

/// One layer's keys and values: for each page, a tile for each 64 features.
#[derive(Clone, Default)]
pub struct Memory {
    pub keys: Vec<Tile>,
    pub values: Vec<Tile>,
}

impl Memory {
    /// Stores rows of `width` from position `start`.
    pub fn store(&mut self, start: usize, keys: &[f32], values: &[f32], width: usize) {
        let across = width / PAGE;
        let tiles = (start + keys.len() / width).div_ceil(PAGE) * across;
        self.keys.resize(tiles, [[f16::ZERO; PAGE]; PAGE]);
        self.values.resize(tiles, [[f16::ZERO; PAGE]; PAGE]);
        let mut halves = [f16::ZERO; PAGE];
        for (index, (key, value)) in keys.chunks_exact(PAGE).zip(values.chunks_exact(PAGE)).enumerate() {
            let position = start + index / across;
            let (tile, slot) = (position / PAGE * across + index % across, position % PAGE);
            self.values[tile][slot].convert_from_f32_slice(value);
            halves.convert_from_f32_slice(key);
            for (row, half) in self.keys[tile].iter_mut().zip(&halves) {
                row[slot] = *half;
            }
        }
    }
}

/// The sizes of a model's attention.
#[derive(Clone, Copy)]
pub struct Heads {
    pub queries: usize,
    /// Heads of keys and values, each shared by several heads of queries.
    pub shared: usize,
    pub size: usize,
    /// The factor on scores.
    pub scale: f32,
    /// The soft limit on scores, if any.
    pub cap: Option<f32>,
}

/// One layer's attention for a batch of tokens.
pub struct Attention<'a> {
    pub heads: Heads,
    pub memory: &'a Memory,
    pub queries: &'a [f32],
    /// The positions that each token sees.
    pub sight: &'a [Range<usize>],
}

impl Attention<'_> {
    /// Sets `mixed` to a row for each token.
    pub fn run(&self, kernels: Kernels, mixed: &mut Vec<f32>) {
        mixed.resize(self.queries.len(), 0.0);
        let (cells, shared) = (Cells::new(mixed), self.heads.shared);
        let rows = self.sight.len() * self.heads.queries / shared;
        let run = 8 * ROWS;
        pool::run(rows.div_ceil(run) * shared, &|task| {
            let first = task / shared * run;
            attend(kernels, self, task % shared, first..rows.min(first + run), &cells);
        });
    }
}

kernel! {
    /// Serves `rows` of the queries that share `head`, counted token by token.
    fn attend(s, job: &Attention, head: usize, rows: Range<usize>, mixed: &Cells) {
        let Heads { queries: query_heads, shared, size, .. } = job.heads;
        let (group, deep) = (query_heads / shared, size / PAGE);
        let queries = job.queries.as_chunks::<PAGE>().0;
        let mut scores: Vec<[[f32; PAGE]; ROWS]> = Vec::new();
        for first in rows.clone().step_by(ROWS) {
            // A short last tile repeats its last row.
            let members: [usize; ROWS] = std::array::from_fn(|row| (first + row).min(rows.end - 1));
            let places = members.map(|row| (row / group * query_heads + head * group + row % group) * deep);
            let sight = members.map(|row| job.sight[row / group].clone());
            let start = sight.iter().map(|seen| seen.start).min().unwrap_or(0) / PAGE;
            let end = sight.iter().map(|seen| seen.end).max().unwrap_or(0);
            let tile = |page: usize, part: usize| ((start + page) * shared + head) * deep + part;

            scores.clear();
            scores.resize(end.div_ceil(PAGE) - start, [[0.0; PAGE]; ROWS]);
            for (page, scores) in scores.iter_mut().enumerate() {
                for part in 0..deep {
                    mix(s, places.map(|place| &queries[place + part]), &job.memory.keys[tile(page, part)], scores);
                }
            }
            let mut totals = [0.0; ROWS];
            for (row, seen) in sight.iter().enumerate() {
                totals[row] = weigh(s, &mut scores, row, seen.start - start * PAGE..seen.end - start * PAGE, job.heads);
            }
            for part in 0..deep {
                let mut sums = [[0.0; PAGE]; ROWS];
                for (page, weights) in scores.iter().enumerate() {
                    let filled = (end - (start + page) * PAGE).min(PAGE);
                    mix(s, weights.each_ref(), &job.memory.values[tile(page, part)][..filled], &mut sums);
                }
                for (row, sums) in sums.iter().enumerate() {
                    for (at, sum) in sums.as_chunks::<16>().0.iter().enumerate() {
                        let mean = s.store(s.mul(s.load(sum), s.splat(1.0 / totals[row])));
                        // SAFETY: each head of each token's queries belongs to one task.
                        unsafe { mixed.write((places[row] + part) * PAGE + at * 16, mean) };
                    }
                }
            }
        }
    }
}

/// Adds `factors` times `tile` to `sums`.
#[inline(always)]
fn mix<S: Simd>(s: S, factors: [&[f32; PAGE]; ROWS], tile: &[[f16; PAGE]], sums: &mut [[f32; PAGE]; ROWS]) {
    if S::WIDE { mix_columns::<S, 4>(s, factors, tile, sums) } else { mix_columns::<S, 1>(s, factors, tile, sums) }
}

#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "constant ranges unroll, which keeps the sums in registers")]
fn mix_columns<S: Simd, const C: usize>(
    s: S,
    factors: [&[f32; PAGE]; ROWS],
    tile: &[[f16; PAGE]],
    sums: &mut [[f32; PAGE]; ROWS],
) {
    for base in (0..4).step_by(C) {
        let mut totals = [[s.splat(0.0); C]; ROWS];
        for (index, line) in tile.iter().enumerate() {
            for column in 0..C {
                let values = s.load_half(&line.as_chunks::<16>().0[(base + column) % 4]);
                for row in 0..ROWS {
                    totals[row][column] = s.mul_add(values, s.splat(factors[row][index % PAGE]), totals[row][column]);
                }
            }
        }
        for row in 0..ROWS {
            for column in 0..C {
                let sum = &mut sums[row].as_chunks_mut::<16>().0[(base + column) % 4];
                *sum = s.store(s.add(s.load(sum), totals[row][column]));
            }
        }
    }
}

/// Turns one row of scores into softmax weights, zero outside `seen`, and returns their sum.
#[inline(always)]
fn weigh<S: Simd>(s: S, scores: &mut [[[f32; PAGE]; ROWS]], row: usize, seen: Range<usize>, heads: Heads) -> f32 {
    let hide = |page: usize, scores: &mut [f32; PAGE], value: f32| {
        scores[..seen.start.saturating_sub(page * PAGE).min(PAGE)].fill(value);
        scores[seen.end.saturating_sub(page * PAGE).min(PAGE)..].fill(value);
    };
    let mut peak = s.splat(f32::MIN);
    for (page, scores) in scores.iter_mut().enumerate() {
        if let Some(cap) = heads.cap {
            let limit = cap / heads.scale;
            scores[row].iter_mut().for_each(|score| *score = limit * (*score / limit).tanh());
        }
        hide(page, &mut scores[row], f32::MIN);
        for scores in scores[row].as_chunks::<16>().0 {
            peak = s.max(peak, s.load(scores));
        }
    }
    let (shift, mut total) = (s.splat(-s.largest(peak) * heads.scale), s.splat(0.0));
    for (page, scores) in scores.iter_mut().enumerate() {
        for scores in scores[row].as_chunks_mut::<16>().0 {
            // The floor keeps later products clear of subnormal numbers, which are slow.
            let weights = s.exp(s.max(s.mul_add(s.load(scores), s.splat(heads.scale), shift), s.splat(-60.0)));
            total = s.add(total, weights);
            *scores = s.store(weights);
        }
        hide(page, &mut scores[row], 0.0);
    }
    s.sum(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_definition() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut numbers =
            |count: usize| (0..count).map(|_| f16::from_f32(random.f32() * 4.0 - 2.0).to_f32()).collect::<Vec<_>>();
        let heads = Heads { queries: 6, shared: 2, size: 128, scale: 0.1, cap: None };
        let sight = [0..1, 0..150, 3..64, 70..129, 140..150];
        let (queries, keys, values) = (numbers(5 * 768), numbers(150 * 256), numbers(150 * 256));
        let mut memory = Memory::default();
        memory.store(0, &keys[..70 * 256], &values[..70 * 256], 256);
        memory.store(70, &keys[70 * 256..], &values[70 * 256..], 256);
        for kernels in Kernels::available() {
            let mut mixed = Vec::new();
            Attention { heads, memory: &memory, queries: &queries, sight: &sight }.run(kernels, &mut mixed);
            for (index, (query, mixed)) in queries.chunks(128).zip(mixed.chunks(128)).enumerate() {
                let places: Vec<_> = sight[index / 6].clone().map(|seen| seen * 256 + index % 6 / 3 * 128).collect();
                let score = |place: &usize| query.iter().zip(&keys[*place..]).map(|(a, b)| a * b).sum::<f32>();
                let weights: Vec<_> = places.iter().map(|place| (0.1 * score(place)).exp()).collect();
                for (feature, ours) in mixed.iter().enumerate() {
                    let sum: f32 = places.iter().zip(&weights).map(|(at, weight)| weight * values[at + feature]).sum();
                    let exact = sum / weights.iter().sum::<f32>();
                    assert!((ours - exact).abs() < 1e-4, "{}: {ours} against {exact}", kernels.name());
                }
            }
        }
    }
}
