//! Processes that die, and a cache that is damaged or shared.

use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::process::{Child, Stdio};
use std::time::Duration;

use rocq_mutants::process::{Cancel, Invocation, Launcher, Priority};
use rocq_mutants_tests::processes::{Process, children_of, descendant_named, eventually, send, wait_for_end};
use rocq_mutants_tests::report::{mutants, work};
use rocq_mutants_tests::{Sandbox, faulty_coq, read_tree};
use rustix::process::Signal;

use crate::{project, run, summary};

const COMPILING: &str = "*-noglob*A.v*";

const QUICK: &str = "Definition on := true. Lemma on_holds : on = true. Proof. reflexivity. Qed.";
const LOOPING: &str = "Definition on := true. Lemma on_holds : on = true. Proof. reflexivity. Qed.
    Definition go := true. Lemma go_holds : go = true. Proof. first [ reflexivity | do 2000000000 idtac ]. Qed.";

fn start(sandbox: &Sandbox) -> Child {
    start_with(sandbox, &[])
}

fn start_with(sandbox: &Sandbox, options: &[&str]) -> Child {
    let mut command = sandbox.command(&["run", "--operators", "mcoq", "--format", "json", "--jobs", "1"]);
    command.args(options).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn verdicts(child: Child) -> Vec<String> {
    summary(&mutants(&report_of(child)))
}

fn report_of(child: Child) -> serde_json::Value {
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

/// The Coq process that has entered the loop, other than `known`.
fn looping(child: &Child, known: Option<u32>) -> u32 {
    let is_looping = |it: &Process| it.cpu_time > Duration::from_secs(2) && Some(it.id) != known;
    eventually("a loop", || children_of(child.id()).into_iter().find(is_looping)).id
}

#[test]
fn a_prover_that_dies_twice_gives_an_error_that_is_not_cached() {
    let sandbox = project(&[("A.v", LOOPING)]);
    let child = start(&sandbox);
    let first = looping(&child, None);
    assert!(send(first, Signal::KILL) && send(looping(&child, Some(first)), Signal::KILL));
    assert_eq!(verdicts(child), ["on BTF Killed on_holds", "go BTF RuntimeError"]);
    sandbox.write("rocq-mutants.toml", "timeout = 1");
    assert_eq!(summary(&run(&sandbox)), ["on BTF Killed on_holds", "go BTF Timeout go_holds"]);
}

#[test]
fn a_prover_that_stalls_is_replaced() {
    let sandbox = project(&[("A.v", LOOPING), ("rocq-mutants.toml", "timeout = 4")]);
    let child = start(&sandbox);
    let stalled = looping(&child, None);
    assert!(send(stalled, Signal::STOP));
    looping(&child, Some(stalled));
    assert!(Process::with_id(stalled).is_none());
    assert_eq!(verdicts(child), ["on BTF Killed on_holds", "go BTF Timeout go_holds"]);
}

#[test]
fn a_child_that_stops_reading_or_leaves_one_of_its_own_holds_nothing_up() {
    let (launcher, cancel) = (Launcher::new(None, Priority::Normal), Cancel::default());
    let shell = |script| Invocation::new("/bin/sh").args(["-c", script]);
    let mut deaf = launcher.spawn(shell("echo ready; exec sleep 60")).unwrap();
    deaf.write(&[b' '; 1 << 20]);
    assert_eq!(deaf.wait_until(|it| !it.stdout.is_empty(), None, &cancel).unwrap(), None);
    assert!(deaf.usage().memory_bytes > 0, "the write lasted until the child ended");

    let finished = launcher.run(shell("sleep 600 >&- 2>&- & echo $!"), None, &cancel).unwrap();
    let left = String::from_utf8_lossy(&finished.stdout).trim().parse().unwrap();
    wait_for_end(left);
}

#[test]
fn of_endless_output_only_the_end_is_kept() {
    let flood = Invocation::new("/bin/sh").args(["-c", "head -c 100000000 /dev/zero; echo end"]);
    let kept = Launcher::new(None, Priority::Normal).run(flood, None, &Cancel::default()).unwrap().stdout;
    assert!(kept.len() <= 32 << 20 && kept.ends_with(b"end\n"), "{} bytes", kept.len());
}

#[test]
fn after_any_signal_no_prover_remains_and_the_next_run_resumes() {
    let sandbox = project(&[("A.v", LOOPING)]);
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::TERM, Some(130)), (Signal::KILL, None)] {
        let mut child = start(&sandbox);
        let prover = looping(&child, None);
        send(child.id(), signal);
        assert_eq!(child.wait().unwrap().code(), code);
        wait_for_end(prover);
    }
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
    while send(repl, Signal::STOP) {
        std::thread::sleep(Duration::from_millis(900));
        send(repl, Signal::CONT);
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
    std::fs::DirBuilder::new().mode(0o755).create(sandbox.cache()).unwrap();
    for child in [start(&sandbox), start(&sandbox), start(&sandbox)] {
        assert_eq!(verdicts(child), ["on BTF Killed on_holds"]);
    }
    let entries = std::fs::read_dir(sandbox.cache()).unwrap().map(Result::unwrap);
    let for_others: Vec<_> = entries.map(|entry| entry.metadata().unwrap().permissions().mode() & 0o077).collect();
    assert_eq!(for_others, [0; 3]);
}

#[test]
fn files_that_change_during_a_run_keep_their_own_verdicts_even_those_that_are_loaded() {
    let files = [
        ("A.v", QUICK),
        ("B.v", "Require Import Case.A. Definition off := false. Definition up := true."),
        ("C.v", "Require Import Case.B. Lemma off_holds : off = false. Proof. reflexivity. Qed. Load Spec."),
        ("Spec.v", "Lemma up_holds : up = true. Proof. reflexivity. Qed."),
    ];
    let sandbox = project(&files);
    sandbox.write("D.v", "Require Case.A.");
    let gate = sandbox.root.join("gate");
    faulty_coq::install(&sandbox, COMPILING, &format!("until [ -e '{}' ]; do sleep 0.2; done", gate.display()));
    let child = start_with(&sandbox, &["--coqbin", "bin"]);
    descendant_named(child.id(), "sleep");
    for (path, text) in files {
        sandbox.write(path, text.replace(". Proof. reflexivity", " \\/ True. Proof. now right"));
    }
    sandbox.write("D.v", "half a sentence");
    sandbox.write(gate, "");
    let report = report_of(child);
    assert!(mutants(&report).iter().map(|it| &it.status).eq(["Killed"; 3]), "{:?}", summary(&mutants(&report)));
    assert_eq!(report["files"]["A.v"]["source"], QUICK);

    sandbox.write("D.v", "");
    let next = mutants(&sandbox.report(&["--operators", "mcoq", "--coqbin", "bin"]));
    assert!(
        next.iter().map(|it| matches!(&*it.status, "Survived" | "NoCoverage")).eq([true; 3]),
        "{:?}",
        summary(&next)
    );
}

#[test]
fn a_program_that_coq_has_started_ends_with_us_even_after_sigkill() {
    let sandbox = project(&[("A.v", QUICK)]);
    // Like a solver, it is Coq's own child. It takes no hint to end.
    faulty_coq::install(&sandbox, COMPILING, "(trap '' TERM; exec sleep 300) & wait");
    for signal in [Signal::INT, Signal::KILL] {
        let mut child = start_with(&sandbox, &["--coqbin", "bin"]);
        let solver = descendant_named(child.id(), "sleep");
        send(child.id(), signal);
        child.wait().unwrap();
        wait_for_end(solver);
    }
}
