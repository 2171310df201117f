//! Finds the earlier items that a name, a notation or a kernel name can stand for.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use bstr::BString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::{Health, ItemRef, Unit};
use crate::prover::Reference;
use crate::syntax::{Kind, ProofEnd, Word, WordKind, label, words};

pub(super) struct Names<'a> {
    ancestors: &'a [Arc<Unit>],
    by_library: FxHashMap<&'a str, &'a Unit>,
    imported: FxHashMap<String, Rc<[ItemRef]>>,
    symbols: AhoCorasick,
    /// By the number of a notation's longest symbol: the item, and all its symbols.
    notations: FxHashMap<usize, Vec<(ItemRef, Vec<usize>)>>,
}

impl<'a> Names<'a> {
    /// `own` is the file being linked, whose exports grow item by item.
    pub fn new(ancestors: &'a [Arc<Unit>], own: &Unit) -> Self {
        let mut numbers: FxHashMap<&BString, usize> = FxHashMap::default();
        let mut patterns: Vec<&BString> = Vec::new();
        let mut notations: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        for unit in ancestors.iter().map(Arc::as_ref).chain([own]) {
            for (index, item) in unit.document.items.iter().enumerate() {
                for symbols in item.command.notations.iter().filter(|symbols| symbols.iter().all(|it| !it.is_empty())) {
                    let mut number = |symbol| {
                        *numbers.entry(symbol).or_insert_with(|| {
                            patterns.push(symbol);
                            patterns.len() - 1
                        })
                    };
                    let Some(longest) = symbols.iter().max_by_key(|symbol| symbol.len()).map(&mut number) else {
                        continue;
                    };
                    let notation = (ItemRef::new(unit.file, index), symbols.iter().map(number).collect());
                    notations.entry(longest).or_default().push(notation);
                }
            }
        }
        Self {
            ancestors,
            by_library: ancestors.iter().map(|unit| (unit.facts.library.as_str(), unit.as_ref())).collect(),
            imported: FxHashMap::default(),
            symbols: AhoCorasick::new(patterns).expect("a project has far fewer symbols than the automaton can hold"),
            notations,
        }
    }

    pub fn unit<'b>(&'b self, own: &'b Unit, file: usize) -> &'b Unit {
        self.ancestors.binary_search_by_key(&file, |unit| unit.file).map_or(own, |index| &self.ancestors[index])
    }

    /// The items that the name can stand for in item `at`.
    pub fn named(&mut self, own: &Unit, at: usize, name: &str) -> Vec<ItemRef> {
        let mut found = self.namesakes(own, at, label(name));
        let item = |it: &ItemRef| self.unit(own, it.file()).item(it.item());
        let module = |it: &ItemRef| label(item(it).modules.trim_end_matches('.'));
        if let Some((qualifier, _)) = name.rsplit_once('.') {
            let is_inside = |it: &ItemRef| module(it) == label(qualifier);
            if found.iter().any(is_inside) {
                found.retain(is_inside);
            }
            return found;
        }
        let is_around = |it: &ItemRef| it.file() == own.file && own.item(at).modules.starts_with(&*item(it).modules);
        let is_opened = |it: &ItemRef| {
            let mut units = self.ancestors.iter().map(Arc::as_ref).chain([own]);
            units.any(|unit| unit.exports.loads || unit.exports.opened.contains(module(it)))
        };
        found.retain(|it| module(it).is_empty() || is_around(it) || is_opened(it));
        if let Some(&latest) =
            found.iter().filter(|it| is_around(it) && hides_namesakes(own, it.item(), at, name)).max()
        {
            let is_hidden = |kind: Kind| is_constant(kind) || kind == Kind::Notation;
            found.retain(|it| *it >= latest || !is_hidden(item(it).command.kind));
        }
        found
    }

