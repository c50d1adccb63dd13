//! Whole texts to tokens, for the agent model: GPT-2's byte-level scheme and SentencePiece's, from a GGUF file.

use std::collections::HashMap;

use bytemuck::cast_slice;
use candle_core::{Context, Error, Result, bail};
use llguidance::toktrie::{TokRxInfo, TokTrie, TokenizerEnv};
use tokenizers::utils::SysRegex;

use super::bpe::{self, CONTROL, Mapped, NONE, Tables};
use super::gguf::{Gguf, number};

// The patterns of each family's `tokenizer.json`.
const GPT2: &str = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+";
const LLAMA3: &str = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+";

enum Scheme {
    /// Text is split by a pattern, and each piece's bytes are merged.
    Bytes { pattern: SysRegex, digits_apart: bool, whole_words: bool },
    /// Characters are merged across the whole text, and one with no token is spelled in bytes.
    Letters { letters: HashMap<char, u32>, leading_space: bool },
}

pub struct Vocabulary {
    trie: TokTrie,
    tables: Tables,
    scheme: Scheme,
    /// The token that every prompt begins with, if there is one.
    pub opening: Option<u32>,
}

impl Vocabulary {
    /// Reads the vocabulary in `file`, which has `size` tokens.
    pub fn read(file: &Gguf, size: usize) -> Result<Self> {
        let setting = |key: &str| file.number(&format!("tokenizer.ggml.{key}"));
        let (tables, scheme) = match file.text("tokenizer.ggml.model") {
            _ if file.is_ours() => (own_tables(file)?, splitting(file)?),
            Some("gpt2") => {
                let merges = texts(file, "merges")?.into_iter().filter_map(|merge| merge.split_once(' '));
                let tokens: Vec<_> =
                    listed(file)?.into_iter().map(|(text, kind)| (text, kind == Kind::Control)).collect();
                (Tables::byte_level(&tokens, merges), splitting(file)?)
            }
            Some("llama") => sentence_piece(file, setting("add_space_prefix") != Some(0.0))?,
            other => bail!("its tokenizer is \"{}\", which Corbel does not have", other.unwrap_or_default()),
        };
        // These are the limits of llguidance's trie.
        if tables.words.len() != size || size >= 1 << 24 || tables.words.iter().any(|word| word.len() > 1000) {
            bail!("its vocabulary does not match its weights");
        }
        let token = |key: &str| setting(key).map(|id| id as u32).filter(|id| (*id as usize) < size);
        let end = token("eos_token_id").context("it names no end token")?;
        let opens = setting("add_bos_token").map_or(matches!(scheme, Scheme::Letters { .. }), |flag| flag != 0.0);
        let trie = TokTrie::from(&TokRxInfo::new(size as u32, end), &tables.words);
        Ok(Self { trie, tables, scheme, opening: token("bos_token_id").filter(|_| opens) })
    }

    /// How the token `id` is written in a chat template.
    pub fn spelling(&self, id: u32) -> String {
        let word = self.tables.words.get(id as usize).map_or(&[][..], Vec::as_slice);
        String::from_utf8_lossy(word.strip_prefix(&[CONTROL]).unwrap_or(word)).into_owned()
    }

    /// The control token that `text` begins with, and its length.
    pub fn control_at(&self, text: &str) -> Option<(u32, usize)> {
        let mut node = self.trie.child_at_byte(self.trie.root(), CONTROL)?;
        let mut found = None;
        for (byte, length) in text.bytes().zip(1..) {
            let Some(child) = self.trie.child_at_byte(node, byte) else { break };
            (node, found) = (child, child.token_id().map(|id| (id, length)).or(found));
        }
        found.filter(|(_, length)| text.is_char_boundary(*length))
    }

    /// Appends the tokens of `text` that begins a prompt or follows a control token.
    pub fn encode_opening(&self, text: &str, out: &mut Vec<u32>) {
        match self.scheme {
            Scheme::Letters { leading_space: true, .. } if !text.is_empty() => self.encode(&format!(" {text}"), out),
            _ => self.encode(text, out),
        }
    }

    /// Appends the tokens of `text`. Whatever it says, none is a control token.
    pub fn encode(&self, text: &str, out: &mut Vec<u32>) {
        let Tables { bytes, merges, .. } = &self.tables;
        match &self.scheme {
            Scheme::Bytes { pattern, digits_apart, whole_words } => {
                let digit = |letter: char| *digits_apart && letter.is_numeric();
                let runs = text.split_inclusive(digit).flat_map(|run| {
                    let (words, digit) = run.split_at(run.trim_end_matches(digit).len());
                    [words, digit]
                });
                for piece in runs.flat_map(|run| pattern.find_iter(run).map(|(start, end)| &run.as_bytes()[start..end]))
                {
                    match self.trie.token_id_at_bytes(piece).filter(|_| *whole_words) {
                        Some(token) => out.push(token),
                        None => bpe::encode(piece, bytes, merges, out),
                    }
                }
            }
            Scheme::Letters { letters, .. } => {
                let mut symbols = Vec::new();
                for letter in text.chars() {
                    match letters.get(&letter) {
                        Some(token) => symbols.push(*token),
                        None => symbols.extend(letter.to_string().bytes().map(|byte| bytes[usize::from(byte)])),
                    }
                }
                bpe::join(symbols, merges, out);
            }
        }
    }
}

