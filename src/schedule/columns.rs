//! A schedule's header: where it is, and what each column holds.

use std::fmt;

use crate::store::table::{Heading, Row};
use crate::units::Unit;

/// The most rows in one header.
const TALLEST: usize = 3;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Mark,
    Level,
    Kind,
    /// Two sizes or a catalog name, in an order that the heading leaves open.
    Size,
    WidthByDepth,
    DepthByWidth,
    Width,
    Depth,
    Diameter,
    FlangeWidth,
    FlangeThickness,
    Cover,
    Concrete,
    CubeStrength,
    Yield,
    Code,
    Strands,
    Request,
    Steel(Steel),
    /// It speaks of bars, but not in a way that says where they go.
    Unclear,
}

/// Which bars a column speaks of, and what it says of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Steel {
    pub part: Part,
    pub aspect: Aspect,
    /// Counted from the face, from 1.
    pub layer: u8,
    /// Where along the beam.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Top,
    Bottom,
    /// Side bars, counted over both faces.
    Side,
    /// Side bars, counted on one face.
    EachFace,
    /// A column's bars.
    Main,
    Links,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aspect {
    Whole,
    Count,
    Bar,
    Spacing,
    Legs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Left,
    Support,
    Midspan,
    Right,
}

/// Each role, how the read-back names it, and its headings without spaces or filler.
const ROLES: [(Role, &str, &str); 18] = [
    (
        Role::Mark,
        "the mark",
        "mark marks mk id ref reference name label tag no number # designation markno refno markref",
    ),
    (Role::Level, "the level", "level levels floor story storey"),
    (Role::Kind, "the kind of member", "type kind shape"),
    (Role::Size, "the size", "size sizes section sectionsize dimensions dims profile steelsection"),
    (Role::WidthByDepth, "width x depth", "bxh bxd wxd wxh bh bd widthxdepth widthxheight bxt"),
    (Role::DepthByWidth, "depth x width", "hxb dxb dxw hxw depthxwidth heightxwidth"),
    (Role::Width, "the width", "width b bw w breadth wide webwidth widthb widthw widthbw breadthb bwidth"),
    (Role::Depth, "the overall depth", "depth h d height deep depthh depthd heighth hdepth ddepth"),
    (Role::Diameter, "the diameter", "diameter dia diam ø"),
    (Role::FlangeWidth, "the flange's width", "flangewidth bf beff flangewidthbf"),
    (Role::FlangeThickness, "the flange's thickness", "flangethickness flangedepth hf tf flangethicknesshf"),
    (Role::Cover, "the clear cover", "cover clearcover nominalcover cnom cc concretecover covertolinks"),
    (
        Role::Concrete,
        "the concrete's strength",
        "fc fck concrete conc grade concretegrade concgrade concreteclass concretestrength concretefc mix",
    ),
    (Role::CubeStrength, "the concrete's cube strength", "fcu cubestrength"),
    (Role::Yield, "the bars' yield strength", "fy fyk yield yieldstrength steelgrade rebargrade bargrade steelfy"),
    (Role::Code, "the design code", "code designcode"),
    (Role::Strands, "the number of strands", "strands strandcount nostrands numberstrands"),
    (Role::Request, "a request in words", "request requests prompt"),
];
const FILLER: &str = "beam beams column columns col member element girder overall total of the at in";
const BARS: &str = "bars bar rebar rebars reinforcement reinforcing reinf rft reo steel";
const PARTS: [(Part, &str); 4] = [
    (Part::Top, "top upper"),
    (Part::Bottom, "bottom bot btm bott lower"),
    (Part::Side, "side sides skin lacer lacers"),
    (Part::Links, "links link stirrups stirrup stirr ties tie ligs ligatures hoops shear transverse"),
];
const ASPECTS: [(Aspect, &str); 4] = [
    (Aspect::Legs, "legs leg"),
    (Aspect::Spacing, "spacing spa spac spc centres centers ctrs crs pitch c s @"),
    (Aspect::Bar, "size dia diam diameter ø φ"),
    (Aspect::Count, "no nos nr n qty quantity count number num #"),
];
const PLACES: [(Place, &str); 4] = [
    (Place::Left, "left lhs start"),
    (Place::Right, "right rhs"),
    (Place::Support, "support supports supp end ends"),
    (Place::Midspan, "mid midspan middle span centre center"),
];
const LAYERS: [(u8, &str); 3] = [(1, "1 first outer"), (2, "2 second inner"), (3, "3 third")];
const MAIN: &str = "main vertical vert verticals longitudinal long";
const STEEL_FILLER: &str = "layer row st nd rd zone and each face ef per";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn role(words: &[String]) -> Option<Role> {
    let kept: Vec<_> = words.iter().map(String::as_str).filter(|word| !among(FILLER, word)).collect();
    if kept.is_empty() {
        return words.last().filter(|word| !among("of the at in total overall", word)).map(|_| Role::Mark);
    }
    let spelt = kept.concat();
    // Under "Size", a second row of headings says which size.
    let under = ["size", "section", "dimensions"].into_iter().filter_map(|above| spelt.strip_prefix(above));
    let plain =
        [spelt.as_str()].into_iter().chain(under).find_map(|spelt| ROLES.iter().find(|row| among(row.2, spelt)));
    // British offices call the layers T1, T2, B1 and B2.
    let spelt_out = |(at, word): (usize, &&'_ str)| match (*word, kept.get(at + 1)) {
        ("t", Some(&("1" | "2" | "3"))) => "top".to_owned(),
        ("b", Some(&("1" | "2" | "3"))) => "bottom".to_owned(),
        (word, _) => word.to_owned(),
    };
    let words: Vec<_> = kept.iter().enumerate().map(spelt_out).collect();
    plain.map(|row| row.0).or_else(|| steel(&words.iter().map(String::as_str).collect::<Vec<_>>()))
}

