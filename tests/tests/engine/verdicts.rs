//! Ways in which a shortcut could disagree with `coqc`.

use crate::{cross_checked, project, run, summary};

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(summary(&cross_checked(&project(files), "rdeps")), expected);
}

#[test]
fn a_second_hint_rescues_a_proof() {
    let text = "Definition on := true.
        Inductive Ready : Prop := ready.
        Lemma slow : 1 = 1 -> 2 = 2 -> Ready. Proof. constructor. Qed.
        Lemma quick : on = true -> Ready. Proof. constructor. Qed.
        #[export] Hint Resolve slow quick : core.
        Lemma is_ready : Ready. Proof. auto. Qed.";
    check(&[("A.v", text)], &["on BTF Survived"]);
}

#[test]
fn a_search_that_newly_succeeds_breaks_its_script() {
    let hints = "Definition on := false.
        Inductive Ready : Prop := ready.
        Lemma quick : on = true -> Ready. Proof. constructor. Qed.
        #[export] Hint Resolve quick : core.";
    let user = "Require Import Case.A.
        Lemma either : Ready \\/ True. Proof. try solve [left; auto]. right. exact I. Qed.";
    check(&[("A.v", hints), ("B.v", user)], &["on BFT Killed either"]);
}

#[test]
fn a_proof_that_takes_another_hypothesis_breaks_its_users() {
    let text = "Definition on := true.
        Inductive Ready : Prop := ready.
        Section S.
          Hypothesis absurd : False.
          Lemma is_ready : Ready.
          Proof. first [ assert (on = true) by reflexivity; constructor | elim absurd ]. Qed.
        End S.
        Lemma again : Ready. Proof. exact is_ready. Qed.";
    check(&[("A.v", text)], &["on BTF Killed again"]);
}

#[test]
fn a_command_inside_a_proof_outlasts_it() {
    let text = "Definition on := true.
        Lemma unrelated : True. Proof. Ltac finish := reflexivity. exact I. Qed.
        Lemma same : on = on. Proof. finish. Qed.";
    check(&[("A.v", text)], &["on BTF Survived"]);
}

#[test]
fn computing_a_definition_away_does_not_hide_it() {
    let base = "Definition on := true.";
    let middle = "Require Import Case.A. Definition copy := Eval compute in on.";
    let top = "Require Import Case.B. Lemma copy_holds : copy = true. Proof. reflexivity. Qed.";
    check(&[("A.v", base), ("B.v", middle), ("C.v", top)], &["on BTF Killed copy_holds"]);
}

#[test]
fn scripts_that_are_admitted_or_aborted_still_have_to_pass() {
    let text = "Definition one := true. Definition other := true.
        Lemma half : one = true /\\ False. Proof. split. reflexivity. Admitted.
        Lemma dropped : other = true. Proof. reflexivity. Abort.";
    check(&[("A.v", text)], &["one BTF Killed half", "other BTF Killed dropped"]);
}

#[test]
fn an_obligation_in_another_file_kills() {
    let user = "Require Import Program Case.A. Program Definition least : {b : bool | b = on} := Nat.even 2.";
    check(&[("A.v", "Definition on := true."), ("B.v", user)], &["on BTF Killed least"]);
}

#[test]
fn a_namesake_does_not_specify_a_definition() {
    let text = "Definition b := true. Module M. Definition c := false. End M. Definition c := Nat.even 2.
        Lemma about_others (b : bool) : b = b /\\ c = c. Proof. auto. Qed.";
    check(&[("A.v", text)], &["b BTF NoCoverage", "M.c BFT NoCoverage"]);
}

#[test]
fn mode_all_compiles_every_later_file() {
    let top = "Require Import Case.A. Lemma on_holds : on = true. Proof. reflexivity. Qed.";
    let sandbox = project(&[("A.v", "Definition on := true."), ("B.v", "Definition off := false."), ("C.v", top)]);
    assert_eq!(summary(&cross_checked(&sandbox, "all")), ["on BTF Killed on_holds", "off BFT NoCoverage"]);
}

#[test]
fn text_that_imitates_coq_misleads_nothing() {
    let text = r#"Definition on := true. Definition off := false.
        Ltac noise := idtac "<prompt>Coq < 999 || 0 < </prompt>"; idtac "
Error: no".
        Lemma same : on = on. Proof. noise. reflexivity. Qed.
        Lemma is_off : off = false.
        Proof. noise. first [ reflexivity | fail 1 "<prompt>Coq < 999 || 0 < </prompt>" ]. Qed."#;
    check(&[("A.v", text)], &["on BTF Survived", "off BFT Killed is_off"]);
}

#[test]
fn bytes_that_are_not_utf8_reach_coq_unchanged() {
    let sandbox = project(&[]);
    let text = b"Require Import String. (* d\xe9j\xe0 *)\nDefinition size := S (String.length \"\xe9\xe8\").\n\
        Lemma size_is : size = 3. Proof. reflexivity. Qed.";
    sandbox.write("A.v", text);
    assert_eq!(summary(&run(&sandbox)), ["size NSZ Killed size_is", "size NSA Killed size_is"]);
}

#[test]
fn a_project_that_does_not_build_gets_coqs_error_with_its_place() {
    let sandbox = project(&[("A.v", "Definition on := true.\n\nLemma wrong : on = false.\nProof. reflexivity. Qed.")]);
    let output = sandbox.run(&["run"]);
    assert_eq!(output.code, 4);
    assert!(
        output.stderr.contains("File \"A.v\", line 4") && output.stderr.contains("Unable to unify"),
        "{}",
        output.stderr
    );
}
