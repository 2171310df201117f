//! A mutant that is declared again beside its targets gets the verdict that it would get in its own place.

use rocq_mutants_tests::generated::long_stretch;

use crate::shortcuts::{check, log_of_run};
use crate::{cross_checked_with, project, summary};

const OVERLAID: &[&str] = &["overlaid=true"];
const JOINED: &[&str] = &["joined=true", "forked=true"];
const UNFAITHFUL: &[&str] = &["joined=true", "is_faithful=false", "forked=true"];
const ALL: &[&str] = &["joined=true", "overlaid=true"];

fn one_file(before: &str, after: &str) -> String {
    format!("{before}\n{}{after}", long_stretch(""))
}

#[track_caller]
fn check_in_file(before: &str, after: &str, expected: &[&str], taken: &[&str]) {
    check(&[("A.v", &one_file(before, after))], expected, taken);
}

/// A long file lies between the two.
#[track_caller]
fn check_across_files(first: &str, last: &str, expected: &[&str], taken: &[&str]) {
    let [between, last] =
        [format!("Require Export Case.A. {}", long_stretch("")), format!("Require Import Case.B. {last}")];
    check(&[("A.v", first), ("B.v", &between), ("C.v", &last)], expected, taken);
}

fn verdicts_in_file(before: &str, after: &str, operator: &str) -> Vec<String> {
    summary(&cross_checked_with(&project(&[("A.v", &one_file(before, after))]), "rdeps", operator))
}

#[test]
fn copies_bring_their_sections_settings_and_users() {
    let first = "Set Implicit Arguments.
         Section Flags. Variable A : Type. Notation same := (fun x : A => x).
           Definition flags (a : A) := (true, false, same a).
         End Flags.
         Definition front (A : Type) (a : A) := fst (fst (flags a)). Arguments front A a : clear implicits.";
    let last = "Lemma starts : front unit tt = true /\\ A.flags I = flags I. Proof. split; reflexivity. Qed.";
    check_across_files(first, last, &["flags BTF Killed starts", "flags BFT Survived"], ALL);
}

#[test]
fn a_mutant_is_valid_only_if_it_is_so_in_its_own_place() {
    let before = "Definition both : { b : bool | b = true } * bool := (exist _ true eq_refl, false).";
    let after = "Lemma second : snd both = false. Proof. reflexivity. Qed.";
    check_in_file(before, after, &["both BTF CompileError", "both BFT Killed second"], OVERLAID);
}

#[test]
fn a_copy_does_not_overtake_a_later_instance_or_hint() {
    let instances = "Class Flag := flag : bool. #[export] Instance early : Flag := true.
         #[export] Instance late : Flag := Nat.even 2.";
    let after = "Lemma holds : flag = true /\\ early = early. Proof. split; reflexivity. Qed.";
    check_in_file(instances, after, &["early BTF Survived"], &[]);
    let hints = "Inductive Seen : bool -> Prop := seen b : Seen b. Definition lit := true.
         Lemma early : Seen lit. Proof. constructor. Qed. #[export] Hint Resolve early : core.
         Lemma late : Seen (Nat.even 2). Proof. constructor. Qed. #[export] Hint Resolve late : core.";
    let after = "Lemma holds : lit = lit /\\ exists b, Seen b /\\ b = true.
         Proof. split; [reflexivity | eexists; split; [eauto | reflexivity]]. Qed.";
    check_in_file(hints, after, &["lit BTF Survived"], &[]);
}

#[test]
fn the_members_of_a_functor_are_copied_into_the_one_that_applies_it() {
    let first = "Module Type S. Parameter b : bool. End S.
         Module F (Import X : S). Definition lit := orb true b. Definition idle := orb b false. End F.";
    let last = "Module G (Import X : S). Module Import M := F X.
         Lemma holds : lit = true /\\ M.idle = idle. Proof. split; reflexivity. Qed. End G.";
    check_across_files(first, last, &["F.lit BTF Killed G.holds", "F.idle BFT Survived"], ALL);
}

#[test]
fn a_coercion_or_a_structure_is_not_shadowed() {
    let coercion = "Inductive t := k. Definition lit (_ : t) := true. Coercion lit : t >-> bool.";
    check_in_file(coercion, "Lemma same : lit k = k. Proof. reflexivity. Qed.", &["lit BTF Survived"], &[]);
    let structure = "Structure s := { key : Type; value : bool }. Definition lit := true.
         Canonical u := {| key := unit; value := lit |}. Definition of {x : s} (_ : key x) := value x.";
    check_in_file(structure, "Lemma same : of tt = lit. Proof. reflexivity. Qed.", &["lit BTF Survived"], &[]);
}

