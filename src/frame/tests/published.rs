//! Published buildings, through the spec. They are in the OpenSees verification examples, with SAP2000's results.

use super::*;
use crate::units::{GRAVITY, INCH, POUND};

const KIP: f64 = 1000.0 * POUND;

fn by_properties(area: f64, inertia: f64) -> Value {
    json!({"A": format!("{area} in^2"), "I_strong": format!("{inertia} in^4"), "E": "29500 ksi"})
}

/// Tolerances are half of the last digit printed.
#[test]
fn seven_story_frame_matches_csi_1_022() {
    let group = |part: &str, stories: &str, x: &str, area, inertia| json!({"part": part, "where": {"stories": stories, "x": x}, "member": by_properties(area, inertia)});
    let forces = [2.5, 5.0, 7.5, 10.0, 12.5, 15.0, 20.0].map(|force| format!("{force} kip"));
    let heights = [162, 162, 156, 156, 156, 156, 156].map(|height| format!("{height} in"));
    let (building, solution) = solved(json!({
        "grid_x": ["0 in", "360 in", "720 in"], "grid_y": ["0 in"], "stories": [[7, 7]], "story_heights": heights,
        "columns": by_properties(72.3, 3230.0), "girders": by_properties(47.1, 5120.0),
        "groups": [
            group("columns", "4-5", "A-C", 62.1, 2670.0), group("columns", "6-7", "A-C", 51.7, 2150.0),
            group("columns", "1-3", "B", 84.4, 3910.0), group("columns", "4-5", "B", 72.3, 3230.0),
            group("columns", "6-7", "B", 62.1, 2670.0),
            group("girders", "3-4", "A-C", 38.3, 4020.0), group("girders", "5-7", "A-C", 32.5, 3330.0),
        ],
        "rigid_diaphragms": true, "self_weight": false, "modes": 12,
        "loads": [
            {"type": "lateral", "values": forces, "face": "left"},
            {"type": "point", "value": format!("{} kip", 0.49 * GRAVITY / INCH), "where": {"x": "B"}, "case": "dead"},
        ],
    }));
    let lateral = solution.outcome("lateral").unwrap();
    assert!((lateral.response.moved.last().unwrap()[0] / INCH - 1.45076).abs() < 5e-6);
    let [start, _] = solution.end_forces(lateral, member(&building, "C-A1-1"));
    assert!((start[0] / KIP - 69.99).abs() < 5e-3 && (start[5].abs() / KIP / INCH - 2324.68).abs() < 5e-3, "{start:?}");
    assert_eq!(solution.modes.len(), 7);
    for (mode, period) in solution.modes.iter().zip([1.2732, 0.4313, 0.2420, 0.1602, 0.1190, 0.0951, 0.0795]) {
        assert!((mode.period - period).abs() < 5e-5, "{} against {period}", mode.period);
    }
    near(solution.modes.iter().map(|mode| mode.participation[0]).sum(), 1.0, 1e-9);
}

/// SAP2000's mesh is not known, and its results have two to five digits, so 3 % or the last digit is allowed.
#[test]
fn shear_walls_match_sap2000() {
    let published = [(6, [2.4287, 0.1031, 0.0186]), (3, [0.3205, 0.0187, 0.0052]), (1, [0.0185, 0.0029, 0.0013])];
    for (stories, sways) in published {
        for (length, sway) in [120, 360, 720].into_iter().zip(sways) {
            let (bays, slight) = (length / 120, by_properties(1e-6, 1e-6));
            let (_, solution) = solved(json!({
                "grid_x": (0..=bays).map(|line| format!("{} in", 120 * line)).collect::<Vec<_>>(), "grid_y": ["0 in"],
                "stories": [vec![stories; bays]], "story_heights": vec!["120 in"; stories],
                "columns": slight, "girders": slight, "supports": "pinned", "rigid_diaphragms": true,
                "walls": [{"where": {}, "thickness": "12 in", "E": "3000 ksi"}],
                "loads": [{"type": "point", "value": "100 kip", "direction": "+x", "where": {"x": "A", "stories": stories.to_string()}}],
            }));
            let total = response(&solution, TOTAL);
            let got = total.moved.last().unwrap()[0] / INCH;
            assert!(
                (got - sway).abs() < (0.03 * sway).max(1e-4),
                "{stories} stories, {length} long: {got} against {sway}"
            );
            near(total.piers[0][0], -100.0 * KIP, 1e-6);
            near(total.piers[0][4], -100.0 * KIP * 120.0 * stories as f64 * INCH, 1e-6);
        }
    }
}
