//! Materials and cross-sections, from what the spec states and the defaults.

use std::f64::consts::PI;

use serde::Serialize;

use super::defaults::{Defaults, positive};
use crate::catalog;
use crate::finding::Stop;
use crate::spec::{Code, Member};
use crate::units::{Density, Pressure, Quantity, Unit, significant};

/// Above this modulus, in Pa, a material is taken as steel.
const STEEL_MODULUS: f64 = 100e9;

/// An isotropic material, in SI.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Material {
    /// Young's modulus.
    #[serde(rename = "E")]
    pub modulus: f64,
    /// Poisson's ratio.
    pub nu: f64,
    /// The density, where it is known.
    pub density: Option<f64>,
    /// Whether it counts as steel rather than concrete.
    pub steel: bool,
}

impl Material {
    /// A name that tells it from the building's other materials.
    pub fn name(&self, all: &[Self]) -> String {
        let number = all.iter().take_while(|other| *other != self).count() + 1;
        format!("{}{number}", if self.steel { "STEEL" } else { "CONC" })
    }

    /// The shear modulus.
    pub fn shear_modulus(&self) -> f64 {
        self.modulus / (2.0 + 2.0 * self.nu)
    }
}

/// How a section was given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outline {
    /// By width and depth, in metres.
    Rectangle(f64, f64),
    /// By diameter.
    Circle(f64),
    /// By catalog name or by its properties.
    General,
}

/// A member's cross-section, in SI. Pairs hold the value for strong-axis bending, then weak.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    /// The section in words.
    pub label: String,
    /// How it was given.
    pub outline: Outline,
    /// What it is made of.
    pub material: Material,
    /// The area.
    pub area: f64,
    /// Second moments of area, before `stiffness`.
    pub inertia: [f64; 2],
    /// The torsion constant.
    pub torsion: f64,
    /// Shear areas; zero means no shear deformation.
    pub shear_area: [f64; 2],
    /// The factor on both second moments, for cracking.
    pub stiffness: f64,
}

/// A slab's or wall's cross-section, in SI.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plate {
    /// The thickness.
    pub thickness: f64,
    /// What it is made of.
    pub material: Material,
    /// Whether it deforms in transverse shear.
    pub thick: bool,
    /// The factor on its bending stiffness.
    pub bending: f64,
    /// The factor on its in-plane stiffness.
    pub membrane: f64,
}

/// The material keys that a member, slab or wall may state.
#[derive(Clone, Copy, Default)]
pub(super) struct Stated {
    pub modulus: Option<Pressure>,
    pub nu: Option<f64>,
    pub fc: Option<Pressure>,
    pub density: Option<Density>,
}

/// What a part is made of, going by how it is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stuff {
    Concrete,
    Steel { aisc: bool },
    Unknown,
}

/// A part of the spec whose properties are being read.
pub(super) struct Owner<'a> {
    /// Its path in the spec.
    pub key: &'a str,
    /// What a sentence calls it.
    pub noun: &'a str,
    pub code: Option<Code>,
    pub plane: bool,
}

