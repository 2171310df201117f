//! `test` and `count`, with real Coq, SWI-Prolog and QuickChick.

mod commands;
mod differences;
mod generators;
mod tutorial;

use rocq_mutants_tests::Sandbox;
use serde_json::Value;

/// Few cases and ample time, so that a busy machine changes no result.
const SMALL: [&str; 6] = ["--cases", "100", "--random", "100", "--time", "60"];

#[test]
fn generators_are_derived_from_types() {
    check(&[("Main.v", include_str!("types.v"))], &SMALL);
}

#[test]
fn statements_are_made_executable() {
    check(&[("Main.v", include_str!("statements.v"))], &SMALL);
}

#[test]
fn nothing_is_claimed_that_was_not_shown() {
    check(&[("Main.v", include_str!("doubts.v"))], &SMALL);
}

#[test]
fn the_users_notations_and_settings_change_nothing() {
    check(&[("Main.v", include_str!("settings.v"))], &SMALL);
}

#[test]
fn mathcomp_statements_compute() {
    check(&[("Main.v", include_str!("mathcomp.v"))], &SMALL);
}

#[test]
fn random_counterexamples_are_shrunk() {
    let text = "Require Import List. Import ListNotations.
        Conjecture large : forall n, n < 50. (* => refuted by n := 50 *)
        Conjecture long : forall l : list nat, length l < 9. (* => refuted by l := [0; 0; 0; 0; 0; 0; 0; 0; 0] *)";
    check(&[("Main.v", text)], &["--cases", "10", "--time", "60"]);
}

#[test]
fn a_random_value_that_fails_its_property_is_drawn_again() {
    let text = "Definition digit := {n | 2 < n < 10}.
        Fixpoint sum (l : list digit) := match l with nil => 0 | cons d l => proj1_sig d + sum l end.
        Open Scope list_scope.
        Conjecture many : forall a b c d e f : digit, sum (a :: b :: c :: d :: e :: f :: nil) < 20. (* => refuted *)";
    check(&[("Main.v", text)], &["--cases", "1", "--random", "10", "--time", "60"]);
}

#[test]
fn a_computation_without_end_stops_at_the_budget() {
    let text = "Fixpoint slow n (b : bool) := match n with 0 => b | S m => slow m (slow m b) end.
        Conjecture grows : forall n, slow (3 * n) true = true. (* => stopped by the budget *)
        Conjecture at_once : slow 90 true = true. (* => untestable: Coq ran out of time *)
        Conjecture next : 1 = 2. (* => refuted *)";
    check(&[("Main.v", text)], &["--time", "2"]);
}

#[test]
fn a_computation_that_fills_the_memory_is_ended() {
    let text = "Conjecture huge : Nat.pow 9 12 = 0. (* => untestable *)\nConjecture next : 1 = 2. (* => refuted *)";
    let project = check(&[("Main.v", text), ("rocq-mutants.toml", "memory = 1024\n")], &["--time", "120"]);
    assert!(project.run(&["test", "--lemma", "huge", "--time", "120"]).stdout.contains("memory"));
}

/// The first file's lines that end in `(* => TEXT *)` must be the ones reported, each with that text.
#[track_caller]
fn check(files: &[(&str, &str)], options: &[&str]) -> Sandbox {
    let project = Sandbox::with_files(files);
    let output = project.run(&[&["test"], options].concat());
    let (path, text) = files[0];
    let expected = text.lines().zip(1..).filter_map(|(line, number)| {
        Some((format!("{path}:{number}: "), line.split_once("(* => ")?.1.trim_end().strip_suffix(" *)")?))
    });
    let expected: Vec<_> = expected.collect();
    let lines: Vec<_> = output.stdout.lines().filter(|line| line.starts_with(path)).collect();
    assert_eq!(lines.len(), expected.len(), "{}{}", output.stdout, output.stderr);
    let wrong =
        lines.iter().zip(&expected).filter(|(line, (place, text))| !(line.starts_with(place) && line.contains(text)));
    let wrong: Vec<_> = wrong.map(|(line, (_, text))| format!("{line}\n    expected: {text}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert_eq!(output.code, if text.contains("=> refuted") { 2 } else { 0 });
    project
}

#[track_caller]
fn results(project: &Sandbox, options: &[&str]) -> Vec<Value> {
    let output = project.run(&[&["test", "--format", "json"], options].concat());
    let report: Value = serde_json::from_str(&output.stdout).unwrap_or_else(|_| panic!("{}", output.stderr));
    report["conjectures"].as_array().expect("a list").clone()
}
