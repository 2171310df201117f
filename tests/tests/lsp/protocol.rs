//! Messages that are wrong, and those that are right but unusual.

use super::*;

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    let unreadable = [&b"{\"jsonrpc\": "[..], b"", b"\xff\xfe"].map(|body| (body, -32700));
    let invalid = [&b"[1, 2]"[..], b"{\"jsonrpc\": \"1.0\", \"method\": 3}"].map(|body| (body, -32600));
    for (body, code) in unreadable.into_iter().chain(invalid) {
        client.send_body(body);
        assert_eq!(client.response_to(&Value::Null)["error"]["code"], code);
    }
    client.send_bytes(b"noise\r\n\r\nContent-Length: many\r\n\r\nmore noise");
    assert_eq!(client.try_request("textDocument/hover", json!({ "position": 3 })).unwrap_err()["code"], -32602);
    assert_eq!(client.try_request("no/such/method", json!({})).unwrap_err()["code"], -32601);
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": "untitled:nowhere" } }));
    client.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    let far = json!({ "line": u32::MAX, "character": u32::MAX });
    let changes = json!([{ "range": { "start": far, "end": far }, "text": "" }]);
    let document = json!({ "uri": client.uri("Defs.v"), "version": 99 });
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));

    client.append("Defs.v", AT_ONE);
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["2 of 2 mutants killed"]);
}

#[test]
fn an_unknown_optional_request_is_answered() {
    let mut client = LspClient::start(&Sandbox::with_files(&[]));
    assert_eq!(client.try_request("$/unknown", json!({})).expect_err("a refusal")["code"], -32601);
}

#[test]
fn shutdown_may_have_empty_parameters() {
    let mut client = LspClient::start(&Sandbox::with_files(&[]));
    assert_eq!(client.request("shutdown", json!({})), Value::Null);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn a_change_that_is_not_unicode_is_not_lost() {
    let project = project(DEFS, "");
    let mut client = editing(&project, json!({}));
    let document = json!({ "uri": client.uri("Defs.v"), "version": 99 });
    let params = json!({ "textDocument": document, "contentChanges": [{ "text": format!("(* ? # *)\n{DEFS}") }] });
    let body = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params }).to_string();
    let body = body.replace('#', r"\ud83d\ude00 \\ud83d \ud83d");
    client.send_body(&Vec::from_iter(body.bytes().map(|byte| if byte == b'?' { 0xe9 } else { byte })));
    client.synchronise();
    assert_eq!(client.diagnostics("Defs.v")[0]["range"]["start"]["line"], 4);
}

#[test]
fn a_hover_is_in_the_format_that_the_editor_prefers() {
    let project = project(DEFS, "");
    let hover = json!({ "contentFormat": ["plaintext", "markdown"] });
    let mut client = editing(&project, json!({ "capabilities": { "textDocument": { "hover": hover } } }));
    assert_eq!(client.hover("Defs.v", "is_zero")["contents"]["kind"], "plaintext");
}

#[test]
fn settings_that_the_editor_is_slow_to_tell_still_count() {
    let project = project(DEFS, "");
    let mut client =
        LspClient::start_with(&project, json!({ "capabilities": { "workspace": { "configuration": true } } }));
    client.answers.insert("workspace/configuration", json!([{ "operators": "BTF" }]));
    client.open("Defs.v");
    std::thread::sleep(std::time::Duration::from_secs(7));
    assert_idle(&mut client);
    assert_eq!(client.lens_titles("Defs.v"), ["1 of 1 mutant killed"]);
}
