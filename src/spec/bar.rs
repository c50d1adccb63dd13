//! Reinforcing bar sizes.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::units::Length;

/// A bar size: `"#8"`, `"25M"` or a diameter such as `"20 mm"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub enum Bar {
    /// An ASTM A615 inch-pound size.
    Astm(u8),
    /// A CSA G30.18 size.
    Canadian(u8),
    /// A bar named by its diameter.
    Diameter(Length),
}

impl Bar {
    /// The ASTM sizes.
    pub const ASTM: [u8; 11] = [3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 18];
    /// The Canadian sizes.
    pub const CANADIAN: [u8; 8] = [10, 15, 20, 25, 30, 35, 45, 55];
}

impl FromStr for Bar {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let size = |digits: &str, sizes: &[u8]| digits.parse().ok().filter(|size| sizes.contains(size));
        let bar = match (text.strip_prefix('#'), text.strip_suffix('M').filter(|rest| rest.parse::<u8>().is_ok())) {
            (Some(digits), _) => size(digits, &Self::ASTM).map(Self::Astm),
            (_, Some(digits)) => size(digits, &Self::CANADIAN).map(Self::Canadian),
            _ => text.parse().ok().map(Self::Diameter),
        };
        bar.ok_or_else(|| {
            format!("{text:?} is not a bar size; use #3 to #11, #14 or #18, 10M to 55M, or a diameter like \"20 mm\"")
        })
    }
}

impl TryFrom<String> for Bar {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Bar> for String {
    fn from(bar: Bar) -> Self {
        bar.to_string()
    }
}

impl fmt::Display for Bar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Astm(size) => write!(f, "#{size}"),
            Self::Canadian(size) => write!(f, "{size}M"),
            Self::Diameter(diameter) => diameter.fmt(f),
        }
    }
}
