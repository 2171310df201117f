//! Decides one mutant, and makes sure that a failure is its doing.

use std::collections::BTreeSet;
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::attempt::{self, Attempt, Check, ScreenedKill, WHOLE};
use super::fate::Fate;
use super::fork::Fork;
use super::ledger::{Record, skips_script};
use super::overlay_screening::{self, Screened};
use super::round::{Extent, Round};
use super::slicer::Slicer;
use super::stages::Stages;
use super::suspects::Suspects;
use super::worker::Worker;
use super::{control, fork_screening, likeness, recompile};
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Slice, Target, unsettled_lemmas};
use crate::mutate::Edit;
use crate::process::retried;
use crate::prover::Failure;

/// What the mutants of one definition share.
pub(super) struct Trials {
    pub definition: ItemRef,
    pub suspects: Suspects,
    slicer: Slicer,
    /// How far each mutant has come in overlays.
    stages: FxHashMap<Edit, Stages>,
    /// The open mutants that no overlay or fork has tried, in the order in which they will be decided.
    unscreened: Vec<Edit>,
    screened_kills: FxHashMap<Edit, ScreenedKill>,
}

/// Files that have to be built before the mutant can be decided.
pub(super) type Needs = Vec<usize>;

impl Trials {
    /// `mutants` are the definition's mutated sentences.
    pub fn new(definition: ItemRef, mutants: Vec<Vec<u8>>) -> Self {
        let slicer = Slicer::new(definition, mutants);
        let (suspects, stages, unscreened, screened_kills) = Default::default();
        Self { definition, suspects, slicer, stages, unscreened, screened_kills }
    }

    /// Tries in overlays the mutants that are to go through `impact`, so that they share the way there.
    pub fn begin(&mut self, worker: &mut Worker, impact: &Impact, mutants: &[(&Edit, &Record)]) -> Result<()> {
        let mut kills = Vec::new();
        self.unscreened.clear();
        for &(edit, record) in mutants {
            let open = if record.has_drifted() { Vec::new() } else { open_targets(worker.round, impact, record) };
            match overlay_screening::screen(worker, impact, open, edit, (&mut self.slicer, &self.suspects))? {
                Screened::Killed(kill, term) => {
                    self.suspects.add(kill.culprit);
                    kills.push((edit, kill, term));
                }
                Screened::Passed(stages) => _ = self.stages.insert(edit.clone(), stages),
                Screened::Untried => self.unscreened.push(edit.clone()),
            }
        }
        // Only now, since the REPL may have to leave that way.
        for (edit, kill, term) in kills {
            if likeness::is_the_same_in_place(worker, self.definition, edit, &term)? {
                self.screened_kills.insert(edit.clone(), kill);
            }
        }
        Ok(())
    }

