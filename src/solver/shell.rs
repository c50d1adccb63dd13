//! The flat shell: a discrete Kirchhoff plate and a membrane with drilling rotations, which together
//! reproduce SAP2000's Shell-Thin.

use std::array::from_fn;

use faer::Mat;

use super::quad::{Quad, Sample};
use super::{Axes, Freedoms, Vector, cross, dot, minus, unit};

/// The penalty on drilling rotation that departs from the membrane's own, over G t A. Fitted to SAP2000.
const DRILLING: f64 = 0.4;
/// The penalty on the drilling hourglass mode, over G t A. Fitted to SAP2000.
const HOURGLASS: f64 = 5e-5;

/// A shell's cross-section.
#[derive(Clone, Copy, Debug)]
pub struct ShellSection {
    /// Young's modulus.
    pub modulus: f64,
    /// Poisson's ratio.
    pub nu: f64,
    /// The thickness.
    pub thickness: f64,
    /// Whether it deforms in transverse shear.
    pub thick: bool,
    /// The factor on its bending stiffness.
    pub bending: f64,
    /// The factor on its in-plane stiffness.
    pub membrane: f64,
}

impl ShellSection {
    /// Plane stress, from the strains xx, yy and xy.
    fn stress(&self, [xx, yy, xy]: Vector) -> Vector {
        let nu = self.nu;
        [xx + nu * yy, yy + nu * xx, xy * (1.0 - nu) / 2.0].map(|strain| strain * self.modulus / (1.0 - nu * nu))
    }

    fn shear_modulus(&self) -> f64 {
        self.modulus / (2.0 + 2.0 * self.nu)
    }
}

/// The gradient of a field's x part, then of its y part.
type Gradient = [[f64; 2]; 2];

fn strain([[xx, xy], [yx, yy]]: Gradient) -> Vector {
    [xx, yy, xy + yx]
}

fn add_gradient(sum: &mut Gradient, vector: [f64; 2], shape: [f64; 2]) {
    *sum = from_fn(|part| from_fn(|axis| sum[part][axis] + vector[part] * shape[axis]));
}

/// Adds `scale` times each pair's product of `left` and `right`.
fn add_products<const N: usize>(matrix: &mut [[f64; N]; N], scale: f64, left: &[Vector; N], right: &[Vector; N]) {
    for (row, left) in matrix.iter_mut().zip(left) {
        row.iter_mut().zip(right).for_each(|(entry, right)| *entry += scale * dot(*left, *right));
    }
}

/// Bending, on w and the rotations about x and y at each corner: DKQ (Batoz and Ben Tahar 1982) or, with
/// shear, DKMQ (Katili 1993).
fn plate(quad: &Quad, section: &ShellSection) -> [[f64; 12]; 12] {
    let inertia = section.bending * section.thickness.powi(3) / 12.0;
    let shear = 5.0 / 6.0 * section.shear_modulus() * section.thickness;
    // How the normal tilts under each of a corner's freedoms.
    let tilts = [[0.0, 0.0], [0.0, -1.0], [1.0, 0.0]];
    let lengths: [f64; 4] = from_fn(|k| quad.edge(k)[0].hypot(quad.edge(k)[1]));
    let tangents: [[f64; 2]; 4] = from_fn(|k| quad.edge(k).map(|part| part / lengths[k]));
    let rigidity = inertia * section.stress([1.0, 0.0, 0.0])[0];
    let phi = lengths.map(|length| if section.thick { 12.0 * rigidity / (shear * length * length) } else { 0.0 });
    // The extra tilt along edge `k`, at its middle, under a freedom.
    let midside = |k: usize, freedom: usize| {
        let (corner, tilt) = (freedom / 3, tilts[freedom % 3]);
        let rise = match corner {
            _ if corner == k => -1.0,
            _ if corner == (k + 1) % 4 => 1.0,
            _ => return 0.0,
        };
        let slip = if freedom.is_multiple_of(3) {
            rise / lengths[k]
        } else {
            (tilt[0] * tangents[k][0] + tilt[1] * tangents[k][1]) / 2.0
        };
        -1.5 * slip / (1.0 + phi[k])
    };
    let mut matrix = [[0.0; 12]; 12];
    for sample in quad.gauss_points() {
        let curvatures: [Vector; 12] = from_fn(|freedom| {
            let mut gradient = Gradient::default();
            add_gradient(&mut gradient, tilts[freedom % 3], sample.corners[freedom / 3]);
            (0..4).for_each(|k| {
                add_gradient(&mut gradient, tangents[k].map(|part| part * midside(k, freedom)), sample.edges[k])
            });
            strain(gradient)
        });
        add_products(
            &mut matrix,
            inertia * sample.weight,
            &curvatures,
            &curvatures.map(|curvature| section.stress(curvature)),
        );
        let slips: [Vector; 12] = from_fn(|freedom| {
            let [south, east, north, west] = from_fn(|k| -phi[k] * midside(k, freedom) * lengths[k] / 6.0);
            let [xi, eta] = sample.at;
            let [x, y] =
                sample.cartesian([(1.0 - eta) * south - (1.0 + eta) * north, (1.0 + xi) * east - (1.0 - xi) * west]);
            [x, y, 0.0]
        });
        add_products(&mut matrix, shear * sample.weight, &slips, &slips);
    }
    matrix
}

