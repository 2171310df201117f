//! Once every verdict is out, says why each survivor lives and, on request, how firm each kill is.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::environment::BINARY;
use super::guest::{self, Guest};
use super::job::Job;
use super::round::{Extent, Round};
use super::script::steps;
use super::seat::Gait;
use super::{
    Audience, DefinitionOutcome, Event, FileOutcome, Mode, MutantOutcome, Questioned, Request, Verdict, schedule,
    threads,
};
use crate::digest::Digest;
use crate::error::Result;
use crate::explain::{Difference, Explainer};
use crate::graph::{Treatment, Unit};
use crate::prover::{Repl, Reply};
use crate::syntax::{confine, split};
use crate::testing::{Call, TestingLibrary};

/// One definition, with a REPL of its own: testing loads libraries and can use much memory, which
/// must not touch a verdict.
pub(super) struct Inquiry<'a> {
    pub round: &'a Round<'a>,
    pub unit: &'a Unit,
    pub item: usize,
    pub library: &'a TestingLibrary,
    pub guest: &'a mut Guest,
    allowance: &'a Allowance,
}

/// Once this is used up, only the cache is asked.
struct Allowance {
    /// What may be spent in any case.
    granted: Duration,
    /// What the verdicts took.
    matched: Duration,
    /// The longest question so far. There has to be room for another like it.
    longest: Mutex<Duration>,
    /// When the testing library was ready. That is compiled only once for each installation of Coq.
    start: OnceLock<Instant>,
}

/// In a batch, this takes at most as long again as `spent`, the time that the verdicts took.
pub(super) fn add(job: &Job, files: &mut [FileOutcome], spent: Duration) -> Result<()> {
    let request = job.request;
    let is_wanted = |file: &FileOutcome, definition: &DefinitionOutcome| {
        let questions_kills = request.kills.include(&file.path, &definition.name);
        definition.mutants.iter().any(|mutant| is_asked_for(request, mutant, questions_kills))
    };
    let mut files: Vec<_> = files.iter_mut().filter(|it| it.definitions.iter().any(|of| is_wanted(it, of))).collect();
    if files.is_empty() || request.mode == Mode::List {
        return Ok(());
    }
    files.sort_by_key(|file| request.files.iter().position(|path| *path == file.path));
    build_users(job, &files)?;
    let is_limited = job.engine.audience == Audience::Batch && request.kills != Questioned::All;
    let granted = if is_limited { Duration::from_secs(request.settings.explain_time) } else { Duration::MAX };
    let allowance = &Allowance { granted, matched: spent, longest: Mutex::default(), start: OnceLock::new() };
    let (round, library) = (Round::new(job, Extent::All), job.engine.testing_library()?);

    let explain_file = |file: &mut FileOutcome| -> Result<()> {
        let Some(index) = job.workspace.index_of(&file.path) else { return Ok(()) };
        let (unit, mut guest) = (round.unit(index), Guest::new(library.flags().into(), Gait::Statements));
        (job.emit)(Event::Progress { done: 1.0, activity: format!("explaining {}", file.path.display()) });
        for number in 0..file.definitions.len() {
            let definition = &file.definitions[number];
            let is_its_item = |&item: &usize| unit.document.statement(item).span == definition.span;
            let item = is_wanted(file, definition).then(|| (0..unit.nodes.len()).find(is_its_item));
            let Some(item) = item.flatten() else { continue };
            let definition = &mut file.definitions[number];
            let mut inquiry = Inquiry { round: &round, unit, item, library: &library, guest: &mut guest, allowance };
            inquiry.explain(definition, request.kills.include(&file.path, &definition.name))?;
            (job.emit)(Event::Explained { path: file.path.clone(), outcome: definition.clone() });
            guest.replace_if_bloated(job);
        }
        Ok(())
    };
    let queue = Mutex::new(files.into_iter());
    threads::run(job.workers, |_| std::iter::from_fn(|| queue.lock().next()).try_for_each(explain_file))
}

fn is_asked_for(request: &Request, mutant: &MutantOutcome, questions_kills: bool) -> bool {
    let is_of_a_kind = if mutant.verdict.killer().is_some() {
        questions_kills
    } else {
        request.settings.explain && mutant.verdict.is_live()
    };
    is_of_a_kind && request.only_mutant.as_ref().is_none_or(|id| *id == mutant.id)
}

/// A kill needs no later file to be built, but finding the statements that depend on it does.
fn build_users(job: &Job, files: &[&mut FileOutcome]) -> Result<()> {
    let is_questioned = |file: &&&mut FileOutcome| {
        file.definitions.iter().any(|definition| job.request.kills.include(&file.path, &definition.name))
    };
    let questioned = files.iter().filter(is_questioned).filter_map(|file| job.workspace.index_of(&file.path));
    let users: Vec<usize> = questioned.flat_map(|file| job.workspace.order.descendants[file].clone()).collect();
    schedule::run(&Round::new(job, Extent::All), &[], &users).map(drop)
}

impl Allowance {
    fn spent(&self) -> Duration {
        self.start.get().map_or_default(Instant::elapsed)
    }