    /// The earlier items that any of the words can stand for in item `at`.
    pub fn all_named<'t>(&mut self, own: &Unit, at: usize, words: impl IntoIterator<Item = Word<'t>>) -> Vec<ItemRef> {
        let names = words.into_iter().filter(|word| word.kind == WordKind::Name);
        let named = names.flat_map(|name| self.named(own, at, name.as_str()));
        named.filter(|&item| item < ItemRef::new(own.file, at)).collect()
    }

    /// Every item with this last component that has not ended with its section.
    pub fn namesakes(&mut self, own: &Unit, at: usize, short: &str) -> Vec<ItemRef> {
        let declaring = |unit: &Unit, at: usize| -> Vec<ItemRef> {
            let items = unit.exports.short.get(short).into_iter().flatten();
            items.filter(|&&item| is_visible(unit, item, at)).map(|&item| ItemRef::new(unit.file, item)).collect()
        };
        if !self.imported.contains_key(short) {
            let found = self.ancestors.iter().flat_map(|unit| declaring(unit, usize::MAX)).collect();
            self.imported.insert(short.to_owned(), found);
        }
        [&declaring(own, at), &self.imported[short][..]].concat()
    }

    /// The item of this file that the name stands for, if it can be no other and no installed constant.
    pub fn sure(&mut self, own: &Unit, at: usize, name: &str) -> Option<usize> {
        let [only] = self.named(own, at, name)[..] else { return None };
        let item = (only.file() == own.file).then(|| own.item(only.item()))?;
        let is_in_scope = match name.rsplit_once('.') {
            Some((qualifier, _)) => format!(".{}", item.modules).ends_with(&format!(".{qualifier}.")),
            None => own.item(at).modules.starts_with(&*item.modules),
        };
        (is_in_scope && is_constant(item.command.kind)).then_some(only.item())
    }

    /// The items that open the modules with this name: those whose path ends with it, if there are such.
    pub fn modules(&self, own: &Unit, name: &str) -> Vec<ItemRef> {
        let all = self.ancestors.iter().map(Arc::as_ref).chain([own]).flat_map(|unit| openers(unit, name));
        let all: Vec<(ItemRef, bool)> = all.collect();
        let has_exact = all.iter().any(|(_, is_exact)| *is_exact);
        all.into_iter().filter(|(_, is_exact)| *is_exact || !has_exact).map(|(opener, _)| opener).collect()
    }

    /// The same, if the name surely stands for a module of this file.
    pub fn own_modules(&self, own: &Unit, name: &str) -> Option<Vec<ItemRef>> {
        openers(own, name).any(|(_, is_exact)| is_exact).then(|| self.modules(own, name))
    }

    /// The items of each module that the name can stand for. A file is a module too.
    pub fn members(&self, own: &Unit, name: &str) -> Vec<Vec<ItemRef>> {
        let named = |name: &str| {
            let is_named = |unit: &&Unit| label(unit.library()) == label(name);
            let files = self.ancestors.iter().map(Arc::as_ref).filter(is_named);
            let is_exact = |unit: &Unit| format!(".{}", unit.library()).ends_with(&format!(".{name}"));
            let whole = files.map(|unit| (unit.file, 0..unit.nodes.len(), is_exact(unit)));
            let units = self.ancestors.iter().map(Arc::as_ref).chain([own]);
            let inner = units.flat_map(|unit| modules(unit, name).map(|(items, exact)| (unit.file, items, exact)));
            inner.chain(whole).collect::<Vec<_>>()
        };
        let mut found = named(name);
        // A second module under the qualifier's name could hold a copy of any of them.
        let is_sure = name.rsplit_once('.').is_some_and(|(qualifier, _)| named(qualifier).len() == 1);
        if is_sure && found.iter().any(|(.., is_exact)| *is_exact) {
            found.retain(|(.., is_exact)| *is_exact);
        }
        found.into_iter().map(|(file, items, _)| items.map(|item| ItemRef::new(file, item)).collect()).collect()
    }

    pub fn module_expressions<'b>(&'b self, own: &'b Unit) -> impl Iterator<Item = ItemRef> {
        self.ancestors.iter().map(Arc::as_ref).chain([own]).flat_map(|unit| {
            let all =
                unit.exports.imports.iter().filter(|&&item| unit.item(item).command.kind == Kind::ModuleExpression);
            all.map(|&item| ItemRef::new(unit.file, item))
        })
    }

    pub fn referenced(&mut self, own: &Unit, at: usize, reference: &Reference) -> Vec<ItemRef> {
        if reference.library == Reference::VARIABLE {
            let mut found = self.namesakes(own, at, &reference.name);
            found.retain(|it| {
                it.file() == own.file && matches!(own.item(it.item()).command.kind, Kind::Variable | Kind::Let)
            });
            return found;
        }
        let is_own = reference.library == own.facts.library;
        match self.owners(own, reference) {
            Some(owners) => owners,
            _ if own.facts(at).is_some_and(|facts| is_own && facts.constants.contains(&reference.name)) => Vec::new(),
            _ => self.namesakes(own, at, label(&reference.name)),
        }
    }

    /// The earlier items that made this constant, if they are known.
    pub fn owners(&self, own: &Unit, reference: &Reference) -> Option<Vec<ItemRef>> {
        let is_own = reference.library == own.facts.library;
        let unit = if is_own { own } else { self.by_library.get(reference.library.as_str())? };
        Some(unit.exports.qualified.get(&reference.name)?.iter().map(|&item| ItemRef::new(unit.file, item)).collect())
    }

    pub fn outline<'b>(&'b self, own: &'b Unit, reference: &Reference) -> Option<&'b Outline> {
        let owner = *self.owners(own, reference)?.first()?;
        let facts = self.unit(own, owner.file()).facts(owner.item())?;
        facts.outlines.get(facts.constants.iter().position(|name| *name == reference.name)?)
    }

    /// Whether a search for this class can compute some of its arguments.
    pub fn has_outputs(&self, own: &Unit, class: &Reference) -> bool {
        let mut units = self.ancestors.iter().map(Arc::as_ref).chain([own]);
        units.any(|unit| unit.exports.with_outputs.contains(label(&class.name)))
    }

    /// The notations all of whose symbols `text` contains.
    pub fn notations(&self, text: &[u8]) -> Vec<ItemRef> {
        let in_name = |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
        let stands_alone = |found: &aho_corasick::Match| {
            let is_name = || words(&text[found.range()]).all(|word| word.kind == WordKind::Name);
            let glued = in_name(text.get(found.end())) || in_name(found.start().checked_sub(1).map(|at| &text[at]));
            !(glued && is_name())
        };
        let present: FxHashSet<usize> = self
            .symbols
            .find_overlapping_iter(text)
            .filter(stands_alone)
            .map(|found| found.pattern().as_usize())
            .collect();
        let candidates = present.iter().filter_map(|symbol| self.notations.get(symbol)).flatten();
        candidates.filter(|(_, symbols)| symbols.iter().all(|it| present.contains(it))).map(|(item, _)| *item).collect()
    }
}

