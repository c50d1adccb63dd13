//! AVX-512 with VNNI, and AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use half::f16;

use super::{Simd, intrinsics};

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let wide = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vl");
        (wide && is_x86_feature_detected!("avx512vnni") && Avx2::detect().is_some()).then_some(Self(()))
    }
}

impl Simd for Avx512 {
    const WIDE: bool = true;
    type Floats = __m512;
    type Sums = __m512i;
    type Weights = __m512i;

    intrinsics! {
        fn splat(value: f32) -> __m512 { _mm512_set1_ps(value) }
        fn load(values: &[f32; 16]) -> __m512 { transmute::<[f32; 16], __m512>(*values) }
        fn load_half(values: &[f16; 16]) -> __m512 { _mm512_cvtph_ps(transmute::<[f16; 16], __m256i>(*values)) }
        fn store(a: __m512) -> [f32; 16] { transmute::<__m512, [f32; 16]>(a) }
        fn narrow(a: __m512) -> [i8; 16] {
            transmute::<__m128i, [i8; 16]>(_mm512_cvtepi32_epi8(_mm512_cvtps_epi32(a)))
        }
        fn add(a: __m512, b: __m512) -> __m512 { _mm512_add_ps(a, b) }
        fn mul(a: __m512, b: __m512) -> __m512 { _mm512_mul_ps(a, b) }
        fn div(a: __m512, b: __m512) -> __m512 { _mm512_div_ps(a, b) }
        fn max(a: __m512, b: __m512) -> __m512 { _mm512_max_ps(a, b) }
        fn min(a: __m512, b: __m512) -> __m512 { _mm512_min_ps(a, b) }
        fn mul_add(a: __m512, b: __m512, c: __m512) -> __m512 { _mm512_fmadd_ps(a, b, c) }
        fn to_exponent(a: __m512) -> __m512 { _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(a))) }
        fn sum(a: __m512) -> f32 { Avx2(()).sum(transmute::<__m512, Pair>(a)) }
        fn largest(a: __m512) -> f32 { Avx2(()).largest(transmute::<__m512, Pair>(a)) }

        fn bytes(line: &[u8; 64]) -> __m512i {
            _mm512_xor_si512(transmute::<[u8; 64], __m512i>(*line), _mm512_set1_epi8(i8::MIN))
        }
        fn nibbles(line: &[u8; 64]) -> [__m512i; 2] {
            let (both, low) = (transmute::<[u8; 64], __m512i>(*line), _mm512_set1_epi8(15));
            [_mm512_and_si512(both, low), _mm512_and_si512(_mm512_srli_epi16::<4>(both), low)]
        }
        fn begin<NIBBLES>(bias: i32) -> __m512i { _mm512_set1_epi32(bias) }
        fn dot<NIBBLES>(sums: __m512i, weights: __m512i, inputs: i32) -> __m512i {
            _mm512_dpbusd_epi32(sums, weights, _mm512_set1_epi32(inputs))
        }
        fn end<NIBBLES>(sums: __m512i, _bias: i32) -> __m512 { _mm512_cvtepi32_ps(sums) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let floats = is_x86_feature_detected!("fma") && is_x86_feature_detected!("f16c");
        (floats && is_x86_feature_detected!("avx2")).then_some(Self(()))
    }
}

type Pair = [__m256; 2];
type Whole = [__m256i; 2];

/// Evaluates `$lanes` for each half.
macro_rules! halves {
    ($half:ident => $lanes:expr) => {
        [
            {
                let $half = 0;
                $lanes
            },
            {
                let $half = 1;
                $lanes
            },
        ]
    };
}

/// Folds sixteen lanes into one, in the order that both instruction sets share, so that they agree to the bit.
macro_rules! fold {
    ($a:ident, $eight:ident, $four:ident) => {{
        let eight = $eight($a[0], $a[1]);
        let four = $four(_mm256_castps256_ps128(eight), _mm256_extractf128_ps::<1>(eight));
        let two = $four(four, _mm_movehl_ps(four, four));
        _mm_cvtss_f32($four(two, _mm_movehdup_ps(two)))
    }};
}

