use super::*;
use crate::units::INCH;

#[test]
fn resolves_names_as_people_type_them() {
    let cases: &[(&str, &[&str])] = &[
        (
            "W14X90",
            &["w14x90", "W 14 × 90", "W14 by 90", "W14 x 90 lb/ft", "14WF90", "a W14x90 steel beam", "Ｗ14ｘ90"],
        ),
        ("W18X35", &["wide flange 18 35", "18x35 wide-flange", "W-shape 18 x 35", "W18x35 wide flange"]),
        ("W310X39", &["W310x39"]),
        ("W310X38.7", &["W310x38.7", "w 310 x 38,7"]),
        ("HP360X174", &["HP 360x174", "H-pile 360x174"]),
        ("C10X20", &["channel 10x20", "C10x20 channel"]),
        ("MC12X10.6", &["channel 12x10.6"]),
        ("WT7X45", &["WT 7x45", "structural tee 7x45"]),
        ("L4X4X3/8", &["4 x 4 x 3/8 angle", "L4x4x.375", "angle 4 4 3/8", "4\"x4\"x⅜\" angle", "4inx4inx3/8in angle"]),
        ("L5X3-1/2X1/4", &["L5x3 1/2x1/4", "L5x3.5x0.25", "L 3½ x 5 x ¼"]),
        ("2L4X3X5/8X3/8LLBB", &["2L4x3x5/8x3/8 LLBB", "double angle 4x3x5/8x3/8 long legs back to back"]),
        ("HSS6X6X1/2", &["HSS6x6x.5", "HSS6X6X.500", "6x6x1/2 square tube", "square HSS 6 x 1/2", "TS6x6x1/2"]),
        ("HSS8X4X5/16", &["HSS8X4X.313", "hss 4x8x5/16"]),
        ("HSS6.625X0.280", &["HSS6.625X.280", "round HSS 6.625 x 0.28"]),
        ("HSS152X152X13", &["HSS 152x152x13"]),
        ("PIPE3XS", &["Pipe3SCH80", "3\" extra strong pipe", "Pipe 3 x-Strong", "schedule 80 3 in pipe"]),
        ("PIPE20STD", &["Pipe20STD"]),
        ("PIPEDN20STD", &["DN20 standard pipe"]),
        ("HEB200", &["HE 200 B", "HE-B 200", "heb200", "HE200B"]),
        ("HEA200", &["HE 200 A"]),
        ("IPE300", &["IPE 300", "IPE-300"]),
        ("UPN200", &["UNP 200", "UPN200 channel"]),
        (
            "UB457X191X67",
            &["457x191x67 UB", "457 x 191 UB 67", "UKB 457x191x67", "UB 457x191x67 kg/m", "universal beam 457x191x67"],
        ),
        ("UC305X305X118", &["305x305x118UC", "305x305x118 universal column"]),
        ("PFC200X90X30", &["200x90x30 PFC", "PFC 200x90"]),
        ("SHS100X100X5", &["SHS 100x5", "100x100x5.0 SHS", "hot finished SHS 100x100x5", "RHS 100x100x5"]),
        ("RHS200X100X8CF", &["cold-formed RHS 200x100x8", "CFRHS 200x100x8"]),
        ("CHS168.3X5", &["CHS 168,3x5", "168.3 x 5.0 circular hollow section"]),
        ("AASHTO-I", &["an I type I-Beam", "Type I beam", "AASHTO type 1"]),
        ("AASHTO-IV", &["type 4 girder", "AASHTO Type IV I-beam", "type four", "AASHTO 4 I-girder"]),
        ("AASHTO-VI", &["AASHTO VI"]),
        ("BT-54", &["BT54", "PCI BT-54 bulb tee"]),
        ("BT-72", &["72 bulb tee", "72\" deep bulb-tee girder"]),
        ("BIII-48", &["B III 48", "AASHTO BIII-48 box beam", "type 3 box beam 48 wide"]),
        ("CB12X36", &["CB 12x36 box beam"]),
    ];
    for (name, spellings) in cases {
        for typed in *spellings {
            assert_eq!(resolve(typed).as_deref(), Some(*name), "{typed}");
        }
    }
}

