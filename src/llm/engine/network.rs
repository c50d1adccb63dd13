//! A Llama-shaped network, and the few ways in which SmolLM3, Qwen and Gemma differ from it.

use candle_core::{Device, Result, bail};

use super::attention::{Heads, PAGE};
use super::matrix::{Matrix, row};
use super::rows::{GELU, SILU};
use super::tensor::Stored;
use crate::llm::gguf::Gguf;

/// The values of `general.architecture` that can be run.
const ARCHITECTURES: [&str; 7] = ["llama", "smollm3", "qwen2", "qwen3", "gemma", "gemma2", "gemma3"];

pub struct Network {
    pub width: usize,
    /// The most tokens that it was trained to hold.
    pub context: usize,
    pub(super) epsilon: f32,
    pub(super) heads: Heads,
    pub(super) curve: [f32; 2],
    pub(super) pairs_neighbours: bool,
    /// Radians for each position, for each pair of a head's features: in layers that see all, and in windowed ones.
    pub(super) frequencies: [Vec<f32>; 2],
    pub(super) layers: Vec<Layer>,
    /// The last norm and the matrix that gives logits. The quick model has neither.
    pub(super) output: Option<(Vec<f32>, Matrix)>,
    embeddings: Stored,
    embedding_scale: f32,
}

pub(super) struct Layer {
    pub attention_norm: Vec<f32>,
    /// For queries, keys and values.
    pub projections: [Projection; 3],
    pub rotates: bool,
    pub window: Option<usize>,
    pub mixer: Matrix,
    pub mixed_norm: Option<Vec<f32>>,
    pub feed_norm: Vec<f32>,
    pub gate: Matrix,
    pub up: Matrix,
    pub down: Matrix,
    pub fed_norm: Option<Vec<f32>>,
}

pub(super) struct Projection {
    pub matrix: Matrix,
    pub bias: Option<Vec<f32>>,
    pub head_norm: Option<Vec<f32>>,
}

