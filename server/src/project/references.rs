//! The other files that a source file's text names.

use std::path::PathBuf;

use bstr::ByteSlice;

use crate::syntax::{Sentence, Source, WordKind, split, words};

/// The files after `Load` and `Extra Dependency`, as written.
pub fn files_read_by(text: &[u8]) -> Vec<PathBuf> {
    sentences_with(&["Load", "Dependency"], text).iter().filter_map(file_read_by).collect()
}

pub fn file_read_by(sentence: &Sentence) -> Option<PathBuf> {
    let words: Vec<_> = words(&sentence.text).filter_map(|word| word.text.to_str().ok()).collect();
    let mut tails = (0..words.len()).map(|start| &words[start..]);
    tails.find_map(|tail| match tail {
        ["Load", "Verbose", name, "."] | ["Load", name, "."] => Some(with_source_extension(name.trim_matches('"'))),
        ["Extra", "Dependency", name, ..] => Some(name.trim_matches('"').into()),
        _ => None,
    })
}

/// Coq adds `.v` to a name that lacks it.
pub fn with_source_extension(name: &str) -> PathBuf {
    format!("{}.v", name.trim_end_matches(".v")).into()
}

/// The file names, without their folders, that the `Require`s in `text` could stand for.
pub fn files_required_by(text: &[u8]) -> Vec<PathBuf> {
    let sentences = sentences_with(&["Require"], text);
    let names = sentences.iter().flat_map(|sentence| words(&sentence.text)).filter(|word| word.kind == WordKind::Name);
    names.map(|name| with_source_extension(name.label())).collect()
}

/// Most files have no keyword at all, and are not split.
fn sentences_with(keywords: &[&str], text: &[u8]) -> Vec<Sentence> {
    let has_keyword = |text: &[u8]| keywords.iter().any(|keyword| text.contains_str(keyword));
    if !has_keyword(text) {
        return Vec::new();
    }
    let sentences = split(Source::new(text).bytes(), &mut Vec::new()).sentences;
    sentences.into_iter().filter(|sentence| has_keyword(&sentence.text)).collect()
}
