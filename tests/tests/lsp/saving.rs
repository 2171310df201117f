//! What a save redoes, and work in progress.

use rocq_mutants_tests::lsp_client::STATUS;
use serde_json::json;

use super::*;

#[test]
fn a_new_lemma_checks_only_the_live_mutant_and_its_warning_goes() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    client.heard.clear();
    client.append("Defs.v", AT_ONE);
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 1);
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
    let states: Vec<_> = client.heard_of(STATUS).iter().map(|status| text(&status["state"])).collect();
    assert_eq!(states, ["working", "idle"]);
    assert_eq!(client.heard.last().map(|heard| heard.method.as_str()), Some(STATUS), "idle comes last");
}

#[test]
fn comments_and_layout_check_nothing_and_no_warning_flickers() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    client.heard.clear();
    client.edit("Defs.v", "Definition", "(* A note. *)\nDefinition");
    client.edit("Defs.v", "Proof. ", "Proof.\n  (* by computation *)\n  ");
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 0);
    for published in client.heard_of("textDocument/publishDiagnostics") {
        assert_eq!(published["diagnostics"][0]["range"]["start"]["line"], 4, "{published}");
    }

    client.edit("Defs.v", "S _ => false", "S _ =>\n\t(* not zero *) false");
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 0);
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
}

#[test]
fn an_edited_definition_is_checked_first_and_an_unrelated_one_not_at_all() {
    let other = "Definition yes := true.\nLemma yes_is_true : yes = true.\nProof. reflexivity. Qed.\n";
    let project = project(&format!("{other}{DEFS}"), "Definition user := orb (is_zero 1) false.\n");
    let mut client =
        editing(&project, json!({ "capabilities": { "experimental": { "rocqMutants": { "checked": true } } } }));
    client.open("Uses.v");
    assert_idle(&mut client);
    client.heard.clear();
    client.edit("Defs.v", "S _ => false", "S O => false | _ => false");
    save_and_wait(&mut client, "Defs.v");
    let checked = client.heard_of("rocq-mutants/checked").into_iter().filter(|news| news["checked"] != 0);
    let names: Vec<&str> = checked.map(|news| text(&news["definition"])).collect();
    assert!(names.first() == Some(&"is_zero") && !names.contains(&"yes"), "{names:?}");
    assert_eq!(marked(&client, "Defs.v"), ["false", "false"]);
}

#[test]
fn weakening_or_deleting_a_lemma_in_another_file_reopens_what_it_killed() {
    let project = project(DEFS, AT_ONE);
    let mut client = editing(&project, json!({}));
    client.open("Uses.v");
    for (old, new, warnings) in [("= false", "= is_zero 1", 1), ("= is_zero 1", "= false", 0), (AT_ONE, "", 1)] {
        client.edit("Uses.v", old, new);
        save_and_wait(&mut client, "Uses.v");
        assert_eq!(marked(&client, "Defs.v").len(), warnings, "after {new:?}");
    }
}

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
fn a_newer_save_cancels_stale_work_and_requests_are_answered_meanwhile() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    client.append("Defs.v", ENDLESS);
    client.save("Defs.v");
    client.listen_for(std::time::Duration::from_secs(1));
    assert_eq!(client.lens_titles("Defs.v").len(), 1);
    assert_eq!(client.status["state"], "working");

    client.edit("Defs.v", ENDLESS, AT_ONE);
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}

#[test]
fn verdicts_outlast_the_server_and_are_shared_with_the_command_line() {
    let project = project(DEFS, "");
    project.report(&[]);
    let mut client = editing(&project, json!({}));
    assert_eq!((marked(&client, "Defs.v"), &client.status["mutantsChecked"]), (vec!["false"], &json!(0)));

    client.append("Defs.v", AT_ONE);
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 1);
    client.quit();
    let mut client = editing(&project, json!({}));
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
    assert_eq!(client.status["mutantsChecked"], 0);
}

#[test]
fn two_servers_and_the_command_line_work_on_one_project_at_once() {
    let project = project(DEFS, "");
    let mut editors = [LspClient::start(&project), LspClient::start(&project)];
    let live = || project.run(&["run"]).stdout.contains("1 underspecified");
    editors.iter_mut().for_each(|editor| editor.open("Defs.v"));
    assert!(live());
    for editor in &mut editors {
        assert_idle(editor);
        assert_eq!(marked(editor, "Defs.v"), ["false"]);
    }

    project.write("Uses.v", format!("{USES}{AT_ONE}"));
    assert!(!live());
    for editor in &mut editors {
        editor.wait_until("the warning to go", |editor| editor.diagnostics("Defs.v").is_empty());
    }
}
