//! The int8 matrix product.
//!
//! Weights are GGUF's Q8_0 or Q4_0 blocks, regrouped into panels of 32 rows so that a vector's lanes are rows. A
//! panel's block is a line of 32 scales, then lines that each hold four bytes from each of 16 rows. One kernel then
//! serves one token or many, and any width, with no sum across lanes.

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use half::f16;

use super::pool::{self, Cells};
use super::simd::{Kernels, ROUNDER, Simd, kernel};

/// Rows in a panel, and values in a block.
pub const PANEL: usize = 32;
/// Tokens whose blocks are stored side by side, for one tile to read in order.
const GROUP: usize = 8;

type Line = [u8; 64];

/// Thirty-two inputs as signed bytes and their scale.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    quads: [i32; 8],
    scale: f32,
    /// The bytes' sum times -128 and -8: see [`Simd::begin`].
    bias: [i32; 2],
}

/// Where each piece of `row`'s block lies within a panel's block: its scale, then its groups of four bytes.
pub fn places(row: usize, block_bytes: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let quads = (0..block_bytes / 4).map(move |quad| 64 + quad * 128 + row * 4).map(|at| at..at + 4);
    std::iter::once(row * 2..row * 2 + 2).chain(quads)
}

/// Regroups 32 rows of GGUF blocks into one panel.
pub fn interleave(rows: &[u8], block_bytes: usize, panel: &mut [u8]) {
    for (row, blocks) in rows.chunks_exact(rows.len() / PANEL).enumerate() {
        for (block, joint) in blocks.chunks_exact(block_bytes).zip(panel.chunks_exact_mut(block_bytes * PANEL)) {
            joint[row * 2..][..2].copy_from_slice(&block[..2]);
            for (quad, place) in block[2..].as_chunks::<4>().0.iter().zip(places(row, block_bytes).skip(1)) {
                joint[place.start..][..4].copy_from_slice(quad);
            }
        }
    }
}

/// Quantizes `values`, rows of `width`, into `blocks`.
pub fn quantize(kernels: Kernels, values: &[f32], width: usize, blocks: &mut Vec<Block>) {
    blocks.resize(values.len() / PANEL, Block::zeroed());
    let groups = values.chunks(GROUP * width).zip(blocks.chunks_mut(GROUP * width / PANEL));
    pool::each(groups, |(values, blocks)| quantize_group(kernels, values, width, blocks));
}

kernel! {
    fn quantize_group(s, values: &[f32], width: usize, blocks: &mut [Block]) {
        let tokens = values.len() / width;
        for (token, row) in values.chunks_exact(width).enumerate() {
            for (index, [low, high]) in row.as_chunks::<16>().0.as_chunks::<2>().0.iter().enumerate() {
                let (low, high) = (s.load(low), s.load(high));
                let peak = s.largest(s.max(s.max(low, high), s.mul(s.min(low, high), s.splat(-1.0))));
                let factor = s.splat(if peak > 1e-30 { 127.0 / peak } else { 0.0 });
                let low = s.add(s.mul_add(low, factor, s.splat(ROUNDER)), s.splat(-ROUNDER));
                let high = s.add(s.mul_add(high, factor, s.splat(ROUNDER)), s.splat(-ROUNDER));
                let sum = s.sum(s.add(low, high)) as i32;
                blocks[index * tokens + token] = Block {
                    quads: cast([s.narrow(low), s.narrow(high)]),
                    scale: peak / 127.0,
                    bias: [sum.wrapping_mul(-128), sum.wrapping_mul(-8)],
                };
            }
        }
    }
}

/// Where a panel's results go: a row of `width` for each token, from `column`.
///
/// No two tasks may hold targets whose columns overlap, which is what makes the kernel's writes sound.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    cells: &'a Cells<'a>,
    width: usize,
    column: usize,
}

impl<'a> Target<'a> {
    /// # Safety
    /// No other task may write the 32 columns from `column`.
    pub unsafe fn new(cells: &'a Cells<'a>, width: usize, column: usize) -> Self {
        Self { cells, width, column }
    }
}

