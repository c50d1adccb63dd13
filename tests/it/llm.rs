//! The models against transformers (`scripts/fixtures/model_reference.py`), and their files against mishaps.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use corbel::llm::{Condition, Decoder, Pinned, Quick, bundle};
use corbel::store::Home;
use serde::Deserialize;
use tempfile::{TempDir, tempdir};

use crate::model_home::model_home;

#[derive(Deserialize)]
struct Reference {
    tokens: Vec<u32>,
    pieces: Vec<(String, Vec<u32>)>,
    likeliest: BTreeMap<usize, Vec<(usize, f32)>>,
    features: Vec<Vec<u16>>,
    states: BTreeMap<usize, Vec<f32>>,
    scores: Vec<Vec<f32>>,
}

fn reference() -> Reference {
    serde_json::from_str(include_str!("../fixtures/llm/reference.json")).unwrap()
}

/// An empty home that finds the base weights in the shared one.
fn sharing() -> (TempDir, Home) {
    let folder = tempdir().unwrap();
    let home = Home::at(folder.path()).sharing(model_home().root());
    (folder, home)
}

fn tuned(home: &Home) -> Result<Quick, corbel::finding::Stop> {
    let adapter = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/llm/adapter.safetensors");
    Quick::open_with(&adapter, home, true, &|_| {})
}

fn model_files(home: &Home) -> Vec<PathBuf> {
    fs::read_dir(home.models().join("smollm2-135m")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_labelling_pass_and_tokens_match_transformers() {
    let ((_folder, home), reference) = (sharing(), reference());
    let quick = tuned(&home).unwrap();
    for (piece, expected) in &reference.pieces {
        let mut tokens = Vec::new();
        quick.encode(piece, &mut tokens);
        assert_eq!(&tokens, expected, "{piece:?}");
    }
    let pieces: Vec<&str> = reference.pieces.iter().map(|(piece, _)| piece.as_str()).collect();
    // The root mean square of the error, over that of the values. Eight-bit weights and inputs cost a few hundredths.
    let error = |ours: &[f32], theirs: &[f32]| {
        let errors: f32 = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).powi(2)).sum();
        (errors / theirs.iter().map(|x| x * x).sum::<f32>()).sqrt()
    };
    let states = quick.states(&pieces).unwrap();
    for (position, expected) in &reference.states {
        let error = error(&states[position * 2 * Quick::WIDTH..], expected);
        assert!(error < 0.04, "piece {position} is off by {error}");
    }
    let scores = quick.scores(&pieces, &reference.features.iter().map(Vec::as_slice).collect::<Vec<_>>()).unwrap();
    let error = error(&scores.concat(), &reference.scores.concat());
    assert!(scores.len() == pieces.len() && error < 0.06, "the scores are off by {error}");
    assert!(quick.states(&[]).unwrap().is_empty());
    assert!(quick.states(&[" a"; Quick::MOST_TOKENS]).is_err());
}

fn decoder() -> Decoder {
    Decoder::pinned(Pinned::quick(), model_home(), true, &|_| {}).unwrap()
}

#[test]
fn logits_match_transformers_in_batches_and_one_by_one() {
    let (mut decoder, reference) = (decoder(), reference());
    for (position, likeliest) in &reference.likeliest {
        decoder.read(&reference.tokens[..=*position], &|_| {}).unwrap();
        let logits = decoder.logits(&|_| true).unwrap();
        let errors: Vec<f32> = likeliest.iter().map(|(token, expected)| logits[*token] - expected).collect();
        let shift = errors.iter().sum::<f32>() / errors.len() as f32;
        // Logits span about 30. Quantizing moves them by a few tenths, mostly all together, which changes nothing.
        assert!(shift.abs() < 1.0 && errors.iter().all(|error| (error - shift).abs() < 0.4), "{position}: {errors:?}");
    }
}

#[test]
fn a_kept_prompt_gives_the_same_logits_and_a_long_one_is_refused() {
    let ((_folder, home), tokens) = (sharing(), reference().tokens);
    let run = || {
        let (mut decoder, read) = (decoder(), std::cell::Cell::new(0));
        decoder.read_fixed(&tokens[..50], &home, &|progress| read.set(progress.done)).unwrap();
        decoder.read(&tokens, &|_| {}).unwrap();
        (read.get(), decoder.logits(&|_| true).unwrap())
    };
    let (first, second) = (run(), run());
    assert_eq!((first.0, second.0), (50, 0));
    assert!(first.1 == second.1);
    assert_eq!(decoder().read(&[5; 8193], &|_| {}).unwrap_err().status(), "declined");
}

#[test]
fn concurrent_first_runs_make_one_file_and_clear_what_was_left() {
    let (_folder, home) = sharing();
    let folder = home.models().join("smollm2-135m");
    fs::create_dir_all(&folder).unwrap();
    for left in ["quick-0123456789abcdef.gguf", ".corbel-partial-killed"] {
        fs::write(folder.join(left), "left over").unwrap();
    }
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| tuned(&home).unwrap());
        }
    });
    assert_eq!(model_files(&home).len(), 1);
}

#[test]
fn a_damaged_file_is_made_again_or_named() {
    let (folder, home) = sharing();
    let states = |home| tuned(home).and_then(|quick| quick.scores(&[" a", " beam"], &[]));
    let (sound, alone) = (states(&home).unwrap(), Home::at(folder.path()));
    let path = model_files(&home).remove(0);
    let mut file = File::options().write(true).open(&path).unwrap();
    file.seek(SeekFrom::Start(1_000_000)).unwrap();
    file.write_all(&[7; 5000]).unwrap();
    drop(file);

    let message = states(&alone).unwrap_err().to_string();
    assert!(message.contains("is damaged") && message.contains("corbel model pull"), "{message}");
    assert_eq!(states(&home).unwrap(), sound);
    assert_eq!(states(&alone).unwrap(), sound);
}

#[test]
fn a_missing_or_half_downloaded_model_is_named_when_offline() {
    let folder = tempdir().unwrap();
    let home = Home::at(folder.path());
    let message = || Quick::open(&home, true, &|_| {}).err().unwrap().to_string();
    assert!(message().contains("is not installed"));
    fs::create_dir_all(home.models().join("smollm2-135m")).unwrap();
    fs::write(home.models().join("smollm2-135m/config.json.part"), "{").unwrap();
    assert!(message().contains("only partly downloaded"));
}

#[test]
fn a_bundle_carries_the_model_and_a_damaged_one_replaces_nothing() {
    let folder = tempdir().unwrap();
    let (path, home) = (folder.path().join("models.tar"), Home::at(folder.path().join("far")));
    let condition = || Pinned::quick().survey(&home, true, &|_| {}).unwrap().condition;
    bundle::export(&[Pinned::quick()], model_home(), &path, &|_| {}).unwrap();
    assert_eq!(condition(), Condition::Missing);
    bundle::import(&path, &home, &|_| {}).unwrap();
    assert_eq!(condition(), Condition::Ready);
    Quick::open(&home, true, &|_| {}).unwrap();

    let config = home.models().join("smollm2-135m/config.json");
    fs::write(&config, "changed").unwrap();
    assert_eq!(condition(), Condition::Damaged);
    File::options().write(true).open(&path).unwrap().set_len(10_000_000).unwrap();
    let message = bundle::import(&path, &home, &|_| {}).unwrap_err().to_string();
    assert!(message.contains("cut short or damaged at smollm2-135m/model.safetensors"), "{message}");
    assert_eq!(fs::read_to_string(&config).unwrap(), "changed");
}
