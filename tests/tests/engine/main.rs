//! The engine against real Coq, through the command line.

mod faults;
mod forks;
mod incremental;
mod language;
mod losses;
mod memory;
mod modules;
mod operators;
mod overlays;
mod random;
mod repl;
mod shortcuts;
mod unnamed;
mod verdicts;
mod writes;

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::report::{Mutant, mutants};

fn project(files: &[(&str, &str)]) -> Sandbox {
    Sandbox::with_files(&[files, &[("_CoqProject", "-Q . Case")]].concat())
}

fn run(sandbox: &Sandbox) -> Vec<Mutant> {
    mutants(&sandbox.report(&["--operators", "mcoq"]))
}

/// One line for each mutant, such as `on BTF Killed on_holds`.
fn summary(found: &[Mutant]) -> Vec<String> {
    let line = |it: &Mutant| {
        [&it.definition, &it.operator, &it.status].into_iter().chain(&it.killer).cloned().collect::<Vec<_>>()
    };
    found.iter().map(|it| line(it).join(" ")).collect()
}

/// The fast mode's mutants, once a plain rebuild of each has agreed.
fn cross_checked(sandbox: &Sandbox, mode: &str) -> Vec<Mutant> {
    cross_checked_with(sandbox, mode, "mcoq")
}

fn cross_checked_with(sandbox: &Sandbox, mode: &str, operators: &str) -> Vec<Mutant> {
    let [fast, plain] =
        ["fast", mode].map(|mode| mutants(&sandbox.report(&["--operators", operators, "--mode", mode])));
    assert_eq!(fast.len(), plain.len());
    for (fast, plain) in fast.iter().zip(&plain) {
        assert_eq!(
            fast.status, plain.status,
            "{} of {} in {}:\n{}",
            fast.operator, fast.definition, fast.file, fast.text
        );
    }
    fast
}
