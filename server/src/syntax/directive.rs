//! The comments that are addressed to us.

use super::{Document, Source, Span};

impl Document {
    /// All the comments after the sentence that precedes the item.
    pub fn comments_from(&self, item: usize) -> &[Span] {
        let before = self.items[item].sentences.start.checked_sub(1);
        let start = before.map_or(0, |sentence| self.sentences[sentence].span.end);
        &self.comments[self.comments.partition_point(|comment| comment.start < start)..]
    }
}

impl Source {
    /// Without its brackets and the blanks inside them.
    pub fn comment_text(&self, comment: &Span) -> String {
        self.slice(comment.clone()).strip_circumfix("(*", "*)").unwrap_or_default().trim().to_owned()
    }

    /// What follows `mutants:`, if the comment starts with that.
    pub fn directive(&self, comment: &Span) -> Option<String> {
        Some(self.comment_text(comment).strip_prefix("mutants:")?.trim_start().to_owned())
    }
}
