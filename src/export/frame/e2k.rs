//! The ETABS text model, in N and mm, since an import may ignore the stated units. ETABS's defaults differ from
//! the model solved, so the mesh, insertion points, end offsets and mass are all written out.

use rustc_hash::FxHashMap;

use super::csi::{Analyses, MODAL, SPECTRUM, Value, drawn_size, pattern_type, section_name, write_name};
use super::{Program, omissions};
use crate::frame::{Building, Mesh, Outline, Role, Solution, line_name, spectrum_case};
use crate::spec::Axis;
use crate::units::GRAVITY;

/// Millimetres in a metre.
const MM: f64 = 1e3;

/// A keyword, which has no quotes.
struct Key(&'static str);

impl Value for Key {
    fn write(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(self.0.as_bytes());
    }
}

struct Quoted<T>(T);

impl<T: AsRef<str>> Value for Quoted<T> {
    fn write(&self, text: &mut Vec<u8>) {
        text.push(b'"');
        write_name(self.0.as_ref(), text);
        text.push(b'"');
    }
}

/// Writes a row: `KEYWORD`s, `"fixed text"`, `[names]` and `(numbers)`. `..` continues the last row.
macro_rules! row {
    ($writer:ident; $($word:tt)+) => {{
        $writer.text.extend_from_slice(b"\r\n");
        row!($writer.. $($word)+);
    }};
    ($writer:ident.. $($word:tt)+) => {{ $($writer.word(row!(@ $word));)+ }};
    (@ $keyword:ident) => { Key(stringify!($keyword)) };
    (@ $text:literal) => { Quoted($text) };
    (@ [$name:expr]) => { Quoted(&$name) };
    (@ ($number:expr)) => { $number };
}

struct Writer<'a> {
    building: &'a Building,
    mesh: &'a Mesh,
    /// Each node's point, which is a place in plan and a drop below a story, and that story.
    places: Vec<(usize, usize)>,
    text: Vec<u8>,
}

fn story(level: usize) -> String {
    if level == 0 { "Base".into() } else { format!("Story{level}") }
}

/// The model as an ETABS `.e2k` file.
pub fn e2k(building: &Building, solution: &Solution) -> Vec<u8> {
    let mut w = Writer { building, mesh: &solution.mesh, places: Vec::new(), text: b"$ File corbel.e2k".to_vec() };
    omissions(building, Program::Etabs).iter().for_each(|sentence| w.text.extend(format!("\r\n$ {sentence}").bytes()));
    w.heading("PROGRAM INFORMATION");
    row!(w; PROGRAM "ETABS" VERSION "19.1.0");
    w.heading("CONTROLS");
    row!(w; UNITS "N" "MM" "C");
    row!(w; PREFERENCE MERGETOL (0.1));
    let analyses = Analyses::new(building, true);
    w.grid();
    w.properties();
    w.points();
    w.connectivities();
    w.assignments();
    w.loads(&analyses);
    w.cases(&analyses);
    w.text.extend_from_slice(b"\r\n\r\n  END\r\n$ END OF MODEL FILE\r\n");
    w.text
}

