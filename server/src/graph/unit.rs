//! One file's items, linked to those that they depend on.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cue::Cue;
use super::erasure::Erasure;
use super::exports::Exports;
use super::names::is_constant;
use super::stamp::Context;
use super::{FileFacts, Health, ItemFacts};
use crate::digest::Digest;
use crate::syntax::{Document, Item, Kind, ProofEnd, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemRef {
    /// In the numbering of [`super::FileOrder`].
    pub file: u32,
    pub item: u32,
}

#[derive(Debug)]
pub struct Unit {
    pub file: usize,
    pub document: Arc<Document>,
    /// One for each item of the document.
    pub nodes: Vec<Node>,
    pub(super) facts: Arc<FileFacts>,
    pub(super) exports: Exports,
    /// What the file passes on to those that require it.
    pub(super) context: Context,
    /// The names that its statements bind.
    pub(super) binders: OnceLock<FxHashSet<String>>,
}

#[derive(Debug, Default)]
pub struct Node {
    /// Follows the item's text wherever it moves in its file.
    pub identity: Digest,
    /// Changes with anything that can change what the item means.
    pub meaning: Digest,
    /// Changes with anything that can change whether the item passes.
    pub check: Digest,
    /// Its facts come from a build in which it had this same `check`.
    pub is_current: bool,
    pub(super) facts: Option<usize>,
    /// To earlier items only, in order.
    pub(super) edges: Vec<Edge>,
    /// What Coq needs only in order to read it: the notations whose symbols it contains, the modules
    /// that it names, and what has taken the names of its hypotheses. Each says whether its statement needs it.
    pub(super) aids: Vec<(ItemRef, bool)>,
    /// The item that opens the innermost section or module around it.
    pub(super) block: Option<usize>,
    pub(super) cues: Arc<[Cue]>,
    /// A notation that can use a definition without leaving it in the term.
    pub(super) leaves_no_trace: bool,
    pub(super) erasure: Erasure,
    /// For one that may throw a term away, the items that tell which instances Coq can infer there.
    pub(super) near: Option<FxHashSet<ItemRef>>,
    /// A tactic that can throw away a term of its caller's.
    pub(super) converts_an_argument: bool,
    /// A tactic or a notation that passes its erasure on to those who use it.
    pub(super) is_evaluator: bool,
    /// A `Let` whose terms are part of those of a later constant.
    pub(super) is_inlined: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub to: ItemRef,
    flags: u8,
}

impl Edge {
    /// Its statement, or its transparent body, needs the target.
    pub const STATEMENT: u8 = 1;
    /// If the target changes its meaning, so does the source.
    pub const MEANING: u8 = 2;
    /// A real use, and not just a name that may be a namesake.
    pub const USE: u8 = 4;
    /// Named or used after the statement's last premise.
    pub const CONCLUSION: u8 = 8;
    pub const PREMISE: u8 = 16;
    /// From a module to an item that it holds a copy of, and does not check again.
    pub const COPY: u8 = 32;

    pub fn new(to: ItemRef, flags: u8) -> Self {
        Self { to, flags }
    }

    pub fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Whether Coq needs its target even when the proof is skipped.
    pub fn is_needed(self) -> bool {
        self.has(Self::STATEMENT | Self::COPY)
    }
}

/// An item's edges while they are gathered.
pub(super) type Edges = BTreeMap<ItemRef, u8>;

pub(super) fn add(edges: &mut Edges, targets: impl IntoIterator<Item = ItemRef>, flags: u8) {
    targets.into_iter().for_each(|target| *edges.entry(target).or_default() |= flags);
}

impl Node {
    pub(super) fn edge_to(&self, item: ItemRef) -> Option<Edge> {
        self.edges.binary_search_by_key(&item, |edge| edge.to).ok().map(|at| self.edges[at])
    }

    /// Whether this module can do without the edge's target, and is indifferent to its meaning.
    pub(super) fn only_copies(&self, edge: &Edge) -> bool {
        edge.flags == Edge::COPY && self.is_current
    }
}

impl ItemRef {
    pub fn new(file: usize, item: usize) -> Self {
        Self { file: file as u32, item: item as u32 }
    }

    pub fn file(self) -> usize {
        self.file as usize
    }

    pub fn item(self) -> usize {
        self.item as usize
    }
}

impl Unit {
    pub fn item(&self, item: usize) -> &Item {
        &self.document.items[item]
    }

    pub fn find(&self, identity: Digest) -> Option<ItemRef> {
        Some(ItemRef::new(self.file, self.nodes.iter().position(|node| node.identity == identity)?))
    }

    /// Its logical name, or nothing if no build has told it.
    pub fn library(&self) -> &str {
        &self.facts.library
    }

    /// Whether it has a module with this name, at any depth.
    pub fn has_module(&self, name: &str) -> bool {
        self.exports.modules.contains_key(name)
    }

    /// Of the constants with this label that it declares before `end`. A module's copies do not count.
    pub fn full_names(&self, label: &str, end: ItemRef) -> impl Iterator<Item = String> {
        let items = self.exports.short.get(label).into_iter().flatten();
        let items = items.filter(move |&&item| ItemRef::new(self.file, item) < end).map(|&item| self.item(item));
        let constants = items.filter(|item| is_constant(item.command.kind));
        constants.map(move |item| format!("{}.{}{label}", self.library(), item.modules))
    }

    /// From the last build that had an item with this text.
    pub fn facts(&self, item: usize) -> Option<&ItemFacts> {
        self.nodes[item].facts.map(|index| &self.facts.items[index])
    }

    /// What the item took in the last build that had it.
    pub fn cpu(&self, item: usize) -> Duration {
        self.facts(item).map_or_default(|facts| facts.cpu)
    }

    /// Whether it has items, and no build has told of any of them.
    pub fn is_unseen(&self) -> bool {
        self.facts.items.is_empty() && !self.nodes.is_empty()
    }

    pub fn health(&self, item: usize) -> Health {
        self.facts(item).map_or(Health::Sound, |facts| facts.health)
    }

    /// Whether it fails or is admitted without any mutant.
    pub fn is_unproved(&self, item: usize) -> bool {
        self.health(item) != Health::Sound || self.item(item).proof_end() == Some(ProofEnd::Admitted)
    }

    /// Whether admitting it leaves later items what they had. In a section that takes the
    /// variables which its proof used, or `Admitted` would generalise over all of them.
    pub fn can_admit(&self, item: usize) -> bool {
        let it = self.item(item);
        let is_plain =
            it.command.kind == Kind::Lemma || (it.command.kind == Kind::Definition && it.command.body_sign.is_none());
        it.hides_proof() && is_plain && !it.command.program && (it.section.is_none() || self.facts(item).is_some())
    }

    /// Whether its text and its compiled terms show that mCoq's operators have nothing to change in it.
    pub fn has_no_place_for_mcoq(&self, item: usize) -> bool {
        let (node, command) = (&self.nodes[item], &self.item(item).command);
        let is_shown = self.has_terms(item) && node.is_current && node.erasure == Erasure::None && !command.program;
        let has_branches = words(&self.document.statement(item).text)
            .any(|word| matches!(word.text, b"if" | b"match" | b"Eval") || word.text.contains(&b'|'));
        is_shown && !has_branches && self.facts(item).is_some_and(|facts| !facts.has_role)
    }

    pub(super) fn has_terms(&self, item: usize) -> bool {
        // Which constants such a command made is only a guess.
        let is_unknown = matches!(self.item(item).command.kind, Kind::Other | Kind::Load | Kind::Obligation);
        !is_unknown && self.facts(item).is_some_and(|facts| !facts.constants.is_empty())
    }
}

/// For each item, a hash of its text and of how many such items came before.
pub fn identities(document: &Document) -> Vec<Digest> {
    let mut repeats: FxHashMap<Digest, u32> = FxHashMap::default();
    let identity = |item: &Item| {
        let texts: Vec<_> = document.sentences[item.sentences.clone()].iter().map(|sentence| &sentence.text).collect();
        let text = Digest::of((&item.modules, texts));
        Digest::of((text, *repeats.entry(text).and_modify(|count| *count += 1).or_default()))
    };
    document.items.iter().map(identity).collect()
}

/// Whether Coq infers terms for it, and so can bring in instances and coercions that it does not name.
pub(super) fn elaborates(item: &Item) -> bool {
    use Kind::*;
    matches!(item.command.kind, Definition | Type | Let | Lemma | Obligation | Axiom | Query | Load | Other)
        || (item.command.kind == Declaration && item.command.keyword == "Add")
}
