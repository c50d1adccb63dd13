//! The adapter's network: residual bidirectional LSTM layers that turn the base model's states into scores.
//!
//! `scripts/training/model.py` is the same network in PyTorch.

use candle_core::{Device, Result, bail};

use super::engine::{Kernels, Matrix, Multiplier, Stored, pool, row, rows};
use super::gguf::Gguf;

const EPSILON: f32 = 1e-5;

struct Linear {
    matrix: Matrix,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    fn load(file: &Gguf, name: &str) -> Result<Self> {
        let (stored, bias) = (file.tensor(&format!("{name}.weight"))?, vector(file, &format!("{name}.bias"))?);
        if bias.len() != stored.rows {
            bail!("the adapter's {name} has a bias of the wrong length");
        }
        Ok(Self { inputs: stored.columns, matrix: Matrix::new(stored, &Device::Cpu)?, bias })
    }

    fn apply(&self, multiplier: &mut Multiplier, inputs: &[f32]) -> Result<Vec<f32>> {
        let mut outputs = Vec::new();
        multiplier.multiply(inputs, self.inputs, &mut [(&self.matrix, &mut outputs)])?;
        rows::add(Kernels::chosen(), &mut outputs, &self.bias);
        Ok(outputs)
    }
}

fn vector(file: &Gguf, name: &str) -> Result<Vec<f32>> {
    row(&file.tensor(name)?, 0)
}

/// One direction of one layer.
struct Lstm {
    input: Linear,
    hidden: Linear,
    backward: bool,
}

impl Lstm {
    /// The output at each step, in the order of `inputs`.
    fn run(&self, inputs: &[f32]) -> Result<Vec<f32>> {
        let (kernels, size) = (Kernels::chosen(), self.hidden.inputs);
        let mut multiplier = Multiplier::new(kernels);
        let given = self.input.apply(&mut multiplier, inputs)?;
        let count = given.len() / (4 * size);
        let (mut outputs, mut output, mut cell) = (vec![0.0; count * size], vec![0.0; size], vec![0.0; size]);
        for step in 0..count {
            let at = if self.backward { count - 1 - step } else { step };
            let mut gates = self.hidden.apply(&mut multiplier, &output)?;
            rows::add(kernels, &mut gates, &given[at * 4 * size..][..4 * size]);
            rows::remember(kernels, &gates, &mut cell, &mut output);
            outputs[at * size..][..size].copy_from_slice(&output);
        }
        Ok(outputs)
    }
}

/// The mapped network.
pub struct Tagger {
    /// What is added to each input, then what it is multiplied by.
    standard: [Vec<f32>; 2],
    input: Linear,
    features: Stored,
    layers: Vec<[Lstm; 2]>,
    /// The gate, the values gated, and the scores.
    head: [Linear; 3],
}

impl Tagger {
    pub fn load(file: &Gguf) -> Result<Self> {
        let linear = |name: &str| Linear::load(file, name);
        let lstm = |layer: usize, way: &str| -> Result<Lstm> {
            let part = |part: &str| linear(&format!("tagger.{layer}.{way}.{part}"));
            Ok(Lstm { input: part("input")?, hidden: part("hidden")?, backward: way == "backward" })
        };
        let layers = (0..).take_while(|layer| file.tensor(&format!("tagger.{layer}.forward.input.bias")).is_ok());
        Ok(Self {
            standard: [vector(file, "tagger.shift")?, vector(file, "tagger.scale")?],
            input: linear("tagger.input")?,
            features: file.tensor("tagger.features")?,
            layers: layers.map(|at| Ok([lstm(at, "forward")?, lstm(at, "backward")?])).collect::<Result<_>>()?,
            head: [linear("tagger.gate")?, linear("tagger.up")?, linear("tagger.scores")?],
        })
    }

    /// Each piece's scores, from its `inputs` and the rows of the feature table that it names.
    pub fn scores(&self, mut inputs: Vec<f32>, features: &[&[u16]]) -> Result<Vec<Vec<f32>>> {
        let (kernels, width, [shift, scale]) = (Kernels::chosen(), self.features.columns, &self.standard);
        let multiplier = &mut Multiplier::new(kernels);
        for inputs in inputs.chunks_exact_mut(shift.len()) {
            inputs.iter_mut().zip(shift.iter().zip(scale)).for_each(|(x, (shift, scale))| *x = (*x + shift) * scale);
        }
        let mut states = self.input.apply(multiplier, &inputs)?;
        for (state, features) in states.chunks_exact_mut(width).zip(features) {
            for feature in *features {
                rows::add(kernels, state, &row(&self.features, usize::from(*feature))?);
            }
        }
        let normalized = |states: &[f32]| {
            let mut states = states.to_vec();
            rows::normalize(kernels, &mut states, &vec![1.0; width], EPSILON);
            states
        };
        for layer in &self.layers {
            let (inputs, mut ways) = (normalized(&states), [Ok(Vec::new()), Ok(Vec::new())]);
            pool::each(layer.iter().zip(&mut ways), |(lstm, outputs)| *outputs = lstm.run(&inputs));
            for (way, outputs) in ways.into_iter().enumerate() {
                for (state, output) in states.chunks_exact_mut(width).zip(outputs?.chunks_exact(width / 2)) {
                    rows::add(kernels, &mut state[way * width / 2..][..width / 2], output);
                }
            }
        }
        let ([gate, up, scores], states) = (&self.head, normalized(&states));
        let mut gated = gate.apply(multiplier, &states)?;
        rows::gate(kernels, &mut gated, &up.apply(multiplier, &states)?, rows::SILU);
        Ok(scores.apply(multiplier, &gated)?.chunks_exact(scores.bias.len()).map(<[f32]>::to_vec).collect())
    }
}
