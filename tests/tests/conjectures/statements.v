Require Import Arith Bool Lia List Sorted.
Import ListNotations.

Conjecture closed : 2 + 2 = 5. (* => refuted by computation *)
Conjecture negation : forall n, S n <> n. (* => passed *)
Conjecture connectives : forall a b, a <= b \/ b < a /\ ~ a = b <-> True. (* => passed *)
Conjecture premises : forall a b, b <= a -> a - b + b = a. (* => passed *)
Conjecture discards : forall a b, a < b -> a <> b. (* => discarded) *)
Conjecture bounded_exists : forall n, exists k, k <= n /\ n = 2 * k. (* => refuted by n := 1 *)
Conjecture bounded_forall : forall n, ~ (forall i j, i < n -> j < n -> i = j). (* => refuted by n := 0 *)
Conjecture witnessed : forall n, exists m, n < m. (* => passed *)
Conjecture recursive : forall (l m : list nat) x, In x (l ++ m) <-> In x l \/ In x m. (* => passed *)
Conjecture unfolded : forall l m : list nat, incl (l ++ m) l. (* => refuted by l := [], m := [0] *)
Conjecture inductive : forall l m : list nat, NoDup l -> NoDup m -> NoDup (l ++ m). (* => refuted by l := [0], m := [0] *)
Conjecture nested : forall l, Sorted le l -> Sorted le (rev l). (* => refuted by l := [0; 1] *)
Conjecture reflection : forall n m, reflect (n < m) (n <=? m). (* => refuted by n := 0, m := 0 *)
Definition commutes (f : nat -> nat -> nat) := forall a b, f a b = f b a.
Conjecture hidden_binders : commutes plus /\ commutes minus. (* => refuted by a *)
Conjectures (first : 1 = 1) (* => first: passed 1 case *)
  (second : 1 = 2). (* => second: refuted *)

Definition multiple n := exists k, n = 3 * k.
Conjecture before_the_lemma : forall n, multiple n -> multiple (n + n). (* => untestable: nothing bounds the quantifier in `exists k : nat, n = 3 * k` *)
Lemma multiple_spec n : (n mod 3 =? 0) = true <-> multiple n.
Proof. rewrite Nat.eqb_eq. apply Nat.mod_divides. lia. Qed.
Conjecture after_the_lemma : forall n, multiple n -> multiple (n + n). (* => passed *)

Definition positive n := exists k, n = S k.
Definition positive_dec n : {positive n} + {~ positive n}.
Proof. destruct n as [|k]; [right; intros [k H]; discriminate | left; exists k; reflexivity]. Defined.
Conjecture decided : forall n, positive n. (* => refuted by n := 0 *)

Inductive reaches : nat -> nat -> Prop :=
| here n : reaches n n
| further a b c : reaches a b -> c = S b -> reaches a c.
Conjecture no_tactic : forall n, reaches 0 n. (* => untestable: nothing decides `reaches 0 n` *)
(* mutants: tactic repeat (apply here || (eapply further; [|reflexivity])) *)
(* mutants: size 5, random 0 *)
Conjecture by_tactic : forall n, reaches 0 n. (* => passed 6 cases up to size 5 *)
(* mutants: tactic intros; lia *)
Conjecture refuted_by_tactic : forall n, ~ (forall k, n + k > 1). (* => refuted by n := 2 *)
