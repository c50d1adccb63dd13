//! Progress of a long analysis, on a terminal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

/// Quicker work shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);

/// When the analysis began, and its bar once it has one.
static STATE: Mutex<Option<(Instant, Option<ProgressBar>)>> = Mutex::new(None);

/// Shows a step and the share of it that is done; an empty step ends the analysis.
pub fn show(step: &str, share: f64) -> bool {
    let Ok(mut state) = STATE.lock() else { return true };
    if step.is_empty() {
        state.take().and_then(|(_, bar)| bar).inspect(|bar| bar.finish_and_clear());
        return true;
    }
    let (began, bar) = state.get_or_insert_with(|| (Instant::now(), None));
    if began.elapsed() > PATIENCE {
        let style =
            || ProgressStyle::with_template("{bar:30} {percent:>3} % {wide_msg}").expect("the template is valid");
        let bar = bar.get_or_insert_with(|| ProgressBar::new(1000).with_style(style()));
        bar.set_message(step.replace(char::is_control, " "));
        bar.set_position((1000.0 * share) as u64);
    }
    true
}
