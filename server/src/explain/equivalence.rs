//! Has Coq prove that two definitions agree on every input.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::prover::Reply;
use crate::testing::{Hypotheses, LIB, STATEMENT, Session, Stoppable, Subject, Tester, assumptions, state};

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
        let proved = tester.session(|session| {
            state(session, &Subject::Agreement { left, right }, Hypotheses::Mentioned)?;
            search(session)
        })?;
        let Ok(method @ Some(_)) = proved else { return Ok(None) };
        hardest = hardest.max(method);
    }
    Ok(hardest)
}

fn search(session: &mut Session) -> Stoppable<Option<Method>> {
    let plain = [
        (Method::Conversion, "by_conversion"),
        (Method::CaseAnalysis, "by_analysis fail"),
        (Method::Induction, "by_induction fail"),
        (Method::Induction, "by_deep_induction fail"),
    ];
    for (method, tactic) in plain {
        if proves(session, tactic)? {
            return Ok(Some(method));
        }
    }
    if session.aside(|session| attempt(session, "mentions_numbers"))?.is_err() {
        return Ok(None);
    }
    // Rocq 9 may be installed without its standard library.
    session.require("Require Import Lia ZifyBool.")?;
    let is_proved = proves(session, "by_analysis lia")? || proves(session, "by_induction lia")?;
    Ok(is_proved.then_some(Method::Arithmetic))
}

/// A proof counts only if it assumes nothing but what the definitions themselves are made of.
fn proves(session: &mut Session, tactic: &str) -> Stoppable<bool> {
    session.aside(|session| {
        if attempt(session, tactic)?.is_err() || session.send_within("Qed.", EFFORT)?.is_err() {
            return Ok(false);
        }
        let assumed = assumptions(session, THEOREM)?;
        let given = if assumed.is_empty() { Vec::new() } else { assumptions(session, STATEMENT)? };
        Ok(assumed.iter().all(|name| given.contains(name)))
    })
}

fn attempt(session: &mut Session, tactic: &str) -> Stoppable<Reply<()>> {
    session.require(format!("Lemma {THEOREM} : {STATEMENT}."))?;
    Ok(session.send_within(format!("cbv beta zeta delta [{STATEMENT}]; {LIB}.{tactic}."), EFFORT)?.map(drop))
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
