//! Text to sentences, items and terms with spans. No I/O happens here.

mod source;

pub use source::{Position, Source};

/// A range of bytes.
pub type Span = std::ops::Range<usize>;
