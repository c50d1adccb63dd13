//! What the quick model is shown. A number is one token, with its size and unit as learnt features, since each
//! digit would otherwise cost a token; a table cell comes after its column's header.

use super::lexer::{Atom, Form, Kind, Number};
use super::role::Intent;
use super::{Request, cue};
use crate::units::{Dimension, System, Unit};

/// The number of rows in the adapter's feature table.
pub const FEATURES: usize = SPELLING as usize + SPELLINGS as usize;

/// A word or mark to tokenize, and its features.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Piece {
    /// The text to tokenize.
    pub text: String,
    /// Rows of the feature table.
    pub features: Vec<u16>,
    /// The atom whose role is read here.
    pub atom: Option<usize>,
}

// Where each group of features starts.
const GLUED: u16 = 0;
const UPPER: u16 = 1;
const CAPITAL: u16 = 2;
const ECHO: u16 = 3;
const PAIR: u16 = 4;
const NEGATIVE: u16 = 5;
const BAR_SIZE: u16 = 6;
const SOFT: u16 = 7;
const FORM: u16 = 8;
const SMALL: u16 = 13;
const LISTED: u16 = 26;
const DIMENSION: u16 = 34;
const UNIT: u16 = 41;
const PRESSURE: u16 = 48;
const LENGTH: u16 = 52;
const MAGNITUDE: u16 = 68;
const REPEATED: u16 = 100;
const ORDER: u16 = 101;
const STEP: u16 = 104;
const ROUND: u16 = 105;
const CUE: u16 = 112;
/// The first of the rows that letter triples are hashed to, which let a misspelt word resemble the right one.
pub const SPELLING: u16 = CUE + cue::FEATURES;
const SPELLINGS: u16 = 2800;

/// The pieces that show `request`; `earlier` is the kind of the spec that it may change.
pub fn pieces(request: &Request, earlier: Intent) -> Vec<Piece> {
    let lead = if earlier == Intent::None { vec!["new"] } else { vec!["change", earlier.tag()] };
    let fixed = |text: String| Piece { text, features: Vec::new(), atom: None };
    let mut pieces: Vec<Piece> = lead.iter().map(|word| fixed(format!(" {word}"))).chain([fixed(":".into())]).collect();
    let (mut header, mut listed, mut before) = (&None, 0, [f64::NAN; 2]);
    let cues = cue::features(request);
    let shown = |at: usize| {
        let mut piece = piece(request, &request.atoms[at]);
        piece.features.extend(cues[at].iter().map(|cue| CUE + cue));
        piece
    };
    for (at, atom) in request.atoms.iter().enumerate() {
        if atom.header != *header {
            header = &atom.header;
            for echo in header.clone().unwrap_or_default().filter(|at| request.atoms[*at].kind != Kind::Mark) {
                let mut echo = shown(echo);
                echo.features.push(ECHO);
                pieces.push(echo);
            }
        }
        let mut piece = shown(at);
        if let Some(Number { value, .. }) = atom.number() {
            piece.features.push(LISTED + listed.min(7));
            piece.features.extend(value.partial_cmp(&before[1]).map(|order| ORDER + (order as i16 + 1) as u16));
            piece.features.extend((value - before[1] == before[1] - before[0]).then_some(STEP));
            before = [before[1], value];
            listed += 1;
            let same = |other: &Atom| other.number().map(|number| number.value) == atom.number().map(|n| n.value);
            piece.features.extend(request.atoms[..at].iter().any(same).then_some(REPEATED));
        } else if !atom.is(", and x × by / + | & \t") {
            listed = 0;
        }
        piece.atom = (atom.kind != Kind::Mark).then_some(at);
        pieces.push(piece);
    }
    pieces
}

