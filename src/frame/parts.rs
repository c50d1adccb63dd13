//! Giving the bare frame its sections, slabs, supports, groups, braces, walls and diaphragms.

use std::collections::{BTreeMap, BTreeSet};

use super::Building;
use super::defaults::{Defaults, positive, word};
use super::grid::{Spot, counted};
use super::layout::{Member, Role};
use super::properties::{Material, Owner, Plate, Section, Stated, Stuff};
use super::select::{Extent, Selection};
use crate::finding::Stop;
use crate::solver::Sets;
use crate::spec::{self, Axis, Bracing, Element, Frame, Group, Part, Releases, Supports};

/// One bay and one story of a wall.
#[derive(Clone, Debug, PartialEq)]
pub struct WallPanel {
    /// The start of the girder above it.
    pub top: Spot,
    /// The axis that it runs along.
    pub axis: Axis,
    /// Its index in the building's plates.
    pub plate: usize,
    /// The index of its wall's name.
    pub group: usize,
}

impl WallPanel {
    /// Its corners: the bottom start, the bottom end, the top end and the top start.
    pub fn corners(&self) -> [Spot; 4] {
        let end = self.top.next(self.axis);
        [self.top.below(), end.below(), end, self.top]
    }
}

/// The panels of one wall that touch each other in one story.
#[derive(Clone, Debug, PartialEq)]
pub struct Pier {
    /// The wall's name, and where the pier starts.
    pub name: String,
    /// The story.
    pub story: usize,
    /// Indices in the building's walls.
    pub panels: Vec<usize>,
    /// The centroid of its plan.
    pub centroid: [f64; 2],
}

/// The index of `item` in `list`, to which it is added if new.
fn intern<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

impl Building {
    /// The distinct materials.
    pub fn materials(&self) -> Vec<Material> {
        let mut materials = Vec::new();
        for material in
            self.sections.iter().map(|section| section.material).chain(self.plates.iter().map(|plate| plate.material))
        {
            intern(&mut materials, material);
        }
        materials
    }

    fn owner<'a>(&self, key: &'a str, noun: &'a str) -> Owner<'a> {
        Owner { key, noun, code: self.spec.code, plane: self.grid.is_plane() }
    }

    pub(super) fn add_parts(&mut self, spec: &Frame, defaults: &mut Defaults) -> Result<(), Stop> {
        // In the order of `Role`, which a new member takes as its section and its group.
        for (key, member) in [("girders", &spec.girders), ("columns", &spec.columns)] {
            let section = self.owner(key, key).section(member, None, defaults)?;
            self.sections.push(section);
            self.groups.push(key.to_owned());
        }
        let sentence = |supports: &Supports| format!("Every column base is {}.", word(supports));
        self.base = defaults.or(spec.supports, "supports", Supports::Fixed, sentence)?;
        self.supports = vec![self.base; self.joints.partition_point(|joint| joint.level == 0)];
        if let Some(slab) = &spec.slab {
            self.add_slabs(slab, defaults)?;
        }
        for (index, group) in spec.groups.iter().enumerate() {
            self.apply_group(index, group, defaults)?;
        }
        let mut filled = BTreeMap::new();
        for (index, brace) in spec.braces.iter().enumerate() {
            self.add_braces(index, brace, &mut filled, defaults)?;
        }
        for (index, wall) in spec.walls.iter().enumerate() {
            self.add_wall(index, wall, &mut filled, defaults)?;
        }
        if spec.rigid_diaphragms == Some(true) {
            self.add_diaphragms();
        }
        Ok(())
    }

    fn add_slabs(&mut self, slab: &spec::Slab, defaults: &mut Defaults) -> Result<(), Stop> {
        if self.grid.is_plane() {
            return Err(Stop::Invalid(
                "`slab` is given, but one line in `grid_y` makes a plane frame. Remove `slab`, or add gridlines."
                    .into(),
            ));
        }
        let stated = Stated { modulus: slab.modulus, nu: slab.nu, fc: slab.fc, density: slab.density };
        let thickness = positive("slab.thickness", slab.thickness.si(), slab.thickness)?;
        let material = self.owner("slab", "slab").material(Stuff::Concrete, stated, defaults)?;
        let sentence = |element: &Element| format!("The slab is a {} shell.", word(element));
        let thick = defaults.or(slab.element, "slab.element", Element::Thin, sentence)? == Element::Thick;
        let plate = intern(&mut self.plates, Plate { thickness, material, thick, bending: 1.0, membrane: 1.0 });
        let group = intern(&mut self.groups, "slabs".into());
        for cell in &mut self.cells {
            (cell.plate, cell.group) = (Some(plate), group);
        }
        Ok(())
    }

