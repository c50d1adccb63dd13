//! Catalog steel, precast girders and welded plate girders.

use serde_json::{Value, json};

use super::Result;
use super::measure::{COVER, PLATE, ROW, SIZE, STRAND};
use super::sheet::{Mention, Sheet, missing};
use crate::catalog;
use crate::reader::Question;
use crate::reader::lexer::{Form, Kind};
use crate::reader::role::{Op, Part, Role, What};
use crate::tools::Call;
use crate::units::{System, Unit, significant};

impl Sheet<'_> {
    /// A catalog name as typed, but with numbers in digits and without their units.
    pub fn typed_name(&self, mentions: &[Mention]) -> String {
        let mut name = String::new();
        for atoms in mentions.iter().map(|mention| self.spelling(*mention)) {
            name += " ";
            for at in atoms.clone() {
                let atom = &self.request.atoms[at];
                let before = self.request.atoms[at.saturating_sub(1)].number().filter(|_| at > *atoms.start());
                name += if atom.gap > 0
                    && !before.zip(atom.number()).is_some_and(|(a, b)| {
                        a.form == Form::Spelled && b.form == Form::Spelled && a.value < 10.0 && a.unit.is_none()
                    }) {
                    " "
                } else {
                    ""
                };
                name += &match atom.number() {
                    Some(number) if number.form == Form::Spelled || atom.text.contains(',') => {
                        significant(number.value, 6)
                    }
                    Some(_) => atom
                        .text
                        .chars()
                        .take_while(|c| c.is_ascii_digit() || "./- ".contains(*c))
                        .collect::<String>()
                        .trim_end_matches([' ', '-'])
                        .into(),
                    // The plurals "W14x90s" and "UBs".
                    None if at == *atoms.end() && atom.is("s") && atom.gap == 0 || atom.is("at and deep nominal") => {
                        String::new()
                    }
                    None if atom.is("by") => "x".into(),
                    None if atom.is("ubs ucs pfcs") => atom.text.replace('s', ""),
                    None => atom.text.clone(),
                };
                // The M of "HE 200 M" is no metre.
                name += if atom.number().is_some_and(|n| n.unit == Some(Unit::M)) && atom.text.ends_with('m') {
                    " m"
                } else {
                    ""
                };
            }
        }
        let name = name.trim().to_uppercase();
        ["DOUBLE U", "DOUBLE-U", "DOUBLE YOU"].iter().fold(name, |name, spoken| name.replace(spoken, "W"))
    }

    /// Has the name that `mentions` give looked up for `path`. Two whole names are two values.
    pub fn put_section(&mut self, path: &str, mentions: &[Mention]) -> Result {
        let whole: Vec<(Mention, String)> = mentions
            .iter()
            .filter_map(|mention| Some((*mention, catalog::resolve(&self.typed_name(&[*mention]))?)))
            .collect();
        if let Some((other, _)) = whole.iter().find(|(_, name)| *name != whole[0].1) {
            return self.conflict(whole[0].0, *other);
        }
        let numbered = |mention: &&Mention| mention.atoms().any(|at| self.request.atoms[at].number().is_some());
        let joined = self.typed_name(mentions);
        // The family's name may stand unmarked beside the numbers.
        let Some((first, last)) = mentions.first().zip(mentions.last()) else { return Ok(()) };
        let spare = |at: &usize| self.roles[*at].what == What::None && self.request.atoms[*at].kind == Kind::Word;
        let starts = (first.at.saturating_sub(3)..first.at).rev().take_while(spare).chain([first.at]);
        let ends = || (last.last + 1..self.roles.len()).take(2).take_while(spare).chain([last.last]);
        let mut longer = starts
            .flat_map(|at| ends().map(move |last| Mention { at, last, ..*first }))
            .map(|words| self.typed_name(&[words]));
        let typed = match whole.first() {
            None if catalog::resolve(&joined).is_none() => {
                longer.find(|name| catalog::resolve(name).is_some()).unwrap_or(joined)
            }
            Some((mention, _))
                if catalog::resolve(&joined).is_none() && mentions.iter().filter(numbered).count() <= whole.len() =>
            {
                self.typed_name(&[*mention])
            }
            _ => joined,
        };
        self.defer(path, Call::Lookup(typed), *first)
    }
}

/// The catalog name of the section, where it has one.
pub fn section_name(sheet: &Sheet) -> Option<String> {
    catalog::resolve(sheet.looked_up("/section").or(sheet.get("/section")?.as_str())?)
}

/// The system that a catalog name is written in.
pub fn system_of(name: &str) -> Option<System> {
    catalog::steel(name).map_or(Some(System::Us), |steel| Some(steel.system()))
}

fn section(sheet: &mut Sheet, question: &str) -> Result {
    let mentions = sheet.take(|role| role.what == What::Section);
    sheet.put_section("/section", &mentions)?;
    sheet.need("/section", Role::of(What::Section, Part::None), question)
}

