//! Text to sentences, items and terms with spans. No I/O happens here.

mod command;
mod confine;
mod directive;
mod document;
mod grammar;
mod parser;
mod requirement;
mod sentence;
mod source;
mod term;
mod token;
mod word;

pub use command::{Command, Kind, Name};
pub use confine::confine;
pub use document::{Document, Item, PRINCIPLE_SUFFIXES, Proof, ProofEnd};
pub use grammar::Grammar;
pub use parser::{Body, parse_definition};
pub use requirement::Requirement;
pub use sentence::{Sentence, split};
pub use source::{Position, Source};
pub use term::{Branch, Form, Node, NodeId, Tree, level};
pub use word::{Word, WordKind, is_identifier, label, one_line, without_number, without_sections, words};

/// A range of bytes.
pub type Span = std::ops::Range<usize>;
