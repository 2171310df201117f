//! Once its section ends, a lemma takes the variables that its proof used. A mutant can make that proof
//! use others, and a user could then fail on the old statement although it passes on the real one.

use std::collections::BTreeSet;

use super::{ItemRef, Unit};
use crate::syntax::Kind;

/// The lemmas whose proofs have to be run, beside those of `users`, before a failure there counts.
/// `may_drift` picks those that have drifted under the mutant of `definition`, or that it reaches and has not passed.
pub fn unsettled_lemmas<'a>(
    definition: ItemRef,
    users: &[ItemRef],
    may_drift: impl Fn(ItemRef) -> bool,
    unit: impl Fn(usize) -> &'a Unit + Copy,
) -> BTreeSet<ItemRef> {
    let mut unsettled = BTreeSet::new();
    for item in used_from_sections(definition, users, unit) {
        let holder = unit(item.file());
        let chooses_its_variables = holder.facts(item.item()).is_some_and(|facts| facts.using.is_some());
        if (chooses_its_variables && may_drift(item))
            || (!unsettled.is_empty() && holder.can_use(item, definition).any(|other| unsettled.contains(&other)))
        {
            unsettled.insert(item);
        }
    }
    unsettled
}

/// What `users` take from sections that have ended, directly or not, as far as it comes after the definition.
pub fn used_from_sections<'a>(
    definition: ItemRef,
    users: &[ItemRef],
    unit: impl Fn(usize) -> &'a Unit + Copy,
) -> BTreeSet<ItemRef> {
    let (mut pending, mut seen, mut used) = (users.to_vec(), BTreeSet::from_iter(users.to_vec()), BTreeSet::new());
    while let Some(user) = pending.pop() {
        for item in unit(user.file()).can_use(user, definition) {
            let (holder, it) = (unit(item.file()), unit(item.file()).item(item.item()));
            let end = it.section.map(|section| holder.item(section).partner.unwrap_or(holder.nodes.len()));
            let is_new = match end {
                Some(end) if used.contains(&user) || ItemRef::new(holder.file, end) < user => used.insert(item),
                _ => !it.hides_proof() && seen.insert(item),
            };
            pending.extend(is_new.then_some(item));
        }
    }
    used
}

impl Unit {
    /// Only what comes after the definition. With a mutant, a proof can take any hint of its section.
    fn can_use(&self, user: ItemRef, definition: ItemRef) -> impl Iterator<Item = ItemRef> {
        let start = self.document.sections(user.item()).last().filter(|_| self.item(user.item()).proof.is_some());
        let hints =
            (start.unwrap_or(user.item())..user.item()).filter(|&item| self.item(item).command.kind == Kind::Hint);
        let edges = self.nodes[user.item()].edges.iter().rev().map(|edge| edge.to);
        let later = edges.take_while(move |&item| item > definition);
        later.chain(hints.map(|item| ItemRef::new(self.file, item)).filter(move |&item| item > definition))
    }
}
