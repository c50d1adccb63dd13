//! The parts of a frame that differ from the rest: groups, braces and walls, and where they are.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Member, Supports};
use crate::units::{Density, Length, Pressure};

/// A part of the building. It selects what lies wholly inside it; a key left out selects everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// Stories from 1 at the ground: `"4"`, `"1-3"` or `"1, 5-7"`. A floor has the number of the story below it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stories: Option<String>,
    /// Gridlines along X, lettered from the lowest x: `"A"`, `"B-D"` or `"A, E"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<String>,
    /// Gridlines along Y, numbered from the lowest y: `"1"`, `"2-3"` or `"1, 4"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<String>,
    /// On the edge of the floor, or inside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// Girders, braces or walls that run along this axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub along: Option<Axis>,
}

/// Where something lies in a floor's plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Position {
    /// On the edge of the floor or of a void.
    Perimeter,
    /// Surrounded by floor.
    Interior,
}

/// A horizontal axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    /// West to east.
    X,
    /// South to north.
    Y,
}

/// A change to the chosen columns, girders, slabs or supports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// What the report calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What it changes.
    pub part: Part,
    /// Which of them.
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// Columns and girders: their section.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
    /// Columns: degrees counterclockwise in plan; 90 turns the strong axis to resist sway along Y.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<f64>,
    /// Columns and girders: the ends that carry no bending moment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub releases: Option<Releases>,
    /// Columns, girders and slabs: a factor on bending stiffness, for cracking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness: Option<f64>,
    /// Slabs: the thickness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thickness: Option<Length>,
    /// Supports: fixed or pinned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub support: Option<Supports>,
}

/// What a group changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// Columns.
    Columns,
    /// Girders.
    Girders,
    /// Slabs.
    Slabs,
    /// Column bases.
    Supports,
}

/// The pinned ends of a member. A member starts at its lower, west or south end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Releases {
    /// Neither end.
    None,
    /// Its start.
    Start,
    /// Its end.
    End,
    /// Both ends.
    Both,
}

/// Pin-ended braces in the chosen bays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Brace {
    /// What the report calls them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Their pattern.
    #[serde(rename = "type")]
    pub pattern: Bracing,
    /// The bays and stories.
    #[serde(rename = "where")]
    pub region: Region,
    /// Their section.
    pub member: Member,
}

/// A pattern of braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bracing {
    /// One brace, rising toward +X or +Y.
    Diagonal,
    /// One brace, rising toward -X or -Y.
    ReverseDiagonal,
    /// Two braces that cross without touching.
    X,
    /// Two braces that meet under the middle of the girder above.
    Chevron,
}

/// A concrete wall in each chosen bay; the bays round a cell make a core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    /// What the report calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The bays and stories.
    #[serde(rename = "where")]
    pub region: Region,
    /// The thickness.
    pub thickness: Length,
    /// A factor on its stiffness, for cracking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness: Option<f64>,
    /// Young's modulus.
    #[serde(rename = "E", skip_serializing_if = "Option::is_none")]
    pub modulus: Option<Pressure>,
    /// Poisson's ratio.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nu: Option<f64>,
    /// The concrete strength, which gives E where that is not stated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fc: Option<Pressure>,
    /// The density or unit weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<Density>,
}
