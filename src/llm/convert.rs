//! Makes one of our GGUF files from a model as Hugging Face publishes it, one slice of a tensor at a time.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use candle_core::quantized::GgmlDType;
use candle_core::safetensors::{Load, MmapedSafetensors};
use candle_core::{Context, DType, Device, Error, Result, Tensor, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::bpe::Tables;
use super::engine::Stored;
use super::gguf::{self, Planned, Setting};
use super::{Quick, Watcher};

/// A layer's matrices: Hugging Face's name and GGUF's.
const MATRICES: [[&str; 2]; 7] = [
    ["self_attn.q_proj", "attn_q"],
    ["self_attn.k_proj", "attn_k"],
    ["self_attn.v_proj", "attn_v"],
    ["self_attn.o_proj", "attn_output"],
    ["mlp.gate_proj", "ffn_gate"],
    ["mlp.up_proj", "ffn_up"],
    ["mlp.down_proj", "ffn_down"],
];
/// Rows that are converted at a time.
const SLICE: usize = 1024;

/// A published model's files, by name.
pub type Files = HashMap<String, PathBuf>;

/// What to make.
#[derive(Clone, Copy)]
pub enum Recipe<'a> {
    /// The quick model: the first layers and this adapter, at 8 bits.
    Labeller(&'a [u8]),
    /// The whole model, with its large matrices of this kind.
    Writer(GgmlDType),
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_size: u32,
    intermediate_size: u32,
    num_hidden_layers: u32,
    num_attention_heads: u32,
    num_key_value_heads: u32,
    max_position_embeddings: u32,
    rms_norm_eps: f32,
    rope_theta: f32,
    eos_token_id: u32,
}

#[derive(Deserialize)]
struct TokenizerFile {
    added_tokens: Vec<AddedToken>,
    model: TokenizerModel,
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    content: String,
}

#[derive(Deserialize)]
struct TokenizerModel {
    vocab: HashMap<String, usize>,
    merges: Vec<serde_json::Value>,
    ignore_merges: bool,
}

/// Writes what `recipe` makes of `files`.
pub fn convert(files: &Files, recipe: Recipe, out: &mut File, task: &str, watcher: Watcher) -> Result<()> {
    let config: Config = read_json(files, "config.json")?;
    let shards =
        Shards(files.values().filter(|path| path.extension().is_some_and(|end| end == "safetensors")).collect());
    let (adapter, kind) = match recipe {
        Recipe::Labeller(adapter) => {
            (Some(candle_core::safetensors::load_buffer(adapter, &Device::Cpu)?), GgmlDType::Q8_0)
        }
        Recipe::Writer(kind) => (None, kind),
    };
    let depth = if adapter.is_some() { Quick::DEPTH } else { config.num_hidden_layers };

    let mut tensors = Vec::new();
    for layer in 0..depth {
        let names = |theirs: &str, ours: &str| {
            (format!("model.layers.{layer}.{theirs}.weight"), format!("blk.{layer}.{ours}.weight"))
        };
        for (theirs, ours) in [("input_layernorm", "attn_norm"), ("post_attention_layernorm", "ffn_norm")] {
            let (theirs, ours) = names(theirs, ours);
            tensors.push(Planned::words(&ours, shards.vector(&theirs)?));
        }
        for [theirs, ours] in MATRICES {
            // Keys and values are a small part of the weights, and the part that suffers most at 4 bits.
            let kind = if matches!(ours, "attn_k" | "attn_v") { GgmlDType::Q8_0 } else { kind };
            tensors.push(shards.matrix(names(theirs, ours), kind, true)?);
        }
    }
    // Both pinned models take their logits from the embeddings, which then need panels.
    let names = ("model.embed_tokens.weight".into(), "token_embd.weight".into());
    tensors.push(shards.matrix(names, GgmlDType::Q8_0, adapter.is_none())?);

    let tokenizer: TokenizerFile = read_json(files, "tokenizer.json")?;
    tensors.extend(tables(&tokenizer).plan());
    let mut settings = settings(&config, depth);
    if let Some(adapter) = &adapter {
        let mut extras: Vec<_> = adapter.iter().collect();
        extras.sort_by_key(|(name, _)| *name);
        for (name, tensor) in extras {
            tensors.push(adapted(name, tensor)?);
        }
    } else {
        tensors.push(Planned::words("output_norm.weight", shards.vector("model.norm.weight")?));
        let splitter = if tokenizer.model.ignore_merges { "llama-bpe" } else { "smollm" };
        settings.push(("tokenizer.ggml.pre".into(), Setting::Text(splitter.into())));
        settings.push(("tokenizer.ggml.eos_token_id".into(), Setting::Whole(config.eos_token_id)));
        settings.push(("tokenizer.chat_template".into(), Setting::Text(chat_template(files)?)));
    }
    gguf::write(out, settings, &tensors, task, watcher)
}

/// Plans one of the adapter's tensors: a vector as it is, a matrix at 8 bits.
fn adapted<'a>(name: &str, tensor: &Tensor) -> Result<Planned<'a>> {
    let Ok((rows, columns)) = tensor.dims2() else { return Ok(Planned::words(name, floats(tensor)?)) };
    let (kind, in_panels) = (GgmlDType::Q8_0, name.ends_with(".weight"));
    if !columns.is_multiple_of(32) || in_panels && !rows.is_multiple_of(32) {
        bail!("the adapter's {name} is {rows} by {columns}, which is not in steps of 32");
    }
    let stored = Stored::quantized(&floats(tensor)?, columns, kind)?;
    let stored = if in_panels { stored.into_panels()? } else { stored };
    let write = Box::new(move |out: &mut dyn Write| Ok(out.write_all(stored.bytes())?));
    Ok(Planned { name: name.into(), kind, rows, columns, in_panels, write })
}

fn settings(config: &Config, depth: u32) -> Vec<(String, Setting)> {
    let sizes = [
        ("block_count", Setting::Whole(depth)),
        ("context_length", Setting::Whole(config.max_position_embeddings)),
        ("embedding_length", Setting::Whole(config.hidden_size)),
        ("feed_forward_length", Setting::Whole(config.intermediate_size)),
        ("attention.head_count", Setting::Whole(config.num_attention_heads)),
        ("attention.head_count_kv", Setting::Whole(config.num_key_value_heads)),
        ("attention.layer_norm_rms_epsilon", Setting::Real(config.rms_norm_eps)),
        ("rope.freq_base", Setting::Real(config.rope_theta)),
    ];
    let family = ("general.architecture".into(), Setting::Text(config.model_type.clone()));
    let sizes = sizes.map(|(key, value)| (format!("{}.{key}", config.model_type), value));
    std::iter::once(family).chain(sizes).collect()
}

fn tables(tokenizer: &TokenizerFile) -> Tables {
    let plain = tokenizer.model.vocab.iter().map(|(token, id)| (*id, (token.as_str(), false)));
    let added = tokenizer.added_tokens.iter().map(|token| (token.id, (token.content.as_str(), true)));
    let tokens: std::collections::BTreeMap<_, _> = plain.chain(added).collect();
    // A merge is written "a b" by older tokenizers, and ["a", "b"] by newer.
    let merges = tokenizer.model.merges.iter().filter_map(|merge| match merge.as_str() {
        Some(pair) => pair.split_once(' '),
        None => merge[0].as_str().zip(merge[1].as_str()),
    });
    Tables::byte_level(&tokens.into_values().collect::<Vec<_>>(), merges)
}

fn chat_template(files: &Files) -> Result<String> {
    if let Some(path) = files.get("chat_template.jinja") {
        return Ok(fs::read_to_string(path)?);
    }
    let config: serde_json::Value = read_json(files, "tokenizer_config.json")?;
    Ok(config["chat_template"].as_str().context("the model has no chat template")?.into())
}

fn read_json<T: DeserializeOwned>(files: &Files, name: &str) -> Result<T> {
    let path = files.get(name).with_context(|| format!("the model has no {name}"))?;
    serde_json::from_slice(&fs::read(path)?).map_err(Error::msg)
}

fn floats(tensor: &Tensor) -> Result<Vec<f32>> {
    tensor.to_dtype(DType::F32)?.flatten_all()?.to_vec1()
}

struct Shards<'a>(Vec<&'a PathBuf>);

