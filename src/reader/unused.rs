//! What a request said that did not reach the spec.

use super::Request;
use super::lexer::{Form, Kind};
use super::role::{Role, What};

/// Courtesies, and words that only introduce values. A clause of nothing else says nothing.
const EMPTY: &str = "a an the i we you it its is are be was has have had to of for in on at by as with and or but so that this \
    these there here me my our us your please pls kindly thanks thank cheers regards hi hello hey dear sir team morning ok \
    can could would like want need needs give make draw model set up send prepare show just also then all each both per s d \
    section sections cross profile drawing sketch beam beams column columns girder girders slab slabs frame building \
    structure concrete rc rcc reinforced steel precast prestressed bars bar reinforcement rebar top bottom stirrups links \
    ties cover geometry materials material properties property loads load loading supports support boundary conditions \
    gridlines grid matrix number stories story storeys storey heights height plan members member system analyze analyse \
    respectively x y z c o typ typical strong weak axis row rows size sizes mark width depth clear downward down";
/// Things that no spec holds. A clause with one is always reported, whatever else was read from it.
const FEATURES: &str = "duct ducts sleeve sleeves opening openings hole holes ledge nib corbel haunch haunches haunched notch \
    notched chamfer chamfers recess stiffener stiffeners plate plates cope coped studs camber cambered tendon tendons \
    debonded harped draped bundled couplers bracing braces braced wall walls core isolator isolators damper dampers springs \
    cantilever cantilevers balcony balconies basement ramp pitched sloped sloping diaphragm diaphragms composite modal \
    timber glulam u mirrored flipped rotated upside skewed curved tapered castellated cellular voids bolts bolted laps lapped splice spliced \
    topping encased filled offset eccentric inclined raking";

/// Each clause that gave no value, and each number left over in one that did, as typed.
pub fn quotes(request: &Request, roles: &[Role]) -> Vec<String> {
    let parts = |at: &usize| {
        request.ends_sentence(*at) || request.is(*at, ", with ( ) | \t") || request.is(*at, "-") && !request.glued(*at)
    };
    let heading =
        |at: usize| request.atoms.iter().any(|atom| atom.header.as_ref().is_some_and(|header| header.contains(&at)));
    let atoms: Vec<usize> = (0..roles.len()).collect();
    let mut quotes: Vec<String> = Vec::new();
    for clause in atoms.split(parts).filter(|clause| !clause.is_empty() && !heading(clause[0])) {
        let idle = |at: &usize| roles[*at].what == What::None;
        let figure = |at: &usize| {
            // The digits of I33 and of a list's "1." are no values.
            let symbol = request.glued(*at) && request.is(at.wrapping_sub(1), "i _");
            let item = clause.len() == 1 && request.is(at + 1, ". )");
            request.atoms[*at].number().is_some_and(|number| number.form != Form::Ordinal) && !symbol && !item
        };
        let telling = |at: &usize| figure(at) || request.atoms[*at].kind == Kind::Word && !request.is(*at, EMPTY);
        for run in clause.split(|at| !idle(at)).filter(|run| !run.is_empty()) {
            let whole = run.len() == clause.len() && run.iter().any(telling);
            if whole || run.iter().any(|at| figure(at) || request.is(*at, FEATURES)) {
                let words =
                    request.source(run[0]..=run[run.len() - 1]).split_whitespace().collect::<Vec<_>>().join(" ");
                quotes.push(words.trim_matches([':', '-', '=', '*', '/', '&', '.', ' ']).to_owned());
            }
        }
    }
    quotes.dedup();
    quotes
}
