//! The SAP2000 text model. Slabs and walls are written mesh by mesh; members stay whole, and SAP2000 splits
//! them at the joints along them. SAP2000 ignores a misspelt name, so each is one seen in files that it wrote.

use super::csi::{Analyses, MODAL, SPECTRUM, Value, drawn_size, pattern_type, section_name, write_name};
use crate::frame::{Building, Material, Mesh, Outline, Solution, line_name, spectrum_case};
use crate::spec::Axis;
use crate::units::{GRAVITY, INCH, POUND, System};

/// SAP2000 wraps its own rows near 240 characters.
const WRAP: usize = 190;

impl Value for &str {
    fn write(&self, text: &mut Vec<u8>) {
        let quotes: &[u8] =
            if self.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte)) { b"" } else { b"\"" };
        text.extend_from_slice(quotes);
        write_name(self, text);
        text.extend_from_slice(quotes);
    }
}

struct Writer<'a> {
    building: &'a Building,
    mesh: &'a Mesh,
    /// The file's units of length and force, in SI.
    length: f64,
    force: f64,
    text: Vec<u8>,
    line_start: usize,
    /// The table whose heading is written with its first row, so that an empty one is left out.
    heading: Option<&'static str>,
}

/// Writes one row of `Field = value` pairs; `..` leaves it open for more.
macro_rules! row {
    ($writer:ident; $($field:ident = $value:expr),+) => {{
        $writer.start_row();
        row!($writer.. $($field = $value),+);
    }};
    ($writer:ident.. $($field:ident = $value:expr),+) => {{
        $($writer.field(stringify!($field), $value);)+
    }};
}

/// The model as a SAP2000 `.s2k` file, in kN and m or in kips and inches.
pub fn s2k(building: &Building, solution: &Solution) -> Vec<u8> {
    let (units, length, force) = match building.grid.unit.system() {
        System::Metric => ("KN, m, C", 1.0, 1e3),
        System::Us => ("Kip, in, F", INCH, 1e3 * POUND),
    };
    let mut text = Vec::with_capacity(400 * solution.mesh.model.nodes.len());
    text.extend_from_slice(b"File corbel.s2k was saved on m/d/yy at h:mm:ss");
    let mut w = Writer { building, mesh: &solution.mesh, length, force, text, line_start: 0, heading: None };
    // Version 24 and later read the older field names from a file with this stamp.
    w.table("PROGRAM CONTROL");
    row!(w; ProgramName = "SAP2000", Version = "22.0.0", CurrUnits = units);
    w.table("ACTIVE DEGREES OF FREEDOM");
    let space = !building.grid.is_plane();
    row!(w; UX = true, UY = space, UZ = true, RX = space, RY = true, RZ = space);
    let analyses = Analyses::new(building, false);
    w.grid();
    w.properties();
    w.joints();
    w.frames();
    w.areas();
    w.loads(&analyses);
    w.cases(&analyses);
    w.dynamics(&solution.masses);
    w.text.extend_from_slice(b"\r\n \r\nEND TABLE DATA\r\n");
    w.text
}