impl Shards<'_> {
    /// Maps the weights afresh for each use, so that pages which have been read do not pile up in memory.
    fn map(&self) -> Result<MmapedSafetensors> {
        // SAFETY: these files have just been checked, and Corbel changes them only under the lock that we hold.
        unsafe { MmapedSafetensors::multi(&self.0) }
    }

    fn vector(&self, name: &str) -> Result<Vec<f32>> {
        floats(&self.map()?.get(name)?.load(&Device::Cpu)?)
    }

    /// Plans a quantized matrix.
    fn matrix(&self, names: (String, String), kind: GgmlDType, in_panels: bool) -> Result<Planned<'_>> {
        let (theirs, name) = names;
        let [rows, columns] = *self.map()?.get(&theirs)?.shape() else { bail!("{theirs} is not a matrix") };
        let write = move |out: &mut dyn Write| {
            for first in (0..rows).step_by(SLICE) {
                let (shards, count) = (self.map()?, SLICE.min(rows - first));
                let view = shards.get(&theirs)?;
                let row_bytes = view.data().len() / rows;
                let bytes = &view.data()[first * row_bytes..][..count * row_bytes];
                let slice = Tensor::from_raw_buffer(bytes, view.dtype().try_into()?, &[count, columns], &Device::Cpu)?;
                let stored = Stored::quantized(&floats(&slice)?, columns, kind)?;
                out.write_all(if in_panels { stored.into_panels()? } else { stored }.bytes())?;
            }
            Ok(())
        };
        Ok(Planned { name, kind, rows, columns, in_panels, write: Box::new(write) })
    }
}
