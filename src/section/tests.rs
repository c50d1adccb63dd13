use serde_json::{Value, json};

use super::*;
use crate::finding::Verdict;
use crate::units::{FOOT, INCH, POUND};

fn built(spec: Value) -> Result<Section, Stop> {
    check(&SpecFile::from_value(spec)?, &Defaults::default())
}

fn with(mut spec: Value, keys: Value) -> Value {
    spec.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    spec
}

/// The beam of Zhang et al., Table 2.
fn paper_beam() -> Value {
    json!({"kind": "rc_beam", "width": "14 in", "depth": "24 in", "cover": "2 in", "stirrup": {"bar": "#4", "spacing": "5 in"},
        "top": [{"count": 4, "bar": "#8"}], "middle": [{"count": 2, "bar": "#4"}], "bottom": [{"count": 2, "bar": "#4"}]})
}

fn metric_beam(width: u32, count: u32) -> Value {
    json!({"kind": "rc_beam", "width": format!("{width} mm"), "depth": "600 mm", "stirrup": {"bar": "10 mm", "spacing": "200 mm"},
        "bottom": [{"count": count, "bar": "25 mm", "prefix": "H"}]})
}

fn column(count: u32) -> Value {
    json!({"kind": "rc_column", "width": "400 mm", "depth": "600 mm", "bars": {"count": count, "bar": "25 mm"},
        "tie": {"bar": "10 mm", "spacing": "200 mm"}, "cover": "40 mm"})
}

fn verdict(section: &Section, rule: &str) -> Verdict {
    section.checks.iter().find(|check| check.rule.starts_with(rule)).unwrap_or_else(|| panic!("no {rule}")).status
}

fn inches(rods: &[Rod]) -> Vec<[f64; 2]> {
    rods.iter().map(|rod| [rod.centre.x, rod.centre.y].map(|si| (si / INCH * 1e4).round() / 1e4)).collect()
}

#[test]
fn places_the_papers_bars() {
    let top = [[3.0, 21.0], [5.6667, 21.0], [8.3333, 21.0], [11.0, 21.0]];
    let rest = [[2.75, 11.875], [11.25, 11.875], [2.75, 2.75], [11.25, 2.75]];
    assert_eq!(inches(&built(paper_beam()).unwrap().member.bars), [top, rest].concat());
}

#[test]
fn the_true_bend_moves_a_corner_bar_inward() {
    // A #8 bar seated in a 1 in radius moves (1 - 0.5)(1 - 1/√2) = 0.146 in on each axis.
    let section = built(with(paper_beam(), json!({"bends": "code"}))).unwrap();
    assert_eq!(inches(&section.member.bars)[..2], [[3.1464, 20.8536], [5.7155, 21.0]]);
}

#[test]
fn only_what_cannot_exist_is_impossible() {
    // Six 25 mm bars, two 10 mm legs and two bends take 174.4 mm.
    let tight = built(with(metric_beam(225, 6), json!({"cover": "25 mm"}))).unwrap();
    assert_eq!(verdict(&tight, "Clear spacing in"), Verdict::Fail);
    assert!(matches!(built(with(metric_beam(224, 6), json!({"cover": "25 mm"}))), Err(Stop::Impossible(_))));
    let eased = built(metric_beam(224, 6)).unwrap();
    assert_eq!((&eased.assumed["cover"], verdict(&eased, "Cover")), (&json!("20 mm"), Verdict::Fail));
    assert!(matches!(built(metric_beam(190, 6)), Err(Stop::Impossible(_))));
    assert!(matches!(built(column(70)), Err(Stop::Impossible(_))));
    assert!(matches!(
        built(json!({"kind": "precast", "section": "AASHTO-I", "strands": 19})),
        Err(Stop::Impossible(_))
    ));
}

#[test]
fn doubts_are_questions() {
    let unknown = built(json!({"kind": "steel", "section": "W14X91"}));
    assert!(matches!(unknown, Err(Stop::Question(question)) if question.contains("W14X90")));
    assert!(matches!(built(column(7)), Err(Stop::Question(_))));
    assert!(matches!(built(with(paper_beam(), json!({"width": "-14 in"}))), Err(Stop::Invalid(_))));
}

