//! Solving a frame and making its files.

use rayon::prelude::*;

use super::{Checked, Format, Made};
use crate::export::frame::{self as export, Program};
use crate::finding::{Check, Stop, Verdict};
use crate::frame::{self, Building, Progress};
use crate::report::frame as report;
use crate::store::OutputFile;

/// Solves `building`, then writes its files side by side.
pub(super) fn make(
    checked: &Checked,
    building: &Building,
    stem: &str,
    formats: &[Format],
    trace: &mut dyn FnMut(&str),
    progress: Progress,
) -> Result<Made, Stop> {
    let mut solution = frame::solve_with(building, progress).inspect_err(|_| _ = progress("", 1.0))?;
    solution.trace.iter().for_each(|step| trace(step));
    let programs =
        [(Format::S2k, Program::Sap2000), (Format::E2k, Program::Etabs), (Format::Opensees, Program::OpenSees)];
    let omissions = programs.into_iter().filter(|(format, _)| formats.contains(format));
    solution.checks.extend(
        omissions.filter_map(|(_, program)| export::omissions(building, program)).map(|message| Check {
            rule: "Hand-off".into(),
            status: Verdict::NotChecked,
            message,
            source: None,
        }),
    );
    let write = |&format: &Format| {
        let bytes = match format {
            Format::S2k => export::s2k(building, &solution),
            Format::E2k => export::e2k(building, &solution),
            Format::Opensees => export::opensees(building, &solution),
            Format::Json => export::json(building, &solution),
            Format::Results => export::results(building, &solution),
            Format::Html => {
                let defaults = building.assumptions.iter().map(ToString::to_string);
                report::html(
                    building,
                    &solution,
                    &checked.inferences.iter().cloned().chain(defaults).collect::<Vec<_>>(),
                )
            }
            Format::Csv => {
                let tables = export::csv(building, &solution).into_iter();
                return tables
                    .map(|(table, bytes)| OutputFile { name: format!("{stem}.{table}.csv"), bytes })
                    .collect();
            }
            _ => super::files::spec_file(checked),
        };
        vec![OutputFile { name: format!("{stem}.{}", format.ending()), bytes }]
    };
    progress("Writing", 0.0);
    let (files, summary): (Vec<OutputFile>, _) =
        rayon::join(|| formats.par_iter().flat_map_iter(write).collect(), || report::summary(building, &solution));
    progress("", 1.0);
    files.iter().for_each(|file| trace(&format!("write: {}, {} bytes", file.name, file.bytes.len())));
    Ok(Made { files, checks: solution.checks, summary })
}
