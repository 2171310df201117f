//! Thin slices, joined files and drifting lemmas: each is really taken, and changes no verdict.

use rocq_mutants_tests::generated::{idle_instances, long_stretch};
use rocq_mutants_tests::{Output, Sandbox};

use crate::{cross_checked, cross_checked_with, project, summary};

/// Checks the verdicts against plain rebuilds, and that only the `taken` shortcuts were needed.
#[track_caller]
pub fn check(files: &[(&str, &str)], expected: &[&str], taken: &[&str]) {
    let sandbox = project(files);
    let log = log_of_run(&sandbox);
    let signs = [
        "thin=true",
        "joined=true",
        "is_faithful=false",
        "overlaid=true",
        "forked=true",
        "twins cannot",
        "fails unmutated",
        "plain rebuilds",
    ];
    assert_eq!(signs.into_iter().filter(|sign| log.contains(sign)).collect::<Vec<_>>(), taken, "{log}");
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), expected);
}

pub fn log_of_run(sandbox: &Sandbox) -> String {
    let mut command = sandbox.command(&["run", "--no-explain", "--operators", "mcoq"]);
    Output::of(command.env("ROCQ_MUTANTS_LOG", "debug")).stderr
}

#[test]
fn a_thin_slice_keeps_the_instance_that_only_the_mutant_needs() {
    let text = format!(
        "Class Known (b : bool) := {{}}. Definition on := true. {}
         #[export] Instance : Known (Nat.even 0) := {{}}. #[export] Instance : forall b, Known (negb b) := {{}}.
         Class Either (b : bool) := {{}}. #[export] Instance : Either (Nat.even 0) := {{}}.
         #[export] Instance fallback b : Known (negb (negb b)) -> Either b | 9 := {{}}.
         Lemma found : Either on. Proof. unfold on. exact _. Qed.",
        idle_instances("a")
    );
    check(&[("A.v", &text)], &["on BTF Survived"], &["thin=true"]);
}

#[test]
fn a_thin_slice_keeps_an_instance_whose_output_is_in_no_goal() {
    let text = format!(
        "Inductive spare := one. Class Maps (b : bool) (t : Type) := {{}}. #[export] Hint Mode Maps + - : typeclass_instances.
         Definition on (n : unit) := true.
         {} #[export] Instance : forall b, Maps b spare | 9 := {{}}.
         #[export] Instance : Maps (Nat.even 0) unit := {{}}.
         Lemma found : exists t, inhabited (Maps (on tt) t). Proof. eexists. constructor. exact _. Qed.",
        idle_instances("a")
    );
    check(&[("A.v", &text)], &["on BTF Survived"], &["thin=true"]);
}

#[test]
fn a_thin_slice_keeps_the_coercions_structures_and_arguments_that_a_statement_needs() {
    let text = format!(
        "Definition on := true. {}
         Module Pointed. Structure type := Pack {{ sort : Type; point : sort }}.
           Module Exports. Coercion sort : type >-> Sortclass. End Exports. End Pointed.
         Export Pointed.Exports. Inductive key := k. Canonical key_pointed := Pointed.Pack key k.
         Definition with_point (T : Pointed.type) (_ : T) := on. Arguments with_point {{T}} _.
         Section Unused. Variable n : nat. End Unused.
         Lemma holds : with_point k = true. Proof. reflexivity. Qed.",
        idle_instances("a")
    );
    check(&[("A.v", &text)], &["on BTF Killed holds"], &["thin=true"]);
}

#[test]
fn joined_files_import_export_and_require_as_they_do_apart() {
    let files = [
        ("A.v", "Require Import List. Definition on := true. Definition free := false."),
        ("B.v", "From Case Require Export A. Require Bool. Definition on := negb A.on."),
        ("C.v", "Require Import Bool Case.B. Lemma off : on = false /\\ free = free. Proof. auto. Qed."),
    ];
    check(&files, &["on BTF Killed off", "free BFT Survived"], &["joined=true"]);
}

#[test]
fn files_that_cannot_be_read_as_modules_are_compiled_apart() {
    let files = [
        ("A.v", "Definition on := true. Definition free := false."),
        ("B.v", "Require Case.A. Lemma holds : Case.A.on = true /\\ Case.A.free = A.free. Proof. auto. Qed."),
    ];
    check(&files, &["on BTF Killed holds", "free BFT Survived"], &["joined=true", "fails unmutated"]);
}

