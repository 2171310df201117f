//! What a survivor costs in later files whose last build a save has outdated.

use std::fs::{self, File};

use super::*;

const SLOW_USER: &str = "Lemma slow : base = 1.\nProof. do 1000 (do 1500 idtac). reflexivity. Qed.\n";

/// Edits `base` and `free`, and returns what the server logged for that save.
fn log_of_save(about_free: &str) -> String {
    let defs = format!("Definition base := 1.\nDefinition free (n : nat) := (true, false).\n{about_free}\n");
    let project = project(&defs, SLOW_USER);
    let (mut server, log) = (project.command(&["lsp"]), project.cache().with_file_name("log"));
    server.env("ROCQ_MUTANTS_LOG", "debug").stderr(File::create(&log).unwrap());
    let mut client = LspClient::launch(server, &project.root, json!({}));
    client.open("Defs.v");
    assert_idle(&mut client);
    let before = fs::read(&log).unwrap().len();
    client.edit("Defs.v", ":= 1.", ":= (1).");
    client.edit("Defs.v", "(true, false)", "(false, true)");
    save_and_wait(&mut client, "Defs.v");
    assert_eq!(client.lens_titles("Defs.v"), ["0 of 2 mutants killed"]);
    String::from_utf8_lossy(&fs::read(&log).unwrap()[before..]).into_owned()
}

fn builds(log: &str) -> usize {
    log.matches(r#"spent="building""#).count()
}

#[test]
fn a_later_file_is_built_once_and_not_checked_with_each_mutant() {
    let log = log_of_save("Class Flags := flags : nat -> bool * bool.\n#[export] Instance : Flags := free.");
    assert_eq!((builds(&log), log.matches("across files").count()), (2, 0), "{log}");
}

#[test]
fn an_instance_that_tells_an_arity_reaches_no_later_file() {
    let log = log_of_save("Require Import Morphisms.\n#[export] Instance : Params (@free) 0 := {}.");
    assert_eq!((builds(&log), log.matches("across files").count()), (1, 0), "{log}");
}
