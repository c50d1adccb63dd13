//! `corbel schedule`.

use corbel::finding::Stop;
use corbel::job::Options;
use corbel::knowledge::Knowledge;
use corbel::schedule::{self, Report};
use corbel::store::Home;
use serde_json::{Value, json};

use crate::program::{User, source};

fn read(name: &str, bytes: &[u8]) -> Result<Report, Stop> {
    let knowledge = Knowledge::open(&Home::at(User::new().path("home")));
    let options = Options { dry_run: true, ..Options::default() };
    schedule::run(name, bytes, &options, &knowledge, &mut |text| Err(Stop::Declined(text.into())))
}

/// Each row's spec or, where it is not drawn, its message.
fn specs(table: &str) -> Vec<Value> {
    let rows = read("t.csv", table.as_bytes()).unwrap().rows.into_iter();
    rows.map(|row| row.answer.question.or(row.answer.message).map_or(json!(row.answer.spec), Value::from)).collect()
}

fn h(count: u32, size: u32) -> Value {
    json!({"count": count, "bar": format!("{size} mm"), "prefix": "H"})
}

#[test]
fn the_samples_read_as_an_engineer_reads_them() {
    let beams = specs(&String::from_utf8(source("docs/samples/beams.csv")).unwrap());
    let b2 = json!({"kind": "rc_beam", "name": "B2", "width": "350 mm", "depth": "750 mm", "top": [h(3, 20)],
        "middle": [h(2, 12), h(2, 12)], "bottom": [h(4, 25), h(2, 20)], "cover": "30 mm", "fc": "30 MPa",
        "stirrup": {"bar": "10 mm", "prefix": "H", "spacing": "150 mm"}});
    assert_eq!(beams[1], b2);
    assert_eq!(beams[2]["bottom"][0]["plus"], h(1, 16));
    assert_eq!((&beams[3]["width"], &beams[3]["stirrup"]["legs"]), (&json!("600 mm"), &json!(4)));

    let columns = specs(&String::from_utf8(source("docs/samples/columns.csv")).unwrap());
    let c2 = json!({"kind": "rc_column", "name": "C2", "width": "16 in", "depth": "24 in", "cover": "1.5 in",
        "bars": {"count": 10, "bar": "#8"}, "tie": {"bar": "#4", "spacing": "10 in"}, "fc": "5 ksi", "fy": "60 ksi"});
    assert_eq!(columns[2], c2);
    assert_eq!(columns[1]["name"], "C1 (4 to roof)");
    assert_eq!((&columns[3]["diameter"], &columns[3]["tie"]["spiral"]), (&json!("24 in"), &json!(true)));
}

#[test]
fn other_layouts_give_the_same_beam() {
    let clean = specs("Mark,b (mm),h (mm),Top bars,Bottom bars,Links\nB1,300,600,2H16,4H25 / 2H20,H10 @ 200");
    assert_eq!(clean[0]["bottom"], json!([h(4, 25), h(2, 20)]));
    for table in [
        "BEAM SCHEDULE, LEVEL 2\n\nBeam;Size;Top;Btm;Stirrups\n\nLEVEL 2\nB1;600Dx300W;2-H16;4-H25/2-H20;H10-200\nTotal;1",
        "No.\tBeam mark\tD x B\ttop_reinf\tBot. layer 1\tBot. layer 2\tLink size\tLink spacing\n1\tB1\t600 × 300\t2H16\t4H25\t2H20\tH10\t200",
        "Mark,Size,,Top bars,,Bottom bars,Links,\n,b,h,No.,Dia,,Size,Spacing\nB1,300,600,2,H16,4H25 (B1) + 2H20 (B2),H10,200 c/c",
        "Mark,b（mm）,h（mm）,T1,B1,B2,Links\nB1,３００,600,2H16,4H25,2H20,H10@200",
        "Ref|Width|Depth|Top|Bottom|Links\n|mm|mm|||\nB1|300,0|600,0|2 No. H16|\"4H25\n2H20\"|H10 at 200 crs",
    ] {
        assert_eq!(specs(table), clean, "{table}");
    }
}

#[test]
fn a_workbook_is_read_with_its_merged_cells_and_without_its_hidden_sheet() {
    let report = read("t.xlsx", &source("tests/fixtures/schedule.xlsx")).unwrap();
    let found: Vec<_> = report.rows.iter().map(|row| (row.mark.as_deref().unwrap(), row.answer.status)).collect();
    assert_eq!(found, [("B1", "done"), ("B2", "done"), ("B3", "question"), ("C1", "done")]);
    assert_eq!(report.rows[1].answer.spec.as_ref().unwrap()["cover"], "35 mm");
    assert!(report.rows[2].answer.question.as_ref().unwrap().contains("date"));
    assert!(report.unused.iter().any(|line| line.contains("hidden")));
}

