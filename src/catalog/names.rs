//! Names as people type them.

use super::words::Typed;
use super::{Table, precast, steel};

/// No name is this long.
const LONGEST: usize = 120;
const ROMAN: [&str; 6] = ["I", "II", "III", "IV", "V", "VI"];
const SPELT: [&str; 6] = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX"];
const MEMBERS: &[&str] = &["BEAM", "BEAMS", "COLUMN", "COLUMNS", "GIRDER", "GIRDERS", "POST", "BRACE", "MEMBER"];

/// Family letters as typed, and the prefixes of the names that they may mean.
const LETTERS: &[(&[&str], &[&str])] = &[
    (&["WF"], &["W"]),
    (&["TS"], &["HSS"]),
    (&["UNP", "U"], &["UPN"]),
    (&["UKB"], &["UB"]),
    (&["UKC"], &["UC"]),
    (&["UKPFC"], &["PFC"]),
    (&["EA", "UA", "RSA", "UKA"], &["L"]),
    (&["LL"], &["2L"]),
    (&["IPB"], &["HEB"]),
    (&["RHS"], &["RHS", "SHS"]),
    (&["HFRHS", "CFRHS"], &["RHS"]),
    (&["HFSHS", "CFSHS"], &["SHS"]),
    (&["HFCHS", "CFCHS"], &["CHS"]),
];

/// Family words, the most specific first, and the prefixes of the names that they may mean.
const FAMILIES: &[(&[&str], &[&str])] = &[
    (&["DOUBLE ANGLE", "DOUBLE ANGLES", "DOUBLE L", "BACK TO BACK ANGLES"], &["2L"]),
    (&["ANGLE", "ANGLES"], &["L", "2L"]),
    (&["UNIVERSAL BEAM", "UNIVERSAL BEAMS"], &["UB"]),
    (&["UNIVERSAL COLUMN", "UNIVERSAL COLUMNS"], &["UC"]),
    (&["PARALLEL FLANGE CHANNEL"], &["PFC", "UPE"]),
    (&["MISCELLANEOUS CHANNEL", "MISC CHANNEL"], &["MC"]),
    (&["AMERICAN STANDARD CHANNEL", "STANDARD CHANNEL"], &["C"]),
    (&["CHANNEL", "CHANNELS"], &["C", "MC", "PFC"]),
    (&["AMERICAN STANDARD"], &["S"]),
    (&["WIDE FLANGE", "WIDEFLANGE"], &["W"]),
    (&["H PILE", "BEARING PILE", "PILE", "PILES"], &["HP"]),
    (&["TEE"], &["WT"]),
    (&["SQUARE HOLLOW", "SQUARE TUBE", "SQUARE TUBING", "SQUARE"], &["HSS=", "SHS"]),
    (&["CIRCULAR HOLLOW", "ROUND HOLLOW", "ROUND TUBE", "CIRCULAR TUBE", "ROUND"], &["HSS0", "CHS"]),
    (&["RECTANGULAR HOLLOW", "RECTANGULAR TUBE", "RECTANGULAR", "RECT"], &["HSS#", "RHS"]),
    (&["HOLLOW", "TUBE", "TUBING", "BOX"], &["HSS", "RHS", "SHS#", "CHS"]),
    (&["I BEAM", "H BEAM"], &["W", "S", "UB", "UC"]),
];

/// The canonical name of the steel or precast section that `typed` names, in the system that it was typed in.
///
/// Spelling is free, but the size must be in a catalog exactly: a near miss is `None`.
pub fn resolve(typed: &str) -> Option<String> {
    if typed.len() > LONGEST {
        return None;
    }
    precast_name(Typed::new(typed)).or_else(|| steel_name(Typed::new(typed)))
}

/// Up to `count` catalog names close to `typed`, nearest first: of its family by size, else by spelling.
pub fn nearest(typed: &str, count: usize) -> Vec<&'static str> {
    let typed: String = typed.chars().take(LONGEST).collect();
    let mut parts = Typed::new(&typed);
    take_finish(&mut parts);
    parts.take(&["LLBB", "SLBB"]);
    let mut scored: Vec<(f64, &str)> = Vec::new();
    for prefix in families(&mut parts).iter().map(|family| family.trim_end_matches(['=', '0', '#'])) {
        for name in steel::names_from(prefix).filter(|name| name[prefix.len()..].starts_with(char::is_numeric)) {
            let sizes = Typed::new(name).numbers;
            // The first number is the series, which matters most.
            let weights = [3.0].into_iter().chain(std::iter::repeat(1.0));
            let gaps =
                sizes.iter().zip(&parts.numbers).zip(weights).map(|((a, b), weight)| weight * (a / b).ln().abs());
            scored.push((gaps.sum::<f64>() + sizes.len().abs_diff(parts.numbers.len()) as f64, name));
        }
    }
    if scored.is_empty() || parts.numbers.is_empty() {
        let spelt = typed.to_uppercase().replace("TYPE", "AASHTO").replace(' ', "");
        let names = precast::names().chain(steel::names_from(""));
        scored = names.map(|name| (-strsim::jaro_winkler(&spelt, name), name)).collect();
    }
    scored.sort_by(|a, b| a.0.total_cmp(&b.0));
    scored.into_iter().take(count).map(|(_, name)| name).collect()
}

