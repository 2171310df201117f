//! Decides one mutant, and makes sure that a failure is its doing.

use std::collections::BTreeSet;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::attempt::{self, Attempt, Check, WHOLE};
use super::control;
use super::fork::Fork;
use super::ledger::{Fate, Record};
use super::recompile;
use super::round::{Extent, Round};
use super::screening;
use super::slicer::{Slicer, cost};
use super::stages::Stages;
use super::worker::Worker;
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Slice, Target};
use crate::mutate::Edit;
use crate::process::retried;
use crate::prover::Failure;

/// What the mutants of one definition share.
pub(super) struct Trials {
    pub definition: ItemRef,
    /// What killed this definition's other mutants, the latest last.
    killers: Vec<ItemRef>,
    slicer: Slicer,
    /// The open mutants that no screening has tried, in the order in which they will be decided.
    pub unscreened: Vec<Edit>,
    screened_kills: FxHashMap<Edit, (ItemRef, Failure)>,
}

/// Files that have to be built before the mutant can be decided.
pub(super) type Needs = Vec<usize>;

impl Trials {
    /// `mutants` are the definition's mutated sentences.
    pub fn new(definition: ItemRef, mutants: Vec<Vec<u8>>) -> Self {
        let slicer = Slicer::new(definition, mutants);
        Self { definition, killers: Vec::new(), slicer, unscreened: Vec::new(), screened_kills: FxHashMap::default() }
    }

    /// Goes on until `record` has a fate, all targets of `impact` have passed, or files are needed.
    pub fn decide(
        &mut self,
        worker: &mut Worker,
        impact: &Impact,
        edit: &Edit,
        suspect: Option<ItemRef>,
        record: &mut Record,
        all_built: bool,
    ) -> Result<Needs> {
        let round = worker.round;
        let mut stages = Stages::new(self.definition);
        self.take_screened_kill(round, edit, record);
        while record.fate.is_none() {
            let open: Vec<Target> =
                impact.targets.iter().copied().filter(|target| !record.has_passed(round, target.item)).collect();
            if open.is_empty() {
                break;
            }
            let suspects = suspect.into_iter().chain(self.killers.iter().rev().take(2).copied());
            let targets =
                stages.next(round, &open, suspects, |targets| cost(round, &self.slicer.slice(round, targets, edit)));
            match self.check(worker, &targets, edit, record)? {
                None if record.fate.is_some() => {}
                None => record.pass(round, &targets),
                Some(unsound) => {
                    let stale: Needs =
                        unsound.files.keys().copied().filter(|&file| round.job.build_of(file).is_none()).collect();
                    return if stale.is_empty() { self.rebuild(round, edit, record, all_built) } else { Ok(stale) };
                }
            }
        }
        Ok(Needs::new())
    }

    /// For a survivor under which lemmas drifted: runs those together with all that uses them.
    pub fn follow_drift(
        &mut self,
        worker: &mut Worker,
        edit: &Edit,
        record: &mut Record,
        all_built: bool,
    ) -> Result<Needs> {
        let round = worker.round;
        let needs = self.needs_to_rebuild(round, all_built);
        if !needs.is_empty() {
            return Ok(needs);
        }
        while record.fate.is_none() {
            let drifted = record.drifted(round);
            let reached = drifted.iter().flat_map(|lemma| round.impact(lemma.file(), lemma.item()).targets);
            let reached = reached.map(|target| target.item).filter(|item| !round.job.is_blocked(item.file()));
            if self.check(worker, &Vec::from_iter(reached.collect::<BTreeSet<_>>()), edit, record)?.is_some() {
                return self.rebuild(round, edit, record, all_built);
            }
            if record.fate.is_none() && record.drifted(round) == drifted {
                record.survive(round, self.definition);
                break;
            }
        }
        Ok(Needs::new())
    }

    /// Decides by a plain rebuild, which needs no shortcut to be right.
    pub fn rebuild(&self, round: &Round, edit: &Edit, record: &mut Record, all_built: bool) -> Result<Needs> {
        let needs = self.needs_to_rebuild(round, all_built);
        if !needs.is_empty() {
            return Ok(needs);
        }
        let ((unit, item), started) = (round.units(self.definition), Instant::now());
        record.is_checked = true;
        match retried(|| recompile::rebuild(round, self.definition, edit), Attempt::is_lost)? {
            Attempt::Failed(item, sentence, failure) => record.fate = Some(self.fate(round, item, sentence, failure)),
            Attempt::Passed(_) => record.survive(round, self.definition),
        }
        let seconds = started.elapsed().as_secs_f64();
        tracing::debug!(
            spent = "plain rebuilds",
            seconds,
            mutant = edit.operator.code(),
            definition = unit.document.name(item)
        );
        Ok(Needs::new())
    }

