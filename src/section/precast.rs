//! Precast girders and their strand patterns.

use std::f64::consts::FRAC_PI_4;

use super::ledger::{Ledger, Outcome, Rule, TOLERANCE, reaches, within};
use super::member::{closest_pair, resultant};
use super::steel::unknown_section;
use super::{Callout, Material, Measure, Member, Rod, Show};
use crate::catalog::{self, FirmSections, PrecastFamily, PrecastShape, StrandLine};
use crate::finding::{Assumption, Check, Stop, Verdict};
use crate::rules::{Rules, strand_area};
use crate::shape::{Path, Point, point};
use crate::spec::{Code, Fill, Precast};
use crate::units::{INCH, Length, System, Unit};

const COVER: Rule = Rule("Strand cover", "precast-cover", ["20.5.1.3.3", ""]);
const SPACING: Rule = Rule("Strand spacing", "strand-spacing", ["25.2.4", ""]);
/// A grid larger than this either way is not a real one.
const LARGEST_GRID: usize = 50;

pub(super) fn build(spec: &Precast, ledger: &mut Ledger) -> Result<Member, Stop> {
    let shape = catalog::resolve(&spec.section).and_then(|name| catalog::precast(&name));
    let shape = shape.ok_or_else(|| unknown_section(&spec.section, "precast", &FirmSections::default()))?;
    ledger.trace.push(format!("lookup {}: {}", shape.name, shape.description()));
    let mut member = Member::new(shape.title(), Material::Concrete, Show(System::Us), shape.outline());
    let middle = member.outline.bounds().centre().x;

    let usual = (Length::new(0.5, Unit::IN), "strand-sizes");
    let size =
        ledger.settle("strand_diameter", spec.strand_diameter, None, usual, &|size| format!("The strand is {size}"))?;
    let diameter = within("strand diameter", size, 0.004, 0.03)?;
    let fill = ledger.settle("fill", spec.fill, None, (Fill::Symmetric, "strand-grids"), &|fill| {
        format!("Strands fill rows from the bottom, {}", fill_name(*fill))
    })?;
    let grid = grid(spec, &shape, middle, ledger)?;
    let (wanted, positions) = (spec.strands as usize, grid.iter().map(Vec::len).sum::<usize>());
    if wanted > positions {
        let whose = if spec.rows.is_empty() {
            format!("The bottom flange of the {}", shape.title())
        } else {
            "The given grid".into()
        };
        return Err(Stop::Impossible(format!(
            "{whose} has {positions} strand positions, too few for {wanted}. Use fewer strands or a larger girder, or give a grid under `rows`."
        )));
    }
    // An unusual size still has a centroid, which is all that its stand-in area is used for.
    let area = strand_area(diameter);
    let rod = |centre| Rod {
        centre,
        diameter,
        area: area.unwrap_or(FRAC_PI_4 * diameter * diameter),
        size: size.to_string(),
    };
    let rows: Vec<Vec<Rod>> =
        filled(&grid, wanted, fill).into_iter().map(|row| row.into_iter().map(rod).collect()).collect();
    member.strands = rows.concat();
    if let Some(lost) = member.strands.iter().find(|rod| member.outline.depth_of(rod.centre) < diameter / 2.0) {
        let height = member.show.length(lost.centre.y);
        return Err(Stop::Impossible(format!(
            "The row of strands {height} above the soffit leaves the concrete. Shorten or move that row."
        )));
    }
    if closest_pair(&member.strands).is_some_and(|(a, b)| a.gap(b) < -TOLERANCE) {
        return Err(Stop::Impossible(format!(
            "Strands of {size} overlap on that grid. Space the rows and strands farther apart."
        )));
    }

    member.description.push(format!("A precast {}.", shape.title()));
    member.description.push(format!("Strands: {wanted} of {size}, {}.", fill_name(fill)));
    member.notes.push(format!("{wanted} seven-wire strands of {size}{}.", ledger.flag("strand_diameter")));
    add_rows(&mut member, &rows, area.is_some());
    add_notes(&mut member, &shape, spec, ledger);
    dimension(&mut member, &shape, &rows);
    if shape.published.is_some() {
        member.add_gross_properties(None);
    }
    if wanted > 0 {
        let (total, centroid) = resultant(&member.strands);
        if area.is_some() {
            member.add_figure("strand_area", "Strand area", total, member.show.area(total));
        }
        member.add_length("strand_height", "Strand centroid above the soffit", centroid.y);
        if shape.published.is_some() {
            member.add_length(
                "eccentricity",
                "Strand eccentricity",
                member.outline.properties().centroid.y - centroid.y,
            );
        }
        check(&member, spec, centroid.x - middle, ledger)?;
    }
    Ok(member)
}

fn fill_name(fill: Fill) -> &'static str {
    if fill == Fill::Symmetric { "symmetric about the centreline" } else { "each from the left" }
}

