//! Processes that die, and a cache that is damaged or shared.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rocq_mutants_tests::processes::{Process, children_of};
use rocq_mutants_tests::report::{mutants, work};
use rocq_mutants_tests::{Sandbox, read_tree};
use rustix::process::{Pid, Signal, kill_process};

use crate::{project, run, summary};

const QUICK: &str = "Definition on := true. Lemma on_holds : on = true. Proof. reflexivity. Qed.";
const LOOPING: &str = "Definition on := true. Lemma on_holds : on = true. Proof. reflexivity. Qed.
    Definition go := true. Lemma go_holds : go = true. Proof. first [ reflexivity | do 2000000000 idtac ]. Qed.";

fn start(sandbox: &Sandbox) -> Child {
    let mut command = sandbox.command(&["run", "--operators", "mcoq", "--format", "json", "--jobs", "1"]);
    command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn verdicts(child: Child) -> Vec<String> {
    summary(&mutants(&serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()))
}

fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(found) => return found,
            None => assert!(started.elapsed() < Duration::from_secs(120), "waited in vain for {what}"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// The Coq process that has entered the loop, other than `known`.
fn looping(child: &Child, known: Option<u32>) -> u32 {
    let is_looping = |it: &Process| it.cpu_time > Duration::from_secs(2) && Some(it.id) != known;
    eventually("a loop", || children_of(child.id()).into_iter().find(is_looping)).id
}

fn kill(id: u32) {
    kill_process(Pid::from_raw(id as i32).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn a_prover_that_dies_twice_gives_an_error_that_is_not_cached() {
    let sandbox = project(&[("A.v", LOOPING)]);
    let child = start(&sandbox);
    let first = looping(&child, None);
    kill(first);
    kill(looping(&child, Some(first)));
    assert_eq!(verdicts(child), ["on BTF Killed on_holds", "go BTF RuntimeError"]);
    sandbox.write("rocq-mutants.toml", "timeout = 1");
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed on_holds", "go BTF Timeout go_holds"]);
}

#[test]
fn after_sigkill_no_prover_remains_and_the_next_run_resumes() {
    let sandbox = project(&[("A.v", LOOPING)]);
    let mut child = start(&sandbox);
    let prover = looping(&child, None);
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("Coq's end", || Process::with_id(prover).is_none().then_some(()));
    sandbox.write("rocq-mutants.toml", "timeout = 1");
    assert_eq!(work(&sandbox.report(&["--operators", "mcoq"])), (0, 1));
    assert_eq!(std::fs::read_dir(sandbox.cache().join("scratch")).unwrap().count(), 0);
}

#[test]
fn time_spent_stopped_is_no_timeout() {
    let slow = "Definition on := true. Lemma same : on = on. Proof. do 3000000 idtac. reflexivity. Qed.";
    let sandbox = project(&[("A.v", slow), ("rocq-mutants.toml", "timeout = 1\ntimeout_factor = 3")]);
    let child = start(&sandbox);
    let is_repl = |it: &Process| {
        std::fs::read_to_string(format!("/proc/{}/cmdline", it.id)).is_ok_and(|it| it.contains("-emacs"))
    };
    let repl = eventually("a REPL", || children_of(child.id()).into_iter().find(is_repl)).id;
    let signal = |signal| kill_process(Pid::from_raw(repl as i32).unwrap(), signal).is_ok();
    while signal(Signal::STOP) {
        std::thread::sleep(Duration::from_millis(900));
        signal(Signal::CONT);
        std::thread::sleep(Duration::from_millis(100));
    }
    assert_eq!(verdicts(child), ["on BTF Survived"]);
}

#[test]
fn a_damaged_cache_is_only_a_miss() {
    let sandbox = project(&[("A.v", QUICK), ("B.v", "Require Import Case.A. Definition off := negb true.")]);
    let expected = summary(&run(&sandbox));
    let damages: [fn(&mut Vec<u8>); 2] =
        [|bytes| bytes.iter_mut().skip(4096).step_by(97).for_each(|it| *it ^= 0x55), |bytes| bytes.fill(7)];
    for damage in damages {
        for (path, mut bytes) in read_tree(&sandbox.cache()) {
            damage(&mut bytes);
            std::fs::write(sandbox.cache().join(path), bytes).unwrap();
        }
        assert_eq!(summary(&run(&sandbox)), expected);
    }
    assert_eq!(work(&sandbox.report(&["--operators", "mcoq"])), (0, 0));
}

#[test]
fn three_runs_at_once_share_a_private_cache() {
    let sandbox = project(&[("A.v", QUICK)]);
    for child in [start(&sandbox), start(&sandbox), start(&sandbox)] {
        assert_eq!(verdicts(child), ["on BTF Killed on_holds"]);
    }
    assert_eq!(std::fs::metadata(sandbox.cache()).unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_file_that_changes_during_a_run_keeps_its_own_verdicts() {
    let sandbox = project(&[("A.v", LOOPING), ("rocq-mutants.toml", "timeout = 3")]);
    let child = start(&sandbox);
    looping(&child, None);
    sandbox.write("A.v", QUICK.replace("on = true", "on = on"));
    assert_eq!(verdicts(child), ["on BTF Killed on_holds", "go BTF Timeout go_holds"]);
    assert_eq!(summary(&run(&sandbox)), ["on BTF Survived"]);
}
