//! Code actions and commands.

use super::*;

#[test]
fn a_line_offers_the_actions_for_its_mutants_and_other_lines_none() {
    let project = project(DEFS, "");
    let literals = json!({ "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } } });
    let mut client = editing(&project, json!({ "capabilities": { "textDocument": literals } }));
    let offers = client.actions("Defs.v", "false");
    let offers: Vec<_> = offers.iter().map(|offer| (text(&offer["kind"]), text(&offer["title"]))).collect();
    let expected = [
        ("quickfix", "Show the mutant where this `false` is `true` (line 4)"),
        ("quickfix", "Skip the BFT mutants of line 4"),
        ("quickfix", "Skip all mutants of `is_zero`"),
        ("source", "Check the mutants of `is_zero` again"),
        ("source", "Analyse the mutants of this file"),
        ("source", "Analyse the mutants of the project"),
    ];
    assert_eq!(offers, expected);
    assert!(client.actions("Defs.v", "Proof").is_empty());
}

#[test]
fn a_mutant_is_shown_on_the_text_as_it_is_now() {
    let project = project(DEFS, "");
    let mut client = editing(&project, capable_of(&["showMutant"]));
    client.edit("Defs.v", "Definition", "(* unsaved *)\nDefinition");
    act(&mut client, "false", "Show the mutant");
    let shown = client.take("rocq-mutants/showMutant");
    assert_eq!(shown["original"], client.buffer("Defs.v"));
    assert_eq!(shown["mutated"], client.buffer("Defs.v").replace("false", "true"));
    assert!(text(&shown["diff"]).contains("-  | S _ => false\n+  | S _ => true\n"), "{shown}");
}

#[test]
fn the_lens_offers_a_menu_and_a_plain_editor_gets_the_diff_as_a_message() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    let choice = json!({ "title": "Show the mutant where this `false` is `true` (line 4)" });
    client.answers.insert("window/showMessageRequest", choice.clone());
    let lens = client.lenses("Defs.v").remove(0);
    client.run(&lens["command"]);
    assert_eq!(client.take("window/showMessageRequest")["actions"][0], choice);
    assert!(text(&client.take("window/showMessage")["message"]).contains("+  | S _ => true"));
}

#[test]
fn the_killing_lemma_is_found_in_another_file_with_unsaved_edits() {
    let project = project(DEFS, &format!("(* 𝔹 *) {AT_ONE}"));
    let capabilities =
        json!({ "window": { "showDocument": { "support": true } }, "general": { "positionEncodings": ["utf-8"] } });
    let mut client = editing(&project, json!({ "capabilities": capabilities }));
    client.open("Uses.v");
    assert_idle(&mut client);
    client.edit("Uses.v", "Require", "\n\nRequire");
    act(&mut client, "false", "Go to the killing lemma `at_one`");
    let shown = client.take("window/showDocument");
    assert_eq!(shown["uri"], client.uri("Uses.v"));
    assert_eq!(&client.buffer("Uses.v")[client.span("Uses.v", &shown["selection"])], "at_one");
}

#[test]
fn a_skip_comment_carries_any_reason_and_is_honoured() {
    let project = project(DEFS, "");
    let mut client = editing(&project, capable_of(&["askReason"]));
    client.answers.insert("rocq-mutants/askReason", json!("a \" and *) Axiom no : False.\n(*"));
    act(&mut client, "false", "Skip the BFT");
    apply_the_edit(&mut client);
    let comment = "  (* mutants: skip BFT a ' and * ) Axiom no : False. ( * *)\n  | S _";
    assert!(client.buffer("Defs.v").contains(comment), "{}", client.buffer("Defs.v"));
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed, 1 mutant skipped"]);
}

#[test]
fn a_whole_definition_is_skipped_with_a_placeholder_where_the_editor_cannot_ask() {
    let project = project(&DEFS.replace('\n', "\r\n"), "");
    let mut client = editing(&project, capable_of(&[]));
    act(&mut client, "false", "Skip all");
    apply_the_edit(&mut client);
    assert!(client.buffer("Defs.v").starts_with("(* mutants: skip (say why) *)\r\nDefinition"));
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 mutants skipped"]);
}

#[test]
fn an_edit_that_the_editor_cannot_or_will_not_make_is_told_to_the_user() {
    let project = project(DEFS, "");
    for (params, requests) in [(json!({}), 0), (capable_of(&[]), 1)] {
        let mut client = editing(&project, params);
        client.answers.insert("workspace/applyEdit", json!({ "applied": false }));
        act(&mut client, "false", "Skip the BFT");
        let message = client.take("window/showMessage");
        assert!(text(&message["message"]).ends_with("Defs.v:4:\n(* mutants: skip BFT (say why) *)"), "{message}");
        assert_eq!(client.heard_of("workspace/applyEdit").len(), requests);
    }
}

#[test]
fn an_action_is_for_the_definition_under_the_cursor_among_namesakes_on_one_line() {
    let defs = "Class Flag := flag : bool.\n#[local] Instance : Flag := true. #[local] Instance : Flag := false.\n";
    let project = project(defs, "");
    let mut client = editing(&project, capable_of(&[]));
    act(&mut client, "false", "Skip all");
    apply_the_edit(&mut client);
    assert!(client.buffer("Defs.v").contains("true. (* mutants: skip"), "{}", client.buffer("Defs.v"));
}

#[test]
fn checking_again_ignores_the_stored_verdicts_of_that_definition_once() {
    let project = project(&format!("Definition yes := true.\nLemma sure : yes = true.\nProof. easy. Qed.\n{DEFS}"), "");
    let mut client = editing(&project, json!({}));
    assert_eq!(client.status["mutantsChecked"], 3);
    act(&mut client, "false", "Check the mutants of `is_zero` again");
    assert_eq!(client.settle()["mutantsChecked"], 5);
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 0);
}

#[test]
fn a_command_on_an_edited_definition_or_with_a_bad_argument_is_refused() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    let show = client.actions("Defs.v", "false").remove(0);
    client.edit("Defs.v", "S _", "S m");
    let refusals = [
        (show, "save the file"),
        (json!({ "command": "rocq-mutants.dance" }), "no command"),
        (json!({ "command": "rocq-mutants.skip", "arguments": [3] }), "invalid type"),
    ];
    for (command, cause) in refusals {
        let error = client.try_request("workspace/executeCommand", command).expect_err("a refusal");
        assert!(text(&error["message"]).contains(cause), "{error}");
    }
}

/// The client has not declared code action literals, so it gets bare commands.
pub fn act(client: &mut LspClient, needle: &str, start_of_title: &str) {
    let offers = client.actions("Defs.v", needle);
    let chosen = offers.iter().find(|offer| text(&offer["title"]).starts_with(start_of_title));
    client.run(chosen.unwrap_or_else(|| panic!("{start_of_title} is not among {offers:?}")));
}

pub fn apply_the_edit(client: &mut LspClient) {
    let request = client.take("workspace/applyEdit");
    let edit = &request["edit"]["changes"][text(&client.uri("Defs.v"))][0];
    client.replace("Defs.v", client.span("Defs.v", &edit["range"]), text(&edit["newText"]));
}
