//! What testing a statement showed, and the words for it that every front end uses.

use std::fmt;

use indicatif::HumanCount;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    /// Coq's kernel has accepted a proof that the statement is false.
    Refuted(Counterexample),
    Passed(Evidence),
    Untestable {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counterexample {
    /// In the order of the statement's binders.
    pub bindings: Vec<Binding>,
    /// Both results, when two terms were compared.
    pub results: Option<(String, String)>,
    /// The first of those terms applied to the values, unless one of them cannot be written briefly.
    pub call: Option<Call>,
    /// Every smaller case passed. Otherwise it was found at random and shrunk, or smaller cases were undecided.
    pub is_smallest: bool,
    /// The cases that met the premises, this one included.
    pub cases: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub shown: String,
    /// Without notations or implicit arguments.
    pub explicit: String,
    /// Its implicit arguments are not those that Coq would infer.
    pub needs_implicits: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    /// A Coq term, with `_` for proofs.
    pub value: String,
}

/// Only cases that met the premises count.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    /// All the cases up to `size`.
    pub exhaustive: u64,
    pub size: Option<u32>,
    pub random: u64,
    /// Random cases that did not meet the premises.
    pub discarded: u64,
    /// Random cases that neither passed nor failed.
    pub undecided: u64,
    /// The budget of time or memory ended the test.
    pub cut_short: bool,
}

impl Finding {
    pub fn cases(&self) -> u64 {
        match self {
            Self::Refuted(counterexample) => counterexample.cases,
            Self::Passed(evidence) => evidence.exhaustive + evidence.random,
            Self::Untestable { .. } => 0,
        }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Refuted(_) => "refuted",
            Self::Passed(_) => "passed",
            Self::Untestable { .. } => "untestable",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refuted(counterexample) if counterexample.bindings.is_empty() => {
                write!(formatter, "refuted by computation")
            }
            Self::Refuted(counterexample) => write!(formatter, "refuted by {}", listed(&counterexample.bindings)),
            Self::Passed(evidence) => write!(formatter, "passed {evidence}"),
            Self::Untestable { reason } => write!(formatter, "untestable: {reason}"),
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size.filter(|_| self.exhaustive > 0);
        let exhaustive = size.map(|size| format!("{} up to size {size}", cases(self.exhaustive, "")));
        let random = (self.random > 0).then(|| cases(self.random, "random "));
        formatter.write_str(&exhaustive.into_iter().chain(random).collect::<Vec<_>>().join(" and "))?;
        let counts = [(self.discarded, "discarded"), (self.undecided, "undecided")];
        let remarks = counts.iter().filter(|(count, _)| *count > 0);
        let mut remarks: Vec<_> = remarks.map(|(count, what)| format!("{} {what}", HumanCount(*count))).collect();
        remarks.extend(self.cut_short.then(|| "stopped by the budget".to_owned()));
        if remarks.is_empty() { Ok(()) } else { write!(formatter, " ({})", remarks.join(", ")) }
    }
}

pub(crate) fn listed(bindings: &[Binding]) -> String {
    bindings.iter().map(|Binding { name, value }| format!("{name} := {value}")).collect::<Vec<_>>().join(", ")
}

pub(crate) fn cases(count: u64, kind: &str) -> String {
    format!("{} {kind}case{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