    fn apply_group(&mut self, index: usize, group: &Group, defaults: &mut Defaults) -> Result<(), Stop> {
        let key = format!("groups[{index}]");
        check_group_keys(&key, group)?;
        let name = group.name.clone().unwrap_or_else(|| format!("{} of group {}", word(group.part), index + 1));
        let stiffness =
            group.stiffness.map(|factor| positive(&format!("{key}.stiffness"), factor, factor)).transpose()?;
        let selection = Selection::new(&self.grid, &key, group.region.as_ref())?;
        let count = match group.part {
            Part::Supports => {
                let bases = self.joints[..self.supports.len()].iter().map(|&base| Extent(base, base));
                let chosen = selection.choose("column base", bases.enumerate())?;
                chosen.iter().for_each(|&base| self.supports[base] = group.support.unwrap_or(self.base));
                chosen.len()
            }
            Part::Slabs => {
                let slabs =
                    self.cells.iter().enumerate().filter_map(|(n, cell)| Some(((n, cell.plate?), cell.extent())));
                let chosen = selection.choose("slab", slabs)?;
                let thickness =
                    group.thickness.map(|t| positive(&format!("{key}.thickness"), t.si(), t)).transpose()?;
                let name = thickness.map(|_| intern(&mut self.groups, name.clone()));
                for &(cell, plate) in &chosen {
                    let (cell, old) = (&mut self.cells[cell], self.plates[plate].clone());
                    let (thickness, bending) = (thickness.unwrap_or(old.thickness), stiffness.unwrap_or(old.bending));
                    cell.plate = Some(intern(&mut self.plates, Plate { thickness, bending, ..old }));
                    cell.group = name.unwrap_or(cell.group);
                }
                chosen.len()
            }
            Part::Columns | Part::Girders => {
                let role = if group.part == Part::Columns { Role::Column } else { Role::Girder };
                let members = self.members.iter().enumerate().filter(|(_, member)| member.role == role);
                let chosen = selection.choose(&word(role), members.map(|(n, member)| (n, member.extent())))?;
                let parent = if role == Role::Column { &self.spec.columns } else { &self.spec.girders };
                let path = format!("{key}.member");
                let owner = self.owner(&path, &name);
                let section =
                    group.member.as_ref().map(|member| owner.section(member, Some(parent), defaults)).transpose()?;
                if let Some(angle) = group.rotation.filter(|angle| self.grid.is_plane() && angle % 90.0 != 0.0) {
                    return Err(Stop::Invalid(format!("`{key}.rotation` is {angle}. In a plane frame, give 0 or 90.")));
                }
                let name = section.as_ref().map(|_| intern(&mut self.groups, name.clone()));
                for &member in &chosen {
                    let member = &mut self.members[member];
                    let old = &self.sections[member.section];
                    let stiffness = stiffness.unwrap_or(old.stiffness);
                    let new = Section { stiffness, ..section.as_ref().unwrap_or(old).clone() };
                    member.section = intern(&mut self.sections, new);
                    member.group = name.unwrap_or(member.group);
                    member.rotation = group.rotation.unwrap_or(member.rotation);
                    if let Some(ends) = group.releases {
                        member.pinned =
                            [Releases::Start, Releases::End].map(|end| ends == end || ends == Releases::Both);
                    }
                }
                chosen.len()
            }
        };
        self.trace.push(format!("{key}: changes {count} {}", word(group.part)));
        Ok(())
    }

    /// The panels that `region` chooses, which no earlier brace or wall may have filled.
    fn fill(
        &self,
        key: &str,
        noun: &str,
        region: &spec::Region,
        filled: &mut Filled,
    ) -> Result<Vec<(Spot, Axis)>, Stop> {
        let panels = Selection::new(&self.grid, key, Some(region))?.panels(noun)?;
        for &(top, axis) in &panels {
            if let Some(earlier) = filled.insert((top, top.next(axis)), key.to_owned()) {
                return Err(Stop::Invalid(format!(
                    "`{earlier}` and `{key}` both fill the bay from {} to {} in story {}. Leave it to one of them.",
                    top.plan_name(),
                    top.next(axis).plan_name(),
                    top.level
                )));
            }
        }
        Ok(panels)
    }

    fn add_braces(
        &mut self,
        index: usize,
        brace: &spec::Brace,
        filled: &mut Filled,
        defaults: &mut Defaults,
    ) -> Result<(), Stop> {
        let key = format!("braces[{index}]");
        let name = brace.name.clone().unwrap_or_else(|| format!("braces of set {}", index + 1));
        let section = self.owner(&format!("{key}.member"), &name).section(&brace.member, None, defaults)?;
        let (section, group) = (intern(&mut self.sections, section), intern(&mut self.groups, name));
        let panels = self.fill(&key, "brace", &brace.region, filled)?;
        for &(top, axis) in &panels {
            let diagonals = [(top.below(), top.next(axis)), (top.next(axis).below(), top)];
            let diagonals = match brace.pattern {
                Bracing::Diagonal => &diagonals[..1],
                Bracing::ReverseDiagonal => &diagonals[1..],
                Bracing::X | Bracing::Chevron => &diagonals,
            };
            let to_midspan = brace.pattern == Bracing::Chevron;
            self.members.extend(diagonals.iter().map(|&(from, to)| Member {
                to_midspan,
                section,
                group,
                pinned: [true; 2],
                ..Member::new(Role::Brace, from, to)
            }));
        }
        defaults.note("Braces are pinned at both ends, and carry compression as well as tension.");
        self.trace.push(format!("{key}: braces {}", counted(panels.len(), "bay")));
        Ok(())
    }