impl Owner<'_> {
    fn size(&self, name: &str, quantity: &Quantity) -> Result<f64, Stop> {
        positive(&format!("{}.{name}", self.key), quantity.si(), quantity)
    }

    pub fn material(&self, stuff: Stuff, stated: Stated, defaults: &mut Defaults) -> Result<Material, Stop> {
        let Self { key, noun, .. } = *self;
        let quantity = "a default is a well-formed quantity";
        let (name, modulus, density) = match stuff {
            Stuff::Steel { aisc: true } => ("AISC steel", "200 GPa", "7850 kg/m^3"),
            Stuff::Steel { aisc: false } => ("steel", "210 GPa", "7850 kg/m^3"),
            _ if stated.modulus.is_some_and(|modulus| modulus.si() > STEEL_MODULUS) => {
                ("steel", "200 GPa", "7850 kg/m^3")
            }
            _ => ("concrete", "24.86 GPa", "150 pcf"),
        };
        defaults.made_of(key, name);
        let strength = stated.fc.map(|fc| self.size("fc", &fc)).transpose()?;
        let modulus = match (stuff, stated.modulus, stated.fc.zip(strength)) {
            (Stuff::Steel { .. }, _, Some((fc, _))) => {
                return Err(Stop::Invalid(format!("`{key}.fc` is {fc}, but a catalog section is steel. Remove `fc`.")));
            }
            (_, None, Some((fc, strength))) => {
                let (modulus, rule) = concrete_modulus(strength, self.code);
                defaults.note(format!(
                    "E of the {noun} is {} GPa, from fc = {fc} by {rule}.",
                    significant(modulus / 1e9, 4)
                ));
                modulus
            }
            (Stuff::Unknown, None, None) => {
                return Err(Stop::Question(format!(
                    "What are the {noun} made of? A member given by A and I needs `{key}.E` or `{key}.fc`."
                )));
            }
            (_, given, _) => {
                let sentence = |value: &Pressure| match name {
                    "concrete" => format!("E of the {noun} is {value}; the default concrete is 4000 psi."),
                    _ => format!("E of the {noun} is {value}, for {name}."),
                };
                self.size("E", &*defaults.or(given, &format!("{key}.E"), modulus.parse().expect(quantity), sentence)?)?
            }
        };
        let steel = modulus > STEEL_MODULUS;
        let sentence = |nu: &f64| format!("Poisson's ratio of the {noun} is {nu}.");
        let nu = defaults.or(stated.nu, &format!("{key}.nu"), if steel { 0.3 } else { 0.2 }, sentence)?;
        if !(0.0..0.5).contains(&nu) {
            return Err(Stop::Invalid(format!("`{key}.nu` is {nu}. Give a Poisson's ratio from 0 to below 0.5.")));
        }
        let density = match (stuff, stated.density) {
            (Stuff::Unknown, given) => given,
            (_, given) => {
                let sentence = |value: &Density| format!("The density of the {noun} is {value}.");
                Some(defaults.or(given, &format!("{key}.density"), density.parse().expect(quantity), sentence)?)
            }
        };
        let density = density.map(|density| self.size("density", &density)).transpose()?;
        Ok(Material { modulus, nu, density, steel: steel || matches!(stuff, Stuff::Steel { .. }) })
    }

    /// A member's section. One that is given the same way as `parent` takes the material keys that it lacks from it.
    pub fn section(&self, member: &Member, parent: Option<&Member>, defaults: &mut Defaults) -> Result<Section, Stop> {
        let (stuff, shape) = self.shape(member, defaults)?;
        let mut stated = Stated::of(member);
        if let Some(parent) = parent.filter(|parent| parent.section.is_some() == member.section.is_some()) {
            let inherited = Stated::of(parent);
            if stated.modulus.is_none() && stated.fc.is_none() {
                stated = Stated {
                    nu: stated.nu.or(inherited.nu),
                    density: stated.density.or(inherited.density),
                    ..inherited
                };
            }
        }
        let Shape { label, outline, area, inertia, torsion, shear_area } = shape;
        let material = self.material(stuff, stated, defaults)?;
        Ok(Section { label, outline, material, area, inertia, torsion, shear_area, stiffness: 1.0 })
    }

    fn shape(&self, member: &Member, defaults: &mut Defaults) -> Result<(Stuff, Shape), Stop> {
        let Member { section, width, depth, diameter, area, i_strong, i_weak, torsion, .. } = member;
        let key = self.key;
        let by_properties = area.is_some() || i_strong.is_some() || i_weak.is_some() || torsion.is_some();
        let ways = [section.is_some(), width.is_some() || depth.is_some(), diameter.is_some(), by_properties];
        let count = ways.iter().filter(|way| **way).count();
        if count != 1 {
            return Err(Stop::Invalid(format!(
                "`{key}` gives {}. Give one of: `section`; `width` and `depth`; `diameter`; or `A`, `I_strong`, \
                 `I_weak` and `J`.",
                if count == 0 { "no section" } else { "its section in more than one way" }
            )));
        }
        let needed = |name: &str, value: Option<&Quantity>| match value {
            Some(value) => self.size(name, value).map(|si| (si, value.to_string())),
            None => {
                Err(Stop::Invalid(format!("`{key}.{name}` is missing. Give the {} their `{name}` too.", self.noun)))
            }
        };
        if let Some(name) = section {
            return catalog_shape(key, name, defaults);
        }
        if let Some(diameter) = diameter {
            return Ok((Stuff::Concrete, Shape::circle(self.size("diameter", diameter)?, format!("{diameter} round"))));
        }
        if !by_properties {
            let (width, depth) = (needed("width", width.as_deref())?, needed("depth", depth.as_deref())?);
            return Ok((Stuff::Concrete, Shape::rectangle(width.0, depth.0, format!("{} x {}", width.1, depth.1))));
        }
        let (area, strong) = (needed("A", area.as_deref())?, needed("I_strong", i_strong.as_deref())?);
        let mut label = format!("A {}, I_strong {}", area.1, strong.1);
        let mut out_of_plane = |name: &str, value: Option<&Quantity>| match value {
            // These freedoms are held, so any positive value gives the same answer.
            None if self.plane => Ok(strong.0),
            _ => needed(name, value).map(|(si, shown)| {
                label += &format!(", {name} {shown}");
                si
            }),
        };
        let (weak, torsion) = (out_of_plane("I_weak", i_weak.as_deref())?, out_of_plane("J", torsion.as_deref())?);
        let (outline, inertia) = (Outline::General, [strong.0, weak]);
        Ok((Stuff::Unknown, Shape { label, outline, area: area.0, inertia, torsion, shear_area: [0.0; 2] }))
    }
}

