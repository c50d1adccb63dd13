//! Published results. SAP2000's are from CSI's verification examples and from runs recorded in
//! GiorgioBurbanelli89/hekatan-struct-lineal; see docs/verification.md.

use std::f64::consts::TAU;

use super::*;

const DOWN: [f64; 3] = [0.0, 0.0, -1.0];

/// Matches `expected` to 1e-8 or to the digits printed, whichever is looser.
#[track_caller]
fn matches(got: f64, expected: &str) {
    let (mantissa, exponent) = expected.split_once('e').unwrap_or((expected, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32);
    let value: f64 = expected.parse().unwrap();
    let tolerance = (0.5 * 10f64.powi(exponent.parse::<i32>().unwrap() - decimals)).max(1e-8 * value.abs());
    assert!((got - value).abs() <= tolerance, "got {got}, expected {expected}");
}

fn held(freedoms: &[usize]) -> [bool; 6] {
    std::array::from_fn(|freedom| freedoms.contains(&freedom))
}

/// A frame in the XZ plane; each point has the freedoms that are held in that plane.
fn plane_frame(points: &[(f64, f64, &[usize])], beams: &[[usize; 2]], section: BeamSection) -> Model {
    let node = |&(x, z, holds): &(f64, f64, &[usize])| Node {
        at: [x, 0.0, z],
        held: held(&[holds, &[1, 3, 5]].concat()),
        ..Node::default()
    };
    Model {
        nodes: points.iter().map(node).collect(),
        beams: beams.iter().map(|&nodes| Beam { nodes, second_order: true, ..Beam::default() }).collect(),
        beam_sections: vec![section],
        ..Model::default()
    }
}

fn section(axial: f64, bending: f64, shear: f64) -> BeamSection {
    BeamSection { axial, torsion: bending, bending: [bending; 2], shear: [shear; 2] }
}

fn loads(model: &Model, nodal: &[(usize, usize, f64)], spans: &[SpanLoad]) -> Loads {
    let mut loads = Loads { nodal: vec![[0.0; 6]; model.nodes.len()], spans: spans.to_vec() };
    nodal.iter().for_each(|&(node, freedom, value)| loads.nodal[node][freedom] += value);
    loads
}

fn span(beam: usize, length: f64, value: [f64; 2], direction: [f64; 3]) -> SpanLoad {
    SpanLoad { beam, along: [0.0, length], value, direction }
}

fn factored(model: &Model) -> Stiffness<'_> {
    Stiffness::new(model, &|_| true).unwrap()
}

fn solved(model: &Model, nodal: &[(usize, usize, f64)], spans: &[SpanLoad]) -> Vec<Freedoms> {
    factored(model).solve(&[loads(model, nodal, spans)]).remove(0)
}

#[test]
fn portal_with_shear_deformation_matches_csi_1_018() {
    let points: [(f64, f64, &[usize]); 4] =
        [(0.0, 0.0, &[0, 2]), (0.0, 144.0, &[]), (288.0, 144.0, &[]), (288.0, 0.0, &[2])];
    // Without shear: 5wL⁴/384EI = 2.72361, and the columns shorten by 0.00760.
    for (shear_area, expected) in [(2.28, "-2.77076"), (0.0, "-2.73121")] {
        let model = plane_frame(
            &points,
            &[[0, 1], [1, 2], [3, 2]],
            section(29900.0 * 9.12, 29900.0 * 110.0, 11500.0 * shear_area),
        );
        let (stiffness, loads) = (factored(&model), loads(&model, &[], &[span(1, 288.0, [0.1; 2], DOWN)]));
        let moved = stiffness.solve(std::slice::from_ref(&loads)).remove(0);
        let stations: Vec<Station> = stiffness.stations(1, &moved, &loads, 2).collect();
        matches(stations[1].moved[2], expected);
        // A simple span: SAP2000 gives sagging a positive M3, and the start a negative V2.
        matches(stations[1].forces[5], "1036.800000");
        matches(stations[0].forces[1], "-14.400000");
    }
}

