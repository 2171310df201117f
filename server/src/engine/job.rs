//! One request, from reading the project to its last verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::build::Built;
use super::ledger::Ledger;
use super::memory::Memory;
use super::round::{Extent, Round};
use super::worker::Worker;
use super::workspace::Workspace;
use super::{Analysis, Audience, DefinitionOutcome, Engine, Event, FileOutcome, Request, Work, schedule, selection};
use super::{explanations, fallout};
use crate::error::{Error, Result};
use crate::pool::Parked;
use crate::process::Cancel;
use crate::project::Project;
use crate::prover::{Prover, Reply};

/// What one Coq process is expected to hold, which bounds how many fit in the `memory` setting.
const MEGABYTES_PER_PROCESS: u64 = 1024;

pub(super) struct Job<'a> {
    pub engine: &'a Engine,
    pub request: &'a Request,
    pub cancel: &'a Cancel,
    pub emit: &'a (dyn Fn(Event) + Sync),
    pub root: &'a Path,
    pub prover: Prover,
    pub workspace: Workspace,
    /// Set once a file is built, found in the cache, or known to be blocked.
    pub builds: Vec<OnceLock<Built>>,
    /// The files that name a statement which Coq rejects in an earlier one.
    pub cut_off: Mutex<BTreeSet<usize>>,
    pub ledger: Ledger,
    pub workers: usize,
    outcomes: Mutex<BTreeMap<usize, BTreeMap<usize, DefinitionOutcome>>>,
    work: Mutex<Work>,
}

