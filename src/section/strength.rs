//! Strain compatibility: the force and moment that a concrete section carries when it crushes.
//!
//! Depths are measured from the compressed face. Compression is positive. ACI's values are nominal; EN's are design ones.

use std::f64::consts::PI;

use super::Rod;
use super::concrete::Concrete;
use crate::rules::{MPA, Rules};
use crate::spec::Code;

/// A section as seen from its compressed face.
pub(super) struct Profile {
    /// The thickness and width of each band of concrete. A circle is one band, as wide as its diameter.
    bands: Vec<(f64, f64)>,
    round: bool,
    /// Each bar's depth, radius and area.
    bars: Vec<[f64; 3]>,
}

impl Profile {
    pub fn of_bands<'a>(bands: Vec<(f64, f64)>, bars: impl Iterator<Item = (f64, &'a Rod)>) -> Self {
        Self { bands, round: false, bars: bars.map(|(depth, rod)| [depth, rod.diameter / 2.0, rod.area]).collect() }
    }

    pub fn of_circle<'a>(diameter: f64, bars: impl Iterator<Item = (f64, &'a Rod)>) -> Self {
        Self { round: true, ..Self::of_bands(vec![(diameter, diameter)], bars) }
    }

    pub fn depth(&self) -> f64 {
        self.bands.iter().map(|band| band.0).sum()
    }

    pub fn steel_area(&self) -> f64 {
        self.bars.iter().map(|bar| bar[2]).sum()
    }

    /// The depth of the gross section's centroid.
    pub fn centroid(&self) -> f64 {
        let [area, moment] = self.integrate(&[self.depth()], &|_| 1.0);
        moment / area
    }

    /// The integrals of `stress` and of its moment about the face, over the concrete down to the last of `breaks`.
    fn integrate(&self, breaks: &[f64], stress: &dyn Fn(f64) -> f64) -> [f64; 2] {
        const STRIPS: u32 = 64;
        let (mut sums, mut top) = ([0.0; 2], 0.0);
        for &(thickness, width) in &self.bands {
            let mut from = top;
            for to in breaks.iter().map(|depth| depth.clamp(top, top + thickness)) {
                let strip = (to - from) / f64::from(STRIPS);
                for depth in (0..STRIPS).map(|i| from + (f64::from(i) + 0.5) * strip) {
                    let width = if self.round { 2.0 * (depth * (width - depth)).max(0.0).sqrt() } else { width };
                    let force = stress(depth) * width * strip;
                    sums = [sums[0] + force, sums[1] + force * depth];
                }
                from = to;
            }
            top += thickness;
        }
        sums
    }
}

/// The section's state with its neutral axis at one depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    pub neutral_axis: f64,
    pub axial: f64,
    /// About the centroid of the gross section.
    pub moment: f64,
    /// The strain of the deepest bar, with tension positive.
    pub tensile_strain: f64,
    /// The total force in the bars that are in tension.
    pub tension: f64,
}

/// A section with its materials.
pub(super) struct Strength {
    rules: Rules,
    pub profile: Profile,
    centroid: f64,
    /// The concrete's peak stress: 0.85 f'c, or fcd.
    pub concrete_stress: f64,
    /// The steel's yield stress: fy, or fyd.
    pub steel_stress: f64,
    pub crushing_strain: f64,
    /// ACI's β1.
    pub block: f64,
    /// EN's εc2 and exponent n.
    parabola: (f64, f64),
}

impl Strength {
    pub fn new(concrete: &Concrete, profile: Profile) -> Self {
        let (rules, fck) = (concrete.rules, (concrete.fc / MPA).min(90.0));
        // EN 1992-1-1 Table 3.1.
        let high = ((90.0 - fck) / 100.0).powi(4);
        let (crushing, parabola) = match fck {
            ..=50.0 => (0.0035, (0.002, 2.0)),
            _ => {
                (0.0026 + 0.035 * high, ((0.002 + 0.000_085 * (fck - 50.0).powf(0.53)).min(0.0026), 1.4 + 23.4 * high))
            }
        };
        Self {
            rules,
            centroid: profile.centroid(),
            profile,
            concrete_stress: rules.by_code(0.85 * concrete.fc, fck * MPA / 1.5),
            steel_stress: rules.by_code(concrete.fy.min(rules.stress(100e3, 690.0)), concrete.fy / 1.15),
            crushing_strain: rules.by_code(0.003, crushing),
            block: rules.beta1(concrete.fc),
            parabola,
        }
    }

