//! What only an unmutated build can tell about a file's items.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::identities;
use super::outline::{Foreign, Outline};
use crate::digest::Digest;
use crate::mutate::can_bring_a_role;
use crate::prover::{Constant, Library, Reference};
use crate::syntax::{Document, Item, Kind};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct FileFacts {
    /// The file's logical name, or nothing if its `.vo` could not be read.
    pub library: String,
    pub references: Vec<Reference>,
    pub items: Vec<ItemFacts>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ItemFacts {
    pub identity: Digest,
    pub cpu: Duration,
    /// The section variables that its proof used, if the proof does not declare them.
    pub using: Option<String>,
    pub health: Health,
    /// The constants that it put in the library. Without any, its terms are unknown.
    pub(super) constants: Vec<String>,
    /// One for each constant.
    pub(super) outlines: Vec<Outline>,
    /// What its statement and any transparent body refer to.
    pub(super) visible: Uses,
    /// What its opaque proofs refer to.
    pub(super) hidden: Uses,
    /// Its visible terms have a constant that mCoq's operators know.
    pub(super) has_role: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Uses {
    /// Indices into the file's references.
    pub own: Vec<u32>,
    pub foreign: Vec<Foreign>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Health {
    #[default]
    Sound,
    /// Its proof fails without any mutant, so it is admitted.
    BrokenProof,
    /// Its statement fails without any mutant, so it is left out.
    Rejected,
}

impl ItemFacts {
    pub fn with_health(health: Health) -> Self {
        Self { health, ..Self::default() }
    }
}

impl FileFacts {
    /// `items` has the times and the health.
    pub fn new(
        document: &Document,
        mut items: Vec<ItemFacts>,
        library: Library,
        in_project: impl Fn(&str) -> bool,
    ) -> Self {
        let mut references = Vec::new();
        let keep = |reference: &Reference| {
            let is_kept = [Reference::VARIABLE, Reference::PARAMETER].contains(&reference.library.as_str())
                || reference.library == library.name
                || in_project(&reference.library);
            references.extend(is_kept.then(|| reference.clone()));
            if is_kept { Ok(references.len() as u32 - 1) } else { Err(Foreign::of(reference)) }
        };
        let numbers: Vec<Result<u32, Foreign>> = library.references.iter().map(keep).collect();
        let brings_a_role = |it: &Reference| can_bring_a_role(&format!("{}.{}", it.library, it.name));
        let with_role = Vec::from_iter(library.references.iter().map(brings_a_role));
        for (constant, owners) in library.constants.iter().zip(owners(document, &library.constants)) {
            for owner in owners {
                let item = &mut items[owner];
                item.constants.push(constant.name.clone());
                item.has_role |= constant.visible.iter().any(|&reference| with_role[reference as usize]);
                item.outlines.push(Outline::new(&constant.shape, &library.references, &numbers));
                for (uses, old) in [(&mut item.visible, &constant.visible), (&mut item.hidden, &constant.hidden)] {
                    uses.own.extend(old.iter().flat_map(|&old| numbers[old as usize]));
                    uses.foreign.extend(old.iter().filter_map(|&old| numbers[old as usize].err()));
                }
            }
        }
        for (item, identity) in items.iter_mut().zip(identities(document)) {
            item.identity = identity;
        }
        Self { library: library.name, references, items }
    }
}

/// For each constant, the items that can have made it. One that no item names, such as an
/// induction principle or an anonymous instance, is placed by its name or by its neighbours.
fn owners(document: &Document, constants: &[Constant]) -> Vec<Vec<usize>> {
    let mut named: FxHashMap<String, usize> = FxHashMap::default();
    for (index, item) in document.items.iter().enumerate().filter(|(_, item)| makes_constants(item)) {
        let separator = if item.command.kind == Kind::ModuleExpression { "." } else { "" };
        let is_real = item.proof_end() != Some(crate::syntax::ProofEnd::Aborted);
        let names = item.command.names.iter().filter(|_| is_real);
        named.extend(names.map(|name| (format!("{}{}{separator}", item.modules, name.text), index)));
    }
    // A sealed module lists its constants twice, and the second list says nothing about order.
    let mut seen = FxHashSet::default();
    let exact: Vec<Option<usize>> = constants.iter().map(|constant| named.get(&constant.name).copied()).collect();
    let anchors: Vec<Option<usize>> = exact.iter().map(|owner| owner.filter(|&owner| seen.insert(owner))).collect();
    let owners_of = |(index, constant): (usize, &Constant)| {
        let name = &constant.name;
        let in_module = name.match_indices('.').find_map(|(dot, _)| named.get(&name[..=dot]).copied());
        if let Some(owner) = exact[index].or(in_module) {
            return vec![owner];
        }
        let before = anchors[..index].iter().rev().find_map(|owner| *owner);
        let after = anchors[index..].iter().find_map(|owner| *owner);
        let between = before.unwrap_or(0)..after.map_or(document.items.len(), |after| after + 1);
        // Anonymous instances are in the order of their items, if each made just one.
        let gap = |run: &mut dyn Iterator<Item = usize>| {
            run.take_while(|&other| anchors[other].is_none())
                .filter(|&it| is_anonymous_instance(&constants[it].name))
                .count()
        };
        let is_anonymous = |item: &usize| {
            let command = &document.items[*item].command;
            command.keyword == "Instance" && command.names.is_empty()
        };
        if is_anonymous_instance(name) {
            let anonymous: Vec<usize> = between.clone().filter(is_anonymous).collect();
            let earlier = gap(&mut (0..index).rev());
            if earlier + gap(&mut (index..constants.len())) == anonymous.len() {
                return vec![anonymous[earlier]];
            }
        }
        let mut stems = name.rmatch_indices('_').filter_map(|(cut, _)| named.get(&name[..cut]).copied());
        let by_stem = stems.find(|owner| between.contains(owner));
        let generators = between.filter(|&item| generates_constants(&document.items[item], name));
        let owners: Vec<usize> = by_stem.into_iter().chain(generators).collect();
        if owners.is_empty() { before.into_iter().collect() } else { owners }
    };
    constants.iter().enumerate().map(owners_of).collect()
}

/// Coq names them `CLASS_instance_N`.
pub(super) fn is_anonymous_instance(constant: &str) -> bool {
    constant.rsplit_once("_instance_").is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

fn makes_constants(item: &Item) -> bool {
    match item.command.kind {
        Kind::Definition | Kind::Type | Kind::Lemma | Kind::Axiom | Kind::ModuleExpression => true,
        Kind::Let | Kind::Variable => item.section.is_none(),
        _ => false,
    }
}

/// Whether the item can have made this constant without naming it.
fn generates_constants(item: &Item, constant: &str) -> bool {
    let command = &item.command;
    let generates = match command.kind {
        Kind::Declaration | Kind::Other | Kind::Load | Kind::Obligation => true,
        Kind::Lemma => command.names.is_empty() && item.is_lemma() && constant.contains("Unnamed_thm"),
        Kind::Definition | Kind::ModuleExpression => command.names.is_empty(),
        _ => false,
    };
    generates && constant.starts_with(&*item.modules)
}
