//! Typography and markup reduced to plain characters, each remembering its place in the request.

use std::ops::Range;

/// One plain character and the bytes that it came from.
#[derive(Clone, Debug)]
pub struct Glyph {
    pub c: char,
    pub span: Range<usize>,
}

/// `text` without LaTeX and Markdown emphasis, and with one spelling for each quote, dash and symbol.
pub fn plain(text: &str) -> Vec<Glyph> {
    let mut out: Vec<Glyph> = Vec::with_capacity(text.len());
    // For each open brace, whether it is LaTeX's own, and so is dropped with its partner.
    let mut braces = Vec::new();
    let (mut at, mut after_command, mut raised) = (0, false, false);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut own = [0; 4];
        let command = latex(rest);
        let (length, replacement) = match (command, c) {
            (Some(found), _) => found,
            (_, '{') if rest.starts_with("{,}") => (3, ","),
            (_, '{') => {
                let latex = after_command || out.last().is_some_and(|last| matches!(last.c, '^' | '_'));
                braces.push(latex);
                (1, if latex { "" } else { "{" })
            }
            (_, '}') if braces.last() == Some(&true) && rest.starts_with("}{") => (2, "/"),
            (_, '}') => (1, if braces.pop() == Some(true) { "" } else { "}" }),
            (_, '*') if rest.starts_with("**") && !rest[2..].starts_with(|c: char| "234-".contains(c)) => (2, ""),
            (_, '*') if rest.starts_with("**") && out.last().is_some_and(|last| last.c.is_alphanumeric()) => (2, "^"),
            (_, '\r') if rest.starts_with("\r\n") => (2, "\n"),
            (_, '\'' | '’' | '′') if rest[c.len_utf8()..].starts_with(c) => (2 * c.len_utf8(), "\""),
            _ => (c.len_utf8(), symbol(c).unwrap_or_else(|| c.encode_utf8(&mut own))),
        };
        let span = at..at + length;
        let superscript = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".contains(c);
        if superscript && !raised {
            out.push(Glyph { c: '^', span: span.clone() });
        }
        out.extend(replacement.chars().map(|c| Glyph { c, span: span.clone() }));
        (at, after_command, raised) = (span.end, command.is_some(), superscript);
    }
    out
}

/// The length and meaning of the LaTeX command at the start of `text`. A Windows path is not one.
fn latex(text: &str) -> Option<(usize, &'static str)> {
    let rest = text.strip_prefix('\\')?;
    let name = &rest[..rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len())];
    let meaning = match name {
        "" => {
            return match rest.chars().next()? {
                '\\' => Some((2, "\n")),
                ',' | ';' | ':' | '!' | ' ' | '(' | ')' | '[' | ']' => Some((2, " ")),
                '#' | '%' | '&' | '_' | '{' | '}' => Some((1, "")),
                _ => None,
            };
        }
        "begin" | "end" => return Some((text.find('}')? + 1, if name == "end" { "]" } else { "[" })),
        "times" | "cdot" => "×",
        "phi" | "Phi" | "varphi" | "varnothing" | "oslash" | "emptyset" => "ø",
        "quad" | "qquad" | "item" => " ",
        "textsuperscript" => "^",
        "nu" => "nu",
        "rho" => "rho",
        "gamma" => "gamma",
        "text" | "mathrm" | "mathbf" | "textbf" | "textrm" | "mathit" | "rm" | "left" | "right" | "frac" | "tfrac"
        | "hline" | "toprule" | "midrule" | "bottomrule" | "in" => "",
        _ => return None,
    };
    Some((name.len() + 1, meaning))
}

fn symbol(c: char) -> Option<&'static str> {
    const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    for digits in ["⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉", "０１２３４５６７８９"] {
        if let Some(digit) = digits.chars().position(|digit| digit == c) {
            return Some(DIGITS[digit]);
        }
    }
    Some(match c {
        '$' | '`' | '\u{feff}' | '\u{200b}' | '\u{ad}' => "",
        '“' | '”' | '″' | '„' => "\"",
        '‘' | '’' | '′' | '´' => "'",
        '‐' | '‑' | '‒' | '–' | '−' | '⁻' => "-",
        '—' => " - ",
        '✕' | '✖' | '⨯' | '·' | '⋅' => "×",
        'Ø' | 'φ' | 'Φ' | 'ϕ' | '⌀' | '∅' | 'ф' | 'Ф' => "ø",
        'ν' => "nu",
        'ρ' => "rho",
        'γ' => "gamma",
        '⁄' => "/",
        '½' => " 1/2",
        '¼' => " 1/4",
        '¾' => " 3/4",
        '⅛' => " 1/8",
        '⅜' => " 3/8",
        '⅝' => " 5/8",
        '⅞' => " 7/8",
        '\r' | '\u{2028}' | '\u{2029}' => "\n",
        '\n' | '\t' => return None,
        '~' => " ",
        _ if c.is_whitespace() || c.is_control() => " ",
        _ => return None,
    })
}
