//! Takes one definition from its text to its mutants' verdicts.

use rustc_hash::FxHashMap;

use super::ledger::{Entry, Record, store_edits};
use super::round::{Extent, Round};
use super::suspects::Suspects;
use super::trial::{Needs, Trials};
use super::worker::Worker;
use super::{DefinitionOutcome, Mode, MutantOutcome, Verdict, listing};
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Unit};
use crate::mutate::Edit;

pub(super) enum Status {
    Done,
    /// To be taken up again once this round's builds are done.
    Postponed,
    Needs(Needs),
}

struct Definition<'a> {
    round: &'a Round<'a>,
    unit: &'a Unit,
    item: usize,
    name: String,
    /// Each with its edit. Those still pending are to be decided.
    mutants: Vec<(Edit, MutantOutcome)>,
    records: FxHashMap<Edit, Record>,
    /// Coq may be asked, and not just the cache.
    may_check: bool,
    all_built: bool,
}

pub(super) fn analyse(worker: &mut Worker, file: usize, item: usize, all_built: bool) -> Result<Status> {
    let (round, job) = (worker.round, worker.round.job);
    let unit: &Unit = round.unit(file);
    let may_check = round.extent == Extent::All || unit.facts(item).is_none();
    let Entry { mut edits, records } = job.ledger.take(round, unit, item);
    let mut is_lasting = true;
    if edits.is_none() && may_check {
        (edits, is_lasting) = listing::find_edits(worker, unit, item)?;
    }
    let Some(edits) = edits else { return Ok(Status::Done) };
    if is_lasting {
        store_edits(round, unit, item, &edits);
    }
    let name = unit.document.name(item);
    let mutants = listing::mutants(job, unit, item, edits.as_deref().unwrap_or_default());
    let mut definition = Definition { round, unit, item, name, mutants, records, may_check, all_built };
    let mut status = Status::Done;
    if definition.mutants.is_empty() && (edits.is_ok() || !job.request.settings.includes_definition(&definition.name)) {
        job.retract(file, item);
    } else if definition.mutants.is_empty() || job.request.mode == Mode::List {
        definition.publish(0, edits.clone().err());
    } else {
        let checked = definition.checked();
        status = definition.decide(worker)?;
        job.count(|work| work.mutants_checked += definition.checked() - checked);
        if definition.checked() > checked {
            worker.replace_if_bloated();
        }
    }
    job.ledger.put(unit, item, Entry { edits: is_lasting.then_some(edits), records: definition.records });
    Ok(status)
}

