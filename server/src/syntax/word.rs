//! Coarse tokens, which need no knowledge of the notations in force.

use bstr::ByteSlice;

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub kind: WordKind,
    pub text: &'a [u8],
    pub span: Span,
    /// How many brackets and `match`es are open around it.
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// Qualified or not.
    Name,
    Number,
    /// With its quotes.
    String,
    /// One bracket, comma or semicolon, or a run of other signs.
    Symbol,
}

impl<'a> Word<'a> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text.as_bytes()
    }

    /// Empty for bytes that are not UTF-8, which only a string can hold.
    pub fn as_str(&self) -> &'a str {
        self.text.to_str().unwrap_or_default()
    }

    /// Whether this is the `:=` of a command, even with signs glued to it.
    pub fn is_definition_sign(&self) -> bool {
        self.depth == 0 && self.kind == WordKind::Symbol && self.text.contains_str(":=")
    }
}

/// `text` holds no comments: it is a [`super::Sentence`]'s text.
pub fn words(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let (mut at, mut depth) = (0, 0usize);
    std::iter::from_fn(move || {
        at += text[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        let rest = text.get(at..).filter(|rest| !rest.is_empty())?;
        let (kind, length) = literal_or_name(rest).unwrap_or_else(|| (WordKind::Symbol, symbol_length(rest)));
        let word = &rest[..length];
        if matches!(word, b")" | b"]" | b"}" | b"end") {
            depth = depth.saturating_sub(1);
        }
        let found = Word { kind, text: word, span: at..at + length, depth };
        depth += usize::from(matches!(word, b"(" | b"[" | b"{" | b"match" | b"lazymatch" | b"multimatch"));
        at += length;
        Some(found)
    })
}

/// The name, number or string that `text` starts with, and its length.
pub(super) fn literal_or_name(text: &[u8]) -> Option<(WordKind, usize)> {
    match text.first()? {
        b'"' => Some((WordKind::String, string_length(text))),
        b'0'..=b'9' => Some((WordKind::Number, number_length(text))),
        _ => Some((WordKind::Name, name_length(text))).filter(|(_, length)| *length > 0),
    }
}

/// An unclosed string runs to the end of the text.
pub(super) fn string_length(text: &[u8]) -> usize {
    let mut at = 0;
    while text.get(at) == Some(&b'"') {
        at = text[at + 1..].find_byte(b'"').map_or(text.len(), |length| at + length + 2);
    }
    at
}

fn name_length(text: &[u8]) -> usize {
    let mut at = identifier_length(text);
    while at > 0 && text.get(at) == Some(&b'.') && identifier_length(&text[at + 1..]) > 0 {
        at += 1 + identifier_length(&text[at + 1..]);
    }
    at
}

fn identifier_length(text: &[u8]) -> usize {
    if !text.chars().next().is_some_and(|first| first.is_alphabetic() || first == '_') {
        return 0;
    }
    let continues = |c: char| c.is_alphanumeric() || c == '_' || c == '\'';
    text.char_indices().find(|&(_, _, c)| !continues(c)).map_or(text.len(), |(start, _, _)| start)
}

fn number_length(text: &[u8]) -> usize {
    let run = |from: usize, wanted: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| wanted(byte) || **byte == b'_').count()
    };
    if text.starts_with(b"0x") {
        return run(2, u8::is_ascii_hexdigit);
    }
    let mut at = run(0, u8::is_ascii_digit);
    for mark in [".", "e", "e-", "e+"] {
        let digits = at + mark.len();
        if text[at..].starts_with_str(mark) && text.get(digits).is_some_and(u8::is_ascii_digit) {
            at = run(digits, u8::is_ascii_digit);
        }
    }
    at
}

fn symbol_length(text: &[u8]) -> usize {
    let stands_alone = |c: char| "()[]{},;".contains(c);
    let ends_run = |c: char| stands_alone(c) || c.is_ascii_whitespace() || c.is_alphanumeric() || c == '_' || c == '"';
    match text.char_indices().next() {
        Some((_, end, first)) if stands_alone(first) => end,
        _ => text.char_indices().skip(1).find(|&(_, _, c)| ends_run(c)).map_or(text.len(), |(start, _, _)| start),
    }
}
