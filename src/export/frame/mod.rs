//! A solved frame's files. Each describes the model that was solved, and returns its bytes.

mod csi;
mod e2k;
mod model;
mod results;
mod s2k;
mod tables;

pub use e2k::e2k;
pub use model::{json, opensees};
pub use results::results;
pub use s2k::s2k;
pub use tables::{Table, csv, tables};

use crate::frame::Building;

/// Another program that a frame is handed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    /// Through the `.s2k`.
    Sap2000,
    /// Through the `.e2k`.
    Etabs,
    /// Through the script.
    OpenSees,
}

/// What this building has that a program's file does not carry, or carries differently, as one sentence.
pub fn omissions(building: &Building, program: Program) -> Option<String> {
    let (script, walls) = (program == Program::OpenSees, !building.walls.is_empty());
    let thick = building.plates.iter().any(|plate| plate.thick);
    let missing = [
        (!building.drift_rules.is_empty(), "the drift limits"),
        (walls && program != Program::Etabs, "the pier definitions"),
        (thick && script, "the slab's transverse shear deformation"),
        (thick && !script, "the DKMQ element, for which the program's own thick shell stands"),
        (walls && script && building.p_delta(), "the walls' own P-Delta effect"),
    ];
    let missing: Vec<&str> = missing.into_iter().filter_map(|(applies, what)| applies.then_some(what)).collect();
    let file = ["The .s2k", "The .e2k", "The OpenSees script"][program as usize];
    (!missing.is_empty()).then(|| format!("{file} does not carry {}.", missing.join(", or ")))
}