    /// Goes on until `record` has a fate, all targets of `impact` have passed, or files are needed.
    pub fn decide(
        &mut self,
        worker: &mut Worker,
        impact: &Impact,
        edit: &Edit,
        record: &mut Record,
        all_built: bool,
    ) -> Result<Needs> {
        let round = worker.round;
        let mut stages = self.stages.remove(edit).unwrap_or_else(|| Stages::new(self.definition));
        record.forget_passes_under_drift();
        while record.fate.is_none() {
            let open = open_targets(round, impact, record);
            if open.is_empty() || self.take_screened_kill(round, &open, edit, record) {
                break;
            }
            let can_fork = self.waiting_from(edit).len() > 1;
            let targets = stages.next(round, &open, self.suspects.of(edit), can_fork, |targets| {
                self.slicer.slice(round, targets, edit)
            });
            if let Some(unsound) = self.check(worker, &targets, &open, edit, record)? {
                let stale =
                    Needs::from_iter(unsound.files.into_keys().filter(|&file| round.job.build_of(file).is_none()));
                return if stale.is_empty() { self.rebuild(round, edit, record, all_built) } else { Ok(stale) };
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
            if self.check(worker, &Vec::from_iter(reached.collect::<BTreeSet<_>>()), &[], edit, record)?.is_some() {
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
            Attempt::Failed(item, sentence, failure) => {
                record.fate = Some(Fate::new(round, self.definition, item, sentence, failure))
            }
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

    /// Runs `targets` with the mutant, and records how that went. Returns their slice if that fails
    /// without the mutant too.
    fn check(
        &mut self,
        worker: &mut Worker,
        targets: &[ItemRef],
        open: &[Target],
        edit: &Edit,
        record: &mut Record,
    ) -> Result<Option<Slice>> {
        let round = worker.round;
        let (run, slice) = self.with_unsettled(round, targets, open, edit, record);
        record.is_checked = true;
        self.fork(worker, &slice, &run, edit)?;
        if self.take_screened_kill(round, open, edit, record) {
            return Ok(None);
        }
        let check = Check::new(self.definition, &slice, edit);
        match retried(|| attempt::attempt(worker, &check), Attempt::is_lost)? {
            Attempt::Passed(drifted) => {
                record.drift(round, &drifted);
                record.pass(round, &run);
            }
            Attempt::Failed(item, sentence, failure)
                if !check.may_blame_shortcut(item, &failure)
                    && (failure.is_lost() || self.passes_unmutated(worker, &check, item, sentence)?) =>
            {
                self.kill(round, record, item, sentence, failure);
            }
            Attempt::Failed(.., failure) if slice.is_thin || slice.is_joined => {
                tracing::info!("a shortcut may be to blame: {failure}");
                self.slicer.distrust(&slice, &failure);
                return self.check(worker, targets, open, edit, record);
            }
            Attempt::Failed(..) => return Ok(Some(slice)),
        }
        Ok(None)
    }

    /// Tries the slice on `edit` and the mutants after it at once, if that pays.
    fn fork(&mut self, worker: &mut Worker, slice: &Slice, run: &[ItemRef], edit: &Edit) -> Result<()> {
        if let Some(fork) = Fork::plan(worker.round, self.definition, slice, run, self.waiting_from(edit)) {
            self.unscreened.retain(|edit| !fork.edits.contains(edit));
            self.screened_kills.extend(fork_screening::kills(worker, self.definition, slice, &fork)?);
        }
        Ok(())
    }

    /// This mutant and those after it, if no screening has tried it.
    fn waiting_from(&self, edit: &Edit) -> &[Edit] {
        self.unscreened.iter().position(|other| other == edit).map_or_default(|index| &self.unscreened[index..])
    }

    /// A screening admits lemmas as they were, so it says nothing of a mutant under which they may drift.
    fn take_screened_kill(&mut self, round: &Round, open: &[Target], edit: &Edit, record: &mut Record) -> bool {
        let kill = self.screened_kills.remove(edit);
        let kill =
            kill.filter(|kill| !record.has_drifted() && self.unsettled(round, &kill.ran, open, record).is_empty());
        kill.map(|kill| self.kill(round, record, kill.culprit, WHOLE, kill.failure)).is_some()
    }

    /// Adds to `targets` the lemmas that cannot be admitted as they were, and gives the slice for all.
    fn with_unsettled(
        &self,
        round: &Round,
        targets: &[ItemRef],
        open: &[Target],
        edit: &Edit,
        record: &Record,
    ) -> (Vec<ItemRef>, Slice) {
        let mut all = &record.drifted(round) | &targets.iter().copied().collect();
        loop {
            let run = Vec::from_iter(all.iter().copied());
            let slice = self.slicer.slice(round, &run, edit);
            all.extend(self.unsettled(round, &slice.run(), open, record));
            if all.len() == run.len() {
                return (run, slice);
            }
        }
    }

    /// The lemmas that may drift, and that the `ran` items use and do not include. Both lists are in order.
    fn unsettled(&self, round: &Round, ran: &[ItemRef], open: &[Target], record: &Record) -> Vec<ItemRef> {
        let (drifted, unit) = (record.drifted(round), |file: usize| &**round.unit(file));
        let is_open = |item: ItemRef| open.binary_search_by_key(&item, |target| target.item).is_ok();
        let all = unsettled_lemmas(self.definition, ran, |it| drifted.contains(&it) || is_open(it), unit);
        all.into_iter().filter(|&item| ran.binary_search(&item).is_err() && !skips_script(round, item)).collect()
    }

    fn kill(&mut self, round: &Round, record: &mut Record, culprit: ItemRef, sentence: usize, failure: Failure) {
        self.suspects.add(culprit);
        (record.fate, record.is_checked) = (Some(Fate::new(round, self.definition, culprit, sentence, failure)), true);
    }

    fn passes_unmutated(&mut self, worker: &mut Worker, check: &Check, culprit: ItemRef, until: usize) -> Result<bool> {
        Ok(control::passed(worker, check, culprit, until)?.map(|control| self.slicer.prefer(control)).is_some())
    }
}

fn open_targets(round: &Round, impact: &Impact, record: &Record) -> Vec<Target> {
    impact.targets.iter().copied().filter(|target| !record.has_passed(round, target.item)).collect()
}
