//! How a mutant failed, in a form that outlasts edits elsewhere.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::round::Round;
use super::{Killer, Verdict};
use crate::digest::Digest;
use crate::graph::ItemRef;
use crate::prover::Failure;

const LONGEST_MESSAGE: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Fate {
    Invalid(String),
    Failed {
        path: PathBuf,
        identity: Digest,
        message: String,
        is_timeout: bool,
    },
    /// Never stored.
    Lost(String),
}

impl Fate {
    /// For a mutant of `definition` with which this sentence of `item` fails.
    pub fn new(round: &Round, definition: ItemRef, item: ItemRef, sentence: usize, failure: Failure) -> Self {
        let text = failure.to_string();
        // Coq's complaint comes after the context that it prints.
        let message = match text.char_indices().nth_back(LONGEST_MESSAGE) {
            Some((cut, _)) => format!("…{}", &text[cut..]),
            None => text,
        };
        match failure {
            Failure::Lost(_) => Self::Lost(message),
            Failure::Rejected(_) if item == definition && sentence == 0 => Self::Invalid(message),
            _ => Self::Failed {
                path: round.job.workspace.files[item.file()].path.clone(),
                identity: round.unit(item.file()).nodes[item.item()].identity,
                message,
                is_timeout: failure == Failure::OutOfTime,
            },
        }
    }

    pub fn verdict(&self, round: &Round) -> Verdict {
        match (self, self.culprit(round)) {
            (Self::Invalid(message), _) => Verdict::Invalid(message.clone()),
            (Self::Failed { path, message, is_timeout, .. }, Some(culprit)) => {
                let document = &round.unit(culprit.file()).document;
                let span = document.name_span(culprit.item());
                let [start, end] = [span.start, span.end].map(|offset| document.source.position(offset));
                let killer = Killer {
                    name: document.name(culprit.item()),
                    path: path.clone(),
                    start,
                    end,
                    message: message.clone(),
                };
                if *is_timeout { Verdict::Timeout(killer) } else { Verdict::Killed(killer) }
            }
            (Self::Lost(message) | Self::Failed { message, .. }, _) => Verdict::Error(message.clone()),
        }
    }

    pub fn is_in_blocked_file(&self, round: &Round) -> bool {
        let Self::Failed { path, .. } = self else { return false };
        round.job.workspace.index_of(path).is_some_and(|file| round.job.is_blocked(file))
    }

    /// The item that failed, if the project still has it.
    pub fn culprit(&self, round: &Round) -> Option<ItemRef> {
        let Self::Failed { path, identity, .. } = self else { return None };
        let file = round.job.workspace.index_of(path).filter(|&file| !round.job.is_blocked(file))?;
        round.unit(file).find(*identity)
    }
}
