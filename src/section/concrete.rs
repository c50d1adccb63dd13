//! What beams and columns share: their code, materials, bars, links and cover.

use super::ledger::{Ledger, Outcome, Rule, reaches, within};
use super::links::Wire;
use super::show::word;
use super::{Link, Member, Rod, Show};
use crate::finding::{Assumption, Stop};
use crate::rules::{BarSize, MPA, Rules, Setting};
use crate::shape::Point;
use crate::spec::{Bar, Bends, Code, Exposure};
use crate::units::{Length, Pressure, System, Unit};

const COVER: Rule = Rule("Cover", "cover", ["20.5.1.3.1", "4.4.1"]);
const HOOKS: Rule = Rule("Hooks and bends", "hooks", ["25.3.2", "8.3, 8.5"]);
/// More bars than this in one layer or column are not a real member.
const MOST_BARS: u32 = 200;

/// A bar size, with the notation that the request used for it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Size {
    pub bar: Bar,
    pub diameter: f64,
    pub area: f64,
    pub label: String,
}

impl Size {
    pub fn new(bar: Bar, prefix: &Option<String>) -> Result<Self, Stop> {
        let BarSize { diameter, area } = BarSize::of(bar);
        let prefix = prefix.as_deref().map(str::trim).filter(|prefix| !prefix.is_empty());
        if prefix.is_some_and(|prefix| prefix.chars().count() > 4) {
            return Err(Stop::Invalid(
                "A bar's `prefix` is over four characters long; give only its letter, such as H.".into(),
            ));
        }
        let label = match bar {
            Bar::Diameter(length) => {
                within("bar diameter", length, 0.003, 0.08)?;
                let inches = if length.unit.system() == System::Us { "\"" } else { "" };
                format!("{}{}{inches}", prefix.unwrap_or("Ø"), Show(length.unit.system()).number(diameter))
            }
            _ => bar.to_string(),
        };
        Ok(Self { bar, diameter, area, label })
    }

    /// `count` of these, as a drafter writes it: `4-#8`, `3H20`.
    pub fn times(&self, count: usize) -> String {
        let dash = if matches!(self.bar, Bar::Diameter(_)) { "" } else { "-" };
        format!("{count}{dash}{}", self.label)
    }

    pub fn at(&self, centre: Point) -> Rod {
        Rod { centre, diameter: self.diameter, area: self.area, size: self.label.clone() }
    }

    fn is_mild_steel(&self) -> bool {
        self.label.strip_prefix('R').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    }
}

/// `count`, if it is a number of bars that a member might have.
pub(super) fn bar_count(count: u32) -> Result<usize, Stop> {
    match count {
        1..=MOST_BARS => Ok(count as usize),
        _ => Err(Stop::Invalid(format!("A group has {count} bars; give from 1 to {MOST_BARS}."))),
    }
}

/// The keys that a beam's and a column's spec share.
pub(super) struct Stated<'a> {
    pub code: Option<Code>,
    pub strengths: [Option<Pressure>; 3],
    pub exposure: Option<Exposure>,
    pub aggregate: Option<Length>,
    pub bends: Option<Bends>,
    /// `stirrup` or `tie`.
    pub link_key: &'static str,
    /// The link's size, prefix and spacing.
    pub link: Option<(Option<Bar>, &'a Option<String>, Option<Length>)>,
}

/// A concrete member's code, materials and link, with the defaults applied.
pub(super) struct Concrete {
    pub rules: Rules,
    pub show: Show,
    pub fc: f64,
    pub fy: f64,
    pub fyt: f64,
    pub exposure: Exposure,
    pub aggregate: f64,
    pub bends: Bends,
    pub link: Option<Size>,
    pub spacing: Option<f64>,
    /// The diameter of the largest main bar.
    pub largest: f64,
}

