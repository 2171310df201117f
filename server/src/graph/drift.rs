//! Once its section ends, a lemma takes the variables that its proof used. A mutant can make that proof
//! do without one, and a user could then fail on the old statement although it passes on the real one.

use std::collections::BTreeSet;

use super::{ItemRef, Unit};

/// The lemmas whose proofs have to be run, beside those of `users`, before a failure there counts.
/// `has_drifted` and `is_untried` tell what is known of the mutant of `definition`.
pub fn unsettled_lemmas<'a>(
    definition: ItemRef,
    users: &[ItemRef],
    has_drifted: impl Fn(ItemRef) -> bool,
    is_untried: impl Fn(ItemRef) -> bool,
    unit: impl Fn(usize) -> &'a Unit + Copy,
) -> BTreeSet<ItemRef> {
    let mut unsettled = BTreeSet::new();
    for item in used_from_sections(definition, users, unit) {
        let may_drift = is_untried(item) && unit(item.file()).can_lose_variables(item, definition);
        if may_drift || has_drifted(item) || used_by(item, definition, unit).any(|other| unsettled.contains(&other)) {
            unsettled.insert(item);
        }
    }
    unsettled
}

/// What `users` take from sections that have ended, and what that takes from sections in turn.
pub fn used_from_sections<'a>(
    definition: ItemRef,
    users: &[ItemRef],
    unit: impl Fn(usize) -> &'a Unit + Copy,
) -> BTreeSet<ItemRef> {
    let end_of_section = |item: ItemRef| {
        let holder = unit(item.file());
        let end = holder.item(holder.item(item.item()).section?).partner;
        Some(ItemRef::new(holder.file, end.unwrap_or(holder.nodes.len())))
    };
    let from_ended = |&user: &ItemRef| {
        used_by(user, definition, unit).filter(move |&item| end_of_section(item).is_some_and(|end| end < user))
    };
    let (mut pending, mut used) = (Vec::from_iter(users.iter().flat_map(from_ended)), BTreeSet::new());
    while let Some(item) = pending.pop() {
        if used.insert(item) {
            pending.extend(used_by(item, definition, unit).filter(|&other| end_of_section(other).is_some()));
        }
    }
    used
}

/// Only what comes after the definition.
fn used_by<'a>(user: ItemRef, definition: ItemRef, unit: impl Fn(usize) -> &'a Unit) -> impl Iterator<Item = ItemRef> {
    let used = unit(user.file()).nodes[user.item()].edges.iter().rev().map(|edge| edge.to);
    used.take_while(move |&item| item > definition)
}

impl Unit {
    /// Whether only its proof needs one of its variables, or would if the definition stopped using that.
    fn can_lose_variables(&self, lemma: ItemRef, definition: ItemRef) -> bool {
        let outermost = |item: ItemRef| self.document.sections(item.item()).last();
        let beyond_its_statement = self.facts(lemma.item()).and_then(|facts| facts.using.as_ref());
        beyond_its_statement.is_some_and(|variables| {
            !variables.is_empty() || (definition.file == lemma.file && outermost(definition) == outermost(lemma))
        })
    }
}
