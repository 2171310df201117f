//! Verdicts to terminal text, JSON, HTML, SARIF and Markdown.

pub mod wording;
