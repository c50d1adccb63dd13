//! The detailing limits of the two codes. Each is stated, with its clause, under `knowledge/rules`.

use crate::spec::{Code, Exposure};
use crate::units::{INCH, POUND, System};

/// One megapascal, in pascals.
pub const MPA: f64 = 1e6;
/// One pound per square inch, in pascals.
pub const PSI: f64 = POUND / (INCH * INCH);
const MM: f64 = 1e-3;

/// A code, in the edition for a system of units: ACI's SI values are rounded, not converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// The code.
    pub code: Code,
    /// The system that the member is sized in.
    pub system: System,
}

impl Rules {
    /// The code's name.
    pub fn title(self) -> &'static str {
        self.by_code("ACI 318-19", "EN 1992-1-1")
    }

    /// The id of this code's knowledge entry on `topic`.
    pub fn source(self, topic: &str) -> String {
        format!("{}-{topic}", self.by_code("aci", "en"))
    }

    /// The value for this code.
    pub fn by_code<T>(self, aci: T, en: T) -> T {
        if self.code == Code::Aci { aci } else { en }
    }

    /// The value for this system of units.
    pub fn by_system<T>(self, us: T, metric: T) -> T {
        if self.system == System::Us { us } else { metric }
    }

    /// A length that is `inches` in one edition and `mm` in the other.
    pub fn length(self, inches: f64, mm: f64) -> f64 {
        self.by_system(inches * INCH, mm * MM)
    }

    /// A stress that is `psi` in one edition and `mpa` in the other.
    pub fn stress(self, psi: f64, mpa: f64) -> f64 {
        self.by_system(psi * PSI, mpa * MPA)
    }

    /// ACI's multiple of √f'c, as a stress, with the factor for psi and that for MPa.
    pub fn root_fc(self, psi: f64, mpa: f64, fc: f64) -> f64 {
        self.stress(psi, mpa) * (fc / self.stress(1.0, 1.0)).sqrt()
    }

    /// The least clear cover to the outermost steel, with links of diameter `link` around bars of diameter `bar`.
    pub fn cover(self, exposure: Exposure, link: f64, bar: f64) -> f64 {
        use Exposure::*;
        if self.code == Code::Aci {
            return match exposure {
                Ground => self.length(3.0, 75.0),
                Interior | X0 | Xc1 => self.length(1.5, 40.0),
                // A larger main bar needs 2 in to its own face, which a small stirrup does not quite give it.
                _ if link > 16.0 * MM => self.length(2.0, 50.0),
                _ if bar > 16.0 * MM => self.length(1.5, 40.0).max(self.length(2.0, 50.0) - link),
                _ => self.length(1.5, 40.0),
            };
        }
        let durability = match exposure {
            Ground => return 75.0 * MM,
            X0 => 10.0,
            Interior | Xc1 => 15.0,
            Xc2 | Xc3 => 25.0,
            Exterior | Xc4 => 30.0,
            Xd1 | Xs1 => 35.0,
            Xd2 | Xs2 => 40.0,
            Xd3 | Xs3 => 45.0,
        };
        (durability * MM).max(link).max(bar - link) + 10.0 * MM
    }

    /// The least clear gap between a beam's bars in one layer.
    pub fn gap_in_layer(self, bar: f64, aggregate: f64) -> f64 {
        bar.max(self.by_code(self.length(1.0, 25.0).max(aggregate * 4.0 / 3.0), (aggregate + 5.0 * MM).max(20.0 * MM)))
    }

    /// The least clear gap between a beam's layers.
    pub fn gap_between_layers(self, bar: f64, aggregate: f64) -> f64 {
        self.by_code(self.length(1.0, 25.0), self.gap_in_layer(bar, aggregate))
    }

    /// The least clear gap between a column's bars.
    pub fn gap_in_column(self, bar: f64, aggregate: f64) -> f64 {
        self.gap_in_layer(bar, aggregate).max(self.by_code(self.length(1.5, 40.0).max(1.5 * bar), 0.0))
    }

    /// The inside radius of a stirrup's or tie's bend.
    pub fn bend_radius(self, link: f64) -> f64 {
        link / 2.0 * if link <= 16.001 * MM { 4.0 } else { self.by_code(6.0, 7.0) }
    }

    /// The straight tail of a 135-degree hook. This is ACI's, which also meets EN's.
    pub fn hook_tail(self, link: f64) -> f64 {
        (6.0 * link).max(self.length(3.0, 75.0))
    }

    /// A beam's least tension steel, as a share of b·d.
    pub fn least_steel_ratio(self, fc: f64, fy: f64) -> f64 {
        let fck = fc / MPA;
        let fctm = MPA * if fck <= 50.0 { 0.3 * fck.powf(2.0 / 3.0) } else { 2.12 * (1.0 + (fck + 8.0) / 10.0).ln() };
        let aci = self.root_fc(3.0, 0.25, fc).max(self.stress(200.0, 1.4)) / fy.min(self.stress(80_000.0, 550.0));
        self.by_code(aci, (0.26 * fctm / fy).max(0.0013))
    }

    /// The highest yield strength that shear design may use.
    pub fn shear_yield(self, fyt: f64) -> f64 {
        self.by_code(fyt.min(self.stress(60_000.0, 420.0)), fyt)
    }

    /// A beam's least stirrup area, as a share of b·s.
    pub fn least_link_ratio(self, fc: f64, fyt: f64) -> f64 {
        let aci = self.root_fc(0.75, 0.062, fc).max(self.stress(50.0, 0.35));
        self.by_code(aci, 0.08 * (fc / MPA).sqrt() * MPA) / self.shear_yield(fyt)
    }

    /// The widest stirrup spacing along a beam of effective depth `d`: under light shear, and under any.
    pub fn link_spacing(self, d: f64) -> [f64; 2] {
        let aci = (d / 2.0).min(self.length(24.0, 600.0));
        self.by_code([aci, aci / 2.0], [0.75 * d; 2])
    }

    /// The widest spacing of stirrup legs across a beam: under light shear, and under any.
    pub fn leg_spacing(self, d: f64) -> [f64; 2] {
        let aci = d.min(self.length(24.0, 600.0));
        self.by_code([aci, aci / 2.0], [(0.75 * d).min(600.0 * MM); 2])
    }

    /// ACI's widest centres of bars near a tension face, with the service stress taken as 2/3 of `fy`.
    pub fn crack_spacing(self, fy: f64, clear_cover: f64) -> f64 {
        let factor = self.stress(40_000.0, 280.0) / (fy * 2.0 / 3.0);
        (self.length(15.0, 380.0) * factor - 2.5 * clear_cover).min(self.length(12.0, 300.0) * factor)
    }

    /// Whether a beam this deep needs bars on its side faces.
    pub fn needs_skin_bars(self, depth: f64) -> bool {
        depth > self.by_code(self.length(36.0, 900.0) + 1e-9, 1.0 - 1e-9)
    }

    /// A column's least and most steel, as shares of its gross area.
    pub fn column_steel_ratios(self) -> [f64; 2] {
        self.by_code([0.01, 0.08], [0.002, 0.04])
    }

    /// The least diameter of a tie around bars of diameter `bar`.
    pub fn least_tie(self, bar: f64) -> f64 {
        self.by_code(if bar > 32.3 * MM { 0.5 * INCH } else { 0.375 * INCH }, (bar / 4.0).max(6.0 * MM))
    }

    /// The widest spacing of a column's ties.
    pub fn tie_spacing(self, bar: f64, tie: f64, least_side: f64) -> f64 {
        least_side.min(self.by_code((16.0 * bar).min(48.0 * tie), (20.0 * bar).min(400.0 * MM)))
    }

    /// The farthest centres at which a bar of diameter `bar` may stand from one that a tie holds.
    pub fn unheld_reach(self, bar: f64) -> f64 {
        self.by_code(self.length(6.0, 150.0) + bar, 150.0 * MM)
    }

    /// The modulus of reinforcing steel.
    pub fn steel_modulus(self) -> f64 {
        self.by_code(self.stress(29e6, 200e3), 200e3 * MPA)
    }

    /// The depth of ACI's stress block, as a share of the depth to the neutral axis.
    pub fn beta1(self, fc: f64) -> f64 {
        if fc >= self.stress(8000.0, 55.0) {
            return 0.65;
        }
        (0.85 - 0.05 * (fc - self.stress(4000.0, 28.0)) / self.stress(1000.0, 7.0)).min(0.85)
    }
}
