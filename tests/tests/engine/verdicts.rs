//! Ways in which a shortcut could disagree with `coqc`.

use crate::{cross_checked, project, run, summary};

#[track_caller]
pub fn check(files: &[(&str, &str)], expected: &[&str]) {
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
fn a_search_newly_succeeds_through_a_premise_that_names_nothing() {
    check_all_killed(&["Inductive t := k. Coercion to_bool (_ : t) := false. Inductive goal : Prop := reached.
         Lemma step : (k : bool) = Nat.even 2 -> goal. Proof. constructor. Qed. #[export] Hint Resolve step : core.
         Lemma either : goal \\/ True. Proof. try solve [left; auto]. right. exact I. Qed."]);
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
        Lemma about_others (b : bool) : b = b /\\ c = c. Proof. auto. Qed.
        Lemma transparent : forall b : nat, b = b. Proof. reflexivity. Defined.
        Section S. Variable c : nat. Lemma about_a_variable : c = c. Proof. reflexivity. Qed. End S.";
    check(&[("A.v", text)], &["b BTF NoCoverage", "M.c BFT NoCoverage"]);
}

#[test]
fn making_a_definition_opaque_is_no_use_of_it() {
    let text = "Definition on := true. Global Opaque on. Definition off := false. Strategy 3 [off].
        Inductive t := c. Lemma later : c = c. Proof. reflexivity. Qed.";
    check(&[("A.v", text)], &["on BTF NoCoverage", "off BFT NoCoverage"]);
}

#[test]
fn names_binders_and_implicit_arguments_that_coq_reads_in_another_way_hide_no_mutant() {
    let text = "Definition Sorted := true. Definition Graph := false.
        Inductive t : Set := plain | braced {n : nat}.
        Definition tagged {b : bool} (n : nat) := b. Definition hidden := tagged (b := true) 2.";
    check(
        &[("A.v", text)],
        &["Sorted BTF NoCoverage", "Graph BFT NoCoverage", "t GIC NoCoverage", "hidden BTF NoCoverage"],
    );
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

/// Each text has exactly one mutant, which only a use without a name kills.
#[track_caller]
pub fn check_all_killed(texts: &[&str]) {
    let names: Vec<String> = (0..texts.len()).map(|number| format!("F{number}.v")).collect();
    let files: Vec<(&str, &str)> = names.iter().map(String::as_str).zip(texts.iter().copied()).collect();
    let found = cross_checked(&project(&files), "rdeps");
    assert_eq!(
        found.iter().map(|it| (&it.file, it.status.as_str())).collect::<Vec<_>>(),
        names.iter().map(|name| (name, "Killed")).collect::<Vec<_>>()
    );
}

#[test]
fn computation_does_not_hide_a_use_without_a_name() {
    check_all_killed(&[
        "Definition f a b := a + b. Infix \"+++\" := f (at level 50). Definition c := Eval compute in 2 +++ 3.
         Lemma l : c = 5. Proof. reflexivity. Qed.",
        "Class Default := default : bool. #[export] Instance d : Default := true. Definition c := Eval compute in default.
         Lemma l : c = true. Proof. reflexivity. Qed.",
        "Class Default := default : bool. #[export] Instance d : Default := true.
         Lemma l : exists b, b = true. Proof. let v := eval compute in (default : bool) in exists v. reflexivity. Qed.",
        "From Ltac2 Require Import Ltac2. Definition f := true. Inductive t := A.
         Ltac2 check () := if Constr.equal (Std.eval_vm None 'f) 'true then () else Control.zero Not_found.
         Lemma l : True. Proof. check (). exact I. Qed.",
    ]);
}

#[test]
fn a_let_counts_where_it_is_not_named() {
    check_all_killed(&[
        "Class Default := default : bool. Section S. Let d : Default := true. Existing Instance d.
         Definition c : bool := default. End S. Lemma l : c = true. Proof. reflexivity. Qed.",
        "Section S. Let b := true. Definition c : bool. Proof. assumption. Defined. End S.
         Lemma l : c = true. Proof. reflexivity. Qed.",
    ]);
}

#[test]
fn a_derived_term_changes_with_its_proof() {
    check_all_killed(&["Require Import Derive. Definition d := true.
         Derive x SuchThat (x = x :> bool) As same. Proof. instantiate (1 := d) in (value of x). reflexivity. Qed.
         Lemma holds : x = Nat.even 2. Proof. reflexivity. Qed."]);
}

#[test]
fn nested_proofs_program_mode_and_capturing_instances_kill() {
    check_all_killed(&[
        "Set Nested Proofs Allowed. Definition on := true.
         Lemma l : on = true. Proof. Lemma inner : True. Proof. exact I. Qed. reflexivity. Qed.",
        "Ltac Next := idtac. Definition on := true. Lemma l : on = true. Proof. Next. reflexivity. Qed.",
        "Require Import Program. Set Program Mode. Definition k := true. Definition z : {b : bool | b = Nat.even 2} := k.",
        "Class C (b : bool) := value : nat. Definition k := true. Notation no := false.
         #[export] Instance one : C no := 7. #[export] Instance other : C k := 8.
         Lemma l : @value no _ = 7. Proof. reflexivity. Qed.",
    ]);
}

#[test]
fn namesakes_in_two_sections_have_verdicts_of_their_own() {
    let text = "Section A. Let b := true. Lemma strong : b = true. Proof. reflexivity. Qed. End A.
        Section B. Let b := true. Lemma weak : b = b. Proof. reflexivity. Qed. End B.";
    check(&[("A.v", text)], &["b BTF Killed strong", "b BTF Survived"]);
}

#[test]
fn a_definition_that_only_a_ring_declaration_uses_is_followed_to_its_users() {
    check_all_killed(&["Require Import Ring ArithRing. Definition is_on := true.
         Ltac constant t := match eval compute in is_on with true => natcst t | _ => constr:(NotConstant) end.
         Add Ring own : natSRth (morphism nat_morph_N, constants [constant], preprocess [natprering]).
         Lemma double n : n + n = 2 * n. Proof. ring. Qed."]);
}
