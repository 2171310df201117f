//! Has Coq prove that two definitions agree on every input.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::prover::Reply;
use crate::testing::{Dialogue, Hypotheses, LIB, STATEMENT, Stoppable, Subject, Tester, assumptions, state};

/// The CPU time for each method.
const EFFORT: Duration = Duration::from_millis(1500);
const THEOREM: &str = "rocq_mutants_equivalence";

/// From the simplest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Method {
    Conversion,
    CaseAnalysis,
    Induction,
    /// Either of the last two, with `lia`.
    Arithmetic,
}

/// The hardest method that one of the pairs took, if all were proved.
pub fn prove(tester: &mut Tester, pairs: &[(String, String)]) -> Result<Option<Method>> {
    let mut hardest = None;
    for (left, right) in pairs {
        let proved = tester.dialogue(|dialogue| {
            state(dialogue, &Subject::Agreement { left, right }, Hypotheses::Mentioned)?;
            search(dialogue)
        })?;
        let Ok(method @ Some(_)) = proved else { return Ok(None) };
        hardest = hardest.max(method);
    }
    Ok(hardest)
}

fn search(dialogue: &mut Dialogue) -> Stoppable<Option<Method>> {
    let plain = [
        (Method::Conversion, "by_conversion"),
        (Method::CaseAnalysis, "by_analysis fail"),
        (Method::Induction, "by_induction fail"),
        (Method::Induction, "by_deep_induction fail"),
    ];
    for (method, tactic) in plain {
        if proves(dialogue, tactic)? {
            return Ok(Some(method));
        }
    }
    if dialogue.aside(|dialogue| attempt(dialogue, "mentions_numbers"))?.is_err() {
        return Ok(None);
    }
    // Rocq 9 may be installed without its standard library.
    dialogue.require("Require Import Lia ZifyBool.")?;
    let is_proved = proves(dialogue, "by_analysis lia")? || proves(dialogue, "by_induction lia")?;
    Ok(is_proved.then_some(Method::Arithmetic))
}

/// A proof counts only if it assumes nothing but what the definitions themselves are made of.
fn proves(dialogue: &mut Dialogue, tactic: &str) -> Stoppable<bool> {
    dialogue.aside(|dialogue| {
        if attempt(dialogue, tactic)?.is_err() || dialogue.send_within("Qed.", EFFORT)?.is_err() {
            return Ok(false);
        }
        let assumed = assumptions(dialogue, THEOREM)?;
        let given = if assumed.is_empty() { Vec::new() } else { assumptions(dialogue, STATEMENT)? };
        Ok(assumed.iter().all(|name| given.contains(name)))
    })
}

fn attempt(dialogue: &mut Dialogue, tactic: &str) -> Stoppable<Reply<()>> {
    dialogue.require(format!("Lemma {THEOREM} : {STATEMENT}."))?;
    Ok(dialogue.send_within(format!("cbv beta zeta delta [{STATEMENT}]; {LIB}.{tactic}."), EFFORT)?.map(drop))
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Conversion => "conversion",
            Self::CaseAnalysis => "case analysis",
            Self::Induction => "induction",
            Self::Arithmetic => "linear arithmetic",
        })
    }
}
