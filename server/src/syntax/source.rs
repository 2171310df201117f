//! A file's bytes, and where its lines start.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::Span;

/// The bytes as Coq reads them: without a byte-order mark, and never transcoded.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    bytes: Vec<u8>,
    line_starts: Vec<usize>,
}

/// Both count from 1, the column in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn new(bytes: &[u8]) -> Self {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).to_vec();
        let line_starts = std::iter::once(0).chain(bytes.find_iter("\n").map(|at| at + 1)).collect();
        Self { bytes, line_starts }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The whole file, decoded for display.
    pub fn text(&self) -> Cow<'_, str> {
        self.bytes.to_str_lossy()
    }

    pub fn slice(&self, span: Span) -> Cow<'_, str> {
        self.bytes[span].to_str_lossy()
    }

    /// The line that holds `offset`, with its line break.
    pub fn line_span(&self, offset: usize) -> Span {
        let line = self.line(offset);
        self.line_starts[line - 1]..self.line_starts.get(line).copied().unwrap_or(self.bytes.len())
    }

    /// Lines count from 1.
    pub fn line_start(&self, line: usize) -> Option<usize> {
        self.line_starts.get(line.checked_sub(1)?).copied()
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let before = self.slice(self.line_span(offset).start..offset);
        Position { line: self.line(offset), column: before.encode_utf16().count() + 1 }
    }
}