fn steel(words: &[&str]) -> Option<Role> {
    fn all<T: Copy>(table: &[(T, &str)], words: &[&str]) -> Vec<T> {
        table.iter().filter(|(_, list)| words.iter().any(|word| among(list, word))).map(|(found, _)| *found).collect()
    }
    let has = |list: &str| words.iter().any(|word| among(list, word));
    let (aspects, mut places) = (all(&ASPECTS, words), all(&PLACES, words));
    let part = match (&all(&PARTS, words)[..], &places[..]) {
        ([Part::Side], _) if has("each ef per") => Part::EachFace,
        ([part], _) => *part,
        ([], [Place::Midspan]) if has("middle") && has(BARS) => {
            places.clear();
            Part::Side
        }
        ([], []) if has(MAIN) || has(BARS) && !has("weight mass area ratio") => Part::Main,
        // A bare "Spacing" or "Legs" can only be the links'.
        ([], _) if has("spacing legs pitch") && words.len() == 1 => Part::Links,
        ([], _) => return None,
        _ => return Some(Role::Unclear),
    };
    // The level of a beam's top, or its shear force, is not a bar.
    if has("elevation level el force kn cover") {
        return has("cover").then_some(Role::Unclear);
    }
    let lists = [BARS, MAIN, STEEL_FILLER, "middle"].into_iter().chain(PARTS.map(|row| row.1));
    let lists: Vec<_> =
        lists.chain(ASPECTS.map(|row| row.1)).chain(PLACES.map(|row| row.1)).chain(LAYERS.map(|row| row.1)).collect();
    let aspect = match aspects[..] {
        [Aspect::Legs, ..] => Aspect::Legs,
        [aspect] => aspect,
        _ => Aspect::Whole,
    };
    // "Left support" is the left one, and "end span" is no place in this beam.
    if places.len() == 2 && places[1] == Place::Support {
        places.pop();
    }
    let layers = all(&LAYERS, words);
    let suits =
        if part == Part::Links { aspect != Aspect::Count } else { !matches!(aspect, Aspect::Spacing | Aspect::Legs) };
    let layered = layers.is_empty() || layers.len() == 1 && matches!(part, Part::Top | Part::Bottom);
    let known = words.iter().all(|word| lists.iter().any(|list| among(list, word)));
    let faces = !has("each ef per") || part == Part::EachFace;
    let steel = Steel { part, aspect, layer: layers.first().copied().unwrap_or(1), place: places.first().copied() };
    Some(if known && suits && layered && faces && places.len() < 2 { Role::Steel(steel) } else { Role::Unclear })
}

/// One column of a schedule.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Column {
    /// Its heading as written, with the rows of a tall header joined.
    pub heading: String,
    pub role: Option<Role>,
    /// The unit in its heading.
    pub unit: Option<Unit>,
}

/// The headings above some rows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Header {
    pub columns: Vec<Column>,
    /// Whether a title or heading says that the rows are beams.
    pub of_beams: bool,
}

/// How many of `cells` are headings that we know.
pub(super) fn known(cells: &[String]) -> usize {
    cells.iter().filter(|cell| role(&Heading::new(cell).words).is_some_and(|role| role != Role::Unclear)).count()
}

impl Header {
    /// The header that begins `rows`, and how many rows it takes.
    pub fn at(rows: &[Row]) -> Option<(Self, usize)> {
        if rows.first().is_none_or(|row| known(&row.cells) == 0) {
            return None;
        }
        let best = |rows: &[Row]| {
            let heights = (1..=rows.len().min(TALLEST)).rev().map(|height| (Self::of(&rows[..height]), height));
            heights.filter(|(header, _)| header.is_whole()).max_by_key(|(header, _)| header.score())
        };
        // A title just above the header may read as its first row, but adds nothing to it.
        let below = best(&rows[1..]).map(|(header, _)| header.score());
        best(rows).filter(|(header, _)| below.is_none_or(|below| header.score() > below))
    }

