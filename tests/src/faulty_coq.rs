//! A real Coq behind a script that makes something go wrong at a chosen moment.

use rocq_mutants::prover::Toolchain;

use crate::Sandbox;

/// Kills only the first process of a run that gets there.
pub const KILL_ONCE: &str = r#"mkdir "$TMPDIR/killed" 2>/dev/null && kill -KILL 0"#;
pub const KILL: &str = "kill -KILL 0";

/// Puts a Coq in `bin` that does `commands` when its arguments or a sentence match the shell's `pattern`.
pub fn install(sandbox: &Sandbox, pattern: &str, commands: &str) {
    let real = Toolchain::find(None).expect("Coq").program;
    let on = |text: &str| format!(r#"case "{text}" in {pattern}) {commands};; esac"#);
    for tool in [real.file_name().and_then(|name| name.to_str()).expect("a name"), "coqtop", "coqdep"] {
        let run = format!(r#"'{}' "$@""#, real.with_file_name(tool).display());
        let relay = format!(r#"while IFS= read -r line; do {}; printf '%s\n' "$line"; done | {run}"#, on("$line"));
        let body = format!(r#"{}; case "$*" in *-emacs*) {relay};; *) exec {run};; esac"#, on(&format!("{tool} $*")));
        sandbox.script(&format!("bin/{tool}"), &body);
    }
}
