//! Asks Coq what sort of thing a name is, and which section variables it needs.

use crate::error::Result;
use crate::mutate::probe::Prober;

/// What a term is, once it has all its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Proof,
    /// A type, or a structure that can stand for one.
    Type,
    Proposition,
    /// With its type, unfolded. That is empty if Coq did not tell.
    Value(String),
}

/// With `member`, `t` is a type and the question is about its members. A boolean that coerces to a
/// proposition is a value.
const TACTICS: [&str; 2] = [
    r#"Local Ltac mutants_sort t member :=
      let T := type of t in let x := fresh in
      lazymatch type of T with
      | Prop => idtac "mutants_sort proof"
      | _ => lazymatch eval hnf in T with
        | forall _ : ?A, _ => assert (x : A); [shelve | mutants_sort (t x) member]
        | Prop => lazymatch member with True => idtac "mutants_sort proof" | _ => idtac "mutants_sort proposition" end
        | ?U => lazymatch member with
          | True => assert (x : t); [shelve | mutants_sort x False]
          | _ => tryif (idtac; let u := eval hnf in (t : Type) in lazymatch type of u with Prop => fail | _ => idtac end)
                 then idtac "mutants_sort type" else idtac "mutants_sort value" U
          end
        end
      end."#,
    r#"Local Ltac mutants_needs t :=
      let kept := fresh in pose (kept := t); clear - kept;
      match goal with H : _ |- _ => assert_fails (idtac; let u := eval red in H in idtac); idtac H; fail end."#,
];

impl Sort {
    /// From the answer to [`sort_query`].
    pub fn read(answer: &str) -> Self {
        let line = answer.lines().find_map(|line| line.trim().strip_prefix("mutants_sort ")).unwrap_or_default();
        match line {
            "proof" => Self::Proof,
            "type" => Self::Type,
            "proposition" => Self::Proposition,
            _ => Self::Value(line.trim_start_matches("value ").trim_matches(['(', ')']).to_owned()),
        }
    }
}

/// Without Ltac these fail, and every term counts as a value.
pub(super) fn prepare(prober: &mut Prober) -> Result<()> {
    TACTICS.iter().try_for_each(|tactic| prober.send(&tactic.replace('\n', " ")).map(drop))
}

pub(super) fn sort_query(name: &str) -> String {
    query(name, "False")
}

/// The sort of the members of the types that `name` builds.
pub(super) fn of_members(name: &str, prober: &mut Prober) -> Result<Sort> {
    Ok(Sort::read(&prober.send(&query(name, "True"))?.unwrap_or_default()))
}

/// Their answers make up all that a user of these names can rely on without unfolding them.
pub(super) fn interface_queries(names: &[&str], is_in_section: bool) -> Vec<String> {
    let mut queries: Vec<String> = names.iter().map(|name| format!("About {name}.")).collect();
    if is_in_section {
        // The variables that become its arguments when their sections end. Only a goal can lose the others.
        queries.extend(["Set Silent.".into(), "Goal True.".into(), format!("try mutants_needs (@{}).", names[0])]);
    }
    queries
}

/// Without goals, places in the input, and what Rocq 9 infers from the number of constructors.
pub(super) fn read_interface(queries: &[String], answers: &[String]) -> String {
    let is_told = |(query, _): &(&String, &String)| query.starts_with("About") || query.starts_with("try");
    let lines = queries.iter().zip(answers).filter(is_told).flat_map(|(_, answer)| answer.lines());
    lines.filter(|line| !line.starts_with("Declared in") && !line.contains(" be eliminated ")).collect()
}

/// The constructors of an inductive type, each with the number of its arguments.
pub(super) fn constructors(inductive: &str, prober: &mut Prober) -> Result<Vec<(String, usize)>> {
    let printed = prober.send(&format!("Show Match {inductive}."))?.unwrap_or_default();
    let read = |line: &str| {
        let mut pattern = line.trim().strip_prefix('|')?.strip_suffix("=>")?.split_whitespace();
        Some((pattern.next()?.to_owned(), pattern.count()))
    };
    Ok(printed.lines().filter_map(read).collect())
}

fn query(name: &str, member: &str) -> String {
    format!("Check ltac:(try (mutants_sort (@{name}) {member}; fail); exact I).")
}