/// The displacement gradient under one of the membrane's freedoms: u, v and θ at each corner, then the bubble's
/// u and v. A corner's rotation bows the edges beside it (Allman 1984).
fn membrane_gradient(quad: &Quad, sample: &Sample, freedom: usize) -> Gradient {
    let (corner, part, mut gradient) = (freedom / 3, freedom % 3, Gradient::default());
    match (corner, part) {
        (4, _) => gradient[part] = sample.bubble,
        (_, 2) => {
            for (k, sign) in [(corner, -1.0), ((corner + 3) % 4, 1.0)] {
                let [dx, dy] = quad.edge(k);
                add_gradient(&mut gradient, [sign * dy / 8.0, -sign * dx / 8.0], sample.edges[k]);
            }
        }
        _ => gradient[part] = sample.corners[corner],
    }
    gradient
}

/// In-plane stiffness (after Ibrahimbegovic, Taylor and Wilson 1990). Only the first 12 rows and columns count.
fn membrane(quad: &Quad, section: &ShellSection) -> [[f64; 14]; 14] {
    let (samples, thickness) = (quad.gauss_points(), section.thickness * section.membrane);
    let area: f64 = samples.iter().map(|sample| sample.weight).sum();
    let mut strains: [[Vector; 14]; 4] =
        from_fn(|point| from_fn(|freedom| strain(membrane_gradient(quad, &samples[point], freedom))));
    // Rotations and the bubble must do no work on a constant stress, or the patch test fails.
    for freedom in [2, 5, 8, 11, 12, 13] {
        let mean =
            from_fn(|part| (0..4).map(|point| strains[point][freedom][part] * samples[point].weight / area).sum());
        strains.iter_mut().for_each(|strains| strains[freedom] = minus(strains[freedom], mean));
    }
    let mut matrix = [[0.0; 14]; 14];
    for (sample, strains) in samples.iter().zip(&strains) {
        add_products(&mut matrix, thickness * sample.weight, strains, &strains.map(|strain| section.stress(strain)));
    }
    let centre = quad.sample([0.0, 0.0]);
    let penalized: [Vector; 14] = from_fn(|freedom| {
        let [[_, xy], [yx, _]] = membrane_gradient(quad, &centre, freedom);
        let rotation = if freedom % 3 == 2 { 1.0 } else { 0.0 };
        let alternate = if freedom % 2 == 0 { rotation } else { -rotation };
        [DRILLING.sqrt() * ((yx - xy) / 2.0 - rotation / 4.0), HOURGLASS.sqrt() * alternate, 0.0]
    });
    add_products(&mut matrix, section.shear_modulus() * thickness * area, &penalized, &penalized);
    for bubble in [13, 12] {
        let pivot = matrix[bubble];
        for row in &mut matrix[..bubble] {
            let share = row[bubble] / pivot[bubble];
            row.iter_mut().zip(pivot).for_each(|(entry, pivot)| *entry -= share * pivot);
        }
    }
    matrix
}

