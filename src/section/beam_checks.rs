//! A beam's detailing checks.

use super::Rod;
use super::beam::{Beam, Tension};
use super::beam_layout::Face;
use super::ledger::{Ledger, Outcome, Rule, reaches};
use super::member::closest_pair;
use super::strength::Strength;
use crate::spec::Code;

const IN_LAYER: Rule = Rule("Clear spacing in a layer", "bar-spacing", ["25.2.1", "8.2(2)"]);
const BETWEEN_LAYERS: Rule = Rule("Clear spacing between layers", "bar-spacing", ["25.2.2", "8.2(2)"]);
const LEAST_STEEL: Rule = Rule("Least tension steel", "min-steel", ["9.6.1.2", "9.2.1.1(1)"]);
const MOST_STEEL: Rule = Rule("Most steel", "max-steel", ["9.3.3.1", "9.2.1.1(3)"]);
const CRACKING: Rule = Rule("Bar spacing for crack control", "crack-spacing", ["24.3.2", ""]);
const SKIN: Rule = Rule("Side-face bars", "skin-bars", ["9.7.2.3", "7.3.3(3)"]);
const LINK_SPACING: Rule = Rule("Stirrup spacing", "link-spacing", ["9.7.6.2.2", "9.2.2(6)"]);
const LEG_SPACING: Rule = Rule("Stirrup leg spacing", "link-spacing", ["9.7.6.2.2", "9.2.2(8)"]);
const LEAST_LINKS: Rule = Rule("Least shear steel", "min-links", ["9.6.3.4", "9.2.2(5)"]);

