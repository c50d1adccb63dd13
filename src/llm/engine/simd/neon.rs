//! NEON with the dot product extension.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::mem::transmute;

use half::f16;

use super::{Simd, intrinsics};

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("dotprod").then_some(Self(()))
    }
}

type Floats = [float32x4_t; 4];
type Sums = [int32x4_t; 4];
type Weights = [int8x16_t; 4];

/// Evaluates `$lanes` for each quarter.
macro_rules! quarters {
    ($quarter:ident => $lanes:expr) => {
        quarters!($quarter => $lanes; 0 1 2 3)
    };
    ($quarter:ident => $lanes:expr; $($index:literal)*) => {
        [$({ let $quarter = $index; $lanes }),*]
    };
}

/// `vdotq_s32`, which is not yet stable.
#[inline]
#[target_feature(enable = "dotprod")]
fn dot_product(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: one instruction of the enabled feature, on registers alone.
    unsafe {
        asm!("sdot {0:v}.4s, {1:v}.16b, {2:v}.16b", inout(vreg) sums, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags));
    }
    sums
}

#[inline(always)]
fn widen(halves: uint16x4_t) -> float32x4_t {
    let floats;
    // SAFETY: one base instruction, on registers alone.
    unsafe {
        asm!("fcvtl {0:v}.4s, {1:v}.4h", lateout(vreg) floats, in(vreg) halves,
            options(pure, nomem, nostack, preserves_flags));
    }
    floats
}

impl Simd for Neon {
    const WIDE: bool = false;
    type Floats = Floats;
    type Sums = Sums;
    type Weights = Weights;

    intrinsics! {
        fn splat(value: f32) -> Floats { [vdupq_n_f32(value); 4] }
        fn load(values: &[f32; 16]) -> Floats { transmute::<[f32; 16], Floats>(*values) }
        fn load_half(values: &[f16; 16]) -> Floats {
            let values = transmute::<[f16; 16], [uint16x4_t; 4]>(*values);
            quarters!(i => widen(values[i]))
        }
        fn store(a: Floats) -> [f32; 16] { transmute::<Floats, [f32; 16]>(a) }
        fn narrow(a: Floats) -> [i8; 16] {
            let shorts = quarters!(i => vmovn_s32(vcvtq_s32_f32(a[i])));
            let (low, high) = (vcombine_s16(shorts[0], shorts[1]), vcombine_s16(shorts[2], shorts[3]));
            transmute::<int8x16_t, [i8; 16]>(vcombine_s8(vmovn_s16(low), vmovn_s16(high)))
        }
        fn add(a: Floats, b: Floats) -> Floats { quarters!(i => vaddq_f32(a[i], b[i])) }
        fn mul(a: Floats, b: Floats) -> Floats { quarters!(i => vmulq_f32(a[i], b[i])) }
        fn div(a: Floats, b: Floats) -> Floats { quarters!(i => vdivq_f32(a[i], b[i])) }
        fn max(a: Floats, b: Floats) -> Floats { quarters!(i => vmaxq_f32(a[i], b[i])) }
        fn min(a: Floats, b: Floats) -> Floats { quarters!(i => vminq_f32(a[i], b[i])) }
        fn mul_add(a: Floats, b: Floats, c: Floats) -> Floats { quarters!(i => vfmaq_f32(c[i], a[i], b[i])) }
        fn to_exponent(a: Floats) -> Floats {
            quarters!(i => vreinterpretq_f32_s32(vshlq_n_s32::<23>(vreinterpretq_s32_f32(a[i]))))
        }
        fn sum(a: Floats) -> f32 {
            let four = vaddq_f32(vaddq_f32(a[0], a[2]), vaddq_f32(a[1], a[3]));
            vaddv_f32(vadd_f32(vget_low_f32(four), vget_high_f32(four)))
        }
        fn largest(a: Floats) -> f32 { vmaxvq_f32(vmaxq_f32(vmaxq_f32(a[0], a[2]), vmaxq_f32(a[1], a[3]))) }

        fn bytes(line: &[u8; 64]) -> Weights { transmute::<[u8; 64], Weights>(*line) }
        fn nibbles(line: &[u8; 64]) -> [Weights; 2] {
            let both = transmute::<[u8; 64], [uint8x16_t; 4]>(*line);
            [
                quarters!(i => vreinterpretq_s8_u8(vandq_u8(both[i], vdupq_n_u8(15)))),
                quarters!(i => vreinterpretq_s8_u8(vshrq_n_u8::<4>(both[i]))),
            ]
        }
        fn begin<NIBBLES>(bias: i32) -> Sums { [vdupq_n_s32(if NIBBLES { bias } else { 0 }); 4] }
        fn dot<NIBBLES>(sums: Sums, weights: Weights, inputs: i32) -> Sums {
            let inputs = vreinterpretq_s8_s32(vdupq_n_s32(inputs));
            quarters!(i => dot_product(sums[i], weights[i], inputs))
        }
        fn end<NIBBLES>(sums: Sums, _bias: i32) -> Floats { quarters!(i => vcvtq_f32_s32(sums[i])) }
    }
}
