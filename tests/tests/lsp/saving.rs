//! What a save redoes.

use rocq_mutants_tests::Output;
use rocq_mutants_tests::harmless_edit::harmless_edit;
use rocq_mutants_tests::lsp_client::STATUS;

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
    let mut client = editing(&project, capable_of(&["checked"]));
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
fn a_saves_verdicts_do_not_wait_for_the_build_of_a_later_file() {
    let project = project(DEFS, "Check is_zero.\n");
    let mut client = editing(&project, json!({ "initializationOptions": { "jobs": 1 } }));
    project.write("Uses.v", format!("{USES}{ENDLESS}"));
    client.append("Defs.v", AT_ONE);
    client.save("Defs.v");
    client.wait_until("the warning to go", |client| client.diagnostics("Defs.v").is_empty());
    assert_eq!(client.status["state"], "working");
}

#[test]
fn a_file_that_changes_during_a_run_never_gets_the_other_texts_verdicts() {
    let project = project(DEFS, AT_ONE);
    // A write through this link is not noticed, so the run goes on with the text that it has read.
    let unwatched = project.root.with_file_name("link");
    std::fs::hard_link(project.root.join("Uses.v"), &unwatched).unwrap();
    let mut client = LspClient::start(&project);
    client.open("Defs.v");
    client.take("textDocument/publishDiagnostics");
    std::fs::write(&unwatched, format!("{USES}{}", AT_ONE.replace("false", "is_zero 1"))).unwrap();
    assert_idle(&mut client);
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);

    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
    project.write("Uses.v", format!("{USES}{AT_ONE}"));
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}

#[test]
fn the_benchmarks_edit_has_each_kind_of_definition_checked_again_with_the_same_verdicts() {
    let defs = "Inductive two := A | B.
        #[universes(polymorphic)] Variant truth : bool -> Type := Yes : truth true | No (n : nat) : truth false.
        Record pack := Pack { content : bool; is_set : content = true }.
        Class Flag := { flag : bool }.
        #[local] Instance first : Flag := { flag := true }.
        #[local] Instance second : Flag := { flag := false; }.
        #[local] Instance third : Flag := {| flag := true |}.
        Class Mark : Prop := {}.
        #[local] Instance mark : Mark := {}.
        Definition set := { b | b = true }.
        Definition computed := Eval cbv in negb true.
        Fixpoint even n := match n with O => true | S m => odd m end
        with odd n := match n with O => false | S m => even m end.\n";
    let project = project(defs, "");
    let mut client = editing(&project, json!({ "initializationOptions": { "operators": "mcoq" } }));
    let titles = client.lens_titles("Defs.v");
    assert_eq!(titles.len(), 9, "{titles:?}");
    for (offset, _) in defs.rmatch_indices(".\n") {
        let (span, edited) = harmless_edit(client.buffer("Defs.v"), offset);
        client.replace("Defs.v", span, &edited);
    }
    assert_eq!(json!(save_and_wait(&mut client, "Defs.v") * 2), client.status["mutantsChecked"]);
    assert_eq!(client.lens_titles("Defs.v"), titles);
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
    editors.iter_mut().for_each(|editor| editor.open("Defs.v"));
    assert!(project.run(&["run"]).stdout.contains("1 underspecified"));
    for editor in &mut editors {
        assert_idle(editor);
        assert_eq!(marked(editor, "Defs.v"), ["false"]);
    }

    // However long the editors have been idle, their folders are not for others to remove.
    let scratch_folders = || std::fs::read_dir(project.cache().join("scratch")).unwrap();
    for scratch in scratch_folders() {
        std::fs::File::open(scratch.unwrap().path()).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    assert_eq!((project.run(&["clean"]).code, scratch_folders().count()), (0, 2));
    project.write("Uses.v", format!("{USES}{AT_ONE}"));
    let Output { code, stdout, .. } = project.run(&["run"]);
    assert!(code == 0 && stdout.contains("2 killed"), "{stdout}");
    for editor in &mut editors {
        let is_new = |status: &Value| status["state"] != "working" && status["message"] != "1 of 2 mutants killed";
        editor.wait_until("the new score", |editor| is_new(&editor.status));
        assert_eq!(editor.status["message"], "2 of 2 mutants killed");
        assert_eq!(marked(editor, "Defs.v"), NOTHING);
    }
}

#[test]
fn a_server_goes_on_after_its_cache_was_removed() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    std::fs::remove_dir_all(project.cache()).unwrap();
    client.append("Defs.v", AT_ONE);
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}
