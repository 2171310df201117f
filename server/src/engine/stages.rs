//! The order in which one mutant meets its targets: the likeliest killers first, then all the rest.

use std::collections::BTreeSet;
use std::time::Duration;

use super::round::Round;
use crate::graph::{ItemRef, Target};

/// How many of the nearest lemmas each early stage tries. Most mutants die in the first.
const IN_FILE: [usize; 2] = [3, 12];
/// Reading the files on the way costs far more than a few more proofs.
const ACROSS_FILES: [usize; 1] = [16];

pub(super) struct Stages {
    definition: ItemRef,
    passed: usize,
}

impl Stages {
    pub fn new(definition: ItemRef) -> Self {
        Self { definition, passed: 0 }
    }

    /// Some of the `open` targets, in order. Those in the definition's own file come before any other.
    pub fn next(
        &mut self,
        round: &Round,
        open: &[Target],
        mut suspects: impl Iterator<Item = ItemRef>,
        cost: impl Fn(&[ItemRef]) -> Duration,
    ) -> Vec<ItemRef> {
        let in_file = open.partition_point(|target| target.item.file == self.definition.file);
        let open = if in_file > 0 { &open[..in_file] } else { open };
        let mut chosen = match suspects.find(|&suspect| open.iter().any(|target| target.item == suspect)) {
            Some(suspect) => BTreeSet::from([suspect]),
            None => BTreeSet::from_iter(self.stage(round, open, in_file > 0, cost)),
        };
        chosen.extend(open.first().map(|first| first.item).filter(|&first| first == self.definition));
        Vec::from_iter(chosen)
    }

    fn stage(
        &mut self,
        round: &Round,
        open: &[Target],
        is_in_file: bool,
        cost: impl Fn(&[ItemRef]) -> Duration,
    ) -> Vec<ItemRef> {
        let size = if is_in_file { &IN_FILE[..] } else { &ACROSS_FILES }.get(self.passed).copied();
        self.passed += 1;
        let (likely, all) = (likely_killers(round, open, size), Vec::from_iter(open.iter().map(|target| target.item)));
        // A mutant that the nearest lemmas let pass is likely to pass the rest.
        let share = if size.is_some() { 0.75 } else { 0.3 };
        // A stage pays only if it spares much of the work.
        let is_worthwhile = !likely.is_empty()
            && if is_in_file { likely.len() * 2 <= all.len() } else { cost(&likely) <= cost(&all).mul_f64(share) };
        if is_worthwhile { likely } else { all }
    }
}

/// The targets that really depend on the definition, in order. With a `size`, just the nearest in one file.
fn likely_killers(round: &Round, open: &[Target], size: Option<usize>) -> Vec<ItemRef> {
    let mut likely: Vec<&Target> = open.iter().filter(|target| target.distance.is_some()).collect();
    if let Some(size) = size {
        let is_lemma = |target: &Target| round.unit(target.item.file()).item(target.item.item()).is_lemma();
        let imports = |target: &Target| round.job.workspace.order.ancestors[target.item.file()].len();
        likely.sort_by_key(|target| (!is_lemma(target), target.distance, imports(target), target.item));
        let nearest = likely.first().map(|target| target.item.file);
        likely.retain(|target| Some(target.item.file) == nearest);
        likely.truncate(size);
    }
    Vec::from_iter(likely.into_iter().map(|target| target.item).collect::<BTreeSet<_>>())
}