impl Beam<'_> {
    pub fn check(&self, ledger: &mut Ledger) {
        self.concrete.check_cover(self.cover, ledger);
        self.check_gaps(ledger);
        // A section alone does not say which way it is bent, so the face with more steel is taken to be in tension.
        let faces = self.tension_faces();
        self.check_steel(&faces[0], ledger);
        self.check_cracking(&faces[0], ledger);
        self.check_stirrups(faces[0].depth, ledger);
    }

    fn check_gaps(&self, ledger: &mut Ledger) {
        let (rules, show, aggregate) = (self.concrete.rules, self.concrete.show, self.concrete.aggregate);
        let margin = |a: &(f64, f64, &str), b: &(f64, f64, &str)| (a.0 - a.1).total_cmp(&(b.0 - b.1));
        let rows: Vec<_> = self.rows(&self.built).collect();
        let in_layers = rows.iter().flat_map(|(row, rods)| {
            rods.windows(2).map(|pair| {
                let least = rules.gap_in_layer(pair[0].diameter.max(pair[1].diameter), aggregate);
                (pair[0].gap(&pair[1]), least, row.face.name())
            })
        });
        if let Some((gap, least, face)) = in_layers.min_by(margin) {
            let found = format!("{} between the {face} bars; at least {}", show.length(gap), show.length(least));
            let fix = "Widen the beam, use fewer and larger bars, or split them into layers";
            ledger.judge(
                rules,
                IN_LAYER,
                Outcome::new(reaches(gap, least), found, fix, &["cover", "aggregate", "stirrup.bar"]),
            );
        }

        let mut levels: Vec<_> = rows.iter().map(|(_, rods)| *rods).collect();
        levels.sort_by(|a, b| a[0].centre.y.total_cmp(&b[0].centre.y));
        let between = levels.windows(2).map(|pair| {
            let top = pair[0].iter().map(|rod| rod.centre.y + rod.diameter / 2.0).fold(f64::MIN, f64::max);
            let bottom = pair[1].iter().map(|rod| rod.centre.y - rod.diameter / 2.0).fold(f64::MAX, f64::min);
            let largest = pair.iter().flat_map(|rods| *rods).map(|rod| rod.diameter).fold(0.0, f64::max);
            (bottom - top, rules.gap_between_layers(largest, aggregate), "")
        });
        if let Some((gap, least, _)) = between.min_by(margin) {
            let found = format!("{}; at least {}", show.length(gap.max(0.0)), show.length(least));
            let keys = rules.by_code(&["cover", "layer_gap"][..], &["cover", "layer_gap", "aggregate"]);
            let fix = "Set the layers farther apart, or deepen the beam";
            let mut outcome = Outcome::new(reaches(gap, least), found, fix, keys);
            let over = |rod: &Rod, others: &[Rod]| {
                others.iter().any(|other| (other.centre.x - rod.centre.x).abs() < rod.diameter / 2.0)
            };
            let staggered = rows.windows(2).any(|pair| {
                let [(_, outer), (row, inner)] = [pair[0], pair[1]];
                row.face != Face::Middle && row.index > 0 && !inner.iter().all(|rod| over(rod, outer))
            });
            outcome.provided = staggered
                .then(|| "the inner layer's bars, drawn evenly spaced, are fixed in line with the outer ones".into());
            ledger.judge(rules, BETWEEN_LAYERS, outcome);
        }
    }

    fn check_steel(&self, tension: &Tension, ledger: &mut Ledger) {
        let (concrete, web) = (self.concrete, self.cage.web);
        let (rules, show, face) = (concrete.rules, concrete.show, tension.face.name());
        let least_for = |width: f64| rules.least_steel_ratio(concrete.fc, concrete.fy) * width * tension.depth;
        let overhang = self.flange.map_or(0.0, |flange| (flange.width() - web.width()) * flange.height());
        // A flange in tension widens the zone that cracks: always to EN, and to ACI if the beam is determinate.
        let (width, determinate) = match self.flange.filter(|_| tension.face == Face::Top) {
            Some(flange) if rules.code == Code::Aci => (web.width(), flange.width().min(2.0 * web.width())),
            Some(flange) => {
                let zone = web.height() - self.profile(Face::Top).centroid();
                let mean = web.width() + (flange.width() - web.width()) * (flange.height() / zone).min(1.0);
                (mean, mean)
            }
            None => (web.width(), web.width()),
        };
        let found = format!("{} in the {face}; at least {}", show.area(tension.area), show.area(least_for(width)));
        let keys = ["fc", "fy", "cover"];
        let mut outcome =
            Outcome::new(reaches(tension.area, least_for(width)), found, "Add bars or use larger ones", &keys);
        if !reaches(tension.area, least_for(determinate)) {
            outcome.provided = Some("the beam is not statically determinate, as its flange is in tension".into());
        }
        ledger.judge(rules, LEAST_STEEL, outcome);

        let outcome = if rules.code == Code::Aci {
            let strength = Strength::new(concrete, self.profile(tension.face));
            let (strain, least) = (strength.under(0.0).tensile_strain, strength.yield_strain() + 0.003);
            let found = format!("Net tensile strain {strain:.4} in the {face}; at least {least:.4}");
            Outcome::new(reaches(strain, least), found, "Enlarge the beam, or add compression bars", &keys)
        } else {
            let most = 0.04 * (web.width() * web.height() + overhang);
            let found = format!("{} in the {face}; at most {}", show.area(tension.area), show.area(most));
            Outcome::new(reaches(most, tension.area), found, "Enlarge the beam, or use less steel", &[])
        };
        ledger.judge(rules, MOST_STEEL, outcome);
    }

    fn check_cracking(&self, tension: &Tension, ledger: &mut Ledger) {
        let (concrete, web) = (self.concrete, self.cage.web);
        let (rules, show) = (concrete.rules, concrete.show);
        let most = rules.crack_spacing(concrete.fy, self.cover + concrete.link_diameter()).max(0.0);
        let outer = self.rows(&self.drawn).find(|(row, _)| row.face == tension.face);
        if let Some((_, rods)) = outer.filter(|_| rules.code == Code::Aci) {
            // A single bar must control the whole width.
            let centres = closest_pair(rods).map_or(web.width(), |(a, b)| (a.centre.x - b.centre.x).abs());
            let found = format!(
                "The {} bars are {} apart; at most {}",
                tension.face.name(),
                show.length(centres),
                show.length(most)
            );

            ledger.judge(
                rules,
                CRACKING,
                Outcome::new(reaches(most, centres), found, "Use more, smaller bars", &["fy", "cover"]),
            );
        }
        if !rules.needs_skin_bars(web.height()) {
            return;
        }
        let from_face = |y: f64| if tension.face == Face::Top { web.height() - y } else { y };
        let at_sides = self.rows(&self.drawn).filter(|(_, rods)| rods.len() > 1);
        let mut levels: Vec<f64> = at_sides.clone().map(|(_, rods)| from_face(rods[0].centre.y)).collect();
        levels.sort_by(f64::total_cmp);
        levels.retain(|level| *level < web.height() / 2.0);
        levels.push(web.height() / 2.0);
        let widest = levels.windows(2).map(|pair| pair[1] - pair[0]).fold(levels[0], f64::max);
        let layers = at_sides.filter(|(row, _)| row.face == Face::Middle).count();
        let mut found = format!("A beam {} deep needs them, and has {layers} on each face", show.length(web.height()));
        let mut outcome = Outcome::new(layers > 0, String::new(), "Add side bars to both faces", &["fy", "cover"]);
        if rules.code == Code::En {
            (outcome.keys, outcome.provided) = (&[], Some("their area meets 7.3.2, which is not checked".into()));
        } else if layers > 0 {
            found += &format!(", up to {} apart; at most {}", show.length(widest), show.length(most));
            outcome.holds = reaches(most, widest);
        }
        ledger.judge(rules, SKIN, Outcome { found, ..outcome });
    }

    fn check_stirrups(&self, d: f64, ledger: &mut Ledger) {
        let concrete = self.concrete;
        let (rules, show) = (concrete.rules, concrete.show);
        let (Some(stirrups), Some(size)) = (&self.stirrups, &concrete.link) else {
            return ledger.skip(rules, LEAST_LINKS, "No stirrup is given");
        };
        let spaced = |found: f64, [light, any]: [f64; 2], fix, keys| Outcome {
            provided: (!reaches(any, found)).then(|| {
                let vs = rules.root_fc(4.0, 0.33, concrete.fc) * self.cage.web.width() * d;
                format!(
                    "the stirrups need carry no more than Vs = {}; above that, at most {}",
                    show.force(vs),
                    show.length(any)
                )
            }),
            ..Outcome::new(
                reaches(light, found),
                format!("{}; at most {}", show.length(found), show.length(light)),
                fix,
                keys,
            )
        };
        if let Some(spacing) = concrete.spacing {
            ledger.judge(
                rules,
                LINK_SPACING,
                spaced(spacing, rules.link_spacing(d), "Set the stirrups closer", &["cover"][..]),
            );
            let area = size.area * self.cage.legs as f64;
            let least = rules.least_link_ratio(concrete.fc, concrete.fyt) * self.cage.web.width() * spacing;
            let found = format!("{} in each set; at least {}", show.area(area), show.area(least));
            let keys = ["fc", "fyt", "stirrup.bar", "stirrup.legs"];
            ledger.judge(
                rules,
                LEAST_LINKS,
                Outcome::new(reaches(area, least), found, "Use closer or larger stirrups", &keys),
            );
        } else {
            for rule in [LINK_SPACING, LEAST_LINKS] {
                ledger.skip(rules, rule, "The stirrup's spacing is not given");
            }
        }
        let widest = stirrups.legs.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        let mut outcome = spaced(widest, rules.leg_spacing(d), "Add legs", &["cover", "stirrup.legs"]);
        if !stirrups.clear {
            outcome.found = "With the bars evenly spaced, an inner leg has no way between them".into();
            (outcome.holds, outcome.fix) =
                (false, "Give the layers matching counts, or move the bars to clear the legs");
        }
        ledger.judge(rules, LEG_SPACING, outcome);
        concrete.check_hooks(&stirrups.links, &self.drawn.rows.concat(), ledger);
    }
}
