//! The least that Coq has to read in order to check some items.

use std::collections::BTreeMap;

use super::sight::Sight;
use super::{ItemRef, Unit};
use crate::syntax::{Item, Kind, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Treatment {
    Omit,
    /// State it, and skip its proof.
    Admit,
    Run,
}

/// For each file, a treatment for each item up to the last one that matters.
#[derive(Clone, Debug, Hash)]
pub struct Slice {
    pub files: BTreeMap<usize, Vec<Treatment>>,
    /// What comes before this is taken to be present.
    pub from: ItemRef,
    pub is_thin: bool,
    /// Coq reads its files as modules of one.
    pub is_joined: bool,
}

/// What a slice is for.
pub struct Purpose<'a> {
    /// The files that Coq reads, in order, each with how many of its items to consider.
    pub read: Vec<(&'a Unit, usize)>,
    /// The other files that those require.
    pub loaded: Vec<&'a Unit>,
    pub from: ItemRef,
    pub run: Vec<ItemRef>,
    pub stated: Vec<ItemRef>,
}

impl<'a> Purpose<'a> {
    /// To run a definition, and pass the items of its file up to `end`.
    pub fn in_file(unit: &'a Unit, definition: usize, end: usize, stated: &[ItemRef]) -> Self {
        let from = ItemRef::new(unit.file, definition);
        Self { read: vec![(unit, end)], loaded: Vec::new(), from, run: vec![from], stated: stated.to_vec() }
    }
}

impl Slice {
    /// Leaves out only what can be reached by name alone.
    pub fn full(purpose: &Purpose) -> Self {
        let mut sight = Sight::new(purpose, purpose.from);
        // What a `Load` reads can name anything before it.
        let mut omit_nothing = false;
        for &(unit, end) in purpose.read.iter().rev() {
            for index in (0..end).rev().take_while(|&index| ItemRef::new(unit.file, index) >= purpose.from) {
                let item = unit.item(index);
                if is_always_kept(item) || (omit_nothing && item.command.kind != Kind::Query) {
                    sight.keep(ItemRef::new(unit.file, index), Treatment::Admit);
                }
                omit_nothing |= item.command.kind == Kind::Load;
            }
        }
        sight.into_slice(purpose, false)
    }

    /// Also leaves out the instances, coercions, sections and so on whose cues nothing in it meets.
    /// With `any_foreign`, any constant of an installed library can appear in a goal.
    pub fn thin(purpose: &Purpose, any_foreign: bool) -> Option<Self> {
        let mut sight = Sight::new(purpose, ItemRef::new(0, 0));
        let whole = purpose.loaded.iter().map(|&unit| (unit, unit.nodes.len()));
        let mut dormant = Vec::new();
        for (unit, end) in whole.chain(purpose.read.iter().copied()) {
            if unit.document.items[..end].iter().any(|item| item.command.kind == Kind::Load) {
                return None;
            }
            let cued = unit.nodes[..end].iter().enumerate().filter(|(_, node)| !node.cues.is_empty());
            dormant.extend(cued.map(|(index, node)| (ItemRef::new(unit.file, index), &node.cues)));
        }
        purpose.run.iter().chain(&purpose.stated).for_each(|&item| sight.look_into(item));
        loop {
            let waiting = dormant.len();
            dormant.retain(|&(item, cues)| !sight.wakes(item, cues, any_foreign));
            if dormant.len() == waiting {
                return Some(sight.into_slice(purpose, true));
            }
        }
    }

    /// Whether a REPL that stands before this item can read it.
    pub fn starts_at(&self, item: ItemRef) -> bool {
        self.files.len() == 1 && self.from == item
    }

    /// Whether a REPL can read it, where `coqc` would compile it file by file.
    pub fn is_replayed(&self, definition: ItemRef) -> bool {
        self.starts_at(definition) || self.is_joined
    }

    /// Those that Coq reads, in order.
    pub fn items(&self) -> impl Iterator<Item = (ItemRef, Treatment)> {
        let all = self.files.iter().flat_map(|(&file, treatments)| {
            treatments.iter().enumerate().map(move |(item, &treatment)| (ItemRef::new(file, item), treatment))
        });
        all.filter(|(_, treatment)| *treatment != Treatment::Omit)
    }

    /// Those whose proofs Coq does not skip, in order.
    pub fn run(&self) -> Vec<ItemRef> {
        self.items().filter(|(_, treatment)| *treatment == Treatment::Run).map(|(item, _)| item).collect()
    }

    pub fn last(&self) -> Option<ItemRef> {
        let (&file, treatments) = self.files.last_key_value()?;
        Some(ItemRef::new(file, treatments.len().checked_sub(1)?))
    }

    /// How many items Coq reads.
    pub fn size(&self) -> usize {
        self.items().count()
    }

    /// Whether Coq reads all of `other` in it, in the same way.
    pub fn covers(&self, other: &Self) -> bool {
        let covers_file = |(more, less): (&Vec<Treatment>, &Vec<Treatment>)| {
            more.len() == less.len() && more.iter().zip(less).all(|(more, less)| more >= less)
        };
        (self.from, self.is_joined) == (other.from, other.is_joined)
            && self.files.keys().eq(other.files.keys())
            && self.files.values().zip(other.files.values()).all(covers_file)
    }

    /// Without what follows `last`.
    pub fn up_to(&self, last: ItemRef) -> Self {
        let shorten = |(&file, treatments): (&usize, &Vec<Treatment>)| {
            (file, treatments[..if file == last.file() { last.item() + 1 } else { treatments.len() }].to_vec())
        };
        let files: BTreeMap<_, _> = self.files.range(..=last.file()).map(shorten).collect();
        Self { is_joined: self.is_joined && files.len() > 1, files, ..*self }
    }

    /// The same environment for its last item, with the other proofs skipped.
    pub fn for_last<'a>(mut self, unit: impl Fn(usize) -> &'a Unit) -> Self {
        let last = self.last();
        for (&file, treatments) in &mut self.files {
            for (item, treatment) in treatments.iter_mut().enumerate() {
                if *treatment == Treatment::Run && Some(ItemRef::new(file, item)) != last {
                    *treatment = unit(file).in_passing(item);
                }
            }
        }
        self
    }
}

