//! What a REPL is sent for one item of a slice.

use std::ops::RangeBounds;

use super::attempt::Check;
use super::renaming::Renaming;
use super::round::Round;
use super::script::{Step, steps};
use crate::graph::{ItemRef, Treatment};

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

    /// With the check's mutant, if the item is its definition.
    pub fn of(round: &'a Round, check: &Check, item: ItemRef, treatment: Treatment) -> Self {
        let edit = check.edit_in_place().filter(|_| item == check.definition);
        Self::new(item, steps(round.unit(item.file()), item.item(), treatment, edit))
    }

    /// One for each of these `items` that the check's slice has in `file`, be it left out.
    pub fn all_in(round: &'a Round, check: &Check, file: usize, items: impl RangeBounds<ItemRef>) -> Vec<Self> {
        let all =
            check.slice.files[&file].iter().enumerate().map(|(item, &treatment)| (ItemRef::new(file, item), treatment));
        let wanted = all.filter(|(item, _)| *item >= check.slice.from && items.contains(item));
        wanted.map(|(item, treatment)| Self::of(round, check, item, treatment)).collect()
    }

    pub fn twin(&self) -> Option<usize> {
        self.renaming.as_ref().map(|renaming| renaming.twin)
    }
}
