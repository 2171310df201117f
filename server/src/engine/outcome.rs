//! What an analysis finds.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Excuse;
use crate::explain::Difference;
use crate::mutate::Operator;
use crate::syntax::{Position, Source, Span};

#[derive(Clone, Debug, Default)]
pub struct Analysis {
    pub root: PathBuf,
    /// The files that were asked for, sorted by path.
    pub files: Vec<FileOutcome>,
    pub work: Work,
}

/// What Coq had to do, as opposed to what the cache knew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    pub files_built: usize,
    pub mutants_checked: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FileOutcome {
    /// Relative to the project's root.
    pub path: PathBuf,
    /// The text that every span below refers to.
    pub source: Arc<Source>,
    /// In the order of the file.
    pub definitions: Vec<DefinitionOutcome>,
    /// Why the file could not be loaded at all.
    pub blocked: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DefinitionOutcome {
    /// Qualified by the modules around it in its file.
    pub name: String,
    pub name_span: Span,
    /// The whole sentence.
    pub span: Span,
    pub mutants: Vec<MutantOutcome>,
    /// Proofs that depend on it, but fail or are admitted without any mutant.
    pub proofs_not_counted: usize,
    /// Why its mutants could not be found.
    pub not_analysed: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MutantOutcome {
    /// Survives edits outside the definition.
    pub id: String,
    pub operator: Operator,
    pub span: Span,
    pub replacement: String,
    pub verdict: Verdict,
    pub explanation: Explanation,
}

/// What is worked out after the verdict.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    /// For a mutant that passes every proof, or whose kill is brittle.
    pub difference: Option<Difference>,
    pub fix: Option<Fix>,
    /// Why a live mutant is probably meant to live.
    pub excuse: Option<Excuse>,
    /// An unproved statement that is false of a live mutant.
    pub would_kill: Option<Refutation>,
    pub kill: Option<Kill>,
}

/// An Example to insert in the file. It holds, and fails with the mutant. Several mutants can share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub offset: usize,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refutation {
    pub lemma: String,
    /// Empty if the statement has no variables.
    pub counterexample: String,
}

/// What testing says of the statements that depend on a killed mutant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kill {
    Refuted(Refutation),
    /// Only a script broke: all of them passed.
    Brittle {
        statements: usize,
    },
    Unknown {
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Not checked yet.
    Pending,
    Killed(Killer),
    Timeout(Killer),
    /// Live: lemmas depend on the definition, and all still hold.
    Underspecified,
    /// Live: no lemma depends on the definition.
    Unspecified,
    /// No proof fails, and Coq proved it equal to the original.
    Equivalent,
    /// Coq rejects the mutated definition, with this message.
    Invalid(String),
    /// Left out by a comment or a setting, for this reason.
    Skipped(String),
    /// Coq died or stalled twice.
    Error(String),
}

/// The item that fails with the mutant.
#[derive(Clone, Debug, PartialEq)]
pub struct Killer {
    pub name: String,
    pub path: PathBuf,
    /// Where its name stands.
    pub start: Position,
    pub end: Position,
    /// Coq's error.
    pub message: String,
}

/// Counts of the verdicts that make up the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub detected: usize,
    pub missed: usize,
}

impl Verdict {
    pub fn is_live(&self) -> bool {
        matches!(self, Self::Underspecified | Self::Unspecified)
    }

    pub fn killer(&self) -> Option<&Killer> {
        match self {
            Self::Killed(killer) | Self::Timeout(killer) => Some(killer),
            _ => None,
        }
    }
}

impl MutantOutcome {
    /// Whether it is less than a warning: it has an excuse, or testing found no difference.
    pub fn is_note(&self) -> bool {
        self.explanation.excuse.is_some() || matches!(self.explanation.difference, Some(Difference::NoneFound(_)))
    }

    pub fn is_brittle(&self) -> bool {
        matches!(self.explanation.kill, Some(Kill::Brittle { .. }))
    }
}

impl Fix {
    /// Such as `Example f_example : f 0 = 1.`
    pub fn sentence(&self) -> &str {
        self.text.trim().lines().next().unwrap_or_default()
    }
}

impl Score {
    pub fn of<'a>(mutants: impl IntoIterator<Item = &'a MutantOutcome>) -> Self {
        mutants.into_iter().fold(Self::default(), |score, mutant| Self {
            detected: score.detected + usize::from(mutant.verdict.killer().is_some()),
            missed: score.missed + usize::from(mutant.verdict.is_live()),
        })
    }

    /// With brittle kills as missed, or left out if the mutant is equivalent. `None` if no kill was tested.
    pub fn strict<'a>(mutants: impl IntoIterator<Item = &'a MutantOutcome>) -> Option<Self> {
        let mutants: Vec<_> = mutants.into_iter().collect();
        let mut score = Self::of(mutants.iter().copied());
        for mutant in mutants.iter().filter(|mutant| mutant.is_brittle()) {
            score.detected = score.detected.saturating_sub(1);
            score.missed += usize::from(!matches!(mutant.explanation.difference, Some(Difference::Equivalent(_))));
        }
        mutants.iter().any(|mutant| mutant.explanation.kill.is_some()).then_some(score)
    }

    pub fn total(self) -> usize {
        self.detected + self.missed
    }

    /// `None` if no mutant counts.
    pub fn percent(self) -> Option<f64> {
        (self.total() > 0).then(|| 100.0 * self.detected as f64 / self.total() as f64)
    }
}

impl FileOutcome {
    pub fn mutants(&self) -> impl Iterator<Item = &MutantOutcome> {
        self.definitions.iter().flat_map(|definition| &definition.mutants)
    }
}

impl Analysis {
    pub fn mutants(&self) -> impl Iterator<Item = &MutantOutcome> {
        self.files.iter().flat_map(FileOutcome::mutants)
    }
}
