//! The outlines of steel sections, with their fillets and tapers.

use super::{Form, SteelShape};
use crate::shape::{Bounds, Path, Point, Region, point};

/// A corner and the radius to which it is rounded.
type Corner = (Point, f64);

impl SteelShape {
    /// The outline in metres, with the bottom left of its bounding box at the origin.
    pub fn outline(&self) -> Region {
        let (b, d, t) = (self.width, self.depth, self.web);
        let flip = |p: Point| point(p.x, d - p.y);
        let across = |p: Point| point(b - p.x, p.y);
        let sharp = |x, y| (point(x, y), 0.0);
        match self.form {
            Form::I => Path::rounded(&mirrored(mirrored(self.flange((b + t) / 2.0), flip), across)).into(),
            Form::Channel => Path::rounded(&mirrored([vec![sharp(0.0, 0.0)], self.flange(t)].concat(), flip)).into(),
            Form::Tee => {
                let half = [self.flange((b + t) / 2.0), vec![sharp((b + t) / 2.0, d)]].concat();
                Path::rounded(&mirrored(half, across)).mapped(&flip).into()
            }
            Form::Angle => self.angle().into(),
            Form::DoubleAngle => {
                let placed = |back: f64, side: f64| self.angle().mapped(&|p| point(back + side * p.x, d - p.y));
                Region { solids: vec![placed(b, -1.0), placed(b + self.gap, 1.0)], holes: Vec::new() }
            }
            Form::Box => {
                let outside = Bounds { min: Point::default(), max: point(b, d) };
                let ring = |bounds: Bounds, radius| vec![Path::rounded(&bounds.corners().map(|p| (p, radius)))];
                Region { solids: ring(outside, self.root_radius), holes: ring(outside.grown(-t), self.toe_radius) }
            }
            Form::Round => {
                let ring = |radius| vec![Path::circle(point(d / 2.0, d / 2.0), radius)];
                Region { solids: ring(d / 2.0), holes: ring(d / 2.0 - t) }
            }
        }
    }

    /// The bottom right flange, from its outer toe to its root on the web's face at `web_x`.
    fn flange(&self, web_x: f64) -> Vec<Corner> {
        let thickness = |x: f64| self.flange + self.slope * (self.width - self.flange_at - x);
        vec![
            (point(self.width, 0.0), 0.0),
            (point(self.width, thickness(self.width)), self.toe_radius.min(thickness(self.width))),
            (point(web_x, thickness(web_x)), self.root_radius),
        ]
    }

    fn angle(&self) -> Path {
        let (d, t) = (self.depth, self.web);
        let upright = [(point(t, d), self.toe_radius.min(t)), (point(0.0, d), 0.0), (point(0.0, 0.0), 0.0)];
        Path::rounded(&[self.flange(t), upright.to_vec()].concat())
    }
}

/// `half`, then its mirror image in reverse.
fn mirrored(half: Vec<Corner>, mirror: impl Fn(Point) -> Point) -> Vec<Corner> {
    half.iter().copied().chain(half.iter().rev().map(|&(p, radius)| (mirror(p), radius))).collect()
}
