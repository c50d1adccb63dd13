//! Features that show the adapter the trade's key words: what a word is, which ones stand around a number, and which
//! one a list pairs it with. They decide nothing; the adapter learns how far to trust each.

use super::Request;
use super::evidence::is_left_out;
use super::lexer::Kind;

/// Groups of rival cues, each cue with its words. The order is the adapter's.
const GROUPS: [&[&str]; 10] = [
    &[
        "column columns col cols post posts pillar pillars stanchion stanchions pier piers uprights",
        "beam beams girder girders bm bms gir girt joists rafters",
        "slab slabs deck shell shells topping",
        "members everything throughout everywhere",
    ],
    &["x ew longitudinal lengthwise lengthways long length", "y ns transverse crosswise across widthways"],
    &[
        "dead dl sdl finishes superimposed permanent gk partitions",
        "live ll imposed qk occupancy variable",
        "snow",
        "wind wl",
        "seismic earthquake eq quake",
    ],
    &[
        "top upper compression hanger hangers oben sup",
        "bottom bot btm bott lower tension soffit unten inf",
        "middle mid intermediate midheight",
        "skin side sides ef",
        "stirrup stirrups link links tie ties ligs ligatures fitments hoop hoops rings spiral helix binders",
        "flange flanges bf hf tf",
        "web stem bw tw rib",
    ],
    &[
        "west western westernmost left nw sw northwest southwest",
        "east eastern easternmost right ne se northeast southeast",
        "centre center centred centered central centroid",
    ],
    &[
        "south southern southernmost front sw se southwest southeast",
        "north northern northernmost back rear nw ne northwest northeast",
    ],
    &[
        "e young modulus elastic elasticity ec",
        "area",
        "strong major imax",
        "weak minor imin",
        "j torsion torsional",
        "nu poisson",
        "width wide wider narrower breadth broad b w",
        "depth deep deeper shallower h d height high tall taller",
        "thick thickness thk thicker thinner",
        "cover clr clear cnom",
        "spacing pitch crs cts ctrs centres centers every @ apart spaced",
        "square sq",
        "round circular diameter",
    ],
    &[
        "add more increase extra additional another extend raise plus deeper wider taller thicker higher",
        "fewer less reduce decrease shallower narrower thinner shorter shorten",
        "remove delete drop lose omit without void missing open out no",
        "was were not previously old originally superseded ignore from instead replaces existing",
        "sorry correction actually now mean rather revised",
    ],
    &[
        "roof roofs terrace",
        "floors",
        "ground lobby lowest",
        "rest remaining other others typical above",
        "node nodes joint joints nodal point",
        "total totals",
    ],
    &[
        "grid grids gridline gridlines axes lines coordinates",
        "bay bays span spans",
        "story stories storey storeys storys level levels floor tiers",
        "matrix mns",
        "load loads loading force forces",
        "layer layers row rows",
        "strand strands",
        "save file filename saved export",
        "mark call label name named",
    ],
];
/// The groups whose last cue still counts after its sentence has ended: the member and the axis.
const LASTING: usize = 2;
/// What may stand between the items of a list, or within one.
const SEPARATORS: &str = ", and / x × & by |";
const WITHIN_ITEM: &str = "no nos bars bar of dia # ø - . t h y n r ( ) *";

/// How a cue stands to an atom.
#[derive(Clone, Copy)]
enum Stand {
    Own,
    BeforeInClause,
    BeforeInSentence,
    Earlier,
    AfterInClause,
    AfterInSentence,
    Paired,
}

const STANDS: u16 = Stand::Paired as u16 + 1;
/// The number of features.
pub const FEATURES: u16 = 56 * STANDS;

