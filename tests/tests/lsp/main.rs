//! The language server, through its protocol and with real Coq.

mod actions;
mod broken;
mod conjectures;
mod display;
mod explanations;
mod faults;
mod lifecycle;
mod outdated;
mod protocol;
mod random;
mod saving;
mod workspace;

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::lsp_client::LspClient;
use serde_json::{Value, json};

/// The mutant of `true` is killed, and that of `false` lives.
/// Without `id`, the latter would be a copy of the first branch, and so have another operator.
const DEFS: &str = "\
Definition is_zero (n : nat) : bool :=
  match n with
  | O => id true
  | S _ => false
  end.

Lemma at_zero : is_zero 0 = true.
Proof. reflexivity. Qed.
";
/// Kills the mutant of `false`.
const AT_ONE: &str = "Lemma at_one : is_zero 1 = false.\nProof. reflexivity. Qed.\n";
/// Keeps Coq busy for longer than any test lasts.
const ENDLESS: &str = "Lemma endless : is_zero 1 = false.\nProof. do 1000000 (do 1000000 idtac). reflexivity. Qed.\n";
const USES: &str = "Require Import Demo.Defs.\n";
const FLIP_BOOLEANS: &str = "operators = \"BFT,BTF\"\nexplain = false\n";
const NOTHING: [&str; 0] = [];

fn project(defs: &str, uses: &str) -> Sandbox {
    let project = Sandbox::with_files(&[]);
    add_project(&project, ".", defs, uses);
    project
}

fn add_project(sandbox: &Sandbox, folder: &str, defs: &str, uses: &str) {
    sandbox.write(format!("{folder}/_CoqProject"), "-Q . Demo\nDefs.v\nUses.v\n");
    sandbox.write(format!("{folder}/rocq-mutants.toml"), FLIP_BOOLEANS);
    sandbox.write(format!("{folder}/Defs.v"), defs);
    sandbox.write(format!("{folder}/Uses.v"), format!("{USES}{uses}"));
}

/// An editor with these `initialize` parameters, in which `Defs.v` is open and analysed.
fn editing(project: &Sandbox, params: Value) -> LspClient {
    let mut client = LspClient::start_with(project, params);
    client.open("Defs.v");
    assert_idle(&mut client);
    client
}

/// The `initialize` parameters of an editor that applies edits, and handles these additions to the protocol.
fn capable_of(additions: &[&str]) -> Value {
    let additions = json!({ "rocqMutants": Value::from_iter(additions.iter().map(|&name| (name, true))) });
    json!({ "capabilities": { "workspace": { "applyEdit": true }, "experimental": additions } })
}

#[track_caller]
fn assert_idle(client: &mut LspClient) {
    let status = client.settle();
    assert_eq!(status["state"], "idle", "{status}");
}

#[track_caller]
fn assert_blocked_by(client: &mut LspClient, cause: &str) {
    let status = client.settle();
    assert!(status["state"] == "blocked" && text(&status["message"]).contains(cause), "{status}");
}

/// Returns how many mutants Coq had to check.
#[track_caller]
fn save_and_wait(client: &mut LspClient, path: &str) -> u64 {
    let checked = |client: &LspClient| client.status["mutantsChecked"].as_u64().expect("a count");
    let before = checked(client);
    client.save(path);
    assert_idle(client);
    checked(client) - before
}

/// The text under each warning of an open file.
fn marked<'a>(client: &'a LspClient, path: &str) -> Vec<&'a str> {
    let diagnostics = client.diagnostics(path).iter();
    diagnostics.map(|diagnostic| &client.buffer(path)[client.span(path, &diagnostic["range"])]).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}
