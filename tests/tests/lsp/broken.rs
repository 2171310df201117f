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
    assert_eq!(client.status["message"], "1 of 1 mutant killed, 1 mutant not checked");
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

#[test]
fn a_mutant_is_not_shown_as_live_while_a_lemma_that_the_save_may_mend_is_skipped() {
    let project = project(&format!("{}{AT_ONE}", DEFS.replace("id true", "id false")), "");
    let mut client = editing(&project, json!({}));
    client.edit("Defs.v", "id false", "id true");
    client.synchronise();
    client.heard.clear();
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
    for published in client.heard_of("textDocument/publishDiagnostics") {
        assert_eq!(published["diagnostics"], json!([]));
    }
}

#[test]
fn a_proof_that_a_save_mends_kills_before_its_file_is_built() {
    let project = project(&format!("{DEFS}{}", AT_ONE.replace("reflexivity", "assumption")), "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
    client.edit("Defs.v", "assumption", "reflexivity");
    client.append("Defs.v", &ENDLESS.replace("is_zero 1", "false"));
    client.save("Defs.v");
    client.wait_until("the warning to go", |client| client.diagnostics("Defs.v").is_empty());
    assert_eq!(client.status["state"], "working");
}

#[test]
fn a_proof_that_a_save_mends_through_an_instance_that_it_does_not_name_kills_again() {
    let defs = "Class Choice := choice : nat.
        #[local] Instance chosen : Choice := 0.
        Definition no := false.
        Lemma both : no = false /\\ exists n, n = 1.
        Proof. split; [ | exists choice ]; reflexivity. Qed.\n";
    let project = project(defs, "");
    let mut client = editing(&project, json!({}));
    client.edit("Defs.v", ":= 0", ":= 1");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed"]);
}

#[test]
fn a_save_that_breaks_an_unopened_file_on_the_way_to_a_lemma_gives_the_verdicts_of_a_fresh_run() {
    let waits = "1 of 1 mutant killed, 1 mutant not checked";
    for (middle, top, while_broken) in [
        ("Definition two := S one.", format!("{AT_ONE}Check two."), waits),
        ("Definition two := S one.", "Definition unused := is_zero two.".to_owned(), waits),
        (
            "Module Type T. Parameter one : nat. End T. Module M <: T. Definition one := one. End M.",
            AT_ONE.to_owned(),
            "1 of 2 mutants killed",
        ),
    ] {
        let project = project(&format!("{DEFS}Definition one := 1.\n"), middle);
        project.write("_CoqProject", "-Q . Demo\nDefs.v\nUses.v\nTop.v\n");
        project.write("Top.v", format!("Require Import Demo.Defs Demo.Uses.\n{top}\n"));
        let mut client = editing(&project, json!({}));
        let while_sound = client.lens_titles("Defs.v");
        client.edit("Defs.v", ":= 1", ":= tt");
        save_and_wait(&mut client, "Defs.v");
        let titles = client.lens_titles("Defs.v");
        assert_eq!(titles, editing(&Sandbox::copy_of(&project.root), json!({})).lens_titles("Defs.v"), "{top}");
        assert!(titles[0].starts_with(while_broken), "{titles:?}");

        client.edit("Defs.v", ":= tt", ":= 1");
        save_and_wait(&mut client, "Defs.v");
        assert_eq!(client.lens_titles("Defs.v"), while_sound);
    }
}

#[test]
fn a_save_that_leaves_the_statements_of_an_unopened_file_sound_does_not_build_it() {
    let middle = "Definition two := S one.\nLemma needs_one : True.
        Proof. first [ pose (eq_refl : one = 1) | do 1000000 (do 1000000 idtac) ]. exact I. Qed.\n";
    let project = project(&format!("{DEFS}Definition one := 1.\n"), middle);
    project.write("_CoqProject", "-Q . Demo\nDefs.v\nUses.v\nTop.v\n");
    project.write("Top.v", format!("Require Import Demo.Defs Demo.Uses.\n{AT_ONE}Check two.\n"));
    let mut client = editing(&project, json!({}));
    client.edit("Defs.v", ":= 1", ":= 2");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}
