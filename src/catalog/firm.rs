//! A firm's own steel sections, which win over the catalogs.

use super::{Form, SteelShape, Table, resolve, steel};

/// The sections of a firm's tables. Of two with one name, the first holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FirmSections {
    keys: std::collections::HashMap<String, usize>,
    shapes: Vec<SteelShape>,
}

/// What every spelling of a firm's name has in common. A catalog name is known by all of the catalog's spellings.
pub fn firm_key(typed: &str) -> String {
    let name = resolve(typed).map(|name| steel(&name).map_or(name, |shape| shape.name.to_owned()));
    let name: Vec<char> = name.as_deref().unwrap_or(typed).to_uppercase().replace(['×', '*'], "X").chars().collect();
    let mut key = String::new();
    for (at, &c) in name.iter().enumerate().filter(|(_, c)| c.is_alphanumeric() || "./+".contains(**c)) {
        // `P1-23` is not `P12-3`.
        if c.is_ascii_digit() && key.ends_with(|last: char| last.is_ascii_digit()) && !name[at - 1].is_ascii_digit() {
            key.push('-');
        }
        key.push(c);
    }
    key
}

impl FirmSections {
    /// Adds `shape`, or returns the one that already has its name.
    pub fn insert(&mut self, shape: SteelShape) -> Result<(), &SteelShape> {
        let at = *self.keys.entry(firm_key(shape.name)).or_insert(self.shapes.len());
        if at < self.shapes.len() {
            return Err(&self.shapes[at]);
        }
        self.shapes.push(shape);
        Ok(())
    }

    /// The firm's section that `typed` names.
    pub fn own(&self, typed: &str) -> Option<&SteelShape> {
        // Most firms have none, and then nothing need be resolved.
        self.shapes.first().and_then(|_| self.keys.get(&firm_key(typed))).map(|at| &self.shapes[*at])
    }

    /// The steel section that `typed` names: the firm's, else a catalog's.
    pub fn steel(&self, typed: &str) -> Option<SteelShape> {
        self.own(typed).cloned().or_else(|| steel(&resolve(typed)?))
    }

    /// Up to `count` names close to `typed`: the firm's that are spelt much like it, then the catalogs'.
    pub fn nearest(&self, typed: &str, count: usize) -> Vec<&'static str> {
        let key: String = firm_key(typed).chars().take(100).collect();
        let scored = self.keys.iter().map(|(other, at)| (strsim::jaro_winkler(&key, other), self.shapes[*at].name));
        let mut close: Vec<_> = scored.filter(|(score, _)| *score > 0.85).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let ours = super::nearest(typed, count).into_iter().filter(|name| self.own(name).is_none());
        close.into_iter().map(|(_, name)| name).chain(ours).take(count).collect()
    }

    /// Every section.
    pub fn all(&self) -> &[SteelShape] {
        &self.shapes
    }
}

impl SteelShape {
    /// A section of parallel plates, from its depth, width, web, flange and root or corner radius, in metres.
    ///
    /// Its properties are computed from its outline. An open section's J is that of its plates, without the fillets.
    pub fn of_plates(name: &'static str, table: Table, form: Form, sizes: [f64; 5]) -> Self {
        let [depth, width, web, flange, root_radius] = sizes;
        let toe_radius = if form == Form::Box { (root_radius - web).max(0.0) } else { 0.0 };
        let [slope, flange_at, gap, area, ix, iy, j, mass] = [0.0; 8];
        #[rustfmt::skip]
        let mut shape = Self {
            name, twin: None, table, form, depth, width, web, flange, root_radius, toe_radius, slope, flange_at, gap,
            nominal_wall: None, published: false, area, ix, iy, j, mass,
        };
        shape.compute_tube();
        if !matches!(form, Form::Box | Form::Round) {
            let flanges = if matches!(form, Form::I | Form::Channel) { 2.0 } else { 1.0 };
            shape.j = (flanges * width * flange.powi(3) + (depth - flanges * flange) * web.powi(3)) / 3.0;
        }
        shape
    }
}