#[test]
fn never_substitutes() {
    let near_misses = ["W14X91", "W14", "W14X90X2", "IPE310", "HE 200", "type 7", "BT 54 x 48", "2L4X3X5/8", "310UB40"];
    let others = ["", "300x600", "C30/37", "S355", "M20", "L4x4x1/0", "W14x90 timber", "beam 300x600", "T20", "pipe 3"];
    for typed in near_misses.into_iter().chain(others) {
        assert_eq!(resolve(typed), None, "{typed}");
    }
    assert_eq!(nearest("W14x91", 2), ["W14X90", "W14X99"]);
    assert_eq!(nearest("IPE 310", 2), ["IPE300", "IPE330"]);
    assert!(nearest("type VII", 3).contains(&"AASHTO-VI"));
}

#[test]
fn every_name_resolves_to_itself() {
    for entry in entries() {
        assert_eq!(resolve(&entry.name.to_lowercase()).as_deref(), Some(entry.name));
        for alias in entry.aliases {
            assert!(resolve(alias).and_then(|name| steel(&name)).is_some(), "{alias}");
        }
    }
}

/// The bounds, in percent, come from the rules by which each family's radii are derived; see docs/catalogs.md.
#[test]
fn every_steel_outline_has_its_published_area() {
    let mut faults = Vec::new();
    for shape in steel::all().filter(|shape| shape.published) {
        let (low, high) = match shape.name.split(|c: char| c.is_ascii_digit()).next().unwrap() {
            _ if !shape.is_aisc() => (-0.7, 0.7),
            "W" | "WT" => (-0.7, 0.8),
            "HP" => (-0.2, 2.3),
            "M" | "MT" => (0.9, 4.9),
            "S" | "ST" | "C" => (-0.2, 1.7),
            "MC" => (-0.6, 2.6),
            "L" | "" => (-0.5, 3.1),
            "HSS" if shape.form == Form::Box => (-0.4, 0.4),
            "HSS" => (-0.7, 0.7),
            // AISC's areas for its largest extra-strong pipes do not follow from its own walls.
            _ => (-3.5, 3.5),
        };
        // The bounds are given to one decimal, and the metric table rounds the US one again to three figures.
        let rounding = if shape.table == Table::AiscMetric { 0.75 } else { 0.05 };
        let outline = shape.outline();
        let excess = (outline.properties().area / shape.area - 1.0) * 100.0;
        if !(low - rounding..=high + rounding).contains(&excess) {
            faults.push(format!("{} {excess:.2}", shape.name));
        }
        assert!(outline.bounds().min.length() < 1e-9 && (outline.bounds().height() - shape.depth).abs() < 1e-9);
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn every_published_inertia_belongs_to_its_outline() {
    let mut faults = Vec::new();
    for shape in steel::all() {
        let found = shape.outline().properties();
        let ratios = [found.ix / shape.ix, found.iy / shape.iy, shape.area * SteelShape::DENSITY / shape.mass];
        // AISC gives a tube's weight on its nominal wall and its area on the design wall.
        if ratios.iter().any(|ratio| (ratio - 1.0).abs() > 0.11) || shape.j <= 0.0 {
            faults.push(format!("{} {ratios:.3?}", shape.name));
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn every_precast_outline_has_its_published_properties() {
    for shape in precast::all() {
        let outline = shape.outline();
        let found = outline.properties();
        if let Some(Published { area, yb, ix }) = shape.published {
            for ratio in [found.area / INCH.powi(2) / area, found.centroid.y / INCH / yb, found.ix / INCH.powi(4) / ix]
            {
                assert!((ratio - 1.0).abs() < 0.0015, "{}: {ratio}", shape.name);
            }
        }
        assert!(shape.rows.iter().flat_map(StrandLine::positions).all(|p| outline.depth_of(p) > 1.49 * INCH));
    }
    assert_eq!(precast::all().count(), 26);
}

#[test]
fn properties_are_in_si() {
    let shape = steel("W14X90").unwrap();
    assert!((shape.ix / 4.158e-4 - 1.0).abs() < 1e-3 && (shape.mass / 134.0 - 1.0).abs() < 1e-3);
    assert_eq!(steel("W310X39").unwrap().twin, Some("W12X26"));
    assert!((steel("IPE300").unwrap().area - 53.8e-4).abs() < 1e-9);
}
