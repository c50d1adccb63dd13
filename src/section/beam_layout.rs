//! Where a beam's bars and stirrup legs lie.

use super::concrete::{Concrete, Size, bar_count};
use super::ledger::TOLERANCE;
use super::links::{clearing, seated};
use super::member::closest_pair;
use super::{Link, Rod};
use crate::finding::Stop;
use crate::shape::{Bounds, point};
use crate::spec::Layer;

/// Which group of layers one belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Face {
    Top,
    Middle,
    Bottom,
}

impl Face {
    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "top",
            Self::Middle => "middle",
            Self::Bottom => "bottom",
        }
    }
}

/// One layer of bars.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub face: Face,
    /// Its place among the layers of its face, from 0.
    pub index: usize,
    /// The bars from left to right.
    pub sizes: Vec<Size>,
    /// Its call-out, such as `2T25 + 1T20`.
    pub label: String,
}

impl Row {
    pub fn new(face: Face, index: usize, layer: &Layer) -> Result<Self, Stop> {
        let (own, count) = (Size::new(layer.bar, &layer.prefix)?, bar_count(layer.count)?);
        let mut label = own.times(count);
        let mut sizes = vec![own; count];
        if let Some(plus) = &layer.plus {
            let (size, added) = (Size::new(plus.bar, &plus.prefix)?, bar_count(plus.count)?);
            label += &format!(" + {}", size.times(added));
            // An odd bar of the layer's own keeps the middle, if the added ones can flank it evenly.
            let before = if count % 2 == 1 && added % 2 == 0 { added / 2 } else { 0 };
            sizes.splice(count.div_ceil(2)..count.div_ceil(2), vec![size.clone(); added - before]);
            sizes.splice(count / 2..count / 2, vec![size; before]);
        }
        Ok(Self { face, index, sizes, label })
    }

    /// The radius of the bar at each end.
    fn end_radii(&self) -> [f64; 2] {
        [0, self.sizes.len() - 1].map(|end| self.sizes[end].diameter / 2.0)
    }

    fn steel_width(&self) -> f64 {
        self.sizes.iter().map(|size| size.diameter).sum()
    }

    /// The bars' centres along X with equal clear gaps, the end ones `insets` from the sides of `core`.
    fn spread(&self, core: Bounds, insets: [f64; 2]) -> Vec<f64> {
        if self.sizes.len() == 1 {
            return vec![core.centre().x];
        }
        let [left, right] = self.end_radii();
        let room = core.width() - (insets[0] - left) - (insets[1] - right);
        let gap = (room - self.steel_width()) / (self.sizes.len() - 1) as f64;
        let mut edge = core.min.x + insets[0] - left;
        let centre = |size: &Size| {
            edge += size.diameter + gap;
            edge - gap - size.diameter / 2.0
        };
        self.sizes.iter().map(centre).collect()
    }

    /// The bars, with their centres at the height that `level` gives for each radius and distance from a side.
    fn place(&self, core: Bounds, insets: [f64; 2], level: &dyn Fn(f64, f64) -> f64) -> Vec<Rod> {
        let rod = |(size, x): (&Size, f64)| {
            size.at(point(x, level(size.diameter / 2.0, (x - core.min.x).min(core.max.x - x))))
        };
        self.sizes.iter().zip(self.spread(core, insets)).map(rod).collect()
    }
}

/// A beam's reinforcement and the web that it must fit.
pub(super) struct Cage<'a> {
    pub concrete: &'a Concrete,
    pub web: Bounds,
    /// The top layers, the middle ones and the bottom ones.
    pub rows: &'a [Row],
    pub legs: usize,
}

/// The bars of each row, and the inner face of the stirrup.
pub(super) struct Layout {
    pub core: Bounds,
    pub rows: Vec<Vec<Rod>>,
}

/// A beam's stirrups as drawn.
pub(super) struct Stirrups {
    pub links: Vec<Link>,
    /// The centre of each leg along X, from the left.
    pub legs: Vec<f64>,
    /// Whether every inner leg found a way between the bars.
    pub clear: bool,
}

