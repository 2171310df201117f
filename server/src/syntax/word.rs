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

    /// Without its qualifier.
    pub fn label(&self) -> &'a str {
        label(self.as_str())
    }

    /// Whether this is the `:=` of a command, even with signs glued to it.
    pub fn is_definition_sign(&self) -> bool {
        self.depth == 0 && self.kind == WordKind::Symbol && self.text.contains_str(":=")
    }
}

/// Coq puts the open `sections`, which are given innermost first, in full names until they end.
pub fn without_sections(full_name: &str, sections: &[&str]) -> String {
    let Some((path, label)) = full_name.rsplit_once('.') else { return full_name.to_owned() };
    let path = sections.iter().fold(path, |path, section| path.strip_suffix(&format!(".{section}")).unwrap_or(path));
    format!("{path}.{label}")
}

/// `text` holds no comments: it is a [`super::Sentence`]'s text.
pub fn words(text: &[u8]) -> impl Iterator<Item = Word<'_>> {
    let (mut at, mut depth, mut quotation_end) = (0, 0usize, 0);
    std::iter::from_fn(move || {
        at += text[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        if at >= quotation_end {
            quotation_end = at + quotation_length(text, at).unwrap_or(0);
        }
        // A quotation has words, since it can name things, but none runs past its end.
        let rest = if at < quotation_end { &text[at..quotation_end] } else { &text[at..] };
        rest.first()?;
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

/// A name without its qualifier.
pub fn label(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// With single spaces in place of its layout.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether it is one name without a qualifier.
pub fn is_identifier(text: &str) -> bool {
    !text.is_empty() && identifier_length(text.as_bytes()) == text.len()
}

/// Without the digits that Coq adds to make a name fresh.
pub fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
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

/// After `name:`, two or more braces open text in another language, such as Elpi, in which Coq sees
/// no sentence, string or comment. An unclosed one runs to the end.
pub(super) fn quotation_length(text: &[u8], start: usize) -> Option<usize> {
    let rest = Some(&text[start..]).filter(|rest| rest.starts_with(b"{{"))?;
    let before = text[..start].strip_suffix(b":")?.chars().rev();
    before.take_while(|&c| continues_identifier(c)).find(|&c| starts_identifier(c))?;
    let width = rest.iter().take_while(|&&byte| byte == b'{').count();
    let (mut at, mut depth) = (width, 1);
    while depth > 0 && at < rest.len() {
        let run = rest[at..].iter().take(width).take_while(|&&byte| byte == rest[at]).count();
        match rest[at] {
            b'{' if run == width => depth += 1,
            b'}' if run == width => depth -= 1,
            _ => {}
        }
        at += run;
    }
    Some(at)
}

fn name_length(text: &[u8]) -> usize {
    let mut at = identifier_length(text);
    while at > 0 && text.get(at) == Some(&b'.') && identifier_length(&text[at + 1..]) > 0 {
        at += 1 + identifier_length(&text[at + 1..]);
    }
    at
}

fn identifier_length(text: &[u8]) -> usize {
    if !text.chars().next().is_some_and(starts_identifier) {
        return 0;
    }
    text.char_indices().find(|&(_, _, c)| !continues_identifier(c)).map_or(text.len(), |(start, _, _)| start)
}

fn starts_identifier(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

fn continues_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

fn number_length(text: &[u8]) -> usize {
    let run = |from: usize, wanted: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| wanted(byte) || **byte == b'_').count()
    };
    let is_hexadecimal = matches!(text, [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit());
    let (start, is_digit, exponent): (_, fn(&u8) -> bool, _) =
        if is_hexadecimal { (2, u8::is_ascii_hexdigit, b'p') } else { (0, u8::is_ascii_digit, b'e') };
    let mut at = run(start, is_digit);
    if matches!(&text[at..], [b'.', digit, ..] if is_digit(digit)) {
        at = run(at + 1, is_digit);
    }
    match &text[at..] {
        [mark, ..] if mark.to_ascii_lowercase() != exponent => at,
        [_, b'0'..=b'9', ..] => run(at + 1, u8::is_ascii_digit),
        [_, b'+' | b'-', b'0'..=b'9', ..] => run(at + 2, u8::is_ascii_digit),
        _ => at,
    }
}

fn symbol_length(text: &[u8]) -> usize {
    let stands_alone = |c: char| "()[]{},;".contains(c);
    let ends_run = |c: char| stands_alone(c) || c.is_ascii_whitespace() || c.is_alphanumeric() || c == '_' || c == '"';
    match text.char_indices().next() {
        Some((_, end, first)) if stands_alone(first) => end,
        _ => text.char_indices().skip(1).find(|&(_, _, c)| ends_run(c)).map_or(text.len(), |(start, _, _)| start),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_one_word_in_each_of_coqs_spellings() {
        let text = "1_000 1.5e-3 1E2 0X1F 0x1.8p+3";
        assert!(super::words(text.as_bytes()).map(|word| word.as_str()).eq(text.split(' ')));
    }
}
