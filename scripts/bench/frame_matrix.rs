//! Times the solver on a frame spec, and writes its matrix for other solvers. Run by `frames.py`.
//!
//! usage: frame_matrix SPEC.json [MATRIX.bin]
//!
//! The time covers meshing, ordering, element matrices, factoring and one solve. The file holds the matrix's lower
//! triangle as little-endian (u32 row, u32 column, f64 value), with repeats to be summed.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::time::Instant;

use corbel::frame::{self, Mesh};
use corbel::solver::Stiffness;
use corbel::spec::SpecFile;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let spec = fs::read(arguments.next().ok_or("usage: frame_matrix SPEC.json [MATRIX.bin]")?)?;
    let building = frame::check(&SpecFile::from_value(serde_json::from_slice(&spec)?)?)?;
    let started = Instant::now();
    let mesh = Mesh::new(&building);
    let meshed = started.elapsed();
    let stiffness = Stiffness::new(&mesh.model, &|_| true).map_err(|fault| format!("{fault:?}"))?;
    let factored = started.elapsed();
    std::hint::black_box(stiffness.solve(&[mesh.loads(&building, &building.cases[0])]));
    let [meshed, factored, seconds] = [meshed, factored, started.elapsed()].map(|time| time.as_secs_f64());
    println!(
        "{}",
        serde_json::json!({"equations": stiffness.equations(), "meshed": meshed, "factored": factored, "seconds": seconds})
    );
    if let Some(path) = arguments.next() {
        let mut file = BufWriter::new(File::create(path)?);
        for (row, column, value) in stiffness.assembled() {
            file.write_all([(row as u32).to_le_bytes(), (column as u32).to_le_bytes()].as_flattened())?;
            file.write_all(&value.to_le_bytes())?;
        }
        file.flush()?;
    }
    Ok(())
}
