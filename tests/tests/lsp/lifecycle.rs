//! Progress, cancellation, Coq's processes, and the server's end.

use std::time::Duration;

use rocq_mutants_tests::lsp_client::STATUS;
use rocq_mutants_tests::processes::{Process, children_of, send, wait_for_end};
use rocq_mutants_tests::read_tree;
use rustix::process::Signal;

use super::*;

#[test]
fn progress_can_be_cancelled_and_coq_stops() {
    let project = project(&format!("{DEFS}{ENDLESS}"), "");
    let (mut client, _) = busy(&project, json!({ "capabilities": { "window": { "workDoneProgress": true } } }));
    let token = client.take("window/workDoneProgress/create")["token"].clone();
    let begun = client.take("$/progress");
    assert_eq!(
        (&begun["token"], &begun["value"]["kind"], &begun["value"]["cancellable"]),
        (&token, &json!("begin"), &json!(true))
    );

    client.notify("window/workDoneProgress/cancel", json!({ "token": token }));
    assert_idle(&mut client);
    while client.take("$/progress")["value"]["kind"] != "end" {}
    client.wait_until("Coq to rest", |client| coq_processes(client).iter().all(|coq| !coq.is_running));
}

#[test]
fn coq_runs_at_low_priority_and_is_dropped_when_idle() {
    let project = project(&format!("{DEFS}{ENDLESS}"), "");
    let (mut client, processes) = busy(&project, json!({ "initializationOptions": { "release_after": 1 } }));
    let server = Process::with_id(client.server.id()).unwrap();
    assert!(processes.iter().all(|coq| coq.niceness > server.niceness), "{processes:?}");

    client.edit("Defs.v", ENDLESS, "");
    save_and_wait(&mut client, "Defs.v");
    client.wait_until("the release", |client| coq_processes(client).is_empty());
    client.append("Defs.v", AT_ONE);
    assert_eq!(save_and_wait(&mut client, "Defs.v"), 1);
}

#[test]
fn a_renamed_file_leaves_no_process_and_no_scratch_file_behind() {
    let project = project(DEFS, "");
    let mut client =
        LspClient::start_with(&project, json!({ "initializationOptions": { "explain": false, "jobs": 1 } }));
    let held = ["First.v", "Second.v"].map(|name| {
        project.write(name, DEFS);
        project.write("_CoqProject", format!("-Q . Demo\n{name}\n"));
        client.open(name);
        assert_idle(&mut client);
        let held = (coq_processes(&client).len(), read_tree(&project.cache().join("scratch")).len());
        client.close(name);
        std::fs::remove_file(project.root.join(name)).unwrap();
        held
    });
    assert_eq!(held[0], held[1]);
}

#[test]
fn shutdown_ends_the_work_and_exit_the_server() {
    let project = project(&format!("{DEFS}{ENDLESS}"), "");
    let (mut client, processes) = busy(&project, json!({}));
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    processes.iter().for_each(|coq| wait_for_end(coq.id));
    let refusal = client.try_request("workspace/executeCommand", json!({ "command": "rocq-mutants.cancel" }));
    assert_eq!(refusal.expect_err("a refusal")["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn exit_without_shutdown_is_a_failure() {
    let mut client = LspClient::start(&Sandbox::with_files(&[]));
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(1));
}

#[test]
fn no_coq_process_outlives_the_editor_or_the_server() {
    let project = project(&format!("{DEFS}{ENDLESS}"), "");
    let deaths: [fn(&mut LspClient, &mut std::process::Child); 4] = [
        |client, _| drop(client.server.stdin.take()),
        |_, editor| editor.kill().and_then(|()| editor.wait()).map(drop).unwrap(),
        |client, _| assert!(send(client.server.id(), Signal::TERM)),
        |client, _| assert!(send(client.server.id(), Signal::KILL)),
    ];
    for die in deaths {
        let mut editor = std::process::Command::new("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
        let (mut client, processes) = busy(&project, json!({ "processId": editor.id() }));
        die(&mut client, &mut editor);
        assert_ne!(client.exit_code(), Some(0));
        processes.iter().for_each(|coq| wait_for_end(coq.id));
        editor.wait().unwrap();
    }
}

/// An editor whose Coq is in the endless proof, and the processes at that time.
fn busy(project: &Sandbox, params: Value) -> (LspClient, Vec<Process>) {
    let mut client = LspClient::start_with(project, params);
    client.open("Defs.v");
    client.take(STATUS);
    let mut processes = Vec::new();
    client.wait_until("Coq to be busy", |client| {
        processes = coq_processes(client);
        processes.iter().any(|coq| coq.cpu_time > Duration::from_millis(800))
    });
    (client, processes)
}

pub fn coq_processes(client: &LspClient) -> Vec<Process> {
    children_of(client.server.id())
}
