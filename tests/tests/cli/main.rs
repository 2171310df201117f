//! The command line, as users and their scripts meet it.

mod commands;
mod faults;
mod limits;
mod shards;
mod since;
mod stored;

use rocq_mutants_tests::{Output, Sandbox};

/// Two killed mutants and two live ones, of two operators, in two files.
fn two_files() -> Sandbox {
    Sandbox::with_files(&[
        ("_CoqProject", "-Q src T\nsrc/A.v\nsrc/b/B.v\nsrc/Spec.v\n"),
        ("src/A.v", "Definition a := (true, false).\n"),
        ("src/b/B.v", "Definition b := (true, false).\n"),
        ("src/Spec.v", &format!("{IMPORTS}{ON_A}{ON_B}")),
    ])
}

const IMPORTS: &str = "Require Import T.A T.b.B.\n";
const ON_A: &str = "Lemma on_a : fst a = true.\nProof. reflexivity. Qed.\n";
const ON_B: &str = "Lemma on_b : snd b = false.\nProof. reflexivity. Qed.\n";

/// Runs the binary with arguments that hold no space, and checks its exit status.
#[track_caller]
fn run(sandbox: &Sandbox, arguments: &str, code: i32) -> Output {
    let output = sandbox.run(&arguments.split(' ').collect::<Vec<_>>());
    assert_eq!(output.code, code, "{arguments}\n{}{}", output.stdout, output.stderr);
    output
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is missing from:\n{text}");
}
