//! Call-outs, stacked in a column to the right of the section.

use super::{ARROW, Drawing, Font, Item, Layer, TEXT, Text};
use crate::shape::{Path, Point, point};

/// The least distance between labels, in mm of paper.
const PITCH: f64 = 4.4;

/// A line from an arrowhead, at its first point, to a label.
#[derive(Clone, Debug, PartialEq)]
pub struct Leader(pub Vec<Point>);

impl Leader {
    /// The arrowhead's three corners, with `pen` drawing units to a millimetre.
    pub fn arrow(&self, pen: f64) -> [Point; 3] {
        let back = (self.0[1] - self.0[0]).unit() * (ARROW * pen);
        [self.0[0], self.0[0] + back + back.left() * (1.0 / 6.0), self.0[0] + back - back.left() * (1.0 / 6.0)]
    }

    /// The line.
    pub fn path(&self) -> Path {
        Path::through(self.0.iter().copied())
    }
}

impl Drawing {
    /// Labels each point. Leaders run level out of the drawing and fan out only beyond it, so that none crosses another.
    pub fn add_callouts(&mut self, mut callouts: Vec<(Point, String)>) {
        let (pen, right) = (self.pen(), self.bounds().max.x);
        callouts.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
        let levels = spread(&callouts.iter().map(|(at, _)| at.y).collect::<Vec<_>>(), PITCH * pen);
        let steepest = callouts.iter().zip(&levels).map(|((at, _), level)| (at.y - level).abs()).fold(0.0, f64::max);
        let (knee, shoulder) = (right + 3.0 * pen, right + 4.0 * pen + steepest.min(10.0 * pen));
        for ((at, label), level) in callouts.into_iter().zip(levels) {
            let bends =
                [point(knee, at.y), point(shoulder, level)].into_iter().filter(|_| (level - at.y).abs() > 1e-3 * pen);
            let end = point(shoulder + 2.0 * pen, level);
            self.items.push(Item::Leader(Leader([at].into_iter().chain(bends).chain([end]).collect())));
            self.items.push(Item::Text(
                Layer::Text,
                Text::new(end + point(1.0, -TEXT / 2.0) * pen, TEXT * pen, Font::Regular, &label),
            ));
        }
    }
}

/// The levels nearest to the ascending `wanted` ones that are at least `pitch` apart, by pooling crowded neighbours.
fn spread(wanted: &[f64], pitch: f64) -> Vec<f64> {
    // Each pool's mean and size, with the pitch taken out so that the means need only ascend.
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for (i, level) in wanted.iter().enumerate() {
        let mut pool = (level - pitch * i as f64, 1);
        while let Some((mean, size)) = pools.pop_if(|last| last.0 > pool.0) {
            pool = ((mean * size as f64 + pool.0 * pool.1 as f64) / (size + pool.1) as f64, size + pool.1);
        }
        pools.push(pool);
    }
    let means = pools.into_iter().flat_map(|(mean, size)| std::iter::repeat_n(mean, size));
    means.enumerate().map(|(i, mean)| mean + pitch * i as f64).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn crowded_labels_spread_about_their_middle() {
        assert_eq!(super::spread(&[0.0, 1.0, 2.0, 20.0], 4.0), [-3.0, 1.0, 5.0, 20.0]);
    }
}
