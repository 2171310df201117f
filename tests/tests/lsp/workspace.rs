//! Projects, folders, settings, and changes on disk.

use std::path::Path;
use std::time::Duration;

use rocq_mutants_tests::lsp_client::STATUS;

use super::*;

const UNUSED: &str = "Definition unused := true.\n";

#[test]
fn files_the_project_file_and_the_settings_are_watched() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    let changes = [
        ("Uses.v", format!("{USES}{AT_ONE}"), "2 of 2 mutants killed"),
        ("_CoqProject", "-Q . Demo\nDefs.v\n".to_owned(), "1 of 2 mutants killed"),
        ("rocq-mutants.toml", "operators = \"BTF\"\n".to_owned(), "1 of 1 mutant killed"),
    ];
    for (path, contents, score) in changes {
        project.write(path, contents);
        client.wait_until(score, |client| client.status["message"] == score);
    }
}

#[test]
fn a_save_and_the_files_of_a_build_start_no_second_run() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    client.append("Defs.v", AT_ONE);
    save_and_wait(&mut client, "Defs.v");
    client.heard.clear();
    project.write("Defs.glob", "");
    project.write("_build/Defs.v", "");
    client.listen_for(Duration::from_secs(1));
    assert!(client.heard_of(STATUS).is_empty());
}

#[test]
fn closed_files_are_analysed_on_request_and_then_kept_up_to_date() {
    let project = project(DEFS, UNUSED);
    let mut client = editing(&project, json!({}));
    client.close("Defs.v");
    client.synchronise();
    assert!(client.all_diagnostics().is_empty());

    client.execute("analyseFile", json!({ "uri": client.uri("Uses.v") }));
    assert_idle(&mut client);
    assert_eq!(Vec::from_iter(client.all_diagnostics().keys()), [Path::new("Uses.v")]);

    client.execute("analyseProject", Value::Null);
    assert_idle(&mut client);
    assert_eq!(client.all_diagnostics().len(), 2);

    client.open("Uses.v");
    client.append("Uses.v", AT_ONE);
    save_and_wait(&mut client, "Uses.v");
    client.close("Uses.v");
    client.synchronise();
    assert_eq!(Vec::from_iter(client.all_diagnostics().keys()), [Path::new("Uses.v")]);
}

#[test]
fn nested_projects_and_several_folders_are_each_their_own() {
    let sandbox = Sandbox::with_files(&[]);
    add_project(&sandbox, "one", DEFS, AT_ONE);
    add_project(&sandbox, "one/inner", DEFS, "");
    add_project(&sandbox, "two", DEFS, UNUSED);
    let mut client = LspClient::start_with(&sandbox, json!({ "workspaceFolders": [] }));
    let [one, two] = ["one", "two"].map(|name| client.folder(name));
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [one, two], "removed": [] } }));
    client.execute("analyseProject", Value::Null);
    client.open("one/inner/Defs.v");
    assert_idle(&mut client);
    let expected = ["one/inner/Defs.v", "two/Defs.v", "two/Uses.v"].map(Path::new);
    assert_eq!(Vec::from_iter(client.all_diagnostics().keys()), expected);

    std::fs::remove_dir_all(sandbox.root.join("two")).unwrap();
    client.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": [two] } }));
    client.synchronise();
    assert_eq!(Vec::from_iter(client.all_diagnostics().keys()), expected[..1]);
    assert_idle(&mut client);
}

#[test]
fn a_project_reached_through_a_link_keeps_the_editors_names() {
    let sandbox = Sandbox::with_files(&[]);
    add_project(&sandbox, "real", DEFS, UNUSED);
    std::os::unix::fs::symlink("real", sandbox.root.join("link")).unwrap();
    let mut client = LspClient::launch(sandbox.command(&["lsp"]), &sandbox.root.join("link"), json!({}));
    client.open("Defs.v");
    client.execute("analyseProject", Value::Null);
    assert_idle(&mut client);
    assert_eq!(Vec::from_iter(client.all_diagnostics().keys()), ["Defs.v", "Uses.v"].map(Path::new));
}