#[test]
fn nothing_assumed_gives_a_plain_pass() {
    assert_eq!(verdict(&built(paper_beam()).unwrap(), "Cover"), Verdict::Conditional);
    let stated = built(with(paper_beam(), json!({"code": "ACI318-19", "exposure": "exterior"}))).unwrap();
    assert_eq!((verdict(&stated, "Cover"), verdict(&stated, "Least tension")), (Verdict::Pass, Verdict::Conditional));
    assert_eq!(verdict(&built(with(paper_beam(), json!({"exposure": "ground"}))).unwrap(), "Cover"), Verdict::Fail);
}

#[test]
fn a_spec_file_keeps_its_defaults_over_the_offices() {
    let mut office = Defaults::default();
    office.set("cover", "45 mm", "office.json").unwrap();
    let mut file = SpecFile::from_value(metric_beam(300, 3)).unwrap();
    let first = check(&file, &office).unwrap();
    assert!(first.assumptions.iter().any(|it| it.to_string() == "The clear cover is 45 mm. [office.json]"));
    file.assumed = first.assumed.clone();
    let again = check(&file, &Defaults::default()).unwrap();
    assert_eq!((again.member.bars, again.assumed), (first.member.bars, first.assumed));
}

#[test]
fn a_singly_reinforced_beam_has_the_textbook_strength() {
    // d = 17.5 in, a = 4 × 60 / (0.85 × 4 × 12) = 5.882 in, Mn = 240 (17.5 - a/2) / 12 = 291.2 kip·ft.
    let spec = json!({"kind": "rc_beam", "width": "12 in", "depth": "20 in", "cover": "1.936 in", "fc": "4 ksi", "fy": "60 ksi",
        "bottom": [{"count": 4, "bar": "#9"}]});
    let moment = built(spec).unwrap().member.capacities[0].values[0].1 / (1e3 * POUND * FOOT);
    assert!((moment - 291.18).abs() < 0.01, "{moment}");
}

#[test]
fn a_column_gets_the_cross_ties_that_its_code_needs() {
    // Ten bars stand 3 by 4. Along X they are 135 mm apart and along Y 157 mm, which is over EN's 150 mm.
    let section = built(column(10)).unwrap();
    assert_eq!((section.member.links.len(), verdict(&section, "Bars held")), (3, Verdict::Conditional));
    let bare = built(with(column(10), json!({"tie": {"bar": "10 mm", "cross_ties": false}}))).unwrap();
    assert_eq!((bare.member.links.len(), verdict(&bare, "Bars held")), (1, Verdict::Fail));
}

#[test]
fn strands_are_symmetric_unless_asked_otherwise() {
    let girder = |keys| built(with(json!({"kind": "precast", "section": "AASHTO-I", "strands": 4}), keys)).unwrap();
    assert_eq!(inches(&girder(json!({})).member.strands), [[3.0, 2.0], [5.0, 2.0], [11.0, 2.0], [13.0, 2.0]]);
    let paper = girder(json!({"fill": "left_to_right"}));
    assert_eq!(inches(&paper.member.strands), [[3.0, 2.0], [5.0, 2.0], [7.0, 2.0], [9.0, 2.0]]);
    assert_eq!(verdict(&paper, "Strand symmetry"), Verdict::Fail);
    let own = girder(json!({"rows": [{"count": 3, "height": "2.5 in"}, {"count": 1, "height": "5 in"}]}));
    assert_eq!(inches(&own.member.strands), [[6.0, 2.5], [8.0, 2.5], [10.0, 2.5], [8.0, 5.0]]);
}

#[test]
fn the_anchor_is_placed_in_drawing_units() {
    let section =
        built(json!({"kind": "steel", "section": "IPE300", "units": "cm", "at": [100, 50], "anchor": "top_center"}));
    assert!(section.unwrap().origin.distance(point(92.5, 20.0)) < 1e-9);
}

