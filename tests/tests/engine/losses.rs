//! A process that is killed or paused outside the check of a mutant.

use rocq_mutants::prover::Toolchain;
use rocq_mutants_tests::{Output, Sandbox};

use crate::project;

const ONCE: &str = r#"mkdir "$TMPDIR/killed" 2>/dev/null && kill -KILL 0"#;
const ALWAYS: &str = "kill -KILL 0";
const LOST: &str = "a signal ended";
const SMALL: &str = "(* mutants: size 6, random 0, time 2 *) Conjecture small : forall n, n < 5.";
const REFUTED: &str = "small: refuted";
/// The batch after which it has passed some cases, and before it fails.
const THIRD_SIZE: &str = "*exhaust*' 3%nat'*";

/// Runs with a Coq that does `commands` when its arguments or a sentence match the shell's `pattern`.
fn run_with_fault(sandbox: &Sandbox, arguments: &[&str], pattern: &str, commands: &str) -> Output {
    let real = Toolchain::find(None).unwrap().program;
    let on = |text: &str| format!(r#"case "{text}" in {pattern}) {commands};; esac"#);
    for tool in [real.file_name().unwrap().to_str().unwrap(), "coqtop", "coqdep"] {
        let run = format!(r#"'{}' "$@""#, real.with_file_name(tool).display());
        let relay = format!(r#"while IFS= read -r line; do {}; printf '%s\n' "$line"; done | {run}"#, on("$line"));
        let body = format!(r#"{}; case "$*" in *-emacs*) {relay};; *) exec {run};; esac"#, on(&format!("{tool} $*")));
        sandbox.script(&format!("bin/{tool}"), &body);
    }
    sandbox.run(&[arguments, &["--coqbin", "bin"]].concat())
}

#[test]
fn a_conjecture_never_passes_because_coq_was_killed() {
    for pattern in [THIRD_SIZE, "*-emacs*"] {
        let sandbox = project(&[("A.v", SMALL)]);
        let lost = run_with_fault(&sandbox, &["test"], pattern, ALWAYS).stdout;
        assert!(lost.contains("small: untestable") && lost.contains(LOST), "{lost}");
        let retried = run_with_fault(&sandbox, &["test"], pattern, ONCE).stdout;
        assert!(retried.contains(REFUTED), "{retried}");
    }
}

#[test]
fn a_pause_takes_nothing_from_a_conjectures_time() {
    let output = run_with_fault(&project(&[("A.v", SMALL)]), &["test"], THIRD_SIZE, "sleep 3");
    assert!(output.stdout.contains(REFUTED), "{}", output.stdout);
}

#[test]
fn any_step_of_a_run_is_tried_again_and_a_second_loss_is_not_kept() {
    let text = "Definition same (n : nat) := n + O. Definition on (n : nat) := true.";
    let run = ["run", "--operators", "NPM,BTF", "--format", "json", "--jobs", "1"];
    let findings = |output: &Output| ["provedEqualBy", "Example on_example"].map(|it| output.stdout.contains(it));
    for pattern in ["*'dep '*A.v*", "*-time*A.v", "*Testing.v", "*'Print Grammar'*", "*exhaust*", "*_mutants_example*"]
    {
        let sandbox = project(&[("A.v", text), ("rocq-mutants.toml", "explain_time = 600")]);
        let lost = run_with_fault(&sandbox, &run, pattern, ALWAYS);
        assert!(findings(&lost) != [true; 2] && lost.code != 4, "{pattern}: {}", lost.stderr);
        assert!(lost.code != 1 || lost.stderr.contains(LOST), "{pattern}: {}", lost.stderr);
        let retried = run_with_fault(&sandbox, &run, pattern, ONCE);
        assert_eq!(findings(&retried), [true; 2], "{pattern}: {}{}", retried.stdout, retried.stderr);
    }
}
