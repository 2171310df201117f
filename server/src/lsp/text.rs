//! An editor's text, and positions in it in the negotiated encoding.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent};

use crate::syntax::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

/// Every line break is kept as `\n`: editors differ in what they send for a file with CRLF.
#[derive(Clone, Debug)]
pub struct Text {
    content: String,
    index: LineIndex,
    encoding: Encoding,
    /// The line break that the editor uses.
    pub line_break: &'static str,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|encoding| encoding.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn wide(self) -> Option<WideEncoding> {
        match self {
            Self::Utf8 => None,
            Self::Utf16 => Some(WideEncoding::Utf16),
            Self::Utf32 => Some(WideEncoding::Utf32),
        }
    }
}

impl Text {
    pub fn new(content: &str, encoding: Encoding) -> Self {
        let line_break = if content.contains("\r\n") { "\r\n" } else { "\n" };
        let content = with_plain_breaks(content);
        Self { index: LineIndex::new(&content), content, encoding, line_break }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let Some(range) = change.range else {
            return *self = Self::new(&change.text, self.encoding);
        };
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        self.content.replace_range(start.min(end)..start.max(end), &with_plain_breaks(&change.text));
        self.index = LineIndex::new(&self.content);
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line or of the text means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.index.line(position.line) else { return self.content.len() };
        let (start, line) = (usize::from(line.start()), self.content[line].trim_end_matches('\n'));
        let mut col = position.character.min(line.len() as u32);
        if let Some(wide) = self.encoding.wide() {
            col = self.index.to_utf8(wide, WideLineCol { line: position.line, col }).map_or(col, |place| place.col);
        }
        start + line.floor_char_boundary(col as usize)
    }

    fn position(&self, offset: usize) -> Position {
        let place = self.index.line_col(TextSize::new(self.content.floor_char_boundary(offset) as u32));
        let wide = self.encoding.wide().and_then(|wide| self.index.to_wide(wide, place));
        Position::new(place.line, wide.map_or(place.col, |wide| wide.col))
    }
}

pub fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TEXT: &str = "[aé∀𝔹 \n]{0,30}";

    fn encodings() -> impl Strategy<Value = Encoding> {
        prop::sample::select(vec![Encoding::Utf8, Encoding::Utf16, Encoding::Utf32])
    }

    fn edit(text: &mut Text, range: Range, inserted: &str) {
        text.apply(&TextDocumentContentChangeEvent { range: Some(range), range_length: None, text: inserted.into() });
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn an_edit_replaces_exactly_its_range(
            before in TEXT, old in TEXT, new in TEXT, after in TEXT, encoding in encodings()
        ) {
            let mut text = Text::new(&format!("{before}{old}{after}").replace('\n', "\r\n"), encoding);
            let range = text.range(before.len()..before.len() + old.len());
            edit(&mut text, range, &new.replace('\n', "\r\n"));
            prop_assert_eq!(text.as_str(), format!("{before}{new}{after}"));
        }

        #[test]
        fn an_edit_at_any_position_lands_in_the_text(
            content in TEXT, line in 0..6u32, character in prop_oneof![0..40u32, Just(u32::MAX)], encoding in encodings()
        ) {
            let mut text = Text::new(&content, encoding);
            let position = Position::new(line, character);
            edit(&mut text, Range::new(position, position), "|");
            prop_assert_eq!(text.as_str().replacen('|', "", 1), content);
        }
    }
}
