use serde_json::json;

use super::*;
use crate::export::frame as export;
use crate::frame::tests::solved;

#[test]
fn the_plan_shows_voids_with_north_up() {
    let (building, _) = solved(json!({"grid_y": ["0 m", "4 m", "8 m"], "stories": [[2, 1], [2, 0]]}));
    let expected = ["    A   B   C", "  3 +---+", "    | 2 |", "  2 +---+---+", "    | 2 | 1 |", "  1 +---+---+"];
    assert_eq!(understood(&building)[1..7], expected);
}

#[test]
fn the_summary_says_whether_self_weight_is_included() {
    let text = |loads| {
        let (building, solution) = solved(json!({"loads": loads}));
        summary(&building, &solution).join("\n")
    };
    let apart = text(json!([{"type": "area", "value": "5 kPa"}]));
    assert!(apart.contains("self-weight not included") && apart.contains("Z 480 kN"), "{apart}");
    assert!(text(json!([])).contains("self-weight alone; first order, self-weight included"));
}

#[test]
fn users_names_stay_text() {
    let name = "=1+1 </script><img src=x> '''\"\n@@scene@@";
    let (building, solution) = solved(json!({"name": name, "combinations": [{"name": name, "factors": {"dead": 1.4}}],
        "walls": [{"name": name, "where": {"x": "A"}, "thickness": "200 mm"}]}));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let page = text(html(&building, &solution, &[name.into()]));
    assert!(!page.contains("<img") && page.matches("id=\"scene\"").count() == 1);
    assert_eq!(text(export::opensees(&building, &solution)).matches("'''").count(), 2);
    for file in [export::s2k(&building, &solution), export::e2k(&building, &solution)] {
        assert!(text(file).lines().all(|line| line.matches('"').count() % 2 == 0));
    }
    for (_, bytes) in export::csv(&building, &solution) {
        let mut rows = csv::Reader::from_reader(&bytes[..]).into_records();
        assert!(rows.all(|row| row.unwrap().iter().all(|cell| !cell.starts_with('='))));
    }
}

#[test]
fn tables_are_in_the_units_of_the_grid() {
    let (building, solution) =
        solved(json!({"grid_x": ["0 ft", "20 ft"], "grid_y": ["0 ft", "10 ft"], "stories": [[2]],
        "loads": [{"type": "area", "value": "100 psf"}]}));
    let (name, bytes) = export::csv(&building, &solution).remove(0);
    let mut table = csv::Reader::from_reader(&bytes[..]);
    assert_eq!((name, &table.headers().unwrap()[6]), ("reactions", "FZ (kip)"));
    assert!((table.records().next().unwrap().unwrap()[6].parse::<f64>().unwrap() - 10.0).abs() < 1e-8);
}
