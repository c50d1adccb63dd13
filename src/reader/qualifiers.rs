//! Words beside a value that make it something else than its role says: "effective cover", "uplift", "not H10".

use serde_json::Value;

use super::role::{Case, Op, Part, Place, Role, What};
use super::{Choice, Question, Request};
use crate::units::Quantity;

/// A value of which `role` holds is questioned where one of `words` is within reach in its clause, and none of `unless`.
struct Qualifier {
    role: fn(Role, &Value) -> bool,
    words: &'static str,
    /// How many atoms before and after it are looked at.
    reach: [usize; 2],
    unless: &'static str,
    question: &'static str,
}

const QUALIFIERS: [Qualifier; 21] = [
    Qualifier {
        role: |role, _| matches!(role.what, What::AreaLoad | What::LineLoad),
        words: "west east north south x y half",
        reach: [0, 4],
        unless: "all every both face facade wind lateral joint node",
        question: "From a description, a load covers the whole plan. Is that meant?",
    },
    Qualifier {
        role: |role, _| role.what == What::Thickness && role.part == Part::Slab,
        words: "ribbed waffle voided hollow hollowcore coffered",
        reach: [3, 3],
        unless: "solid equivalent",
        question: "A slab is solid. What solid thickness stands for it?",
    },
    Qualifier {
        role: |role, _| role.what == What::Diameter,
        words: "radius",
        reach: [3, 1],
        unless: "diameter dia",
        question: "What is the diameter?",
    },
    Qualifier {
        role: |role, spec| {
            matches!(role.what, What::Size | What::Depth) && role.part == Part::None && spec["kind"] == "rc_beam"
        },
        words: "excluding exclusive excl",
        reach: [0, 2],
        unless: "cover finishes",
        question: "What is the overall depth?",
    },
    Qualifier {
        role: |role, spec| role.what == What::Anchor && !is_doubly_symmetric(spec),
        words: "centroid centroidal",
        reach: [0, 0],
        unless: "box",
        question: "I place a section by the centre of its bounding box, which is not this one's centroid. Use that?",
    },
    Qualifier {
        role: |role, _| role.what == What::Bays && role.part == Part::None,
        words: "columns gridlines lines frames",
        reach: [0, 1],
        unless: "bays spans",
        question: "That counts lines of columns. How many bays lie between them?",
    },
    Qualifier {
        role: |role, spec| {
            let height = |story: usize| spec["story_heights"][story].as_str()?.parse::<Quantity>().ok();
            role.what == What::Height && height(0) == height(1) && height(0).is_some_and(|height| height.si() > 5.5)
        },
        words: "tall high overall total",
        reach: [2, 1],
        unless: "each per every",
        question: "How high is one story?",
    },
    Qualifier {
        role: |role, _| role.what == What::Height,
        words: "clear headroom ceiling",
        reach: [2, 1],
        unless: "floor",
        question: "What is the height from floor to floor?",
    },
    Qualifier {
        role: |role, spec| role.place == Place::PerStory && is_one_force(spec),
        words: "total overall base",
        reach: [4, 3],
        unless: "story storey floor level stories storeys floors levels each every per",
        question: "Is that each story's force? If it is the whole building's, give a force for each story.",
    },
    Qualifier {
        role: |role, spec| role.part == Part::Link && spec["stirrup"].is_object() && spec["stirrup"]["legs"].is_null(),
        words: "double sets twin open",
        reach: [4, 2],
        unless: "closed leg legged",
        question: "I draw one closed stirrup, unless you give a number of legs. Is that meant?",
    },
    Qualifier {
        role: |role, _| role.what == What::Region,
        words: "curved rounded chamfered skewed angled splayed",
        reach: [3, 3],
        unless: "no",
        question: "A plan is made of whole rectangular bays. How is that part to be taken?",
    },
    Qualifier {
        role: |role, _| role.what == What::AreaLoad && role.case == Case::Snow,
        words: "ground",
        reach: [4, 2],
        unless: "floor",
        question: "What is the snow load on the roof itself?",
    },
    Qualifier {
        role: |role, _| role.what == What::Stories && role.part == Part::None && matches!(role.op, Op::Add | Op::Sub),
        words: "bay bays corner wing half",
        reach: [6, 7],
        unless: "all every each",
        question: "Is that over the whole plan? If not, name the bays by compass, such as \"the west bay\".",
    },
    Qualifier {
        role: |role, _| role.what == What::Cover,
        words: "effective eff centroid axis",
        reach: [3, 4],
        unless: "clear",
        question: "What is the clear cover, to the outermost steel?",
    },
    Qualifier {
        role: |role, spec| role.what == What::Cover && (spec["stirrup"].is_object() || spec["tie"].is_object()),
        words: "main longitudinal",
        reach: [3, 4],
        unless: "links ties stirrups",
        question: "What is the clear cover to the stirrups or ties?",
    },
    Qualifier {
        role: |role, _| role.what == What::Depth && role.part == Part::None,
        words: "effective eff",
        reach: [4, 1],
        unless: "overall total h flange",
        question: "What is the overall depth?",
    },
    Qualifier {
        role: |role, _| role.what == What::Bars || role.what == What::Section,
        words: "not without never",
        reach: [3, 0],
        unless: "but",
        question: "Is it to be used?",
    },
    Qualifier {
        role: |role, _| matches!(role.what, What::AreaLoad | What::LineLoad),
        words: "uplift upward upwards suction",
        reach: [5, 3],
        unless: "no",
        question: "From a description, such loads act only downward. Is it downward?",
    },
    Qualifier {
        role: |role, _| role.what == What::LineLoad || matches!(role.part, Part::Columns | Part::Girders),
        words: "perimeter corner interior exterior internal external edge secondary",
        reach: [4, 4],
        unless: "all every both alike including",
        question: "From a description, I treat all columns alike, and all girders. Is it for all of them?",
    },
    Qualifier {
        role: |role, spec| role.what == What::Lateral && is_one_force(spec),
        words: "roof",
        reach: [4, 6],
        unless: "every all floor floors levels stories storeys including bottom",
        question: "One force acts at every floor level. Is that meant? If not, give a force for each story.",
    },
    Qualifier {
        role: |role, _| role.what == What::Pinned,
        words: "frame joints connections beams girders ends",
        reach: [1, 3],
        unless: "base bases based support supports feet foot footing footings foundation foundations",
        question: "From a description I can pin only the column bases. Are those pinned?",
    },
];