impl Stated {
    fn of(member: &Member) -> Self {
        Self { modulus: member.modulus, nu: member.nu, fc: member.fc, density: member.density }
    }
}

struct Shape {
    label: String,
    outline: Outline,
    area: f64,
    inertia: [f64; 2],
    torsion: f64,
    shear_area: [f64; 2],
}

impl Shape {
    /// Torsion by Roark's formula and shear areas of 5/6, as SAP2000 computes them.
    fn rectangle(width: f64, depth: f64, label: String) -> Self {
        let (area, short, long) = (width * depth, width.min(depth), width.max(depth));
        let ratio = short / long;
        Self {
            label,
            outline: Outline::Rectangle(width, depth),
            area,
            inertia: [area * depth * depth / 12.0, area * width * width / 12.0],
            torsion: long * short.powi(3) * (1.0 / 3.0 - 0.21 * ratio * (1.0 - ratio.powi(4) / 12.0)),
            shear_area: [area * 5.0 / 6.0; 2],
        }
    }

    fn circle(diameter: f64, label: String) -> Self {
        let (area, inertia) = (PI * diameter.powi(2) / 4.0, PI * diameter.powi(4) / 64.0);
        let outline = Outline::Circle(diameter);
        Self { label, outline, area, inertia: [inertia; 2], torsion: 2.0 * inertia, shear_area: [0.9 * area; 2] }
    }
}

fn catalog_shape(key: &str, typed: &str, defaults: &mut Defaults) -> Result<(Stuff, Shape), Stop> {
    let steel = defaults.own.steel(typed).ok_or_else(|| {
        let nearest: Vec<_> =
            defaults.own.nearest(typed, 4).into_iter().filter(|name| defaults.own.steel(name).is_some()).collect();
        let offer =
            if nearest.is_empty() { String::new() } else { format!(" The nearest are {}.", nearest.join(", ")) };
        Stop::Question(format!("Which section is meant by {typed:?} in `{key}`? It is in no steel catalog.{offer}"))
    })?;
    if let catalog::Table::Firm(file, _) = steel.table {
        defaults.note(format!("{} is the firm's own section: {}. [{file}]", steel.name, steel.summary()));
    }
    let (mut inertia, mut shear_area) = ([steel.ix, steel.iy], steel.shear_areas());
    // Wide tees and double angles are stronger about the table's y axis.
    if steel.iy > steel.ix {
        inertia.reverse();
        shear_area.reverse();
    }
    let (label, outline) = (steel.name.to_owned(), Outline::General);
    let shape = Shape { label, outline, area: steel.area, inertia, torsion: steel.j, shear_area };
    Ok((Stuff::Steel { aisc: steel.is_aisc() }, shape))
}

/// The secant modulus of normal-weight concrete, and the rule that gives it.
fn concrete_modulus(strength: f64, code: Option<Code>) -> (f64, &'static str) {
    let psi = Unit::PSI.factor();
    match code {
        Some(Code::En) => (22e9 * ((strength / 1e6 + 8.0) / 10.0).powf(0.3), "EN 1992-1-1 table 3.1"),
        _ => (57_000.0 * (strength / psi).sqrt() * psi, "ACI 318-19 19.2.2.1"),
    }
}
