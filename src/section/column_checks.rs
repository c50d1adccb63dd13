//! A column's detailing checks.

use super::Member;
use super::column::Column;
use super::concrete::Size;
use super::ledger::{Ledger, Outcome, Rule, reaches};
use super::member::closest_pair;
use super::show::percent;
use crate::spec::Code;

const GAP: Rule = Rule("Clear spacing", "bar-spacing", ["25.2.3", "8.2(2)"]);
const STEEL: Rule = Rule("Least and most steel", "column-steel", ["10.6.1.1", "9.5.2"]);
const BARS: Rule = Rule("Number and size of bars", "column-steel", ["10.7.3.1", "9.5.2"]);
const PROPORTION: Rule = Rule("Proportions", "column-steel", ["", "9.5.1"]);
const TIE_SIZE: Rule = Rule("Tie size", "ties", ["25.7.2.2", "9.5.3(1)"]);
const TIE_SPACING: Rule = Rule("Tie spacing", "ties", ["25.7.2.1", "9.5.3(3)"]);
const SUPPORT: Rule = Rule("Bars held by ties", "cross-ties", ["25.7.2.3", "9.5.3(6)"]);
const PITCH: Rule = Rule("Spiral pitch", "spirals", ["25.7.3.1", ""]);
const SPIRAL_SIZE: Rule = Rule("Spiral size", "spirals", ["25.7.3.2", ""]);
const SPIRAL_RATIO: Rule = Rule("Spiral ratio", "spirals", ["25.7.3.3", ""]);

