//! A request whose quick reading stopped on words that no role can turn into a value.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::edit::{Deed, Edit};
use super::support::Witness;
use super::values::{self, Named, targets};
use super::words::Clause;
use super::{phrases, prompt};
use crate::agent::reply::Exchange;
use crate::reader::role::{Intent, Part, Role, What};
use crate::reader::{self, Caution, Choice, Draft, Guesses, Question, Read, Request, intent_of};
use crate::tools::plan::Matrix;

/// More phrases than this are asked about, since each makes a wrong reading likelier.
const MOST_PHRASES: usize = 3;

pub struct Puzzle<'a> {
    request: &'a Request,
    /// The kind of spec, also for a change.
    pub kind: Intent,
    /// The words to work out.
    pub phrases: Vec<RangeInclusive<usize>>,
    pub values: Vec<Named>,
    /// What has to be asked whatever the phrases come to, and so is asked before the agent model spends any time.
    pub sooner: Option<Question>,
    exchange: Exchange,
    guesses: &'a Guesses,
    roles: Vec<Role>,
    unused: Vec<String>,
    earlier: Option<&'a Value>,
}

impl<'a> Puzzle<'a> {
    /// The puzzle in `read`, if it has one that the agent model's tools may solve.
    pub fn of(
        exchange: &Exchange,
        request: &'a Request,
        guesses: &'a Guesses,
        read: &Read,
        earlier: Option<&'a Value>,
    ) -> Option<Self> {
        let changed = earlier.filter(|_| read.intent == Intent::Change);
        let kind = if read.intent == Intent::Change { intent_of(earlier) } else { read.intent };
        let (phrases, marks) = phrases::find(request, read, &exchange.settled, kind);
        if !(1..=MOST_PHRASES).contains(&phrases.len()) || targets(kind).next().is_none() {
            return None;
        }
        let mut exchange = exchange.clone();
        exchange.settled.roles.extend(marks);
        let Read { roles, unused, .. } = reader::read(request, guesses, earlier, &exchange.settled, Caution::default());
        let (values, sooner) = (Vec::new(), None);
        let mut puzzle = Self { request, kind, phrases, values, sooner, exchange, guesses, roles, unused, earlier };
        let rest = puzzle.rest().map(|draft| draft.settled().unwrap_or(draft.spec));
        puzzle.values = values::named(request, &puzzle.roles, kind, rest.as_ref().ok().or(changed), changed.is_some());
        // A question that wants a value of the request's own may be one that the phrase answers.
        let unrelated = |question: &Question| match &question.about[..] {
            [] => question.wants.is_some(),
            about => question.wants.is_none() && about.iter().all(|at| *at < puzzle.roles.len()),
        };
        puzzle.sooner = rest.err().map(|question| *question).filter(unrelated);
        let workable =
            |clause: Clause| puzzle.kind == Intent::Frame && clause.shapes_plan() || clause.has_operand(&puzzle.values);
        let solvable = puzzle.clauses().any(workable) && !puzzle.clauses().any(|clause| clause.is_beyond_tools());
        solvable.then_some(puzzle)
    }

