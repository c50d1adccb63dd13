//! Rectangular and round columns.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use super::concrete::{Concrete, Size, Stated, bar_count, bar_headings};
use super::ledger::{Ledger, TOLERANCE, overall, reaches};
use super::links::{clearing, seated};
use super::member::closest_pair;
use super::show::percent;
use super::strength::Profile;
use super::{Callout, Link, Material, Measure, Member, Rod, interaction};
use crate::finding::{Assumption, Stop};
use crate::shape::{Bounds, Path, Point, point};
use crate::spec::{Code, RcColumn};

/// A column and its reinforcement.
pub(super) struct Column<'a> {
    pub concrete: &'a Concrete,
    pub bounds: Bounds,
    pub round: bool,
    pub size: &'a Size,
    pub count: usize,
    pub spiral: bool,
}

/// The bars along one pair of a rectangular column's faces.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    /// The number of spaces between the two corner bars.
    pub spaces: usize,
    /// The centres of the bars.
    pub pitch: f64,
}

pub(super) fn build(spec: &RcColumn, ledger: &mut Ledger) -> Result<Member, Stop> {
    let (width, depth) = match (spec.width, spec.depth, spec.diameter) {
        (Some(width), Some(depth), None) => (width, depth),
        (None, None, Some(diameter)) => (diameter, diameter),
        (_, _, Some(_)) => {
            return Err(Stop::Question(
                "Is the column round or rectangular? Give its diameter or its two sides, not both.".into(),
            ));
        }
        _ => return Err(Stop::Question("What size is the column? Give its width and depth, or its diameter.".into())),
    };
    let round = spec.diameter.is_some();
    let names = if round { ["diameter"; 2] } else { ["width", "depth"] };
    let bounds = Bounds { min: Point::default(), max: point(overall(names[0], width)?, overall(names[1], depth)?) };
    let (size, count) = (Size::new(spec.bars.bar, &spec.bars.prefix)?, bar_count(spec.bars.count)?);
    if !round && (count < 4 || count % 2 == 1) {
        let options = if count < 4 { "4".into() } else { format!("{} or {}", count - 1, count + 1) };
        return Err(Stop::Question(format!(
            "{} cannot be spread symmetrically with one in each corner of a rectangular column. Should it have {options} bars?",
            size.times(count)
        )));
    }
    let spiral = spec.tie.as_ref().is_some_and(|tie| tie.spiral == Some(true));
    if spiral && !round {
        ledger.assumptions.push(Assumption::new("The spiral follows the column's rectangle, and is checked as a tie."));
    }
    let stated = Stated {
        code: spec.code,
        strengths: [spec.fc, spec.fy, spec.fyt],
        exposure: spec.exposure,
        aggregate: spec.aggregate,
        bends: spec.bends,
        link_key: "tie",
        link: spec.tie.as_ref().map(|tie| (tie.bar, &tie.prefix, tie.spacing)),
    };
    let concrete = Concrete::settle(stated, width.unit.system(), &size, ledger)?;
    let column = Column { concrete: &concrete, bounds, round, size: &size, count, spiral };
    let cover =
        concrete.settle_cover(spec.cover, ledger.office.column_cover.as_ref(), ledger, &|cover| column.fit(cover))?;

    let mut cross_ties = false;
    let needed = column.runs(cover).is_some_and(|runs| runs.iter().any(|run| !column.to_hold(*run).is_empty()));
    if let Some(tie) = spec.tie.as_ref().filter(|_| needed) {
        let usual = (true, &*concrete.rules.source("cross-ties"));
        cross_ties = ledger.settle("tie.cross_ties", tie.cross_ties, None, usual, &|&added| {
            if added {
                "Cross-ties of the tie's size are added where the code needs bars held"
            } else {
                "There are no cross-ties"
            }
            .into()
        })?;
    }
    let member = column.member(cover, cross_ties, ledger);
    column.check(&member, cover, needed && !cross_ties, ledger);
    Ok(member)
}