fn precast_name(mut typed: Typed) -> Option<String> {
    let numeral = |word: &str| ROMAN.iter().chain(&SPELT).position(|it| *it == word).map(|at| ROMAN[at % 6]);
    let typed_as_type = typed.take(&["TYPE", "TYP", "TY", "TIPO"]) | typed.take(&["AASHTO", "AASHO", "ASHTO"]);
    // In "Type IV I-beam" the I is the shape; in "Type I beam" it is the type.
    if typed.words.iter().filter(|word| numeral(word).is_some()).count() + typed.numbers.len() > 1 {
        typed.take(&["I BEAM", "I GIRDER"]);
    }
    typed.discard(MEMBERS);
    typed.discard(&["STANDARD", "WIDE", "INDOT", "VOIDED", "SOLID"]);
    let bulb = typed.take(&["BULB TEE", "BULB TEES", "BULB T", "BULBTEE"]) | typed.take(&["BT"]);
    let (boxed, slab) = (typed.take(&["BOX"]), typed.take(&["SLAB"]));
    let by_digit = |n: f64| (1..=6).position(|i| f64::from(i) == n).map(|at| ROMAN[at]);
    let family = if boxed { "B" } else { "S" };
    let name = match (typed.words.concat().as_str(), &typed.numbers[..]) {
        ("", [depth]) if bulb => format!("BT-{depth}"),
        _ if bulb => return None,
        ("CB", [depth, width]) => format!("CB{depth}X{width}"),
        ("", &[n]) if typed_as_type && !boxed && !slab => format!("AASHTO-{}", by_digit(n)?),
        (word, []) if typed_as_type && !boxed && !slab => format!("AASHTO-{}", numeral(word)?),
        ("", &[n, width]) if boxed || slab => format!("{family}{}-{width}", by_digit(n)?),
        (word, [width]) if (boxed || slab) && numeral(word).is_some() => format!("{family}{}-{width}", numeral(word)?),
        (word, [width]) => format!("{word}-{width}"),
        _ => return None,
    };
    precast::names().any(|known| known == name).then_some(name)
}

fn steel_name(mut typed: Typed) -> Option<String> {
    if typed.take(&["PIPE", "NPS"]) || typed.words.iter().any(|word| word == "PIPEDN") {
        return pipe_name(typed);
    }
    let finish = take_finish(&mut typed);
    let legs = [("LLBB", "LONG LEGS BACK TO BACK"), ("SLBB", "SHORT LEGS BACK TO BACK")]
        .into_iter()
        .find(|&(short, long)| typed.take(&[short, long]))
        .map_or("", |(short, _)| short);
    families(&mut typed).iter().find_map(|family| {
        let mut candidates = [&typed.numbers, &typed.split_numbers].into_iter().flat_map(|n| spellings(family, n));
        candidates.find_map(|name| {
            let name = name + legs;
            let tube = name.starts_with("RHS") || name.starts_with("SHS");
            let name = if tube && finish == Some("CF") { name + "CF" } else { name };
            let cold = steel::row(&name)?.contains("CF,");
            (!cold || finish != Some("HF")).then_some(name)
        })
    })
}

/// Removes the words for hot-finished or cold-formed, and returns `HF` or `CF`.
fn take_finish(typed: &mut Typed) -> Option<&'static str> {
    [("HF", "HOT"), ("CF", "COLD")]
        .into_iter()
        .find(|&(short, long)| typed.take(&[short, long]) || typed.words.iter().any(|word| word.starts_with(short)))
        .map(|(short, _)| short)
}

/// The name prefixes that the words may mean. After `HSS` or `SHS`, `=` is square, `0` round and `#` three sizes.
fn families(typed: &mut Typed) -> Vec<String> {
    let described = FAMILIES.iter().find(|(phrases, _)| typed.take(phrases)).map(|&(_, prefixes)| prefixes);
    typed.discard(MEMBERS);
    typed.discard(&["HOLLOW", "TUBE"]);
    let letters = typed.words.concat();
    let prefixes = match described {
        Some(prefixes) if letters.is_empty() => prefixes,
        // "Square HSS 6x1/4" is not the round HSS6.000X0.250.
        Some(prefixes) if letters == "HSS" && prefixes[0].starts_with("HSS") => &prefixes[..1],
        // No other family has their serial sizes.
        _ if letters.is_empty() && typed.numbers.len() == 3 => &["UB", "UC"],
        _ if letters.is_empty() => &[],
        _ => match LETTERS.iter().find(|(spellings, _)| spellings.contains(&letters.as_str())) {
            Some((_, prefixes)) => prefixes,
            None => return vec![letters],
        },
    };
    prefixes.iter().map(|&prefix| prefix.to_owned()).collect()
}