pub fn steel(sheet: &mut Sheet) -> Result {
    section(sheet, "Which steel section is it? For example \"W14x90\" or \"IPE 300\".")
}

pub fn precast(sheet: &mut Sheet) -> Result {
    section(sheet, "Which precast section is it? For example \"AASHTO Type III\" or \"BT-72\".")?;
    // The I of "AASHTO I-girder" is its shape, not its type.
    let request = sheet.request;
    let shape = |at: usize| (at + 1..at + 3).any(|at| request.is(at, "girder girders beam beams section"));
    let typed = (0..request.atoms.len()).any(|at| {
        request.atoms[at].number().is_some_and(|number| number.value == 1.0)
            || request.is(at, "i")
                && (!shape(at) || request.is(at.wrapping_sub(1), "type"))
                && (sheet.roles[at].what == What::Section || request.is(at.wrapping_sub(1), "aashto"))
    });
    if sheet.states("/section") && section_name(sheet).is_some_and(|name| name == "AASHTO-I") && !typed {
        let named = (0..request.atoms.len()).filter(|at| sheet.roles[*at].what == What::Section);
        let question = Question::new("Which type of AASHTO I-girder is it, from Type I to Type VI?").about(named);
        return Err(question.wanting(Role::of(What::Section, Part::None)).into());
    }
    sheet.scale.systems.clear();
    for count in sheet.take(|role| role.what == What::Strands) {
        // `18 1/2" strands` are eighteen of half an inch.
        let parts = count.parted();
        sheet.put_count("/strands", parts[0])?;
        parts[1..].iter().try_for_each(|size| sheet.put_measure("/strand_diameter", *size, STRAND))?;
    }
    for size in sheet.take(|role| role.what == What::Diameter) {
        sheet.put_measure("/strand_diameter", size, STRAND)?;
    }
    if let Some(words) = sheet.flag(What::FillLeft) {
        sheet.put("/fill", if words.role.op == Op::Remove { "symmetric" } else { "left_to_right" }, words)?;
    }
    let (counts, levels) = (sheet.take(|role| role.what == What::Row), sheet.take(|role| role.what == What::Level));
    if let Some(&first) = counts.first().or(levels.first()) {
        if counts.len() != levels.len() {
            return sheet.reject(first, "each row needs one count and one height");
        }
        sheet.scale.systems = vec![if levels[0].value() < 25.0 { System::Us } else { System::Metric }];
        let heights = sheet.measures(&levels, ROW)?;
        let counts = counts.iter().map(|count| sheet.count(*count)).collect::<Result<Vec<u32>>>()?;
        let rows: Vec<Value> = counts
            .iter()
            .zip(heights)
            .map(|(count, height)| json!({ "count": count, "height": height.to_string() }))
            .collect();
        sheet.put("/rows", rows, first)?;
        sheet.put("/strands", counts.iter().sum::<u32>(), first)?;
        sheet.place(What::Spacing, Part::None, "/strand_spacing", COVER)?;
    }
    sheet.need("/strands", Role::of(What::Strands, Part::None), "How many strands does it have?")
}

pub fn plate(sheet: &mut Sheet) -> Result {
    let both = sheet.take(|role| matches!(role.part, Part::Flange | Part::Both));
    for (part, path, long) in
        [(Part::Web, "/web", "depth"), (Part::Top, "/top_flange", "width"), (Part::Bottom, "/bottom_flange", "width")]
    {
        let mut mentions = sheet.take(|role| role.part == part);
        mentions.extend(both.iter().filter(|_| part != Part::Web));
        let larger =
            |m: &Mention| mentions.iter().any(|other| other.role.what == What::Size && other.value() < m.value());
        for mention in &mentions {
            match mention.role.what {
                What::Width | What::Depth => sheet.put_measure(&format!("{path}/{long}"), *mention, SIZE)?,
                What::Size if larger(mention) => sheet.put_measure(&format!("{path}/{long}"), *mention, SIZE)?,
                What::Size | What::Thickness => sheet.put_measure(&format!("{path}/thickness"), *mention, PLATE)?,
                _ => return sheet.reject(*mention, "a plate has only a size"),
            }
        }
        let name = path[1..].replace('_', " ");
        sheet.need(
            &format!("{path}/thickness"),
            Role::of(What::Thickness, part),
            &format!("How thick is the {name}?"),
        )?;
        if part != Part::Web {
            sheet.need(&format!("{path}/width"), Role::of(What::Width, part), &format!("How wide is the {name}?"))?;
        }
    }
    sheet.place(What::Depth, Part::None, "/depth", SIZE)?;
    match (sheet.states("/depth"), sheet.states("/web/depth")) {
        (true, false) => sheet.remove("/web/depth"),
        (false, true) => sheet.remove("/depth"),
        _ => {}
    }
    if sheet.get("/depth").or(sheet.get("/web/depth")).is_none() {
        return missing(Role::of(What::Depth, Part::Web), "How deep is the web, between the flanges?");
    }
    Ok(())
}