    fn add_wall(
        &mut self,
        index: usize,
        wall: &spec::Wall,
        filled: &mut Filled,
        defaults: &mut Defaults,
    ) -> Result<(), Stop> {
        let key = format!("walls[{index}]");
        let name = wall.name.clone().unwrap_or_else(|| format!("wall {}", index + 1));
        let stated = Stated { modulus: wall.modulus, nu: wall.nu, fc: wall.fc, density: wall.density };
        let material =
            self.owner(&key, wall.name.as_deref().unwrap_or("wall")).material(Stuff::Concrete, stated, defaults)?;
        let thickness = positive(&format!("{key}.thickness"), wall.thickness.si(), wall.thickness)?;
        let factor = wall.stiffness.map_or(Ok(1.0), |factor| positive(&format!("{key}.stiffness"), factor, factor))?;
        let plate =
            intern(&mut self.plates, Plate { thickness, material, thick: false, bending: factor, membrane: factor });
        let group = intern(&mut self.groups, name.clone());
        let first = self.walls.len();
        let panels = self.fill(&key, "wall", &wall.region, filled)?;
        self.walls.extend(panels.iter().map(|&(top, axis)| WallPanel { top, axis, plate, group }));

        let mut touching = Sets::new(self.joints.len());
        for &(top, axis) in &panels {
            touching.join(self.joint(top), self.joint(top.next(axis)));
        }
        let mut piers: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (offset, &(top, _)) in panels.iter().enumerate() {
            piers.entry(touching.find(self.joint(top))).or_default().push(first + offset);
        }
        for panels in piers.into_values() {
            let (mut length, mut moment) = (0.0, [0.0; 2]);
            for panel in panels.iter().map(|&panel| &self.walls[panel]) {
                let (span, [a, b, ..]) =
                    (self.grid.span(panel.top, panel.axis), panel.corners().map(|spot| self.grid.at(spot)));
                length += span;
                moment = [0, 1].map(|axis| moment[axis] + span * (a[axis] + b[axis]) / 2.0);
            }
            let top = self.walls[panels[0]].top;
            let name = format!("{name} at {}", top.plan_name());
            self.piers.push(Pier { name, story: top.level, panels, centroid: moment.map(|moment| moment / length) });
        }
        defaults.note("Walls are solid thin shells between gridlines, joined to the columns and girders round them.");
        self.trace.push(format!("{key}: fills {}", counted(panels.len(), "bay")));
        Ok(())
    }

    /// One diaphragm for each set of joints that girders connect, so that separate towers sway apart.
    fn add_diaphragms(&mut self) {
        let mut connected = Sets::new(self.joints.len());
        for girder in self.members.iter().filter(|member| member.role == Role::Girder) {
            connected.join(self.joint(girder.from), self.joint(girder.to));
        }
        let roots: Vec<usize> = (self.supports.len()..self.joints.len()).map(|joint| connected.find(joint)).collect();
        let distinct: Vec<usize> = roots.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let above_ground = roots.iter().map(|root| distinct.binary_search(root).ok());
        self.diaphragms = self.supports.iter().map(|_| None).chain(above_ground).collect();
        self.trace.push(format!("diaphragms: {}", distinct.len()));
    }
}

/// The spec entry that fills each bay panel, keyed by the girder above the panel.
type Filled = BTreeMap<(Spot, Spot), String>;

fn check_group_keys(key: &str, group: &Group) -> Result<(), Stop> {
    let allowed: &[&str] = match group.part {
        Part::Columns => &["member", "rotation", "releases", "stiffness"],
        Part::Girders => &["member", "releases", "stiffness"],
        Part::Slabs => &["thickness", "stiffness"],
        Part::Supports => &["support"],
    };
    let stated = serde_json::json!(group);
    let keys = stated.as_object().into_iter().flat_map(|keys| keys.keys());
    let changes: Vec<&str> = keys.map(String::as_str).filter(|key| !["name", "part", "where"].contains(key)).collect();
    let fault = match changes.iter().find(|change| !allowed.contains(change)) {
        Some(change) => format!("has `{change}`, which {} do not take", word(group.part)),
        None if changes.is_empty() => "changes nothing".to_owned(),
        None => return Ok(()),
    };
    Err(Stop::Invalid(format!("`{key}` {fault}. Give it one of `{}`.", allowed.join("`, `"))))
}
