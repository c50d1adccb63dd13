//! `results.json`, in m, N and rad.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::frame::{Building, Extreme, FORCE_NAMES, Outcome, Role, Solution, Source};

/// Serializes what a function yields as a list, without collecting it.
struct List<F>(F);

impl<I: Iterator<Item: Serialize>, F: Fn() -> I> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// Six values under the names of a member's forces.
struct Forces<T>([T; 6]);

impl<T: Serialize> Serialize for Forces<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(FORCE_NAMES.iter().zip(&self.0))
    }
}

#[derive(Serialize)]
struct Joint {
    at: [f64; 3],
    u: [f64; 6],
    #[serde(skip_serializing_if = "Option::is_none")]
    reaction: Option<[f64; 6]>,
}

#[derive(Serialize)]
struct Member<'a> {
    name: &'a str,
    from: [f64; 3],
    to: [f64; 3],
    start: Forces<f64>,
    end: Forces<f64>,
    #[serde(rename = "M3_range")]
    range: [f64; 2],
}

#[derive(Serialize)]
struct Range<'a> {
    min: f64,
    min_in: &'a str,
    max: f64,
    max_in: &'a str,
}

#[derive(Serialize)]
struct MemberEnvelope<'a> {
    name: &'a str,
    #[serde(flatten)]
    forces: Forces<Range<'a>>,
}

#[derive(Clone, Copy)]
struct Results<'a> {
    building: &'a Building,
    solution: &'a Solution,
    names: &'a [String],
}

/// The results of every case and combination.
pub fn results(building: &Building, solution: &Solution) -> Vec<u8> {
    let names: Vec<String> = building.members.iter().map(|member| member.name()).collect();
    serde_json::to_vec(&Results { building, solution, names: &names }).expect("results have only string keys")
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { building, solution, .. } = *self;
        let mut map = serializer.serialize_map(None)?;
        let mut counts = json!({"joints": building.joints.len(), "girders": building.count(Role::Girder),
            "columns": building.count(Role::Column), "slabs": building.slab_count()});
        for (key, count) in [("braces", building.count(Role::Brace)), ("walls", building.walls.len())] {
            if count > 0 {
                counts[key] = count.into();
            }
        }
        map.serialize_entry("counts", &counts)?;
        map.serialize_entry("equations", &solution.equations)?;
        map.serialize_entry("checks", &[&building.checks[..], &solution.checks].concat())?;
        map.serialize_entry("cases", &Cases(*self))?;
        if !building.combinations.is_empty() {
            map.serialize_entry("envelope", &Envelope(*self))?;
        }
        if !solution.modes.is_empty() {
            let modes = solution.modes.iter().map(|mode| {
                let [x, y, z, rz] = mode.participation;
                json!({"period": mode.period, "participation": {"X": x, "Y": y, "Z": z, "RZ": rz}, "shape": mode.shape})
            });
            map.serialize_entry("modes", &modes.collect::<Value>())?;
            map.serialize_entry("mass", &solution.mass())?;
        }
        map.serialize_entry("quantities", &building.take_off())?;
        map.end()
    }
}

struct Cases<'a>(Results<'a>);

impl Serialize for Cases<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.solution.outcomes.iter().map(|outcome| (&outcome.name, Case(self.0, outcome))))
    }
}

struct Case<'a>(Results<'a>, &'a Outcome);

impl Serialize for Case<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(Results { building, solution, names }, outcome) = *self;
        let (response, mesh) = (&outcome.response, &solution.mesh);
        let joint = |(index, &node): (usize, &usize)| Joint {
            at: mesh.model.nodes[node].at,
            u: response.moved[index],
            reaction: response.reactions.get(node).copied(),
        };
        let member = |index: usize| {
            let ([from, to], [start, end]) =
                (building.members[index].ends(&building.grid), solution.end_forces(outcome, index).map(Forces));
            Member {
                name: &names[index],
                from,
                to,
                start,
                end,
                range: solution.peaks(outcome, index)[5].map(|peak| peak.value),
            }
        };
        let stories = building.story_drifts(response).into_iter().zip(&response.shears).map(|([x, y], shear)| {
            json!({"story": x.at.level, "drift": [x.drift, y.drift], "drift_ratio": [x.ratio, y.ratio], "shear": shear})
        });
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("type", &outcome.source)?;
        if matches!(outcome.source, Source::Total | Source::Combination) {
            map.serialize_entry("formula", &building.formula(&outcome.terms))?;
        }
        map.serialize_entry("self_weight", &outcome.self_weight)?;
        map.serialize_entry("p_delta", &outcome.second_order)?;
        map.serialize_entry("applied", &outcome.applied)?;
        map.serialize_entry("base_reaction", &response.base)?;
        map.serialize_entry("joints", &List(|| mesh.joints.iter().enumerate().map(joint)))?;
        map.serialize_entry("members", &List(|| (0..names.len()).map(member)))?;
        map.serialize_entry("stories", &stories.collect::<Value>())?;
        if !building.walls.is_empty() {
            let under_walls = (0..mesh.grounded).filter(|node| mesh.joints.binary_search(node).is_err());
            let supports =
                under_walls.map(|node| json!({"at": mesh.model.nodes[node].at, "reaction": response.reactions[node]}));
            map.serialize_entry("wall_supports", &supports.collect::<Value>())?;
            let piers = building.piers.iter().zip(&response.piers);
            let piers = piers.map(|(pier, force)| json!({"name": pier.name, "story": pier.story, "centroid": pier.centroid, "force": force}));
            map.serialize_entry("piers", &piers.collect::<Value>())?;
        }
        map.end()
    }
}

struct Envelope<'a>(Results<'a>);

impl Serialize for Envelope<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Results { building, solution, names } = self.0;
        let name = |extreme: Extreme| solution.outcomes[extreme.outcome].name.as_str();
        let ranges = |extremes: [[Extreme; 2]; 6]| {
            extremes.map(|[low, high]| Range { min: low.value, min_in: name(low), max: high.value, max_in: name(high) })
        };
        let member = |index: usize| {
            Some(MemberEnvelope { name: &names[index], forces: Forces(ranges(solution.member_envelope(index)?)) })
        };
        let support = |node: usize| json!({"at": solution.mesh.model.nodes[node].at, "reaction": solution.reaction_envelope(node).map(ranges)});
        let piers = building.piers.iter().enumerate();
        let piers = piers.map(|(index, pier)| json!({"name": pier.name, "story": pier.story, "force": solution.pier_envelope(index).map(ranges)}));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("members", &List(|| (0..names.len()).filter_map(member)))?;
        map.serialize_entry("supports", &(0..solution.mesh.grounded).map(support).collect::<Value>())?;
        map.serialize_entry("piers", &piers.collect::<Value>())?;
        map.end()
    }
}
