//! A beam's capacities in bending and shear, with their working.

use super::beam::{Beam, Tension};
use super::beam_layout::Face;
use super::concrete::Concrete;
use super::ledger::{Ledger, reaches};
use super::show::percent;
use super::strength::Strength;
use super::{Member, Working};
use crate::finding::Assumption;
use crate::rules::MPA;
use crate::spec::Code;

impl Beam<'_> {
    pub fn add_capacities(&self, member: &mut Member, ledger: &mut Ledger) {
        if !Concrete::has_strengths(ledger) {
            return;
        }
        let faces = self.tension_faces();
        member.capacities.extend(faces.iter().map(|tension| self.bending(tension)));
        // Without its spacing, a stirrup's share is unknown.
        if self.concrete.link.is_none() || self.concrete.spacing.is_some() {
            member.capacities.push(match self.concrete.rules.code {
                Code::Aci => self.aci_shear(&faces[0]),
                Code::En => self.en_shear(&faces[0]),
            });
        }
        let flange = if self.flange.is_some() { ", with all of the flange effective and held level" } else { "" };
        let text = format!("Capacities are for normal-weight concrete with no axial force{flange}.");
        ledger.assumptions.push(Assumption::cited(text, self.concrete.rules.source("flexure")));
    }

    fn bending(&self, tension: &Tension) -> Working {
        let (rules, show) = (self.concrete.rules, self.concrete.show);
        let strength = Strength::new(self.concrete, self.profile(tension.face));
        let state = strength.under(0.0);
        let factor = strength.reduction(&state, 0.65);
        let (sense, key) = if tension.face == Face::Top { ("Hogging", "hogging") } else { ("Sagging", "sagging") };
        let [axis, moment] = rules.by_code(["c", "Mn"], ["x", "MRd"]);
        let mut steps = vec![
            strength.basis(self.concrete),
            format!(
                "With every bar at its own strain, forces balance at {axis} = {}: tension = compression = {}.",
                show.length(state.neutral_axis),
                show.force(state.tension)
            ),
            format!(
                "Lever arm {}, so {moment} = {}.",
                show.length(state.moment / state.tension),
                show.moment(state.moment)
            ),
        ];
        let strain = format!(
            "Strain of the extreme bars {:.4}, against {:.4} at yield",
            state.tensile_strain,
            strength.yield_strain()
        );
        steps.push(rules.by_code(format!("{strain}, so φ = {factor:.3} (21.2.2)."), format!("{strain}.")));
        Working {
            result: format!(
                "{sense} capacity {} = {}",
                rules.by_code("φMn", "MRd"),
                show.moment(factor * state.moment)
            ),
            steps,
            values: vec![
                (format!("{key}_moment"), state.moment),
                (format!("{key}_design_moment"), factor * state.moment),
            ],
        }
    }

    /// The stirrups' area for each metre of beam.
    fn link_area(&self) -> f64 {
        let link = self.concrete.link.as_ref().zip(self.concrete.spacing);
        link.map_or(0.0, |(size, spacing)| size.area * self.cage.legs as f64 / spacing)
    }

    fn aci_shear(&self, tension: &Tension) -> Working {
        let Concrete { rules, show, fc, fyt, .. } = *self.concrete;
        let (bw, d) = (self.cage.web.width(), tension.depth);
        let (ratio, fyt) = (tension.area / (bw * d), rules.shear_yield(fyt));
        let (vc, how) = if reaches(self.link_area(), rules.least_link_ratio(fc, fyt) * bw) {
            (rules.root_fc(2.0, 0.17, fc), format!("{} √f'c bw d", rules.by_system(2.0, 0.17)))
        } else {
            // Without the least stirrups, √f'c counts only up to 100 psi (22.5.3.1), and size tells.
            let (fc, size) =
                (fc.min(rules.stress(10e3, 68.9)), (2.0 / (1.0 + d / rules.length(10.0, 250.0))).sqrt().min(1.0));
            let stress = (rules.root_fc(8.0, 0.66, fc) * size * ratio.cbrt()).min(rules.root_fc(5.0, 0.42, fc));
            (
                stress,
                format!(
                    "{} λs ρw^(1/3) √f'c bw d, with λs = {size:.3} and ρw = {}",
                    rules.by_system(8.0, 0.66),
                    percent(ratio)
                ),
            )
        };
        let (vc, most) = (vc * bw * d, rules.root_fc(8.0, 0.66, fc) * bw * d);
        let vs = self.link_area() * fyt * d;
        let design = 0.75 * (vc + vs.min(most));
        Working {
            result: format!("Shear capacity φVn = {}", show.force(design)),
            steps: vec![
                format!("bw = {}; d = {}, to the {} steel.", show.length(bw), show.length(d), tension.face.name()),
                format!("Vc = {how} = {} (22.5.5.1).", show.force(vc)),
                format!(
                    "Vs = Av fyt d / s = {} with fyt = {}; at most {} (22.5.1.2).",
                    show.force(vs),
                    show.stress(fyt),
                    show.force(most)
                ),
                "φVn = 0.75 (Vc + Vs).".into(),
            ],
            values: vec![
                ("shear_concrete".into(), vc),
                ("shear_links".into(), vs.min(most)),
                ("design_shear".into(), design),
            ],
        }
    }

    fn en_shear(&self, tension: &Tension) -> Working {
        let show = self.concrete.show;
        let (bw, d, fck) = (self.cage.web.width(), tension.depth, (self.concrete.fc / MPA).min(90.0));
        let (k, ratio) = ((1.0 + (0.2 / d).sqrt()).min(2.0), (tension.area / (bw * d)).min(0.02));
        let plain = (0.12 * k * (100.0 * ratio * fck).cbrt()).max(0.035 * k.powf(1.5) * fck.sqrt()) * MPA * bw * d;
        let mut steps = vec![
            format!(
                "bw = {}; d = {}, to the {} steel; z = 0.9 d.",
                show.length(bw),
                show.length(d),
                tension.face.name()
            ),
            format!(
                "Without links, VRd,c = {} with k = {k:.2} and ρl = {} (6.2.2).",
                show.force(plain),
                percent(ratio)
            ),
        ];
        let (mut design, mut values) = (plain, vec![("shear_concrete".to_owned(), plain)]);
        if self.link_area() > 0.0 {
            let fywd = self.concrete.fyt / 1.15;
            let (tie, strut) =
                (self.link_area() * 0.9 * d * fywd, bw * 0.9 * d * 0.6 * (1.0 - fck / 250.0) * fck / 1.5 * MPA);
            // The strut is best where it and the links fail together.
            let cot = (strut / tie - 1.0).clamp(1.0, 6.25).sqrt();
            let (links, most) = (tie * cot, strut / (cot + cot.recip()));
            steps.push(format!(
                "With cot θ = {cot:.2} and fywd = {}, VRd,s = {} (6.2.3).",
                show.stress(fywd),
                show.force(links)
            ));
            steps.push(format!(
                "The strut carries VRd,max = {}. VRd is the lesser, or VRd,c if that is more.",
                show.force(most)
            ));
            design = design.max(links.min(most));
            values.extend([("shear_links".into(), links), ("shear_strut".into(), most)]);
        }
        values.push(("design_shear".into(), design));
        Working { result: format!("Shear capacity VRd = {}", show.force(design)), steps, values }
    }
}
