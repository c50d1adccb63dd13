//! A frame spec to a checked building, and a building to its results. Everything here is in m, N and kg.

mod base_shear;
mod combinations;
mod defaults;
mod display;
mod drift;
mod dynamics;
mod grid;
mod layout;
mod loads;
mod mesh;
mod order;
mod parts;
mod properties;
mod response;
mod select;
mod solution;
mod solve;
mod spectrum;
#[cfg(test)]
pub(crate) mod tests;
mod warnings;
mod weight;

pub use combinations::{Combination, TOTAL};
pub use defaults::word;
pub use display::{Scale, Scales};
pub use drift::{DriftRule, StoryDrift};
pub use dynamics::Vibration;
pub use grid::{Grid, Spot, counted, line_name};
pub use layout::{Cell, Member, Role};
pub use loads::{LoadCase, Ramp, SELF_WEIGHT, case_of, push};
pub use mesh::Mesh;
pub use parts::{Pier, WallPanel};
pub use properties::{Material, Outline, Plate, Section};
pub use response::{FORCE_NAMES, Peak, Response, Stations};
pub use select::describe_region;
pub use solution::{Extreme, Outcome, Solution, Source};
pub use solve::{Progress, solve, solve_with};
pub use spectrum::{Spectrum, spectrum_case};
pub use weight::{Mass, TakeOff};

use crate::catalog::FirmSections;
use crate::finding::{Assumption, Check, Stop};
use crate::solver::MAX_FACTOR_BYTES;
use crate::spec::{Assumed, Axis, Frame, Load, Spec, SpecFile, Supports};
use defaults::Defaults;
use layout::Layout;

/// The most equations that a frame may have.
pub const MAX_EQUATIONS: usize = 3_000_000;
/// The most modes that may be asked for.
const MAX_MODES: usize = 200;
/// The most entries in each of a spec's lists of loads, groups, braces and walls.
const MAX_ENTRIES: usize = 2000;
/// Divisions of a bay, unless the slab says otherwise.
const USUAL_MESH: u32 = 6;
/// Divisions of a wall's story height.
const WALL_ROWS: usize = 4;

/// A building whose spec has passed every check that needs no analysis. Only [`check`] makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Building {
    /// What was stated.
    pub spec: Frame,
    /// The gridlines and levels.
    pub grid: Grid,
    /// The joints of the grid, sorted, so the column bases come first.
    pub joints: Vec<Spot>,
    /// The support at each column base.
    pub supports: Vec<Supports>,
    /// The support under walls, and under columns that no group changes.
    pub base: Supports,
    /// Girders, then columns, then braces.
    pub members: Vec<Member>,
    /// The cells of every floor, with or without a slab.
    pub cells: Vec<Cell>,
    /// Wall panels.
    pub walls: Vec<WallPanel>,
    /// The walls, story by story.
    pub piers: Vec<Pier>,
    /// Each joint's rigid diaphragm; empty where there are none.
    pub diaphragms: Vec<Option<usize>>,
    /// The sections that members refer to.
    pub sections: Vec<Section>,
    /// The sections that slabs and walls refer to.
    pub plates: Vec<Plate>,
    /// The names that members, slabs and walls are grouped under.
    pub groups: Vec<String>,
    /// Divisions of a bay that has a slab or a wall.
    pub mesh: usize,
    /// The load cases.
    pub cases: Vec<LoadCase>,
    /// The load combinations.
    pub combinations: Vec<Combination>,
    /// The limits on story drift.
    pub drift_rules: Vec<DriftRule>,
    /// What has mass.
    pub mass: Mass,
    /// How many modes to find.
    pub modes: usize,
    /// The response spectrum.
    pub spectrum: Option<Spectrum>,
    /// Each default and inference, as a sentence.
    pub assumptions: Vec<Assumption>,
    /// The defaults applied, for the spec file.
    pub assumed: Assumed,
    /// The checks that need no analysis.
    pub checks: Vec<Check>,
    /// The named steps and checkpoints, one a line.
    pub trace: Vec<String>,
}

/// Checks a frame spec and lays the building out, without meshing or solving it.
pub fn check(file: &SpecFile) -> Result<Building, Stop> {
    check_with(file, &FirmSections::default())
}

