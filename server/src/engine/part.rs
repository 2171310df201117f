//! What a REPL is sent for one item of a slice.

use super::renaming::Renaming;
use super::script::Step;
use crate::graph::ItemRef;

/// Some sentences, and the item that is to blame if one of them fails.
#[derive(Default)]
pub(super) struct Part<'a> {
    pub item: Option<ItemRef>,
    pub steps: Vec<Step<'a>>,
    /// If it is for one twin.
    pub renaming: Option<Renaming>,
}

impl<'a> Part<'a> {
    pub fn new(item: ItemRef, steps: Vec<Step<'a>>) -> Self {
        Self { item: Some(item), steps, renaming: None }
    }

    pub fn twin(&self) -> Option<usize> {
        self.renaming.as_ref().map(|renaming| renaming.twin)
    }
}
