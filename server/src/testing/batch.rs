//! Runs one batch of cases in Coq's virtual machine, and settles those that it leaves open.

use std::time::Duration;

use super::case::Case;
use super::dialogue::{Dialogue, Stop, Stoppable};
use super::lemmas::assumptions;
use super::library::LIB;
use super::plan::{Plan, SPACE};
use super::{Binding, Counterexample};
use crate::prover::Failure;

const TALLY: &str = "rocq_mutants_tally";

pub struct Order<'a> {
    /// The library's `exhaust` or `sample`, with its arguments.
    pub call: &'a str,
    pub shrinks: bool,
    /// In Coq's CPU time.
    pub deadline: Duration,
}

pub struct Batch {
    pub held: u64,
    pub discarded: u64,
    pub undecided: u64,
    pub first_undecided: Option<Vec<Binding>>,
    pub ending: BatchEnd,
}

pub enum BatchEnd {
    /// There are no larger cases.
    Last,
    More,
    /// It ran out of room or time before the end.
    Full,
    Refuted(Counterexample),
}

impl Order<'_> {
    /// The error is what kept the batch from finishing.
    pub fn run(&self, dialogue: &mut Dialogue, plan: &Plan) -> Stoppable<Result<Batch, String>> {
        let out_of_time = || Err(Failure::OutOfTime.to_string());
        let Some(time) = self.time_left(dialogue) else { return Ok(out_of_time()) };
        dialogue.require(format!("Definition {TALLY} := {LIB}.{}.", self.call))?;
        let said = match dialogue.ask(&format!("{LIB}.say_tally {TALLY}"), time)? {
            Ok(said) => said,
            Err(failure) => return Ok(Err(failure.to_string())),
        };
        if said.first("stuck").is_some() {
            let axiom =
                assumptions(dialogue, SPACE)?.into_iter().next().map(|name| format!("`{name}`, which has no body"));
            let cause = axiom.unwrap_or_else(|| "an opaque proof or definition".to_owned());
            return Err(Stop::Untestable(format!("computation is stuck on {cause}")));
        }
        let [held, discarded, open] =
            ["held", "discarded", "undecided"].map(|key| said.numbers(key).pop().unwrap_or(0));
        let mut batch = Batch { held, discarded, undecided: 0, first_undecided: None, ending: BatchEnd::Full };
        for index in 0..open {
            let case = Case { plan, path: format!("({LIB}.undecided_at {TALLY} {index}%nat)") };
            if plan.tactic.is_some() && self.time_left(dialogue).is_none() {
                // What the tactic has already failed on must not be forgotten.
                return Ok(if batch.undecided > 0 { Ok(batch) } else { out_of_time() });
            }
            match case.try_tactic(dialogue)?.as_deref() {
                Some("holds") => batch.held += 1,
                Some("discarded") => batch.discarded += 1,
                Some("refutes") => {
                    return Ok(Ok(Batch { ending: BatchEnd::Refuted(case.describe(dialogue)?), ..batch }));
                }
                _ if batch.undecided > 0 => batch.undecided += 1,
                _ => (batch.undecided, batch.first_undecided) = (1, Some(case.describe(dialogue)?.bindings)),
            }
        }
        batch.ending = match said.first("ending").as_deref() {
            Some("last") => BatchEnd::Last,
            Some("more") => BatchEnd::More,
            Some("found") => {
                let found = Case::at(plan, &said);
                let case = if self.shrinks { found.shrunk(dialogue)? } else { found };
                BatchEnd::Refuted(case.confirm(dialogue, time)?)
            }
            _ => BatchEnd::Full,
        };
        Ok(Ok(batch))
    }

    fn time_left(&self, dialogue: &Dialogue) -> Option<Duration> {
        self.deadline.checked_sub(dialogue.cpu_time())
    }
}
