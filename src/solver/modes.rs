//! Modes of vibration, by block Lanczos iteration on the flexibility of the freedoms that have mass.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par, Side};

use super::{Fault, Freedoms, Stiffness, Watch};

/// How many vectors are iterated together. It bounds how many equal frequencies can be told apart.
const BLOCK: usize = 4;
/// A mode is found when its residual is this share of its eigenvalue.
const TOLERANCE: f64 = 1e-7;
/// Eigenvalues that differ by less than this share are equal.
const EQUAL: f64 = 1e-8;
/// Below this share of the largest, an eigenvalue or a new direction is rounding error.
const NOISE: f64 = 1e-12;

/// A mode of vibration.
#[derive(Clone, Debug)]
pub struct Mode {
    /// The circular frequency.
    pub omega: f64,
    /// The shape, scaled to unit modal mass.
    pub shape: Vec<Freedoms>,
}

/// The symmetric operator M^½ K⁻¹ M^½, whose eigenvalues are 1/ω².
struct Flexibility<'a> {
    stiffness: &'a Stiffness<'a>,
    /// The node, axis and root of the mass of each freedom that has mass.
    masses: Vec<(usize, usize, f64)>,
}

impl Flexibility<'_> {
    fn displacements(&self, vectors: MatRef<f64>) -> Vec<Vec<Freedoms>> {
        let inertia = |column: usize| {
            let mut loads = vec![[0.0; 6]; self.stiffness.model().nodes.len()];
            self.masses
                .iter()
                .zip(vectors.col(column).iter())
                .for_each(|(&(node, axis, root), part)| loads[node][axis] = root * part);
            loads
        };
        self.stiffness.solve_nodal(&(0..vectors.ncols()).map(inertia).collect::<Vec<_>>())
    }

    fn apply(&self, vectors: MatRef<f64>) -> Mat<f64> {
        let moved = self.displacements(vectors);
        Mat::from_fn(self.masses.len(), moved.len(), |row, column| {
            let (node, axis, root) = self.masses[row];
            root * moved[column][node][axis]
        })
    }

    /// The largest eigenvalues, descending, and their vectors: `count` of them, or all that there are.
    fn eigenpairs(&self, count: usize, block: usize, watch: Watch) -> Result<(Vec<f64>, Mat<f64>), Fault> {
        let (rows, mut random) = (self.masses.len(), fastrand::Rng::with_seed(1));
        let (mut basis, mut projected) = (Mat::<f64>::with_capacity(rows, 5 * count + 8 * block), Mat::<f64>::new());
        basis.resize_with(rows, 0, |_, _| 0.0);
        let mut next = self.apply(Mat::from_fn(rows, block, |_, _| random.f64() - 0.5).as_ref());
        let noise = NOISE * next.norm_l2() / (rows as f64).sqrt();
        extend(&mut basis, next.as_ref(), noise);
        loop {
            let (old, size) = (projected.ncols(), basis.ncols());
            next = self.apply(basis.subcols(old, size - old));
            let parts = remove_span(&mut next, basis.as_ref());
            projected.resize_with(size, size, |_, _| 0.0);
            projected.subrows_mut(old, size - old).copy_from(parts.transpose());
            let eigen = projected.self_adjoint_eigen(Side::Lower).map_err(|_| Fault::Contrast)?;
            let (values, vectors) = (eigen.S().column_vector().reverse_rows(), eigen.U().reverse_cols());
            let wanted = values.iter().take(count).take_while(|value| **value > NOISE * values[0]).count();
            let residuals = product(next.as_ref(), vectors.submatrix(old, 0, size - old, wanted));
            let found = (0..wanted).filter(|&mode| residuals.col(mode).norm_l2() <= TOLERANCE * values[mode]).count();
            if found < count {
                extend(&mut basis, next.as_ref(), NOISE * values[0]);
            }
            if basis.ncols() == size {
                return Ok((
                    values.iter().take(wanted).copied().collect(),
                    product(basis.as_ref(), vectors.subcols(0, wanted)),
                ));
            }
            if !watch(found as f64 / count as f64) {
                return Err(Fault::Cancelled);
            }
        }
    }
}

