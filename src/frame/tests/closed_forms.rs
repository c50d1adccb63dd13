//! The contract's rules, against arithmetic done by hand.

use super::*;
use crate::units::GRAVITY;

/// One 6 m by 4 m cell, 4 m high, with `changes`.
fn one_cell(mut changes: Value) -> (Building, Solution) {
    for (key, value) in
        [("grid_x", json!(["0 m", "6 m"])), ("stories", json!([[1]])), ("story_heights", json!(["4 m"]))]
    {
        changes[key] = value;
    }
    solved(changes)
}

#[test]
fn counts_follow_the_plan_where_cells_touch_at_a_corner() {
    let (building, _) =
        solved(json!({"grid_y": ["0 m", "4 m", "8 m"], "stories": [[2, 0], [0, 1]], "slab": {"thickness": "150 mm"}}));
    assert_eq!(
        [building.joints.len(), building.count(Role::Girder), building.count(Role::Column), building.slab_count()],
        [18, 12, 11, 3]
    );
}

#[test]
fn area_loads_spread_to_simple_spans() {
    let sagging = |load: Value| {
        let (building, solution) =
            one_cell(json!({"groups": [{"part": "girders", "releases": "both"}], "loads": [load]}));
        ["G-A1-B1-1", "G-A1-A2-1"]
            .map(|name| solution.peaks(&solution.outcomes[0], member(&building, name))[5][1].value)
    };
    // A trapezoid gives w(3L² - 4a²)/24 and a triangle wL²/12, with w = 10 kN/m and a = 2 m.
    let [long, short] = sagging(json!({"type": "area", "value": "5 kPa"}));
    near(long, 1e4 * (108.0 - 16.0) / 24.0, 1e-9);
    near(short, 1e4 * 16.0 / 12.0, 1e-9);
    let [long, short] = sagging(json!({"type": "area", "value": "5 kPa", "span": "x"}));
    near(short, 15e3 * 16.0 / 8.0, 1e-9);
    assert!(long.abs() < 1e-6);
}

/// A propped cantilever's moment peaks at 9wL²/128, 5L/8 from the fixed end; here that is between stations.
#[test]
fn a_peak_between_stations_is_found() {
    let rigid = json!({"A": "1e3 m^2", "I_strong": "1e5 m^4", "I_weak": "1e5 m^4", "J": "1e5 m^4", "E": "30 GPa"});
    let girder = json!({"A": "0.1 m^2", "I_strong": "1e-3 m^4", "I_weak": "1e-3 m^4", "J": "1e-3 m^4", "E": "30 GPa"});
    let slab = json!({"thickness": "0.001 mm", "mesh": 5});
    let (building, solution) = one_cell(json!({"columns": rigid, "girders": girder, "slab": slab,
        "groups": [{"part": "girders", "releases": "end"}], "loads": [{"type": "line", "value": "10 kN/m"}]}));
    let [hogging, sagging] = solution.peaks(&solution.outcomes[0], member(&building, "G-A1-B1-1"))[5];
    near(hogging.value, -1e4 * 36.0 / 8.0, 1e-6);
    near(sagging.value, 9.0 * 1e4 * 36.0 / 128.0, 1e-6);
    near(sagging.at, 3.75, 1e-6);
}

#[test]
fn self_weight_is_solved_beside_total_unless_listed_or_unknown() {
    let weight = (4.0 * 4.0 * 0.16 + 20.0 * 0.18 + 24.0 * 0.15) * 2402.7695 * GRAVITY;
    let slab = json!({"thickness": "150 mm"});
    let (building, solution) = one_cell(json!({"slab": slab, "loads": [{"type": "area", "value": "2 kPa"}]}));
    near(response(&solution, TOTAL).base[2], 48e3, 1e-9);
    near(response(&solution, SELF_WEIGHT).base[2], weight, 1e-6);
    near(building.take_off().iter().map(|row| row.concrete_volume).sum(), 9.76, 1e-9);
    near(response(&one_cell(json!({"slab": slab, "loads": [{"type": "self_weight"}]})).1, TOTAL).base[2], weight, 1e-6);
    assert!(one_cell(json!({"self_weight": false})).1.outcome(SELF_WEIGHT).is_none());
    let unknown = json!({"A": "0.1 m^2", "I_strong": "1e-3 m^4", "I_weak": "1e-3 m^4", "J": "1e-3 m^4", "E": "30 GPa"});
    assert!(one_cell(json!({"columns": unknown})).1.outcome(SELF_WEIGHT).is_none());
}

