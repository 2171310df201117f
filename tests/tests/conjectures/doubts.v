Require Import List.

Conjecture vacuous : forall n, n < 0 -> n = 1. (* => untestable: no case met the premises *)
Definition guarded n := n < 0 -> n = 1.
Conjecture hidden_premise : forall n, guarded n. (* => untestable: no case met the premises *)
Conjecture no_witness : forall n, exists m, m + m = n. (* => undecided, the first with n := 1 *)
Conjecture far_witness : exists m, 900 < m. (* => untestable: nothing bounds the quantifier *)
Conjecture doubtful_premise : forall f : nat -> nat, (forall x, f x = 0) -> f 0 = 1. (* => untestable *)
Conjecture functions : forall f g : nat -> nat, f = g. (* => untestable: values of `nat -> nat` cannot be compared, in `f = g` *)
CoInductive stream : Set := More (rest : stream).
Conjecture streams : forall s : stream, match s with More _ => True end. (* => untestable *)
Inductive sized : nat -> Type := Small : sized 0 | Bigger n : sized n -> sized (S n).
Conjecture indexed : forall n (s : sized n), s = s. (* => untestable: for `s`, no values of the indexed type `sized n` *)

Axiom unknown : nat -> nat.
Conjecture stuck : forall n, unknown n = n. (* => untestable: computation is stuck on `unknown` *)

Definition anything (n : nat) := exists k, k > n.
Lemma false_reflection n : anything n <-> false = true. Admitted. (* => refuted *)
Lemma resting_on_it n : false = true <-> anything n.
Proof. split; apply false_reflection. Qed.
Conjecture not_misled : forall n, anything n. (* => passed *)

Inductive opaque : nat -> Prop := Opaque n m : opaque m -> opaque n.
(* mutants: tactic fail *)
(* mutants: size 1, random 0 *)
Conjecture failing_tactic : forall n, opaque n. (* => untestable: `fail` neither proves nor refutes it *)
(* mutants: tactic admit *)
(* mutants: size 1, random 0 *)
Conjecture admitting_tactic : forall n, opaque n. (* => untestable: `admit` neither proves nor refutes it *)
(* mutants: tactic intros; exact_no_check I *)
(* mutants: size 1, random 0 *)
Conjecture cheating_tactic : forall n, opaque n. (* => untestable *)
(* mutants: tactic nonsense *)
Conjecture unknown_tactic : forall n, opaque n. (* => untestable: the tactic `nonsense` cannot run *)
(* mutants: sise 3 *)
Conjecture misspelt : True. (* => untestable: in `mutants: sise 3`, *)

Section Assuming.
  Variable k : nat.
  Hypothesis undecidable : opaque k.
  Lemma true_without_it : k + 0 = k. Abort. (* => passed *)
  Lemma false_without_it : k = 0. Abort. (* => untestable: nothing decides `opaque k` *)
End Assuming.

Module Type Counter. Parameter start : nat. End Counter.
Module Twice (C : Counter).
  Conjecture in_functor : C.start = 0. (* => Twice.in_functor: untestable: computation is stuck *)
End Twice.
