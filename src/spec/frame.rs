//! The building frame.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Axis, Brace, Combination, DriftLimit, Group, MassSource, Region, Spectrum, Wall, kind};
use crate::units::{Area, Density, Force, Inertia, Length, LineLoad, Pressure};

kind! {
    /// A building frame on a rectangular grid. Z is up.
    Frame {
        /// Gridline coordinates along X, ascending.
        pub grid_x: Vec<Length>,
        /// Gridline coordinates along Y, ascending. One line makes a plane frame.
        pub grid_y: Vec<Length>,
        /// Stories in each cell; the first row is at the lowest y, and 0 is a void.
        pub stories: Vec<Vec<u32>>,
        /// One height for each story of the tallest cell, from the ground up.
        pub story_heights: Vec<Length>,
        /// The support at every column base.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub supports: Option<Supports>,
        /// Every column.
        pub columns: Member,
        /// Every girder.
        pub girders: Member,
        /// The slab of every floor.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub slab: Option<Slab>,
        /// The loads.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub loads: Vec<Load>,
        /// `false` leaves out the self-weight case that is otherwise solved beside `total`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub self_weight: Option<bool>,
        /// Changes to chosen members, slabs or supports. Where two overlap, the later wins, key by key.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub groups: Vec<Group>,
        /// Braced bays.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub braces: Vec<Brace>,
        /// Shear walls and cores.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub walls: Vec<Wall>,
        /// `true` makes each connected floor rigid in plan.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub rigid_diaphragms: Option<bool>,
        /// Code sets of load combinations, and the user's own.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub combinations: Vec<Combination>,
        /// Limits on story drift.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub drift_limits: Vec<DriftLimit>,
        /// What has mass, for modes, a spectrum or a base shear.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mass: Option<MassSource>,
        /// How many modes of vibration to find.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub modes: Option<u32>,
        /// A response spectrum analysis.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub spectrum: Option<Spectrum>,
        /// `true` solves `total` and every combination to second order.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub p_delta: Option<bool>,
    }
}

/// A column or girder: `section`, or `width` and `depth`, or `diameter`, or `A`, `I_strong`, `I_weak` and `J`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// A steel catalog name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// The width of a concrete rectangle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<Length>,
    /// Its depth: vertical in a girder, along X in a column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<Length>,
    /// The diameter of a concrete circle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diameter: Option<Length>,
    /// The area.
    #[serde(rename = "A", skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// The second moment of area about the strong axis.
    #[serde(rename = "I_strong", skip_serializing_if = "Option::is_none")]
    pub i_strong: Option<Inertia>,
    /// The second moment of area about the weak axis.
    #[serde(rename = "I_weak", skip_serializing_if = "Option::is_none")]
    pub i_weak: Option<Inertia>,
    /// The torsion constant.
    #[serde(rename = "J", skip_serializing_if = "Option::is_none")]
    pub torsion: Option<Inertia>,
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

/// A concrete floor slab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slab {
    /// The thickness.
    pub thickness: Length,
    /// The shell element.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Element>,
    /// Divisions of a cell's side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<u32>,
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

/// A load.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Load {
    /// Downward on slabs or, without a slab, spread two ways onto the girders.
    Area {
        /// The pressure.
        value: Pressure,
        /// Which slabs.
        #[serde(skip_serializing_if = "Option::is_none")]
        on: Option<On>,
        /// Only these cells.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        region: Option<Region>,
        /// Spans one way along this axis, straight onto the girders at its ends.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<Axis>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// Downward on every girder.
    Line {
        /// The force per length.
        value: LineLoad,
        /// Only these girders.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        region: Option<Region>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// Pushing into the building at every floor level.
    Lateral {
        /// One force for every story.
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<Force>,
        /// One force for each story, from the ground up.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        values: Vec<Force>,
        /// The face that is pushed on.
        face: Face,
        /// Whether a force is each joint's or a story's total.
        #[serde(skip_serializing_if = "Option::is_none")]
        per: Option<Per>,
        /// Only these joints of the face.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        region: Option<Region>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// A force on each chosen joint above the ground.
    Point {
        /// The force.
        value: Force,
        /// Its direction; downward by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        direction: Option<Direction>,
        /// The joints.
        #[serde(rename = "where")]
        region: Region,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// The facade, on the perimeter girders; dead load by default.
    Cladding {
        /// Its weight per length of girder.
        #[serde(skip_serializing_if = "Option::is_none")]
        value: Option<LineLoad>,
        /// Its weight per area of wall; each story's wall hangs from the girder at its top.
        #[serde(skip_serializing_if = "Option::is_none")]
        pressure: Option<Pressure>,
        /// Only these perimeter girders.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        region: Option<Region>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// Wind, as a pressure on the projected area of a face.
    Wind {
        /// The net pressure: windward and leeward together.
        value: Pressure,
        /// The face that is pushed on.
        face: Face,
        /// Only these bays and stories of the face.
        #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
        region: Option<Region>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// A seismic force, spread over the joints by weight times height to a power.
    BaseShear {
        /// The total force.
        value: Force,
        /// The face that is pushed on.
        face: Face,
        /// The power of height; 1 by default.
        #[serde(skip_serializing_if = "Option::is_none")]
        exponent: Option<f64>,
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
    /// The weight of members and slabs.
    SelfWeight {
        /// The load case, if the request names it.
        #[serde(skip_serializing_if = "Option::is_none")]
        case: Option<Case>,
    },
}

/// The support at a column base.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Supports {
    /// All six freedoms held.
    Fixed,
    /// Translations held.
    Pinned,
}

/// A slab's shell element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Element {
    /// Without shear deformation.
    Thin,
    /// With shear deformation.
    Thick,
}

/// The slabs that an area load acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum On {
    /// Every slab.
    All,
    /// Each cell's top slab.
    Roof,
    /// All but the top slabs.
    Floors,
}

/// A face of the building.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Face {
    /// West, at the lowest x.
    Left,
    /// East.
    Right,
    /// South, at the lowest y.
    Front,
    /// North.
    Back,
}

/// The direction of a point load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Direction {
    /// Along -Z.
    #[serde(rename = "down")]
    Down,
    /// Eastward.
    #[serde(rename = "+x")]
    East,
    /// Westward.
    #[serde(rename = "-x")]
    West,
    /// Northward.
    #[serde(rename = "+y")]
    North,
    /// Southward.
    #[serde(rename = "-y")]
    South,
}

/// What a lateral force is given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    /// Each joint of the face.
    Joint,
    /// A whole story, shared by tributary width.
    Story,
}

/// A load case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    /// Dead load.
    Dead,
    /// Live load.
    Live,
    /// Snow load.
    Snow,
    /// Wind load.
    Wind,
    /// Seismic load.
    Seismic,
}