impl Concrete {
    /// Settles everything but the cover, for a member sized in `system` whose largest bar is `main`.
    pub fn settle(stated: Stated, system: System, main: &Size, ledger: &mut Ledger) -> Result<Self, Stop> {
        let usual = if matches!(main.bar, Bar::Diameter(_)) { Code::En } else { Code::Aci };
        let code =
            ledger.settle("code", stated.code, ledger.office.code.as_ref(), (usual, "default-code"), &|&code| {
                format!("Checked to {} and no other code", Rules { code, system }.title())
            })?;
        let (rules, show) = (Rules { code, system }, Show(system));

        let (mut link, mut spacing, mut bends) = (None, None, Bends::Wrap);
        if let Some((bar, prefix, centres)) = stated.link {
            let what = stated.link_key;
            let usual = (usual_link(rules, main, what == "tie"), "default-links");
            let bar = ledger.settle(&format!("{what}.bar"), bar, None, usual, &|bar| format!("The {what} is {bar}"))?;
            let size = Size::new(bar, prefix)?;
            spacing = centres.map(|centres| within(&format!("{what} spacing"), centres, 1e-3, 5.0)).transpose()?;
            if let Some(centres) = centres.filter(|centres| !reaches(centres.si(), size.diameter)) {
                let label = &size.label;
                return Err(Stop::Impossible(format!(
                    "{label} {what}s at {centres} would overlap. Widen their spacing."
                )));
            }
            link = Some(size);
            bends =
                ledger.settle("bends", stated.bends, None, (Bends::Wrap, "default-links"), &|bends| match bends {
                    Bends::Wrap => {
                        format!("The {what} is drawn wrapped round the bars; fit is checked with its true bend")
                    }
                    Bends::Code => format!("The {what} is drawn at the code's bend diameter"),
                })?;
        }

        if link.is_none() && (stated.bends.is_some() || stated.strengths[2].is_some()) {
            ledger.assumptions.push(Assumption::new(format!("No {} is given, so none is drawn.", stated.link_key)));
        }

        let exposure =
            ledger.settle("exposure", stated.exposure, None, (Exposure::Interior, "default-cover"), &|it| {
                format!("The exposure is {}", word(it))
            })?;
        let usual = (Length::new(rules.by_system(0.75, 20.0), show.unit()), "default-materials");
        let aggregate = ledger
            .settle("aggregate", stated.aggregate, None, usual, &|size| format!("The largest aggregate is {size}"))?;

        // A link strength that only follows the bars' must follow a change to it too.
        ledger.forget("fyt");
        let mut strength = |key: &str, what: &str, stated: Option<Pressure>, usual: Pressure, range: [f64; 2]| {
            let say = |value: &Pressure| format!("The {what} is {value}");
            let value = ledger.settle(key, stated, None, (usual, "default-materials"), &say)?;
            if !(range[0]..=range[1]).contains(&(value.si() / MPA)) {
                let [least, most] = range.map(|limit| show.stress(limit * MPA));
                return Err(Stop::Invalid(format!(
                    "{}; it must be from {least} to {most}. Check its unit.",
                    say(&value)
                )));
            }
            Ok(value)
        };
        let mpa = |value| Pressure::new(value, Unit::MPA);
        let us = [Pressure::new(4000.0, Unit::PSI), Pressure::new(60.0, Unit::KSI)];
        let [fc, fy] = rules.by_code(rules.by_system(us, [mpa(28.0), mpa(420.0)]), [mpa(30.0), mpa(500.0)]);
        let graded = |size: &Size, usual| if size.is_mild_steel() { mpa(250.0) } else { usual };
        let fc = strength("fc", "concrete strength", stated.strengths[0], fc, [5.0, 200.0])?;
        let fy = strength("fy", "bars' yield strength", stated.strengths[1], graded(main, fy), [150.0, 1500.0])?;
        let fyt = match &link {
            Some(link) => {
                strength("fyt", "links' yield strength", stated.strengths[2], graded(link, fy), [150.0, 1500.0])?
            }
            None => fy,
        };
        let aggregate = within("aggregate size", aggregate, 0.001, 0.2)?;
        let [fc, fy, fyt] = [fc, fy, fyt].map(|strength| strength.si());
        Ok(Self { rules, show, fc, fy, fyt, exposure, aggregate, bends, link, spacing, largest: main.diameter })
    }

    /// The link's diameter, or zero.
    pub fn link_diameter(&self) -> f64 {
        self.link.as_ref().map_or(0.0, |link| link.diameter)
    }

    /// The inside radius of the link's true bend, or zero.
    pub fn true_bend(&self) -> f64 {
        self.rules.bend_radius(self.link_diameter())
    }