#[test]
fn a_proof_gets_no_hint_from_a_file_that_it_does_not_require() {
    let hint = "Require Import Case.A. Axiom any : forall b, b = true. Global Hint Resolve any : core.
        Lemma weak : on = on. Proof. reflexivity. Qed.";
    let strong = "Require Import Case.A. Definition far := on. Lemma holds : far = true. Proof. solve [auto]. Qed.";
    let sandbox = project(&[("A.v", "Definition on := true."), ("B.v", hint), ("C.v", strong), ("D.v", hint)]);
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), ["on BTF Killed holds"]);
}

#[test]
fn open_obligations_end_a_joined_file() {
    let program = "Require Import Case.A Program.Tactics. Program Definition sure : {b : bool | b = Nat.even 0} := on.";
    let files = [("A.v", "Definition on := true."), ("B.v", program)];
    let found = summary(&cross_checked(&project(&files), "rdeps"));
    assert!(found.contains(&"on BTF Killed sure".to_owned()), "{found:?}");
}

#[test]
fn a_mutant_can_name_what_its_original_does_not() {
    let first =
        "Definition minus' := Nat.sub. Notation \"a - b\" := (minus' a b) : nat_scope. Definition sum a b := a + b.";
    let files = [("A.v", first), ("B.v", "Require Import Case.A. Lemma weak : sum = sum. Proof. reflexivity. Qed.")];
    check(&files, &["sum NPM Survived"], &["joined=true"]);
}

#[test]
fn a_lemma_that_takes_another_hypothesis_is_followed_to_its_users() {
    let file = |user: &str| {
        format!(
            "Definition on := true. Section S. Hypothesis absurd : False.
             Lemma inner : on = true. Proof. first [reflexivity | elim absurd]. Qed. End S. {user}"
        )
    };
    let (needs_it, ignores_it) = ("pose proof (eq_sym inner)", "pose proof inner");
    let user = |step: &str| format!("Lemma user : True. Proof. {step}. exact I. Qed.");
    check(&[("A.v", &file(&user(needs_it)))], &["on BTF Killed user"], &[]);
    let later = format!("Require Import Case.A. {}", user(needs_it));
    check(&[("A.v", &file("")), ("B.v", &later)], &["on BTF Killed user"], &["joined=true"]);
    check(&[("A.v", &file(&user(ignores_it)))], &["on BTF Survived"], &[]);
}

#[test]
fn a_kill_is_not_taken_from_a_drifted_lemmas_old_statement() {
    let first = "Definition on := true. Section S. Hypothesis h : False.
        Lemma inner : on = false. Proof. first [reflexivity | elim h]. Qed. End S.";
    let second = "Require Import Case.A.
        Lemma user : on = false \\/ on = true. Proof. first [left; exact inner | right; reflexivity]. Qed.";
    let found = summary(&cross_checked(&project(&[("A.v", first), ("B.v", second)]), "rdeps"));
    assert_eq!(found[0], "on BTF Survived");
}

#[test]
fn a_lemma_that_can_lose_a_hypothesis_is_run_before_its_user() {
    let section = "Create HintDb own. Section S. Hypothesis h : true = snd d.
        Lemma inner : snd d = snd d. Proof. unfold d in *. assumption || reflexivity. Qed.
        Lemma outer : snd d = snd d. Proof. exact inner. Qed.
        Hint Resolve inner : own. Lemma hinted : snd d = snd d. Proof. auto with nocore own. Qed. End S.";
    for used in ["inner", "outer", "hinted"] {
        let user = format!(
            "Lemma user : fst d = true /\\ snd d = snd d. Proof. split; [reflexivity | apply {used}; reflexivity]. Qed."
        );
        let (definition, stretch) = ("Definition d := (true, true).", long_stretch(""));
        let [later, last] =
            [format!("Require Export Case.A. {section} {stretch}"), format!("Require Import Case.B. {user}")];
        let whole = [definition, section, &user].join(" ");
        for files in [&[("A.v", &*whole)][..], &[("A.v", definition), ("B.v", &later), ("C.v", &last)]] {
            let found = cross_checked_with(&project(files), "rdeps", "BTF");
            assert_eq!(summary(&found), ["d BTF Killed user", "d BTF Survived"]);
        }
    }
}

#[test]
fn a_lemma_that_can_gain_a_hypothesis_is_run_before_its_user() {
    let text = "Definition d := (true, true). Section S. Hypothesis h : snd d = snd d.
        Lemma inner : True. Proof. first [assert (snd d = true) by reflexivity | destruct h]; exact I. Qed. End S.
        Lemma user : fst d = true /\\ (snd d = true \\/ True).
        Proof. split; [reflexivity | first [left; reflexivity | right; exact (inner eq_refl)]]. Qed.";
    let found = cross_checked_with(&project(&[("A.v", text)]), "rdeps", "BTF");
    assert_eq!(summary(&found), ["d BTF Killed user", "d BTF Survived"]);
}