impl Cage<'_> {
    /// Places every bar, with the stirrup's corners bent to inside radius `bend`.
    pub fn layout(&self, cover: f64, gap: f64, bend: f64) -> Layout {
        let core = self.web.grown(-cover - self.concrete.link_diameter());
        let mut rows = vec![Vec::new(); self.rows.len()];
        let of_face = |face| self.rows.iter().enumerate().filter(move |(_, row)| row.face == face);
        // With no corner bars to wrap, a corner is drawn at its true bend, which the other layers must clear.
        let bends = [Face::Top, Face::Bottom]
            .map(|face| if self.corner_row(face).is_some() { bend } else { self.concrete.true_bend() });
        // The level of the innermost bars' centres on each face, or of the stirrup where there are none.
        let mut innermost = [core.max.y, core.min.y];
        for (side, (face, inward)) in [(Face::Top, -1.0), (Face::Bottom, 1.0)].into_iter().enumerate() {
            let (base, mut reach) = (innermost[side], 0.0);
            for (i, row) in of_face(face) {
                rows[i] = if row.index == 0 {
                    let insets = row.end_radii().map(|r| seated(r, bend));
                    row.place(core, insets, &|r, offset| base + inward * clearing(r, bend, offset))
                } else {
                    let insets = row.end_radii().map(|r| clearing(r, bends[side], reach + gap + r));
                    row.place(core, insets, &|r, _| base + inward * (reach + gap + r))
                };
                let depth_of = |rod: &Rod| (rod.centre.y - base) * inward;
                reach = rows[i].iter().map(|rod| depth_of(rod) + rod.diameter / 2.0).fold(0.0, f64::max);
                innermost[side] = rows[i][0].centre.y;
            }
        }
        let steps = of_face(Face::Middle).count() as f64 + 1.0;
        for (i, row) in of_face(Face::Middle) {
            let y = innermost[0] + (innermost[1] - innermost[0]) * (row.index as f64 + 1.0) / steps;
            let insets = row
                .end_radii()
                .map(|r| clearing(r, bends[0], core.max.y - y).max(clearing(r, bends[1], y - core.min.y)));
            rows[i] = row.place(core, insets, &|_, _| y);
        }
        Layout { core, rows }
    }

    /// The outer layer of `face`, if it has a bar for each corner.
    fn corner_row(&self, face: Face) -> Option<&Row> {
        self.rows.iter().find(|row| row.face == face).filter(|row| row.sizes.len() > 1)
    }

    /// Why the bars cannot be built with the stirrup's true bend, if they cannot.
    pub fn fit(&self, cover: f64, gap: f64) -> Result<(), String> {
        let (show, bend) = (self.concrete.show, self.concrete.true_bend());
        let Layout { core, rows } = self.layout(cover, gap, bend);
        let inside = if self.concrete.link.is_some() { "the stirrup" } else { "the cover" };
        let [width, height] = [core.width(), core.height()].map(|room| show.length(room.max(0.0)));
        if core.width().min(core.height()) < (2.0 * bend).max(self.concrete.largest) - TOLERANCE {
            return Err(format!(
                "There is only {width} by {height} inside {inside}, too little for the bars and bends. \
                 Enlarge the beam or reduce the cover."
            ));
        }
        for (row, rods) in self.rows.iter().zip(&rows) {
            let between = if row.face == Face::Middle || rods.len() > 1 { self.legs.saturating_sub(2) } else { 0 };
            let [left, right] = row.end_radii();
            let spare = (rods[0].centre.x - left - core.min.x) + (core.max.x - right - rods[rods.len() - 1].centre.x);
            let in_bends = if rods.len() > 1 { spare } else { 0.0 };
            let needed = row.steel_width() + in_bends + between as f64 * self.concrete.link_diameter();
            if needed > core.width() + TOLERANCE {
                let legs = if between > 0 { " with the inner legs" } else { "" };
                return Err(format!(
                    "The {} layer of {} needs {} with its bars touching{legs}, but there is {width} inside {inside}. \
                     Widen the beam, use fewer bars, or split them into layers.",
                    row.face.name(),
                    row.label,
                    show.length(needed)
                ));
            }
        }
        // From the top down, each layer must lie under the last and within the core.
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order[self.rows.iter().filter(|row| row.face != Face::Bottom).count()..].reverse();
        let stacked = order.windows(2).all(|pair| {
            let (upper, lower) = (&rows[pair[0]], &rows[pair[1]]);
            upper[0].centre.y > lower[0].centre.y
                && closest_pair(upper.iter().chain(lower)).is_none_or(|(a, b)| a.gap(b) > -TOLERANCE)
        });
        let within =
            |rod: &Rod| (rod.centre.y - core.centre().y).abs() + rod.diameter / 2.0 < core.height() / 2.0 + TOLERANCE;
        if !stacked || !rows.iter().flatten().all(within) {
            return Err(format!(
                "The {} layers of bars do not fit in the {height} of depth inside {inside}. \
                 Deepen the beam, or use fewer layers or a smaller gap between them.",
                rows.len()
            ));
        }
        Ok(())
    }

    /// The stirrups around `layout`: the outer one, nested hoops for each further pair of legs, and an odd leg.
    pub fn stirrups(&self, layout: &Layout) -> Stirrups {
        let (concrete, core) = (self.concrete, layout.core);
        let (wire, s) = (concrete.wire(), concrete.link_diameter());

        let radii = |face| {
            self.corner_row(face)
                .map_or([concrete.true_bend(); 2], |row| row.end_radii().map(|r| r.max(concrete.drawn_bend())))
        };
        let (top, bottom) = (radii(Face::Top), radii(Face::Bottom));
        let mut found = Stirrups {
            links: vec![wire.hoop(core, [bottom[0], bottom[1], top[1], top[0]])],
            legs: vec![core.min.x - s / 2.0, core.max.x + s / 2.0],
            clear: true,
        };

        let bars: Vec<&Rod> = layout.rows.iter().flatten().collect();
        let (middle, pitch) = (core.centre().x, (core.width() + s) / (self.legs - 1) as f64);
        let bend = top[0].max(bottom[0]);
        // A leg stands at its even spacing if it can, and beside a bar for choice, so that its corner grips one.
        let free = |x: f64, taken: &[f64]| {
            bars.iter().all(|bar| (bar.centre.x - x).abs() > bar.diameter.midpoint(s) - TOLERANCE)
                && taken.iter().all(|leg| (leg - x).abs() > s - TOLERANCE)
        };
        let best = |ideal: f64, usable: &dyn Fn(f64) -> bool| {
            let gripping = bars.iter().flat_map(|bar| {
                let radius = if bar.centre.y > core.centre().y { top[0] } else { bottom[0] };
                let partners = bars.iter().any(|other| {
                    (other.centre - bar.centre).y.abs() > core.height() / 2.0
                        && (other.centre - bar.centre).x.abs() < bend
                });
                let grip = bar.centre.x - radius.max(bar.diameter / 2.0) - s / 2.0;
                [(grip, if partners { 0.0 } else { 0.15 }), (bar.centre.x + bar.diameter.midpoint(s), 0.6)]
            });
            let cost = |&(x, penalty): &(f64, f64)| (x - ideal).abs() / pitch + penalty;
            let options = gripping.chain([(ideal, 0.5)]).filter(|&(x, _)| (x - ideal).abs() < pitch && usable(x));
            options.min_by(|a, b| cost(a).total_cmp(&cost(b))).map(|(x, _)| x)
        };
        for pair in 1..self.legs / 2 {
            let ideal = found.legs[0] + pitch * pair as f64;
            let usable =
                |x: f64| x + s / 2.0 + bend <= middle && free(x, &found.legs) && free(2.0 * middle - x, &found.legs);
            let left = best(ideal, &usable);
            found.clear &= left.is_some();
            let left = left.unwrap_or(ideal);
            let hoop = Bounds {
                min: point(left + s / 2.0, core.min.y),
                max: point(2.0 * middle - left - s / 2.0, core.max.y),
            };
            let radii = [bottom[0], bottom[0], top[0], top[0]].map(|radius| radius.min(hoop.width().max(0.0) / 2.0));
            found.links.push(wire.hoop(hoop, radii));
            found.legs.extend([left, 2.0 * middle - left]);
        }
        if self.legs % 2 == 1 {
            let leg = best(middle, &|x| free(x, &found.legs));
            found.clear &= leg.is_some();
            let leg = leg.unwrap_or(middle);
            let x = leg + s / 2.0 + bend;
            found.links.push(wire.cross_tie(point(x, core.max.y - bend), point(x, core.min.y + bend), bend));
            found.legs.push(leg);
        }
        found.legs.sort_by(f64::total_cmp);
        found
    }
}
