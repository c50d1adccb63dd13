//! Catalog steel sections and welded plate girders.

use std::f64::consts::FRAC_PI_4;

use super::ledger::{Ledger, overall, within};
use super::show::listed;
use super::{Callout, Material, Measure, Member, Show};
use crate::catalog::{self, FirmSections, Form, SteelShape, Table};
use crate::finding::{Assumption, Stop};
use crate::shape::{Bounds, Edge, Path, Point, Region, point};
use crate::spec::{Code, Plate, PlateGirder, Steel};

/// The question to ask about a name that no catalog of this `kind` has.
pub(super) fn unknown_section(typed: &str, kind: &str, firm: &FirmSections) -> Stop {
    if let Some(name) = catalog::resolve(typed) {
        return Stop::Question(format!("{name} is not a {kind} section. Is the kind or the name wrong?"));
    }
    let quoted: String = typed.chars().take(60).collect();
    let nearest = listed(&firm.nearest(typed, 4), "or");
    Stop::Question(format!("{quoted:?} is not in the catalogs. Did you mean {nearest}?"))
}

pub(super) fn rolled(spec: &Steel, firm: &FirmSections, ledger: &mut Ledger) -> Result<Member, Stop> {
    let shape = firm.steel(&spec.section).ok_or_else(|| unknown_section(&spec.section, "steel", firm))?;
    let own = matches!(shape.table, Table::Firm(..));
    let name = catalog::resolve(&spec.section).filter(|_| !own).unwrap_or_else(|| shape.name.into());
    let (show, source) = (Show(shape.system()), shape.table.title());
    if own {
        ledger.assumptions.push(Assumption::cited(format!("{name} is the firm's own section."), source));
    }
    ledger.trace.push(format!("lookup {name}: {}", shape.description()));
    let mut member = Member::new(format!("{name} {}", shape.family()), Material::Steel, show, shape.outline());
    let twin = shape.twin.map(|twin| format!(" ({twin})")).unwrap_or_default();
    member.description.push(format!("{name}{twin}: steel {}.", shape.summary()));
    member.notes.push(format!("Dimensions from {}{source}.", if own { "" } else { "the " }));
    member.notes.extend(shape.twin.map(|twin| format!("The same section as {twin}.")));
    for (note, assumed) in remarks(&name, &shape, show) {
        if assumed {
            ledger.assumptions.push(Assumption::cited(note.clone(), "steel-outlines"));
        }
        member.notes.push(note);
    }
    dimension(&mut member, &shape);
    member.add_gross_properties(Some([shape.area, shape.ix, shape.iy]));
    member.add_figure("j", "Torsion constant J", shape.j, show.power(shape.j, 4));
    member.add_figure("mass", "Weight", shape.mass, show.mass(shape.mass));
    note_unused_code(spec.code, ledger);
    Ok(member)
}

/// What a reader of the outline should know, and whether it was Corbel's choice.
fn remarks(name: &str, shape: &SteelShape, show: Show) -> Vec<(String, bool)> {
    let mut notes = Vec::new();
    if let Some(nominal) = shape.nominal_wall {
        notes.push((
            format!(
                "The design wall, {}, is drawn; the nominal wall is {}.",
                show.length(shape.web),
                show.length(nominal)
            ),
            true,
        ));
    } else if shape.is_aisc() {
        let fitted = if shape.name.starts_with("MC") { ", and the flange slope is approximate" } else { "" };
        notes.push((format!("Radii are derived from k(des){fitted}."), false));
    } else if shape.form == Form::Box && shape.table == Table::European {
        let note = match (shape.name.ends_with("CF"), name.ends_with("CF")) {
            (true, true) => ("Cold-formed (EN 10219).", false),
            (true, false) => {
                ("Cold-formed (EN 10219), since the tables have no hot-finished section of this size.", true)
            }
            _ => ("Hot-finished (EN 10210); a name ending in CF gives the cold-formed corners.", true),
        };
        notes.push((note.0.into(), note.1));
    }
    if shape.is_aisc() && name != shape.name {
        notes.push((format!("{name} is taken as the Canadian name of {}.", shape.name), true));
    }
    if shape.form == Form::DoubleAngle && shape.gap == 0.0 {
        notes.push(("The angles touch, since the name gives no gap.".into(), true));
    }
    if !shape.published {
        notes.push(("Properties are computed from the outline.".into(), false));
    }
    notes
}

