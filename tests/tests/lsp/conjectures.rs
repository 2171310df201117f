//! The lens and the warning on a conjecture.

use super::*;

#[test]
fn a_counterexample_is_a_warning_until_a_save_corrects_the_conjecture() {
    let project = project("(* mutants: size 9, random 0 *)\nConjecture small : forall n, n * n < n + 5.\n", "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), ["small"]);
    assert_eq!(client.diagnostics("Defs.v")[0]["message"], "`small` is refuted by n := 3");

    client.edit("Defs.v", "n * n <", "n <");
    assert_eq!(client.lens_titles("Defs.v"), NOTHING, "an edited statement shows no old result");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    assert_eq!(client.lens_titles("Defs.v"), ["passed 10 cases up to size 9"]);
}

#[test]
fn an_admitted_lemma_is_tested_past_a_broken_proof_and_not_once_it_is_proved() {
    let defs = "Lemma broken : 1 = 1.\nProof. exact I. Qed.\nLemma open : forall b, orb b true = true.\nAdmitted.\n";
    let project = project(defs, "");
    let mut client = editing(&project, json!({}));
    assert_eq!(client.lens_titles("Defs.v"), ["passed 2 cases up to size 0"]);

    client.edit("Defs.v", "Admitted.", "Proof. intros []; reflexivity. Qed.");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), NOTHING);
}

#[test]
fn a_file_that_cannot_be_loaded_keeps_no_other_conjecture_from_being_tested() {
    let conjecture = "Conjecture sure : forall b, orb b true = true.\n";
    let project = project(conjecture, &format!("Require Missing.\n{conjecture}"));
    let mut client = LspClient::start(&project);
    client.open("Uses.v");
    assert_blocked_by(&mut client, "Uses.v");
    client.open("Defs.v");
    client.save("Uses.v");
    assert_blocked_by(&mut client, "Uses.v");
    assert_eq!(client.lens_titles("Defs.v"), ["passed 2 cases up to size 0"]);
}