fn is_doubly_symmetric(spec: &Value) -> bool {
    let name = spec["section"].as_str().unwrap_or_default().trim_start_matches("lookup(");
    let open = ["C", "L", "2L", "MC", "WT", "MT", "ST", "UP", "PFC"].iter().any(|family| name.starts_with(family));
    spec["kind"] != "precast" && spec["flange"].is_null() && (!open || name.starts_with("CHS"))
}

/// Whether a frame of several stories has no force given story by story.
fn is_one_force(spec: &Value) -> bool {
    let mut loads = spec["loads"].as_array().into_iter().flatten();
    spec["story_heights"].get(1).is_some() && loads.all(|load| load.get("values").is_none())
}

/// The question that the words around the atom at `at` raise about its role.
pub fn question(request: &Request, roles: &[Role], spec: &Value, at: usize) -> Option<Question> {
    let role = Some(roles[at]).filter(|role| role.op != Op::Remove)?;
    let breaks = |at: &usize| request.ends_sentence(*at) || request.is(*at, ", and with plus + | ( ) \t");
    let near = |[before, after]: [usize; 2], words: &str| {
        let earlier = (at.saturating_sub(before)..at).rev().take_while(|at| !breaks(at));
        let later = (at..request.atoms.len()).take(after + 1).take_while(|at| !breaks(at));
        earlier.chain(later).any(|at| request.is(at, words))
    };
    let found = QUALIFIERS
        .iter()
        .find(|one| (one.role)(role, spec) && near(one.reach, one.words) && !near([8; 2], one.unless))?;
    let atoms = request.whole(at..=at);
    let choices = vec![
        Choice::new(format!("take it as {role}"), atoms.clone().filter(|at| roles[*at] == role), role),
        Choice::new("leave it out", atoms.clone(), Role::default()),
    ];
    let text = format!("You say \"{}\". {}", request.around(at..=at), found.question);
    Some(Question::new(text).about(atoms).wanting(role).offering(choices))
}