#[test]
fn general_frame_loads_match_csi_1_001() {
    // The sloping member is split at its middle, for the point load of the last case.
    let points: [(f64, f64, &[usize]); 5] =
        [(0.0, 0.0, &[0, 2]), (0.0, 120.0, &[]), (96.0, 192.0, &[0]), (-48.0, 120.0, &[]), (48.0, 156.0, &[])];
    let model = plane_frame(&points, &[[0, 1], [1, 4], [4, 2], [3, 1]], section(3600.0 * 144e3, 3600.0 * 1728.0, 0.0));
    let (lengths, across, normal) = ([120.0, 60.0, 60.0, 48.0], [1.0, 0.0, 0.0], [-0.6, 0.0, 0.8]);
    let uniform = |beam: usize, value: f64, direction| span(beam, lengths[beam], [value; 2], direction);
    matches(solved(&model, &[], &[0, 1, 2, 3].map(|beam| uniform(beam, 144.0 * 8.68e-5, DOWN)))[2][2], "-0.02639");
    matches(solved(&model, &[(3, 2, -10.0)], &[uniform(3, 0.15, DOWN)])[2][2], "0.06296");
    matches(solved(&model, &[(1, 2, -17.2), (1, 4, -652.8)], &[])[2][2], "0.06296");
    matches(solved(&model, &[], &[1, 2].map(|beam| uniform(beam, 0.8 / 6.0, DOWN)))[2][2], "-0.2963");
    let pressure = [uniform(0, 1.0 / 6.0, across), uniform(1, -1.0 / 6.0, normal), uniform(2, -1.0 / 6.0, normal)];
    matches(solved(&model, &[], &pressure)[1][0], "0.3125");
    let ramps = [
        span(0, 120.0, [0.0832, 0.0312], across),
        span(1, 60.0, [-0.0312, -0.0156], normal),
        span(2, 60.0, [-0.0156, 0.0], normal),
    ];
    matches(solved(&model, &[], &ramps)[1][0], "0.11556");
    matches(solved(&model, &[(4, 0, 9.0), (4, 2, -12.0)], &[])[1][0], "0.00651");
}

/// A mesh of `across` by `up` thin shells in the XY plane; `place` maps the unit square onto it.
fn sheet(
    [across, up]: [usize; 2],
    [modulus, nu, thickness]: [f64; 3],
    place: impl Fn(f64, f64) -> [f64; 2],
    holds: impl Fn(usize, usize) -> Vec<usize>,
) -> Model {
    let node = |index: usize| {
        let (i, j) = (index % (across + 1), index / (across + 1));
        let [x, y] = place(i as f64 / across as f64, j as f64 / up as f64);
        Node { at: [x, y, 0.0], held: held(&holds(i, j)), leader: None, stage: j }
    };
    let shell =
        |first: usize| Shell { nodes: [first, first + 1, first + across + 2, first + across + 1], ..Shell::default() };
    Model {
        nodes: (0..(across + 1) * (up + 1)).map(node).collect(),
        shells: (0..across * up).map(|index| shell(index + index / across)).collect(),
        shell_sections: vec![ShellSection { modulus, nu, thickness, thick: false, bending: 1.0, membrane: 1.0 }],
        ..Model::default()
    }
}

/// A quarter of `each` on every corner of every shell, downward.
fn quarters(model: &Model, each: f64) -> Vec<(usize, usize, f64)> {
    model.shells.iter().flat_map(|shell| shell.nodes).map(|node| (node, 2, -each / 4.0)).collect()
}

fn frequencies(model: &Model, mass_of_each: f64, count: usize) -> Vec<f64> {
    let masses: Vec<[f64; 3]> =
        loads(model, &quarters(model, mass_of_each), &[]).nodal.iter().map(|load| [-load[2]; 3]).collect();
    factored(model).modes(&masses, count, &|_| true).unwrap().iter().map(|mode| mode.omega / TAU).collect()
}

/// SAP2000's default concrete, 150 pcf, in t/m³.
const DENSITY: f64 = 2.402_769_6;

fn simply_supported(divisions: usize, thickness: f64) -> Model {
    sheet(
        [divisions; 2],
        [21.5e6, 0.2, thickness],
        |s, t| [4.0 * s, 4.0 * t],
        |i, j| match (i, j) {
            (0, 0) => vec![0, 1, 2],
            (_, 0) if i == divisions => vec![1, 2],
            _ if i % divisions == 0 || j % divisions == 0 => vec![2],
            _ => vec![],
        },
    )
}

