//! The phrases to work out, from the quick model's roles, which often mark only some of a phrase's words.

use std::ops::RangeInclusive;

use super::words::Clause;
use crate::reader::Request;
use crate::reader::role::{Intent, Part, Role, What};

/// Each phrase, and the roles with every word of one marked as derived.
pub fn find(request: &Request, roles: &[Role], kind: Intent) -> (Vec<RangeInclusive<usize>>, Vec<Role>) {
    let (mut phrases, mut marked) = (Vec::<RangeInclusive<usize>>::new(), roles.to_vec());
    for seed in (0..roles.len()).filter(|at| roles[*at].what == What::Derived) {
        if phrases.last().is_some_and(|last| last.contains(&seed)) {
            continue;
        }
        let clause = Clause::around(request, roles, &(seed..=seed));
        let belongs = |at: &usize| match roles[*at].what {
            What::Derived => true,
            What::None => {
                request.atoms[*at].number().is_some_and(|number| number.unit.is_none() && number.value < 100.0)
            }
            What::Section => kind != Intent::Frame && *at > seed,
            _ => false,
        };
        let after = phrases.last().map_or(0, |last| last.end() + 1);
        let own: Vec<usize> = clause.atoms.clone().filter(belongs).filter(|at| *at >= after).chain([seed]).collect();
        let phrase = own[0].min(seed)..=own.iter().copied().max().unwrap_or(seed);
        // A value of the phrase's own keeps its role, as in "twice its 300 width".
        for at in phrase.clone().filter(|at| belongs(at) || roles[*at].what == What::None) {
            marked[at] = Role::of(What::Derived, Part::None);
        }
        phrases.push(phrase);
    }
    (phrases, marked)
}
