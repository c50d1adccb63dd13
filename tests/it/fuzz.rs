//! Mangled and generated input for the parsers that we wrote.
//!
//! Each target makes a fixed number of seeded cases. `CORBEL_FUZZ_SECONDS` runs each for that long instead, and
//! `CORBEL_FUZZ_SEED` moves to other cases: `CORBEL_FUZZ_SECONDS=600 cargo test --test it fuzz -- --nocapture`.

use std::fmt::Debug;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{env, fs, io, process, thread};

use corbel::llm::bundle;
use corbel::reader::Request;
use corbel::store::Home;
use corbel::tools::calc::{Calculated, evaluate};
use corbel::units::Quantity;
use fastrand::Rng;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::program::source;

/// Pieces that mean something to a parser, separated by `~`.
const PIECES: &str = "0~1~9~12~000~,~.~/~-~+~*~^~(~)~[~]~{~}~'~\"~ ~\t~\n~\r\n~|~;~:~=~%~#~@~x~×~e~E-~e308~e-324~10^~**~\
    99999999999999999999~1/0~0/0~½~¾~⁄~²~⁴~⁻~′~″~−~Ø~é~İ~ß~ﬁ~㎡~１~٣~\u{301}~\u{a0}~\u{200b}~\u{feff}~\0~🏗~\\~$~\\frac{~\\times~\
    \\text{~\\begin{bmatrix}~\\\\~&~mm~m~in~ft~kN~kPa~psi~kN/m~m^4~sq~per~foot~hundred~thousand~million~point~six~\
    twenty~and a half~third~nd~inf~NaN~sqrt(~min(~pi~ to ";

/// Takes each case's seed, and ends the process if one hangs: an endless loop may be taking all the memory there is.
fn watchdog(target: &'static str) -> Sender<u64> {
    let (sender, seeds) = mpsc::channel();
    thread::spawn(move || {
        let mut seed = 0;
        loop {
            match seeds.recv_timeout(Duration::from_secs(20)) {
                Ok(next) => seed = next,
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => break,
            }
        }
        // `eprintln!` would be captured, and lost.
        let _ = writeln!(io::stderr(), "{target} hangs with seed {seed}");
        process::exit(1);
    });
    sender
}

/// Checks `rounds` of the cases that `make` gives, and names the first that fails.
fn fuzz<Case: Debug>(target: &'static str, rounds: u64, make: impl Fn(&mut Rng) -> Case, check: impl Fn(&Case)) {
    let setting = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let (span, first) = (setting("CORBEL_FUZZ_SECONDS").map(Duration::from_secs), setting("CORBEL_FUZZ_SEED"));
    let (began, mut done, mut slowest) = (Instant::now(), 0, (Duration::ZERO, 0));
    let watchdog = watchdog(target);
    while span.map_or(done < rounds, |span| began.elapsed() < span) {
        let seed = first.unwrap_or(0) + done;
        watchdog.send(seed).unwrap();
        let (case, start) = (make(&mut Rng::with_seed(seed)), Instant::now());
        assert!(catch_unwind(AssertUnwindSafe(|| check(&case))).is_ok(), "{target}, seed {seed}: {case:?}");
        (done, slowest) = (done + 1, slowest.max((start.elapsed(), seed)));
    }
    println!("{target}: {done} cases; the slowest took {:?}, with seed {}", slowest.0, slowest.1);
}

fn piece(random: &mut Rng) -> &'static str {
    PIECES.split('~').nth(random.usize(..=PIECES.matches('~').count())).unwrap()
}

/// `text` with a few stretches cut, replaced or repeated, now and then up to `most` bytes.
fn mangled(text: &str, most: usize, random: &mut Rng) -> String {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..8) {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.floor_char_boundary(start + random.usize(..6));
        let new = match random.u32(..2000) {
            0 => format!("{}{}", &text[start..end], piece(random)).repeat(most / 8),
            1..200 => text[start..end].repeat(random.usize(..40)),
            200..500 => String::new(),
            _ => (0..random.usize(1..4)).map(|_| piece(random)).collect(),
        };
        text.replace_range(start..end, &new);
    }
    text.truncate(text.floor_char_boundary(most));
    text
}