#[test]
fn simply_supported_slab_matches_sap2000() {
    let model = simply_supported(8, 0.2);
    matches(solved(&model, &quarters(&model, 10.0 * 0.25), &[])[40][2], "-6.959104776283e-4");
    let expected = ["34.21096", "46.39390", "77.50342", "84.92166", "84.92166", "104.76527", "132.1350"];
    frequencies(&model, DENSITY * 0.2 * 0.25, 7)
        .into_iter()
        .zip(expected)
        .for_each(|(got, expected)| matches(got, expected));
}

#[test]
fn slab_on_four_corners_matches_sap2000() {
    let corner = |i: usize, j: usize| if i.is_multiple_of(10) && j.is_multiple_of(8) { vec![0, 1, 2] } else { vec![] };
    let model = sheet([10, 8], [25e6, 0.2, 0.15], |s, t| [5.0 * s, 4.0 * t], corner);
    matches(
        solved(&model, &quarters(&model, 8.0 * 0.25), &[]).iter().map(|moved| -moved[2]).fold(0.0, f64::max),
        "1.2365163927e-2",
    );
    let expected = ["7.646510", "17.45992", "19.40252", "23.55535"];
    frequencies(&model, DENSITY * 0.15 * 0.25, 4)
        .into_iter()
        .zip(expected)
        .for_each(|(got, expected)| matches(got, expected));
}

/// Navier's series gives 0.00406 qa⁴/D for a thin plate; Mindlin's adds the moment sum, 0.07367 qa², over kGt.
#[test]
fn thick_slab_tends_to_mindlin_and_to_the_thin_element() {
    for thickness in [0.8, 0.004] {
        let mut model = simply_supported(24, thickness);
        model.shell_sections[0].thick = true;
        for node in &mut model.nodes {
            (node.held[3], node.held[4]) = (node.at[0] % 4.0 == 0.0, node.at[1] % 4.0 == 0.0);
        }
        let (rigidity, shear) = (21.5e6 * thickness.powi(3) / (12.0 * 0.96), 21.5e6 / 2.4 * thickness * 5.0 / 6.0);
        let expected = 0.004_062_35 * 256.0 / rigidity + 0.073_671 * 16.0 / shear;
        let got = -solved(&model, &quarters(&model, 1.0 / 36.0), &[])[312][2];
        assert!((got / expected - 1.0).abs() < 1e-3, "{got} against {expected}");
    }
}

fn clamped(at_edge: bool) -> Vec<usize> {
    if at_edge { (0..6).collect() } else { vec![] }
}

/// A force shared along `count` edges, whose nodes are `first + step * k`.
fn edge_load(first: usize, step: usize, count: usize, freedom: usize, total: f64) -> Vec<(usize, usize, f64)> {
    (0..count).flat_map(|k| [k, k + 1]).map(|k| (first + step * k, freedom, total / count as f64 / 2.0)).collect()
}

#[test]
fn cantilever_wall_matches_sap2000() {
    let model = sheet([8, 8], [21.5e6, 0.2, 0.2], |s, t| [4.0 * s, 4.0 * t], |_, j| clamped(j == 0));
    let moved = solved(&model, &edge_load(72, 1, 8, 0, 100.0), &[]);
    matches(moved[76][0], "1.52790972785e-4");
    matches(moved[80][0], "1.62348104692e-4");
}

#[test]
fn short_cantilever_matches_sap2000() {
    let model = sheet([16, 4], [30000.0, 0.25, 1.0], |s, t| [48.0 * s, 12.0 * t], |i, _| clamped(i == 0));
    matches(solved(&model, &edge_load(16, 17, 4, 1, 40.0), &[])[16][1], "0.354201");
}

#[test]
fn cooks_membrane_matches_sap2000() {
    let model = sheet(
        [8, 8],
        [1.0, 1.0 / 3.0, 1.0],
        |s, t| [48.0 * s, 44.0 * s + t * (44.0 - 28.0 * s)],
        |i, _| clamped(i == 0),
    );
    matches(solved(&model, &edge_load(8, 9, 8, 1, 1.0), &[])[44][1], "23.602130");
}