impl Unit {
    /// The cheapest way past an item that leaves later ones all that they can see of it.
    pub fn in_passing(&self, item: usize) -> Treatment {
        match self.item(item).command.kind {
            Kind::Query => Treatment::Omit,
            _ if self.can_admit(item) => Treatment::Admit,
            _ => Treatment::Run,
        }
    }

    /// Whether it acts only on the items that name it, or name what it is about.
    pub fn is_reached_by_name(&self, item: usize) -> bool {
        let (it, command) = (self.item(item), &self.item(item).command);
        let is_plain = match command.kind {
            Kind::Type if command.is_plain_class(&self.document.statement(item).text) => command.notations.is_empty(),
            Kind::Definition | Kind::Type | Kind::Lemma => {
                !is_always_kept(it) && !command.program && command.keyword != "Derive"
            }
            Kind::Notation => command.notations.is_empty() && !command.names.is_empty(),
            _ => command.kind == Kind::Arguments || command.keyword == "Prenex",
        };
        is_plain || self.tells_arity(item)
    }

    /// Whether it is an instance of Coq's `Params`, which tells rewriting about one constant's arguments.
    pub(super) fn tells_arity(&self, item: usize) -> bool {
        let command = &self.item(item).command;
        let rest = &self.document.statement(item).text[command.keyword_end..];
        command.keyword == "Instance"
            && words(rest).take(2).map(|word| word.text).eq([&b":"[..], b"Params"])
            && self.facts(item).is_some_and(|facts| facts.outlines.iter().all(|it| it.conclusion.is_none()))
    }

    /// For each item, whether it is a lemma that no later item of this file can use.
    pub fn idle_lemmas(&self) -> Vec<bool> {
        let items = &self.document.items;
        let loads = items.iter().any(|item| item.command.kind == Kind::Load);
        let is_lemma = |item: &Item| item.command.kind == Kind::Lemma && item.hides_proof() && !is_always_kept(item);
        let mut idle: Vec<bool> = items.iter().map(|item| !loads && is_lemma(item)).collect();
        for node in &self.nodes {
            let used = node.edges.iter().map(|edge| edge.to).chain(node.aids.iter().map(|&(aid, _)| aid));
            used.filter(|used| used.file() == self.file).for_each(|used| idle[used.item()] = false);
        }
        idle
    }
}

/// Whether it affects later items that do not name it, beyond the end of its section.
pub(super) fn is_ambient(item: &Item) -> bool {
    let command = &item.command;
    let by_name = match command.kind {
        Kind::Definition | Kind::Type | Kind::Lemma | Kind::Axiom | Kind::Query => true,
        Kind::Tactic => !command.redefines,
        _ => false,
    };
    !by_name || command.implicit || !command.notations.is_empty()
}

pub(super) fn is_always_kept(item: &Item) -> bool {
    let command = &item.command;
    // A notation is reached by its name or by its symbols, if it has either.
    let is_called = command.kind == Kind::Notation && command.notations.iter().all(|symbols| !symbols.is_empty());
    (is_ambient(item) && !is_called) || item.eliminates.is_some() || item.proof.is_some_and(|proof| proof.has_commands)
}
