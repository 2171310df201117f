//! Witnesses, fixes and brittle kills in an editor.

use super::actions::{act, apply_the_edit};
use super::*;

fn explaining(project: &Sandbox) -> LspClient {
    let mut params = capable_of(&[]);
    params["initializationOptions"] = json!({ "explain": true });
    editing(project, params)
}

#[test]
fn a_witness_follows_its_verdict_and_the_fix_follows_unsaved_edits() {
    let project = project(&DEFS.replace('\n', "\r\n"), "");
    let mut client = explaining(&project);
    let published = client.heard_of("textDocument/publishDiagnostics");
    let mut messages: Vec<_> = published.iter().filter_map(|it| it["diagnostics"][0]["message"].as_str()).collect();
    messages.dedup();
    let (verdict, witness) = (
        "every proof still passes if this `false` is `true`",
        "on `is_zero 1` the definition gives `false`, the mutant `true`",
    );
    assert_eq!(messages.last().unwrap().lines().collect::<Vec<_>>(), [verdict, witness]);
    assert_eq!(messages[0], verdict);
    let hover = client.hover("Defs.v", "false");
    assert!([witness, "today's behaviour"].iter().all(|part| text(&hover["contents"]["value"]).contains(part)));

    client.edit("Defs.v", "Definition", "(* unsaved *)\r\nDefinition");
    act(&mut client, "false", "Add `Example is_zero_example : is_zero 1 = false.` to kill 1 mutant");
    apply_the_edit(&mut client);
    let fixed = "  end.\r\n\r\nExample is_zero_example : is_zero 1 = false.\r\nProof. reflexivity. Qed.\r\n\r\nLemma";
    assert!(client.buffer("Defs.v").contains(fixed), "{}", client.buffer("Defs.v"));
    assert!(client.actions("Defs.v", "false").iter().all(|action| !text(&action["title"]).starts_with("Add")));
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
}

#[test]
fn an_equivalent_mutant_leaves_for_good_and_a_doubtful_one_is_no_warning() {
    let defs = "Definition same (b : bool) := if b then orb b false else b.
        Definition far n := if Nat.eqb n 4000 then true else Nat.eqb n n.
        Lemma both : same true = far 0. Proof. reflexivity. Qed.\n";
    let project = project(defs, "");
    let mut client = explaining(&project);
    assert_eq!(marked(&client, "Defs.v"), ["true"]);
    let doubtful = &client.diagnostics("Defs.v")[0];
    assert!(doubtful["severity"] == 3 && text(&doubtful["message"]).contains("no difference in "), "{doubtful}");

    client.heard.clear();
    client.append("Defs.v", "Lemma again : same false = false. Proof. reflexivity. Qed.\n");
    save_and_wait(&mut client, "Defs.v");
    let published = client.heard_of("textDocument/publishDiagnostics");
    assert!(published.iter().all(|it| it["diagnostics"].as_array().unwrap().len() == 1), "{published:?}");
}

#[test]
fn a_brittle_kill_is_shown_on_request() {
    let defs = "Definition flag := true.\nLemma decided : flag = true \\/ flag = false.\nProof. now left. Qed.\n";
    let project = project(defs, "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), NOTHING);
    act(&mut client, "flag", "Test `flag` for brittle kills");
    assert_idle(&mut client);
    let brittle = &client.diagnostics("Defs.v")[0];
    assert!(brittle["code"] == "brittle" && text(&brittle["message"]).contains("only the script broke"), "{brittle}");
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed, strictly 0 of 1"]);
}