fn dimension(member: &mut Member, shape: &SteelShape) {
    let bounds = member.outline.bounds();
    let (b, d, tw, tf, middle) = (bounds.max.x, shape.depth, shape.web, shape.flange, bounds.centre());
    let thickness = |at: Point, name: &str, size: f64| Callout::new(at, format!("{name} = "), Some(size));
    let face = |x: f64, y: f64, level: f64| (point(x, level), point(y, level));
    let (bottom, top) = (face(0.0, b, 0.0), face(0.0, b, d));
    // A tapered flange has its tabulated thickness at one place only.
    let flange_at = if shape.slope > 0.0 { point(b - shape.flange_at, d - tf) } else { point(b, d - tf / 2.0) };
    let web_at = |x: f64| thickness(point(x, d * 0.45), "tw", tw);
    let (measures, mut callouts) = match shape.form {
        Form::I | Form::Channel => {
            let web = if shape.form == Form::I { (b + tw) / 2.0 } else { tw };
            (
                vec![Measure::Left(bottom.0, top.0), Measure::Below(bottom.0, bottom.1)],
                vec![thickness(flange_at, "tf", tf), web_at(web)],
            )
        }
        Form::Tee => {
            let depth = Measure::Left(point((b - tw) / 2.0, 0.0), top.0);
            (
                vec![depth, Measure::Above(top.0, top.1)],
                vec![thickness(flange_at, "tf", tf), thickness(point((b + tw) / 2.0, (d - tf) * 0.25), "tw", tw)],
            )
        }
        Form::Angle => (
            vec![Measure::Left(bottom.0, top.0), Measure::Below(bottom.0, bottom.1)],
            vec![thickness(point(tw, (d + tw) * 0.6), "t", tw)],
        ),
        Form::DoubleAngle => {
            let (back, other) = (point(shape.width, d), point(shape.width + shape.gap, d));
            let mut measures = vec![
                Measure::Left(point(shape.width - tw, 0.0), top.0),
                Measure::Above(top.0, back),
                Measure::Above(other, top.1),
            ];
            measures.push(Measure::Below(point(back.x, 0.0), point(other.x, 0.0)));
            (measures, vec![thickness(point(other.x + tw, (d - tw) * 0.25), "t", tw)])
        }
        Form::Box => {
            let r = shape.root_radius;
            (
                vec![Measure::Left(point(r, 0.0), point(r, d)), Measure::Below(point(0.0, r), point(b, r))],
                vec![thickness(point(b, d * 0.4), "t", tw)],
            )
        }
        Form::Round => {
            let across = face(0.0, b, middle.y);
            (
                vec![Measure::Diameter(across.0, across.1)],
                vec![thickness(middle + Point::towards(FRAC_PI_4 / 2.0) * middle.x, "t", tw)],
            )
        }
    };
    let roots = member.outline.solids.iter().flat_map(Path::edges).filter_map(|edge| match edge {
        // The end of the arc nearer mid-depth keeps a leader off the flange.
        Edge::Arc(arc) if (arc.radius - shape.root_radius).abs() < 1e-7 => [arc.at(0.25), arc.at(0.75)]
            .into_iter()
            .min_by(|a, b| (a.y - middle.y).abs().total_cmp(&(b.y - middle.y).abs())),
        _ => None,
    });
    // The lower right root is clear of the flange's label; a tube's upper right corner is clear of its dimension.
    let lean = point(1.0, if shape.form == Form::Box { 1.0 } else { -1.0 });
    callouts.extend(
        roots.max_by(|a, b| a.dot(lean).total_cmp(&b.dot(lean))).map(|at| thickness(at, "r", shape.root_radius)),
    );
    member.centreline = matches!(shape.form, Form::Box | Form::Round).then_some(middle.x);
    (member.measures, member.callouts) = (measures, callouts);
}

