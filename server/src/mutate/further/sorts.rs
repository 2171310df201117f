//! Asks Coq what sort of thing a name is, which section variables it needs, and what fits in a place.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::mutate::Edit;
use crate::mutate::probe::Prober;

/// A term that fits anywhere, and tells what is expected there.
pub(super) const HOLE: &str = "ltac:(try (mutants_hole; fail); case mutants_absurd)";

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

/// What Coq expects in one place.
pub(super) struct Hole {
    /// If that is a function, a name for each of its arguments.
    pub arguments: Vec<String>,
    pub result: Sort,
    /// The arguments and the variables in scope that have the result's type, innermost first.
    pub variables: Vec<String>,
}

/// With `member`, `t` is a type and the question is about its members. A boolean that coerces to a
/// proposition is a value.
const PREPARATION: [&str; 4] = [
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
    r#"Local Ltac mutants_hole :=
      lazymatch goal with |- ?T => lazymatch eval hnf in T with
      | forall _ : _, _ => let x := fresh "mutants_x" in hnf; intro x; idtac "mutants_argument" x; mutants_hole
      | _ => try (mutants_sort T True; fail);
             match goal with x : ?A |- _ => unify A T; idtac "mutants_variable" x; fail end
      end end."#,
    "Local Axiom mutants_absurd : False.",
];

impl Sort {
    /// From the answer to [`sort_query`].
    pub fn read(answer: &str) -> Self {
        let line = tagged(answer, "mutants_sort ").next().unwrap_or_default();
        match line {
            "proof" => Self::Proof,
            "type" => Self::Type,
            "proposition" => Self::Proposition,
            _ => Self::Value(line.trim_start_matches("value ").trim_matches(['(', ')']).to_owned()),
        }
    }
}

impl Hole {
    /// `edit` puts [`HOLE`] in the definition. `None` if Coq rejects that.
    pub fn of(edit: &Edit, prober: &mut Prober) -> Result<Option<Self>> {
        let Ok(answer) = prober.messages(edit)? else { return Ok(None) };
        // Coq reads a term again if its first reading fails.
        let names = |tag| {
            let mut seen = FxHashSet::default();
            tagged(&answer, tag).filter(|name| seen.insert(*name)).map(str::to_owned).collect()
        };
        Ok(Some(Self {
            arguments: names("mutants_argument "),
            result: Sort::read(&answer),
            variables: names("mutants_variable "),
        }))
    }
}

/// Without Ltac these fail, and every term counts as a value.
pub(super) fn prepare(prober: &mut Prober) -> Result<()> {
    PREPARATION.iter().try_for_each(|sentence| prober.send(&sentence.replace('\n', " ")).map(drop))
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
        queries.extend(["Goal True.".into(), format!("try mutants_needs (@{}).", names[0])]);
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
        let mut pattern = line.trim().strip_circumfix('|', "=>")?.split_whitespace();
        Some((pattern.next()?.to_owned(), pattern.count()))
    };
    Ok(printed.lines().filter_map(read).collect())
}

fn tagged<'a>(answer: &'a str, tag: &'a str) -> impl Iterator<Item = &'a str> {
    answer.lines().filter_map(move |line| line.trim().strip_prefix(tag))
}

fn query(name: &str, member: &str) -> String {
    format!("Check ltac:(try (mutants_sort (@{name}) {member}; fail); exact I).")
}
