//! The quick model's pass: a probability for each intent, and the likely roles of each number and phrase.

use std::ops::RangeInclusive;

use super::Request;
use super::lexer::Kind;
use super::role::{Case, Intent, Op, Part, Role, What};
use super::{evidence, view};
use crate::finding::Stop;
use crate::llm::Quick;

/// Roles less likely than this are not kept.
const NEGLIGIBLE: f32 = 0.003;
/// The longest request that is read, in words, numbers and marks. The corpus has few over half of this.
const MOST_ATOMS: usize = 1024;

/// What a number, or a run of words, may be.
#[derive(Clone, Debug)]
pub struct Guess {
    /// Its atoms.
    pub atoms: RangeInclusive<usize>,
    /// Roles with their probabilities, likeliest first.
    pub roles: Vec<(Role, f32)>,
}

/// All that the model makes of a request.
#[derive(Clone, Debug)]
pub struct Guesses {
    /// Intents with their probabilities, likeliest first.
    pub intents: Vec<(Intent, f32)>,
    /// Every number and phrase that may have a role, in order.
    pub guesses: Vec<Guess>,
}

/// The quick model, as a reader of requests.
pub struct Labeller(pub Quick);

/// Each factor's probabilities.
type Factors = Vec<Vec<f32>>;

impl Labeller {
    /// Labels `request`; `earlier` is the kind of the spec that it may change.
    pub fn guess(&self, request: &Request, earlier: Intent) -> Result<Guesses, Stop> {
        if request.atoms.len() > MOST_ATOMS {
            return Err(Stop::Declined(format!(
                "The request is longer than the {MOST_ATOMS} words and numbers that Corbel reads at once. Shorten it to \
                 what describes one member or frame, or write the spec and use `corbel build`."
            )));
        }
        let pieces = view::pieces(request, earlier);
        let (texts, features): (Vec<_>, Vec<_>) = pieces.iter().map(|piece| (&*piece.text, &*piece.features)).unzip();
        // A piece's scores are each factor's in turn, then its share of each intent's.
        let (scores, first) = (self.0.scores(&texts, &features)?, Role::SIZES.iter().sum::<usize>());
        if scores.iter().any(|scores| scores.len() < first + Intent::ALL.len()) {
            return Err(Stop::Failed(
                "The adapter was trained for other roles than this release's; retrain it.".into(),
            ));
        }
        let mean = |at: usize| scores.iter().map(|scores| scores[first + at]).sum::<f32>() / scores.len() as f32;
        let chances = softmax(&(0..Intent::ALL.len()).map(mean).collect::<Vec<_>>());
        let mut intents = ranked(Intent::ALL.iter().copied().zip(chances).collect());
        if earlier == Intent::None && !(intents[0].1 > 0.9 && evidence::speaks_of_change(request)) {
            intents.retain(|(intent, _)| *intent != Intent::Change);
            let total: f32 = intents.iter().map(|(_, chance)| chance).sum();
            intents.iter_mut().for_each(|(_, chance)| *chance /= total.max(f32::MIN_POSITIVE));
        }
        let kind = if intents[0].0 == Intent::Change { earlier } else { intents[0].0 };
        let cases = evidence::cases(request);
        let open = |at: usize, factor: usize, value: usize| match factor {
            4 | 5 if kind == Intent::Frame && value % 2 == 1 => {
                !evidence::is_central(request, at) || request.atoms[at].number().is_some()
            }
            0 => What::ALL[value].suits(kind, earlier != Intent::None),
            6 => cases.contains(&Case::ALL[value]),
            7 => earlier != Intent::None || !matches!(Op::ALL[value], Op::Times | Op::New),
            _ => true,
        };
        let atoms = pieces.iter().zip(&scores).filter_map(|(piece, scores)| {
            let at = piece.atom?;
            Some((at, factors(scores, &|factor, value| open(at, factor, value))?))
        });
        let mut atoms: Vec<_> = atoms.collect();
        pool_callouts(request, &mut atoms);
        Ok(Guesses { intents, guesses: guesses(request, &atoms) })
    }
}

/// Each factor's probabilities, among the values that are `open`. Nothing where the atom is surely background.
fn factors(mut scores: &[f32], open: &dyn Fn(usize, usize) -> bool) -> Option<Factors> {
    let mut factors = Factors::new();
    for (factor, size) in Role::SIZES.into_iter().enumerate() {
        let own = scores.split_off(..size)?.iter().enumerate();
        factors.push(softmax(
            &own.map(|(value, score)| if open(factor, value) { *score } else { f32::MIN }).collect::<Vec<_>>(),
        ));
    }
    (factors[0][0] <= 1.0 - NEGLIGIBLE).then_some(factors)
}

fn softmax(scores: &[f32]) -> Vec<f32> {
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
    scores.iter().map(|score| (score - top).exp() / total).collect()
}

fn ranked<T>(mut chances: Vec<(T, f32)>) -> Vec<(T, f32)> {
    chances.sort_by(|a, b| b.1.total_cmp(&a.1));
    chances
}

