//! Later files that use a statement which Coq rejects. Working around that in each of them would
//! take a build of the whole project, for a state that the next save ends. So they wait for it.

use rustc_hash::FxHashMap;

use super::build::Build;
use super::job::Job;
use crate::graph::Health;
use crate::syntax::{Command, Document, Kind, words};

impl Job<'_> {
    /// Whether it, or a file that it requires, uses a rejected statement. Such a file is blocked.
    pub fn is_cut_off(&self, file: usize) -> bool {
        self.cut_off.lock().iter().any(|&user| self.workspace.order.sees(file, user))
    }

    /// To be called before `build` is handed to the files that require it.
    pub fn cut_off_users(&self, file: usize, build: &Build) {
        for (user, cause) in self.users_of_rejected(file, build) {
            self.cut_off.lock().insert(user);
            let _ = self.builds[user].set(Err(cause));
        }
    }

    /// The later files that name what `build` has left out of this one, each with why it cannot be loaded.
    /// Only their text counts, so that the answer does not depend on what was built before.
    pub fn users_of_rejected(&self, file: usize, build: &Build) -> Vec<(usize, String)> {
        let (path, document) = (self.workspace.files[file].path.display(), &self.workspace.files[file].document);
        let items = document.items.iter().zip(&build.facts.items).enumerate();
        let rejected: FxHashMap<&str, usize> = items
            .filter(|(_, (_, facts))| facts.health == Health::Rejected)
            .filter(|(_, (it, _))| can_cut_off(&it.command))
            .flat_map(|(index, (item, _))| item.command.names.iter().map(move |name| (name.text.as_str(), index)))
            .collect();
        if rejected.is_empty() {
            return Vec::new();
        }
        let cause = |&user: &usize| {
            let mut all = named_in(&self.workspace.files[user].document);
            let (name, &item) = all.find_map(|name| rejected.get_key_value(name))?;
            let line = document.source.line(document.statement(item).span.start);
            Some((user, format!("{path}:{line}: Coq rejects `{name}`")))
        };
        self.workspace.order.descendants[file].iter().filter_map(cause).collect()
    }
}

/// Whether the files that name it wait while Coq rejects it.
pub(super) fn can_cut_off(command: &Command) -> bool {
    matches!(command.kind, Kind::Definition | Kind::Type | Kind::Lemma | Kind::Axiom)
}

/// Its words, without their qualifiers.
pub(super) fn named_in(document: &Document) -> impl Iterator<Item = &str> {
    document.sentences.iter().flat_map(|it| words(&it.text)).map(|word| word.label())
}
