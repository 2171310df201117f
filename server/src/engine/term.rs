//! Coq prints one term differently in a definition's own place and at an overlay. This spells both alike.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::round::Round;
use crate::digest::Digest;
use crate::error::Result;
use crate::graph::ItemRef;
use crate::prover::Repl;
use crate::syntax::{Item, Kind, WordKind, label, without_sections, words};

#[derive(PartialEq)]
pub(super) struct Term {
    /// The overlay goes before this item.
    pub at: ItemRef,
    words: Digest,
}

impl Term {
    /// `repl` has just printed `text` for a mutant of `definition`.
    pub fn read(round: &Round, repl: &mut Repl, text: &str, definition: ItemRef, at: ItemRef) -> Result<Self> {
        let sections = round.unit(definition.file()).document.section_names(definition.item());
        let names = words(text.as_bytes()).filter(|word| word.kind == WordKind::Name).map(|word| word.as_str());
        let seen = round.job.workspace.order.with_ancestors([at.file()]);
        let mut spellings = FxHashMap::default();
        for name in BTreeSet::from_iter(names) {
            let located = repl.locate(name, round.job.cancel)?;
            let full = located.full_name().map(|full| without_sections(full, &sections));
            spellings.extend(full.map(|full| (name, distinctive(round, &seen, at, &full).to_owned())));
        }
        let spelt =
            words(text.as_bytes()).map(|word| spellings.get(word.as_str()).map_or(word.as_str(), String::as_str));
        Ok(Self { at, words: Digest::of(without_section_arguments(round, definition, spelt)) })
    }
}

pub(super) fn is_in(round: &Round, files: &[usize], full_name: &str) -> bool {
    files.iter().any(|&file| full_name.strip_prefix(round.unit(file).library()).is_some_and(|it| it.starts_with('.')))
}

/// An earlier constant of the definition's section takes that one's variables only at the overlay.
fn without_section_arguments<'w>(
    round: &Round,
    definition: ItemRef,
    term: impl Iterator<Item = &'w str>,
) -> Vec<&'w str> {
    let (document, item) = (&round.unit(definition.file()).document, definition.item());
    let earlier = &document.items[document.sections(item).last().unwrap_or(item)..item];
    let kind_of = |word: &str| {
        let declares = |it: &&Item| it.command.names.iter().any(|name| name.text == label(word));
        earlier.iter().rfind(declares).map(|it| it.command.kind)
    };
    let mut kept: Vec<&str> = Vec::new();
    for word in term.filter(|&word| word != "@") {
        let follows_constant = || kept.last().and_then(|last| kind_of(last)).is_some_and(|kind| kind != Kind::Variable);
        if kind_of(word) != Some(Kind::Variable) || !follows_constant() {
            kept.push(word);
        }
    }
    kept
}

/// The end of a full name that tells it from its namesakes in `files`, before `at`. The rest depends on the functors
/// around it.
fn distinctive<'n>(round: &Round, files: &[usize], at: ItemRef, full_name: &'n str) -> &'n str {
    let namesakes = Vec::from_iter(files.iter().flat_map(|&file| round.unit(file).full_names(label(full_name), at)));
    let mut ends = full_name.rmatch_indices('.').map(|(dot, _)| &full_name[dot..]);
    let is_unique = |end: &&str| namesakes.iter().filter(|other| other.ends_with(end)).count() <= 1;
    ends.find(is_unique).filter(|_| is_in(round, files, full_name)).map_or(full_name, |end| &end[1..])
}
