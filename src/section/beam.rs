//! Rectangular, T and L beams.

use super::beam_layout::{Cage, Face, Layout, Row, Stirrups};
use super::concrete::{Concrete, Stated, bar_headings};
use super::ledger::{Ledger, overall, within};
use super::member::resultant;
use super::show::percent;
use super::strength::Profile;
use super::{Callout, Material, Measure, Member, Rod, Show};
use crate::finding::{Assumption, Stop};
use crate::shape::{Bounds, Path, point};
use crate::spec::{RcBeam, Side};
use crate::units::Length;

/// More layers, bars or legs than these are not a real beam.
const MOST_LAYERS: usize = 40;
const MOST_BARS: usize = 1000;
const MOST_LEGS: u32 = 20;

/// A beam that fits.
pub(super) struct Beam<'a> {
    pub cage: Cage<'a>,
    pub concrete: &'a Concrete,
    /// The whole of the flange, web included.
    pub flange: Option<Bounds>,
    pub cover: f64,
    /// The bars as drawn.
    pub drawn: Layout,
    /// The bars as the true bend leaves them.
    pub built: Layout,
    pub stirrups: Option<Stirrups>,
}

pub(super) fn build(spec: &RcBeam, ledger: &mut Ledger) -> Result<Member, Stop> {
    let (web, flange) = web_and_flange(spec, ledger)?;
    let faces = [(Face::Top, &spec.top), (Face::Middle, &spec.middle), (Face::Bottom, &spec.bottom)];
    let layers =
        faces.into_iter().flat_map(|(face, layers)| layers.iter().enumerate().map(move |(i, it)| (face, i, it)));
    if layers.clone().count() > MOST_LAYERS {
        return Err(Stop::Invalid(format!("The beam has over {MOST_LAYERS} layers of bars; give fewer.")));
    }
    let rows: Vec<Row> = layers.map(|(face, index, layer)| Row::new(face, index, layer)).collect::<Result<_, _>>()?;
    if rows.iter().map(|row| row.sizes.len()).sum::<usize>() > MOST_BARS {
        return Err(Stop::Invalid(format!("The beam has over {MOST_BARS} bars; give fewer.")));
    }
    let Some(largest) = rows.iter().flat_map(|row| &row.sizes).max_by(|a, b| a.diameter.total_cmp(&b.diameter)) else {
        return Err(Stop::Question(
            "What bars does the beam have? Give at least one layer, such as 3H20 bottom.".into(),
        ));
    };
    let stated = Stated {
        code: spec.code,
        strengths: [spec.fc, spec.fy, spec.fyt],
        exposure: spec.exposure,
        aggregate: spec.aggregate,
        bends: spec.bends,
        link_key: "stirrup",
        link: spec.stirrup.as_ref().map(|stirrup| (stirrup.bar, &stirrup.prefix, stirrup.spacing)),
    };
    let concrete = Concrete::settle(stated, spec.width.unit.system(), largest, ledger)?;
    let cage = Cage { concrete: &concrete, web, rows: &rows, legs: legs(spec, ledger)? };
    let (cover, gap) = cover_and_gap(spec, &cage, ledger)?;
    let drawn = cage.layout(cover, gap, concrete.drawn_bend());
    let beam = Beam {
        stirrups: concrete.link.is_some().then(|| cage.stirrups(&drawn)),
        built: cage.layout(cover, gap, concrete.true_bend()),
        concrete: &concrete,
        cage,
        flange,
        cover,
        drawn,
    };
    beam.check(ledger);
    let mut member = beam.member(ledger);
    if let Some(gap) = spec.layer_gap {
        member.description.push(format!("Clear gap between layers {gap}."));
    }
    beam.add_capacities(&mut member, ledger);
    Ok(member)
}