    fn clauses(&self) -> impl Iterator<Item = Clause<'_>> {
        self.phrases.iter().map(|phrase| Clause::around(self.request, &self.roles, phrase))
    }

    /// Whether a phrase gives a rule for the plan, and whether one gives a value.
    pub fn needs(&self) -> (bool, bool) {
        let plans = self.clauses().filter(|clause| self.kind == Intent::Frame && clause.shapes_plan()).count();
        (plans > 0, plans < self.phrases.len())
    }

    /// The rest of the request, read with a stand-in for each missing value that a phrase may give.
    fn rest(&self) -> Result<Draft, Box<Question>> {
        let mut clauses: Vec<_> = self.clauses().filter(|clause| !clause.shapes_plan()).collect();
        let mut stand_ins: Vec<Edit> = Vec::new();
        loop {
            let read = self.read(&stand_ins);
            let Some(wanted) = read.as_ref().err().filter(|asked| asked.about.is_empty()).and_then(|asked| asked.wants)
            else {
                return read;
            };
            let fills = |role: &Role| {
                let side = matches!(role.what, What::Depth | What::Width | What::Square) && role.part == wanted.part;
                *role == wanted || wanted.what == What::Size && side
            };
            let gives = |role: Role| {
                Some((role, clauses.iter().position(|clause| clause.names(role.what) || role.what == What::Square)?))
            };
            let Some((role, clause)) = targets(self.kind).map(|(_, role)| role).filter(fills).find_map(gives) else {
                return read;
            };
            clauses.remove(clause);
            let value = match role.what {
                What::Height => "3.5 m",
                What::Span => "6 m",
                What::Thickness if self.kind == Intent::Plate => "20 mm",
                What::Thickness => "150 mm",
                _ => "500 mm",
            };
            stand_ins.push(Edit { deed: Deed::Set(role), value: value.into() });
        }
    }

    /// The atoms that the quick model stopped on.
    fn atoms(&self) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(|at| self.roles[*at].what == What::Derived)
    }

    /// The phrases, each in quotation marks.
    pub fn task(&self) -> String {
        self.phrases.iter().map(|phrase| self.request.quote(phrase.clone())).collect::<Vec<_>>().join(" and ")
    }

    /// The request as the agent model sees it: the sentences with a phrase, and the values of the whole.
    pub fn shown(&self) -> String {
        let quote = |named: &Named| {
            let atoms = named.atoms.clone()?;
            match named.role.what {
                What::None if named.name.starts_with("other") => Some(self.request.around(atoms)),
                _ => self.request.is(*atoms.end(), "% percent").then(|| self.request.source(atoms).to_owned()),
            }
        };
        let sentence = |phrase: &RangeInclusive<usize>| self.request.source(self.request.sentence(*phrase.start()));
        let mut sentences: Vec<&str> = self.phrases.iter().map(sentence).collect();
        sentences.dedup();
        // A plan's rule needs only its own numbers.
        let (_, valued) = self.needs();
        let values: Vec<_> = self.values.iter().filter(|named| valued || named.role.what == What::Derived).collect();
        prompt::request(&sentences.join(" "), &values, &self.task(), quote)
    }

    /// What is asked where no model works the phrases out.
    pub fn question(&self) -> Question {
        let task = self.task();
        let question = match self.needs() {
            (true, false) => Question::new(format!(
                "Which plan does {task} mean? Give the stories of every bay, south row first, as in [[6, 4, 2], [6, 4, 2]]."
            ))
            .wanting(Role::of(What::Matrix, Part::None)),
            _ if self.phrases.len() > 1 => Question::new(format!("What do {task} come to? Say each as a number, with its name.")),
            _ => Question::new(format!("What value does {task} come to? Say it as a number, with its name.")),
        };
        question.about(self.atoms())
    }

    /// The question for when the model finds that `target` cannot be worked out.
    pub fn asking_for(&self, target: Option<Role>) -> Question {
        match (target, &self.clauses().collect::<Vec<_>>()[..]) {
            (Some(role), [clause]) if clause.names(role.what) => {
                let text = format!("What is {role}? I cannot work it out from {}.", self.task());
                Question::new(text).about(self.atoms()).wanting(role)
            }
            _ => self.question(),
        }
    }

    /// The question that offers `edits`; a plan may come with `others`, which follow its rule from other sides.
    pub fn offering(&self, edits: &[Edit], others: &[Edit]) -> Question {
        let (task, said) = (self.task(), edits.iter().map(Edit::to_string).collect::<Vec<_>>().join("; "));
        let text = format!("From {task} I work out that {said}. Is that right? If not, say what it should be.");
        let asked = Question::new(text).about(self.atoms());
        let [edit] = edits else { return asked.offering(vec![Choice::saying(said)]) };
        let offers = || std::iter::once(edit).chain(others);
        let sides: Vec<_> =
            offers().zip('a'..).filter_map(|(edit, letter)| Some(format!("({letter}) {}", edit.side()?))).collect();
        let text = match sides.join(", ").as_str() {
            "" => asked.text.clone(),
            sides => format!(
                "Which plan does {task} mean? These step down to {sides}. Each gives the stories of every bay, with the \
                 south row first. You may also give such a matrix."
            ),
        };
        Question { text, ..asked }
            .wanting(edit.role())
            .offering(offers().map(|edit| Choice::saying(&edit.value)).collect())
    }

    /// What the reader makes of the request with each of `edits` given as a reply, in place of the phrases.
    pub fn read(&self, edits: &[Edit]) -> Result<Draft, Box<Question>> {
        let mut exchange = self.exchange.clone();
        exchange.settled.roles.extend(self.atoms().map(|at| (at, Role::default())));
        for edit in edits {
            exchange = exchange.answered(&Question::default().wanting(edit.role()), &edit.value);
        }
        let request = Request::new(&exchange.text);
        reader::read(&request, self.guesses, self.earlier, &exchange.settled, Caution::default()).draft
    }

    /// The plan before the phrase shapes it.
    pub fn block(&self, edits: &[Edit]) -> Option<Matrix> {
        let draft = self.read(edits).ok();
        let unchanged =
            self.earlier.filter(|_| self.roles.iter().all(|role| matches!(role.what, What::None | What::Derived)));
        serde_json::from_value(draft.as_ref().map(|draft| &draft.spec).or(unchanged)?["stories"].clone()).ok()
    }

    /// Whether `question` arises from the edits: it is about their values, or they left unset what a phrase was for.
    pub fn blames_edits(&self, question: &Question) -> bool {
        question.about.is_empty() || question.about.iter().any(|at| *at >= self.roles.len())
    }

    /// Whether the request bears out that `edits`, which give `spec`, are what its phrases say.
    pub fn bears_out(&self, edits: &[Edit], spec: &Value) -> bool {
        // Each relation must hold in the spec as it ends up: among the edited values, and for every bay.
        let stale = |named: &Named| {
            let edited = edits.iter().any(|edit| edit.role() == named.role);
            edited || self.kind == Intent::Frame && matches!(named.role.what, What::Span | What::None)
        };
        let edited = edits.iter().map(|edit| Named::unplaced("", &edit.value, edit.role()));
        let spans = values::even_spans(spec).into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
        let values: Vec<Named> =
            self.values.iter().filter(|named| !stale(named)).cloned().chain(edited).chain(spans).collect();
        let witnesses: Vec<_> =
            self.clauses().map(|clause| Witness { clause, values: &values, kind: self.kind }).collect();
        // Words that nothing explains may qualify a phrase from afar, as "round up to 50" and "above level 4" do.
        let gives_span = |quote: &String| {
            let mut spans = values.iter().filter(|named| named.role.what == What::None && named.name == "span");
            spans.any(|span| {
                span.atoms.clone().is_some_and(|atoms| values::says_only_span(quote, self.request.source(atoms)))
            })
        };
        self.unused.iter().all(gives_span)
            && witnesses.iter().all(|witness| edits.iter().any(|edit| witness.bears_out(edit)))
            && edits.iter().all(|edit| witnesses.iter().any(|witness| witness.bears_out(edit)))
    }
}
