//! Why a mutant lives: a proof that it equals the original, or an input on which it does not, and
//! then an Example that kills it.

mod equivalence;
mod example;
mod parts;
mod twins;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::process::Cancel;
use crate::prover::Repl;
use crate::testing::{Budget, Call, Counterexample, Dialogue, Finding, Stoppable, Tester, listed};
pub use equivalence::Method;
pub use example::{Example, Survivor};
use twins::Twins;

/// For one mutant, or for one statement that depends on it.
pub const BUDGET: Budget = Budget { size: None, cases: 1000, random: 250, seed: 0, time: Duration::from_secs(4) };
/// In characters. Nobody would read a longer input, or check a longer example.
const LONGEST_TERM: usize = 400;

/// How a mutant compares with its original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difference {
    /// Coq's kernel has accepted a proof that the two agree on every input.
    Equivalent(Method),
    Witness(Witness),
    /// They agree on this many inputs, which proves nothing.
    NoneFound(u64),
    /// Why they could not be run side by side.
    Unknown(String),
    /// The run's time for explanations was used up.
    Postponed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    /// The definition applied to its arguments or, if that cannot be written, the values of its variables.
    pub input: String,
    pub original: String,
    pub mutant: String,
}

/// Sentences for Coq.
pub type Steps = [Vec<u8>];

/// Every entry point leaves the REPL in the state it found it.
pub struct Explainer<'a> {
    /// Stands just before the definition, and can load the testing library.
    pub repl: &'a mut Repl,
    pub cancel: &'a Cancel,
    /// The definition's sentence, then the proofs of its obligations.
    pub definition: &'a Steps,
    /// The CPU time for any one of the user's sentences.
    pub limit: Duration,
}

impl Explainer<'_> {
    /// `mutant` is the mutated sentence. With a witness may come its input, as [`Survivor`] takes it.
    pub fn compare(&mut self, mutant: &[u8]) -> Result<(Difference, Option<Call>)> {
        let (twins, limit) = (Twins::new(self.definition, mutant), self.limit);
        let compared = self.tester().dialogue(|dialogue| {
            run(dialogue, &twins.steps, limit)?;
            let (original, mutated) = &twins.pairs[0];
            let result_type = parts::result_type(dialogue, original)?;
            if ["Type", "Set"].contains(&&*result_type) {
                return Ok((Difference::Unknown("it defines a type".to_owned()), None));
            }
            let mut tester = Tester { repl: dialogue.repl, budget: BUDGET, cancel: dialogue.cancel };
            // Most survivors differ, and a failed proof costs more than a test.
            let finding = match tester.first_difference(original, mutated)? {
                whole @ Finding::Untestable { .. } => {
                    parts::by_part(&mut tester, &result_type, original, mutated)?.unwrap_or(whole)
                }
                finding => finding,
            };
            let unproved = match finding {
                Finding::Refuted(found) => return Ok(witness(found, &twins)),
                Finding::Untestable { reason } => Difference::Unknown(twins::without_our_names(&reason)),
                passed => Difference::NoneFound(passed.cases()),
            };
            Ok((equivalence::prove(&mut tester, &twins.pairs)?.map_or(unproved, Difference::Equivalent), None))
        })?;
        Ok(compared.unwrap_or_else(|reason| (Difference::Unknown(twins::without_our_names(&reason)), None)))
    }

    /// Whether the definition is a record with a proof among its fields.
    pub fn has_laws(&mut self) -> Result<bool> {
        let (twins, limit) = (Twins::new(self.definition, &self.definition[0]), self.limit);
        let ask = |dialogue: &mut Dialogue| {
            run(dialogue, &twins.steps, limit)?;
            parts::has_laws(dialogue, &twins.pairs[0].0)
        };
        Ok(self.tester().dialogue(ask)? == Ok(true))
    }

    fn tester(&mut self) -> Tester<'_> {
        Tester { repl: self.repl, budget: BUDGET, cancel: self.cancel }
    }
}

fn run(dialogue: &mut Dialogue, steps: &Steps, limit: Duration) -> Stoppable<()> {
    steps.iter().try_for_each(|step| Ok(dialogue.send_within(step, limit)?.map(drop)?))
}

fn witness(found: Counterexample, twins: &Twins) -> (Difference, Option<Call>) {
    let (original, mutant) = found.results.unwrap_or_default();
    let call = found.call.filter(|call| twins.is_callable && is_readable(&call.shown));
    let input = call.as_ref().map_or_else(|| listed(&found.bindings), |call| call.shown.clone());
    (Difference::Witness(Witness { input, original, mutant }), call)
}

fn is_readable(term: &str) -> bool {
    term.chars().count() <= LONGEST_TERM
}