#[test]
fn every_citation_names_an_entry() {
    let ids: Vec<_> = crate::rules::snippets().iter().map(|snippet| snippet.id).collect();
    let spiral = json!({"kind": "rc_column", "diameter": "20 in", "bars": {"count": 8, "bar": "#8"}, "tie": {"spiral": true, "spacing": "2 in"}});
    let girder = json!({"kind": "precast", "section": "BT-54", "strands": 20});
    let deep = with(paper_beam(), json!({"depth": "48 in", "fc": "5 ksi", "fy": "60 ksi"}));
    for spec in [deep, column(12), spiral, girder, json!({"kind": "steel", "section": "HSS6X6X1/2"})] {
        for code in ["ACI318-19", "EN1992-1-1"] {
            let section = built(with(spec.clone(), json!({"code": code}))).unwrap();
            let cited =
                section.checks.iter().map(|it| &it.source).chain(section.assumptions.iter().map(|it| &it.source));
            cited.for_each(|source| assert!(ids.contains(&source.as_deref().unwrap()), "{source:?}"));
        }
    }
}

#[test]
fn side_bars_clear_a_corner_that_has_no_bar_to_wrap() {
    let side = json!({"count": 2, "bar": "12 mm"});
    let keys = json!({"depth": "400 mm", "cover": "30 mm", "stirrup": {"bar": "20 mm"}, "middle": vec![side; 7]});
    let member = built(with(metric_beam(400, 3), keys)).unwrap().member;
    let [_, inside] = member.links[0].ring.as_ref().unwrap();
    assert!(
        member
            .bars
            .iter()
            .all(|bar| inside.encloses(bar.centre) && inside.distance(bar.centre) > bar.diameter / 2.0 - 1e-9)
    );
}

#[test]
fn aci_shear_is_that_of_the_hand_sum() {
    // d = 21 in to the top bars: Vc = 2 √4000 × 14 × 21 = 37.19 kip and Vs = 0.4 × 60 × 21 / 5 = 100.8 kip.
    let section = built(with(paper_beam(), json!({"fc": "4000 psi", "fy": "60 ksi"}))).unwrap();
    assert_eq!(section.member.capacities[2].result, "Shear capacity φVn = 103.5 kip");
}

#[test]
fn a_tied_columns_axial_cap_is_that_of_the_hand_sum() {
    // Po = 0.85 × 4 × (256 - 8) + 60 × 8 = 1323.2 kip, and 0.65 × 0.8 of it is 688.1 kip.
    let spec = json!({"kind": "rc_column", "width": "16 in", "depth": "16 in", "fc": "4 ksi", "fy": "60 ksi",
        "bars": {"count": 8, "bar": "#9"}, "tie": {"bar": "#3"}});
    assert!(built(spec).unwrap().member.capacities[0].result.contains("688.1 kip"));
}

#[test]
fn drawings_set_together_share_units_and_keep_apart() {
    let sections = [paper_beam(), column(10), metric_beam(300, 3), json!({"kind": "steel", "section": "IPE300"})]
        .map(|spec| built(spec).unwrap());
    let drawings = drawn_together(&sections.each_ref());
    for (i, drawing) in drawings.iter().enumerate() {
        assert_eq!(drawing.unit.symbol(), "in");
        assert!(drawings[..i].iter().all(|other| !other.bounds().overlaps(drawing.bounds())));
    }
}

#[test]
fn a_hook_that_crosses_a_bar_is_no_plain_pass() {
    // A #4 hook round a #8 bar clears the next one from √2 (1 + 0.5) = 2.12 in centres.
    let hooks = |count: u32| {
        let keys = json!({"code": "ACI318-19", "top": [{"count": count, "bar": "#8"}]});
        verdict(&built(with(paper_beam(), keys)).unwrap(), "Hooks")
    };
    assert_eq!([hooks(4), hooks(5)], [Verdict::Pass, Verdict::Conditional]);
}
