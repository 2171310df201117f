//! Warnings, lenses and hovers.

use rocq_mutants_tests::lsp_client::STATUS;

use super::*;

#[test]
fn a_live_mutant_is_a_warning_on_its_term_and_its_definition_has_a_lens() {
    let project = project(&format!("{DEFS}Definition same (n : nat) := n.\n"), "");
    let mut client =
        editing(&project, json!({ "capabilities": { "workspace": { "codeLens": { "refreshSupport": true } } } }));
    let expected = json!({
        "range": { "start": { "line": 3, "character": 11 }, "end": { "line": 3, "character": 16 } },
        "severity": 2,
        "code": "BFT",
        "source": "rocq-mutants",
        "message": "every proof still passes if this `false` is `true`",
    });
    assert_eq!(client.diagnostics("Defs.v"), [expected]);
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 2 mutants killed"]);
    assert_eq!(client.heard_of(STATUS)[0]["state"], "working");
    assert_eq!(client.status["message"], "1 of 2 mutants killed");
    client.take("workspace/codeLens/refresh");
}

#[test]
fn a_covered_definition_gets_only_its_lens_and_an_unused_one_a_single_warning() {
    let project = project(&format!("{DEFS}{AT_ONE}Definition unused := (true, false, true).\n"), "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), ["unused"]);
    assert_eq!(client.diagnostics("Defs.v")[0]["message"], "no lemma depends on `unused` (3 live mutants)");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed", "0 of 3 mutants killed"]);
}

#[test]
fn mutants_at_one_spot_share_a_warning_and_a_definition_has_a_cap() {
    let defs = "Definition many (n : nat) := (S (S n), true, false, true).\n\
                Lemma weak n : many n = many n.\nProof. reflexivity. Qed.\n";
    let project = project(defs, "");
    let options = json!({ "operators": "NSZ,NSA,BFT,BTF", "warnings_per_definition": 3 });
    let mut client = editing(&project, json!({ "initializationOptions": options }));
    assert_eq!(marked(&client, "Defs.v"), ["S (S n)", "S n", "true"]);
    let messages: Vec<&str> = client.diagnostics("Defs.v").iter().map(|warning| text(&warning["message"])).collect();
    assert!(messages[0].contains(", or if this `S (S n)` is"), "{messages:?}");
    assert!(messages[2].ends_with("\n2 more live mutants: hover over `many`"), "{messages:?}");
    assert_eq!(
        text(&client.hover("Defs.v", "many")["contents"]["value"]).matches("`false` → `true` is live").count(),
        1
    );
}

#[test]
fn positions_are_in_the_negotiated_encoding() {
    let project = project(&DEFS.replace("S _ => false", "S _ => (* é∀𝔹 *) false"), "");
    let offers = [json!(["utf-8", "utf-16"]), json!(["utf-7", "utf-32"]), json!(null)];
    for (offer, (encoding, column)) in offers.into_iter().zip([("utf-8", 27), ("utf-32", 21), ("utf-16", 22)]) {
        let mut client = editing(&project, json!({ "capabilities": { "general": { "positionEncodings": offer } } }));
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        assert_eq!(client.diagnostics("Defs.v")[0]["range"]["start"]["character"], column);
        assert!(text(&client.hover("Defs.v", "false")["contents"]["value"]).contains("+  | S _ => (* é∀𝔹 *) true"));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let project = project(&format!("\u{feff}{}", DEFS.replace('\n', "\r\n")), "");
    let mut client = LspClient::start(&project);
    for buffer in [DEFS.to_owned(), DEFS.replace('\n', "\r\n"), project.read("Defs.v")] {
        client.open_as("Defs.v", "coq", &buffer);
        assert_idle(&mut client);
        assert_eq!(marked(&client, "Defs.v"), ["false"]);
        client.close("Defs.v");
    }
}

#[test]
fn while_the_user_types_marks_move_and_those_of_an_edited_definition_go() {
    let project = project(&format!("{DEFS}Definition unused := true.\n"), "");
    let mut client = editing(&project, json!({}));
    client.heard.clear();
    client.edit("Defs.v", "Definition is_zero", "(* 𝔹 *)\n\n  Definition is_zero");
    client.synchronise();
    assert_eq!(marked(&client, "Defs.v"), ["false", "unused"]);

    client.edit("Defs.v", "S _", "S m");
    client.synchronise();
    assert_eq!(marked(&client, "Defs.v"), ["unused"]);
    assert_eq!(client.lens_titles("Defs.v"), ["0 of 1 mutant killed"]);
    assert!(client.heard_of(STATUS).is_empty(), "typing starts no work");

    save_and_wait(&mut client, "Defs.v");
    assert_eq!(marked(&client, "Defs.v"), ["false", "unused"]);
}

#[test]
fn a_misspelt_comment_is_marked_until_it_is_edited() {
    let project = project(&format!("(* mutants: skp later *)\n{DEFS}"), "");
    let mut client = editing(&project, json!({}));
    assert_eq!(marked(&client, "Defs.v"), ["false", "(* mutants: skp later *)"]);
    assert!(text(&client.diagnostics("Defs.v")[1]["message"]).contains("`skp` is unknown"));
    client.edit("Defs.v", "skp", "skip");
    client.synchronise();
    assert_eq!(marked(&client, "Defs.v"), ["false"]);
}

#[test]
fn a_hover_lists_the_mutants_and_their_killers_and_is_null_elsewhere() {
    let project = project(DEFS, "");
    let mut client = editing(&project, reads_markdown());
    let expected = "`is_zero`: 1 of 2 mutants killed\n\n\
                    - line 4: `false` → `true` is **live**\n\
                    - line 3: `true` → `false` is killed by `at_zero`\n";
    assert_eq!(client.hover("Defs.v", "is_zero")["contents"], json!({ "kind": "markdown", "value": expected }));
    assert_eq!(client.hover("Defs.v", "true")["contents"]["value"], "Mutant `true` → `false` is killed by `at_zero`");
    assert_eq!(client.hover("Defs.v", "match"), Value::Null);
    assert_eq!(client.hover("Defs.v", "at_zero"), Value::Null);
}

#[test]
fn hostile_text_stays_inside_code_in_a_hover() {
    let hostile = "``` <img src=x> [run](command:evil) `";
    let defs = DEFS
        .replace("  | O", &format!("  (* mutants: skip {hostile} *)\n  | O"))
        .replace("false\n", &format!("false (* {hostile} *)\n"));
    let project = project(&defs, "");
    let mut client = editing(&project, reads_markdown());
    let overview = client.hover("Defs.v", "is_zero");
    assert!(text(&overview["contents"]["value"]).contains(&format!("skipped: ```` {hostile} ````")), "{overview}");
    let diff = client.hover("Defs.v", "false");
    let diff = text(&diff["contents"]["value"]);
    assert!(diff.starts_with("````diff\n") && diff.ends_with("\n````") && diff.contains(hostile), "{diff}");
}

#[test]
fn hostile_text_puts_no_control_character_in_a_lens_or_a_message() {
    let defs = "Definition text := (true (* \u{1b}[2J *), false).\nLemma weak : text = text.\nProof. easy. Qed.\n\
                (* mutants: a\u{1b}[2J\nb *)\nConjecture odd : True.\n";
    let project = project(defs, "");
    let mut client = editing(&project, json!({}));
    super::actions::act(&mut client, "true", "Show the mutant");
    let (message, lens) = (client.take("window/showMessage"), client.lens_titles("Defs.v").remove(1));
    for shown in [&text(&message["message"]).replace('\n', " "), &lens] {
        assert!(shown.contains("\\u{1b}[2J") && !shown.contains(char::is_control), "{shown:?}");
    }
}

fn reads_markdown() -> Value {
    json!({ "capabilities": { "textDocument": { "hover": { "contentFormat": ["markdown", "plaintext"] } } } })
}