#[test]
fn the_lexer_cuts_any_text_into_ordered_atoms() {
    let roles = regex::Regex::new(r"«|\|[^|»]*»").unwrap();
    let corpus = ["concrete-01", "frames-formal-01", "frames-everyday-01", "mixed-01"]
        .map(|name| String::from_utf8(source(&format!("scripts/corpus/{name}.txt"))).unwrap())
        .concat();
    let corpus = roles.replace_all(&corpus, "");
    let requests: Vec<_> = corpus.split("\n== ").filter_map(|entry| entry.split("\n=>").next()).collect();
    let make = |random: &mut Rng| {
        let start = if random.bool() { requests[random.usize(..requests.len())] } else { "" };
        mangled(start, corbel::agent::MOST_REQUEST_BYTES, random)
    };
    fuzz("lexer", 4000, make, |text| {
        let request = Request::new(text);
        let mut last = 0..0;
        for (at, atom) in request.atoms.iter().enumerate() {
            assert!(text.get(atom.span.clone()).is_some_and(|typed| !typed.is_empty()), "{atom:?}");
            // One character, such as ㎡, can stand for several atoms.
            assert!(last.start <= atom.span.start && last.end <= atom.span.end, "{atom:?} after {last:?}");
            assert!(atom.header.as_ref().is_none_or(|header| header.start <= header.end && header.end <= at));
            let mut values = atom.number().into_iter().flat_map(|it| it.pair.into_iter().flatten().chain([it.value]));
            assert!(values.all(f64::is_finite), "{atom:?}");
            last = atom.span.clone();
        }
        for at in (0..request.atoms.len()).step_by(1 + request.atoms.len() / 8) {
            assert!(request.around(at..=at).len() <= text.len());
        }
    });
}

/// Units with their sizes in m and N, from NIST SP 811.
const UNITS: [(&str, f64); 7] = [
    ("mm", 1e-3),
    ("m", 1.0),
    ("ft", 0.3048),
    ("kN", 1e3),
    ("kip", 4448.222),
    ("psi", 6894.757),
    ("in^4", 4.162314e-7),
];

fn assert_close(got: f64, expected: f64) {
    assert!((got - expected).abs() <= 1e-6 * expected.abs(), "{got} is not {expected}");
}

#[test]
fn a_quantity_keeps_its_value_or_is_refused() {
    let make = |random: &mut Rng| {
        let value = f64::from(random.u32(1..1_000_000)) / 10f64.powi(random.i32(0..7));
        let ((unit, size), space) = (UNITS[random.usize(..UNITS.len())], if random.bool() { " " } else { "" });
        let text = if random.bool() { format!("{value}{space}{unit}") } else { format!("{value:e}{space}{unit}") };
        (mangled(&text, 4096, random), text, value * size)
    };
    fuzz("quantities", 10_000, make, |(mangled, sound, si)| {
        assert_close(sound.parse::<Quantity>().unwrap().si(), *si);
        let atoms = Request::new(&format!("take {sound} here")).atoms;
        assert_close(atoms[1].number().and_then(|number| number.quantity()).unwrap().si(), *si);
        if let Ok(quantity) = mangled.parse::<Quantity>() {
            let again: Quantity = quantity.to_string().parse().unwrap();
            assert_eq!(again.unit, quantity.unit);
            assert_close(again.value, quantity.value);
        }
    });
}

/// A length as an expression, its value in m, and how tightly its last operator binds.
fn length(depth: u32, random: &mut Rng) -> (String, f64, u8) {
    let number = f64::from(random.u32(1..400)) / 4.0;
    if depth == 0 {
        let (unit, size) = UNITS[random.usize(..3)];
        return (format!("{number} {unit}"), number * size, 3);
    }
    let [(a, x, left), (b, y, _)] = [0; 2].map(|_| length(random.u32(..depth), random));
    let tight = if left < 2 { format!("({a})") } else { a.clone() };
    match random.u8(..7) {
        0 => (format!("{a} + {b}"), x + y, 1),
        1 => (format!("{a} - -({b})"), x + y, 1),
        2 => (format!("{tight} * {number}"), x * number, 2),
        3 => (format!("{tight} / {number}"), x / number, 2),
        4 => (format!("min({a}, {b})"), x.min(y), 3),
        5 => (format!("max({a}, {b}) - {tight} / 2"), x.max(y) - x / 2.0, 1),
        _ => (format!("sqrt(({a})^2 + ({b})^2)"), x.hypot(y), 3),
    }
}

