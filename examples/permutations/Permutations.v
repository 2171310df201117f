(* Permutations of 0, ..., n - 1, each written as the list of its images. *)
Require Import Arith List.
Import ListNotations.

Definition is_permutation (p : list nat) : Prop :=
  NoDup p /\ forall x, In x p -> x < length p.

Definition image (p : list nat) (x : nat) : nat := nth x p x.

(* Puts the new point n just before i in the cycle of i. For i = n it is a fixed point. *)
Definition insert (p : list nat) (i : nat) : list nat :=
  map (fun y => if y =? i then length p else y) p ++ [i].

(* p acts on the first points, and q on the rest. *)
Definition direct_sum (p q : list nat) : list nat :=
  p ++ map (Nat.add (length p)) q.

(* A generator: all the permutations of length n. *)
(* mutants: skip it only serves the tests *)
Fixpoint permutations (n : nat) : list (list nat) :=
  match n with
  | 0 => [[]]
  | S m => flat_map (fun p => map (fun i => firstn i p ++ m :: skipn i p) (seq 0 n)) (permutations m)
  end.