/// What like shells share.
#[derive(Clone, Debug)]
pub(super) struct ShellKind {
    axes: Axes,
    quad: Quad,
    section: ShellSection,
    /// The stiffness in global axes.
    pub matrix: Mat<f64>,
}

impl ShellKind {
    /// `corners` are measured from the first one.
    pub fn new(corners: [Vector; 4], section: ShellSection) -> Self {
        let (first, third) = (unit(corners[1]), unit(cross(corners[2], minus(corners[3], corners[1]))));
        let axes = Axes([first, cross(third, first), third]);
        let quad = Quad(corners.map(|corner| [dot(corner, axes.0[0]), dot(corner, axes.0[1])]));
        let (plate, membrane) = (plate(&quad, &section), membrane(&quad, &section));
        // Each global freedom's parts in the membrane's freedoms, and in the plate's.
        let parts: [[Vector; 2]; 6] = from_fn(|freedom| {
            let [u, v, w, rx, ry, rz] = axes.local(&from_fn(|other| f64::from(other == freedom)));
            [[u, v, rz], [w, rx, ry]]
        });
        let matrix = Mat::from_fn(24, 24, |i, j| {
            let (row, column, left, right) = (i / 6 * 3, j / 6 * 3, parts[i % 6], parts[j % 6]);
            let term = |a: usize, b: usize| {
                left[0][a] * membrane[row + a][column + b] * right[0][b]
                    + left[1][a] * plate[row + a][column + b] * right[1][b]
            };
            (0..9).map(|n| term(n / 3, n % 3)).sum()
        });
        Self { axes, quad, section, matrix }
    }

    /// The same shell with the geometric stiffness of the in-plane forces per length xx, yy and xy.
    pub fn prestressed(&self, [xx, yy, xy]: Vector) -> Self {
        let mut stressed = self.clone();
        for sample in self.quad.gauss_points() {
            for (i, j) in (0..16).map(|n| (n / 4, n % 4)) {
                let (a, b) = (sample.corners[i], sample.corners[j]);
                let stiffness =
                    sample.weight * (xx * a[0] * b[0] + yy * a[1] * b[1] + xy * (a[0] * b[1] + a[1] * b[0]));
                (0..3).for_each(|axis| stressed.matrix[(6 * i + axis, 6 * j + axis)] += stiffness);
            }
        }
        stressed
    }

    /// The in-plane forces per length at the centre: xx, yy and xy.
    pub fn membrane_forces(&self, moved: &[Freedoms; 4]) -> Vector {
        let (centre, mut gradient) = (self.quad.sample([0.0, 0.0]), Gradient::default());
        for (corner, shape) in moved.iter().zip(centre.corners) {
            let [u, v, ..] = self.axes.local(corner);
            add_gradient(&mut gradient, [u, v], shape);
        }
        self.section.stress(strain(gradient)).map(|stress| stress * self.section.thickness * self.section.membrane)
    }

    /// The forces that the nodes put on the shell, in global axes.
    pub fn forces(&self, moved: &[Freedoms; 4]) -> [Freedoms; 4] {
        let mut forces = [[0.0; 6]; 4];
        for (column, amount) in moved.as_flattened().iter().enumerate() {
            // Taking out the first corner's translation keeps digits in a stiff shell that has moved far.
            let amount = amount - if column % 6 < 3 { moved[0][column % 6] } else { 0.0 };
            let stiffness = self.matrix.col_as_slice(column);
            forces
                .as_flattened_mut()
                .iter_mut()
                .zip(stiffness)
                .for_each(|(force, stiffness)| *force += stiffness * amount);
        }
        forces
    }
}
