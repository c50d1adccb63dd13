//! Shows how far slow work has come, on standard error. Work that is over quickly shows nothing.

use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::print::note;
use crate::llm::Progress;

/// How long a task runs before it is shown.
const QUIET: Duration = Duration::from_millis(500);
/// How often a line is written where there is no terminal for a bar.
const LINE_EVERY: Duration = Duration::from_secs(10);

struct Task {
    name: String,
    due: Instant,
    bar: Option<ProgressBar>,
}

/// A receiver of progress: a bar at a terminal, and a line now and then elsewhere.
pub fn watcher() -> impl Fn(Progress) + Send + Sync {
    let current = Mutex::new(None::<Task>);
    move |Progress { task: name, done, total }| {
        let mut current = current.lock().unwrap_or_else(PoisonError::into_inner);
        current.take_if(|task| task.name != name || done >= total);
        if done >= total {
            return;
        }
        let task = current.get_or_insert_with(|| Task { name: name.into(), due: Instant::now() + QUIET, bar: None });
        if Instant::now() < task.due {
            return;
        }
        if std::io::stderr().is_terminal() {
            task.bar.get_or_insert_with(|| bar(name, done, total)).set_position(done);
        } else {
            note(&format!("{name}: {} %", 100 * done / total));
            task.due = Instant::now() + LINE_EVERY;
        }
    }
}

/// Shows a step of a frame's analysis and the share of it that is done; an empty step ends the analysis.
pub fn analysis(step: &str, share: f64) -> bool {
    type Receiver = Box<dyn Fn(Progress) + Send + Sync>;
    static WATCHER: LazyLock<Receiver> = LazyLock::new(|| Box::new(watcher()));
    let done = if step.is_empty() { 1000 } else { (999.0 * share) as u64 };
    WATCHER(Progress { task: step, done, total: 1000 });
    true
}

fn bar(name: &str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3} %, {eta} left").expect("a valid template");
    let bar = ProgressBar::new(total).with_style(style).with_message(name.to_owned()).with_position(done);
    bar.reset_eta();
    bar.with_finish(ProgressFinish::AndClear)
}
