//! The targets that are tried before any other: what killed a mutant last time, and what killed its siblings.

use rustc_hash::FxHashMap;

use super::MutantOutcome;
use super::round::Round;
use crate::digest::Digest;
use crate::graph::{Impact, ItemRef};
use crate::mutate::Edit;

const MOST_OF_SIBLINGS: usize = 2;

/// For the mutants of one definition.
#[derive(Default)]
pub(super) struct Suspects {
    last_time: FxHashMap<Edit, ItemRef>,
    /// The latest last.
    of_siblings: Vec<ItemRef>,
}

impl Suspects {
    pub fn of(&self, edit: &Edit) -> impl Iterator<Item = ItemRef> {
        self.last_time.get(edit).into_iter().chain(self.of_siblings.iter().rev().take(MOST_OF_SIBLINGS)).copied()
    }

    /// Looks among the targets for the mutant's killer in an earlier request.
    pub fn recall(&mut self, round: &Round, impact: &Impact, edit: &Edit, mutant: &MutantOutcome) {
        let Some(killer) = round.job.engine.cache.get::<Digest>(key(mutant)) else { return };
        let found = impact.targets.iter().map(|target| target.item).find(|&item| name(round, item) == killer);
        self.last_time.extend(found.map(|item| (edit.clone(), item)));
    }

    pub fn add(&mut self, killer: ItemRef) {
        self.of_siblings.retain(|&other| other != killer);
        self.of_siblings.push(killer);
    }

    /// For later requests.
    pub fn store(round: &Round, mutant: &MutantOutcome, killer: ItemRef) {
        round.job.engine.cache.put(key(mutant), &name(round, killer));
    }
}

fn key(mutant: &MutantOutcome) -> Digest {
    Digest::of(("killer", &mutant.id))
}

/// Outlasts edits to the item.
fn name(round: &Round, item: ItemRef) -> Digest {
    Digest::of((&round.job.workspace.files[item.file()].path, round.unit(item.file()).document.name(item.item())))
}
