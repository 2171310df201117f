//! Of two instances that fit a goal, Coq takes the one that it loaded last. Joining files changes
//! what is loaded when.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::modules::functors;
use super::outline::{Foreign, Outline};
use super::unit::Edge;
use super::{FileOrder, ItemRef, Slice, Treatment, Unit};
use crate::prover::Reference;

type Constants<'a> = FxHashSet<Result<&'a Reference, Foreign>>;

struct Instance<'a> {
    file: usize,
    /// Loading its file is enough, with no import.
    is_global: bool,
    /// Its class, and the heads of that one's arguments.
    heads: Constants<'a>,
}

impl Slice {
    /// Whether, with its files joined, another instance could take the place of one that it uses.
    pub fn has_rivals<'a>(&self, order: &FileOrder, unit: impl Fn(usize) -> &'a Unit) -> bool {
        let is_read = |file: usize, item: usize| {
            self.files.get(&file).is_none_or(|kept| kept.get(item).is_some_and(|it| *it != Treatment::Omit))
        };
        let declared_in = |file: usize| {
            let read = (0..unit(file).nodes.len()).filter(|&item| is_read(file, item));
            (file, Vec::from_iter(read.flat_map(|item| instances(unit(file), item))))
        };
        let declared =
            BTreeMap::from_iter(order.with_ancestors(self.files.keys().copied()).into_iter().map(declared_in));
        self.files.keys().any(|&file| {
            let used = self.used_by(unit(file)).into_iter().flat_map(|it| instances(unit(it.file()), it.item()));
            let used: Vec<Instance> = used.collect();
            let mentioned = constants(unit(file));
            let is_rival = |rival: &Instance| {
                let can_swap = |it: &Instance| match (it.is_global, rival.is_global) {
                    // A more general instance nearly always has the lower priority, and order only breaks ties.
                    _ if !order.sees(file, rival.file) => rival.is_global && it.heads.is_subset(&rival.heads),
                    _ if it.heads != rival.heads => false,
                    (true, true) => !order.sees(it.file, rival.file) && !order.sees(rival.file, it.file),
                    // Imports keep their order.
                    (false, false) => false,
                    _ => it.file != rival.file,
                };
                let can_fit = |it: &Instance| rival.heads.difference(&it.heads).all(|head| mentioned.contains(head));
                used.iter().any(|it| can_swap(it) && can_fit(it))
            };
            let loaded = order.with_ancestors(self.files.range(..=file).map(|(&file, _)| file));
            loaded.iter().flat_map(|file| &declared[file]).any(is_rival)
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

/// All that the file's terms refer to.
fn constants(unit: &Unit) -> Constants<'_> {
    let foreign = unit.facts.items.iter().flat_map(|item| item.visible.foreign.iter().chain(&item.hidden.foreign));
    unit.facts.references.iter().map(Ok).chain(foreign.copied().map(Err)).collect()
}

/// Those of the project's classes that the item declares for later files.
fn instances(unit: &Unit, item: usize) -> Vec<Instance<'_>> {
    let command = &unit.item(item).command;
    let is_local = || unit.nodes[item].cues.iter().any(|cue| !cue.present.is_empty());
    if command.keyword != "Instance" || is_local() || functors(unit, item).next().is_some() {
        return Vec::new();
    }
    let is_global = !unit.document.statement(item).text[..command.keyword_end].contains_str("export");
    let instance = |outline: &Outline| {
        let own = [outline.conclusion?].into_iter().chain(outline.subjects.iter().copied());
        let own = own.map(|head| Ok(&unit.facts.references[head as usize]));
        let heads = own.chain(outline.foreign_subjects.iter().copied().map(Err)).collect();
        Some(Instance { file: unit.file, is_global, heads })
    };
    unit.facts(item).iter().flat_map(|facts| &facts.outlines).filter_map(instance).collect()
}