fn product(left: MatRef<f64>, right: MatRef<f64>) -> Mat<f64> {
    let mut result = Mat::zeros(left.nrows(), right.ncols());
    matmul(result.as_mut(), Accum::Replace, left, right, 1.0, Par::Seq);
    result
}

/// Takes from `vectors` their parts along an orthonormal basis, and gives those parts.
fn remove_span(vectors: &mut Mat<f64>, basis: MatRef<f64>) -> Mat<f64> {
    let parts = product(basis.transpose(), vectors.as_ref());
    matmul(vectors.as_mut(), Accum::Add, basis, parts.as_ref(), -1.0, Par::Seq);
    parts
}

/// Adds to an orthonormal basis what is new in `vectors`, which have had its span removed once already.
fn extend(basis: &mut Mat<f64>, vectors: MatRef<f64>, noise: f64) {
    for column in 0..vectors.ncols() {
        let mut vector = vectors.subcols(column, 1).to_owned();
        let before = vector.norm_l2();
        remove_span(&mut vector, basis.as_ref());
        if vector.norm_l2() < 0.1 * before {
            remove_span(&mut vector, basis.as_ref());
        }
        let length = vector.norm_l2();
        if length > noise {
            basis.resize_with(basis.nrows(), basis.ncols() + 1, |row, _| vector[(row, 0)] / length);
        }
    }
}

impl Stiffness<'_> {
    /// The lowest `count` modes, or all that there are, for these lumped masses along X, Y and Z at each node.
    pub fn modes(&self, masses: &[[f64; 3]], count: usize, watch: Watch) -> Result<Vec<Mode>, Fault> {
        let nodes = &self.model().nodes;
        let freedoms = (0..3 * nodes.len()).map(|i| (i / 3, i % 3, masses[i / 3][i % 3].sqrt()));
        let masses: Vec<_> = freedoms.filter(|&(node, axis, root)| root > 0.0 && !nodes[node].held[axis]).collect();
        if masses.is_empty() {
            return Ok(Vec::new());
        }
        let (flexibility, mut block) = (Flexibility { stiffness: self, masses }, BLOCK);
        let equal = |a: &f64, b: &f64| a - b <= EQUAL * a;
        let (values, mut vectors) = loop {
            let (values, vectors) = flexibility.eigenpairs(count, block, watch)?;
            // As many equal frequencies as the block is wide may hide more.
            if block >= count || values.chunk_by(equal).all(|alike| alike.len() < block) {
                break (values, vectors);
            }
            block *= 2;
        };
        // Any mix of modes with one frequency is a mode; choose the mix that gives all the sway along X to the first.
        for second in (1..values.len()).rev().filter(|&mode| equal(&values[mode - 1], &values[mode])) {
            let sway = |mode: usize| {
                let parts = flexibility.masses.iter().zip(vectors.col_as_slice(mode));
                parts.filter(|((_, axis, _), _)| *axis == 0).map(|((.., root), part)| root * part).sum::<f64>()
            };
            let (sin, cos) = sway(second).atan2(sway(second - 1)).sin_cos();
            let turned = product(vectors.subcols(second - 1, 2), faer::mat![[cos, -sin], [sin, cos]].as_ref());
            vectors.subcols_mut(second - 1, 2).copy_from(turned);
        }
        let mode = |(mut shape, value): (Vec<Freedoms>, &f64)| {
            shape.as_flattened_mut().iter_mut().for_each(|part| *part /= value);
            Mode { omega: value.sqrt().recip(), shape }
        };
        Ok(flexibility.displacements(vectors.as_ref()).into_iter().zip(&values).map(mode).collect())
    }
}
