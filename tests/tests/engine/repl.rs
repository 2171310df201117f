//! What keeps the REPL quick.

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use rocq_mutants::process::{Cancel, Launcher, Priority};
use rocq_mutants::prover::{Prover, Repl, Toolchain};
use tempfile::TempDir;

const TIME: Duration = Duration::from_mins(1);

fn with_repl(test: impl FnOnce(&mut Repl, &Cancel)) {
    let (folder, cancel) = (TempDir::new().unwrap(), Cancel::default());
    let launcher = Launcher::new(Some(folder.path()), Priority::Normal);
    let prover = Prover { toolchain: Toolchain::find(None).unwrap(), launcher, memory_limit: None };
    test(&mut prover.repl(folder.path(), Path::new("A.v"), &[], &cancel).unwrap().unwrap(), &cancel);
}

#[test]
fn it_prints_no_goals() {
    with_repl(|repl, cancel| {
        for sentence in ["Goal True /\\ True.", "split."] {
            assert_eq!(repl.send(sentence.as_bytes(), TIME, cancel).unwrap().unwrap().trim(), "");
        }
    });
}

#[test]
fn it_runs_several_sentences_at_once_whether_or_not_load_can() {
    let cases = [
        (&["Section S.", "Definition a := 1."][..], "Check a."),
        (&["Definition b : nat.", "exact 1.", "Undo.", "exact 2.", "Defined."], "Check (eq_refl : b = 2)."),
        (&["Goal True.", "idtac."], "exact I."),
    ];
    with_repl(|repl, cancel| {
        for (sentences, sequel) in cases {
            let sentences = Vec::from_iter(sentences.iter().map(|sentence| Cow::from(sentence.as_bytes())));
            assert_eq!(repl.send_all(&sentences, TIME, cancel).unwrap(), Ok(()));
            assert!(repl.send(sequel.as_bytes(), TIME, cancel).unwrap().is_ok(), "{sequel}");
        }
    });
}
