//! What is known of each mutant: which items passed with it, and which one failed.
//!
//! The cache names an item by its `check`, so a result is found again exactly when nothing that
//! it rests on has changed. Within one request the text is fixed, so items go by their identity,
//! and results carry over from one round to the next although the graph gets more precise.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::environment::BINARY;
use super::fate::Fate;
use super::round::Round;
use super::{Audience, Mode};
use crate::digest::Digest;
use crate::graph::{ItemRef, Target, Unit, used_from_sections};
use crate::mutate::Edit;
use crate::syntax::ProofEnd;

/// The edits of a definition, or why it has none.
pub(super) type Edits = std::result::Result<Vec<Edit>, String>;

#[derive(Default)]
pub(super) struct Ledger {
    /// By file and the definition's identity.
    entries: Mutex<FxHashMap<(usize, Digest), Entry>>,
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub edits: Option<Edits>,
    pub records: FxHashMap<Edit, Record>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    passed: FxHashSet<(u32, Digest)>,
    /// The stamps of items that passed in earlier requests.
    passed_before: FxHashSet<Digest>,
    pub fate: Option<Fate>,
    /// The lemmas that passed with another statement than later slices assumed. While there are
    /// any, its passes prove nothing.
    drifted: FxHashSet<(u32, Digest)>,
    /// Items have passed beside drifted lemmas, in this request or an earlier one.
    passed_under_drift: bool,
    /// Coq has worked on it for this request.
    pub is_checked: bool,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Stored {
    passed: Vec<Digest>,
    passed_under_drift: bool,
    /// With the stamp of the item that failed.
    fate: Option<(Fate, Digest)>,
}

impl Ledger {
    pub fn take(&self, round: &Round, unit: &Unit, item: usize) -> Entry {
        let mut entry = self.entries.lock().remove(&(unit.file, unit.nodes[item].identity)).unwrap_or_default();
        entry.edits = entry.edits.or_else(|| round.job.engine.cache.get(edits_key(round, unit, item)));
        entry
    }

    pub fn put(&self, unit: &Unit, item: usize, entry: Entry) {
        self.entries.lock().insert((unit.file, unit.nodes[item].identity), entry);
    }
}

/// Whether no request has seen this definition as it is now.
pub(super) fn is_new(round: &Round, unit: &Unit, item: usize) -> bool {
    round.job.engine.cache.get::<Edits>(edits_key(round, unit, item)).is_none()
}

pub(super) fn store_edits(round: &Round, unit: &Unit, item: usize, edits: &Edits) {
    let (cache, key) = (&round.job.engine.cache, edits_key(round, unit, item));
    if cache.get(key).as_ref() != Some(edits) {
        cache.put(key, edits);
    }
}

impl Record {
    /// `None` if that takes a later file, and `later_files` says that those cannot be linked yet.
    pub fn load(round: &Round, unit: &Unit, item: usize, edit: &Edit, later_files: bool) -> Option<Self> {
        let stored: Stored = round.job.engine.cache.get(record_key(unit, item, edit)).unwrap_or_default();
        let fate = match stored.fate {
            Some((Fate::Failed { ref path, .. }, _))
                if !later_files && *path != round.job.workspace.files[unit.file].path =>
            {
                return None;
            }
            Some((fate, then)) => {
                Some(fate).filter(|fate| fate_stamp(round, ItemRef::new(unit.file, item), fate) == Some(then))
            }
            None => None,
        };
        let (passed_before, passed_under_drift) = (stored.passed.into_iter().collect(), stored.passed_under_drift);
        Some(Self { passed_before, passed_under_drift, fate, ..Self::default() })
    }

