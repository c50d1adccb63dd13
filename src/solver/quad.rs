//! Shape functions of a four-node quadrilateral in its own plane.

/// The corners in natural coordinates, counterclockwise.
const CORNERS: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];

/// Corner coordinates, counterclockwise. Edge `k` runs from corner `k` to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quad(pub [[f64; 2]; 4]);

/// Gradients at one point, in x and y.
pub(super) struct Sample {
    /// The natural coordinates.
    pub at: [f64; 2],
    /// The Jacobian's determinant: the area that a 2 x 2 Gauss point stands for.
    pub weight: f64,
    /// Of the bilinear corner functions.
    pub corners: [[f64; 2]; 4],
    /// Of the serendipity midside functions.
    pub edges: [[f64; 2]; 4],
    /// Of the bubble (1 - ξ²)(1 - η²).
    pub bubble: [f64; 2],
    inverse: [[f64; 2]; 2],
}

impl Sample {
    /// A gradient in natural coordinates, turned into x and y.
    pub fn cartesian(&self, natural: [f64; 2]) -> [f64; 2] {
        self.inverse.map(|row| row[0] * natural[0] + row[1] * natural[1])
    }
}

impl Quad {
    pub fn edge(&self, k: usize) -> [f64; 2] {
        [0, 1].map(|axis| self.0[(k + 1) % 4][axis] - self.0[k][axis])
    }

    pub fn gauss_points(&self) -> [Sample; 4] {
        CORNERS.map(|corner| self.sample(corner.map(|part| part / 3f64.sqrt())))
    }

    pub fn sample(&self, at: [f64; 2]) -> Sample {
        let [xi, eta] = at;
        let corners = CORNERS.map(|[a, b]| [a * (1.0 + b * eta) / 4.0, b * (1.0 + a * xi) / 4.0]);
        let jacobian = |row: usize, axis: usize| (0..4).map(|k| corners[k][row] * self.0[k][axis]).sum::<f64>();
        let [a, b, c, d] = [jacobian(0, 0), jacobian(0, 1), jacobian(1, 0), jacobian(1, 1)];
        let weight = a * d - b * c;
        let inverse = [[d, -b], [-c, a]].map(|row| row.map(|entry| entry / weight));
        let (p, q) = (1.0 - xi * xi, 1.0 - eta * eta);
        let edges = [
            [-xi * (1.0 - eta), -p / 2.0],
            [q / 2.0, -eta * (1.0 + xi)],
            [-xi * (1.0 + eta), p / 2.0],
            [-q / 2.0, -eta * (1.0 - xi)],
        ];
        let natural = Sample { at, weight, corners, edges, bubble: [-2.0 * xi * q, -2.0 * eta * p], inverse };
        Sample {
            corners: corners.map(|gradient| natural.cartesian(gradient)),
            edges: edges.map(|gradient| natural.cartesian(gradient)),
            bubble: natural.cartesian(natural.bubble),
            ..natural
        }
    }
}
