//! Bad input names its field, its value and a remedy.

use super::*;

#[track_caller]
fn refused(changes: Value, exit_code: u8, parts: &[&str]) {
    let stop = attempt(changes).map(drop).expect_err("it should be refused");
    assert!(stop.exit_code() == exit_code && parts.iter().all(|part| stop.to_string().contains(part)), "{stop:?}");
}

#[test]
fn malformed_grids_and_properties() {
    refused(json!({"stories": [[2, 2], [2]]}), 2, &["`stories` is ragged", "row 2 has 1 cell", "0 for a void"]);
    refused(json!({"stories": [[2], [2]]}), 2, &["2 rows of 1 cell", "need 1 row of 2 cells", "transposed"]);
    refused(json!({"stories": [[0, 0]]}), 2, &["Every cell"]);
    refused(json!({"story_heights": ["4 m"]}), 2, &["`story_heights` lists 1 height", "2 stories"]);
    refused(json!({"story_heights": ["4 m", "0 m"]}), 2, &["story 2", "0 m"]);
    refused(json!({"grid_x": ["0 m", "6 m", "6000 mm"]}), 2, &["`grid_x` repeats", "6000 mm"]);
    refused(json!({"grid_y": ["4 m", "0 m"]}), 2, &["`grid_y` descends from 4 m to 0 m"]);
    refused(json!({"columns": {"width": "-400 mm", "depth": "1 m"}}), 2, &["`columns.width` is -400 mm", "above zero"]);
    refused(json!({"columns": {"width": "400 kN", "depth": "1 m"}}), 2, &["columns.width", "400 kN", "a length"]);
    refused(json!({"columns": {"width": "400 mm"}}), 2, &["`columns.depth` is missing"]);
    refused(json!({"columns": {"section": "W14X90", "diameter": "1 m"}}), 2, &["more than one way"]);
    refused(json!({"slab": {"thickness": "150 mm", "nu": 0.5}}), 2, &["`slab.nu` is 0.5"]);
    refused(json!({"girders": {"section": "W14X91"}}), 3, &["W14X91", "W14X90"]);
    refused(json!({"loads": [{"type": "lateral", "values": ["1 kN"], "face": "left"}]}), 2, &["1 force", "2 stories"]);
    refused(json!({"loads": [{"type": "line", "value": "1e308 kN/m"}]}), 2, &["too large"]);
}

#[test]
fn frames_past_the_size_limit() {
    refused(json!({"slab": {"thickness": "150 mm", "mesh": 4_000_000_000u32}}), 2, &["the limit is 3 million"]);
    refused(json!({"stories": [[2, 4_000_000_000u32]]}), 2, &["The limit is 500"]);
    let grid: Vec<String> = (0..=20).map(|line| format!("{} m", 6 * line)).collect();
    refused(
        json!({"grid_x": grid, "grid_y": grid, "stories": vec![[20; 20]; 20], "story_heights": vec!["3 m"; 20],
            "combinations": vec![json!({"factors": {"dead": 1.4}}); 400]}),
        2,
        &["402 cases", "the limit is 12 GB"],
    );
}

#[test]
fn entries_that_reach_nothing() {
    let steel = json!({"section": "HSS6X6X1/2"});
    let group = |region: Value| json!({"groups": [{"part": "columns", "where": region, "member": steel}]});
    refused(group(json!({"position": "interior"})), 2, &["`groups[0]` selects nothing", "in the interior"]);
    refused(group(json!({"x": "A-F"})), 2, &["`groups[0].where.x`", "from A to C"]);
    refused(json!({"groups": [{"part": "girders", "rotation": 90}]}), 2, &["`rotation`, which girders do not take"]);
    refused(json!({"groups": [{"part": "slabs", "thickness": "1 m"}]}), 2, &["no slab"]);
    let bay = json!({"x": "B-C", "y": "1", "stories": "2"});
    refused(
        json!({"stories": [[2, 1]], "braces": [{"type": "x", "where": bay, "member": steel}]}),
        2,
        &["brace in a void", "B1 to C1 in story 2"],
    );
    let wall = json!({"where": {"x": "A-C", "y": "1"}, "thickness": "200 mm"});
    refused(json!({"stories": [[2, 0]], "walls": [wall]}), 2, &["wall in a void"]);
    refused(json!({"walls": [wall], "braces": [{"type": "x", "where": bay, "member": steel}]}), 2, &["both fill"]);
    refused(
        json!({"stories": [[2, 1]], "loads": [{"type": "line", "value": "1 kN/m", "where": bay}]}),
        2,
        &["`loads[0]` selects nothing"],
    );
    refused(json!({"grid_y": ["0 m"], "loads": [{"type": "area", "value": "1 kPa"}]}), 2, &["plane frame"]);
}