/// The ways in which a table might write this size.
fn spellings(family: &str, numbers: &[f64]) -> Vec<String> {
    let prefix = family.trim_end_matches(['=', '0', '#']);
    let mut sizes = numbers.to_vec();
    match (family, numbers) {
        ("HSS=" | "SHS" | "L", &[side, wall]) => sizes = vec![side, side, wall],
        ("HSS=", [a, b, _]) if a != b => return Vec::new(),
        ("HSS#" | "SHS#", [_, _]) | ("HSS0", [_, _, _]) => return Vec::new(),
        (_, [a, b, _, ..]) if a < b && matches!(prefix, "HSS" | "RHS" | "L" | "2L") => sizes.swap(0, 1),
        // The tables have one mass for each size of channel.
        ("PFC", [depth, width]) => return steel::names_from(&format!("PFC{depth}X{width}X")).map(Into::into).collect(),
        // "254 UC 89" leaves out the width, which is needed only where two sizes share a depth and a mass.
        ("UB" | "UC", [depth, mass]) => {
            let (start, end) = (format!("{family}{depth}X"), format!("X{mass}"));
            let names: Vec<String> =
                steel::names_from(&start).filter(|name| name.ends_with(&end)).map(Into::into).collect();
            return if names.len() == 1 { names } else { Vec::new() };
        }
        _ => {}
    }
    let joined = |parts: Vec<String>| format!("{prefix}{}", parts.join("X"));
    let mut names = vec![joined(sizes.iter().map(f64::to_string).collect())];
    names.extend(sizes.iter().map(|&size| fraction(size)).collect::<Option<_>>().map(joined));
    if let ("HSS", &[diameter, wall]) = (prefix, &sizes[..]) {
        // 5/16 is 0.312 in some round sizes and 0.313 in others.
        names.extend([1e-6, -1e-6].map(|nudge| format!("HSS{diameter:.3}X{:.3}", wall + nudge)));
    }
    names
}

/// `size` in sixteenths, as AISC writes it (`1-3/8`), if that is what its decimal stands for.
fn fraction(size: f64) -> Option<String> {
    let sixteenths = (size * 16.0).round();
    let (whole, over) = (sixteenths as u32 / 16, sixteenths as u32 % 16);
    let shift = over.trailing_zeros().min(4);
    ((size - sixteenths / 16.0).abs() < 0.003).then(|| match (whole, over) {
        (_, 0) => whole.to_string(),
        (0, _) => format!("{}/{}", over >> shift, 16 >> shift),
        _ => format!("{whole}-{}/{}", over >> shift, 16 >> shift),
    })
}

fn pipe_name(mut typed: Typed) -> Option<String> {
    typed.discard(MEMBERS);
    typed.discard(&["PIPE", "NPS"]);
    let metric = typed.take(&["DN", "PIPEDN"]);
    let (size, class) = match (typed.words.concat().as_str(), &typed.numbers[..]) {
        ("STD" | "STANDARD", &[size]) => (size, "STD".into()),
        ("XS" | "STRONG" | "EXTRASTRONG" | "XH" | "EXTRAHEAVY", &[size]) => (size, "XS".into()),
        ("XXS" | "XXSTRONG" | "DOUBLEEXTRASTRONG" | "XXH", &[size]) => (size, "XXS".into()),
        ("SCH" | "SCHED" | "SCHEDULE", &[size, schedule]) if schedule >= 20.0 => (size, format!("SCH{schedule}")),
        ("SCH" | "SCHED" | "SCHEDULE", &[schedule, size]) => (size, format!("SCH{schedule}")),
        (_, [_, _]) if typed.words.is_empty() => {
            let mut names = ["HSS0", "CHS"].into_iter().flat_map(|family| spellings(family, &typed.numbers));
            return names.find(|name| steel::row(name).is_some());
        }
        _ => return None,
    };
    let shape = steel::steel(&format!("PIPE{}{class}", fraction(size)?))?;
    match shape.table {
        Table::AiscUs if metric => steel::steel(&format!("PIPEDN{size}{class}")).map(|shape| shape.name.into()),
        _ => Some(shape.name.into()),
    }
}
