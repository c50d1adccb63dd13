//! Strengths, as figures and as grades.

use super::Result;
use super::measure::{CONCRETE, STEEL};
use super::sheet::{Mention, Sheet};
use crate::reader::role::{Op, What};
use crate::units::{Quantity, Unit};

/// A cylinder's strength as a share of a cube's.
const CYLINDER_SHARE: f64 = 0.8;

impl Sheet<'_> {
    /// Puts the strengths that `mentions` give at `path`.
    pub fn put_strength(&mut self, path: &str, mentions: &[Mention]) -> Result {
        for (index, &mention) in mentions.iter().enumerate() {
            let request = self.request;
            let before = mention.at.wrapping_sub(1);
            // The 37 of C30/37 is the same concrete's cube strength.
            if index > 0
                && mentions[index - 1].last + 2 == mention.at
                && request.is(before, "/")
                && mention.role.what == What::Fc
            {
                continue;
            }
            // ASTM A615 and A706 name the standard, and their grade follows.
            if request.is(before, "a") && request.is(mention.at, "615 706") && mentions.len() > 1 {
                continue;
            }
            let named = (mention.at.saturating_sub(4)..=mention.last + 2).any(|at| request.is(at, "cube fcu"));
            let lettered =
                request.is(before, "m") || request.is(before, "-") && request.is(before.wrapping_sub(1), "m");
            let cube = lettered || named && !request.is(mention.last + 1, "/");
            if mention.role.what == What::Fc && cube && mention.role.op == Op::None {
                let strength = Quantity::new(CYLINDER_SHARE * mention.value(), Unit::MPA);
                if !(10.0..=100.0).contains(&mention.value()) {
                    return self.reject(mention, "there is no such cube grade");
                }
                let quote = self.quote(mention);
                self.note(format!("{quote} is a cube strength; fc is {CYLINDER_SHARE} of it, {strength}."));
                self.put(path, strength.to_string(), mention)?;
                continue;
            }
            let mut graded = mention;
            if let Some(number) = graded.number.as_mut().filter(|_| mention.role.op == Op::None) {
                // The N of 500N is a ductility class.
                let bare = number.unit.is_none_or(|unit| unit.symbol() == "N" || number.soft);
                let steel = mention.role.what == What::Fy;
                if bare
                    && (steel && number.value < 1000.0
                        || request.is(before, "c n s b rc")
                            && request.glued(mention.at)
                            && !request.is(before.wrapping_sub(1), "'"))
                {
                    number.unit = Some(if steel && number.value <= 120.0 { Unit::KSI } else { Unit::MPA });
                } else if number.unit == Some(Unit::KIP) {
                    number.unit = Some(Unit::KSI);
                }
            }
            self.put_measure(path, graded, if mention.role.what == What::Fc { CONCRETE } else { STEEL })?;
        }
        Ok(())
    }
}
