//! The thread that owns a project's engine.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::Value;

use super::configuration::Configuration;
use super::conjectures;
use super::watch::Watch;
use crate::engine::{Analysis, Audience, Engine, Event, Questioned, Request};
use crate::error::{Error, Result};
use crate::process::Cancel;
use crate::project::{FileRole, Project, Settings};
use crate::prover::Toolchain;

/// As much as the main thread has, on which the command line runs the engine.
const STACK_SIZE: usize = 8 << 20;

/// The thread ends when this is dropped.
pub struct EngineThread {
    assignments: Sender<Assignment>,
    thread: JoinHandle<()>,
}

/// What the thread needs for one run.
pub struct Assignment {
    pub number: u64,
    pub cancel: Cancel,
    pub overrides: Value,
    /// Relative to the root, the most urgent first.
    pub files: Vec<PathBuf>,
    /// Whether every other file follows them.
    pub whole_project: bool,
    pub check_again: Vec<(PathBuf, String)>,
    pub questioned: Vec<(PathBuf, String)>,
}

pub enum Update {
    /// `stranger` is the most urgent file, if it is on disk but the project does not list it.
    Started {
        settings: Box<Settings>,
        stranger: Option<PathBuf>,
    },
    Event(Event),
    Conjectures(conjectures::News),
    Finished(Result<Analysis>),
}

struct Workshop {
    root: PathBuf,
    coqbin: Option<PathBuf>,
    watch: Watch,
    engine: Option<(Toolchain, Engine)>,
}

impl EngineThread {
    /// `tell` gets an assignment's number with each piece of news about it.
    pub fn start(
        root: &Path,
        configuration: &Configuration,
        tell: impl Fn(u64, Update) + Send + Sync + 'static,
        on_disk_change: impl Fn() + Send + 'static,
    ) -> Self {
        let (assignments, queue) = channel();
        let (root, coqbin, release_after) =
            (root.to_owned(), configuration.coqbin.clone(), configuration.release_after);
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            let watch = Watch::start(&root, on_disk_change);
            Workshop { root, coqbin, watch, engine: None }.serve(&queue, release_after, tell);
        });
        Self { assignments, thread: thread.expect("a thread starts") }
    }

    pub fn submit(&self, assignment: Assignment) {
        self.assignments.send(assignment).expect("the thread outlives its queue");
    }

    pub fn join(self) {
        drop(self.assignments);
        let _ = self.thread.join();
    }
}

impl Workshop {
    fn serve(mut self, queue: &Receiver<Assignment>, release_after: Duration, tell: impl Fn(u64, Update) + Sync) {
        while let Some(assignment) = queue.recv_timeout(release_after).ok().or_else(|| self.rest(queue)) {
            if assignment.cancel.is_cancelled() {
                continue;
            }
            let tell = |news| tell(assignment.number, news);
            let result = catch_unwind(AssertUnwindSafe(|| self.perform(&assignment, &tell))).unwrap_or_else(|_| {
                self.engine = None;
                Err(Error::Internal("the analysis crashed; the server's log has the cause".into()))
            });
            tell(Update::Finished(result));
        }
    }

    fn rest(&mut self, queue: &Receiver<Assignment>) -> Option<Assignment> {
        if let Some((_, engine)) = &mut self.engine {
            engine.release_processes();
        }
        queue.recv().ok()
    }

    fn perform(&mut self, assignment: &Assignment, tell: &(impl Fn(Update) + Sync)) -> Result<Analysis> {
        self.watch.mark_seen();
        self.engine.take_if(|(_, engine)| !engine.is_intact());
        let (toolchain, engine) = match &mut self.engine {
            Some(found) => found,
            missing => {
                let toolchain = Toolchain::find(self.coqbin.as_deref())?;
                missing.insert((
                    toolchain.clone(),
                    Engine::new(toolchain, &crate::project::cache_folder()?, Audience::Editor)?,
                ))
            }
        };
        // Going to a definition often opens an installed library, which is not the user's to specify.
        if toolchain.library.canonicalize().is_ok_and(|library| self.root.starts_with(library)) {
            return Ok(Analysis::default());
        }
        let settings = Settings::load(&self.root, &assignment.overrides)?;
        let Some(project) = load_project(&self.root, assignment, toolchain)? else { return Ok(Analysis::default()) };
        self.watch.cover(&project);

        let is_stranger =
            |path: &&PathBuf| self.root.join(path).exists() && project.listed_files().all(|file| file.path != **path);
        tell(Update::Started {
            settings: Box::new(settings.clone()),
            stranger: assignment.files.first().filter(is_stranger).cloned(),
        });
        let files = files_to_mutate(assignment, &project, &settings);
        let (check_again, kills) = (assignment.check_again.clone(), Questioned::Of(assignment.questioned.clone()));
        let request = Request { settings, files, check_again, kills, ..Request::default() };
        let analysis = engine.analyse(&project, &request, &assignment.cancel, &|event| tell(Update::Event(event)))?;
        conjectures::test(engine, &project, &request, &analysis, &assignment.cancel, &|news| {
            tell(Update::Conjectures(news))
        })?;
        Ok(analysis)
    }
}

/// Without a project file, the project is the files that were asked for and their users, not all of their folder.
fn load_project(root: &Path, assignment: &Assignment, toolchain: &Toolchain) -> Result<Option<Project>> {
    let load = |start: &Path| Project::load(start, toolchain, &assignment.cancel);
    if assignment.whole_project || Project::is_described(root) {
        return load(root).map(Some);
    }
    let mut files = assignment.files.iter().filter(|path| root.join(path).is_file());
    let Some(first) = files.next() else { return Ok(None) };
    let mut project = load(&root.join(first))?;
    for path in files {
        if project.files.iter().any(|file| file.path == *path && file.role == FileRole::Unlisted) {
            let other = load(&root.join(path))?;
            let listed: HashSet<&PathBuf> = other.listed_files().map(|file| &file.path).collect();
            let added = project.files.iter_mut().filter(|file| listed.contains(&file.path));
            added.for_each(|file| file.role = FileRole::Listed);
        }
    }
    Ok(Some(project))
}

fn files_to_mutate(assignment: &Assignment, project: &Project, settings: &Settings) -> Vec<PathBuf> {
    let listed = project.listed_files().map(|file| &file.path);
    let listed: Vec<&PathBuf> = listed.filter(|path| settings.includes_file(path)).collect();
    let mut remaining: HashSet<&PathBuf> = listed.iter().copied().collect();
    let wanted = assignment.files.iter().chain(listed.into_iter().filter(|_| assignment.whole_project));
    wanted.filter(|path| remaining.remove(path)).cloned().collect()
}
