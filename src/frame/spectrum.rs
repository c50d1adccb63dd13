//! Design response spectra, from a table or from a code's parameters.

use super::base_shear::Asce;
use super::defaults::{Defaults, positive};
use crate::finding::Stop;
use crate::spec::{self, Axis, SeismicCode};

/// The longest period, in seconds, at which a code's curve is tabulated for an export.
const LONGEST_TABULATED: f64 = 20.0;

/// S, TB, TC and TD for ground types A to E: EN 1998-1 tables 3.2 (type 1) and 3.3 (type 2).
const GROUND: [[[f64; 4]; 5]; 2] = [
    [[1.0, 0.15, 0.4, 2.0], [1.2, 0.15, 0.5, 2.0], [1.15, 0.2, 0.6, 2.0], [1.35, 0.2, 0.8, 2.0], [1.4, 0.15, 0.5, 2.0]],
    [
        [1.0, 0.05, 0.25, 1.2],
        [1.35, 0.05, 0.25, 1.2],
        [1.5, 0.1, 0.25, 1.2],
        [1.8, 0.1, 0.3, 1.2],
        [1.6, 0.05, 0.25, 1.2],
    ],
];

/// A checked response spectrum analysis.
#[derive(Clone, Debug)]
pub struct Spectrum {
    /// Where the curve comes from, in words.
    pub label: String,
    /// The damping ratio for CQC.
    pub damping: f64,
    /// The directions of shaking.
    pub directions: Vec<Axis>,
    /// The code's factor on elastic drift, where its parameters give one.
    pub amplification: Option<f64>,
    /// The factor on the whole curve.
    pub(super) scale: f64,
    /// ASCE 7's parameters, where the curve is that code's.
    pub(super) asce: Option<Asce>,
    curve: Curve,
}

#[derive(Clone, Debug)]
enum Curve {
    Table(Vec<[f64; 2]>),
    /// Both codes have one form: a ramp from `start`, a plateau, a fall as 1/T, then as 1/T² to a floor.
    Code {
        start: f64,
        plateau: f64,
        corners: [f64; 3],
        floor: f64,
    },
}

/// The name of the case that shakes along `axis`.
pub fn spectrum_case(axis: Axis) -> &'static str {
    ["spectrum_x", "spectrum_y"][axis as usize]
}

impl Spectrum {
    pub(super) fn new(spec: &spec::Spectrum, plane: bool, defaults: &mut Defaults) -> Result<Self, Stop> {
        check_keys(spec)?;
        let needed = |name: &str, value: Option<f64>| {
            let value = value
                .ok_or_else(|| Stop::Question(format!("What is {name}? The spectrum needs `spectrum.{name}`.")))?;
            positive(&format!("spectrum.{name}"), value, value)
        };
        let mut usual = |name: &str, value: Option<f64>, ours: f64| {
            let sentence = |value: &f64| format!("The spectrum's {name} is {value}.");
            needed(name, Some(defaults.or(value, &format!("spectrum.{name}"), ours, sentence)?))
        };
        let damping = usual("damping", spec.damping, 0.05)?;
        if damping >= 1.0 {
            return Err(Stop::Invalid(format!("`spectrum.damping` is {damping}. Give a ratio: 0.05 for 5 %.")));
        }
        if let Some((name, factor @ ..1.0)) = spec.r.map(|r| ("R", r)).or(spec.q.map(|q| ("q", q))) {
            return Err(Stop::Invalid(format!(
                "`spectrum.{name}` is {factor}. Give 1 for an elastic response, or more."
            )));
        }
        let mut asce = None;
        let (mut label, curve, amplification) = match spec.code {
            None => ("the stated table".to_owned(), table(spec.table.as_deref().unwrap_or_default())?, None),
            Some(SeismicCode::Asce7) => {
                let (sds, sd1, r) = (needed("SDS", spec.sds)?, needed("SD1", spec.sd1)?, needed("R", spec.r)?);
                let (long, ie) = (usual("TL", spec.tl, 8.0)?, usual("Ie", spec.ie, 1.0)?);
                asce = Some(Asce { sds, sd1, long, r, ie });
                let (plateau, short) = (sds * ie / r, sd1 / sds);
                let curve =
                    Curve::Code { start: 0.4 * plateau, plateau, corners: [0.2 * short, short, long], floor: 0.0 };
                let amplification = spec.cd.map(|cd| needed("Cd", Some(cd))).transpose()?.map(|cd| cd / ie);
                (format!("ASCE 7-16 with SDS {sds} g, SD1 {sd1} g, TL {long} s, R {r}, Ie {ie}"), curve, amplification)
            }
            Some(SeismicCode::En1998) => {
                let (ag, q) = (needed("ag", spec.ag)?, needed("q", spec.q)?);
                let ground = spec.ground.ok_or_else(|| {
                    Stop::Question("Which ground type, A to E? The spectrum needs `spectrum.ground`.".into())
                })?;
                let shape = usual("type", spec.shape.map(f64::from), 1.0)?;
                if shape != 1.0 && shape != 2.0 {
                    return Err(Stop::Invalid(format!("`spectrum.type` is {shape}. Give 1 or 2.")));
                }
                let [soil, corners @ ..] = GROUND[shape as usize - 1][ground as usize];
                let curve = Curve::Code {
                    start: ag * soil * 2.0 / 3.0,
                    plateau: ag * soil * 2.5 / q,
                    corners,
                    floor: 0.2 * ag,
                };
                (format!("EN 1998-1 type {shape} with ag {ag} g, ground {ground:?}, q {q}"), curve, Some(q))
            }
        };
        let possible = if plane { vec![Axis::X] } else { vec![Axis::X, Axis::Y] };
        let directions = spec.directions.clone().unwrap_or_else(|| possible.clone());
        if directions.is_empty() || directions.len() != possible.iter().filter(|axis| directions.contains(axis)).count()
        {
            return Err(Stop::Invalid(
                format!("`spectrum.directions` is {directions:?}. Choose from {possible:?}, each once.")
                    .replace('X', "x")
                    .replace('Y', "y"),
            ));
        }
        let scale = needed("scale", spec.scale.or(Some(1.0)))?;
        match spec.scale {
            Some(scale) => label += &format!(", scaled by {scale}"),
            None => defaults.note("Spectrum results are not scaled to a minimum base shear."),
        }
        defaults.note("Spectrum results include no accidental torsion.");
        Ok(Self { label, damping, directions, amplification, scale, asce, curve })
    }

