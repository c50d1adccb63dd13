//! The steps between products, each on one token's row.

use super::simd::{Simd, kernel};

kernel! {
    /// Scales each run of `values` as long as `weights` to a root mean square of 1, then by `weights`.
    pub fn normalize(s, values: &mut [f32], weights: &[f32], epsilon: f32) {
        for row in values.chunks_exact_mut(weights.len()) {
            let row = row.as_chunks_mut::<16>().0;
            let mut squares = s.splat(0.0);
            for values in row.iter() {
                squares = s.mul_add(s.load(values), s.load(values), squares);
            }
            let factor = s.splat(1.0 / (s.sum(squares) / weights.len() as f32 + epsilon).sqrt());
            for (values, weights) in row.iter_mut().zip(weights.as_chunks::<16>().0) {
                *values = s.store(s.mul(s.mul(s.load(values), factor), s.load(weights)));
            }
        }
    }
}

kernel! {
    /// Adds `addend` to each run of `values` of its length.
    pub fn add(s, values: &mut [f32], addend: &[f32]) {
        for row in values.chunks_exact_mut(addend.len()) {
            for (values, addend) in row.as_chunks_mut::<16>().0.iter_mut().zip(addend.as_chunks::<16>().0) {
                *values = s.store(s.add(s.load(values), s.load(addend)));
            }
        }
    }
}

kernel! {
    /// Sets each gate g to `up` times g times the sigmoid of (a g + b g^3), where `curve` is [a, b].
    pub fn gate(s, gates: &mut [f32], up: &[f32], curve: [f32; 2]) {
        for (gates, up) in gates.as_chunks_mut::<16>().0.iter_mut().zip(up.as_chunks::<16>().0) {
            let g = s.load(gates);
            let exponent = s.mul(g, s.mul_add(s.mul(g, g), s.splat(-curve[1]), s.splat(-curve[0])));
            *gates = s.store(s.div(s.mul(g, s.load(up)), s.add(s.exp(exponent), s.splat(1.0))));
        }
    }
}

kernel! {
    /// One step of an LSTM. `gates` holds the input, forget, candidate and output gates, as PyTorch orders them.
    pub fn remember(s, gates: &[f32], cell: &mut [f32], output: &mut [f32]) {
        let (gates, size) = (gates.as_chunks::<16>().0, cell.len() / 16);
        for (at, (cell, output)) in cell.as_chunks_mut::<16>().0.iter_mut().zip(output.as_chunks_mut::<16>().0).enumerate() {
            let kept = s.mul(sigmoid(s, s.load(&gates[size + at])), s.load(cell));
            let next = s.mul_add(sigmoid(s, s.load(&gates[at])), tanh(s, s.load(&gates[2 * size + at])), kept);
            *cell = s.store(next);
            *output = s.store(s.mul(sigmoid(s, s.load(&gates[3 * size + at])), tanh(s, next)));
        }
    }
}

#[inline(always)]
fn sigmoid<S: Simd>(s: S, x: S::Floats) -> S::Floats {
    s.div(s.splat(1.0), s.add(s.exp(s.mul(x, s.splat(-1.0))), s.splat(1.0)))
}

#[inline(always)]
fn tanh<S: Simd>(s: S, x: S::Floats) -> S::Floats {
    s.mul_add(sigmoid(s, s.add(x, x)), s.splat(2.0), s.splat(-1.0))
}

/// The curve for [`gate`] that gives SiLU.
pub const SILU: [f32; 2] = [1.0, 0.0];
/// The curve for [`gate`] that gives GELU in its tanh form.
pub const GELU: [f32; 2] = [1.595_769, 1.595_769 * 0.044_715];

kernel! {
    /// Turns each head's first half against its second. `turn` holds the cosines, then the sines.
    pub fn rotate_halves(s, heads: &mut [f32], turn: &[f32]) {
        let half = turn.len() / 32;
        let (cosines, sines) = turn.as_chunks::<16>().0.split_at(half);
        for head in heads.as_chunks_mut::<16>().0.chunks_exact_mut(2 * half) {
            for at in 0..half {
                let (x, y) = (s.load(&head[at]), s.load(&head[at + half]));
                let (cosine, sine) = (s.load(&cosines[at]), s.load(&sines[at]));
                head[at] = s.store(s.mul_add(s.mul(y, sine), s.splat(-1.0), s.mul(x, cosine)));
                head[at + half] = s.store(s.mul_add(x, sine, s.mul(y, cosine)));
            }
        }
    }
}

/// As [`rotate_halves`], for files whose heads pair neighbours, as llama.cpp's converter leaves Llama's.
pub fn rotate_neighbours(heads: &mut [f32], turn: &[f32]) {
    let (cosines, sines) = turn.split_at(turn.len() / 2);
    for head in heads.chunks_exact_mut(turn.len()) {
        for ((pair, cosine), sine) in head.as_chunks_mut::<2>().0.iter_mut().zip(cosines).zip(sines) {
            *pair = [pair[0] * cosine - pair[1] * sine, pair[0] * sine + pair[1] * cosine];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::simd::Kernels;
    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_definitions() {
        let inputs: Vec<f32> = (0..64).map(|index| (index as f32 - 31.5).powi(3) / 300.0).collect();
        let turn = [[0.6; 32], [0.8; 32]].concat();
        for kernels in Kernels::available() {
            let check = |step: &dyn Fn(&mut [f32]), exact: &dyn Fn(usize, f32) -> f32| {
                let mut values = inputs.clone();
                step(&mut values);
                for (at, value) in values.iter().enumerate() {
                    let exact = exact(at, inputs[at]);
                    assert!((value - exact).abs() < 1e-5 * (1.0 + exact.abs()), "{}: {value}, {exact}", kernels.name());
                }
            };
            check(&|values| gate(kernels, values, &[2.0; 64], SILU), &|_, x| 2.0 * x / (1.0 + (-x).exp()));
            let gelu = |_, x: f32| 0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh());
            check(&|values| gate(kernels, values, &[1.0; 64], GELU), &gelu);
            let root = (inputs.iter().map(|x| x * x).sum::<f32>() / 64.0).sqrt();
            check(&|values| normalize(kernels, values, &[3.0; 64], 0.0), &|_, x| 3.0 * x / root);
            check(&|values| add(kernels, values, &[1.5; 32]), &|_, x| x + 1.5);
            let (gates, sigmoid) =
                ([[0.5; 64], [-1.0; 64], [2.0; 64], [1.5; 64]].concat(), |x: f32| 1.0 / (1.0 + (-x).exp()));
            let cell = |x: f32| sigmoid(-1.0) * x + sigmoid(0.5) * 2f32.tanh();
            check(&|values| remember(kernels, &gates, values, &mut [0.0; 64]), &|_, x| cell(x));
            check(&|values| remember(kernels, &gates, &mut inputs.clone(), values), &|_, x| {
                sigmoid(1.5) * cell(x).tanh()
            });
            let turned = |at: usize, x: f32| 0.6 * x + inputs[at ^ 32] * if at < 32 { -0.8 } else { 0.8 };
            check(&|values| rotate_halves(kernels, values, &turn), &turned);
        }
    }
}