#[test]
fn the_calculator_gives_the_right_value_or_a_reason() {
    let make = |random: &mut Rng| {
        let (text, si, _) = length(random.u32(..5), random);
        (mangled(&text, 2100, random), text, si)
    };
    fuzz("calculator", 10_000, make, |(mangled, sound, si)| {
        let Ok(Calculated::Quantity(quantity)) = evaluate(sound) else { panic!("{:?}", evaluate(sound)) };
        assert_close(quantity.si(), *si);
        match evaluate(mangled) {
            Ok(result) => assert!(result.to_string().split(' ').next().unwrap().parse::<f64>().unwrap().is_finite()),
            Err(reason) => assert!(!reason.is_empty()),
        }
    });
}

/// The bundles hold a few bytes in place of the agent model, so even a sound one fails at last, when it is loaded.
#[test]
fn a_bundle_installs_only_what_its_checksum_vouches_for() {
    const PLACE: &str = "smollm3-3b/smollm3-3b.gguf";
    const CONTENT: [u8; 700] = [7; 700];
    let sha256: String = Sha256::digest(CONTENT).iter().map(|byte| format!("{byte:02x}")).collect();
    let files = json!([{"name": "smollm3-3b.gguf", "bytes": 700, "sha256": sha256}]);
    let index =
        json!({"format": 1, "models": [{"name": "smollm3-3b", "repository": "", "licence": "", "files": files}]});
    let make = |random: &mut Rng| {
        let mut texts = ["corbel-bundle.json".to_owned(), index.to_string(), PLACE.to_owned()];
        let fault = random.usize(..8);
        texts.get_mut(fault).into_iter().for_each(|text| *text = mangled(text, 1 << 17, random));
        let mut bytes = Vec::new();
        for (name, content) in [(&texts[0], texts[1].as_bytes()), (&texts[2], &CONTENT)] {
            // Headers get their checksum last, so that the damage reaches past the tar reader.
            let mut header = tar::Header::new_ustar();
            header.as_old_mut().name.iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
            header.set_size(if fault == 3 { random.u64(..) >> random.u32(..64) } else { content.len() as u64 });
            header.set_entry_type(tar::EntryType::new(if fault == 4 { random.u8(..) } else { b'0' }));
            header.set_cksum();
            bytes.extend([header.as_bytes(), content].concat());
            bytes.resize(bytes.len().next_multiple_of(512), 0);
        }
        let length = bytes.len();
        match fault {
            5 => bytes.truncate(random.usize(..length)),
            6 | 7 => (0..random.u8(1..4)).for_each(|_| bytes[random.usize(..length)] = random.u8(..)),
            _ => {}
        }
        bytes
    };
    let folder = tempfile::tempdir().unwrap();
    let (path, home) = (folder.path().join("bundle"), Home::at(folder.path().join("home")));
    let (place, installed) = (home.models().join(PLACE), std::cell::Cell::new(0));
    fs::create_dir_all(place.parent().unwrap()).unwrap();
    fuzz("bundle", 500, make, |bytes| {
        fs::write(&path, bytes).and_then(|()| fs::write(&place, "earlier")).unwrap();
        let refusal = bundle::import(&path, &home, &|_| {}).unwrap_err().to_string();
        if refusal.contains("untouched") {
            assert_eq!(fs::read(&place).unwrap(), b"earlier");
        } else {
            assert_eq!(fs::read(&place).unwrap(), CONTENT, "{refusal}");
            installed.set(installed.get() + 1);
        }
        let count = |folder: &std::path::Path| fs::read_dir(folder).unwrap().count();
        assert_eq!([folder.path(), &home.models(), place.parent().unwrap()].map(count), [2, 1, 1]);
    });
    assert!(installed.get() > 0, "some damage is harmless, so some bundles are installed");
}