    /// The design acceleration at a period, in g. A table is level beyond its ends.
    pub fn acceleration(&self, period: f64) -> f64 {
        self.scale
            * match self.curve {
                Curve::Table(ref points) => {
                    let after = points.partition_point(|point| point[0] < period);
                    let ([t0, a0], [t1, a1]) = (points[after.saturating_sub(1)], points[after.min(points.len() - 1)]);
                    if t1 > t0 { a0 + (a1 - a0) * (period - t0) / (t1 - t0) } else { a0 }
                }
                Curve::Code { start, plateau, corners: [rise, fall, long], floor } => match period {
                    _ if period < rise => start + (plateau - start) * period / rise,
                    _ if period <= fall => plateau,
                    _ => (plateau * fall / period * (long / period).min(1.0)).max(floor),
                },
            }
    }

    /// Whether the curve is defined at a period.
    pub fn covers(&self, period: f64) -> bool {
        match &self.curve {
            Curve::Table(points) => (points[0][0]..=points[points.len() - 1][0]).contains(&period),
            Curve::Code { .. } => true,
        }
    }

    /// The curve as periods and accelerations. Steps of 3 % keep straight lines within 0.1 % of a code's curve.
    pub fn points(&self) -> Vec<[f64; 2]> {
        match self.curve {
            Curve::Table(ref points) => points.iter().map(|&[period, value]| [period, self.scale * value]).collect(),
            Curve::Code { corners: [rise, fall, long], .. } => {
                let tail = std::iter::successors(Some(fall), |period| Some(period * 1.03));
                let mut periods: Vec<f64> =
                    tail.take_while(|period| *period < LONGEST_TABULATED).chain([0.0, rise, long]).collect();
                periods.sort_by(f64::total_cmp);
                periods.dedup();
                periods.into_iter().map(|period| [period, self.acceleration(period)]).collect()
            }
        }
    }
}

fn table(points: &[[f64; 2]]) -> Result<Curve, Stop> {
    if points.len() < 2
        || !points.is_sorted_by(|a, b| a[0] < b[0])
        || points.as_flattened().iter().any(|value| *value < 0.0)
    {
        return Err(Stop::Invalid(
            "`spectrum` needs a `code`, or a `table` of two or more [period in s, acceleration in g] pairs, with \
             periods ascending and nothing negative."
                .into(),
        ));
    }
    Ok(Curve::Table(points.to_vec()))
}

fn check_keys(spec: &spec::Spectrum) -> Result<(), Stop> {
    let allowed: &[&str] = match spec.code {
        None => &["table"],
        Some(SeismicCode::Asce7) => &["SDS", "SD1", "TL", "R", "Ie", "Cd"],
        Some(SeismicCode::En1998) => &["ag", "ground", "type", "q"],
    };
    let stated = serde_json::json!(spec);
    let mut keys = stated.as_object().into_iter().flat_map(|keys| keys.keys());
    match keys.find(|key| !allowed.iter().chain(&["code", "damping", "scale", "directions"]).any(|known| known == key))
    {
        Some(key) => Err(Stop::Invalid(format!(
            "`spectrum.{key}` does not go with this spectrum, which takes `{}`. Remove it, or set `spectrum.code`.",
            allowed.join("`, `")
        ))),
        None => Ok(()),
    }
}
