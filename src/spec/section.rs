//! The kinds of cross-section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bar, kind};
use crate::units::{Length, Pressure, Unit};

kind! {
    /// A rectangular, T or L concrete beam.
    section RcBeam {
        /// The width of the web.
        pub width: Length,
        /// The overall depth.
        pub depth: Length,
        /// The flange of a T or L beam.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub flange: Option<Flange>,
        /// Layers from the top face inward.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub top: Vec<Layer>,
        /// Layers spread between the top and bottom ones, from the top down.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub middle: Vec<Layer>,
        /// Layers from the bottom face inward.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub bottom: Vec<Layer>,
        /// The clear gap between layers of one face.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub layer_gap: Option<Length>,
        /// The stirrup.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub stirrup: Option<Stirrup>,
        /// How the stirrup's corners are drawn.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub bends: Option<Bends>,
        /// Clear cover to the outermost steel.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cover: Option<Length>,
        /// The cylinder strength of the concrete.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fc: Option<Pressure>,
        /// The yield strength of the bars.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fy: Option<Pressure>,
        /// The yield strength of the stirrups or ties, if not that of the bars.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fyt: Option<Pressure>,
        /// The exposure, which sets the least cover.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub exposure: Option<Exposure>,
        /// The largest size of aggregate.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub aggregate: Option<Length>,
    }
}

kind! {
    /// A rectangular or round concrete column.
    section RcColumn {
        /// The side along X.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub width: Option<Length>,
        /// The side along Y.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub depth: Option<Length>,
        /// The diameter, in place of the sides.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub diameter: Option<Length>,
        /// The longitudinal bars, spread symmetrically.
        pub bars: Bars,
        /// The tie or spiral.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub tie: Option<Tie>,
        /// How the tie's corners are drawn.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub bends: Option<Bends>,
        /// Clear cover to the outermost steel.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub cover: Option<Length>,
        /// The cylinder strength of the concrete.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fc: Option<Pressure>,
        /// The yield strength of the bars.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fy: Option<Pressure>,
        /// The yield strength of the stirrups or ties, if not that of the bars.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fyt: Option<Pressure>,
        /// The exposure, which sets the least cover.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub exposure: Option<Exposure>,
        /// The largest size of aggregate.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub aggregate: Option<Length>,
    }
}

kind! {
    /// A steel section from a catalog.
    section Steel {
        /// The catalog name, such as `W14X90`.
        pub section: String,
    }
}

kind! {
    /// A welded I-girder of three plates.
    section PlateGirder {
        /// The overall depth, in place of the web's.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub depth: Option<Length>,
        /// The web plate.
        pub web: Web,
        /// The top flange plate.
        pub top_flange: Plate,
        /// The bottom flange plate.
        pub bottom_flange: Plate,
    }
}

kind! {
    /// A precast prestressed girder from a catalog.
    section Precast {
        /// The catalog name, such as `AASHTO-I`.
        pub section: String,
        /// The number of strands.
        pub strands: u32,
        /// A strand's nominal diameter.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub strand_diameter: Option<Length>,
        /// The order in which a row is filled.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub fill: Option<Fill>,
        /// The user's own strand grid, from the bottom, in place of the catalog's.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub rows: Vec<StrandRow>,
        /// The centres of the strands across each of `rows`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub strand_spacing: Option<Length>,
    }
}

/// One horizontal row of bars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// How many bars; with `plus`, the outer ones.
    pub count: u32,
    /// The bar size.
    pub bar: Bar,
    /// The letter typed before the size, such as the H of H20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Bars of a second size between the outer ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plus: Option<Bars>,
}

/// Bars of one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bars {
    /// How many.
    pub count: u32,
    /// The bar size.
    pub bar: Bar,
    /// The letter typed before the size, such as the H of H20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
}

/// A beam's stirrup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stirrup {
    /// The bar size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<Bar>,
    /// The letter typed before the size, such as the H of H20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Centres along the beam.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spacing: Option<Length>,
    /// Vertical legs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legs: Option<u32>,
}

/// A column's tie or spiral.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tie {
    /// The bar size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<Bar>,
    /// The letter typed before the size, such as the H of H20.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefix: Option<String>,
    /// Centres, or pitch, along the column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spacing: Option<Length>,
    /// Whether it is a continuous spiral.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spiral: Option<bool>,
    /// Whether a rectangular column gets the cross-ties that the code asks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_ties: Option<bool>,
}

/// The flange of a T or L beam.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Flange {
    /// The overall width, web included.
    pub width: Length,
    /// The thickness.
    pub thickness: Length,
    /// Where it projects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
}

/// A plate girder's web.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Web {
    /// The clear depth between the flanges.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<Length>,
    /// The thickness.
    pub thickness: Length,
}

/// A plate girder's flange.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Plate {
    /// The width.
    pub width: Length,
    /// The thickness.
    pub thickness: Length,
}

/// One row of permitted strand positions, centred on the girder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StrandRow {
    /// How many positions.
    pub count: u32,
    /// The height of their centres above the soffit.
    pub height: Length,
}

/// Where a flange projects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// A T beam.
    Both,
    /// An L beam, to the left.
    Left,
    /// An L beam, to the right.
    Right,
}

/// How a stirrup's corners are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Bends {
    /// Around the corner bars, as drafters draw them.
    Wrap,
    /// At the code's bend diameter, to scale.
    Code,
}

/// The order in which strands fill a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fill {
    /// Symmetric about the centreline.
    Symmetric,
    /// From the left.
    LeftToRight,
}

/// The units of a drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DrawingUnits {
    /// Millimetres.
    Mm,
    /// Centimetres.
    Cm,
    /// Metres.
    M,
    /// Inches.
    In,
    /// Feet.
    Ft,
}

impl DrawingUnits {
    /// The unit of length.
    pub fn unit(self) -> Unit {
        match self {
            Self::Mm => Unit::MM,
            Self::Cm => Unit::CM,
            Self::M => Unit::M,
            Self::In => Unit::IN,
            Self::Ft => Unit::FT,
        }
    }
}

/// The size of a PDF sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Paper {
    /// 297 by 210 mm.
    A4,
    /// 420 by 297 mm.
    A3,
    /// 11 by 8.5 in.
    Letter,
    /// 17 by 11 in.
    Tabloid,
}

/// What the concrete is exposed to: one of ACI's conditions, or a class of EN 206.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Exposure {
    /// Neither weather nor ground.
    #[serde(rename = "interior")]
    Interior,
    /// Weather, or formed faces in contact with ground.
    #[serde(rename = "exterior")]
    Exterior,
    /// Cast against the ground.
    #[serde(rename = "ground")]
    Ground,
    /// No risk of corrosion.
    X0,
    /// Dry or permanently wet.
    Xc1,
    /// Wet, rarely dry.
    Xc2,
    /// Moderate humidity.
    Xc3,
    /// Cyclic wet and dry.
    Xc4,
    /// Chlorides, moderate humidity.
    Xd1,
    /// Chlorides, wet.
    Xd2,
    /// Chlorides, cyclic wet and dry.
    Xd3,
    /// Airborne sea salt.
    Xs1,
    /// Submerged in the sea.
    Xs2,
    /// Tidal, splash and spray zones.
    Xs3,
}

/// A point of the bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// The bottom left corner.
    BottomLeft,
    /// The middle of the bottom.
    BottomCenter,
    /// The bottom right corner.
    BottomRight,
    /// The middle.
    Center,
    /// The top left corner.
    TopLeft,
    /// The middle of the top.
    TopCenter,
    /// The top right corner.
    TopRight,
}
