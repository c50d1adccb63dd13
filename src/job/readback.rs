//! An answer in plain words: what was understood, assumed, left unused, checked and written.

use std::fmt::{self, Display};

use super::Answer;
use crate::finding::{Check, Verdict};

/// Writes a heading and its indented lines, or nothing if there are none.
pub(crate) fn part(f: &mut fmt::Formatter, heading: &str, lines: impl Iterator<Item = impl Display>) -> fmt::Result {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        writeln!(f, "{heading}")?;
        lines.try_for_each(|line| writeln!(f, "  {line}"))?;
        writeln!(f)?;
    }
    Ok(())
}

fn check_line(check: &Check) -> String {
    let verdict = match check.status {
        Verdict::Pass => "pass",
        Verdict::Fail => "FAIL",
        Verdict::Conditional => "conditional",
        Verdict::NotChecked => "not checked",
    };
    let source = check.source.as_ref().map(|source| format!(" [{source}]")).unwrap_or_default();
    format!("{verdict:13}{}: {}{source}", check.rule, check.message)
}

impl Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        part(f, "Changed", self.changed.iter())?;
        part(f, "Understood", self.understood.iter())?;
        part(f, "Assumed", self.assumptions.iter().map(|line| format!("- {line}")))?;
        part(f, "Not used", self.unused.iter().map(|words| format!("- \"{words}\"")))?;
        part(f, "Checks", self.checks.iter().map(check_line))?;
        part(f, "Results", self.summary.iter())?;
        part(f, "Files", self.files.iter().map(|path| path.display()))?;
        // The outcome comes last, where the eye is when the output stops.
        let message = self.message.as_deref().unwrap_or_default();
        match (self.status, &self.answer) {
            ("question", _) => writeln!(f, "Question: {}", self.question.as_deref().unwrap_or_default()),
            ("declined", _) => writeln!(f, "Declined: {message}"),
            ("impossible", _) => writeln!(f, "Impossible: {message}"),
            ("error", _) => writeln!(f, "Error: {message}"),
            (_, Some(reply)) => writeln!(f, "{reply}"),
            (_, None) => {
                let done = if self.files.is_empty() { "Checked; no files were written" } else { "Done" };
                match self.failures().map(|check| check.rule.as_str()).collect::<Vec<_>>()[..] {
                    [] => writeln!(f, "{done}."),
                    [rule] => writeln!(f, "{done}. One check FAILS: {rule}."),
                    ref rules => writeln!(f, "{done}. {} checks FAIL: {}.", rules.len(), rules.join("; ")),
                }
            }
        }
    }
}
