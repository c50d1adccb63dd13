//! A solved building.

use super::dynamics::Vibration;
use super::mesh::Mesh;
use super::response::{Peak, Response, Stations};
use crate::finding::Check;

/// Where a set of results comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The unfactored sum of the listed loads.
    Total,
    /// One load case.
    Case,
    /// A response spectrum; every value is a magnitude.
    Spectrum,
    /// A load combination.
    Combination,
}

/// The results of one case or combination.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// Its name.
    pub name: String,
    /// Where it comes from.
    pub source: Source,
    /// The factor on each action in it.
    pub terms: Vec<(usize, f64)>,
    /// Whether it includes self-weight.
    pub self_weight: bool,
    /// Whether it includes P-Delta effects.
    pub second_order: bool,
    /// The sum of the applied forces; `None` where a spectrum is part of it, since its values do not act together.
    pub applied: Option<[f64; 3]>,
    /// The results.
    pub response: Response,
}

/// The lowest or highest value over the combinations.
#[derive(Clone, Copy, Debug)]
pub struct Extreme {
    /// The value.
    pub value: f64,
    /// The index of the outcome that gives it.
    pub outcome: usize,
}

/// A building's results. Indices are the building's.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The model that was solved.
    pub mesh: Mesh,
    /// The number of unknowns.
    pub equations: usize,
    /// Where member forces are kept.
    pub stations: Stations,
    /// `total`, then the load cases, the spectrum cases and the combinations.
    pub outcomes: Vec<Outcome>,
    /// The modes, from the longest period.
    pub modes: Vec<Vibration>,
    /// Each node's mass along X, Y and Z; empty where there are no modes.
    pub masses: Vec<[f64; 3]>,
    /// The checks that needed the analysis.
    pub checks: Vec<Check>,
    /// The steps taken, one a line.
    pub trace: Vec<String>,
}

impl Solution {
    /// The results called `name`.
    pub fn outcome(&self, name: &str) -> Option<&Outcome> {
        self.outcomes.iter().find(|outcome| outcome.name == name)
    }

    /// The mass above the ground, where modes were found.
    pub fn mass(&self) -> f64 {
        self.masses.iter().map(|mass| mass[0]).sum()
    }

    /// A member's six forces at its start and its end.
    pub fn end_forces(&self, outcome: &Outcome, member: usize) -> [[f64; 6]; 2] {
        let stations = &self.stations.of[member];
        [stations.start, stations.end - 1]
            .map(|station| std::array::from_fn(|force| outcome.response.stations[station][force]))
    }

    /// The lowest and highest value of each force along a member.
    pub fn peaks(&self, outcome: &Outcome, member: usize) -> [[Peak; 2]; 6] {
        self.stations.peaks(&outcome.response, member, outcome.applied.is_some())
    }

    /// The lowest and highest of six values over the combinations; `None` where there are none.
    pub fn envelope(&self, ranges: impl Fn(&Outcome) -> [[f64; 2]; 6]) -> Option<[[Extreme; 2]; 6]> {
        let combinations =
            self.outcomes.iter().enumerate().filter(|(_, outcome)| outcome.source == Source::Combination);
        let extremes = combinations
            .map(|(index, outcome)| ranges(outcome).map(|range| range.map(|value| Extreme { value, outcome: index })));
        extremes.reduce(|old, new| {
            std::array::from_fn(|i| {
                let ([low, high], [lower, higher]) = (old[i], new[i]);
                [
                    if lower.value < low.value { lower } else { low },
                    if higher.value > high.value { higher } else { high },
                ]
            })
        })
    }

    /// The envelope of a member's forces, anywhere along it.
    pub fn member_envelope(&self, member: usize) -> Option<[[Extreme; 2]; 6]> {
        self.envelope(|outcome| self.peaks(outcome, member).map(|range| range.map(|peak| peak.value)))
    }

    /// The envelope of the reaction at a node on the ground.
    pub fn reaction_envelope(&self, node: usize) -> Option<[[Extreme; 2]; 6]> {
        self.envelope(|outcome| outcome.response.reactions[node].map(|value| [value; 2]))
    }

    /// The envelope of a pier's forces.
    pub fn pier_envelope(&self, pier: usize) -> Option<[[Extreme; 2]; 6]> {
        self.envelope(|outcome| outcome.response.piers[pier].map(|value| [value; 2]))
    }
}