/// Each atom's features, numbered from 0.
pub fn features(request: &Request) -> Vec<Vec<u16>> {
    let count = request.atoms.len();
    let (mut sentences, mut clauses) = (vec![0; count], vec![0; count]);
    for at in 1..count {
        let ends = request.ends_sentence(at - 1);
        let listing = request.atoms[at].number().is_some()
            && request.atoms.get(at.wrapping_sub(2)).is_some_and(|atom| atom.number().is_some());
        sentences[at] = sentences[at - 1] + usize::from(ends);
        clauses[at] = clauses[at - 1] + usize::from(ends || request.is(at - 1, ", and with") && !listing);
    }
    let (items, mut features, mut first) = (list_places(request), vec![Vec::new(); count], 0);
    for (index, group) in GROUPS.iter().enumerate() {
        let cues: Vec<(usize, u16)> =
            (0..count).filter_map(|at| Some((at, first + cue(request, at, group)?))).collect();
        first += group.len() as u16;
        // The last cues with no number between them, as in "top and bottom".
        let (mut next, mut run, mut closed) = (0, Vec::new(), true);
        for (at, features) in features.iter_mut().enumerate() {
            let mut show = |cue: u16, stand: Stand| features.push(cue * STANDS + stand as u16);
            if let Some(&(_, cue)) = cues.get(next).filter(|(place, _)| *place == at) {
                show(cue, Stand::Own);
                if closed || sentences[cues[next - 1].0] != sentences[at] {
                    run.clear();
                }
                run.extend((run.last() != Some(&cue)).then_some(cue));
                (next, closed) = (next + 1, false);
            }
            if request.atoms[at].number().is_none() {
                continue;
            }
            closed = true;
            match cues[..next].last() {
                Some(&(place, cue)) if clauses[place] == clauses[at] => show(cue, Stand::BeforeInClause),
                Some(&(place, cue)) if sentences[place] == sentences[at] => show(cue, Stand::BeforeInSentence),
                Some(&(_, cue)) if index < LASTING => show(cue, Stand::Earlier),
                _ => {}
            }
            match cues.get(next) {
                Some(&(place, cue)) if clauses[place] == clauses[at] => show(cue, Stand::AfterInClause),
                Some(&(place, cue)) if sentences[place] == sentences[at] && index < LASTING => {
                    show(cue, Stand::AfterInSentence)
                }
                _ => {}
            }
            if let Some((place, _)) = items[at].filter(|(_, length)| *length == run.len() && *length > 1) {
                show(run[place], Stand::Paired);
            }
        }
    }
    features
}

/// Which of `group`'s cues the atom at `at` is, allowing a long word one slip.
fn cue(request: &Request, at: usize, group: &[&str]) -> Option<u16> {
    let atom = &request.atoms[at];
    let numbered = |at: usize| request.atoms.get(at).is_some_and(|atom| atom.number().is_some());
    let compass = |a: &str, b: &str| request.is(at, a) && request.is(at + 1, "- / to") && request.is(at + 2, b);
    let word = match atom.text.as_str() {
        _ if compass("east west e w", "east west e w") => "ew",
        _ if compass("north south n s", "north south n s") => "ns",
        _ if is_left_out(request, at) => return None,
        // A times sign, or the letter of a bar or a shape.
        "x" if numbered(at.wrapping_sub(1)) && numbered(at + 1) => return None,
        "y" | "h" | "w" | "d" if numbered(at + 1) && request.glued(at + 1) => return None,
        word if atom.kind == Kind::Word || word == "@" => word,
        _ => return None,
    };
    let slipped = |known: &str| {
        known.len() > 5
            && known.len().abs_diff(word.len()) <= 1
            && known.as_bytes().first() == word.as_bytes().first()
            && strsim::osa_distance(known, word) <= 1
    };
    let find = |test: &dyn Fn(&str) -> bool| group.iter().position(|words| words.split(' ').any(test));
    find(&|known| known == word).or_else(|| (word.len() > 4).then(|| find(&slipped))?).map(|place| place as u16)
}

/// For each number, its item's place in its list, and the list's length: "4 No 8 and 2 No 4" has two items.
fn list_places(request: &Request) -> Vec<Option<(usize, usize)>> {
    let mut places = vec![None; request.atoms.len()];
    let atoms: Vec<usize> = (0..places.len()).collect();
    let numbered = |at: &usize| request.atoms[*at].number().is_some();
    let inside = |at: &usize| {
        let unit = matches!(request.atoms[*at].kind, Kind::Unit(_));
        numbered(at)
            || unit
            || (request.is(*at, SEPARATORS) || request.is(*at, WITHIN_ITEM)) && !request.ends_sentence(*at)
    };
    for list in atoms.split(|at| !inside(at)) {
        let items: Vec<_> =
            list.split(|at| request.is(*at, SEPARATORS)).filter(|item| item.iter().any(numbered)).collect();
        for (place, item) in items.iter().enumerate() {
            item.iter().for_each(|at| places[*at] = Some((place, items.len())));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_pairs_its_items_with_the_words_before_it() {
        let cues = GROUPS.concat();
        assert_eq!(cues.len() as u16 * STANDS, FEATURES);
        let paired = |text: &str| -> Vec<&str> {
            let rows = features(&Request::new(text)).concat();
            let paired = rows.into_iter().filter(|row| row % STANDS == Stand::Paired as u16);
            paired.filter_map(|row| cues[usize::from(row / STANDS)].split(' ').next()).collect()
        };
        assert_eq!(paired("Botom and top bars are 3 No 7 and 2 No 5."), ["bottom", "bottom", "top", "top"]);
        assert_eq!(paired("h/b = 55/20 cm"), ["depth", "width"]);
        assert!(paired("top and bottom 3H20").is_empty());
    }
}
