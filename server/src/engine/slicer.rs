//! Chooses what Coq reads in order to check some of a definition's targets.

use std::cell::{OnceCell, RefCell};
use std::ops::RangeBounds;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::joined::can_join;
use super::ledger::skips_script;
use super::round::Round;
use crate::graph::{ItemRef, Purpose, Slice, Treatment, Unit};
use crate::mutate::Edit;
use crate::prover::Failure;

/// A thin slice rests on more assumptions, so it is used only where it spares this many items.
const WORTH_THINNING: usize = 16;
/// How much dearer a slice may be, if it spares a control.
const WORTH_A_CONTROL: f64 = 1.25;
/// The least that an overlay or a fork has to spare each mutant.
pub(super) const WORTH_SPARING: Duration = Duration::from_millis(30);
/// Roughly what it takes to start `coqc`, to state a lemma, and to import an item from a joined file.
const STARTING: Duration = Duration::from_millis(150);
const STATING: Duration = Duration::from_millis(2);
const IMPORTING: Duration = Duration::from_micros(150);

pub(super) struct Slicer {
    definition: ItemRef,
    /// The definition's mutated sentences, and what they name.
    mutants: Vec<Vec<u8>>,
    named: OnceCell<Vec<ItemRef>>,
    /// Neither shortcut is taken again once it may have caused a failure.
    thins: bool,
    joins: bool,
    controlled: Option<Slice>,
    /// By their targets, and whether the mutant adds constants.
    least: RefCell<FxHashMap<(Vec<ItemRef>, bool), Slice>>,
}

impl Slicer {
    pub fn new(definition: ItemRef, mutants: Vec<Vec<u8>>) -> Self {
        let (named, controlled, least) = Default::default();
        Self { definition, mutants, named, thins: true, joins: true, controlled, least }
    }

    /// `targets` are in order.
    pub fn slice(&self, round: &Round, targets: &[ItemRef], edit: &Edit) -> Slice {
        let (mut known, adds_constants) = (self.least.borrow_mut(), edit.operator.adds_constants());
        let entry = known.entry((targets.to_vec(), adds_constants));
        let least = entry.or_insert_with(|| self.least_slice(round, targets, adds_constants));
        let is_as_good =
            |known: &&Slice| known.covers(least) && cost(round, known) <= cost(round, least).mul_f64(WORTH_A_CONTROL);
        self.controlled.as_ref().filter(is_as_good).unwrap_or(least).clone()
    }

    /// For reading the statements of `targets`, without their proofs.
    pub fn statements(&self, round: &Round, targets: &[ItemRef]) -> Slice {
        let mut purpose = Purpose { run: vec![self.definition], ..self.purpose(round, targets) };
        purpose.stated.extend(self.named(round));
        Slice::full(&purpose)
    }

    /// For a slice that has passed without a mutant, and so needs no second control.
    pub fn prefer(&mut self, controlled: Slice) {
        self.controlled = Some(controlled);
    }

    /// After a failure of `slice` that may not be the mutant's doing.
    pub fn distrust(&mut self, slice: &Slice, failure: &Failure) {
        self.joins &= slice.is_thin && failure.lacks_instance();
        (self.thins, self.controlled) = (false, None);
        self.least.get_mut().clear();
    }

    fn least_slice(&self, round: &Round, targets: &[ItemRef], adds_constants: bool) -> Slice {
        let mut purpose = self.purpose(round, targets);
        let in_place = match (purpose.read.len() == 1).then(|| Slice::full(&purpose)) {
            Some(slice) if slice.size() < WORTH_THINNING => return slice,
            other => other,
        };
        // What the mutants name comes before the definition, and so adds nothing to a full slice in place.
        purpose.stated.extend(self.named(round));
        let full = in_place.unwrap_or_else(|| Slice::full(&purpose));
        if purpose.run.iter().any(|item| round.unit(item.file()).item(item.item()).expects_failure) {
            return full;
        }
        let thin = self.thins.then(|| Slice::thin(&purpose, adds_constants)).flatten();
        let slice = thin.filter(|thin| thin.size() + WORTH_THINNING <= full.size()).unwrap_or(full);
        Slice { is_joined: self.joins && can_join(round, &slice, targets), ..slice }
    }

    fn named(&self, round: &Round) -> &[ItemRef] {
        self.named.get_or_init(|| {
            let (unit, item) = round.units(self.definition);
            let ancestors = round.job.workspace.order.ancestors[unit.file].iter();
            unit.named_by(&self.mutants, item, &ancestors.map(|&it| round.unit(it).clone()).collect::<Vec<_>>())
        })
    }

    fn purpose<'a>(&self, round: &'a Round, targets: &[ItemRef]) -> Purpose<'a> {
        let (order, definition) = (&round.job.workspace.order, self.definition);
        let last = targets.last().copied().unwrap_or(definition);
        let is_read = |&file: &usize| order.sees(file, definition.file());
        let all = order.with_ancestors(targets.iter().chain([&definition]).map(|target| target.file()));
        let (files, loaded): (Vec<usize>, Vec<usize>) = all.into_iter().partition(is_read);
        let extent = |&file: &usize| {
            let unit: &Unit = round.unit(file);
            if files.len() == 1 {
                return (unit, last.item() + 1);
            }
            let is_required = order.descendants[file].iter().any(|later| files.binary_search(later).is_ok());
            // Only the end of a file shows that obligations are left open.
            let has_program =
                targets.iter().any(|target| target.file() == file && unit.item(target.item()).command.program);
            let last = targets.iter().rfind(|target| target.file() == file).filter(|_| !is_required && !has_program);
            (unit, last.map_or(unit.nodes.len(), |last| last.item() + 1))
        };
        Purpose {
            read: files.iter().map(extent).collect(),
            loaded: loaded.into_iter().map(|file| &**round.unit(file)).collect(),
            from: if files.len() == 1 { definition } else { ItemRef::new(definition.file(), 0) },
            run: targets.iter().copied().filter(|&target| !skips_script(round, target)).chain([definition]).collect(),
            stated: targets.to_vec(),
        }
    }
}

/// A guess at the time that Coq takes to read it.
pub(super) fn cost(round: &Round, slice: &Slice) -> Duration {
    let of_files = match slice.files.len() as u32 {
        ..=1 => Duration::ZERO,
        // On average, a file imports half of the slice.
        files if slice.is_joined => IMPORTING * (files - 1) * slice.size() as u32 / 2,
        files => STARTING * files,
    };
    of_files + cost_within(round, slice, ..)
}

/// The same for some of its items.
pub(super) fn cost_within(round: &Round, slice: &Slice, items: impl RangeBounds<ItemRef>) -> Duration {
    let is_loaded = |item: &ItemRef| slice.is_joined && round.unit(item.file()).item(item.item()).command.is_require();
    let read = slice.items().filter(|(item, _)| items.contains(item) && !is_loaded(item));
    read.map(|(item, treatment)| cost_of(round, item, treatment)).sum()
}

pub(super) fn cost_of(round: &Round, item: ItemRef, treatment: Treatment) -> Duration {
    if treatment == Treatment::Run { round.unit(item.file()).cpu(item.item()) } else { STATING }
}

/// For a shortcut that only kills: a kill has `spared` the long way, and a pass has cost `own` for nothing.
pub(super) fn is_worth_sparing(spared: Duration, own: Duration, passing: f64) -> bool {
    spared >= WORTH_SPARING && spared.mul_f64(1.0 - passing) >= own.mul_f64(passing)
}
