//! When the copies of an overlay take the place of the originals, and of nothing else. An original that
//! Coq could still reach would fit the unmutated copies and no mutant, which no control shows.

use std::collections::BTreeSet;

use super::cue::ends_with_block;
use super::hypotheses::can_name_a_hypothesis;
use super::modules::functors;
use super::names::is_constant;
use super::overlay::{changes_scope, declared, is_in_force};
use super::rivals::{is_global, overtakes};
use super::slice::is_ambient;
use super::{FileOrder, Impact, ItemRef, Slice, Unit};
use crate::mutate::Edit;
use crate::syntax::{Item, Kind, Word, WordKind, words};

/// The `changed` items, to be copied before `at`.
pub(super) struct Shadowing<'a, U> {
    pub changed: &'a [ItemRef],
    pub at: ItemRef,
    pub impact: &'a Impact,
    pub order: &'a FileOrder,
    pub unit: U,
}

/// Whether a copy, in a module of its own before `target`, takes the place of this changed item.
pub(super) fn can_shadow(unit: &Unit, item: ItemRef, target: ItemRef) -> bool {
    let (it, text) = (unit.item(item.item()), &unit.document.statement(item.item()).text);
    let command = &it.command;
    // Coq keeps the first coercion between two classes, and the first structure for a key.
    let keeps_the_first = words(&text[..command.keyword_end])
        .any(|word| ["coercion", "canonical", "subclass"].contains(&&*word.as_str().to_lowercase()));
    let is_replaced = match command.kind {
        // Coq has to print it by its name.
        Kind::Definition if command.names.is_empty() => unit.tells_arity(item.item()),
        Kind::Definition => !matches!(command.keyword.as_str(), "Equations" | "Function"),
        Kind::Type | Kind::Lemma | Kind::Notation | Kind::Hint | Kind::Arguments => true,
        Kind::Variable | Kind::Let => it.section.is_some(),
        Kind::Tactic => !command.redefines,
        Kind::Declaration => command.keyword == "Existing",
        Kind::Setting => !changes_scope(unit, item.item()),
        _ => false,
    };
    let is_strategy = matches!(command.keyword.as_str(), "Opaque" | "Transparent" | "Strategy");
    let ends_with_its_copy = (is_strategy || ends_with_block(unit, item.item())) && is_in_force(unit, item, target);
    is_replaced && !keeps_the_first && !ends_with_its_copy && !it.proof.is_some_and(|proof| proof.has_commands)
}

impl<'u, U: Fn(usize) -> &'u Unit + Copy> Shadowing<'_, U> {
    /// As far as the graph can tell. Coq is asked about the copies' terms.
    pub fn is_complete(&self, slice: &Slice, targets: &[ItemRef], edit: &Edit) -> bool {
        let Self { changed, at, impact, order, unit } = *self;
        let names = BTreeSet::from_iter(changed.iter().flat_map(|item| declared(unit(item.file()), item.item())));
        let is_fit = |&item: &ItemRef| {
            !self.lacks_arguments(item) && self.is_known_to_act(item) && !self.overrides_a_notation(item)
        };
        changed.first() == Some(&impact.definition())
            && !slice.items().any(|(item, _)| self.item(item).command.kind == Kind::Load)
            && names.iter().all(|name| self.is_unique(name))
            && changed.iter().all(is_fit)
            && self.keeps_unprinted_names(edit)
            && !overtakes(changed, at, impact, order, unit)
            && !targets.iter().any(|&target| can_name_a_hypothesis(target, |name| names.contains(name), order, unit))
    }

    fn item(&self, item: ItemRef) -> &'u Item {
        (self.unit)(item.file()).item(item.item())
    }

    fn text(&self, item: ItemRef) -> &'u [u8] {
        &(self.unit)(item.file()).document.statement(item.item()).text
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

    /// Whether the words that no printed term vouches for mean the same at the overlay: those of
    /// tactics, notations and hints, and those that the mutant adds. It must drop no name either.
    fn keeps_unprinted_names(&self, edit: &Edit) -> bool {
        let (definition, original) = (self.impact.definition(), self.text(self.impact.definition()));
        let is_kept = |item: ItemRef, word: Word| {
            let is_later = |other: &ItemRef| *other > item || !self.order.sees(item.file(), other.file());
            let is_a_copy = |other: &ItemRef| {
                self.item(*other).command.kind == Kind::ModuleExpression && self.is_unique(word.label())
            };
            word.kind != WordKind::Name
                || !self.declaring(word.label()).iter().any(|other| is_later(other) && !is_a_copy(other))
        };
        let mutant = edit.apply(original);
        let mut added = words(&mutant).filter(|word| words(original).all(|other| other.text != word.text));
        let mut unprinted = self.changed.iter().filter(|&&item| !is_constant(self.item(item).command.kind));
        edit.keeps_names(original)
            && added.all(|word| is_kept(definition, word))
            && unprinted.all(|&item| words(self.text(item)).all(|word| is_kept(item, word)))
    }

    /// Whether the original is in force at the overlay if the changed constants are in scope there.
    fn is_known_to_act(&self, item: ItemRef) -> bool {
        let (unit, it) = ((self.unit)(item.file()), self.item(item));
        let is_witness = |&other: &ItemRef| {
            let (command, modules) = (&self.item(other).command, &self.item(other).modules);
            other.file == item.file && *modules == it.modules && is_constant(command.kind) && !command.names.is_empty()
        };
        (!is_ambient(it) && it.command.kind != Kind::Tactic)
            || is_global(unit, item.item())
            || ends_with_block(unit, item.item())
            || (it.section.is_none() && is_in_force(unit, item, self.at))
            || self.changed.iter().any(is_witness)
    }

    fn overrides_a_notation(&self, item: ItemRef) -> bool {
        let own = &self.item(item).command.notations;
        let has_the_same = |other: ItemRef| {
            let symbols = &self.item(other).command.notations;
            symbols.iter().any(|symbols| own.contains(symbols)) && other < self.at && !self.changed.contains(&other)
        };
        let in_file = |file: usize| (0..(self.unit)(file).nodes.len()).map(move |other| ItemRef::new(file, other));
        !own.is_empty() && self.order.with_ancestors([self.at.file()]).into_iter().flat_map(in_file).any(has_the_same)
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