    fn of(rows: &[Row]) -> Self {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let mut carried = vec![""; rows.len()];
        let mut columns = Vec::new();
        for at in 0..width {
            let cells: Vec<_> = rows.iter().map(|row| row.cells.get(at).map_or("", String::as_str)).collect();
            // A heading merged over several columns is saved to CSV in the first of them alone.
            let first = cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
            carried[first..].copy_from_slice(&cells[first..]);
            let mut parts: Vec<_> = carried.iter().copied().filter(|part| !part.is_empty()).collect();
            parts.dedup();
            let read = |parts: &[&str]| {
                let headings: Vec<_> =
                    parts.iter().map(|part| Heading::new(&format!(" {}", part.replace('×', "x")))).collect();
                let words: Vec<_> = headings.iter().flat_map(|heading| heading.words.clone()).collect();
                let heading = parts.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
                Column { heading, role: role(&words), unit: headings.iter().rev().find_map(|heading| heading.unit) }
            };
            let (column, own) = (read(&parts), read(&cells[first..]));
            // "Cover" may stand in the lower row, after a heading that does not reach over it.
            let alone = matches!(own.role, Some(Role::Cover | Role::Concrete | Role::Yield | Role::Level));
            let borrowed = column.role.is_none() || column.role == Some(Role::Unclear) && alone;
            columns.push(if borrowed && own.role.is_some() { own } else { column });
        }
        if !columns.iter().any(|column| column.role == Some(Role::Mark)) {
            // "Beam type" is then what the drawings are known by.
            columns
                .iter_mut()
                .filter(|column| column.role == Some(Role::Kind))
                .for_each(|kind| kind.role = Some(Role::Mark));
        }
        // A running number may stand beside the mark.
        let numbering = |column: &Column| among("no # number id ref", &Heading::new(&column.heading).words.concat());
        let marks = (0..width).filter(|at| columns[*at].role == Some(Role::Mark));
        let mark =
            marks.min_by_key(|at| (numbering(&columns[*at]), !columns[*at].heading.to_lowercase().contains("mark")));
        for (_, other) in
            columns.iter_mut().enumerate().filter(|(at, column)| column.role == Some(Role::Mark) && Some(*at) != mark)
        {
            other.role = None;
        }
        Self { columns, of_beams: false }
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == Some(role))
    }

    fn is_whole(&self) -> bool {
        use Role::*;
        let sized =
            [Size, WidthByDepth, DepthByWidth, Width, Diameter].into_iter().any(|role| self.find(role).is_some());
        sized && self.score().0 > 1 || self.find(Request).is_some()
    }

    /// How many different things it names, then how many units.
    fn score(&self) -> (usize, usize) {
        let roles = self.columns.iter().enumerate().filter_map(|(at, column)| Some((at, column.role?)));
        let different = roles.filter(|(at, role)| *role != Role::Unclear && self.find(*role) == Some(*at)).count();
        (different, self.columns.iter().filter(|column| column.unit.is_some()).count())
    }

    /// The columns of bars and links, each with its position.
    pub fn steel(&self) -> impl Iterator<Item = (usize, Steel)> {
        self.columns.iter().enumerate().filter_map(|(at, column)| match column.role {
            Some(Role::Steel(steel)) => Some((at, steel)),
            _ => None,
        })
    }

    /// The places along a beam that have columns of their own, each of which gets a section.
    pub fn places(&self) -> Vec<Option<Place>> {
        let mut places: Vec<_> = self.steel().filter_map(|(_, steel)| steel.place).map(Some).collect();
        places.sort();
        places.dedup();
        if places.contains(&Some(Place::Left)) && places.contains(&Some(Place::Right)) {
            places.retain(|place| *place != Some(Place::Support));
        }
        if places.is_empty() { vec![None] } else { places }
    }
}

impl Steel {
    /// Whether it applies to the section at `place`.
    pub fn is_at(self, place: Option<Place>) -> bool {
        let end = self.place == Some(Place::Support) && matches!(place, Some(Place::Left | Place::Right));
        self.place.is_none() || self.place == place || end
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Top => "top bars",
            Self::Bottom => "bottom bars",
            Self::Side => "side bars of both faces together",
            Self::EachFace => "side bars on each face",
            Self::Main => "column bars",
            Self::Links => "stirrups or ties",
        })
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.role {
            None => return f.write_str("not used"),
            Some(Role::Unclear) => return f.write_str("not understood"),
            Some(Role::Steel(Steel { part, aspect, layer, place })) => {
                let aspect = match aspect {
                    Aspect::Whole => "",
                    Aspect::Count => "number of ",
                    Aspect::Bar => "size of ",
                    Aspect::Spacing => "spacing of ",
                    Aspect::Legs => "legs of ",
                };
                write!(f, "the {aspect}{part}")?;
                (layer > 1).then(|| write!(f, ", layer {layer}")).transpose()?;
                place.map(|place| write!(f, ", at the {place}")).transpose()?;
            }
            Some(role) => f.write_str(ROLES.iter().find(|row| row.0 == role).map_or("", |row| row.1))?,
        }
        self.unit.map_or(Ok(()), |unit| write!(f, ", in {}", unit.symbol()))
    }
}