fn piece(request: &Request, atom: &Atom) -> Piece {
    let source = &request.text[atom.span.clone()];
    let mut features: Vec<u16> = (atom.gap == 0).then_some(GLUED).into_iter().collect();
    let text = match atom.kind {
        Kind::Mark if atom.is("\t") => "|".into(),
        Kind::Mark if atom.is("×") => " x".into(),
        Kind::Mark if atom.is("ø") => " dia".into(),
        Kind::Mark if atom.text.is_ascii() => atom.text.clone(),
        Kind::Mark if atom.is("→ ° ± ≈ ≥ ≤ •") => atom.text.clone(),
        Kind::Mark => "*".into(),
        Kind::Word => {
            if source.starts_with(char::is_uppercase) {
                features.push(if source.contains(char::is_lowercase) { CAPITAL } else { UPPER });
            }
            let word: String = atom.text.chars().take(16).collect();
            features.extend(format!(" {word} ").as_bytes().windows(3).map(|letters| {
                let key = u32::from_le_bytes([letters[0], letters[1], letters[2], 0]);
                SPELLING + (key.wrapping_mul(2_654_435_761) >> 16) as u16 % SPELLINGS
            }));
            format!(" {word}")
        }
        Kind::Unit(unit) => {
            unit_features(unit, &mut features);
            " units".into()
        }
        Kind::Number(number) => {
            // The M of a Canadian bar.
            features.extend((source.ends_with('M') && number.unit == Some(Unit::M)).then_some(UPPER));
            number_features(number, &mut features);
            format!(" {}", number_word(atom, number))
        }
    };
    Piece { text, features, atom: None }
}

fn number_word(atom: &Atom, number: Number) -> &str {
    match (number.form, number.value) {
        (Form::Spelled, _) if atom.is("single double doubled twice pair triple halve halved half") => &atom.text,
        (Form::Ordinal, 1.0) => "first",
        (Form::Ordinal, 2.0) => "second",
        (Form::Ordinal, _) => "third",
        (_, 1.0) if number.unit.is_none() => "one",
        (_, value) if number.unit.is_none() && value.fract() == 0.0 && (2.0..=12.0).contains(&value) => "four",
        _ => "fifty",
    }
}

fn number_features(number: Number, features: &mut Vec<u16>) {
    let size = number.value.abs();
    let bucket = |position: f64, last: f64| position.floor().clamp(0.0, last) as u16;
    features.push(FORM + number.form as u16);
    // Half-octaves from 1/2 to 8,000, where sizes lie; decades outside.
    features.push(
        MAGNITUDE
            + match size {
                ..0.5 => bucket(size.log10() + 3.0, 2.0),
                _ => 3 + bucket(2.0 * (size.log2() + 1.0), 28.0),
            },
    );
    features.extend((size.fract() == 0.0 && size <= 12.0).then(|| SMALL + size as u16));
    features
        .extend([0.5, 1.0, 5.0, 25.0].iter().zip(ROUND..).filter(|(step, _)| size % **step == 0.0).map(|(_, row)| row));
    features.extend([8.0, 10.0, 12.0, 14.0, 16.0, 20.0, 24.0, 25.0, 28.0, 32.0].contains(&size).then_some(BAR_SIZE));
    for (holds, feature) in [(number.pair.is_some(), PAIR), (number.value < 0.0, NEGATIVE), (number.soft, SOFT)] {
        features.extend(holds.then_some(feature));
    }
    let Some(unit) = number.unit else { return };
    unit_features(unit, features);
    let si = size * unit.factor();
    match unit.dimension() {
        Dimension::Length => features.push(LENGTH + bucket(si.log2() + 8.0, 15.0)),
        Dimension::Pressure => {
            features.push(PRESSURE + [1e6, 1.5e8, 2e9].iter().filter(|limit| si > **limit).count() as u16)
        }
        _ => {}
    }
}

fn unit_features(unit: Unit, features: &mut Vec<u16>) {
    features.push(DIMENSION + unit.dimension() as u16);
    let length = [Unit::MM, Unit::CM, Unit::M, Unit::IN, Unit::FT].iter().position(|length| *length == unit);
    features.push(UNIT + length.map_or(5 + u16::from(unit.system() == System::Us), |at| at as u16));
}
