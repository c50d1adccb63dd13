//! The forward pass.

use std::ops::Range;

use candle_core::{Result, bail};

use super::attention::{Attention, Memory};
use super::matrix::Multiplier;
use super::network::{Layer, Network};
use super::pool::each;
use super::rows;
use super::simd::Kernels;

/// Tokens in one task of the steps between products.
const RUN: usize = 8;

/// Working space for passes through one network.
pub struct Pass {
    kernels: Kernels,
    multiplier: Multiplier,
    normed: Vec<f32>,
    projected: [Vec<f32>; 3],
    gates: Vec<f32>,
    up: Vec<f32>,
}

/// Where a batch of tokens stands.
struct Batch {
    start: usize,
    /// Each token's cosines and sines, for each of the network's sets of frequencies.
    turns: [Vec<f32>; 2],
}

impl Batch {
    fn new(network: &Network, positions: Range<usize>) -> Self {
        let windowed = network.layers.iter().any(|layer| layer.window.is_some());
        let mut turns = [Vec::new(), Vec::new()];
        for (turns, frequencies) in turns.iter_mut().zip(&network.frequencies).take(1 + usize::from(windowed)) {
            for position in positions.clone() {
                turns.extend(frequencies.iter().map(|frequency| (frequency * position as f32).cos()));
                turns.extend(frequencies.iter().map(|frequency| (frequency * position as f32).sin()));
            }
        }
        Self { start: positions.start, turns }
    }
}

impl Pass {
    pub fn new(kernels: Kernels) -> Self {
        let (normed, projected, gates, up) = Default::default();
        Self { kernels, multiplier: Multiplier::new(kernels), normed, projected, gates, up }
    }

    /// Runs `states` through every layer and keeps nothing. The result is normalized with no weights.
    pub fn states(&mut self, network: &Network, states: &mut [f32]) -> Result<()> {
        let count = states.len() / network.width;
        let sight: Vec<_> = (0..count).map(|token| 0..token + 1).collect();
        let (batch, mut memory) = (Batch::new(network, 0..count), Memory::default());
        for layer in &network.layers {
            self.remember(network, layer, &batch, states, &mut memory)?;
            self.advance(network, layer, states, &memory, &sight)?;
        }
        rows::normalize(self.kernels, states, &vec![1.0; network.width], network.epsilon);
        finite(states)
    }

    /// Appends `tokens` at position `start` of `memory`, which has an entry for each layer, and returns the last
    /// one's state.
    pub fn extend(
        &mut self,
        network: &Network,
        memory: &mut [Memory],
        start: usize,
        tokens: &[u32],
    ) -> Result<Vec<f32>> {
        let mut states = network.embed(tokens)?;
        let mut positions = start..start + tokens.len();
        let batch = Batch::new(network, positions.clone());
        for (index, (layer, memory)) in network.layers.iter().zip(memory).enumerate() {
            self.remember(network, layer, &batch, &states, memory)?;
            if index + 1 == network.depth() {
                // Nothing reads the other tokens' last states.
                let skipped = tokens.len().saturating_sub(1);
                states.drain(..skipped * network.width);
                self.projected[0].drain(..skipped * network.heads.queries * network.heads.size);
                positions.start += skipped;
            }
            let from = |position: usize| layer.window.map_or(0, |window| (position + 1).saturating_sub(window));
            let sight: Vec<_> = positions.clone().map(|position| from(position)..position + 1).collect();
            self.advance(network, layer, &mut states, memory, &sight)?;
        }
        finite(&states).map(|()| states)
    }

    /// The next token's logits after `state`. Only the runs of 32 tokens that are `wanted` are sure to be computed.
    pub fn logits(
        &mut self,
        network: &Network,
        state: &[f32],
        wanted: &(dyn Fn(usize) -> bool + Sync),
    ) -> Result<Vec<f32>> {
        let Some((norm, matrix)) = &network.output else { bail!("it has no output layer") };
        let mut logits = Vec::new();
        self.normalize(network, state, norm);
        self.multiplier.multiply_where(&self.normed, network.width, &mut [(matrix, &mut logits)], wanted)?;
        Ok(logits)
    }

