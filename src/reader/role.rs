//! What an atom means, as eight independent choices, so that rare combinations share what is learnt.
//!
//! The order of each factor's values is the order of the adapter's outputs. `scripts/corpus/README.md` defines
//! the tags.

use std::fmt;
use std::str::FromStr;

macro_rules! factor {
    ($(#[$doc:meta])* $name:ident { $($value:ident $tag:literal $words:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            /// Not said.
            #[default]
            None,
            $(#[doc = concat!("Tagged `", $tag, "`.")] $value,)*
        }

        impl $name {
            /// Every value, in the adapter's order.
            pub const ALL: &[Self] = &[Self::None, $(Self::$value),*];

            /// Its tag in the corpus.
            pub fn tag(self) -> &'static str {
                ["", $($tag),*][self as usize]
            }

            /// What it is called in a question.
            pub fn words(self) -> &'static str {
                ["", $($words),*][self as usize]
            }

            /// The value with this tag.
            pub fn tagged(tag: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.tag() == tag)
            }
        }
    };
}

factor! {
    /// What a whole request asks for.
    Intent {
        Beam "beam" "a concrete beam", Column "column" "a concrete column", Steel "steel" "a steel section",
        Precast "precast" "a precast girder", Plate "plate" "a plate girder", Frame "frame" "a building frame",
        Change "change" "a change to the last one", Knowledge "knowledge" "an answer from the knowledge",
        Other "other" "something else", Several "several" "several members",
    }
}

factor! {
    /// The property that an atom gives.
    What {
        Size "size" "size", Width "width" "width", Depth "depth" "depth", Square "square" "side of the square",
        Diameter "diameter" "diameter", Thickness "thickness" "thickness", Overhang "overhang" "flange's overhang",
        Below "below" "depth below the slab", Cover "cover" "cover", Gap "gap" "gap between layers",
        Bars "bars" "bars", Split "split" "number of layers sharing the bars", Repeat "repeat" "number of like layers",
        Spacing "spacing" "spacing", Legs "legs" "number of legs", Fc "fc" "concrete strength",
        Fy "fy" "bar strength", Strands "strands" "number of strands", Row "row" "strands in a row",
        At "at" "insertion point", Modulus "E" "modulus E", Nu "nu" "Poisson's ratio", Density "density" "density",
        Area "A" "area A", Strong "Is" "strong-axis inertia", Weak "Iw" "weak-axis inertia",
        Inertia "I" "inertia about both axes", Torsion "J" "torsion constant J", Mesh "mesh" "mesh divisions",
        Grid "grid" "gridlines", Bays "bays" "number of bays", Span "span" "bay width", Length "length" "length",
        Matrix "matrix" "story matrix", Stories "stories" "number of stories", Height "height" "story height",
        Run "run" "number of stories of one height", From "from" "first story of a range",
        To "to" "last story of a range", Level "level" "level", Tall "tall" "total height", Index "index" "bay number",
        AreaLoad "area" "area load", LineLoad "line" "line load", Lateral "lateral" "lateral load",
        Name "name" "mark", Save "save" "file name", Section "section" "catalog section", Code "code" "design code",
        Units "units" "drawing units", GivenUnits "given_units" "units of the sizes", Anchor "anchor" "anchor point",
        Band "band" "call for a band beam", Spiral "spiral" "call for a spiral", Hoops "hoops" "call for ties",
        TrueBends "true_bends" "call for bends to scale", Ell "ell" "call for an L-beam", Tee "tee" "call for a T-beam",
        FillLeft "fill_left" "call to fill from the left", Reversed "reversed" "reversed order of rows",
        Region "region" "part of the plan", Thin "thin" "call for thin shells", Thick "thick" "call for thick shells",
        Fixed "fixed" "call for fixed bases", Pinned "pinned" "call for pinned bases",
        SelfWeight "self_weight" "self-weight", Swap "swap" "swap of top and bottom bars",
        Rotate "rotate" "swap of width and depth", Beyond "beyond" "feature that no spec holds",
        Derived "derived" "value to work out", Unclear "unclear" "open choice",
    }
}

factor! {
    /// The part that it belongs to.
    Part {
        Top "top" "top", Bottom "bottom" "bottom", Both "both" "top and bottom", Middle "middle" "middle",
        Side "side" "side", Link "link" "stirrup or tie", Flange "flange" "flange", Web "web" "web",
        Strand "strand" "strand", Columns "columns" "column", Girders "girders" "girder",
        Members "members" "column and girder", Slab "slab" "slab", All "all" "whole structure's", Zone "zone" "zone's",
    }
}

factor! {
    /// Which of several.
    Place {
        Second "second" "in the second layer", Third "third" "in the third layer", Plus "plus" "added to the others",
        Corner "corner" "in each corner", Each "each" "on each face", First "first" "of the first",
        Last "last" "of the last", Ends "ends" "at both ends", Rest "rest" "of the rest",
        Podium "podium" "of the podium", Edge "edge" "around the edge", Roof "roof" "on the roof",
        Floors "floors" "on the floors but not the roof", PerStory "per_story" "for each whole story",
        Open "open" "per joint or per story",
    }
}

factor! {
    /// The direction that it runs in.
    Axis { X "x" "along X", Y "y" "along Y", Both "xy" "both ways", Down "down" "from the top down", }
}

factor! {
    /// Where it lies along X.
    Across { West "west" "west or left", Mid "midx" "midway along X", East "east" "east or right", }
}

