//! The clauses of `Equations`, in each form that makes the plugin define them differently.

use rocq_mutants_tests::Sandbox;
use rocq_mutants_tests::report::mutants;

const TEXT: &str = "From Equations Require Import Equations.
From Coq Require Import List Arith Lia.
Inductive bit := bit_of (b : bool).
Equations Derive NoConfusion for bit.
Equations unused (n : nat) : bool := unused O := true; unused (S k) := unused k.
Equations small (n : nat) : bool := small n with n <? 2 => { | true => Nat.even n; | false => false }.
Lemma five : small 5 = false. Proof. reflexivity. Qed.
Equations? down n : bool by wf n lt := down n with zerop n := { | left _ => true; | right _ => down (n - 1) }.
Proof. lia. Qed.
Section Members.
  Equations all_in (l : list nat) (f : forall x, In x l -> bool) : bool :=
  | nil, _ := true
  | cons x rest, f := f x _ && all_in rest (fun y _ => f y _).
End Members.
Lemma all_in_refl l f : all_in l f = all_in l f. Proof. funelim (all_in l f); reflexivity. Qed.
Equations outer (n : nat) : bool by wf n lt := outer (S k) := outer k; outer O := inner 2
  where inner (m : nat) : bool := inner _ := true.
";

#[test]
fn clauses_are_mutated_and_only_their_own_lemmas_specify_them() {
    let sandbox = Sandbox::with_files(&[("A.v", TEXT)]);
    let found = mutants(&sandbox.report(&["--operators", "BTF,BFT"]));
    let verdicts: Vec<_> = found.iter().map(|it| format!("{} {}", it.definition, it.status)).collect();
    assert_eq!(verdicts, ["unused NoCoverage", "small Killed", "down Survived", "all_in Survived", "outer NoCoverage"]);
}