fn web_and_flange(spec: &RcBeam, ledger: &mut Ledger) -> Result<(Bounds, Option<Bounds>), Stop> {
    let (width, depth) = (overall("width", spec.width)?, overall("depth", spec.depth)?);
    let web = |left: f64| Bounds { min: point(left, 0.0), max: point(left + width, depth) };
    let Some(flange) = &spec.flange else { return Ok((web(0.0), None)) };
    let (span, thickness) = (overall("flange width", flange.width)?, overall("flange thickness", flange.thickness)?);
    if span <= width + 1e-6 {
        return Err(Stop::Impossible(format!(
            "The flange, {} wide overall, is no wider than the {} web. Give its width with the web included.",
            flange.width, spec.width
        )));
    }
    if thickness >= depth - 1e-6 {
        return Err(Stop::Impossible(format!(
            "The flange, {} thick, takes up all of the {} depth. Give the depth with the flange included.",
            flange.thickness, spec.depth
        )));
    }
    let side = ledger.settle("flange.side", flange.side, None, (Side::Both, "default-drawing"), &|side| {
        format!("The flange projects on {}", side_name(*side))
    })?;
    let share = match side {
        Side::Both => 0.5,
        Side::Left => 1.0,
        Side::Right => 0.0,
    };
    Ok((web((span - width) * share), Some(Bounds { min: point(0.0, depth - thickness), max: point(span, depth) })))
}

fn side_name(side: Side) -> &'static str {
    match side {
        Side::Both => "both sides",
        Side::Left => "the left",
        Side::Right => "the right",
    }
}

fn legs(spec: &RcBeam, ledger: &mut Ledger) -> Result<usize, Stop> {
    let Some(stirrup) = &spec.stirrup else { return Ok(0) };
    let say = |legs: &u32| format!("The stirrup is closed, with {legs} legs");
    match ledger.settle("stirrup.legs", stirrup.legs, None, (2, "default-links"), &say)? {
        legs @ 2..=MOST_LEGS => Ok(legs as usize),
        1 => Err(Stop::Declined("Corbel draws closed stirrups of two or more legs, not single-leg ones.".into())),
        legs => Err(Stop::Invalid(format!("The stirrup has {legs} legs; give from 2 to {MOST_LEGS}."))),
    }
}

/// Settles the cover and the gap between layers. Neither is assumed so large that the bars cannot fit.
fn cover_and_gap(spec: &RcBeam, cage: &Cage, ledger: &mut Ledger) -> Result<(f64, f64), Stop> {
    let (concrete, office) = (cage.concrete, ledger.office.beam_cover.as_ref());
    let stacked = cage.rows.iter().any(|row| row.face != Face::Middle && row.index > 0);
    if !stacked || spec.layer_gap.is_some() {
        let gap = spec.layer_gap.map_or(Ok(0.0), |gap| within("gap between layers", gap, 0.0, 5.0))?;
        return Ok((concrete.settle_cover(spec.cover, office, ledger, &|cover| cage.fit(cover, gap))?, gap));
    }
    let least = concrete.rules.gap_between_layers(concrete.largest, concrete.aggregate);
    let usual =
        ledger.default("layer_gap", None, (concrete.rounded_up(least.max(concrete.largest)), "default-cover"))?;
    within("gap between layers", usual.value, 0.0, 0.3)?;
    let mut gaps = vec![usual.value];
    while let Some(next) = gaps.last().map(|gap| gap.si() - concrete.show.step()).filter(|next| *next > -1e-9) {
        gaps.push(concrete.rounded_up(next.max(0.0)));
    }
    let widest = |cover: f64| gaps.iter().copied().find(|gap| cage.fit(cover, gap.si()).is_ok());
    let tightest = gaps[gaps.len() - 1].si();
    let cover = concrete.settle_cover(spec.cover, office, ledger, &|cover| cage.fit(cover, tightest))?;
    let gap: Length = widest(cover).unwrap_or(usual.value);
    let why = if gap == usual.value { String::new() } else { format!(", since they do not fit {} apart", usual.value) };
    ledger.record(
        "layer_gap",
        &gap,
        Assumption::cited(format!("The clear gap between layers is {gap}{why}."), usual.source),
    );
    Ok((cover, gap.si()))
}

/// The bars of one face, taken as the tension steel.
pub(super) struct Tension {
    pub face: Face,
    pub area: f64,
    /// The effective depth, to their centroid.
    pub depth: f64,
}

