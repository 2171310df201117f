//! The order in which one mutant meets its targets: the likeliest killers first, then all the rest.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::time::Duration;

use super::round::Round;
use super::slicer::cost;
use crate::graph::{ItemRef, Slice, Target};

/// How many of the nearest lemmas each early stage tries. Most mutants die in the first.
const IN_FILE: [usize; 2] = [3, 12];
/// Reading the files on the way costs far more than a few more proofs.
const ACROSS_FILES: usize = 16;
/// How many stages a mutant gets in overlays in other files.
const MOST_OVERLAYS: usize = 3;
/// Up to this many files are costed one by one.
const MOST_FILES_APART: usize = 4;
/// Roughly how many mutants pass the nearest lemmas, and how many of those pass a later stage.
pub(super) const PASS_THE_FIRST: f64 = 0.25;
const PASS_A_LATER: f64 = 0.8;

pub(super) struct Stages {
    definition: ItemRef,
    passed: usize,
    /// The targets that have passed in an overlay, and so are unlikely to kill.
    screened: BTreeSet<ItemRef>,
}

impl Stages {
    pub fn new(definition: ItemRef) -> Self {
        Self { definition, passed: 0, screened: BTreeSet::new() }
    }

    /// Some of the `open` targets, in order. Those in the definition's own file come before any other.
    /// With `can_fork`, other mutants wait to go the same way.
    pub fn next(
        &mut self,
        round: &Round,
        open: &[Target],
        suspects: impl Iterator<Item = ItemRef>,
        can_fork: bool,
        slice: impl Fn(&[ItemRef]) -> Slice,
    ) -> Vec<ItemRef> {
        let in_file = open.partition_point(|target| target.item.file == self.definition.file);
        let open = if in_file > 0 { &open[..in_file] } else { open };
        let mut chosen = match self.suspect(open, suspects) {
            Some(suspect) => BTreeSet::from([suspect]),
            None => {
                let stage = if in_file > 0 {
                    self.in_file(round, open)
                } else {
                    self.across_files(round, open, can_fork, slice)
                };
                self.passed += 1;
                stage.unwrap_or_else(|| items(open))
            }
        };
        chosen.extend(open.first().map(|first| first.item).filter(|&first| first == self.definition));
        Vec::from_iter(chosen)
    }

    /// For an overlay: a few likely killers in one file.
    pub fn likeliest(&self, round: &Round, open: &[Target], suspects: impl Iterator<Item = ItemRef>) -> Vec<ItemRef> {
        if let Some(suspect) = self.suspect(open, suspects) {
            return vec![suspect];
        }
        let nearest = self.nearest(round, open).into_iter().filter(|target| target.item != self.definition);
        let kind = |target: &Target| (target.item.file, is_lemma(round, target));
        let Some((file, are_lemmas)) = nearest.clone().next().map(kind) else { return Vec::new() };
        let sizes = if file == self.definition.file { &IN_FILE[..] } else { &[ACROSS_FILES; MOST_OVERLAYS] };
        // A definition on the way would only bring the overlay forward.
        let alike = nearest.filter(|target| kind(target) == (file, are_lemmas));
        Vec::from_iter(items(alike.take(sizes.get(self.passed).copied().unwrap_or(0))))
    }

    /// How likely the mutant is to pass its next stage.
    pub fn passing(&self) -> f64 {
        if self.passed == 0 { PASS_THE_FIRST } else { PASS_A_LATER }
    }

    /// After the mutant has passed them in an overlay.
    pub fn put_last(&mut self, targets: &[ItemRef], were_suspects: bool) {
        self.screened.extend(targets);
        self.passed += usize::from(!were_suspects);
    }

    pub fn has_screened(&self) -> bool {
        !self.screened.is_empty()
    }

    fn suspect(&self, open: &[Target], mut suspects: impl Iterator<Item = ItemRef>) -> Option<ItemRef> {
        suspects.find(|suspect| !self.screened.contains(suspect) && open.iter().any(|target| target.item == *suspect))
    }

    /// A stage pays only if it spares much of the work.
    fn in_file(&self, round: &Round, open: &[Target]) -> Option<BTreeSet<ItemRef>> {
        let size = IN_FILE.get(self.passed).copied().unwrap_or(open.len());
        Some(items(self.nearest(round, open).into_iter().take(size)))
            .filter(|it| (1..=open.len() / 2).contains(&it.len()))
    }

    /// The first part that is expected to cost less, with the rest after it, than all at once.
    fn across_files(
        &self,
        round: &Round,
        open: &[Target],
        can_fork: bool,
        slice: impl Fn(&[ItemRef]) -> Slice,
    ) -> Option<BTreeSet<ItemRef>> {
        let (nearest, all) = (self.nearest(round, open), items(open));
        let file = nearest.first()?.item.file;
        let in_that_file = |target: &&Target| target.item.file == file;
        let first = items(nearest.iter().copied().filter(in_that_file).take(ACROSS_FILES));
        if can_fork && self.passed == 0 {
            return Some(first);
        }
        let later = [items(open.iter().filter(in_that_file)), items(nearest)].map(|part| (part, PASS_A_LATER));
        let mut parts = Vec::from_iter((self.passed == 0).then_some((first, PASS_THE_FIRST)).into_iter().chain(later));
        // Each costing builds a slice.
        parts.retain(|(part, _)| part.len() < all.len());
        parts.dedup_by(|(next, _), (part, _)| next == part);
        // Files that cannot be joined can cost less one by one.
        let least_cost = |part: &BTreeSet<ItemRef>| {
            let targets = Vec::from_iter(part.iter().copied());
            let (at_once, files) = (slice(&targets), targets.chunk_by(|one, next| one.file == next.file));
            let can_gain = !at_once.is_joined && (2..=MOST_FILES_APART).contains(&files.clone().count());
            let apart = can_gain.then(|| files.map(|targets| cost(round, &slice(targets))).sum());
            apart.unwrap_or(Duration::MAX).min(cost(round, &at_once))
        };
        let slice = |part: &BTreeSet<ItemRef>| slice(&Vec::from_iter(part.iter().copied()));
        let whole = LazyCell::new(|| slice(&all));
        let pays = |(part, passing): &(BTreeSet<ItemRef>, f64)| {
            // Coq stops at the first failure either way, and then reads as far again for the control.
            let expected = |failing: Duration, surviving: Duration| {
                failing.mul_f64(2.0 * (1.0 - passing)) + surviving.mul_f64(*passing)
            };
            let (alone, rest) = (cost(round, &slice(part)), least_cost(&(&all - part)));
            let within_all = part.last().map_or_default(|&last| cost(round, &whole.up_to(last)));
            expected(alone, alone + rest) <= expected(within_all, cost(round, &whole))
        };
        parts.into_iter().find(pays).map(|(part, _)| part)
    }

    /// The targets that really depend on the definition, the likeliest killers first.
    fn nearest<'a>(&self, round: &Round, open: &'a [Target]) -> Vec<&'a Target> {
        let imports = |target: &Target| round.job.workspace.order.ancestors[target.item.file()].len();
        let mut real =
            Vec::from_iter(open.iter().filter(|it| it.distance.is_some() && !self.screened.contains(&it.item)));
        real.sort_by_key(|target| (!is_lemma(round, target), target.distance, imports(target), target.item));
        real
    }
}

fn is_lemma(round: &Round, target: &Target) -> bool {
    round.unit(target.item.file()).item(target.item.item()).is_lemma()
}

fn items<'a>(targets: impl IntoIterator<Item = &'a Target>) -> BTreeSet<ItemRef> {
    targets.into_iter().map(|target| target.item).collect()
}
