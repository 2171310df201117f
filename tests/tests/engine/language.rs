//! Corners of Coq's lexer, commands and options, in which our reading has to be Coq's.

use rocq_mutants_tests::Output;
use rocq_mutants_tests::report::mutants;

use crate::{project, run, summary};

const SPECIFIED: &str = "Definition on := true. Lemma on_holds : on = true. Proof. reflexivity. Qed.";

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(summary(&run(&project(&[("A.v", text)]))), expected);
}

#[test]
fn a_constructor_can_have_the_name_of_a_command_that_writes() {
    let text = r#"Require Import String. Open Scope string_scope.
        Inductive reply := Redirect (to : string) (permanent : bool).
        Definition moved := Redirect "/new/home" true.
        Lemma goes_home : let (to, _) := moved in to = "/new/home". Proof. reflexivity. Qed."#;
    check(text, &["moved BTF Survived"]);
}

#[test]
fn a_keyword_that_ends_in_a_full_stop_lasts_only_as_long_as_its_notation() {
    let text = r#"Section Floats. Infix "*." := Nat.mul (at level 40). Infix "-." := Nat.sub (at level 50). End Floats.
        Definition on := true. Definition off := false.
        Lemma same : on = on. Proof. simpl in *. auto with *. Qed.
        Lemma on_holds : on = true. Proof. auto with *. Qed.
        Lemma off_holds b : false = b -> off = b. Proof. intros <-. reflexivity. Admitted."#;
    check(text, &["on BTF Killed on_holds", "off BFT Killed off_holds"]);
}

#[test]
fn program_mode_can_come_from_another_file() {
    let user = "Require Import Case.A. Definition zero : {n : nat | n = 0} := 0.";
    let sandbox = project(&[("A.v", "Require Export Coq.Program.Tactics. Export Set Program Mode."), ("B.v", user)]);
    assert_eq!(summary(&run(&sandbox)), ["zero NZO Killed zero"]);
}

#[test]
fn a_notation_or_a_tactic_needs_the_constructor_that_it_names() {
    let text = "Inductive small : nat -> Prop := zero : small 0 | one : small 1.
        Notation least := zero. Ltac by_one := exact one.";
    let found = mutants(&project(&[("A.v", text)]).report(&["--operators", "RDC"]));
    assert_eq!(summary(&found), ["small RDC Killed least", "small RDC Killed by_one"]);
}

#[test]
fn an_import_that_names_a_dropped_constructor_kills() {
    let files = [
        ("A.v", "Inductive small : nat -> Prop := zero : small 0 | one : small 1."),
        ("B.v", "Require Import Case.A(one)."),
    ];
    let found = mutants(&project(&files).report(&["--operators", "RDC"]));
    assert_eq!(found.iter().map(|it| it.status.as_str()).collect::<Vec<_>>(), ["NoCoverage", "Killed"]);
}

#[test]
fn a_warning_that_is_an_error_rejects_a_mutant() {
    let text = "Fixpoint last (n : nat) : bool := match n with O => Nat.even n | S m => last m end.";
    let sandbox = project(&[("A.v", text)]);
    sandbox.write("_CoqProject", "-Q . Case -arg -w -arg +non-recursive");
    assert_eq!(summary(&run(&sandbox)), ["last GME CompileError"]);
}

#[test]
fn commands_that_show_or_undo_pass_in_a_repl() {
    let text = "Lemma early : True. Proof. Show. Show 1. idtac. Undo. idtac. Restart. Fail } exact I. Qed.
        Conjecture small : forall n, n < 1.";
    let output = project(&[("A.v", text)]).run(&["test"]);
    assert!(output.code == 2 && output.stdout.contains("refuted"), "{}{}", output.stdout, output.stderr);
}

#[test]
fn a_warning_or_a_timing_that_is_imitated_misleads_nothing() {
    let user = r#"Require Import Case.A.
        #[deprecated(since="1", note="
Error: Out of memory.
")] Ltac old := idtac "Chars 0 - 99999 [Qed.] 9. secs (9.u,0.s)".
        Lemma on_holds : on = true. Proof. old. reflexivity. Qed.
        Lemma same : on = on. Proof. reflexivity. Qed."#;
    let found = run(&project(&[("A.v", "Definition on := true."), ("B.v", user)]));
    assert_eq!(summary(&found), ["on BTF Killed on_holds"]);
}

#[test]
fn no_native_compiler_is_needed_where_the_project_turns_it_off() {
    let sandbox = project(&[("A.v", &format!("{SPECIFIED} Eval native_compute in on."))]);
    sandbox.write("_CoqProject", "-Q . Case -native-compiler no");
    let without_ocaml = sandbox.script("bin/ocamlfind", "exit 1");
    let mut command = sandbox.command(&["run", "--operators", "BTF", "--no-explain"]);
    let output = Output::of(command.env("OCAMLFIND", without_ocaml));
    assert!(output.stdout.contains("1 killed"), "{}", output.stderr);
}

#[test]
fn an_installation_that_compiles_to_machine_code_by_default_works() {
    let sandbox = project(&[("A.v", SPECIFIED), ("B.v", "Require Import Case.A. Definition same := on.")]);
    for (name, default) in [("coqc", "-native-compiler yes"), ("coqtop", "-native-compiler yes"), ("coqdep", "")] {
        sandbox.script(&format!("bin/{name}"), &format!("exec {name} {default} \"$@\""));
    }
    let output = sandbox.run(&["run", "--operators", "BTF", "--no-explain", "--mode", "rdeps", "--coqbin", "bin"]);
    assert!(output.stdout.contains("1 killed"), "{}", output.stderr);
}