impl<'a> Job<'a> {
    pub fn new(
        engine: &'a Engine,
        project: &'a Project,
        request: &'a Request,
        cancel: &'a Cancel,
        emit: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self> {
        let settings = &request.settings;
        let prover = Prover {
            toolchain: engine.toolchain.clone(),
            launcher: engine.launcher.clone(),
            memory_limit: Some(settings.memory << 20),
        };
        let workspace = Workspace::read(engine, &prover, project, cancel)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wanted = settings.jobs.unwrap_or(cores - usize::from(engine.audience == Audience::Editor));
        let job = Self {
            engine,
            request,
            cancel,
            emit,
            root: &project.root,
            prover,
            builds: workspace.files.iter().map(|_| OnceLock::new()).collect(),
            workspace,
            cut_off: Mutex::default(),
            ledger: Ledger::default(),
            workers: wanted.min((settings.memory / MEGABYTES_PER_PROCESS) as usize).max(1),
            outcomes: Mutex::default(),
            work: Mutex::default(),
        };
        job.forget_former_files();
        (0..job.builds.len()).for_each(|file| _ = job.recall_build(file));
        Ok(job)
    }

    pub fn analyse(self) -> Result<Analysis> {
        let (files, started) = (selection::files(&self), Instant::now());
        match (self.engine.audience, files.split_first()) {
            (Audience::Editor, Some((&urgent, rest))) => {
                if self.builds[urgent].get().is_none() {
                    schedule::run(&Round::new(&self, Extent::Edited), &[urgent], &[])?;
                }
                // Builds go before checks, so those of later files get a round of their own.
                if selection::to_build(&self, &[urgent]) != [urgent] {
                    schedule::run(&Round::new(&self, Extent::All), &[urgent], &[urgent])?;
                }
                self.settle(&[urgent])?;
                self.settle(rest)?;
                self.prepare_next_save(urgent)?;
            }
            _ => self.settle(&files)?,
        }
        loop {
            let mut outcomes: Vec<FileOutcome> = files.iter().map(|&file| self.outcome(file)).collect();
            outcomes.sort_by(|one, other| one.path.cmp(&other.path));
            explanations::add(&self, &mut outcomes, started.elapsed())?;
            // It comes last because it seldom changes a verdict.
            if self.engine.audience == Audience::Batch || !self.build_doubtful_files()? {
                return Ok(Analysis { root: self.root.to_owned(), files: outcomes, work: *self.work.lock() });
            }
            self.settle(&files)?;
        }
    }

    /// Says whether the verdicts rest on any file that had to be built to tell if it still loads.
    fn build_doubtful_files(&self) -> Result<bool> {
        let (round, mut consulted) = (Round::new(self, Extent::All), BTreeSet::new());
        for (&file, definitions) in &*self.outcomes.lock() {
            for (&item, definition) in definitions.iter().filter(|_| self.build_of(file).is_some()) {
                let verdicts = || definition.mutants.iter().map(|mutant| &mutant.verdict);
                consulted.extend(verdicts().filter_map(|verdict| self.workspace.index_of(&verdict.killer()?.path)));
                if verdicts().any(|verdict| verdict.is_live()) {
                    consulted.extend(round.impact(file, item).targets.iter().map(|target| target.item.file()));
                }
            }
        }
        let doubtful = fallout::doubtful_files(&round, consulted)?;
        schedule::run(&Round::new(self, Extent::All), &[], &doubtful)?;
        Ok(!doubtful.is_empty())
    }

    /// Releases all that the engine holds for files that were renamed or deleted.
    fn forget_former_files(&self) {
        let Memory { documents, builds, units } = &mut *self.engine.memory.lock();
        for (_, build) in builds.extract_if(|path, _| !documents.contains_key(path)) {
            let _ = std::fs::remove_file(self.library_path(&build));
        }
        units.retain(|path, _| documents.contains_key(path));
        self.engine.pool.keep_files(|path| documents.contains_key(path));
    }

    /// Gives every mutant of `files` its verdict. Other files are built only when a survivor can reach them.
    fn settle(&self, files: &[usize]) -> Result<()> {
        let mut needed: BTreeSet<usize> = selection::to_build(self, files).into_iter().collect();
        loop {
            let wanted: Vec<usize> = needed.iter().copied().collect();
            let demands = schedule::run(&Round::new(self, Extent::All), files, &wanted)?;
            if demands.is_empty() {
                return Ok(());
            }
            needed.extend(demands);
            if needed.len() == wanted.len() {
                return Err(Error::Internal("a check keeps asking for files that are built".to_owned()));
            }
        }
    }

    /// Parks a REPL at the file's last definition, from where it can go back to any other at once.
    fn prepare_next_save(&self, file: usize) -> Result<()> {
        let last = self.outcomes.lock().get(&file).and_then(|outcomes| outcomes.keys().next_back().copied());
        let has_worked = *self.work.lock() != Work::default();
        if let Some(item) = last.filter(|_| has_worked && self.build_of(file).is_some()) {
            // If this fails, so will the next check, which then says why.
            let _ = Worker::new(&Round::new(self, Extent::All)).park(file, item)?;
        }
        Ok(())
    }

    /// The first time, and when it turns out to be blocked, tells the front end about a file.
    pub fn announce(&self, file: usize) {
        let is_new = !self.outcomes.lock().contains_key(&file);
        self.outcomes.lock().entry(file).or_default();
        let outcome = self.outcome(file);
        if is_new || outcome.blocked.is_some() {
            (self.emit)(Event::File(outcome));
        }
    }

    pub fn publish(&self, file: usize, item: usize, outcome: DefinitionOutcome, checked: usize) {
        let previous = self.outcomes.lock().entry(file).or_default().insert(item, outcome.clone());
        if previous.as_ref() != Some(&outcome) {
            (self.emit)(Event::Definition { path: self.workspace.files[file].path.clone(), outcome, checked });
        }
    }

    /// For a definition that an earlier round reported, and that has no mutants after all.
    pub fn retract(&self, file: usize, item: usize) {
        let removed = self.outcomes.lock().entry(file).or_default().remove(&item);
        if removed.is_some() {
            (self.emit)(Event::File(self.outcome(file)));
        }
    }

    pub fn count(&self, change: impl FnOnce(&mut Work)) {
        change(&mut self.work.lock());
    }

    /// The CPU time that a check may take, given what it takes unmutated.
    pub fn time_limit(&self, unmutated: Duration) -> Duration {
        let settings = &self.request.settings;
        Duration::from_secs_f64(settings.timeout) + unmutated.mul_f64(settings.timeout_factor)
    }

    /// One worker's part of the `memory` setting, in bytes.
    pub fn memory_share(&self) -> u64 {
        (self.request.settings.memory << 20) / self.workers as u64
    }

    /// Ends idle REPLs until there is room for every worker. In a batch, one is idle only while
    /// its worker builds a file or waits for one.
    pub fn shrink_pool(&self) {
        let idle = self.request.settings.memory.saturating_sub(self.workers as u64 * MEGABYTES_PER_PROCESS);
        self.engine.pool.shrink_to(idle << 20);
    }

    /// A REPL at the top of a file whose requirements are built.
    pub fn start_repl(&self, file: usize, extra_flags: &[String]) -> Result<Reply<Parked>> {
        self.start_repl_as(&self.workspace.files[file].path, file, &self.workspace.order.ancestors[file], extra_flags)
    }

    /// A REPL at the top of `path`, with the flags of `file` and the libraries of `imports`.
    pub fn start_repl_as(
        &self,
        path: &Path,
        file: usize,
        imports: &[usize],
        extra_flags: &[String],
    ) -> Result<Reply<Parked>> {
        self.shrink_pool();
        let folder = self.folder_with(imports.iter().copied())?;
        folder.write(path, b"")?;
        let flags = [&self.workspace.files[file].flags, extra_flags].concat();
        let started = self.prover.repl(&folder.root, path, &flags, self.cancel)?;
        Ok(started.map(|repl| Parked::new(repl, folder, path.to_owned(), self.imports_key(file).unwrap_or_default())))
    }

    fn outcome(&self, file: usize) -> FileOutcome {
        let source = &self.workspace.files[file];
        let blocked = self.builds[file].get().and_then(|built| built.as_ref().err().cloned());
        let outcomes = self.outcomes.lock();
        let definitions = outcomes.get(&file).filter(|_| blocked.is_none()).into_iter().flat_map(BTreeMap::values);
        FileOutcome {
            path: source.path.clone(),
            source: Arc::clone(&source.document.source),
            definitions: definitions.cloned().collect(),
            blocked,
        }
    }
}