kernel! {
    /// Multiplies one panel of Q8_0 weights by every token's inputs.
    pub fn multiply_bytes(s, panel: &[u8], inputs: &[Block], target: Target) {
        multiply::<S, false, 17>(s, panel, inputs, target)
    }
}

kernel! {
    /// Multiplies one panel of Q4_0 weights by every token's inputs.
    pub fn multiply_nibbles(s, panel: &[u8], inputs: &[Block], target: Target) {
        multiply::<S, true, 9>(s, panel, inputs, target)
    }
}

#[inline(always)]
fn multiply<S: Simd, const NIBBLES: bool, const LINES: usize>(s: S, panel: &[u8], inputs: &[Block], to: Target) {
    let panel = panel.as_chunks::<64>().0.as_chunks::<LINES>().0;
    for (index, group) in inputs.chunks(GROUP * panel.len()).enumerate() {
        let (tokens, mut token) = (group.len() / panel.len(), 0);
        while token < tokens {
            let tile = Tile { panel, group, tokens, token, to, first: index * GROUP };
            // The largest tile whose sums stay in registers.
            token += match tokens - token {
                1 => tile.run::<S, NIBBLES, 2, 1>(s),
                2 | 3 => tile.run::<S, NIBBLES, 2, 2>(s),
                8.. if S::WIDE => tile.run::<S, NIBBLES, 2, 8>(s),
                _ if S::WIDE => tile.run::<S, NIBBLES, 2, 4>(s),
                _ => tile.run::<S, NIBBLES, 1, 4>(s),
            };
        }
    }
}

/// A panel and a few tokens: from `token`, of the `tokens` in a group that begins with token number `first`.
struct Tile<'a, const LINES: usize> {
    panel: &'a [[Line; LINES]],
    group: &'a [Block],
    tokens: usize,
    token: usize,
    first: usize,
    to: Target<'a>,
}

impl<const LINES: usize> Tile<'_, LINES> {
    /// Takes `T` tokens, and `H` halves of the panel at a time. Returns `T`.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "constant ranges unroll, which keeps the sums in registers")]
    fn run<S: Simd, const NIBBLES: bool, const H: usize, const T: usize>(&self, s: S) -> usize {
        for base in (0..2).step_by(H) {
            let mut totals = [[s.splat(0.0); H]; T];
            for (lines, inputs) in self.panel.iter().zip(self.group.chunks_exact(self.tokens)) {
                let inputs = &inputs[self.token..][..T];
                let mut sums = [[s.begin::<NIBBLES>(0); H]; T];
                for t in 0..T {
                    sums[t] = [s.begin::<NIBBLES>(inputs[t].bias[usize::from(NIBBLES)]); H];
                }
                for quad in 0..LINES / 2 {
                    let mut weights = [[s.bytes(&[0; 64]); 2]; H];
                    for h in 0..H {
                        let line = &lines[1 + quad * 2 + (base + h) % 2];
                        weights[h] = if NIBBLES { s.nibbles(line) } else { [s.bytes(line); 2] };
                    }
                    for part in 0..1 + usize::from(NIBBLES) {
                        for t in 0..T {
                            let quad = inputs[t].quads[quad + 4 * part];
                            for h in 0..H {
                                sums[t][h] = s.dot::<NIBBLES>(sums[t][h], weights[h][part], quad);
                            }
                        }
                    }
                }
                let scales: &[[f16; 16]; 2] = cast_ref(&lines[0]);
                for h in 0..H {
                    let scales = s.load_half(&scales[(base + h) % 2]);
                    for t in 0..T {
                        let sum = s.end::<NIBBLES>(sums[t][h], inputs[t].bias[usize::from(NIBBLES)]);
                        totals[t][h] = s.mul_add(sum, s.mul(scales, s.splat(inputs[t].scale)), totals[t][h]);
                    }
                }
            }
            for t in 0..T {
                for h in 0..H {
                    let at = (self.first + self.token + t) * self.to.width + self.to.column + (base + h) * 16;
                    // SAFETY: these columns are this task's alone, as `Target::new` requires.
                    unsafe { self.to.cells.write(at, s.store(totals[t][h])) };
                }
            }
        }
        T
    }
}