/// The modules whose last name is that of `name`, each with whether its path ends with all of it.
fn modules(unit: &Unit, name: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    unit.exports.modules.get(label(name)).into_iter().flatten().map(move |items| {
        let path = format!(".{}.{}{}", unit.facts.library, unit.item(items.start).modules, label(name));
        (items.clone(), path.ends_with(&format!(".{name}")))
    })
}

fn openers(unit: &Unit, name: &str) -> impl Iterator<Item = (ItemRef, bool)> {
    modules(unit, name).map(|(items, is_exact)| (ItemRef::new(unit.file, items.start), is_exact))
}

/// Whether `item` declares the name, and nothing is imported between it and `at`.
fn hides_namesakes(own: &Unit, item: usize, at: usize, name: &str) -> bool {
    let (it, imports) = (own.item(item), &own.exports.imports);
    // Only a type's further names are sure to be real.
    let mut declared = it.command.names.iter().take(if it.command.kind == Kind::Type { usize::MAX } else { 1 });
    item < at
        && is_constant(it.command.kind)
        && declared.any(|declared| declared.text == name)
        && own.health(item) != Health::Rejected
        && !matches!(it.proof_end(), Some(ProofEnd::Aborted | ProofEnd::Missing | ProofEnd::Obligations))
        && !it.command.program
        && imports.get(imports.partition_point(|&index| index <= item)).is_none_or(|&next| next >= at)
}

pub(super) fn is_constant(kind: Kind) -> bool {
    matches!(kind, Kind::Definition | Kind::Type | Kind::Lemma | Kind::Axiom)
}

/// Variables and `Let`s end with their section.
fn is_visible(unit: &Unit, item: usize, at: usize) -> bool {
    let it = unit.item(item);
    let end = it.section.and_then(|section| unit.item(section).partner);
    !matches!(it.command.kind, Kind::Variable | Kind::Let) || end.is_none_or(|end| at < end)
}