impl Beam<'_> {
    /// Each of the two faces that has bars, the one with more steel first.
    pub fn tension_faces(&self) -> Vec<Tension> {
        let tension = |face| {
            let (area, centroid) =
                resultant(self.rows(&self.drawn).filter(|(row, _)| row.face == face).flat_map(|(_, rods)| rods));
            let depth = if face == Face::Top { centroid.y } else { self.cage.web.height() - centroid.y };
            (area > 0.0).then_some(Tension { face, area, depth })
        };
        let mut faces: Vec<Tension> = [Face::Bottom, Face::Top].into_iter().filter_map(tension).collect();
        if faces.is_empty() {
            faces.extend(tension(Face::Middle));
        }
        if faces.len() == 2 && faces[1].area > faces[0].area * 1.000_001 {
            faces.reverse();
        }
        faces
    }

    pub fn rows<'b>(&'b self, layout: &'b Layout) -> impl Iterator<Item = (&'b Row, &'b Vec<Rod>)> + Clone {
        self.cage.rows.iter().zip(&layout.rows)
    }

    /// The concrete and bars as seen from the compressed face, with `face` in tension.
    pub fn profile(&self, face: Face) -> Profile {
        let web = self.cage.web;
        let mut bands = match self.flange {
            Some(flange) => vec![(flange.height(), flange.width()), (flange.min.y, web.width())],
            None => vec![(web.height(), web.width())],
        };
        if face == Face::Top {
            bands.reverse();
        }
        let depth = |rod: &Rod| if face == Face::Top { rod.centre.y } else { web.height() - rod.centre.y };
        Profile::of_bands(bands, self.drawn.rows.iter().flatten().map(|rod| (depth(rod), rod)))
    }

    fn outline(&self) -> Path {
        let web = self.cage.web;
        let Some(flange) = self.flange else { return Path::polygon(web.corners()) };
        let under = flange.min.y;
        let right = [point(web.max.x, under), point(flange.max.x, under)]
            .into_iter()
            .filter(|_| flange.max.x > web.max.x + 1e-9);
        let left = [flange.min, point(web.min.x, under)].into_iter().filter(|_| web.min.x > 1e-9);
        let top = [flange.max, point(0.0, flange.max.y)];
        Path::polygon([web.min, point(web.max.x, 0.0)].into_iter().chain(right).chain(top).chain(left))
    }

    fn member(&self, ledger: &mut Ledger) -> Member {
        let (show, web) = (self.concrete.show, self.cage.web);
        let side = self.flange.map(|flange| match (web.min.x > 1e-9, flange.max.x > web.max.x + 1e-9) {
            (true, true) => Side::Both,
            (true, false) => Side::Left,
            _ => Side::Right,
        });
        let kind = side.map_or("beam", |side| if side == Side::Both { "T beam" } else { "L beam" });
        let title = format!("{} × {} concrete {kind}", show.number(web.width()), show.length(web.height()));
        let mut member = Member::new(title, Material::Concrete, show, self.outline().into());
        member.bars = self.drawn.rows.concat();
        member.measure_envelope();
        member.description.push(format!(
            "A concrete {kind}, {} wide and {} deep.",
            show.length(web.width()),
            show.length(web.height())
        ));
        if let Some((flange, side)) = self.flange.zip(side) {
            let [width, thickness] = [flange.width(), flange.height()].map(|length| show.length(length));
            member
                .description
                .push(format!("Flange {width} wide overall and {thickness} thick, projecting on {}.", side_name(side)));
            if side == Side::Right {
                // A dimension on the left would have to cross the web.
                let tip = point(flange.max.x, flange.min.y + flange.height() / 5.0);
                member.callouts.push(Callout::new(tip, "flange t = ", Some(flange.height())));
            } else {
                member.measures.push(Measure::Left(flange.min, point(0.0, flange.max.y)));
            }
        }
        member.measures.push(Measure::Below(
            web.min,
            point(web.min.x + self.cover, self.drawn.core.min.y + self.concrete.largest),
        ));
        self.add_rows(&mut member, show, ledger);
        self.add_stirrups(&mut member);
        self.concrete.describe(&mut member, self.cover, "stirrup", ledger);
        member.notes.extend(self.flange.map(|_| "Flange reinforcement is not shown.".into()));

        member.add_gross_properties(None);
        for Tension { face, area, depth } in self.tension_faces() {
            let (keys, names) = match face {
                Face::Top => (["d_top", "ratio_top"], ["Effective depth to top steel", "Top steel ratio As/(bw d)"]),
                _ => {
                    (["d_bottom", "ratio_bottom"], ["Effective depth to bottom steel", "Bottom steel ratio As/(bw d)"])
                }
            };
            let ratio = area / (web.width() * depth);
            member.add_length(keys[0], names[0], depth);
            member.add_figure(keys[1], names[1], ratio, percent(ratio));
        }
        member
    }

    /// Labels, lists and describes each layer. Like middle layers share one label.
    fn add_rows(&self, member: &mut Member, show: Show, ledger: &mut Ledger) {
        member.schedule.push(bar_headings());
        let rows: Vec<_> = self.rows(&self.drawn).collect();
        let alike =
            |(a, _): &(&Row, _), (b, _): &(&Row, _)| a.face == Face::Middle && b.face == a.face && a.label == b.label;
        for group in rows.chunk_by(alike) {
            let (row, rods) = group[0];
            let several = rows.iter().filter(|(other, _)| other.face == row.face).count() > group.len();
            let layer = if several { format!(", layer {}", row.index + 1) } else { String::new() };
            let (position, bars) = match (row.face, &row.sizes[..], group.len()) {
                (Face::Middle, [left, right], count) if left == right && count > 1 => {
                    ("side".to_owned(), format!("{} each face", left.times(count)))
                }
                (_, _, 1) => (format!("{}{layer}", row.face.name()), row.label.clone()),
                (_, _, count) => ("middle".to_owned(), format!("{count} layers of {}", row.label)),
            };
            let end = &rods[rods.len() - 1];
            let label = if position == "side" { bars.clone() } else { format!("{bars} {position}") };
            member.callouts.push(Callout::new(end.centre + point(end.diameter / 2.0, 0.0), label, None));
            let position = position[..1].to_uppercase() + &position[1..];
            member.description.push(format!("{position}: {bars}."));
            let area = group.iter().flat_map(|(_, rods)| *rods).map(|rod| rod.area).sum();
            let level = if group.len() == 1 {
                format!("{} above soffit", show.length(end.centre.y))
            } else {
                "evenly spaced".into()
            };
            let across: Vec<String> = rods.iter().map(|rod| show.number(rod.centre.x)).collect();
            ledger.trace.push(format!(
                "calc: {position} bars at y = {}, x = {}",
                show.length(end.centre.y),
                across.join(", ")
            ));
            member.schedule.push([position, bars, show.area(area), level]);
        }
    }

    fn add_stirrups(&self, member: &mut Member) {
        let (Some(stirrups), Some(size)) = (&self.stirrups, &self.concrete.link) else {
            member.description.push("No stirrup, so the cover is to the bars.".into());
            return;
        };
        member.links = stirrups.links.clone();
        let (core, spacing) = (self.drawn.core, self.concrete.spacing);
        // The leader meets the right leg in the widest gap between layers.
        let mut levels: Vec<f64> =
            self.drawn.rows.iter().map(|rods| rods[0].centre.y).chain([core.min.y, core.max.y]).collect();
        levels.sort_by(f64::total_cmp);
        let widest = levels.windows(2).max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
        let y = widest.map_or(core.centre().y, |pair| pair[0].midpoint(pair[1]));
        let legs = if self.cage.legs > 2 { format!("{}-leg ", self.cage.legs) } else { String::new() };
        let name = self.concrete.rules.by_code("stirrups", "links");
        let label = format!("{legs}{} {name}{}", size.label, if spacing.is_some() { " @ " } else { "" });
        member.callouts.push(Callout::new(point(core.max.x + size.diameter, y), label, spacing));
        let centres = spacing.map(|spacing| format!(" at {}", member.show.length(spacing))).unwrap_or_default();
        member.description.push(format!("Stirrups: {legs}{}{centres}.", size.label));
        if self.cage.rows.iter().all(|row| row.face != Face::Top) {
            member.description.push("No top bars; the stirrup still closes, at its code bend.".into());
        }
        self.concrete.schedule_links(member, ["Stirrup", "Inner stirrup", "Single leg"]);
    }
}