impl TokenizerEnv for Vocabulary {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| {
            let mut tokens = Vec::new();
            self.encode(text, &mut tokens);
            tokens
        })
    }
}

fn splitting(file: &Gguf) -> Result<Scheme> {
    let (pattern, digits_apart, whole_words) = match file.text("tokenizer.ggml.pre").unwrap_or("default") {
        "default" | "gpt-2" => (GPT2.into(), false, false),
        "smollm" => (GPT2.into(), true, false),
        "llama3" | "llama-v3" | "llama-bpe" | "smaug-bpe" => (LLAMA3.into(), false, true),
        "qwen2" | "deepseek-r1-qwen" => (LLAMA3.replace("{1,3}", ""), false, false),
        other => bail!("it splits text in the manner \"{other}\", which Corbel does not have"),
    };
    Ok(Scheme::Bytes { pattern: SysRegex::new(&pattern).map_err(Error::msg)?, digits_apart, whole_words })
}

fn own_tables(file: &Gguf) -> Result<Tables> {
    let (mapped, text, lengths) =
        (Mapped::open(file)?, file.tensor("tokenizer.text")?, file.tensor("tokenizer.lengths")?);
    let mut rest = text.bytes();
    let words = cast_slice::<u8, u32>(lengths.bytes()).iter().map_while(|length| rest.split_off(..*length as usize));
    Ok(Tables { merges: mapped.merges().into(), bytes: mapped.bytes().into(), words: words.map(Vec::from).collect() })
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Control,
    Byte,
}

fn texts<'a>(file: &'a Gguf, key: &str) -> Result<Vec<&'a str>> {
    let values = file.value(&format!("tokenizer.ggml.{key}")).with_context(|| format!("its tokenizer has no {key}"))?;
    values.to_vec()?.iter().map(|value| value.to_string().map(String::as_str)).collect()
}

/// The list `key`, followed by zeros without end.
fn numbers<'a>(file: &'a Gguf, key: &str) -> impl Iterator<Item = f64> + 'a {
    let values = file.value(&format!("tokenizer.ggml.{key}")).and_then(|values| values.to_vec().ok());
    values.into_iter().flatten().map(|value| number(value).unwrap_or(0.0)).chain(std::iter::repeat(0.0))
}

fn listed(file: &Gguf) -> Result<Vec<(&str, Kind)>> {
    // GGUF's types: 2 unknown, 3 control, 4 added by the model's makers, 5 unused, 6 a byte.
    let kind = |text: &str, kind: f64| match kind as u8 {
        2 | 3 | 5 => Kind::Control,
        4 if text.starts_with('<') && text.ends_with('>') => Kind::Control,
        6 => Kind::Byte,
        _ => Kind::Text,
    };
    Ok(texts(file, "tokens")?
        .into_iter()
        .zip(numbers(file, "token_type"))
        .map(|(text, code)| (text, kind(text, code)))
        .collect())
}

/// SentencePiece lists no merges: any two tokens that spell a third merge, the best scored first.
fn sentence_piece(file: &Gguf, leading_space: bool) -> Result<(Tables, Scheme)> {
    let mut tables = Tables { merges: Vec::new(), bytes: vec![NONE; 256], words: Vec::new() };
    let mut scored = Vec::new();
    for (((text, kind), score), id) in listed(file)?.into_iter().zip(numbers(file, "scores")).zip(0..) {
        let byte = text.get(3..5).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        tables.words.push(match (kind, byte) {
            (Kind::Text, _) => {
                scored.push((text.replace('\u{2581}', " "), score, id));
                text.replace('\u{2581}', " ").into()
            }
            (Kind::Byte, Some(byte)) if byte != CONTROL => {
                tables.bytes[usize::from(byte)] = id;
                vec![byte]
            }
            _ => [&[CONTROL], text.as_bytes()].concat(),
        });
    }
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    let ids: HashMap<&str, u32> = scored.iter().rev().map(|(text, _, id)| (text.as_str(), *id)).collect();
    for ((text, _, id), rank) in scored.iter().zip(0..) {
        let halves = text.char_indices().skip(1).map(|(at, _)| text.split_at(at));
        tables.merges.extend(halves.filter_map(|(left, right)| Some([*ids.get(left)?, *ids.get(right)?, rank, *id])));
    }
    tables.merges.sort_unstable();
    let letters = ids.iter().filter_map(|(text, id)| Some((text.parse().ok()?, *id))).collect();
    Ok((tables, Scheme::Letters { letters, leading_space }))
}
