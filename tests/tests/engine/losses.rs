//! A process that is killed or paused outside the check of a mutant.

use rocq_mutants_tests::faulty_coq::{self, KILL, KILL_ONCE};
use rocq_mutants_tests::{Output, Sandbox};

use crate::project;

const LOST: &str = "a signal ended";
const SMALL: &str = "(* mutants: size 6, random 0, time 2 *) Conjecture small : forall n, n < 5.";
const REFUTED: &str = "small: refuted";
/// The batch after which it has passed some cases, and before it fails.
const THIRD_SIZE: &str = "*exhaust*' 3%nat'*";

fn run_with_fault(sandbox: &Sandbox, arguments: &[&str], pattern: &str, commands: &str) -> Output {
    faulty_coq::install(sandbox, pattern, commands);
    sandbox.run(&[arguments, &["--coqbin", "bin"]].concat())
}

#[test]
fn a_conjecture_never_passes_because_coq_was_killed() {
    for pattern in [THIRD_SIZE, "*-emacs*"] {
        let sandbox = project(&[("A.v", SMALL)]);
        let lost = run_with_fault(&sandbox, &["test"], pattern, KILL).stdout;
        assert!(lost.contains("small: untestable") && lost.contains(LOST), "{lost}");
        let retried = run_with_fault(&sandbox, &["test"], pattern, KILL_ONCE).stdout;
        assert!(retried.contains(REFUTED), "{retried}");
    }
}

#[test]
fn a_pause_takes_nothing_from_a_conjectures_time() {
    let output = run_with_fault(&project(&[("A.v", SMALL)]), &["test"], THIRD_SIZE, "sleep 3");
    assert!(output.stdout.contains(REFUTED), "{}", output.stdout);
}

#[test]
fn a_second_try_starts_from_the_same_statements() {
    let text = "Definition on (n : nat) := true. Lemma todo : forall n, on n = true. Admitted.";
    let sandbox = project(&[("A.v", text)]);
    // The mutant is refuted at size 0, so only the original gets this far.
    let output = run_with_fault(&sandbox, &["run", "--operators", "BTF"], "*exhaust*' 1%nat'*", KILL_ONCE);
    assert!(output.stdout.contains("`todo` would kill it"), "{}", output.stdout);
}

#[test]
fn any_step_of_a_run_is_tried_again_and_a_second_loss_is_not_kept() {
    let text = "Definition same (n : nat) := n + O. Definition on (n : nat) := true.";
    let run = ["run", "--operators", "NPM,BTF", "--format", "json", "--jobs", "1"];
    let findings = |output: &Output| ["provedEqualBy", "Example on_example"].map(|it| output.stdout.contains(it));
    for pattern in ["*'dep '*A.v*", "*-time*A.v", "*Testing.v", "*'Print Grammar'*", "*exhaust*", "*_mutants_example*"]
    {
        let sandbox = project(&[("A.v", text), ("rocq-mutants.toml", "explain_time = 600")]);
        let lost = run_with_fault(&sandbox, &run, pattern, KILL);
        assert!(findings(&lost) != [true; 2] && lost.code != 4, "{pattern}: {}", lost.stderr);
        assert!(lost.code != 1 || lost.stderr.contains(LOST), "{pattern}: {}", lost.stderr);
        let retried = run_with_fault(&sandbox, &run, pattern, KILL_ONCE);
        assert_eq!(findings(&retried), [true; 2], "{pattern}: {}{}", retried.stdout, retried.stderr);
    }
}

#[test]
fn a_library_that_is_damaged_during_a_run_kills_nothing() {
    let uses = "Require Import Case.A Case.B. Lemma l : on = on. Proof. reflexivity. Qed.";
    let sandbox = project(&[("A.v", "Definition on := true."), ("B.v", ""), ("C.v", uses)]);
    let damage = r#"for it in "$TMPDIR"/*.vo; do echo damaged >"$it"; done"#;
    let output = run_with_fault(&sandbox, &["run", "--operators", "BTF", "--no-explain"], "*':= false'*", damage);
    // Which it is depends on whether C.v had been built by then.
    let errors = ["has no verdict, after an error", "C.v could not be compiled"];
    assert!(errors.iter().any(|error| output.stderr.contains(error)), "{}{}", output.stdout, output.stderr);
}
