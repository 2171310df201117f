//! The order in which one mutant meets its targets: the likeliest killers first, then all the rest.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::time::Duration;

use super::round::Round;
use crate::graph::{ItemRef, Target};

/// How many of the nearest lemmas each early stage tries. Most mutants die in the first.
const IN_FILE: [usize; 2] = [3, 12];
/// Reading the files on the way costs far more than a few more proofs.
const ACROSS_FILES: usize = 16;
/// Roughly how many mutants pass the nearest lemmas of other files, and how many of those pass a later stage.
const PASS_THE_FIRST: f64 = 0.25;
const PASS_A_LATER: f64 = 0.7;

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
            None => {
                let stage = if in_file > 0 { self.in_file(round, open) } else { self.across_files(round, open, cost) };
                self.passed += 1;
                stage.unwrap_or_else(|| items(open))
            }
        };
        chosen.extend(open.first().map(|first| first.item).filter(|&first| first == self.definition));
        Vec::from_iter(chosen)
    }

    /// A stage pays only if it spares much of the work.
    fn in_file(&self, round: &Round, open: &[Target]) -> Option<BTreeSet<ItemRef>> {
        let size = IN_FILE.get(self.passed).copied().unwrap_or(open.len());
        Some(items(nearest(round, open).into_iter().take(size))).filter(|it| (1..=open.len() / 2).contains(&it.len()))
    }

    /// The first part that is expected to cost less, with the rest after it, than all at once.
    fn across_files(
        &self,
        round: &Round,
        open: &[Target],
        cost: impl Fn(&[ItemRef]) -> Duration,
    ) -> Option<BTreeSet<ItemRef>> {
        let (nearest, all) = (nearest(round, open), items(open));
        let file = nearest.first()?.item.file;
        let in_that_file = |target: &&Target| target.item.file == file;
        let first = items(nearest.iter().copied().filter(in_that_file).take(ACROSS_FILES));
        let later = [items(open.iter().filter(in_that_file)), items(nearest)].map(|part| (part, PASS_A_LATER));
        let mut parts = Vec::from_iter((self.passed == 0).then_some((first, PASS_THE_FIRST)).into_iter().chain(later));
        // Each costing builds a slice.
        parts.retain(|(part, _)| part.len() < all.len());
        parts.dedup_by(|(next, _), (part, _)| next == part);
        let cost = |part: &BTreeSet<ItemRef>| cost(&Vec::from_iter(part.iter().copied()));
        let at_once = LazyCell::new(|| cost(&all));
        let pays = |(part, passing): &(BTreeSet<ItemRef>, f64)| {
            cost(part) + cost(&(&all - part)).mul_f64(*passing) <= *at_once
        };
        parts.into_iter().find(pays).map(|(part, _)| part)
    }
}

/// The targets that really depend on the definition, the likeliest killers first.
fn nearest<'a>(round: &Round, open: &'a [Target]) -> Vec<&'a Target> {
    let is_lemma = |target: &Target| round.unit(target.item.file()).item(target.item.item()).is_lemma();
    let imports = |target: &Target| round.job.workspace.order.ancestors[target.item.file()].len();
    let mut real = Vec::from_iter(open.iter().filter(|target| target.distance.is_some()));
    real.sort_by_key(|target| (!is_lemma(target), target.distance, imports(target), target.item));
    real
}

fn items<'a>(targets: impl IntoIterator<Item = &'a Target>) -> BTreeSet<ItemRef> {
    targets.into_iter().map(|target| target.item).collect()
}