fn likeliest(chances: &[f32]) -> usize {
    (0..chances.len()).max_by(|a, b| chances[*a].total_cmp(&chances[*b])).unwrap_or(0)
}

/// The count and the size of a call-out such as `3H20` or `4 #8` have one role, so each gets the mean of both.
fn pool_callouts(request: &Request, atoms: &mut [(usize, Factors)]) {
    let mut numbers: Vec<_> = atoms.iter_mut().filter(|(at, _)| request.atoms[*at].number().is_some()).collect();
    for index in 1..numbers.len() {
        let Ok([(count, a), (size, b)]) = numbers.get_disjoint_mut([index - 1, index]) else { continue };
        let lettered = *size - *count == 2 && request.is(*count + 1, "# ø t h y n") && request.glued(*size);
        let bars = |factors: &Factors| factors[0][What::Bars as usize] > 0.5;
        let part = |factors: &Factors| Part::ALL[likeliest(&factors[1])];
        if lettered && bars(a) && bars(b) && (request.glued(*count + 1) || part(a) == part(b)) && !request.glued(*count)
        {
            a.iter_mut().flatten().zip(b.iter_mut().flatten()).for_each(|(a, b)| [*a, *b] = [a.midpoint(*b); 2]);
        }
    }
}

/// Joins neighbouring words of one meaning into a phrase, which is as sure as its surest word.
fn guesses(request: &Request, atoms: &[(usize, Factors)]) -> Vec<Guess> {
    let what = |factors: &Factors| What::ALL[1 + likeliest(&factors[0][1..])];
    let worded = |(at, factors): &(usize, Factors)| {
        !what(factors).is_numeric()
            || request.number(*at).is_none()
            || Op::ALL[likeliest(&factors[7])] == Op::Remove && what(factors) != What::Index
    };
    let one_phrase = |a: &(usize, Factors), b: &(usize, Factors)| {
        let joined =
            (a.0 + 1..b.0).all(|at| request.atoms[at].kind == Kind::Mark && !request.is(at, "\n , ; : / & | \t"));
        // The edges of a name matter, so its doubtful atoms are judged one by one.
        let name = matches!(what(&a.1), What::Name | What::Save | What::Section);
        let sure = |factors: &Factors| factors[0][0] < 0.5;
        joined
            && worded(a)
            && worded(b)
            && what(&a.1) == what(&b.1)
            && !name
            && (sure(&a.1) && sure(&b.1) || !request.is(b.0, "and") && !request.is(a.0, "and"))
    };
    let guess = |phrase: &[(usize, Factors)]| {
        let weight = |factors: &Factors| 1.0 - factors[0][0];
        let total: f32 = phrase.iter().map(|(_, factors)| weight(factors)).sum();
        let surest = &phrase[likeliest(&phrase.iter().map(|(_, factors)| weight(factors)).collect::<Vec<_>>())];
        let mut mixed = surest.1.clone();
        for (factor, chances) in mixed.iter_mut().enumerate().skip(1) {
            for (value, chance) in chances.iter_mut().enumerate() {
                *chance =
                    phrase.iter().map(|(_, factors)| factors[factor][value] * weight(factors)).sum::<f32>() / total;
            }
        }
        let strong: Vec<usize> =
            phrase.iter().filter(|(_, factors)| weight(factors) > 0.4 * weight(&surest.1)).map(|(at, _)| *at).collect();
        let atoms = strong[0]..=strong[strong.len() - 1];
        Guess { roles: alternatives(&mixed, atoms.clone().any(|at| request.number(at).is_some())), atoms }
    };
    let stands = |guess: &Guess| !evidence::is_empty(request, guess.roles[0].0.what, guess.atoms.clone());
    atoms.chunk_by(one_phrase).map(guess).filter(stands).collect()
}

/// The likeliest role, and those that differ from it in one factor.
fn alternatives(factors: &Factors, numbered: bool) -> Vec<(Role, f32)> {
    let mut best = [0; 8];
    best.iter_mut().zip(factors).for_each(|(best, chances)| *best = likeliest(chances));
    let mut found: Vec<(Role, f32)> = Vec::new();
    for (factor, chances) in factors.iter().enumerate() {
        for (value, chance) in
            chances.iter().enumerate().filter(|(value, _)| factor == 0 || best[0] > 0 && *value != best[factor])
        {
            let mut indices = best;
            indices[factor] = value;
            let mut role = Role::from_indices(indices);
            // Words alone can only remove something, name a face or the origin, or turn meshing off.
            let wordless =
                role.op == Op::Remove || matches!(role.what, What::Lateral | What::At | What::Mesh | What::Index);
            if role.what.is_numeric() && !numbered && !wordless {
                role = Role::default();
            }
            let chance = if factor == 0 { *chance } else { chance * factors[0][best[0]] };
            match found.iter_mut().find(|(known, _)| *known == role) {
                Some((_, known)) if factor == 0 => *known += chance,
                Some(_) => {}
                None => found.push((role, chance)),
            }
        }
    }
    found.retain(|(_, chance)| *chance > NEGLIGIBLE);
    ranked(found)
}
