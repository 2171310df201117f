(* What we believe, before trying to prove it. Run `rocq-mutants test`. *)
Require Import Arith List.
Require Import Tutorial.Permutations Tutorial.Maps Tutorial.Transitivity.
Import ListNotations.

(* The two generators give only permutations. *)

(* mutants: generate p by permutations *)
Lemma coq_generator_is_sound : forall p, is_permutation p.
Abort.

(* mutants: generate p by prolog one_line in permutations.pl *)
Lemma prolog_generator_is_sound : forall p, is_permutation p.
Abort.

(* Each operation gives a permutation. *)

(* mutants: generate p by permutations *)
(* mutants: size 6, random 10000, time 120 *)
Conjecture insert_keeps_permutations : forall p i,
  is_permutation p -> i <= length p -> is_permutation (insert p i).

(* mutants: generate p q by permutations *)
(* mutants: size 8, random 10000, time 120 *)
Conjecture sum_keeps_permutations : forall p q,
  is_permutation p -> is_permutation q -> is_permutation (direct_sum p q).

(* mutants: generate p q by permutations *)
(* mutants: size 8, random 10000, time 120 *)
Conjecture isthmic_keeps_permutations : forall p q,
  is_permutation p -> is_permutation q -> is_permutation (isthmic p q).

(* mutants: generate p by permutations *)
(* mutants: size 6, random 10000, time 120 *)
Conjecture non_isthmic_keeps_permutations : forall p k (bound : k <= length p),
  is_permutation p -> is_permutation (non_isthmic p k bound).

(* Adding an edge to maps gives a map. *)

(* mutants: generate p q by permutations *)
(* mutants: size 8, random 10000, time 120 *)
Conjecture isthmic_keeps_maps : forall p q,
  is_map p -> is_map q -> is_map (isthmic p q).

(* mutants: generate p by permutations *)
(* mutants: size 6, random 10000, time 120 *)
Conjecture non_isthmic_keeps_maps : forall p k (bound : k <= length p),
  is_map p -> is_map (non_isthmic p k bound).

(* This one is false. *)

(* mutants: generate p q by permutations *)
Lemma sum_keeps_transitivity : forall p q,
  is_map p -> is_map q -> transitive (direct_sum p q).
Abort.
