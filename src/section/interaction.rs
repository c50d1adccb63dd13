//! A column's interaction diagram.

use super::Working;
use super::concrete::Concrete;
use super::strength::{Profile, State, Strength};
use crate::spec::Code;

/// The axial force and moment that a short column carries together. Compression is positive.
#[derive(Clone, Debug, PartialEq)]
pub struct Interaction {
    /// The axis of bending: `X` bends the depth, `Y` the width.
    pub axis: &'static str,
    /// The design curve as moment and force, from pure tension to pure compression.
    pub design: Vec<[f64; 2]>,
    /// ACI's nominal curve; EN has none.
    pub nominal: Vec<[f64; 2]>,
}

/// The diagram about `axis`, and the working of its main points.
pub(super) fn diagram(
    concrete: &Concrete,
    profile: Profile,
    axis: &'static str,
    spiral: bool,
) -> (Interaction, Working) {
    const STEPS: u32 = 40;
    let (rules, show) = (concrete.rules, concrete.show);
    let strength = Strength::new(concrete, profile);
    let (least, cap) = rules.by_code(if spiral { (0.75, 0.85) } else { (0.65, 0.8) }, (1.0, 1.0));
    let pull = -strength.steel_stress * strength.profile.steel_area();
    let squash = strength.at(1e6 * strength.profile.depth()).axial;
    // Axial strength counts the bars only up to 80 ksi (22.4.2.1).
    let uncounted =
        rules.by_code(strength.steel_stress.min(0.003 * rules.steel_modulus()) - rules.stress(80e3, 550.0), 0.0);
    let po = squash - uncounted.max(0.0) * strength.profile.steel_area();
    let most = least * cap * po;

    let at_strain =
        |strain: f64| strength.at(strength.deepest() * strength.crushing_strain / (strength.crushing_strain + strain));
    let (balanced, bending) = (at_strain(strength.yield_strain()), strength.under(0.0));
    let mut states: Vec<State> =
        (1..STEPS).map(|i| strength.under(pull + (squash - pull) * f64::from(i) / f64::from(STEPS))).collect();
    states.extend([balanced, bending, at_strain(strength.yield_strain() + 0.003), strength.under(cap * po)]);
    states.retain(|state| state.axial < squash * 0.999);
    states.sort_by(|a, b| a.axial.total_cmp(&b.axial));
    let factored = |state: &State| {
        let factor = strength.reduction(state, least);
        [factor * state.moment, (factor * state.axial).min(most)]
    };
    let curve = |ends: [f64; 2], point: &dyn Fn(&State) -> [f64; 2]| {
        [[0.0, ends[0]]].into_iter().chain(states.iter().map(point)).chain([[0.0, ends[1]]]).collect::<Vec<_>>()
    };
    let design = curve([pull * rules.by_code(0.9, 1.0), most], &factored);
    let nominal =
        if rules.code == Code::Aci { curve([pull, squash], &|state| [state.moment, state.axial]) } else { Vec::new() };

    let [force, moment] = rules.by_code(["φPn", "φMn"], ["NRd", "MRd"]);
    let step = |name: &str, state: &State| {
        let [m, p] = factored(state);
        let factor = rules.by_code(format!(", φ = {:.3}", strength.reduction(state, least)), String::new());
        let p = if p.abs() < 1e-6 * squash { 0.0 } else { p };
        format!(
            "{name}: neutral axis {} deep{factor}; {force} = {}, {moment} = {}.",
            show.length(state.neutral_axis),
            show.force(p),
            show.moment(m)
        )
    };
    let compression = rules.by_code(
        format!(
            "Compression: Po = 0.85 f'c (Ag − Ast) + fy Ast = {}; φPn,max = {least} × {cap} Po = {}.",
            show.force(po),
            show.force(most)
        ),
        format!(
            "Compression at a uniform strain εc2: NRd = {}, before the least eccentricity of 6.1(4).",
            show.force(most)
        ),
    );
    let steps = vec![
        strength.basis(concrete),
        compression,
        step("Balanced", &balanced),
        step("Pure bending", &bending),
        format!("Tension: {force} = {}. Slenderness and biaxial bending are not included.", show.force(design[0][1])),
    ];
    let result = format!(
        "About {axis}: {force} up to {}; {moment} = {} with no axial force",
        show.force(most),
        show.moment(factored(&bending)[0])
    );
    let values =
        vec![(format!("design_moment_{}", axis.to_lowercase()), factored(&bending)[0]), ("design_axial".into(), most)];
    (Interaction { axis, design, nominal }, Working { result, steps, values })
}
