//! An office's own defaults. Where one is not set, Corbel's applies.

use serde::de::DeserializeOwned;

use crate::spec::{Code, DrawingUnits, Paper};
use crate::units::Length;

/// What each CAD layer holds, and Corbel's name for it.
pub const LAYERS: [(&str, &str); 10] = [
    ("concrete", "S-CONC"),
    ("steel", "S-STEL"),
    ("bars", "S-RBAR"),
    ("links", "S-RBAR-TIES"),
    ("strands", "S-STRD"),
    ("hatch", "S-PATT"),
    ("centre", "S-CNTR"),
    ("dimensions", "S-ANNO-DIMS"),
    ("text", "S-ANNO-TEXT"),
    ("warnings", "S-ANNO-WARN"),
];

/// The fields of the title block that an office may fill.
pub const TITLE_FIELDS: [&str; 7] = ["firm", "project", "job", "drawn_by", "checked_by", "date", "revision"];

/// A default and the file that sets it.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting<T> {
    /// The value.
    pub value: T,
    /// The firm's file.
    pub source: String,
}

/// An office's defaults. [`Default`] sets none of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Defaults {
    /// The cover of any concrete member.
    pub cover: Option<Setting<Length>>,
    /// The cover of beams, ahead of `cover`.
    pub beam_cover: Option<Setting<Length>>,
    /// The cover of columns, ahead of `cover`.
    pub column_cover: Option<Setting<Length>>,
    /// The code to check against.
    pub code: Option<Setting<Code>>,
    /// The units of drawings.
    pub units: Option<Setting<DrawingUnits>>,
    /// The size of PDF sheets.
    pub paper: Option<Setting<Paper>>,
    layers: [Option<String>; LAYERS.len()],
    title_block: [Option<String>; TITLE_FIELDS.len()],
}

impl Defaults {
    /// Sets one default from the file `source`, or says what is wrong with it.
    ///
    /// The keys are the public fields, `layers.` and a key of [`LAYERS`], and `title_block.` and one of [`TITLE_FIELDS`].
    pub fn set(&mut self, key: &str, value: &str, source: &str) -> Result<(), String> {
        fn setting<T: DeserializeOwned>(value: &str, source: &str) -> Result<Option<Setting<T>>, String> {
            let value = serde_json::from_value(value.trim().into()).map_err(|error| error.to_string())?;
            Ok(Some(Setting { value, source: source.into() }))
        }
        let cover = || match setting::<Length>(value, source)? {
            Some(cover) if (0.005..=0.3).contains(&cover.value.si()) => Ok(Some(cover)),
            _ => Err(format!("a cover of {value} is not between 5 mm and 300 mm")),
        };
        let place = |keys: &[&str], key: &str| {
            keys.iter().position(|known| *known == key).ok_or_else(|| format!("use one of {}", keys.join(", ")))
        };
        match key.split_once('.').unwrap_or((key, "")) {
            ("cover", "") => self.cover = cover()?,
            ("beam_cover", "") => self.beam_cover = cover()?,
            ("column_cover", "") => self.column_cover = cover()?,
            ("code", "") => self.code = setting(value, source)?,
            ("units", "") => self.units = setting(value, source)?,
            ("paper", "") => self.paper = setting(value, source)?,
            ("layers", layer) => self.layers[place(&LAYERS.map(|(key, _)| key), layer)?] = Some(layer_name(value)?),
            ("title_block", _) if value.chars().count() > 60 => return Err("keep it within 60 characters".into()),
            ("title_block", field) => self.title_block[place(&TITLE_FIELDS, field)?] = Some(value.trim().into()),
            _ => return Err("use cover, beam_cover, column_cover, code, units, paper, layers or title_block".into()),
        }
        Ok(())
    }

    /// The name of each layer, in the order of [`LAYERS`].
    pub fn layers(&self) -> [String; LAYERS.len()] {
        std::array::from_fn(|i| self.layers[i].as_deref().unwrap_or(LAYERS[i].1).to_owned())
    }

    /// What the office puts in this one of [`TITLE_FIELDS`].
    pub fn title_field(&self, field: &str) -> Option<&str> {
        self.title_block[TITLE_FIELDS.iter().position(|known| *known == field)?].as_deref()
    }
}

/// `name`, if every CAD program and script takes it as a layer's name.
fn layer_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    let allowed = name.chars().all(|c| c.is_alphanumeric() || "-_.$ ".contains(c)) && name.len() <= 255;
    if allowed && name.starts_with(char::is_alphanumeric) {
        return Ok(name.into());
    }
    Err(format!("{name:?} is not a layer name; start with a letter or digit, and add only spaces, -, _, . and $"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_checked_as_they_are_set() {
        let mut defaults = Defaults::default();
        defaults.set("layers.bars", "RC Bars", "office.json").unwrap();
        defaults.set("beam_cover", "35 mm", "office.json").unwrap();
        assert_eq!(defaults.layers()[2], "RC Bars");
        assert_eq!(defaults.beam_cover.as_ref().unwrap().source, "office.json");
        for (key, value) in [("cover", "35"), ("cover", "35 m"), ("code", "IS456"), ("layers.bars", "a\nb"), ("x", "1")]
        {
            assert!(defaults.set(key, value, "office.json").is_err(), "{key} {value}");
        }
    }
}