impl Network {
    /// Reads the network in `file`, checking every size. Its products run on `device`.
    pub fn load(file: &Gguf, device: &Device) -> Result<Self> {
        let family = file.text("general.architecture").unwrap_or_default();
        if !ARCHITECTURES.contains(&family) {
            bail!("its architecture is \"{family}\", and Corbel runs only {}", ARCHITECTURES.join(", "));
        }
        let number = |key: &str| file.number(&format!("{family}.{key}"));
        let count = |key: &str| match number(key) {
            Some(count @ 1.0..=16_777_216.0) => Ok(count as usize),
            _ => bail!("it does not give its {key}"),
        };
        let (width, hidden, depth) = (count("embedding_length")?, count("feed_forward_length")?, count("block_count")?);
        let queries = count("attention.head_count")?;
        let shared = count("attention.head_count_kv").unwrap_or(queries);
        let size = count("attention.key_length").unwrap_or(width / queries);
        let whole = size > 0 && size.is_multiple_of(PAGE) && queries.is_multiple_of(shared);
        if !whole || !width.is_multiple_of(32) || !hidden.is_multiple_of(32) {
            bail!("Corbel needs heads of a multiple of 64 and widths of a multiple of 32");
        }
        let scaling = file.text(&format!("{family}.rope.scaling.type")).unwrap_or("none");
        let partly_turned = count("rope.dimension_count").is_ok_and(|turned| turned != size);
        if count("expert_count").is_ok() || partly_turned || !["none", "linear"].contains(&scaling) {
            bail!("it has experts or a kind of positions that Corbel does not run");
        }
        let gemma = family.starts_with("gemma");
        // The 27B Gemmas scale scores by another length than their heads', and GGUF does not record it.
        let length = if matches!((family, depth), ("gemma2", 46) | ("gemma3", 62)) { width / queries } else { size };
        let cap = number("attn_logit_softcapping").map(|cap| cap as f32);
        let heads = Heads { queries, shared, size, scale: 1.0 / (length as f32).sqrt(), cap };

        let optional = |name: &str, length| match file.has(name) {
            true => row(&file.sized(name, 1, length)?, 0).map(Some),
            false => Ok(None),
        };
        let vector = |name: &str, length| row(&file.sized(name, 1, length)?, 0);
        let layer = |index: usize| -> Result<Layer> {
            let name = |part: &str, kind: &str| format!("blk.{index}.{part}.{kind}");
            let matrix =
                |part: &str, rows, columns| Matrix::new(file.sized(&name(part, "weight"), rows, columns)?, device);
            let projection = |part: &str, count: usize| -> Result<Projection> {
                Ok(Projection {
                    matrix: matrix(part, count * size, width)?,
                    bias: optional(&name(part, "bias"), count * size)?,
                    head_norm: optional(&name(&format!("{part}_norm"), "weight"), size)?,
                })
            };
            let windowed = matches!((family, index % 2, index % 6), ("gemma2", 0, _) | ("gemma3", _, 0..5));
            Ok(Layer {
                attention_norm: vector(&name("attn_norm", "weight"), width)?,
                projections: [
                    projection("attn_q", queries)?,
                    projection("attn_k", shared)?,
                    projection("attn_v", shared)?,
                ],
                rotates: family != "smollm3" || index % 4 != 3,
                window: count("attention.sliding_window").ok().filter(|_| windowed),
                mixer: matrix("attn_output", width, queries * size)?,
                mixed_norm: optional(&name("post_attention_norm", "weight"), width)?,
                feed_norm: vector(&name("ffn_norm", "weight"), width)?,
                gate: matrix("ffn_gate", hidden, width)?,
                up: matrix("ffn_up", hidden, width)?,
                down: matrix("ffn_down", width, hidden)?,
                fed_norm: optional(&name("post_ffw_norm", "weight"), width)?,
            })
        };
        let layers = (0..depth).map(layer).collect::<Result<_>>()?;

        let base = number("rope.freq_base").unwrap_or(10_000.0);
        let local = number("rope.freq_base_swa").unwrap_or(if family == "gemma3" { 10_000.0 } else { base });
        let stretch = number("rope.scaling.factor").filter(|_| scaling == "linear").unwrap_or(1.0);
        let divisors = optional("rope_freqs.weight", size / 2)?.unwrap_or_else(|| vec![1.0; size / 2]);
        let frequencies = [(base, stretch), (local, 1.0)].map(|(base, stretch)| {
            let frequency = |pair: usize| (base.powf(-2.0 * pair as f64 / size as f64) / stretch) as f32;
            divisors.iter().enumerate().map(|(pair, divisor)| frequency(pair) / divisor).collect()
        });

        let tokens = file.tensor("token_embd.weight")?.rows;
        let embeddings = file.sized("token_embd.weight", tokens, width)?;
        let logits = || match file.has("output.weight") {
            true => Matrix::new(file.sized("output.weight", tokens, width)?, device),
            false => Matrix::new(embeddings.clone(), device),
        };
        let output = optional("output_norm.weight", width)?.map(|norm| logits().map(|logits| (norm, logits)));
        Ok(Self {
            width,
            context: count("context_length")?,
            epsilon: number("attention.layer_norm_rms_epsilon").unwrap_or(1e-5) as f32,
            heads,
            curve: if gemma { GELU } else { SILU },
            pairs_neighbours: ["llama", "smollm3"].contains(&family) && !file.is_ours(),
            frequencies,
            layers,
            output: output.transpose()?,
            embeddings,
            embedding_scale: if gemma { (width as f32).sqrt() } else { 1.0 },
        })
    }

    pub fn depth(&self) -> usize {
        self.layers.len()
    }

    /// How many tokens it knows.
    pub fn vocabulary(&self) -> usize {
        self.embeddings.rows
    }

    /// How many tiles of keys, and of values, each layer keeps for `positions`.
    pub fn tiles(&self, positions: usize) -> usize {
        positions.div_ceil(PAGE) * self.heads.shared * self.heads.size / PAGE
    }

    /// The first layer's input: a row for each token.
    pub fn embed(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let mut states = Vec::with_capacity(tokens.len() * self.width);
        for token in tokens {
            states.extend(row(&self.embeddings, *token as usize)?.iter().map(|value| value * self.embedding_scale));
        }
        Ok(states)
    }
}