    /// The bend that moves the bars as drawn: none where the link wraps them.
    pub fn drawn_bend(&self) -> f64 {
        if self.bends == Bends::Code { self.true_bend() } else { 0.0 }
    }

    pub fn wire(&self) -> Wire {
        Wire { diameter: self.link_diameter(), tail: self.rules.hook_tail(self.link_diameter()) }
    }

    /// `si` rounded up to a size that an engineer would choose.
    pub fn rounded_up(&self, si: f64) -> Length {
        self.exactly((si / self.show.step() - 1e-6).ceil() * self.show.step())
    }

    fn exactly(&self, si: f64) -> Length {
        Length::new((si / self.show.unit().factor() * 1e6).round() / 1e6, self.show.unit())
    }

    /// The stated or default cover, or the most below a default at which the member `fits`.
    pub fn settle_cover(
        &self,
        stated: Option<Length>,
        office: Option<&Setting<Length>>,
        ledger: &mut Ledger,
        fits: &dyn Fn(f64) -> Result<(), String>,
    ) -> Result<f64, Stop> {
        if let Some(stated) = stated {
            let cover = within("cover", stated, 0.0, 1.0)?;
            return fits(cover).map(|()| cover).map_err(Stop::Impossible);
        }
        let ours = self.rounded_up(self.least_cover().max(self.rules.by_code(0.0, 0.03)));
        let Setting { value: usual, source } =
            ledger.default("cover", office.or(ledger.office.cover.as_ref()), (ours, "default-cover"))?;
        let mut cover = usual;
        while let Err(why) = fits(within("cover", cover, 0.0, 1.0)?) {
            // Neither code allows less than this anywhere.
            if reaches(self.rules.length(0.375, 10.0), cover.si()) {
                return Err(Stop::Impossible(format!("Even with only {cover} of cover: {why}")));
            }
            cover = self.exactly(self.rounded_up(cover.si()).si() - self.show.step());
        }
        let why =
            if cover == usual { String::new() } else { format!(", since the bars do not fit with the usual {usual}") };
        ledger.record("cover", &cover, Assumption::cited(format!("The clear cover is {cover}{why}."), source));
        Ok(cover.si())
    }

    fn least_cover(&self) -> f64 {
        self.rules.cover(self.exposure, self.link_diameter(), self.largest)
    }

    pub fn check_cover(&self, cover: f64, ledger: &mut Ledger) {
        let [found, least] = [cover, self.least_cover()].map(|length| self.show.length(length));
        let found = format!("{found}; at least {least} for {} exposure", word(&self.exposure));
        let fix = format!("Give {least} of cover, and enlarge the section if the bars then do not fit");
        let holds = reaches(cover, self.least_cover());
        ledger.judge(self.rules, COVER, Outcome::new(holds, found, &fix, &["cover", "exposure"]));
    }

    /// Checks that the hooks of `links`, the outermost first, end inside the cage and miss the `bars`.
    pub fn check_hooks(&self, links: &[Link], bars: &[Rod], ledger: &mut Ledger) {
        let Some([outside, _]) = links.first().and_then(|link| link.ring.as_ref()) else { return };
        let tips: Vec<Point> = links.iter().flat_map(|link| link.tips.clone()).collect();
        if tips.is_empty() {
            return;
        }
        let inside = tips.iter().all(|&tip| outside.encloses(tip));
        let tabled = self.rules.code == Code::En || self.link_diameter() < 0.0255;
        let [bend, tail] = [2.0 * self.true_bend(), self.wire().tail].map(|length| self.show.length(length));
        let ending = if inside { "stay inside the cage" } else { "reach into the cover" };
        let found = format!("135° hooks with a {bend} inside bend diameter and {tail} tails {ending}");
        let fix =
            if tabled { "Use a smaller link or a larger section" } else { "The table ends at #8; use smaller links" };
        let mut outcome = Outcome::new(inside && tabled, found, fix, &["cover"]);
        let crossed = |bar: &Rod| {
            links.iter().flat_map(|link| &link.strokes).any(|line| line.distance(bar.centre) < 0.45 * bar.diameter)
        };
        outcome.provided =
            bars.iter().any(crossed).then(|| "the bar that a hook crosses as drawn is moved aside to clear it".into());
        ledger.judge(self.rules, HOOKS, outcome);
    }

