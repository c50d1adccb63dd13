//! The plot of an interaction diagram.

use super::blocks::SMALL;
use crate::drawing::{Font, Ink, Mark, Picture, Text};
use crate::section::{Interaction, Show};
use crate::shape::{Bounds, Path, Point, point};
use crate::units::significant;

/// Axial force against moment, in a picture of `size`.
pub(super) fn interaction(diagram: &Interaction, show: Show, size: Point) -> Picture {
    let ((moment, moment_name), (force, force_name)) = (show.moment_unit(), show.force_unit());
    let curve = |points: &[[f64; 2]]| points.iter().map(|[m, p]| point(m / moment, p / force)).collect::<Vec<_>>();
    let (design, nominal) = (curve(&diagram.design), curve(&diagram.nominal));
    let data = Bounds::around(design.iter().chain(&nominal).copied());
    let (across, up) = (ticks(data.min.x, data.max.x), ticks(data.min.y, data.max.y));
    let range = Bounds { min: point(across[0], up[0]), max: point(across[across.len() - 1], up[up.len() - 1]) };
    let frame = Bounds { min: point(17.0, 9.0), max: size - point(5.0, 3.0) };
    let on_paper = |p: Point| {
        frame.min
            + point(
                (p.x - range.min.x) / range.width() * frame.width(),
                (p.y - range.min.y) / range.height() * frame.height(),
            )
    };
    let line = |points: &[Point], weight, ink| {
        Mark::lines(vec![Path::through(points.iter().copied().map(on_paper))], weight, ink)
    };
    // `share` of the label lies before `at`.
    let label = |at: Point, content: &str, share: f64, upright: bool, ink| {
        let mut text = Text::new(at, SMALL, Font::Regular, content);
        text.upright = upright;
        text.at = at - text.direction() * (text.width() * share);
        Mark::Text(text, ink)
    };

    let mut marks = Vec::new();
    let grid = across.iter().map(|&x| (x, [point(x, range.min.y), point(x, range.max.y)], point(0.0, -3.0), 0.5));
    let grid = grid
        .chain(up.iter().map(|&y| (y, [point(range.min.x, y), point(range.max.x, y)], point(-1.2, -SMALL / 2.0), 1.0)));
    for (value, ends, offset, share) in grid {
        marks.push(if value == 0.0 { line(&ends, 0.2, Ink::BLACK) } else { line(&ends, 0.1, Ink::PALE) });
        marks.push(label(on_paper(ends[0]) + offset, &significant(value, 6), share, false, Ink::BLACK));
    }
    marks.push(label(point(frame.centre().x, 2.0), &format!("Moment, {moment_name}"), 0.5, false, Ink::BLACK));
    marks.push(label(point(3.5, frame.centre().y), &format!("Axial compression, {force_name}"), 0.5, true, Ink::BLACK));
    for (i, (points, name, weight, ink)) in
        [(&design, "Design", 0.5, Ink::BLACK), (&nominal, "Nominal", 0.25, Ink::GREY)].into_iter().enumerate()
    {
        if !points.is_empty() {
            let key = frame.max - point(19.0, 2.5 + 3.0 * i as f64);
            marks.extend([
                line(points, weight, ink),
                Mark::lines(vec![Path::through([key, key + point(6.0, 0.0)])], weight, ink),
            ]);
            marks.push(label(key + point(7.5, -SMALL / 2.0), name, 0.0, false, ink));
        }
    }
    Picture { size, marks }
}

/// Round values that span `low` to `high` in about six steps.
fn ticks(low: f64, high: f64) -> Vec<f64> {
    let rough = (high - low) / 7.0;
    let decade = 10_f64.powf(rough.log10().floor());
    let step = decade * [1.0, 2.0, 5.0].into_iter().find(|step| step * decade >= rough).unwrap_or(10.0);
    ((low / step + 1e-6).floor() as i32..=(high / step).ceil() as i32).map(|i| f64::from(i) * step).collect()
}
