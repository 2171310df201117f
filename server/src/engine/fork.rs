//! Much can lie between a definition and the first item that uses it. Several mutants then go
//! through that stretch together with the original, each as a twin under marked names, and Coq reads
//! it once. From the fork on, the slice is read for one twin at a time.

use std::cell::RefCell;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::attempt::Attempt;
use super::part::Part;
use super::renaming::{Names, Renaming, decoy, without_marks};
use super::round::Round;
use super::script::steps;
use super::slicer::cost_within;
use crate::graph::{ItemRef, Slice, Treatment};
use crate::mutate::Edit;
use crate::prover::Failure;
use crate::syntax::Kind;

/// The least that the shared stretch has to take.
const WORTH_FORKING: Duration = Duration::from_millis(30);
/// The twins may add this share of it, which is lost if the next mutant needs another slice.
const SHARE_FOR_TWINS: f64 = 0.5;
const MOST_TWINS: usize = 32;

const UNFAITHFUL: &str = "the twins cannot stand for the definition";

pub(super) struct Fork {
    /// The first item that is read for one twin only.
    pub at: ItemRef,
    /// Twin 0 is the original, and these follow.
    edits: Vec<Edit>,
    /// A REPL's way up to the fork serves only those who know its failures.
    pub id: u64,
    /// The twins that failed before the fork.
    failures: RefCell<FxHashMap<usize, (ItemRef, usize, Failure)>>,
}

impl Fork {
    /// A fork for the first of `edits`, if one pays. It takes the `last` if that serves. `run` are the targets.
    pub fn plan(
        round: &Round,
        definition: ItemRef,
        slice: &Slice,
        run: &[ItemRef],
        edits: &[Edit],
        last: &mut Option<Self>,
    ) -> Option<Self> {
        let first_target = *run.iter().find(|&&target| target > definition)?;
        if !slice.is_replayed(definition) || cost_within(round, slice, definition..first_target) < WORTH_FORKING {
            return None;
        }
        let (mut names, mut at, mut of_a_twin) = (Names::default(), None, Duration::ZERO);
        for (item, treatment) in slice.items().filter(|&(item, _)| item >= definition) {
            let (unit, index) = round.units(item);
            let steps = steps(unit, index, treatment, None);
            if unit.item(index).command.kind == Kind::Load || steps.iter().any(|step| names.are_unsafe_in(step)) {
                return None;
            }
            let needs_twins = || item == definition || steps.iter().any(|step| names.occur_in(step));
            if at.is_some() || (item < first_target && !needs_twins()) {
                continue;
            }
            let (command, statement) = (&unit.item(index).command, &unit.document.statement(index).text);
            if item < first_target && (unit.is_reached_by_name(index) || names.are_registered_by(command, statement)) {
                names.add(command, statement);
                of_a_twin += cost_within(round, slice, item..=item).max(Duration::from_millis(1));
            } else {
                at = Some(item);
            }
        }
        let at = at.filter(|&at| at > definition)?;
        let shared = cost_within(round, slice, definition..at).saturating_sub(of_a_twin);
        let affordable = (shared.mul_f64(SHARE_FOR_TWINS).div_duration_f64(of_a_twin) as usize).min(MOST_TWINS);
        let new = || {
            let edits = edits.iter().take(affordable).cloned().collect();
            Self { at, edits, id: fastrand::u64(..), failures: RefCell::default() }
        };
        let is_as_good = |last: &mut Self| last.at == at && last.edits.contains(&edits[0]);
        (shared >= WORTH_FORKING && affordable > 0).then(|| last.take_if(is_as_good).unwrap_or_else(new))
    }

    /// Takes the unmutated `parts` from the definition on. Returns those that all twins share, and the rest.
    pub fn split<'a>(
        &self,
        round: &'a Round,
        parts: Vec<Part<'a>>,
        edit: Option<&Edit>,
    ) -> (Vec<Part<'a>>, Vec<Part<'a>>) {
        let (mut names, mut shared, mut own) = (Names::default(), Vec::new(), Vec::new());
        for (position, part) in parts.into_iter().enumerate() {
            let renaming = |twin, declares| Some(Renaming { names: names.clone(), twin, declares });
            let is_shared = own.is_empty() && part.item.is_none_or(|item| item < self.at);
            let needs_twins = position == 0 || part.steps.iter().any(|step| names.occur_in(step));
            match part.item {
                _ if !is_shared => own.push(Part { renaming: renaming(self.twin(edit), false), ..part }),
                Some(item) if needs_twins => {
                    let (unit, index) = round.units(item);
                    for (twin, edit) in [None].into_iter().chain(self.edits.iter().map(Some)).enumerate() {
                        let steps =
                            if position == 0 { steps(unit, index, Treatment::Run, edit) } else { part.steps.clone() };
                        shared.push(Part { renaming: renaming(twin, true), ..Part::new(item, steps) });
                    }
                    let command = &unit.item(index).command;
                    shared.push(Part::new(item, command.names.iter().map(|name| decoy(&name.text).into()).collect()));
                    names.add(command, &unit.document.statement(index).text);
                }
                _ => shared.push(part),
            }
        }
        (shared, own)
    }

    /// Whether a shared part is to be read: a twin that has failed goes no further.
    pub fn takes_up(&self, part: &Part) -> bool {
        let mut failures = self.failures.borrow_mut();
        failures.retain(|&twin, (item, ..)| part.twin() != Some(twin) || Some(*item) < part.item);
        part.twin().is_none_or(|twin| !failures.contains_key(&twin))
    }

    /// Notes that a shared part failed. Returns what to report if that ends the attempt.
    pub fn absorb(&self, part: &Part, item: ItemRef, sentence: usize, failure: Failure) -> Option<Attempt> {
        match (part.twin(), failure) {
            (_, lost @ Failure::Lost(_)) => Some(Attempt::Failed(item, sentence, lost)),
            (None | Some(0), failure) => Some(Attempt::Failed(item, sentence, unfaithful(&failure.to_string()))),
            (Some(twin), failure) => {
                self.failures.borrow_mut().insert(twin, (item, sentence, failure));
                None
            }
        }
    }

    /// How the mutant failed before the fork, where the original has passed.
    pub fn early_failure(&self, edit: Option<&Edit>) -> Option<Attempt> {
        let (item, sentence, failure) = self.failures.borrow().get(&self.twin(edit))?.clone();
        Some(Attempt::Failed(item, sentence, failure))
    }

    /// The outcome, in the user's names.
    pub fn unmarked(&self, outcome: Attempt, edit: Option<&Edit>) -> Attempt {
        match outcome {
            Attempt::Failed(item, sentence, Failure::Rejected(message)) => {
                Attempt::Failed(item, sentence, Failure::Rejected(without_marks(&message, self.twin(edit))))
            }
            outcome => outcome,
        }
    }

    fn twin(&self, edit: Option<&Edit>) -> usize {
        self.edits.iter().position(|other| Some(other) == edit).map_or(0, |index| index + 1)
    }
}

pub(super) fn unfaithful(cause: &str) -> Failure {
    Failure::Rejected(format!("{UNFAITHFUL}: {cause}"))
}

/// Universes are global, so one twin's constraints bind the others.
pub(super) fn may_have_caused(failure: &Failure) -> bool {
    matches!(failure, Failure::Rejected(message) if message.starts_with(UNFAITHFUL) || message.contains("niverse"))
}