#[test]
fn bathe_wilson_frame_matches_csi_1_021() {
    let point = |n: usize| (20.0 * (n % 11) as f64, 10.0 * (n / 11) as f64, if n < 11 { &[0, 2, 4][..] } else { &[] });
    let beams: Vec<[usize; 2]> =
        (11..110).map(|n| [n - 11, n]).chain((11..110).filter(|n| n % 11 > 0).map(|n| [n - 1, n])).collect();
    let model = plane_frame(&(0..110).map(point).collect::<Vec<_>>(), &beams, section(432e3 * 3.0, 432e3, 0.0));
    let mut masses = vec![[0.0; 3]; 110];
    for ends in beams {
        let half = if ends[1] - ends[0] == 1 { 30.0 } else { 15.0 };
        ends.iter().for_each(|&node| masses[node] = masses[node].map(|mass| mass + half));
    }
    let modes = factored(&model).modes(&masses, 3, &|_| true).unwrap();
    modes
        .iter()
        .zip(["0.589541", "5.52696", "16.5879"])
        .for_each(|(mode, expected)| matches(mode.omega.powi(2), expected));
}

/// The stations of a W14x48 column, 28 ft long and in one element, to second order; in kips and inches.
fn aisc_column(
    ends: [&[usize]; 2],
    shear: f64,
    nodal: &[(usize, usize, f64)],
    spans: &[SpanLoad],
) -> Result<Vec<Station>, Fault> {
    let model = plane_frame(
        &[(0.0, 0.0, ends[0]), (0.0, 336.0, ends[1])],
        &[[0, 1]],
        section(29000.0 * 14.1, 29000.0 * 484.0, shear),
    );
    let (elastic, loads) = (factored(&model), [loads(&model, nodal, spans)]);
    let stiffness = Stiffness::prestressed(&model, &elastic.prestress(&elastic.solve(&loads)[0]), &|_| true)?;
    Ok(stiffness.stations(0, &stiffness.solve(&loads)[0], &loads[0], 2).collect())
}

/// AISC 360-16 Commentary, figures C-C2.2 and C-C2.3, with and without shear deformation. They print three
/// digits, not all of them rounded from the exact answer, hence half a percent.
#[test]
fn second_order_columns_match_aisc() {
    let near = |got: f64, expected: f64| assert!((got.abs() / expected - 1.0).abs() < 5e-3, "{got} against {expected}");
    let web = 11_200.0 * 13.8 * 0.34;
    let pinned = [
        (0.0, [235.0, 0.202, 235.0, 0.197]),
        (150.0, [270.0, 0.230, 269.0, 0.224]),
        (300.0, [316.0, 0.269, 313.0, 0.261]),
        (450.0, [380.0, 0.322, 375.0, 0.311]),
    ];
    let cantilever = [
        (0.0, [336.0, 0.907, 336.0, 0.901]),
        (100.0, [470.0, 1.34, 469.0, 1.33]),
        (150.0, [601.0, 1.77, 598.0, 1.75]),
        (200.0, [856.0, 2.60, 848.0, 2.56]),
    ];
    for (shear, column) in [(web, 0), (0.0, 2)] {
        for (axial, expected) in pinned {
            let wind = [span(0, 336.0, [0.2 / 12.0; 2], [1.0, 0.0, 0.0])];
            let middle = aisc_column([&[0, 2], &[0]], shear, &[(1, 2, -axial)], &wind).unwrap()[1];
            near(middle.forces[5], expected[column]);
            near(middle.moved[0], expected[column + 1]);
        }
        for (axial, expected) in cantilever {
            let stations = aisc_column([&[0, 2, 4], &[]], shear, &[(1, 2, -axial), (1, 0, 1.0)], &[]).unwrap();
            near(stations[0].forces[5], expected[column]);
            near(stations[2].moved[0], expected[column + 1]);
        }
    }
}

#[test]
fn buckling_is_reported_just_past_eulers_load_and_far_past_it() {
    let euler = std::f64::consts::PI.powi(2) * 29000.0 * 484.0 / 672f64.powi(2);
    let under = |share: f64| aisc_column([&[0, 2, 4], &[]], 0.0, &[(1, 2, -share * euler)], &[]);
    assert!(under(0.999).is_ok());
    for share in [1.001, 5.0, 10.0, 20.0, 1000.0] {
        assert!(matches!(under(share), Err(Fault::Buckled(_))), "{share}");
    }
}

#[test]
fn a_watcher_can_cancel() {
    assert_eq!(Stiffness::new(&simply_supported(4, 0.2), &|_| false).err(), Some(Fault::Cancelled));
}
