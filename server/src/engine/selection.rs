//! Which files and definitions a request is about.

use std::collections::BTreeSet;
use std::path::Path;

use super::job::Job;
use super::round::{Extent, Round};
use super::{Audience, Mode, ledger};
use crate::digest::Digest;
use crate::graph::{Health, ItemRef};
use crate::project::FileRole;

/// How much dearer a byte of a definition is to analyse than a byte of anything else.
const DEFINITION_WEIGHT: usize = 20;

/// The files to mutate, the most urgent first.
pub(super) fn files(job: &Job) -> Vec<usize> {
    let (request, workspace) = (job.request, &job.workspace);
    let mut seen = vec![false; workspace.files.len()];
    let mut files: Vec<usize> = request.files.iter().filter_map(|path| workspace.index_of(path)).collect();
    files.retain(|&file| workspace.files[file].role == FileRole::Listed && !std::mem::replace(&mut seen[file], true));
    if let Some(id) = &request.only_mutant {
        files.retain(|&file| id.starts_with(&id_prefix(&workspace.files[file].path)));
    }
    if let Some(shard) = request.shard {
        // Every shard deals out the files in the same way: the heaviest first, to the lightest shard.
        files.sort_by_key(|&file| (std::cmp::Reverse(weight(job, file)), &workspace.files[file].path));
        let mut loads = vec![0; shard.count.min(files.len())];
        files.retain(|&file| {
            let lightest = (0..loads.len()).min_by_key(|&index| loads[index]).unwrap_or(0);
            loads[lightest] += weight(job, file);
            lightest + 1 == shard.number
        });
    }
    files
}

/// The files that have to be built before any mutant of `files` gets its verdict.
pub(super) fn to_build(job: &Job, files: &[usize]) -> Vec<usize> {
    let listed = job.workspace.files.iter().filter(|file| file.role == FileRole::Listed).count();
    let is_whole = job.engine.audience == Audience::Batch
        && job.request.only_mutant.is_none()
        && job.request.files.len() >= listed;
    match job.request.mode {
        Mode::List => files.to_vec(),
        Mode::Fast if !is_whole && job.request.since.is_none() => {
            // The kills of a later file that no longer loads do not count.
            let later = files.iter().flat_map(|&file| &job.workspace.order.descendants[file]).collect::<BTreeSet<_>>();
            let round = Round::new(job, Extent::All);
            let is_doubtful = |&&file: &&usize| {
                job.engine.audience == Audience::Editor && job.builds[file].get().is_none() && round.may_block(file)
            };
            files.iter().chain(later.into_iter().filter(is_doubtful)).copied().collect()
        }
        _ => (0..job.workspace.files.len()).collect(),
    }
}

/// The definitions of a file that is ready, the most urgent first.
pub(super) fn definitions(round: &Round, file: usize) -> Vec<usize> {
    let unit = round.unit(file);
    let is_wanted = |&item: &usize| unit.item(item).is_mutable() && unit.health(item) != Health::Rejected;
    let mut items: Vec<usize> = (0..unit.nodes.len()).filter(is_wanted).collect();
    items.retain(|&item| round.is_affected(ItemRef::new(file, item)));
    if round.extent == Extent::Edited {
        // Saves can come faster than builds, so several definitions may lack facts.
        items.sort_by_cached_key(|&item| (unit.facts(item).is_some(), !ledger::is_new(round, unit, item)));
    }
    items
}

/// A mutant's id starts with this, so that `show` needs only one file.
pub(super) fn id_prefix(path: &Path) -> String {
    Digest::of(path.to_string_lossy()).to_string()[..4].to_owned()
}

/// A guess at the cost of analysing a file, from its text alone.
pub(super) fn weight(job: &Job, file: usize) -> usize {
    let document = &job.workspace.files[file].document;
    let definitions = (0..document.items.len()).filter(|&item| document.items[item].is_mutable());
    let all: usize = document.sentences.iter().map(|sentence| sentence.text.len()).sum();
    1 + all + DEFINITION_WEIGHT * definitions.map(|item| document.statement(item).text.len()).sum::<usize>()
}