/// A W14x90 weighs 90 lb/ft, to the rounding of its area.
#[test]
fn steel_is_weighed() {
    let (building, _) = one_cell(json!({"columns": {"section": "W14X90"}}));
    near(building.take_off().iter().map(|row| row.steel_mass).sum(), 16.0 * 90.0 * 1.488_164, 5e-3);
}

#[test]
fn story_forces_reach_set_backs_by_tributary_width() {
    let (building, solution) = solved(json!({"grid_y": ["0 m", "4 m", "10 m"], "stories": [[1, 2], [1, 2]], "loads": [
        {"type": "lateral", "values": ["10 kN", "20 kN"], "face": "left", "per": "story", "case": "wind"},
        {"type": "lateral", "value": "1 kN", "face": "back", "case": "wind"},
        {"type": "area", "value": "1 kPa", "on": "roof", "case": "snow"},
        {"type": "area", "value": "1 kPa", "on": "floors", "case": "live"},
    ]}));
    assert_eq!(building.actions(), ["wind_left", "wind_back", "snow", "live", SELF_WEIGHT]);
    for (y, force) in [4e3, 10e3, 6e3].into_iter().enumerate() {
        near(building.cases[0].on_joints[&building.joint(Spot { level: 2, y, x: 1 })][0], force, 1e-12);
    }
    near(response(&solution, "wind_back").shears[0][1], -5e3, 1e-12);
    near(response(&solution, "snow").base[2], 120e3, 1e-9);
    near(response(&solution, "live").base[2], 60e3, 1e-9);
}

/// Fixed-fixed columns sway by PL³/12EI under girders that are all but rigid.
#[test]
fn a_sound_frame_is_solved_whatever_its_contrasts() {
    let section = |size: &str| json!({"A": format!("{size} m^2"), "I_strong": "1e-4 m^4", "I_weak": "1e-4 m^4", "J": "1e-4 m^4", "E": "200 GPa"});
    for stiff in ["1e4", "1e6", "1e8"] {
        let mut girders = section(stiff);
        girders["I_strong"] = format!("{stiff} m^4").into();
        let (_, solution) = one_cell(
            json!({"columns": section("1e4"), "girders": girders, "loads": [{"type": "lateral", "value": "10 kN", "face": "left"}]}),
        );
        near(response(&solution, TOTAL).moved[4][0], 5e3 * 64.0 / (12.0 * 2e7), 1e-6);
    }
    let (_, needle) = solved(
        json!({"grid_x": ["0 m", "1 m"], "grid_y": ["0 m", "1 m"], "stories": [[300]], "story_heights": vec!["4 m"; 300],
        "loads": [{"type": "lateral", "value": "1 N", "face": "left"}]}),
    );
    near(response(&needle, TOTAL).base[0], -600.0, 1e-6);
}

fn formulas(code: &str, lateral: Value) -> Vec<String> {
    let loads = json!([{"type": "line", "value": "5 kN/m", "case": "dead"}, {"type": "line", "value": "3 kN/m", "case": "live"}, lateral]);
    let (building, _) = solved(json!({"loads": loads, "self_weight": false, "combinations": [{"code": code}]}));
    building.combinations.iter().map(|combination| building.formula(&combination.terms)).collect()
}

#[test]
fn code_sets_are_the_codes() {
    let wind = json!({"type": "wind", "value": "1 kPa", "face": "left"});
    assert_eq!(
        formulas("ASCE7", wind.clone()),
        [
            "1.4 dead",
            "1.2 dead + 1.6 live",
            "1.2 dead + 1 wind + 1 live",
            "1.2 dead - 1 wind + 1 live",
            "0.9 dead + 1 wind",
            "0.9 dead - 1 wind",
        ]
    );
    assert_eq!(
        formulas("EN1990", wind),
        [
            "1.35 dead",
            "1.35 dead + 1.5 live",
            "1.35 dead + 1.5 live + 0.9 wind",
            "1.35 dead + 1.5 live - 0.9 wind",
            "1.35 dead + 1.5 wind + 1.05 live",
            "1.35 dead - 1.5 wind + 1.05 live",
            "1 dead + 1.5 wind",
            "1 dead - 1.5 wind",
        ]
    );
    let quake = json!({"type": "base_shear", "value": "100 kN", "face": "front"});
    assert_eq!(formulas("EN1990", quake)[2..], ["1 dead + 1 seismic + 0.3 live", "1 dead - 1 seismic + 0.3 live"]);
}

