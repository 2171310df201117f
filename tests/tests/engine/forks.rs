//! Mutants that go through a long stretch together, as twins, get the verdicts that they would get alone.

use std::collections::BTreeSet;
use std::sync::Arc;

use rocq_mutants::syntax::{Document, Source};
use rocq_mutants_tests::generated::{idle_instances, long_stretch};

use crate::shortcuts::check;
use crate::{cross_checked_with, project, summary};

const FORKED: &[&str] = &["forked=true"];
const GIVEN_UP: &[&str] = &["forked=true", "twins cannot", "fails unmutated"];
const SPARE: &str = "(b : bool) : b = true \\/ b = false. Proof. destruct b; auto. Qed.";

/// With namesakes that nothing imports, which rule out an overlay.
fn around_a_stretch(before: &str, after: &str) -> String {
    let document = Document::parse(Arc::new(Source::new(before.as_bytes())), Vec::new());
    let definitions = document.items.iter().filter(|item| item.is_mutable());
    let names = BTreeSet::from_iter(definitions.filter_map(|item| Some(&item.command.names.first()?.text)));
    let namesakes: String = names.into_iter().map(|name| format!("Axiom {name} : unit. ")).collect();
    format!("Module Namesakes. {namesakes}End Namesakes. {before}\n{}{after}", long_stretch(""))
}

#[test]
fn twins_take_along_what_names_them_and_each_gets_its_own_verdict() {
    let text = around_a_stretch(
        "Section Flags. Variable A : Type.
           Fixpoint flags (n : nat) (a : A) := match n with O => (true, false, true) | S n => flags n a end.
         End Flags.
         Arguments flags {A}. Notation none := (flags 0 tt). Definition front := fst (fst none).",
        "Lemma starts : front = negb (snd (fst (flags 1 I))). Proof. unfold front. reflexivity. Qed.",
    );
    let expected = ["flags BTF Killed starts", "flags BFT Killed starts", "flags BTF Survived", "flags GME Survived"];
    check(&[("A.v", &text)], &expected, FORKED);
}

#[test]
fn a_twin_that_fails_before_the_fork_hides_no_other() {
    let text = around_a_stretch(
        "Definition both : { b : bool | b = true } * bool := (exist _ true eq_refl, false).",
        "Lemma second : snd both = false. Proof. reflexivity. Qed.",
    );
    check(&[("A.v", &text)], &["both BTF CompileError", "both BFT Killed second"], FORKED);
}

#[test]
fn each_twin_of_a_type_has_its_own_instances() {
    let text = around_a_stretch(
        "Inductive Lit : bool -> Prop := lit : Lit true | spare : Lit false. Existing Class Lit.
         #[export] Existing Instance lit. #[export] Hint Mode Lit + : typeclass_instances.",
        "Lemma found : Lit true. Proof. exact _. Qed.",
    );
    let expected = ["Lit GIC Survived", "Lit BTF Killed found", "Lit BFT Survived"];
    check(&[("A.v", &text)], &expected, FORKED);
}

#[test]
fn a_class_has_twins_unless_it_gives_instances() {
    let class = |sign: &str| {
        let before = format!(
            "Set Warnings \"-future-coercion-class-field\".
             Class Known (b : bool) := {{}}. Class Lit (b : bool) := {{ lit : b = true; known {sign} Known false }}.
             #[export] Hint Mode Lit + : typeclass_instances."
        );
        around_a_stretch(&before, "Lemma holds b `{Lit b} : b = true. Proof. exact lit. Qed.")
    };
    let expected = ["Lit BTF Killed holds", "Lit BFT Survived"];
    check(&[("A.v", &class(":"))], &expected, FORKED);
    check(&[("A.v", &class(":>"))], &expected, &[]);
}

#[test]
fn a_type_that_is_itself_an_instance_has_no_twins() {
    let text = around_a_stretch(
        "Class Test := test : bool -> Prop. Inductive lit : Test := on : lit true. #[export] Existing Instance lit.",
        "Lemma same b : test b -> lit b. Proof. auto. Qed.",
    );
    check(&[("A.v", &text)], &["lit BTF Survived"], &[]);
}