impl Writer<'_> {
    fn table(&mut self, name: &'static str) {
        self.heading = Some(name);
    }

    fn start_row(&mut self) {
        if let Some(name) = self.heading.take() {
            self.text.extend(format!("\r\n \r\nTABLE:  \"{name}\"").bytes());
        }
        self.text.extend_from_slice(b"\r\n");
        self.line_start = self.text.len();
    }

    fn field(&mut self, name: &str, value: impl Value) {
        if self.text.len() - self.line_start > WRAP {
            self.text.extend_from_slice(b" _\r\n     ");
            self.line_start = self.text.len();
        }
        self.text.extend_from_slice(b"   ");
        self.text.extend_from_slice(name.as_bytes());
        self.text.push(b'=');
        value.write(&mut self.text);
    }

    fn grid(&mut self) {
        let grid = &self.building.grid;
        self.table("COORDINATE SYSTEMS");
        row!(self; Name = "GLOBAL", Type = "Cartesian", X = 0.0, Y = 0.0, Z = 0.0, AboutZ = 0.0, AboutY = 0.0, AboutX = 0.0);
        self.table("GRID LINES");
        for (direction, lines, axis) in
            [("X", &grid.x, Some(Axis::X)), ("Y", &grid.y, Some(Axis::Y)), ("Z", &grid.z, None)]
        {
            for (index, line) in lines.iter().enumerate() {
                let name = axis.map_or_else(|| format!("L{index}"), |axis| line_name(axis, index));
                row!(self; CoordSys = "GLOBAL", AxisDir = direction, GridID = &*name, XRYZCoord = line / self.length,
                    LineType = "Primary", LineColor = "Gray8Dark", Visible = true, BubbleLoc = "End");
            }
        }
    }

    fn properties(&mut self) {
        let (building, length, force) = (self.building, self.length, self.force);
        let materials = building.materials();
        let name = |material: &Material| material.name(&materials);
        self.table("MATERIAL PROPERTIES 01 - GENERAL");
        for material in &materials {
            row!(self; Material = &*name(material), Type = if material.steel { "Steel" } else { "Concrete" }, SymType = "Isotropic", TempDepend = false);
        }
        self.table("MATERIAL PROPERTIES 02 - BASIC MECHANICAL PROPERTIES");
        for material in &materials {
            let (weight, stress) = (material.unit_weight() * length.powi(3) / force, length * length / force);
            row!(self; Material = &*name(material), UnitWeight = weight, UnitMass = weight * length / GRAVITY,
                E1 = material.modulus * stress, G12 = material.shear_modulus() * stress, U12 = material.nu, A1 = 0.0);
        }
        self.table("FRAME SECTION PROPERTIES 01 - GENERAL");
        for (index, section) in building.sections.iter().enumerate() {
            let [depth, width] = drawn_size(section).map(|size| size / length);
            let ([i33, i22], area) =
                (section.inertia.map(|inertia| inertia / length.powi(4)), section.area / length.powi(2));
            let [as2, as3] = section.shear_area.map(|area| area / length.powi(2));
            row!(self; SectionName = &*section_name(index, section), Material = &*name(&section.material));
            match section.outline {
                Outline::Rectangle(..) => row!(self.. Shape = "Rectangular", t3 = depth, t2 = width),
                Outline::Circle(_) => row!(self.. Shape = "Circle", t3 = depth),
                Outline::General => row!(self.. Shape = "General", t3 = depth, t2 = width),
            }
            row!(self.. Area = area, TorsConst = section.torsion / length.powi(4), I33 = i33, I22 = i22, AS2 = as2, AS3 = as3,
                AMod = 1.0, A2Mod = 1.0, A3Mod = 1.0, JMod = 1.0, I2Mod = section.stiffness, I3Mod = section.stiffness, MMod = 1.0, WMod = 1.0);
        }
        self.table("AREA SECTION PROPERTIES");
        for (index, plate) in building.plates.iter().enumerate() {
            let (thickness, f, m) = (plate.thickness / length, plate.membrane, plate.bending);
            row!(self; Section = &*format!("SHELL{}", index + 1), Material = &*name(&plate.material), MatAngle = 0.0, AreaType = "Shell",
                Type = if plate.thick { "Shell-Thick" } else { "Shell-Thin" }, DrillDOF = true, Thickness = thickness, BendThick = thickness,
                F11Mod = f, F22Mod = f, F12Mod = f, M11Mod = m, M22Mod = m, M12Mod = m, V13Mod = 1.0, V23Mod = 1.0, MMod = 1.0, WMod = 1.0);
        }
    }

    fn joints(&mut self) {
        let nodes = &self.mesh.model.nodes;
        self.table("JOINT COORDINATES");
        for (index, node) in nodes.iter().enumerate() {
            let [x, y, z] = node.at.map(|coordinate| coordinate / self.length);
            row!(self; Joint = index + 1, CoordSys = "GLOBAL", CoordType = "Cartesian", XorR = x, Y = y, Z = z);
        }
        self.table("JOINT RESTRAINT ASSIGNMENTS");
        for (index, node) in nodes[..self.mesh.grounded].iter().enumerate() {
            let [u1, u2, u3, r1, r2, r3] = node.held;
            row!(self; Joint = index + 1, U1 = u1, U2 = u2, U3 = u3, R1 = r1, R2 = r2, R3 = r3);
        }
        let followers = || nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.leader?)));
        self.table("CONSTRAINT DEFINITIONS - DIAPHRAGM");
        for (_, leader) in followers().filter(|(index, leader)| index == leader) {
            row!(self; Name = &*format!("DIAPH{}", leader + 1), CoordSys = "GLOBAL", Axis = "Z", MultiLevel = false);
        }
        self.table("JOINT CONSTRAINT ASSIGNMENTS");
        for (index, leader) in followers() {
            row!(self; Joint = index + 1, Constraint = &*format!("DIAPH{}", leader + 1), Type = "Diaphragm");
        }
    }

    fn frames(&mut self) {
        let (building, mesh) = (self.building, self.mesh);
        let frames: Vec<_> = building.members.iter().map(|member| (member.name(), member)).collect();
        let sections: Vec<String> =
            building.sections.iter().enumerate().map(|(index, section)| section_name(index, section)).collect();
        self.table("CONNECTIVITY - FRAME");
        for (index, (name, _)) in frames.iter().enumerate() {
            let [start, end] = mesh.ends(index);
            row!(self; Frame = &**name, JointI = start + 1, JointJ = end + 1, IsCurved = false);
        }
        self.table("FRAME SECTION ASSIGNMENTS");
        for (name, member) in &frames {
            row!(self; Frame = &**name, AutoSelect = "N.A.", AnalSect = &*sections[member.section], MatProp = "Default");
        }
        self.table("FRAME AUTO MESH ASSIGNMENTS");
        for (name, _) in &frames {
            row!(self; Frame = &**name, AutoMesh = true, AtJoints = true, AtFrames = false);
        }
        self.table("FRAME LOCAL AXES ASSIGNMENTS 1 - TYPICAL");
        for (name, member) in frames.iter().filter(|(_, member)| member.rotation != 0.0) {
            row!(self; Frame = &**name, Angle = member.rotation);
        }
        self.table("FRAME RELEASE ASSIGNMENTS 1 - GENERAL");
        for (name, member) in frames.iter().filter(|(_, member)| member.pinned != [false; 2]) {
            let [i, j] = member.pinned;
            row!(self; Frame = &**name, PI = false, V2I = false, V3I = false, TI = false, M2I = i, M3I = i,
                PJ = false, V2J = false, V3J = false, TJ = false, M2J = j, M3J = j);
        }
    }

    fn areas(&mut self) {
        let shells = &self.mesh.model.shells;
        self.table("CONNECTIVITY - AREA");
        for (index, shell) in shells.iter().enumerate() {
            let [a, b, c, d] = shell.nodes.map(|node| node + 1);
            row!(self; Area = index + 1, Joint1 = a, Joint2 = b, Joint3 = c, Joint4 = d);
        }
        let sections: Vec<String> = (1..=self.building.plates.len()).map(|number| format!("SHELL{number}")).collect();
        self.table("AREA SECTION ASSIGNMENTS");
        for (index, shell) in shells.iter().enumerate() {
            row!(self; Area = index + 1, Section = &*sections[shell.section], MatProp = "Default");
        }
    }

    fn loads(&mut self, analyses: &Analyses) {
        let (building, mesh, length, force) = (self.building, self.mesh, self.length, self.force);
        self.table("LOAD PATTERN DEFINITIONS");
        for case in &analyses.patterns {
            row!(self; LoadPat = &*case.name, DesignType = pattern_type(case, "Quake"), SelfWtMult = f64::from(case.self_weight));
        }
        self.table("JOINT LOADS - FORCE");
        for case in &analyses.patterns {
            for (&joint, load) in &case.on_joints {
                let [x, y, z] = load.map(|part| part / force);
                row!(self; Joint = mesh.joints[joint] + 1, LoadPat = &*case.name, CoordSys = "GLOBAL", F1 = x, F2 = y, F3 = z, M1 = 0.0, M2 = 0.0, M3 = 0.0);
            }
        }
        self.table("FRAME LOADS - DISTRIBUTED");
        for case in &analyses.patterns {
            for (member, ramp) in &case.on_members {
                let (member, [a, b], [p, q]) =
                    (&building.members[*member], ramp.along, ramp.value.map(|value| value * length / force));
                let span = member.length(&building.grid) / length;
                row!(self; Frame = &*member.name(), LoadPat = &*case.name, CoordSys = "GLOBAL", Type = "Force", Dir = "Gravity",
                    DistType = "RelDist", RelDistA = a, RelDistB = b, AbsDistA = a * span, AbsDistB = b * span, FOverLA = p, FOverLB = q);
            }
        }
        self.table("AREA LOADS - UNIFORM");
        for case in &analyses.patterns {
            for (shell, pressure) in mesh.pressures(case) {
                row!(self; Area = shell + 1, LoadPat = &*case.name, CoordSys = "GLOBAL", Dir = "Gravity", UnifLoad = pressure * length * length / force);
            }
        }
    }

    fn cases(&mut self, analyses: &Analyses) {
        let building = self.building;
        self.table("LOAD CASE DEFINITIONS");
        for case in &building.cases {
            row!(self; Case = &*case.name, Type = "LinStatic", InitialCond = "Zero", RunCase = true);
        }
        for (name, _) in &analyses.second_order {
            row!(self; Case = &**name, Type = "NonStatic", InitialCond = "Zero", RunCase = true);
        }
        if building.modes > 0 {
            row!(self; Case = MODAL, Type = "LinModal", InitialCond = analyses.modes_after.as_deref().unwrap_or("Zero"), RunCase = true);
        }
        for name in &building.actions()[building.cases.len()..] {
            row!(self; Case = *name, Type = "LinRespSpec", ModalCase = MODAL, RunCase = true);
        }
        self.table("CASE - STATIC 1 - LOAD ASSIGNMENTS");
        let linear = building.cases.iter().map(|case| (&case.name, &case.name, 1.0));
        let nonlinear = analyses
            .second_order
            .iter()
            .flat_map(|(name, terms)| terms.iter().map(move |(pattern, factor)| (name, pattern, *factor)));
        for (name, pattern, factor) in linear.chain(nonlinear) {
            row!(self; Case = &**name, LoadType = "Load pattern", LoadName = &**pattern, LoadSF = factor);
        }
        self.table("CASE - STATIC 2 - NONLINEAR LOAD APPLICATION");
        for (name, _) in &analyses.second_order {
            row!(self; Case = &**name, LoadApp = "Full Load", MonitorDOF = "U1", MonitorJt = self.mesh.model.nodes.len());
        }
        self.table("CASE - STATIC 4 - NONLINEAR PARAMETERS");
        for (name, _) in &analyses.second_order {
            row!(self; Case = &**name, GeoNonLin = "P-Delta", ResultsSave = "Final State");
        }
        self.table("COMBINATION DEFINITIONS");
        for (name, terms) in &analyses.combinations {
            for (index, (case, factor)) in terms.iter().enumerate() {
                row!(self; ComboName = &**name);
                if index == 0 {
                    row!(self.. ComboType = "Linear Add", AutoDesign = false);
                }
                row!(self.. CaseName = &**case, ScaleFactor = *factor);
            }
        }
    }

    /// Masses are written joint by joint, since SAP2000's own mass source always acts vertically too.
    fn dynamics(&mut self, masses: &[[f64; 3]]) {
        let building = self.building;
        if building.modes == 0 {
            return;
        }
        self.table("MASS SOURCE");
        row!(self; MassSource = "MSSSRC1", Elements = false, Masses = true, Loads = false, IsDefault = true);
        self.table("JOINT ADDED MASS ASSIGNMENTS");
        for (node, mass) in masses.iter().enumerate().filter(|(_, mass)| mass[0] > 0.0) {
            let [x, y, z] = mass.map(|mass| mass * self.length / self.force);
            row!(self; Joint = node + 1, CoordSys = "GLOBAL", Mass1 = x, Mass2 = y, Mass3 = z, MMI1 = 0.0, MMI2 = 0.0, MMI3 = 0.0);
        }
        self.table("CASE - MODAL 1 - GENERAL");
        row!(self; Case = MODAL, ModeType = "Eigen", MaxNumModes = building.modes, MinNumModes = 1, EigenShift = 0.0, EigenCutoff = 0.0, EigenTol = 1e-9);
        let Some(spectrum) = &building.spectrum else { return };
        self.table("FUNCTION - RESPONSE SPECTRUM - USER");
        for (index, [period, acceleration]) in spectrum.points().into_iter().enumerate() {
            row!(self; Name = SPECTRUM, Period = period, Accel = acceleration);
            if index == 0 {
                row!(self.. FuncDamp = spectrum.damping);
            }
        }
        self.table("CASE - RESPONSE SPECTRUM 1 - GENERAL");
        for &axis in &spectrum.directions {
            row!(self; Case = spectrum_case(axis), ModalCombo = "CQC", GMCf1 = 1.0, GMCf2 = 0.0, PerRigid = "SRSS", DirCombo = "SRSS",
                ConstDamp = spectrum.damping, EccenRatio = 0.0);
        }
        self.table("CASE - RESPONSE SPECTRUM 2 - LOAD ASSIGNMENTS");
        for &axis in &spectrum.directions {
            row!(self; Case = spectrum_case(axis), LoadName = ["U1", "U2"][axis as usize], CoordSys = "GLOBAL", Function = SPECTRUM,
                Angle = 0.0, TransAccSF = GRAVITY / self.length);
        }
    }
}
