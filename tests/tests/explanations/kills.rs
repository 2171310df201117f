//! Testing the statements that depend on a mutant.

use serde_json::json;

use super::*;

const DEFS: &str = "
Definition double n := n + n.
Lemma double_two : double 2 > 2. Proof. repeat constructor. Qed.

Definition flag := true.
Lemma decided : flag = true \\/ flag = false. Proof. now left. Qed.

Definition padded (b : bool) := orb b false.
Lemma keeps b : b = true -> padded b = true. Proof. intro H. change (orb b false = true). now rewrite H. Qed.

Definition constant := false.
Parameter p : bool -> Prop.
Axiom p_false : p false.
Lemma holds : p constant. Proof. exact p_false. Qed.

Definition wish (b : bool) := andb b true.
";
const SPEC: &str = "Require Import Demo.Middle.
Lemma padded_same b : padded b = b. Proof. now destruct b. Qed.
Lemma false_anyway b : wish b = negb b. Admitted.
Lemma wish_same b : wish b = b. Admitted.
";

#[test]
fn kills_are_sorted_on_request_and_an_admitted_statement_is_named() {
    let project = project(&[("Defs.v", DEFS), ("Middle.v", "Require Export Demo.Defs.\n"), ("Spec.v", SPEC)]);
    let report = project.explained_report(&["--brittle", "--operators", "BFT,BTF,NPM", "Defs.v"]);
    let all = mutants(&report);
    let kill = |definition, operator| &one(&all, definition, operator).json["kill"];
    assert_eq!(kill("double", "NPM")["refuted"]["lemma"], "double_two");
    assert_eq!(kill("flag", "BTF"), &json!({ "brittle": { "statements": 1 } }));
    assert_eq!(one(&all, "padded", "BFT").killer.as_deref(), Some("keeps"));
    assert_eq!(kill("padded", "BFT")["refuted"], json!({ "lemma": "padded_same", "counterexample": "b := false" }));
    assert!(kill("constant", "BFT")["unknown"]["reason"].as_str().unwrap().contains("`holds` is untestable"));
    let would_kill = json!({ "lemma": "wish_same", "counterexample": "b := true" });
    assert_eq!(one(&all, "wish", "BTF").json["wouldKill"], would_kill);

    project.write("report.json", report.to_string());
    let merged = project.run(&["merge", "report.json"]).stdout;
    for part in ["score 80.0%", "strict score 60.0% (kills: 2 refuted, 1 brittle, 1 unknown)", "brittle[BTF]"] {
        assert!(merged.contains(part), "{merged}");
    }
    let unasked = mutants(&project.explained_report(&["--operators", "BTF", "Defs.v"]));
    assert!(one(&unasked, "flag", "BTF").json["kill"].is_null());
}

#[test]
fn a_statement_in_a_later_file_is_tested_with_what_only_the_mutant_names() {
    let definitions = "Definition min a b := if Nat.leb a b then a else b.
        Definition max a b := if Nat.leb a b then b else a.
        Definition clamp n := min 1 n.";
    let lemma = "Require Import Demo.A. Lemma clamp_two : clamp 2 = 1. Proof. reflexivity. Qed.";
    let project = project(&[("A.v", definitions), ("B.v", lemma)]);
    let all = mutants(&project.explained_report(&["--operators", "NMM", "--brittle"]));
    assert_eq!(one(&all, "clamp", "NMM").json["kill"]["refuted"]["lemma"], "clamp_two", "{all:#?}");
}