    pub fn yield_strain(&self) -> f64 {
        self.steel_stress / self.rules.steel_modulus()
    }

    /// The depth of the deepest bar.
    pub fn deepest(&self) -> f64 {
        self.profile.bars.iter().map(|bar| bar[0]).fold(0.0, f64::max)
    }

    /// ACI's φ for `state`, from `least` where compression controls; 1 for EN, whose factors are in the stresses.
    pub fn reduction(&self, state: &State, least: f64) -> f64 {
        let share = ((state.tensile_strain - self.yield_strain()) / 0.003).clamp(0.0, 1.0);
        self.rules.by_code(least + (0.9 - least) * share, 1.0)
    }

    /// The state with the neutral axis at depth `c`.
    pub fn at(&self, c: f64) -> State {
        let (peak, (plateau, exponent)) = (self.concrete_stress, self.parabola);
        let aci = self.rules.code == Code::Aci;
        // Wholly in compression, EN's strain pivots about εc2 at a fixed depth (Figure 6.1).
        let pivot = (1.0 - plateau / self.crushing_strain) * self.profile.depth();
        let curvature = if aci || c <= self.profile.depth() { self.crushing_strain / c } else { plateau / (c - pivot) };
        let curve =
            |depth: f64| peak * (1.0 - (1.0 - (curvature * (c - depth) / plateau).clamp(0.0, 1.0)).powf(exponent));
        let [mut axial, mut about_face] = match self.rules.code {
            Code::Aci => self.profile.integrate(&[self.block * c], &|_| peak),
            Code::En => self.profile.integrate(&[c - plateau / curvature, c], &curve),
        };
        let mut tension = 0.0;
        for &[depth, radius, area] in &self.profile.bars {
            let stress =
                (curvature * (c - depth) * self.rules.steel_modulus()).clamp(-self.steel_stress, self.steel_stress);
            // A bar displaces concrete; at the edge of ACI's block, by the part of it that lies within.
            let inside = ((self.block * c - depth) / radius).clamp(-1.0, 1.0);
            let share = 0.5 + (inside.asin() + inside * (1.0 - inside * inside).sqrt()) / PI;
            let force = area * (stress - if aci { peak * share } else { curve(depth) });
            (axial, about_face) = (axial + force, about_face + force * depth);
            tension -= area * stress.min(0.0);
        }
        let moment = axial * self.centroid - about_face;
        State { neutral_axis: c, axial, moment, tensile_strain: curvature * (self.deepest() - c), tension }
    }

    /// The state under this axial force, by bisection on the depth of the neutral axis.
    pub fn under(&self, axial: f64) -> State {
        let (mut low, mut high) = (1e-6 * self.profile.depth(), 1e6 * self.profile.depth());
        for _ in 0..40 {
            let middle = (low * high).sqrt();
            *if self.at(middle).axial < axial { &mut low } else { &mut high } = middle;
        }
        self.at(high)
    }

    /// The materials, as a step of the working.
    pub fn basis(&self, concrete: &Concrete) -> String {
        let [fc, fy] = [self.concrete_stress, self.steel_stress].map(|stress| concrete.show.stress(stress));
        let (strain, block) = (self.crushing_strain, self.block);
        self.rules.by_code(
            format!(
                "Stress block 0.85 f'c = {fc} over β1 = {block:.3} of c; crushing strain {strain}; fy = {fy} (22.2)."
            ),
            format!(
                "Parabola-rectangle, fcd = fck/1.5 = {fc}; crushing strain {strain:.4}; fyd = fyk/1.15 = {fy} (6.1)."
            ),
        )
    }
}
