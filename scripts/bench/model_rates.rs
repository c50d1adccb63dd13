//! Corbel's side of `model_rates.py`. The argument is a pinned model's name, and the first line of output is its file.
//! Each line of input is `prompt N` or `generate N`, and is answered with the tokens a second and the likeliest next token.

use std::error::Error;
use std::time::Instant;

use corbel::llm::{Decoder, Pinned};
use corbel::store::Home;

fn main() -> Result<(), Box<dyn Error>> {
    let model = std::env::args().nth(1).and_then(|name| Pinned::named(&name)).ok_or("name a pinned model")?;
    let mut decoder = Decoder::pinned(model, &Home::locate()?, false, &|_| {})?;
    println!("{}", decoder.path().display());
    for line in std::io::stdin().lines() {
        let line = line?;
        let (work, count) = line.split_once(' ').ok_or("expected a word and a count")?;
        let tokens: Vec<u32> = (0..count.parse()?).map(|index| 1000 + index % 7).collect();
        decoder.read(&[], &|_| {})?;
        let (started, mut logits) = (Instant::now(), Vec::new());
        for end in if work == "prompt" { tokens.len() } else { 1 }..=tokens.len() {
            decoder.read(&tokens[..end], &|_| {})?;
            logits = decoder.logits(&|_| true)?;
        }
        let rate = tokens.len() as f64 / started.elapsed().as_secs_f64();
        println!("{rate} {}", (0..logits.len()).max_by(|a, b| logits[*a].total_cmp(&logits[*b])).unwrap_or(0));
    }
    Ok(())
}
