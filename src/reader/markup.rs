//! Requests with their roles marked in place, as in the corpus: `«300x600|size»`.

use std::ops::Range;

use super::Request;
use super::lexer::{Form, Kind};
use super::role::{Op, Role, What};

/// The request that `marked` holds, and the role of each of its atoms.
pub fn parse(marked: &str) -> Result<(Request, Vec<Role>), String> {
    let (mut text, mut spans) = (String::new(), Vec::<(Range<usize>, Role)>::new());
    let mut pieces = marked.split('«');
    text += pieces.next().unwrap_or_default();
    for piece in pieces {
        let (span, rest) = piece.split_once('»').ok_or("a mark is not closed")?;
        let (words, tags) = span.rsplit_once('|').ok_or_else(|| format!("«{span}» has no tags"))?;
        spans.push((text.len()..text.len() + words.len(), tags.parse()?));
        text.extend([words, rest]);
    }
    let request = Request::new(&text);
    let mut roles = vec![Role::default(); request.atoms.len()];
    for (span, role) in spans.into_iter().rev() {
        let inside = |at: &usize| {
            let atom = &request.atoms[*at];
            atom.kind != Kind::Mark && atom.span.start < span.end && span.start < atom.span.end
        };
        let mut chosen: Vec<usize> = (0..roles.len()).filter(inside).collect();
        if role.what.is_numeric() && (role.op != Op::Remove || role.what == What::Index) {
            let counted = |at: usize| request.atoms[at].number().is_some_and(|number| number.form != Form::Ordinal);
            let numbered = |at: usize| request.atoms[at].number().is_some();
            let implied = |at: usize| request.number(at).is_some();
            let tests: [&dyn Fn(usize) -> bool; 3] = [&counted, &numbered, &implied];
            if let Some(test) = tests.iter().find(|test| chosen.iter().any(|at| test(*at))) {
                chosen.retain(|at| test(*at));
            }
        }
        chosen.into_iter().for_each(|at| roles[at] = role);
    }
    Ok((request, roles))
}

/// The inverse of [`parse`].
pub fn write(request: &Request, roles: &[Role]) -> String {
    let (mut marked, mut at) = (String::new(), 0);
    for (atom, role) in request.atoms.iter().zip(roles) {
        if role.what != What::None && atom.span.start >= at {
            let (before, words) = (&request.text[at..atom.span.start], &request.text[atom.span.clone()]);
            marked += &format!("{before}«{words}|{}»", role.tags());
            at = atom.span.end;
        }
    }
    marked + &request.text[at..]
}
