//! Giving numbers their units: from their list, their header, the rest of the request and their size.

use super::Result;
use super::sheet::{Mention, Sheet};
use crate::reader::Question;
use crate::reader::lexer::{Form, Kind};
use crate::reader::role::{Op, Part, Role, What};
use crate::tools::Call;
use crate::units::{Dimension, Quantity, System, Unit, significant};

/// What a value may be: the units that a bare number could have, likeliest first, and its usual range in SI.
#[derive(Clone, Copy)]
pub struct Measure(&'static str, f64, f64);

const LENGTHS: &str = "mm in cm m ft";
const DISTANCES: &str = "m ft mm cm in";
pub const SIZE: Measure = Measure(LENGTHS, 0.09, 3.6);
pub const COVER: Measure = Measure(LENGTHS, 0.012, 0.16);
pub const SPACING: Measure = Measure(LENGTHS, 0.035, 0.65);
pub const SLAB: Measure = Measure(LENGTHS, 0.045, 0.8);
pub const FLANGE: Measure = Measure(LENGTHS, 0.2, 6.0);
pub const OVERHANG: Measure = Measure(LENGTHS, 0.07, 3.0);
pub const PLATE: Measure = Measure("mm in", 0.005, 0.13);
pub const STRAND: Measure = Measure("mm in", 0.009, 0.018);
pub const ROW: Measure = Measure("in mm", 0.035, 2.0);
pub const SPAN: Measure = Measure(DISTANCES, 1.2, 32.0);
pub const PLAN: Measure = Measure(DISTANCES, 2.0, 300.0);
pub const HEIGHT: Measure = Measure(DISTANCES, 1.8, 13.0);
pub const CONCRETE: Measure = Measure("MPa psi ksi", 12e6, 140e6);
pub const STEEL: Measure = Measure("MPa psi ksi", 210e6, 850e6);
pub const MODULUS: Measure = Measure("GPa MPa ksi Pa kPa psi", 6e9, 220e9);
pub const DENSITY: Measure = Measure("kg/m^3 kN/m^3 pcf", 400.0, 8100.0);
pub const AREA: Measure = Measure("m^2 in^2", 5e-4, 4.0);
pub const INERTIA: Measure = Measure("m^4 in^4", 1e-9, 2.0);
pub const AREA_LOAD: Measure = Measure("kPa psf", 100.0, 60e3);
pub const LINE_LOAD: Measure = Measure("kN/m klf plf", 200.0, 200e3);
pub const FORCE: Measure = Measure("kN kip", 200.0, 5e6);

/// How far outside its usual range a value with its own unit may lie before it is questioned.
const LEEWAY: f64 = 2.5;

const UNKNOWN_UNITS: &str = "kg kgf dan ton tons tonne tonnes yd yard yards dm km";

impl Measure {
    fn units(self) -> impl Iterator<Item = Unit> {
        self.0.split(' ').filter_map(Unit::named)
    }

    fn dimension(self) -> Dimension {
        self.units().next().map_or(Dimension::Length, Unit::dimension)
    }

    fn holds(self, si: f64, leeway: f64) -> bool {
        (self.1 / leeway..=self.2 * leeway).contains(&si)
    }
}

/// What a request shows of the units that it leaves off.
#[derive(Default)]
pub struct Scale {
    /// The systems in evidence; none, one or both.
    pub systems: Vec<System>,
    /// The unit in "all dimensions in cm".
    given: Option<Unit>,
    /// The unit of the section's sizes, once known.
    pub sizes: Option<Unit>,
}

impl Scale {
    pub fn of(sheet: &mut Sheet) -> Result<Self> {
        let given = sheet.flag(What::GivenUnits).and_then(|words| sheet.unit_named(words));
        let mentions = sheet.waiting();
        let own = |lengths: bool| -> Vec<System> {
            let numbers = mentions.iter().filter(|m| m.role.what != What::Bars).filter_map(|m| m.number);
            let units = numbers.filter(|n| !n.soft).filter_map(|n| n.unit).chain(given);
            units.filter(|unit| (unit.dimension() == Dimension::Length) == lengths).map(Unit::system).collect()
        };
        let earlier =
            ["/width", "/diameter", "/grid_x/1", "/web/thickness"].iter().find_map(|path| sheet.quantity(path));
        let large = |m: &Mention| m.number.is_some_and(|n| n.unit.is_none() && n.value >= 150.0);
        let sized = |m: &&Mention| matches!(m.role.what, What::Size | What::Square | What::Width | What::Depth);
        let mut lengths = own(true);
        if !lengths.contains(&System::Metric) {
            let inches = |n: crate::reader::lexer::Number| n.soft || n.form == Form::Fraction && n.unit.is_none();
            lengths.extend(
                mentions
                    .iter()
                    .any(|m| m.role.what != What::Bars && m.number.is_some_and(inches))
                    .then_some(System::Us),
            );
        }
        lengths.extend(earlier.map(|size| size.unit.system()));
        lengths.extend(mentions.iter().filter(sized).any(large).then_some(System::Metric));
        let notation = mentions.iter().filter_map(|mention| sheet.notation(*mention)).collect();
        let loose = sheet.request.atoms.iter().zip(sheet.roles).filter_map(|(atom, role)| match atom.kind {
            Kind::Unit(unit) if role.what == What::None => Some(unit.system()),
            _ => None,
        });
        let mut systems = [lengths, own(false), notation, loose.collect()]
            .into_iter()
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        systems.sort_by_key(|system| *system == System::Us);
        systems.dedup();
        Ok(Self { systems, given, sizes: earlier.map(|size| size.unit).filter(|_| sheet.get("/grid_x").is_none()) })
    }
}

impl Sheet<'_> {
    /// The length unit that `words` name; "metric" and "imperial" are mm and inches.
    pub fn unit_named(&self, words: Mention) -> Option<Unit> {
        let named =
            |at: usize| Unit::named(&self.request.atoms[at].text).filter(|unit| unit.dimension() == Dimension::Length);
        let system = |at| match at {
            _ if self.request.is(at, "metric si") => Some(Unit::MM),
            _ => self.request.is(at, "imperial us customary").then_some(Unit::IN),
        };
        let units: Vec<Unit> = words.atoms().filter_map(named).collect();
        units
            .iter()
            .find(|unit| **unit != Unit::IN)
            .copied()
            .or_else(|| words.atoms().find_map(system))
            .or(units.first().copied())
    }

    /// The system that a bar or a catalog name is written in.
    fn notation(&self, mention: Mention) -> Option<System> {
        match mention.role.what {
            What::Bars => self.bar_system(mention),
            What::Section => {
                crate::catalog::resolve(&self.typed_name(&[mention])).and_then(|name| super::girder::system_of(&name))
            }
            _ => None,
        }
    }

    pub fn measure(&mut self, mention: Mention, measure: Measure) -> Result<Quantity> {
        Ok(self.measures(&[mention], measure)?[0])
    }

    /// The quantities of `mentions`; those with no unit share one.
    pub fn measures(&mut self, mentions: &[Mention], measure: Measure) -> Result<Vec<Quantity>> {
        let written = self.written(mentions, measure)?;
        let bare: Vec<Mention> =
            mentions.iter().zip(&written).filter(|(_, found)| found.is_none()).map(|(m, _)| *m).collect();
        let values: Vec<f64> = bare.iter().map(|mention| mention.value()).collect();
        let unit = if bare.is_empty() { Unit::M } else { self.infer(&bare, &values, measure, self.scale.sizes)? };
        let mut quantities = Vec::new();
        for (mention, written) in mentions.iter().zip(written) {
            let quantity = written.unwrap_or(Quantity::new(mention.value(), unit));
            if !measure.holds(quantity.si(), LEEWAY) {
                return self.reject(*mention, &format!("{quantity} is implausible for that"));
            }
            quantities.push(quantity);
        }
        Ok(quantities)
    }

    /// Coordinates, whose steps have the range of `measure`.
    pub fn coordinates(&mut self, mentions: &[Mention], measure: Measure) -> Result<Vec<Quantity>> {
        let written = self.written(mentions, Measure(measure.0, f64::MIN, f64::MAX))?;
        let unit = match written.iter().rev().flatten().next() {
            Some(known) => known.unit,
            None => {
                let steps: Vec<f64> =
                    mentions.windows(2).map(|pair| (pair[1].value() - pair[0].value()).abs()).collect();
                let steps = if steps.is_empty() { vec![mentions[0].value()] } else { steps };
                self.infer(mentions, &steps, measure, None)?
            }
        };
        let own =
            |(mention, found): (&Mention, Option<Quantity>)| found.unwrap_or(Quantity::new(mention.value(), unit));
        let found: Vec<Quantity> = mentions.iter().zip(written).map(own).collect();
        if found.windows(2).any(|pair| !measure.holds((pair[1].si() - pair[0].si()).abs(), LEEWAY)) {
            return self.reject_all(mentions, "the steps between them are implausible");
        }
        Ok(found)
    }

    /// The amount by which `mention` changes `old`, with its sign.
    pub fn difference(&mut self, mention: Mention, old: Quantity, measure: Measure) -> Result<Quantity> {
        if let Some(factor) = self.factor(mention) {
            return Ok(Quantity::new(old.value * (factor - 1.0), old.unit));
        }
        let step = Measure(measure.0, old.si() / 100.0, old.si() * 4.0);
        let unit = match self.written(&[mention], step)?[0] {
            Some(written) => written.unit,
            None => self.infer(&[mention], &[mention.value().abs()], step, Some(old.unit))?,
        };
        Ok(Quantity::new(mention.value().abs() * if mention.role.op == Op::Sub { -1.0 } else { 1.0 }, unit))
    }

    /// Sets, or changes by its operation, the quantity at `path`.
    pub fn put_measure(&mut self, path: &str, mention: Mention, measure: Measure) -> Result {
        if matches!(mention.role.op, Op::None | Op::New) {
            let quantity = self.measure(mention, measure)?;
            return self.put(path, quantity.to_string(), mention);
        }
        let Some(old) = self.quantity(path).filter(|_| !self.states(path)) else {
            return self.reject(mention, "there is no earlier value to change");
        };
        let expression = match self.factor(mention) {
            Some(factor) => format!("{old} * {}", significant(factor, 12)),
            None => match self.difference(mention, old, measure)? {
                less if less.value < 0.0 => format!("{old} - {}", Quantity::new(-less.value, less.unit)),
                more => format!("{old} + {more}"),
            },
        };
        self.defer(path, Call::Calc(expression), mention)
    }

    /// Puts every mention of `what` of `part` at `path`.
    pub fn place(&mut self, what: What, part: Part, path: &str, measure: Measure) -> Result {
        self.take_of(what, part).into_iter().try_for_each(|mention| self.put_measure(path, mention, measure))
    }

    /// Each mention's quantity, where its unit is written with it, after its list or in its header.
    fn written(&self, mentions: &[Mention], measure: Measure) -> Result<Vec<Option<Quantity>>> {
        let one = |&mention: &Mention| {
            let Some(number) = mention.number else { return self.reject(mention, "it gives no number") };
            let suits = |found: &Quantity| found.unit.dimension() == measure.dimension();
            let fits = |found: &Quantity| suits(found) && measure.holds(found.si(), LEEWAY);
            match number.quantity() {
                _ if number.form == Form::Ordinal => self.reject(mention, "that is not a figure"),
                None if self.request.is(mention.last + 1, UNKNOWN_UNITS)
                    || self.request.is(mention.last + 1, "t") && measure.dimension() != Dimension::Length =>
                {
                    self.reject(mention, "I do not know its unit")
                }
                Some(own) if suits(&own) && (!number.soft || fits(&own) && self.scale.systems != [System::Metric]) => {
                    Ok(Some(own))
                }
                Some(_) if !number.soft => {
                    self.reject(mention, &format!("that needs {}", measure.dimension().described()))
                }
                _ => Ok(self
                    .context(mention)
                    .into_iter()
                    .map(|one| Quantity::new(number.value * one.value, one.unit))
                    .find(fits)),
            }
        };
        mentions.iter().map(one).collect()
    }

    /// The units that the surroundings of a bare number offer, nearest first, each with any power of ten.
    fn context(&self, mention: Mention) -> Vec<Quantity> {
        let (atoms, what) = (&self.request.atoms, mention.role.what);
        let heading = |at: usize| match atoms[at].kind {
            Kind::Unit(unit) if matches!(self.roles[at].what, What::None | What::GivenUnits) => {
                Some(Quantity::new(1.0, unit))
            }
            Kind::Number(n)
                if n.form == Form::Decimal && atoms[at].text.contains('^') && self.roles[at].what == What::None =>
            {
                n.quantity().filter(|scale| scale.value.log10().fract().abs() < 1e-9)
            }
            _ => None,
        };
        let sibling = |at: usize| {
            atoms[at].number().filter(|_| self.roles[at].what != What::None && self.roles[at].what != What::Bars)
        };
        let listed = |at: &usize| {
            let joining =
                atoms[*at].kind == Kind::Mark && !self.request.is(*at, "\n @") || self.request.is(*at, "x by and then");
            joining || heading(*at).is_some() || sibling(*at).is_some()
        };
        let shared = |at: usize| {
            sibling(at)
                .and_then(|n| n.unit.filter(|_| !n.soft || self.scale.systems != [System::Metric]))
                .map(|unit| Quantity::new(1.0, unit))
        };
        let after = (mention.last + 1..atoms.len()).take_while(listed).find_map(|at| heading(at).or(shared(at)));
        let header = atoms[mention.at].header.clone().and_then(|mut header| header.find_map(heading));
        let start = *self.request.sentence(mention.at).start();
        let before = (start..mention.at)
            .rev()
            .filter_map(|at| heading(at).or(shared(at).filter(|_| self.roles[at].what == what)));
        // Compound units such as mm^4 are said once for several lines.
        let anywhere =
            (0..atoms.len()).filter_map(|at| heading(at).or(shared(at).filter(|_| self.roles[at].what == what)));
        let anywhere = anywhere.filter(|found| found.unit.dimension() != Dimension::Length);
        header.into_iter().chain(after).chain(before).chain(anywhere).collect()
    }

    /// The unit in which every one of `values` is usual, given the rest of the request.
    fn infer(
        &mut self,
        mentions: &[Mention],
        values: &[f64],
        measure: Measure,
        preferred: Option<Unit>,
    ) -> Result<Unit> {
        let usual = |unit: &Unit| values.iter().all(|value| measure.holds(value * unit.factor(), 1.0));
        let told = self.scale.given.into_iter().chain(preferred).filter(|unit| unit.dimension() == measure.dimension());
        let in_evidence = |unit: &Unit| self.scale.systems.is_empty() || self.scale.systems.contains(&unit.system());
        let mut candidates: Vec<Unit> = measure.units().filter(usual).filter(in_evidence).collect();
        let possible = |unit: &Unit| {
            self.scale.given == Some(*unit) && values.iter().all(|value| measure.holds(value * unit.factor(), LEEWAY))
        };
        if let Some(unit) = told.clone().find(|unit| possible(unit) || usual(unit)) {
            candidates = vec![unit];
        } else if let Some(system) =
            preferred.map(Unit::system).filter(|s| candidates.iter().any(|unit| unit.system() == *s))
        {
            candidates.retain(|unit| unit.system() == system);
        } else if candidates.is_empty() {
            candidates
                .extend(measure.units().filter(usual).filter(|unit| [Unit::MM, Unit::MPA, Unit::PSI].contains(unit)));
        }
        let (first, last) = (mentions[0], mentions[mentions.len() - 1]);
        let quote = self.request.quote(first.at.min(last.at)..=first.last.max(last.last));
        let Some(&unit) = candidates.first() else {
            return self.reject_all(mentions, "it has no unit and is implausible in any");
        };
        // Sizes such as 12 x 18 with metric bars are as likely inches as centimetres.
        let odd = unit == Unit::CM
            && told.count() == 0
            && measure.2 == SIZE.2
            && values.iter().any(|v| *v < 15.0 || v % 5.0 != 0.0);
        let rival = candidates.iter().find(|other| other.system() != unit.system()).copied();
        if let Some(rival) = rival.or(Some(Unit::IN)
            .filter(|inch| odd && usual(inch) && !self.request.atoms.iter().any(|a| a.text.ends_with("cm"))))
        {
            let question = Question::new(format!("Is {quote} in {} or {}?", unit.symbol(), rival.symbol()));
            return Err(match measure.dimension() {
                Dimension::Length => question.wanting(Role::of(What::GivenUnits, Part::None)),
                _ => question.about(mentions.iter().map(|mention| mention.at)).wanting(first.role),
            }
            .into());
        }
        if self.scale.given != Some(unit) {
            self.note_unit(mentions, unit);
        }
        if self.scale.systems.is_empty() {
            self.scale.systems.push(unit.system());
        }
        Ok(unit)
    }
}
