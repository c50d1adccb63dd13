//! `corbel doctor`: what this installation has, what is wrong with it, and the remedy.

use indicatif::DecimalBytes;
use serde::Serialize;
use serde_json::json;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use super::model::Listed;
use super::print::Printer;
use super::progress;
use crate::finding::Stop;
use crate::knowledge::Knowledge;
use crate::llm::{self, Condition, Kernels};
use crate::store::{self, Home};

/// What a request that uses the agent model may take.
const AGENT_MEMORY: u64 = 3_000_000_000;

#[derive(Serialize)]
struct Finding {
    topic: String,
    found: String,
    /// Whether it stops Corbel from working.
    problem: bool,
    remedy: Option<String>,
}

impl Finding {
    fn new(topic: &str, found: String, remedy: Option<&str>) -> Self {
        Self { topic: topic.into(), found, problem: false, remedy: remedy.map(String::from) }
    }

    /// A stop's message holds its own remedy.
    fn tried(topic: &str, outcome: Result<String, Stop>) -> Self {
        Self { problem: outcome.is_err(), ..Self::new(topic, outcome.unwrap_or_else(|stop| stop.to_string()), None) }
    }
}

pub fn run(printer: Printer) -> Result<u8, Stop> {
    let (home, barrier) = (Home::locate()?, llm::download_barrier(false));
    let mut findings = vec![Finding::new("version", env!("CARGO_PKG_VERSION").into(), None)];
    findings.extend(machine());
    let writable = store::make_folder(home.root()).and_then(|()| {
        tempfile::tempfile_in(home.root()).map_err(|error| store::failure("write in", home.root(), &error))
    });
    findings.push(Finding::tried("home", writable.map(|_| home.root().display().to_string())));
    findings.extend(home.shared().map(|shared| Finding::new("shared", shared.display().to_string(), None)));
    findings.push(Finding::new("network", barrier.unwrap_or("used only to download a model").into(), None));
    for model in Listed::all(&home, true, &progress::watcher())? {
        let problem = match model.holding.condition {
            Condition::Ready => false,
            Condition::Damaged => true,
            // A first request fetches the quick model, and the agent model is optional.
            Condition::Missing | Condition::Unfinished => model.role == "quick" && barrier.is_some(),
        };
        let found = format!("{}, {}", model.name, model.state());
        findings.push(Finding { topic: format!("{} model", model.role), found, problem, remedy: model.remedy() });
    }
    let knowledge = Knowledge::open(&home);
    let index = knowledge.search("cover", 1).and_then(|_| knowledge.list());
    findings.push(Finding::tried(
        "index",
        index.map(|files| format!("up to date, with {} of your firm's files", files.len())),
    ));

    let mut text = String::new();
    for Finding { topic, found, problem, remedy } in &findings {
        text += &format!("{topic:<12}  {}{found}\n", if *problem { "PROBLEM: " } else { "" });
        text.extend(remedy.iter().map(|remedy| format!("{:14}{remedy}\n", "")));
    }
    let problems = findings.iter().filter(|finding| finding.problem).count();
    let (status, message) = match problems {
        0 => ("done", "No problems found.".into()),
        1 => ("error", "One problem found.".into()),
        _ => ("error", format!("{problems} problems found.")),
    };
    let report = json!({"status": status, "message": message, "findings": findings});
    Ok(printer.result(&report, &format!("{text}\n{message}"), u8::from(problems > 0)))
}

fn machine() -> [Finding; 3] {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system = System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram())).ok();
    let processor = system.as_ref().and_then(|system| system.cpus().first()).map(|cpu| cpu.brand().trim());
    let processor = format!("{}, {} threads", processor.unwrap_or(std::env::consts::ARCH), llm::threads());

    let (chosen, available) = (Kernels::chosen().name(), Kernels::available().into_iter().map(Kernels::name));
    let kernels = format!("{chosen} (available: {})", available.collect::<Vec<_>>().join(", "));
    let slow = "The agent model is slow on these. Use `--model quick`, or enable AVX2 if this is a virtual machine.";

    let memory = system.as_ref().map(|system| (system.available_memory(), system.total_memory()));
    let shown = memory.map(|(free, total)| format!("{} free of {}", DecimalBytes(free), DecimalBytes(total)));
    let tight = "The agent model needs 3 GB. Close other programs, or use `--model quick`.";
    let tight = memory.filter(|(free, _)| *free < AGENT_MEMORY).map(|_| tight);
    [
        Finding::new("processor", processor, None),
        Finding::new("kernels", kernels, (chosen == "portable").then_some(slow)),
        Finding::new("memory", shown.unwrap_or_else(|| "unknown".into()), tight),
    ]
}
