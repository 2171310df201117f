//! Work in progress: proofs, statements and files that Coq rejects.

use super::*;

/// Its lemma kills the mutant of `false`. Without `one`, its last proof does not end.
const USES_ONE: &str = "\
Lemma at_one : is_zero one = false.
Proof. reflexivity. Qed.
Lemma needs_one : True.
Proof. first [ pose one | do 1000000 (do 1000000 idtac) ]. exact I. Qed.
";

#[test]
fn a_broken_or_admitted_proof_kills_nothing_and_the_lens_says_so() {
    let unfinished = "Lemma broken : is_zero 1 = false.\nProof. assumption. Qed.\n\
                      Lemma admitted : is_zero 2 = false.\nProof. Admitted.\n\nLemma at_zero";
    let project = project(&DEFS.replace("Lemma at_zero", unfinished), "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), ["false"], "Coq's own error is not repeated");
    assert_eq!(
        client.lens_titles("Defs.v"),
        ["1 of 2 mutants killed, 2 proofs not counted", "passed 1 case up to size 0"]
    );

    client.edit("Defs.v", "assumption", "reflexivity");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(
        client.lens_titles("Defs.v"),
        ["2 of 2 mutants killed, 1 proof not counted", "passed 1 case up to size 0"]
    );
}

#[test]
fn a_file_that_cannot_be_loaded_gives_one_status_and_others_keep_their_results() {
    let project = project(DEFS, "Definition unused := true.\n");
    let mut client = editing(&project, json!({}));
    client.open("Uses.v");
    client.edit("Uses.v", "Demo.Defs", "Demo.Missing");
    client.save("Uses.v");
    assert_blocked_by(&mut client, "Uses.v cannot be loaded");
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
    assert_eq!(marked(&client, "Uses.v"), NOTHING);
    assert!(client.heard_of("window/showMessage").is_empty());

    client.edit("Uses.v", "Demo.Missing", "Demo.Defs");
    save_and_wait(&mut client, "Uses.v");
    assert_eq!(marked(&client, "Uses.v"), ["unused"]);
}

#[test]
fn a_lemma_whose_file_stops_loading_counts_as_it_does_in_a_fresh_run() {
    let project = project(DEFS, AT_ONE);
    let mut client = editing(&project, json!({}));
    project.write("Uses.v", format!("{USES}{AT_ONE}Require Import Demo.Missing.\n"));
    save_and_wait(&mut client, "Defs.v");
    let copy = Sandbox::copy_of(&project.root);
    assert_eq!(client.lens_titles("Defs.v"), editing(&copy, json!({})).lens_titles("Defs.v"));
}

#[test]
fn a_later_file_that_uses_a_rejected_definition_waits_for_it_and_keeps_its_kills() {
    let project = project(&format!("{DEFS}Definition one := 1.\n"), USES_ONE);
    let mut client = editing(&project, json!({}));
    client.edit("Defs.v", ":= 1", ":= 1 +");
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 0);
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed, 1 mutant not checked"]);
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    client.open("Uses.v");
    assert_blocked_by(&mut client, "Uses.v cannot be loaded: Defs.v:9: Coq rejects `one`");

    client.edit("Defs.v", ":= 1 +", ":= 1");
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 0);
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}

#[test]
fn a_rejected_definition_that_no_later_file_uses_holds_nothing_up() {
    let project = project(&format!("{DEFS}Definition unfinished := .\n"), AT_ONE);
    assert_eq!(editing(&project, json!({})).lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}

#[test]
fn a_kill_does_not_count_if_the_same_save_makes_its_file_wait() {
    let project = project(&format!("{DEFS}Definition one := 1.\n"), &format!("{AT_ONE}Check one.\n"));
    let mut client = editing(&project, json!({}));
    client.edit("Defs.v", "S _", "S m");
    client.edit("Defs.v", ":= 1", ":= 1 +");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed, 1 mutant not checked"]);
}

#[test]
fn a_lemma_that_a_save_mends_through_its_definition_kills_again() {
    for mistake in ["id false", "id true true"] {
        let project = project(&DEFS.replace("id true", mistake), "");
        let mut client = editing(&project, json!({}));
        client.edit("Defs.v", mistake, "id true");
        save_and_wait(&mut client, "Defs.v");
        assert_eq!(client.lens_titles("Defs.v"), ["1 of 2 mutants killed"], "after {mistake}");
    }
}