/// The permitted positions, by rows from the bottom.
fn grid(spec: &Precast, shape: &PrecastShape, middle: f64, ledger: &mut Ledger) -> Result<Vec<Vec<Point>>, Stop> {
    if spec.rows.is_empty() && spec.strand_spacing.is_some() {
        return Err(Stop::Question(
            "A strand spacing needs a grid of your own. How many strands are in each row, and at what heights?".into(),
        ));
    }
    if spec.rows.is_empty() {
        return Ok(shape.rows.iter().map(StrandLine::positions).collect());
    }
    if spec.rows.len() > LARGEST_GRID || spec.rows.iter().any(|row| !(1..=LARGEST_GRID).contains(&(row.count as usize)))
    {
        return Err(Stop::Invalid(format!(
            "A strand grid has up to {LARGEST_GRID} `rows`, each of 1 to {LARGEST_GRID} positions."
        )));
    }
    let usual = (Length::new(2.0, Unit::IN), "strand-grids");
    let pitch = ledger.settle("strand_spacing", spec.strand_spacing, None, usual, &|pitch| {
        format!("Strands in a row are {pitch} apart")
    })?;
    let pitch = within("strand spacing", pitch, 0.001, 2.0)?;
    let mut rows = Vec::new();
    for row in &spec.rows {
        let (y, half) = (within("height of a strand row", row.height, 0.0, 5.0)?, f64::from(row.count - 1) / 2.0);
        rows.push((0..row.count).map(|i| point(middle + (f64::from(i) - half) * pitch, y)).collect::<Vec<_>>());
    }
    rows.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    Ok(rows)
}

/// The positions that `count` strands take. A part row is spread in pairs from its ends, with an odd one near the middle.
fn filled(grid: &[Vec<Point>], mut count: usize, fill: Fill) -> Vec<Vec<Point>> {
    let mut rows = Vec::new();
    for row in grid {
        let (taken, places) = (count.min(row.len()), row.len());
        count -= taken;
        let mut chosen: Vec<usize> = match fill {
            Fill::LeftToRight => (0..taken).collect(),
            Fill::Symmetric => {
                (0..taken / 2).map(|pair| pair * (places / 2) / (taken / 2)).flat_map(|i| [i, places - 1 - i]).collect()
            }
        };
        if chosen.len() < taken {
            chosen.extend((0..places.div_ceil(2)).rev().find(|i| !chosen.contains(i)));
        }
        chosen.sort_unstable();
        rows.extend((taken > 0).then(|| chosen.into_iter().map(|i| row[i]).collect()));
    }
    rows
}

fn add_rows(member: &mut Member, rows: &[Vec<Rod>], known_area: bool) {
    let show = member.show;
    member.schedule.push(["Row", "Strands", "Area", "Above soffit"].map(Into::into));
    for (i, row) in rows.iter().enumerate() {
        let (end, count) = (&row[row.len() - 1], row.len());
        let area = if known_area { show.area(resultant(row).0) } else { String::new() };
        member.schedule.push([(i + 1).to_string(), format!("{count} × {}", end.size), area, show.length(end.centre.y)]);
        let label = format!("{count} strand{}, y = ", if count > 1 { "s" } else { "" });
        member.callouts.push(Callout::new(end.centre + point(end.diameter / 2.0, 0.0), label, Some(end.centre.y)));
    }
    let counts: Vec<String> = rows.iter().map(|row| row.len().to_string()).collect();
    member.description.extend((rows.len() > 1).then(|| format!("Rows from the bottom: {}.", counts.join(", "))));
}

fn add_notes(member: &mut Member, shape: &PrecastShape, spec: &Precast, ledger: &mut Ledger) {
    let mut assume = |note: &str| {
        ledger.assumptions.push(Assumption::cited(note, "strand-grids"));
        member.notes.push(note.into());
    };
    match shape.family {
        _ if !spec.rows.is_empty() => {}
        PrecastFamily::IndotBox => assume("The strand grid is that of Zhang et al. (arXiv 2507.19771)."),
        _ if shape.grid_sourced => assume("The strand grid is that of WSDOT's PGSuper; agencies differ."),
        _ => assume("The strand grid is derived from that of a like shape; agencies differ."),
    }
    if shape.published.is_none() {
        assume("NOMINAL ENVELOPE ONLY, inferred from the name: voids, keys and chamfers are unknown.");
    } else {
        member.notes.push(format!("Outline from the {}.", shape.source()));
    }
    let keys = if shape.family == PrecastFamily::AashtoSlab { ", shear keys" } else { "" };
    member.notes.push(format!("y is measured from the soffit. Stirrups{keys} and chamfers are not shown."));
}

