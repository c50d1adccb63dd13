//! Byte-pair encoding from tables that can be mapped, since building a tokenizer takes longer than a whole request.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use bytemuck::cast_slice;
use candle_core::Result;

use super::engine::Stored;
use super::gguf::{Gguf, Planned};

/// Two neighbouring tokens, their merge's rank, and the token that they make. Tables are sorted.
pub type Merge = [u32; 4];

/// Stands for a byte that has no token, and for a symbol that has been merged away.
pub const NONE: u32 = u32::MAX;
/// Begins the text of a control token: no UTF-8 does, and llguidance expects it.
pub const CONTROL: u8 = 0xff;

/// A vocabulary, as it is built.
pub struct Tables {
    pub merges: Vec<Merge>,
    /// The token for each byte.
    pub bytes: Vec<u32>,
    /// Each token's text.
    pub words: Vec<Vec<u8>>,
}

impl Tables {
    /// From a vocabulary in GPT-2's spelling, each token with whether it is a control token, and merges by rank.
    pub fn byte_level<'a>(tokens: &[(&str, bool)], merges: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        // Printable bytes stand for themselves, and the others for the characters from 256 on.
        let (printable, others): (Vec<u8>, Vec<u8>) =
            (0..=255).partition(|byte| matches!(byte, 33..=126 | 161..=172 | 174..));
        let mut letters: HashMap<char, u8> = printable.into_iter().map(|byte| (char::from(byte), byte)).collect();
        letters.extend(('\u{100}'..).zip(others));

        let ids: HashMap<&str, u32> = tokens.iter().map(|(token, _)| *token).zip(0..).collect();
        let merge = |((left, right), rank): ((&str, &str), u32)| {
            Some([*ids.get(left)?, *ids.get(right)?, rank, *ids.get([left, right].concat().as_str())?])
        };
        let mut merges: Vec<_> = merges.zip(0..).filter_map(merge).collect();
        merges.sort_unstable();
        let mut bytes = vec![NONE; 256];
        for (letter, byte) in &letters {
            bytes[usize::from(*byte)] = ids.get(letter.to_string().as_str()).copied().unwrap_or(NONE);
        }
        let word = |(token, control): &(&str, bool)| match control {
            true => [&[CONTROL], token.as_bytes()].concat(),
            false => token.chars().filter_map(|letter| letters.get(&letter).copied()).collect(),
        };
        Self { merges, bytes, words: tokens.iter().map(word).collect() }
    }

    /// The tensors that hold these tables in one of our files.
    pub fn plan(self) -> [Planned<'static>; 4] {
        [
            Planned::words("tokenizer.merges", self.merges),
            Planned::words("tokenizer.bytes", self.bytes),
            Planned::words("tokenizer.lengths", self.words.iter().map(|word| word.len() as u32).collect::<Vec<_>>()),
            Planned::words("tokenizer.text", self.words.concat()),
        ]
    }
}

/// The part of [`Tables`] that encodes, where it lies in one of our files.
pub struct Mapped {
    merges: Stored,
    bytes: Stored,
}

impl Mapped {
    pub fn open(file: &Gguf) -> Result<Self> {
        Ok(Self { merges: file.tensor("tokenizer.merges")?, bytes: file.sized("tokenizer.bytes", 1, 256)? })
    }

    pub fn merges(&self) -> &[Merge] {
        cast_slice::<u8, u32>(self.merges.bytes()).as_chunks().0
    }

    pub fn bytes(&self) -> &[u32] {
        cast_slice(self.bytes.bytes())
    }
}

/// Appends the tokens of `piece`. A byte with no token is left out, as Hugging Face's tokenizer leaves it.
pub fn encode(piece: &[u8], bytes: &[u32], merges: &[Merge], out: &mut Vec<u32>) {
    let symbols = piece.iter().map(|byte| bytes[usize::from(*byte)]).filter(|token| *token != NONE);
    join(symbols.collect(), merges, out);
}

/// Appends `symbols`, after merging neighbours from the lowest rank up.
pub fn join(mut symbols: Vec<u32>, merges: &[Merge], out: &mut Vec<u32>) {
    let count = symbols.len();
    let mut next: Vec<usize> = (1..=count).collect();
    let mut previous: Vec<usize> = (0..count).map(|at| at.wrapping_sub(1)).collect();
    let find = |symbols: &[u32], next: &[usize], left: usize| {
        let pair = [*symbols.get(left)?, *symbols.get(next[left])?];
        let [a, b, rank, token] = *merges.get(merges.partition_point(|merge| [merge[0], merge[1]] < pair))?;
        ([a, b] == pair).then_some(Reverse((rank, left, token)))
    };
    let mut queue: BinaryHeap<_> = (0..count).filter_map(|left| find(&symbols, &next, left)).collect();
    while let Some(offer @ Reverse((_, left, token))) = queue.pop() {
        if find(&symbols, &next, left) != Some(offer) {
            continue;
        }
        let right = next[left];
        (symbols[left], symbols[right], next[left]) = (token, NONE, next[right]);
        if let Some(link) = previous.get_mut(next[left]) {
            *link = left;
        }
        queue.extend([previous[left], left].into_iter().filter_map(|left| find(&symbols, &next, left)));
    }
    out.extend(symbols.into_iter().filter(|token| *token != NONE));
}
