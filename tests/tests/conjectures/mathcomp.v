From mathcomp Require Import ssreflect ssrbool ssrfun eqtype ssrnat seq.
Set Implicit Arguments. Unset Strict Implicit.

Section Sequences.
  Variable T : eqType.
  Conjecture structure : forall s : seq T, uniq (s ++ s) = uniq s. (* => , s := [:: 0] *)
  Conjecture members : forall (a : pred T) s, reflect {in s, forall x, a x} (all a s). (* => members: passed *)
  Conjecture subset : forall s t : seq T, {subset s <= t} -> size s <= size t. (* => s := [:: 0; 0], t := [:: 0] *)
End Sequences.
Conjecture bounded : forall n, exists2 k, k < n.+1 & n = k.*2. (* => refuted by n := 1 *)