impl Definition<'_> {
    fn decide(&mut self, worker: &mut Worker) -> Result<Status> {
        let (round, job) = (self.round, self.round.job);
        let mutated = self.mutants.iter().map(|(edit, _)| edit.apply(&self.unit.document.statement(self.item).text));
        let mut trials = Trials::new(ItemRef::new(self.unit.file, self.item), mutated.collect());
        let in_file = Impact::new(self.unit, self.item);
        // A lemma that the save has added or mended need not wait for the build either.
        self.may_check |= in_file.lemmas.iter().any(|lemma| self.unit.facts(lemma.item()).is_none());
        let mut not_counted = in_file.unproved.len();
        let mut needs = self.advance(worker, &mut trials, &in_file, false)?;
        let is_open = |definition: &Self| definition.mutants.iter().any(|(_, mutant)| definition.is_open(mutant));
        let is_postponed = is_open(self) && !self.all_built;
        if is_open(self) && self.all_built && needs.is_empty() {
            let mut whole = round.impact(self.unit.file, self.item);
            let is_whole = !whole.targets.iter().any(|target| job.is_cut_off(target.item.file()));
            whole.exclude(|file| job.is_blocked(file));
            needs = round.unknown_files(self.unit.file, &whole);
            if needs.is_empty() {
                if whole.targets.len() > in_file.targets.len() && self.checked() > 0 {
                    self.publish(not_counted, None);
                }
                let outdated = round.outdated_files(self.unit.file, &whole);
                if !outdated.is_empty() {
                    whole.targets.retain(|target| target.distance.is_some());
                }
                needs = self.advance(worker, &mut trials, &whole, is_whole && outdated.is_empty())?;
                needs.extend(outdated.into_iter().filter(|_| is_open(self)));
                if self.mutants.iter().any(|(_, mutant)| mutant.verdict.is_live()) {
                    not_counted = whole.unproved.len();
                }
            }
        }
        self.publish(not_counted, None);
        Ok(match needs {
            _ if is_postponed => Status::Postponed,
            needs if needs.is_empty() => Status::Done,
            needs => Status::Needs(needs),
        })
    }

    /// Takes each open mutant through `impact`. One that passes the `whole` of it is live.
    fn advance(&mut self, worker: &mut Worker, trials: &mut Trials, impact: &Impact, is_whole: bool) -> Result<Needs> {
        let (round, request) = (self.round, self.round.job.request);
        self.load_records();
        let has_passed = |record: &Record| {
            !record.has_drifted() && impact.targets.iter().all(|target| record.has_passed(round, target.item))
        };
        let is_undecided = |record: &Record| self.may_check && record.fate.is_none() && !has_passed(record);
        let open = self.mutants.iter().filter(|(_, mutant)| self.is_open(mutant));
        let mut undecided = Vec::new();
        for (edit, mutant) in open {
            if let Some(record) = self.records.get(edit).filter(|record| is_undecided(record)) {
                trials.suspects.recall(round, impact, edit, mutant);
                undecided.push((edit, record));
            }
        }
        if request.mode == Mode::Fast {
            trials.begin(worker, impact, &undecided)?;
        }
        let undecided = Vec::from_iter(undecided.into_iter().map(|(edit, _)| edit.clone()));
        let mut needs = Needs::new();
        for index in 0..self.mutants.len() {
            let (edit, mutant) = &self.mutants[index];
            if mutant.verdict != Verdict::Pending {
                continue;
            }
            let Some(mut record) = self.records.remove(edit) else { continue };
            if undecided.contains(edit) {
                needs.extend(match request.mode {
                    Mode::Fast => trials.decide(worker, impact, edit, &mut record, self.all_built)?,
                    _ => trials.rebuild(round, edit, &mut record, self.all_built)?,
                });
                if is_whole && record.has_drifted() && record.fate.is_none() && needs.is_empty() {
                    needs.extend(trials.follow_drift(worker, edit, &mut record, self.all_built)?);
                }
                if let Some(killer) = record.fate.as_ref().and_then(|fate| fate.culprit(round)) {
                    Suspects::store(round, mutant, killer);
                }
            }
            record.store(round, self.unit, self.item, edit, &impact.targets, is_whole);
            let verdict = match &record.fate {
                Some(fate) => fate.verdict(round),
                None if !is_whole || !has_passed(&record) => Verdict::Pending,
                None if impact.lemmas.is_empty() => Verdict::Unspecified,
                None => Verdict::Underspecified,
            };
            if record.is_checked && verdict != Verdict::Pending {
                log_floor(round, trials.definition, impact, &record);
            }
            self.records.insert(edit.clone(), record);
            self.mutants[index].1.verdict = verdict;
        }
        Ok(needs)
    }

    /// For the pending mutants, as far as this round can know them.
    fn load_records(&mut self) {
        let (round, request) = (self.round, self.round.job.request);
        let path = &round.job.workspace.files[self.unit.file].path;
        let is_forced = request.mode != Mode::Fast
            || request.check_again.iter().any(|(file, name)| file == path && *name == self.name);
        for (edit, _) in self.mutants.iter().filter(|(_, mutant)| mutant.verdict == Verdict::Pending) {
            let stored = || {
                if is_forced {
                    Some(Record::default())
                } else {
                    Record::load(round, self.unit, self.item, edit, self.all_built)
                }
            };
            let Some(mut record) = self.records.remove(edit).or_else(stored) else { continue };
            record.fate.take_if(|fate| fate.is_in_blocked_file(round));
            self.records.insert(edit.clone(), record);
        }
    }

    fn is_open(&self, mutant: &MutantOutcome) -> bool {
        mutant.verdict == Verdict::Pending
            && self.round.job.request.only_mutant.as_ref().is_none_or(|id| *id == mutant.id)
    }

    fn checked(&self) -> usize {
        self.records.values().filter(|record| record.is_checked).count()
    }

    fn publish(&self, proofs_not_counted: usize, not_analysed: Option<String>) {
        let document = &self.unit.document;
        let outcome = DefinitionOutcome {
            name: self.name.clone(),
            name_span: document.name_span(self.item),
            span: document.statement(self.item).span.clone(),
            mutants: self.mutants.iter().map(|(_, mutant)| mutant.clone()).collect(),
            proofs_not_counted,
            not_analysed,
        };
        self.round.job.publish(self.unit.file, self.item, outcome, self.checked());
    }
}

/// No engine can do with less than the items that decide the verdict, here at their unmutated cost.
fn log_floor(round: &Round, definition: ItemRef, impact: &Impact, record: &Record) {
    let deciding: Vec<ItemRef> = match &record.fate {
        Some(fate) => [definition].into_iter().chain(fate.culprit(round)).collect(),
        None => impact.targets.iter().filter(|target| target.distance.is_some()).map(|target| target.item).collect(),
    };
    let seconds: f64 = deciding.iter().map(|item| round.unit(item.file()).cpu(item.item()).as_secs_f64()).sum();
    tracing::debug!(spent = "the floor, which is part of the rest", seconds);
}
