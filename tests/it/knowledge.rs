//! The index, and a firm's own knowledge.

use std::fs;

use corbel::knowledge::Knowledge;
use corbel::store::Home;

use crate::program::{User, finish, source};

const BEAM: &str = r#"{"kind": "rc_beam", "name": "B1", "width": "300 mm", "depth": "600 mm", "bottom": [{"count": 3, "bar": "20 mm"}]}"#;

fn with_samples() -> User {
    let user = User::new();
    for name in ["office.json", "notes.md", "sections.csv"] {
        user.write(name, source(&format!("docs/samples/{name}")));
    }
    user.run("knowledge add office.json notes.md sections.csv").says(0, &["10 defaults", "5 passages", "3 sections"]);
    user
}

fn knowledge(user: &User) -> Knowledge {
    Knowledge::open(&Home::at(user.path("home")))
}

#[test]
fn the_labelled_queries_find_their_entries() {
    let user = User::new();
    let (knowledge, queries) = (knowledge(&user), String::from_utf8(source("index/queries.tsv")).unwrap());
    for (kind, top, least) in [("name", 1, 1.0), ("question", 3, 0.95), ("none", 0, 1.0)] {
        let cases = queries.lines().filter_map(|line| line.strip_prefix(kind)?.trim().split_once('\t'));
        let (right, wrong): (Vec<_>, Vec<_>) = cases.partition(|(query, ids)| match top {
            0 => knowledge.answer(query).unwrap().passages.is_empty(),
            _ => knowledge
                .search(query, top)
                .unwrap()
                .results
                .iter()
                .any(|found| ids.split(' ').any(|id| id == found.id)),
        });
        println!("{kind}: {} of {}; missed {wrong:?}", right.len(), right.len() + wrong.len());
        assert!(!right.is_empty() && right.len() as f64 >= least * (right.len() + wrong.len()) as f64);
    }
}

#[test]
fn an_unknown_name_is_offered_the_nearest_and_never_replaced() {
    let found = User::new().run("search --json w14x91").json(0);
    assert_eq!((&found["results"], &found["nearest"][0]["id"]), (&serde_json::json!([]), &"W14X90".into()));
}

#[test]
fn every_worked_example_builds_and_every_citation_is_an_entry() {
    let user = User::new();
    let (knowledge, ids) = (knowledge(&user), corbel::rules::snippets());
    let examples = knowledge.examples("example", 100).unwrap();
    assert!(examples.len() > 10);
    for example in examples {
        let spec = example.text.split_once("Spec: ").unwrap().1.parse().unwrap();
        let checked = corbel::job::check(&spec, &knowledge).unwrap_or_else(|stop| panic!("{}: {stop}", example.id));
        for cited in checked.checks().iter().filter_map(|check| check.source.as_deref()) {
            assert!(ids.iter().any(|snippet| snippet.id == cited), "{cited}");
        }
    }
}

#[test]
fn the_firms_entries_win_and_are_cited() {
    let user = with_samples();
    let reply = knowledge(&user).answer("what cover do we use for exterior beams?").unwrap();
    assert!(reply.text.contains("45 mm") && reply.passages[0].source == "notes.md, line 5", "{reply:?}");
    user.feed("build - --out beam", BEAM).says(0, &["35 mm", "[office.json]"]);
    assert!(user.read("beam/B1.dxf").contains("RC-BARS"));
    user.feed("build - --dry-run", r#"{"kind": "steel", "section": "wb 700"}"#).says(0, &["WB700", "sections.csv"]);
    let frame = r#"{"kind": "frame", "grid_x": ["0 m", "6 m"], "grid_y": ["0 m", "5 m"], "stories": [[1]],
        "story_heights": ["4 m"], "columns": {"section": "HEB200"}, "girders": {"section": "WB700"}}"#;
    user.feed("build - --dry-run", frame).says(0, &["WB700", "sections.csv"]);
    user.write("ipe.csv", "name,shape,h (mm),b (mm),tw (mm),tf (mm)\nIPE 300,I,301,151,8,11\n");
    user.run("knowledge add ipe.csv").says(0, &[]);
    user.run("search ipe300").says(0, &["301 mm deep", "ipe.csv"]);
}

