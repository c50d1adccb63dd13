//! Roles that only certain words can give. Without one of them in the request, such a role is no rival reading.

use std::ops::RangeInclusive;

use super::Request;
use super::lexer::Atom;
use super::role::{Across, Case, Op, Part, Place, Role, Up, What};

const CASES: [(Case, &str); 5] = [
    (
        Case::Dead,
        "dead dl sdl sidl d g gk permanent finishes finish superimposed screed partitions services ff eigengewicht",
    ),
    (
        Case::Live,
        "live ll l imposed q qk occupancy crowd variable storage use useful service temporary payload overload nutzlast",
    ),
    (Case::Snow, "snow sk sl schnee"),
    (Case::Wind, "wind w wl wx wy wk gust"),
    (Case::Seismic, "seismic earthquake eq eqx eqy ex ey quake seism sismo séisme"),
];

const SMALL_WORDS: &str = "a an the it its them they with of to in on at by for and x × is are as dxf svg pdf dwg";

type Test = fn(Role) -> bool;

const SIDES: [(Test, &str); 4] = [
    (
        |role| role.what == What::Region && role.across == Across::West,
        "west western westernmost left leftmost nw sw northwest southwest w first near",
    ),
    (
        |role| role.what == What::Region && role.across == Across::East,
        "east eastern easternmost right rightmost ne se northeast southeast e last far",
    ),
    (
        |role| role.what == What::Region && role.up == Up::South,
        "south southern southernmost front sw se southwest southeast s bottom lower first near",
    ),
    (
        |role| role.what == What::Region && role.up == Up::North,
        "north northern northernmost back rear nw ne northwest northeast n top upper last far",
    ),
];

const NEEDS: [(Test, &str); 15] = [
    (|role| role.part == Part::Side && role.op == Op::Remove, "side sides skin face ef"),
    (|role| role.what == What::SelfWeight, "weight weights selfweight self sw wt own gravity"),
    (|role| role.what == What::Band, "band banded wide flat hidden concealed shallow"),
    (|role| role.what == What::Thick, "thick mindlin reissner"),
    (|role| role.what == What::Thin, "thin kirchhoff"),
    (|role| role.what == What::Rotate, "rotate rotated turn swap flip switch round around way side"),
    (|role| role.what == What::Save, "save saved file filename name named export output write dxf svg pdf call as"),
    (|role| role.what == What::Ell, "l ell left right edge spandrel side one lhs rhs"),
    (
        |role| role.what == What::Anchor && role.up == Up::South,
        "bottom lower soffit underside base south btm bot sw se",
    ),
    (|role| role.what == What::Anchor && role.up == Up::North, "top upper north tos nw ne"),
    (|role| role.what == What::Anchor && role.across == Across::West, "left west sw nw"),
    (|role| role.what == What::Anchor && role.across == Across::East, "right east se ne"),
    (
        |role| role.place == Place::PerStory,
        "total totals shared share whole entire shear shears story storey floor level",
    ),
    (|role| role.place == Place::Roof, "roof roofs top terrace snow"),
    (
        |role| role.what == What::SelfWeight && role.op == Op::Remove,
        "no not t without ignore ignored ignoring neglect neglected exclude excluded omit leave remove drop off out false already",
    ),
];

/// Whether `atom` is one of the space-separated `names`, or a slip away from a long one.
pub fn is_one_of(atom: &Atom, names: &str) -> bool {
    let near = |name: &str| {
        name.len() > 3
            && name.bytes().next() == atom.text.bytes().next()
            && name.len().abs_diff(atom.text.len()) < 2
            && strsim::osa_distance(name, &atom.text) <= 1
    };
    names.split(' ').any(|name| atom.text == name || near(name))
}

/// Whether the atom at `at` is the "left" of "left out", which is no side.
pub fn is_left_out(request: &Request, at: usize) -> bool {
    request.is(at, "left") && request.is(at + 1, "out open empty off void unbuilt as")
}

fn says(request: &Request, words: &str) -> bool {
    (0..request.atoms.len()).any(|at| says_at(request, at, words))
}

