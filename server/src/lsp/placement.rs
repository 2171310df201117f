//! Finds a piece of an analysed file in a text that has been edited since.

use bstr::ByteSlice;

use super::text::{Text, with_plain_breaks};
use crate::syntax::{Source, Span};

/// Where an unedited piece of a source stands in an editor's text.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    source: &'a Source,
    start_in_source: usize,
    start_in_text: usize,
    decode: Decode,
}

type Decode = fn(&[u8]) -> String;

/// What editors make of bytes: UTF-8, and for some of them Latin-1 if that fails.
const DECODINGS: [Decode; 2] = [
    |bytes| with_plain_breaks(&bytes.to_str_lossy()),
    |bytes| with_plain_breaks(&bytes.iter().copied().map(char::from).collect::<String>()),
];

impl<'a> Placement<'a> {
    /// `None` if the piece was edited.
    pub fn of(source: &'a Source, piece: &Span, text: &Text) -> Option<Self> {
        DECODINGS.into_iter().find_map(|decode| {
            let wanted = decode(&source.bytes()[piece.clone()]);
            let start_in_text = relocate(source, piece, wanted.as_bytes(), text.as_str().as_bytes())?;
            Some(Self { source, start_in_source: piece.start, start_in_text, decode })
        })
    }

    /// `span` lies inside the piece.
    pub fn map(&self, span: &Span) -> Span {
        let map = |offset: usize| {
            let before = &self.source.bytes()[self.start_in_source..offset.max(self.start_in_source)];
            self.start_in_text + (self.decode)(before).len()
        };
        map(span.start)..map(span.end)
    }
}

/// Where `piece` starts in `edited`, in which it reads `wanted`.
/// Copies of one text pair up in order; once their number changes, none can be told from the others.
pub fn relocate(source: &Source, piece: &Span, wanted: &[u8], edited: &[u8]) -> Option<usize> {
    let before: Vec<usize> = source.bytes().find_iter(&source.bytes()[piece.clone()]).collect();
    let after: Vec<usize> = edited.find_iter(wanted).collect();
    let rank = before.iter().position(|&start| start == piece.start)?;
    (before.len() == after.len()).then(|| after[rank])
}

#[cfg(test)]
mod tests {
    use super::super::text::Encoding;
    use super::*;

    /// `edited` with the last `0` of `saved`, which is in its last line, marked by brackets.
    fn marked(saved: &[u8], edited: &str) -> Option<String> {
        let source = Source::new(saved);
        let zero = source.bytes().rfind("0").unwrap();
        let piece = source.bytes().rfind("Definition").unwrap()..zero + 2;
        let text = Text::new(edited, Encoding::Utf16);
        let span = Placement::of(&source, &piece, &text)?.map(&(zero..zero + 1));
        let text = text.as_str();
        Some(format!("{}[{}]{}", &text[..span.start], &text[span.clone()], &text[span.end..]))
    }

    #[test]
    fn a_mark_follows_its_definition() {
        assert_eq!(
            marked(b"Definition a := 0.", "(**)\n Definition a := 0. x").unwrap(),
            "(**)\n Definition a := [0]. x"
        );
    }

    #[test]
    fn an_edited_definition_is_not_placed() {
        assert_eq!(marked(b"Definition a := 0.", "Definition a := S 0."), None);
    }

    #[test]
    fn identical_definitions_keep_their_order_and_are_never_confused() {
        let saved = b"Definition a := 0. Definition a := 0.";
        let moved = " Definition a := 0. Definition a := 0.";
        assert_eq!(marked(saved, moved).unwrap(), " Definition a := 0. Definition a := [0].");
        assert_eq!(marked(saved, "Definition a := 0. Definition a := 1."), None);
    }

    #[test]
    fn line_breaks_and_latin_1_do_not_count_as_edits() {
        let saved = b"Definition a (* \xe9 *) :=\r\n 0.";
        assert_eq!(marked(saved, "Definition a (* é *) :=\n 0.").unwrap(), "Definition a (* é *) :=\n [0].");
        assert!(marked(saved, "Definition a (* \u{fffd} *) :=\r\n 0.").unwrap().ends_with("[0]."));
    }
}