impl Writer<'_> {
    fn heading(&mut self, heading: &str) {
        self.text.extend(format!("\r\n\r\n$ {heading}").bytes());
    }

    fn word(&mut self, value: impl Value) {
        self.text.extend_from_slice(b"  ");
        value.write(&mut self.text);
    }

    fn grid(&mut self) {
        let grid = &self.building.grid;
        self.heading("STORIES - IN SEQUENCE FROM TOP");
        for level in (1..=grid.top()).rev() {
            row!(self; STORY [story(level)] HEIGHT (grid.height(level) * MM));
        }
        row!(self; STORY "Base" ELEV (0.0));
        self.heading("GRIDS");
        row!(self; GRIDSYSTEM "G1" TYPE "CARTESIAN" BUBBLESIZE (1250.0));
        for axis in [Axis::X, Axis::Y] {
            for (index, line) in grid.lines(axis).iter().enumerate() {
                row!(self; GRID "G1" LABEL [line_name(axis, index)] DIR [format!("{axis:?}")] COORD (line * MM) VISIBLE "Yes" BUBBLELOC "End");
            }
        }
        self.heading("DIAPHRAGM NAMES");
        for (index, _) in self.mesh.model.nodes.iter().enumerate().filter(|(index, node)| node.leader == Some(*index)) {
            row!(self; DIAPHRAGM [format!("D{}", index + 1)] TYPE RIGID);
        }
    }

    fn properties(&mut self) {
        let (building, materials) = (self.building, self.building.materials());
        self.heading("MATERIAL PROPERTIES");
        for material in &materials {
            let name = material.name(&materials);
            row!(self; MATERIAL [name] TYPE [if material.steel { "Steel" } else { "Concrete" }] WEIGHTPERVOLUME (material.unit_weight() / MM.powi(3)));
            row!(self; MATERIAL [name] SYMTYPE "Isotropic" E (material.modulus / MM.powi(2)) U (material.nu) A (0.0));
        }
        self.heading("FRAME SECTIONS");
        for (index, section) in building.sections.iter().enumerate() {
            let (name, [depth, width]) = (section_name(index, section), drawn_size(section).map(|size| size * MM));
            let ([i33, i22], [as2, as3]) =
                (section.inertia.map(|i| i * MM.powi(4)), section.shear_area.map(|area| area * MM * MM));
            row!(self; FRAMESECTION [name] MATERIAL [section.material.name(&materials)]);
            match section.outline {
                Outline::Rectangle(..) if !section.material.steel => {
                    row!(self.. SHAPE "Concrete Rectangular" D (depth) B (width))
                }
                _ => {
                    row!(self.. SHAPE "General" D (depth) B (width) AREA (section.area * MM * MM) AS2 (as2) AS3 (as3) I33 (i33) I22 (i22)
                    TORSION (section.torsion * MM.powi(4)))
                }
            }
            if section.stiffness != 1.0 {
                row!(self; FRAMESECTION [name] I2MOD (section.stiffness) I3MOD (section.stiffness));
            }
        }
        for (heading, kind, thickness) in
            [("SLAB PROPERTIES", "Slab", "SLABTHICKNESS"), ("WALL PROPERTIES", "Wall", "WALLTHICKNESS")]
        {
            self.heading(heading);
            let used = |plate: usize| match kind {
                "Slab" => building.cells.iter().any(|cell| cell.plate == Some(plate)),
                _ => building.walls.iter().any(|wall| wall.plate == plate),
            };
            for (index, plate) in building.plates.iter().enumerate().filter(|(index, _)| used(*index)) {
                let (name, f, m) = (format!("{kind}{}", index + 1), plate.membrane, plate.bending);
                row!(self; SHELLPROP [name] PROPTYPE [kind] MATERIAL [plate.material.name(&materials)]
                    MODELINGTYPE [if plate.thick { "ShellThick" } else { "ShellThin" }]);
                if kind == "Slab" {
                    row!(self.. SLABTYPE "Slab");
                }
                row!(self..(Key(thickness))(plate.thickness * MM));
                if [f, m] != [1.0; 2] {
                    row!(self; SHELLPROP [name] F11MOD (f) F22MOD (f) F12MOD (f) M11MOD (m) M22MOD (m) M12MOD (m));
                }
            }
        }
        self.heading("PIER/SPANDREL NAMES");
        for name in building.piers.iter().map(|pier| &pier.name).collect::<std::collections::BTreeSet<_>>() {
            row!(self; PIERNAME [name]);
        }
    }

    fn points(&mut self) {
        let (levels, mut points) = (&self.building.grid.z, FxHashMap::default());
        self.heading("POINT COORDINATES");
        for node in &self.mesh.model.nodes {
            let level = levels.partition_point(|&level| level < node.at[2]);
            let place = [node.at[0] * MM, node.at[1] * MM, (levels[level] - node.at[2]) * MM];
            let next = points.len() + 1;
            let point = *points.entry(place.map(|part| (part * 1e3).round() as i64)).or_insert(next);
            if point == next {
                row!(self; POINT [point.to_string()] (place[0]) (place[1]));
                if place[2] > 0.0 {
                    row!(self..(place[2]));
                }
            }
            self.places.push((point, level));
        }
    }

    /// A node's point and story.
    fn node(&self, node: usize) -> (String, String) {
        (self.places[node].0.to_string(), story(self.places[node].1))
    }

    /// A shell's name, and the story of its highest corner. Slabs come before walls.
    fn shell(&self, shell: usize) -> (String, String) {
        let corners = &self.mesh.model.shells[shell];
        (
            format!("{}{}", if self.is_wall(shell) { "W" } else { "F" }, shell + 1),
            story(self.places[corners.nodes[3]].1),
        )
    }

    fn is_wall(&self, shell: usize) -> bool {
        self.mesh.walls.first().is_some_and(|first| shell >= first.start)
    }

    fn connectivities(&mut self) {
        self.heading("LINE CONNECTIVITIES");
        for (index, member) in self.building.members.iter().enumerate() {
            let [start, end] = self.mesh.ends(index).map(|node| self.node(node).0);
            let kind = Key(["BEAM", "COLUMN", "BRACE"][member.role as usize]);
            row!(self; LINE [member.name()] (kind) [start] [end] (usize::from(member.role != Role::Girder)));
        }
        self.heading("AREA CONNECTIVITIES");
        for (index, shell) in self.mesh.model.shells.iter().enumerate() {
            row!(self; AREA [self.shell(index).0] (Key(if self.is_wall(index) { "PANEL" } else { "FLOOR" })) (4));
            shell.nodes.iter().for_each(|&node| row!(self..[self.node(node).0]));
            shell.nodes.iter().for_each(|&node| row!(self..(self.places[shell.nodes[3]].1 - self.places[node].1)));
        }
    }

    fn assignments(&mut self) {
        let (building, mesh) = (self.building, self.mesh);
        self.heading("POINT ASSIGNS");
        for (index, node) in mesh.model.nodes.iter().enumerate() {
            let (point, story) = self.node(index);
            row!(self; POINTASSIGN [point] [story]);
            if index < mesh.grounded {
                let held = ["UX", "UY", "UZ", "RX", "RY", "RZ"]
                    .into_iter()
                    .zip(node.held)
                    .filter_map(|(name, held)| held.then_some(name));
                row!(self..RESTRAINT[held.collect::<Vec<_>>().join(" ")]);
            }
            node.leader.iter().for_each(|leader| row!(self..DIAPH[format!("D{}", leader + 1)]));
            row!(self.. USERJOINT "Yes");
        }
        self.heading("LINE ASSIGNS");
        for member in &building.members {
            row!(self; LINEASSIGN [member.name()] [story(member.to.level)] SECTION [section_name(member.section, &building.sections[member.section])]
                ANG (member.rotation) CARDINALPT (10) LENGTHOFFI (0) LENGTHOFFJ (0) AUTOMESH "YES" MESHATINTERSECTIONS "NO");
            let released: Vec<&str> = ["M2I M3I", "M2J M3J"]
                .into_iter()
                .zip(member.pinned)
                .filter_map(|(end, pinned)| pinned.then_some(end))
                .collect();
            if !released.is_empty() {
                row!(self..RELEASE[released.join(" ")]);
            }
        }
        self.heading("AREA ASSIGNS");
        let slabs = mesh.cells.iter().map(|shells| (shells, None));
        let walls = building
            .piers
            .iter()
            .flat_map(|pier| pier.panels.iter().map(|&panel| (&mesh.walls[panel], Some(&pier.name))));
        for (shell, pier) in
            slabs.chain(walls).flat_map(|(shells, pier)| shells.clone().map(move |shell| (shell, pier)))
        {
            let ((name, story), kind) = (self.shell(shell), if pier.is_some() { "Wall" } else { "Slab" });
            row!(self; AREAASSIGN [name] [story] SECTION [format!("{kind}{}", mesh.model.shells[shell].section + 1)]
                OBJMESHTYPE "NOAUTOMESH" CARDINALPOINT "MIDDLE" TRANSFORMSTIFFNESSFOROFFSETS "No");
            pier.iter().for_each(|pier| row!(self..PIER[pier]));
        }
    }

    fn loads(&mut self, analyses: &Analyses) {
        let (building, mesh) = (self.building, self.mesh);
        self.heading("LOAD PATTERNS");
        for case in &analyses.patterns {
            row!(self; LOADPATTERN [case.name] TYPE [pattern_type(case, "Seismic")] SELFWEIGHT (f64::from(case.self_weight)));
        }
        self.heading("POINT OBJECT LOADS");
        for (case, (&joint, &[x, y, z])) in
            analyses.patterns.iter().flat_map(|case| case.on_joints.iter().map(move |load| (case, load)))
        {
            let (point, story) = self.node(mesh.joints[joint]);
            row!(self; POINTLOAD [point] [story] TYPE "FORCE" LC [case.name] FX (x) FY (y) FZ (z));
        }
        self.heading("FRAME OBJECT LOADS");
        for (case, (member, ramp)) in
            analyses.patterns.iter().flat_map(|case| case.on_members.iter().map(move |load| (case, load)))
        {
            let (member, [a, b], [p, q]) = (&building.members[*member], ramp.along, ramp.value.map(|value| value / MM));
            row!(self; LINELOAD [member.name()] [story(member.to.level)] TYPE "TRAPF" DIR "GRAV" LC [case.name] FSTART (p) FEND (q) RDSTART (a) RDEND (b));
        }
        self.heading("SHELL OBJECT LOADS");
        for case in &analyses.patterns {
            for (shell, pressure) in mesh.pressures(case) {
                let (name, story) = self.shell(shell);
                row!(self; AREALOAD [name] [story] TYPE "UNIFF" DIR "GRAV" LC [case.name] FVAL (pressure / (MM * MM)));
            }
        }
    }

    fn cases(&mut self, analyses: &Analyses) {
        let building = self.building;
        self.heading("ANALYSIS OPTIONS");
        row!(self; ACTIVEDOF [if building.grid.is_plane() { "UX UZ RY" } else { "UX UY UZ RX RY RZ" }]);
        row!(self; PDELTA METHOD "NONE");
        if let Some(mass) = analyses.patterns.get(building.cases.len()) {
            self.heading("MASS SOURCE");
            row!(self; MASSSOURCE "MsSrc1" INCLUDEELEMENTS "No" INCLUDEADDEDMASS "No" INCLUDELOADS "Yes" INCLUDEMOVE "No" INCLUDELATERALMASS "Yes"
                INCLUDEVERTICALMASS [if building.mass.vertical { "Yes" } else { "No" }] LUMPATSTORIES "No" ISDEFAULT "Yes");
            row!(self; MASSSOURCELOAD "MsSrc1" [mass.name] (1));
        }
        if let Some(spectrum) = &building.spectrum {
            self.heading("FUNCTIONS");
            row!(self; FUNCTION [SPECTRUM] FUNCTYPE "SPECTRUM" DAMPRATIO (spectrum.damping) SPECTYPE "USER");
            for points in spectrum.points().chunks(8) {
                let numbers: Vec<String> =
                    points.as_flattened().iter().map(|&number| crate::units::significant(number, 9)).collect();
                row!(self; FUNCTION [SPECTRUM] TIMEVAL [numbers.join("  ")]);
            }
        }
        self.heading("LOAD CASES");
        for case in &building.cases {
            row!(self; LOADCASE [case.name] TYPE "Linear Static" INITCOND "PRESET");
            row!(self; LOADCASE [case.name] LOADPAT [case.name] SF (1));
        }
        for (name, terms) in &analyses.second_order {
            row!(self; LOADCASE [name] TYPE "Nonlinear Static" INITCOND "NONE");
            terms.iter().for_each(|(pattern, factor)| row!(self; LOADCASE [name] LOADPAT [pattern] SF (*factor)));
            row!(self; LOADCASE [name] NLGEOMTYPE "PDelta");
        }
        if building.modes > 0 {
            row!(self; LOADCASE [MODAL] TYPE "Modal - Eigen" INITCOND [analyses.modes_after.as_deref().unwrap_or("PRESET")]);
            row!(self; LOADCASE [MODAL] MAXMODES (building.modes) MINMODES (1) EIGENSHIFTFREQ (0) EIGENCUTOFF (0) EIGENTOL (1e-9));
        }
        for (spectrum, &axis) in
            building.spectrum.iter().flat_map(|spectrum| spectrum.directions.iter().map(move |axis| (spectrum, axis)))
        {
            let name = spectrum_case(axis);
            row!(self; LOADCASE [name] TYPE "Response Spectrum" MODALCASE [MODAL]);
            row!(self; LOADCASE [name] ACCEL [["U1", "U2"][axis as usize]] FUNC [SPECTRUM] SF (GRAVITY * MM));
            row!(self; LOADCASE [name] MODALDAMPTYPE "Constant" CONSTDAMP (spectrum.damping));
        }
        self.heading("LOAD COMBINATIONS");
        for (name, terms) in &analyses.combinations {
            row!(self; COMBO [name] TYPE "Linear Add");
            terms.iter().for_each(|(case, factor)| row!(self; COMBO [name] LOADCASE [case] SF (*factor)));
        }
    }
}