#[test]
fn a_local_hint_is_not_left_with_the_original() {
    let before = "Definition lit := true. Inductive Seen : bool -> Prop := seen b : Seen b.
         Lemma lit_seen : Seen lit. Proof. constructor. Qed. #[local] Hint Resolve lit_seen : core.";
    let after = "Lemma again : Seen lit. Proof. solve [auto]. Qed.";
    check_in_file(before, after, &["lit BTF Survived"], &[]);
}

#[test]
fn a_namesake_is_not_shadowed() {
    let before = "Module Left. Definition lit := true. Definition same := lit. End Left.
         Module Right. Definition lit := Nat.even 2. End Right. Import Left Right.";
    let after = "Lemma holds : lit = true /\\ same = same. Proof. split; reflexivity. Qed.";
    check_in_file(before, after, &["Left.lit BTF Survived"], &[]);
}

#[test]
fn an_installed_namesake_is_not_shadowed() {
    let before = "Module Mine. Definition negb (b : bool) := match b with true => false | _ => Nat.even 2 end.
         Definition same := negb. End Mine. Import Mine Coq.Init.Datatypes.";
    let after = "Lemma holds : negb true = false /\\ same = same. Proof. split; reflexivity. Qed.";
    let expected = ["Mine.negb BFT Survived", "Mine.negb GME Survived"];
    check_in_file(before, after, &expected, &["is_faithful=false"]);
}

#[test]
fn a_copy_that_means_something_else_beside_its_lemma_kills_nothing() {
    let masked = |term: &str| format!("Definition d := orb true ({term}).");
    let holds = "Lemma holds : d = true. Proof. reflexivity. Qed.";
    let flags = "Class Flag := flag : bool. #[export] Instance one : Flag := Nat.even 2.";
    for before in [
        masked("Nat.eqb (pred 3) 2") + " Definition pred (n : nat) := n.",
        format!(
            "Require Import BinInt. {} Open Scope Z_scope.",
            masked("match 1 - 2 with 0 => Nat.even 2 | _ => Nat.even 1 end")
        ),
        format!("{flags} {} #[export] Instance two : Flag := Nat.even 1.", masked("flag")),
    ] {
        assert_eq!(verdicts_in_file(&before, holds, "BTF"), ["d BTF Survived"]);
    }
}

#[test]
fn a_mutant_that_means_something_else_beside_its_lemma_is_not_killed_there() {
    let before = "Definition d (n : nat) := n + n. Notation \"a - b\" := (Nat.pow a b) : nat_scope.";
    let after = "Lemma holds : d (pred 1) = pred 1. Proof. reflexivity. Qed.";
    check_in_file(before, after, &["d NPM Survived"], OVERLAID);
}

#[test]
fn a_user_of_the_mutant_infers_no_later_instance() {
    let before = "Class Known (b : bool) := value : nat. Definition d := true.
         #[export] Instance yes : Known true := 2. #[export] Instance no : Known false := 2.
         Definition user := @value d _. #[export] Instance later : Known false := 3.";
    let after = "Lemma holds : user = 2. Proof. reflexivity. Qed.";
    assert_eq!(verdicts_in_file(before, after, "BTF")[0], "d BTF Survived");
}

#[test]
fn a_notation_or_a_tactic_is_not_read_again() {
    let before = "Definition both (a b : bool) := if a then (if b then true else b) else a.
         Infix \"&&\" := both. Open Scope bool_scope.";
    let after = "Lemma holds : (Nat.even 2 && Nat.even 2) = true /\\ both = both. Proof. split; reflexivity. Qed.";
    let with_tactic = "Require Import PeanoNat. Import Nat. Definition both (n : nat) := true.
         Ltac either := first [left; unfold both; reflexivity | right; apply add_0_r]. Require Import BinInt. Import Z.";
    let by_tactic = "Lemma holds (n : nat) : both n = true \\/ (n + 0 = n)%nat. Proof. either. Qed.";
    for (before, after) in [(before, after), (with_tactic, by_tactic)] {
        assert_eq!(verdicts_in_file(before, after, "BTF"), ["both BTF Survived"]);
    }
}

#[test]
fn a_copy_puts_nothing_in_force_that_was_not() {
    let class = "Class Flag := flag : bool.";
    let usual = "Module Usual. #[export] Instance usual : Flag := Nat.even 2. End Usual.";
    let other = "Module Other. #[export] Instance other : Flag := true. End Other.";
    let after = "Lemma holds : flag = true /\\ Other.other = Other.other. Proof. split; reflexivity. Qed.";
    for imports in ["Import Usual.", "Import Other Usual."] {
        check_in_file(&[class, usual, other, imports].join(" "), after, &["Other.other BTF Survived"], &[]);
    }
    let before =
        "Definition d := true. Module Other. Notation \"a && b\" := (andb d (andb a b)) : bool_scope. End Other.";
    let after = "Open Scope bool_scope. Lemma holds : true && true = true /\\ d = d. Proof. split; reflexivity. Qed.";
    check_in_file(before, after, &["d BTF Survived"], &[]);
}