fn dimension(member: &mut Member, shape: &PrecastShape, rows: &[Vec<Rod>]) {
    let middle = member.outline.bounds().centre();
    member.centreline = Some(middle.x);
    member.measure_envelope();
    if matches!(shape.family, PrecastFamily::AashtoI | PrecastFamily::PciBulbTee) {
        let mut left: Vec<Point> =
            member.outline.solids[0].vertices.iter().map(|it| it.at).filter(|p| p.x < middle.x).collect();
        left.sort_by(|a, b| a.y.total_cmp(&b.y));
        // A wide top flange has tapers too shallow to dimension legibly, so then only the upright faces are.
        let shown = left.windows(2).filter(|pair| left.len() <= 6 || pair[0].x == pair[1].x);
        member.measures.extend(shown.map(|pair| Measure::Left(pair[0], pair[1])));
        let web = left.iter().map(|p| middle.x - p.x).fold(f64::MAX, f64::min);
        member.callouts.push(Callout::new(point(middle.x + web, middle.y * 1.2), "web ", Some(2.0 * web)));
    }
    let circles: Vec<(Point, f64)> = member.outline.holes.iter().filter_map(Path::as_circle).collect();
    if let Some(&(last, radius)) = circles.last() {
        let centres: Vec<Point> =
            [point(0.0, 2.0 * middle.y)].into_iter().chain(circles.iter().map(|void| void.0)).collect();
        member.measures.extend(centres.windows(2).map(|pair| Measure::Above(pair[0], pair[1])));
        member.callouts.push(Callout::new(last + point(radius, 0.0), "void Ø", Some(2.0 * radius)));
        let sizes: Vec<String> = circles.iter().map(|void| member.show.number(2.0 * void.1)).collect();
        member.notes.push(format!("Void diameters {} in, at mid-depth.", sizes.join(", ")));
    } else if let Some(void) = member.outline.holes.first().map(Path::bounds) {
        let [low, high] = [void.min.y, void.max.y].map(|y| point(void.min.x, y));
        member.measures.extend([Measure::Left(Point::default(), low), Measure::Left(low, high)]);
        member.callouts.push(Callout::new(point(2.0 * middle.x, middle.y * 0.8), "web ", Some(void.min.x)));
    }
    if let Some([first, second, ..]) = rows.first().map(Vec::as_slice) {
        member.measures.push(Measure::Below(first.centre, second.centre));
    }
}

fn check(member: &Member, spec: &Precast, offset: f64, ledger: &mut Ledger) -> Result<(), Stop> {
    let (show, strands) = (member.show, &member.strands);
    let (status, message) = match offset.abs() {
        ..1e-6 => (Verdict::Pass, "The strands' centroid is on the centreline.".into()),
        off => (
            Verdict::Fail,
            format!(
                "The pattern is eccentric: its centroid is {} {} of the centreline, which bends the girder sideways. Use an even count, filled symmetrically.",
                show.length(off),
                if offset < 0.0 { "left" } else { "right" }
            ),
        ),
    };
    let source = Some("strand-grids".to_owned());
    ledger.checks.push(Check { rule: "Strand symmetry".into(), status, message, source: source.clone() });

    let code = ledger.settle("code", spec.code, None, (Code::Aci, "default-code"), &|&code| {
        format!("Checked to {}, not to AASHTO LRFD", Rules { code, system: System::Us }.title())
    })?;
    if code == Code::En {
        let message = "Corbel has no EN 1992-1-1 rules for strands.".into();
        ledger.checks.push(Check {
            rule: "Strand cover and spacing".into(),
            status: Verdict::NotChecked,
            message,
            source,
        });
        return Ok(());
    }
    let (rules, diameter) = (Rules { code, system: System::Us }, strands[0].diameter);
    let cover = strands.iter().map(|rod| member.outline.solids[0].distance(rod.centre)).fold(f64::MAX, f64::min)
        - diameter / 2.0;
    let least = INCH * if diameter > 0.626 * INCH { 1.5 } else { 1.25 };
    let found = format!(
        "{} to the outside; at least {} for plant-made members in the weather",
        show.length(cover),
        show.length(least)
    );
    ledger.judge(
        rules,
        COVER,
        Outcome::new(reaches(cover, least), found, "Move the strands inward", &["strand_diameter"]),
    );
    if let Some((a, b)) = closest_pair(strands) {
        let centres = a.centre.distance(b.centre);
        let relaxed = [(0.5, 1.75), (0.6, 2.0)]
            .into_iter()
            .find(|(size, _)| diameter < (size + 0.005) * INCH)
            .map(|(_, least)| least * INCH);
        let least = relaxed.unwrap_or(f64::MAX).min(4.0 * diameter);
        let found = format!("{} centres; at least {}", show.length(centres), show.length(least));
        let mut outcome = Outcome::new(
            reaches(centres, least),
            found,
            "Use a wider grid or a smaller strand",
            &["strand_diameter", "strand_spacing"],
        );
        outcome.provided = (!reaches(centres, 4.0 * diameter)).then(|| "the concrete has 4000 psi at transfer".into());
        ledger.judge(rules, SPACING, outcome);
    }
    Ok(())
}