pub(super) fn welded(spec: &PlateGirder, ledger: &mut Ledger) -> Result<Member, Stop> {
    let plate = |name: &str, plate: &Plate| -> Result<Point, Stop> {
        Ok(point(
            overall(&format!("{name} width"), plate.width)?,
            within(&format!("{name} thickness"), plate.thickness, 5e-4, 0.5)?,
        ))
    };
    let (top, bottom) = (plate("top flange", &spec.top_flange)?, plate("bottom flange", &spec.bottom_flange)?);
    let (tw, show) = (within("web thickness", spec.web.thickness, 5e-4, 0.5)?, Show(spec.web.thickness.unit.system()));
    let from_overall =
        spec.depth.map(|depth| overall("depth", depth)).transpose()?.map(|depth| depth - top.y - bottom.y);
    let clear = match (spec.web.depth.map(|depth| overall("web depth", depth)).transpose()?, from_overall) {
        (Some(web), Some(left)) if (web - left).abs() > 1e-4 => {
            return Err(Stop::Question(format!(
                "The overall depth leaves {} between the flanges, but the web is {} deep. Which is right?",
                show.length(left),
                show.length(web)
            )));
        }
        (Some(clear), _) | (_, Some(clear)) => clear,
        _ => {
            return Err(Stop::Question(
                "How deep is the girder? Give its overall depth or the depth of its web.".into(),
            ));
        }
    };
    if clear < 1e-3 || tw >= top.x.min(bottom.x) {
        let why = "The flanges leave no depth for the web, or are no wider than it is thick. Check the plates' sizes.";
        return Err(Stop::Impossible(why.into()));
    }

    let (middle, depth) = (top.x.max(bottom.x) / 2.0, bottom.y + clear + top.y);
    let plates =
        [("Top flange", top, depth - top.y), ("Web", point(tw, clear), bottom.y), ("Bottom flange", bottom, 0.0)];
    let bounds = plates.map(|(_, size, base)| Bounds {
        min: point(middle - size.x / 2.0, base),
        max: point(middle + size.x / 2.0, base + size.y),
    });
    let outline =
        Region { solids: bounds.iter().map(|plate| Path::polygon(plate.corners())).collect(), holes: Vec::new() };
    let mut member = Member::new(format!("{} welded plate girder", show.length(depth)), Material::Steel, show, outline);
    member.description.push(format!("A welded plate girder, {} deep overall.", show.length(depth)));
    member.schedule.push(["Plate", "Size", "Area", "Weight"].map(Into::into));
    for ((name, size, _), plate) in plates.into_iter().zip(bounds) {
        let sizes = format!("{} × {}", show.number(size.x.max(size.y)), show.length(size.x.min(size.y)));
        member.description.push(format!("{name}: {sizes}."));
        member.callouts.push(Callout::new(point(plate.max.x, plate.centre().y), format!("{name} PL {sizes}"), None));
        member.schedule.push([
            name.into(),
            sizes,
            show.area(size.x * size.y),
            show.mass(size.x * size.y * SteelShape::DENSITY),
        ]);
    }
    member.measure_envelope();
    member.measures.push(Measure::Left(point(bounds[2].min.x, bottom.y), bounds[0].min));
    member.notes.push("Welds and stiffeners are not shown or designed.".into());
    member.add_gross_properties(None);
    let mass = member.outline.properties().area * SteelShape::DENSITY;
    member.add_figure("mass", "Weight", mass, show.mass(mass));
    member.add_figure("web_slenderness", "Web slenderness h/tw", clear / tw, format!("{:.0}", clear / tw));
    note_unused_code(spec.code, ledger);
    Ok(member)
}

fn note_unused_code(code: Option<Code>, ledger: &mut Ledger) {
    if code.is_some() {
        ledger
            .assumptions
            .push(Assumption::cited("The code named is for concrete; no steel rule is checked.", "default-code"));
    }
}
