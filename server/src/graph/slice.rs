//! The least that Coq has to read in order to check some items.

use std::collections::BTreeMap;

use super::unit::Edge;
use super::{ItemRef, Unit};
use crate::syntax::{Item, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Treatment {
    Omit,
    /// State it, and skip its proof.
    Admit,
    Run,
}

/// For each file, a treatment for each item up to the last one that matters.
#[derive(Clone, Debug, Hash)]
pub struct Slice {
    pub files: BTreeMap<usize, Vec<Treatment>>,
    /// What comes before this is taken to be present.
    pub from: ItemRef,
}

impl Slice {
    /// `units` are in order, each with how many of its items to consider. Items before `from`
    /// count as present. Only what can be reached by name alone is ever left out.
    pub fn new(units: &[(&Unit, usize)], run: &[ItemRef], stated: &[ItemRef], from: ItemRef) -> Self {
        let mut files: BTreeMap<_, _> =
            units.iter().map(|(unit, end)| (unit.file, vec![Treatment::Omit; *end])).collect();
        let raise = |files: &mut BTreeMap<usize, Vec<Treatment>>, item: ItemRef, to: Treatment| {
            let slot = files.get_mut(&item.file()).and_then(|file| file.get_mut(item.item()));
            if let Some(slot) = slot.filter(|slot| **slot != Treatment::Run) {
                *slot = to;
            }
        };
        run.iter().for_each(|&item| raise(&mut files, item, Treatment::Run));
        stated.iter().for_each(|&item| raise(&mut files, item, Treatment::Admit));
        // What a `Load` reads can name anything before it.
        let mut omit_nothing = false;
        for &(unit, end) in units.iter().rev() {
            let first = if unit.file == from.file() { from.item() } else { 0 };
            for index in (first..end).rev() {
                let (item, node) = (unit.item(index), &unit.nodes[index]);
                let is_kept = (omit_nothing && item.command.kind != Kind::Query)
                    || (is_always_kept(item) && node.subject.is_none());
                omit_nothing |= item.command.kind == Kind::Load;
                let treatment = match files[&unit.file][index] {
                    Treatment::Omit if !is_kept => continue,
                    Treatment::Run => Treatment::Run,
                    _ => unit.in_passing(index),
                };
                raise(&mut files, ItemRef::new(unit.file, index), treatment);
                let needs = node.edges.iter().rev().take_while(|edge| edge.to >= from);
                for edge in needs.filter(|edge| treatment == Treatment::Run || edge.has(Edge::STATEMENT)) {
                    raise(&mut files, edge.to, Treatment::Admit);
                }
                for &(notation, _) in node
                    .notations
                    .iter()
                    .filter(|(to, is_visible)| *to >= from && (*is_visible || treatment == Treatment::Run))
                {
                    raise(&mut files, notation, Treatment::Admit);
                }
            }
            for index in first..end {
                let is_present = |subject: usize| subject < first || files[&unit.file][subject] != Treatment::Omit;
                if unit.nodes[index].subject.is_some_and(is_present) {
                    raise(&mut files, ItemRef::new(unit.file, index), Treatment::Run);
                }
            }
        }
        Self { files, from }
    }

    /// The same environment up to `last`, with the other proofs skipped.
    pub fn up_to<'a>(&self, last: ItemRef, unit: impl Fn(usize) -> &'a Unit) -> Self {
        let shorten = |(&file, treatments): (&usize, &Vec<Treatment>)| {
            let end = if file == last.file() { last.item() + 1 } else { treatments.len() };
            let lighten = |(item, &treatment): (usize, &Treatment)| match treatment {
                Treatment::Run if ItemRef::new(file, item) != last => unit(file).in_passing(item),
                _ => treatment,
            };
            (file, treatments[..end].iter().enumerate().map(lighten).collect())
        };
        Self { files: self.files.range(..=last.file()).map(shorten).collect(), from: self.from }
    }
}

impl Unit {
    /// The cheapest way past an item that leaves later ones all that they can see of it.
    pub fn in_passing(&self, item: usize) -> Treatment {
        match self.item(item).command.kind {
            Kind::Query => Treatment::Omit,
            _ if self.can_admit(item) => Treatment::Admit,
            _ => Treatment::Run,
        }
    }
}

/// Whether it affects later items that do not name it, beyond the end of its section.
pub(super) fn is_ambient(item: &Item) -> bool {
    let command = &item.command;
    let by_name = match command.kind {
        Kind::Definition | Kind::Type | Kind::Lemma | Kind::Axiom | Kind::Query => true,
        Kind::Tactic => !command.redefines,
        _ => false,
    };
    !by_name || command.implicit || !command.notations.is_empty()
}

fn is_always_kept(item: &Item) -> bool {
    let command = &item.command;
    // A notation is reached by its name or by its symbols, if it has either.
    let is_called = command.kind == Kind::Notation && command.notations.iter().all(|symbols| !symbols.is_empty());
    (is_ambient(item) && !is_called) || item.proof.is_some_and(|proof| proof.has_commands)
}