    /// Passes outside `targets` are kept only while those are just the definition's own file.
    pub fn store(&self, round: &Round, unit: &Unit, item: usize, edit: &Edit, targets: &[Target], is_whole: bool) {
        if round.job.request.mode != Mode::Fast
            || matches!((&self.fate, self.has_drifted()), (Some(Fate::Lost(_)), _) | (None, true))
        {
            return;
        }
        let passed = targets
            .iter()
            .filter(|target| !self.has_drifted() && self.has_passed(round, target.item))
            .map(|target| stamp(round, target.item));
        let mut passed: Vec<Digest> = passed.chain(self.passed_before.iter().copied().filter(|_| !is_whole)).collect();
        passed.sort_unstable();
        passed.dedup();
        let (cache, key) = (&round.job.engine.cache, record_key(unit, item, edit));
        let known: Option<Stored> = cache.get(key);
        // It counts again if the edit that outdated it is undone.
        let outdated = || known.as_ref().filter(|_| !is_whole || !self.is_checked)?.fate.clone();
        let fate =
            self.fate.as_ref().and_then(|it| Some((it.clone(), fate_stamp(round, ItemRef::new(unit.file, item), it)?)));
        let stored = Stored { passed, passed_under_drift: self.passed_under_drift, fate: fate.or_else(outdated) };
        if known.as_ref() != Some(&stored) {
            cache.put(key, &stored);
        }
    }

    pub fn has_passed(&self, round: &Round, item: ItemRef) -> bool {
        self.passed.contains(&as_run(round, item)) || self.passed_before.contains(&stamp(round, item))
    }

    pub fn pass(&mut self, round: &Round, items: &[ItemRef]) {
        self.passed.extend(items.iter().map(|&item| as_run(round, item)));
    }

    pub fn has_drifted(&self) -> bool {
        !self.drifted.is_empty()
    }

    pub fn drift(&mut self, round: &Round, items: &[ItemRef]) {
        self.drifted.extend(items.iter().map(|&item| identity(round, item)));
    }

    pub fn drifted(&self, round: &Round) -> BTreeSet<ItemRef> {
        self.drifted.iter().filter_map(|&(file, identity)| round.unit(file as usize).find(identity)).collect()
    }

    /// For a survivor that an edit has reopened, since its lemmas may drift no more.
    pub fn forget_passes_under_drift(&mut self) {
        if std::mem::take(&mut self.passed_under_drift) {
            self.passed_before.clear();
        }
    }

    /// All that the mutant can reach has passed, with every lemma stated as it now is.
    pub fn survive(&mut self, round: &Round, definition: ItemRef) {
        self.passed_under_drift = self.has_drifted();
        self.drifted.clear();
        let whole = round.impact(definition.file(), definition.item());
        self.pass(round, &whole.targets.iter().map(|target| target.item).collect::<Vec<_>>());
    }
}

/// In an editor, a script that ends in `Admitted` is work in progress, and kills nothing.
pub(super) fn skips_script(round: &Round, item: ItemRef) -> bool {
    let (unit, item) = round.units(item);
    round.job.engine.audience == Audience::Editor && unit.item(item).proof_end() == Some(ProofEnd::Admitted)
}

fn identity(round: &Round, item: ItemRef) -> (u32, Digest) {
    (item.file, round.unit(item.file()).nodes[item.item()].identity)
}

/// An item that an earlier round took for broken was skipped there, and has not passed.
fn as_run(round: &Round, item: ItemRef) -> (u32, Digest) {
    let (unit, index) = round.units(item);
    (item.file, Digest::of((unit.nodes[index].identity, unit.health(index))))
}

fn stamp(round: &Round, item: ItemRef) -> Digest {
    let node = &round.unit(item.file()).nodes[item.item()];
    if skips_script(round, item) { node.meaning } else { node.check }
}

fn fate_stamp(round: &Round, definition: ItemRef, fate: &Fate) -> Option<Digest> {
    let settings = &round.job.request.settings;
    match fate {
        Fate::Failed { is_timeout, .. } => {
            let limits = is_timeout.then_some([settings.timeout, settings.timeout_factor].map(f64::to_bits));
            let culprit = fate.culprit(round)?;
            // Their proofs decide whether they drift.
            let used = used_from_sections(definition, &[culprit], |file| &**round.unit(file));
            let stamps = used.into_iter().chain([culprit]).map(|item| stamp(round, item));
            Some(Digest::of((Vec::from_iter(stamps), limits)))
        }
        _ => Some(Digest::default()),
    }
}

fn edits_key(round: &Round, unit: &Unit, item: usize) -> Digest {
    Digest::of(("edits", *BINARY, unit.nodes[item].meaning, round.job.request.settings.operators.has_further()))
}

fn record_key(unit: &Unit, item: usize, edit: &Edit) -> Digest {
    Digest::of(("record", *BINARY, unit.nodes[item].meaning, edit))
}