#[test]
fn twins_cross_files_and_functors() {
    let first = "Module Type Base. Definition on := true. Definition free := false. End Base.";
    let second = around_a_stretch(
        "Require Import Case.A.",
        "Module Uses (Import X : Base). Lemma holds : on = true /\\ X.free = free. Proof. auto. Qed. End Uses.",
    );
    let expected = ["Base.on BTF Killed Uses.holds", "Base.free BFT Survived"];
    check(&[("A.v", first), ("B.v", &second)], &expected, &["joined=true", "forked=true"]);
}

#[test]
fn a_namesake_is_not_taken_for_a_twin() {
    let text = around_a_stretch(
        "Module Mine. Definition negb (b : bool) := if b then false else true. End Mine. Import Mine.",
        "Import Coq.Init.Datatypes. Lemma same : Mine.negb false = negb false. Proof. reflexivity. Qed.",
    );
    let expected = ["Mine.negb GIB Killed same", "Mine.negb BFT Survived", "Mine.negb BTF Killed same"];
    check(&[("A.v", &text)], &expected, FORKED);
}

#[test]
fn a_namesake_can_take_the_place_of_a_dropped_constructor() {
    let text = around_a_stretch(
        "Module Old. Inductive t := left_one | right_one. End Old. Import Old.
         Inductive t : nat -> Prop := left_one : t 0 | right_one : t 1.",
        "Lemma some : left_one = left_one /\\ right_one = right_one. Proof. auto. Qed.",
    );
    let sandbox = project(&[("A.v", &text)]);
    let of_the_new = cross_checked_with(&sandbox, "rdeps", "RDC").into_iter().filter(|it| it.definition == "t");
    assert_eq!(of_the_new.map(|it| it.status).collect::<Vec<_>>(), ["Survived", "Survived"]);
}

#[test]
fn a_definition_that_is_used_through_a_signature_is_checked_under_its_own_name() {
    let text = around_a_stretch(
        "Module Type S. Parameter on : bool. End S. Module F (X : S). Definition lit := X.on. End F.
         Module M. Definition on := true. End M.",
        "Module N := F M. Lemma agree : N.lit = M.on. Proof. reflexivity. Qed.",
    );
    check(&[("A.v", &text)], &["M.on BTF Survived"], GIVEN_UP);
}

#[test]
fn a_name_that_coq_generates_is_not_left_to_a_namesake() {
    let text = around_a_stretch(
        "Module Old. Inductive t : Set := a | b (n : nat). End Old. Import Old. Inductive t : Set := a | b (n : nat).",
        "Definition applied := t_ind (fun _ => True) I (fun _ => I).",
    );
    check(&[("A.v", &text)], &["Old.t GIC NoCoverage", "t GIC Killed applied"], &[]);
}

#[test]
fn a_namesake_that_only_a_mutants_proof_reaches_keeps_its_name() {
    let with_hints = around_a_stretch(
        &format!("Lemma spare {SPARE} #[export] Hint Resolve spare : lit. Definition lit := true."),
        "Lemma either : lit = true \\/ lit = false. Proof. first [left; reflexivity | auto with lit]. Qed.",
    );
    check(&[("A.v", &with_hints)], &["lit BTF Survived"], GIVEN_UP);
    let with_argument = around_a_stretch(
        "Lemma spare (lit : bool) : lit = true \\/ lit = false. Proof. destruct lit; auto. Qed. Definition lit := true.",
        "Lemma either : lit = true \\/ lit = false. Proof. first [left; reflexivity | apply spare with (lit:=@id _ lit)]. Qed.",
    );
    check(&[("A.v", &with_argument)], &["lit BTF Survived"], &[]);
}

#[test]
fn a_tactic_is_not_taken_for_a_twin() {
    let text = around_a_stretch(
        "Definition subst := true.",
        "Lemma either b : b = false -> subst = true \\/ b = subst.
         Proof. intros H. first [left; reflexivity | right; cbv; now subst]. Qed.",
    );
    check(&[("A.v", &text)], &["subst BTF Survived"], GIVEN_UP);
}

