//! Examples that pin witnesses down. Coq checks that each holds, and which mutants it kills.

use std::cmp::Reverse;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Explainer, Steps, is_readable, run};
use crate::error::Result;
use crate::prover::{Failure, Reply};
use crate::syntax::split;
use crate::testing::{Call, Detail, Dialogue, LIB, Stoppable, prepare};

/// The CPU time for one sentence of an example.
const EFFORT: Duration = Duration::from_secs(1);
const NAME: &str = "rocq_mutants_example";
const PROOFS_OF_EQUATIONS: [&str; 2] = ["reflexivity", "vm_compute; reflexivity"];
const PROOFS_OF_PROPOSITIONS: [&str; 7] = [
    "easy",
    "now repeat constructor",
    "compute; intuition congruence",
    "compute; lia",
    "intro H; repeat match goal with H : _ |- _ => inversion_clear H end",
    "compute; firstorder (subst; easy)",
    "now repeat econstructor",
];

/// A live mutant with a witness.
#[derive(Hash)]
pub struct Survivor<'a> {
    pub sentence: &'a [u8],
    /// The witness's input.
    pub call: &'a Call,
    /// What the original gives.
    pub result: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub statement: String,
    /// One tactic.
    pub proof: String,
    /// It stands after this one of the stretches.
    pub place: usize,
    /// The survivors that it was chosen to kill, by index.
    pub kills: Vec<usize>,
}

impl Explainer<'_> {
    /// As few examples as kill all the survivors that any of them can. `stretches` lead from the
    /// definition past each place where one could stand, and the first place that works is taken.
    pub fn examples(&mut self, survivors: &[Survivor], stretches: &[Vec<Vec<u8>>]) -> Result<Vec<Example>> {
        let (definition, limit) = (self.definition, self.limit);
        let drafted = self.tester().dialogue(|dialogue| {
            run(dialogue, definition, limit)?;
            for (place, stretch) in stretches.iter().enumerate() {
                run(dialogue, stretch, limit)?;
                let examples = draft_all(dialogue, survivors, place)?;
                if !examples.is_empty() {
                    return Ok(examples);
                }
            }
            Ok(Vec::new())
        })?;
        let mut examples = drafted.unwrap_or_default();
        let Some(place) = examples.first().map(|example| example.place) else { return Ok(examples) };
        let way: &Steps = &[&definition[1..], &stretches[..=place].concat()].concat();
        for (index, survivor) in survivors.iter().enumerate() {
            // A mutant that does not get as far as the examples is killed by none.
            let _ = self.tester().dialogue(|dialogue| {
                run(dialogue, &[survivor.sentence.to_vec()], limit)?;
                run(dialogue, way, limit)?;
                for example in &mut examples {
                    if let Err(Failure::Rejected(_)) = check(dialogue, &example.statement, &example.proof)? {
                        example.kills.push(index);
                    }
                }
                Ok(())
            })?;
        }
        Ok(fewest(examples))
    }
}

fn draft_all(dialogue: &mut Dialogue, survivors: &[Survivor], place: usize) -> Stoppable<Vec<Example>> {
    let mut examples = Vec::new();
    for (index, survivor) in survivors.iter().enumerate() {
        if survivors[..index].iter().all(|earlier| earlier.call.explicit != survivor.call.explicit)
            && let Some((statement, proof)) = draft(dialogue, survivor)?
        {
            examples.push(Example { statement, proof: proof.to_owned(), place, kills: Vec::new() });
        }
    }
    Ok(examples)
}

/// Coq does not always read back what it prints, so it prints more and more until it does.
fn draft(
    dialogue: &mut Dialogue,
    Survivor { call, result, .. }: &Survivor,
) -> Stoppable<Option<(String, &'static str)>> {
    let Call { explicit: call, needs_implicits, .. } = call;
    let say = |proposition: String| format!("let P := constr:({proposition}) in idtac \"@term\" P");
    let (tactic, proofs) = match *result {
        "True" => (say(call.to_string()), &PROOFS_OF_PROPOSITIONS[..]),
        "False" => (say(format!("~ ({call})")), &PROOFS_OF_PROPOSITIONS[..]),
        _ => (format!("let call := constr:({call}) in {LIB}.say_equation call"), &PROOFS_OF_EQUATIONS[..]),
    };
    let usual = (!needs_implicits).then_some(Detail::Usual);
    for detail in usual.into_iter().chain([Detail::ArgumentsOf(call), Detail::Implicit]) {
        let printed = dialogue.aside(|dialogue| prepare(dialogue).and_then(|()| dialogue.print(&tactic, detail)))?;
        let Some(whole) = printed.filter(|it| is_one_sentence(it)) else { break };
        let mut statements = vec![dialogue.without_predicates(&whole)?, whole];
        statements.dedup();
        for statement in statements.into_iter().filter(|it| is_readable(it)) {
            for proof in proofs {
                if check(dialogue, &statement, proof)?.is_ok() {
                    return Ok(Some((statement, proof)));
                }
            }
        }
    }
    Ok(None)
}

/// A notation can print a full stop.
fn is_one_sentence(statement: &str) -> bool {
    split(format!("{statement} .").as_bytes(), &mut Vec::new()).sentences.len() == 1
}

/// With the user's own settings, and nothing of ours loaded.
fn check(dialogue: &mut Dialogue, statement: &str, proof: &str) -> Stoppable<Reply<()>> {
    dialogue.aside(|dialogue| {
        for step in [&format!("Example {NAME} : {statement}."), "Proof.", &format!("{proof}."), "Qed."] {
            if let Err(failure) = dialogue.send_within(step, EFFORT)? {
                return Ok(Err(failure));
            }
        }
        Ok(Ok(()))
    })
}

/// Takes the example that kills most of what is left, again and again. The shorter wins a tie.
fn fewest(mut candidates: Vec<Example>) -> Vec<Example> {
    let mut chosen = Vec::new();
    loop {
        candidates.retain(|example| !example.kills.is_empty());
        candidates.sort_by_key(|example| (example.kills.len(), Reverse(example.statement.len())));
        let Some(best) = candidates.pop() else { return chosen };
        candidates.iter_mut().for_each(|example| example.kills.retain(|index| !best.kills.contains(index)));
        chosen.push(best);
    }
}
