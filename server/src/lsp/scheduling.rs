//! Starts and cancels runs of the engine.

use std::path::Path;

use super::engine_thread::{Assignment, EngineThread};
use super::progress::Progress;
use super::session::{Kept, Run, Session};
use super::state::State;
use crate::process::Cancel;

impl State {
    /// Makes a project's session if it has none. It starts to work once it knows its settings.
    pub fn session(&mut self, root: &Path) -> &mut Session {
        self.sessions.entry(root.to_owned()).or_insert_with(|| {
            let (reporter, watcher) = (self.handle.clone(), self.handle.clone());
            let (reported, watched, configured) = (root.to_owned(), root.to_owned(), root.to_owned());
            self.handle.tell(move |state| state.pull_configuration(&configured));
            Session::new(EngineThread::start(
                root,
                &self.configuration,
                move |number, update| {
                    let root = reported.clone();
                    reporter.tell(move |state| state.take_update(&root, number, update));
                },
                move || {
                    let root = watched.clone();
                    watcher.tell(move |state| state.disk_changed(&root));
                },
            ))
        })
    }

    /// Replaces the project's run, if it has one, with a new one.
    pub fn analyse(&mut self, root: &Path) {
        let mut files = self.open_files(root);
        if files.is_empty() && self.sessions.get(root).is_none_or(|session| session.kept.is_empty()) {
            return self.forget_unwanted(root);
        }
        let number = self.tick();
        let progress = Progress::new(number, self.editor.shows_progress.then(|| self.client.clone()));
        let session = self.session(root);
        if let Some(overrides) = session.overrides.clone() {
            if let Kept::Files(kept) = &session.kept {
                files.extend(kept.iter().cloned());
            }
            let cancel = Cancel::default();
            session.run = Some(Run { number, cancel: cancel.clone(), progress });
            let whole_project = matches!(session.kept, Kept::Project);
            let (check_again, questioned) = (session.check_again.clone(), session.questioned.clone());
            session.thread.submit(Assignment {
                number,
                cancel,
                overrides,
                files,
                whole_project,
                check_again,
                questioned,
            });
        }
        self.announce_status();
    }

    /// The same, with this file first if it is open. `path` is absolute.
    pub fn analyse_from(&mut self, root: &Path, path: &Path) {
        let now = self.tick();
        self.documents.values_mut().filter(|it| it.path == path).for_each(|document| document.attended = now);
        self.analyse(root);
    }

    pub fn cancel_where(&mut self, is_chosen: impl Fn(&Run) -> bool) {
        let chosen = self.sessions.iter().filter(|(_, session)| session.run.as_ref().is_some_and(&is_chosen));
        for root in Vec::from_iter(chosen.map(|(root, _)| root.clone())) {
            self.session(&root).give_up();
            self.mark_all_stale(&root);
            self.forget_unwanted(&root);
        }
    }

    /// Drops the results of files that are neither open nor kept, and the run if it has no other purpose.
    pub fn forget_unwanted(&mut self, root: &Path) {
        let open = self.open_files(root);
        let Some(session) = self.sessions.get_mut(root) else { return };
        for path in session.drop_results(|path, kept| !open.contains(path) && !kept.contains(path)) {
            self.outbox.mark_stale(root.join(path));
        }
        if open.is_empty() && session.kept.is_empty() {
            session.run = None;
        }
        self.revise_status();
    }

    /// The project is no longer in the workspace. Only its open files still matter.
    pub fn leave(&mut self, root: &Path) {
        self.session(root).kept = Kept::Files([].into());
        self.forget_unwanted(root);
        if self.open_files(root).is_empty() {
            self.sessions.remove(root);
            self.revise_status();
        }
    }

    pub fn mark_all_stale(&mut self, root: &Path) {
        for path in self.sessions.get(root).into_iter().flat_map(|session| session.results.keys()) {
            self.outbox.mark_stale(root.join(path));
        }
    }
}