factor! {
    /// Where it lies along Y.
    Up { South "south" "south or bottom", Mid "midy" "midway along Y", North "north" "north or top", }
}

factor! {
    /// Its load case.
    Case { Dead "dead" "dead", Live "live" "live", Snow "snow" "snow", Wind "wind" "wind", Seismic "seismic" "seismic", }
}

factor! {
    /// What is done with it; with none, it is set.
    Op {
        Add "add" "increase in the", Sub "sub" "decrease in the", Times "times" "factor on the", New "new" "new",
        Remove "remove" "removal of the",
    }
}

impl What {
    /// Whether its value is a number, as against a text or the mere presence of words.
    pub fn is_numeric(self) -> bool {
        (Self::Size..=Self::Lateral).contains(&self)
    }

    /// Whether a request for `kind` can give it. A section has no grid or loads, and a frame no strands.
    pub fn suits(self, kind: Intent, changing: bool) -> bool {
        let of_frame =
            (Self::Modulus..=Self::Lateral).contains(&self) || (Self::Reversed..=Self::SelfWeight).contains(&self);
        match (kind, self) {
            (Intent::Beam | Intent::Column, Self::Section) | (_, Self::Swap | Self::Rotate) => changing,
            (Intent::Precast, Self::Level) => true,
            (Intent::Precast, Self::Bars) => false,
            (Intent::Beam | Intent::Column | Intent::Frame, Self::Strands | Self::Row | Self::FillLeft) => false,
            (Intent::Beam | Intent::Column | Intent::Steel | Intent::Precast | Intent::Plate, _) => !of_frame,
            _ => true,
        }
    }
}

/// An atom's role: one value of each factor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "each field is its factor")]
pub struct Role {
    pub what: What,
    pub part: Part,
    pub place: Place,
    pub axis: Axis,
    pub across: Across,
    pub up: Up,
    pub case: Case,
    pub op: Op,
}

impl Role {
    /// How many values each factor has.
    pub const SIZES: [usize; 8] = [
        What::ALL.len(),
        Part::ALL.len(),
        Place::ALL.len(),
        Axis::ALL.len(),
        Across::ALL.len(),
        Up::ALL.len(),
        Case::ALL.len(),
        Op::ALL.len(),
    ];

    /// The role that gives `what` of `part`.
    pub fn of(what: What, part: Part) -> Self {
        Self { what, part, ..Self::default() }
    }

    /// Each factor's value, by its place in the adapter's order.
    pub fn indices(self) -> [usize; 8] {
        let Self { what, part, place, axis, across, up, case, op } = self;
        [
            what as usize,
            part as usize,
            place as usize,
            axis as usize,
            across as usize,
            up as usize,
            case as usize,
            op as usize,
        ]
    }

    /// The inverse of [`Self::indices`]. Background has no other factor.
    pub fn from_indices([what, part, place, axis, across, up, case, op]: [usize; 8]) -> Self {
        if what == 0 {
            return Self::default();
        }
        Self {
            what: What::ALL[what],
            part: Part::ALL[part],
            place: Place::ALL[place],
            axis: Axis::ALL[axis],
            across: Across::ALL[across],
            up: Up::ALL[up],
            case: Case::ALL[case],
            op: Op::ALL[op],
        }
    }

    /// Its tags in the corpus.
    pub fn tags(self) -> String {
        let Self { what, part, place, axis, across, up, case, op } = self;
        joined(&[what.tag(), part.tag(), place.tag(), axis.tag(), across.tag(), up.tag(), case.tag(), op.tag()], " ")
    }
}

fn joined(words: &[&str], separator: &str) -> String {
    words.iter().copied().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator)
}

impl FromStr for Role {
    type Err = String;

    fn from_str(tags: &str) -> Result<Self, String> {
        fn set<T: Default + PartialEq>(slot: &mut T, value: Option<T>) -> bool {
            value.filter(|_| *slot == T::default()).map(|value| *slot = value).is_some()
        }
        let mut role = Self::default();
        for tag in tags.split_whitespace() {
            let known = set(&mut role.what, What::tagged(tag))
                || set(&mut role.part, Part::tagged(tag))
                || set(&mut role.place, Place::tagged(tag))
                || set(&mut role.axis, Axis::tagged(tag))
                || set(&mut role.across, Across::tagged(tag))
                || set(&mut role.up, Up::tagged(tag))
                || set(&mut role.case, Case::tagged(tag))
                || set(&mut role.op, Op::tagged(tag));
            if !known {
                return Err(format!("the tag `{tag}` in `{tags}` is unknown or clashes with another"));
            }
        }
        role.what = match (role.what, role.part) {
            (What::None, Part::Top | Part::Bottom | Part::Both | Part::Middle | Part::Side | Part::Link) => What::Bars,
            (What::None, Part::Slab | Part::Flange) => What::Thickness,
            (What::None, Part::Zone) => What::Region,
            (What::None, _) if role != Self::default() => return Err(format!("`{tags}` names no property")),
            (what, _) => what,
        };
        Ok(role)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.what == What::None {
            return f.write_str("background, not to be used");
        }
        let part = if self.what == What::Region { "" } else { self.part.words() };
        let words =
            [self.op.words(), self.case.words(), part, self.what.words(), self.place.words(), self.axis.words()];
        write!(f, "the {}", joined(&words, " "))?;
        match joined(&[self.up.words(), self.across.words()], ", ").as_str() {
            "" => Ok(()),
            side => write!(f, " ({side})"),
        }
    }
}