#[test]
fn combinations_and_mass_that_lack_something() {
    let unnamed = json!([{"type": "area", "value": "5 kPa"}]);
    refused(json!({"loads": unnamed, "combinations": [{"code": "ASCE7"}]}), 3, &["dead, live or snow"]);
    refused(json!({"loads": unnamed, "modes": 3}), 3, &["dead or live"]);
    refused(
        json!({"combinations": [{"factors": {"dead": 1.2, "snow": 1.6}}]}),
        2,
        &["\"snow\", but no load has that case"],
    );
    refused(json!({"self_weight": false, "modes": 3}), 2, &["no mass"]);
    refused(json!({"spectrum": {"code": "ASCE7", "SDS": 1.0, "SD1": 0.5}}), 3, &["`spectrum.R`"]);
    refused(json!({"spectrum": {"code": "ASCE7", "q": 3}}), 2, &["`spectrum.q`"]);
    refused(json!({"spectrum": {"code": "EN1998", "ag": 0.2, "ground": "B", "q": 0.3}}), 2, &["`spectrum.q` is 0.3"]);
    refused(json!({"drift_limits": [{"ratio": 400}]}), 2, &["0.0025 for h/400"]);
}

#[test]
fn mechanisms_name_a_joint_and_a_direction() {
    let loose = json!({"part": "girders", "where": {"along": "y"}, "releases": "both"});
    let pinned = json!({"part": "columns", "where": {"stories": "1"}, "releases": "end"});
    for slab in [json!(null), json!({"thickness": "150 mm"})] {
        refused(
            json!({"supports": "pinned", "groups": [pinned], "slab": slab}),
            5,
            &["mechanism: joint", "can move along"],
        );
    }
    refused(json!({"supports": "pinned", "groups": [loose]}), 5, &["at level 2 can move along Y"]);
}

#[test]
fn a_truss_is_no_mechanism_though_its_joints_are_free_to_turn() {
    let groups = json!([{"part": "girders", "releases": "both"}, {"part": "columns", "releases": "both"}]);
    let braces = json!([{"type": "diagonal", "where": {"x": "A-B"}, "member": {"section": "HSS6X6X1/2"}}]);
    let (building, solution) =
        solved(json!({"grid_y": ["0 m"], "supports": "pinned", "groups": groups, "braces": braces,
        "loads": [{"type": "lateral", "value": "30 kN", "face": "left"}]}));
    near(
        solution.end_forces(&solution.outcomes[0], member(&building, "D-A1-B1-1"))[0][0],
        60e3 * 52f64.sqrt() / 6.0,
        1e-9,
    );
}

#[test]
fn p_delta_gives_no_number_past_buckling() {
    refused(
        json!({"p_delta": true, "loads": [{"type": "area", "value": "2000 kPa"}]}),
        5,
        &["unstable under total (1 gravity)"],
    );
    let braces = json!([{"type": "x", "where": {"x": "A-B", "y": "1"}, "member": {"section": "L2X2X1/8"}}]);
    refused(
        json!({"p_delta": true, "braces": braces, "loads": [{"type": "lateral", "value": "50 kN", "face": "left"}]}),
        5,
        &["brace D-B1-A1-1 buckles"],
    );
}

#[test]
fn likely_slips_are_solved_with_a_warning() {
    let warnings = |changes: Value| {
        let (building, solution) = solved(changes);
        let checks = building.checks.into_iter().chain(solution.checks);
        let doubts = checks.filter(|check| matches!(check.status, Verdict::Fail | Verdict::Conditional));
        doubts.map(|check| check.rule).collect::<Vec<_>>()
    };
    let slab = json!({"thickness": "150 mm"});
    assert_eq!(warnings(json!({"slab": slab, "loads": [{"type": "area", "value": "10 kPa"}]})), [""; 0]);
    for (changes, rule) in [
        (json!({"slab": {"thickness": "150 mm", "mesh": 1}}), "Slab mesh"),
        (json!({"columns": {"width": "400 cm", "depth": "700 cm"}}), "Proportions"),
        (json!({"slab": {"thickness": "150 in"}}), "Proportions"),
        (json!({"groups": [{"part": "girders", "stiffness": 35}]}), "Stiffness factor"),
        (json!({"spectrum": {"code": "EN1998", "ag": 1.5, "ground": "B", "q": 3}}), "Spectrum units"),
        (json!({"loads": [{"type": "area", "value": "50 MPa"}]}), "Small displacements"),
        (json!({"loads": [{"type": "lateral", "value": "10 MN", "face": "left"}]}), "Small displacements"),
        (
            json!({"grid_y": ["0 m", "4 m", "8 m"], "stories": [[2, 1], [1, 2]], "slab": slab}),
            "Floor joined at a corner",
        ),
    ] {
        assert_eq!(warnings(changes), [rule]);
    }
}
