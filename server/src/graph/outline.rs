//! What the graph keeps of a constant's shape.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::prover::{Head, Reference, Shape};

/// Coq's own classes, such as `Proper`, have no argument that a search computes.
const STANDARD_LIBRARIES: [&str; 3] = ["Coq.", "Corelib.", "Stdlib."];

/// Its numbers are those of the file's references. See [`Shape`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Outline {
    pub is_type: bool,
    pub conclusion: Option<u32>,
    pub subjects: Vec<u32>,
    /// The subjects from installed libraries that a goal must have: the types, and the last one.
    pub foreign_subjects: Vec<Foreign>,
    pub source: Option<u32>,
    /// Each says whether it is an inductive type. There are none if an installed type can be the key.
    pub fields: Vec<(u32, bool)>,
    pub in_premises: Vec<u32>,
    pub in_conclusion: Vec<u32>,
}

/// A constant of an installed library. Should two share a hash, a slice is only larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Foreign(u32);

impl Foreign {
    pub fn of(reference: &Reference) -> Self {
        let [a, b, c, d, ..] = Digest::of(reference).0;
        Self(u32::from_le_bytes([a, b, c, d]))
    }
}

impl Outline {
    /// `numbers` has, for each of the library's `references`, its new number if it is in the project.
    pub fn new(shape: &Shape, references: &[Reference], numbers: &[Result<u32, Foreign>]) -> Self {
        let number = |head: &Head| numbers[head.reference as usize];
        let is_understood = |class: &Head| {
            let library = &references[class.reference as usize].library;
            number(class).is_ok() || STANDARD_LIBRARIES.iter().any(|prefix| library.starts_with(prefix))
        };
        let subjects = if shape.conclusion.as_ref().is_some_and(is_understood) { &shape.subjects[..] } else { &[] };
        let needed = subjects.iter().filter(|head| head.is_inductive).chain(subjects.last());
        let has_foreign_key = shape.fields.iter().any(|head| head.is_inductive && number(head).is_err());
        let fields = shape.fields.iter().filter(|_| !has_foreign_key);
        let own = |all: &[u32]| all.iter().flat_map(|&old| numbers[old as usize]).collect();
        Self {
            in_premises: own(&shape.in_premises),
            in_conclusion: own(&shape.in_conclusion),
            is_type: shape.is_type,
            conclusion: shape.conclusion.and_then(|head| number(&head).ok()),
            subjects: subjects.iter().flat_map(number).collect(),
            foreign_subjects: needed.filter_map(|head| number(head).err()).collect(),
            source: shape.source.and_then(|head| number(&head).ok()),
            fields: fields.filter_map(|head| Some((number(head).ok()?, head.is_inductive))).collect(),
        }
    }
}