/// As [`check`], with a firm's `own` steel sections ahead of the catalog's.
pub fn check_with(file: &SpecFile, own: &FirmSections) -> Result<Building, Stop> {
    let Spec::Frame(spec) = &file.spec else { return Err(Stop::Invalid("This spec is not a frame.".into())) };
    let mut defaults = Defaults::new(&file.assumed, own);
    let grid = Grid::new(spec)?;
    let mesh = match &spec.slab {
        Some(slab) => {
            let sentence =
                |mesh: &u32| format!("Each cell's slab is meshed {mesh} by {mesh}, and girders are split to match.");
            defaults.or(slab.mesh, "slab.mesh", USUAL_MESH, sentence)?
        }
        None => USUAL_MESH,
    } as usize;
    if mesh == 0 {
        return Err(Stop::Invalid(
            "`slab.mesh` is 0. Give the divisions of a cell's side, 1 or more; 6 is usual.".into(),
        ));
    }
    let lists = [
        ("loads", spec.loads.len()),
        ("groups", spec.groups.len()),
        ("braces", spec.braces.len()),
        ("walls", spec.walls.len()),
    ];
    if let Some((key, count)) = lists.into_iter().find(|(_, count)| *count > MAX_ENTRIES) {
        return Err(Stop::Invalid(format!(
            "`{key}` has {count} entries. The limit is {MAX_ENTRIES}; merge those that are alike."
        )));
    }
    let floor_nodes = floor_nodes(&grid, if spec.slab.is_some() { mesh } else { 1 });
    within_limit(floor_nodes)?;

    let mut trace = Vec::new();
    let Layout { joints, members, cells } = Layout::new(&grid, &mut trace)?;
    let mut building = Building {
        spec: spec.clone(),
        grid,
        joints,
        supports: Vec::new(),
        base: Supports::Fixed,
        members,
        cells,
        walls: Vec::new(),
        piers: Vec::new(),
        diaphragms: Vec::new(),
        sections: Vec::new(),
        plates: Vec::new(),
        groups: Vec::new(),
        mesh,
        cases: Vec::new(),
        combinations: Vec::new(),
        drift_rules: Vec::new(),
        mass: Mass::default(),
        modes: 0,
        spectrum: None,
        assumptions: Vec::new(),
        assumed: Assumed::new(),
        checks: Vec::new(),
        trace,
    };
    building.add_parts(spec, &mut defaults)?;
    let nodes = floor_nodes + (building.walls.len() * mesh * WALL_ROWS) as f64;
    within_limit(nodes)?;
    building.add_loads(spec, &mut defaults)?;
    building.add_dynamics(spec, &mut defaults)?;
    building.trace.push(format!("loads: cases {:?}", building.actions()));
    building.add_combinations(spec, &mut defaults)?;
    building.add_drift_rules(spec)?;
    building.results_fit(nodes)?;
    building.checks = building.warnings();
    (building.assumed, building.assumptions) = (defaults.assumed, defaults.assumptions);
    Ok(building)
}

impl Building {
    /// The index of the joint at `spot`, which must be one of the building's.
    pub fn joint(&self, spot: Spot) -> usize {
        self.joints.partition_point(|joint| *joint < spot)
    }

    /// The index of the girder that starts at `from` and runs along `axis`, which must exist.
    fn girder(&self, from: Spot, axis: Axis) -> usize {
        self.members
            .partition_point(|member| (member.role, member.from, member.to) < (Role::Girder, from, from.next(axis)))
    }

    /// The number of members in a role.
    pub fn count(&self, role: Role) -> usize {
        self.members.iter().filter(|member| member.role == role).count()
    }

    /// The number of slabs.
    pub fn slab_count(&self) -> usize {
        if self.spec.slab.is_some() { self.cells.len() } else { 0 }
    }

    /// Whether `total` and the combinations are solved to second order.
    pub fn p_delta(&self) -> bool {
        self.spec.p_delta == Some(true)
    }

    /// Refuses a frame whose results would outgrow memory, though its equations are within the limit.
    fn results_fit(&self, nodes: f64) -> Result<(), Stop> {
        let (sets, modes) = (1 + self.actions().len() + self.combinations.len(), self.modes as f64);
        // Bytes for a member's stations and its text in the files, and for a node's share of the iteration.
        let members = self.members.len() as f64 * (1500.0 * sets as f64 + 600.0 * modes);
        let bytes = members + nodes * (8.0 * sets as f64 + 300.0 * modes);
        if bytes > MAX_FACTOR_BYTES as f64 {
            return Err(Stop::Invalid(format!(
                "The results of {} and {} need about {:.0} GB of memory, and the limit is {} GB. Ask for fewer \
                 `combinations` or `modes`, or model part of the building.",
                counted(sets, "case"),
                counted(self.modes, "mode"),
                (bytes / 1e9).ceil(),
                MAX_FACTOR_BYTES / 1_000_000_000
            )));
        }
        Ok(())
    }

    fn add_dynamics(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        if let Some(spectrum) = &spec.spectrum {
            self.spectrum = Some(Spectrum::new(spectrum, self.grid.is_plane(), defaults)?);
        }
        let base_shear = spec.loads.iter().any(|load| matches!(load, Load::BaseShear { .. }));
        if spec.modes.is_some() || spec.spectrum.is_some() || (spec.mass.is_some() && !base_shear) {
            self.modes =
                defaults.or(spec.modes, "modes", 12, |modes| format!("Up to {modes} modes are found."))? as usize;
            if !(1..=MAX_MODES).contains(&self.modes) {
                return Err(Stop::Invalid(format!("`modes` is {}. Ask for 1 to {MAX_MODES}.", self.modes)));
            }
        }
        if self.modes > 0 || base_shear {
            self.add_mass(spec, defaults)?;
        }
        self.add_base_shears(spec, defaults)
    }
}

/// The number of mesh joints on the floors, from the story matrix alone. A float, since it may be vast.
fn floor_nodes(grid: &Grid, mesh: usize) -> f64 {
    let inner = mesh as f64 - 1.0;
    let nodes = grid.crossings().map(|spot| {
        let girders = grid.bay_stack(spot, Axis::X) + grid.bay_stack(spot, Axis::Y);
        grid.stack(spot) as f64 + girders as f64 * inner + grid.cell(spot.x, spot.y) as f64 * inner * inner
    });
    nodes.sum()
}

fn within_limit(nodes: f64) -> Result<(), Stop> {
    if 6.0 * nodes > MAX_EQUATIONS as f64 {
        return Err(Stop::Invalid(format!(
            "This frame has about {} million equations, and the limit is {} million. Use a coarser `slab.mesh`, or \
             model part of the building.",
            crate::units::significant(6.0 * nodes / 1e6, 3),
            MAX_EQUATIONS / 1_000_000
        )));
    }
    Ok(())
}