    /// Makes the batch's queries, and stores its keys and values.
    fn remember(
        &mut self,
        network: &Network,
        layer: &Layer,
        batch: &Batch,
        states: &[f32],
        memory: &mut Memory,
    ) -> Result<()> {
        self.normalize(network, states, &layer.attention_norm);
        let (kernels, [queries, keys, values]) = (self.kernels, &mut self.projected);
        let [q, k, v] = layer.projections.each_ref().map(|projection| &projection.matrix);
        self.multiplier.multiply(&self.normed, network.width, &mut [(q, queries), (k, keys), (v, values)])?;

        let (turns, size) = (&batch.turns[usize::from(layer.window.is_some())], network.heads.size);
        let runs = queries.chunks_mut(RUN * q.rows()).zip(keys.chunks_mut(RUN * k.rows()));
        let runs = runs.zip(values.chunks_mut(RUN * v.rows())).zip(turns.chunks(RUN * size));
        each(runs, |(((queries, keys), values), turns)| {
            for (index, (run, projection)) in [queries, keys, values].into_iter().zip(&layer.projections).enumerate() {
                if let Some(bias) = &projection.bias {
                    rows::add(kernels, run, bias);
                }
                if let Some(norm) = &projection.head_norm {
                    rows::normalize(kernels, run, norm, network.epsilon);
                }
                let turned = run.chunks_mut(projection.matrix.rows()).zip(turns.chunks(size));
                for (heads, turn) in turned.filter(|_| layer.rotates && index < 2) {
                    match network.pairs_neighbours {
                        true => rows::rotate_neighbours(heads, turn),
                        false => rows::rotate_halves(kernels, heads, turn),
                    }
                }
            }
        });
        memory.store(batch.start, keys, values, k.rows());
        Ok(())
    }

    /// Adds the layer's attention, then its feed-forward, to `states`.
    fn advance(
        &mut self,
        network: &Network,
        layer: &Layer,
        states: &mut [f32],
        memory: &Memory,
        sight: &[Range<usize>],
    ) -> Result<()> {
        let (kernels, heads, hidden) = (self.kernels, network.heads, layer.gate.rows());
        Attention { heads, memory, queries: &self.projected[0], sight }.run(kernels, &mut self.gates);
        self.multiplier.multiply(&self.gates, heads.queries * heads.size, &mut [(&layer.mixer, &mut self.normed)])?;
        self.absorb(network, states, layer.mixed_norm.as_deref());

        self.normalize(network, states, &layer.feed_norm);
        let products = &mut [(&layer.gate, &mut self.gates), (&layer.up, &mut self.up)];
        self.multiplier.multiply(&self.normed, network.width, products)?;
        let runs = self.gates.chunks_mut(RUN * hidden).zip(self.up.chunks(RUN * hidden));
        each(runs, |(gates, up)| rows::gate(kernels, gates, up, network.curve));
        self.multiplier.multiply(&self.gates, hidden, &mut [(&layer.down, &mut self.normed)])?;
        self.absorb(network, states, layer.fed_norm.as_deref());
        Ok(())
    }

    fn normalize(&mut self, network: &Network, states: &[f32], weights: &[f32]) {
        let (kernels, run) = (self.kernels, RUN * network.width);
        self.normed.resize(states.len(), 0.0);
        each(self.normed.chunks_mut(run).zip(states.chunks(run)), |(normed, states)| {
            normed.copy_from_slice(states);
            rows::normalize(kernels, normed, weights, network.epsilon);
        });
    }

    /// Adds the product in `self.normed` to `states`.
    fn absorb(&mut self, network: &Network, states: &mut [f32], norm: Option<&[f32]>) {
        let (kernels, run) = (self.kernels, RUN * network.width);
        each(states.chunks_mut(run).zip(self.normed.chunks_mut(run)), |(states, change)| {
            if let Some(norm) = norm {
                rows::normalize(kernels, change, norm, network.epsilon);
            }
            rows::add(kernels, states, change);
        });
    }
}

fn finite(states: &[f32]) -> Result<()> {
    match states.iter().fold(true, |finite, value| finite & value.is_finite()) {
        true => Ok(()),
        false => bail!("its weights give numbers that are not finite"),
    }
}
