//! Much can lie between a definition and the first item that uses it. Several mutants then go
//! through that stretch together with the original, each as a twin under marked names, and Coq reads
//! it once. From the fork on, the slice is read for one twin at a time.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::part::Part;
use super::renaming::{Lookups, Renaming, decoy};
use super::round::Round;
use super::script::{Step, steps};
use super::slicer::{WORTH_SPARING, cost_within, is_worth_sparing};
use super::stages::PASS_THE_FIRST;
use super::twinned::Twinned;
use crate::digest::Digest;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::mutate::Edit;
use crate::syntax::Kind;

const MOST_TWINS: usize = 32;

pub(super) struct Fork {
    /// The first item that is read for one twin only.
    pub at: ItemRef,
    /// Twin 0 is the original, and these follow.
    pub edits: Vec<Edit>,
    /// Tells its way up to the fork from any other that a REPL has taken.
    pub id: u64,
    /// The definition, and the items before the fork that name a twin. Each twin has its own copy.
    copied: Vec<ItemRef>,
    /// The twins that failed before the fork.
    failed: RefCell<BTreeSet<usize>>,
    stretch: OnceCell<Stretch>,
    lookups: RefCell<FxHashMap<ItemRef, Rc<Lookups>>>,
}

/// What all twins share, from the definition up to the fork.
pub(super) struct Stretch {
    pub parts: Vec<Part<'static>>,
    /// A hash for each part.
    pub route: Vec<Digest>,
    /// Those that have twins at its end.
    names: Rc<Twinned>,
}

impl Fork {
    /// A fork for the first of `edits`, if one pays. `run` are the slice's targets, in order.
    pub fn plan(round: &Round, definition: ItemRef, slice: &Slice, run: &[ItemRef], edits: &[Edit]) -> Option<Self> {
        let first_target = *run.iter().find(|&&target| target > definition)?;
        if !slice.is_replayed(definition) || cost_within(round, slice, definition..first_target) < WORTH_SPARING {
            return None;
        }
        let (mut names, mut at, mut copied) = (Twinned::default(), None, Vec::new());
        for (item, treatment) in slice.items().filter(|&(item, _)| item >= definition) {
            let (unit, index) = round.units(item);
            let (command, statement) = (&unit.item(index).command, &unit.document.statement(index).text);
            let steps = steps(unit, index, treatment, None);
            if command.kind == Kind::Load || names.are_unsafe_in(&steps) {
                return None;
            }
            let names_a_twin = || item == definition || steps.iter().any(|step| names.occur_in(step));
            if at.is_some() || (item < first_target && !names_a_twin()) {
                continue;
            }
            if item < first_target && (unit.is_reached_by_name(index) || names.are_registered_by(command, statement)) {
                names.add(command, statement);
                copied.push(item);
            } else {
                at = Some(item);
            }
        }
        let at = at.filter(|&at| at > definition)?;
        let of_copies: Duration = copied.iter().map(|&item| cost_within(round, slice, item..=item)).sum();
        let shared = cost_within(round, slice, definition..at).saturating_sub(of_copies);
        let of_a_twin = of_copies + cost_within(round, slice, at..);
        let statement = &round.unit(definition.file()).document.statement(definition.item()).text;
        let (first, keeps_names) = (edits.first()?, |edit: &Edit| edit.keeps_names(statement));
        if !is_worth_sparing(shared, of_a_twin, PASS_THE_FIRST) || !keeps_names(first) {
            return None;
        }
        // The slice was thinned for the first, and can lack the instances about a constant that another adds.
        let fits_slice =
            |edit: &Edit| !slice.is_thin || first.operator.adds_constants() || !edit.operator.adds_constants();
        let edits = edits.iter().filter(|edit| fits_slice(edit) && keeps_names(edit));
        let edits = edits.take(MOST_TWINS).cloned().collect();
        let (failed, stretch, lookups) = Default::default();
        Some(Self { at, edits, id: fastrand::u64(..), copied, failed, stretch, lookups })
    }

    /// Takes the unmutated `parts` from the definition on. Returns what all twins share, and the rest.
    pub fn split<'a>(&self, round: &Round, mut parts: Vec<Part<'a>>, twin: usize) -> (&Stretch, Vec<Part<'a>>) {
        let shared = parts.iter().take_while(|part| part.item.is_none_or(|item| item < self.at)).count();
        let mut own = parts.split_off(shared);
        let stretch = self.stretch.get_or_init(|| self.stretch(round, &parts));
        for part in &mut own {
            part.renaming = part.item.map(|item| self.renaming(item, &stretch.names, twin, false));
        }
        (stretch, own)
    }

    pub fn twin(&self, edit: Option<&Edit>) -> usize {
        self.edits.iter().position(|other| Some(other) == edit).map_or(0, |index| index + 1)
    }

    /// Takes a twin out of the rest of the stretch.
    pub fn fail(&self, twin: usize) {
        self.failed.borrow_mut().insert(twin);
    }

    pub fn has_failed(&self, twin: usize) -> bool {
        self.failed.borrow().contains(&twin)
    }

    fn stretch(&self, round: &Round, unmutated: &[Part]) -> Stretch {
        let (mut names, mut parts) = (Rc::<Twinned>::default(), Vec::new());
        let owned = |steps: &[Step]| Vec::from_iter(steps.iter().map(|step| Step::from(step.to_vec())));
        for (position, part) in unmutated.iter().enumerate() {
            // The start of a joined file is laid to its first item too.
            let is_copied = |item: &ItemRef| {
                self.copied.contains(item) && (position == 0 || part.steps.iter().any(|step| names.occur_in(step)))
            };
            let Some(item) = part.item.filter(is_copied) else {
                parts.push(Part { item: part.item, steps: owned(&part.steps), renaming: None });
                continue;
            };
            let (unit, index) = round.units(item);
            for (twin, edit) in [None].into_iter().chain(self.edits.iter().map(Some)).enumerate() {
                let steps =
                    if position == 0 { owned(&steps(unit, index, Treatment::Run, edit)) } else { owned(&part.steps) };
                parts.push(Part { renaming: Some(self.renaming(item, &names, twin, true)), ..Part::new(item, steps) });
            }
            let (command, statement) = (&unit.item(index).command, &unit.document.statement(index).text);
            let decoys = command.names.iter().map(|name| decoy(&name.text, command, statement).into());
            parts.push(Part::new(item, decoys.collect()));
            Rc::make_mut(&mut names).add(command, statement);
        }
        let route = parts.iter().map(|part| Digest::of((self.id, part.twin(), &part.steps))).collect();
        Stretch { parts, route, names }
    }

    fn renaming(&self, item: ItemRef, names: &Rc<Twinned>, twin: usize, declares: bool) -> Renaming {
        let lookups = Rc::clone(self.lookups.borrow_mut().entry(item).or_default());
        Renaming { names: Rc::clone(names), lookups, twin, declares }
    }
}