#[test]
fn a_thin_slice_keeps_an_instance_about_what_only_the_mutant_mentions() {
    let text = format!(
        "Class Cost (n : nat) := cost : bool. Definition f a b := a + b. {}
         #[export] Instance any n : Cost n | 9 := Nat.even 0.
         #[export] Instance dear a b : Cost (a - b) := Nat.even 1.
         Lemma found (a b : nat) : True. Proof. pose (n := f a b). cbv delta [f] beta in n.
           let v := eval cbv delta [n] in n in pose (c := @cost v _). assert (c = true) by reflexivity. exact I. Qed.",
        idle_instances("a")
    );
    let found = summary(&cross_checked(&project(&[("A.v", &text)]), "rdeps"));
    assert!(found[0].starts_with("f NPM Killed"), "{found:?}");
}

#[test]
fn what_joining_breaks_in_the_first_file_is_no_kill() {
    let weak =
        |library: &str| format!("Require Import Case.{library}. Lemma weak : alias = alias. Proof. reflexivity. Qed.");
    let files = [("A.v", "Definition on := true. Definition alias := Case.A.on."), ("B.v", &weak("A"))];
    check(&files, &["on BTF Survived"], &["joined=true"]);
    let files = [("Prop.v", "Require Bool. Definition alias := true."), ("B.v", &weak("Prop"))];
    check(&files, &["alias BTF Survived"], &["joined=true"]);
}

#[test]
fn a_proof_gets_no_hint_from_a_file_that_is_required_after_it() {
    let hint = "Require Import Case.A. Axiom any : on = true. Global Hint Resolve any : core.";
    let user = "Require Import Case.A. Lemma holds : on = true. Proof. solve [auto]. Qed.
        Require Import Case.B. Lemma weak : on = on. Proof. reflexivity. Qed.";
    let sandbox = project(&[("A.v", "Definition on := true."), ("B.v", hint), ("C.v", user)]);
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), ["on BTF Killed holds"]);
}

#[test]
fn a_changed_instance_reaches_an_evaluation_through_other_instances_and_aliases() {
    let chain = "#[export] Instance by_flag A {F : Flag A} : Shown A := { shown _ := @flag A F }.
        #[export] Instance i : Flag unit := { flag := true }. Definition v := Eval compute in shown tt.";
    let local = "Section S. #[local] Instance i : Flag unit := { flag := true }.
        Definition v := Eval compute in @flag unit _. End S.";
    let alias = "Definition t := unit. #[export] Instance i : Flag t := { flag := true }.
        Definition v := Eval compute in @flag unit _.";
    for uses in [chain, local, alias] {
        let text = format!(
            "Class Flag (A : Type) := {{ flag : bool }}. Class Shown (A : Type) := {{ shown : A -> bool }}.
             {uses} Lemma holds : v = true. Proof. reflexivity. Qed."
        );
        check(&[("A.v", &text)], &["i BTF Killed holds"], &[]);
    }
}

/// `B.v` and `C.v` have an instance each. Only the one in `C.v` passes on its argument.
fn check_rivals(locality: &str, more: &[(&str, &str)], taken: &[&str]) {
    let constant = format!("Require Import Case.Class. #[{locality}] Instance : Pick := fun _ => Nat.even 2.");
    let rivals = [
        // The namesake rules out an overlay.
        ("A.v", "Module Namesake. Axiom on : unit. End Namesake. Definition on := true."),
        ("Class.v", "Class Pick := pick : bool -> bool."),
        ("B.v", &constant),
        ("C.v", "Require Import Case.Class Case.A. #[global] Instance : Pick := fun b => b."),
    ];
    check(&[&rivals, more].concat(), &["on BTF Killed holds"], taken);
}

#[test]
fn joining_gives_no_goal_another_instance() {
    let holds = "Lemma holds : pick on = true. Proof. reflexivity. Qed.";
    let loaded_first = format!("Require Import Case.Class Case.A. Require Case.B Case.C. {holds}");
    check_rivals("global", &[("D.v", &loaded_first)], &[]);
    let imported_first = format!("Require Import Case.Class Case.A Case.B. Require Case.C. {holds}");
    check_rivals("export", &[("D.v", &imported_first)], &[]);
    let sibling = "Require Import Case.Class Case.A Case.C. Definition picked := pick on.";
    let both = "Require Import Case.E Case.D. Lemma holds : picked = true. Proof. reflexivity. Qed.";
    let stranger =
        "Require Case.A. Require Import Case.C Case.Class. #[global] Instance : Pick := fun _ => Nat.even 2.";
    check_rivals("local", &[("D.v", stranger), ("E.v", sibling), ("F.v", both)], &[]);
}

