//! A save can break a statement in a later file that no request builds, and so cut off the files
//! that verdicts rest on. Having Coq read just the statements that changed costs far less than a build.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::attempt::Attempt;
use super::cut_off::{can_cut_off, named_in};
use super::recompile;
use super::round::Round;
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::{ItemRef, Purpose, Slice};

/// Among the `consulted` files and their imports, some that have to be built to tell whether they all load.
pub(super) fn doubtful_files(round: &Round, consulted: BTreeSet<usize>) -> Result<Vec<usize>> {
    let (job, order) = (round.job, &round.job.workspace.order);
    let mut unbuilt = order.with_ancestors(consulted.into_iter().filter(|&file| !job.is_blocked(file)));
    unbuilt.retain(|&file| job.builds[file].get().is_none());
    let edited =
        Vec::from_iter(unbuilt.iter().copied().filter(|&it| round.may_block(it) || round.unit(it).is_unseen()));
    if !edited.is_empty() {
        return Ok(edited);
    }
    let mut changed = changed_statements(round, &unbuilt);
    changed.retain(|items| job.engine.cache.get::<bool>(accepted_key(round, items)).is_none());
    let stated = changed.concat();
    let mut files = order.with_ancestors(stated.iter().map(|item| item.file()));
    files.retain(|file| unbuilt.contains(file));
    let Some(from) = files.first().map(|&file| ItemRef::new(file, 0)) else { return Ok(Vec::new()) };
    let read = files.iter().map(|&file| (&**round.unit(file), round.unit(file).nodes.len())).collect();
    let loaded = order.imports_of(&files).into_iter().map(|file| &**round.unit(file)).collect();
    let slice = Slice::full(&Purpose { read, loaded, from, run: Vec::new(), stated });
    match recompile::slice(round, from, &slice, None)? {
        // An open obligation fails no item, and is put down to `from`.
        Attempt::Failed(item, ..) => Ok(vec![item.file()]),
        Attempt::Passed(_) => {
            changed.iter().for_each(|items| job.engine.cache.put(accepted_key(round, items), &true));
            Ok(Vec::new())
        }
    }
}

/// For each of `files` that has any, the items that have changed since its last build, and that it
/// or a later one cannot be loaded without.
fn changed_statements(round: &Round, files: &[usize]) -> Vec<Vec<ItemRef>> {
    let mut named_later = FxHashSet::default();
    let mut found = Vec::new();
    for unit in files.iter().rev().map(|&file| round.unit(file)) {
        let is_vital = |&item: &usize| {
            let command = &unit.item(item).command;
            let is_named = || command.names.iter().any(|name| named_later.contains(name.text.as_str()));
            !unit.nodes[item].is_current && (command.is_structure() || (can_cut_off(command) && is_named()))
        };
        let items = Vec::from_iter((0..unit.nodes.len()).filter(is_vital).map(|item| ItemRef::new(unit.file, item)));
        found.extend((!items.is_empty()).then_some(items));
        named_later.extend(named_in(&unit.document));
    }
    found
}

fn accepted_key(round: &Round, items: &[ItemRef]) -> Digest {
    let meanings = items.iter().map(|item| round.unit(item.file()).nodes[item.item()].meaning);
    Digest::of(("accepted", Vec::from_iter(meanings)))
}
