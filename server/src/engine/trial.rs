//! Decides one mutant: the likeliest killers first, then all that it can reach.

use rustc_hash::FxHashMap;

use super::attempt::{self, Ending};
use super::ledger::{Fate, Record};
use super::round::{Round, Scope};
use super::worker::Worker;
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{Impact, ItemRef, Target};
use crate::mutate::Edit;
use crate::prover::Failure;

/// How many of the nearest lemmas each early stage tries. Most mutants die in the first.
const STAGES_IN_FILE: [usize; 2] = [3, 12];
/// Compiling the files on the way costs far more than a few more proofs.
const STAGES_ACROSS_FILES: [usize; 1] = [16];

/// What the mutants of one definition share.
pub(super) struct Trials {
    pub definition: ItemRef,
    /// What killed this definition's other mutants, the latest last.
    pub killers: Vec<ItemRef>,
    /// Whether each slice that was tried without a mutant passed.
    controls: FxHashMap<Digest, bool>,
}

/// Files that have to be built before the mutant can be decided.
pub(super) type Needs = Vec<usize>;

impl Trials {
    pub fn new(definition: ItemRef) -> Self {
        Self { definition, killers: Vec::new(), controls: FxHashMap::default() }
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
        let mut stage = 0;
        while record.fate.is_none() {
            let open: Vec<Target> =
                impact.targets.iter().copied().filter(|target| !record.has_passed(round, target.item)).collect();
            if open.is_empty() {
                break;
            }
            let suspects = suspect.into_iter().chain(self.killers.iter().rev().take(2).copied());
            let targets = self.choose(round, &open, suspects.collect(), &mut stage);
            let slice = attempt::slice(round, self.definition, &targets);
            record.is_checked = true;
            match twice(|| attempt::attempt(worker, self.definition, &slice, Some(edit)))? {
                Ending::Failed(item, in_statement, failure)
                    if matches!(failure, Failure::Lost(_)) || self.control(worker, &slice, item)? =>
                {
                    self.killers.retain(|&killer| killer != item);
                    self.killers.push(item);
                    record.fate = Some(self.fate(round, item, in_statement, failure));
                }
                Ending::Failed(..) => {
                    let stale: Needs =
                        slice.files.keys().copied().filter(|&file| round.job.build_of(file).is_none()).collect();
                    return if stale.is_empty() { self.rebuild(round, edit, record, all_built) } else { Ok(stale) };
                }
                ending => {
                    record.has_drifted |= matches!(ending, Ending::Drifted);
                    record.pass(round, &targets);
                }
            }
        }
        Ok(Needs::new())
    }

    /// Decides by a plain rebuild, which needs no shortcut to be right.
    pub fn rebuild(&self, round: &Round, edit: &Edit, record: &mut Record, all_built: bool) -> Result<Needs> {
        let files = round.job.workspace.order.with_ancestors(attempt::rebuilt_files(round, self.definition.file()));
        let unbuilt: Needs = files.into_iter().filter(|&file| round.job.builds[file].get().is_none()).collect();
        if !unbuilt.is_empty() || !all_built || round.scope == Scope::Edited {
            return Ok([unbuilt, vec![self.definition.file()]].concat());
        }
        let (unit, item) = round.units(self.definition);
        tracing::info!("rebuilding for {} in {}", edit.operator.code(), unit.document.name(item));
        record.is_checked = true;
        match twice(|| attempt::rebuild(round, self.definition, edit))? {
            Ending::Failed(item, in_statement, failure) => {
                record.fate = Some(self.fate(round, item, in_statement, failure))
            }
            _ => {
                record.has_drifted = false;
                let whole = round.impact(unit.file, item);
                record.pass(round, &whole.targets.iter().map(|target| target.item).collect::<Vec<_>>());
            }
        }
        Ok(Needs::new())
    }

    /// The next targets, in order. Those in the definition's own file come before any other.
    fn choose(&self, round: &Round, open: &[Target], suspects: Vec<ItemRef>, stage: &mut usize) -> Vec<ItemRef> {
        let in_file = open.partition_point(|target| target.item.file == self.definition.file);
        let (open, stages) =
            if in_file > 0 { (&open[..in_file], &STAGES_IN_FILE[..]) } else { (open, &STAGES_ACROSS_FILES[..]) };
        let mut chosen: Vec<ItemRef> =
            suspects.into_iter().filter(|&suspect| open.iter().any(|target| target.item == suspect)).take(1).collect();
        if chosen.is_empty() {
            let is_lemma = |target: &Target| round.unit(target.item.file()).item(target.item.item()).is_lemma();
            let imports = |target: &Target| round.job.workspace.order.ancestors[target.item.file()].len();
            let mut likely: Vec<&Target> = open.iter().filter(|target| target.distance.is_some()).collect();
            if let Some(&count) = stages.get(*stage) {
                likely.sort_by_key(|target| (!is_lemma(target), target.distance, imports(target), target.item));
                let nearest = likely.first().map(|target| target.item.file);
                likely.retain(|target| Some(target.item.file) == nearest);
                likely.truncate(count);
            }
            // A stage pays only if it spares most of the work.
            let spares_files = likely.iter().map(|it| it.item.file).max() != open.last().map(|it| it.item.file);
            let spares_proofs = in_file > 0 && likely.len() * 2 <= open.len();
            let is_worthwhile = !likely.is_empty()
                && (spares_proofs || spares_files && *stage <= stages.len() || likely.len() * 20 <= open.len());
            chosen = if is_worthwhile {
                likely.iter().map(|it| it.item).collect()
            } else {
                open.iter().map(|it| it.item).collect()
            };
            *stage += 1;
        }
        chosen.extend(open.first().map(|first| first.item).filter(|&first| first == self.definition));
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }

    /// A failure is a kill only if the same steps pass without the mutant.
    fn control(&mut self, worker: &mut Worker, slice: &crate::graph::Slice, culprit: ItemRef) -> Result<bool> {
        let round = worker.round;
        let control = slice.up_to(culprit, |file| &**round.unit(file));
        let key = Digest::of(&control);
        if !self.controls.contains_key(&key) {
            let ending = twice(|| attempt::attempt(worker, self.definition, &control, None))?;
            if let Ending::Failed(item, _, failure) = &ending {
                tracing::info!("{} fails unmutated: {failure}", round.unit(item.file()).document.name(item.item()));
            }
            self.controls.insert(key, !matches!(ending, Ending::Failed(..)));
        }
        Ok(self.controls[&key])
    }

    fn fate(&self, round: &Round, item: ItemRef, in_statement: bool, failure: Failure) -> Fate {
        const LONGEST_MESSAGE: usize = 1000;
        let text = failure.to_string();
        // Coq's complaint comes after the context that it prints.
        let message = match text.char_indices().nth_back(LONGEST_MESSAGE) {
            Some((cut, _)) => format!("…{}", &text[cut..]),
            None => text,
        };
        match failure {
            Failure::Lost(_) => Fate::Lost(message),
            Failure::Rejected(_) if item == self.definition && in_statement => Fate::Invalid(message),
            _ => Fate::Failed {
                path: round.job.workspace.files[item.file()].path.clone(),
                identity: round.unit(item.file()).nodes[item.item()].identity,
                message,
                is_timeout: failure == Failure::OutOfTime,
            },
        }
    }
}

/// A lost process is replaced, and the check tried once more.
fn twice(mut check: impl FnMut() -> Result<Ending>) -> Result<Ending> {
    match check()? {
        Ending::Failed(_, _, Failure::Lost(_)) => check(),
        ending => Ok(ending),
    }
}
