//! What the agent model puts in place of a phrase.

use crate::reader::role::{Part, Role, What};
use crate::tools::calc::{Calculated, evaluate};
use crate::units::{Quantity, Unit, significant};

/// What an edit does.
#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    Set(Role),
    /// A step back, or with no `bays` a slope.
    Plan {
        side: String,
        bays: Option<u32>,
        stories: u32,
    },
}

/// An edit, with the value or the matrix that it gives.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub deed: Deed,
    pub value: String,
}

impl Edit {
    /// Sets `role` to `value` as an engineer would write it: a size in mm or inches, to four figures.
    ///
    /// A value that this rounds is no longer what the words say, and so is only offered.
    pub fn set(role: Role, value: &str) -> Result<Self, String> {
        let value = match evaluate(value)? {
            Calculated::Number(number) => significant(number, 4),
            Calculated::Quantity(quantity) => {
                let Quantity { value, unit } = match quantity.unit {
                    _ if matches!(role.what, What::Height | What::Span) => quantity,
                    Unit::M => quantity.to(Unit::MM),
                    Unit::FT => quantity.to(Unit::IN),
                    _ => quantity,
                };
                format!("{} {}", significant(value, 4), unit.symbol())
            }
            compound => return Err(format!("{compound} is no size or load")),
        };
        // The reader takes a minus sign for a dash.
        if value.starts_with('-') {
            return Err(format!("{value} is less than nothing"));
        }
        Ok(Self { deed: Deed::Set(role), value })
    }

    pub fn role(&self) -> Role {
        match self.deed {
            Deed::Set(role) => role,
            Deed::Plan { .. } => Role::of(What::Matrix, Part::None),
        }
    }

    /// The side that its plan steps down to.
    pub fn side(&self) -> Option<String> {
        match &self.deed {
            Deed::Set(_) => None,
            Deed::Plan { side, .. } if side == "all" => Some("all sides".into()),
            Deed::Plan { side, .. } => Some(format!("the {side}")),
        }
    }
}

impl std::fmt::Display for Edit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} is {}", self.role(), self.value)
    }
}
