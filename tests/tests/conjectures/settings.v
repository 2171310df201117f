Require Import ssreflect ssrbool ssrfun ZArith.
Set Implicit Arguments. Set Maximal Implicit Insertion. Set Universe Polymorphism. Set Primitive Projections.
Set Default Goal Selector "!". Set Default Proof Using "Type". Set Mangle Names. Set Printing All.
Set Printing Width 20. Set Printing Depth 3. Set Warnings "+all".
Open Scope Z_scope.
Definition plan := 1. Definition Step := 2. Definition I := 3.
Ltac head := fail.

Record box := Box { content : nat }.
Conjecture projections : forall b, content b = 0%nat. (* => refuted by b := {| content := 1 |} *)
Conjecture coerced : forall a b : bool, a || b -> a. (* => refuted by a := false, b := true *)
Conjecture hidden : commutative Z.sub. (* => refuted by x := 0, y := 1 *)
Conjecture pointwise : negb \o negb =1 id. (* => passed 2 cases *)

Section Using.
  Variable k : Z.
  Hypothesis positive : 0 < k.
  Lemma needs_the_hypothesis : k <> 0. (* => passed *)
  Proof using positive. Admitted.
End Using.
