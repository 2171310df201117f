//! Finds the earlier items that a name, a notation or a kernel name can stand for.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use bstr::BString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ItemRef, Unit};
use crate::prover::Reference;
use crate::syntax::{Item, Kind, WordKind, words};

#[derive(Debug, Default)]
pub(super) struct Exports {
    /// By last component.
    short: FxHashMap<String, Vec<usize>>,
    /// By module path and label.
    qualified: FxHashMap<String, Vec<usize>>,
    /// All items of each module of this name.
    modules: FxHashMap<String, Vec<Range<usize>>>,
}

pub(super) struct Names<'a> {
    ancestors: &'a [Arc<Unit>],
    by_library: FxHashMap<&'a str, &'a Unit>,
    imported: FxHashMap<String, Rc<[ItemRef]>>,
    symbols: AhoCorasick,
    /// By the number of a notation's longest symbol: the item, and all its symbols.
    notations: FxHashMap<usize, Vec<(ItemRef, Vec<usize>)>>,
}

impl Exports {
    pub fn add(&mut self, index: usize, item: &Item, constants: &[String]) {
        let declared = item.command.names.iter().map(|name| format!("{}{}", item.modules, name.text));
        match (item.command.kind, item.command.names.first(), item.partner) {
            (Kind::End, Some(name), Some(opener)) => self.add_module(&name.text, opener..index + 1),
            (Kind::ModuleExpression, Some(name), _) => self.add_module(&name.text, index..index + 1),
            (Kind::Section | Kind::Module | Kind::End, ..) => {}
            (Kind::Type, Some(_), _) => {
                let suffixes = ["", "_ind", "_rec", "_rect", "_sind"];
                let built = item.command.names.iter().map(|name| format!("Build_{}", name.text));
                let generated = declared.flat_map(|name| suffixes.map(|suffix| format!("{name}{suffix}")));
                generated.chain(built).for_each(|name| self.add_name(name, index));
            }
            _ => declared.for_each(|name| self.add_name(name, index)),
        }
        constants.iter().for_each(|name| self.add_name(name.clone(), index));
    }

    fn add_module(&mut self, name: &str, items: Range<usize>) {
        self.modules.entry(name.to_owned()).or_default().push(items);
    }

    fn add_name(&mut self, name: String, index: usize) {
        for items in
            [self.short.entry(last_component(&name).to_owned()).or_default(), self.qualified.entry(name).or_default()]
        {
            items.extend((items.last() != Some(&index)).then_some(index));
        }
    }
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

    /// Every visible item with this last component, or only those in the right module if there are such.
    pub fn named(&mut self, own: &Unit, at: usize, name: &str) -> Vec<ItemRef> {
        let short = last_component(name);
        let declaring = |unit: &Unit, at: usize| -> Vec<ItemRef> {
            let items = unit.exports.short.get(short).into_iter().flatten();
            items.filter(|&&item| is_visible(unit, item, at)).map(|&item| ItemRef::new(unit.file, item)).collect()
        };
        if !self.imported.contains_key(short) {
            let found = self.ancestors.iter().flat_map(|unit| declaring(unit, usize::MAX)).collect();
            self.imported.insert(short.to_owned(), found);
        }
        let mut found = declaring(own, at);
        found.extend(self.imported[short].iter());
        if let Some((qualifier, _)) = name.rsplit_once('.') {
            let is_inside = |item: &ItemRef| {
                let modules = &self.unit(own, item.file()).item(item.item()).modules;
                last_component(modules.trim_end_matches('.')) == last_component(qualifier)
            };
            if found.iter().any(is_inside) {
                found.retain(is_inside);
            }
        }
        found
    }

    /// All members of the modules with this name.
    pub fn members(&self, own: &Unit, name: &str) -> Vec<ItemRef> {
        let of = |unit: &Unit| -> Vec<ItemRef> {
            let items = unit.exports.modules.get(last_component(name)).into_iter().flatten().cloned().flatten();
            items.map(|item| ItemRef::new(unit.file, item)).collect()
        };
        // A file is a module too.
        let is_named = |unit: &&Arc<Unit>| last_component(&unit.facts.library) == last_component(name);
        let files = self.ancestors.iter().filter(is_named);
        let whole = files.flat_map(|unit| (0..unit.nodes.len()).map(|item| ItemRef::new(unit.file, item)));
        self.ancestors.iter().map(Arc::as_ref).chain([own]).flat_map(of).chain(whole).collect()
    }

    pub fn referenced(&mut self, own: &Unit, at: usize, reference: &Reference) -> Vec<ItemRef> {
        if reference.library == Reference::VARIABLE {
            let mut found = self.named(own, at, &reference.name);
            found.retain(|it| {
                it.file() == own.file && matches!(own.item(it.item()).command.kind, Kind::Variable | Kind::Let)
            });
            return found;
        }
        let is_own = reference.library == own.facts.library;
        let unit = if is_own { Some(own) } else { self.by_library.get(reference.library.as_str()).copied() };
        let declaring = unit.map(|unit| (unit, unit.exports.qualified.get(&reference.name)));
        match declaring {
            Some((unit, Some(items))) => items.iter().map(|&item| ItemRef::new(unit.file, item)).collect(),
            _ if own.facts(at).is_some_and(|facts| is_own && facts.constants.contains(&reference.name)) => Vec::new(),
            _ => self.named(own, at, last_component(&reference.name)),
        }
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

/// Variables and `Let`s end with their section.
fn is_visible(unit: &Unit, item: usize, at: usize) -> bool {
    let it = unit.item(item);
    let end = it.section.and_then(|section| unit.item(section).partner);
    !matches!(it.command.kind, Kind::Variable | Kind::Let) || end.is_none_or(|end| at < end)
}

fn last_component(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
