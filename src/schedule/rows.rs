//! One row of a schedule to the order for its section.

use serde_json::{Value, json};

use super::cells::{Cell, Fault};
use super::columns::{Aspect, Header, Part, Place, Role, Steel};
use crate::catalog;
use crate::finding::{Assumption, Stop};
use crate::job::Order;
use crate::reader::role::Intent;
use crate::reader::{assemble, markup};
use crate::spec::Spec;
use crate::store::table::{Heading, Row};
use crate::units::Unit;

/// A row under its header.
pub(super) struct Entry<'a> {
    pub header: &'a Header,
    pub row: &'a Row,
    /// The unit in a title such as "All dimensions in cm".
    pub given: Option<Unit>,
}

/// Whether a cell says that there is nothing.
pub(super) fn is_blank(cell: &str) -> bool {
    ["n/a", "na", "none", "nil", "0"].iter().any(|none| none.eq_ignore_ascii_case(cell))
        || cell.chars().all(|c| "-–—".contains(c))
}

impl Entry<'_> {
    /// The text in `column`, unless it is blank.
    fn text(&self, column: usize) -> Result<Option<&str>, Stop> {
        let text = self.row.cell(column).map_err(|fault| self.question(column, None, &fault))?;
        Ok(Some(text).filter(|text| !is_blank(text)))
    }

    /// The text under the heading that has `role`.
    pub fn under(&self, role: Role) -> Result<Option<&str>, Stop> {
        self.header.find(role).map_or(Ok(None), |column| self.text(column))
    }

    fn question(&self, column: usize, text: Option<&str>, fault: &str) -> Stop {
        let heading = self.header.columns.get(column).map_or("", |column| column.heading.as_str());
        let place = if heading.is_empty() {
            format!("In column {}", super::letter(column))
        } else {
            format!("Under {heading:?}")
        };
        let text = text.map(|text| format!(", {:?}", text.chars().take(80).collect::<String>())).unwrap_or_default();
        Stop::Question(format!("{place}{text}: {fault}."))
    }

    /// What `read` makes of `text`, which stands in `column`.
    fn read(
        &self,
        column: usize,
        text: &str,
        read: impl FnOnce(Cell) -> Result<String, Fault>,
    ) -> Result<String, Stop> {
        let unit = self.header.columns[column].unit;
        Cell::new(text, unit).and_then(read).map_err(|fault| self.question(column, Some(text), &fault))
    }

    /// The order for the section at `place`, called `name`. `is_named` says whether a table has a section's name.
    pub fn order(
        &self,
        place: Option<Place>,
        name: Option<&str>,
        is_named: &dyn Fn(&str) -> bool,
    ) -> Result<Order, Stop> {
        let mut unused = self.unused()?;
        let lettered =
            |size: &&str| size.starts_with(|c: char| c.is_ascii_alphabetic()) && self.header.steel().next().is_none();
        let (mut spec, notes) = match self.under(Role::Size)?.filter(|size| is_named(size) || lettered(size)) {
            Some(section) => (self.catalog_section(section, &mut unused)?, Vec::new()),
            None => self.concrete_section(place, &mut unused)?,
        };
        spec["name"] = json!(name);
        let assumptions = notes.into_iter().map(Assumption::new).collect();
        Ok(Order { spec: Spec::from_value(spec)?.into(), assumptions, unused, from_request: true })
    }

    /// What stands in columns that are not read. Bars there would be missing from the drawing, so they are a question.
    fn unused(&self) -> Result<Vec<String>, Stop> {
        let mut unused = Vec::new();
        for (column, text) in self.row.cells.iter().enumerate().filter(|(_, text)| !is_blank(text)) {
            let fault = match self.header.columns.get(column).map(|column| (column.heading.as_str(), column.role)) {
                None => {
                    "the cell lies beyond the last heading; give it a heading, or put quotation marks around a \
                         cell that holds the separator"
                }
                Some((_, Some(Role::Unclear))) => {
                    "the heading does not say where these go; use headings such as Top bars, Top bars layer 2, \
                     Bottom bars midspan, Side bars each face or Links"
                }
                Some((_, None)) if Cell::new(text, None).is_ok_and(|cell| cell.speaks_of_bars()) => {
                    "these look like bars, which would be missing from the drawing; move them under a heading such as \
                     Top bars or Bottom bars layer 2, or take them out"
                }
                Some((heading, None | Some(Role::Request))) => {
                    let text = self.row.cell(column).unwrap_or("a value that cannot be read");
                    unused.push(format!("{heading}: {text}").trim_start_matches(": ").to_owned());
                    continue;
                }
                Some(_) => continue,
            };
            return Err(self.question(column, Some(text), fault));
        }
        Ok(unused)
    }

    fn catalog_section(&self, section: &str, unused: &mut Vec<String>) -> Result<Value, Stop> {
        let precast = catalog::resolve(section).is_some_and(|name| catalog::precast(&name).is_some());
        let name = catalog::resolve(section).unwrap_or_else(|| section.to_owned());
        let mut spec = json!({"kind": if precast { "precast" } else { "steel" }, "section": name});
        for (column, heading) in self.header.columns.iter().enumerate() {
            let (Some(role), Some(text)) = (heading.role, self.text(column)?) else { continue };
            match role {
                Role::Mark | Role::Level | Role::Size | Role::Request => {}
                Role::Strands if precast => {
                    let count = text
                        .parse::<u32>()
                        .map_err(|_| self.question(column, Some(text), "it needs a whole number"))?;
                    spec["strands"] = count.into();
                }
                Role::Steel(_) | Role::Strands => {
                    return Err(self.question(column, Some(text), &format!("these cannot be drawn in {name}")));
                }
                _ => unused.push(format!("{}: {text}", heading.heading)),
            }
        }
        if precast && spec.get("strands").is_none() {
            return Err(Stop::Question(format!(
                "How many strands has {name}? Give the number under a heading Strands."
            )));
        }
        Ok(spec)
    }

    fn concrete_section(&self, place: Option<Place>, unused: &mut Vec<String>) -> Result<(Value, Vec<String>), Stop> {
        let mut lines: Vec<String> = self.given.iter().map(|unit| format!("«{}|given_units»", unit.symbol())).collect();
        let mut parts = Vec::new();
        for (column, heading) in self.header.columns.iter().enumerate() {
            let (Some(role), Some(text)) = (heading.role, self.text(column)?) else { continue };
            let one = |tags| self.read(column, text, |cell| cell.values(&[tags]));
            lines.push(match role {
                Role::Size => self.read(column, text, |cell| cell.size(["size", "size"]))?,
                Role::WidthByDepth => self.read(column, text, |cell| cell.size(["width", "depth"]))?,
                Role::DepthByWidth => self.read(column, text, |cell| cell.size(["depth", "width"]))?,
                Role::Width => one("width")?,
                Role::Depth => one("depth")?,
                Role::Diameter => one("diameter")?,
                Role::FlangeWidth => one("width flange")?,
                Role::FlangeThickness => one("thickness flange")?,
                Role::Cover => one("cover")?,
                Role::Concrete => self.read(column, text, |cell| cell.strength("fc"))?,
                Role::CubeStrength => format!("of a cube {}", self.read(column, text, |cell| cell.strength("fc"))?),
                Role::Yield => self.read(column, text, |cell| cell.strength("fy"))?,
                Role::Code => format!("«{}|code»", text.replace(['«', '»', '|'], " ")),
                Role::Kind => {
                    let (marked, used) = kind(text);
                    unused.extend((!used).then(|| format!("{}: {text}", heading.heading)));
                    marked.to_owned()
                }
                Role::Strands => {
                    return Err(self.question(column, Some(text), "strands need a precast section's name"));
                }
                Role::Steel(steel) if steel.is_at(place) => {
                    parts.push(steel.part);
                    self.steel(column, steel, text)?
                }
                _ => continue,
            });
        }
        let intent = self.intent(&parts)?;
        let (request, roles) = markup::parse(&lines.join("\n")).map_err(Stop::Question)?;
        let draft = assemble(&request, &roles, intent, None).map_err(|question| Stop::Question(question.text))?;
        Ok((draft.spec, draft.notes))
    }

    /// The marked text for a cell of bars or links. A count is read together with its size.
    fn steel(&self, column: usize, steel: Steel, text: &str) -> Result<String, Stop> {
        let beside = |aspect| self.header.find(Role::Steel(Steel { aspect, ..steel }));
        let partner = |aspect, what: &str| match beside(aspect).map(|other| self.text(other)).transpose()?.flatten() {
            Some(other) => Ok(other),
            None => Err(self.question(column, Some(text), &format!("the {what} of these bars is missing"))),
        };
        let counted = steel.aspect == Aspect::Whole && beside(Aspect::Bar).is_some() && beside(Aspect::Count).is_none();
        match (steel.part, steel.aspect) {
            (Part::Links, Aspect::Spacing) => self.read(column, text, |cell| cell.values(&["spacing"])),
            (Part::Links, Aspect::Legs) => self.read(column, text, |cell| cell.values(&["legs"])),
            (Part::Links, _) => self.read(column, text, |cell| cell.links()),
            (_, Aspect::Bar) => {
                partner(Aspect::Count, "number").or_else(|_| partner(Aspect::Whole, "number")).map(|_| String::new())
            }
            (part, aspect) if aspect == Aspect::Count || counted => {
                let both = format!("{text} of {}", partner(Aspect::Bar, "size")?);
                self.read(column, &both, |cell| cell.bars(part, steel.layer))
            }
            (part, _) => self.read(column, text, |cell| cell.bars(part, steel.layer)),
        }
    }

    /// Beam or column, by the bars that the row has.
    fn intent(&self, parts: &[Part]) -> Result<Intent, Stop> {
        let said = self.under(Role::Kind)?.map(|text| Heading::new(text).words).unwrap_or_default();
        let says = |word: &str| said.iter().any(|said| said == word);
        let faces = parts.iter().any(|part| !matches!(part, Part::Main | Part::Links));
        let beams = self.header.steel().any(|(_, steel)| matches!(steel.part, Part::Top | Part::Bottom));
        // "Main bars" in a schedule of beams are not a column's.
        let beam = says("beam") || self.header.of_beams && !says("column") && !beams;
        match (parts.contains(&Part::Main), faces) {
            (true, false) if !beam => Ok(Intent::Column),
            (false, true) if !says("column") => Ok(Intent::Beam),
            (false, false) => Ok(if beams || beam { Intent::Beam } else { Intent::Column }),
            _ => Err(Stop::Question(
                "Is this a beam or a column? A beam's bars go under Top bars and Bottom bars, and a column's under \
                 Main bars."
                    .into(),
            )),
        }
    }
}

/// The marked words for a kind of member, and whether the text names a kind at all.
fn kind(text: &str) -> (&'static str, bool) {
    let words = Heading::new(text).words;
    let plain = |word: &&String| {
        !["beam", "column", "rc", "concrete", "rect", "rectangular", "round", "circular", "square"]
            .contains(&word.as_str())
    };
    match words.iter().filter(plain).map(String::as_str).collect::<Vec<_>>()[..] {
        [] => ("", true),
        ["t" | "tee"] => ("«T-beam|tee»", true),
        ["l" | "ell"] => ("«L-beam|ell»", true),
        ["l" | "ell", "left"] => ("«L-beam|ell west»", true),
        ["l" | "ell", "right"] => ("«L-beam|ell east»", true),
        ["band" | "wide" | "flat"] => ("«band|band»", true),
        ["spiral"] => ("«spiral|spiral»", true),
        _ => ("", false),
    }
}
