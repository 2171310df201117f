//! An overlay declares a mutant again just before its targets, with copies of all that it changes.
//! They shadow the originals, so whatever lies between the definition and that place can stay as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::cue::ends_with_block;
use super::names::is_constant;
use super::shadowing::{Shadowing, can_shadow};
use super::{FileOrder, Impact, ItemRef, Slice, Treatment, Unit};
use crate::mutate::Edit;
use crate::syntax::{Kind, Word, WordKind, label, words};

#[derive(Debug, Hash)]
pub struct Overlay {
    /// The copies go before this item, which is in no section. Its file is the *host*.
    pub at: ItemRef,
    /// The items before it whose meaning a mutant can change, in order.
    pub changed: Vec<ItemRef>,
    /// Those, with the sections and local commands that they need.
    pub copies: Vec<ItemRef>,
    /// The last item that can follow, since the next could bring an original back into scope.
    pub last: ItemRef,
    /// The ways in which the changed items' names are written.
    pub spellings: BTreeSet<String>,
    /// For each name that they declare, or that Coq derives from one, its file.
    files: BTreeMap<String, usize>,
}

impl Overlay {
    /// For a slice whose `targets` are in order and in one file.
    pub fn plan<'a>(
        slice: &Slice,
        targets: &[ItemRef],
        impact: &Impact,
        edit: &Edit,
        order: &FileOrder,
        unit: impl Fn(usize) -> &'a Unit + Copy,
    ) -> Option<Self> {
        let (first, read) = (*targets.first()?, || slice.items().map(|(item, _)| item));
        let host = unit(first.file());
        let outside_sections =
            |item: ItemRef| ItemRef::new(host.file, host.document.sections(item.item()).last().unwrap_or(item.item()));
        let mut changed = Vec::from_iter(read().filter(|&item| item < first && impact.changes(item)));
        let obstacle = changed.iter().copied().find(|&item| !can_shadow(unit(item.file()), item, first));
        let at = outside_sections(Some(obstacle.unwrap_or(first)).filter(|item| item.file == first.file)?);
        changed.retain(|&item| item < at);

        let end = read().find(|&item| item >= at && changes_scope(host, item.item()));
        let last = *targets.iter().take_while(|&&target| end.is_none_or(|end| target < end)).last()?;
        if !(Shadowing { changed: &changed, at, impact, order, unit }).is_complete(slice, targets, edit) {
            return None;
        }
        let by_file = changed.chunk_by(|one, next| one.file == next.file);
        let copies = by_file.flat_map(|changed| with_setting(slice, unit(changed[0].file()), changed, at)).collect();
        let with_file =
            |item: &ItemRef| with_derived(unit(item.file()), item.item()).zip(std::iter::repeat(item.file()));
        let files = changed.iter().flat_map(with_file).collect();
        let spellings = changed.iter().flat_map(|item| declared(unit(item.file()), item.item())).collect();
        let mut overlay = Self { at, changed, copies, last, spellings, files };

        let sentences = |item: ItemRef| {
            let document = &unit(item.file()).document;
            &document.sentences[document.items[item.item()].sentences.clone()]
        };
        let following = read().filter(|item| (at..=last).contains(item));
        let all = overlay.copies.iter().copied().chain(following).flat_map(sentences);
        let qualified = Vec::from_iter(all.flat_map(|sentence| overlay.qualified_in(&sentence.text)));
        overlay.spellings.extend(qualified.iter().map(|(word, _)| word.as_str().to_owned()));
        Some(overlay)
    }

    /// The names in `text` that a qualifier keeps from being shadowed, each with the file of its copy.
    pub fn qualified_in<'t>(&self, text: &'t [u8]) -> Vec<(Word<'t>, usize)> {
        let qualified = words(text).filter(|word| word.kind == WordKind::Name && word.label() != word.as_str());
        qualified.filter_map(|word| self.files.get(word.label()).map(|&file| (word, file))).collect()
    }
}

/// Whether it opens or closes a module, or can bring names into scope.
fn changes_scope(unit: &Unit, item: usize) -> bool {
    let it = unit.item(item);
    let is_module = |item: usize| unit.item(item).command.kind == Kind::Module;
    is_module(item)
        || it.partner.is_some_and(is_module)
        || it.command.is_require()
        || unit.exports.imports.binary_search(&item).is_ok()
}

/// Whether the file, module or section of `item` is still open at `place`.
pub(super) fn is_in_force(unit: &Unit, item: ItemRef, place: ItemRef) -> bool {
    let end = unit.nodes[item.item()].block.and_then(|opener| unit.item(opener).partner);
    item.file == place.file && end.is_none_or(|end| place.item() <= end)
}

/// Adds to one file's `changed` items their sections, and the local commands that were in force for them.
fn with_setting(slice: &Slice, unit: &Unit, changed: &[ItemRef], at: ItemRef) -> Vec<ItemRef> {
    let sections = BTreeSet::from_iter(changed.iter().flat_map(|item| unit.document.sections(item.item())));
    let is_wanted = |&item: &ItemRef| {
        let (it, index) = (unit.item(item.item()), item.item());
        let is_read = item < slice.from || slice.files[&unit.file].get(index).is_some_and(|it| *it != Treatment::Omit);
        let next = changed.get(changed.partition_point(|&other| other < item));
        match it.command.kind {
            _ if next == Some(&item) => true,
            Kind::Section => sections.contains(&index),
            Kind::End => it.partner.is_some_and(|opener| sections.contains(&opener)),
            Kind::Module | Kind::ModuleExpression => false,
            // The copy of a local instance would be another constant.
            kind if is_constant(kind) => false,
            kind => {
                let is_local = ends_with_block(unit, index) && (kind == Kind::Other || !changes_scope(unit, index));
                let is_needed = next.is_some_and(|&next| is_in_force(unit, item, next));
                is_read && is_local && is_needed && !is_in_force(unit, item, at)
            }
        }
    };
    (0..unit.nodes.len()).map(|item| ItemRef::new(unit.file, item)).filter(is_wanted).collect()
}

/// The names that outlast its section. A type's include its induction principles.
pub(super) fn declared(unit: &Unit, item: usize) -> impl Iterator<Item = String> {
    let command = &unit.item(item).command;
    let own = command.names.iter().filter(|_| !matches!(command.kind, Kind::Variable | Kind::Let));
    own.map(|name| name.text.clone()).chain(compiled(unit, item).filter(|_| command.kind == Kind::Type))
}

fn with_derived(unit: &Unit, item: usize) -> impl Iterator<Item = String> {
    compiled(unit, item).chain(declared(unit, item).flat_map(|name| [format!("Build_{name}"), name]))
}

fn compiled(unit: &Unit, item: usize) -> impl Iterator<Item = String> {
    unit.facts(item).into_iter().flat_map(|facts| &facts.constants).map(|name| label(name).to_owned())
}
