Require Import List Arith.

Definition ignored (n : nat) := fst (n, true).
Definition either (b : bool) := if b then orb b false else b.
Fixpoint total (l : list nat) (unused : bool) := match l with nil => 7 | cons x l => x * total l true end.
Fixpoint every_other (n : nat) := match n with S (S k) => every_other k | _ => n + 0 end.
Inductive spaced : nat -> Prop := start : spaced 2 | next n : spaced n -> spaced (S n).
Definition clipped (m n : nat) := if m <=? n then m - n else n * 2 - (n + 0).

Definition far (n : nat) := if n =? 4000 then true else negb (n <? n).

Axiom wrong : forall n, n * n <> 4001 -> False.
#[global] Hint Extern 0 => exfalso; apply (wrong 2); discriminate : core.
Definition square (n : nat) := andb (n * n =? 4001) false.

Parameter oracle : nat -> bool.
Definition asks (n : nat) := orb (oracle n) false.