impl Simd for Avx2 {
    const WIDE: bool = false;
    type Floats = Pair;
    type Sums = Whole;
    type Weights = Whole;

    intrinsics! {
        fn splat(value: f32) -> Pair { [_mm256_set1_ps(value); 2] }
        fn load(values: &[f32; 16]) -> Pair { transmute::<[f32; 16], Pair>(*values) }
        fn load_half(values: &[f16; 16]) -> Pair {
            let values = transmute::<[f16; 16], [__m128i; 2]>(*values);
            halves!(i => _mm256_cvtph_ps(values[i]))
        }
        fn store(a: Pair) -> [f32; 16] { transmute::<Pair, [f32; 16]>(a) }
        fn narrow(a: Pair) -> [i8; 16] {
            let shorts = _mm256_packs_epi32(_mm256_cvtps_epi32(a[0]), _mm256_cvtps_epi32(a[1]));
            let bytes = _mm_packs_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256::<1>(shorts));
            transmute::<__m128i, [i8; 16]>(_mm_shuffle_epi32::<0b11_01_10_00>(bytes))
        }
        fn add(a: Pair, b: Pair) -> Pair { halves!(i => _mm256_add_ps(a[i], b[i])) }
        fn mul(a: Pair, b: Pair) -> Pair { halves!(i => _mm256_mul_ps(a[i], b[i])) }
        fn div(a: Pair, b: Pair) -> Pair { halves!(i => _mm256_div_ps(a[i], b[i])) }
        fn max(a: Pair, b: Pair) -> Pair { halves!(i => _mm256_max_ps(a[i], b[i])) }
        fn min(a: Pair, b: Pair) -> Pair { halves!(i => _mm256_min_ps(a[i], b[i])) }
        fn mul_add(a: Pair, b: Pair, c: Pair) -> Pair { halves!(i => _mm256_fmadd_ps(a[i], b[i], c[i])) }
        fn to_exponent(a: Pair) -> Pair {
            halves!(i => _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(a[i]))))
        }
        fn sum(a: Pair) -> f32 { fold!(a, _mm256_add_ps, _mm_add_ps) }
        fn largest(a: Pair) -> f32 { fold!(a, _mm256_max_ps, _mm_max_ps) }

        fn bytes(line: &[u8; 64]) -> Whole { transmute::<[u8; 64], Whole>(*line) }
        fn nibbles(line: &[u8; 64]) -> [Whole; 2] {
            let (both, low) = (transmute::<[u8; 64], Whole>(*line), _mm256_set1_epi8(15));
            [
                halves!(i => _mm256_and_si256(both[i], low)),
                halves!(i => _mm256_and_si256(_mm256_srli_epi16::<4>(both[i]), low)),
            ]
        }
        fn begin<NIBBLES>(_bias: i32) -> Whole { [_mm256_setzero_si256(); 2] }
        fn dot<NIBBLES>(sums: Whole, weights: Whole, inputs: i32) -> Whole {
            let inputs = _mm256_set1_epi32(inputs);
            if NIBBLES {
                // A whole block's sums fit 16 bits: 16 x 15 x 127 in each half of a lane.
                halves!(i => _mm256_add_epi16(sums[i], _mm256_maddubs_epi16(weights[i], inputs)))
            } else {
                // Offset bytes would saturate the 16-bit pairs, so the sign moves to the input.
                halves!(i => {
                    let signed = _mm256_sign_epi8(inputs, weights[i]);
                    let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(weights[i]), signed);
                    _mm256_add_epi32(sums[i], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
                })
            }
        }
        fn end<NIBBLES>(sums: Whole, bias: i32) -> Pair {
            halves!(i => _mm256_cvtepi32_ps(if NIBBLES {
                _mm256_add_epi32(_mm256_madd_epi16(sums[i], _mm256_set1_epi16(1)), _mm256_set1_epi32(bias))
            } else {
                sums[i]
            }))
        }
    }
}
