//! The smallest input on which two definitions differ, asked of a REPL in the middle of a file.

use std::path::Path;
use std::time::Duration;

use rocq_mutants::process::{Cancel, Launcher, Priority};
use rocq_mutants::prover::{Prover, Toolchain};
use rocq_mutants::syntax::split;
use rocq_mutants::testing::{Budget, Finding, Tester, TestingLibrary};
use tempfile::TempDir;

const DEFINITIONS: &str = "Require Import List. Import ListNotations.
    Section Open.
    Variables (A : Type) (keep : A -> bool).
    Definition all l := forallb keep l.
    Definition first l := match l with [] => true | x :: _ => keep x end.
    Definition all_again l := negb (existsb (fun x => negb (keep x)) l).";

#[test]
fn both_results_come_with_the_input_and_the_repl_is_left_as_it_was() {
    let (folder, cancel, time) = (TempDir::new().unwrap(), Cancel::default(), Duration::from_mins(1));
    let toolchain = Toolchain::find(None).unwrap();
    let library = TestingLibrary::new(&folder.path().join("library"), &toolchain).unwrap();
    library.compile(&cancel).unwrap();
    let launcher = Launcher::new(Some(folder.path()), Priority::Normal);
    let prover = Prover { toolchain, launcher, memory_limit: None };
    let started = prover.repl(folder.path(), Path::new("A.v"), &library.flags(), &cancel);
    let mut repl = started.unwrap().unwrap();
    for sentence in split(DEFINITIONS.as_bytes(), &mut Vec::new()).sentences {
        repl.send(&sentence.text, time, &cancel).unwrap().unwrap();
    }
    let before = repl.state();

    let mut tester = Tester { repl: &mut repl, budget: Budget { time, ..Budget::default() }, cancel: &cancel };
    let mut differ = |left, right| match tester.first_difference(left, right).unwrap() {
        Finding::Refuted(found) => {
            let (left, right) = found.results.expect("both results");
            format!("{}: {left}, {right}", found.bindings.last().expect("an input").value)
        }
        other => other.word().to_owned(),
    };
    assert_eq!(differ("all", "first"), "[1; 0]: false, true");
    assert_eq!(differ("all", "all_again"), "passed");
    assert_eq!(differ("@rev", "fun B (l : list B) => l"), "[0; 1]: [1; 0], [0; 1]");
    assert_eq!(differ("le 2", "lt 2"), "2: True, False");
    assert_eq!(differ("all", "le 2"), "untestable");

    assert_eq!(repl.state(), before);
    assert!(repl.send(b"End Open.", time, &cancel).unwrap().is_ok());
}
