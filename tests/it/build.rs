//! `corbel build`, against the contract.

use serde_json::{Value, json};

use crate::program::{CORBEL, User, finish, source};

const BEAM: &str = r##"{"kind": "rc_beam", "name": "B1", "width": "14 in", "depth": "24 in",
    "stirrup": {"bar": "#4", "spacing": "5 in"}, "bottom": [{"count": 3, "bar": "#8"}]}"##;
const FRAME: &str = r#"{"kind": "frame", "grid_x": ["0 m", "6 m"], "grid_y": ["0 m", "5 m"], "stories": [[2]],
    "story_heights": ["4 m", "3 m"], "columns": {"section": "HEB200"}, "girders": {"section": "IPE300"},
    "loads": [{"type": "line", "value": "10 kN/m"}]}"#;

fn beam_with(key: &str, value: Value) -> String {
    let mut beam: Value = serde_json::from_str(BEAM).unwrap();
    beam[key] = value;
    beam.to_string()
}

#[test]
fn each_run_gets_a_new_folder_with_the_default_formats_and_leaves_the_home_alone() {
    let user = User::new();
    let answer = user.feed("build - --json", BEAM).json(0);
    for key in ["status", "spec", "assumptions", "unused", "question", "checks", "files"] {
        assert!(answer.get(key).is_some(), "{key}");
    }
    assert_eq!(answer["spec"], serde_json::from_str::<Value>(BEAM).unwrap());
    assert_eq!(user.list("corbel-out/001"), ["B1.dxf", "B1.spec.json", "B1.svg"]);
    user.feed("build -", FRAME).says(0, &["Understood", "Assumed", "Results", "Files"]);
    let frame = ["html", "results.json", "s2k", "spec.json"].map(|ending| format!("frame-1x1-2-story.{ending}"));
    assert_eq!(user.list("corbel-out/002"), frame);
    assert!(!user.path("home").exists());
}

#[test]
fn a_written_spec_gives_the_same_files_again() {
    for spec in [BEAM, FRAME] {
        let user = User::new();
        user.feed("build - --out a", spec).says(0, &[]);
        let names = user.list("a");
        let written = names.iter().find(|name| name.ends_with("spec.json")).unwrap();
        user.run(&format!("build a/{written} --out b")).says(0, &[]);
        for name in names.iter().filter(|name| !name.ends_with(".html")) {
            assert!(user.read(&format!("a/{name}")) == user.read(&format!("b/{name}")), "{name}");
        }
    }
}

#[test]
fn every_format_of_the_contract_is_written() {
    let user = User::new();
    user.feed("build - --out section --format dxf,svg,spec,pdf,png,json,scr,pyautocad", BEAM).says(0, &[]);
    assert_eq!(user.list("section").len(), 8);
    user.feed("build - --out frame --format s2k,results,html,spec,csv,json,opensees,e2k", FRAME).says(0, &[]);
    assert!(user.list("frame").len() >= 8);
}

#[test]
fn bad_input_has_its_status_and_writes_nothing() {
    let user = User::new();
    let twice = BEAM.replace("\"name\"", "\"width\": \"12 in\", \"name\"");
    let crowded = beam_with("bottom", json!([{"count": 30, "bar": "#11"}]));
    for (arguments, spec, code, status, cause) in [
        ("-", "", 2, "error", "not valid JSON"),
        ("-", "{\"kind\": \"steel\",\n}", 2, "error", "line 2"),
        ("-", &"[".repeat(100_000), 2, "error", "not valid JSON"),
        ("-", &" ".repeat(2 << 20), 2, "error", "limit"),
        ("-", &twice, 2, "error", "`width` is given twice"),
        ("-", &beam_with("covr", json!("2 in")), 2, "error", "covr"),
        ("-", &beam_with("width", json!("14 kN")), 2, "error", "width"),
        ("-", &beam_with("format", json!(2)), 2, "error", "upgrade"),
        ("-", r#"{"kind": "steel", "section": "W14X91"}"#, 3, "question", "W14X90"),
        ("-", &crowded, 5, "impossible", "30"),
        ("missing.json", "", 2, "error", "missing.json"),
        ("- --format s2k", BEAM, 2, "error", "dxf"),
        ("- --format dwg", BEAM, 2, "error", "dxf"),
        ("- --colour", BEAM, 2, "error", "--colour"),
    ] {
        let answer = user.feed(&format!("build --json {arguments}"), spec).json(code);
        assert_eq!(answer["status"], status);
        assert!(answer[if code == 3 { "question" } else { "message" }].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(user.list(""), [""; 0]);
}

#[test]
fn a_failed_check_is_drawn_and_counts_only_with_strict() {
    let (user, thin) = (User::new(), beam_with("cover", json!("0.5 in")));
    user.feed("build - --dry-run", &thin).says(0, &["FAIL"]);
    assert_eq!(user.list(""), [""; 0]);
    assert_eq!(user.feed("build - --strict --json", &thin).json(6)["status"], "done");
    assert_eq!(user.list("corbel-out/001").len(), 3);
}

#[test]
fn nothing_is_replaced_without_force() {
    let user = User::new();
    user.write("B1.svg", "mine").feed("build - --out .", BEAM).says(1, &["B1.svg", "--force"]);
    assert_eq!((user.list(""), user.read("B1.svg")), (vec!["B1.svg".into()], "mine".into()));
    user.feed("build - --out B1.svg/in", BEAM).says(1, &["B1.svg/in"]);
    user.feed("build - --out . --force", BEAM).says(0, &[]);
    assert!(user.read("B1.svg").contains("<svg"));
}

#[test]
fn a_save_name_stays_in_the_folder_and_its_path_in_no_file() {
    let user = User::new();
    user.feed("build - --out out", &beam_with("save", json!("../private/b7.pdf"))).says(0, &[]);
    assert_eq!(user.list(""), ["out"]);
    assert_eq!(user.list("out"), ["b7.dxf", "b7.pdf", "b7.spec.json", "b7.svg"]);
    assert!(!user.read("out/b7.spec.json").contains("private"));
}

/// A limit on file size fails a write as a full disk does; with its signal left on, it kills the run mid-write.
#[test]
#[cfg(unix)]
fn a_full_disk_or_a_kill_while_writing_keeps_the_earlier_files() {
    let user = User::new();
    user.feed("build - --out out", BEAM).says(0, &[]);
    let earlier = user.read("out/B1.dxf");
    for (trap, code) in [("trap '' XFSZ;", 1), ("", -1)] {
        let script = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" build - --out out --force");
        let run = finish(user.command("sh").args(["-c", &script, CORBEL]), &beam_with("depth", json!("30 in")));
        run.says(code, if code == 1 { &["Free some space"] } else { &[] });
        assert_eq!(user.read("out/B1.dxf"), earlier);
        assert_eq!(user.list("out").iter().filter(|name| code == 1 || !name.starts_with('.')).count(), 3);
    }
}

#[test]
fn the_published_schema_is_current() {
    let published: Value = serde_json::from_slice(&source("docs/spec.schema.json")).unwrap();
    assert!(User::new().run("schema").json(0) == published, "run: cargo run -- schema > docs/spec.schema.json");
}
