//! One case of a plan: shrinking it, confirming it, giving it to a tactic, and showing it.

use std::time::Duration;

use super::dialogue::{Dialogue, PREPARATION, Said, Stop, Stoppable};
use super::library::LIB;
use super::plan::{Origin, Plan, RESULTS, SPACE};
use super::printing::{Detail, with_at_signs};
use super::statement::STATEMENT;
use super::{Binding, Call, Counterexample};
use crate::prover::Failure;
use crate::syntax::words;

const SHRINKING_TIME: Duration = Duration::from_secs(3);
const TACTIC_TIME: Duration = Duration::from_secs(2);
/// Stands for a decision procedure in a call, if it is loaded.
const DECIDER: &str = "PeanoNat.Nat.eq_dec";
const REFUTATION: &str = "rocq_mutants_refutation";

pub struct Case<'a> {
    pub plan: &'a Plan,
    /// A Coq term for the choices that lead to it.
    pub path: String,
}

impl<'a> Case<'a> {
    /// The case whose steps Coq has just printed.
    pub fn at(plan: &'a Plan, said: &Said) -> Self {
        let step = |rest, choice| format!("({LIB}.Step {choice}%nat {rest})");
        Self { plan, path: said.numbers("step").into_iter().rev().fold(format!("{LIB}.Stop"), step) }
    }

    pub fn shrunk(self, dialogue: &mut Dialogue) -> Stoppable<Self> {
        let said = dialogue.ask(&format!("{LIB}.say_path ({LIB}.shrink {SPACE} {})", self.path), SHRINKING_TIME)?;
        Ok(said.map(|said| Self::at(self.plan, &said)).unwrap_or(self))
    }

    /// Has the kernel check that it refutes the statement. Finding it took at most `time`.
    pub fn confirm(&self, dialogue: &mut Dialogue, time: Duration) -> Stoppable<Counterexample> {
        let proof = format!("ltac:({LIB}.refute {SPACE} {})", self.path);
        let sentence = format!("Definition {REFUTATION} : {LIB}.refutation {STATEMENT} := {proof}.");
        match dialogue.send_within(sentence, time + PREPARATION)? {
            Ok(_) => {
                let described = self.describe(dialogue)?;
                let call = if described.results.is_some() { self.call(dialogue, &described.bindings)? } else { None };
                Ok(Counterexample { call, ..described })
            }
            Err(failure) => Err(Stop::Untestable(format!("a case failed, but Coq does not confirm it: {failure}"))),
        }
    }

    /// What the user's tactic makes of it. It refutes only if the kernel agrees.
    pub fn try_tactic(&self, dialogue: &mut Dialogue) -> Stoppable<Option<String>> {
        let Some(tactic) = &self.plan.tactic else { return Ok(None) };
        let sentence =
            format!("{LIB}.try_case {SPACE} {} {} ltac:(idtac; ({tactic})).", self.path, self.plan.lemmas.term());
        dialogue.aside(|dialogue| {
            dialogue.require(format!("Lemma {REFUTATION} : {LIB}.refutation {STATEMENT}."))?;
            match dialogue.send_within(sentence, TACTIC_TIME)?.map(|said| said.all("case").pop()) {
                Ok(Some(word)) if word == "refutes" => Ok(dialogue.send("Qed.")?.ok().map(|_| word)),
                Ok(word) => Ok(word),
                Err(Failure::OutOfTime) => Ok(None),
                Err(failure) => Err(Stop::Untestable(format!("the tactic `{tactic}` cannot run: {failure}"))),
            }
        })
    }

    pub fn describe(&self, dialogue: &mut Dialogue) -> Stoppable<Counterexample> {
        let said = dialogue.ask(&format!("{LIB}.say_values {SPACE} {}", self.path), PREPARATION)??;
        let values =
            said.all("value").iter().map(|value| dialogue.without_predicates(value)).collect::<Stoppable<Vec<_>>>()?;
        let values: Vec<_> = said.numbers("label").into_iter().zip(values).collect();
        let value = |label: usize| {
            let (_, text) = values.iter().find(|(other, _)| *other == label as u64)?;
            Some(text.replace(&format!("{LIB}.hole"), "_").replace("Testing.hole", "_"))
        };
        let bindings = self.plan.variables.iter().enumerate().filter_map(|(index, variable)| {
            let value = match &variable.origin {
                Origin::Generated => value(RESULTS + index)?,
                Origin::Fixed(term) => term.clone(),
                Origin::Hidden => return None,
            };
            Some(Binding { name: variable.name.clone(), value })
        });
        Ok(Counterexample {
            bindings: bindings.collect(),
            results: value(0).zip(value(1)),
            call: None,
            is_smallest: false,
            cases: 1,
        })
    }

    fn call(&self, dialogue: &mut Dialogue, bindings: &[Binding]) -> Stoppable<Option<Call>> {
        let decider =
            if dialogue.send(format!("Check {DECIDER}."))?.is_ok() { DECIDER } else { &format!("{LIB}.Stop") };
        let tactic = format!("{LIB}.say_call {STATEMENT} {SPACE} {} {decider}", self.path);
        let Some(explicit) = dialogue.print(&tactic, Detail::Full)? else { return Ok(None) };
        let mut shown = dialogue.print(&tactic, Detail::Usual)?;
        // An instance or a function that was generated for an implicit argument is part of the input.
        let has_function = |term: &str| words(term.as_bytes()).any(|word| word.is("fun") || word.is("λ"));
        let hides_function =
            bindings.iter().any(|binding| has_function(&binding.value)) && !shown.as_deref().is_some_and(has_function);
        let needs_implicits = hides_function || self.plan.varies_instances;
        if needs_implicits {
            shown = dialogue.print(&tactic, Detail::ArgumentsOf(&explicit))?;
        }
        let Some(shown) = shown else { return Ok(None) };
        Ok(Some(Call {
            shown: dialogue.without_predicates(&shown)?,
            explicit: with_at_signs(&explicit),
            needs_implicits,
        }))
    }
}