#[test]
fn a_file_is_not_joined_under_a_modules_name() {
    let files = [
        ("A.v", "Module B. Definition on := Nat.even 2. End B."),
        ("B.v", "Definition on := true."),
        ("C.v", "Require Import Case.A. Require Case.B. Lemma holds : B.on = true. Proof. reflexivity. Qed."),
    ];
    check(&files, &["on BTF Killed holds"], &[]);
}

const EITHER_WAY: &str = "Definition All (P : Prop) := forall lit : bool, P \\/ lit = true \\/ lit = false.";

#[test]
fn files_are_not_joined_if_that_could_rename_a_hypothesis() {
    let first = format!("(* mutants: skip *) {EITHER_WAY} Definition lit := true.");
    let second = "Require Import Case.A.
        Lemma either : All (lit = true). Proof. intro. first [left; reflexivity | destruct lit; auto]. Qed.";
    let expected = ["All BTF Ignored", "All BFT Ignored", "lit BTF Survived"];
    check(&[("A.v", &first), ("B.v", second)], &expected, &[]);
    let named = second.replace("intro.", "intros lit.");
    check(&[("A.v", &first), ("B.v", &named)], &expected, &[]);
    let kept = named.replace("destruct lit; auto", "generalize lit; intros []; auto");
    check(&[("A.v", &first), ("B.v", &kept)], &expected, &["joined=true"]);
}

#[test]
fn a_slice_keeps_the_item_that_gives_a_hypothesis_its_number() {
    let text = format!(
        "(* mutants: skip *) {EITHER_WAY} Definition on := true. Definition lit := tt.
         Lemma either : All (on = true). Proof. intro. first [left; reflexivity | destruct lit0; auto]. Qed."
    );
    check(&[("A.v", &text)], &["All BTF Ignored", "All BFT Ignored", "on BTF Survived"], &[]);
}

#[test]
fn files_that_cannot_be_joined_with_each_other_are_tried_in_turn() {
    let weak = "Require Import Case.A. Lemma same : on = on. Proof. reflexivity. Qed.";
    let strong = "Require Import Case.A. Lemma holds : on = true. Proof. reflexivity. Qed.";
    let sandbox = project(&[("A.v", "Definition on := true."), ("B.v", weak), ("C.v", weak), ("D.v", strong)]);
    let log = log_of_run(&sandbox);
    assert!(log.contains("joined=true") && !log.contains("files=3"), "{log}");
    assert_eq!(summary(&cross_checked(&sandbox, "rdeps")), ["on BTF Killed holds"]);
}

#[test]
fn a_thin_slice_keeps_an_option_that_outlasts_its_section() {
    let text = format!(
        "Definition on := true. {} Section S. Set Default Proof Using \"Type\". End S.
         Section T. Hypothesis absurd : False. Lemma holds : on = true. Proof. easy. Qed. End T.",
        idle_instances("a")
    );
    check(&[("A.v", &text)], &["on BTF Killed holds"], &["thin=true"]);
}

#[test]
fn no_shortcut_gives_a_command_another_reason_to_fail() {
    let qualified = "Require Case.A. Fail Check (eq_refl : Case.A.on = false).";
    let thinned = format!(
        "Definition on := true. Class Known (b : bool) := {{}}. {}
         #[export] Instance : Known (Nat.even 1) := {{}}. Fail Definition found : Known on := _.",
        idle_instances("a")
    );
    for files in [&[("A.v", "Definition on := true."), ("B.v", qualified)][..], &[("A.v", &thinned)]] {
        assert_eq!(cross_checked(&project(files), "rdeps")[0].status, "Killed");
    }
}

#[test]
fn a_failed_instance_search_is_repeated_on_a_full_slice_that_is_still_joined() {
    let first = "Class Known (b : bool) := {}. Definition on := true.";
    let second = format!(
        "Require Import Case.A. {} #[export] Instance : Known true := {{}}.
         Lemma found : Known on. Proof. exact _. Qed.",
        idle_instances("a")
    );
    let log = log_of_run(&project(&[("A.v", first), ("B.v", &second)]));
    let failures = log.lines().filter(|line| line.contains("failures across files") && line.contains("BTF"));
    let shortcuts = failures.map(|line| ["thin=true", "joined=true"].map(|sign| line.contains(sign)));
    assert_eq!(Vec::from_iter(shortcuts), [[true, true], [false, true]], "{log}");
}
