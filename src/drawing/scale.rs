//! Standard drawing scales.

use crate::units::System;

/// How many times larger the member is than its print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub f64);

const METRIC: [f64; 10] = [1.0, 2.0, 5.0, 10.0, 20.0, 25.0, 50.0, 100.0, 200.0, 500.0];
/// Each with the inches that stand for a foot.
const ARCHITECTURAL: [(f64, &str); 12] = [
    (1.0, "12"),
    (2.0, "6"),
    (4.0, "3"),
    (8.0, "1 1/2"),
    (12.0, "1"),
    (16.0, "3/4"),
    (24.0, "1/2"),
    (32.0, "3/8"),
    (48.0, "1/4"),
    (96.0, "1/8"),
    (192.0, "1/16"),
    (384.0, "1/32"),
];

impl Scale {
    /// The scales of a system, from the largest print to the smallest.
    pub fn standard(system: System) -> Vec<Self> {
        match system {
            System::Metric => METRIC.map(Self).into(),
            System::Us => ARCHITECTURAL.map(|(ratio, _)| Self(ratio)).into(),
        }
    }

    /// How a title writes it.
    pub fn label(self, system: System) -> String {
        match ARCHITECTURAL.iter().find(|(ratio, _)| *ratio == self.0) {
            Some((ratio, inches)) if system == System::Us && *ratio > 1.0 => format!("{inches}\" = 1'-0\" (1:{ratio})"),
            _ => format!("1:{}", self.0),
        }
    }
}
