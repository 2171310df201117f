(* Rooted maps. Edge e has the darts 2e and 2e + 1, the last dart is the root, and a permutation
   turns the darts around their vertices. *)
Require Import Arith List.
Require Import Tutorial.Permutations.

Definition adjacent (p : list nat) (x y : nat) : Prop :=
  image p x = y \/ image p y = x \/ Nat.div2 x = Nat.div2 y.

Inductive linked (p : list nat) (x : nat) : nat -> Prop :=
| stay : x < length p -> linked p x x
| move y z : linked p x y -> z < length p -> adjacent p y z -> linked p x z.

Definition transitive (p : list nat) : Prop :=
  forall x y, x < length p -> y < length p -> linked p x y.

Definition is_map (p : list nat) : Prop :=
  is_permutation p /\ Nat.Even (length p) /\ transitive p.

(* A new root edge joins the root vertices of two maps. *)
Definition isthmic (p q : list nat) : list nat :=
  let d := length p + length q in
  let half := insert (direct_sum p q) (if length q =? 0 then d else pred d) in
  insert half (if length p =? 0 then S d else pred (length p)).

(* A new root edge goes from just before dart k to the root vertex of the same map. *)
Definition non_isthmic (p : list nat) (k : nat) (_ : k <= length p) : list nat :=
  insert (insert p (pred (length p))) k.
