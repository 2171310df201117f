//! Chooses what Coq reads in order to check some of a definition's targets.

use std::cell::OnceCell;
use std::time::Duration;

use super::joined::can_join;
use super::ledger::skips_script;
use super::round::Round;
use super::worker::cpu_of;
use crate::graph::{ItemRef, Purpose, Slice, Treatment, Unit};
use crate::mutate::Edit;

/// A thin slice rests on more assumptions, so it is used only where it spares this many items.
const WORTH_THINNING: usize = 16;
/// Roughly what it takes to start `coqc` and load a library, and to state a lemma.
const STARTING: Duration = Duration::from_millis(400);
const STATING: Duration = Duration::from_millis(2);

pub(super) struct Slicer {
    definition: ItemRef,
    /// The definition's mutated sentences, and what they name.
    mutants: Vec<Vec<u8>>,
    named: OnceCell<Vec<ItemRef>>,
    /// No thin or joined slice has failed without a mutant.
    takes_shortcuts: bool,
}

impl Slicer {
    pub fn new(definition: ItemRef, mutants: Vec<Vec<u8>>) -> Self {
        Self { definition, mutants, named: OnceCell::new(), takes_shortcuts: true }
    }

    /// `targets` are in order.
    pub fn slice(&self, round: &Round, targets: &[ItemRef], edit: &Edit) -> Slice {
        let mut purpose = self.purpose(round, targets);
        let is_small = |slice: &Slice| slice.starts_at(self.definition) && slice.size() < WORTH_THINNING;
        let in_place = Some(Slice::full(&purpose)).filter(is_small);
        in_place.unwrap_or_else(|| {
            purpose.stated.extend(self.named.get_or_init(|| {
                let (unit, item) = round.units(self.definition);
                let ancestors = round.job.workspace.order.ancestors[unit.file].iter();
                unit.named_by(&self.mutants, item, &ancestors.map(|&it| round.unit(it).clone()).collect::<Vec<_>>())
            }));
            let full = Slice::full(&purpose);
            let thin = self.takes_shortcuts.then(|| Slice::thin(&purpose, edit.operator.adds_constants())).flatten();
            let slice = thin.filter(|thin| thin.size() + WORTH_THINNING <= full.size()).unwrap_or(full);
            Slice { is_joined: self.takes_shortcuts && can_join(round, &slice, targets), ..slice }
        })
    }

    /// A guess at the time that checking `targets` in other files takes.
    pub fn cost(&self, round: &Round, targets: &[ItemRef], edit: &Edit) -> Duration {
        let slice = self.slice(round, targets, edit);
        let of_file = |(&file, treatments): (&usize, &Vec<Treatment>)| -> Duration {
            let of_item = |(item, treatment): (usize, &Treatment)| match treatment {
                Treatment::Omit => Duration::ZERO,
                Treatment::Admit => STATING,
                Treatment::Run if slice.is_joined && round.unit(file).item(item).command.is_require() => Duration::ZERO,
                Treatment::Run => cpu_of(round.unit(file), item),
            };
            treatments.iter().enumerate().map(of_item).sum()
        };
        STARTING + slice.files.iter().map(of_file).sum::<Duration>()
    }

    pub fn take_no_shortcuts(&mut self) {
        self.takes_shortcuts = false;
    }

    fn purpose<'a>(&self, round: &'a Round, targets: &[ItemRef]) -> Purpose<'a> {
        let (order, definition) = (&round.job.workspace.order, self.definition);
        let last = targets.last().copied().unwrap_or(definition);
        let is_read = |&file: &usize| {
            file == definition.file() || order.ancestors[file].binary_search(&definition.file()).is_ok()
        };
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
