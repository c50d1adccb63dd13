//! What a run's files are called.

use super::{Format, Offer};
use crate::finding::Assumption;
use crate::spec::Spec;
use crate::store::safe_name;
use crate::units::{Length, significant};

/// The name that the files share, and what followed from the spec's `save`.
#[derive(Clone, Debug)]
pub(super) struct Naming {
    /// The files' name without its ending.
    pub stem: String,
    /// The spec's `save` without any folder, since no file holds a local path.
    pub save: Option<String>,
    /// The format that the ending of `save` asks for.
    pub format: Option<Format>,
    /// Where the files are not what `save` said.
    pub notes: Vec<Assumption>,
}

/// Endings that people ask for and Corbel cannot write, with what it writes for the same program.
const STAND_INS: [(&str, Format); 4] =
    [("dwg", Format::Dxf), ("sdb", Format::S2k), ("$2k", Format::S2k), ("edb", Format::E2k)];

impl Naming {
    /// Named after `save`, else the mark, else the kind and size.
    pub fn of(spec: &Spec) -> Self {
        let stated = spec.to_value();
        let typed = stated["save"].as_str();
        let save = typed.map(without_folder);
        let mut notes = Vec::new();
        if save != typed {
            notes.push(Assumption::new("The folder in the file name is left out: files go in the output folder."));
        }
        let (mut wanted, mut format) = (save, None);
        let ours = Offer::of(spec).all().map(|format| (format.ending(), format));
        let endings =
            ours.chain(STAND_INS.into_iter().filter(|(_, stand_in)| Offer::of(spec).choose(&[*stand_in]).is_ok()));
        let matches = endings.filter_map(|(ending, format)| Some((without_ending(save?, ending)?, ending, format)));
        if let Some((stem, ending, asked)) = matches.min_by_key(|(stem, ..)| stem.len()) {
            (wanted, format) = (Some(stem), Some(asked));
            if ending != asked.ending() {
                let ours = asked.ending();
                notes.push(Assumption::new(format!(
                    "A .{ending} file is a closed format; the same program opens .{ours}."
                )));
            }
        }
        let stem = [wanted, stated["name"].as_str(), Some(&described(spec))].into_iter().flatten().find_map(safe_name);
        Self { stem: stem.unwrap_or_else(|| "section".into()), save: save.map(str::to_owned), format, notes }
    }
}

/// What follows the last separator. A slash between digits is a fraction, as in `HSS6X6X1/2`.
fn without_folder(typed: &str) -> &str {
    let digit = |c: char| c.is_ascii_digit();
    let fraction = |at: usize| {
        let below = typed[at + 1..].chars().take_while(|c| digit(*c)).count();
        typed[..at].ends_with(digit) && (1..=2).contains(&below) && !typed[..at].contains(['/', '\\', ':'])
    };
    let last = typed.rmatch_indices(['/', '\\']).find(|(at, separator)| *separator == "\\" || !fraction(*at));
    last.map_or(typed, |(at, _)| &typed[at + 1..])
}

fn without_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, found) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    stem.strip_suffix('.').filter(|_| found.eq_ignore_ascii_case(ending))
}

/// The kind and size, such as `beam-300x600`.
fn described(spec: &Spec) -> String {
    let sizes = |sizes: &[Option<Length>]| {
        sizes.iter().flatten().map(|size| significant(size.value, 5)).collect::<Vec<_>>().join("x")
    };
    match spec {
        Spec::RcBeam(beam) => format!("beam-{}", sizes(&[Some(beam.width), Some(beam.depth)])),
        Spec::RcColumn(column) => format!("column-{}", sizes(&[column.width, column.depth, column.diameter])),
        Spec::Steel(steel) => steel.section.clone(),
        Spec::PlateGirder(girder) => format!("plate-girder-{}", sizes(&[girder.depth.or(girder.web.depth)])),
        Spec::Precast(precast) => precast.section.clone(),
        Spec::Frame(frame) => {
            let [x, y] = [&frame.grid_x, &frame.grid_y].map(|grid| grid.len().saturating_sub(1));
            format!("frame-{x}x{y}-{}-story", frame.story_heights.len())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn names_follow_save_then_the_mark_then_the_size() {
        for (save, mark, stem, format) in [
            (Some("L2 beam.DXF"), Some("B1"), "L2 beam", Some(Format::Dxf)),
            (Some(r"C:\Users\me\b7.pdf"), None, "b7", Some(Format::Pdf)),
            (Some("../../b7.spec.json"), None, "b7", Some(Format::Spec)),
            (Some("b7.dwg"), None, "b7", Some(Format::Dxf)),
            (Some("B1.2"), None, "B1.2", None),
            (Some("tube 1/2"), None, "tube 1-2", None),
            (Some(".."), Some("B1/A"), "B1-A", None),
            (None, None, "HSS6X6X1-2", None),
        ] {
            let spec = json!({"kind": "steel", "section": "HSS6X6X1/2", "save": save, "name": mark});
            let naming = Naming::of(&Spec::from_value(spec).unwrap());
            assert_eq!((naming.stem.as_str(), naming.format), (stem, format));
        }
    }
}
