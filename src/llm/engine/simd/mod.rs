//! Sixteen-lane vectors on each instruction set, so that every kernel is written once.

#[cfg(target_arch = "aarch64")]
pub(super) mod neon;
pub(super) mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use std::sync::OnceLock;

use half::f16;

/// The operations of one instruction set. A value of the type is the proof that the processor has it.
pub(super) trait Simd: Copy {
    /// Whether there are registers for four times as many running sums.
    const WIDE: bool;
    /// Sixteen floats.
    type Floats: Copy;
    /// Sixteen running sums of integer products.
    type Sums: Copy;
    /// Four weights from each of sixteen rows.
    type Weights: Copy;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, values: &[f32; 16]) -> Self::Floats;
    fn load_half(self, values: &[f16; 16]) -> Self::Floats;
    fn store(self, a: Self::Floats) -> [f32; 16];
    /// Whole numbers within ±127, as bytes.
    fn narrow(self, a: Self::Floats) -> [i8; 16];
    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a * b + c`.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    /// Moves each lane's lowest bits into its exponent.
    fn to_exponent(self, a: Self::Floats) -> Self::Floats;
    fn sum(self, a: Self::Floats) -> f32;
    fn largest(self, a: Self::Floats) -> f32;

    /// Reads signed 8-bit weights.
    fn bytes(self, line: &[u8; 64]) -> Self::Weights;
    /// Reads 4-bit weights, which are stored plus 8: the low halves of the bytes, then the high.
    fn nibbles(self, line: &[u8; 64]) -> [Self::Weights; 2];
    /// Begins a block's sums. `bias` undoes the offset (8 or 128) of weights that are multiplied unsigned.
    fn begin<const NIBBLES: bool>(self, bias: i32) -> Self::Sums;
    /// Adds each row's four weights times the four signed bytes in `inputs`.
    fn dot<const NIBBLES: bool>(self, sums: Self::Sums, weights: Self::Weights, inputs: i32) -> Self::Sums;
    /// The block's exact sums.
    fn end<const NIBBLES: bool>(self, sums: Self::Sums, bias: i32) -> Self::Floats;

    /// e to the `x`, to about 2e-7, for `x` clamped to ±87.
    #[inline(always)]
    fn exp(self, x: Self::Floats) -> Self::Floats {
        let x = self.min(self.max(x, self.splat(-87.0)), self.splat(87.0));
        let shifted = self.mul_add(x, self.splat(std::f32::consts::LOG2_E), self.splat(ROUNDER + 127.0));
        let whole = self.add(shifted, self.splat(-ROUNDER - 127.0));
        let rest = self.mul_add(whole, self.splat(-std::f32::consts::LN_2), x);
        let series = self.mul_add(rest, self.splat(1.0 / 720.0), self.splat(1.0 / 120.0));
        let series = self.mul_add(rest, series, self.splat(1.0 / 24.0));
        let series = self.mul_add(rest, series, self.splat(1.0 / 6.0));
        let series = self.mul_add(rest, series, self.splat(0.5));
        let series = self.mul_add(rest, series, self.splat(1.0));
        let series = self.mul_add(rest, series, self.splat(1.0));
        self.mul(series, self.to_exponent(shifted))
    }
}

/// Adding this rounds a small float to a whole number, which is left in the lowest bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// A set of kernels that this processor can run.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub(super) Isa);

#[derive(Clone, Copy, Debug)]
pub(super) enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable,
}

impl Kernels {
    /// Every set that this processor can run, fastest first. The last is the portable one.
    pub fn available() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Isa::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Isa::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Isa::Neon),
            Some(Isa::Portable),
        ];
        detected.into_iter().flatten().map(Self).collect()
    }

    /// The set in use: the fastest, unless `CORBEL_KERNELS` names another that is available.
    pub fn chosen() -> Self {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let (available, wanted) = (Self::available(), std::env::var("CORBEL_KERNELS").unwrap_or_default());
            available.iter().copied().find(|kernels| kernels.name() == wanted).unwrap_or(available[0])
        })
    }

    /// The instruction set's name.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => "avx512-vnni",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Isa::Neon(_) => "neon",
            Isa::Portable => "portable",
        }
    }
}

/// Defines `fn name(kernels: Kernels, arguments..)`, which runs the body as compiled for that instruction set.
///
/// Whatever the body calls must be `#[inline(always)]`, and no closure, or it is compiled without the set.
macro_rules! kernel {
    ($(#[$doc:meta])* $vis:vis fn $name:ident($simd:ident, $($arg:ident: $type:ty),*) $body:block) => {
        $(#[$doc])*
        $vis fn $name(kernels: $crate::llm::engine::simd::Kernels, $($arg: $type),*) {
            use $crate::llm::engine::simd::{self, Isa, Simd};
            #[inline(always)]
            fn body<S: Simd>($simd: S, $($arg: $type),*) $body
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
            fn avx512($simd: simd::x86::Avx512, $($arg: $type),*) {
                body($simd, $($arg),*)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,f16c")]
            fn avx2($simd: simd::x86::Avx2, $($arg: $type),*) {
                body($simd, $($arg),*)
            }
            #[cfg(target_arch = "aarch64")]
            #[target_feature(enable = "dotprod")]
            fn neon($simd: simd::neon::Neon, $($arg: $type),*) {
                body($simd, $($arg),*)
            }
            match kernels.0 {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: the proof is made only after detecting these features.
                Isa::Avx512(proof) => unsafe { avx512(proof, $($arg),*) },
                #[cfg(target_arch = "x86_64")]
                // SAFETY: as above.
                Isa::Avx2(proof) => unsafe { avx2(proof, $($arg),*) },
                #[cfg(target_arch = "aarch64")]
                // SAFETY: as above.
                Isa::Neon(proof) => unsafe { neon(proof, $($arg),*) },
                Isa::Portable => body(simd::portable::Portable, $($arg),*),
            }
        }
    };
}
pub(super) use kernel;

/// Writes the methods of a [`Simd`] implementation whose bodies are intrinsics.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident $(<$flag:ident>)? ($($arg:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $flag: bool>)? (self, $($arg: $type),*) -> $result {
            // SAFETY: `self` proves that the processor has the instructions. Each load stays within the array that
            // it is given, and each transmute is between plain numbers of one size.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use intrinsics;
