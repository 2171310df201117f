//! The ways in which a change travels through functors, signatures and their copies.

use crate::verdicts::{check, check_all_killed};

/// A signature, and a module for it whose one field is mutated.
const ARGUMENT: &str = "Module Type T. Parameter v : bool. End T. Module A. Definition v := true. End A.";

#[test]
fn a_functor_checks_its_argument() {
    let functor = "Module F (X : T). Lemma t : True. Proof. exact I. Qed. End F.";
    check_all_killed(&[
        &format!(
            "Module Type T. Definition d := true. End T. {functor} Module M. Definition d := Nat.even 2. End M. Module N := F M."
        ),
        &format!(
            "Module Type T. Definition d := Nat.even 2. End T. {functor} Module M. Definition d := true. Include F. End M."
        ),
    ]);
}

#[test]
fn a_functors_member_is_followed_through_its_copies() {
    let start = "Module Type S. Parameter on : bool. End S. Module A. Definition on := Nat.even 2. End A.
                 Module F (X : S). Definition own := true. Definition on := andb X.on own. End F. Module B := F A.";
    let up = "Module G (X : S). Definition up := X.on. End G.";
    let holds = |term: &str| format!("Lemma holds : {term} = Nat.even 2. Proof. reflexivity. Qed.");
    check_all_killed(&[
        &format!("{start} Import B. {}", holds("own")),
        &format!("{start} {up} Module C := G B. {}", holds("C.up")),
        &format!("{start} {up} Module C. Include B. Include G. End C. {}", holds("C.up")),
        &format!("{start} Module G (X : S). Module In := F X. End G. Module C := G A. {}", holds("C.In.on")),
        &format!("{start} Module Type T. Definition own := Nat.even 2. End T. Module C <: T := F A."),
        &format!("{start} Module Type T. Definition own := Nat.even 2. End T. Module C <: T. Include B. End C."),
    ]);
}

#[test]
fn a_lemma_about_one_member_of_a_functor_does_not_specify_another() {
    let text = "Module Type S. End S. Module A. End A.
                Module F (X : S). Definition used := true. Definition idle := true. End F. Module B := F A.
                Lemma holds : B.used = B.used. Proof. reflexivity. Qed.";
    check(&[("A.v", text)], &["F.used BTF Survived", "F.idle BTF NoCoverage"]);
}

#[test]
fn a_parameter_holds_what_its_signature_is_given() {
    let holds = "Lemma holds : X.v = Nat.even 2. Proof. reflexivity. Qed.";
    check_all_killed(&[
        &format!("{ARGUMENT} Module F (X : T with Definition v := A.v). {holds} End F."),
        &format!("{ARGUMENT} Module Type S (Y : T). Definition v := Y.v. End S. Module F (X : S A). {holds} End F."),
        &format!(
            "Module Type E. End E. Module Type S (Y : E). Definition v := true. End S.
             Module F (G : S) (Y : E). Module X := G Y. {holds} End F."
        ),
    ]);
}

#[test]
fn a_copied_functor_still_checks_its_argument() {
    let start = "Module Type E. End E. Module None. End None. Module Type T. Definition d := true. End T.
                 Module A. Definition d := Nat.even 2. End A. Module F (U : E) (X : T). Definition e := tt. End F.";
    check_all_killed(&[
        &format!("{start} Module G := F. Module M := G None A."),
        &format!("{start} Module G := F None. Module M := G A."),
    ]);
}

#[test]
fn what_is_named_through_an_application_has_its_argument() {
    let start = format!(
        "{ARGUMENT} Module B. Definition w := Nat.even 2. End B.
         Module F (X : T). Module Type S. Definition w := X.v. End S. Module Inner (Y : S). End Inner.
           Ltac give := let b := eval compute in X.v in exists b. End F. Module M := F A."
    );
    check_all_killed(&[
        &format!("{start} Module N : M.S := B."),
        &format!("{start} Import M. Module N := Inner B."),
        &format!("{start} Module G (Y : M.S). End G. Module N := G B."),
        &format!("{start} Lemma found : exists b, b = Nat.even 2. Proof. M.give. reflexivity. Qed."),
    ]);
}
