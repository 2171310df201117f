//! Shares a round's builds and definitions among the workers. A file's mutants start as soon as
//! that file is built, and one worker takes its definitions in order, so that its REPL only moves on.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use parking_lot::{Condvar, Mutex};

use super::definition::{self, Status};
use super::round::{Extent, Round};
use super::worker::Worker;
use super::{Event, build, selection, threads};
use crate::error::{Error, Result};

/// A second REPL has to walk the file too, which only pays for this many definitions.
const WORTH_SPLITTING: usize = 6;
/// What a byte of source costs to build, against a unit of [`selection::weight`] to analyse.
const BUILD_WEIGHT: f64 = 4.0;

enum Task {
    Build(usize),
    /// A file that is built, whose definitions are not listed yet.
    Open(usize),
    Definition(usize, usize),
}

#[derive(Default)]
struct Claim {
    file: usize,
    items: VecDeque<usize>,
    /// The progress that each item stands for.
    share: f64,
}

#[derive(Default)]
struct Board {
    /// Each with the size of the longest chain of builds that waits for it.
    unbuilt: Vec<(usize, usize)>,
    building: usize,
    unopened: Vec<usize>,
    /// One for each worker.
    claimed: Vec<Claim>,
    /// Definitions that need later files, by file.
    postponed: BTreeMap<usize, VecDeque<usize>>,
    busy: usize,
    demands: BTreeSet<usize>,
    failure: Option<Error>,
    done: f64,
    total: f64,
}

/// Checks the definitions of `files` once `needed` is built. Returns the files that some of them still need.
pub(super) fn run(round: &Round, files: &[usize], needed: &[usize]) -> Result<BTreeSet<usize>> {
    let (job, order) = (round.job, &round.job.workspace.order);
    if files.is_empty() && needed.is_empty() || (round.extent == Extent::Edited && round.last_build(files[0]).is_none())
    {
        return Ok(BTreeSet::new());
    }
    let imports = files.iter().flat_map(|&file| order.requires[file].iter().copied());
    let mut unbuilt = order.with_ancestors(needed.iter().copied().chain(imports));
    unbuilt.retain(|&file| job.builds[file].get().is_none());
    let mut chains = vec![0; job.builds.len()];
    for &file in unbuilt.iter().rev() {
        chains[file] += size(round, file);
        order.requires[file].iter().for_each(|&other| chains[other] = chains[other].max(chains[file]));
    }
    let board = Board {
        total: unbuilt.iter().map(|&file| BUILD_WEIGHT * size(round, file) as f64).sum::<f64>()
            + files.iter().map(|&file| selection::weight(job, file) as f64).sum::<f64>(),
        unbuilt: unbuilt.iter().map(|&file| (file, chains[file])).collect(),
        unopened: files.to_vec(),
        claimed: (0..job.workers).map(|_| Claim::default()).collect(),
        ..Board::default()
    };
    let (board, changed) = (Mutex::new(board), Condvar::new());
    threads::run(job.workers, |number| {
        work(round, number, &board, &changed);
        Ok(())
    })?;
    let board = board.into_inner();
    board.failure.map_or(Ok(board.demands), Err)
}

fn work(round: &Round, number: usize, board: &Mutex<Board>, changed: &Condvar) {
    let mut worker = Worker::new(round);
    let mut state = board.lock();
    while state.failure.is_none() {
        let Some(task) = state.next(round, number) else {
            if state.busy == 0 {
                break;
            }
            changed.wait(&mut state);
            continue;
        };
        state.busy += 1;
        let all_built = state.unbuilt.is_empty() && state.building == 0;
        drop(state);
        let performing = std::panic::AssertUnwindSafe(|| perform(&mut worker, &task, all_built));
        let result = std::panic::catch_unwind(performing).unwrap_or_else(|_| Err(threads::panicked()));
        state = board.lock();
        state.busy -= 1;
        match result {
            Ok(result) => state.record(round, number, &task, result),
            Err(error) => _ = state.failure.get_or_insert(error),
        }
        changed.notify_all();
    }
}

enum Performed {
    Built,
    Listed(Vec<usize>),
    Checked(Status),
}

