//! One small change to a sentence, kept so that it applies whatever the layout is.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::Operator;
use crate::digest::Digest;
use crate::syntax::{Command, Sentence, Source, Span, words};

/// Its spans are in the sentence's text, which has no comments or layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub operator: Operator,
    pub(super) span: Span,
    pub(super) pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Piece {
    Text(String),
    Copy(Span),
}

impl Edit {
    /// The mutated sentence.
    pub fn apply(&self, text: &[u8]) -> Vec<u8> {
        [&text[..self.span.start], &self.replacement(text, self.span.clone(), |span| span), &text[self.span.end..]]
            .concat()
    }

    /// Whether the mutated sentence declares the same names as `text`.
    pub fn keeps_names(&self, text: &[u8]) -> bool {
        let declared = |text: &[u8]| BTreeSet::from_iter(Command::read(text).names.into_iter().map(|name| name.text));
        declared(&self.apply(text)) == declared(text)
    }

    /// The span in the file, and what replaces it, in the file's own layout.
    pub fn in_file(&self, sentence: &Sentence, source: &Source) -> (Span, Vec<u8>) {
        let file = source.bytes();
        let locate = |span: Span| {
            // A copied span can begin or end with the one space that stands for a whole gap.
            let text = &sentence.text;
            let edge = |at: usize| sentence.locate(file, at..at + 1);
            let start = if text[span.start] == b' ' { edge(span.start - 1).end } else { edge(span.start).start };
            start..if text[span.end - 1] == b' ' { edge(span.end).start } else { edge(span.end - 1).end }
        };
        let span = locate(self.span.clone());
        (span.clone(), self.replacement(file, span, locate))
    }

    /// Spaces are added where two tokens would otherwise run into one.
    fn replacement(&self, text: &[u8], replaced: Span, locate: impl Fn(Span) -> Span) -> Vec<u8> {
        let mut written = Vec::new();
        let mut previous = &text[..replaced.start];
        for piece in &self.pieces {
            let next = match piece {
                Piece::Text(literal) => literal.as_bytes(),
                Piece::Copy(span) => &text[locate(span.clone())],
            };
            let stood_there = matches!(piece, Piece::Copy(span) if written.is_empty() && span.start == self.span.start);
            written.extend((!stood_there && would_merge(previous, next)).then_some(b' '));
            written.extend(next);
            previous = next;
        }
        let rest = &text[replaced.end..];
        let ended_so = matches!(self.pieces.last(), Some(Piece::Copy(span)) if span.end == self.span.end);
        written.extend((!ended_so && would_merge(previous, rest)).then_some(b' '));
        written
    }
}

/// The same for texts that differ only in layout.
pub(super) fn spelling(text: &[u8]) -> Digest {
    Digest::of(words(text).map(|word| word.text).collect::<Vec<_>>())
}

fn would_merge(left: &[u8], right: &[u8]) -> bool {
    let (Some(last), Some(first)) = (left.chars().next_back(), right.chars().next()) else { return false };
    let in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '\'';
    let is_sign = |c: char| !in_name(c) && !c.is_whitespace() && !"()[]{},;.".contains(c);
    (in_name(last) && in_name(first)) || (is_sign(last) && is_sign(first))
}