fn says_at(request: &Request, at: usize, words: &str) -> bool {
    is_one_of(&request.atoms[at], words) && !is_left_out(request, at)
}

/// Whether the request has a word that refers to something earlier, or alters it.
pub fn speaks_of_change(request: &Request) -> bool {
    request.has(
        "same keep instead change changed make add remove increase reduce try now swap switch replace should rest revise \
        move shift deeper wider shallower narrower more fewer",
    )
}

/// The cases that the request names. A load has no other.
pub fn cases(request: &Request) -> Vec<Case> {
    let named = CASES.iter().filter(|(_, words)| says(request, words)).map(|(case, _)| *case);
    named.chain([Case::None]).collect()
}

/// Whether the words leave room for `rival` beside `best`, as the role of `phrase`.
pub fn allows(request: &Request, best: Role, rival: Role, phrase: RangeInclusive<usize>) -> bool {
    let at = *phrase.start();
    let denied = rival.what == What::Spiral && (at.saturating_sub(2)..at).any(|at| request.is(at, "not no"));
    let counted =
        best.what == What::Mesh && rival.what == What::None && request.is(at + 1, "element elements divisions");
    let before =
        |words: &str| (at.saturating_sub(7)..at).any(|word| request.is(word, words) && request.distance(word, at) < 20);
    let inner = |role: Role| role.what == What::Bars && (role.op == Op::New || role.place == Place::Second);
    let layered =
        inner(best) && !inner(rival) && rival.part == best.part && before("second another") && before("layer row");
    // The phrase itself may name what sets one of the two apart.
    let names = |role: Role, other: Role| {
        NEEDS
            .iter()
            .any(|(test, words)| test(role) && !test(other) && phrase.clone().any(|at| says_at(request, at, words)))
    };
    let outweighed = best.what == rival.what && best.op == rival.op && names(best, rival) && !names(rival, best);
    let worded = NEEDS.iter().chain(&SIDES).all(|(test, words)| !test(rival) || says(request, words));
    worded && !denied && !counted && !layered && !outweighed && !is_empty(request, rival.what, phrase)
}

/// Whether the atom at `at` is in a clause that speaks of the middle of the plan, and of no side of it.
pub fn is_central(request: &Request, at: usize) -> bool {
    let breaks = |at: &usize| request.ends_sentence(*at) || request.is(*at, ", : and");
    let clause =
        || (0..at).rev().take_while(|at| !breaks(at)).chain((at..request.atoms.len()).take_while(|at| !breaks(at)));
    let sided = |at: usize| {
        SIDES.iter().any(|(_, words)| says_at(request, at, words)) || request.is(at, "side edge end face x y")
    };
    clause().any(|at| request.is(at, "centre center central")) && !clause().any(sided)
}

/// Whether `phrase` cannot say `what`, however likely the model finds it.
pub fn is_empty(request: &Request, what: What, mut phrase: RangeInclusive<usize>) -> bool {
    let sentence = request.sentence(*phrase.start());
    let has = |words: &str| sentence.clone().any(|at| request.is(at, words));
    match what {
        What::Beyond if request.is(*phrase.start(), "rather") => true,
        What::Beyond | What::Derived | What::Unclear | What::Save => {
            phrase.all(|at| request.is(at, SMALL_WORDS) && !request.glued(at))
        }
        What::Band => phrase.all(|at| request.is(at, "beam beams a the")),
        What::Thin | What::Thick => phrase.all(|at| request.is(at, "shell shells element elements type")),
        // The unit in a heading such as "Width (in)" is its column's.
        What::Units => {
            request.is(phrase.start().wrapping_sub(1), "(") && !has("draw drawing drawn output units unit dxf")
        }
        // The first row is the lowest one anyway.
        What::Reversed => {
            let at_zero =
                sentence.clone().any(|at| request.is(at, "y") && request.is(at + 1, "=") && request.is(at + 2, "0"));
            (at_zero || has("lowest smallest ascending increasing")) && !has("last final bottom north top back highest")
        }
        _ => false,
    }
}