#[test]
fn each_place_along_a_beam_gets_its_section() {
    let beams = specs("Mark,Size,Top at support,Top midspan,Bottom,Links\nB1,300x600,4H20,2H16,3H25,H10@200");
    let found: Vec<_> = beams.iter().map(|beam| json!([beam["name"], beam["top"], beam["bottom"]])).collect();
    assert_eq!(found, [json!(["B1 support", [h(4, 20)], [h(3, 25)]]), json!(["B1 midspan", [h(2, 16)], [h(3, 25)]])]);
}

#[test]
fn steel_and_precast_are_named_under_section() {
    let found = specs("Mark,Section,Strands\nG1,w14 x 90,\nG2,Type IV,24\nG3,W14x91,");
    assert_eq!(found[0], json!({"kind": "steel", "section": "W14X90", "name": "G1"}));
    assert_eq!(found[1], json!({"kind": "precast", "section": "AASHTO-IV", "strands": 24, "name": "G2"}));
    assert!(found[2].as_str().unwrap().contains("W14X90"));
}

#[test]
fn what_could_be_misread_is_a_question() {
    for (row, cause) in [
        ("B1,300x600,3H20 + 3H20,H10@200,", "one layer or two"),
        ("B1,300x600,3H20 bundled,H10@200,", "bundled"),
        ("B1,300x600,4H25 T / 2H20 B,H10@200,", "what \"T\" means"),
        ("B1,300x600,\"3H20, 2H16\",H10@200,", "one layer or two"),
        ("B1,300x600,H20,H10@200,", "count and a size"),
        ("B1,300x600,3H20,H10@100/200,", "one size and spacing"),
        ("B1,300x600,3H20,2H10@200,", "one size and spacing"),
        ("B1,300x600,3H20,H10@200,add 2H16 on top", "look like bars"),
        ("B1,300x600,3H20,H10@200,,25", "beyond the last heading"),
        ("B1,300x600,3H20,H10@200,\n,,2H20,,", "continue"),
        ("B1,300x600/450,3H20,H10@200,", "two sizes"),
        ("B1,12x18,3H20,H10@200,", "cm or in"),
        ("B1,300x600,3#10,,", "ASTM"),
        ("B1,,,,", "?"),
    ] {
        let found = specs(&format!("Mark,Size,Bottom,Links,Remarks\n{row}"));
        assert!(found[0].as_str().is_some_and(|question| question.contains(cause)), "{row}: {}", found[0]);
    }
    assert!(specs("Mark,Size,Bottom,Top extra\nB1,300x600,3H20,2H16")[0].as_str().unwrap().contains("Top extra"));
    assert!(specs("Beam,Size,Main bars\nB1,300x600,4H20")[0].as_str().unwrap().contains("beam or a column"));
    for header in ["Mark,Width,Depth,h,Bottom", "Mark,Size,Top support,Bottom midspan", "Who,What"] {
        assert!(read("t.csv", format!("{header}\nB1,300,600,3H20").as_bytes()).is_err(), "{header}");
    }
}

#[test]
fn a_bad_row_is_named_and_the_others_are_drawn_without_overwriting_each_other() {
    let user = User::new();
    let table = "Mark,Size,Bottom\nB1,300x600,3H20\nB2,300x600,30H32\nb1,300x700,3H20\n=1+1,300x500,2H20\nschedule,300x400,2H20";
    user.write("t.csv", table)
        .run("schedule t.csv --format dxf,pdf --out out")
        .says(5, &["row 3, B2", "4 of 5", "Bottom"]);
    let files = [
        "=1+1.dxf",
        "B1.dxf",
        "b1-row4.dxf",
        "schedule-row6.dxf",
        "schedule-summary.csv",
        "schedule.dxf",
        "schedule.pdf",
    ];
    assert_eq!(user.list("out"), files);
    let summary = user.read("out/schedule-summary.csv");
    assert!(summary.contains("row 5,'=1+1,done") && summary.contains("row 3,B2,impossible"), "{summary}");
    let pdf = std::fs::read(user.path("out/schedule.pdf")).unwrap();
    let pages = pdf_extract::extract_text_from_mem_by_pages(&pdf).unwrap();
    assert!(pages.len() == 4 && pages[2].contains("=1+1"), "{pages:?}");
}

#[test]
fn any_jumble_of_cells_gives_an_answer_for_its_row() {
    let pieces: Vec<_> = "3|20|H|#|4|/|+|@|x| |-|(|)|B1|EF|layers|legs|½|\"|mm|Ø|,|.|«|\n|300|²".split('|').collect();
    let mut random = fastrand::Rng::with_seed(3);
    let mut table = String::from("Mark;Size;Bottom;Side bars;Links;fc\n");
    for row in 0..1500 {
        let mut cells = ["300x600", "3H20", "", "H10@200", "30"].map(String::from);
        let jumble: String = (0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        cells[random.usize(..5)] = format!("\"{}\"", jumble.replace('"', "\"\""));
        table += &format!("B{row};{}\n", cells.join(";"));
    }
    assert_eq!(specs(&table).len(), 1500);
}
