//! When the copies of an overlay take the place of the originals, and of nothing else. An original that
//! Coq could still reach would fit the unmutated copies and no mutant, which no control shows.

use std::collections::BTreeSet;

use super::cue::ends_with_block;
use super::hypotheses::can_name_a_hypothesis;
use super::modules::functors;
use super::names::is_constant;
use super::overlay::{declared, is_in_force};
use super::{FileOrder, Impact, ItemRef, Slice, Unit};
use crate::mutate::Edit;
use crate::syntax::{Item, Kind, Word, words};

/// The `changed` items, to be copied before `at`.
pub(super) struct Shadowing<'a, U> {
    pub changed: &'a [ItemRef],
    pub at: ItemRef,
    pub impact: &'a Impact,
    pub order: &'a FileOrder,
    pub unit: U,
}

/// Whether a copy, in a module of its own before `target`, takes the place of this changed item. That of an
/// instance, a hint, a notation or a tactic could act where the original does not, or bind other names.
pub(super) fn can_shadow(unit: &Unit, item: ItemRef, target: ItemRef) -> bool {
    let it = unit.item(item.item());
    let is_replaced = match it.command.kind {
        Kind::Variable | Kind::Let => it.section.is_some(),
        Kind::Notation => false,
        _ => unit.is_reached_by_name(item.item()),
    };
    is_replaced && !(ends_with_block(unit, item.item()) && is_in_force(unit, item, target))
}

impl<'u, U: Fn(usize) -> &'u Unit + Copy> Shadowing<'_, U> {
    /// As far as the graph can tell. Coq is asked about the copies' terms.
    pub fn is_complete(&self, slice: &Slice, targets: &[ItemRef], edit: &Edit) -> bool {
        let Self { changed, impact, order, unit, .. } = *self;
        let names = BTreeSet::from_iter(changed.iter().flat_map(|item| declared(unit(item.file()), item.item())));
        changed.first() == Some(&impact.definition())
            && !slice.items().any(|(item, _)| self.item(item).command.kind == Kind::Load)
            && names.iter().all(|name| self.is_unique(name))
            && !changed.iter().any(|&item| self.lacks_arguments(item))
            && self.keeps_names(edit)
            && !targets.iter().any(|&target| can_name_a_hypothesis(target, |name| names.contains(name), order, unit))
    }

    fn item(&self, item: ItemRef) -> &'u Item {
        (self.unit)(item.file()).item(item.item())
    }

    /// The items before the overlay that declare this name, other than a section's.
    fn declaring(&self, name: &str) -> Vec<ItemRef> {
        let in_file = |&file: &usize| {
            (self.unit)(file).exports.short.get(name).into_iter().flatten().map(move |&item| ItemRef::new(file, item))
        };
        let host = [self.at.file()];
        let all = self.order.ancestors[self.at.file()].iter().chain(&host).flat_map(in_file);
        all.filter(|&item| item < self.at && !matches!(self.item(item).command.kind, Kind::Variable | Kind::Let))
            .collect()
    }

    fn is_unique(&self, name: &str) -> bool {
        match self.declaring(name)[..] {
            [] | [_] => true,
            // Only one application of a functor can have a copy.
            [original, copy] => {
                functors((self.unit)(original.file()), original.item()).next().is_some()
                    && self.item(copy).command.kind == Kind::ModuleExpression
            }
            _ => false,
        }
    }

    /// Whether the mutant drops no name, and adds none that means something else at the overlay.
    fn keeps_names(&self, edit: &Edit) -> bool {
        let definition = self.impact.definition();
        let original = &(self.unit)(definition.file()).document.statement(definition.item()).text;
        let is_later = |other: &ItemRef| *other > definition || !self.order.sees(definition.file(), other.file());
        let mutant = edit.apply(original);
        let mut added = words(&mutant).filter(|word| words(original).all(|other| other.text != word.text));
        edit.keeps_names(original) && !added.any(|word| self.declaring(word.label()).iter().any(is_later))
    }

    /// Whether the item needs an original from one of its sections, which now takes that section's variables.
    fn lacks_arguments(&self, item: ItemRef) -> bool {
        let (unit, item) = ((self.unit)(item.file()), item.item());
        let is_explicit = |other: usize| {
            let (command, text) = (&unit.item(other).command, &unit.document.statement(other).text);
            let is_bracketed = |word: Word| word.depth == 0 && word.is("(");
            command.kind == Kind::Variable && (command.keyword != "Context" || words(text).any(is_bracketed))
        };
        let Some(section) = unit.document.sections(item).last() else { return false };
        let Some(variable) = (section..item).find(|&other| is_explicit(other)) else { return false };
        let needed = unit.nodes[item].edges.iter().filter(|edge| edge.is_needed()).map(|edge| edge.to);
        let mut later = needed.filter(|&other| other > ItemRef::new(unit.file, variable));
        later.any(|other| is_constant(unit.item(other.item()).command.kind) && !self.changed.contains(&other))
    }
}