impl Column<'_> {
    /// The inner face of the tie, or the square around it.
    pub fn core(&self, cover: f64) -> Bounds {
        self.bounds.grown(-cover - self.concrete.link_diameter())
    }

    /// How the bars are shared between the faces along X and those along Y, as evenly as can be.
    pub fn runs(&self, cover: f64) -> Option<[Run; 2]> {
        let frame = self.core(cover).grown(-seated(self.size.diameter / 2.0, self.concrete.true_bend()));
        let run = |length: f64, spaces: usize| Run { spaces, pitch: length / spaces as f64 };
        let splits = (1..self.count / 2)
            .map(|along_x| [run(frame.width(), along_x), run(frame.height(), self.count / 2 - along_x)]);
        // Of splits that leave the same least spacing, the first puts the extra bars on the faces along Y.
        let tightest = |[x, y]: &[Run; 2]| (x.pitch.min(y.pitch) * 1e9).round();
        splits.filter(|_| !self.round).min_by(|a, b| tightest(b).total_cmp(&tightest(a)))
    }

    /// The bars anticlockwise, with the tie's corners bent to inside radius `bend`.
    pub fn bars(&self, cover: f64, bend: f64) -> Vec<Rod> {
        let (core, r) = (self.core(cover), self.size.diameter / 2.0);
        let Some(runs) = self.runs(cover) else {
            let at = |i| core.centre() + Point::towards(self.angle(i)) * (core.width() / 2.0 - r);
            return (0..self.count).map(|i| self.size.at(at(i))).collect();
        };
        let (inset, mut bars) = (seated(r, bend), Vec::new());
        let corners = core.corners();
        for side in 0..4 {
            let (from, along) = (corners[side], corners[(side + 1) % 4] - corners[side]);
            let (length, spaces) = (along.length(), runs[side % 2].spaces);
            for offset in (0..spaces).map(|i| inset + (length - 2.0 * inset) * i as f64 / spaces as f64) {
                bars.push(self.size.at(from
                    + along.unit() * offset
                    + along.unit().left() * clearing(r, bend, offset.min(length - offset))));
            }
        }
        bars
    }

    /// The direction of a round column's bar; the first is at the top.
    fn angle(&self, bar: usize) -> f64 {
        FRAC_PI_2 + TAU * bar as f64 / self.count as f64
    }

    fn fit(&self, cover: f64) -> Result<(), String> {
        let (show, core, bend) = (self.concrete.show, self.core(cover), self.concrete.true_bend());
        let room = core.width().min(core.height());
        let inside = if self.concrete.link.is_some() { "the tie" } else { "the cover" };
        let least = if self.round { self.size.diameter } else { 2.0 * seated(self.size.diameter / 2.0, bend) };
        if room < least.max(2.0 * bend) - TOLERANCE {
            let room = show.length(room.max(0.0));
            return Err(format!(
                "There is only {room} inside {inside}, too little for the bars and bends. Enlarge the column or reduce the cover."
            ));
        }
        match closest_pair(&self.bars(cover, bend)).filter(|(a, b)| a.gap(b) < -TOLERANCE) {
            Some((a, b)) => Err(format!(
                "{} would overlap inside {inside}: they are {} thick at {} centres. Enlarge the column or use fewer bars.",
                self.size.times(self.count),
                show.length(self.size.diameter),
                show.length(a.centre.distance(b.centre))
            )),
            None => Ok(()),
        }
    }

    /// Which bars between the corners of a face need a cross-tie, counted from a corner.
    fn to_hold(&self, Run { spaces, pitch }: Run) -> Vec<usize> {
        let rules = self.concrete.rules;
        let reach = rules.unheld_reach(self.size.diameter);
        if !reaches(reach, pitch) {
            return (1..spaces).collect();
        }
        if rules.code == Code::En && reaches(reach, (spaces / 2) as f64 * pitch) {
            return Vec::new();
        }
        // Every second bar from each corner. ACI lets no two unheld bars stand together, as a middle pair would.
        let from_corner = |i: usize| i.min(spaces - i);
        let middle_pair = |i: usize| rules.code == Code::Aci && spaces % 2 == 1 && from_corner(i) == spaces / 2;
        (1..spaces).filter(|&i| from_corner(i) % 2 == 0 || middle_pair(i)).collect()
    }

    fn links(&self, cover: f64, cross_ties: bool, bars: &[Rod]) -> Vec<Link> {
        let (wire, core) = (self.concrete.wire(), self.core(cover));
        let bend = (self.size.diameter / 2.0).max(self.concrete.drawn_bend());
        let Some(runs) = self.runs(cover) else {
            let radius = core.width() / 2.0;
            if self.spiral {
                return vec![wire.turn(core.centre(), radius)];
            }
            // The ends lap by at least 6 in (ACI 25.7.2.4), and each hooks round a bar.
            let lap = (self.concrete.rules.length(6.0, 150.0) / radius * self.count as f64 / TAU).ceil() as usize;
            return vec![wire.circular_hoop(
                core.centre(),
                radius,
                [self.angle(0), self.angle(lap.min(self.count))],
                bend,
            )];
        };
        let mut links = vec![wire.hoop(core, [bend; 4])];
        let inner = core.grown(-bend);
        for (side, run) in runs.into_iter().enumerate().filter(|_| cross_ties) {
            for i in self.to_hold(run) {
                let at = bars[side * runs[0].spaces + i].centre;
                let (from, to) = match side {
                    0 => (point(at.x, inner.min.y), point(at.x, inner.max.y)),
                    _ => (point(inner.min.x, at.y), point(inner.max.x, at.y)),
                };
                // Each half of the column's ties hook away from its middle, so that the pattern is symmetric.
                let (from, to) = if (2 * i > run.spaces) == (side == 0) { (from, to) } else { (to, from) };
                links.push(wire.cross_tie(from, to, bend));
            }
        }
        links
    }

    fn member(&self, cover: f64, cross_ties: bool, ledger: &mut Ledger) -> Member {
        let (show, bounds) = (self.concrete.show, self.bounds);
        let [width, depth] = [bounds.width(), bounds.height()].map(|length| show.length(length));
        let middle = bounds.centre();
        let (title, described, outline) = if self.round {
            (
                format!("Ø{width} concrete column"),
                format!("A round concrete column, {width} in diameter."),
                Path::circle(middle, middle.x),
            )
        } else {
            let title = format!("{} × {depth} concrete column", show.number(bounds.width()));
            (title, format!("A concrete column, {width} along X and {depth} along Y."), Path::polygon(bounds.corners()))
        };
        let mut member = Member::new(title, Material::Concrete, show, outline.into());
        member.bars = self.bars(cover, self.concrete.drawn_bend());
        if self.round {
            member.measures.push(Measure::Diameter(point(0.0, middle.y), point(bounds.max.x, middle.y)));
        } else {
            member.measure_envelope();
        }
        let level = if self.round { middle.y } else { self.core(cover).min.y + self.size.diameter };
        member.measures.push(Measure::Below(point(0.0, if self.round { level } else { 0.0 }), point(cover, level)));

        let label = self.size.times(self.count);
        let arranged = match self.runs(cover) {
            Some([x, y]) => format!("{} along X by {} along Y", x.spaces + 1, y.spaces + 1),
            None => "evenly spaced".into(),
        };
        ledger.trace.push(format!("calc: {label}, {arranged}"));
        member.description.extend([described, format!("Bars: {label}, {arranged}.")]);
        let steel = self.size.area * self.count as f64;
        member.schedule.extend([bar_headings(), ["Main".into(), label.clone(), show.area(steel), arranged]]);
        let upper_right =
            member.bars.iter().max_by(|a, b| a.centre.dot(point(2.0, 1.0)).total_cmp(&b.centre.dot(point(2.0, 1.0))));
        member
            .callouts
            .extend(upper_right.map(|bar| Callout::new(bar.centre + point(bar.diameter / 2.0, 0.0), label, None)));
        self.add_ties(&mut member, cover, cross_ties, ledger);
        self.concrete.describe(&mut member, cover, if self.spiral { "spiral" } else { "tie" }, ledger);

        member.add_gross_properties(None);
        let ratio = steel / self.gross_area();
        member.add_figure("ratio", "Steel ratio As/Ag", ratio, percent(ratio));
        if Concrete::has_strengths(ledger) {
            self.add_interactions(&mut member, cover);
        }
        member
    }

    pub fn gross_area(&self) -> f64 {
        self.bounds.width() * self.bounds.height() * if self.round { FRAC_PI_4 } else { 1.0 }
    }

    fn add_ties(&self, member: &mut Member, cover: f64, cross_ties: bool, ledger: &Ledger) {
        let Some(size) = &self.concrete.link else {
            return member.description.push("No tie, so the cover is to the bars.".into());
        };
        member.links = self.links(cover, cross_ties, &member.bars);
        let (outer, spacing) = (self.bounds.grown(-cover), self.concrete.spacing);
        // The leader meets the tie between two bars, low on the right.
        let at = match self.runs(cover) {
            Some([x, _]) => {
                point(outer.max.x, member.bars[x.spaces].centre.y.midpoint(member.bars[x.spaces + 1].centre.y))
            }
            None => {
                let gaps = (0..self.count).map(|bar| Point::towards(self.angle(bar) + PI / self.count as f64));
                let lean = |towards: &Point| towards.dot(point(3.0, -1.0));
                outer.centre()
                    + gaps.max_by(|a, b| lean(a).total_cmp(&lean(b))).unwrap_or_default() * (outer.width() / 2.0)
            }
        };
        let name = if self.spiral { "spiral" } else { self.concrete.rules.by_code("ties", "links") };
        let label = format!("{} {name}{}", size.label, if spacing.is_some() { " @ " } else { "" });
        member.callouts.push(Callout::new(at, label, spacing));
        let centres = spacing.map(|spacing| format!(" at {}", member.show.length(spacing))).unwrap_or_default();
        let added = member.links.len() - 1;
        let extra = if added > 0 {
            format!(", with {added} cross-tie{} in each set", if added > 1 { "s" } else { "" })
        } else {
            String::new()
        };
        member.description.push(format!(
            "{}: {}{centres}{extra}.",
            if self.spiral { "Spiral" } else { "Ties" },
            size.label
        ));
        if added > 0 {
            member.notes.push(format!("Ties {}{extra}{}.", size.label, ledger.flag("tie.cross_ties")));
        }
        self.concrete.schedule_links(member, [if self.spiral { "Spiral, one turn" } else { "Tie" }, "", "Cross-tie"]);
    }

    fn add_interactions(&self, member: &mut Member, cover: f64) {
        let Point { x: width, y: depth } = self.bounds.max;
        let from_top = member.bars.iter().map(|bar| (depth - bar.centre.y, bar));
        let mut profiles = vec![(
            "X",
            if self.round {
                Profile::of_circle(depth, from_top)
            } else {
                Profile::of_bands(vec![(depth, width)], from_top)
            },
        )];
        if self.runs(cover).is_some_and(|[x, y]| x.spaces != y.spaces || (width - depth).abs() > TOLERANCE) {
            profiles.push((
                "Y",
                Profile::of_bands(vec![(width, depth)], member.bars.iter().map(|bar| (bar.centre.x, bar))),
            ));
        }
        let diagram = |(axis, profile)| interaction::diagram(self.concrete, profile, axis, self.spiral && self.round);
        (member.interactions, member.capacities) = profiles.into_iter().map(diagram).unzip();
    }
}