impl Column<'_> {
    /// `unheld` says that bars which need cross-ties have none.
    pub fn check(&self, member: &Member, cover: f64, unheld: bool, ledger: &mut Ledger) {
        let concrete = self.concrete;
        let (rules, show, bar) = (concrete.rules, concrete.show, self.size.diameter);
        concrete.check_cover(cover, ledger);
        if let Some((a, b)) = closest_pair(&self.bars(cover, concrete.true_bend())) {
            let (gap, least) = (a.gap(b), rules.gap_in_column(bar, concrete.aggregate));
            let found = format!("{} between bars; at least {}", show.length(gap), show.length(least));
            let fix = "Enlarge the column, or use fewer and larger bars";
            ledger.judge(rules, GAP, Outcome::new(reaches(gap, least), found, fix, &["cover", "aggregate", "tie.bar"]));
        }
        self.check_steel(ledger);
        let Some(tie) = &concrete.link else {
            return ledger.skip(rules, TIE_SPACING, "No tie is given, though a column needs them");
        };
        if self.spiral && self.round && rules.code == Code::Aci {
            return self.check_spiral(tie, cover, ledger);
        }

        let least = rules.least_tie(bar);
        let found = format!("{}; at least {}", show.length(tie.diameter), show.length(least));
        ledger.judge(
            rules,
            TIE_SIZE,
            Outcome::new(reaches(tie.diameter, least), found, "Use a larger tie", &["tie.bar"]),
        );
        if let Some(spacing) = concrete.spacing {
            let most = rules.tie_spacing(bar, tie.diameter, self.bounds.width().min(self.bounds.height()));
            let near_ends =
                rules.by_code(String::new(), format!(", and {} near beams, slabs and laps", show.length(0.6 * most)));
            let found = format!("{}; at most {}{near_ends}", show.length(spacing), show.length(most));
            ledger.judge(
                rules,
                TIE_SPACING,
                Outcome::new(reaches(most, spacing), found, "Set the ties closer", &["tie.bar"]),
            );
        } else {
            ledger.skip(rules, TIE_SPACING, "The tie's spacing is not given");
        }
        if !self.round {
            let reach = show.length(rules.by_code(rules.unheld_reach(0.0), rules.unheld_reach(bar)));
            let needs = rules.by_code(
                format!("every second bar held, and the rest within {reach} clear of one"),
                format!("every bar within {reach} of a held one"),
            );
            let found = format!("The ties {} {needs}", if unheld { "do not keep" } else { "keep" });
            ledger.judge(rules, SUPPORT, Outcome::new(!unheld, found, "Add cross-ties", &["cover", "tie.cross_ties"]));
        }
        concrete.check_hooks(&member.links, &member.bars, ledger);
    }

    fn check_steel(&self, ledger: &mut Ledger) {
        let (rules, show) = (self.concrete.rules, self.concrete.show);
        let steel = self.size.area * self.count as f64;
        let (ratio, [least, most]) = (steel / self.gross_area(), rules.column_steel_ratios());
        let found = format!("{} of the gross area; from {} to {}", percent(ratio), percent(least), percent(most));
        let fix = if ratio < least { "Add bars or use larger ones" } else { "Enlarge the column or use less steel" };
        let mut outcome = Outcome::new(reaches(ratio, least) && reaches(most, ratio), found, fix, &[]);
        if rules.code == Code::En {
            // The steel must carry a tenth of NEd, which matters only if the column could carry more than ten times its force.
            let force = steel * self.concrete.fy / 1.15;
            let squash = force + self.gross_area() * self.concrete.fc / 1.5;
            outcome.keys = &["fc", "fy"];
            outcome.provided = (10.0 * force < squash).then(|| format!("NEd is at most {}", show.force(10.0 * force)));
        }
        ledger.judge(rules, STEEL, outcome);

        let (fewest, thinnest) = rules.by_code((if self.spiral && self.round { 6 } else { 4 }, 0.0), (4, 0.008));
        let found = format!("{}; at least {fewest} bars{}", self.size.times(self.count), rules.by_code("", " of 8 mm"));
        let holds = self.count >= fewest && reaches(self.size.diameter, thinnest);
        ledger.judge(rules, BARS, Outcome::new(holds, found, "Use more or larger bars", &[]));

        let aspect = self.bounds.width() / self.bounds.height();
        if rules.code == Code::En && !reaches(4.0, aspect.max(aspect.recip())) {
            let found = format!("The sides are as {:.1} to 1; at most 4 to 1", aspect.max(aspect.recip()));
            ledger.judge(rules, PROPORTION, Outcome::new(false, found, "Detail it as a wall", &[]));
        }
    }

    fn check_spiral(&self, spiral: &Size, cover: f64, ledger: &mut Ledger) {
        let concrete = self.concrete;
        let (rules, show) = (concrete.rules, concrete.show);
        let thinnest = rules.length(0.375, 9.5);
        let found = format!("{}; at least {}", show.length(spiral.diameter), show.length(thinnest));
        let outcome = Outcome::new(reaches(spiral.diameter, thinnest), found, "Use a larger spiral", &["tie.bar"]);
        ledger.judge(rules, SPIRAL_SIZE, outcome);
        let Some(pitch) = concrete.spacing else {
            return [PITCH, SPIRAL_RATIO]
                .into_iter()
                .for_each(|rule| ledger.skip(rules, rule, "The spiral's pitch is not given"));
        };
        let (clear, least, most) =
            (pitch - spiral.diameter, rules.gap_in_layer(0.0, concrete.aggregate), rules.length(3.0, 75.0));
        let found = format!("{} clear; from {} to {}", show.length(clear), show.length(least), show.length(most));
        let fix = if clear < least { "Open the pitch" } else { "Close the pitch" };
        ledger.judge(
            rules,
            PITCH,
            Outcome::new(reaches(clear, least) && reaches(most, clear), found, fix, &["aggregate", "tie.bar"]),
        );

        let core = self.bounds.width() - 2.0 * cover;
        let ratio = 4.0 * spiral.area * (core - spiral.diameter) / (pitch * core * core);
        let least = 0.45 * ((self.bounds.width() / core).powi(2) - 1.0) * concrete.fc
            / concrete.fyt.min(rules.stress(100e3, 700.0));
        let found = format!("{} of the core; at least {}", percent(ratio), percent(least));
        let keys = ["cover", "fc", "fyt", "tie.bar"];
        ledger.judge(
            rules,
            SPIRAL_RATIO,
            Outcome::new(reaches(ratio, least), found, "Close the pitch or use a larger spiral", &keys),
        );
    }
}
