//! Standard output and standard error.

use std::io::{self, Write};

use serde::Serialize;

use crate::job::Answer;

/// Prints results as text or as JSON.
#[derive(Clone, Copy, Debug)]
pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Prints `answer` and returns its exit code.
    pub fn answer(self, answer: &Answer, strict: bool) -> u8 {
        if !self.json && answer.status == "error" {
            note(&format!("Error: {}", answer.message.as_deref().unwrap_or_default()));
            return answer.exit_code(strict);
        }
        self.result(answer, &answer.to_string(), answer.exit_code(strict))
    }

    /// Prints `value` or `text`, and returns `exit_code`, or 1 if the output is lost.
    pub fn result(self, value: &impl Serialize, text: &str, exit_code: u8) -> u8 {
        match self.json.then(|| serde_json::to_string_pretty(value)) {
            Some(json) => verbatim(&json.expect("results have only string keys"), exit_code),
            None => verbatim(&wrapped(&harmless(text.trim_end())), exit_code),
        }
    }
}

/// Prints `text` as it is, and returns `exit_code`, or 1 if the output is lost.
pub fn verbatim(text: &str, exit_code: u8) -> u8 {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        // A reader such as `head` has seen all that it wants.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            note(&format!("Error: Cannot write to standard output: {error}."));
            1
        }
        _ => exit_code,
    }
}

/// Prints a line of progress, trace or error on standard error.
pub fn note(line: &str) {
    // There is nowhere left to report a failure.
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// What `--trace` does with each step.
pub fn tracer(on: bool) -> impl FnMut(&str) {
    move |step| {
        if on {
            note(&format!("trace: {step}"));
        }
    }
}

/// Marks and notes come from files, and must not steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// Breaks long lines at a terminal's width, under their own indent. Piped output keeps one line for each item.
fn wrapped(text: &str) -> String {
    let Some((terminal_size::Width(width), _)) = terminal_size::terminal_size_of(io::stdout()) else {
        return text.to_owned();
    };
    let width = usize::from(width).clamp(40, 120);
    let mut wrapped = String::new();
    for line in text.lines() {
        // Text continues under its last column, or under its bullet.
        let indent = line.rfind("  ").map(|at| line[..at].chars().count() + 2).filter(|indent| *indent < width / 2);
        let indent = indent.unwrap_or(0) + if line.trim_start().starts_with("- ") { 2 } else { 0 };
        let mut column = 0;
        for word in line.split_inclusive(' ') {
            if column > indent && column + word.trim_end().chars().count() >= width {
                wrapped.push('\n');
                wrapped.push_str(&" ".repeat(indent));
                column = indent;
            }
            wrapped.push_str(word);
            column += word.chars().count();
        }
        wrapped.push('\n');
    }
    wrapped.trim_end().to_owned()
}