    fn is_used_up(&self) -> bool {
        self.spent() > self.granted.max(self.matched.saturating_sub(*self.longest.lock()))
    }

    /// After a question that began when `before` had been spent.
    fn record(&self, before: Duration) {
        let mut longest = self.longest.lock();
        *longest = (*longest).max(self.spent() - before);
    }
}

impl Inquiry<'_> {
    /// Stands just before the definition.
    pub fn repl(&mut self) -> Result<Reply<&mut Repl>> {
        self.prepare()?;
        self.guest.repl(self.round, self.unit.file, self.item)
    }

    /// Lets a REPL load the testing library. The allowance runs from then on.
    pub fn prepare(&self) -> Result<()> {
        let job = self.round.job;
        job.engine.install(self.library, job.cancel)?;
        self.allowance.start.get_or_init(Instant::now);
        Ok(())
    }

    /// What the cache has for this definition and `question`, or else what `work` finds if there is time.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &mut self,
        question: impl std::hash::Hash,
        work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let job = self.round.job;
        job.cancel.check()?;
        let key = Digest::of(("explanation", *BINARY, self.library.key, self.unit.nodes[self.item].meaning, question));
        let place = (job.workspace.files[self.unit.file].path.clone(), self.unit.document.name(self.item));
        let known = job.engine.cache.get(key).filter(|_| !job.request.check_again.contains(&place));
        if known.is_some() || self.allowance.is_used_up() {
            return Ok(known);
        }
        let before = self.allowance.spent();
        let (found, is_lasting) = guest::answer(self, |inquiry| inquiry.guest, work)?;
        self.allowance.record(before);
        if is_lasting {
            job.engine.cache.put(key, &found);
        }
        Ok(Some(found))
    }

    pub fn with_explainer<T>(&mut self, work: impl FnOnce(&mut Explainer) -> Result<T>) -> Result<Reply<T>> {
        let job = self.round.job;
        let definition: Vec<_> = steps(self.unit, self.item, Treatment::Run, None).into_iter().map(Vec::from).collect();
        let limit = job.time_limit(self.unit.cpu(self.item));
        match self.repl()? {
            Ok(repl) => work(&mut Explainer { repl, cancel: job.cancel, definition: &definition, limit }).map(Ok),
            Err(failure) => Ok(Err(failure)),
        }
    }

    fn explain(&mut self, definition: &mut DefinitionOutcome, questions_kills: bool) -> Result<()> {
        let request = self.round.job.request;
        let mut witnessed = Vec::new();
        for (index, mutant) in definition.mutants.iter_mut().enumerate() {
            // One mutant's fix depends on the others that it could kill.
            let is_live = mutant.verdict.is_live();
            let is_wanted = (is_live && request.settings.explain) || is_asked_for(request, mutant, questions_kills);
            let Some(sentence) = is_wanted.then(|| self.mutated(mutant)).flatten() else { continue };
            if let Some(killer) = mutant.verdict.killer() {
                mutant.explanation.kill = self.question_kill(&sentence, killer)?;
                if !mutant.is_brittle() {
                    continue;
                }
            }
            let (difference, call) = self.compare(&sentence)?;
            if is_live && matches!(difference, Difference::Equivalent(_)) {
                mutant.verdict = Verdict::Equivalent;
            } else if is_live && definition.proofs_not_counted > 0 {
                mutant.explanation.would_kill = self.would_kill(&sentence)?;
            }
            mutant.explanation.difference = Some(difference);
            witnessed.extend(call.filter(|_| is_live).map(|call| (index, sentence, call)));
        }
        if request.settings.explain {
            self.excuse(&mut definition.mutants)?;
        }
        self.offer_fixes(&mut definition.mutants, &witnessed)
    }

    fn compare(&mut self, sentence: &[u8]) -> Result<(Difference, Option<Call>)> {
        let compared = self.remembered(("difference", sentence), |inquiry| {
            let (_, started) = (inquiry.repl()?, Instant::now());
            let compared = inquiry.with_explainer(|explainer| explainer.compare(sentence))?;
            let (seconds, definition) = (started.elapsed().as_secs_f64(), inquiry.unit.document.name(inquiry.item));
            tracing::debug!(spent = "comparing survivors", seconds, definition);
            Ok(compared
                .unwrap_or_else(|failure| (Difference::Unknown(format!("Coq cannot reach it: {failure}")), None)))
        })?;
        Ok(compared.unwrap_or((Difference::Postponed, None)))
    }

    /// `None` if the replacement has bytes that are not UTF-8, which an outcome does not keep.
    fn mutated(&self, mutant: &MutantOutcome) -> Option<Vec<u8>> {
        let document = &self.unit.document;
        let (file, whole) = (document.source.bytes(), &document.statement(self.item).span);
        let replacement = Some(&mutant.replacement).filter(|text| !text.contains(char::REPLACEMENT_CHARACTER))?;
        let text = [&file[whole.start..mutant.span.start], replacement.as_bytes(), &file[mutant.span.end..whole.end]];
        let sentence = split(&text.concat(), &mut document.dotted.clone()).sentences.into_iter().next()?;
        Some(confine(&sentence.text).into_owned())
    }
}
