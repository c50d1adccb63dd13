//! A matrix of weights, multiplied by our kernels where they serve and by candle's otherwise.

use candle_core::quantized::{GgmlDType, QMatMul, QStorage, QTensor};
use candle_core::{CpuStorage, Device, Module, Result, Tensor, bail};

use super::pool::{self, Cells};
use super::product::{self, Block, PANEL, Target};
use super::simd::Kernels;
use super::tensor::Stored;

/// Weights with a row for each output.
pub enum Matrix {
    Panels(Stored),
    /// K-quants, floats and anything on a GPU.
    Candle {
        product: QMatMul,
        device: Device,
        rows: usize,
    },
}

impl Matrix {
    pub fn new(stored: Stored, device: &Device) -> Result<Self> {
        if device.is_cpu() && stored.suits_panels() {
            return Ok(Self::Panels(stored.into_panels()?));
        }
        let (rows, columns) = (stored.rows, stored.columns);
        let storage = QStorage::from_data(stored.plain(), device, stored.kind)?;
        let product = QMatMul::from_qtensor(QTensor::new(storage, (rows, columns))?)?;
        stored.release();
        Ok(Self::Candle { product, device: device.clone(), rows })
    }

    pub fn rows(&self) -> usize {
        match self {
            Self::Panels(stored) => stored.rows,
            Self::Candle { rows, .. } => *rows,
        }
    }
}

/// One row of `stored`, as floats.
pub fn row(stored: &Stored, index: usize) -> Result<Vec<f32>> {
    if index >= stored.rows {
        bail!("it has no row {index} in a table of {}", stored.rows);
    }
    match stored.kind.from_data(stored.plain_row(index)).dequantize(stored.columns)? {
        CpuStorage::F32(values) => Ok(values),
        _ => bail!("a tensor does not convert to floats"),
    }
}

/// Multiplies matrices by rows of inputs, keeping its buffer between products.
pub struct Multiplier {
    kernels: Kernels,
    blocks: Vec<Block>,
}

impl Multiplier {
    pub fn new(kernels: Kernels) -> Self {
        Self { kernels, blocks: Vec::new() }
    }

    /// Sets each output to `inputs` (a row of `width` for each token) times its matrix, transposed.
    pub fn multiply(&mut self, inputs: &[f32], width: usize, products: &mut [(&Matrix, &mut Vec<f32>)]) -> Result<()> {
        self.multiply_where(inputs, width, products, &|_| true)
    }

    /// As [`Self::multiply`], but may skip the panels of 32 outputs that are not `wanted`.
    pub fn multiply_where(
        &mut self,
        inputs: &[f32],
        width: usize,
        products: &mut [(&Matrix, &mut Vec<f32>)],
        wanted: &(dyn Fn(usize) -> bool + Sync),
    ) -> Result<()> {
        let tokens = inputs.len() / width;
        let mut ours = Vec::with_capacity(products.len());
        for (matrix, output) in products {
            match matrix {
                Matrix::Panels(stored) => {
                    output.resize(tokens * stored.rows, 0.0);
                    ours.push((stored, Cells::new(output)));
                }
                Matrix::Candle { product, device, .. } => {
                    let inputs = Tensor::from_slice(inputs, (tokens, width), device)?;
                    **output = product.forward(&inputs)?.flatten_all()?.to_vec1()?;
                }
            }
        }
        if ours.is_empty() {
            return Ok(());
        }
        product::quantize(self.kernels, inputs, width, &mut self.blocks);
        let panels: usize = ours.iter().map(|(stored, _)| stored.rows / PANEL).sum();
        // Runs of panels stream from memory better than single ones; several for each thread keep them all busy.
        let run = panels.div_ceil(pool::threads() * if tokens < 8 { 2 } else { 8 });
        pool::run(panels.div_ceil(run), &|task| {
            let all =
                ours.iter().flat_map(|(stored, cells)| (0..stored.rows / PANEL).map(move |at| (stored, cells, at)));
            for (stored, cells, at) in all.skip(task * run).take(run).filter(|(_, _, at)| wanted(*at)) {
                let multiply = match stored.kind {
                    GgmlDType::Q4_0 => product::multiply_nibbles,
                    _ => product::multiply_bytes,
                };
                // SAFETY: each panel belongs to one task, and has its own columns.
                let target = unsafe { Target::new(cells, stored.rows, at * PANEL) };
                multiply(self.kernels, stored.panel(at), &self.blocks, target);
            }
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kernel_agrees_with_the_portable_one_and_with_float_arithmetic() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut numbers = |count: usize| (0..count).map(|_| random.f32() * 2.0 - 1.0).collect::<Vec<_>>();
        let (rows, width) = (96, 160);
        for kind in [GgmlDType::Q8_0, GgmlDType::Q4_0] {
            for tokens in [1, 2, 3, 5, 8, 15, 20] {
                let (mut weights, mut inputs) = (numbers(rows * width), numbers(tokens * width));
                // Blocks at their limits, where a 16-bit sum would saturate, and a block of zeros.
                weights[..64].copy_from_slice(&[[-1.0; 32], [1.0; 32]].concat());
                weights[0] = 1.0;
                inputs[..96].copy_from_slice(&[[1.0; 32], [-1.0; 32], [0.0; 32]].concat());
                let stored = Stored::quantized(&weights, width, kind).unwrap();
                let weights: Vec<_> = (0..rows).map(|index| row(&stored, index).unwrap()).collect();
                let matrix = Matrix::new(stored, &Device::Cpu).unwrap();
                let Matrix::Panels(panels) = &matrix else { panic!("our kernels should take this matrix") };
                assert_eq!(row(panels, 53).unwrap(), weights[53]);

                let results = Kernels::available().into_iter().map(|kernels| {
                    let mut output = Vec::new();
                    Multiplier::new(kernels).multiply(&inputs, width, &mut [(&matrix, &mut output)]).unwrap();
                    (kernels.name(), output)
                });
                let results: Vec<_> = results.collect();
                let portable = &results.last().unwrap().1;
                for (at, value) in portable.iter().enumerate() {
                    let exact: f32 =
                        weights[at % rows].iter().zip(&inputs[at / rows * width..]).map(|(a, b)| a * b).sum();
                    // Rounding 160 inputs to 8 bits gives a standard deviation of 0.017.
                    assert!((value - exact).abs() < 0.08, "{kind:?}, {tokens} tokens: {value} against {exact}");
                    for (name, output) in &results {
                        assert!((output[at] - value).abs() < 1e-4, "{name}, {kind:?}, {tokens} tokens, at {at}");
                    }
                }
            }
        }
    }
}
