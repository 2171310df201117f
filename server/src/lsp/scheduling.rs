//! Starts and cancels runs of the engine, and takes in what they report.

use std::path::Path;

use tower_lsp_server::ls_types::MessageType;

use super::extensions::CheckedParams;
use super::progress::Progress;
use super::results::FileResults;
use super::session::{Kept, Run, Session};
use super::state::State;
use super::summary;
use super::worker::{Job, Report, Worker};
use crate::engine::{Analysis, Event, FileOutcome};
use crate::error::{Error, Result};
use crate::process::Cancel;

impl State {
    /// Makes a project's session if it has none. It starts to work once it knows its settings.
    pub fn session(&mut self, root: &Path) -> &mut Session {
        self.sessions.entry(root.to_owned()).or_insert_with(|| {
            let (reporter, watcher) = (self.handle.clone(), self.handle.clone());
            let (reported, watched, configured) = (root.to_owned(), root.to_owned(), root.to_owned());
            self.handle.tell(move |state| state.pull_configuration(&configured));
            Session::new(Worker::start(
                root,
                &self.configuration,
                move |number, report| {
                    let root = reported.clone();
                    reporter.tell(move |state| state.take_report(&root, number, report));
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
            session.worker.submit(Job { number, cancel, overrides, files, whole_project, check_again, questioned });
        }
        self.announce_status();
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

    fn take_report(&mut self, root: &Path, number: u64, report: Report) {
        let Some(session) = self.sessions.get_mut(root) else { return };
        let Some(run) = session.run.as_mut().filter(|run| run.number == number) else { return };
        match report {
            Report::Started { settings, stranger } => {
                session.stranger = stranger;
                if std::mem::replace(&mut session.settings, *settings) != session.settings {
                    self.mark_all_stale(root);
                }
            }
            Report::Event(Event::Progress { done, activity }) => run.progress.advance(done, activity),
            Report::Event(Event::File(outcome)) => self.take_file(root, outcome, FileResults::update),
            Report::Event(Event::Definition { path, outcome, checked }) => {
                let pending = summary::pending(&outcome);
                let definition = outcome.name.clone();
                if session.results.get_mut(&path).is_some_and(|results| results.update_definition(outcome)) {
                    self.outbox.mark_stale(root.join(&path));
                }
                if let Some(uri) = self.uri_of(&root.join(path)).filter(|_| self.editor.additions.checked) {
                    self.outbox.checked.push(CheckedParams { uri, definition, checked, pending });
                }
            }
            Report::Event(Event::Explained { path, outcome }) => {
                if session.results.get_mut(&path).is_some_and(|results| results.explain(outcome)) {
                    self.outbox.mark_stale(root.join(&path));
                }
            }
            Report::Conjectures(news) => self.take_conjectures(root, news),
            Report::Finished(result) => self.finish(root, result),
        }
    }

    fn take_file(&mut self, root: &Path, outcome: FileOutcome, take: fn(&mut FileResults, FileOutcome) -> bool) {
        let path = outcome.path.clone();
        let is_open = self.open_files(root).contains(&path);
        let session = self.session(root);
        let has_changed = match session.results.get_mut(&path) {
            Some(results) => take(results, outcome),
            None if is_open || session.kept.contains(&path) => {
                session.results.insert(path.clone(), FileResults::new(outcome));
                true
            }
            None => false,
        };
        if has_changed {
            self.outbox.mark_stale(root.join(path));
        }
    }

    fn finish(&mut self, root: &Path, result: Result<Analysis>) {
        let session = self.session(root);
        session.run = None;
        session.check_again.clear();
        let former_failure = session.failure.take();
        match result {
            Ok(Analysis { files, work, .. }) => {
                let gone = session.drop_results(|path, _| files.iter().all(|file| file.path != *path));
                for path in gone.into_iter().chain(self.open_files(root)) {
                    self.outbox.mark_stale(root.join(path));
                }
                files.into_iter().for_each(|outcome| self.take_file(root, outcome, FileResults::settle));
                self.outbox.mutants_checked += work.mutants_checked;
            }
            Err(error) => {
                session.failure = Some(error.to_string());
                session.results.values_mut().for_each(FileResults::drop_outdated);
                // A project that does not build is the main tool's news, and the status has it too.
                if session.failure != former_failure && !matches!(error, Error::Unbuildable(_)) {
                    self.show_message(MessageType::WARNING, error.to_string());
                }
                self.mark_all_stale(root);
            }
        }
        self.announce_status();
    }

    fn mark_all_stale(&mut self, root: &Path) {
        for path in self.sessions.get(root).into_iter().flat_map(|session| session.results.keys()) {
            self.outbox.mark_stale(root.join(path));
        }
    }
}
