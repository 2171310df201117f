//! What acts on a proof although neither its text nor its compiled terms show that.

use rocq_mutants::prover::{Toolchain, Version};

use crate::shortcuts::log_of_run;
use crate::verdicts::check;
use crate::{cross_checked, project, summary};

const CLASS: &str = "Class Flag := { flag : bool }.";
const INSTANCE: &str = "#[export] Instance i : Flag := { flag := true }.";

#[test]
fn an_instance_reaches_steps_that_leave_no_term() {
    for script in ["assert (flag = true) by reflexivity. Admitted.", "Check (eq_refl : flag = true). exact I. Qed."] {
        check(&[("A.v", &format!("{CLASS} {INSTANCE} Lemma l : True. Proof. {script}"))], &["i BTF Killed l"]);
    }
}

#[test]
fn an_instance_reaches_a_term_that_is_thrown_away() {
    let goal = "Lemma l : true = true -> True. Proof.";
    for (user, killer) in [
        (format!("{goal} intro H. change (flag = true) in H. exact I. Qed."), "l"),
        (format!("{goal} unify flag true. trivial. Qed."), "l"),
        (format!("Require Import ssreflect. {goal} rewrite -[true]/(@flag ltac:(exact _)) => _. exact I. Qed."), "l"),
        (format!("Ltac same H := change (flag = true) in H. {goal} intro H. same H. exact I. Qed."), "l"),
        (
            format!(
                "Ltac a t H := change t in H. Ltac b t H := a t H. {goal} intro H. b (flag = true) H. exact I. Qed."
            ),
            "l",
        ),
        (format!("{goal} let x := constr:(eq_refl : flag = true) in idtac. trivial. Qed."), "l"),
        ("Definition l b := match (eq_refl : flag = true), b with |_, true => tt | _, _ => tt end.".to_owned(), "l"),
        ("Axiom a : true = true -> 0 = 1. #[export] Hint Rewrite (a (eq_refl flag)) : db.".to_owned(), "Hint Rewrite"),
        ("Section S. Hypothesis H : eq_refl flag = eq_refl true. End S.".to_owned(), "H"),
        ("Section S. Hypothesis H : flag = true. Lemma l : True. try discriminate H. exact I. Qed. End S.".into(), "l"),
    ] {
        let sandbox = project(&[("A.v", &format!("{CLASS} {INSTANCE} {user}"))]);
        assert_eq!(summary(&cross_checked(&sandbox, "rdeps"))[0], format!("i BTF Killed {killer}"), "{user}");
    }
}

#[test]
fn a_definition_reaches_the_users_of_a_notation_that_drops_it() {
    let text = r#"Definition on := true. Notation "[[ x ]]" := (match (eq_refl : on = true) with _ => x end) (only parsing).
        Definition v := [[ tt ]]."#;
    check(&[("A.v", text)], &["on BTF Killed v"]);
}

#[test]
fn a_mutant_that_leaves_an_obligation_reaches_a_check_that_none_is_left() {
    let text = "Require Import Program. Definition on := true.
        Program Definition s : {b | b = Nat.even O} := on. Fail Next Obligation. Admit Obligations.";
    check(&[("A.v", text)], &["on BTF Killed Fail Next"]);
}

#[test]
fn an_instance_reaches_the_callers_of_a_tactic_or_a_notation_that_computes() {
    let computing = "Ltac give := let b := eval compute in flag in refine b.
        Notation computed x := ltac:(let b := eval compute in x in exact b) (only parsing).";
    let holds = "Lemma l : b = true. Proof. reflexivity. Qed.";
    for user in [
        &format!("Definition b : bool. Proof. give. Defined. {holds}"),
        &format!("Definition b := computed flag. {holds}"),
        "Lemma l : exists b, b = true. Proof. unshelve eexists. give. reflexivity. Qed.",
    ] {
        let sandbox = project(&[("A.v", &format!("{CLASS} {computing} {INSTANCE} {user}"))]);
        assert_eq!(summary(&cross_checked(&sandbox, "rdeps"))[0], "i BTF Killed l");
    }
}

#[test]
fn a_search_newly_succeeds_through_one_side_of_an_equivalence() {
    let text = "Definition small (n : nat) := false. Inductive Ready (n : nat) : Prop := ready.
        Axiom when : forall n, small n = true <-> Ready n. #[export] Hint Resolve -> when : core.
        #[export] Hint Extern 1 (_ = _) => reflexivity : core.
        Lemma l : Ready 1. Proof. auto. constructor. Qed.";
    check(&[("A.v", text)], &["small BFT Killed l"]);
}

#[test]
fn a_rewriting_hint_newly_applies_through_its_condition() {
    let text = "Definition small (n : nat) := false. Parameter cost : nat -> bool.
        Axiom when : forall n, small n = true -> cost n = small n. #[export] Hint Rewrite when using reflexivity : costs.
        Lemma l : cost 1 = cost 1. Proof. autorewrite with costs. exact (eq_refl (cost 1)). Qed.";
    check(&[("A.v", text)], &["small BFT Killed l"]);
}

#[test]
fn a_slice_keeps_an_induction_principle_that_only_the_mutant_needs() {
    let text = "Definition on := true. Unset Elimination Schemes. Inductive t := k.
        Lemma t_ind (P : t -> Prop) : P k -> forall x, P x. Proof. now intros H []. Qed.
        Lemma l (x : t) : on = true \\/ x = k. Proof. auto; induction x; auto. Qed.";
    check(&[("A.v", text)], &["on BTF Survived"]);
}

#[test]
fn the_field_of_a_class_acts_unnamed_only_once_the_class_has_an_instance() {
    let sign = if Toolchain::find(None).unwrap().version < (Version { major: 8, minor: 17 }) { ":>" } else { "::" };
    let classes = format!(
        "Class Known (b : bool) := {{}}. Class Lit := {{ known {sign} Known true }}.
         Definition get (b : bool) {{_ : Known b}} := tt."
    );
    let user = "Require Import Case.A. Lemma l : tt = tt. Proof. change (get true = tt). reflexivity. Qed.";
    let lit = format!("{classes} #[export] Instance lit : Lit. Proof. repeat constructor. Qed.");
    check(&[("A.v", &lit), ("B.v", user)], &["Lit BTF Killed l"]);
    let idle = format!("{classes} #[export] Instance any b : Known b := {{}}.");
    let log = log_of_run(&project(&[("A.v", &idle), ("B.v", user)]));
    assert!(log.contains("passes in the file") && !log.contains("across files"), "{log}");
}

#[test]
fn a_term_that_is_thrown_away_can_lose_its_instance() {
    for end in ["Qed", "Defined"] {
        let text = format!(
            "Class Known (b : bool) := {{ proof : True }}. Definition on (u : unit) := true.
             #[export] Instance known : Known (on tt). Proof. constructor. exact I. {end}.
             Definition get (b : bool) {{_ : Known b}} := tt.
             Lemma l : tt = tt. Proof. change (get true = tt). reflexivity. Qed."
        );
        check(&[("A.v", &text)], &["on BTF Killed l"]);
    }
}