#[test]
fn a_hypothesis_that_is_named_after_a_field_or_a_variable_keeps_its_name() {
    let after_a_field = around_a_stretch(
        "Record r := { flag : bool; ok : flag = true }.",
        "Lemma either (x : r) : flag x = true \\/ flag x = false.
         Proof. destruct x; simpl; try (left; assumption); right; exact ok0. Qed.",
    );
    check(&[("A.v", &after_a_field)], &["r BTF Survived"], &[]);
    let after_a_variable = around_a_stretch(
        "Module M. Definition n := true. End M. Import M.",
        "Lemma either (n : nat) : M.n = true \\/ M.n = false.
         Proof. induction n; [cbv; auto | first [left; reflexivity | exact IHn]]. Qed.",
    );
    check(&[("A.v", &after_a_variable)], &["M.n BTF Survived"], &[]);
}

#[test]
fn what_a_scheme_declares_keeps_its_name() {
    let text = around_a_stretch(
        "Inductive t := a | b.",
        "Scheme Equality for t. Definition some : t. constructor. Defined.
         Lemma either (x y : t) : some = a \\/ inhabited ({x = y} + {x <> y}).
         Proof. first [left; reflexivity | right; constructor; apply t_eq_dec]. Qed.",
    );
    check(&[("A.v", &text)], &["t GIC Survived"], &[]);
}

#[test]
fn a_word_gets_no_mark_where_the_definition_is_out_of_scope() {
    let text = around_a_stretch(
        "Notation All P := (forall lit : bool, P \\/ lit = true \\/ lit = false).
         Module M. Definition lit := true. End M.",
        "Lemma either : All (M.lit = true). Proof. intro. first [left; reflexivity | destruct lit; auto]. Qed.",
    );
    check(&[("A.v", &text)], &["M.lit BTF Survived"], FORKED);
}

#[test]
fn a_decoy_hides_a_namesake_no_longer_than_its_name_does() {
    let either = "Lemma either : M.lit = true \\/ M.lit = false. Proof. first [left; reflexivity | apply spare]. Qed.";
    let local = format!("Lemma lit {SPARE} Module M. Local Definition lit := true. End M. Import M.");
    check(&[("A.v", &around_a_stretch(&local, &either.replace("spare", "lit")))], &["M.lit BTF Survived"], FORKED);
    let abbreviation = format!(
        "Lemma spare {SPARE}
         Module M. Section S. Definition lit := true. Notation spare := lit. End S. End M. Import M."
    );
    check(&[("A.v", &around_a_stretch(&abbreviation, either))], &["M.lit BTF Survived"], FORKED);
}

#[test]
fn a_definition_that_is_imported_by_name_has_no_twins() {
    let text = around_a_stretch(
        "Module M. Definition lit := true. End M. Import M(lit).",
        "Lemma some : exists b, M.lit = b. Proof. first [exists true; reflexivity | exists lit; reflexivity]. Qed.",
    );
    check(&[("A.v", &text)], &["M.lit BTF Survived"], &[]);
}

#[test]
fn a_twin_keeps_the_instances_about_a_constant_that_it_adds() {
    let before = format!(
        "Class Known (n : nat) := {{}}. Definition size (a b : nat) := (true, a + b). {}
         #[export] Instance sum a b : Known (a + b) := {{}}. #[export] Instance difference a b : Known (a - b) := {{}}.",
        idle_instances("a")
    );
    let text = around_a_stretch(&before, "Lemma known a b : Known (snd (size a b)). Proof. simpl. try exact _. Qed.");
    check(&[("A.v", &text)], &["size BTF Survived", "size NPM Survived"], &["thin=true", "forked=true"]);
}

#[test]
fn a_mutant_can_use_a_word_that_its_record_declares_later() {
    let text = around_a_stretch(
        "Record range := { low : nat; fits : low <= max low 1; min : nat }.",
        "Lemma same (r : range) : low r = low r. Proof. reflexivity. Qed.",
    );
    let found = cross_checked_with(&project(&[("A.v", &text)]), "rdeps", "NMM");
    assert_eq!(summary(&found), ["range NMM Survived"]);
}

#[test]
fn a_message_has_the_users_names() {
    let text = around_a_stretch("Definition lit := true.", "Lemma holds : lit = true. Proof. reflexivity. Qed.");
    let report = project(&[("A.v", &text)]).report(&["--operators", "mcoq"]).to_string();
    assert!(report.contains(r#"with \"lit\""#) && !report.contains("twin"), "{report}");
}