#[test]
fn a_file_has_marks_under_each_name_that_it_is_open_under_and_no_other() {
    let sandbox = Sandbox::with_files(&[]);
    add_project(&sandbox, "real", DEFS, "");
    std::os::unix::fs::symlink("real", sandbox.root.join("link")).unwrap();
    let mut client = LspClient::start(&sandbox);
    let names = ["link/Defs.v", "real/Defs.v"];
    names.iter().for_each(|name| client.open(name));
    client.edit(names[1], "Definition", "(* unsaved *)\nDefinition");
    assert_idle(&mut client);
    for name in names {
        assert_eq!(marked(&client, name), ["false"]);
        assert_eq!(client.lenses(name)[0]["command"]["arguments"][0]["uri"], client.uri(name));
    }
    for closed in 0..names.len() {
        client.close(names[closed]);
        client.synchronise();
        assert_eq!(
            Vec::from_iter(client.all_diagnostics().keys()),
            Vec::from_iter(names[closed + 1..].iter().map(Path::new))
        );
    }
}

#[test]
fn lone_files_are_analysed_whatever_else_their_folder_holds() {
    let folder = Sandbox::with_files(&[("Defs.v", DEFS), ("Other.v", UNUSED), ("Junk.v", "Require Nothing.")]);
    let mut client = editing(&folder, json!({ "initializationOptions": { "operators": "BFT,BTF" } }));
    client.open("Other.v");
    assert_idle(&mut client);
    assert_eq!([marked(&client, "Defs.v"), marked(&client, "Other.v")], [["false"], ["unused"]]);
}

#[test]
fn a_file_that_its_project_does_not_list_is_named_in_the_status() {
    let project = project(DEFS, "");
    project.write("Scratch.v", UNUSED);
    let mut client = editing(&project, json!({}));
    client.open("Scratch.v");
    assert_blocked_by(&mut client, "Scratch.v is not listed");
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
    client.close("Scratch.v");
    assert_idle(&mut client);
}

#[test]
fn the_editors_settings_override_the_projects_but_cannot_choose_coq() {
    let project = project(DEFS, "");
    let mut client =
        LspClient::start_with(&project, json!({ "capabilities": { "workspace": { "configuration": true } } }));
    client
        .answers
        .insert("workspace/configuration", json!([{ "operators": "BTF", "jobs": null, "coqbin": "/nowhere" }]));
    client.open("Defs.v");
    assert_idle(&mut client);
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed"]);
    assert_eq!(
        client.take("workspace/configuration")["items"],
        json!([{ "scopeUri": client.uri(""), "section": "rocq-mutants" }])
    );

    client.answers.insert("workspace/configuration", json!([null]));
    client
        .notify("workspace/didChangeConfiguration", json!({ "settings": { "rocq-mutants": { "operators": "BFT" } } }));
    client.wait_until("the new score", |client| client.status["message"] == "0 of 1 mutant killed");
}

#[test]
fn a_bad_setting_is_named_once_and_mending_it_resumes_the_work() {
    let project = project(DEFS, "");
    project.write("rocq-mutants.toml", "jbos = 2\n");
    let mut client = LspClient::start(&project);
    client.open("Defs.v");
    assert_blocked_by(&mut client, "`jbos`");
    client.save("Defs.v");
    assert_blocked_by(&mut client, "`jbos`");
    assert_eq!(client.heard_of("window/showMessage").len(), 1);

    project.write("rocq-mutants.toml", FLIP_BOOLEANS);
    client.wait_until("the score", |client| client.status["message"] == "1 of 2 mutants killed");
}

#[test]
fn a_missing_coq_is_named_in_the_status() {
    let project = project(DEFS, "");
    let mut client = LspClient::start_with(&project, json!({ "initializationOptions": { "coqbin": project.root } }));
    client.open("Defs.v");
    assert_blocked_by(&mut client, "Coq was not found");
}

#[test]
fn verilog_and_v_get_silence() {
    let files = [
        ("adder.v", "plaintext", "// An adder\nmodule adder(input a);\nendmodule\n"),
        ("kept.v", "coq", "(* keep *)\nmodule kept(input a);\nendmodule\n"),
        ("main.v", "coq", "fn main() {\n\tprintln('hello')\n}\n"),
        ("empty.v", "verilog", ""),
    ];
    let folder = Sandbox::with_files(&[]);
    let mut client = LspClient::start(&folder);
    for (path, language, contents) in files {
        client.open_as(path, language, contents);
        client.save(path);
        assert_eq!(client.hover(path, ""), Value::Null);
    }
    client.synchronise();
    assert_eq!(client.heard.len(), 0);
}