#[test]
fn a_pdf_is_cited_by_page() {
    let user = User::new();
    user.feed("build - --out . --format pdf", &BEAM.replace("B1", "Quayside")).says(0, &[]);
    user.run("knowledge add Quayside.pdf").says(0, &[]);
    user.run("search quayside").says(0, &["Quayside.pdf, page 1"]);
    user.write("cut.pdf", &fs::read(user.path("Quayside.pdf")).unwrap()[..300])
        .run("knowledge add cut.pdf")
        .says(2, &["cut.pdf"]);
}

#[test]
fn a_faulty_or_clashing_file_adds_nothing() {
    let user = with_samples();
    let before = user.list("home/knowledge");
    user.write("good.md", "Starter bars project 900 mm.").write("notes.md", "Another note.");
    user.write("bad.csv", "name,shape,h (mm),b (mm),tw (mm),tf (mm)\nA1,I,300,150,8,11\nA2,I,300,150,8,x\n");
    user.write("typo.json", r#"{"covr": "30 mm"}"#)
        .write("rival.json", r#"{"beam_cover": "30 mm"}"#)
        .write("a.docx", "");
    for (file, code, cause) in [
        ("bad.csv", 2, "row 3"),
        ("typo.json", 2, "covr"),
        ("rival.json", 2, "both office.json and rival.json"),
        ("a.docx", 2, ".pdf"),
        ("notes.md", 1, "--force"),
    ] {
        user.run(&format!("knowledge add good.md {file}")).says(code, &[cause]);
        assert_eq!(user.list("home/knowledge"), before);
    }
}

#[test]
fn remove_leaves_no_trace() {
    let user = with_samples();
    user.run("search suppliers").says(0, &["notes.md"]);
    user.run("knowledge remove notes.md").says(0, &[]);
    assert!(user.list("home/index").is_empty() && !user.list("home/knowledge").contains(&"notes.md".into()));
    user.run("search suppliers").says(0, &["Nothing was found"]);
}

#[test]
fn the_index_is_rebuilt_when_it_is_damaged_or_a_file_is_edited() {
    let user = with_samples();
    user.run("search suppliers").says(0, &["notes.md"]);
    for name in user.list("home/index").iter().filter(|name| name.ends_with(".term")) {
        user.write(&format!("home/index/{name}"), "damaged");
    }
    user.run("search suppliers").says(0, &["notes.md"]);
    user.write("home/knowledge/notes.md", "Couplers need approval.").run("search couplers").says(0, &["approval"]);
}

#[test]
fn adds_and_searches_at_once_lose_nothing() {
    let user = &User::new();
    std::thread::scope(|scope| {
        for word in ["alder", "birch", "cedar", "larch"] {
            scope.spawn(move || {
                user.write(&format!("{word}.md"), format!("The {word} site has piles."));
                user.run(&format!("knowledge add {word}.md")).says(0, &[]);
                user.run(&format!("search {word}")).says(0, &["has piles"]);
            });
        }
    });
    assert_eq!(user.run("knowledge list --json").json(0)["knowledge"].as_array().unwrap().len(), 4);
}

#[test]
fn a_shared_folder_is_read_and_never_written() {
    let (firm, user) = (with_samples(), User::new());
    let before = firm.list("home");
    let run = |arguments: &[&str], input| finish(user.corbel(arguments).env("CORBEL_SHARED", firm.path("home")), input);
    run(&["build", "-", "--dry-run"], BEAM).says(0, &["35 mm", "[office.json]"]);
    run(&["search", "suppliers"], "").says(0, &["notes.md"]);
    run(&["knowledge", "remove", "notes.md"], "").says(2, &["shared folder"]);
    user.write("mine.json", r#"{"beam_cover": "42 mm"}"#).run("knowledge add mine.json").says(0, &[]);
    run(&["build", "-", "--dry-run"], BEAM).says(0, &["42 mm", "[mine.json]"]);
    assert_eq!(firm.list("home"), before);
    finish(user.corbel(&["build", "-"]).env("CORBEL_SHARED", firm.path("unplugged")), BEAM).says(1, &["CORBEL_SHARED"]);
}