    fn needs_to_rebuild(&self, round: &Round, all_built: bool) -> Needs {
        let files = round.job.workspace.order.with_ancestors(recompile::rebuilt_files(round, self.definition.file()));
        let unbuilt: Needs = files.into_iter().filter(|&file| round.job.builds[file].get().is_none()).collect();
        let is_ready = unbuilt.is_empty() && all_built && round.extent == Extent::All;
        if is_ready { unbuilt } else { [unbuilt, vec![self.definition.file()]].concat() }
    }

    /// Runs `targets` with the mutant, and records a failure or any drift. Returns their slice if
    /// that fails without the mutant too.
    fn check(
        &mut self,
        worker: &mut Worker,
        targets: &[ItemRef],
        edit: &Edit,
        record: &mut Record,
    ) -> Result<Option<Slice>> {
        let round = worker.round;
        // A lemma that has drifted cannot be admitted as it was.
        let run = Vec::from_iter(&record.drifted(round) | &targets.iter().copied().collect());
        let slice = self.slicer.slice(round, &run, edit);
        record.is_checked = true;
        self.screen(worker, &slice, &run, edit)?;
        if self.take_screened_kill(round, edit, record) {
            return Ok(None);
        }
        let check = Check { definition: self.definition, slice: &slice, until: WHOLE, edit: Some(edit), fork: None };
        match retried(|| attempt::attempt(worker, &check), Attempt::is_lost)? {
            Attempt::Passed(drifted) => record.drift(round, &drifted),
            Attempt::Failed(item, sentence, failure)
                if !check.may_blame_shortcut(item, &failure)
                    && (matches!(failure, Failure::Lost(_))
                        || self.passes_unmutated(worker, &check, item, sentence)?) =>
            {
                self.kill(round, record, item, sentence, failure);
            }
            Attempt::Failed(.., failure) if slice.is_thin || slice.is_joined => {
                tracing::info!("a shortcut may be to blame: {failure}");
                self.slicer.distrust(&slice, &failure);
                return self.check(worker, targets, edit, record);
            }
            Attempt::Failed(..) => return Ok(Some(slice)),
        }
        Ok(None)
    }

    /// Tries the slice on `edit` and the mutants after it at once, if that pays.
    fn screen(&mut self, worker: &mut Worker, slice: &Slice, run: &[ItemRef], edit: &Edit) -> Result<()> {
        let edits = Vec::from_iter(self.unscreened.iter().skip_while(|other| *other != edit));
        if let Some(fork) = Fork::plan(worker.round, self.definition, slice, run, &edits) {
            self.unscreened.retain(|edit| !fork.edits.contains(edit));
            self.screened_kills.extend(screening::kills(worker, self.definition, slice, &fork)?);
        }
        Ok(())
    }

    /// A screening admits lemmas as they were, so it says nothing of a mutant under which some have drifted.
    fn take_screened_kill(&mut self, round: &Round, edit: &Edit, record: &mut Record) -> bool {
        let kill = self.screened_kills.remove(edit).filter(|_| !record.has_drifted());
        kill.map(|(culprit, failure)| self.kill(round, record, culprit, WHOLE, failure)).is_some()
    }

    fn kill(&mut self, round: &Round, record: &mut Record, culprit: ItemRef, sentence: usize, failure: Failure) {
        self.killers.retain(|&killer| killer != culprit);
        self.killers.push(culprit);
        (record.fate, record.is_checked) = (Some(self.fate(round, culprit, sentence, failure)), true);
    }

    fn passes_unmutated(&mut self, worker: &mut Worker, check: &Check, culprit: ItemRef, until: usize) -> Result<bool> {
        Ok(control::passed(worker, check, culprit, until)?.map(|control| self.slicer.prefer(control)).is_some())
    }

    fn fate(&self, round: &Round, item: ItemRef, sentence: usize, failure: Failure) -> Fate {
        const LONGEST_MESSAGE: usize = 1000;
        let text = failure.to_string();
        // Coq's complaint comes after the context that it prints.
        let message = match text.char_indices().nth_back(LONGEST_MESSAGE) {
            Some((cut, _)) => format!("…{}", &text[cut..]),
            None => text,
        };
        match failure {
            Failure::Lost(_) => Fate::Lost(message),
            Failure::Rejected(_) if item == self.definition && sentence == 0 => Fate::Invalid(message),
            _ => Fate::Failed {
                path: round.job.workspace.files[item.file()].path.clone(),
                identity: round.unit(item.file()).nodes[item.item()].identity,
                message,
                is_timeout: failure == Failure::OutOfTime,
            },
        }
    }
}
