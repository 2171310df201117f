//! Which items' mutants can have another verdict than in an earlier version of the project.

use rustc_hash::FxHashSet;

use super::slice::is_ambient;
use super::{FileOrder, ItemRef, Unit};
use crate::digest::Digest;
use crate::syntax::Kind;

/// `units` are all files. Each of `earlier` is a changed file's old text, linked to today's imports.
pub fn affected_since(units: &[&Unit], order: &FileOrder, earlier: &[Unit]) -> FxHashSet<ItemRef> {
    let mut affected: FxHashSet<ItemRef> = FxHashSet::default();
    let mut pending: Vec<ItemRef> = Vec::new();
    let mut is_context_changed = vec![false; units.len()];
    for unit in units {
        let old = earlier.iter().find(|old| old.file == unit.file);
        let mut in_new_context = order.requires[unit.file].iter().any(|&file| is_context_changed[file]);
        let mut known = None;
        if let Some(old) = old {
            let kept: FxHashSet<Digest> = unit.nodes.iter().map(|node| node.identity).collect();
            for gone in (0..old.nodes.len()).filter(|&item| !kept.contains(&old.nodes[item].identity)) {
                in_new_context |= is_ambient(old.item(gone));
                pending.extend(once_used(units, order, old, gone));
            }
            known = Some(old.nodes.iter().map(|node| node.identity).collect::<FxHashSet<Digest>>());
        }
        for (index, node) in unit.nodes.iter().enumerate() {
            let is_new = known.as_ref().is_some_and(|known| !known.contains(&node.identity));
            if is_new || in_new_context || node.edges.iter().any(|edge| affected.contains(&edge.to)) {
                affected.insert(ItemRef::new(unit.file, index));
                pending.extend(node.edges.iter().map(|edge| edge.to));
            }
            in_new_context |= is_new && is_ambient(unit.item(index));
        }
        is_context_changed[unit.file] = in_new_context;
    }
    // Whatever an affected item can see may have gained or lost a killer.
    while let Some(item) = pending.pop() {
        if affected.insert(item) {
            let edges = &units[item.file()].nodes[item.item()].edges;
            pending.extend(edges.iter().filter(|edge| edge.is_needed()).map(|edge| edge.to));
        }
    }
    affected
}

/// What an item that is gone may have used. Its terms are gone too, so that includes all that
/// inference can bring in.
fn once_used(units: &[&Unit], order: &FileOrder, old: &Unit, gone: usize) -> Vec<ItemRef> {
    let now = units[old.file];
    let today = |item: ItemRef| match item.file() == old.file {
        true => now
            .nodes
            .iter()
            .position(|it| it.identity == old.nodes[item.item()].identity)
            .map(|index| ItemRef::new(old.file, index)),
        false => Some(item),
    };
    let mut used: Vec<ItemRef> = old.nodes[gone].edges.iter().filter_map(|edge| today(edge.to)).collect();
    if old.item(gone).is_lemma() || old.item(gone).command.kind == Kind::Query {
        let statement = &old.document.statement(gone).text;
        let is_restated = (0..now.nodes.len()).any(|item| now.document.statement(item).text == *statement);
        for unit in order.ancestors[old.file].iter().map(|&file| units[file]).chain([now]) {
            let commands = unit.document.items.iter().map(|item| &item.command).enumerate();
            let implicit =
                commands.filter(|(_, command)| command.implicit && (!is_restated || command.kind == Kind::Hint));
            used.extend(implicit.map(|(index, _)| ItemRef::new(unit.file, index)));
        }
    }
    used
}
