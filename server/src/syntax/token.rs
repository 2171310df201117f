//! Coq's tokens: the longest keyword in force wins over a name or a literal.

use bstr::ByteSlice;

use super::word::literal_or_name;
use super::{Grammar, Span, WordKind};

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    /// A keyword is a symbol, even if it is made of letters.
    pub kind: WordKind,
    pub text: &'a [u8],
    pub span: Span,
}

pub(super) fn tokens<'a>(text: &'a [u8], mut at: usize, grammar: &Grammar) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while at < text.len() {
        let rest = &text[at..];
        if rest[0] == b' ' {
            at += 1;
            continue;
        }
        let keyword = keyword_length(rest, grammar);
        let (kind, length) = match literal_or_name(rest) {
            Some((kind, length)) if length > keyword => (kind, length),
            _ => (WordKind::Symbol, keyword.max(rest.char_indices().next().map_or(1, |(_, end, _)| end))),
        };
        tokens.push(Token { kind, text: &rest[..length], span: at..at + length });
        at += length;
    }
    tokens
}

/// A keyword such as `=i` does not take the first letter of a longer name.
fn keyword_length(text: &[u8], grammar: &Grammar) -> usize {
    let splits_name =
        |end: usize| text[end - 1].is_ascii_alphabetic() && text.get(end).is_some_and(u8::is_ascii_alphanumeric);
    let mut lengths = (1..=text.len().min(grammar.longest_keyword)).rev();
    lengths.find(|&length| grammar.keywords.contains(text[..length].as_bstr()) && !splits_name(length)).unwrap_or(0)
}