#[test]
fn a_dropped_constructor_can_become_a_variable() {
    let before = "Inductive t : nat -> Prop := low : t 0 | high : t 1.";
    let after = "Lemma some : True.
         Proof. pose (fun x : t 0 => match x return True with low => I | _ => I end). exact I. Qed.";
    assert_eq!(verdicts_in_file(before, after, "RDC").len(), 2);
}

#[test]
fn a_copy_does_not_take_the_name_of_a_hypothesis() {
    let last = "Lemma either : forall n : nat, A.n = true \\/ A.n = false.
         Proof. intros. first [left; reflexivity | destruct n as [|?]; cbv; auto]. Qed.";
    check_across_files("Definition n := true.", last, &["n BTF Survived"], &[]);
    let last = "Lemma either : forall n : nat, forall n : nat, A.n0 = true \\/ A.n0 = false.
         Proof. intros. first [left; reflexivity | right; destruct n0 as [|?]; reflexivity]. Qed.";
    check_across_files("Definition n0 := true.", last, &["n0 BTF Survived"], &[]);
}

#[test]
fn a_copy_is_not_made_where_its_section_has_changed_what_it_names() {
    let first =
        "Section S. Variable n : nat. Definition pair (m : nat) := (n, m). Definition lit := (true, pair 2). End S.";
    let last = "Lemma holds : fst (lit 1) = true. Proof. reflexivity. Qed.";
    check_across_files(first, last, &["lit BTF Killed holds"], JOINED);
}

#[test]
fn a_message_has_the_users_names() {
    let text = one_file("Definition lit := true.", "Lemma holds : A.lit = true. Proof. reflexivity. Qed.");
    let report = project(&[("A.v", &text)]).report(&["--operators", "mcoq"]).to_string();
    assert!(report.contains(r#"with \"lit\""#) && !report.contains("Overlay"), "{report}");
}

#[test]
fn a_local_instance_is_not_declared_again() {
    let first = "Class Flag := flag : bool. #[local] Instance usual : Flag := Nat.even 1. Definition d := true.";
    let last =
        "#[local] Instance usual : Flag := Nat.even 2. Lemma holds : orb d usual = true. Proof. reflexivity. Qed.";
    check_across_files(first, last, &["d BTF Survived"], ALL);
}

#[test]
fn a_copy_keeps_its_implicit_arguments_and_its_principles() {
    let first =
        "Definition d := true. Lemma any (n : nat) (same : n = n) : orb d (negb d) = true. Proof. reflexivity. Qed.";
    let last = "Set Implicit Arguments. Lemma either : d = true \\/ orb d (negb d) = true.
         Proof. first [left; reflexivity | right; exact (any 0 eq_refl)]. Qed.";
    check_across_files(first, last, &["d BTF Survived"], UNFAITHFUL);
    let last = "Unset Elimination Schemes. Lemma either b (x : t b) : b = true \\/ b = false.
         Proof. first [left; destruct x; reflexivity | right; induction x; reflexivity]. Qed.";
    check_across_files("Inductive t : bool -> Set := k : t true.", last, &["t BTF Survived"], UNFAITHFUL);
}

#[test]
fn a_principle_of_a_copy_hides_no_namesake() {
    let last = "Definition t_rec := Nat.even 2. Lemma either b (x : t b) : b = true \\/ b = false.
         Proof. destruct x; first [left; reflexivity | right; pose (negb t_rec); reflexivity]. Qed.";
    check_across_files("Inductive t : bool -> Set := k : t true.", last, &["t BTF Survived"], &["joined=true"]);
}

#[test]
fn a_mutant_is_not_taken_for_one_that_has_a_namesake_in_it() {
    let own = "Module Early. Definition sub := Nat.sub. End Early. Infix \"-\" := Early.sub : nat_scope.";
    for earlier in ["", own] {
        let before = format!(
            "{earlier} Definition d (n : nat) := n + n. Definition sub := Nat.pow. Infix \"-\" := sub : nat_scope."
        );
        let after = "Lemma holds : d (pred 1) = pred 1. Proof. reflexivity. Qed.";
        check_in_file(&before, after, &["d NPM Survived"], OVERLAID);
    }
}

#[test]
fn a_mutant_can_use_what_its_section_has_declared() {
    let before =
        "Section S. Context {A : Type}. Definition same (a : A) := a. Definition lit (a : A) := (true, same a). End S.";
    let after = "Lemma holds : fst (lit tt) = true. Proof. reflexivity. Qed.";
    let log = log_of_run(&project(&[("A.v", &one_file(before, after))]));
    let failures = Vec::from_iter(log.lines().filter(|line| line.contains("failures in the file")));
    assert!(matches!(failures[..], [only] if only.contains("overlaid=true")), "{log}");
}
