//! The `memory` setting bounds all Coq processes together.

use std::process::Stdio;

use rocq_mutants_tests::processes::children_of;

use crate::project;

/// For a run whose mutant outlives its file: the most REPLs seen at once, and the megabytes of the largest.
fn watch(settings: &str) -> (usize, u64) {
    // It fills the heap that Coq starts with, so that both REPLs are of one size.
    let proof = "Proof. do 500 (do 1000 idtac). reflexivity. Qed.";
    let own = format!("Definition on := true. Lemma same : on = on. {proof}");
    let user = format!("Require Import Case.A. Lemma holds : on = true. {proof}");
    let files = [("A.v", &own[..]), ("B.v", &user), ("rocq-mutants.toml", settings)];
    let sandbox = project(&files);
    assert_eq!(sandbox.run(&["list"]).code, 0);
    let mut command = sandbox.command(&["run", "--no-explain", "--jobs", "1", "--fail-under", "100"]);
    let (mut run, mut most, mut largest) = (command.stdout(Stdio::null()).spawn().unwrap(), 0, 0);
    while run.try_wait().unwrap().is_none() {
        let mut held = Vec::from_iter(children_of(run.id()).iter().filter_map(|child| megabytes(child.id)));
        // Not the small helpers that come and go.
        held.retain(|&megabytes| megabytes > 50);
        (most, largest) = (most.max(held.len()), held.into_iter().fold(largest, u64::max));
    }
    assert!(run.wait().unwrap().success());
    (most, largest)
}

fn megabytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()? >> 10)
}

#[test]
fn a_repl_is_given_up_if_a_second_would_not_fit_beside_it() {
    let (with_room, largest) = watch("");
    let (without_room, _) = watch(&format!("memory = {}", largest * 7 / 5));
    assert_eq!((with_room, without_room), (2, 1), "with {largest} MB each");
}