    /// Whether the request gave the strengths that capacities need.
    pub fn has_strengths(ledger: &Ledger) -> bool {
        !ledger.is_assumed("fc") && !ledger.is_assumed("fy")
    }

    /// Adds the notes and read-back on cover, materials and code. `link_name` is what the link is called.
    pub fn describe(&self, member: &mut Member, cover: f64, link_name: &str, ledger: &Ledger) {
        let (show, flag) = (self.show, |key| ledger.flag(key));
        let to = if self.link.is_some() { link_name } else { "bars" };
        let [fc, fy, fyt] = self.rules.by_code(["f'c", "fy", "fyt"], ["fck", "fyk", "fywk"]);
        let mut facts = vec![
            ("cover", format!("Clear cover {} to the {to}", show.length(cover))),
            ("fc", format!("Concrete {fc} = {}", show.stress(self.fc))),
            ("fy", format!("Bars {fy} = {}", show.stress(self.fy))),
        ];
        if self.link.is_some() && (self.fyt != self.fy || !ledger.is_assumed("fyt")) {
            facts.push(("fyt", format!("Links {fyt} = {}", show.stress(self.fyt))));
        }
        let details = [
            ("exposure", format!("Exposure {}", word(&self.exposure))),
            ("aggregate", format!("Aggregate up to {}", show.length(self.aggregate))),
        ];
        facts.extend(details.into_iter().filter(|(key, _)| !ledger.is_assumed(key)));
        facts.push(("code", format!("Detailing checked to {}", self.rules.title())));
        member.notes.extend(facts.iter().map(|(key, fact)| format!("{fact}{}.", flag(key))));
        member
            .description
            .extend(facts.iter().filter(|(key, _)| !ledger.is_assumed(key)).map(|(_, fact)| format!("{fact}.")));
        if self.link.is_some() && member.links.iter().any(|link| !link.tips.is_empty()) {
            let [bend, tail] = [2.0 * self.true_bend(), self.wire().tail].map(|length| show.length(length));
            let drawn = if self.bends == Bends::Code { "" } else { " (drawn wrapped)" };
            member.notes.push(format!("135° hooks, {tail} tails; inside bend diameter {bend}{drawn}."));
        }
        if self.bends == Bends::Code && !ledger.is_assumed("bends") {
            member.description.push("Bends drawn at the code's diameter.".into());
        }
    }

    /// Adds a row for each of the member's links to its table.
    pub fn schedule_links(&self, member: &mut Member, names: [&str; 3]) {
        let Some(size) = &self.link else { return };
        let at = self.spacing.map(|spacing| format!(" @ {}", self.show.length(spacing))).unwrap_or_default();
        let mut kinds: Vec<(&str, String, usize)> = Vec::new();
        for (i, link) in member.links.iter().enumerate() {
            let name = names[if i == 0 { 0 } else { 1 + usize::from(link.ring.is_none()) }];
            let length = self.rounded_up(link.length).to_string();
            match kinds.last_mut() {
                Some(last) if (last.0, &last.1) == (name, &length) => last.2 += 1,
                _ => kinds.push((name, length, 1)),
            }
        }
        for (name, length, count) in kinds {
            let times = if count > 1 { format!("{count} × ") } else { String::new() };
            member.schedule.push([
                name.into(),
                format!("{times}{}{at}", size.label),
                String::new(),
                format!("about {length} long"),
            ]);
        }
    }
}

/// The smallest common link in the notation of the `main` bars; for a column, one that the code allows.
fn usual_link(rules: Rules, main: &Size, column: bool) -> Bar {
    let mm = |size| Bar::Diameter(Length::new(size, Unit::MM));
    let [small, large] = match main.bar {
        Bar::Astm(_) => [Bar::Astm(3), Bar::Astm(4)],
        Bar::Canadian(_) => [Bar::Canadian(10), Bar::Canadian(15)],
        Bar::Diameter(_) => [mm(10.0), mm(16.0)],
    };
    if column && !reaches(BarSize::of(small).diameter, rules.least_tie(main.diameter)) { large } else { small }
}

/// The headings of a table of bars.
pub(super) fn bar_headings() -> [String; 4] {
    ["Position", "Bars", "Area", "Detail"].map(Into::into)
}
