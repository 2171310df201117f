//! Of two instances that fit a goal, Coq takes the one that it loaded last. Joining files changes
//! what is loaded when, and so does an overlay.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use rustc_hash::FxHashSet;

use super::discarded::{is_proper, is_unfoldable};
use super::modules::functors;
use super::outline::{Foreign, Outline};
use super::unit::Edge;
use super::{FileOrder, Impact, ItemRef, Slice, Treatment, Unit};
use crate::prover::Reference;
use crate::syntax::words;

type Constants<'a> = FxHashSet<Result<&'a Reference, Foreign>>;

struct Instance<'a> {
    file: usize,
    /// Loading its file is enough, with no import.
    is_global: bool,
    /// Its class, and the heads of that one's arguments.
    heads: Constants<'a>,
}

/// What an instance or a hint concludes.
struct Offer<'a> {
    item: ItemRef,
    /// Nothing for an installed constant.
    head: Option<&'a Reference>,
    subjects: Constants<'a>,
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

/// Whether a copy of one of the `changed` items, made before `at`, could take the place of a later instance or hint.
pub(super) fn overtakes<'a>(
    changed: &[ItemRef],
    at: ItemRef,
    impact: &Impact,
    order: &FileOrder,
    unit: impl Fn(usize) -> &'a Unit + Copy,
) -> bool {
    let copies = Vec::from_iter(changed.iter().flat_map(|&item| offers(item, unit)));
    if copies.is_empty() {
        return false;
    }
    let files = order.with_ancestors([at.file()]).into_iter();
    let items = files.flat_map(|file| (0..unit(file).nodes.len()).map(move |item| ItemRef::new(file, item)));
    let mut others = items.filter(|&item| item < at && !impact.changes(item)).flat_map(|item| offers(item, unit));
    // An installed library can have a rival too.
    let has_unseen_rival = |copy: &Offer| {
        copy.head.is_none() && copy.item.file != at.file && is_unfoldable(unit(copy.item.file()), copy.item.item())
    };
    let are_rivals = |copy: &Offer, other: &Offer| {
        // An import can put an earlier one first again.
        let is_settled = is_global(unit(other.item.file()), other.item.item())
            || (other.item.file == copy.item.file
                && unit(other.item.file()).item(other.item.item()).modules.is_empty());
        let may_be_later = other.item > copy.item || !order.sees(copy.item.file(), other.item.file()) || !is_settled;
        let can_overlap = || copy.subjects.is_subset(&other.subjects) || copy.subjects.is_superset(&other.subjects);
        may_be_later && copy.head == other.head && (impact.is_of_a_value() || can_overlap())
    };
    copies.iter().any(has_unseen_rival) || others.any(|other| copies.iter().any(|copy| are_rivals(copy, &other)))
}

/// Whether loading its file puts it in force, in every version of Coq.
pub(super) fn is_global(unit: &Unit, item: usize) -> bool {
    let prefix = &unit.document.statement(item).text[..unit.item(item).command.keyword_end];
    unit.item(item).command.implicit && words(prefix).any(|word| word.is("Global") || word.is("global"))
}

/// The goals that the item lets a search solve. Which `Proper` instance solves one makes no difference.
fn offers<'a>(item: ItemRef, unit: impl Fn(usize) -> &'a Unit) -> Vec<Offer<'a>> {
    let (own, index) = (unit(item.file()), item.item());
    let sources = match own.item(index).command.keyword.as_str() {
        "Instance" if !own.tells_arity(index) && !is_proper(own, index) => vec![item],
        "Hint" | "Existing" => own.nodes[index].edges.iter().map(|edge| edge.to).collect(),
        _ => Vec::new(),
    };
    let of_source = |source: ItemRef| {
        let holder = unit(source.file());
        let reference = move |head: u32| &holder.facts.references[head as usize];
        let outlines = holder.facts(source.item()).into_iter().flat_map(|facts| &facts.outlines);
        outlines.filter(|outline| !outline.is_type).map(move |outline| Offer {
            item,
            head: outline.conclusion.map(reference),
            subjects: subjects(holder, outline).collect(),
        })
    };
    sources.into_iter().flat_map(of_source).collect()
}

fn subjects<'a>(unit: &'a Unit, outline: &Outline) -> impl Iterator<Item = Result<&'a Reference, Foreign>> {
    let own = outline.subjects.iter().map(|&head| Ok(&unit.facts.references[head as usize]));
    own.chain(outline.foreign_subjects.iter().copied().map(Err))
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
        let class = Ok(&unit.facts.references[outline.conclusion? as usize]);
        let heads = subjects(unit, outline).chain([class]).collect();
        Some(Instance { file: unit.file, is_global, heads })
    };
    unit.facts(item).iter().flat_map(|facts| &facts.outlines).filter_map(instance).collect()
}
