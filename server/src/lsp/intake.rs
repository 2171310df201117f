//! Takes what a run reports into its project's session.

use std::path::Path;

use tower_lsp_server::ls_types::MessageType;

use super::engine_thread::Update;
use super::extensions::CheckedParams;
use super::results::FileResults;
use super::state::State;
use super::summary;
use crate::engine::{Analysis, Event, FileOutcome};
use crate::error::{Error, Result};

impl State {
    /// A run that has been replaced speaks of a text that is gone, and is not heard.
    pub fn take_update(&mut self, root: &Path, number: u64, update: Update) {
        let Some(session) = self.sessions.get_mut(root) else { return };
        let Some(run) = session.run.as_mut().filter(|run| run.number == number) else { return };
        match update {
            Update::Started { settings, stranger } => {
                session.stranger = stranger;
                if std::mem::replace(&mut session.settings, *settings) != session.settings {
                    self.mark_all_stale(root);
                }
            }
            Update::Event(Event::Progress { done, activity }) => run.progress.advance(done, activity),
            Update::Event(Event::File(outcome)) => self.take_file(root, outcome, FileResults::update),
            Update::Event(Event::Definition { path, outcome, checked }) => {
                let pending = summary::pending(&outcome);
                let definition = outcome.name.clone();
                if session.results.get_mut(&path).is_some_and(|results| results.update_definition(outcome)) {
                    self.outbox.mark_stale(root.join(&path));
                }
                if let Some(uri) = self.uri_of(&root.join(path)).filter(|_| self.editor.additions.checked) {
                    self.outbox.checked.push(CheckedParams { uri, definition, checked, pending });
                }
            }
            Update::Event(Event::Explained { path, outcome }) => {
                if session.results.get_mut(&path).is_some_and(|results| results.explain(outcome)) {
                    self.outbox.mark_stale(root.join(&path));
                }
            }
            Update::Conjectures(news) => self.take_conjectures(root, news),
            Update::Finished(result) => self.finish(root, result),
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
}
