//! A spec to its checks and files. Every way in ends here, and gets the same [`Answer`].

mod answer;
mod files;
mod format;
mod frame;
mod naming;
mod readback;
mod section;

use crate::finding::{Assumption, Check, Stop};
use crate::frame::{Building, Progress};
use crate::knowledge::Knowledge;
use crate::section::Section;
use crate::spec::{Spec, SpecFile};
use crate::store::{Destination, OutputFile};
use naming::Naming;

pub use answer::Answer;
pub(crate) use answer::lossy;
pub use format::{Format, Offer};
pub(crate) use readback::part;
pub use section::combined;

/// A spec, with what its reader inferred and left out.
#[derive(Clone, Debug)]
pub struct Order {
    /// What to make.
    pub spec: SpecFile,
    /// The reader's inferences, which are listed before the defaults.
    pub assumptions: Vec<Assumption>,
    /// What the request said that did not reach the spec.
    pub unused: Vec<String>,
    /// Whether the spec was read from words or a schedule. A fault in it is then a question, not an error.
    pub from_request: bool,
}

impl From<SpecFile> for Order {
    fn from(spec: SpecFile) -> Self {
        Self { spec, assumptions: Vec::new(), unused: Vec::new(), from_request: false }
    }
}

/// What is written, and where.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The formats; none means the kind's default ones.
    pub formats: Vec<Format>,
    /// The folder.
    pub destination: Destination,
    /// Whether to stop after the checks that need no analysis, and write nothing.
    pub dry_run: bool,
    /// Told each step of a frame's analysis and the share of it done, and `""` at the end; `false` stops it.
    pub progress: Option<fn(&str, f64) -> bool>,
}

/// What a spec describes.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A cross-section.
    Section(Box<Section>),
    /// A building, not yet solved.
    Frame(Box<Building>),
}

/// A spec that can exist, with its defaults applied. Only [`check`] makes one.
#[derive(Clone, Debug)]
pub struct Checked {
    subject: Subject,
    file: SpecFile,
    naming: Naming,
    /// The reader's inferences, for the report.
    inferences: Vec<String>,
}

/// A run's files, before they are written.
#[derive(Clone, Debug, Default)]
pub struct Made {
    /// The files.
    pub files: Vec<OutputFile>,
    /// The checks that needed the analysis.
    pub checks: Vec<Check>,
    /// The main results of the analysis, in plain words.
    pub summary: Vec<String>,
}

/// Checks `order`, makes its files and writes them.
pub fn run(order: Order, options: &Options, knowledge: &Knowledge, trace: &mut dyn FnMut(&str)) -> Answer {
    run_with(order, options, knowledge, trace, &|step, share| options.progress.is_none_or(|tell| tell(step, share)))
}

/// As [`run`], telling `progress` in place of the options' own.
pub fn run_with(
    order: Order,
    options: &Options,
    knowledge: &Knowledge,
    trace: &mut dyn FnMut(&str),
    progress: Progress,
) -> Answer {
    let (mut answer, checked) = review(order, knowledge, trace);
    let Some(checked) = checked else { return answer };
    let written = checked.formats(&options.formats).and_then(|formats| {
        if !options.dry_run {
            let made = make_with(&checked, &formats, trace, progress)?;
            answer.checks.extend(made.checks);
            answer.summary.extend(made.summary);
            answer.files = options.destination.write(&made.files)?;
        }
        Ok(())
    });
    match written {
        Ok(()) => answer,
        Err(stop) => answer.stopped(stop),
    }
}

/// Checks `order`, and gives the answer so far: what was understood, assumed and checked, or why it stops.
pub fn review(order: Order, knowledge: &Knowledge, trace: &mut dyn FnMut(&str)) -> (Answer, Option<Checked>) {
    let mut answer = Answer::default();
    answer.spec = Some(order.spec.spec.to_value());
    answer.assumptions = order.assumptions.iter().map(Assumption::to_string).collect();
    answer.unused = order.unused;
    let checked = match check(&order.spec, knowledge) {
        Ok(checked) => Checked { inferences: answer.assumptions.clone(), ..checked },
        Err(Stop::Invalid(fault)) if order.from_request => return (answer.stopped(Stop::Question(fault)), None),
        Err(stop) => return (answer.stopped(stop), None),
    };
    let (assumptions, steps) = match &checked.subject {
        Subject::Section(section) => {
            (answer.understood, answer.summary) = (section.understood(), section.summary());
            (&section.assumptions, &section.trace)
        }
        Subject::Frame(building) => {
            answer.understood = crate::report::frame::understood(building);
            (&building.assumptions, &building.trace)
        }
    };
    steps.iter().for_each(|step| trace(step));
    answer.assumptions.extend(assumptions.iter().chain(&checked.naming.notes).map(Assumption::to_string));
    answer.checks = checked.checks().to_vec();
    (answer, Some(checked))
}

/// Applies the firm's defaults and ours to a spec, and runs every check that needs no analysis.
pub fn check(file: &SpecFile, knowledge: &Knowledge) -> Result<Checked, Stop> {
    let none = Default::default();
    let own = if matches!(file.spec, Spec::Steel(_) | Spec::Frame(_)) { knowledge.sections()? } else { &none };
    let (assumed, subject) = if let Spec::Frame(_) = file.spec {
        let building = crate::frame::check_with(file, own)?;
        (building.assumed.clone(), Subject::Frame(building.into()))
    } else {
        let section = crate::section::check_with(file, knowledge.defaults()?, own)?;
        (section.assumed.clone(), Subject::Section(section.into()))
    };
    Ok(Checked {
        subject,
        file: SpecFile { spec: file.spec.clone(), assumed },
        naming: Naming::of(&file.spec),
        inferences: Vec::new(),
    })
}

/// Makes the files of `formats`, solving a frame first.
pub fn make(checked: &Checked, formats: &[Format], trace: &mut dyn FnMut(&str)) -> Result<Made, Stop> {
    make_with(checked, formats, trace, &|_, _| true)
}

/// As [`make`], telling `progress` each step of an analysis; `false` from it stops the analysis.
pub fn make_with(
    checked: &Checked,
    formats: &[Format],
    trace: &mut dyn FnMut(&str),
    progress: Progress,
) -> Result<Made, Stop> {
    files::make(checked, checked.stem(), formats, trace, progress)
}

impl Checked {
    /// What the spec describes.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The spec, with the defaults that were applied.
    pub fn file(&self) -> &SpecFile {
        &self.file
    }

    /// The checks that need no analysis.
    pub fn checks(&self) -> &[Check] {
        match &self.subject {
            Subject::Section(section) => &section.checks,
            Subject::Frame(building) => &building.checks,
        }
    }

    /// The name of its files, without their endings.
    pub fn stem(&self) -> &str {
        &self.naming.stem
    }

    /// The files of `formats`, called `stem` in place of its own name.
    pub fn files(&self, stem: &str, formats: &[Format]) -> Result<Vec<OutputFile>, Stop> {
        let rename = |file: OutputFile| OutputFile { name: file.name.replacen(self.stem(), stem, 1), ..file };
        Ok(make(self, formats, &mut |_| {})?.files.into_iter().map(rename).collect())
    }

    /// The formats to write: those `asked` for, else the default ones and the one that the spec's `save` ends in.
    pub fn formats(&self, asked: &[Format]) -> Result<Vec<Format>, Stop> {
        let offer = Offer::of(&self.file.spec);
        let usual: Vec<_> = offer.default.iter().copied().chain(self.naming.format).collect();
        offer.choose(if asked.is_empty() { &usual } else { asked })
    }
}
