//! Plain Rust: the reference for the other instruction sets, and the fallback where there is none.

use std::array::from_fn;

use half::f16;

use super::Simd;

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Simd for Portable {
    const WIDE: bool = false;
    type Floats = [f32; 16];
    type Sums = [i32; 16];
    type Weights = [[i16; 16]; 4];

    fn splat(self, value: f32) -> [f32; 16] {
        [value; 16]
    }
    fn load(self, values: &[f32; 16]) -> [f32; 16] {
        *values
    }
    fn load_half(self, values: &[f16; 16]) -> [f32; 16] {
        values.map(f16::to_f32_const)
    }
    fn store(self, a: [f32; 16]) -> [f32; 16] {
        a
    }
    fn narrow(self, a: [f32; 16]) -> [i8; 16] {
        a.map(|value| value as i8)
    }
    fn add(self, a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        from_fn(|lane| a[lane] + b[lane])
    }
    fn mul(self, a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        from_fn(|lane| a[lane] * b[lane])
    }
    fn div(self, a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        from_fn(|lane| a[lane] / b[lane])
    }
    fn max(self, a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        from_fn(|lane| a[lane].max(b[lane]))
    }
    fn min(self, a: [f32; 16], b: [f32; 16]) -> [f32; 16] {
        from_fn(|lane| a[lane].min(b[lane]))
    }
    fn mul_add(self, a: [f32; 16], b: [f32; 16], c: [f32; 16]) -> [f32; 16] {
        // Not fused: without the instruction, that is a slow library call.
        from_fn(|lane| a[lane] * b[lane] + c[lane])
    }
    fn to_exponent(self, a: [f32; 16]) -> [f32; 16] {
        a.map(|value| f32::from_bits(value.to_bits() << 23))
    }
    fn sum(self, a: [f32; 16]) -> f32 {
        a.iter().sum()
    }
    fn largest(self, a: [f32; 16]) -> f32 {
        a.into_iter().fold(f32::MIN, f32::max)
    }

    fn bytes(self, line: &[u8; 64]) -> Self::Weights {
        by_column(line, |byte| i16::from(byte as i8))
    }
    fn nibbles(self, line: &[u8; 64]) -> [Self::Weights; 2] {
        [by_column(line, |byte| i16::from(byte & 15) - 8), by_column(line, |byte| i16::from(byte >> 4) - 8)]
    }
    fn begin<const NIBBLES: bool>(self, _bias: i32) -> [i32; 16] {
        [0; 16]
    }
    #[inline(always)]
    fn dot<const NIBBLES: bool>(self, sums: [i32; 16], weights: Self::Weights, inputs: i32) -> [i32; 16] {
        let inputs = inputs.to_ne_bytes().map(|byte| i16::from(byte as i8));
        // Two products fit 16 bits, since no input is -128.
        let pair = |row: usize, at: usize| weights[at][row] * inputs[at] + weights[at + 1][row] * inputs[at + 1];
        from_fn(|row| sums[row] + i32::from(pair(row, 0)) + i32::from(pair(row, 2)))
    }
    fn end<const NIBBLES: bool>(self, sums: [i32; 16], _bias: i32) -> [f32; 16] {
        sums.map(|sum| sum as f32)
    }
}

fn by_column(line: &[u8; 64], weight: impl Fn(u8) -> i16) -> [[i16; 16]; 4] {
    from_fn(|column| from_fn(|row| weight(line[row * 4 + column])))
}
