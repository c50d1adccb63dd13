//! The base shear that ASCE 7-16 12.9.1.4.1 asks a spectrum analysis to reach: that of section 12.8.

use super::Building;
use super::dynamics::Vibration;
use super::layout::Role;
use super::response::Response;
use super::spectrum::{Spectrum, spectrum_case};
use crate::finding::{Check, Verdict};
use crate::spec::Axis;
use crate::units::{GRAVITY, significant};

/// The parameters of ASCE 7's spectrum; `long` is TL.
#[derive(Clone, Copy, Debug)]
pub(super) struct Asce {
    pub sds: f64,
    pub sd1: f64,
    pub long: f64,
    pub r: f64,
    pub ie: f64,
}

impl Asce {
    /// Cs, by equations 12.8-2 to 12.8-5.
    fn coefficient(&self, period: f64) -> f64 {
        let elastic = self.sds.min(self.sd1 / period * (self.long / period).min(1.0));
        (elastic * self.ie / self.r).max(0.044 * self.sds * self.ie).max(0.01)
    }

    /// Cu, along straight lines between the rows of table 12.8-1.
    fn period_cap(&self) -> f64 {
        (1.9 - 2.0 * self.sd1).max(1.7 - self.sd1).clamp(1.4, 1.7)
    }
}

impl Building {
    /// The approximate period Ta of table 12.8-2, and the system that the frame is taken as along `axis`.
    fn approximate_period(&self, axis: Axis) -> (f64, &'static str) {
        let of_role = |role| self.members.iter().filter(move |member| member.role == role);
        let braced = of_role(Role::Brace).any(|brace| brace.from.line(axis) != brace.to.line(axis));
        let steel = of_role(Role::Column).all(|column| self.sections[column.section].material.steel);
        let (factor, power, system) = match steel {
            _ if braced || self.walls.iter().any(|wall| wall.axis == axis) => (0.0488, 0.75, "walls or braces"),
            true => (0.0724, 0.8, "a steel moment frame"),
            false => (0.0466, 0.9, "a concrete moment frame"),
        };
        (factor * self.grid.z[self.grid.top()].powf(power), system)
    }

    /// One check for each direction of an ASCE 7 spectrum, whose responses are `shaken`.
    pub(super) fn base_shear_checks(
        &self,
        spectrum: &Spectrum,
        modes: &[Vibration],
        mass: f64,
        shaken: &[Response],
    ) -> Vec<Check> {
        let check = |(&axis, response): (&Axis, &Response)| {
            let (asce, share) = (spectrum.asce?, |mode: &Vibration| mode.participation[axis as usize]);
            let main = modes.iter().max_by(|a, b| share(a).total_cmp(&share(b)))?;
            let (approximate, system) = self.approximate_period(axis);
            let cap = asce.period_cap() * approximate;
            let (period, force) = (main.period.min(cap), self.scales().force);
            let (found, needed) = (response.base[axis as usize], asce.coefficient(period) * mass * GRAVITY);
            let enough = (100.0 * spectrum.scale * needed / found).ceil() / 100.0;
            let (status, remedy) = match found {
                // A single mode gives exactly the shear that is needed.
                _ if found >= needed * (1.0 - 1e-9) => (Verdict::Pass, String::new()),
                _ if share(main) < 0.1 => (Verdict::Fail, " Ask for more `modes`.".into()),
                _ => (Verdict::Fail, format!(" Set `spectrum.scale` to {enough} or more.")),
            };
            let message = format!(
                "{} gives {}, and section 12.8 needs {}: Cs is {} at {period:.3} s, where Cu Ta is {cap:.3} s for \
                 {system}. The minimum for S1 of 0.6 g or more is not applied.{remedy}",
                spectrum_case(axis),
                force.show(found),
                force.show(needed),
                significant(asce.coefficient(period), 3),
            );
            Some(Check { rule: "Base shear (ASCE 7-16 12.9.1.4.1)".into(), status, message, source: None })
        };
        spectrum.directions.iter().zip(shaken).filter_map(check).collect()
    }
}