#[test]
fn envelopes_name_the_governing_combination_and_include_self_weight() {
    let (_, solution) = one_cell(
        json!({"loads": [{"type": "area", "value": "10 kPa", "case": "live"}], "combinations": [{"code": "ASCE7"}]}),
    );
    let own = response(&solution, SELF_WEIGHT).base[2] / 4.0;
    let [least, most] = solution.reaction_envelope(0).unwrap()[2];
    near(least.value, 1.4 * own, 1e-9);
    near(most.value, 1.2 * own + 1.6 * 60e3, 1e-9);
    assert_eq!([least, most].map(|extreme| solution.outcomes[extreme.outcome].name.as_str()), ["ASCE7-1", "ASCE7-2"]);
}

#[test]
fn drift_checks_say_what_they_rest_on() {
    let verdict = |limit: Value| {
        let (_, solution) = solved(
            json!({"loads": [{"type": "base_shear", "value": "200 kN", "face": "left"}], "drift_limits": [limit]}),
        );
        solution.checks.last().unwrap().clone()
    };
    assert_eq!(verdict(json!({"ratio": 0.02})).status, Verdict::Conditional);
    assert_eq!(verdict(json!({"ratio": 0.02, "amplification": 5.5})).status, Verdict::Pass);
    let failed = verdict(json!({"ratio": 0.002, "amplification": 5.5}));
    assert_eq!(failed.status, Verdict::Fail);
    assert!(
        ["under seismic", "gross stiffness", "amplified by 5.5", "h/500"]
            .iter()
            .all(|part| failed.message.contains(part))
    );
}

/// Two stories, 7 m: Ta = 0.0466 x 7^0.9 = 0.2685 s and Cu is 1.5, so Cs = 0.2 / (0.4028 x 5) = 0.0993.
#[test]
fn an_asce_spectrum_is_held_to_the_static_base_shear() {
    let outcome = |scale: f64| {
        let spectrum = json!({"code": "ASCE7", "SDS": 1, "SD1": 0.2, "R": 5, "scale": scale, "directions": ["x"]});
        let (_, solution) =
            solved(json!({"supports": "pinned", "slab": {"thickness": "200 mm"}, "spectrum": spectrum}));
        let check = solution.checks.iter().find(|check| check.rule.starts_with("Base shear")).unwrap().clone();
        (check, response(&solution, "spectrum_x").base[0] / (solution.mass() * GRAVITY))
    };
    let (short, coefficient) = outcome(1.0);
    let enough = (9.931 / coefficient).ceil() / 100.0;
    assert_eq!(short.status, Verdict::Fail);
    assert!(short.message.contains("Cs is 0.0993 at 0.403 s"), "{}", short.message);
    assert!(short.message.contains(&format!("`spectrum.scale` to {enough} ")), "{}", short.message);
    let (reached, scaled) = outcome(enough);
    assert_eq!(reached.status, Verdict::Pass);
    near(scaled, enough * coefficient, 1e-9);
}

/// Six like towers have six like modes along Y, more than are iterated together.
#[test]
fn separate_towers_keep_their_own_diaphragms_and_modes() {
    let grid: Vec<String> = (0..12).map(|line| format!("{} m", 6 * line)).collect();
    let stories: Vec<u32> = (0..11).map(|bay| 1 - bay % 2).collect();
    let (_, towers) = solved(
        json!({"grid_x": grid, "stories": [stories], "story_heights": ["4 m"], "rigid_diaphragms": true, "modes": 7}),
    );
    let (_, one) = one_cell(json!({"rigid_diaphragms": true, "modes": 2}));
    towers.modes.iter().enumerate().for_each(|(index, mode)| near(mode.period, one.modes[index / 6].period, 1e-9));
}

#[test]
fn earlier_defaults_are_reused_unless_the_material_has_changed() {
    let modulus = |columns: Value| {
        let assumed = json!({"columns.material": "concrete", "columns.E": "21 GPa", "supports": "pinned"});
        let (building, _) = solved(json!({"columns": columns, "assumed": assumed}));
        assert_eq!(building.base, Supports::Pinned);
        building.sections[Role::Column as usize].material.modulus
    };
    assert_eq!(modulus(json!({"diameter": "500 mm"})), 21e9);
    assert_eq!(modulus(json!({"section": "W14X90"})), 200e9);
    assert_eq!(modulus(json!({"section": "HEB300"})), 210e9);
    near(modulus(json!({"diameter": "500 mm", "fc": "4000 psi"})), 24.86e9, 1e-3);
}
