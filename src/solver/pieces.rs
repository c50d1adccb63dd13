//! Element matrices as pieces on blocks of three equations, with supports and diaphragms applied.
//!
//! Block `2n` holds node `n`'s freedoms in plan, and block `2n + 1` the others. A level element does not couple the
//! two, so it becomes two pieces; and a rigid diaphragm ties exactly the first.

use faer::Mat;
use rustc_hash::FxHashMap;

use super::{Freedoms, Node, minus};

/// The freedoms of a node's two blocks.
const FREEDOMS: [[usize; 3]; 2] = [[0, 1, 5], [2, 3, 4]];

/// Where each node's freedoms stand among the equations.
pub(super) struct Equations {
    /// The model's nodes, with idle rotations held as well.
    pub nodes: Vec<Node>,
}

impl Equations {
    pub fn blocks(&self) -> usize {
        2 * self.nodes.len()
    }

    /// The block that stands for `block`, and the plan offset from that block's node.
    fn target(&self, block: usize) -> (usize, [f64; 2]) {
        let node = &self.nodes[block / 2];
        match node.leader.filter(|_| block.is_multiple_of(2)) {
            Some(leader) => {
                let [x, y, _] = minus(node.at, self.nodes[leader].at);
                (2 * leader, [x, y])
            }
            None => (block, [0.0; 2]),
        }
    }

    fn held(&self, block: usize) -> [bool; 3] {
        FREEDOMS[block % 2].map(|freedom| self.nodes[block / 2].held[freedom])
    }

    /// Each block's stage. A leader waits for the last of its followers.
    pub fn stages(&self) -> Vec<usize> {
        let mut stages = vec![0; self.blocks()];
        for block in 0..self.blocks() {
            let stage = &mut stages[self.target(block).0];
            *stage = self.nodes[block / 2].stage.max(*stage);
        }
        stages
    }

    /// Right-hand sides, one a column, from the loads on nodes.
    pub fn gather(&self, loads: &[Vec<Freedoms>]) -> Mat<f64> {
        let mut sides = Mat::zeros(3 * self.blocks(), loads.len());
        for (column, loads) in loads.iter().enumerate() {
            let side = sides.col_as_slice_mut(column);
            for block in 0..self.blocks() {
                let ((target, [x, y]), [a, b, c]) =
                    (self.target(block), FREEDOMS[block % 2].map(|freedom| loads[block / 2][freedom]));
                for (part, (load, held)) in [a, b, c + x * b - y * a].into_iter().zip(self.held(target)).enumerate() {
                    side[3 * target + part] += if held { 0.0 } else { load };
                }
            }
        }
        sides
    }

    /// The displacements of the nodes, from a solution.
    pub fn scatter(&self, solution: &[f64]) -> Vec<Freedoms> {
        let node = |node: usize| {
            let (target, [x, y]) = self.target(2 * node);
            let (plan, rest) = (&solution[3 * target..][..3], &solution[6 * node + 3..][..3]);
            [plan[0] - y * plan[2], plan[1] + x * plan[2], rest[0], rest[1], rest[2], plan[2]]
        };
        (0..self.nodes.len()).map(node).collect()
    }
}

/// A symmetric matrix on some blocks.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// Which matrix. Like pieces share one.
    pub matrix: u32,
    /// Where its blocks start in the list of blocks, and how many they are.
    pub start: u32,
    pub count: u32,
}

impl Piece {
    pub fn of<'a>(&self, blocks: &'a [u32]) -> &'a [u32] {
        &blocks[self.start as usize..][..self.count as usize]
    }
}

/// The pieces that add up to the stiffness matrix.
#[derive(Default)]
pub(super) struct Pieces {
    pub matrices: Vec<Mat<f64>>,
    pub pieces: Vec<Piece>,
    pub blocks: Vec<u32>,
    /// The matrix that each matrix becomes under each pattern of supports and diaphragm offsets.
    constrained: FxHashMap<Vec<u64>, u32>,
}

