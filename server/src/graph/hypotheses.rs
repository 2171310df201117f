//! Coq names a hypothesis after its binder or its type, and adds a number if the current file has taken
//! that name. Leaving an item out or joining files changes which names are taken, and a control does not
//! show that where only a mutant's proof goes.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::names::{Names, is_constant};
use super::{FileOrder, ItemRef, Slice, Unit};
use crate::syntax::{Word, WordKind, without_number, words};

/// After one of these, Coq can give a variable's name to another.
const FREEING: [&str; 10] =
    ["destruct", "induction", "case", "elim", "inversion", "revert", "dependent", "clear", "subst", "rename"];
const BINDING: [&str; 6] = ["forall", "fun", "exists", "∀", "λ", "∃"];

impl Slice {
    /// Whether, with its files joined, a name in one of these scripts could stop meaning a hypothesis.
    pub fn renames_hypotheses<'a>(&self, run: &[ItemRef], order: &FileOrder, unit: impl Fn(usize) -> &'a Unit) -> bool {
        run.iter().any(|target| {
            // A name inside a module is taken wherever it is imported.
            let is_newly_taken = |name: &str| {
                let has_it = |file: usize, end: usize| unit(file).outermost_constants(name).any(|item| item < end);
                self.files.range(..target.file()).any(|(&file, _)| has_it(file, usize::MAX))
                    && !has_it(target.file(), target.item())
            };
            can_name_a_hypothesis(*target, is_newly_taken, order, &unit)
        })
    }
}

/// Whether Coq could have given a hypothesis one of the names in the target's script that `is_taken` picks.
pub(super) fn can_name_a_hypothesis<'a>(
    target: ItemRef,
    is_taken: impl Fn(&str) -> bool,
    order: &FileOrder,
    unit: impl Fn(usize) -> &'a Unit,
) -> bool {
    let can_be_chosen = |name: &str| {
        let mut seen = order.ancestors[target.file()].iter().copied().chain([target.file()]);
        name.chars().count() == 1 || seen.any(|file| unit(file).binders().contains(name))
    };
    let given = LazyCell::new(|| introduced_first(unit(target.file()), target.item()));
    in_script(unit(target.file()), target.item()).any(|name| {
        let spellings = [name, without_number(name)];
        spellings.into_iter().any(&is_taken) && spellings.into_iter().any(can_be_chosen) && !given.contains(&name)
    })
}

impl Unit {
    fn outermost_constants(&self, name: &str) -> impl Iterator<Item = usize> {
        let items = self.exports.qualified.get(name).into_iter().flatten().copied();
        items.filter(|&item| is_constant(self.item(item).command.kind))
    }

    fn binders(&self) -> &FxHashSet<String> {
        self.binders.get_or_init(|| (0..self.nodes.len()).flat_map(|item| self.bound_in(item)).collect())
    }

    fn bound_in(&self, item: usize) -> Vec<String> {
        let is_declared = |word: &Word| self.item(item).command.names.iter().any(|name| name.span == word.span);
        let is_name = |word: &&Word| word.kind == WordKind::Name;
        let all = Vec::from_iter(words(&self.document.statement(item).text).filter(|word| !is_declared(word)));
        let mut bound = Vec::new();
        for (index, word) in all.iter().enumerate() {
            if BINDING.contains(&word.as_str()) {
                bound.extend(all[index + 1..].iter().take_while(is_name));
            } else if word.is(":") {
                bound.extend(all[..index].iter().rev().take_while(is_name));
            }
        }
        bound.into_iter().map(|word| word.as_str().to_owned()).collect()
    }
}

/// The items that can be the reason why a name in its script has a number.
pub(super) fn name_takers(unit: &Unit, index: usize, names: &mut Names) -> Vec<ItemRef> {
    let stems = in_script(unit, index).filter_map(|name| Some(without_number(name)).filter(|stem| *stem != name));
    let mut takers = Vec::from_iter(stems.flat_map(|stem| names.named(unit, index, stem)));
    takers.retain(|taker| {
        taker.file() == unit.file || !names.unit(unit, taker.file()).item(taker.item()).modules.is_empty()
    });
    takers
}

/// The names that its script gives to variables before it does anything else, and that those keep.
fn introduced_first(unit: &Unit, item: usize) -> Vec<&str> {
    let tactics = unit.document.script(item).iter().map(|sentence| Vec::from_iter(words(&sentence.text)));
    let tactics = Vec::from_iter(tactics.skip_while(|tactic| tactic.first().is_some_and(|first| first.is("Proof"))));
    let only_introduces = |tactic: &&Vec<Word>| {
        tactic.first().is_some_and(|first| first.is("intros"))
            && tactic.iter().all(|word| word.kind == WordKind::Name || word.is("."))
    };
    let after_freeing = tactics.iter().flat_map(|tactic| tactic.split(|word| FREEING.contains(&word.as_str())).skip(1));
    let freed =
        after_freeing.flat_map(|rest| rest.iter().take_while(|word| word.kind == WordKind::Name || word.is(",")));
    let freed = Vec::from_iter(freed.map(Word::as_str));
    let introduced = tactics.iter().take_while(only_introduces).flatten().map(Word::as_str);
    introduced.filter(|name| !freed.contains(name)).collect()
}

fn in_script(unit: &Unit, item: usize) -> impl Iterator<Item = &str> {
    let all = unit.document.script(item).iter().flat_map(|sentence| words(&sentence.text));
    all.filter(|word| word.kind == WordKind::Name && word.label() == word.as_str()).map(|word| word.as_str())
}
