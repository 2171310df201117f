//! Of two instances that fit a goal, Coq takes the one that it loaded last. Joining files changes
//! what is loaded when.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::cue::Cue;
use super::modules::functors;
use super::unit::Edge;
use super::{FileOrder, ItemRef, Slice, Treatment, Unit};

struct Instance<'a> {
    file: usize,
    /// Loading its file is enough, with no import.
    is_global: bool,
    cue: &'a Cue,
}

impl Slice {
    /// Whether, with its files joined, another instance could take the place of one that it uses.
    pub fn has_rivals<'a>(&self, order: &FileOrder, unit: impl Fn(usize) -> &'a Unit) -> bool {
        let is_read = |file: usize, item: usize| {
            self.files.get(&file).is_none_or(|kept| kept.get(item).is_some_and(|it| *it != Treatment::Omit))
        };
        let sees = |file: usize, other: usize| file == other || order.ancestors[file].binary_search(&other).is_ok();
        self.files.keys().any(|&file| {
            let used = self.used_by(unit(file)).into_iter().flat_map(|it| instances(unit(it.file()), it.item()));
            let used: Vec<Instance> = used.collect();
            let is_rival = |rival: Instance| {
                let is_stranger = !sees(file, rival.file);
                let can_swap = |it: &&Instance| match (it.is_global, rival.is_global) {
                    _ if is_stranger => rival.is_global,
                    (true, true) => !sees(it.file, rival.file) && !sees(rival.file, it.file),
                    // Imports keep their order.
                    (false, false) => false,
                    _ => it.file != rival.file,
                };
                // One that is only about installed constants can be the rival of an installed one.
                (is_stranger && rival.is_global && rival.cue.in_goals.is_empty())
                    || used.iter().filter(can_swap).any(|it| it.cue.overlaps(rival.cue))
            };
            let loaded = order.with_ancestors(self.files.range(..=file).map(|(&file, _)| file));
            let items = loaded.into_iter().flat_map(|file| (0..unit(file).nodes.len()).map(move |item| (file, item)));
            let read = items.filter(|&(file, item)| is_read(file, item));
            read.flat_map(|(file, item)| instances(unit(file), item)).any(is_rival)
        })
    }

    /// The items of other files that its part of `unit` really uses.
    fn used_by(&self, unit: &Unit) -> BTreeSet<ItemRef> {
        let uses = self.files[&unit.file].iter().zip(&unit.nodes).flat_map(|(&treatment, node)| {
            let is_read = move |edge: &&Edge| {
                treatment == Treatment::Run || (treatment == Treatment::Admit && edge.has(Edge::STATEMENT))
            };
            node.edges.iter().filter(is_read)
        });
        uses.filter(|edge| edge.has(Edge::USE) && edge.to.file() != unit.file).map(|edge| edge.to).collect()
    }
}

/// Those that the item declares for later files.
fn instances(unit: &Unit, item: usize) -> Vec<Instance<'_>> {
    let command = &unit.item(item).command;
    if !matches!(command.keyword.as_str(), "Instance" | "Existing") || functors(unit, item).next().is_some() {
        return Vec::new();
    }
    let is_global = !unit.document.statement(item).text[..command.keyword_end].contains_str("export");
    // The others are local, or stand for the constant that `Existing` names.
    let cues = unit.nodes[item].cues.iter().filter(|cue| cue.present.is_empty());
    cues.map(|cue| Instance { file: unit.file, is_global, cue }).collect()
}