/// The matrices of an element's pieces, each with the blocks of a node that it covers.
pub(super) type Split = Vec<(u32, &'static [usize])>;

impl Pieces {
    /// Registers an element matrix, in two parts if its blocks in plan are free of the others.
    pub fn split(&mut self, element: &Mat<f64>) -> Split {
        let (size, in_plan) = (element.nrows(), |freedom: usize| FREEDOMS[0].contains(&(freedom % 6)));
        let coupled = (0..size).any(|j| (0..j).any(|i| in_plan(i) != in_plan(j) && element[(i, j)] != 0.0));
        let parts: &[&'static [usize]] = if coupled { &[&[0, 1]] } else { &[&[0], &[1]] };
        let register = |&halves: &&'static [usize]| {
            let of_node =
                |node: usize| halves.iter().flat_map(move |&half| FREEDOMS[half].map(|freedom| 6 * node + freedom));
            let freedoms: Vec<usize> = (0..size / 6).flat_map(of_node).collect();
            self.matrices
                .push(Mat::from_fn(freedoms.len(), freedoms.len(), |i, j| element[(freedoms[i], freedoms[j])]));
            (self.matrices.len() as u32 - 1, halves)
        };
        parts.iter().map(register).collect()
    }

    /// Adds an element whose matrix was registered as `split`.
    pub fn add(&mut self, equations: &Equations, split: &Split, nodes: &[usize]) {
        for &(matrix, halves) in split {
            let start = self.blocks.len();
            self.blocks.extend(nodes.iter().flat_map(|node| halves.iter().map(move |half| (2 * node + half) as u32)));
            let plain = |&block: &u32| {
                equations.target(block as usize).0 == block as usize && equations.held(block as usize) == [false; 3]
            };
            let matrix = if self.blocks[start..].iter().all(plain) {
                Some(matrix)
            } else {
                self.constrain(equations, matrix, start)
            };
            if let Some(matrix) = matrix {
                self.pieces.push(Piece { matrix, start: start as u32, count: (self.blocks.len() - start) as u32 });
            }
        }
    }

    /// Replaces the blocks from `start` on with those that stand for them, and gives the matrix on these.
    /// A held freedom in a block that is partly free keeps a unit diagonal.
    fn constrain(&mut self, equations: &Equations, matrix: u32, start: usize) -> Option<u32> {
        let first = equations.target(self.blocks[start] as usize).0;
        // A piece that lies wholly in one diaphragm is never strained.
        if self.blocks[start..].iter().all(|&block| equations.target(block as usize).0 == first) {
            self.blocks.truncate(start);
            return None;
        }
        let targets: Vec<_> = self.blocks.drain(start..).map(|block| equations.target(block as usize)).collect();
        let (mut key, mut slots) = (vec![u64::from(matrix)], Vec::new());
        for &(target, offset) in &targets {
            let held = equations.held(target);
            if held != [true; 3] && !self.blocks[start..].contains(&(target as u32)) {
                self.blocks.push(target as u32);
            }
            let slot = self.blocks[start..].iter().position(|&block| block as usize == target);
            key.extend(
                held.map(u64::from)
                    .into_iter()
                    .chain(offset.map(f64::to_bits))
                    .chain([slot.map_or(u64::MAX, |slot| slot as u64)]),
            );
            slots.push(slot);
        }
        let kept = &self.blocks[start..];
        if kept.is_empty() {
            return None;
        }
        Some(*self.constrained.entry(key).or_insert_with(|| {
            let held = |equation: usize| equations.held(kept[equation / 3] as usize)[equation % 3];
            let follows = Mat::from_fn(3 * targets.len(), 3 * kept.len(), |i, j| {
                let [x, y] = targets[i / 3].1;
                let rigid = [[1.0, 0.0, -y], [0.0, 1.0, x], [0.0, 0.0, 1.0]];
                if slots[i / 3] == Some(j / 3) && !held(j) { rigid[i % 3][j % 3] } else { 0.0 }
            });
            let mut result: Mat<f64> = follows.transpose() * &self.matrices[matrix as usize] * &follows;
            (0..result.nrows())
                .filter(|&equation| held(equation))
                .for_each(|equation| result[(equation, equation)] = 1.0);
            self.matrices.push(result);
            self.matrices.len() as u32 - 1
        }))
    }
}
