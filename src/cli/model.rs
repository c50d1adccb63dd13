//! `corbel model`.

use std::path::PathBuf;

use clap::Subcommand;
use indicatif::DecimalBytes;
use serde::Serialize;
use serde_json::json;

use super::print::Printer;
use super::progress;
use crate::finding::Stop;
use crate::llm::{Condition, Holding, Pinned, Watcher, bundle};
use crate::store::Home;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Download and prepare models, or repair damaged ones
    Pull {
        /// quick (270 MB) or agent (6.2 GB, kept as 1.9 GB), or a model's name; both if left out
        #[arg(value_parser = pinned)]
        name: Option<&'static Pinned>,
        /// Download nothing; only check and prepare what is here
        #[arg(long)]
        offline: bool,
    },
    /// Show which models are installed
    List,
    /// Write the installed models to one file, for a machine with no network
    Export {
        /// The bundle to write
        #[arg(value_name = "FILE", default_value = "corbel-models.tar")]
        path: PathBuf,
        /// Export only this model: quick or agent
        #[arg(long, value_name = "NAME", value_parser = pinned)]
        only: Option<&'static Pinned>,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Check a bundle, then install its models
    Import {
        /// The bundle that `corbel model export` wrote
        #[arg(value_name = "FILE")]
        path: PathBuf,
    },
}

fn pinned(name: &str) -> Result<&'static Pinned, String> {
    let known = || format!("the models are quick ({}) and agent ({})", Pinned::quick().name, Pinned::agent().name);
    Pinned::named(name).ok_or_else(known)
}

/// A pinned model and how it stands.
#[derive(Serialize)]
pub struct Listed {
    pub name: &'static str,
    pub role: &'static str,
    licence: &'static str,
    #[serde(flatten)]
    pub holding: Holding,
}

impl Listed {
    /// Both models.
    pub fn all(home: &Home, thorough: bool, progress: Watcher) -> Result<Vec<Self>, Stop> {
        let listed = |(role, model): (_, &'static Pinned)| {
            Ok(Self {
                name: &model.name,
                role,
                licence: &model.licence,
                holding: model.survey(home, thorough, progress)?,
            })
        };
        Pinned::all().into_iter().map(listed).collect()
    }

    /// How it stands, in words.
    pub fn state(&self) -> String {
        let (size, path) = (DecimalBytes(self.holding.bytes), self.holding.path.display());
        match self.holding.condition {
            Condition::Ready => format!("ready, {size} in {path}"),
            Condition::Missing => "not installed".into(),
            Condition::Unfinished => "only partly downloaded".into(),
            Condition::Damaged => format!("damaged: {path}"),
        }
    }

    /// What would make it ready, unless it is.
    pub fn remedy(&self) -> Option<String> {
        let pull = format!("Run `corbel model pull {}`, or `corbel model import` with a bundle.", self.role);
        (self.holding.condition != Condition::Ready).then_some(pull)
    }
}

pub fn run(command: Command, printer: Printer) -> Result<u8, Stop> {
    let (home, progress) = (Home::locate()?, &progress::watcher());
    let mut files = Vec::new();
    let names = |models: &[&Pinned]| models.iter().map(|model| model.name.as_str()).collect::<Vec<_>>().join(" and ");
    let mut text = match command {
        Command::Pull { name, offline } => {
            for model in name.map_or(Pinned::all().map(|(_, model)| model).into(), |model| vec![model]) {
                model.pull(&home, offline, progress)?;
            }
            String::new()
        }
        Command::List => String::new(),
        Command::Export { path, only, force } => {
            if !force && path.symlink_metadata().is_ok() {
                let path = path.display();
                return Err(Stop::Failed(format!(
                    "{path} already exists. Name another file, or add --force to replace it."
                )));
            }
            let agent = Some(Pinned::agent()).filter(|model| model.is_installed(&home));
            let models = only.map_or([Pinned::quick()].into_iter().chain(agent).collect(), |model| vec![model]);
            bundle::export(&models, &home, &path, progress)?;
            let text =
                format!("Wrote {} to {}. Install it with `corbel model import`.\n\n", names(&models), path.display());
            files.push(path.display().to_string());
            text
        }
        Command::Import { path } => format!("Imported {}.\n\n", names(&bundle::import(&path, &home, progress)?)),
    };
    let models = Listed::all(&home, false, progress)?;
    for model in &models {
        let remedy = model.remedy().map(|remedy| format!(". {remedy}")).unwrap_or_default();
        text += &format!("{:<6} {:<13} {}{remedy}\n", model.role, model.name, model.state());
    }
    Ok(printer.result(&json!({"status": "done", "models": models, "files": files}), &text, 0))
}
