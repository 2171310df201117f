//! Which statements `test` picks, what it writes, and `count`.

use serde_json::json;

use super::*;

const MIXED: &str = "Lemma proved : forall n, n + 0 = n. Proof. auto. Qed.
Module M. Lemma admitted n : n = 0. Admitted. End M.
Goal forall f : nat -> nat, f = f. Abort.
Axiom assumed : 1 = 2.
Definition later : nat. Admitted.
";

#[test]
fn unproved_statements_are_tested_and_reported_as_json() {
    let found = results(&Sandbox::with_files(&[("A.v", MIXED)]), &SMALL);
    let refuted = json!({
        "file": "A.v", "line": 2, "name": "M.admitted", "result": "refuted", "cases": 2,
        "counterexample": { "n": "1" }, "smallest": true,
    });
    assert_eq!((found.len(), &found[0]), (2, &refuted));
    assert_eq!((&found[1]["result"], &found[1]["cases"]), (&json!("untestable"), &json!(0)));
    assert!(found[1]["reason"].as_str().is_some_and(|reason| reason.contains("cannot be compared")));
}

#[test]
fn a_comment_that_only_resembles_a_directive_gets_one_warning() {
    let text = "Conjecture a : 1 = 1.\n(* mutant: size 2 *)\nConjecture b : forall n, n <= n.";
    let output = Sandbox::with_files(&[("A.v", text)]).run(&[&["test"], &SMALL[..]].concat());
    let warning = "warning: A.v:2: this comment is ignored, since it does not start with `(* mutants:`";
    assert_eq!((output.code, output.stderr.trim()), (0, warning));
}

#[test]
fn a_lemma_is_picked_by_name_proved_or_not() {
    let project = Sandbox::with_files(&[("A.v", MIXED)]);
    let run = |name| project.run(&[&["test", "--lemma", name], &SMALL[..]].concat());
    assert_eq!(["proved", "admitted", "M.admitted", "assumed"].map(|name| run(name).code), [0, 2, 2, 2]);
    let missing = run("mitted");
    assert_eq!((missing.code, missing.stderr.trim()), (1, "error: no statement is called `mitted`"));
}

#[test]
fn a_cached_result_follows_the_definitions_and_the_directives() {
    let project = Sandbox::with_files(&[("_CoqProject", "-Q . Demo\nA.v\nB.v\n")]);
    let outcome = |limit: u32, size: u32| {
        project.write("A.v", format!("Definition limit := {limit}."));
        let text = format!(
            "Require Import Demo.A.\n(* mutants: size {size}, random 0 *)\nConjecture c : forall n, n < limit."
        );
        project.write("B.v", format!("\u{feff}{}", text.replace('\n', "\r\n\t")));
        results(&project, &[])[0]["result"].clone()
    };
    assert_eq!(
        [outcome(5, 4), outcome(5, 5), outcome(6, 5), outcome(5, 5)],
        ["passed", "refuted", "passed", "refuted"]
    );
}

#[test]
fn the_seed_decides_the_random_cases() {
    let text = "Conjecture c : forall a b, a < b -> a <> b.";
    let discarded = |seed| {
        let found = results(&Sandbox::with_files(&[("A.v", text)]), &["--seed", seed, "--size", "1", "--time", "60"]);
        found[0]["evidence"]["discarded"].as_u64().expect("a count")
    };
    let [first, again, other] = ["1", "1", "2"].map(discarded);
    assert!(first == again && first != other, "{first} {again} {other}");
}

#[test]
fn count_filters_checks_and_compares() {
    let project = Sandbox::with_files(&[("A.v", "Inductive tree := Leaf | Node (l r : tree).")]);
    let count = |options: &[&str]| {
        let output = project.run(&[&["count"], options].concat());
        (output.code, output.stdout + &output.stderr)
    };
    assert_eq!(count(&["--type", "tree", "--expect", "1,1,2,5,14,42"]).0, 0);
    let odd = ["--type", "nat", "--filter", "Nat.odd", "--sizes", "3,4", "--expect", "1,1"];
    assert_eq!(count(&odd), (2, "size 3: 1\nsize 4: 0, but 1 expected\n".to_owned()));
    let checked = ["--generator", "fun n => (n :: S n :: nil)%list", "--check", "fun n => n < 3"];
    assert_eq!(count(&checked), (2, "the check fails on 3\n".to_owned()));
    for (options, cause) in [
        (&["--type", "forest"][..], "forest was not found"),
        (&["--type", "nat. Quit"], "no full stop"),
        (&["--type", "nat", "--sizes", "1", "--expect", "1,1"], "one count for each"),
        (&["--type", "nat", "--filter", "fun n => exists k, n = 2 * k"], "at size 1, nothing bounds"),
    ] {
        let (code, said) = count(options);
        assert!(code == 1 && said.contains(cause), "{said}");
    }
}