fn perform(worker: &mut Worker, task: &Task, all_built: bool) -> Result<Performed> {
    let round = worker.round;
    round.job.cancel.check()?;
    Ok(match *task {
        Task::Build(file) => build::build(round, file).map(|()| Performed::Built)?,
        Task::Open(file) => {
            round.job.announce(file);
            let is_loadable = match round.extent {
                Extent::Edited => round.job.imports_key(file).is_some() && !round.job.is_blocked(file),
                Extent::All => round.job.build_of(file).is_some(),
            };
            Performed::Listed(if is_loadable { selection::definitions(round, file) } else { Vec::new() })
        }
        Task::Definition(file, item) => Performed::Checked(definition::analyse(worker, file, item, all_built)?),
    })
}

impl Board {
    fn next(&mut self, round: &Round, number: usize) -> Option<Task> {
        let job = round.job;
        let is_settled = |file: &usize| job.builds[*file].get().is_some();
        let has_imports = |file: usize| job.workspace.order.requires[file].iter().all(is_settled);
        let ready = self.unbuilt.iter().enumerate().filter(|(_, (file, _))| has_imports(*file));
        if let Some((index, _)) = ready.max_by_key(|(_, (_, chain))| *chain) {
            self.building += 1;
            return Some(Task::Build(self.unbuilt.remove(index).0));
        }
        let all_built = self.unbuilt.is_empty() && self.building == 0;
        if self.claimed[number].items.is_empty() {
            let is_ready = |file: &usize| match round.extent {
                _ if job.request.since.is_some() => all_built,
                Extent::Edited => has_imports(*file),
                Extent::All => is_settled(file),
            };
            // Postponed checks are the longest, and would leave the other workers idle if they came last.
            let is_urgent = all_built && !self.postponed.is_empty();
            if let Some(index) = self.unopened.iter().position(is_ready).filter(|_| !is_urgent) {
                return Some(Task::Open(self.unopened.remove(index)));
            }
            self.claimed[number] = match self.postponed.first_entry().filter(|_| all_built) {
                Some(entry) => Claim { file: *entry.key(), items: entry.remove(), share: 0.0 },
                None => self.split_largest(round)?,
            };
        }
        let claim = &mut self.claimed[number];
        Some(Task::Definition(claim.file, claim.items.pop_front()?))
    }

    fn split_largest(&mut self, round: &Round) -> Option<Claim> {
        let largest =
            self.claimed.iter_mut().max_by_key(|claim| claim.items.len()).filter(|_| round.extent == Extent::All)?;
        // Postponed definitions need no REPL.
        let least = if largest.share == 0.0 { 1 } else { WORTH_SPLITTING };
        let kept = Some(largest.items.len()).filter(|&length| length >= least)? / 2;
        Some(Claim { items: largest.items.split_off(kept), ..*largest })
    }

    fn record(&mut self, round: &Round, number: usize, task: &Task, result: Performed) {
        let (Task::Build(file) | Task::Open(file) | Task::Definition(file, _)) = *task;
        let mut verb = "checking";
        match (result, task) {
            (Performed::Built, _) => {
                self.building -= 1;
                self.done += BUILD_WEIGHT * size(round, file) as f64;
                verb = "built";
            }
            (Performed::Listed(items), _) => {
                let share = selection::weight(round.job, file) as f64 / (items.len() + 1) as f64;
                self.done += share;
                self.claimed[number] = Claim { file, items: items.into(), share };
            }
            (Performed::Checked(status), task) => {
                self.done += self.claimed[number].share;
                match (status, task) {
                    (Status::Postponed, &Task::Definition(_, item)) => {
                        self.postponed.entry(file).or_default().push_back(item)
                    }
                    (Status::Needs(files), _) => self.demands.extend(files),
                    _ => {}
                }
            }
        }
        let activity = format!("{verb} {}", round.job.workspace.files[file].path.display());
        (round.job.emit)(Event::Progress { done: (self.done / self.total).min(1.0), activity });
    }
}

fn size(round: &Round, file: usize) -> usize {
    1 + round.job.workspace.files[file].document.source.bytes().len()
}
