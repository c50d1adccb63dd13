//! Checks a beam and writes its drawings through the library: `cargo run --example draw_beam`.

use corbel::finding::Stop;
use corbel::job::{self, Format, Options};
use corbel::knowledge::Knowledge;
use corbel::spec::SpecFile;
use corbel::store::Home;

const BEAM: &str = r#"{
    "kind": "rc_beam", "name": "B12", "width": "300 mm", "depth": "600 mm", "fc": "30 MPa", "fy": "500 MPa",
    "top": [{"count": 2, "bar": "16 mm"}], "bottom": [{"count": 3, "bar": "20 mm"}],
    "stirrup": {"bar": "10 mm", "spacing": "200 mm"}
}"#;

fn main() -> Result<(), Stop> {
    let knowledge = Knowledge::open(&Home::locate()?);
    let spec: SpecFile = BEAM.parse()?;

    // In memory: the checks, and a file's bytes.
    let checked = job::check(&spec, &knowledge)?;
    let made = job::make(&checked, &[Format::Dxf], &mut |_| {})?;
    println!("{} checks; {} has {} bytes\n", checked.checks().len(), made.files[0].name, made.files[0].bytes.len());

    // Or all that `corbel build` does: a new folder under corbel-out, and the read-back.
    print!("{}", job::run(spec.into(), &Options::default(), &knowledge, &mut |_| {}));
    Ok(())
}
